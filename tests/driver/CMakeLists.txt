# The library's calls of CUDA's driver, against a mock of it. The test links the mock, so that is
# the one which the library finds when it opens the driver by name.
add_library(mock-driver SHARED mock_driver.c)
target_compile_options(mock-driver PRIVATE ${GRIDWAVE_WARNINGS})
target_include_directories(mock-driver SYSTEM PUBLIC ${GRIDWAVE_CUDA_HEADERS})
if(WIN32)
  set_target_properties(mock-driver PROPERTIES PREFIX "" OUTPUT_NAME nvcuda)
else()
  set_target_properties(mock-driver PROPERTIES OUTPUT_NAME cuda SOVERSION 1)
endif()

add_executable(test-driver test_driver.c)
target_compile_options(test-driver PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(test-driver PRIVATE gridwave-harness gridwave-checked mock-driver)
# Windows finds a DLL beside the program, where the other programs must not find this one.
if(WIN32)
  set_target_properties(mock-driver test-driver PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
add_test(NAME driver COMMAND test-driver cpu)

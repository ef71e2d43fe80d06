# What is particular to the corner strategies. The shared trials cover the rest.
include(../support/support.cmake)

add_executable(test-corners test_corners.c test_builds.c test_edits.c)
target_compile_options(test-corners PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(test-corners PRIVATE gridwave-harness gridwave-checked)
foreach(device cpu gpu)
  add_test(NAME corners-${device} COMMAND test-corners ${device})
  set_tests_properties(corners-${device} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

if(TARGET gridwave-emulated)
  add_executable(test-corners-emulated test_corners.c test_builds.c test_edits.c)
  target_compile_definitions(test-corners-emulated PRIVATE EMULATED)
  target_link_libraries(test-corners-emulated PRIVATE gridwave-harness gridwave-emulated)
  add_test(NAME corners-emulated COMMAND test-corners-emulated gpu)
endif()

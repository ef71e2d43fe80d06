# The pages' C is compiled with the build's own flags, so that it links with a sanitised library.
separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_FLAGS} ${CMAKE_EXE_LINKER_FLAGS}")
add_test(NAME manual COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check $<TARGET_FILE_DIR:gridwave-cli>
                             $<TARGET_FILE:gridwave> ${CMAKE_C_COMPILER} ${flags} ${GRIDWAVE_WARNINGS})
set_tests_properties(manual PROPERTIES TIMEOUT 300)

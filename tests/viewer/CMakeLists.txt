pkg_check_modules(VIEWER_CHECK REQUIRED IMPORTED_TARGET check)

add_executable(test-viewer drawing.c editing.c files.c fixture.c main.c model.c phone.c
               units.c watching.c)
target_compile_options(test-viewer PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(test-viewer PRIVATE gridwave-viewer gridwave-reference PkgConfig::VIEWER_CHECK)
foreach(case watching editing files drawing model units phone)
  add_test(NAME viewer-${case} COMMAND test-viewer)
  set_tests_properties(viewer-${case} PROPERTIES ENVIRONMENT CK_RUN_CASE=${case})
endforeach()
set_tests_properties(viewer-watching viewer-editing viewer-files PROPERTIES LABELS threads)

add_executable(test-viewer-locate locate.c)
target_compile_options(test-viewer-locate PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(test-viewer-locate PRIVATE gridwave-viewer)

add_test(NAME viewer-headless COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/headless.sh
                                      $<TARGET_FILE:gridwave-view>)
add_test(NAME viewer-window COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/window.sh
                                    $<TARGET_FILE:gridwave-view> $<TARGET_FILE:test-viewer-locate>)
set_tests_properties(viewer-window PROPERTIES SKIP_RETURN_CODE 77)

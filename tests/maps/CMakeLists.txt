pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

add_executable(test-maps
  main.c fixtures.c test_dots.c test_faults.c test_formats.c test_generators.c test_images.c
  test_movingai.c test_real_files.c test_robot_maps.c test_saved_edges.c test_saving.c
  test_scenarios.c test_text_grids.c)
target_compile_options(test-maps PRIVATE ${GRIDWAVE_WARNINGS})
target_compile_definitions(test-maps PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test-maps PRIVATE gridwave-checked gridwave-reference PkgConfig::CHECK m)
if(WIN32) # So that the fixtures' own fopen() takes UTF-8.
  target_sources(test-maps PRIVATE ${PROJECT_SOURCE_DIR}/common/windows.rc)
endif()
add_test(NAME maps COMMAND test-maps)

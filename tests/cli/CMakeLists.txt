pkg_check_modules(CLI_TESTS REQUIRED IMPORTED_TARGET check jansson)

add_executable(test-cli batch.c field.c main.c maps.c model.c path.c reports.c shell.c usage.c)
target_compile_definitions(test-cli PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(test-cli gridwave-cli)
target_compile_options(test-cli PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(test-cli PRIVATE gridwave::gridwave gridwave-reference PkgConfig::CLI_TESTS m)
target_include_directories(test-cli SYSTEM PRIVATE ${STB_INCLUDE_DIR})
add_test(NAME cli COMMAND test-cli ${PROJECT_SOURCE_DIR}/../shared)

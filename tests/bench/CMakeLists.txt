pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

add_executable(test-bench main.c test_program.c test_report.c test_verifier.c)
target_compile_options(test-bench PRIVATE ${GRIDWAVE_WARNINGS})
target_compile_definitions(test-bench PRIVATE BENCH_PROGRAM="$<TARGET_FILE:gridwave-bench>")
target_link_libraries(test-bench PRIVATE bench-parts PkgConfig::CHECK)
add_dependencies(test-bench gridwave-bench)
add_test(NAME bench COMMAND test-bench)

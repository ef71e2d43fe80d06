pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

add_executable(gridwave-cli batch.c convert.c field.c info.c invocation.c main.c path.c pictures.c
                            report.c strategies.c walls.c)
set_target_properties(gridwave-cli PROPERTIES OUTPUT_NAME gridwave)
target_compile_options(gridwave-cli PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(gridwave-cli PRIVATE gridwave-common PkgConfig::JANSSON)

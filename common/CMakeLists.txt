# What the three programs share. They include it as "common/NAME.h".
add_library(gridwave-common STATIC ends.c messages.c options.c output.c palette.c progress.c
                                   settings.c values.c ${PROJECT_SOURCE_DIR}/engine/os.c)
target_include_directories(gridwave-common PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(gridwave-common SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_options(gridwave-common PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(gridwave-common PUBLIC gridwave::gridwave m)

# The library keeps os.c to itself, so this is a second copy, under names that cannot clash.
foreach(name advise_large_pages now_ms processor_count replace_file)
  target_compile_definitions(gridwave-common PRIVATE gwi_${name}=common_${name})
endforeach()

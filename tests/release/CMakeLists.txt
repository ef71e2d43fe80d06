# Files that releases wrote, and sizes that overflow 32 bits. The script `check` holds the API and
# the ABI to the releases'.
gridwave_library_test(release-files DEVICES cpu SOURCES files.c)
target_compile_definitions(test-release-files PRIVATE SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}")
target_link_libraries(test-release-files PRIVATE bench-parts)

gridwave_library_test(large-index DEVICES cpu SOURCES large_index.c)

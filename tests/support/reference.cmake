# The reference pathfinder. It needs only the public header, so the benchmark can have it without
# the tests.
include_guard(GLOBAL)

add_library(gridwave-reference STATIC ${CMAKE_CURRENT_LIST_DIR}/reference.c
                                      ${CMAKE_CURRENT_LIST_DIR}/reference_walk.c)
target_include_directories(gridwave-reference PUBLIC ${CMAKE_CURRENT_LIST_DIR}
                                                     ${PROJECT_SOURCE_DIR}/engine/include)
target_compile_options(gridwave-reference PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(gridwave-reference PUBLIC m)

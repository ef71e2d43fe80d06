include(${PROJECT_SOURCE_DIR}/tests/support/reference.cmake)

# All but main(), so that the tests can link the parts.
add_library(bench-parts STATIC
  bench.c graph_checks.c measurement.c memory.c parallel.c plan.c queries.c random_edits.c
  test_map.c timing.c verifier.c
  cliffs/ground.c cliffs/kinds.c cliffs/updates.c cliffs/works.c
  game/budgets.c game/checks.c game/colony.c game/indexes.c game/jobs.c game/small_calls.c
  game/strategy.c game/tactics.c game/world.c
  peers/heap_astar.c peers/peer.c peers/table_crowd.c
  report/charts.c report/csv.c report/row.c report/styles.c report/summary.c report/table.c
  suites/batches.c suites/cliffs.c suites/crowds.c suites/fields.c suites/game.c suites/hard.c
  suites/kernels.c suites/scale.c suites/scenarios.c suites/sharing.c suites/sizes.c
  suites/weighted.c suites/weighted_edits.c suites/weighted_first_path.c
  ${PROJECT_SOURCE_DIR}/tests/model/crowd_checker.c ${PROJECT_SOURCE_DIR}/tests/model/graph.c)
spare_from_sanitizers(${PROJECT_SOURCE_DIR}/tests/model/graph.c)
target_compile_options(bench-parts PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(bench-parts PUBLIC gridwave-common gridwave-reference Threads::Threads
                                         ${CMAKE_DL_LIBS})

add_executable(gridwave-bench main.c)
target_compile_options(gridwave-bench PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(gridwave-bench PRIVATE bench-parts)

# Once now as well, for the linter.
set(note_commit ${CMAKE_COMMAND} -DHEADER=${CMAKE_CURRENT_BINARY_DIR}/commit.h
                -P ${CMAKE_CURRENT_SOURCE_DIR}/commit.cmake)
execute_process(COMMAND ${note_commit} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
add_custom_target(bench-commit COMMAND ${note_commit} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
                  BYPRODUCTS commit.h COMMENT "Noting the commit")
add_dependencies(bench-parts bench-commit)
target_include_directories(bench-parts PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

pkg_check_modules(LIBTCOD QUIET IMPORTED_TARGET libtcod)
if(LIBTCOD_FOUND)
  target_sources(bench-parts PRIVATE peers/libtcod.c)
  target_compile_definitions(bench-parts PUBLIC BENCH_LIBTCOD)
  target_link_libraries(bench-parts PRIVATE PkgConfig::LIBTCOD)
endif()

if(GRIDWAVE_CUDA_RUNTIME)
  add_subdirectory(micro)
  target_sources(bench-parts PRIVATE renderer.c)
  target_compile_definitions(bench-parts PUBLIC BENCH_MICRO)
  target_link_libraries(bench-parts PRIVATE bench-micro bench-rival)
endif()

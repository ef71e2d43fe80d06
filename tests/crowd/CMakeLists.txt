set(model ${PROJECT_SOURCE_DIR}/tests/model)
gridwave_library_test(crowd DEVICES cpu gpu SOURCES main.c calls.c scenes.c watch.c worlds.c
  ${model}/crowd_checker.c ${model}/graph.c ${model}/world.c)
target_link_options(test-crowd PRIVATE LINKER:--wrap=gwi_best_vector_level)
spare_from_sanitizers(${model}/graph.c)

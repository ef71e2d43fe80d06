set(sources main.c any_angle.c batches.c cases.c fields.c graph.c headings.c large.c paths.c questions.c radius.c stack_limits.c
  stacks.c step_costs.c ties.c updates.c world.c worlds.c)
gridwave_library_test(model DEVICES cpu gpu SOURCES ${sources})
spare_from_sanitizers(graph.c)
# These are the longest tests, so CTest starts them first.
set_tests_properties(model-cpu PROPERTIES COST 1000)

# So that ThreadSanitizer sees threads share a search along links.
gridwave_thread_suite(model-threads model "CK_RUN_SUITE=large;GRIDWAVE_STRATEGIES=tiles-cpu")

if(GRIDWAVE_EMULATOR)
  add_emulated_program(test-model-emulated "" ${sources})
  target_compile_definitions(test-model-emulated PRIVATE EMULATED)
  add_test(NAME model-emulated COMMAND test-model-emulated gpu)
  set_tests_properties(model-emulated PROPERTIES COST 2000
    ENVIRONMENT GRIDWAVE_STRATEGIES=tiles,device-function)
endif()

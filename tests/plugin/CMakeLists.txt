# Plugins and the wave search that they share with the built-in strategies.
include(../support/support.cmake)
set(suites main.c registering.c evaluating.c waves.c)

# On a GPU the example is loaded from its shared object, as the benchmark would.
add_executable(test-plugin ${suites} loaded.c)
target_compile_options(test-plugin PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(test-plugin PRIVATE gridwave-harness gridwave-checked ${CMAKE_DL_LIBS})
add_test(NAME plugin COMMAND test-plugin cpu)
if(TARGET thread-per-cell)
  add_dependencies(test-plugin thread-per-cell)
  set_target_properties(test-plugin PROPERTIES BUILD_RPATH "$ORIGIN")
  add_test(NAME plugin-gpu COMMAND test-plugin gpu)
  set_tests_properties(plugin-gpu PROPERTIES SKIP_RETURN_CODE 77 LABELS gpu)
endif()

if(TARGET gridwave-emulated)
  emulate_kernels(emulated.cu)
  add_executable(test-plugin-emulated ${suites} emulated.cu)
  target_link_libraries(test-plugin-emulated PRIVATE gridwave-harness gridwave-emulated)
  add_test(NAME plugin-emulated COMMAND test-plugin-emulated gpu)
endif()

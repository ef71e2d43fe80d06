# The Dispatch and Compaction suites. Launches from the device need relocatable device code, which
# is linked here so that the benchmark stays a plain C program.
add_library(bench-micro STATIC micro.c trial.c dispatch.c dispatch_kernels.cu compaction.c
                               compaction_kernels.cu device_memory.c)
set_target_properties(bench-micro PROPERTIES
  CUDA_SEPARABLE_COMPILATION ON
  CUDA_RESOLVE_DEVICE_SYMBOLS ON)
target_include_directories(bench-micro PUBLIC .)
target_compile_options(bench-micro PRIVATE "$<$<COMPILE_LANGUAGE:C>:${GRIDWAVE_WARNINGS}>")
target_link_libraries(bench-micro PRIVATE CUDA::cudart_static gridwave-common)

# The sharing suite's kernels, which the tests use too.
add_library(bench-rival STATIC rival.cu)
target_link_libraries(bench-rival PRIVATE CUDA::cudart_static)

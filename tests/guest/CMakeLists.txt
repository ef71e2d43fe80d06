# The library beside a program that uses the GPU too.
gridwave_library_test(guest DEVICES gpu SOURCES
  main.c captures.c endings.c engines.c launches.c own_work.cu rivals.c)
target_link_libraries(test-guest PRIVATE bench-rival CUDA::cudart_static)
target_link_options(test-guest PRIVATE LINKER:--wrap=gwi_driver_launch,--wrap=gwi_driver_fill)

# It loads and unloads the shared library.
add_dependencies(test-guest gridwave-shared)
set_target_properties(test-guest PROPERTIES BUILD_RPATH "$ORIGIN/..")

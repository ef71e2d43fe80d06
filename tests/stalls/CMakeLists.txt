# No call may cost more than its job. These tests count work and bytes, and never time anything.
gridwave_library_test(stalls DEVICES cpu LABEL threads
                      SOURCES main.c meter.c background.c budgets.c calls.c jobs.c refusals.c
                              small_stack.c)
target_link_options(test-stalls PRIVATE
  LINKER:--wrap=gwi_now_ms,--wrap=gwi_pool_make_way,--wrap=gwi_request_close)
target_compile_definitions(test-stalls PRIVATE GWI_ASSERTIONS)
if(CMAKE_C_FLAGS MATCHES "-fsanitize=")
  target_compile_definitions(test-stalls PRIVATE SANITIZED)
endif()

# The library's tests. Each program runs once for each device: see support/harness.h.
include(support/support.cmake)
if(WIN32)
  include_directories(support/windows)
endif()
if(EMSCRIPTEN) # The tests run under node, and see its files and its environment.
  add_link_options(-sNODERAWFS -sEXIT_RUNTIME
                   --pre-js=${CMAKE_CURRENT_SOURCE_DIR}/support/environment.js)
  if(CMAKE_C_FLAGS MATCHES -pthread)
    add_link_options(-sPROXY_TO_PTHREAD -Wno-pthreads-mem-growth)
  endif()
endif()
find_package(Threads REQUIRED)
pkg_check_modules(TESTS_JANSSON REQUIRED IMPORTED_TARGET jansson)

function(gridwave_library_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "LABEL" "SOURCES;DEVICES")
  set(library gridwave-checked)
  if(EMSCRIPTEN AND name STREQUAL "library") # This tests the code that ships, built for size.
    set(library gridwave)
  endif()
  add_executable(test-${name} ${test_SOURCES})
  target_compile_options(test-${name} PRIVATE "$<$<COMPILE_LANGUAGE:C>:${GRIDWAVE_WARNINGS}>")
  target_link_libraries(test-${name} PRIVATE gridwave-harness ${library} Threads::Threads)
  target_include_directories(test-${name} PRIVATE ${GRIDWAVE_INCLUDES})
  foreach(device ${test_DEVICES})
    add_test(NAME ${name}-${device} COMMAND test-${name} ${device})
    set_tests_properties(${name}-${device} PROPERTIES
                         SKIP_RETURN_CODE 77 TIMEOUT 600 LABELS "${device};${test_LABEL}")
  endforeach()
endfunction()

gridwave_library_test(library DEVICES cpu gpu SOURCES
  library.c arguments.c batches.c edits.c engines.c fields.c jobs.c kernels.c lockstep.c
  lockstep_model.c options.c paths.c questions.c scenarios.c steps.c)
target_compile_definitions(test-library PRIVATE SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}")
target_link_libraries(test-library PRIVATE PkgConfig::TESTS_JANSSON)

gridwave_library_test(choices DEVICES cpu SOURCES choices.c)
target_link_options(test-choices PRIVATE
  LINKER:--wrap=gwi_now_ms,--wrap=gwi_choose,--wrap=gwi_improve_in_background)

gridwave_library_test(no-threads DEVICES cpu SOURCES no_threads.c)
target_compile_definitions(test-no-threads PRIVATE GWI_ASSERTIONS)
target_link_options(test-no-threads PRIVATE LINKER:--wrap=gwi_now_ms,--wrap=gwi_thread_start)

gridwave_library_test(tiles DEVICES cpu gpu SOURCES tiles.c)
target_link_options(test-tiles PRIVATE LINKER:--wrap=gwi_best_vector_level)

gridwave_library_test(shards DEVICES cpu SOURCES shards.c LABEL threads)
target_compile_definitions(test-shards PRIVATE GWI_ASSERTIONS)

gridwave_library_test(threads  DEVICES cpu gpu SOURCES threads.c LABEL threads)
gridwave_library_test(soak DEVICES cpu gpu SOURCES soak.c LABEL threads)

# Has ThreadSanitizer see one suite of a program without the rest, which the environment picks.
# Other builds run the whole program, and need not repeat a part.
function(gridwave_thread_suite name program environment)
  if(CMAKE_C_FLAGS MATCHES "sanitize=thread")
    add_test(NAME ${name}-cpu COMMAND test-${program} cpu)
    set_tests_properties(${name}-cpu PROPERTIES ENVIRONMENT "${environment}" LABELS "cpu;threads")
  endif()
endfunction()
gridwave_thread_suite(tiles-threads tiles CK_RUN_SUITE=threads)
gridwave_thread_suite(jobs library CK_RUN_SUITE=jobs)

if(GRIDWAVE_CUDA)
  add_subdirectory(driver)
endif()
if(GRIDWAVE_CUDA_RUNTIME)
  add_subdirectory(guest)
endif()

# First, since the corners' and the plugins' tests run on it too.
if(GRIDWAVE_EMULATOR)
  add_subdirectory(emulator)
endif()
set(parts corners crowd model)
if(NOT EMSCRIPTEN) # These need more of a system's files and processes than node gives.
  list(APPEND parts maps platform release)
endif()
if(NOT WIN32 AND NOT EMSCRIPTEN) # These need POSIX. windows/run tests the programs.
  list(APPEND parts bench cli manual plugin stalls viewer)
endif()
foreach(part ${parts})
  add_subdirectory(${part})
endforeach()

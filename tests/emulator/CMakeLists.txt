# The engine's real GPU code on a CPU: see docs/testing.md. None of this is installed.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" OR CMAKE_C_FLAGS MATCHES "sanitize=thread")
  message(STATUS "Skipping the emulator, which needs x86-64 and AddressSanitizer")
  return()
endif()
enable_language(CXX)

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
set(includes include ${GRIDWAVE_INCLUDES})

# The emulator's own code is left uninstrumented, for speed.
add_library(emulator-device OBJECT device/barriers.cpp device/driver.cpp device/fiber.cpp
  device/memory.cpp device/queue.cpp device/scheduler.cpp)
target_include_directories(emulator-device PRIVATE ${includes})
target_compile_options(emulator-device PRIVATE -O2 -g1 -fno-sanitize=all -fno-omit-frame-pointer
  -Wall -Wextra -Wshadow $<$<BOOL:${GRIDWAVE_WERROR}>:-Werror>)

# The CPU's sweeps are slow to compile and never touch the device, so they come ready made.
set(sweeps "/tile_sweeps_")
set(host_sources ${GRIDWAVE_HOST_SOURCES})
list(FILTER host_sources EXCLUDE REGEX ${sweeps})

# Any program can link this in place of gridwave::gridwave.
add_library(gridwave-emulated STATIC ${host_sources} ${GRIDWAVE_MAPS_SOURCES}
  ${GRIDWAVE_KERNEL_SOURCES} $<TARGET_OBJECTS:emulator-device>
  $<FILTER:$<TARGET_OBJECTS:gridwave-checked-objects>,INCLUDE,${sweeps}>)
add_dependencies(gridwave-emulated gridwave-checked)
target_include_directories(gridwave-emulated PUBLIC ${includes})
target_include_directories(gridwave-emulated SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_definitions(gridwave-emulated PRIVATE GWI_KERNELS GWI_ASSERTIONS)
target_compile_options(gridwave-emulated PUBLIC ${sanitizers} -O1 -g1 -fno-omit-frame-pointer
  PRIVATE -ffp-contract=off)
target_link_options(gridwave-emulated PUBLIC ${sanitizers}
  LINKER:--wrap=gwi_device_alloc,--wrap=gwi_device_free,-T,${CMAKE_CURRENT_SOURCE_DIR}/shared.ld)
target_link_libraries(gridwave-emulated PUBLIC Threads::Threads m)
# The platform's files have no layouts, and must be the first to include the system's headers.
set(users_of_layouts ${GRIDWAVE_HOST_SOURCES})
list(FILTER users_of_layouts EXCLUDE REGEX "/engine/platform/")
set_source_files_properties(${users_of_layouts} PROPERTIES COMPILE_OPTIONS "-include;layout.h")

# Has .cu files of the calling folder's targets compiled for the emulator.
function(emulate_kernels)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS
    "-fsanitize-coverage=trace-pc;-fno-strict-aliasing;-fno-exceptions")
endfunction()
emulate_kernels(${GRIDWAVE_KERNEL_SOURCES})

# ---- The tests

# add_emulated_program(NAME LIBRARY [SOURCE]...). LIBRARY holds the tests.
function(add_emulated_program name library)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE ${library} gridwave-harness gridwave-emulated)
endfunction()

emulate_kernels(test_emulator.cu)
add_executable(test-emulator test_emulator.cu)
target_link_libraries(test-emulator PRIVATE gridwave-harness gridwave-emulated)
add_test(NAME emulator COMMAND test-emulator)

add_library(emulated-suites OBJECT main.c test_strategies.c test_limits.c)
target_link_options(emulated-suites INTERFACE LINKER:--wrap=gwi_guess_cost,--wrap=gwi_plane_batch)
add_library(emulated-device-faults OBJECT faults/test_device_faults.c faults/sweep.c faults/uses.c)
target_link_options(emulated-device-faults INTERFACE
  LINKER:--wrap=gwi_choose,--wrap=gwi_warm_kernels)
add_library(host-faults OBJECT faults/test_host_faults.c faults/sweep.c faults/uses.c)
foreach(library emulated-suites emulated-device-faults host-faults)
  target_compile_options(${library} PRIVATE ${GRIDWAVE_WARNINGS})
  target_link_libraries(${library} PRIVATE gridwave-harness)
  target_include_directories(${library} PRIVATE ${includes})
endforeach()

add_emulated_program(test-emulated emulated-suites)
add_emulated_program(test-emulated-device-faults emulated-device-faults)
add_emulated_program(test-emulated-host-faults host-faults)
add_emulated_program(test-tiles-emulated "" ../tiles.c)
target_compile_definitions(test-tiles-emulated PRIVATE EMULATED)
target_link_options(test-tiles-emulated PRIVATE LINKER:--wrap=gwi_best_vector_level)
add_executable(test-host-faults)
target_link_libraries(test-host-faults PRIVATE host-faults gridwave-harness gridwave-checked)

add_test(NAME emulated COMMAND test-emulated gpu)
add_test(NAME tiles-emulated COMMAND test-tiles-emulated gpu)
add_test(NAME emulated-device-faults COMMAND test-emulated-device-faults gpu)
foreach(device cpu gpu)
  add_test(NAME emulated-host-faults-${device} COMMAND test-emulated-host-faults ${device})
  add_test(NAME host-faults-${device} COMMAND test-host-faults ${device})
endforeach()
set_tests_properties(host-faults-gpu PROPERTIES SKIP_RETURN_CODE 77)

# ---- Proof that the tests can fail

# Links test-emulated with a faulty copy of the kernel file UNIT, which the linker then prefers to
# the library's. The bug goes in FILE: the unit, or a header that it includes.
function(plant_bug name strategy unit file find replacement)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/planted/${name})
  set(kernels ${PROJECT_SOURCE_DIR}/kernels)
  add_custom_command(OUTPUT ${folder}/${unit}
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${kernels} ${folder}
    COMMAND ${CMAKE_COMMAND} -DSOURCE=${kernels}/${file} -DCOPY=${folder}/${file} "-DFIND=${find}"
            "-DREPLACEMENT=${replacement}" -P ${CMAKE_CURRENT_SOURCE_DIR}/plant.cmake
    DEPENDS ${kernel_files} plant.cmake
    COMMENT "Planting ${name}" VERBATIM)
  emulate_kernels(${folder}/${unit})
  add_emulated_program(test-planted-${name} emulated-suites ${folder}/${unit})
  add_test(NAME planted-${name} COMMAND ${CMAKE_COMMAND} -E env GRIDWAVE_STRATEGIES=${strategy}
    CK_RUN_SUITE=strategies $<TARGET_FILE:test-planted-${name}> gpu)
  set_tests_properties(planted-${name} PROPERTIES TIMEOUT 600 PASS_REGULAR_EXPRESSION
    ":F:strategies:;ERROR: AddressSanitizer;runtime error: ;emulator: in thread")
endfunction()
file(GLOB_RECURSE kernel_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*)

plant_bug(tiles-barrier tiles tiles/tiles.cu tiles/tiles.cu
  "__syncthreads[^a-z]*bool gained" "bool gained")
plant_bug(tiles-off-by-one tiles tiles/tiles.cu tiles/sweep.cuh "SIDE = TILE \\+ 2" "SIDE = TILE + 1")
plant_bug(trace-off-by-one tiles plane/trace.cu plane/trace.cu
  "< planes.target_count" "<= planes.target_count")

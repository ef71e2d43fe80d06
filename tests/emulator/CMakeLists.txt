# The engine's real GPU code on a CPU: see docs/testing.md. None of this is installed.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" OR CMAKE_C_FLAGS MATCHES "sanitize=thread")
  message(STATUS "Skipping the emulator, which needs x86-64 and AddressSanitizer")
  return()
endif()
enable_language(CXX)

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)

# The emulator's own code is left uninstrumented, for speed.
add_library(emulator-device OBJECT device/barriers.cpp device/driver.cpp device/fiber.cpp
  device/memory.cpp device/queue.cpp device/scheduler.cpp)
target_compile_options(emulator-device PRIVATE -O2 -g1 -fno-sanitize=all -fno-omit-frame-pointer
  -Wall -Wextra -Wshadow $<$<BOOL:${GRIDWAVE_WERROR}>:-Werror>)

# Any program can link this in place of gridwave::gridwave.
add_library(gridwave-emulated STATIC ${GRIDWAVE_HOST_SOURCES} ${GRIDWAVE_GPU_SOURCES}
  ${GRIDWAVE_KERNEL_SOURCES} $<TARGET_OBJECTS:emulator-device>)
foreach(target emulator-device gridwave-emulated)
  target_include_directories(${target} PUBLIC include ${PROJECT_SOURCE_DIR}/engine/include
    ${PROJECT_SOURCE_DIR}/engine ${PROJECT_SOURCE_DIR}/kernels)
endforeach()
target_include_directories(gridwave-emulated SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_definitions(gridwave-emulated PRIVATE GWI_KERNELS)
target_compile_options(gridwave-emulated PUBLIC ${sanitizers} -O1 -g1 -fno-omit-frame-pointer
  PRIVATE -ffp-contract=off)
target_link_options(gridwave-emulated PUBLIC ${sanitizers}
  LINKER:--wrap=gwi_device_alloc,--wrap=gwi_device_free,-T,${CMAKE_CURRENT_SOURCE_DIR}/shared.ld)
target_link_libraries(gridwave-emulated PUBLIC Threads::Threads m)
set_source_files_properties(${GRIDWAVE_GPU_SOURCES} PROPERTIES COMPILE_OPTIONS "-include;carve.h")

# Has .cu files of the calling folder's targets compiled for the emulator.
function(emulate_kernels)
  set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS
    "-fsanitize-coverage=trace-pc;-fno-strict-aliasing;-fno-exceptions")
endfunction()
emulate_kernels(${GRIDWAVE_KERNEL_SOURCES})

pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)

emulate_kernels(test_emulator.cu)
add_executable(test-emulator test_emulator.cu)
target_link_libraries(test-emulator PRIVATE gridwave-emulated PkgConfig::CHECK)
add_test(NAME emulator COMMAND test-emulator)

include(../support/support.cmake OPTIONAL)
if(TARGET gridwave-harness AND EXISTS ${PROJECT_SOURCE_DIR}/engine/engine.c)
  add_executable(test-emulated test_strategies.c)
  target_link_libraries(test-emulated PRIVATE gridwave-harness gridwave-emulated)
  add_test(NAME emulated-strategies COMMAND test-emulated gpu)
endif()

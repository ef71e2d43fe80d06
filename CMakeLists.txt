cmake_minimum_required(VERSION 3.22)
if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "Building here would overwrite the Makefile. Use: cmake -S . -B build")
endif()

# The public header is the one place that states the version.
file(STRINGS engine/include/gridwave/gridwave.h version REGEX "^#define GW_VERSION_")
list(TRANSFORM version REPLACE "[^0-9]" "")
list(JOIN version . version)
project(gridwave VERSION ${version} LANGUAGES C
        DESCRIPTION "Exact paths on grids, on the GPU or the CPU")

# A project that embeds Gridwave gets the library and nothing else.
option(GRIDWAVE_PROGRAMS "Build the programs and the examples" ${PROJECT_IS_TOP_LEVEL})
include(CMakeDependentOption)
cmake_dependent_option(GRIDWAVE_TESTS "Build the tests" ON GRIDWAVE_PROGRAMS OFF)
cmake_dependent_option(GRIDWAVE_EMULATOR "Test the kernels on the CPU" ON GRIDWAVE_TESTS OFF)
option(GRIDWAVE_INSTALL "Add the rules to install and to package" ${PROJECT_IS_TOP_LEVEL})
option(GRIDWAVE_WERROR "Treat warnings as errors" OFF)
set(GRIDWAVE_GODOT "" CACHE FILEPATH "Godot 4.5 or later, to build the add-on for it")

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  # In C, an enum is the way to name a whole number.
  set(GRIDWAVE_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
      -Wmissing-prototypes -Wformat=2 -Wvla $<$<C_COMPILER_ID:Clang>:-Wno-enum-float-conversion>)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_CXX_STANDARD 20)
if(GRIDWAVE_WERROR)
  list(APPEND GRIDWAVE_WARNINGS -Werror)
endif()

include(cmake/cuda.cmake)
include(cmake/library.cmake)

if(GRIDWAVE_PROGRAMS)
  enable_language(CXX)
  enable_testing()
  find_package(PkgConfig REQUIRED)
  foreach(part common cli viewer bench examples examples/plugin)
    add_subdirectory(${part})
  endforeach()
endif()
if(GRIDWAVE_TESTS)
  add_subdirectory(tests)
endif()
if(GRIDWAVE_GODOT)
  add_subdirectory(bindings/godot)
endif()

if(GRIDWAVE_INSTALL)
  include(cmake/install.cmake)
endif()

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

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Release, RelWithDebInfo or Debug" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()
if(PROJECT_IS_TOP_LEVEL AND NOT MSVC)
  # To GCC, -Wconversion leaves out an enum that names a whole number, and -Wextra leaves out a
  # nested initialiser whose other fields are meant to be zero, and a `&` that avoids a branch.
  set(like_gcc -Wno-enum-float-conversion -Wno-missing-field-initializers
      -Wno-bitwise-instead-of-logical)
  set(GRIDWAVE_WARNINGS -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
      -Wmissing-prototypes -Wformat=2 -Wvla)
  if(CMAKE_C_COMPILER_ID MATCHES Clang)
    list(APPEND GRIDWAVE_WARNINGS ${like_gcc})
  endif()
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_EXTENSIONS ON)
set(CMAKE_CXX_STANDARD 20)
if(GRIDWAVE_WERROR)
  list(APPEND GRIDWAVE_WARNINGS $<IF:$<BOOL:${MSVC}>,/WX,-Werror>)
endif()

include(cmake/cuda.cmake)
include(cmake/library.cmake)

if(GRIDWAVE_PROGRAMS)
  if(NOT CMAKE_CROSSCOMPILING)
    enable_language(CXX)
  endif()
  enable_testing()
  find_package(Threads REQUIRED)
  find_package(PkgConfig REQUIRED)
  foreach(part common cli viewer bench examples examples/plugin)
    add_subdirectory(${part})
  endforeach()
endif()
if(GRIDWAVE_TESTS)
  add_subdirectory(tests)
endif()

if(SKBUILD AND PROJECT_IS_TOP_LEVEL)
  add_subdirectory(bindings/python)
endif()
if(GRIDWAVE_INSTALL)
  include(cmake/install.cmake)
endif()

cmake_minimum_required(VERSION 3.22)
project(fetched LANGUAGES C)

# This is what CMake sets, before CUDA 13, in a project that enables CUDA and names no architecture.
set(CMAKE_CUDA_ARCHITECTURES 52 CACHE STRING "CUDA architectures")

set(own_build_type "${CMAKE_BUILD_TYPE}")

include(FetchContent)
FetchContent_Declare(gridwave GIT_REPOSITORY ${GRIDWAVE_URL} GIT_TAG ${GRIDWAVE_COMMIT})
FetchContent_MakeAvailable(gridwave)

get_directory_property(folders DIRECTORY ${gridwave_SOURCE_DIR} SUBDIRECTORIES)
if(folders OR NOT "${CMAKE_BUILD_TYPE}" STREQUAL "${own_build_type}" OR GRIDWAVE_WERROR)
  message(FATAL_ERROR "Gridwave added more than its library, or changed this project's settings")
endif()

get_directory_property(ours DIRECTORY ${gridwave_SOURCE_DIR} DEFINITION GRIDWAVE_ARCHITECTURES)
if(NOT CMAKE_CUDA_ARCHITECTURES STREQUAL 52 OR (GRIDWAVE_CUDA AND (NOT ours OR 52 IN_LIST ours)))
  message(FATAL_ERROR "Gridwave took this project's CUDA architecture, or changed it")
endif()

foreach(library gridwave shared)
  add_executable(use-${library} ../plain.c)
  target_link_libraries(use-${library} PRIVATE gridwave::${library})
endforeach()

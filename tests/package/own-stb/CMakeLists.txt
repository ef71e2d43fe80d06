cmake_minimum_required(VERSION 3.22)
project(own-stb LANGUAGES CXX)

find_package(gridwave 1.0 REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON) # Warnings in Gridwave's headers count.
foreach(library gridwave shared)
  add_executable(use-${library} own_stb.cpp)
  target_include_directories(use-${library} SYSTEM PRIVATE ${STB_INCLUDE_DIR})
  target_compile_options(use-${library} PRIVATE -Wall -Wextra -Wpedantic -Werror)
  target_link_libraries(use-${library} PRIVATE gridwave::${library})
endforeach()

cmake_minimum_required(VERSION 3.22)
project(installed LANGUAGES C)

find_package(gridwave 1.0 REQUIRED)
foreach(library gridwave shared)
  add_executable(use-${library} ../plain.c)
  target_link_libraries(use-${library} PRIVATE gridwave::${library})
endforeach()

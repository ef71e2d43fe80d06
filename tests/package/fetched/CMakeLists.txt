cmake_minimum_required(VERSION 3.22)
project(fetched LANGUAGES C)

include(FetchContent)
FetchContent_Declare(gridwave GIT_REPOSITORY ${GRIDWAVE_URL} GIT_TAG ${GRIDWAVE_COMMIT})
FetchContent_MakeAvailable(gridwave)

get_directory_property(folders DIRECTORY ${gridwave_SOURCE_DIR} SUBDIRECTORIES)
if(folders OR CMAKE_BUILD_TYPE OR GRIDWAVE_WERROR)
  message(FATAL_ERROR "Gridwave added more than its library, or changed this project's settings")
endif()

foreach(library gridwave shared)
  add_executable(use-${library} ../plain.c)
  target_link_libraries(use-${library} PRIVATE gridwave::${library})
endforeach()

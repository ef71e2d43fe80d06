# find_package(gridwave) gives gridwave::gridwave, which is static, and gridwave::shared. On Windows
# both are the DLL.
include(CMakeFindDependencyMacro)
if(NOT WIN32)
  find_dependency(Threads)
endif()
include(${CMAKE_CURRENT_LIST_DIR}/gridwave-targets.cmake)
if(NOT TARGET gridwave::gridwave)
  add_library(gridwave::gridwave INTERFACE IMPORTED)
  target_link_libraries(gridwave::gridwave INTERFACE gridwave::shared)
endif()

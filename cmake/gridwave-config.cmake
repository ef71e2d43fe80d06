# find_package(gridwave) gives gridwave::gridwave, which is static, and gridwave::shared.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/gridwave-targets.cmake)

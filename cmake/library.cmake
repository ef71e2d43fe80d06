# The library: gridwave::gridwave is static, and gridwave::shared is shared.
#
# The kernels are arrays of data, NVIDIA's driver is opened at run time, and stb is compiled static.
# So both are plain C, and clash with neither a program's own stb nor its CUDA runtime.

find_package(Threads REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
if(NOT STB_INCLUDE_DIR)
  message(FATAL_ERROR "Gridwave needs stb_image.h: install libstb-dev, or set STB_INCLUDE_DIR.")
endif()

# Host code that needs no kernel, host code that launches kernels, the kernels and the readers.
file(GLOB_RECURSE GRIDWAVE_HOST_SOURCES CONFIGURE_DEPENDS engine/*.c)
file(GLOB cuda_driver CONFIGURE_DEPENDS engine/device/*cuda*.c)
list(REMOVE_ITEM GRIDWAVE_HOST_SOURCES ${cuda_driver} ${PROJECT_SOURCE_DIR}/engine/device/driver_none.c)
set(launches_kernels "/(gpu[a-z_]*|plane_[a-z]+|waves/[a-z_]+)\\.c$")
set(GRIDWAVE_GPU_SOURCES ${GRIDWAVE_HOST_SOURCES})
list(FILTER GRIDWAVE_GPU_SOURCES INCLUDE REGEX ${launches_kernels})
list(FILTER GRIDWAVE_HOST_SOURCES EXCLUDE REGEX ${launches_kernels})
file(GLOB_RECURSE launchers CONFIGURE_DEPENDS kernels/*.c)
list(APPEND GRIDWAVE_GPU_SOURCES ${launchers})
file(GLOB_RECURSE GRIDWAVE_KERNEL_SOURCES CONFIGURE_DEPENDS kernels/*.cu)
file(GLOB GRIDWAVE_MAPS_SOURCES CONFIGURE_DEPENDS maps/*.c)
set(GRIDWAVE_INCLUDES
  ${PROJECT_SOURCE_DIR}/engine/include ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels)

function(gridwave_objects name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    INTERPROCEDURAL_OPTIMIZATION OFF
    UNITY_BUILD OFF)
  target_include_directories(${name} PRIVATE ${GRIDWAVE_INCLUDES})
  target_include_directories(${name} SYSTEM PRIVATE ${STB_INCLUDE_DIR})
  # Fused multiply-adds would make costs differ between machines, and a link-time optimiser could
  # bring them back. An embedding project with no build type still gets a fast library.
  target_compile_options(${name} PRIVATE ${GRIDWAVE_WARNINGS} -ffp-contract=off -fno-fast-math
    -fno-lto $<$<STREQUAL:$<CONFIG>,>:-O3>)
  if(GRIDWAVE_CUDA)
    target_compile_definitions(${name} PRIVATE GWI_KERNELS)
    target_include_directories(${name} SYSTEM PRIVATE ${GRIDWAVE_CUDA_HEADERS})
  endif()
endfunction()

set(system_libraries Threads::Threads m ${CMAKE_DL_LIBS})
set(sources ${GRIDWAVE_HOST_SOURCES} ${GRIDWAVE_MAPS_SOURCES})
set(kernel_objects)
if(GRIDWAVE_CUDA)
  list(APPEND sources ${GRIDWAVE_GPU_SOURCES} ${cuda_driver})
  gridwave_embed_kernels(${PROJECT_BINARY_DIR}/cuda_images.c ${GRIDWAVE_KERNEL_SOURCES})
  gridwave_objects(gridwave-kernels ${PROJECT_BINARY_DIR}/cuda_images.c)
  set(kernel_objects $<TARGET_OBJECTS:gridwave-kernels>)
else()
  list(APPEND sources engine/device/driver_none.c)
endif()
gridwave_objects(gridwave-objects ${sources})

add_library(gridwave STATIC $<TARGET_OBJECTS:gridwave-objects> ${kernel_objects})
add_library(gridwave::gridwave ALIAS gridwave)
add_library(gridwave-shared SHARED $<TARGET_OBJECTS:gridwave-objects> ${kernel_objects})
add_library(gridwave::shared ALIAS gridwave-shared)
set_target_properties(gridwave-shared PROPERTIES
  OUTPUT_NAME gridwave EXPORT_NAME shared
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(NOT GRIDWAVE_INSTALL)
  set_target_properties(gridwave-shared PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
foreach(library gridwave gridwave-shared)
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/engine/include>)
  target_link_libraries(${library} PRIVATE ${system_libraries})
endforeach()

if(GRIDWAVE_TESTS)
  # For the tests: the same sources with their assertions on, and their private headers in view.
  gridwave_objects(gridwave-checked-objects ${sources})
  target_compile_definitions(gridwave-checked-objects PRIVATE GWI_ASSERTIONS)
  add_library(gridwave-checked STATIC $<TARGET_OBJECTS:gridwave-checked-objects> ${kernel_objects})
  set_target_properties(gridwave-checked PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(gridwave-checked INTERFACE ${GRIDWAVE_INCLUDES})
  target_link_libraries(gridwave-checked INTERFACE ${system_libraries})
endif()

# The library: gridwave::gridwave is static, and gridwave::shared is shared.
#
# Both are made from one object, into which our objects and the CUDA runtime are linked first, and
# in which every symbol but gw_* is then made local. So neither can clash with a program's own stb
# or CUDA runtime, and a plain C program links either one on a machine without the toolkit.

find_package(Threads REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
if(NOT STB_INCLUDE_DIR)
  message(FATAL_ERROR "Gridwave needs stb_image.h: install libstb-dev, or set STB_INCLUDE_DIR.")
endif()

# Host code that needs no kernel, host code that drives kernels, and the kernels.
file(GLOB GRIDWAVE_HOST_SOURCES CONFIGURE_DEPENDS engine/*.c engine/cpu/*.c maps/*.c)
file(GLOB_RECURSE GRIDWAVE_GPU_SOURCES CONFIGURE_DEPENDS engine/gpu/*.c)
list(FILTER GRIDWAVE_GPU_SOURCES EXCLUDE REGEX "/driver_[a-z]+\\.c$")
file(GLOB_RECURSE GRIDWAVE_KERNEL_SOURCES CONFIGURE_DEPENDS kernels/*.cu)

add_library(gridwave-objects OBJECT ${GRIDWAVE_HOST_SOURCES})
set_target_properties(gridwave-objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  C_VISIBILITY_PRESET hidden
  CUDA_SEPARABLE_COMPILATION OFF
  INTERPROCEDURAL_OPTIMIZATION OFF
  UNITY_BUILD OFF)
target_include_directories(gridwave-objects PRIVATE engine/include engine kernels)
target_include_directories(gridwave-objects SYSTEM PRIVATE ${STB_INCLUDE_DIR})
# Fused multiply-adds would make costs differ between machines. Symbols in a link-time optimiser's
# objects cannot be made local. An embedding project with no build type still gets a fast library.
target_compile_options(gridwave-objects PRIVATE
  "$<$<COMPILE_LANGUAGE:C>:${GRIDWAVE_WARNINGS};-ffp-contract=off;-fno-fast-math;-fno-lto>"
  $<$<STREQUAL:$<CONFIG>,>:-O3>)

set(system_libraries Threads::Threads m)
set(cuda_runtime)
if(GRIDWAVE_CUDA)
  target_sources(gridwave-objects PRIVATE
    ${GRIDWAVE_GPU_SOURCES} ${GRIDWAVE_KERNEL_SOURCES} engine/gpu/driver_cuda.c)
  target_compile_definitions(gridwave-objects PRIVATE GWI_KERNELS)
  # Without these two features, the kernels' host code needs no C++ runtime.
  target_compile_options(gridwave-objects PRIVATE
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-exceptions,-fno-threadsafe-statics>)
  target_link_libraries(gridwave-objects PRIVATE CUDA::cudart_static)
  set(cuda_runtime $<TARGET_FILE:CUDA::cudart_static>)
  list(APPEND system_libraries ${CMAKE_DL_LIBS} rt)
else()
  target_sources(gridwave-objects PRIVATE
    engine/gpu/device.c engine/gpu/stream.c engine/gpu/driver_none.c)
endif()

# Section groups are dissolved, or the final link could drop ours in favour of the program's own
# copy of the same inline function, and leave our local references dangling. That takes GNU ld,
# whichever linker the rest of the build uses.
find_program(GRIDWAVE_GNU_LD NAMES ${CMAKE_LIBRARY_ARCHITECTURE}-ld.bfd ld.bfd ld REQUIRED)
set(sealed ${PROJECT_BINARY_DIR}/gridwave$<CONFIG>.o)
add_custom_command(OUTPUT ${sealed}
  COMMAND ${GRIDWAVE_GNU_LD} -r --force-group-allocation -o ${sealed}
          $<TARGET_OBJECTS:gridwave-objects> ${cuda_runtime}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=gw_* ${sealed}
  DEPENDS gridwave-objects $<TARGET_OBJECTS:gridwave-objects>
  COMMENT "Hiding the library's internal symbols"
  COMMAND_EXPAND_LISTS VERBATIM)

add_library(gridwave STATIC ${sealed})
add_library(gridwave::gridwave ALIAS gridwave)
add_library(gridwave-shared SHARED ${sealed})
add_library(gridwave::shared ALIAS gridwave-shared)
add_dependencies(gridwave-shared gridwave) # Or both would make the object at once.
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
  # For tests of the internals: the same objects, with their symbols and headers in view.
  add_library(gridwave-internal STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:gridwave-objects>)
  target_include_directories(gridwave-internal INTERFACE engine/include engine kernels)
  target_link_libraries(gridwave-internal INTERFACE ${cuda_runtime} ${system_libraries})
endif()

# The library: gridwave::gridwave is static, and gridwave::shared is shared.
#
# Both are made from two objects, the engine and the maps' readers, so that a program that reads no
# file links no reader. The CUDA runtime is linked into the first and stb into the second, and every
# symbol without our prefixes is then made local. So neither can clash with a program's own stb or
# CUDA runtime, and a plain C program links either library on a machine without the toolkit.

find_package(Threads REQUIRED)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
if(NOT STB_INCLUDE_DIR)
  message(FATAL_ERROR "Gridwave needs stb_image.h: install libstb-dev, or set STB_INCLUDE_DIR.")
endif()

# Host code that needs no kernel, host code that launches kernels, the kernels and the readers.
file(GLOB_RECURSE GRIDWAVE_HOST_SOURCES CONFIGURE_DEPENDS engine/*.c)
list(FILTER GRIDWAVE_HOST_SOURCES EXCLUDE REGEX "/driver_[a-z]+\\.c$")
set(launches_kernels "/(gpu[a-z_]*|plane_[a-z]+|waves/[a-z_]+)\\.c$")
set(GRIDWAVE_GPU_SOURCES ${GRIDWAVE_HOST_SOURCES})
list(FILTER GRIDWAVE_GPU_SOURCES INCLUDE REGEX ${launches_kernels})
list(FILTER GRIDWAVE_HOST_SOURCES EXCLUDE REGEX ${launches_kernels})
file(GLOB_RECURSE GRIDWAVE_KERNEL_SOURCES CONFIGURE_DEPENDS kernels/*.cu)
file(GLOB GRIDWAVE_MAPS_SOURCES CONFIGURE_DEPENDS maps/*.c)
set(GRIDWAVE_INCLUDES
  ${PROJECT_SOURCE_DIR}/engine/include ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels)

function(gridwave_objects name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ON
    C_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden
    CUDA_SEPARABLE_COMPILATION OFF
    INTERPROCEDURAL_OPTIMIZATION OFF
    UNITY_BUILD OFF)
  target_include_directories(${name} PRIVATE ${GRIDWAVE_INCLUDES})
  target_include_directories(${name} SYSTEM PRIVATE ${STB_INCLUDE_DIR})
  # Fused multiply-adds would make costs differ between machines. Symbols in a link-time optimiser's
  # objects cannot be made local. An embedding project with no build type still gets a fast library.
  # Without exceptions and guarded statics, the kernels' host code needs no C++ runtime.
  target_compile_options(${name} PRIVATE
    "$<$<COMPILE_LANGUAGE:C>:${GRIDWAVE_WARNINGS};-ffp-contract=off;-fno-fast-math;-fno-lto>"
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-exceptions,-fno-threadsafe-statics>
    $<$<STREQUAL:$<CONFIG>,>:-O3>)
  if(GRIDWAVE_CUDA)
    target_compile_definitions(${name} PRIVATE GWI_KERNELS)
    target_link_libraries(${name} PRIVATE CUDA::cudart_static)
  endif()
endfunction()

set(system_libraries Threads::Threads m)
set(engine_sources ${GRIDWAVE_HOST_SOURCES})
set(kernel_objects)
set(cuda_runtime)
if(GRIDWAVE_CUDA)
  list(APPEND engine_sources ${GRIDWAVE_GPU_SOURCES} engine/device/driver_cuda.c)
  gridwave_objects(gridwave-kernels ${GRIDWAVE_KERNEL_SOURCES})
  set(kernel_objects $<TARGET_OBJECTS:gridwave-kernels>)
  set(cuda_runtime $<TARGET_FILE:CUDA::cudart_static>)
  list(APPEND system_libraries ${CMAKE_DL_LIBS} rt)
else()
  list(APPEND engine_sources engine/device/driver_none.c)
endif()
gridwave_objects(gridwave-engine ${engine_sources})
gridwave_objects(gridwave-maps ${GRIDWAVE_MAPS_SOURCES})

# Section groups are dissolved, or the final link could drop ours in favour of the program's own
# copy of the same inline function, and leave our local references dangling. That takes GNU ld,
# whichever linker the rest of the build uses; the compiler knows the target, so it runs the linker.
separate_arguments(target_flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
list(FILTER target_flags INCLUDE REGEX "^-m")
set(sealed)
function(seal part)
  set(object ${PROJECT_BINARY_DIR}/gridwave-${part}$<CONFIG>.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_C_COMPILER} ${target_flags} -r -nostdlib -fuse-ld=bfd
            -Wl,--force-group-allocation -o ${object} $<TARGET_OBJECTS:gridwave-${part}> ${ARGN}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=gw_* --keep-global-symbol=gwi_*
            ${object}
    DEPENDS gridwave-${part} $<TARGET_OBJECTS:gridwave-${part}> ${ARGN}
    COMMENT "Hiding the foreign symbols of the ${part}"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(sealed ${sealed} ${object} PARENT_SCOPE)
endfunction()
seal(engine ${kernel_objects} ${cuda_runtime})
seal(maps)

add_library(gridwave STATIC ${sealed})
add_library(gridwave::gridwave ALIAS gridwave)
add_library(gridwave-shared SHARED ${sealed})
add_library(gridwave::shared ALIAS gridwave-shared)
add_dependencies(gridwave-shared gridwave) # Or both would make the objects at once.
if(GRIDWAVE_CUDA)
  add_dependencies(gridwave gridwave-kernels)
endif()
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
  gridwave_objects(gridwave-checked-objects ${engine_sources} ${GRIDWAVE_MAPS_SOURCES})
  target_compile_definitions(gridwave-checked-objects PRIVATE GWI_ASSERTIONS)
  add_library(gridwave-checked STATIC $<TARGET_OBJECTS:gridwave-checked-objects> ${kernel_objects})
  set_target_properties(gridwave-checked PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(gridwave-checked INTERFACE ${GRIDWAVE_INCLUDES})
  target_link_libraries(gridwave-checked INTERFACE ${cuda_runtime} ${system_libraries})
endif()

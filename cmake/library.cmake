# The library: gridwave::gridwave is static, and gridwave::shared is shared.
#
# The kernels are arrays of data, NVIDIA's driver is opened at run time, and stb is compiled static.
# So both are plain C, and clash with neither a program's own stb nor its CUDA runtime.

# stb's headers serve any system, so a cross-build may have this machine's.
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb)
find_path(STB_INCLUDE_DIR stb_image.h PATHS /usr/include/stb NO_CMAKE_FIND_ROOT_PATH)
if(NOT STB_INCLUDE_DIR)
  message(FATAL_ERROR "Gridwave needs stb_image.h: install libstb-dev, or set STB_INCLUDE_DIR.")
endif()

# Every build compiles all the host code, even what launches kernels, since that reaches the GPU only
# through engine/device/driver.h. Builds differ in the driver behind it: CUDA's, none, or the tests'
# emulator.
set(cuda_driver engine/device/cuda_context.c engine/device/driver_cuda.c)
set(no_driver engine/device/driver_none.c)
list(TRANSFORM cuda_driver PREPEND ${PROJECT_SOURCE_DIR}/)
list(TRANSFORM no_driver PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE GRIDWAVE_HOST_SOURCES CONFIGURE_DEPENDS engine/*.c kernels/*.c)
list(REMOVE_ITEM GRIDWAVE_HOST_SOURCES ${cuda_driver} ${no_driver})
if(WIN32)
  list(FILTER GRIDWAVE_HOST_SOURCES EXCLUDE REGEX "_posix\\.c$")
  set(system_libraries advapi32)
else()
  list(FILTER GRIDWAVE_HOST_SOURCES EXCLUDE REGEX "_windows\\.c$")
  find_package(Threads REQUIRED)
  set(system_libraries Threads::Threads m ${CMAKE_DL_LIBS})
endif()
file(GLOB_RECURSE GRIDWAVE_KERNEL_SOURCES CONFIGURE_DEPENDS kernels/*.cu)
file(GLOB GRIDWAVE_MAPS_SOURCES CONFIGURE_DEPENDS maps/*.c)
set(GRIDWAVE_INCLUDES
  ${PROJECT_SOURCE_DIR}/engine/include ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/kernels)

# Fused multiply-adds would make costs differ between machines, and a link-time optimiser could
# bring them back. An embedding project with no build type still gets a fast library.
if(MSVC)
  set(code_flags /fp:precise /utf-8 /D_CRT_SECURE_NO_WARNINGS
      $<IF:$<C_COMPILER_ID:MSVC>,/experimental:c11atomics,/clang:-ffp-contract=off>)
else()
  set(code_flags -ffp-contract=off -fno-fast-math -fno-math-errno -fno-lto $<$<STREQUAL:$<CONFIG>,>:-O3>)
endif()
set(relocatable ON)
if(EMSCRIPTEN)
  list(APPEND code_flags -msimd128)
  # Relocatable WebAssembly is larger and slower, and only a shared library, as Godot's is, needs it.
  if(NOT GRIDWAVE_GODOT AND NOT CMAKE_POSITION_INDEPENDENT_CODE)
    set(relocatable OFF)
  endif()
  # Players download the code, so it is built for size, but for the loops that take the time.
  foreach(source ${GRIDWAVE_HOST_SOURCES} ${GRIDWAVE_MAPS_SOURCES})
    set(level -Oz)
    if(source MATCHES "/tile_sweeps_baseline\\.c$")
      set(level -O2)
    elseif(source MATCHES "/(tile_[a-z_]+|derive|cpu_(connectors|look_up|search|trace)|smooth|sight|traffic)\\.c$")
      set(level -Os)
    endif()
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:${level}>)
  endforeach()
endif()
# On Windows, GCC spills AVX registers as though the stack were aligned for them, and it is not.
if(MINGW AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  list(APPEND code_flags -Wa,-muse-unaligned-vector-move)
endif()

# Writes the C file OUTPUT, which names the kernels of the .cu files and holds their fatbins, if any.
function(gridwave_embed_kernels output)
  set(fatbins)
  if(GRIDWAVE_CUDA)
    gridwave_compile_kernels(fatbins ${ARGN})
  endif()
  set(script ${PROJECT_SOURCE_DIR}/cmake/embed-kernels.cmake)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} "-DSOURCES=${ARGN}" "-DFATBINS=${fatbins}" -DOUTPUT=${output}
            -P ${script}
    DEPENDS ${ARGN} ${fatbins} ${script}
    COMMENT "Embedding the kernels" VERBATIM)
endfunction()

function(gridwave_objects name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES
    POSITION_INDEPENDENT_CODE ${relocatable}
    C_VISIBILITY_PRESET hidden
    INTERPROCEDURAL_OPTIMIZATION OFF
    UNITY_BUILD OFF)
  target_include_directories(${name} PRIVATE ${GRIDWAVE_INCLUDES})
  target_include_directories(${name} SYSTEM PRIVATE ${STB_INCLUDE_DIR})
  target_compile_options(${name} PRIVATE ${GRIDWAVE_WARNINGS} ${code_flags})
  if(GRIDWAVE_CUDA)
    target_compile_definitions(${name} PRIVATE GWI_KERNELS)
    target_include_directories(${name} SYSTEM PRIVATE ${GRIDWAVE_CUDA_HEADERS})
  endif()
endfunction()

set(sources ${GRIDWAVE_HOST_SOURCES} ${GRIDWAVE_MAPS_SOURCES})
if(GRIDWAVE_CUDA)
  list(APPEND sources ${cuda_driver})
else()
  list(APPEND sources ${no_driver})
endif()
gridwave_embed_kernels(${PROJECT_BINARY_DIR}/cuda_images.c ${GRIDWAVE_KERNEL_SOURCES})
gridwave_objects(gridwave-kernels ${PROJECT_BINARY_DIR}/cuda_images.c)
set(kernel_objects $<TARGET_OBJECTS:gridwave-kernels>)
gridwave_objects(gridwave-objects ${sources})
if(GRIDWAVE_ASSERTIONS)
  target_compile_definitions(gridwave-objects PRIVATE GWI_ASSERTIONS)
endif()

add_library(gridwave STATIC $<TARGET_OBJECTS:gridwave-objects> ${kernel_objects})
add_library(gridwave::gridwave ALIAS gridwave)
set(GRIDWAVE_LIBRARIES gridwave)
if(NOT EMSCRIPTEN)
  add_library(gridwave-shared SHARED $<TARGET_OBJECTS:gridwave-objects> ${kernel_objects})
  add_library(gridwave::shared ALIAS gridwave-shared)
  set_target_properties(gridwave-shared PROPERTIES
    OUTPUT_NAME gridwave EXPORT_NAME shared EXCLUDE_FROM_ALL $<NOT:$<BOOL:${GRIDWAVE_INSTALL}>>
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
  list(APPEND GRIDWAVE_LIBRARIES gridwave-shared)
endif()
if(WIN32)
  # gridwave.dll and gridwave.lib. Marking the exports in the source would make every program that
  # links the static library export them too, so they are listed from the headers.
  set_target_properties(gridwave-shared PROPERTIES PREFIX "" IMPORT_PREFIX "" IMPORT_SUFFIX .lib)
  set_target_properties(gridwave PROPERTIES OUTPUT_NAME gridwave-static)
  file(GLOB headers CONFIGURE_DEPENDS engine/include/gridwave/*.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  set(exports)
  foreach(header ${headers})
    file(READ ${header} text)
    string(REGEX MATCHALL "\nGW_API [^(]+" declarations "${text}")
    list(TRANSFORM declarations REPLACE "^.*[ *\n]" "")
    list(APPEND exports ${declarations})
  endforeach()
  list(REMOVE_ITEM exports gw_describe_plugin) # Plugins define it.
  list(JOIN exports "\n" exports)
  file(CONFIGURE OUTPUT gridwave.def CONTENT "EXPORTS\n${exports}\n")
  target_sources(gridwave-shared PRIVATE ${PROJECT_BINARY_DIR}/gridwave.def)
endif()
foreach(library ${GRIDWAVE_LIBRARIES})
  set_target_properties(${library} PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/engine/include>)
  target_link_libraries(${library} PRIVATE ${system_libraries})
endforeach()

if(GRIDWAVE_TESTS)
  # For the tests: the same sources with their assertions on, and their private headers in view.
  if(GRIDWAVE_ASSERTIONS)
    add_library(gridwave-checked-objects ALIAS gridwave-objects)
  else()
    gridwave_objects(gridwave-checked-objects ${sources})
    target_compile_definitions(gridwave-checked-objects PRIVATE GWI_ASSERTIONS)
  endif()
  add_library(gridwave-checked STATIC $<TARGET_OBJECTS:gridwave-checked-objects> ${kernel_objects})
  set_target_properties(gridwave-checked PROPERTIES LINKER_LANGUAGE C)
  target_include_directories(gridwave-checked INTERFACE ${GRIDWAVE_INCLUDES})
  target_link_libraries(gridwave-checked INTERFACE ${system_libraries})
endif()

# The Godot add-on, laid out in the build folder as it is in a project: see docs/godot.md.
set(addon ${CMAKE_CURRENT_BINARY_DIR}/addons/gridwave)

# Godot writes the header of its own interface.
set(header ${CMAKE_CURRENT_BINARY_DIR}/gdextension_interface.h)
if(NOT EXISTS ${header})
  execute_process(COMMAND ${GRIDWAVE_GODOT} --headless --dump-gdextension-interface
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endif()

file(GLOB sources CONFIGURE_DEPENDS source/*.c)
if(EMSCRIPTEN)
  add_executable(gridwave-godot ${sources}) # Emscripten's CMake files know no shared libraries.
elseif(APPLE)
  add_library(gridwave-godot SHARED ${sources}) # A module would be a bundle, and not a dylib.
else()
  add_library(gridwave-godot MODULE ${sources})
endif()
target_link_libraries(gridwave-godot PRIVATE gridwave)
target_include_directories(gridwave-godot PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(gridwave-godot SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Methods share one signature, and their tables leave out what is zero.
target_compile_options(gridwave-godot PRIVATE
  ${GRIDWAVE_WARNINGS} -Wno-unused-parameter -Wno-missing-field-initializers)
set_target_properties(gridwave-godot PROPERTIES
  C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON
  LIBRARY_OUTPUT_DIRECTORY ${addon}/bin RUNTIME_OUTPUT_DIRECTORY ${addon}/bin)

# The files have the names that gridwave.gdextension lists. The library inside stays private, so
# that it cannot clash with another copy in the game. Windows and macOS see to that by themselves.
if(WIN32)
  set_target_properties(gridwave-godot PROPERTIES PREFIX "")
elseif(EMSCRIPTEN)
  if(CMAKE_C_FLAGS MATCHES -pthread)
    set_target_properties(gridwave-godot PROPERTIES SUFFIX .threads.wasm)
  else()
    set_target_properties(gridwave-godot PROPERTIES SUFFIX .nothreads.wasm)
  endif()
  target_link_options(gridwave-godot PRIVATE
    -sSIDE_MODULE=2 -sEXPORTED_FUNCTIONS=_gridwave_godot_init LINKER:-Bsymbolic
    -Wno-experimental -Wno-pthreads-mem-growth)
elseif(NOT APPLE)
  target_link_options(gridwave-godot PRIVATE
    LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
    set_target_properties(gridwave-godot PROPERTIES SUFFIX .arm64.so)
  endif()
endif()

configure_file(gridwave.gdextension ${addon}/gridwave.gdextension COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${addon}/LICENSE COPYONLY)

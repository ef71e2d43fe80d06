# The Godot add-on, laid out in the build folder as it is in a project: see docs/godot.md.
set(addon ${CMAKE_CURRENT_BINARY_DIR}/addons/gridwave)

# Godot writes the header of its own interface.
set(header ${CMAKE_CURRENT_BINARY_DIR}/gdextension_interface.h)
if(NOT EXISTS ${header})
  execute_process(COMMAND ${GRIDWAVE_GODOT} --headless --dump-gdextension-interface
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
endif()

file(GLOB sources CONFIGURE_DEPENDS source/*.c)
add_library(gridwave-godot MODULE ${sources})
target_link_libraries(gridwave-godot PRIVATE gridwave)
target_include_directories(gridwave-godot PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(gridwave-godot SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
# Methods share one signature, and their tables leave out what is zero.
target_compile_options(gridwave-godot PRIVATE
  ${GRIDWAVE_WARNINGS} -Wno-unused-parameter -Wno-missing-field-initializers)
set_target_properties(gridwave-godot PROPERTIES
  C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${addon}/bin)
if(WIN32)
  set_target_properties(gridwave-godot PROPERTIES PREFIX "")
else()
  # The library inside stays private, so that it cannot clash with another copy in the game.
  target_link_options(gridwave-godot PRIVATE LINKER:--exclude-libs,ALL)
endif()

configure_file(gridwave.gdextension ${addon}/gridwave.gdextension COPYONLY)
configure_file(${PROJECT_SOURCE_DIR}/LICENSE ${addon}/LICENSE COPYONLY)

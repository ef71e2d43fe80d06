# What the three programs share. They include it as "common/NAME.h". Its clock and files are
# those of the engine's platform layer, which the static library holds.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gridwave-common STATIC ${sources})
target_include_directories(gridwave-common PUBLIC ${PROJECT_SOURCE_DIR})
if(WIN32)
  target_sources(gridwave-common INTERFACE windows.rc)
endif()
target_include_directories(gridwave-common SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_options(gridwave-common PRIVATE ${GRIDWAVE_WARNINGS} -fno-math-errno)
target_link_libraries(gridwave-common PUBLIC gridwave::gridwave m)

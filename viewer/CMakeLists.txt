# state/ is what the viewer knows, draw/ makes pictures of it, and only window.c uses SDL.
pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2>=2.0.18)
set(font_folders /usr/share/fonts/truetype/dejavu /usr/share/fonts/dejavu-sans-fonts
                 /usr/share/fonts/TTF /usr/share/fonts/truetype)
find_file(GRIDWAVE_REGULAR_FONT DejaVuSans.ttf PATHS ${font_folders} REQUIRED)
find_file(GRIDWAVE_BOLD_FONT DejaVuSans-Bold.ttf PATHS ${font_folders} REQUIRED)
set(sample ${PROJECT_SOURCE_DIR}/maps/samples/level.png)

file(GLOB sources CONFIGURE_DEPENDS state/*.c draw/*.c)
add_library(gridwave-viewer STATIC ${sources})
target_include_directories(gridwave-viewer PUBLIC .)
target_include_directories(gridwave-viewer SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_options(gridwave-viewer PRIVATE ${GRIDWAVE_WARNINGS} -fno-math-errno)
target_link_libraries(gridwave-viewer PUBLIC gridwave-common Threads::Threads)
set_property(SOURCE state/assets.c PROPERTY COMPILE_DEFINITIONS SAMPLE_MAP_FILE="${sample}"
             REGULAR_FONT_FILE="${GRIDWAVE_REGULAR_FONT}" BOLD_FONT_FILE="${GRIDWAVE_BOLD_FONT}")
set_property(SOURCE state/assets.c PROPERTY OBJECT_DEPENDS ${sample} ${GRIDWAVE_REGULAR_FONT}
             ${GRIDWAVE_BOLD_FONT})

add_executable(gridwave-view main.c headless.c window.c)
target_compile_options(gridwave-view PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(gridwave-view PRIVATE gridwave-viewer PkgConfig::SDL2)

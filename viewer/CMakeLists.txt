# state/ is what the viewer knows, and draw/ makes pictures of it. Only window.c uses SDL, and only
# page/ the browser.
set(font_folders /usr/share/fonts/truetype/dejavu /usr/share/fonts/dejavu-sans-fonts
                 /usr/share/fonts/TTF /usr/share/fonts/truetype)
find_file(GRIDWAVE_REGULAR_FONT DejaVuSans.ttf PATHS ${font_folders} NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_file(GRIDWAVE_BOLD_FONT DejaVuSans-Bold.ttf PATHS ${font_folders} NO_CMAKE_FIND_ROOT_PATH
          REQUIRED)
set(sample ${PROJECT_SOURCE_DIR}/maps/samples/level.png)
set(regular ${GRIDWAVE_REGULAR_FONT})
set(bold ${GRIDWAVE_BOLD_FONT})

if(EMSCRIPTEN)
  # The whole fonts would be 1.4 MB of the page. These keep Latin, Greek and Cyrillic letters, the
  # viewer's signs, and the fonts' copyright and licence.
  find_program(HB_SUBSET hb-subset REQUIRED)
  foreach(font regular bold)
    set(part ${CMAKE_CURRENT_BINARY_DIR}/${font}.ttf)
    add_custom_command(OUTPUT ${part} DEPENDS ${${font}} VERBATIM
      COMMAND ${HB_SUBSET} ${${font}} --output-file=${part} --no-hinting --notdef-outline
              --drop-tables+=GPOS,GSUB,GDEF,MATH --name-IDs=0,1,2,13,14
              --unicodes=20-17f,384-3ce,400-45f,2010-2026,2192,2212,fffd)
    set(${font} ${part})
  endforeach()
endif()

file(GLOB sources CONFIGURE_DEPENDS state/*.c draw/*.c)
add_library(gridwave-viewer STATIC ${sources})
target_include_directories(gridwave-viewer PUBLIC .)
target_include_directories(gridwave-viewer SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_options(gridwave-viewer PRIVATE ${GRIDWAVE_WARNINGS} -fno-math-errno)
target_link_libraries(gridwave-viewer PUBLIC gridwave-common)
set_property(SOURCE state/assets.c PROPERTY COMPILE_DEFINITIONS SAMPLE_MAP_FILE="${sample}"
             REGULAR_FONT_FILE="${regular}" BOLD_FONT_FILE="${bold}")
set_property(SOURCE state/assets.c PROPERTY OBJECT_DEPENDS ${sample} ${regular} ${bold})

if(EMSCRIPTEN)
  # The folder page/ of the build is all that a host needs.
  set(folder ${PROJECT_BINARY_DIR}/page)
  configure_file(page/index.html ${folder}/index.html COPYONLY)
  configure_file(page/page.js ${folder}/page.js COPYONLY)
  add_executable(gridwave-page page/page.c)
  set_target_properties(gridwave-page PROPERTIES OUTPUT_NAME viewer
                        RUNTIME_OUTPUT_DIRECTORY ${folder})
  target_compile_options(gridwave-page PRIVATE ${GRIDWAVE_WARNINGS})
  target_compile_options(gridwave-common PUBLIC -msimd128)
  target_link_libraries(gridwave-page PRIVATE gridwave-viewer)
  # Only what touches every pixel is compiled for speed. The rest is a smaller download.
  list(FILTER sources EXCLUDE REGEX shading)
  set_property(SOURCE ${sources} PROPERTY COMPILE_OPTIONS -Os)
  target_link_options(gridwave-page PRIVATE --no-entry -sMODULARIZE -sEXPORT_NAME=createViewer
    LINKER:--compress-relocations,--strip-debug -sENVIRONMENT=web
    -sEXPORTED_RUNTIME_METHODS=ccall,FS,HEAPU8,UTF8ToString)
else()
  pkg_check_modules(SDL2 REQUIRED IMPORTED_TARGET sdl2>=2.0.18)
  target_link_libraries(gridwave-viewer PUBLIC Threads::Threads)
  add_executable(gridwave-view main.c headless.c window.c)
  target_compile_options(gridwave-view PRIVATE ${GRIDWAVE_WARNINGS})
  target_link_libraries(gridwave-view PRIVATE gridwave-viewer PkgConfig::SDL2)
endif()

# gridwave.wasm, which holds the functions that source/ calls, and needs none of Emscripten's
# JavaScript. The script `pack` makes the package.
file(GLOB sources CONFIGURE_DEPENDS source/*.ts)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(exports _calloc _free)
foreach(source ${sources})
  file(READ ${source} text)
  string(REGEX MATCHALL "c\\.gw_[a-z_]+" calls "${text}")
  list(TRANSFORM calls REPLACE "^c\\." _)
  list(APPEND exports ${calls})
endforeach()
list(REMOVE_DUPLICATES exports)
list(JOIN exports , exports)

add_executable(gridwave-wasm $<TARGET_OBJECTS:gridwave-kernels>)
set_target_properties(gridwave-wasm PROPERTIES OUTPUT_NAME gridwave SUFFIX .wasm LINKER_LANGUAGE C
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/package)
target_link_libraries(gridwave-wasm PRIVATE gridwave)
target_link_options(gridwave-wasm PRIVATE --no-entry -sSTANDALONE_WASM -sEXPORTED_FUNCTIONS=${exports}
                    LINKER:--compress-relocations,--strip-all)
# emcc would do this at -Oz, but cannot with conda-forge's Binaryen: see cmake/web.cmake.
execute_process(COMMAND ${EMSCRIPTEN_ROOT_PATH}/em-config BINARYEN_ROOT OUTPUT_VARIABLE binaryen
                OUTPUT_STRIP_TRAILING_WHITESPACE)
add_custom_command(TARGET gridwave-wasm POST_BUILD VERBATIM
  COMMAND ${binaryen}/bin/wasm-opt -Oz --low-memory-unused --zero-filled-memory --enable-simd
          --enable-bulk-memory --enable-sign-ext --enable-nontrapping-float-to-int
          $<TARGET_FILE:gridwave-wasm> -o $<TARGET_FILE:gridwave-wasm>)
configure_file(package.json package/package.json @ONLY)

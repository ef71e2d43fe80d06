# The reference pathfinder. It needs only the public header, so the benchmark can have it without
# the tests.
include_guard(GLOBAL)

add_library(gridwave-reference STATIC ${CMAKE_CURRENT_LIST_DIR}/reference.c
                                      ${CMAKE_CURRENT_LIST_DIR}/reference_walk.c)
target_include_directories(gridwave-reference PUBLIC ${CMAKE_CURRENT_LIST_DIR}
                                                     ${PROJECT_SOURCE_DIR}/engine/include)
target_compile_options(gridwave-reference PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(gridwave-reference PUBLIC m)

# Sanitizers would spend most of a run on a reference's search, so it is left out of them. The code
# that reads the engine's answers is not.
function(spare_from_sanitizers source)
  if(CMAKE_C_FLAGS MATCHES "-fsanitize=")
    set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
  endif()
endfunction()
spare_from_sanitizers(${CMAKE_CURRENT_LIST_DIR}/reference.c)

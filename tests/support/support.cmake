# gridwave-trials: boards, judges and trials. gridwave-harness: those, with Check and a main().
# Neither links the library, so that a program can bring its own build of it.
include_guard(GLOBAL)
include(${CMAKE_CURRENT_LIST_DIR}/reference.cmake)

add_library(gridwave-trials OBJECT
  ${CMAKE_CURRENT_LIST_DIR}/board.c ${CMAKE_CURRENT_LIST_DIR}/oracle.c
  ${CMAKE_CURRENT_LIST_DIR}/judge.c ${CMAKE_CURRENT_LIST_DIR}/trial.c)
target_compile_options(gridwave-trials PRIVATE ${GRIDWAVE_WARNINGS})
# As objects they are linked first, whatever the place of the library that they call.
target_link_libraries(gridwave-trials PUBLIC gridwave-reference
                      INTERFACE $<TARGET_OBJECTS:gridwave-trials>)

find_package(PkgConfig REQUIRED)
pkg_check_modules(HARNESS_CHECK REQUIRED IMPORTED_TARGET GLOBAL check)
add_library(gridwave-harness STATIC ${CMAKE_CURRENT_LIST_DIR}/harness.c)
target_compile_options(gridwave-harness PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(gridwave-harness PUBLIC gridwave-trials PkgConfig::HARNESS_CHECK)

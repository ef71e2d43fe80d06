add_executable(example-shortest shortest.c)
target_compile_options(example-shortest PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(example-shortest PRIVATE gridwave::gridwave)

pkg_check_modules(GAME_SDL2 REQUIRED IMPORTED_TARGET sdl2>=2.0.18)
add_executable(example-game game/main.c game/game.c game/headless.c game/navigation.c game/picture.c
                            game/separation.c game/window.c game/world.c)
target_include_directories(example-game SYSTEM PRIVATE ${STB_INCLUDE_DIR})
target_compile_options(example-game PRIVATE ${GRIDWAVE_WARNINGS})
target_link_libraries(example-game PRIVATE gridwave::gridwave PkgConfig::GAME_SDL2 m)

if(GRIDWAVE_TESTS)
  add_test(NAME example-shortest COMMAND example-shortest)
  set_tests_properties(example-shortest PROPERTIES PASS_REGULAR_EXPRESSION "^found: [0-9]+ cells")
  add_test(NAME readme-program COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/readme.cmake)
  add_test(NAME example-game COMMAND example-game --frames 120)
  set_tests_properties(example-game PROPERTIES
                       PASS_REGULAR_EXPRESSION "120 edits, [1-9][0-9]* catches.[0-9]+ fields built and [1-9][0-9]* updates")
endif()

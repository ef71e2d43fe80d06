# The README's program must be shortest.c, which the build compiles and the tests run.
file(READ ${CMAKE_CURRENT_LIST_DIR}/../README.md readme)
file(READ ${CMAKE_CURRENT_LIST_DIR}/shortest.c program)
string(FIND "${readme}" "```c\n${program}```" place)
if(place EQUAL -1)
  message(FATAL_ERROR "README.md does not quote examples/shortest.c as it stands")
endif()

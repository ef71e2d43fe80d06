# Writes the checkout's commit to HEADER. It runs at every build, and touches the file only when the
# commit has changed.
execute_process(COMMAND git describe --always --dirty --abbrev=10 --exclude=*
                OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${HEADER} CONTENT "#define GRIDWAVE_COMMIT \"${commit}\"\n")

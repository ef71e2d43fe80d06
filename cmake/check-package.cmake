# CPack reads this before it packs. A build for one card would make a package that is slow to start
# on other cards, or cannot use them.
if(NOT CPACK_GRIDWAVE_MISSING_ARCHITECTURES)
  return()
endif()
set(fault "This build lacks the CUDA architectures ${CPACK_GRIDWAVE_MISSING_ARCHITECTURES}.")
if(GRIDWAVE_TRIAL_PACKAGE)
  message(WARNING "${fault} The package is not fit to publish.")
else()
  message(FATAL_ERROR "${fault} Use `make package`, or -DGRIDWAVE_ALL_ARCHITECTURES=ON.")
endif()

# CPack reads this before it packs.
if(CPACK_GRIDWAVE_CUDA_VERSION VERSION_GREATER_EQUAL 13)
  message(WARNING "This build is from CUDA ${CPACK_GRIDWAVE_CUDA_VERSION}, so on a CUDA 12 driver it "
                  "will use only the CPU. To publish one, name a CUDA 12 nvcc in CUDACXX.")
endif()

# A build for one card would make a package that is slow to start on other cards, or cannot use them.
if(NOT CPACK_GRIDWAVE_MISSING_ARCHITECTURES)
  return()
endif()
set(fault "This build lacks the CUDA architectures ${CPACK_GRIDWAVE_MISSING_ARCHITECTURES}.")
if(GRIDWAVE_TRIAL_PACKAGE)
  message(WARNING "${fault} The package is not fit to publish.")
else()
  message(FATAL_ERROR "${fault} Use `make package`, or -DGRIDWAVE_ALL_ARCHITECTURES=ON.")
endif()

# Decides GRIDWAVE_CUDA, and sets the compiler up if it is on.

# CMake looks for nvcc only on the PATH; the toolkit's own module also knows /usr/local/cuda.
if((GRIDWAVE_CUDA OR NOT DEFINED GRIDWAVE_CUDA) AND NOT CMAKE_CUDA_COMPILER)
  find_package(CUDAToolkit 12 QUIET)
  if(CUDAToolkit_FOUND AND NOT DEFINED ENV{CUDACXX})
    set(ENV{CUDACXX} ${CUDAToolkit_NVCC_EXECUTABLE})
    # check_language() takes seconds. Preprocessing shows at once that nvcc accepts the usual host
    # compiler, which is what tends to fail.
    if(NOT CMAKE_CUDA_HOST_COMPILER AND NOT DEFINED ENV{CUDAHOSTCXX})
      execute_process(COMMAND ${CUDAToolkit_NVCC_EXECUTABLE} -E -x cu /dev/null
                      RESULT_VARIABLE nvcc_status OUTPUT_QUIET ERROR_QUIET)
      if(nvcc_status EQUAL 0)
        set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE} CACHE FILEPATH "CUDA compiler" FORCE)
      endif()
    endif()
  endif()
  if(DEFINED ENV{CUDACXX} AND NOT CMAKE_CUDA_COMPILER)
    unset(CMAKE_CUDA_COMPILER CACHE)
    include(CheckLanguage)
    check_language(CUDA)
  endif()
endif()
if(CMAKE_CUDA_COMPILER)
  set(have_nvcc ON)
else()
  set(have_nvcc OFF)
endif()
option(GRIDWAVE_CUDA "Build the GPU strategies; needs CUDA 12 or later" ${have_nvcc})

if(NOT GRIDWAVE_CUDA)
  message(STATUS "Gridwave: CPU only (the GPU needs CUDA 12 or later, and -DGRIDWAVE_CUDA=ON)")
  return()
elseif(NOT have_nvcc)
  message(FATAL_ERROR "GRIDWAVE_CUDA is on, but no working CUDA 12 or later was found. "
                      "Name its nvcc in CUDACXX, or pass -DGRIDWAVE_CUDA=OFF.")
endif()

# The architectures of this machine's cards that nvcc knows; else 75, whose PTX runs on any card.
# CMake's own "native" would not configure on a machine without one.
function(gridwave_local_architectures result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE cards ERROR_QUIET TIMEOUT 10)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]" cards "${cards}")
  string(REPLACE "." "" cards "${cards}")
  set(architectures)
  foreach(card ${cards})
    if(card GREATER 75 AND known MATCHES "sm_${card}\n")
      list(APPEND architectures ${card})
    else()
      list(APPEND architectures 75)
    endif()
  endforeach()
  if(NOT architectures)
    set(architectures 75)
  endif()
  list(REMOVE_DUPLICATES architectures)
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()

# Machine code for the common cards; the driver compiles 75's PTX for any other.
set(all_architectures 75-virtual 75-real 80-real 86-real 90-real)
option(GRIDWAVE_ALL_ARCHITECTURES "Compile the kernels for every card, as a package needs" OFF)
set(use_all ${GRIDWAVE_ALL_ARCHITECTURES})
if(NOT use_all AND NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  if(PROJECT_IS_TOP_LEVEL)
    gridwave_local_architectures(CMAKE_CUDA_ARCHITECTURES)
  else()
    set(use_all ON) # A project that embeds the library will be run on other people's cards.
  endif()
endif()
if(use_all)
  set(CMAKE_CUDA_ARCHITECTURES ${all_architectures})
endif()
enable_language(CXX CUDA)
if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
  list(APPEND all_architectures 120-real)
endif()
if(use_all)
  set(CMAKE_CUDA_ARCHITECTURES ${all_architectures})
endif()

# CPack refuses a build that lacks any. A bare number stands for both machine code and PTX.
set(GRIDWAVE_MISSING_ARCHITECTURES ${all_architectures})
foreach(built ${CMAKE_CUDA_ARCHITECTURES})
  list(REMOVE_ITEM GRIDWAVE_MISSING_ARCHITECTURES ${built} ${built}-real ${built}-virtual)
endforeach()
find_package(CUDAToolkit 12 REQUIRED)
message(STATUS "Gridwave: CUDA ${CUDAToolkit_VERSION}, for ${CMAKE_CUDA_ARCHITECTURES}")

# Before 3.25.2, CMake does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
if(GRIDWAVE_WERROR)
  string(APPEND CMAKE_CUDA_FLAGS " -Werror=all-warnings")
endif()

# Decides GRIDWAVE_CUDA, and sets the compiler up if it is on.

# CMake looks for nvcc only on the PATH; the toolkit's own module also knows /usr/local/cuda.
if((GRIDWAVE_CUDA OR NOT DEFINED GRIDWAVE_CUDA) AND NOT CMAKE_CUDA_COMPILER)
  find_package(CUDAToolkit 12 QUIET)
  if(CUDAToolkit_FOUND AND NOT DEFINED ENV{CUDACXX})
    set(ENV{CUDACXX} ${CUDAToolkit_NVCC_EXECUTABLE})
  endif()
  if(DEFINED ENV{CUDACXX})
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

# Machine code for the common cards; the driver compiles 75's PTX for any other. "native" would
# not configure on a machine without a GPU.
set(default_architectures OFF)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(default_architectures ON)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual 75-real 80-real 86-real 90-real)
endif()
enable_language(CXX CUDA)
if(default_architectures AND CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
  list(APPEND CMAKE_CUDA_ARCHITECTURES 120-real)
endif()
find_package(CUDAToolkit 12 REQUIRED)
message(STATUS "Gridwave: CUDA ${CUDAToolkit_VERSION}, for ${CMAKE_CUDA_ARCHITECTURES}")

# Before 3.25.2, CMake does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
if(GRIDWAVE_WERROR)
  string(APPEND CMAKE_CUDA_FLAGS " -Werror=all-warnings")
endif()

# Decides GRIDWAVE_CUDA, and defines gridwave_compile_kernels() if it is on.
#
# The library takes only fatbins and cuda.h from the toolkit, so it does not use CMake's CUDA
# language, and this machine's nvcc also serves a cross-build.

# Sets nvcc and GRIDWAVE_CUDA_VERSION if there is an nvcc that works.
function(gridwave_find_nvcc)
  set(named "$ENV{CUDACXX}")
  if(CMAKE_CUDA_COMPILER)
    set(named ${CMAKE_CUDA_COMPILER})
  elseif(NOT named)
    set(named nvcc)
  endif()
  find_program(program ${named} HINTS ${CUDAToolkit_ROOT} ENV CUDAToolkit_ROOT
               PATHS ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES bin
               NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  if(NOT program)
    return()
  endif()
  set(command ${program})
  if(CMAKE_CUDA_HOST_COMPILER)
    list(APPEND command -ccbin ${CMAKE_CUDA_HOST_COMPILER})
  elseif(NOT "$ENV{CUDAHOSTCXX}" STREQUAL "")
    list(APPEND command -ccbin $ENV{CUDAHOSTCXX})
  endif()
  # Preprocessing shows at once that nvcc accepts the host compiler, which is what tends to fail.
  execute_process(COMMAND ${command} -E -x cu /dev/null
                  RESULT_VARIABLE status OUTPUT_VARIABLE preprocessed ERROR_QUIET)
  execute_process(COMMAND ${program} --version OUTPUT_VARIABLE banner ERROR_QUIET)
  string(REGEX MATCH "release ([0-9]+\\.[0-9]+)" version "${banner}")
  set(version ${CMAKE_MATCH_1})
  if(status EQUAL 0 AND version VERSION_GREATER_EQUAL 12 AND
     preprocessed MATCHES "\"([^\"\n]*)/cuda_runtime\\.h\"")
    file(REAL_PATH ${CMAKE_MATCH_1} headers)
    set(GRIDWAVE_CUDA_HEADERS ${headers} PARENT_SCOPE)
    set(GRIDWAVE_CUDA_VERSION ${version} PARENT_SCOPE)
    set(nvcc ${command} PARENT_SCOPE)
    # So that the programs' own kernels, and later runs of CMake, get the same one.
    set(CMAKE_CUDA_COMPILER ${program} CACHE FILEPATH "CUDA compiler")
  endif()
endfunction()

unset(nvcc)
unset(program)
if(GRIDWAVE_CUDA OR NOT (DEFINED GRIDWAVE_CUDA OR EMSCRIPTEN))
  gridwave_find_nvcc()
endif()
if(nvcc)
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

# ---- Architectures

# The architectures of this machine's cards that nvcc knows; else 75, whose PTX runs on any card.
# With no card to compile for, the PTX alone will do, and is quicker to build.
function(gridwave_local_architectures result)
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
                  OUTPUT_VARIABLE cards ERROR_QUIET TIMEOUT 10)
  execute_process(COMMAND ${nvcc} --list-gpu-code OUTPUT_VARIABLE known ERROR_QUIET)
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
    set(architectures 75-virtual)
  endif()
  list(REMOVE_DUPLICATES architectures)
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()

# Machine code for the common cards; the driver compiles 75's PTX for any other.
set(all_architectures 75-virtual 75-real 80-real 86-real 90-real)
if(GRIDWAVE_CUDA_VERSION VERSION_GREATER_EQUAL 12.8)
  list(APPEND all_architectures 120-real)
endif()
option(GRIDWAVE_ALL_ARCHITECTURES "Compile the kernels for every card, as a package needs" OFF)

# A project that enables CUDA and names no architecture is given its compiler's default, which is 52
# before CUDA 13. The kernels cannot run on a card that old, so those below 75 count as not named.
foreach(asked "${CMAKE_CUDA_ARCHITECTURES}" "$ENV{CUDAARCHS}")
  set(architectures "${asked}")
  list(FILTER architectures INCLUDE REGEX "^(7[5-9]|[89][0-9]|[1-9][0-9][0-9]|all|native)")
  if(architectures)
    break()
  endif()
endforeach()
# A project that embeds the library will be run on other people's cards.
if(GRIDWAVE_ALL_ARCHITECTURES OR architectures MATCHES "^all" OR
   NOT (architectures OR PROJECT_IS_TOP_LEVEL))
  set(architectures ${all_architectures})
elseif(NOT architectures OR architectures STREQUAL native)
  gridwave_local_architectures(architectures)
endif()
set(GRIDWAVE_ARCHITECTURES ${architectures})
message(STATUS "Gridwave: CUDA ${GRIDWAVE_CUDA_VERSION}, for ${architectures}")

# CPack refuses a build that lacks any. A bare number stands for both machine code and PTX.
set(GRIDWAVE_MISSING_ARCHITECTURES ${all_architectures})
foreach(built ${architectures})
  list(REMOVE_ITEM GRIDWAVE_MISSING_ARCHITECTURES ${built} ${built}-real ${built}-virtual)
endforeach()

# ---- Compiling

set(nvcc_flags -fatbin -std=c++20)
foreach(architecture ${architectures})
  string(REGEX REPLACE "-.*" "" number ${architecture})
  if(NOT architecture MATCHES "-virtual$")
    list(APPEND nvcc_flags -gencode=arch=compute_${number},code=sm_${number})
  endif()
  if(NOT architecture MATCHES "-real$")
    list(APPEND nvcc_flags -gencode=arch=compute_${number},code=compute_${number})
  endif()
endforeach()
if(GRIDWAVE_WERROR)
  list(APPEND nvcc_flags -Werror=all-warnings)
endif()

# The plugin, the benchmark and some tests have kernels of their own, and use CUDA's runtime. This
# machine's toolkit has that only for this machine, so a cross-build goes without them.
if(GRIDWAVE_PROGRAMS AND NOT CMAKE_CROSSCOMPILING)
  set(GRIDWAVE_CUDA_RUNTIME ON)
  set(CMAKE_CUDA_ARCHITECTURES ${architectures})
  enable_language(CXX CUDA)
  find_package(CUDAToolkit 12 REQUIRED)
  separate_arguments(own_flags NATIVE_COMMAND "${CMAKE_CUDA_FLAGS}")
  list(APPEND nvcc_flags ${own_flags})
  # Before 3.25.2, CMake does not know that nvcc has C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  if(GRIDWAVE_WERROR)
    string(APPEND CMAKE_CUDA_FLAGS " -Werror=all-warnings")
  endif()
endif()

# Compiles each of the .cu files to a fatbin, and lists those in RESULT. The variable
# GRIDWAVE_KERNEL_LAUNCHER of the environment may name a program that runs nvcc, such as a cache.
function(gridwave_compile_kernels result)
  list(TRANSFORM GRIDWAVE_INCLUDES PREPEND -I OUTPUT_VARIABLE includes)
  set(folder ${PROJECT_BINARY_DIR}/fatbins)
  set(fatbins)
  foreach(source ${ARGN})
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    string(MAKE_C_IDENTIFIER ${name} stem)
    set(fatbin ${folder}/${stem}.fatbin)
    add_custom_command(OUTPUT ${fatbin}
      COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
      COMMAND $ENV{GRIDWAVE_KERNEL_LAUNCHER} ${nvcc} ${nvcc_flags} ${includes}
              -MD -MF ${fatbin}.d -o ${fatbin} ${source}
      DEPENDS ${source} DEPFILE ${fatbin}.d
      COMMENT "Compiling the kernels of ${name}" VERBATIM)
    list(APPEND fatbins ${fatbin})
  endforeach()
  set(${result} ${fatbins} PARENT_SCOPE)
endfunction()

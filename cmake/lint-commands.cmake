# Rewrites a build's compile commands for clang-tidy: one for each source, with nvcc's turned into
# clang's. Run as: cmake -D BUILD=DIR -D OUTPUT=FILE -P lint-commands.cmake
cmake_minimum_required(VERSION 3.22)

# Keeps the definitions and include folders, which nvcc may be given in a file. The result is
# escaped for JSON.
function(translate_nvcc command directory source result)
  if(command MATCHES "--options-file ([^ ]+)")
    file(READ ${directory}/${CMAKE_MATCH_1} more)
    string(APPEND command " ${more}")
  endif()
  string(REGEX MATCHALL " (-D|-I|-isystem[ =])(\"[^\"]+\"|[^ \n]+)" flags "${command}")
  list(JOIN flags "" flags)
  string(REPLACE "-isystem=" "-isystem " flags "${flags}")
  file(STRINGS ${BUILD}/CMakeCache.txt nvcc REGEX "^CMAKE_CUDA_COMPILER:")
  string(REGEX REPLACE "^[^=]*=" "" nvcc "${nvcc}")
  file(REAL_PATH ${nvcc} nvcc)
  string(REGEX REPLACE "/bin/[^/]*$" "" toolkit "${nvcc}")
  set(command "clang++ -x cuda -std=c++20 --cuda-host-only -nocudalib -w --cuda-path=${toolkit} \
-isystem ${toolkit}/include/cccl -include \"${CMAKE_CURRENT_LIST_DIR}/../.ci/intrinsics.cuh\" \
${flags} -c \"${source}\"")
  string(REGEX REPLACE "([\"\\])" "\\\\\\1" command "${command}")
  set(${result} "${command}" PARENT_SCOPE)
endfunction()

file(READ ${BUILD}/compile_commands.json database)
string(JSON count LENGTH "${database}")
math(EXPR last "${count} - 1")
set(seen)
set(entries)
set(separator)

# The library's kernels are compiled by commands of our own, which the build does not list.
file(STRINGS ${BUILD}/CMakeCache.txt with_cuda REGEX "^GRIDWAVE_CUDA:BOOL=ON")
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
if(with_cuda)
  file(GLOB_RECURSE seen ${root}/kernels/*.cu)
endif()
foreach(source ${seen})
  translate_nvcc(" -I\"${root}\" -I\"${root}/kernels\" -I\"${root}/engine/include\"" ${root}
                 "${source}" command)
  string(APPEND entries "${separator}{\"directory\": \"${root}\", \"file\": \"${source}\", "
         "\"command\": \"${command}\"}")
  set(separator ",\n")
endforeach()

foreach(index RANGE ${last})
  string(JSON entry GET "${database}" ${index})
  string(JSON source GET "${entry}" file)
  if(source IN_LIST seen)
    continue()
  endif()
  list(APPEND seen ${source})
  string(JSON command GET "${entry}" command)
  if(command MATCHES "^[^ ]*nvcc ")
    string(JSON directory GET "${entry}" directory)
    translate_nvcc("${command}" "${directory}" "${source}" command)
    string(JSON entry SET "${entry}" command "\"${command}\"")
  endif()
  string(APPEND entries "${separator}${entry}")
  set(separator ",\n")
endforeach()
file(WRITE ${OUTPUT} "[${entries}]\n")

# Writes the C file that engine/device/cuda_images.h describes: the fatbins as arrays, and the names
# of their kernels. Run as: cmake -D SOURCES=A.cu;B.cu -D FATBINS=A;B -D OUTPUT=FILE -P this-file
# A build without CUDA gives no fatbins, and gets the names with empty images.
cmake_minimum_required(VERSION 3.22)

set(text "// Written by cmake/embed-kernels.cmake.\n#include \"engine/device/cuda_images.h\"\n")
set(images)
set(kernels)
foreach(source fatbin IN ZIP_LISTS SOURCES FATBINS)
  list(LENGTH images image)
  list(APPEND images image_${image})
  set(words 0)
  if(fatbin)
    # Words compile faster than bytes, and are aligned as CUDA needs. Its hosts are little-endian.
    file(READ ${fatbin} words HEX)
    string(LENGTH "${words}" digits)
    math(EXPR padding "16 - ${digits} % 16")
    string(REPEAT 0 ${padding} zeros)
    string(REGEX REPLACE "(..)(..)(..)(..)(..)(..)(..)(..)" "0x\\8\\7\\6\\5\\4\\3\\2\\1,\n" words
           "${words}${zeros}")
  endif()
  string(APPEND text "\nstatic const uint64_t image_${image}[] = {\n${words}};\n")

  file(READ ${source} code)
  string(REGEX MATCHALL "\nKERNEL\\([ \n]*[a-z0-9_]+" definitions "${code}")
  foreach(definition ${definitions})
    string(REGEX MATCH "[a-z0-9_]+$" name "${definition}")
    list(LENGTH kernels number)
    list(APPEND kernels &${name})
    string(APPEND text "const gwi_kernel ${name} = {\"${name}\", ${image}, ${number}};\n")
  endforeach()
endforeach()

list(LENGTH images image_count)
list(LENGTH kernels kernel_count)
list(JOIN images ", " images)
list(JOIN kernels ", " kernels)
file(WRITE ${OUTPUT} "${text}
const void *const gwi_cuda_images[] = {${images}};
const size_t gwi_cuda_image_count = ${image_count};
const gwi_kernel *const gwi_cuda_kernels[] = {${kernels}};
const size_t gwi_cuda_kernel_count = ${kernel_count};
")

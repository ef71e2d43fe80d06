# A toolchain file that cross-builds for 64-bit Windows, with clang, lld and MinGW's headers:
#   cmake -S . -B build-windows --toolchain cmake/windows.cmake -DGRIDWAVE_PROGRAMS=OFF
#
# MinGW's own GCC also builds the library, but does three things worse. It emulates thread-local
# storage, with a call for each use and an abort when memory runs out. It cannot align the stack for
# AVX. And its linker's import libraries are not safe with MSVC's.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(mingw x86_64-w64-mingw32)

# Without the sysroot, clang takes from /usr/include any header that Windows lacks.
set(CMAKE_C_COMPILER clang --sysroot=/usr/${mingw})
set(CMAKE_C_COMPILER_TARGET ${mingw})
set(CMAKE_RC_COMPILER ${mingw}-windres)
foreach(tool ar ranlib strip)
  string(TOUPPER ${tool} name)
  find_program(CMAKE_${name} ${mingw}-${tool} REQUIRED)
endforeach()

# Debian puts GCC's runtime in a folder that older clangs do not find. It is linked statically, so
# that nothing built here needs a DLL of MinGW's.
execute_process(COMMAND ${mingw}-gcc -print-libgcc-file-name OUTPUT_VARIABLE libgcc
                COMMAND_ERROR_IS_FATAL ANY)
get_filename_component(runtime "${libgcc}" DIRECTORY)
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -static -L${runtime}")
endforeach()

# Nothing of this machine's may be found.
list(APPEND CMAKE_FIND_ROOT_PATH /usr/${mingw} ${CMAKE_PREFIX_PATH})
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} /usr/${mingw}/lib/pkgconfig)
set(PKG_CONFIG_ARGN --static)

set(CMAKE_CROSSCOMPILING_EMULATOR wine)

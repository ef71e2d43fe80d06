# A toolchain file that cross-builds for WebAssembly with Emscripten, and runs the tests under node:
#   export EMSCRIPTEN=$(cmake/find-emscripten build/emscripten)
#   cmake -S . -B build-web --toolchain cmake/web.cmake -DGRIDWAVE_PROGRAMS=OFF
# For a build with threads, add -DCMAKE_C_FLAGS=-pthread.
set(EMSCRIPTEN_ROOT_PATH "$ENV{EMSCRIPTEN}" CACHE PATH "The folder that holds emcc")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES EMSCRIPTEN_ROOT_PATH)
if(NOT EXISTS "${EMSCRIPTEN_ROOT_PATH}/emcc")
  message(FATAL_ERROR "Set EMSCRIPTEN to the folder that holds emcc: see cmake/find-emscripten.")
endif()
include(${EMSCRIPTEN_ROOT_PATH}/cmake/Modules/Platform/Emscripten.cmake)
list(APPEND CMAKE_FIND_ROOT_PATH ${CMAKE_PREFIX_PATH})
set(PKG_CONFIG_ARGN --static)

# Emscripten's C library has the functions of POSIX threads even where it can start none.
set(CMAKE_HAVE_LIBC_PTHREAD ON CACHE INTERNAL "")

# conda-forge's Emscripten comes with a Binaryen that is too old for it, and that a link at -O2 or
# above would run. The last -O counts. The default stack, of 64 KB, is what the library alone needs.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-O1 -sSTACK_SIZE=1MB -sALLOW_MEMORY_GROWTH")
# Emscripten builds each of its libraries when it is first linked, and these are not needed.
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -sDEFAULT_TO_CXX=0 -sAUTO_NATIVE_LIBRARIES=0")
set(CMAKE_MODULE_LINKER_FLAGS_INIT -O1)

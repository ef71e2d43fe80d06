# A toolchain file that cross-builds the library with Zig's C compiler, which brings the headers and
# the stubs of macOS and of old glibcs. It reads two variables of the environment:
#   ZIG         the program
#   ZIG_TARGET  such as aarch64-macos.11.0 or aarch64-linux-gnu.2.17
string(REGEX MATCH "^[^-]+" CMAKE_SYSTEM_PROCESSOR "$ENV{ZIG_TARGET}")
set(CMAKE_C_COMPILER $ENV{ZIG} cc -target $ENV{ZIG_TARGET})
# Zig would otherwise add debug information, and its own checks to a build that is not optimised.
set(CMAKE_C_FLAGS_INIT "-g0 -fno-sanitize=undefined")
set(CMAKE_C_ARCHIVE_CREATE "\"$ENV{ZIG}\" ar qcs <TARGET> <OBJECTS>")
set(CMAKE_C_ARCHIVE_FINISH "")
# The linker signs a Mac's library, so no later step may strip it.
set(CMAKE_SHARED_LINKER_FLAGS_INIT -s)
set(CMAKE_MODULE_LINKER_FLAGS_INIT -s)
# Packages hold one file with no version in its name, which its install name must match.
set(CMAKE_PLATFORM_NO_VERSIONED_SONAME ON)

if("$ENV{ZIG_TARGET}" MATCHES macos)
  set(CMAKE_SYSTEM_NAME Darwin)
  # Away from a Mac, CMake doubts that @rpath works, and would name a library by its build folder.
  set(CMAKE_INSTALL_NAME_DIR @rpath)
  set(CMAKE_BUILD_WITH_INSTALL_NAME_DIR ON)
  set(CMAKE_INSTALL_NAME_TOOL false) # CMake insists on one, but only installing would run it.
else()
  set(CMAKE_SYSTEM_NAME Linux)
endif()

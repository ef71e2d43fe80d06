#include "shared_library.h"

#include "windows_api.h"

#ifdef _WIN32
// The default folders leave out the working one, where anyone might have put a file of that name.
void *gwi_open_library(const char *name) {
    return LoadLibraryExA(name, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
}

gwi_function gwi_find_function(void *library, const char *name) {
    return (gwi_function)GetProcAddress(library, name);
}
#else
#include <dlfcn.h>

void *gwi_open_library(const char *name) {
    return dlopen(name, RTLD_NOW | RTLD_LOCAL);
}

// ISO C has no cast from an object's address to a function's.
gwi_function gwi_find_function(void *library, const char *name) {
    const union {
        void *object;
        gwi_function function;
    } found = {dlsym(library, name)};
    return found.function;
}
#endif

// Windows's own header. It defines names such as `near` and `small`, so no other header may include
// this one.
#ifndef GWI_PLATFORM_WINDOWS_API_H
#define GWI_PLATFORM_WINDOWS_API_H

#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>
#endif

#endif

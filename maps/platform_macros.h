// Macros that belong in the engine's platform layer. Each stands here only until it is there.
#ifndef GWI_MAPS_PLATFORM_MACROS_H
#define GWI_MAPS_PLATFORM_MACROS_H

#ifndef GWI_PRINTF
#define GWI_PRINTF(format_index, first_index)                                                      \
    __attribute__((format(printf, format_index, first_index)))
#endif

#ifndef GWI_ASSERT
#include <assert.h>
#define GWI_ASSERT(condition) assert(condition)
#endif

// The sanitiser ignores shifts and signed overflow in the functions defined between these two.
#ifndef GWI_BEGIN_ALLOW_OVERFLOW
#ifdef __clang__
#define GWI_PRAGMA(text) _Pragma(#text)
#define GWI_BEGIN_ALLOW_OVERFLOW                                                                   \
    GWI_PRAGMA(clang attribute push(                                                               \
        __attribute__((no_sanitize("shift", "signed-integer-overflow"))), apply_to = function))
#define GWI_END_ALLOW_OVERFLOW GWI_PRAGMA(clang attribute pop)
#else
#define GWI_BEGIN_ALLOW_OVERFLOW
#define GWI_END_ALLOW_OVERFLOW
#endif
#endif

#endif

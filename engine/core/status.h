// Failures, and the checks that every public call makes. A failure returns a status, and leaves its
// message in the calling thread's buffer.
#ifndef GWI_CORE_STATUS_H
#define GWI_CORE_STATUS_H

#include "engine/platform/compiler.h"
#include "gridwave/gridwave.h"

#include <stdarg.h>

GWI_BEGIN_C

enum { GWI_MESSAGE_SIZE = 1024 };

// Writes a message or a warning in the wording that gw_set_wording() chose. Only the names that are
// in the format itself are replaced, since the arguments may be the user's own text.
void gwi_write_message(char *text, size_t size, const char *format, va_list arguments)
    GWI_PRINTF(3, 0);

// A point or a size in that wording, as an argument for "%s": `gwi_point_text(cell).text`.
typedef struct gwi_phrase {
    char text[32];
} gwi_phrase;

gwi_phrase gwi_point_text(gw_point point);
gwi_phrase gwi_size_text(int32_t width, int32_t height);

// Sets this thread's message. The arguments may include the current one.
void gwi_set_message(const char *format, ...) GWI_PRINTF(1, 2);

// Sets the message and yields the status: `return gwi_fail(GW_BAD_FILE, "%s is empty", name)`.
#define gwi_fail(status, ...) (gwi_set_message(__VA_ARGS__), (gw_status)(status))

// What a search returns when it meets a cost that 64 bits cannot hold.
#define gwi_fail_too_dear()                                                                        \
    gwi_fail(GW_TOO_LARGE,                                                                         \
             "a way crosses thousands of cells that are far heavier than the lightest, and costs " \
             "too much to add up exactly: make the heaviest cells lighter, or walls")

#define GWI_TRY(call)                                                                              \
    do {                                                                                           \
        const gw_status gwi_tried = (call);                                                        \
        if (gwi_tried != GW_OK)                                                                    \
            return gwi_tried;                                                                      \
    } while (0)

#define GWI_REQUIRE(argument)                                                                      \
    do {                                                                                           \
        if (!(argument))                                                                           \
            return gwi_fail(GW_BAD_ARGUMENT, "%s: %s is null", __func__, #argument);               \
    } while (0)

// Copies the caller's size-prefixed options, which may be null or from another release, into ours.
// Fields that the caller lacks are zero; fields that we lack must be.
gw_status gwi_read_options(void *ours, size_t our_size, const void *theirs, const char *type);

GWI_END_C

#endif

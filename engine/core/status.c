// The thread's message, and the names of statuses and other public values.
#include "status.h"

#include "base.h"

#include <stdarg.h>

#define TEXT(value) #value
#define VERSION(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

static GWI_THREAD_LOCAL char message[GWI_MESSAGE_SIZE];

const char *gw_version(void) {
    return VERSION(GW_VERSION_MAJOR, GW_VERSION_MINOR, GW_VERSION_PATCH);
}

const char *gw_error_message(void) {
    return message;
}

void gwi_set_message(const char *format, ...) {
    char text[GWI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    // A name that the user gave must not break the line.
    size_t length = 0;
    for (; text[length]; length++)
        message[length] = (char)((unsigned char)text[length] < ' ' ? '?' : text[length]);
    message[length] = '\0';
}

const char *gw_status_name(gw_status status) {
    static const char *const names[] = {
        "ok",        "bad-argument", "bad-file",    "too-large", "out-of-memory",
        "no-device", "device-lost",  "unsupported", "cancelled", "device-failed"};
    return (size_t)status < GWI_COUNT(names) ? names[status] : NULL;
}

const char *gw_outcome_name(gw_outcome outcome) {
    static const char *const names[] = {"found",         "partial",      "no-path",
                                        "start-blocked", "goal-blocked", "outside-map"};
    return (size_t)outcome < GWI_COUNT(names) ? names[outcome] : NULL;
}

const char *gw_moves_name(gw_moves moves) {
    static const char *const names[] = {
        "no-corners",      "one-corner",      "all", "four", "hex-odd-rows", "hex-even-rows",
        "hex-odd-columns", "hex-even-columns"};
    return (size_t)moves < GWI_COUNT(names) ? names[moves] : NULL;
}

#ifdef GWI_ASSERTIONS
GWI_THREAD_LOCAL uint64_t gwi_cells_passed;
#endif

// ---- Options

// No release will have options this large, so such a size was never set.

enum { LARGEST_OPTIONS = 4096 };

gw_status gwi_read_options(void *ours, size_t our_size, const void *theirs, const char *type) {
    memset(ours, 0, our_size);
    if (theirs) {
        const size_t size = *(const size_t *)theirs;
        if (size < sizeof size || size > LARGEST_OPTIONS)
            return gwi_fail(GW_BAD_ARGUMENT, "this %s has size %zu: start from gw_default_%s()",
                            type, size, type + strlen("gw_"));
        for (size_t byte = our_size; byte < size; byte++)
            if (((const char *)theirs)[byte])
                return gwi_fail(GW_UNSUPPORTED, "this %s sets a field that Gridwave %s lacks", type,
                                gw_version());
        memcpy(ours, theirs, GWI_MIN(size, our_size));
    }
    *(size_t *)ours = our_size;
    return GW_OK;
}

// Every default is zero, but for the size.
gw_status gw_set_defaults(void *options, size_t size) {
    GWI_REQUIRE(options);
    if (size < sizeof size || size > LARGEST_OPTIONS)
        return gwi_fail(GW_BAD_ARGUMENT, "no struct of options has size %zu", size);
    memcpy(memset(options, 0, size), &size, sizeof size);
    return GW_OK;
}

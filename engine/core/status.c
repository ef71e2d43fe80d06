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

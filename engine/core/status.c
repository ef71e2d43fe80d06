// The thread's message and its wording, and the names of statuses and other public values.
#include "status.h"

#include "base.h"
#include "engine/platform/atomics.h"

#define TEXT(value) #value
#define VERSION(major, minor, patch) TEXT(major) "." TEXT(minor) "." TEXT(patch)

static GWI_THREAD_LOCAL char message[GWI_MESSAGE_SIZE];

static atomic_bool says_rows_first;
static _Atomic(const char *const *) own_words;

const char *gw_version(void) {
    return VERSION(GW_VERSION_MAJOR, GW_VERSION_MINOR, GW_VERSION_PATCH);
}

const char *gw_error_message(void) {
    return message;
}

void gw_set_wording(bool rows_first, const char *const *words) {
    atomic_store(&says_rows_first, rows_first);
    atomic_store(&own_words, words);
}

// The entry of `words` for the longest name that is in the format and begins the text, or null.
static const char *const *find_name(const char *const *words, const char *format,
                                    const char *text) {
    const char *const *found = NULL;
    for (size_t longest = 0; words && words[0] && words[1]; words += 2) {
        const size_t length = strlen(words[0]);
        if (length > longest && strncmp(text, words[0], length) == 0 && strstr(format, words[0])) {
            found = words;
            longest = length;
        }
    }
    return found;
}

void gwi_write_message(char *text, size_t size, const char *format, va_list arguments) {
    char plain[GWI_MESSAGE_SIZE];
    (void)vsnprintf(plain, sizeof plain, format, arguments);
    const char *const *words = atomic_load(&own_words);
    size_t length = 0;
    for (const char *next = plain; *next;) {
        const char *const *entry = find_name(words, format, next);
        const char *said = entry ? entry[1] : next;
        // A name that the user gave must not break the line.
        for (size_t left = entry ? strlen(said) : 1; left && length + 1 < size; left--, said++)
            text[length++] = (char)((unsigned char)*said < ' ' ? '?' : *said);
        next += entry ? strlen(entry[0]) : 1;
    }
    text[length] = '\0';
}

gwi_phrase gwi_point_text(gw_point point) {
    gwi_phrase phrase;
    if (atomic_load(&says_rows_first))
        (void)snprintf(phrase.text, sizeof phrase.text, "(%d, %d)", point.y, point.x);
    else
        (void)snprintf(phrase.text, sizeof phrase.text, "%d,%d", point.x, point.y);
    return phrase;
}

gwi_phrase gwi_size_text(int32_t width, int32_t height) {
    gwi_phrase phrase;
    const bool swap = atomic_load(&says_rows_first);
    (void)snprintf(phrase.text, sizeof phrase.text, "%dx%d", swap ? height : width,
                   swap ? width : height);
    return phrase;
}

void gwi_set_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    gwi_write_message(message, sizeof message, format, arguments);
    va_end(arguments);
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

// No release will have options this large, so a larger size was never set.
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

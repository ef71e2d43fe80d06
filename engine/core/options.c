// No release will have options this large, so such a size was never set.
#include "options.h"

#include "base.h"
#include "status.h"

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

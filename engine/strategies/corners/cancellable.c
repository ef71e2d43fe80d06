#include "cancellable.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"

enum { BYTES_BETWEEN_CHECKS = 1 << 17 };

gw_status gwi_cancellable_fill(const gwi_setup *setup, void *block, int byte, size_t bytes) {
    for (size_t at = 0; at < bytes; at += BYTES_BETWEEN_CHECKS) {
        GWI_TRY(gwi_check_cancelled(setup));
        memset((char *)block + at, byte, GWI_MIN(bytes - at, BYTES_BETWEEN_CHECKS));
    }
    return GW_OK;
}

gw_status gwi_cancellable_reserve(const gwi_setup *setup, void **block, size_t used,
                                  size_t wanted) {
    if (*block && wanted <= gwi_block_bytes(*block))
        return GW_OK;
    char *larger = gwi_alloc(setup->engine->allocator, 2, wanted);
    gw_status status = larger ? GW_OK : GW_OUT_OF_MEMORY;
    for (size_t at = 0; *block && at < used && status == GW_OK; at += BYTES_BETWEEN_CHECKS) {
        memcpy(larger + at, (char *)*block + at, GWI_MIN(used - at, BYTES_BETWEEN_CHECKS));
        status = gwi_check_cancelled(setup);
    }
    gwi_free(status == GW_OK ? *block : larger);
    *block = status == GW_OK ? larger : *block;
    return status;
}

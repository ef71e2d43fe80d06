#include "strategy.h"

static gw_status check(const gwi_call *call) {
    return gwi_fail(GW_UNSUPPORTED, "%s is not written yet", call->strategy->info.name);
}

const gwi_strategy gwi_tiles = {
    .info = {.name = "tiles", .summary = "not written yet", .needs_gpu = true}, .check = check};

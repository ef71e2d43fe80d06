#include "strategy.h"

static gw_status check(const gwi_call *call) {
    return gwi_fail(GW_UNSUPPORTED, "%s is not written yet", call->strategy->info.name);
}

const gwi_strategy gwi_device_function = {
    .info = {.name = "device-function", .summary = "not written yet", .needs_gpu = true}, .check = check};

const gwi_strategy gwi_neighbour_lists = {
    .info = {.name = "neighbour-lists", .summary = "not written yet", .needs_gpu = true}, .check = check};

const gwi_strategy gwi_single_kernel = {
    .info = {.name = "single-kernel", .summary = "not written yet", .needs_gpu = true}, .check = check};

const gwi_strategy gwi_streams = {
    .info = {.name = "streams", .summary = "not written yet", .needs_gpu = true}, .check = check};

const gwi_strategy gwi_kernel_per_neighbour = {
    .info = {.name = "kernel-per-neighbour", .summary = "not written yet", .needs_gpu = true}, .check = check};

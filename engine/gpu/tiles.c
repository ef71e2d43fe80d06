// `tiles`: sizes the teams of blocks for kernels/tiles.cu, and launches them.
#include "tiles.h"

#include "engine.h"
#include "extent.h"
#include "gpu/plane_search.h"

#include <math.h>

enum {
    KEYS_PER_LINE = 32, // Blocks poll their keys, so no two share a cache line.
    BATCH_BLOCKS_PER_MULTIPROCESSOR = 4,
    CROWDED_TILES = 128, // For each multiprocessor.
    MOST_STEPS_QUEUED = 32,
};

// A generous guess, which keeps a run of single steps within its time.
static const double STEP_MS = 0.02;

static uint32_t multiprocessors(const gw_engine *engine) {
    return (uint32_t)gwi_device_gpu(gwi_engine_device(engine))->multiprocessors;
}

static void size_teams(gwi_filling *filling, gwi_tile_search *search) {
    const gwi_planes *planes = &filling->planes;
    const uint32_t tiles = (uint32_t)(gwi_planes_area(planes) / GWI_TILE / GWI_TILE);
    const uint32_t resident = gwi_resident_tile_blocks(filling->stream, planes);
    const uint32_t processors = multiprocessors(filling->call->engine);
    // A block sweeps fastest alone on its multiprocessor. A second pays only when work piles up.
    const uint32_t for_one = tiles > CROWDED_TILES * processors ? 2 * processors : processors;
    search->team = GWI_MIN(GWI_MIN(tiles, for_one), GWI_MAX(resident / planes->count, 1));
    const uint32_t owned = (tiles + search->team - 1) / search->team;
    search->owned = (owned + KEYS_PER_LINE - 1) / KEYS_PER_LINE * KEYS_PER_LINE;
}

static size_t lay_out(gwi_tile_search *search, void *block) {
    const gwi_planes *planes = &search->planes;
    gwi_carver carver = {block, 0};
    search->keys = gwi_carve(&carver, (size_t)planes->count * search->team * search->owned,
                             gwi_cost_bytes(planes));
    search->pending =
        gwi_carve(&carver, (size_t)planes->count * GWI_PENDING_STRIDE, sizeof(uint32_t));
    return carver.bytes;
}

static gw_status begin(gwi_filling *filling) {
    gwi_tile_search *search = gwi_alloc(gwi_engine_heap(filling->call->engine), 1, sizeof *search);
    filling->state = search;
    if (!search)
        return GW_OUT_OF_MEMORY;
    *search = (gwi_tile_search){.planes = filling->planes};
    size_teams(filling, search);
    const size_t bytes = lay_out(search, NULL);
    void *block = NULL;
    GWI_TRY(gwi_device_alloc(filling->stream->device, GWI_ON_DEVICE, bytes, &block));
    filling->device_bytes += lay_out(search, block);
    gwi_launch_tile_seed(filling->stream, search);
    return GW_OK;
}

static gw_status advance(gwi_filling *filling, gwi_budget budget) {
    gwi_tile_search *search = filling->state;
    search->budget_ns = (uint64_t)(budget.ms * 1e6);
    search->steps_before = filling->tallies[0].steps;
    search->one_visit = budget.steps != UINT64_MAX;
    const uint64_t in_time = (uint64_t)fmin(budget.ms / STEP_MS + 1, MOST_STEPS_QUEUED);
    const uint64_t launches = search->one_visit ? GWI_MIN(budget.steps, in_time) : 1;
    for (uint64_t i = 0; i < launches; i++, search->steps_before++)
        gwi_launch_tile_search(filling->stream, search);
    return GW_OK;
}

static void mark(gwi_filling *filling, uint8_t *marks) {
    gwi_launch_tile_marks(filling->stream, filling->state, marks);
}

static void end(gwi_filling *filling) {
    gwi_tile_search *search = filling->state;
    if (search)
        gwi_device_free(gwi_engine_device(filling->call->engine), search->keys);
    gwi_free(search);
}

static gw_status batch(const gwi_batch_task *task) {
    return gwi_plane_batch(task, (size_t)BATCH_BLOCKS_PER_MULTIPROCESSOR *
                                     multiprocessors(task->call->engine));
}

// One search waits on the chain of visits along its path. Many are limited by the device's rate.
static gwi_price price(const gwi_workload *workload) {
    const gwi_extent extent = gwi_guess_extent(workload);
    const double area = (double)gwi_layer_area(workload->layer);
    const double count = (double)workload->count;
    const double chain = 60 + 0.27 * extent.length;
    const double work =
        (1e-3 * area + 0.012 * extent.cells) / multiprocessors(workload->layer->engine);
    const double run = workload->flood ? count * (chain + work + 2e-3 * area)
                                       : chain * ceil(count / 500) + count * work;
    return (gwi_price){.run = run, .prepared = run};
}

static const gwi_filler filler = {begin, advance, mark, end};

const gwi_strategy gwi_tiles = {
    .info = {.name = "tiles",
             .summary = "32x32 tiles swept in shared memory: long queries, weights and fields",
             .needs_gpu = true,
             .builds_fields = true},
    .variant = &filler,
    GWI_PLANE_FUNCTIONS,
    .batch = batch,
    .price = price,
};

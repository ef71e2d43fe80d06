// `tiles`: sizes the teams of blocks for kernels/tiles/tiles.cu, and launches them.
#include "engine/core/status.h"

#include "engine/search/plane_search.h"
#include "engine/strategies/built_in.h"
#include "gpu_batch.h"
#include "gpu_stack.h"
#include "kernels/tiles/tiles.h"
#include "landmark_choice.h"
#include "landmarks.h"
#include "prices.h"

#include <math.h>

enum {
    KEYS_PER_LINE = 32, // Blocks poll their keys, so no two share a cache line.

    CROWDED_TILES = 128, // For each multiprocessor.
    MOST_STEPS_QUEUED = 32,
    LINK_ROUNDS_QUEUED = 4, // Each carries a path through one more link.
};

// A generous guess, which keeps a run of single steps within its time.
static const double STEP_MS = 0.02;

static uint32_t multiprocessors(const gw_engine *engine) {
    return (uint32_t)gwi_device_gpu(engine->device)->multiprocessors;
}

static void size_teams(gwi_plane_run *run, gwi_tile_teams *search) {
    const gwi_planes *planes = &run->planes;
    const uint32_t tiles = (uint32_t)(gwi_planes_area(planes) / GWI_TILE / GWI_TILE);
    const uint32_t resident = gwi_resident_tile_blocks(run->stream, planes);
    const uint32_t processors = multiprocessors(run->setup->engine);
    // A block sweeps fastest alone on its multiprocessor. A second pays only when work piles up.
    const uint32_t for_one = tiles > CROWDED_TILES * processors ? 2 * processors : processors;
    search->team = GWI_MIN(GWI_MIN(tiles, for_one), GWI_MAX(resident / planes->count, 1));
    const uint32_t each = (tiles + search->team - 1) / search->team;
    search->share_size = (each + KEYS_PER_LINE - 1) / KEYS_PER_LINE * KEYS_PER_LINE;
}

static size_t lay_out(gwi_tile_teams *search, void *block) {
    const gwi_planes *planes = &search->planes;
    gwi_layout layout = {block, 0};
    search->keys = gwi_layout_add(
        &layout, (size_t)planes->count * search->team * search->share_size, gwi_cost_bytes(planes));
    search->states = gwi_layout_add(&layout, planes->count, sizeof *search->states);
    return layout.bytes;
}

static gw_status begin(gwi_plane_run *run) {
    gwi_tile_teams *search = gwi_alloc(run->setup->engine->allocator, 1, sizeof *search);
    run->state = search;
    if (!search)
        return GW_OUT_OF_MEMORY;

    *search = (gwi_tile_teams){.planes = run->planes};
    size_teams(run, search);
    const size_t bytes = lay_out(search, NULL);
    void *block = NULL;
    GWI_TRY(gwi_device_alloc(run->stream->device, GWI_ON_DEVICE, bytes, &block));
    run->device_bytes += lay_out(search, block);
    gwi_launch_tile_seed(run->stream, search);
    return GW_OK;
}

static gw_status advance(gwi_plane_run *run, gwi_budget budget) {
    gwi_tile_teams *search = run->state;
    search->steps_before = run->tallies[0].steps;
    search->one_visit = budget.steps != UINT64_MAX;
    const uint64_t in_time = (uint64_t)fmin(budget.ms / STEP_MS + 1, MOST_STEPS_QUEUED);
    const uint64_t launches = search->one_visit         ? GWI_MIN(budget.steps, in_time)
                              : run->planes.links.count ? LINK_ROUNDS_QUEUED
                                                        : 1;
    for (uint64_t i = 0; i < launches; i++, search->steps_before++) {
        search->time = gwi_renew_limit(
            &run->time, search->one_visit ? budget.ms : budget.ms / (double)launches);
        gwi_launch_tile_search(run->stream, search);
    }
    return GW_OK;
}

static void mark(gwi_plane_run *run, uint8_t *marks) {
    gwi_launch_tile_marks(run->stream, run->state, marks);
}

static void end(gwi_plane_run *run) {
    gwi_tile_teams *search = run->state;
    if (search)
        gwi_device_free(run->setup->engine->device, search->keys);
    gwi_free(search);
}

static void take_over(gwi_plane_run *run, const uint32_t *narrow_costs) {
    gwi_launch_tile_widening(run->stream, run->state, narrow_costs);
}

static const gwi_plane_solver solver = {begin, advance, mark, end, take_over, gwi_choose_landmarks};

const gwi_strategy gwi_tiles = {
    .info = {"tiles", "32x32 tiles swept in shared memory: long queries, weights and fields",
             .needs_gpu = true, .builds_fields = true, .uses_index = true},
    .serves = GWI_EVERY_FEATURE,
    .uses_landmarks = true,
    .warms_maps = true,
    .refines_batches = true,
    .price = gwi_price_tiles,
    .variant = &solver,
    GWI_PLANE_FUNCTIONS,
    .batch = gwi_tiles_batch,
    .suits_stack = gwi_suits_stack_on_gpu,
    .stack = gwi_solve_stack_on_gpu,
    .prepare = gwi_prepare_landmarks,
};

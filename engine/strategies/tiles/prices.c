#include "prices.h"

#include "engine/platform/processor.h"
#include "gpu_batch.h"
#include "landmarks.h"

#include <math.h>

// What a price may take into account.
typedef struct outlook {
    bool with_landmarks;
    gwi_extent extent;
} outlook;

// The census cannot tell a maze with wide corridors from rooms, but landmarks can.
static gwi_extent extent_with_detours(const gwi_workload *workload) {
    gwi_extent extent = gwi_guess_extent(workload);
    extent.length =
        fmax(extent.length,
             workload->distance * gwi_landmark_detour(workload->layer, workload->distance));
    return extent;
}

// Visits to tiles of 16 by 16 cells. A winding path enters each tile many times, and landmarks do
// not help it.
static double small_visits(const gwi_workload *workload, outlook seen) {
    const gwi_extent extent = seen.extent;
    const double guided = workload->layer->steps.any_angle ? 0.4 : 0.15;
    const double share =
        seen.with_landmarks && !workload->flood ? guided + (1 - guided) * extent.winding : 1;
    return 2 + extent.length / 6 + share * extent.cells / 180 * (1 + 4 * extent.winding);
}

static double cpu_visit_price(void) {
    static const double by_level[] = {[GWI_BASELINE] = 3.5, [GWI_AVX2] = 1.4, [GWI_AVX512] = 1};
    return by_level[gwi_best_vector_level()];
}

// `run` prices the work. Its price once prepared must not depend on what has been built.
static gwi_price price_with_landmarks(const gwi_workload *workload,
                                      double (*run)(const gwi_workload *workload, outlook seen)) {
    gwi_layer *layer = workload->layer;
    const bool built = gwi_landmarks_built(layer) > 0;
    const double tables = gwi_landmarks_planned(layer);
    const gwi_workload flood = {layer, 1, layer->width + layer->height, .flood = true};
    const double each =
        cpu_visit_price() * small_visits(&flood, (outlook){false, gwi_guess_extent(&flood)});
    return (gwi_price){.run = run(workload, (outlook){built, extent_with_detours(workload)}),
                       .prepared = run(workload, (outlook){tables > 0, gwi_guess_extent(workload)}),
                       .prepare =
                           built ? 0 : each * ceil(tables / (double)layer->engine->options.threads),
                       .lasting = true};
}

static double tiles_cpu_run(const gwi_workload *workload, outlook seen) {
    const double threads = (double)workload->layer->engine->options.threads;
    const gwi_steps *steps = &workload->layer->steps;
    const double visits = small_visits(workload, seen) * (steps->any_angle ? 3
                                                          : steps->each    ? 2.5
                                                                           : 1);
    const double read_out =
        workload->flood ? 2.5e-3 * gwi_cells_written(workload) : 0.02 * seen.extent.length;
    const double each =
        2 + cpu_visit_price() * visits + read_out + 0.015 * (double)workload->targets;
    // Threads share one search only as far as its frontier has blocks for them.
    if (workload->count == 1)
        return each / fmin(threads, fmax(sqrt(visits) / 20, 1));
    return each * ceil((double)workload->count / threads);
}

gwi_price gwi_price_tiles_cpu(const gwi_strategy *strategy, const gwi_workload *workload) {
    (void)strategy;
    gwi_price price = price_with_landmarks(workload, tiles_cpu_run);
    price.unsuited = !workload->layer->steps.any_angle &&
                     gwi_guess_extent(workload).winding > 0.5 && !gwi_is_local_maze(workload);
    return price;
}

// One search waits on the chain of visits along its path. Many are limited by the device's rate,
// and with a warp to each, by the longest of them too.
static double tiles_run(const gwi_workload *workload, outlook seen) {
    const gwi_extent extent = seen.extent;
    const double processors = gwi_device_gpu(workload->layer->engine->device)->multiprocessors;
    const double area = (double)gwi_layer_area(workload->layer);
    const double count = (double)workload->count;
    // At any angle a round is slower, and a tile takes more of them. A small batch's teams have few
    // blocks each, and all wait for the slowest.
    const bool blends = workload->layer->steps.any_angle;
    const double chain = 60 + (blends ? 0.8 : 0.27) * extent.length;
    const double per_cell = !blends ? 0.012 : workload->count > 1 && !workload->flood ? 0.15 : 0.04;
    const double work = (1e-3 * area + per_cell * extent.cells) / processors;
    if (workload->flood)
        return count * (chain + work + 4e-4 * gwi_cells_written(workload));
    if (workload->count < gwi_fewest_for_warps(workload->layer, seen.with_landmarks))
        return chain * ceil(count / 500) + count * work;
    const double per_visit = blends ? 4 : workload->layer->steps.each ? 2 : 1;
    return 100 + small_visits(workload, seen) * per_visit * (8 + 0.6 * count / processors);
}

gwi_price gwi_price_tiles(const gwi_strategy *strategy, const gwi_workload *workload) {
    (void)strategy;
    gwi_price price = price_with_landmarks(workload, tiles_run);
    // A lone search gains too little to be worth holding the layer in the background across edits.
    price.lasting = workload->count > 1;
    return price;
}

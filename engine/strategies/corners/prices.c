#include "prices.h"

#include "cpu_index.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/device.h"

#include <math.h>

typedef struct corner_rates {
    // The caller's: for any call, for starting the workers, for each pair and each of its
    // waypoints, and for any graph.
    double call, start, pair, waypoint, graph;
    // The rest are one worker's, which is a thread or a warp.
    double graph_cell, graph_corner;
    double connect;   // Connecting both ends and the look-up, for each edge of a typical corner.
    double expansion; // One corner of a search.
    double hop;       // One corner of a traced path.
    double flooded;   // One corner of a flood, which gives a landmark or a row of a full table.
} corner_rates;

static const corner_rates CPU_RATES = {.call = 1,
                                       .start = 70,
                                       .pair = 0.02,
                                       .graph = 20,
                                       .graph_cell = 0.015,
                                       .graph_corner = 1.5,
                                       .connect = 0.55,
                                       .expansion = 0.1,
                                       .hop = 0.05,
                                       .flooded = 0.07};
static const corner_rates GPU_RATES = {.call = 28,
                                       .start = 0,
                                       .pair = 0.008,
                                       .waypoint = 0.0006,
                                       .graph = 350,
                                       .graph_cell = 0.3,
                                       .graph_corner = 10,
                                       .connect = 1.8,
                                       .expansion = 0.5,
                                       .hop = 0.7,
                                       .flooded = 0.2};

// The canonical path's trace casts rays where the other reads edges, and takes this much longer.
static const double CANONICAL_HOP = 5;

static const corner_rates *rates_of(const gwi_strategy *strategy) {
    return strategy->info.needs_gpu ? &GPU_RATES : &CPU_RATES;
}

static double corner_workers(const corner_rates *rates, const gw_engine *engine) {
    const double warps_per_multiprocessor = 32;
    return rates == &GPU_RATES
               ? warps_per_multiprocessor * gwi_device_gpu(engine->device)->multiprocessors
               : (double)engine->options.threads;
}

// Near 1 in a maze of narrow corridors, where distance says little, and near 0 elsewhere.
static double winding(const gwi_census *census) {
    const double corridors = (double)census->corridors / (double)GWI_MAX(census->open, 1);
    return corridors * corridors;
}

// A search with no table fills a region whose area goes with the square of the distance, up to a
// little over half the map.
static double expected_expansions(const gwi_workload *work) {
    const gwi_census *census = &work->layer->census;
    const double share = work->distance * work->distance / (double)GWI_MAX(census->open, 1) *
                         (0.17 + 2 * winding(census));
    return (double)census->corners * GWI_MIN(share, 0.6);
}

// The corners of a traced path: those along its length, or a fifth of those searched in a maze.
static double expected_hops(const gwi_workload *work) {
    const gwi_census *census = &work->layer->census;
    if (!work->waypoints)
        return 0;
    const double density = (double)census->corners / (double)GWI_MAX(census->open, 1);
    return work->distance * sqrt(density) + winding(census) * expected_expansions(work) / 5;
}

// One worker's time for one query, when that part of the index is the best.
static double query_price(const corner_rates *rates, const gwi_workload *work,
                          const gwi_corner_survey *found, gwi_corner_part part) {
    const double searched = part == GWI_TABLE ? 0 : part == GWI_LANDMARKS ? 1.0 / 3 : 1;
    return rates->connect * (1 + found->degree) +
           rates->expansion * searched * expected_expansions(work) +
           rates->hop * expected_hops(work) * (work->canonical ? CANONICAL_HOP : 1);
}

// The time for jobs to pass through the workers, when the slowest takes `spread` times the mean.
static double shared_out(const corner_rates *rates, const gwi_layer *layer, double jobs,
                         double each, double spread) {
    const double workers = corner_workers(rates, layer->engine);
    const double start = jobs > 1 && workers > 1 ? rates->start : 0;
    return start + each * (spread + (jobs - spread) / workers);
}

static double shared_price(const corner_rates *rates, const gwi_workload *work, double each) {
    const double count = (double)work->count;
    return shared_out(rates, work->layer, count, each, fmin(sqrt(count), 2));
}

// A few look-ups are over before the workers have started. A search may take far longer than its
// price, so searches are always shared.
static bool quicker_alone(const corner_rates *rates, const gwi_workload *work, double each,
                          gwi_corner_part part) {
    return part == GWI_TABLE && each * (double)work->count < shared_price(rates, work, each);
}

static double run_price(const corner_rates *rates, const gwi_workload *work,
                        const gwi_corner_survey *found, gwi_corner_part part) {
    const double count = (double)work->count;
    const double each = query_price(rates, work, found, part);
    return rates->call + (rates->pair + rates->waypoint * expected_hops(work)) * count +
           (quicker_alone(rates, work, each, part) ? each * count
                                                   : shared_price(rates, work, each));
}

// The host ranks the corners and lists their hubs on one thread, for either strategy.
static double hierarchy_price(const gwi_layer *layer, const gwi_corner_survey *found) {
    const double corners = (double)layer->census.corners;
    const double side = fmin(corners, 2500);
    return corners * (0.5 + found->degree) + shared_out(&CPU_RATES, layer, side, 0.005 * side, 1);
}

static double part_price(const corner_rates *rates, const gwi_layer *layer,
                         const gwi_corner_survey *found, gwi_corner_part part) {
    const double corners = (double)layer->census.corners;
    if (!found->buildable[part])
        return 0;
    if (part == GWI_GRAPH) {
        const double work =
            rates->graph_cell * (double)gwi_layer_area(layer) + rates->graph_corner * corners;
        return rates->graph + work / corner_workers(rates, layer->engine);
    }
    if (part == GWI_TABLE && !(found->full_table && rates == &GPU_RATES))
        return hierarchy_price(layer, found);
    const double floods = part == GWI_TABLE ? corners : found->landmarks;
    return rates->call + shared_out(rates, layer, floods, rates->flooded * corners, 1);
}

// A repair copies the graph and its landmarks, and finds the edges round the changed cells.
static double repair_price(const gwi_layer *layer, gwi_repair_outlook outlook) {
    const double copied = 0.02 + 0.001 * outlook.degree + (outlook.has_landmarks ? 0.015 : 0);
    return 2e-4 * (double)gwi_layer_area(layer) + copied * (double)layer->census.corners +
           0.3 * outlook.changed_cells;
}

// The indexes as a query would find them. A graph that only needs a repair counts as built, since
// the repair is cheap enough for a single query to pay.
typedef struct corner_stock {
    gwi_corner_survey found;
    gwi_corner_part best; // Of those at hand, or the graph if there are none.
    double repair;
} corner_stock;

static corner_stock take_stock(const gwi_strategy *strategy, const gwi_workload *work) {
    gwi_layer *layer = work->layer;
    corner_stock stock = {.found = gwi_corners_survey(gwi_corners_backend(strategy), layer)};
    const gwi_corner_index *index = stock.found.index;
    if (index) {
        stock.best = index->table.costs ? GWI_TABLE : index->landmarks ? GWI_LANDMARKS : GWI_GRAPH;
    } else if (!strategy->info.needs_gpu) {
        const gwi_repair_outlook outlook = gwi_corner_repair_outlook(layer);
        if (!outlook.possible)
            return stock;
        // As many queries as used the last repair are expected to share this one.
        stock.repair =
            repair_price(layer, outlook) / fmax(outlook.queries / (double)work->count, 1);
        stock.best = outlook.has_landmarks ? GWI_LANDMARKS : GWI_GRAPH;
        stock.found.degree = outlook.degree;
        stock.found.buildable[GWI_GRAPH] = stock.found.buildable[stock.best] = false;
    }
    return stock;
}

// The parts above the graph are built in order.
static double parts_price(const corner_rates *rates, const gwi_layer *layer,
                          const gwi_corner_survey *found, gwi_corner_part last) {
    double price = 0;
    for (gwi_corner_part part = GWI_LANDMARKS; part <= last; part++)
        price += part_price(rates, layer, found, part);
    return price;
}

// The part that gets the work done soonest, with the time to build it.
static gwi_corner_part quickest_part(const corner_rates *rates, const gwi_workload *work,
                                     const corner_stock *stock) {
    const gwi_corner_survey *found = &stock->found;
    gwi_corner_part quickest = stock->best;
    double least = INFINITY;
    for (gwi_corner_part part = stock->best; part <= GWI_TABLE && work->count > 1; part++) {
        if (part > stock->best && !found->buildable[part])
            continue;
        const double price =
            run_price(rates, work, found, part) + parts_price(rates, work->layer, found, part);
        if (price < least) {
            quickest = part;
            least = price;
        }
    }
    return quickest;
}

// What is prepared is only the next step: a repair, or else the cheapest part that is missing.
gwi_price gwi_price_corners(const gwi_strategy *strategy, const gwi_workload *workload) {
    const corner_rates *rates = rates_of(strategy);
    gwi_layer *layer = workload->layer;
    const corner_stock stock = take_stock(strategy, workload);
    const gwi_corner_survey *found = &stock.found;
    const gwi_corner_part now = quickest_part(rates, workload, &stock);
    const double run = run_price(rates, workload, found, now);
    gwi_price price = {.run = run + stock.repair,
                       .build = part_price(rates, layer, found, GWI_GRAPH) +
                                parts_price(rates, layer, found, now),
                       .prepared = run,
                       .prepare = stock.repair};
    for (gwi_corner_part part = GWI_GRAPH; part <= GWI_TABLE && price.prepare <= 0; part++) {
        if (!found->buildable[part])
            continue;
        price.prepared = run_price(rates, workload, found, part);
        price.prepare = part_price(rates, layer, found, part);
        price.lasting = part < GWI_TABLE && !strategy->info.needs_gpu;
    }
    return price;
}

gw_status gwi_plan_corners(const gwi_batch_task *task, bool *one_thread) {
    const gwi_workload workload = gwi_batch_workload(task);
    const gwi_setup *setup = task->setup;
    const corner_rates *rates = rates_of(setup->strategy);
    const gwi_corner_index *index = NULL;
    GWI_TRY(gwi_corners_best(setup, &index));
    const corner_stock stock = take_stock(setup->strategy, &workload);
    const gwi_corner_part part = quickest_part(rates, &workload, &stock);
    const gw_status status =
        part > stock.best
            ? gwi_corners_need(gwi_corners_backend(setup->strategy), setup, part, &index)
            : GW_OK;
    const gwi_corner_part used = index->table.costs ? GWI_TABLE : GWI_GRAPH;
    *one_thread =
        quicker_alone(rates, &workload, query_price(rates, &workload, &stock.found, used), used);
    // A better index only saves time, so the batch goes on if there is no memory for one.
    return status == GW_OUT_OF_MEMORY ? GW_OK : status;
}

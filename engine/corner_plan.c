// Chooses a corner strategy's guide, by pricing the work with each.
#include "corners.h"

#include "extent.h"

#include <math.h>

enum {
    USUAL_DEGREE = 8 // Edges to a corner, for a graph that is yet to be built.
};

// What a layer has, and what it could have.
typedef struct prospects {
    const gwi_corner_index *index; // The best at hand. Null if the graph is not built.
    gwi_guide_kind guide;          // That index's.
    double degree;
    bool buildable[GWI_TABLE_GUIDE + 1];
} prospects;

static prospects survey(const gwi_corner_home *home, gwi_layer *layer) {
    prospects found = {.index = gwi_layer_peek_index(layer, &home->indexes[GWI_NO_GUIDE])};
    const uint32_t corners = (uint32_t)layer->census.corners;
    const size_t graph = found.index
                             ? found.index->bytes
                             : gwi_corners_graph_bytes(layer, (size_t)corners * USUAL_DEGREE);
    found.degree = found.index ? found.index->edge_count / (corners + 1.0) : USUAL_DEGREE;
    for (gwi_guide_kind kind = GWI_TABLE_GUIDE; kind > GWI_NO_GUIDE && corners > 0; kind--) {
        const gwi_corner_index *built = gwi_layer_peek_index(layer, &home->indexes[kind]);
        if (built) {
            found.index = built;
            found.guide = built->guide.kind;
            break;
        }
        const size_t bytes = gwi_guide_bytes(kind, corners);
        found.buildable[kind] = graph + bytes <= gwi_engine_options(layer->engine)->index_budget &&
                                (!home->room || bytes <= home->room(layer->engine));
    }
    return found;
}

// Near 1 in a maze of narrow corridors, where distance says little, and near 0 elsewhere.
static double winding(const gwi_census *census) {
    const double corridors = (double)census->corridors / (double)GWI_MAX(census->open, 1);
    return corridors * corridors;
}

// A search with no guide fills a region whose area goes with the square of the distance, up to a
// little over half the map.
static double expected_expansions(const gwi_workload *work) {
    const gwi_census *census = &work->layer->census;
    const double share = work->distance * work->distance / (double)GWI_MAX(census->open, 1) *
                         (0.17 + 2 * winding(census));
    return (double)census->corners * GWI_MIN(share, 0.6);
}

// The corners of a traced path: those along its way, or a fifth of those searched in a maze.
static double expected_hops(const gwi_workload *work) {
    const gwi_census *census = &work->layer->census;
    if (!work->waypoints)
        return 0;
    const double density = (double)census->corners / (double)GWI_MAX(census->open, 1);
    return work->distance * sqrt(density) + winding(census) * expected_expansions(work) / 5;
}

// One worker's time for one query.
static double query_price(const gwi_corner_rates *rates, const gwi_workload *work,
                          const prospects *found, gwi_guide_kind kind) {
    const double searched = kind == GWI_TABLE_GUIDE ? 0 : kind == GWI_LANDMARK_GUIDE ? 1.0 / 3 : 1;
    return rates->link * (1 + found->degree) +
           rates->expansion * searched * expected_expansions(work) +
           rates->hop * expected_hops(work);
}

// The time for jobs to pass through the workers, when the slowest takes `spread` times the mean.
static double shared_out(const gwi_corner_home *home, const gwi_layer *layer, double jobs,
                         double each, double spread) {
    const double workers = home->workers(layer->engine);
    const double start = jobs > 1 && workers > 1 ? home->rates.start : 0;
    return start + each * (spread + (jobs - spread) / workers);
}

static double shared_price(const gwi_corner_home *home, const gwi_workload *work, double each) {
    const double count = (double)work->count;
    return shared_out(home, work->layer, count, each, fmin(sqrt(count), 2));
}

// A few look-ups are over before the workers have started. A search may take far longer than its
// price, so searches are always shared.
static bool quicker_alone(const gwi_corner_home *home, const gwi_workload *work, double each,
                          gwi_guide_kind kind) {
    return kind == GWI_TABLE_GUIDE && each * (double)work->count < shared_price(home, work, each);
}

static double run_price(const gwi_corner_home *home, const gwi_workload *work,
                        const prospects *found, gwi_guide_kind kind) {
    const gwi_corner_rates *rates = &home->rates;
    const double count = (double)work->count;
    const double each = query_price(rates, work, found, kind);
    return rates->call + (rates->row + rates->waypoint * expected_hops(work)) * count +
           (quicker_alone(home, work, each, kind) ? each * count : shared_price(home, work, each));
}

static double guide_price(const gwi_corner_home *home, const gwi_layer *layer,
                          gwi_guide_kind kind) {
    const uint32_t corners = (uint32_t)layer->census.corners;
    return home->rates.call + shared_out(home, layer, gwi_guide_rows(kind, corners),
                                         home->rates.guide_cost * corners, 1);
}

static double graph_price(const gwi_corner_home *home, const gwi_layer *layer) {
    const gwi_corner_rates *rates = &home->rates;
    const double work = rates->graph_cell * (double)gwi_layer_area(layer) +
                        rates->graph_corner * (double)layer->census.corners;
    return rates->graph + work / home->workers(layer->engine);
}

// The guide that gets the work done soonest, with the time to build it.
static gwi_guide_kind best_guide(const gwi_corner_home *home, const gwi_workload *work,
                                 const prospects *found) {
    gwi_guide_kind best = found->guide;
    double least = run_price(home, work, found, best);
    for (gwi_guide_kind kind = GWI_LANDMARK_GUIDE; kind <= GWI_TABLE_GUIDE; kind++) {
        if (!found->buildable[kind])
            continue;
        const double price =
            guide_price(home, work->layer, kind) + run_price(home, work, found, kind);
        if (price < least) {
            best = kind;
            least = price;
        }
    }
    return best;
}

static gwi_guide_kind fullest_guide(const prospects *found) {
    return found->buildable[GWI_TABLE_GUIDE]      ? GWI_TABLE_GUIDE
           : found->buildable[GWI_LANDMARK_GUIDE] ? GWI_LANDMARK_GUIDE
                                                  : found->guide;
}

gwi_price gwi_corners_price(const gwi_corner_home *home, const gwi_workload *workload) {
    gwi_layer *layer = workload->layer;
    const prospects found = survey(home, layer);
    const gwi_guide_kind now = best_guide(home, workload, &found);
    const gwi_guide_kind fullest = fullest_guide(&found);
    const double graph = found.index ? 0 : graph_price(home, layer);
    return (gwi_price){
        .run = run_price(home, workload, &found, now),
        .build = graph + (found.buildable[now] ? guide_price(home, layer, now) : 0),
        .prepared = run_price(home, workload, &found, fullest),
        .prepare = graph + (found.buildable[fullest] ? guide_price(home, layer, fullest) : 0)};
}

bool gwi_corners_worth_sharing(const gwi_corner_home *home, const gwi_batch_task *batch) {
    const gwi_workload work = gwi_batch_workload(batch);
    const prospects found = survey(home, work.layer);
    const double each = query_price(&home->rates, &work, &found, found.guide);
    return !quicker_alone(home, &work, each, found.guide);
}

gw_status gwi_corners_plan(const gwi_corner_home *home, const gwi_call *call,
                           const gwi_batch_task *batch, const gwi_corner_index **index) {
    GWI_TRY(gwi_corners_need(home, call, GWI_NO_GUIDE, index));
    const prospects found = survey(home, call->layer);
    *index = found.index;
    if (!batch)
        return GW_OK;
    const gwi_workload work = gwi_batch_workload(batch);
    const gwi_guide_kind kind = best_guide(home, &work, &found);
    const gw_status status =
        found.buildable[kind] ? gwi_corners_need(home, call, kind, index) : GW_OK;
    // A guide only saves time, so the batch goes on if there is no memory for one.
    return status == GW_OUT_OF_MEMORY ? GW_OK : status;
}

gw_status gwi_corners_prepare(const gwi_corner_home *home, const gwi_call *call, size_t *bytes) {
    const gwi_corner_index *index = NULL;
    GWI_TRY(gwi_corners_plan(home, call, NULL, &index));
    const prospects found = survey(home, call->layer);
    const gwi_guide_kind kind = fullest_guide(&found);
    if (found.buildable[kind])
        GWI_TRY(gwi_corners_need(home, call, kind, &index));
    *bytes = index->bytes;
    return GW_OK;
}

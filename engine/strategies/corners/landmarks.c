#include "landmarks.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "index.h"

// ---- Floods

enum { IDLE, CLEARING, OFFERING, SPREADING, ZEROING, ENDED };
enum { COSTS_AT_ONCE = 4096, EDGES_AT_ONCE = 2048 };

// Starts to find the costs from a corner.
static void flood_afresh(gwi_corner_flood *work, uint32_t source) {
    work->progress = (gwi_progress){CLEARING, 0};
    work->source = source;
    work->changes = NULL;
    work->whole = true;
}

// Starts to lower the costs from the edges that a repair has added.
static void flood_from_changes(gwi_corner_flood *work, const gwi_graph_changes *changes) {
    work->progress = (gwi_progress){OFFERING, 0};
    work->changes = changes;
    work->whole = true;
}

static bool flood_is_running(const gwi_corner_flood *work) {
    return work->progress.pass != IDLE && work->progress.pass != ENDED;
}

static void set_costs(gwi_corner_flood *work, uint32_t cost) {
    const gwi_span span = gwi_take_items(&work->progress, work->graph->count, COSTS_AT_ONCE);
    for (size_t corner = span.first; corner < span.end; corner++)
        work->costs[corner * work->stride] = cost;
}

static gw_status reserve_offers(gwi_corner_flood *work, size_t more) {
    return gwi_min_heap_reserve(&work->queue, work->allocator, work->queue.count + more);
}

// A dead end gets its cost, but has nothing to pass on.
static inline void offer(gwi_corner_flood *work, gwi_arc arc, uint32_t cost) {
    uint32_t *known = &work->costs[gwi_arc_corner(arc) * work->stride];
    if (cost >= *known)
        return;
    *known = cost;
    if (cost > GWI_TABLE_CEILING)
        work->whole = false;
    else if (gwi_arc_has_exits(work->graph, arc))
        gwi_min_heap_push(&work->queue, (gwi_keyed){cost, arc}, GWI_BEHIND_TIES);
}

static gw_status make_first_offers(gwi_corner_flood *work) {
    const size_t count = work->changes ? work->changes->added_count : 0;
    const gwi_span span = gwi_take_items(&work->progress, count, EDGES_AT_ONCE);
    GWI_TRY(reserve_offers(work, span.end - span.first + 1));
    if (!work->changes) {
        offer(work, gwi_whole_arc(work->source), 0);
        return GW_OK;
    }
    for (size_t i = span.first; i < span.end; i++) {
        const gwi_added_edge added = work->changes->added[i];
        offer(work, added.edge.arc, work->costs[added.from * work->stride] + added.edge.length);
    }
    return GW_OK;
}

static gw_status pass_offers_on(gwi_corner_flood *work) {
    // A turn of the queue takes about as long as this many edges do.
    const uint32_t turn = 8;
    for (uint32_t edges = 0; edges < EDGES_AT_ONCE && work->queue.count > 0 && work->whole;
         edges += turn) {
        const gwi_keyed lowest = gwi_min_heap_pop(&work->queue);
        const gwi_arc arc = lowest.item;
        const uint32_t cost = (uint32_t)lowest.key;
        if (work->costs[gwi_arc_corner(arc) * work->stride] != cost)
            continue;
        work->whole = work->steps_left > 0;
        work->steps_left -= work->whole;
        const gwi_exits exits = gwi_arc_exits(work->graph, arc);
        GWI_TRY(reserve_offers(work, exits.count));
        for (uint32_t i = 0; i < exits.count; i++) {
            const gwi_edge edge = gwi_exit(work->graph, exits, i);
            offer(work, edge.arc, cost + edge.length);
        }
        edges += exits.count;
    }
    if (!work->whole)
        work->queue.count = 0;
    if (work->queue.count == 0)
        work->progress.pass = work->whole ? ENDED : ZEROING;
    return GW_OK;
}

static gw_status step_flood(gwi_corner_flood *work) {
    GWI_ASSERT(flood_is_running(work));
    if (work->progress.pass == OFFERING)
        return make_first_offers(work);
    if (work->progress.pass == SPREADING)
        return pass_offers_on(work);
    set_costs(work, work->progress.pass == CLEARING ? GWI_FAR : 0);
    return GW_OK;
}

// A whole flood into a plain array. Fails with GW_UNSUPPORTED if a cost is over GWI_TABLE_CEILING.
static gw_status flood_whole(const gwi_setup *setup, const gwi_corner_graph *graph, uint32_t source,
                             uint32_t *costs) {
    gwi_corner_flood work = {.allocator = setup->engine->allocator,
                             .graph = graph,
                             .stride = 1,
                             .steps_left = UINT64_MAX};
    work.costs = costs;
    flood_afresh(&work, source);
    gw_status status = GW_OK;
    while (status == GW_OK && flood_is_running(&work)) {
        status = step_flood(&work);
        if (status == GW_OK)
            status = work.whole ? gwi_check_cancelled(setup) : gwi_corners_too_long(setup);
    }
    gwi_free(work.queue.entries);
    return status;
}

// ---- New landmarks, and a table of floods

enum { CORNERS_BETWEEN_CHECKS = 4096 };

gwi_landmark_ranges gwi_measure_landmarks(const uint32_t *landmarks, gwi_connectors goals) {
    gwi_landmark_ranges ranges;
    for (int i = 0; i < GWI_HOST_LANDMARKS; i++) {
        ranges.nearest[i] = GWI_FAR;
        ranges.farthest[i] = 0;
    }
    for (uint32_t connector = 0; connector < goals.count; connector++) {
        const gwi_edge edge = goals.items[connector].edge;
        const uint32_t *costs = landmarks + (size_t)gwi_arc_corner(edge.arc) * GWI_HOST_LANDMARKS;
        for (int i = 0; i < GWI_HOST_LANDMARKS; i++) {
            const int32_t before = (int32_t)GWI_MIN(costs[i] + edge.length, GWI_FAR);
            ranges.nearest[i] = GWI_MIN(ranges.nearest[i], before);
            ranges.farthest[i] =
                GWI_MAX(ranges.farthest[i], (int32_t)costs[i] - (int32_t)edge.length);
        }
    }
    return ranges;
}

typedef struct filling {
    const gwi_setup *setup;
    const gwi_corner_index *index;
} filling;

static gw_status flood_and_store(const filling *whole, size_t landmark, uint32_t *costs) {
    const gwi_corner_graph *graph = &whole->index->graph;
    GWI_TRY(flood_whole(whole->setup, graph,
                        gwi_landmark_corner(graph, (int)landmark, GWI_HOST_LANDMARKS), costs));
    for (size_t corner = 0; corner < graph->count; corner++) {
        if (corner % CORNERS_BETWEEN_CHECKS == 0)
            GWI_TRY(gwi_check_cancelled(whole->setup));
        whole->index->landmarks[corner * GWI_HOST_LANDMARKS + landmark] = costs[corner];
    }
    return GW_OK;
}

// Each thread floods an array of its own, since the landmarks share every cache line of the index.
static gw_status fill_one(void *context, size_t landmark, size_t worker) {
    (void)worker;
    const filling *whole = context;
    uint32_t *costs =
        gwi_alloc(whole->setup->engine->allocator, whole->index->graph.count, sizeof *costs);
    const gw_status status = costs ? flood_and_store(whole, landmark, costs) : GW_OUT_OF_MEMORY;
    gwi_free(costs);
    return status;
}

gw_status gwi_fill_corner_landmarks(const gwi_setup *setup, gwi_stored_index *stored) {
    stored->index.landmarks = gwi_align_to_line(stored->blocks[0]);
    return gwi_pace_loop(&setup->pace, setup->engine->pool, GWI_HOST_LANDMARKS, &stored->floods,
                         fill_one, &(filling){setup, &stored->index});
}

static gw_status fill_row(void *context, size_t row, size_t worker) {
    (void)worker;
    const filling *whole = context;
    const gwi_corner_table *table = &whole->index->table;
    return flood_whole(whole->setup, &whole->index->graph, (uint32_t)row,
                       table->costs + row * table->side);
}

gw_status gwi_flood_table(const gwi_setup *setup, gwi_stored_index *stored) {
    return gwi_pace_loop(&setup->pace, setup->engine->pool, stored->index.table.side,
                         &stored->floods, fill_row, &(filling){setup, &stored->index});
}

// ---- Repairs

// A landmark's costs give true lower bounds as long as no edge joins two corners whose costs differ
// by more than its length. They need not be exact. So only the edges that an edit adds can spoil
// them, and the cure is to lower the costs from those edges on. A new wall lowers none, and a gap
// through a long wall may lower most.
//
// A landmark whose flood runs out of steps is lost, and its costs become zeros. They stay so
// through later edits, since only new corners can then get cheaper, until a repair can afford to
// renew it.

enum { COPYING, LOWERING, RENEWING_LOST, RENEWING_IN_TURN, ENDING };

enum {
    CORNERS_AT_ONCE = 2048,
    FEWEST_LANDMARKS = 4,
    // Edits leave the bounds ever looser. So one landmark is flooded afresh each time that searches
    // have expanded this many floods' worth of corners.
    FLOODS_TO_A_RENEWAL = 32
};

gw_status gwi_begin_landmark_repair(gwi_landmark_repair *work, gw_engine *engine,
                                    const gwi_corner_index *before,
                                    const gwi_graph_changes *changes, gwi_stored_index *stored) {
    gwi_corner_index *index = &stored->index;
    const size_t bytes = gwi_corner_landmark_bytes(stored->backend, index->graph.count);
    GWI_TRY(stored->backend->allocate(engine, bytes, &stored->blocks[2]));
    index->landmarks = gwi_align_to_line(stored->blocks[2]);
    index->lost_landmarks = before->lost_landmarks;
    work->before = before;
    work->changes = changes;
    work->index = index;
    work->flood = (gwi_corner_flood){.allocator = engine->allocator,
                                     .graph = &index->graph,
                                     .stride = GWI_HOST_LANDMARKS,
                                     .steps_left = work->upkeep.credit + index->graph.count};
    return GW_OK;
}

static void copy_costs(gwi_landmark_repair *work) {
    const uint32_t *origins = work->changes->origins;
    const uint32_t *before = work->before->landmarks;
    uint32_t *after = work->index->landmarks;
    const gwi_span span =
        gwi_take_items(&work->progress, work->index->graph.count, CORNERS_AT_ONCE);
    for (size_t corner = span.first; corner < span.end; corner++) {
        uint32_t *costs = after + corner * GWI_HOST_LANDMARKS;
        if (origins[corner] == GWI_NEW_CORNER)
            memset(costs, GWI_FAR_BYTE, GWI_LANDMARK_LINE);
        else
            memcpy(costs, before + (size_t)origins[corner] * GWI_HOST_LANDMARKS, GWI_LANDMARK_LINE);
    }
}

static void take_landmark(gwi_landmark_repair *work, size_t landmark) {
    work->landmark = (int)landmark;
    work->flood.costs = work->index->landmarks + landmark;
}

static void renew(gwi_landmark_repair *work, size_t landmark) {
    take_landmark(work, landmark);
    work->index->lost_landmarks &= ~(1U << landmark);
    flood_afresh(&work->flood,
                 gwi_landmark_corner(&work->index->graph, work->landmark, GWI_HOST_LANDMARKS));
}

// A step between floods, which may start the next.
static void choose_flood(gwi_landmark_repair *work) {
    gwi_corner_index *index = work->index;
    gwi_landmark_upkeep *upkeep = &work->upkeep;
    const uint64_t corners = index->graph.count;
    if (work->progress.pass == LOWERING) {
        take_landmark(work, gwi_take_items(&work->progress, GWI_HOST_LANDMARKS, 1).first);
        flood_from_changes(&work->flood, work->changes);
    } else if (work->progress.pass == RENEWING_LOST) {
        const size_t landmark = gwi_take_items(&work->progress, GWI_HOST_LANDMARKS, 1).first;
        if (index->lost_landmarks >> landmark & 1 && work->flood.steps_left >= 2 * corners)
            renew(work, landmark);
    } else if (work->progress.pass == RENEWING_IN_TURN) {
        work->progress.pass = ENDING;
        upkeep->credit = GWI_MIN(upkeep->credit, work->flood.steps_left);
        if (upkeep->credit >= FLOODS_TO_A_RENEWAL * corners) {
            renew(work, upkeep->turn++ % GWI_HOST_LANDMARKS);
            upkeep->credit = FLOODS_TO_A_RENEWAL / 4 * corners;
        }
    } else {
        if (GWI_HOST_LANDMARKS - gwi_bit_count(index->lost_landmarks) < FEWEST_LANDMARKS)
            index->landmarks = NULL;
        work->done = true;
    }
}

gw_status gwi_step_landmark_repair(gwi_landmark_repair *work) {
    if (flood_is_running(&work->flood)) {
        GWI_TRY(step_flood(&work->flood));
        work->index->lost_landmarks |= (uint32_t)!work->flood.whole << work->landmark;
    } else if (work->progress.pass == COPYING) {
        copy_costs(work);
    } else {
        choose_flood(work);
    }
    return GW_OK;
}

void gwi_end_landmark_repair(gwi_landmark_repair *work) {
    gwi_free(work->flood.queue.entries);
    *work = (gwi_landmark_repair){0};
}

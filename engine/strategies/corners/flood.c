#include "flood.h"

#include "answer.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"

enum { IDLE, CLEARING, OFFERING, SPREADING, ZEROING, ENDED };
enum { COSTS_AT_ONCE = 4096, EDGES_AT_ONCE = 2048 };

void gwi_flood_afresh(gwi_corner_flood *work, uint32_t source) {
    work->progress = (gwi_progress){CLEARING, 0};
    work->source = source;
    work->changes = NULL;
    work->whole = true;
}

void gwi_flood_from_changes(gwi_corner_flood *work, const gwi_graph_changes *changes) {
    work->progress = (gwi_progress){OFFERING, 0};
    work->changes = changes;
    work->whole = true;
}

bool gwi_flood_is_running(const gwi_corner_flood *work) {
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

gw_status gwi_step_flood(gwi_corner_flood *work) {
    GWI_ASSERT(gwi_flood_is_running(work));
    if (work->progress.pass == OFFERING)
        return make_first_offers(work);
    if (work->progress.pass == SPREADING)
        return pass_offers_on(work);
    set_costs(work, work->progress.pass == CLEARING ? GWI_FAR : 0);
    return GW_OK;
}

gw_status gwi_flood_whole(const gwi_setup *setup, const gwi_corner_graph *graph, uint32_t source,
                          uint32_t *costs) {
    gwi_corner_flood work = {.allocator = setup->engine->allocator,
                             .graph = graph,
                             .stride = 1,
                             .steps_left = UINT64_MAX};
    work.costs = costs;
    gwi_flood_afresh(&work, source);
    gw_status status = GW_OK;
    while (status == GW_OK && gwi_flood_is_running(&work)) {
        status = gwi_step_flood(&work);
        if (status == GW_OK)
            status = work.whole ? gwi_check_cancelled(setup) : gwi_corners_too_long(setup);
    }
    gwi_free(work.queue.entries);
    return status;
}

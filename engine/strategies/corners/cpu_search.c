#include "cpu_search.h"

#include "engine/core/status.h"
#include "index.h"

enum { LEAST_BAND = 6, STEPS_BETWEEN_CHECKS = 2048, COSTS_AT_ONCE = 8192, VISITS_AT_ONCE = 16 };

// ---- The workspace

static void destroy(gwi_workspace *workspace) {
    gwi_corner_search *search = (gwi_corner_search *)workspace;
    gwi_free(search->starts.items);
    gwi_free(search->goals.items);
    gwi_free(search->costs);
    gwi_free(search->due.items);
    gwi_free(search->deferred.items);
    gwi_free(search->offers);
    gwi_free(search->turn_list);
    gwi_look_up_free(&search->look_up);
    gwi_free(search);
}

gw_status gwi_corner_search_open(const gwi_setup *setup, gwi_corner_search **search) {
    gwi_corner_search *made = (gwi_corner_search *)gwi_workspace_take(setup->engine, destroy);
    gwi_allocator *allocator = setup->engine->allocator;
    if (!made)
        made = gwi_alloc_zeroed(allocator, 1, sizeof *made);
    if (!made)
        return GW_OUT_OF_MEMORY;
    made->workspace.destroy = destroy;
    made->allocator = allocator;
    made->setup = setup;
    made->slices = NULL;
    made->lists = NULL;
    made->started = false;
    made->expanded = 0;
    *search = made;
    return GW_OK;
}

void gwi_corner_search_close(gwi_corner_search *search) {
    if (search)
        gwi_workspace_keep(search->setup->engine, &search->workspace);
}

static void clear_touched(gwi_corner_search *search, size_t most) {
    const size_t left = search->touched_count - GWI_MIN(most, search->touched_count);
    for (size_t i = left; i < search->touched_count; i++)
        search->costs[search->touched[i]] = GWI_FAR;
    search->touched_count = left;
}

void gwi_corner_search_reset(gwi_corner_search *search, gw_point source) {
    clear_touched(search, SIZE_MAX);
    search->source = gwi_position_of(source);
    for (uint32_t i = 0; search->goals_marked && i < search->goals.count; i++)
        search->goal_sectors[gwi_arc_corner(search->goals.items[i].edge.arc)] = 0;
    gwi_clear_connectors(&search->starts);
    gwi_clear_connectors(&search->goals);
    search->due.count = search->deferred.count = search->next_due = 0;
    search->bound = gwi_corners_bound(search->setup);
    search->arrival = gwi_direct_arrival(GWI_FAR, 0);
    search->started = true;
    search->source_swept = search->goals_marked = search->looked_up = false;
    search->overflowed = search->done = false;
}

// Gives at most that many more corners their first costs and sectors.
static gw_status reserve_costs(gwi_corner_search *search, size_t most) {
    const size_t corners = search->index.graph.count;
    if (corners <= search->cleared)
        return GW_OK;
    GWI_ASSERT(search->touched_count == 0);
    if (corners > search->capacity) {
        // An edit may add a few corners. `touched` has a spare entry, which relax() may write
        // without counting it.
        const size_t capacity = corners + corners / 16;
        uint32_t *block =
            gwi_alloc(search->allocator, 2 * capacity + 1 + (capacity + 1) / 2, sizeof *block);
        if (!block)
            return GW_OUT_OF_MEMORY;
        gwi_free(search->costs);
        search->costs = block;
        search->touched = block + capacity;
        search->goal_sectors = (uint16_t *)(block + 2 * capacity + 1);
        search->capacity = capacity;
        search->cleared = 0;
    }
    const size_t count = GWI_MIN(most, corners - search->cleared);
    memset(search->costs + search->cleared, GWI_FAR_BYTE, count * sizeof *search->costs);
    memset(search->goal_sectors + search->cleared, 0, count * sizeof *search->goal_sectors);
    search->cleared += count;
    return GW_OK;
}

gw_status gwi_corner_search_clear(gwi_corner_search *search, bool use_table, bool *done) {
    *done = false;
    if (search->touched_count > 0) {
        clear_touched(search, COSTS_AT_ONCE);
    } else if (use_table && search->index.table.costs) {
        GWI_TRY(gwi_look_up_reserve(&search->look_up, search->allocator, &search->index,
                                    COSTS_AT_ONCE));
        *done = search->look_up.cleared >= search->index.graph.count;
    } else {
        GWI_TRY(reserve_costs(search, COSTS_AT_ONCE));
        *done = search->cleared >= search->index.graph.count;
    }
    return GW_OK;
}

static inline gw_status reserve_visits(gwi_allocator *allocator, gwi_visits *visits, size_t more) {
    if (visits->count + more <= visits->capacity)
        return GW_OK;
    gwi_visit *items = gwi_reserve(allocator, visits->items, visits->count + more, sizeof *items);
    if (!items)
        return GW_OUT_OF_MEMORY;
    visits->items = items;
    visits->capacity = gwi_block_bytes(items) / sizeof *items;
    return GW_OK;
}

static inline gw_status reserve_frontier(gwi_corner_search *search, size_t more) {
    GWI_TRY(reserve_visits(search->allocator, &search->due, more));
    return reserve_visits(search->allocator, &search->deferred, more);
}

static inline gw_status reserve_offers(gwi_corner_search *search, size_t count) {
    if (count <= search->offer_capacity)
        return GW_OK;
    gwi_edge *offers = gwi_reserve(search->allocator, search->offers, count, sizeof *offers);
    if (!offers)
        return GW_OUT_OF_MEMORY;
    search->offers = offers;
    search->offer_capacity = gwi_block_bytes(offers) / sizeof *offers;
    return GW_OK;
}

// ---- Connecting

static void arrive(gwi_corner_search *search, gwi_arrival arrival) {
    if (arrival.cost > search->bound || arrival.cost >= GWI_FAR)
        return;
    search->arrival = gwi_better_arrival(search->arrival, arrival);
    search->bound = arrival.cost;
}

static gw_status connect_through_corners(gwi_corner_search *search, gwi_position position,
                                         uint32_t target) {
    const gwi_corner_graph *graph = &search->index.graph;
    if (search->lists && gwi_lists_serve(search->lists, search->source, position)) {
        GWI_TRY(gwi_recall_connectors(search->allocator, search->lists, graph, &search->starts,
                                      search->source));
        return gwi_recall_connectors(search->allocator, search->lists, graph, &search->goals,
                                     position);
    }
    if (!search->source_swept)
        GWI_TRY(gwi_find_connectors(search->allocator, graph, &search->starts, search->source));
    search->source_swept = true;
    GWI_TRY(gwi_find_connectors(search->allocator, graph, &search->goals, position));
    gwi_finish_connectors(graph, &search->goals, position, target, search->starts.box,
                          search->source);
    return GW_OK;
}

gw_status gwi_corner_search_connect(gwi_corner_search *search, gw_point point, uint32_t target) {
    GWI_ASSERT(search->started && !search->done);
    const gwi_position position = gwi_position_of(point);
    const gwi_leg leg = gwi_leg_between(search->source, position);
    if (gwi_leg_length(leg) > search->bound)
        return GW_OK;
    const bool open = gwi_leg_is_open(&search->index.graph, search->source, leg);
    if (open)
        arrive(search, gwi_direct_arrival(gwi_leg_length(leg), target));
    // The canonical path may be another of the same cost, which passes corners.
    return open && !search->setup->canonical ? GW_OK
                                             : connect_through_corners(search, position, target);
}

// ---- Searching

static inline uint32_t estimate(const gwi_corner_search *search, uint32_t corner) {
    const gwi_position position = search->index.graph.positions[corner];
    const uint32_t direct =
        gwi_estimate(&search->heuristic, gwi_position_x(position), gwi_position_y(position));
    if (!search->index.landmarks)
        return direct;
    const uint32_t bound = gwi_landmark_bound(search->index.landmarks, &search->ranges, corner);
    return GWI_MAX(direct, bound);
}

// The edge's length is the whole cost from the source. Both lists must have space for one more.
static inline void relax(gwi_corner_search *search, gwi_edge edge) {
    const uint32_t corner = gwi_arc_corner(edge.arc);
    const uint32_t cost = edge.length;
    const uint32_t known = search->costs[corner];
    if (cost >= known)
        return;
    const uint32_t f = cost + estimate(search, corner);
    if (f > search->bound)
        return;
    if (cost > GWI_CEILING) {
        search->overflowed = true;
        return;
    }
    search->costs[corner] = cost;
    search->touched[search->touched_count] = corner;
    search->touched_count += known == GWI_FAR;
    GWI_ASSERT(search->due.count < search->due.capacity &&
               search->deferred.count < search->deferred.capacity);
    const bool due = f <= search->band.threshold;
    const gwi_visit visit = {edge.arc, cost, f};
    search->due.items[search->due.count] = search->deferred.items[search->deferred.count] = visit;
    search->due.count += due;
    search->deferred.count += !due;
}

// Aims the landmarks at the goals' connectors. Returns the bound that they put on the whole path.
static uint32_t aim_landmarks(gwi_corner_search *search) {
    gwi_landmark_ranges *ranges = &search->ranges;
    *ranges = gwi_measure_landmarks(search->index.landmarks, search->goals);
    uint32_t lowest = GWI_FAR;
    for (uint32_t i = 0; i < search->starts.count; i++) {
        const gwi_edge connector = search->starts.items[i].edge;
        const uint32_t bound =
            gwi_landmark_bound(search->index.landmarks, ranges, gwi_arc_corner(connector.arc));
        lowest = GWI_MIN(lowest, connector.length + bound);
    }
    return lowest;
}

static gw_status seed(gwi_corner_search *search) {
    const gwi_position source = search->source;
    uint32_t lowest =
        gwi_estimate(&search->heuristic, gwi_position_x(source), gwi_position_y(source));
    if (search->index.landmarks) {
        const uint32_t bound = aim_landmarks(search);
        lowest = GWI_MAX(lowest, bound);
    }
    search->done = lowest >= GWI_SEPARATED;
    if (search->done)
        return GW_OK;
    GWI_TRY(reserve_costs(search, SIZE_MAX));
    GWI_TRY(reserve_frontier(search, search->starts.count));
    for (uint32_t i = 0; i < search->goals.count; i++)
        search->goal_sectors[gwi_arc_corner(search->goals.items[i].edge.arc)] = UINT16_MAX;
    search->goals_marked = true;
    search->band = gwi_first_band(lowest);
    for (uint32_t i = 0; i < search->starts.count; i++)
        relax(search, search->starts.items[i].edge);
    return GW_OK;
}

static void gather_arrivals(gwi_corner_search *search) {
    for (uint32_t i = 0; i < search->goals.count; i++) {
        const gwi_connector connector = search->goals.items[i];
        arrive(search, gwi_arrival_by(connector,
                                      gwi_corner_cost(search, gwi_arc_corner(connector.edge.arc))));
    }
}

// Ends the search, or makes the next band's visits due.
static gw_status raise_threshold(gwi_corner_search *search) {
    gwi_visits *due = &search->due;
    gwi_visits *deferred = &search->deferred;
    due->count = search->next_due = 0;
    gather_arrivals(search);
    search->done = search->band.threshold >= search->bound || deferred->count == 0;
    if (search->done)
        return GW_OK;
    GWI_TRY(reserve_visits(search->allocator, due, deferred->count));
    search->band = gwi_next_band(search->band, (uint32_t)GWI_MIN(deferred->count, UINT32_MAX),
                                 LEAST_BAND, search->bound);
    const uint32_t threshold = search->band.threshold;
    size_t moved = 0;
    for (size_t i = 0; i < deferred->count; i++) {
        const gwi_visit visit = deferred->items[i];
        due->items[moved] = deferred->items[i - moved] = visit;
        moved += visit.f <= threshold;
    }
    due->count = moved;
    deferred->count -= moved;
    return GW_OK;
}

typedef struct expansion {
    gwi_exits exits;
    uint32_t cost;
} expansion;

// A search waits mostly for memory, and most edges gain nothing or lead to a dead end, which no
// branch can predict. So a few visits are expanded together, in passes that each ask for what the
// next will read. This first one takes the visits that are not stale, and gives their count.
static inline uint32_t take_visits(gwi_corner_search *search, const gwi_corner_graph *graph,
                                   uint32_t most, expansion *taken) {
    uint32_t count = 0;
    while (count < most && search->next_due < search->due.count) {
        const gwi_visit visit = search->due.items[search->next_due++];
        taken[count] = (expansion){gwi_arc_exits(graph, visit.arc), visit.cost};
        gwi_prefetch(graph->edges + taken[count].exits.first);
        count += search->costs[gwi_arc_corner(visit.arc)] == visit.cost;
    }
    return count;
}

// Appends the edges that gain something, each with the cost that it would give.
static inline gwi_edge *pick_edges(const gwi_corner_search *search, const gwi_corner_graph *graph,
                                   expansion from, gwi_edge *useful) {
    const uint32_t *costs = search->costs;
    const uint16_t *goal_sectors = search->goal_sectors;
    for (uint32_t i = 0; i < from.exits.count; i++) {
        const gwi_edge edge = gwi_exit(graph, from.exits, i);
        const uint32_t corner = gwi_arc_corner(edge.arc);
        const uint32_t onward = graph->sectors[corner].with_edges | goal_sectors[corner];
        *useful = (gwi_edge){edge.arc, from.cost + edge.length};
        useful +=
            (from.cost + edge.length < costs[corner]) & ((onward & gwi_arc_sectors(edge.arc)) != 0);
    }
    return useful;
}

static inline gw_status expand(gwi_corner_search *search, const gwi_corner_graph *graph,
                               const expansion *taken, uint32_t count) {
    size_t edges = 1;
    for (uint32_t i = 0; i < count; i++)
        edges += taken[i].exits.count;
    GWI_TRY(reserve_frontier(search, edges));
    GWI_TRY(reserve_offers(search, edges));
    gwi_edge *end = search->offers;
    for (uint32_t i = 0; i < count; i++)
        end = pick_edges(search, graph, taken[i], end);
    for (const gwi_edge *offer = search->offers; offer < end; offer++) {
        const size_t corner = gwi_arc_corner(offer->arc);
        gwi_prefetch(graph->positions + corner);
        gwi_prefetch(graph->first_edge + corner * GWI_SECTORS + GWI_SECTORS / 2);
        if (search->index.landmarks)
            gwi_prefetch(search->index.landmarks + corner * GWI_HOST_LANDMARKS);
    }
    for (const gwi_edge *offer = search->offers; offer < end; offer++)
        relax(search, *offer);
    return GW_OK;
}

gw_status gwi_corner_search_run(gwi_corner_search *search, uint64_t steps) {
    GWI_ASSERT(search->started);
    const gwi_corner_graph graph = search->index.graph;
    while (!search->done) {
        if (search->next_due == search->due.count) {
            GWI_TRY(raise_threshold(search));
            continue;
        }
        if (steps == 0)
            break;
        expansion taken[VISITS_AT_ONCE];
        const uint32_t count =
            take_visits(search, &graph, (uint32_t)GWI_MIN(steps, VISITS_AT_ONCE), taken);
        GWI_TRY(expand(search, &graph, taken, count));
        search->band.expanded += count;
        search->expanded += count;
        steps -= count;
    }
    return GW_OK;
}

gw_status gwi_corner_search_finish(gwi_corner_search *search) {
    while (!search->done) {
        GWI_TRY(gwi_check_cancelled(search->setup));
        GWI_TRY(gwi_corner_search_run(search, STEPS_BETWEEN_CHECKS));
    }
    return GW_OK;
}

gw_status gwi_corner_search_launch(gwi_corner_search *search, const gw_point *targets,
                                   size_t target_count, bool use_table) {
    if (search->goals.count > 0)
        gwi_finish_connectors(&search->index.graph, &search->starts, search->source, 0,
                              search->goals.box,
                              target_count == 1 ? gwi_position_of(*targets) : GWI_NOWHERE);
    search->looked_up = use_table && search->index.table.costs;
    if (search->looked_up) {
        GWI_TRY(gwi_look_up_begin(&search->look_up, search->allocator, &search->index,
                                  search->starts, search->goals));
        gather_arrivals(search);
    }
    search->done = search->looked_up || search->starts.count == 0;
    if (search->done)
        return GW_OK;
    search->heuristic = gwi_layer_heuristic(search->setup->layer, targets, target_count);
    return seed(search);
}

gw_status gwi_corner_search_start(gwi_corner_search *search, gw_point source,
                                  const gw_point *targets, size_t target_count, bool use_table) {
    gwi_corner_search_reset(search, source);
    for (size_t i = 0; i < target_count; i++)
        GWI_TRY(gwi_corner_search_connect(search, targets[i], (uint32_t)i));
    return gwi_corner_search_launch(search, targets, target_count, use_table);
}

// ---- The answer

gw_status gwi_corner_search_cost(const gwi_corner_search *search, uint64_t *cost) {
    GWI_ASSERT(search->done);
    if (search->overflowed && search->arrival.cost > GWI_CEILING)
        return gwi_corners_too_long(search->setup);
    *cost = search->arrival.cost == GWI_FAR ? GWI_NO_COST : search->arrival.cost;
    return GW_OK;
}

#include "cpu/corner_search.h"

enum { LEAST_BAND = 4, STEPS_BETWEEN_CHECKS = 1 << 16 };

// ---- The workspace

static void destroy(gwi_workspace *workspace) {
    gwi_corner_search *search = (gwi_corner_search *)workspace;
    gwi_free(search->starts.items);
    gwi_free(search->goals.items);
    gwi_free(search->costs);
    gwi_free(search->due.items);
    gwi_free(search->deferred.items);
    gwi_free(search->trail);
    gwi_free(search);
}

gw_status gwi_corner_search_open(const gwi_call *call, const gwi_corner_index *index,
                                 gwi_corner_search **search) {
    gwi_corner_search *made = (gwi_corner_search *)gwi_workspace_take(call->engine, destroy);
    gwi_heap *heap = gwi_engine_heap(call->engine);
    if (!made)
        made = gwi_alloc_zeroed(heap, 1, sizeof *made);
    if (!made)
        return GW_OUT_OF_MEMORY;
    made->workspace.destroy = destroy;
    made->heap = heap;
    made->call = call;
    made->index = *index;
    made->started = false;
    made->expanded = 0;
    *search = made;
    return GW_OK;
}

void gwi_corner_search_close(gwi_corner_search *search) {
    if (search)
        gwi_workspace_keep(search->call->engine, &search->workspace);
}

static void reset(gwi_corner_search *search, uint32_t bound, uint32_t ceiling) {
    while (search->touched_count > 0)
        search->costs[search->touched[--search->touched_count]] = GWI_FAR;
    search->starts.count = search->goals.count = 0;
    search->due.count = search->deferred.count = search->next_due = 0;
    search->heuristic = (gwi_heuristic){0};
    search->bound = bound;
    search->ceiling = ceiling;
    search->arrival = gwi_direct_arrival(GWI_FAR, 0);
    search->started = true;
    search->looked_up = search->overflowed = search->done = false;
}

static gw_status reserve_costs(gwi_corner_search *search) {
    const size_t corners = search->index.graph.count;
    if (corners <= search->room)
        return GW_OK;
    // `touched` has a spare place, which relax() may write without counting it.
    uint32_t *block = gwi_alloc(search->heap, 2 * corners + 1, sizeof *block);
    if (!block)
        return GW_OUT_OF_MEMORY;
    gwi_free(search->costs);
    search->costs = memset(block, GWI_FAR_BYTE, corners * sizeof *block);
    search->touched = block + corners;
    search->room = corners;
    return GW_OK;
}

static inline gw_status reserve_visits(gwi_heap *heap, gwi_visits *visits, size_t more) {
    if (visits->count + more <= visits->room)
        return GW_OK;
    gwi_visit *items = gwi_reserve(heap, visits->items, visits->count + more, sizeof *items);
    if (!items)
        return GW_OUT_OF_MEMORY;
    visits->items = items;
    visits->room = gwi_block_bytes(items) / sizeof *items;
    return GW_OK;
}

static inline gw_status reserve_frontier(gwi_corner_search *search, size_t more) {
    GWI_TRY(reserve_visits(search->heap, &search->due, more));
    return reserve_visits(search->heap, &search->deferred, more);
}

// ---- Linking

// One end's links, as they are found.
typedef struct sweep {
    gwi_corner_graph graph;
    gwi_place other;
    uint32_t target;
    gwi_link *next;
} sweep;

static inline void add_link(sweep *found, gwi_leg leg, gwi_place place) {
    const gwi_link link = {gwi_edge_along(&found->graph, leg, place), place, found->target};
    *found->next = link;
    found->next += gwi_link_leads_on(&found->graph, link, found->other);
}

// The end's own rays are each beside two diagonals, and link for the one that is clockwise.
static inline void walk_diagonal(sweep *found, gwi_place at, int diagonal) {
    const gwi_corner_graph *graph = &found->graph;
    int shortest[2] = {GWI_NO_RAY, gwi_steps_to_stop(graph, at, gwi_beside(diagonal, 1))};
    const gwi_place ahead = gwi_cast_ray(graph, at, gwi_beside(diagonal, 0), &shortest[0]);
    if (ahead != GWI_NOWHERE)
        add_link(found, (gwi_leg){diagonal, 0, gwi_beside(diagonal, 0), shortest[0]}, ahead);
    for (int steps = 1; gwi_can_move(gwi_cell_at(graph, at), diagonal); steps++) {
        at = gwi_place_step(at, diagonal, 1);
        if (gwi_is_corner(gwi_cell_at(graph, at))) {
            add_link(found, (gwi_leg){diagonal, steps, 0, 0}, at);
            return;
        }
#pragma GCC unroll 2
        for (int side = 0; side < 2; side++) {
            const int straight = gwi_beside(diagonal, side);
            const gwi_place place = gwi_cast_ray(graph, at, straight, &shortest[side]);
            if (place != GWI_NOWHERE)
                add_link(found, (gwi_leg){diagonal, steps, straight, shortest[side]}, place);
        }
    }
}

// With the directions constant in each copy of the walk, a step takes a few instructions.
__attribute__((flatten)) static gw_status link_end(gwi_corner_search *search, gwi_links *links,
                                                   gwi_place end, uint32_t target,
                                                   gwi_place other) {
    const gwi_corner_graph *graph = &search->index.graph;
    // A cell's diagonals have at most twice the shorter side in all, and two rays from each cell.
    const size_t most = 4 * (size_t)GWI_MIN(graph->pitch, graph->rows) + GWI_DIRECTIONS;
    gwi_link *items = gwi_reserve(search->heap, links->items, links->count + most, sizeof *items);
    if (!items)
        return GW_OUT_OF_MEMORY;
    sweep found = {*graph, other, target, items + links->count};
    if (gwi_is_corner(gwi_cell_at(graph, end))) {
        add_link(&found, (gwi_leg){0}, end);
    } else {
#pragma GCC unroll 4
        for (int diagonal = GWI_NORTH_EAST; diagonal < GWI_DIRECTIONS; diagonal += 2)
            walk_diagonal(&found, end, diagonal);
    }
    *links = (gwi_links){items, (uint32_t)(found.next - items)};
    return GW_OK;
}

static void arrive(gwi_corner_search *search, gwi_arrival arrival) {
    if (arrival.cost > search->bound || arrival.cost >= GWI_FAR)
        return;
    search->arrival = gwi_better_arrival(search->arrival, arrival);
    search->bound = arrival.cost;
}

static gw_status link_target(gwi_corner_search *search, gw_point point, uint32_t target) {
    const gwi_place place = gwi_place_at(point.x, point.y);
    const gwi_leg leg = gwi_leg_between(search->source, place);
    if (gwi_leg_length(leg) > search->bound)
        return GW_OK;
    for (int step = 0; step < leg.diagonal_steps + leg.straight_steps; step++)
        if (!gwi_leg_step_open(&search->index.graph, search->source, leg, step))
            return link_end(search, &search->goals, place, target, search->source);
    arrive(search, gwi_direct_arrival(gwi_leg_length(leg), target));
    return GW_OK;
}

// ---- Searching

static inline uint32_t estimate(const gwi_corner_search *search, uint32_t corner) {
    if (!search->heuristic.straight)
        return 0;
    const gwi_place place = search->index.graph.places[corner];
    uint32_t bound = gwi_estimate(&search->heuristic, gwi_place_x(place), gwi_place_y(place));
    if (search->index.guide.kind == GWI_LANDMARK_GUIDE)
        for (int i = 0; i < GWI_BEARINGS; i++)
            bound =
                gwi_raise_estimate(search->index.guide.costs, search->bearings[i], corner, bound);
    return bound;
}

// Both lists must have room for one more.
static inline void relax(gwi_corner_search *search, gwi_edge edge, uint32_t from_cost) {
    const uint32_t corner = gwi_way_corner(edge.way);
    const uint32_t cost = from_cost + edge.length;
    const uint32_t known = search->costs[corner];
    if (cost >= known)
        return;
    const uint32_t f = cost + estimate(search, corner);
    if (f > search->bound)
        return;
    if (cost > search->ceiling) {
        search->overflowed = true;
        return;
    }
    search->costs[corner] = cost;
    search->touched[search->touched_count] = corner;
    search->touched_count += known == GWI_FAR;
    gwi_visits *list = f <= search->band.threshold ? &search->due : &search->deferred;
    list->items[list->count++] = (gwi_visit){edge.way, cost, f};
}

// Keeps the best landmarks. Returns the highest bound that any puts on the path.
static uint32_t take_bearings(gwi_corner_search *search) {
    const uint32_t *costs = search->index.guide.costs;
    const uint32_t landmarks = gwi_landmark_count(search->index.graph.count);
    uint32_t worths[GWI_BEARINGS] = {0};
    for (uint32_t landmark = 0; landmark < landmarks; landmark++) {
        const gwi_bearing bearing = gwi_take_bearing(costs, landmark * search->index.graph.count,
                                                     search->goals.items, search->goals.count);
        const uint32_t worth =
            1 + gwi_bearing_worth(costs, bearing, search->starts.items, search->starts.count);
        int at = GWI_BEARINGS;
        for (; at > 0 && worths[at - 1] < worth; at--) {
            if (at < GWI_BEARINGS) {
                worths[at] = worths[at - 1];
                search->bearings[at] = search->bearings[at - 1];
            }
        }
        if (at < GWI_BEARINGS) {
            worths[at] = worth;
            search->bearings[at] = bearing;
        }
    }
    return worths[0] - 1;
}

static gw_status seed(gwi_corner_search *search) {
    const gwi_place source = search->source;
    uint32_t lowest = gwi_estimate(&search->heuristic, gwi_place_x(source), gwi_place_y(source));
    if (search->index.guide.kind == GWI_LANDMARK_GUIDE) {
        const uint32_t bound = take_bearings(search);
        lowest = GWI_MAX(lowest, bound);
    }
    search->done = lowest >= GWI_SEPARATED;
    if (search->done)
        return GW_OK;
    GWI_TRY(reserve_costs(search));
    GWI_TRY(reserve_frontier(search, search->starts.count));
    search->band = gwi_first_band(lowest);
    for (uint32_t i = 0; i < search->starts.count; i++)
        relax(search, search->starts.items[i].edge, 0);
    return GW_OK;
}

static inline uint32_t cost_of(const gwi_corner_search *search, uint32_t corner) {
    if (!search->looked_up)
        return search->costs[corner];
    return gwi_table_cost(search->index.guide.costs, search->index.graph.count,
                          search->starts.items, search->starts.count, corner);
}

static void gather_arrivals(gwi_corner_search *search) {
    for (uint32_t i = 0; i < search->goals.count; i++) {
        const gwi_link link = search->goals.items[i];
        arrive(search, gwi_arrival_by(link, cost_of(search, gwi_way_corner(link.edge.way))));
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
    GWI_TRY(reserve_visits(search->heap, due, deferred->count));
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

gw_status gwi_corner_search_run(gwi_corner_search *search, uint64_t steps) {
    const gwi_corner_graph graph = search->index.graph;
    while (!search->done) {
        if (search->next_due == search->due.count) {
            GWI_TRY(raise_threshold(search));
            continue;
        }
        if (steps == 0)
            break;
        const gwi_visit visit = search->due.items[search->next_due++];
        if (search->costs[gwi_way_corner(visit.way)] != visit.cost)
            continue;
        const gwi_exits exits = gwi_way_exits(&graph, visit.way);
        GWI_TRY(reserve_frontier(search, exits.count));
        for (uint32_t i = 0; i < exits.count; i++)
            relax(search, gwi_exit(&graph, exits, i), visit.cost);
        search->band.expanded++;
        search->expanded++;
        steps--;
    }
    return GW_OK;
}

gw_status gwi_corner_search_finish(gwi_corner_search *search) {
    while (!search->done) {
        GWI_TRY(gwi_call_check(search->call));
        GWI_TRY(gwi_corner_search_run(search, STEPS_BETWEEN_CHECKS));
    }
    return GW_OK;
}

gw_status gwi_corner_search_start(gwi_corner_search *search, gw_point source,
                                  const gw_point *targets, size_t target_count, bool use_table) {
    reset(search, gwi_corners_bound(search->call), GWI_CEILING);
    search->source = gwi_place_at(source.x, source.y);
    for (size_t i = 0; i < target_count; i++)
        GWI_TRY(link_target(search, targets[i], (uint32_t)i));
    if (search->goals.count > 0)
        GWI_TRY(link_end(search, &search->starts, search->source, 0,
                         target_count == 1 ? gwi_place_at(targets->x, targets->y) : GWI_NOWHERE));
    search->looked_up = use_table && search->index.guide.kind == GWI_TABLE_GUIDE;
    if (search->looked_up)
        gather_arrivals(search);
    search->done = search->looked_up || search->starts.count == 0;
    if (search->done)
        return GW_OK;
    search->heuristic = gwi_layer_heuristic(search->call->layer, targets, target_count);
    return seed(search);
}

gw_status gwi_corner_search_flood(gwi_corner_search *search, uint32_t corner) {
    reset(search, UINT32_MAX, GWI_GUIDE_CEILING);
    GWI_TRY(reserve_costs(search));
    GWI_TRY(reserve_frontier(search, 1));
    search->band = gwi_first_band(0);
    relax(search, (gwi_edge){gwi_any_way(corner), 0}, 0);
    return GW_OK;
}

// ---- The answer

gw_status gwi_corner_search_cost(const gwi_corner_search *search, uint64_t *cost) {
    if (search->overflowed && search->arrival.cost > GWI_CEILING)
        return gwi_corners_too_long(search->call);
    *cost = search->arrival.cost == GWI_FAR ? GWI_NO_COST : search->arrival.cost;
    return GW_OK;
}

// Keeps only the source's links that start a shortest path to a corner.
static void narrow_starts(gwi_corner_search *search, uint32_t corner, uint32_t cost) {
    gwi_links *starts = &search->starts;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < starts->count; i++)
        if (gwi_table_cost(search->index.guide.costs, search->index.graph.count, &starts->items[i],
                           1, corner) == cost)
            starts->items[kept++] = starts->items[i];
    starts->count = kept;
}

// Steps back by the first edge that is on a shortest path. False at the path's first corner.
static bool step_back(const gwi_corner_search *search, gwi_way *way, uint32_t *cost) {
    const gwi_corner_graph *graph = &search->index.graph;
    // One row holds the costs after a search, and once a look-up is down to one link of the source.
    const bool one_row = !search->looked_up || search->starts.count == 1;
    const gwi_edge link = search->looked_up ? search->starts.items[0].edge : (gwi_edge){0};
    const uint32_t *costs = search->looked_up ? search->index.guide.costs : search->costs;
    const uint32_t *row = costs + (size_t)gwi_way_corner(link.way) * graph->count;

    const gwi_exits exits = gwi_way_exits(graph, *way);
    for (uint32_t i = 0; i < exits.count; i++) {
        const gwi_edge edge = gwi_exit(graph, exits, i);
        const uint32_t corner = gwi_way_corner(edge.way);
        if ((one_row ? link.length + row[corner] : cost_of(search, corner)) + edge.length ==
            *cost) {
            *way = edge.way;
            *cost -= edge.length;
            return true;
        }
    }
    return false;
}

// Leaves room for one more waypoint.
static gw_status draw_leg(gwi_corner_search *search, gwi_pen *pen, gwi_place to) {
    if (pen->count + 3 > search->trail_room) {
        gwi_place *trail = gwi_reserve(search->heap, search->trail, pen->count + 3, sizeof *trail);
        if (!trail)
            return GW_OUT_OF_MEMORY;
        search->trail = trail;
        search->trail_room = gwi_block_bytes(trail) / sizeof *trail;
    }
    gwi_draw_leg(pen, to, search->trail, UINT32_MAX);
    return GW_OK;
}

__attribute__((flatten)) gw_status gwi_corner_search_trace(gwi_corner_search *search,
                                                           gw_point target, gwi_points *waypoints,
                                                           uint32_t *diagonal_steps) {
    gwi_pen pen = gwi_lower_pen(gwi_place_at(target.x, target.y));
    if (search->arrival.place != GWI_NOWHERE) {
        gwi_way way = search->arrival.way;
        uint32_t cost = cost_of(search, gwi_way_corner(way));
        do {
            if (search->looked_up && search->starts.count > 1)
                narrow_starts(search, gwi_way_corner(way), cost);
            GWI_TRY(draw_leg(search, &pen, search->index.graph.places[gwi_way_corner(way)]));
        } while (step_back(search, &way, &cost));
    }
    GWI_TRY(draw_leg(search, &pen, search->source));
    gwi_note_waypoint(&pen, pen.at, search->trail, UINT32_MAX);
    gw_point *points = gwi_points_extend(waypoints, pen.count);
    if (!points)
        return GW_OUT_OF_MEMORY;
    gwi_corners_unwind(search->trail, pen.count, points);
    *diagonal_steps = pen.diagonal_steps;
    return GW_OK;
}

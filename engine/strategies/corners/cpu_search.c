#include "cpu_search.h"

#include "answer.h"
#include "engine/core/status.h"

enum { LEAST_BAND = 4, STEPS_BETWEEN_CHECKS = 1 << 16 };

// ---- The workspace

static void destroy(gwi_workspace *workspace) {
    gwi_corner_search *search = (gwi_corner_search *)workspace;
    gwi_free(search->starts.items);
    gwi_free(search->goals.items);
    gwi_free(search->costs);
    gwi_free(search->due.items);
    gwi_free(search->deferred.items);
    gwi_free(search->turn_list);
    gwi_free(search);
}

gw_status gwi_corner_search_open(const gwi_setup *setup, const gwi_corner_index *index,
                                 gwi_corner_search **search) {
    gwi_corner_search *made = (gwi_corner_search *)gwi_workspace_take(setup->engine, destroy);
    gwi_heap *heap = setup->engine->heap;
    if (!made)
        made = gwi_alloc_zeroed(heap, 1, sizeof *made);
    if (!made)
        return GW_OUT_OF_MEMORY;
    made->workspace.destroy = destroy;
    made->heap = heap;
    made->setup = setup;
    made->index = *index;
    made->started = false;
    made->expanded = 0;
    *search = made;
    return GW_OK;
}

void gwi_corner_search_close(gwi_corner_search *search) {
    if (search)
        gwi_workspace_keep(search->setup->engine, &search->workspace);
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
    if (corners <= search->capacity)
        return GW_OK;
    // `touched` has a spare entry, which relax() may write without counting it.
    uint32_t *block = gwi_alloc(search->heap, 2 * corners + 1, sizeof *block);
    if (!block)
        return GW_OUT_OF_MEMORY;
    gwi_free(search->costs);
    search->costs = memset(block, GWI_FAR_BYTE, corners * sizeof *block);
    search->touched = block + corners;
    search->capacity = corners;
    return GW_OK;
}

static inline gw_status reserve_visits(gwi_heap *heap, gwi_visits *visits, size_t more) {
    if (visits->count + more <= visits->capacity)
        return GW_OK;
    gwi_visit *items = gwi_reserve(heap, visits->items, visits->count + more, sizeof *items);
    if (!items)
        return GW_OUT_OF_MEMORY;
    visits->items = items;
    visits->capacity = gwi_block_bytes(items) / sizeof *items;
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
    gwi_position other;
    uint32_t target;
    gwi_link *next;
} sweep;

static inline void add_link(sweep *found, gwi_leg leg, gwi_position position) {
    const gwi_link link = {gwi_edge_along(&found->graph, leg, position), position, found->target};
    *found->next = link;
    found->next += gwi_link_leads_on(&found->graph, link, found->other);
}

// The end's own rays are each beside two diagonals, and link for the one that is clockwise.
static inline void walk_diagonal(sweep *found, gwi_position at, int diagonal) {
    const gwi_corner_graph *graph = &found->graph;
    int shortest[2] = {GWI_NO_RAY, gwi_steps_to_stop(graph, at, gwi_beside(diagonal, 1))};
    const gwi_position ahead = gwi_cast_ray(graph, at, gwi_beside(diagonal, 0), &shortest[0]);
    if (ahead != GWI_NOWHERE)
        add_link(found, (gwi_leg){diagonal, 0, gwi_beside(diagonal, 0), shortest[0]}, ahead);
    for (int steps = 1; gwi_can_move(gwi_cell_at(graph, at), diagonal); steps++) {
        at = gwi_position_step(at, diagonal, 1);
        if (gwi_is_corner(gwi_cell_at(graph, at))) {
            add_link(found, (gwi_leg){diagonal, steps, 0, 0}, at);
            return;
        }
        GWI_UNROLL(2)
        for (int side = 0; side < 2; side++) {
            const int straight = gwi_beside(diagonal, side);
            const gwi_position position = gwi_cast_ray(graph, at, straight, &shortest[side]);
            if (position != GWI_NOWHERE)
                add_link(found, (gwi_leg){diagonal, steps, straight, shortest[side]}, position);
        }
    }
}

// With the directions constant in each copy of the walk, a step takes a few instructions.
GWI_FLATTEN static gw_status link_end(gwi_corner_search *search, gwi_links *links, gwi_position end,
                                      uint32_t target, gwi_position other) {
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
        GWI_UNROLL(4)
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
    const gwi_position position = gwi_position_at(point.x, point.y);
    const gwi_leg leg = gwi_leg_between(search->source, position);
    if (gwi_leg_length(leg) > search->bound)
        return GW_OK;
    for (int step = 0; step < leg.diagonal_steps + leg.straight_steps; step++)
        if (!gwi_leg_step_open(&search->index.graph, search->source, leg, step))
            return link_end(search, &search->goals, position, target, search->source);
    arrive(search, gwi_direct_arrival(gwi_leg_length(leg), target));
    return GW_OK;
}

// ---- Searching

static inline uint32_t estimate(const gwi_corner_search *search, uint32_t corner) {
    if (!search->heuristic.straight)
        return 0;
    const gwi_position position = search->index.graph.positions[corner];
    uint32_t bound =
        gwi_estimate(&search->heuristic, gwi_position_x(position), gwi_position_y(position));
    if (search->index.table.kind == GWI_LANDMARK_TABLE)
        for (int i = 0; i < GWI_ACTIVE_LANDMARKS; i++)
            bound = gwi_raise_estimate(search->index.table.costs, search->ranges[i], corner, bound);
    return bound;
}

// Both lists must have space for one more.
static inline void relax(gwi_corner_search *search, gwi_edge edge, uint32_t from_cost) {
    const uint32_t corner = gwi_arc_corner(edge.arc);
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
    list->items[list->count++] = (gwi_visit){edge.arc, cost, f};
}

// Keeps the best landmarks. Returns the highest bound that any puts on the path.
static uint32_t choose_landmarks(gwi_corner_search *search) {
    const uint32_t *costs = search->index.table.costs;
    const uint32_t landmarks = gwi_landmark_count(search->index.graph.count);
    uint32_t worths[GWI_ACTIVE_LANDMARKS] = {0};
    for (uint32_t landmark = 0; landmark < landmarks; landmark++) {
        const gwi_landmark_range range = gwi_measure_landmark(
            costs, landmark * search->index.graph.count, search->goals.items, search->goals.count);
        const uint32_t worth =
            1 + gwi_landmark_path_bound(costs, range, search->starts.items, search->starts.count);
        int at = GWI_ACTIVE_LANDMARKS;
        for (; at > 0 && worths[at - 1] < worth; at--) {
            if (at < GWI_ACTIVE_LANDMARKS) {
                worths[at] = worths[at - 1];
                search->ranges[at] = search->ranges[at - 1];
            }
        }
        if (at < GWI_ACTIVE_LANDMARKS) {
            worths[at] = worth;
            search->ranges[at] = range;
        }
    }
    return worths[0] - 1;
}

static gw_status seed(gwi_corner_search *search) {
    const gwi_position source = search->source;
    uint32_t lowest =
        gwi_estimate(&search->heuristic, gwi_position_x(source), gwi_position_y(source));
    if (search->index.table.kind == GWI_LANDMARK_TABLE) {
        const uint32_t bound = choose_landmarks(search);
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
    return gwi_table_cost(search->index.table.costs, search->index.graph.count,
                          search->starts.items, search->starts.count, corner);
}

static void gather_arrivals(gwi_corner_search *search) {
    for (uint32_t i = 0; i < search->goals.count; i++) {
        const gwi_link link = search->goals.items[i];
        arrive(search, gwi_arrival_by(link, cost_of(search, gwi_arc_corner(link.edge.arc))));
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
        if (search->costs[gwi_arc_corner(visit.arc)] != visit.cost)
            continue;
        const gwi_exits exits = gwi_arc_exits(&graph, visit.arc);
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
        GWI_TRY(gwi_check_cancelled(search->setup));
        GWI_TRY(gwi_corner_search_run(search, STEPS_BETWEEN_CHECKS));
    }
    return GW_OK;
}

gw_status gwi_corner_search_start(gwi_corner_search *search, gw_point source,
                                  const gw_point *targets, size_t target_count, bool use_table) {
    reset(search, gwi_corners_bound(search->setup), GWI_CEILING);
    search->source = gwi_position_at(source.x, source.y);
    for (size_t i = 0; i < target_count; i++)
        GWI_TRY(link_target(search, targets[i], (uint32_t)i));
    if (search->goals.count > 0)
        GWI_TRY(
            link_end(search, &search->starts, search->source, 0,
                     target_count == 1 ? gwi_position_at(targets->x, targets->y) : GWI_NOWHERE));
    search->looked_up = use_table && search->index.table.kind == GWI_FULL_TABLE;
    if (search->looked_up)
        gather_arrivals(search);
    search->done = search->looked_up || search->starts.count == 0;
    if (search->done)
        return GW_OK;
    search->heuristic = gwi_layer_heuristic(search->setup->layer, targets, target_count);
    return seed(search);
}

gw_status gwi_corner_search_flood(gwi_corner_search *search, uint32_t corner) {
    reset(search, UINT32_MAX, GWI_TABLE_CEILING);
    GWI_TRY(reserve_costs(search));
    GWI_TRY(reserve_frontier(search, 1));
    search->band = gwi_first_band(0);
    relax(search, (gwi_edge){gwi_whole_arc(corner), 0}, 0);
    return GW_OK;
}

// ---- The answer

gw_status gwi_corner_search_cost(const gwi_corner_search *search, uint64_t *cost) {
    if (search->overflowed && search->arrival.cost > GWI_CEILING)
        return gwi_corners_too_long(search->setup);
    *cost = search->arrival.cost == GWI_FAR ? GWI_NO_COST : search->arrival.cost;
    return GW_OK;
}

// Keeps only the source's links that start a shortest path to a corner.
static void narrow_starts(gwi_corner_search *search, uint32_t corner, uint32_t cost) {
    gwi_links *starts = &search->starts;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < starts->count; i++)
        if (gwi_table_cost(search->index.table.costs, search->index.graph.count, &starts->items[i],
                           1, corner) == cost)
            starts->items[kept++] = starts->items[i];
    starts->count = kept;
}

// Steps back by the first edge that is on a shortest path. False at the path's first corner.
static bool step_back(const gwi_corner_search *search, gwi_arc *arc, uint32_t *cost) {
    const gwi_corner_graph *graph = &search->index.graph;
    // The costs lie in one array after a search, and also once a look-up is down to one link of the
    // source.
    const bool one_source = !search->looked_up || search->starts.count == 1;
    const gwi_edge link = search->looked_up ? search->starts.items[0].edge : (gwi_edge){0};
    const uint32_t *costs = search->looked_up ? search->index.table.costs : search->costs;
    const uint32_t *from_source = costs + (size_t)gwi_arc_corner(link.arc) * graph->count;

    const gwi_exits exits = gwi_arc_exits(graph, *arc);
    for (uint32_t i = 0; i < exits.count; i++) {
        const gwi_edge edge = gwi_exit(graph, exits, i);
        const uint32_t corner = gwi_arc_corner(edge.arc);
        if ((one_source ? link.length + from_source[corner] : cost_of(search, corner)) +
                edge.length ==
            *cost) {
            *arc = edge.arc;
            *cost -= edge.length;
            return true;
        }
    }
    return false;
}

// Leaves space for one more waypoint.
static gw_status trace_leg(gwi_corner_search *search, gwi_tracer *tracer, gwi_position to) {
    if (tracer->count + 3 > search->turn_list_capacity) {
        gwi_position *turn_list =
            gwi_reserve(search->heap, search->turn_list, tracer->count + 3, sizeof *turn_list);
        if (!turn_list)
            return GW_OUT_OF_MEMORY;
        search->turn_list = turn_list;
        search->turn_list_capacity = gwi_block_bytes(turn_list) / sizeof *turn_list;
    }
    gwi_trace_leg(tracer, to, search->turn_list, UINT32_MAX);
    return GW_OK;
}

GWI_FLATTEN gw_status gwi_corner_search_trace(gwi_corner_search *search, gw_point target,
                                              gwi_points *waypoints, uint32_t *diagonal_steps) {
    gwi_tracer tracer = gwi_begin_tracer(gwi_position_at(target.x, target.y));
    if (search->arrival.position != GWI_NOWHERE) {
        gwi_arc arc = search->arrival.arc;
        uint32_t cost = cost_of(search, gwi_arc_corner(arc));
        do {
            if (search->looked_up && search->starts.count > 1)
                narrow_starts(search, gwi_arc_corner(arc), cost);
            GWI_TRY(trace_leg(search, &tracer, search->index.graph.positions[gwi_arc_corner(arc)]));
        } while (step_back(search, &arc, &cost));
    }
    GWI_TRY(trace_leg(search, &tracer, search->source));
    gwi_note_waypoint(&tracer, tracer.at, search->turn_list, UINT32_MAX);
    gw_point *points = gwi_points_extend(waypoints, tracer.count);
    if (!points)
        return GW_OUT_OF_MEMORY;
    gwi_corners_unwind(search->turn_list, tracer.count, points);
    GWI_ASSERT(tracer.at == search->source);
    *diagonal_steps = tracer.diagonal_steps;
    return GW_OK;
}

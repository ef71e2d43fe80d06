#include "cpu_trace.h"

#include "answer.h"
#include "engine/core/status.h"

enum {
    HOPS_BETWEEN_NARROWINGS = 8,
    HOPS_BEFORE_PREFETCH = 2,
    HOPS_BETWEEN_CHECKS = 4096,
    EDGES_AT_ONCE = 32,
    COSTS_TO_A_LINE = 16
};

static void narrow(gwi_corner_trace *back, gwi_look_up *look_up) {
    if (look_up->entry_count > 1)
        gwi_look_up_narrow(look_up, gwi_arc_corner(back->at.arc), back->at.length);
    if (look_up->entry_count == 1 && !look_up->table.hub_bounds) {
        back->costs = gwi_table_row(&look_up->table, look_up->entries->number);
        back->offset = look_up->entries->cost;
    }
}

// A long path reads much of its entry's row, and would otherwise wait for each part in turn.
static void prefetch_row(const gwi_look_up *look_up) {
    for (uint32_t i = 0; look_up->entry_count > 0 && i < look_up->table.side; i += COSTS_TO_A_LINE)
        gwi_prefetch(gwi_table_row(&look_up->table, look_up->entries->number) + i);
}

// Before the path's first corner some edge is on a shortest path, so the last needs no test.
static inline bool must_go_on(const gwi_corner_trace *back) {
    return back->at.length > back->longest_connector;
}

// The first edge that is on a shortest path, or their count, going by one array of costs.
static inline uint32_t first_by_costs(const gwi_corner_trace *back, gwi_exits exits) {
    const uint32_t tested = exits.count - must_go_on(back);
    for (uint32_t i = 0; i < tested; i++) {
        const gwi_edge edge = gwi_exit(&back->graph, exits, i);
        if (back->offset + back->costs[gwi_arc_corner(edge.arc)] + edge.length == back->at.length)
            return i;
    }
    return tested;
}

// Likewise by hubs. Those are dear to read, so dead ends are ruled out first, and the hubs of the
// rest are all asked for before any is read.
static inline uint32_t first_by_hubs(const gwi_corner_trace *back, gwi_exits exits) {
    const gwi_corner_graph *graph = &back->graph;
    const uint32_t cost = back->at.length;
    if (exits.count == 1 && must_go_on(back))
        return 0;
    for (uint32_t first = 0; first < exits.count; first += EDGES_AT_ONCE) {
        const uint32_t end = GWI_MIN(first + EDGES_AT_ONCE, exits.count);
        uint32_t likely[EDGES_AT_ONCE];
        uint32_t kept = 0;
        for (uint32_t i = first; i < end; i++) {
            const gwi_edge edge = gwi_exit(graph, exits, i);
            likely[kept] = i;
            kept += (edge.length <= cost) & ((cost - edge.length <= back->longest_connector) |
                                             gwi_arc_has_exits(graph, edge.arc));
        }
        const bool last_is_sure = kept > 0 && end == exits.count && must_go_on(back);
        const uint32_t tested = kept - last_is_sure;
        for (uint32_t i = 1; i < tested; i++)
            gwi_prefetch_hubs(&back->look_up->table,
                              gwi_arc_corner(gwi_exit(graph, exits, likely[i]).arc));
        for (uint32_t i = 0; i < tested; i++) {
            const gwi_edge edge = gwi_exit(graph, exits, likely[i]);
            gwi_prefetch(graph->edges + gwi_arc_exits(graph, edge.arc).first);
            if (gwi_look_up_has_cost(back->look_up, gwi_arc_corner(edge.arc), cost - edge.length))
                return likely[i];
        }
        if (last_is_sure)
            return likely[tested];
    }
    return exits.count;
}

// Takes the first edge that is on a shortest path. False at the path's first corner.
static inline bool step_back(gwi_corner_trace *back) {
    const gwi_exits exits = gwi_arc_exits(&back->graph, back->at.arc);
    GWI_ASSERT(exits.count > 0 || !must_go_on(back));
    const uint32_t taken = back->costs ? first_by_costs(back, exits) : first_by_hubs(back, exits);
    if (taken == exits.count)
        return false;
    const gwi_edge edge = gwi_exit(&back->graph, exits, taken);
    back->at = (gwi_edge){edge.arc, back->at.length - edge.length};
    return true;
}

gw_status gwi_begin_corner_trace(gwi_corner_search *search, gw_point target,
                                 gwi_corner_trace *back) {
    // A path turns at most once at each of its cells, and a leg may write one waypoint too many.
    const size_t most = search->arrival.cost / GWI_STRAIGHT + 3;
    if (most > gwi_block_bytes(search->turn_list) / sizeof *search->turn_list) {
        gwi_free(search->turn_list);
        search->turn_list =
            gwi_alloc(search->allocator, most + most / 2, sizeof *search->turn_list);
        if (!search->turn_list)
            return GW_OUT_OF_MEMORY;
    }
    *back = (gwi_corner_trace){.graph = search->index.graph,
                               .look_up = &search->look_up,
                               .costs = search->looked_up ? NULL : search->costs,
                               .tracer = gwi_begin_tracer(gwi_position_of(target)),
                               .at_corner = search->arrival.position != GWI_NOWHERE};
    if (!back->at_corner)
        return GW_OK;
    const gwi_arc last = search->arrival.arc;
    back->at = (gwi_edge){last, gwi_corner_cost(search, gwi_arc_corner(last))};
    for (uint32_t i = 0; i < search->starts.count; i++)
        back->longest_connector =
            GWI_MAX(back->longest_connector, search->starts.items[i].edge.length);
    return GW_OK;
}

// It works on a copy, which the compiler can keep in registers.
GWI_FLATTEN bool gwi_advance_corner_trace(gwi_corner_search *search, gwi_corner_trace *trace,
                                          uint32_t hops) {
    gwi_corner_trace back = *trace;
    gwi_position *turn_list = search->turn_list;
    for (; back.at_corner && hops > 0; hops--) {
        if (!back.costs && back.hops % HOPS_BETWEEN_NARROWINGS == 0)
            narrow(&back, &search->look_up);
        if (!back.costs && ++back.hops == HOPS_BEFORE_PREFETCH)
            prefetch_row(&search->look_up);
        gwi_trace_leg(&back.tracer, back.graph.positions[gwi_arc_corner(back.at.arc)], turn_list,
                      UINT32_MAX);
        back.at_corner = step_back(&back);
    }
    if (!back.at_corner) {
        gwi_trace_leg(&back.tracer, search->source, turn_list, UINT32_MAX);
        gwi_note_waypoint(&back.tracer, back.tracer.at, true, turn_list, UINT32_MAX);
    }
    *trace = back;
    return !back.at_corner;
}

gw_status gwi_corner_search_trace(gwi_corner_search *search, gw_point target, gwi_points *waypoints,
                                  uint32_t *diagonal_steps) {
    gwi_corner_trace back;
    GWI_TRY(gwi_begin_corner_trace(search, target, &back));
    while (!gwi_advance_corner_trace(search, &back, HOPS_BETWEEN_CHECKS))
        GWI_TRY(gwi_check_cancelled(search->setup));
    gw_point *points = gwi_points_extend(waypoints, back.tracer.count);
    if (!points)
        return GW_OUT_OF_MEMORY;
    gwi_corners_unwind(search->turn_list, back.tracer.count, points);
    *diagonal_steps = back.tracer.diagonal_steps;
    return GW_OK;
}

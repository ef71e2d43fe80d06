#include "cpu_trace.h"

#include "engine/core/status.h"
#include "index.h"

enum {
    HOPS_BETWEEN_NARROWINGS = 8,
    CORNERS_BETWEEN_NARROWINGS = 4, // On the canonical path.
    HOPS_BEFORE_PREFETCH = 2,
    HOPS_BETWEEN_CHECKS = 4096,
    SHORT_ROW = 1024, // A row of the table that is worth fetching whole for any path.
    EDGES_AT_ONCE = 32,
    COSTS_TO_A_LINE = 16
};

// The rest of the path passes this corner, which has that cost.
static void narrow(gwi_corner_trace *back, uint32_t corner, uint32_t cost) {
    gwi_look_up *look_up = back->look_up;
    GWI_ASSERT(look_up);
    if (look_up->entry_count > 1)
        gwi_look_up_narrow(look_up, corner, cost);
    if (look_up->entry_count == 1 && !look_up->table.hub_bounds) {
        back->costs = gwi_table_row(&look_up->table, look_up->entries->number);
        back->offset = look_up->entries->cost;
    }
}

// ---- Along the graph's edges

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
    GWI_ASSERT(edge.length <= back->at.length);
    back->at = (gwi_edge){edge.arc, back->at.length - edge.length};
    return true;
}

// It works on a copy, which the compiler can keep in registers.
static GWI_FLATTEN bool advance_by_edges(gwi_corner_search *search, gwi_corner_trace *trace,
                                         uint32_t hops) {
    gwi_corner_trace back = *trace;
    gwi_position *turn_list = search->turn_list;
    for (; back.at_corner && hops > 0; hops--) {
        if (!back.costs && back.hops % HOPS_BETWEEN_NARROWINGS == 0) {
            narrow(&back, gwi_arc_corner(back.at.arc), back.at.length);
            if (back.costs && search->look_up.table.side <= SHORT_ROW)
                prefetch_row(&search->look_up);
        }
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

// ---- The canonical path
//
// A search of the grid traces the canonical path through the cost of every cell, but here only
// corners have costs. They are enough, since a shortest path from any cell goes on to a corner in
// its direct reach, or to the source. So a step is optimal if and only if the cell that it enters
// has such a witness: one whose cost, with the leg to it, is that cell's share of the path's cost.
// All the shortest ways to a witness are open, so the trace then keeps its heading for as many
// steps as that leg has in it, and looks again.

// The cell that a step would enter, and what it must cost for the step to be optimal.
typedef struct guess {
    gwi_position cell;
    uint32_t cost;
} guess;

static inline bool corner_has_cost(const gwi_corner_trace *back, uint32_t corner, uint32_t cost) {
    if (back->costs)
        return back->offset + back->costs[corner] == cost;
    return back->look_up && gwi_look_up_has_cost(back->look_up, corner, cost);
}

// The position is that of a stop in direct reach, which may be a wall or just off the map. Most
// corners are dead ends, which is quicker to learn than a cost is.
static inline bool is_witness(const gwi_corner_trace *back, guess next, gwi_position position) {
    const gwi_corner_graph *graph = &back->graph;
    if (gwi_position_x(position) >= graph->pitch || gwi_position_y(position) >= graph->rows ||
        !(graph->corner_bits[gwi_corner_strip(graph, position)] >>
              gwi_position_x(position) % GWI_STRIP &
          1))
        return false;
    const gwi_leg leg = gwi_leg_between(next.cell, position);
    const uint32_t length = gwi_leg_length(leg), corner = gwi_corner_at(graph, position);
    return length <= next.cost &&
           (next.cost - length <= back->longest_connector ||
            graph->sectors[corner].leading_on >> gwi_leg_sector(leg) & 1) &&
           corner_has_cost(back, corner, next.cost - length);
}

// Looks between a diagonal and a straight direction beside it, and along both, as gwi_cast_ray()
// describes.
static inline gwi_position find_in_octant(const gwi_corner_trace *back, guess next, int diagonal,
                                          int straight) {
    const gwi_corner_graph *graph = &back->graph;
    gwi_position at = next.cell;
    uint32_t cell = gwi_cell_at(graph, at);
    for (int shortest = GWI_NO_RAY;;) {
        const int steps = gwi_steps_to_stop(graph, at, straight);
        const gwi_position stop = gwi_position_step(at, straight, steps);
        if (steps < shortest && is_witness(back, next, stop))
            return stop;
        shortest = GWI_MIN(shortest, steps);
        if (!gwi_can_move(cell, diagonal))
            return GWI_NOWHERE;
        at = gwi_position_step(at, diagonal, 1);
        cell = gwi_cell_at(graph, at);
        if (gwi_is_corner(cell))
            return is_witness(back, next, at) ? at : GWI_NOWHERE;
    }
}

// Away from a corner, a shortest path goes on within 45 degrees of its last step. The side on which
// the last witness lay is tried first. A cost that is the source's distance says which side it is.
static gwi_position find_witness(const gwi_corner_trace *back, guess next, int direction,
                                 gwi_position source) {
    const gwi_corner_graph *graph = &back->graph;
    if (gwi_is_corner(gwi_cell_at(graph, next.cell)))
        return corner_has_cost(back, gwi_corner_at(graph, next.cell), next.cost) ||
                       next.cell == source
                   ? next.cell
                   : GWI_NOWHERE;
    const gwi_leg home = gwi_leg_between(next.cell, source);
    if (gwi_leg_length(home) > next.cost)
        return GWI_NOWHERE;
    const bool straight_home = gwi_leg_length(home) == next.cost;
    const int sector = straight_home ? gwi_leg_sector(home) : back->sector;
    int side = (sector - 2 * direction + GWI_SECTORS) % GWI_SECTORS < GWI_SECTORS / 2;
    for (int tries = straight_home ? 1 : 2; tries > 0; tries--, side = !side) {
        const int beside = (direction + 2 * side + GWI_DIRECTIONS - 1) % GWI_DIRECTIONS;
        const gwi_position found = direction % 2 ? find_in_octant(back, next, direction, beside)
                                                 : find_in_octant(back, next, beside, direction);
        if (found != GWI_NOWHERE)
            return found;
    }
    // No corner is a witness, so the source is in direct reach if any leg to it is open.
    return straight_home && gwi_leg_is_open(graph, next.cell, home) ? source : GWI_NOWHERE;
}

// How many steps in that direction are known to be optimal. 0 if the first is not.
static int optimal_run(gwi_corner_trace *back, int direction, gwi_position source) {
    const uint32_t length = direction % 2 ? GWI_DIAGONAL : GWI_STRAIGHT;
    if (length > back->cost_left)
        return 0;
    const guess next = {gwi_position_step(back->tracer.at, direction, 1), back->cost_left - length};
    const gwi_position witness = find_witness(back, next, direction, source);
    if (witness == GWI_NOWHERE)
        return 0;
    const gwi_leg leg = gwi_leg_between(next.cell, witness);
    if (leg.diagonal_steps && leg.straight_steps)
        back->sector = gwi_leg_sector(leg);
    return 1 + (direction % 2 ? leg.diagonal_steps : leg.straight_steps);
}

// The steps that a shortest path could take after one in that direction, with a bit for each.
static uint32_t likely_steps(uint32_t cell, int heading) {
    const uint32_t sectors = gwi_arc_sectors(gwi_arc_onward(cell, 2 * heading));
    uint32_t steps = 0;
    for (int direction = 0; direction < GWI_DIRECTIONS; direction++)
        steps |= (sectors >> 2 * direction & 1) << direction;
    return steps;
}

static void take_run(gwi_corner_trace *back, gwi_position source, gwi_position *turn_list) {
    gwi_tracer *tracer = &back->tracer;
    const uint32_t cell = gwi_cell_at(&back->graph, tracer->at);
    if (!back->costs && back->look_up && gwi_is_corner(cell) &&
        back->hops++ % CORNERS_BETWEEN_NARROWINGS == 0)
        narrow(back, gwi_corner_at(&back->graph, tracer->at), back->cost_left);
    uint32_t untried = cell >> 8 & (tracer->count ? likely_steps(cell, back->heading) : UINT8_MAX);
    int direction = 0, steps = 0;
    for (; !steps; untried &= ~(1U << direction)) {
        GWI_ASSERT(untried);
        direction = gwi_canonical_direction(untried, back->heading);
        steps = optimal_run(back, direction, source);
    }
    gwi_note_waypoint(tracer, tracer->at, direction != back->heading || !tracer->count, turn_list,
                      UINT32_MAX);
    back->heading = direction;
    back->cost_left -= (uint32_t)steps * (direction % 2 ? GWI_DIAGONAL : GWI_STRAIGHT);
    tracer->at = gwi_position_step(tracer->at, direction, steps);
    tracer->diagonal_steps += (uint32_t)(direction % 2 * steps);
}

static GWI_FLATTEN bool advance_canonically(gwi_corner_trace *back, gwi_position source,
                                            gwi_position *turn_list, uint32_t runs) {
    for (; back->tracer.at != source && runs > 0; runs--)
        take_run(back, source, turn_list);
    if (back->tracer.at != source)
        return false;
    gwi_note_waypoint(&back->tracer, source, true, turn_list, UINT32_MAX);
    return true;
}

// ---- Either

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
                               .look_up = search->looked_up ? &search->look_up : NULL,
                               .costs = search->goals_marked ? search->costs : NULL,
                               .cost_left = search->arrival.cost,
                               .tracer = gwi_begin_tracer(gwi_position_of(target)),
                               .at_corner = search->arrival.position != GWI_NOWHERE};
    GWI_ASSERT(search->done && search->arrival.cost < GWI_FAR);
    const gwi_arc last = search->arrival.arc;
    if (back->at_corner)
        back->at = (gwi_edge){last, gwi_corner_cost(search, gwi_arc_corner(last))};
    for (uint32_t i = 0; i < search->starts.count; i++)
        back->longest_connector =
            GWI_MAX(back->longest_connector, search->starts.items[i].edge.length);
    return GW_OK;
}

bool gwi_advance_corner_trace(gwi_corner_search *search, gwi_corner_trace *trace, uint32_t hops) {
    return search->setup->canonical
               ? advance_canonically(trace, search->source, search->turn_list, hops)
               : advance_by_edges(search, trace, hops);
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

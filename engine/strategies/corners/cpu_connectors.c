// On open ground an end sees a hundred corners, and few of them lead anywhere. No branch can
// predict which, so each pass here writes every item, and counts in only those that it keeps. Until
// it is finished, a connector holds its corner's number and the sector of its leg in place of an
// edge.
#include "cpu_connectors.h"

void gwi_clear_connectors(gwi_connectors *connectors) {
    *connectors =
        (gwi_connectors){.items = connectors->items, .box = {GW_MAX_SIDE, GW_MAX_SIDE, -1, -1}};
}

static inline gwi_connector *note_stop(gwi_connector *next, gwi_position position, int sector,
                                       bool kept) {
    next->position = position;
    next->edge.length = (uint32_t)sector;
    return next + kept;
}

// Notes the stops that gwi_cast_ray() describes, whether they are corners or walls. It reads a cell
// only beside a stop, since the strips that a diagonal crosses lie together and its cells do not.
static inline gwi_connector *walk_diagonal(const gwi_corner_graph *graph, gwi_connector *next,
                                           gwi_position at, int diagonal) {
    int steps[2];
    int shortest[2];
    for (int side = 0; side < 2; side++)
        shortest[side] = steps[side] = gwi_steps_to_stop(graph, at, gwi_beside(diagonal, side));
    // The end's own rays are each beside two diagonals. Each is noted only by the walk of the
    // one that lies clockwise from it.
    next = note_stop(next, gwi_position_step(at, gwi_beside(diagonal, 0), steps[0]),
                     2 * gwi_beside(diagonal, 0), true);
    while ((steps[0] > 1 && steps[1] > 1) || gwi_can_move(gwi_cell_at(graph, at), diagonal)) {
        at = gwi_position_step(at, diagonal, 1);
        const uint32_t x = (uint32_t)gwi_position_x(at);
        if (gwi_strip_of(graph, false, (uint32_t)gwi_position_y(at), x)->stops >> x % GWI_STRIP & 1)
            return note_stop(next, at, 2 * diagonal, true);
        GWI_UNROLL(2)
        for (int side = 0; side < 2; side++) {
            const int straight = gwi_beside(diagonal, side);
            steps[side] = gwi_steps_to_stop(graph, at, straight);
            next = note_stop(next, gwi_position_step(at, straight, steps[side]),
                             2 * diagonal + 2 * side - 1, steps[side] < shortest[side]);
            shortest[side] = GWI_MIN(shortest[side], steps[side]);
        }
    }
    return next;
}

// A stop that is off the map is read as the end, which is no corner if it has cast rays.
static uint32_t keep_corners(const gwi_corner_graph *graph, gwi_connector *stops, uint32_t count,
                             gwi_position end) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const gwi_connector stop = stops[i];
        const bool inside = (gwi_position_x(stop.position) < graph->pitch) &
                            (gwi_position_y(stop.position) < graph->rows);
        const gwi_position position = inside ? stop.position : end;
        const uint32_t bits = graph->corner_bits[gwi_corner_strip(graph, position)];
        stops[kept] =
            (gwi_connector){{gwi_corner_at(graph, position), stop.edge.length}, position, 0};
        kept += bits >> gwi_position_x(position) % GWI_STRIP & 1;
    }
    return kept;
}

// With the directions constant in each copy of the walk, a step takes a few instructions.
GWI_FLATTEN gw_status gwi_find_connectors(gwi_allocator *allocator, const gwi_corner_graph *graph,
                                          gwi_connectors *connectors, gwi_position end) {
    GWI_ASSERT(connectors->found == 0 && gwi_cell_at(graph, end) != 0);
    // A cell's diagonals have at most twice the shorter side in all, and two rays from each cell.
    const size_t most = 4 * (size_t)GWI_MIN(graph->pitch, graph->rows) + GWI_DIRECTIONS + 1;
    gwi_connector *items =
        gwi_reserve(allocator, connectors->items, connectors->count + most, sizeof *items);
    if (!items)
        return GW_OUT_OF_MEMORY;
    // The compiler can tell that no connector overwrites a copy.
    const gwi_corner_graph own = *graph;
    gwi_connector *first = items + connectors->count;
    gwi_connector *next = first;
    if (gwi_is_corner(gwi_cell_at(&own, end))) {
        next = note_stop(next, end, 0, true);
    } else {
        GWI_UNROLL(4)
        for (int diagonal = GWI_NORTH_EAST; diagonal < GWI_DIRECTIONS; diagonal += 2)
            next = walk_diagonal(&own, next, end, diagonal);
    }
    GWI_ASSERT((size_t)(next - first) < most);
    connectors->items = items;
    connectors->found = keep_corners(&own, first, (uint32_t)(next - first), end);
    gwi_corner_box box = connectors->box;
    for (uint32_t i = 0; i < connectors->found; i++) {
        const int x = gwi_position_x(first[i].position);
        const int y = gwi_position_y(first[i].position);
        box = (gwi_corner_box){GWI_MIN(box.left, x), GWI_MIN(box.top, y), GWI_MAX(box.right, x),
                               GWI_MAX(box.bottom, y)};
    }
    connectors->box = box;
    return GW_OK;
}

GWI_FLATTEN void gwi_finish_connectors(const gwi_corner_graph *graph, gwi_connectors *connectors,
                                       gwi_position end, uint32_t target, gwi_corner_box others,
                                       gwi_position other) {
    gwi_connector *found = connectors->items + connectors->count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < connectors->found; i++) {
        const gwi_connector connector = found[i];
        const int x = gwi_position_x(connector.position);
        const int y = gwi_position_y(connector.position);
        const bool shared =
            (x >= others.left) & (x <= others.right) & (y >= others.top) & (y <= others.bottom);
        const bool onward =
            graph->sectors[connector.edge.arc].leading_on >> connector.edge.length & 1;
        found[kept] = connector;
        kept += onward | shared | (connector.position == end);
    }
    for (uint32_t i = 0; i < kept; i++)
        gwi_prefetch(graph->cells +
                     (size_t)gwi_position_y(found[i].position) * (size_t)graph->pitch +
                     gwi_position_x(found[i].position));
    for (uint32_t i = 0; i < kept; i++) {
        const gwi_position position = found[i].position;
        const gwi_connector connector = {
            gwi_edge_along(graph, gwi_leg_between(end, position), position), position, target};
        connectors->items[connectors->count] = connector;
        connectors->count += gwi_connector_leads_on(graph, connector, other);
    }
    connectors->found = 0;
}

// The parts of a query on the corner graph that host and device share.
//
// A query connects its ends to the corners in their direct reach, and finds the cheapest pair of
// connectors by the table or by a search. The search is A* in bands: it expands, in any order, all
// the corners whose f is under a threshold, and then raises that. So it ends with the exact cost of
// every corner on every shortest path, which is what the table gives. The path is traced back
// through those costs, and is the same whichever found them.
#ifndef GWI_RULES_CORNER_QUERY_H
#define GWI_RULES_CORNER_QUERY_H

#include "corner_table.h"

enum {
    GWI_FAR_BYTE = 0x7F,
    GWI_FAR = 0x7F7F7F7F,     // The cost of an unreached corner. Two such add without wrapping.
    GWI_CEILING = 0x7C000000, // A search that needs a higher cost is refused.
    // Landmarks and tables keep to half that, so an estimate is only this high across a gap between
    // regions.
    GWI_TABLE_CEILING = GWI_CEILING / 2,
    GWI_SEPARATED = 1 << 30
};

// ---- Connectors

typedef struct GWI_ALIGNED(16) gwi_connector {
    gwi_edge edge; // From the end to the corner.
    gwi_position position;
    uint32_t target; // Which target's connector it is.
} gwi_connector;

// Whether a step of the diagonal-first way along a leg is legal. If all are, it is a shortest path.
GWI_INLINE bool gwi_leg_step_open(const gwi_corner_graph *graph, gwi_position from, gwi_leg leg,
                                  int step) {
    const bool bent = step >= leg.diagonal_steps;
    const gwi_position bend =
        gwi_position_step(from, leg.diagonal, bent ? leg.diagonal_steps : step);
    const gwi_position at =
        gwi_position_step(bend, leg.straight, bent ? step - leg.diagonal_steps : 0);
    return gwi_can_move(gwi_cell_at(graph, at), bent ? leg.straight : leg.diagonal);
}

// Whether a shortest path could go on from a connector, to another corner or to the query's other
// end. Most corners of a slanted wall fail this. With several other ends, give GWI_NOWHERE.
GWI_INLINE bool gwi_connector_leads_on(const gwi_corner_graph *graph, gwi_connector connector,
                                       gwi_position other) {
    if (other == GWI_NOWHERE || other == connector.position ||
        gwi_arc_has_exits(graph, connector.edge.arc))
        return true;
    const int sector = gwi_leg_sector(gwi_leg_between(connector.position, other));
    const uint32_t cell = gwi_cell_at(graph, connector.position);
    return gwi_arc_allows(connector.edge.arc, sector) && gwi_can_move(cell, sector / 2) &&
           gwi_can_move(cell, (sector + 1) / 2 % GWI_DIRECTIONS);
}

// How a query ends. The lowest is the answer: the cheapest, then the first target, then the
// position.
typedef struct gwi_arrival {
    uint32_t cost, target;
    gwi_position position; // The last corner. GWI_NOWHERE if the target is in a clear line.
    gwi_arc arc;           // On from there, towards the source.
} gwi_arrival;

GWI_INLINE gwi_arrival gwi_direct_arrival(uint32_t cost, uint32_t target) {
    const gwi_arrival arrival = {cost, target, GWI_NOWHERE, 0};
    return arrival;
}

GWI_INLINE gwi_arrival gwi_arrival_by(gwi_connector connector, uint32_t corner_cost) {
    const gwi_arrival arrival = {corner_cost + connector.edge.length, connector.target,
                                 connector.position, connector.edge.arc};
    return arrival;
}

GWI_INLINE gwi_arrival gwi_better_arrival(gwi_arrival a, gwi_arrival b) {
    if (a.cost != b.cost)
        return a.cost < b.cost ? a : b;
    if (a.target != b.target)
        return a.target < b.target ? a : b;
    return a.position < b.position ? a : b;
}

// ---- Landmarks (Goldberg and Harrelson, 2005)

// Landmarks are spread round the edge of the map, where most paths point towards or away from one.
GWI_INLINE uint32_t gwi_landmark_corner(const gwi_corner_graph *graph, int landmark, int count) {
    const int per_side = count / 4;
    const int side = landmark / per_side;
    const int along = side < 2 ? landmark % per_side : per_side - landmark % per_side;
    const int across = side == 1 || side == 2 ? per_side : 0;
    const gwi_position ideal =
        gwi_position_at(graph->pitch * (side % 2 ? across : along) / per_side,
                        graph->rows * (side % 2 ? along : across) / per_side);
    const uint32_t stride = graph->count / 4096 + 1;
    uint32_t nearest = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t corner = 0; corner < graph->count; corner += stride) {
        const uint32_t length = gwi_leg_length(gwi_leg_between(ideal, graph->positions[corner]));
        nearest = length < least ? corner : nearest;
        least = length < least ? length : least;
    }
    return nearest;
}

// ---- Bands

// A corner that waits to be expanded. It is stale if the corner has since got cheaper.
typedef struct gwi_visit {
    gwi_arc arc;
    uint32_t cost, f;
} gwi_visit;

typedef struct gwi_cost_band {
    uint32_t threshold, width;
    uint32_t expanded; // Since the threshold was last raised.
} gwi_cost_band;

GWI_INLINE gwi_cost_band gwi_first_band(uint32_t lowest_f) {
    const gwi_cost_band band = {lowest_f, GWI_STRAIGHT / 2, 0};
    return band;
}

// Each band costs a pass over the deferred visits, and a wide one expands corners too early. So the
// width follows the work: at least `least` corners a band, and enough to repay the pass.
GWI_INLINE gwi_cost_band gwi_next_band(gwi_cost_band band, uint32_t deferred, uint32_t least,
                                       uint32_t bound) {
    const uint32_t wanted = least + deferred / 8;
    uint32_t width = band.width;
    if (band.expanded < wanted && width < GWI_CEILING / 2)
        width += width / 2;
    else if (band.expanded > 2 * wanted && width > GWI_STRAIGHT / 2)
        width -= width / 3;
    const bool last = band.threshold >= bound || bound - band.threshold < width;
    const gwi_cost_band next = {last ? bound : band.threshold + width, width, 0};
    return next;
}

// ---- Waypoints

// Follows a path from its target back to its source, and notes where it turns.
typedef struct gwi_tracer {
    gwi_position at;
    gwi_position heading; // One step, as the difference of two positions. 0 at first.
    uint32_t count;       // Of waypoints, with those for which there was no space.
    uint32_t diagonal_steps;
} gwi_tracer;

GWI_INLINE gwi_tracer gwi_begin_tracer(gwi_position target) {
    const gwi_tracer tracer = {target, 0, 0, 0};
    return tracer;
}

// The position is written even if it is not wanted, since no branch could predict that.
GWI_INLINE void gwi_note_waypoint(gwi_tracer *tracer, gwi_position position, bool wanted,
                                  gwi_position *turn_list, uint32_t capacity) {
    if (tracer->count < capacity)
        turn_list[tracer->count] = position;
    tracer->count += wanted;
}

// Adds at most two waypoints. Along an edge either run may come first, so the tracer keeps its
// heading if it can. A first leg starts straight: seen from the source, it is the diagonal-first
// line.
GWI_INLINE void gwi_trace_leg(gwi_tracer *tracer, gwi_position to, gwi_position *turn_list,
                              uint32_t capacity) {
    const gwi_position at = tracer->at;
    const int dx = gwi_position_x(to) - gwi_position_x(at);
    const int dy = gwi_position_y(to) - gwi_position_y(at);
    const int sideways = 1 - 2 * (dx < 0);
    const int upright = 1 - 2 * (dy < 0);
    const uint32_t across = (uint32_t)(dx * sideways);
    const uint32_t down = (uint32_t)(dy * upright);
    const uint32_t diagonal_steps = across < down ? across : down;
    const gwi_position diagonal = (uint32_t)(upright * 0x10000 + sideways);
    const gwi_position straight = (uint32_t)(across < down ? upright * 0x10000 : sideways);
    const gwi_position diagonal_run = diagonal_steps * diagonal;

    const bool early = tracer->heading == diagonal;
    const bool goes_straight = across != down;
    const bool ends_diagonal = (diagonal_steps > 0) & !early;
    gwi_note_waypoint(tracer, at + early * diagonal_run,
                      goes_straight & (tracer->heading != straight), turn_list, capacity);
    gwi_note_waypoint(tracer, to - diagonal_run, ends_diagonal, turn_list, capacity);
    tracer->heading += goes_straight * (straight - tracer->heading);
    tracer->heading += ends_diagonal * (diagonal - tracer->heading);
    tracer->at = to;
    tracer->diagonal_steps += diagonal_steps;
}

#endif

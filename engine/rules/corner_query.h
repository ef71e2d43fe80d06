// The parts of a query on the corner graph that host and device share.
//
// A query links its ends to the corners in their direct reach, and finds the cheapest pair of links
// by the full table or by a search. The search is A* in bands: it expands, in any order, all the
// corners whose f is under a threshold, and then raises that. So it ends with the exact cost of
// every corner on every shortest path, which is what the table gives. The path is traced back
// through those costs, and is the same whichever found them.
#ifndef GWI_RULES_CORNER_QUERY_H
#define GWI_RULES_CORNER_QUERY_H

#include "corner_graph.h"

enum {
    GWI_FAR_BYTE = 0x7F,
    GWI_FAR = 0x7F7F7F7F,     // The cost of an unreached corner. Two such add without wrapping.
    GWI_CEILING = 0x7C000000, // A search that needs a higher cost is refused.
    // A distance table keeps to half that, so an estimate is only this high across a gap between
    // regions.
    GWI_TABLE_CEILING = GWI_CEILING / 2,
    GWI_SEPARATED = 1 << 30,
    GWI_MOST_LANDMARKS = 64,
    GWI_ACTIVE_LANDMARKS = 4 // The landmarks that one search consults.
};

// A distance table holds the costs from some source corners to every corner, one source after
// another. The sources are a few landmarks or, in the full table, all the corners.
typedef enum gwi_table_kind { GWI_NO_TABLE, GWI_LANDMARK_TABLE, GWI_FULL_TABLE } gwi_table_kind;

typedef struct gwi_distance_table {
    gwi_table_kind kind;
    uint32_t *costs;
} gwi_distance_table;

// Each landmark costs a flood, so a huge graph makes do with fewer.
GWI_INLINE uint32_t gwi_landmark_count(uint32_t corners) {
    return GWI_MOST_LANDMARKS / (corners < 1U << 17 ? 1U : corners < 1U << 18 ? 2U : 4U);
}

GWI_INLINE uint32_t gwi_table_sources(gwi_table_kind kind, uint32_t corners) {
    return kind == GWI_FULL_TABLE       ? corners
           : kind == GWI_LANDMARK_TABLE ? gwi_landmark_count(corners)
                                        : 0U;
}

// ---- Links

typedef struct GWI_ALIGNED(16) gwi_link {
    gwi_edge edge; // From the end to the corner.
    gwi_position position;
    uint32_t target; // Which target's link it is.
} gwi_link;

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

// Whether a shortest path could go on from a link, to another corner or to the query's other end.
// Most corners of a slanted wall fail this. With several other ends, give GWI_NOWHERE.
GWI_INLINE bool gwi_link_leads_on(const gwi_corner_graph *graph, gwi_link link,
                                  gwi_position other) {
    if (other == GWI_NOWHERE || other == link.position || gwi_arc_exits(graph, link.edge.arc).count)
        return true;
    const int sector = gwi_leg_sector(gwi_leg_between(link.position, other));
    const uint32_t cell = gwi_cell_at(graph, link.position);
    return gwi_arc_allows(link.edge.arc, sector) && gwi_can_move(cell, sector / 2) &&
           gwi_can_move(cell, (sector + 1) / 2 % GWI_DIRECTIONS);
}

// The cost to a corner through the best of the source's links.
GWI_INLINE uint32_t gwi_table_cost(const uint32_t *table, uint32_t corners, const gwi_link *links,
                                   uint32_t count, uint32_t corner) {
    uint32_t best = GWI_FAR;
    for (uint32_t i = 0; i < count; i++) {
        const gwi_edge edge = links[i].edge;
        const uint32_t cost =
            edge.length + table[(size_t)gwi_arc_corner(edge.arc) * corners + corner];
        best = cost < best ? cost : best;
    }
    return best;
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

GWI_INLINE gwi_arrival gwi_arrival_by(gwi_link link, uint32_t corner_cost) {
    const gwi_arrival arrival = {corner_cost + link.edge.length, link.target, link.position,
                                 link.edge.arc};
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
GWI_INLINE uint32_t gwi_landmark_corner(const gwi_corner_graph *graph, int landmark) {
    const int per_side = (int)gwi_landmark_count(graph->count) / 4;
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

// The corner that is a table's source of that index.
GWI_INLINE uint32_t gwi_table_source(const gwi_corner_graph *graph, gwi_table_kind kind,
                                     uint32_t index) {
    return kind == GWI_FULL_TABLE ? index : gwi_landmark_corner(graph, (int)index);
}

// The costs from one landmark between which all the targets lie.
typedef struct gwi_landmark_range {
    uint32_t offset; // Of the landmark's costs in the table.
    int32_t nearest, farthest;
} gwi_landmark_range;

GWI_INLINE gwi_landmark_range gwi_measure_landmark(const uint32_t *costs, uint32_t offset,
                                                   const gwi_link *links, uint32_t count) {
    gwi_landmark_range range = {offset, GWI_FAR, 0};
    for (uint32_t i = 0; i < count; i++) {
        const int32_t cost = (int32_t)costs[offset + gwi_arc_corner(links[i].edge.arc)];
        const int32_t length = (int32_t)links[i].edge.length;
        range.nearest = cost < range.nearest - length ? cost + length : range.nearest;
        range.farthest = cost - length > range.farthest ? cost - length : range.farthest;
    }
    return range;
}

// Raises a lower bound on the cost from a corner to the targets, by the triangle inequality.
GWI_INLINE uint32_t gwi_raise_estimate(const uint32_t *costs, gwi_landmark_range range,
                                       uint32_t corner, uint32_t estimate) {
    const int32_t cost = (int32_t)costs[range.offset + corner];
    const int32_t before = range.nearest - cost;
    const int32_t beyond = cost - range.farthest;
    const int32_t gap = before > beyond ? before : beyond;
    return gap > (int32_t)estimate ? (uint32_t)gap : estimate;
}

// The lower bound that a landmark puts on the whole path. A search consults those with the highest.
GWI_INLINE uint32_t gwi_landmark_path_bound(const uint32_t *costs, gwi_landmark_range range,
                                            const gwi_link *links, uint32_t count) {
    uint32_t worth = GWI_FAR;
    for (uint32_t i = 0; i < count; i++) {
        const gwi_edge edge = links[i].edge;
        const uint32_t bound =
            edge.length + gwi_raise_estimate(costs, range, gwi_arc_corner(edge.arc), 0);
        worth = bound < worth ? bound : worth;
    }
    return worth;
}

// ---- Bands

// A corner that waits to be expanded. It is stale if the corner has since got cheaper.
typedef struct gwi_visit {
    gwi_arc arc;
    uint32_t cost, f;
} gwi_visit;

typedef struct gwi_band {
    uint32_t threshold, width;
    uint32_t expanded; // Since the threshold was last raised.
} gwi_band;

GWI_INLINE gwi_band gwi_first_band(uint32_t lowest_f) {
    const gwi_band band = {lowest_f, GWI_STRAIGHT / 2, 0};
    return band;
}

// Each band costs a pass over the deferred visits, and a wide one expands corners too early. So the
// width follows the work: at least `least` corners a band, and enough to repay the pass.
GWI_INLINE gwi_band gwi_next_band(gwi_band band, uint32_t deferred, uint32_t least,
                                  uint32_t bound) {
    const uint32_t wanted = least + deferred / 8;
    uint32_t width = band.width;
    if (band.expanded < wanted && width < GWI_CEILING / 2)
        width += width / 2;
    else if (band.expanded > 2 * wanted && width > GWI_STRAIGHT / 2)
        width -= width / 3;
    const bool last = band.threshold >= bound || bound - band.threshold < width;
    const gwi_band next = {last ? bound : band.threshold + width, width, 0};
    return next;
}

// ---- Waypoints

// Follows a path from its target back to its source, and notes where it turns.
typedef struct gwi_tracer {
    gwi_position at;
    int heading;
    uint32_t count; // Of waypoints, with those for which there was no space.
    uint32_t diagonal_steps;
} gwi_tracer;

GWI_INLINE gwi_tracer gwi_begin_tracer(gwi_position target) {
    const gwi_tracer tracer = {target, GWI_DIRECTIONS, 0, 0};
    return tracer;
}

GWI_INLINE void gwi_note_waypoint(gwi_tracer *tracer, gwi_position position,
                                  gwi_position *turn_list, uint32_t capacity) {
    if (tracer->count < capacity)
        turn_list[tracer->count] = position;
    tracer->count++;
}

GWI_INLINE void gwi_note_heading(gwi_tracer *tracer, gwi_position position, int heading,
                                 gwi_position *turn_list, uint32_t capacity) {
    if (heading != tracer->heading)
        gwi_note_waypoint(tracer, position, turn_list, capacity);
    tracer->heading = heading;
}

// Adds at most two waypoints. Along an edge either run may come first, so the tracer keeps its
// heading if it can. A first leg starts straight: seen from the source, it is the diagonal-first
// line.
GWI_INLINE void gwi_trace_leg(gwi_tracer *tracer, gwi_position to, gwi_position *turn_list,
                              uint32_t capacity) {
    const gwi_leg leg = gwi_leg_between(tracer->at, to);
    const bool early = tracer->heading == leg.diagonal;
    const gwi_position bend =
        early ? gwi_position_step(to, leg.straight, -leg.straight_steps) : tracer->at;
    if (leg.straight_steps > 0)
        gwi_note_heading(tracer, bend, leg.straight, turn_list, capacity);
    if (leg.diagonal_steps > 0 && !early)
        gwi_note_heading(tracer, gwi_position_step(bend, leg.straight, leg.straight_steps),
                         leg.diagonal, turn_list, capacity);
    tracer->at = to;
    tracer->diagonal_steps += (uint32_t)leg.diagonal_steps;
}

#endif

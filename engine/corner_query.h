// The parts of a query on the corner graph that host and device share.
//
// A query links its ends to the corners in their direct reach, and finds the cheapest pair of links
// by a table or by a search. The search is A* in bands: it expands, in any order, all the corners
// whose f is under a threshold, and then raises that. So it ends with the exact cost of every
// corner on every shortest path, which is what the table gives. The path is traced back through
// those costs, and is the same whichever index found them.
#ifndef GWI_CORNER_QUERY_H
#define GWI_CORNER_QUERY_H

#include "corner_graph.h"

enum {
    GWI_FAR_BYTE = 0x7F,
    GWI_FAR = 0x7F7F7F7F,     // The cost of an unreached corner. Two such add without wrapping.
    GWI_CEILING = 0x7C000000, // A search that needs a higher cost is refused.
    // A guide keeps to half that, so an estimate is only this high across a gap between regions.
    GWI_GUIDE_CEILING = GWI_CEILING / 2,
    GWI_SEPARATED = 1 << 30,
    GWI_MOST_LANDMARKS = 64,
    GWI_BEARINGS = 4 // The landmarks that one search consults.
};

// A guide holds rows of costs to every corner: from each landmark, or from every corner.
typedef enum gwi_guide_kind { GWI_NO_GUIDE, GWI_LANDMARK_GUIDE, GWI_TABLE_GUIDE } gwi_guide_kind;

typedef struct gwi_guide {
    gwi_guide_kind kind;
    uint32_t *costs;
} gwi_guide;

// Each landmark costs a flood, so a huge graph makes do with fewer.
GWI_INLINE uint32_t gwi_landmark_count(uint32_t corners) {
    return GWI_MOST_LANDMARKS / (corners < 1U << 17 ? 1U : corners < 1U << 18 ? 2U : 4U);
}

GWI_INLINE uint32_t gwi_guide_rows(gwi_guide_kind kind, uint32_t corners) {
    return kind == GWI_TABLE_GUIDE      ? corners
           : kind == GWI_LANDMARK_GUIDE ? gwi_landmark_count(corners)
                                        : 0U;
}

// ---- Links

typedef struct __attribute__((aligned(16))) gwi_link {
    gwi_edge edge; // From the end to the corner.
    gwi_place place;
    uint32_t target; // Which target's link it is.
} gwi_link;

// Whether a step of the diagonal-first way along a leg is legal. If all are, it is a shortest path.
GWI_INLINE bool gwi_leg_step_open(const gwi_corner_graph *graph, gwi_place from, gwi_leg leg,
                                  int step) {
    const bool bent = step >= leg.diagonal_steps;
    const gwi_place bend = gwi_place_step(from, leg.diagonal, bent ? leg.diagonal_steps : step);
    const gwi_place at = gwi_place_step(bend, leg.straight, bent ? step - leg.diagonal_steps : 0);
    return gwi_can_move(gwi_cell_at(graph, at), bent ? leg.straight : leg.diagonal);
}

// Whether a shortest path could go on from a link, to another corner or to the query's other end.
// Most corners of a slanted wall fail this. With several other ends, give GWI_NOWHERE.
GWI_INLINE bool gwi_link_leads_on(const gwi_corner_graph *graph, gwi_link link, gwi_place other) {
    if (other == GWI_NOWHERE || other == link.place || gwi_way_exits(graph, link.edge.way).count)
        return true;
    const int sector = gwi_leg_sector(gwi_leg_between(link.place, other));
    const uint32_t cell = gwi_cell_at(graph, link.place);
    return gwi_way_allows(link.edge.way, sector) && gwi_can_move(cell, sector / 2) &&
           gwi_can_move(cell, (sector + 1) / 2 % GWI_DIRECTIONS);
}

// The cost to a corner through the best of the source's links.
GWI_INLINE uint32_t gwi_table_cost(const uint32_t *table, uint32_t corners, const gwi_link *links,
                                   uint32_t count, uint32_t corner) {
    uint32_t best = GWI_FAR;
    for (uint32_t i = 0; i < count; i++) {
        const gwi_edge edge = links[i].edge;
        const uint32_t cost =
            edge.length + table[(size_t)gwi_way_corner(edge.way) * corners + corner];
        best = cost < best ? cost : best;
    }
    return best;
}

// How a query ends. The lowest is the answer: the cheapest, then the first target, then the place.
typedef struct gwi_arrival {
    uint32_t cost, target;
    gwi_place place; // The last corner. GWI_NOWHERE if the target is in a clear line.
    gwi_way way;     // On from there, towards the source.
} gwi_arrival;

GWI_INLINE gwi_arrival gwi_direct_arrival(uint32_t cost, uint32_t target) {
    const gwi_arrival arrival = {cost, target, GWI_NOWHERE, 0};
    return arrival;
}

GWI_INLINE gwi_arrival gwi_arrival_by(gwi_link link, uint32_t corner_cost) {
    const gwi_arrival arrival = {corner_cost + link.edge.length, link.target, link.place,
                                 link.edge.way};
    return arrival;
}

GWI_INLINE gwi_arrival gwi_better_arrival(gwi_arrival a, gwi_arrival b) {
    if (a.cost != b.cost)
        return a.cost < b.cost ? a : b;
    if (a.target != b.target)
        return a.target < b.target ? a : b;
    return a.place < b.place ? a : b;
}

// ---- Landmarks (Goldberg and Harrelson, 2005)

// Landmarks are spread round the edge of the map, where most paths point towards or away from one.
GWI_INLINE uint32_t gwi_landmark_corner(const gwi_corner_graph *graph, int landmark) {
    const int per_side = (int)gwi_landmark_count(graph->count) / 4;
    const int side = landmark / per_side;
    const int along = side < 2 ? landmark % per_side : per_side - landmark % per_side;
    const int across = side == 1 || side == 2 ? per_side : 0;
    const gwi_place ideal = gwi_place_at(graph->pitch * (side % 2 ? across : along) / per_side,
                                         graph->rows * (side % 2 ? along : across) / per_side);
    const uint32_t stride = graph->count / 4096 + 1;
    uint32_t nearest = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t corner = 0; corner < graph->count; corner += stride) {
        const uint32_t length = gwi_leg_length(gwi_leg_between(ideal, graph->places[corner]));
        nearest = length < least ? corner : nearest;
        least = length < least ? length : least;
    }
    return nearest;
}

// The corner from which a guide's row is measured.
GWI_INLINE uint32_t gwi_row_source(const gwi_corner_graph *graph, gwi_guide_kind kind,
                                   uint32_t row) {
    return kind == GWI_TABLE_GUIDE ? row : gwi_landmark_corner(graph, (int)row);
}

// Where the targets lie in one landmark's row.
typedef struct gwi_bearing {
    uint32_t row; // The offset of the row.
    int32_t nearest, farthest;
} gwi_bearing;

GWI_INLINE gwi_bearing gwi_take_bearing(const uint32_t *costs, uint32_t row, const gwi_link *links,
                                        uint32_t count) {
    gwi_bearing bearing = {row, GWI_FAR, 0};
    for (uint32_t i = 0; i < count; i++) {
        const int32_t cost = (int32_t)costs[row + gwi_way_corner(links[i].edge.way)];
        const int32_t length = (int32_t)links[i].edge.length;
        bearing.nearest = cost < bearing.nearest - length ? cost + length : bearing.nearest;
        bearing.farthest = cost - length > bearing.farthest ? cost - length : bearing.farthest;
    }
    return bearing;
}

// Raises a lower bound on the cost from a corner to the targets, by the triangle inequality.
GWI_INLINE uint32_t gwi_raise_estimate(const uint32_t *costs, gwi_bearing bearing, uint32_t corner,
                                       uint32_t estimate) {
    const int32_t cost = (int32_t)costs[bearing.row + corner];
    const int32_t before = bearing.nearest - cost;
    const int32_t beyond = cost - bearing.farthest;
    const int32_t gap = before > beyond ? before : beyond;
    return gap > (int32_t)estimate ? (uint32_t)gap : estimate;
}

// The bound that a bearing puts on the whole path. The highest make the best guides.
GWI_INLINE uint32_t gwi_bearing_worth(const uint32_t *costs, gwi_bearing bearing,
                                      const gwi_link *links, uint32_t count) {
    uint32_t worth = GWI_FAR;
    for (uint32_t i = 0; i < count; i++) {
        const gwi_edge edge = links[i].edge;
        const uint32_t bound =
            edge.length + gwi_raise_estimate(costs, bearing, gwi_way_corner(edge.way), 0);
        worth = bound < worth ? bound : worth;
    }
    return worth;
}

// ---- Bands

// A corner that waits to be expanded. It is stale if the corner has since got cheaper.
typedef struct gwi_visit {
    gwi_way way;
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

// Draws a path from its target back to its source, and notes where it turns.
typedef struct gwi_pen {
    gwi_place at;
    int heading;
    uint32_t count; // Of waypoints, with those for which there was no room.
    uint32_t diagonal_steps;
} gwi_pen;

GWI_INLINE gwi_pen gwi_lower_pen(gwi_place target) {
    const gwi_pen pen = {target, GWI_DIRECTIONS, 0, 0};
    return pen;
}

GWI_INLINE void gwi_note_waypoint(gwi_pen *pen, gwi_place place, gwi_place *trail, uint32_t room) {
    if (pen->count < room)
        trail[pen->count] = place;
    pen->count++;
}

GWI_INLINE void gwi_turn_pen(gwi_pen *pen, gwi_place place, int heading, gwi_place *trail,
                             uint32_t room) {
    if (heading != pen->heading)
        gwi_note_waypoint(pen, place, trail, room);
    pen->heading = heading;
}

// Adds at most two waypoints. Along an edge either run may come first, so the pen keeps its heading
// if it can. A first leg starts straight: seen from the source, it is the diagonal-first line.
GWI_INLINE void gwi_draw_leg(gwi_pen *pen, gwi_place to, gwi_place *trail, uint32_t room) {
    const gwi_leg leg = gwi_leg_between(pen->at, to);
    const bool early = pen->heading == leg.diagonal;
    const gwi_place bend = early ? gwi_place_step(to, leg.straight, -leg.straight_steps) : pen->at;
    if (leg.straight_steps > 0)
        gwi_turn_pen(pen, bend, leg.straight, trail, room);
    if (leg.diagonal_steps > 0 && !early)
        gwi_turn_pen(pen, gwi_place_step(bend, leg.straight, leg.straight_steps), leg.diagonal,
                     trail, room);
    pen->at = to;
    pen->diagonal_steps += (uint32_t)leg.diagonal_steps;
}

#endif

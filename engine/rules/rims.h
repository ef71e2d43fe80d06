// The tiles of 16 by 16 cells that the CPU and single warps sweep, and landmarks on their rims.
//
// A tile's rim is its four edges: north, east, south and west, each from its lowest x or y. A
// corner cell lies in two of them. The costs on the rims are all that one tile needs to know of
// another.
#ifndef GWI_RULES_RIMS_H
#define GWI_RULES_RIMS_H

#include "steps.h"

enum {
    GWI_SMALL_TILE = 16,
    GWI_EDGES = 4, // Edge e faces direction 2e.
    GWI_RIM = GWI_EDGES * GWI_SMALL_TILE,
    // An unreached cell's cost is this byte throughout. Two such costs add up to less than 2^31.
    GWI_NO_COST_BYTE = 0x3F,
    GWI_NO_NARROW_COST = 0x3F3F3F3F
};

// Narrow costs are exact below this, on a layer with that dearest step.
GWI_INLINE uint32_t gwi_narrow_horizon(uint64_t dearest_step) {
    return dearest_step < GWI_DEAREST_NARROW_PART ? (uint32_t)GWI_NO_NARROW_COST
                                                  : (uint32_t)GWI_DEAREST_NARROW_PART;
}

// A step from a narrow cost as high as this may be dropped, or the cost itself be wrong. A capped
// step is never dropped: it leads to a cost that lies past the horizon, and yet is not unreached.
GWI_INLINE uint32_t gwi_narrow_ledge(uint64_t dearest_step) {
    return dearest_step < GWI_DEAREST_NARROW_PART ? GWI_NO_NARROW_COST - (uint32_t)dearest_step
                                                  : (uint32_t)GWI_DEAREST_NARROW_PART;
}

// A blend of a step that has been capped would be wrong.
GWI_INLINE bool gwi_blends_need_wide(const gwi_steps *steps, uint64_t dearest_step) {
    return steps->any_angle && dearest_step >= GWI_DEAREST_NARROW_PART;
}

GWI_INLINE int gwi_small_tiles(int cells) {
    return (cells + GWI_SMALL_TILE - 1) / GWI_SMALL_TILE;
}

// Where the rim of a cell's tile starts, in an array of all the rims of a map that wide.
GWI_INLINE size_t gwi_rim_index(int width, gw_point cell) {
    const uint32_t tile = (uint32_t)cell.y / GWI_SMALL_TILE * (uint32_t)gwi_small_tiles(width) +
                          (uint32_t)cell.x / GWI_SMALL_TILE;
    return (size_t)tile * GWI_RIM;
}

// The cell at some index of a rim, from the tile's top left.
GWI_INLINE gw_point gwi_rim_cell(int index) {
    const int edge = index / GWI_SMALL_TILE, along = index % GWI_SMALL_TILE;
    const int across = edge == 1 || edge == 2 ? GWI_SMALL_TILE - 1 : 0;
    const gw_point cell = {edge % 2 ? across : along, edge % 2 ? along : across};
    return cell;
}

// ---- Landmarks (Goldberg and Harrelson, 2005)
//
// A landmark's table has a number for each cell of every rim, tile by tile in rows. An even table
// starts as the costs to its landmark, and those are its potentials. An odd one starts as the costs
// from its landmark, and its potentials are their complements. All that matters is that no path
// costs less than the potential falls along it, which stays true when an edit raises a cost.
//
// A path from outside a target's tile enters it for the last time at some cell of its rim. So the
// path costs at least the potential at its start less an offset: the highest, over that rim, of a
// cell's potential less its cost to the target within the tile. The ends of links count as rims.
//
// Potentials always have 32 bits. So on a fine layer they are in a coarser unit of their own, in
// which every step is rounded down. That also lets them outlive a change of the layer's unit.

enum { GWI_MOST_GRID_LANDMARKS = 32, GWI_CHOSEN_LANDMARKS = 6 };

GWI_INLINE int32_t gwi_potential(uint32_t stored, int table_number) {
    return (int32_t)stored ^ -(table_number & 1);
}

// A layer's tables, on the host or on the device. Those that are not ready are null.
typedef struct gwi_landmark_tables {
    const uint32_t *items[GWI_MOST_GRID_LANDMARKS];
    gwi_steps steps; // In the tables' unit. Its weights are the host's.
    float scale;     // Turns a bound into the layer's unit.
} gwi_landmark_tables;

// The tables that one search consults, which are of both kinds by turns if it has the choice.
typedef struct gwi_chosen_landmarks {
    int32_t count;
    float scale; // As in gwi_landmark_tables.
    int32_t numbers[GWI_CHOSEN_LANDMARKS], offsets[GWI_CHOSEN_LANDMARKS];
    const uint32_t *tables[GWI_CHOSEN_LANDMARKS];
} gwi_chosen_landmarks;

#endif

// The vector code of the CPU's tile search. tile_sweeps_body.h is its one source, which is compiled
// for each kind of vector, with 32-bit costs and with 64-bit ones.
#ifndef GWI_TILES_TILE_SWEEPS_H
#define GWI_TILES_TILE_SWEEPS_H

#include "engine/rules/rims.h"
#include "engine/search/strategy.h"

enum {
    GWI_NEIGHBOURHOOD = 9, // A tile and its neighbours, row by row.
    GWI_ITSELF = 4,
    GWI_FROM_INSIDE = GWI_EDGES,
    // At any angle a frame comes just before each rim. It has the costs of the cells round the
    // tile: a line for each edge, with the corners at both ends, and padding to whole cache lines.
    GWI_FRAME_LINE = GWI_SMALL_TILE + 2,
    GWI_FRAME = (GWI_EDGES + 1) * GWI_SMALL_TILE,
    GWI_EXPORT_COLUMNS = 256,
    GWI_EXPORT_PITCH = GWI_EXPORT_COLUMNS + 2 * GWI_SMALL_TILE
};

// One visit to a tile. Costs and rims are arrays of uint32_t, or of uint64_t in a wide search.
typedef struct gwi_tile_visit {
    // These hold for the whole search.
    const gwi_layer *layer;
    const gwi_cell *cells; // Their bits say from which neighbours the search may come to each.
    gwi_steps steps;
    bool backward;
    gwi_payer payer;
    gwi_heuristic heuristic;
    gwi_chosen_landmarks landmarks;
    uint64_t brim; // A step from a cell that costs this much may be too dear for the costs' type.

    gw_point origin;
    uint64_t bound; // A neighbour is woken only by a cell whose f is at most this.
    void *costs;    // Row by row.
    bool is_new;    // The costs are not set yet.
    int entered_by; // The edge that has gained most, or GWI_FROM_INSIDE if the tile has a source.
    // The lowest costs known on each rim, which may be ahead of that tile's costs. Null off the
    // map.
    void *rims[GWI_NEIGHBOURHOOD];

    // The visit sets each neighbour's key: the lowest f among its cells that gained, or
    // GWI_NO_COST.
    uint64_t keys[GWI_NEIGHBOURHOOD];
    bool brims; // It sets this too, if a cost has reached the brim.
} gwi_tile_visit;

// A visit that works a tile's costs out again from its frame, for tile_repair.c.
typedef struct gwi_tile_revisit {
    // Its costs are those to start from, and are left as what the tile had before. Its own rim has
    // a frame before it and the tile's costs after it, and the others only say which tiles there
    // are. Its bound is the field's limit. A neighbour gets a key if it must be visited, and the
    // tile itself if it has cleared a cell that has a way.
    gwi_tile_visit visit;
    bool clears; // A cell that would rise loses its cost instead, and none falls.

    bool changed, rose;
    uint32_t doubted; // A bit for each neighbour that may have relied on a cell that rose.
} gwi_tile_revisit;

// Part of one row of a field. The inputs have a margin of a cell all round, and their rows lie
// GWI_EXPORT_PITCH apart. Any output may be null.
typedef struct gwi_row_export {
    const void *costs;
    const gwi_cell *cells;
    gwi_steps steps; // Its weights are a third such input.
    const gwi_layer *layer;
    ptrdiff_t first; // The first cell's index in the layer.
    bool backward;
    int32_t count;
    gwi_payer payer;
    double unit, base;
    uint64_t limit; // Cells that cost more count as unreached.
    double *doubles;
    float *floats;
    uint8_t *directions;
    size_t pitch; // Of those three.
    bool choices; // As gwi_field_window has it.
} gwi_row_export;

// Whether the sweeps can multiply the cells' bytes by whole lengths, and need not read any floats.
static inline bool gwi_pays_by_bytes(const gwi_layer *layer, const gwi_steps *steps) {
    const gwi_layer_kind *kind = &layer->kind;
    const float straight = steps->straight.units, diagonal = steps->diagonal.units;
    return kind->denominator == 1 && !kind->table && !kind->step_costs && kind->ceiling == 0 &&
           steps->straight.bias == 0.5F && steps->diagonal.bias == 0.5F && diagonal < 1 << 15 &&
           straight == (float)(int)straight && diagonal == (float)(int)diagonal;
}

typedef struct gwi_tile_sweeps {
    size_t cost_bytes;
    // Takes in the tile's rim, lowers its costs until none can fall, and lowers the rims of its own
    // and its neighbours to match.
    void (*visit)(gwi_tile_visit *visit);
    void (*export_row)(const gwi_row_export *row);
    // Reads a tile's frame, rim and costs back from a field. False if one reaches the visit's brim.
    bool (*import_tile)(const gwi_tile_visit *visit, const gwi_field_window *field);
    void (*revisit)(gwi_tile_revisit *job);
} gwi_tile_sweeps;

extern const gwi_tile_sweeps gwi_baseline_sweeps, gwi_avx2_sweeps, gwi_avx512_sweeps;
extern const gwi_tile_sweeps gwi_baseline_wide_sweeps, gwi_avx2_wide_sweeps, gwi_avx512_wide_sweeps;

#endif

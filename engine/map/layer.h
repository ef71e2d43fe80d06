// A layer is a snapshot as one set of rules sees it: a weight and the legal moves of each cell, and
// a list of links. Once it is ready, it never changes while anyone holds it. layer_cache.h has its
// life and its indexes.
#ifndef GWI_MAP_LAYER_H
#define GWI_MAP_LAYER_H

#include "engine/core/base.h"
#include "engine/core/geometry.h"
#include "engine/rules/links.h"
#include "engine/rules/steps.h"
#include "layer_kind.h"

// Counts that say what kind of map this is. Edits keep them exact.
typedef struct gwi_census {
    int64_t weights[GWI_BYTE_VALUES]; // Cells with each low byte; weights[0] is not kept.
    // Of a sample of a fine layer's cells that are not free: how many, and the sum of their
    // weights' bits. Those go nearly as the logarithm, so that a few barriers do not swamp the
    // average.
    int64_t sampled, sampled_bits;
    int64_t open;
    int64_t corridors; // Open cells with at most two legal moves.
    int64_t corners;   // As gwi_is_corner() defines them.
} gwi_census;

// A layer's links, in one block that its copies share. It never changes.
typedef struct gwi_link_set {
    atomic_size_t references;
    gwi_links links;
    const gwi_link *own; // The map's own, as they are listed where they start.
    size_t own_count;
    uint64_t cheapest_own;
    double unit; // Of their costs.
} gwi_link_set;

typedef struct gwi_layer {
    gw_engine *engine;
    gwi_layer_kind kind;
    int32_t width, height;
    int32_t pitch, rows; // The array's size: multiples of GWI_TILE, padded with walls.
    gwi_cell *cells;     // A low byte is 1 where a fine layer has a table or real weights.

    // The same, but a cell's bits say from which neighbours it may be entered. It is `cells` itself
    // unless some step is one-way.
    gwi_cell *entries;

    // The whole map, unless the layer is an excerpt for one short search. An excerpt has only the
    // tiles in this rectangle, with walls all round them, and no links.
    gw_rect ground;

    // If the map wraps, each border cell's legal moves across the sides, which its bits leave out.
    uint8_t *wrap_moves;

    // The rest is set once the layer is ready.
    gwi_scale scale;
    gwi_steps steps;
    gwi_link_set *link_set; // Null if there are no links.
    // Two open cells side by side may have no step between them.
    bool irregular;
    gwi_census census;
    uint32_t lightest, heaviest; // Of the open cells' low bytes; both 1 if there are none.
    // In whole units: bounds on what steps cost, and what a straight one does on average.
    uint64_t cheapest_straight, cheapest_diagonal, dearest_step;
    double average_step;
} gwi_layer;

static inline bool gwi_layer_contains(const gwi_layer *layer, gw_point point) {
    return (uint32_t)point.x < (uint32_t)layer->width &&
           (uint32_t)point.y < (uint32_t)layer->height;
}

static inline ptrdiff_t gwi_layer_offset(const gwi_layer *layer, gw_point point) {
    return (ptrdiff_t)point.y * layer->pitch + point.x;
}

static inline gwi_cell gwi_layer_cell(const gwi_layer *layer, gw_point point) {
    GWI_ASSERT(gwi_layer_contains(layer, point));
    return layer->cells[gwi_layer_offset(layer, point)];
}

// The cells whose bits say from which neighbours a search may come to each.
static inline const gwi_cell *gwi_layer_arrivals(const gwi_layer *layer, bool backward) {
    return backward ? layer->cells : layer->entries;
}

// Those whose bits say to which neighbours it may go on.
static inline const gwi_cell *gwi_layer_departures(const gwi_layer *layer, bool backward) {
    return gwi_layer_arrivals(layer, !backward);
}

static inline bool gwi_has_one_way_steps(const gwi_layer *layer) {
    return layer->entries != layer->cells;
}

static inline size_t gwi_layer_area(const gwi_layer *layer) {
    return (size_t)layer->pitch * (size_t)layer->rows;
}

// Any floats follow the cells, in the layer's own block or in a copy of it.
static inline float *gwi_weights_after(const gwi_layer *layer, gwi_cell *cells) {
    return (float *)(cells + gwi_layer_area(layer));
}

static inline float *gwi_step_costs_after(const gwi_layer *layer, gwi_cell *cells) {
    return gwi_weights_after(layer, cells) + gwi_layer_area(layer);
}

// Points the steps at the floats that follow those cells.
static inline void gwi_place_steps(const gwi_layer *layer, gwi_cell *cells, gwi_steps *steps) {
    steps->weights = layer->scale.fine ? gwi_weights_after(layer, cells) : NULL;
    steps->each = layer->kind.step_costs ? gwi_step_costs_after(layer, cells) : NULL;
    steps->area = (uint32_t)gwi_layer_area(layer);
}

static inline size_t gwi_bytes_per_cell(const gwi_layer *layer) {
    const size_t floats = layer->kind.step_costs ? 1 + GWI_DIRECTIONS : layer->scale.fine;
    return sizeof(gwi_cell) + floats * sizeof(float);
}

static inline size_t gwi_layer_bytes(const gwi_layer *layer) {
    return gwi_layer_area(layer) * gwi_bytes_per_cell(layer);
}

static inline gw_rect gwi_layer_rect(const gwi_layer *layer) {
    const gw_rect whole = {0, 0, layer->width, layer->height};
    return whole;
}

static inline bool gwi_is_excerpt(const gwi_layer *layer) {
    return layer->ground.width < layer->width || layer->ground.height < layer->height;
}

// Brings a point back onto the map across the sides that wrap. It is at most a side before the map.
static inline gw_point gwi_layer_wrap(const gwi_layer *layer, gw_point point) {
    if (layer->kind.wrap & GW_WRAP_X)
        point.x = (point.x + layer->width) % layer->width;
    if (layer->kind.wrap & GW_WRAP_Y)
        point.y = (point.y + layer->height) % layer->height;
    return point;
}

// Border cells are numbered along the top, the bottom, the left and the right. One that lies on
// several sides has the first of its numbers. A map that does not wrap counts none.
static inline size_t gwi_border_length(const gwi_layer *layer) {
    return layer->kind.wrap ? 2 * (size_t)(layer->width + layer->height) : 0;
}

static inline int32_t gwi_border_index(const gwi_layer *layer, gw_point cell) {
    if (cell.y == 0 || cell.y == layer->height - 1)
        return (cell.y ? layer->width : 0) + cell.x;
    return 2 * layer->width + (cell.x ? layer->height : 0) + cell.y;
}

static inline gw_point gwi_border_cell(const gwi_layer *layer, size_t index) {
    const int32_t width = layer->width, height = layer->height, at = (int32_t)index;
    if (at < 2 * width)
        return (gw_point){at % width, at < width ? 0 : height - 1};
    return (gw_point){at < 2 * width + height ? 0 : width - 1, (at - 2 * width) % height};
}

// Null if it has none.
static inline const gwi_links *gwi_layer_links(const gwi_layer *layer) {
    return layer->link_set ? &layer->link_set->links : NULL;
}

// What a search pays to come to a cell from its neighbour in some direction.
static inline uint64_t gwi_cost_from(const gwi_layer *layer, gw_point cell, int direction,
                                     bool backward) {
    return gwi_any_step_cost(&layer->steps, layer->cells,
                             gwi_layer_offset(layer, gwi_step(cell, direction)),
                             gwi_layer_offset(layer, cell), direction, backward);
}

// What the caller is told that a step between two cells costs.
double gwi_real_step_cost(const gwi_layer *layer, gw_point from, gw_point to, int direction);

// Whether a unit may step that way without leaving the map, though perhaps not back.
static inline bool gwi_layer_can_step(const gwi_layer *layer, gw_point from, int direction) {
    return gwi_can_move(gwi_layer_cell(layer, from), direction);
}

// The cheapest link from one cell to another, or null.
const gwi_link *gwi_jump_between(const gwi_layer *layer, gw_point from, gw_point to);

gwi_heuristic gwi_layer_heuristic(const gwi_layer *layer, const gw_point *targets, size_t count);

// Sets the steps, and the bounds on their costs, from the scale and the census.
void gwi_layer_sum_up(gwi_layer *layer, const gwi_weights *weights);

// Part of one side of the map.
typedef struct gwi_stretch {
    int32_t first, end;
} gwi_stretch;

// Gives the one or two stretches on the map, in order, that stand for one which may run off it.
size_t gwi_fold(const gwi_layer *layer, gw_wrap axis, gwi_stretch stretch, gwi_stretch on_map[2]);

// ---- Sets of tiles

// The small tile with that top left cell and a margin, as far as they lie within some bounds.
static inline gw_rect gwi_tile_in(gw_rect bounds, gw_point origin, int32_t margin) {
    const gw_rect tile = {origin.x, origin.y, GWI_SMALL_TILE, GWI_SMALL_TILE};
    return gwi_rect_grow(tile, margin, margin, bounds);
}

// A set of a layer's small tiles, with a bit for each. Each row of tiles starts a new word.

typedef struct gwi_tile_set {
    uint64_t *words;
    int32_t pitch; // In words.
} gwi_tile_set;

static inline int32_t gwi_tile_set_pitch(const gwi_layer *layer) {
    return (gwi_small_tiles(layer->width) + 63) / 64;
}

static inline size_t gwi_tile_set_words(const gwi_layer *layer) {
    return (size_t)gwi_tile_set_pitch(layer) * (size_t)gwi_small_tiles(layer->height);
}

static inline bool gwi_has_tile_of(gwi_tile_set set, gw_point cell) {
    const int32_t x = cell.x / GWI_SMALL_TILE, y = cell.y / GWI_SMALL_TILE;
    return set.words[y * set.pitch + x / 64] >> x % 64 & 1;
}

// Adds the tiles that meet a rectangle of cells.
static inline void gwi_add_tiles(gwi_tile_set set, gw_rect cells) {
    const int32_t first = cells.x / GWI_SMALL_TILE,
                  last = (cells.x + cells.width - 1) / GWI_SMALL_TILE;
    for (int32_t y = cells.y / GWI_SMALL_TILE; y < gwi_small_tiles(cells.y + cells.height); y++)
        for (int32_t word = first / 64; word <= last / 64; word++)
            set.words[y * set.pitch + word] |=
                (word == first / 64 ? ~0ULL << first % 64 : ~0ULL) &
                (word == last / 64 ? ~0ULL >> (63 - last % 64) : ~0ULL);
}

// The top left cell of the tile of the lowest bit of `bits`, which come from that word.
static inline gw_point gwi_lowest_tile(gwi_tile_set set, size_t word, uint64_t bits) {
    return (gw_point){((int32_t)word % set.pitch * 64 + gwi_lowest_bit64(bits)) * GWI_SMALL_TILE,
                      (int32_t)word / set.pitch * GWI_SMALL_TILE};
}

#endif

// A map's weights and edges at one moment. They are kept in bands of rows, which one moment shares
// with the next, so an edit copies only the bands that it changes. Whoever holds a reference sees
// no later edit.
#ifndef GWI_MAP_WEIGHTS_H
#define GWI_MAP_WEIGHTS_H

#include "edges.h"
#include "engine/core/pace.h"
#include "engine/rules/position.h"
#include "engine/rules/units.h"

enum { GWI_BYTE_SET_WORDS = 8 };

typedef struct gwi_byte_set {
    uint32_t words[GWI_BYTE_SET_WORDS];
} gwi_byte_set;

typedef struct gwi_band {
    struct gwi_band_memory *memory;
    uint8_t *rows; // Of bytes, or of floats in which a wall is 0.
    gwi_weight_range range;
    gwi_edges *edges; // Those whose `from` is in the band, or null.
} gwi_band;

typedef struct gwi_weights {
    atomic_size_t references;
    gw_engine *engine;
    int32_t width, height;
    bool real;
    uint64_t version;
    gwi_weight_range range;
    gwi_edge_summary edges;
    // Null, or the costs of the steps in each direction. Each is kept as a real map of its own, in
    // which a forbidden step is a wall. Once a map has them, every later version does.
    struct gwi_weights *steps[GWI_DIRECTIONS];
    gwi_band bands[];
} gwi_weights;

static inline size_t gwi_band_count(const gwi_weights *weights) {
    return (size_t)(weights->height + GWI_BAND_ROWS - 1) / GWI_BAND_ROWS;
}

static inline size_t gwi_weight_bytes(const gwi_weights *weights) {
    return weights->real ? sizeof(float) : 1;
}

// The address of a cell's weight, which the rest of its row follows.
static inline uint8_t *gwi_weight_address(const gwi_weights *weights, int32_t x, int32_t y) {
    const size_t index = (size_t)y % GWI_BAND_ROWS * (size_t)weights->width + (size_t)x;
    return weights->bands[y / GWI_BAND_ROWS].rows + index * gwi_weight_bytes(weights);
}

// The same for the cost of its step in one direction.
static inline const float *gwi_step_address(const gwi_weights *weights, int direction, int32_t x,
                                            int32_t y) {
    return (const float *)gwi_weight_address(weights->steps[direction], x, y);
}

// The same for a cell's bits of one kind of barrier. Null if its band has none.
static inline const uint8_t *gwi_barrier_address(const gwi_weights *weights, gw_edge_kind kind,
                                                 int32_t x, int32_t y) {
    const gwi_edges *edges = weights->bands[y / GWI_BAND_ROWS].edges;
    return edges && edges->summary.counts[kind]
               ? edges->barriers[kind] + y % GWI_BAND_ROWS * weights->width + x
               : NULL;
}

// Whether the two can be compared band by band, as the versions of one map can.
static inline bool gwi_weights_are_alike(const gwi_weights *a, const gwi_weights *b) {
    return a->engine == b->engine && a->width == b->width && a->height == b->height &&
           a->real == b->real;
}

// `cells` are bytes, or floats, which it checks. Null makes an open map.
gw_status gwi_weights_create(gw_engine *engine, int32_t width, int32_t height, bool real,
                             const void *cells, gwi_weights **weights);
gwi_weights *gwi_weights_retain(gwi_weights *weights); // Takes null.
void gwi_weights_release(gwi_weights *weights);        // Takes null.

// An edit first makes the weights its own, and then each band that it will write. Either may make a
// copy, and neither changes what the weights say.
gw_status gwi_weights_own(gwi_weights **weights);
gw_status gwi_weights_own_band(gwi_weights **weights, size_t band); // It does both.

// Then it writes, surveys those bands, and sums them all up.
void gwi_weights_write(gwi_weights *weights, gw_point first, int32_t count, const void *cells);
void gwi_weights_survey_band(gwi_weights *weights, size_t band);
void gwi_weights_sum_up(gwi_weights *weights);

// Lists the first `capacity` edges, in order.
void gwi_weights_list_edges(const gwi_weights *weights, gw_edge *list, size_t capacity);

// Reads each band of a map of bytes that was edited since the last call. It may be paused.
gw_status gwi_weights_list_bytes(const gwi_weights *weights, const gwi_pace *pace);

// Does that, and gives the bytes that the map holds, and 0.
gwi_byte_set gwi_weights_bytes(const gwi_weights *weights);

// Taking 1 from a wall makes it the highest, and so leaves it out of the minimum.
static GWI_ALWAYS_INLINE gwi_weight_range gwi_range_of_bytes(const uint8_t *bytes, size_t count) {
    uint8_t lowest = UINT8_MAX, highest = 0;
    for (size_t i = 0; i < count; i++) {
        lowest = GWI_MIN(lowest, (uint8_t)(bytes[i] - 1));
        highest = GWI_MAX(highest, bytes[i]);
    }
    return (gwi_weight_range){(uint8_t)(lowest + 1), highest, (uint8_t)(lowest + 1)};
}

static inline bool gwi_is_valid_weight(float weight) {
    return (weight == 0) | (weight == INFINITY) | (weight == GW_FREE) |
           ((weight >= GWI_LIGHTEST_WEIGHT) & (weight <= GWI_HEAVIEST_WEIGHT));
}

// Names the first cell of a rectangle whose weight is negative, NaN or out of range.
gw_status gwi_check_real_weights(gw_rect rect, const float *cells, size_t stride);
gw_status gwi_check_weight_range(gwi_weight_range range);

// Of the step costs in every `stride`th direction, from the `first`.
gwi_weight_range gwi_range_of_steps(const gwi_weights *weights, int first, int stride);

// ---- Snapshots

// A snapshot is a map as one query sees it: its weights at that moment, and any occupied cells.

typedef struct gwi_occupied {
    atomic_size_t references;
    size_t count;
    gwi_position items[]; // In order, with no repeats.
} gwi_occupied;

typedef struct gwi_snapshot {
    gwi_weights *weights;
    gwi_occupied *occupied; // Null if no cell is.
} gwi_snapshot;

gwi_snapshot gwi_snapshot_retain(gwi_snapshot snapshot);
// Leaves it empty. It may be empty already.
void gwi_snapshot_release(gwi_snapshot *snapshot);
bool gwi_same_snapshot(gwi_snapshot a, gwi_snapshot b);

// Gives a snapshot with no occupied cells these, which are on the map.
gw_status gwi_snapshot_occupy(gwi_snapshot *snapshot, const gw_point *cells, size_t count);

// Frees the occupied cells in some rectangles, which may run off the map, in this snapshot alone.
gw_status gwi_snapshot_vacate(gwi_snapshot *snapshot, const gw_rect *units, size_t count,
                              gw_wrap wrap);

// The index of the first occupied cell that is not before that one.
size_t gwi_first_occupied(const gwi_occupied *occupied, gw_point cell);

#endif

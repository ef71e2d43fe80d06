// The work of the kernel that gives a block to each item of a stack: a map, with one search on it.
#ifndef GWI_KERNELS_TILES_STACK_WORK_H
#define GWI_KERNELS_TILES_STACK_WORK_H

#include "engine/device/stream.h"
#include "engine/rules/near_lines.h"
#include "engine/rules/position.h"
#include "engine/rules/rims.h"
#include "engine/rules/units.h"

GWI_BEGIN_C

enum { GWI_STACK_TILE_CELLS = GWI_SMALL_TILE * GWI_SMALL_TILE, GWI_MOST_STACK_WARPS = 16 };

// A map as the search sees it. On a plain map, too, the steps have their lengths.
typedef struct gwi_stack_map {
    // A cell's bits say from which neighbours the search may come to it, and to which it may go on.
    const gwi_cell *cells, *exits;
    gwi_steps steps;
    double unit;
    uint64_t limit;
    float heaviest;      // In the terms of the cells' weights.
    float middling_step; // In units.
} gwi_stack_map;

// Plain weights, and the rules by which each block makes a map of its item's.
typedef struct gwi_stack_weights {
    const void *items;
    const float *table; // Null, or the weight of each byte.
    double max_cost;
    uint32_t denominator; // As in gwi_layer_kind.
    bool real, mean_step, equal_diagonals, any_angle;
} gwi_stack_weights;

// What a look at one item's weights has found. It starts as zeros. Floats that are not negative are
// in the same order as their bits, and negative ones and NaNs come after them all.
typedef struct gwi_weight_survey {
    uint32_t heaviest, lightest, lightest_paid; // The last two are complemented.
} gwi_weight_survey;

GWI_INLINE float gwi_float_of_bits(uint32_t bits) {
    float weight = 0;
    memcpy(&weight, &bits, sizeof bits);
    return weight;
}

GWI_INLINE float gwi_middling_step(const gwi_steps *steps, float lightest, float heaviest) {
    return sqrtf(lightest) * sqrtf(heaviest) * steps->straight.units;
}

// Sets all but a map's arrays. False if its weights are not allowed, or need a zoomed layer.
GWI_INLINE bool gwi_scale_stack_map(const gwi_stack_weights *weights, gwi_weight_survey survey,
                                    gwi_stack_map *map) {
    const gwi_weight_range found = {survey.lightest ? gwi_float_of_bits(~survey.lightest) : 0,
                                    gwi_float_of_bits(survey.heaviest),
                                    survey.lightest_paid ? gwi_float_of_bits(~survey.lightest_paid)
                                                         : 0};
    const gwi_weight_range range = gwi_range_for_units(found);
    if (!(found.heaviest >= 0 && found.heaviest <= GWI_HEAVIEST_WEIGHT &&
          range.lightest_paid >= GWI_LIGHTEST_WEIGHT && gwi_range_is_allowed(range)) ||
        gwi_zoom_ceiling(range) > 0)
        return false;
    map->unit = gwi_finer_unit(gwi_exact_unit(range, weights->denominator, weights->mean_step),
                               range, weights->any_angle ? GWI_BLEND_UNITS : 0);
    if (map->unit == 0)
        map->unit = gwi_rounded_unit(range, weights->real, weights->mean_step);
    const bool fine = weights->real || weights->table || weights->mean_step ||
                      weights->equal_diagonals || weights->any_angle;
    map->steps = gwi_steps_in(map->unit, range, weights->mean_step, weights->equal_diagonals);
    map->steps.any_angle = weights->any_angle;
    map->limit = gwi_limit_in(map->unit, weights->max_cost, range, fine, weights->denominator != 0);
    map->middling_step = gwi_middling_step(&map->steps, range.lightest_paid, range.heaviest);
    map->heaviest = range.heaviest;
    return true;
}

typedef struct gwi_stack_answer {
    double cost;
    uint64_t first_turn; // Counted over all launches.
    uint32_t turn_count; // They run from the goal to the start.
    uint32_t outcome;
} gwi_stack_answer;

// Where a block has got to. It starts as zeros.
typedef struct gwi_stack_place {
    gwi_stack_map map;
    double walked[2]; // The weights that the trace has paid for, in straight and diagonal steps.
    unsigned long long visits;
    uint32_t item, stage;
    const uint32_t *narrow_costs; // Null, or those that the item goes on from.
    uint32_t next;                // The first cell or point that the stage has yet to deal with.
    gwi_weight_survey survey;
    uint32_t overflowed, turn_count; // Of the item in hand.
    gwi_position at;
    int32_t heading;
} gwi_stack_place;

// An item that needs wide costs. The narrow ones that it has so far are in its block's memory. If
// it has none, `block` is GWI_NO_BLOCK.
typedef struct gwi_overflow {
    uint32_t item, block;
} gwi_overflow;

#define GWI_NO_BLOCK UINT32_MAX

// It starts as zeros.
typedef struct gwi_stack_tally {
    unsigned long long launch_starts[2];
    unsigned long long visits;
    unsigned long long
        turns; // The room that this launch's blocks have asked for. The host clears it.
    uint32_t tickets, finished;
    uint32_t overflows;       // Items that need wide costs.
    uint32_t stopped;         // Blocks that keep narrow costs for one of those.
    gwi_weight_survey survey; // Of an item that the whole device makes into a map.
    uint32_t refused; // The complement of the first item whose weights are not allowed, or 0.
} gwi_stack_tally;

typedef struct gwi_stack_work {
    gwi_stack_map shared;      // Every item's map, unless there are weights.
    gwi_stack_weights weights; // Their items are null if the map is shared.
    int32_t width, height, pitch;
    int32_t across, down; // In tiles.
    gw_moves moves;
    bool irregular, backward;

    uint32_t first_item, count;
    gwi_overflow *overflows;      // Narrow costs list these, and wide ones then do only these.
    const uint32_t *narrow_costs; // Null, or for wide costs to go on from: the narrow blocks' own.
    // With `answers`, an item's two points are a start and a goal. Else they are a flood's sources.
    const gw_point *points;
    uint32_t points_each;

    // What is wanted of each item. Any may be null.
    float *costs;
    uint8_t *directions;
    const gw_point *probes; // The same cells for each, whose costs go in `probed`.
    uint32_t probe_count;
    double *probed;
    size_t flood_stride, probe_stride; // As in gwi_stack_task.
    gwi_stack_answer *answers;
    gwi_position *turns; // A block that finds no room here waits for the next launch.
    uint64_t turn_capacity, earlier_turns;

    // Each block's own memory. Costs lie tile by tile, and keys warp by warp.
    gwi_stack_place *places;
    gwi_cell *own_cells;
    float *own_weights; // Null if bytes will do.
    void *own_costs, *own_keys;
    gwi_position *own_turns;
    gwi_near_costs *own_near_costs; // Only at any angle.
    uint32_t keys_each;             // For each warp.

    gwi_stack_tally *tally;
    gwi_time_limit time;
} gwi_stack_work;

// Whether so many blocks have stopped that the wide kernel should have its turn.
GWI_INLINE bool gwi_stack_pauses(uint32_t stopped, uint32_t blocks) {
    return 4 * stopped >= blocks;
}

// The shared memory of a warp. It has a tile's costs, and two or eight steps for each cell. At any
// angle it has one more, and a frame.
#define GWI_STACK_WARP_BYTES(step_costs, any_angle, cost_bytes)                                    \
    ((step_costs)  ? GWI_STACK_TILE_CELLS * ((cost_bytes) + GWI_DIRECTIONS * sizeof(float))        \
     : (any_angle) ? (4 * GWI_STACK_TILE_CELLS + GWI_RIM + 2 * GWI_EDGES) * (cost_bytes)           \
                   : 3 * GWI_STACK_TILE_CELLS * (cost_bytes))

GWI_INLINE size_t gwi_stack_area(const gwi_stack_work *work) {
    return (size_t)work->across * (size_t)work->down * GWI_STACK_TILE_CELLS;
}

// The tiles are dealt to the warps in turn. With an odd pitch, every warp has some in each column.
GWI_INLINE int gwi_stack_key_pitch(const gwi_stack_work *work) {
    return work->across | 1;
}

// All the blocks make one item into a map, in `own_cells` and `own_weights`, and survey it.
enum { GWI_MAKING_THREADS = 256, GWI_MAKING_CELLS = 8 * GWI_MAKING_THREADS };

typedef struct gwi_map_making {
    gwi_stack_work work;
    uint32_t item, area, first_block;
} gwi_map_making;

// A warp draws the lines from each source of such a map, at any angle.
typedef struct gwi_line_drawing {
    gwi_stack_work work; // Its shared map is that one.
    uint32_t item;
} gwi_line_drawing;

GWI_KERNEL(gwi_draw_stack_lines, gwi_line_drawing);
GWI_KERNEL(gwi_make_stack_map, gwi_map_making);
GWI_KERNEL(gwi_solve_stack_narrow, gwi_stack_work);
GWI_KERNEL(gwi_solve_stack_wide, gwi_stack_work);
GWI_KERNEL(gwi_solve_step_stack_narrow, gwi_stack_work);
GWI_KERNEL(gwi_solve_step_stack_wide, gwi_stack_work);
GWI_KERNEL(gwi_solve_angle_stack_narrow, gwi_stack_work);
GWI_KERNEL(gwi_solve_angle_stack_wide, gwi_stack_work);

GWI_END_C

#endif

// A ground is one case of the cliffs suite: a map and its rules, with the reference's answers.
#ifndef BENCH_CLIFFS_GROUND_H
#define BENCH_CLIFFS_GROUND_H

#include "bench/bench.h"
#include "bench/cliffs/kinds.h"
#include "bench/graph_checks.h"

typedef struct recipe {
    map_kind kind;
    int shrink;           // The suite's side is halved this many times.
    gw_query rules;       // Its size is not needed.
    int links;            // Between random cells.
    double one_way_share; // This share of the cells have a random step blocked.
    double ramp_share;    // In this share of the rows, no step leads north or west.
    double metres;        // If not 0, steps cost the time to walk over hills, on a map this wide.
    size_t sources;       // Random goals of its field. 0: one, near the last cell.
    size_t occupied;      // Cells that are newly occupied for each single path.
    const char *source;   // A map to load, in place of `kind`.
    bool rounded;         // Its real weights are scaled to bytes.
    const char *plain; // Null, or the case that it is compared with, in place of each work's own.
} recipe;

typedef struct ground {
    recipe how;
    int side;
    size_t pair_count; // How many pairs to draw. It may be 0.

    plain_map plain;
    uint8_t *bytes; // Null if the weights are real.
    graph rules;
    reference_map for_lines; // Only where paths are smoothed.
    gw_query query;          // The rules, with the field's goals.
    gw_point *goals;
    double *field;      // Null if the map is all wall.
    gw_point far, near; // Two starts that have a way to the goals.
    // Random pairs of cells that have one too. The reference solves every `stride`th, up to
    // `solved` of them.
    query_set pairs;
    size_t stride, solved, origin_count;
    unsigned short dice[3];
} ground;

// Makes the maps from their first three fields, and has the reference find the answers.
void build_grounds(const bench *run, ground **grounds, size_t count);
void free_ground(ground *own);

// Makes the engine's map, which the caller destroys even after a failure.
gw_status create_map(const ground *own, gw_engine *engine, gw_map **map);

gw_point draw_cell(ground *own);

// The rules with one pair's ends.
gw_query query_for(const ground *own, gw_pair pair);

// ---- Checks, which write any fault into the row

// The path is walked, and must cost `right` unless that is NaN.
void check_ground_path(const ground *own, row *line, const gw_query *query, double right,
                       const gw_path *path);

// The same for each path of a batch, which answers the first of the pairs.
void check_ground_batch(const ground *own, row *line, const gw_batch *batch, size_t threads);

// Only compares the answer to a pair with the reference's, if it has solved that one.
void check_ground_cost(const ground *own, row *line, size_t pair, gw_outcome outcome, double cost);

// Every cost must be the reference's, and every direction an optimal step.
void check_ground_field(const ground *own, row *line, const float *costs, const uint8_t *directions,
                        size_t threads);

#endif

// The kinds of work that the cliffs suite times. Each fills in a row, and checks every answer.
#ifndef BENCH_CLIFFS_WORKS_H
#define BENCH_CLIFFS_WORKS_H

#include "bench/cliffs/ground.h"

typedef struct task {
    const bench *run;
    gw_engine *engine;
    ground *on;
} task;

// Random pairs with their waypoints, on a prepared map. The batch grows until it takes long enough
// to fill the device.
void time_prepared_batch(const task *job, row *line);

// The mean over random pairs, one at a time, on a prepared map.
void time_prepared_paths(const task *job, row *line);

// Floats and directions, in host memory.
void time_warm_field(const task *job, row *line);

// A field from plain weights by gw_stack_fields(). With a GPU, all the arrays are in its memory.
void time_tensor_field(const task *job, row *line);

// gw_map_prepare() on a new map. The row also gets the host memory that the map then holds.
void time_preparation(const task *job, row *line);

// Making a map and finding one path on it: a short one, or one right across.
void time_short_path(const task *job, row *line);
void time_cold_path(const task *job, row *line);

#endif

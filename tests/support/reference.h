// The judge of every strategy: a plain Dijkstra search and a path checker, written from the model
// in gridwave.h. It takes only types from the library, and must never share code with it.
// Any number of threads may read one reference_map. Running out of memory aborts.
#ifndef GRIDWAVE_REFERENCE_H
#define GRIDWAVE_REFERENCE_H

#include <gridwave/gridwave.h>

#ifdef __cplusplus
extern "C" {
#endif

// Floods count in whole units, so that ties are exact: 408 to a straight step, 577 to a diagonal.
#define REFERENCE_UNITS 408
#define REFERENCE_UNREACHED UINT64_MAX

// A map as one move rule and agent size see it.
typedef struct reference_map {
    int32_t width, height;
    gw_moves moves;
    uint8_t *weights; // What the agent pays to enter each cell; 0 where it does not fit.
} reference_map;

// Copies the weights. An agent size of 0 means 1.
reference_map reference_map_make(const uint8_t *weights, int32_t width, int32_t height,
                                 gw_moves moves, int32_t agent_size);
void reference_map_free(reference_map *map);

// calloc() that never returns null.
void *reference_allocate(size_t count, size_t size);

bool reference_contains(const reference_map *map, gw_point cell);
size_t reference_index(const reference_map *map, gw_point cell);

// 0 outside the map.
uint8_t reference_weight(const reference_map *map, gw_point cell);

// Directions are 0 to 7, clockwise from north.
gw_point reference_neighbour(gw_point cell, int direction);

// The units that one step costs, or 0 if it is not a legal step.
uint64_t reference_step(const reference_map *map, gw_point from, gw_point to);

// ---- Searches

// Every cell's units from the nearest source or, if `backward`, to it. Blocked sources are ignored.
// The caller frees the width * height entries.
uint64_t *reference_flood(const reference_map *map, const gw_point *sources, size_t count,
                          bool backward);

// Infinite for REFERENCE_UNREACHED.
double reference_units_to_cost(uint64_t units);

// The optimal cost, or infinity. `outcome` may be null, and is any but GW_PARTIAL.
double reference_cost(const reference_map *map, gw_point start, gw_point goal, gw_outcome *outcome);

// Whether two costs are equal to 2 parts per million, or both infinite.
bool reference_same_cost(double a, double b);

// ---- Checkers. Each returns null and sets *cost, or returns a static phrase that names the fault.

// Every cell must be one legal step from the one before.
const char *reference_walk_cells(const reference_map *map, const gw_point *cells, size_t count,
                                 double *cost);

// Straight or diagonal runs of legal steps must join the waypoints.
const char *reference_walk_waypoints(const reference_map *map, const gw_point *waypoints,
                                     size_t count, double *cost);

// Lines of sight must join the waypoints.
const char *reference_walk_smooth(const reference_map *map, const gw_point *waypoints, size_t count,
                                  double *cost);

// The cost of the straight line between two cells' centres; infinite with no line of sight.
double reference_line_cost(const reference_map *map, gw_point from, gw_point to);

#ifdef __cplusplus
}
#endif

#endif

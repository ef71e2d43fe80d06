// Pathfinders that are not ours, timed on the same queries and rules.
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "bench/measurement.h"

// A map with its legal moves worked out, which is not timed.
typedef struct peer_map {
    int32_t width, height;
    const uint8_t *weights;
    uint8_t *moves; // Bit d is set if the step in direction d is legal.
} peer_map;

typedef struct peer_path {
    gw_point *cells; // From the start to the goal; none if there is no path.
    size_t count;
    double expanded;
} peer_path;

typedef struct peer {
    const char *name;
    // If it is not exact, a path that costs more than the best is noted but is not a mismatch.
    bool exact;
    // The highest cost that its arithmetic can represent.
    double highest_cost;
    void *(*create)(const peer_map *map);
    void (*clear)(void *state); // Optional: between searches, and not timed.
    // Both ends are open. Returns false if the clock passed `deadline_ms`.
    bool (*search)(void *state, gw_pair pair, double deadline_ms, peer_path *path);
    void (*destroy)(void *state);
} peer;

void append_cell(peer_path *path, gw_point cell);

// Verifies, times and records the peer on the map's queries, unless --strategy leaves it out.
void run_peer(engine_map *target, const peer *pathfinder, const char *measure);

#endif

// A snapshot is a map as one query sees it: its weights at that moment, and any occupied cells.
#ifndef GWI_MAP_SNAPSHOT_H
#define GWI_MAP_SNAPSHOT_H

#include "engine/rules/position.h"
#include "weights.h"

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

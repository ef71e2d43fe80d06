// Gives a repaired graph the landmarks of the one before.
#ifndef GWI_CORNERS_LANDMARK_REPAIR_H
#define GWI_CORNERS_LANDMARK_REPAIR_H

#include "flood.h"

// What is kept from one repair of the landmarks to the next.
typedef struct gwi_landmark_upkeep {
    uint64_t credit; // The corners that may be expanded, beyond one flood's worth.
    unsigned turn;   // Counts the landmarks that have been flooded afresh, which take turns.
} gwi_landmark_upkeep;

// A repair in progress. It starts as zeros, but for its upkeep.
typedef struct gwi_landmark_repair {
    gwi_landmark_upkeep upkeep;
    const gwi_corner_index *before;
    const gwi_graph_changes *changes;
    gwi_corner_index *index;
    gwi_progress progress;
    gwi_corner_flood flood;
    int landmark; // The flood's.
    bool done;    // The index is then left with no landmarks if most of them were lost.
} gwi_landmark_repair;

// End the repair even after a failure.
gw_status gwi_begin_landmark_repair(gwi_landmark_repair *work, gw_engine *engine,
                                    const gwi_corner_index *before,
                                    const gwi_graph_changes *changes, gwi_stored_index *stored);
gw_status gwi_step_landmark_repair(gwi_landmark_repair *work);
void gwi_end_landmark_repair(gwi_landmark_repair *work);

#endif

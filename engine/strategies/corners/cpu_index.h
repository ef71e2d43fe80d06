// The corner indexes in host memory. A layer's graph is built, or repaired after an edit, in
// slices. The work in hand is kept with the layer, so any number of searches can each do a slice of
// it, and none is lost if one is cancelled.
#ifndef GWI_CORNERS_CPU_INDEX_H
#define GWI_CORNERS_CPU_INDEX_H

#include "index.h"

// Works on the caller's thread until the deadline, and never waits. Once it sets `done`,
// gwi_corners_best() has only to hand the graph over.
gw_status gwi_advance_host_graph(const gwi_setup *setup, double deadline, bool *done);

// The more that searches use the graph, the more the next repair may spend on its landmarks.
void gwi_note_corner_work(gwi_layer *layer, uint64_t queries, uint64_t expanded);

// What the price of a repair depends on.
typedef struct gwi_repair_outlook {
    bool possible, has_landmarks;
    double changed_cells, degree;
    double queries; // That the graph answered since it was last repaired.
} gwi_repair_outlook;

gwi_repair_outlook gwi_corner_repair_outlook(gwi_layer *layer);

// Fails with GW_UNSUPPORTED if a hierarchy is not worth a try. It reads only the index's counts, so
// that may be the device's.
gw_status gwi_check_hierarchy_prospects(const gwi_setup *setup, const gwi_corner_index *index);

#endif

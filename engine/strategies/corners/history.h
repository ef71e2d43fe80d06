// What a layer keeps of the host's corner index from one edit to the next: the latest graph with
// any landmarks, and the cells that have changed since. The repair waits until the graph is next
// used.
#ifndef GWI_CORNERS_HISTORY_H
#define GWI_CORNERS_HISTORY_H

#include "landmark_repair.h"

// For gwi_corner_backend.
gw_status gwi_keep_corner_index(gwi_layer *layer, gwi_stored_index *stored);

// What a repair starts from.
typedef struct gwi_repair_source {
    gwi_stored_index *latest; // To be released. Null if the graph must be built afresh.
    gwi_rects changed;
    gwi_landmark_upkeep upkeep;
} gwi_repair_source;

gwi_repair_source gwi_take_repair_source(gwi_layer *layer);

// Ends a repair, with what is left of its upkeep.
void gwi_return_landmark_upkeep(gwi_layer *layer, gwi_landmark_upkeep upkeep);

// The more that searches use the graph, the more the next repair may spend on its landmarks.
void gwi_note_corner_work(gwi_layer *layer, uint64_t queries, uint64_t expanded);

// What the price of a repair depends on.
typedef struct gwi_repair_outlook {
    bool possible, has_landmarks;
    double changed_cells, degree;
    double queries; // That the graph answered since it was last repaired.
} gwi_repair_outlook;

gwi_repair_outlook gwi_corner_repair_outlook(gwi_layer *layer);

#endif

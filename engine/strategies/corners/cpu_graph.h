// Makes a layer's corner graph on the host, afresh or by a repair. The work in hand is kept with
// the layer, so any number of searches can each do a slice of it, and none is lost if one is
// cancelled.
#ifndef GWI_CORNERS_CPU_GRAPH_H
#define GWI_CORNERS_CPU_GRAPH_H

#include "index.h"

// Works on the caller's thread until the deadline, and never waits. Once it sets `done`,
// gwi_corners_best() has only to hand the graph over.
gw_status gwi_advance_host_graph(const gwi_corner_backend *backend, const gwi_setup *setup,
                                 double deadline, bool *done);

// Does all that is left, on the engine's threads, and gives an index to be released.
gw_status gwi_finish_host_graph(const gwi_corner_backend *backend, const gwi_setup *setup,
                                gwi_stored_index **stored);

#endif

// Moves every unit of a crowd once.
#ifndef GWI_CROWD_TRAFFIC_H
#define GWI_CROWD_TRAFFIC_H

#include "units.h"

// Leaves each unit on its new cell, with the claims of both set if it had a turn. The step is made
// even if this fails, but some units may then have waited needlessly or lost their routes.
gw_status gwi_move_units(gw_crowd *crowd);

#endif

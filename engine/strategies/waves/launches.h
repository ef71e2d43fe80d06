// Waves that the host launches one by one.
#ifndef GWI_WAVES_LAUNCHES_H
#define GWI_WAVES_LAUNCHES_H

#include "engine/search/plane_set.h"

// A plane solver's `advance`, for a strategy that has a `queue_wave`.
gw_status gwi_wave_launch(gwi_plane_run *run, gwi_budget budget);

#endif

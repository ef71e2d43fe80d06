// The backend of `corners-cpu`.
#ifndef GWI_CORNERS_CPU_BACKEND_H
#define GWI_CORNERS_CPU_BACKEND_H

#include "index.h"

extern const gwi_corner_backend gwi_host_corners;

// Fails with GW_UNSUPPORTED if a hierarchy is not worth a try. It reads only the index's counts, so
// that may be the device's.
gw_status gwi_check_hierarchy_prospects(const gwi_setup *setup, const gwi_corner_index *index);

#endif

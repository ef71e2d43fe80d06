// The backend of `corners-cpu`.
#ifndef GWI_CORNERS_CPU_BACKEND_H
#define GWI_CORNERS_CPU_BACKEND_H

#include "index.h"

extern const gwi_corner_backend gwi_host_corners;

#endif

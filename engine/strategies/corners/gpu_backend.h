// The backend of `corners`.
#ifndef GWI_CORNERS_GPU_BACKEND_H
#define GWI_CORNERS_GPU_BACKEND_H

#include "index.h"

extern const gwi_corner_backend gwi_device_corners;

#endif

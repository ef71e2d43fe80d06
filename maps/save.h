// Saves weights in a file that reopens as the same map.
#ifndef GWI_MAPS_SAVE_H
#define GWI_MAPS_SAVE_H

#include "source.h"

// The file's extension chooses the format.
gw_status gwi_save_weights(gwi_heap *heap, const char *file, int32_t width, int32_t height,
                           const uint8_t *weights);

#endif

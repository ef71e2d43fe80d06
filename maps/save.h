// Saves weights and edges in a file that reopens as the same map.
#ifndef GWI_MAPS_SAVE_H
#define GWI_MAPS_SAVE_H

#include "source.h"

// The file's extension chooses the format.
gw_status gwi_save_grid(gwi_allocator *allocator, const char *file, const gw_grid *grid);

#endif

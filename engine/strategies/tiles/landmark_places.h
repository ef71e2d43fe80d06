// Where landmarks go.
#ifndef GWI_TILES_LANDMARK_PLACES_H
#define GWI_TILES_LANDMARK_PLACES_H

#include "engine/map/regions.h"

enum { GWI_MOST_LANDMARK_REGIONS = 8 };

// A cell in each of a layer's largest regions.
typedef struct gwi_landmark_places {
    gw_point cells[GWI_MOST_LANDMARK_REGIONS];
    size_t count;
} gwi_landmark_places;

// The layer must be labelled. These give any such cells, and then those of one landmark.
gwi_landmark_places gwi_find_large_regions(gwi_layer *layer);
gw_status gwi_place_landmark(gwi_layer *layer, int number, gwi_landmark_places *places);

#endif

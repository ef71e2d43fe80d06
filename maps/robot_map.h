// Robot maps: the YAML file of ROS's map server, which names an image and says how to read it.
#ifndef GWI_MAPS_ROBOT_MAP_H
#define GWI_MAPS_ROBOT_MAP_H

#include "grid.h"

typedef struct gwi_robot_map {
    uint8_t grey_weights[UINT8_MAX + 1];
    bool opens_unknown; // The thresholds make free space of the grey that ROS saves for unknown
                        // space.
} gwi_robot_map;

bool gwi_names_robot_map(const char *file);

// Also gives the grid its frame and the name of its image. `file` is the source's name.
gw_status gwi_read_robot_map(gwi_grid *grid, gwi_source *source, const char *file,
                             gwi_robot_map *map);

#endif

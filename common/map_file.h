// Opens whatever the programs take as a map: all that the library reads, and robot maps.
#ifndef COMMON_MAP_FILE_H
#define COMMON_MAP_FILE_H

#include "common/robot_map.h"

typedef struct map_file {
    gw_grid *grid; // Ends with gw_grid_free().
    coordinates frame;
    char image[LONGEST_FILE_NAME]; // The one that a robot map names, or "".
    problem warning;               // Ours, besides the grid's. It may be empty.
} map_file;

// `engine` may be null.
gw_status open_map_file(gw_engine *engine, const char *source, const gw_load_options *options,
                        map_file *opened, problem *why);

#endif

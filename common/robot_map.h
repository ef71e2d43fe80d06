// Robot maps: the YAML file of ROS's map server, which names an image and says how to read it.
#ifndef COMMON_ROBOT_MAP_H
#define COMMON_ROBOT_MAP_H

#include "common/coordinates.h"
#include "common/messages.h"

enum { LONGEST_FILE_NAME = 4096 };

typedef struct robot_map {
    char image[LONGEST_FILE_NAME];
    coordinates frame; // Its height is left 0.
    uint8_t grey_weights[256];
} robot_map;

bool names_robot_map(const char *file);
bool read_robot_map(const char *file, robot_map *map, problem *why);

// Whether an image has only a robot map's greys, with that of unknown space among them.
bool looks_like_robot_map(const gw_grid *grid);

#endif

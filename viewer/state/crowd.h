// Walkers that follow a field. Each pays for its steps as a path does, so heavy ground slows it.
#ifndef VIEWER_CROWD_H
#define VIEWER_CROWD_H

#include "common/geometry.h"

enum { MAX_WALKERS = 1500 };

typedef struct walker {
    gw_point cell;
    double progress; // Towards the next cell, from 0 to 1.
    double pace;     // From 1 to 1.5.
    spot offset;     // From -1 to 1 each way: it is drawn a little aside, so as not to hide others.
} walker;

typedef struct crowd {
    walker walkers[MAX_WALKERS];
    size_t count;
    size_t walking;  // How many have somewhere to go.
    double farthest; // The highest cost that a walker set out from.
    unsigned short random[3];
} crowd;

// Removes every walker. The next field gets a new crowd, in the same places every time.
void crowd_clear(crowd *people);

// Takes up a new field. Walkers with nowhere to go on it start again from a random cell.
void crowd_follow(crowd *people, const gw_field *field);

// Moves each walker along the field by `cost` times its pace.
void crowd_walk(crowd *people, const gw_field *field, double cost);

spot walker_place(const walker *person, const gw_field *field, const lattice *cells);

#endif

// Walkers that move freely down a field, by its headings, and take no notice of each other. Each
// pays for its way as a path does, so heavy ground slows it.
#ifndef VIEWER_ARMY_H
#define VIEWER_ARMY_H

#include "question.h"

typedef struct walker {
    double pace;   // From 1 to 1.5.
    double credit; // The cost that it may still spend. A link can leave it in debt.
    bool walking;
} walker;

typedef struct army {
    walker walkers[MAX_UNITS];
    gw_vector places[MAX_UNITS];
    size_t count;
    size_t walking;  // How many have somewhere to go.
    double farthest; // The highest cost that a walker set out from.
    unsigned short random[3];
} army;

// Removes every walker. The next field gets a new army, in the same places every time.
void army_clear(army *troops);

// Takes up a field that is new or updated. Walkers with nowhere to go on it set out afresh.
void army_follow(army *troops, const gw_field *field, const question *asked);

// Moves each walker down the field by `cost` times its pace, but by no more than `most_cells`.
gw_status army_walk(army *troops, const gw_field *field, double cost, double most_cells);

#endif

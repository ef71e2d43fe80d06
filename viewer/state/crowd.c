#include "crowd.h"

#include "common/edge_lines.h"
#include "common/system.h"

#include <math.h>
#include <stdlib.h>

enum { CELLS_A_WALKER = 12, PLACING_TRIES = 64 };

void crowd_clear(crowd *people) {
    memset(people, 0, sizeof *people);
    people->random[1] = 1;
}

static bool has_next_step(const gw_field *field, gw_point cell) {
    return !same_cell(gw_field_next(field, cell), cell);
}

static double cost_from(const gw_field *field, gw_point cell) {
    return field->float_costs[cell_index(cell, field->width)];
}

static bool place_walker(crowd *people, const gw_field *field, walker *person) {
    unsigned short *random = people->random;
    for (int i = 0; i < PLACING_TRIES; i++) {
        const int32_t x = (int32_t)(erand48(random) * field->width);
        const int32_t y = (int32_t)(erand48(random) * field->height);
        if (!has_next_step(field, (gw_point){x, y}))
            continue;
        *person = (walker){.cell = {x, y}, .pace = 1 + 0.5 * erand48(random)};
        person->offset.x = 2 * erand48(random) - 1;
        person->offset.y = 2 * erand48(random) - 1;
        return true;
    }
    return false;
}

void crowd_follow(crowd *people, const gw_field *field) {
    const size_t wanted =
        (size_t)clamp(field->width * field->height / CELLS_A_WALKER, 4, MAX_WALKERS);
    size_t kept = 0;
    people->farthest = 0;
    for (size_t i = 0; i < wanted; i++) {
        walker person = people->walkers[i];
        if ((i < people->count && has_next_step(field, person.cell)) ||
            place_walker(people, field, &person)) {
            people->walkers[kept++] = person;
            people->farthest = fmax(people->farthest, cost_from(field, person.cell));
        }
    }
    people->count = people->walking = kept;
}

// Returns false once the walker has arrived.
static bool walk(walker *person, const gw_field *field, double budget) {
    while (has_next_step(field, person->cell)) {
        const gw_point next = gw_field_next(field, person->cell);
        const double price = cost_from(field, person->cell) - cost_from(field, next);
        const double left = price * (1 - person->progress);
        if (budget < left) {
            person->progress += budget / price;
            return true;
        }
        budget -= left;
        person->cell = next;
        person->progress = 0;
    }
    return false;
}

void crowd_walk(crowd *people, const gw_field *field, double cost) {
    people->walking = 0;
    for (size_t i = 0; i < people->count; i++)
        people->walking += walk(&people->walkers[i], field, cost * people->walkers[i].pace);
}

spot walker_place(const walker *person, const gw_field *field, const lattice *cells) {
    const spot centre = cell_centre(cells->moves, person->cell);
    const spot heading = field_heading(cells, field, person->cell);
    return (spot){centre.x + heading.x * person->progress, centre.y + heading.y * person->progress};
}

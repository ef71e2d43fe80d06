#include "army.h"

#include "common/system.h"

#include <math.h>
#include <stdlib.h>

// In cells. Headings are safe for the first, and a float may lose less than the second.
static const double longest_stride = 0.5, shortest_stride = 1.0 / 64;

void army_clear(army *troops) {
    memset(troops, 0, sizeof *troops);
    troops->random[1] = 1;
}

static gw_point cell_under(const gw_field *field, gw_vector place) {
    return (gw_point){clamp((int)lroundf(place.x), 0, field->width - 1),
                      clamp((int)lroundf(place.y), 0, field->height - 1)};
}

static bool has_next_step(const gw_field *field, gw_point cell) {
    return !same_cell(gw_field_next(field, cell), cell);
}

static double cost_from(const gw_field *field, gw_point cell) {
    return field->float_costs[cell_index(cell, field->width)];
}

static bool place_walker(army *troops, const gw_field *field, gw_rect camp, size_t index) {
    for (int i = 0; i < PLACING_TRIES; i++) {
        const gw_vector place = {(float)(camp.x - 0.5 + erand48(troops->random) * camp.width),
                                 (float)(camp.y - 0.5 + erand48(troops->random) * camp.height)};
        if (has_next_step(field, cell_under(field, place))) {
            troops->places[index] = place;
            troops->walkers[index] = (walker){1 + 0.5 * erand48(troops->random), 0, true};
            return true;
        }
    }
    return false;
}

void army_follow(army *troops, const gw_field *field, const question *asked) {
    size_t kept = 0;
    troops->farthest = 0;
    for (size_t i = 0; i < count_units(asked); i++) {
        if (i < troops->count && has_next_step(field, cell_under(field, troops->places[i]))) {
            troops->places[kept] = troops->places[i];
            troops->walkers[kept] = (walker){troops->walkers[i].pace, 0, true};
        } else if (!place_walker(troops, field, asked->camp, kept)) {
            continue;
        }
        troops->farthest =
            fmax(troops->farthest, cost_from(field, cell_under(field, troops->places[kept++])));
    }
    troops->count = troops->walking = kept;
}

// A heading leads off the map only across a side that wraps.
static float wrapped(double at, int32_t side) {
    return (float)(at < -0.5 ? at + side : at > side - 0.5 ? at - side : at);
}

// Returns whether the walker has moved.
static bool take_stride(army *troops, const gw_field *field, size_t index, gw_vector heading) {
    walker *person = &troops->walkers[index];
    gw_vector *place = &troops->places[index];
    if (!person->walking || person->credit <= 0)
        return false;
    const gw_point cell = cell_under(field, *place), next = gw_field_next(field, cell);
    const double drop = cost_from(field, cell) - cost_from(field, next);
    if (heading.x == 0 && heading.y == 0) { // The way ends here, or goes on by a link.
        person->walking = !same_cell(cell, next);
        if (person->walking) {
            person->credit -= drop;
            *place = (gw_vector){(float)next.x, (float)next.y};
        }
        return person->walking;
    }
    // At a corner the cell may be the wall beside the walker's own. fmax() drops the NaN.
    const double price = fmax(drop / (cell.x != next.x && cell.y != next.y ? sqrt(2) : 1), 0);
    const double length = fmin(person->credit / price, longest_stride);
    if (length < shortest_stride)
        return false;
    person->credit -= length * price;
    *place = (gw_vector){wrapped(place->x + length * heading.x, field->width),
                         wrapped(place->y + length * heading.y, field->height)};
    return true;
}

gw_status army_walk(army *troops, const gw_field *field, double cost, double most_cells) {
    for (size_t i = 0; i < troops->count; i++)
        troops->walkers[i].credit += cost * troops->walkers[i].pace;
    gw_vector headings[MAX_UNITS];
    bool moved = true;
    for (size_t strides = 0; moved && (double)strides * longest_stride < most_cells; strides++) {
        const gw_status status = gw_field_headings(field, troops->places, troops->count, headings);
        if (status != GW_OK) {
            troops->count = troops->walking = 0;
            return status;
        }
        moved = false;
        troops->walking = 0;
        for (size_t i = 0; i < troops->count; i++) {
            moved = take_stride(troops, field, i, headings[i]) || moved;
            troops->walking += troops->walkers[i].walking;
        }
    }
    // What `most_cells` has held back is not made up later.
    for (size_t i = 0; moved && i < troops->count; i++)
        troops->walkers[i].credit = fmin(troops->walkers[i].credit, 0);
    return GW_OK;
}

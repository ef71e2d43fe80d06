#include "crowd_checker.h"

#include <stdlib.h>

// It holds 1 more than the number of the unit that ends the step there, or 0.
static uint32_t *arrival_at(const crowd_checker *checker, gw_point cell) {
    return &checker->arrivals[cell.y * checker->width + cell.x];
}

static bool is_made(const crowd_checker *checker, const gw_point *before, gw_point from,
                    gw_point to) {
    const uint32_t arrival = *arrival_at(checker, to);
    return arrival && same_cell(before[arrival - 1], from);
}

static const char *check_move(const crowd_checker *checker, const gw_point *before, gw_point from,
                              gw_point to) {
    const move_kind kind = checker->kind_of(checker->context, from, to);
    if (kind == NO_SUCH_MOVE)
        return "a unit made a move that the map does not allow";
    if (is_made(checker, before, to, from))
        return "two units swapped through each other";
    const gw_point one = {from.x, to.y}, other = {to.x, from.y};
    if (kind == SQUARE_DIAGONAL && is_made(checker, before, one, other) &&
        checker->kind_of(checker->context, one, other) == SQUARE_DIAGONAL)
        return "two units crossed diagonals";
    if (kind == SQUARE_DIAGONAL && is_made(checker, before, other, one) &&
        checker->kind_of(checker->context, other, one) == SQUARE_DIAGONAL)
        return "two units crossed diagonals";
    return NULL;
}

const char *check_crowd_step(crowd_checker *checker, const gw_point *before, const gw_point *after,
                             size_t count) {
    if (!checker->arrivals)
        checker->arrivals =
            calloc((size_t)checker->width * (size_t)checker->height, sizeof(uint32_t));
    if (!checker->arrivals)
        return "the checker has no memory";
    for (size_t i = 0; i < count; i++) {
        const bool on_map = after[i].x >= 0 && after[i].y >= 0 && after[i].x < checker->width &&
                            after[i].y < checker->height;
        if (on_map != (before[i].x >= 0))
            return "a unit left the map, or came from nowhere";
    }
    const char *fault = NULL;
    for (size_t i = 0; i < count; i++) {
        if (after[i].x < 0)
            continue;
        if (*arrival_at(checker, after[i]))
            fault = "two units share a cell";
        *arrival_at(checker, after[i]) = (uint32_t)i + 1;
    }
    for (size_t i = 0; i < count && !fault; i++)
        if (!same_cell(before[i], after[i]))
            fault = check_move(checker, before, before[i], after[i]);
    for (size_t i = 0; i < count; i++)
        if (after[i].x >= 0)
            *arrival_at(checker, after[i]) = 0;
    return fault;
}

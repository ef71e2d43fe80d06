// Checks that a crowd's steps are lawful, from its units' cells before and after. It shares no code
// with the engine. The benchmark uses it too.
#ifndef GRIDWAVE_MODEL_CROWD_CHECKER_H
#define GRIDWAVE_MODEL_CROWD_CHECKER_H

#include <gridwave/gridwave.h>

typedef enum move_kind {
    NO_SUCH_MOVE,
    PLAIN_MOVE,
    SQUARE_DIAGONAL // It is a diagonal step between squares, and can be nothing else.
} move_kind;

typedef struct crowd_checker {
    int32_t width, height;
    move_kind (*kind_of)(const void *context, gw_point from, gw_point to);
    const void *context;
    uint32_t *arrivals; // Null at first. The caller frees it.
} crowd_checker;

// Null, or what was wrong with the step. A unit whose x is negative does not exist.
const char *check_crowd_step(crowd_checker *checker, const gw_point *before, const gw_point *after,
                             size_t count);

static inline bool same_cell(gw_point a, gw_point b) {
    return a.x == b.x && a.y == b.y;
}

#endif

// What both corner strategies do with the result of a search.
#ifndef GWI_CORNERS_ANSWER_H
#define GWI_CORNERS_ANSWER_H

#include "engine/rules/corner_query.h"
#include "engine/search/strategy.h"

// The highest f that a request's searches keep.
static inline uint32_t gwi_corners_bound(const gwi_setup *setup) {
    return (uint32_t)GWI_MIN(setup->limit, UINT32_MAX);
}

// A search that is not stepped may take its answer from the table.
static inline bool gwi_corners_unstepped(gwi_budget budget) {
    return budget.steps == UINT64_MAX;
}

// The failure of a search that met its ceiling.
gw_status gwi_corners_too_long(const gwi_setup *setup);

// A path's cost as a batch with waypoints gives it.
double gwi_corners_exact_cost(uint32_t cost, uint32_t diagonal_steps);

// Turns the positions that a tracer noted into waypoints, from the source on.
void gwi_corners_unwind(const gwi_position *turn_list, size_t count, gw_point *waypoints);

// A search's state, in host memory.
typedef struct gwi_corner_state {
    gwi_arrival arrival;
    uint32_t count; // Of the positions and costs. 0 if there was no search.
    const gwi_position *positions;
    const uint32_t *costs;
} gwi_corner_state;

// Fills a view: first the costs, then a mark for each visit that waits.
void gwi_corners_show_costs(const gwi_task *task, gwi_corner_state state, float *costs,
                            uint8_t *marks);
void gwi_corners_show_visit(const gwi_task *task, gwi_corner_state state, gwi_visit visit,
                            uint8_t *marks);

#endif

// Works out, by brute force over the reference's floods, the one answer that gridwave.h allows for
// a query with any options.
#ifndef GRIDWAVE_ORACLE_H
#define GRIDWAVE_ORACLE_H

#include "board.h"

// It keeps its last flood, so that queries from one start share it.
typedef struct test_oracle {
    reference_map map;
    gw_point source;
    uint64_t *units;
} test_oracle;

typedef struct oracle_answer {
    gw_outcome outcome;
    double cost;         // Infinite without a path; then what follows is unset.
    gw_point start, end; // Where the path really starts and ends.
    size_t goal_index;
} oracle_answer;

// For queries with the move rule and the agent size of this one.
test_oracle oracle_make(const test_board *board, const gw_query *query);
void oracle_free(test_oracle *oracle);

oracle_answer oracle_ask(test_oracle *oracle, const gw_query *query);

// Whether the cells, which end where the last answer does, are the canonical path.
bool oracle_is_canonical(const test_oracle *oracle, const gw_point *cells, size_t count);

// Whether a flood reached a cell within the query's cost limit.
bool oracle_affords(const gw_query *query, uint64_t units);

// The way from a cell towards a flood's sources: `heading` if that is optimal, else the first
// optimal direction; GW_NO_DIRECTION if there is none.
int oracle_direction(const reference_map *map, const uint64_t *units, bool backward, gw_point cell,
                     int heading);

// The query's list of goals, or its only one.
const gw_point *query_goals(const gw_query *query, size_t *count);

static inline bool same_point(gw_point a, gw_point b) {
    return a.x == b.x && a.y == b.y;
}

static inline bool same_points(const gw_point *a, size_t a_count, const gw_point *b,
                               size_t b_count) {
    return a_count == b_count && (a_count == 0 || memcmp(a, b, a_count * sizeof *a) == 0);
}

#endif

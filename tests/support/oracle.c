#include "oracle.h"

#include <math.h>
#include <stdlib.h>

test_oracle oracle_make(const test_board *board, const gw_query *query) {
    return (test_oracle){.map = board_reference(board, query)};
}

void oracle_free(test_oracle *oracle) {
    reference_map_free(&oracle->map);
    free(oracle->units);
}

const gw_point *query_goals(const gw_query *query, size_t *count) {
    *count = query->goal_count ? query->goal_count : 1;
    return query->goal_count ? query->goals : &query->goal;
}

bool oracle_affords(const gw_query *query, uint64_t units) {
    return units != REFERENCE_UNREACHED &&
           (!(query->flags & GW_LIMIT_COST) ||
            reference_units_to_cost(units) <= query->max_cost * (1 + 2e-6));
}

static int64_t squared_distance(gw_point a, gw_point b) {
    const int64_t across = a.x - b.x;
    const int64_t down = a.y - b.y;
    return across * across + down * down;
}

// The cell itself if none is open. Scanning row by row gives ties to the lowest y, then x.
static gw_point nearest_open_cell(const reference_map *map, gw_point from) {
    gw_point nearest = from;
    int64_t least = INT64_MAX;
    for (gw_point cell = {0, 0}; cell.y < map->height; cell.y++) {
        for (cell.x = 0; cell.x < map->width; cell.x++) {
            if (reference_weight(map, cell) != 0 && squared_distance(cell, from) < least) {
                least = squared_distance(cell, from);
                nearest = cell;
            }
        }
    }
    return nearest;
}

static uint64_t units_at(const test_oracle *oracle, gw_point cell) {
    return oracle->units[reference_index(&oracle->map, cell)];
}

static void flood_from(test_oracle *oracle, gw_point start) {
    if (!oracle->units || !same_point(oracle->source, start)) {
        free(oracle->units);
        oracle->units = reference_flood(&oracle->map, &start, 1, false);
        oracle->source = start;
    }
}

static void reach_cheapest_goal(const test_oracle *oracle, const gw_query *query,
                                oracle_answer *answer) {
    size_t count;
    const gw_point *goals = query_goals(query, &count);
    uint64_t least = REFERENCE_UNREACHED;
    answer->outcome = GW_GOAL_BLOCKED;
    for (size_t i = 0; i < count; i++) {
        const uint64_t units = units_at(oracle, goals[i]);
        if (oracle_affords(query, units) && units < least) {
            least = units;
            *answer = (oracle_answer){GW_FOUND, reference_units_to_cost(units), oracle->source,
                                      goals[i], i};
        } else if (answer->outcome != GW_FOUND && reference_weight(&oracle->map, goals[i]) != 0) {
            answer->outcome = GW_NO_PATH;
        }
    }
}

static void approach_goals(const test_oracle *oracle, const gw_query *query,
                           oracle_answer *answer) {
    size_t count;
    const gw_point *goals = query_goals(query, &count);
    int64_t least = INT64_MAX;
    for (gw_point cell = {0, 0}; cell.y < oracle->map.height; cell.y++) {
        for (cell.x = 0; cell.x < oracle->map.width; cell.x++) {
            const double cost = reference_units_to_cost(units_at(oracle, cell));
            for (size_t i = 0; i < count && oracle_affords(query, units_at(oracle, cell)); i++) {
                const int64_t distance = squared_distance(cell, goals[i]);
                if (distance < least || (distance == least && cost < answer->cost)) {
                    least = distance;
                    *answer = (oracle_answer){GW_PARTIAL, cost, oracle->source, cell, i};
                }
            }
        }
    }
}

oracle_answer oracle_ask(test_oracle *oracle, const gw_query *query) {
    oracle_answer answer = {.outcome = GW_OUTSIDE_MAP, .cost = INFINITY};
    size_t count;
    gw_point start = query->start;
    if (!reference_contains(&oracle->map, start) ||
        !reference_contains(&oracle->map, *query_goals(query, &count))) {
        return answer;
    }
    if (reference_weight(&oracle->map, start) == 0 && (query->flags & GW_MOVE_BLOCKED_START))
        start = nearest_open_cell(&oracle->map, start);
    if (reference_weight(&oracle->map, start) == 0) {
        answer.outcome = GW_START_BLOCKED;
        return answer;
    }
    flood_from(oracle, start);
    reach_cheapest_goal(oracle, query, &answer);
    if (answer.outcome != GW_FOUND && (query->flags & GW_ALLOW_PARTIAL))
        approach_goals(oracle, query, &answer);
    return answer;
}

int oracle_direction(const reference_map *map, const uint64_t *units, bool backward, gw_point cell,
                     int heading) {
    const int preferences[] = {heading, 0, 1, 2, 3, 4, 5, 6, 7};
    for (size_t i = 0; i < sizeof preferences / sizeof *preferences; i++) {
        const gw_point next = reference_neighbour(cell, preferences[i]);
        const uint64_t step =
            backward ? reference_step(map, cell, next) : reference_step(map, next, cell);
        if (step != 0 && units[reference_index(map, next)] != REFERENCE_UNREACHED &&
            units[reference_index(map, next)] + step == units[reference_index(map, cell)]) {
            return preferences[i];
        }
    }
    return GW_NO_DIRECTION;
}

bool oracle_is_canonical(const test_oracle *oracle, const gw_point *cells, size_t count) {
    int heading = 0;
    for (size_t i = count - 1; i > 0; i--) {
        heading = oracle_direction(&oracle->map, oracle->units, false, cells[i], heading);
        if (heading == GW_NO_DIRECTION ||
            !same_point(reference_neighbour(cells[i], heading), cells[i - 1])) {
            return false;
        }
    }
    return true;
}

#include "bench/verifier.h"

#include "bench/parallel.h"

#include <math.h>
#include <pthread.h>

enum { DIRECTIONS = 8 };

// A scenario rounds its costs, so an answer may differ by the greater of these two errors.
static const double LISTED_ERROR = 0.01;
static const double LISTED_SHARE = 1e-5;

static pthread_mutex_t row_lock = PTHREAD_MUTEX_INITIALIZER;

bool succeeded(row *line, gw_status status) {
    if (status == GW_OK)
        return true;
    pthread_mutex_lock(&row_lock);
    if (is_ok(line)) {
        set_text(line->status, ROW_FAILED);
        set_text(line->note, "%s", gw_error_message());
    }
    pthread_mutex_unlock(&row_lock);
    return false;
}

void add_mismatch(row *line, gw_pair pair, const char *fault) {
    pthread_mutex_lock(&row_lock);
    if (!same_text(line->status, ROW_WRONG)) {
        set_text(line->status, ROW_WRONG);
        set_text(line->note, "from %d,%d to %d,%d: %s", pair.start.x, pair.start.y, pair.goal.x,
                 pair.goal.y, fault);
        line->mismatches = 0;
    }
    line->mismatches++;
    pthread_mutex_unlock(&row_lock);
}

typedef struct answer {
    gw_outcome outcome;
    double cost;
    // Null if the path is not to be walked.
    const char *(*walk)(const reference_map *, const gw_point *, size_t, double *);
    const gw_point *points;
    size_t count;
} answer;

static bool same_cell(gw_point a, gw_point b) {
    return a.x == b.x && a.y == b.y;
}

static gw_outcome right_outcome(const reference_map *map, gw_pair pair, double cost) {
    if (reference_weight(map, pair.start) == 0)
        return GW_START_BLOCKED;
    if (reference_weight(map, pair.goal) == 0)
        return GW_GOAL_BLOCKED;
    return isinf(cost) ? GW_NO_PATH : GW_FOUND;
}

static const char *find_path_fault(const reference_map *map, gw_pair pair, const answer *given) {
    double cost;
    const char *fault = given->walk(map, given->points, given->count, &cost);
    if (fault)
        return fault;
    if (!same_cell(given->points[0], pair.start) ||
        !same_cell(given->points[given->count - 1], pair.goal))
        return "the path joins other cells";
    return reference_same_cost(cost, given->cost) ? NULL : "the path's steps have another cost";
}

static bool is_right_cost(const query_set *queries, double right, double cost) {
    return reference_same_cost(right, cost) ||
           (queries->listed && isfinite(right) &&
            fabs(right - cost) <= fmax(LISTED_ERROR, LISTED_SHARE * right));
}

static void verify_answer(const verifier *checker, size_t index, const answer *given) {
    const gw_pair pair = checker->queries->pairs[index];
    double *right = &checker->queries->costs[index];
    const bool walked = given->walk && given->outcome == GW_FOUND;
    const char *fault = walked ? find_path_fault(checker->map, pair, given) : NULL;
    if (fault) {
        add_mismatch(checker->line, pair, fault);
        return;
    }
    if (isnan(*right))
        *right = walked && !checker->smoothed
                     ? given->cost
                     : reference_cost(checker->map, pair.start, pair.goal, NULL);
    const gw_outcome outcome = right_outcome(checker->map, pair, *right);
    const bool is_shortened = checker->smoothed && given->cost < *right;
    if (given->outcome != outcome ||
        !(is_shortened || is_right_cost(checker->queries, *right, given->cost))) {
        const char *name = gw_outcome_name(given->outcome);
        row_text text;
        set_text(text, "%s at cost %.6f, but it should be %s at %.6f", name ? name : "no outcome",
                 given->cost, gw_outcome_name(outcome), *right);
        add_mismatch(checker->line, pair, text);
    }
}

void verify_path(const verifier *checker, size_t index, const gw_path *path, bool walk) {
    answer one = checker->smoothed ? (answer){path->outcome, path->cost, reference_walk_smooth,
                                              path->waypoints, path->waypoint_count}
                                   : (answer){path->outcome, path->cost, reference_walk_cells,
                                              path->cells, path->cell_count};
    one.walk = walk ? one.walk : NULL;
    verify_answer(checker, index, &one);
}

typedef struct verification {
    const verifier *checker;
    const gw_batch *batch;
    bool walk;
    const gw_field *field;
    const uint64_t *units;
} verification;

static void verify_batch_query(void *context, size_t index) {
    const verification *given = context;
    const gw_batch *batch = given->batch;
    answer one = {.outcome = batch->outcomes[index], .cost = batch->costs[index]};
    if (given->walk && batch->offsets && one.outcome == GW_FOUND) {
        one.walk = reference_walk_waypoints;
        one.points = batch->waypoints + batch->offsets[index];
        one.count = batch->offsets[index + 1] - batch->offsets[index];
    }
    verify_answer(given->checker, index, &one);
}

void verify_batch(const verifier *checker, const gw_batch *batch, bool walk) {
    if (batch->count != checker->queries->count)
        add_mismatch(checker->line, checker->queries->pairs[0], "the batch has lost queries");
    else
        run_in_parallel(walk ? checker->threads : 1, batch->count, verify_batch_query,
                        &(verification){.checker = checker, .batch = batch, .walk = walk});
}

static bool is_right_direction(const reference_map *map, const uint64_t *units, gw_point cell,
                               uint8_t direction) {
    const uint64_t own = units[reference_index(map, cell)];
    if (own == 0 || own == REFERENCE_UNREACHED)
        return direction == GW_NO_DIRECTION;
    if (direction >= DIRECTIONS)
        return false;
    const gw_point next = reference_neighbour(cell, direction);
    const uint64_t step = reference_step(map, cell, next);
    return step != 0 && units[reference_index(map, next)] + step == own;
}

static bool is_right_field_cost(const gw_field *field, size_t index, uint64_t units) {
    const double right = reference_units_to_cost(units);
    return (!field->costs || reference_same_cost(field->costs[index], right)) &&
           (!field->float_costs || reference_same_cost((double)field->float_costs[index], right));
}

static void verify_field_row(void *context, size_t y) {
    const verification *given = context;
    const reference_map *map = given->checker->map;
    const uint8_t *directions = given->field->directions;
    for (gw_point cell = {0, (int32_t)y}; cell.x < map->width; cell.x++) {
        const size_t index = reference_index(map, cell);
        const gw_pair pair = {cell, given->checker->queries->pairs[0].goal};
        if (!is_right_field_cost(given->field, index, given->units[index]))
            add_mismatch(given->checker->line, pair, "the field's cost is not the reference's");
        else if (directions && !is_right_direction(map, given->units, cell, directions[index]))
            add_mismatch(given->checker->line, pair, "the field's direction is not optimal");
    }
}

void verify_field(const verifier *checker, const gw_field *field, const uint64_t *units) {
    run_in_parallel(checker->threads, (size_t)checker->map->height, verify_field_row,
                    &(verification){.checker = checker, .field = field, .units = units});
}

static void verify_bound_row(void *context, size_t y) {
    const verification *given = context;
    const reference_map *map = given->checker->map;
    const double *costs = given->field->costs;
    for (gw_point cell = {0, (int32_t)y}; cell.x < map->width; cell.x++) {
        const size_t index = reference_index(map, cell);
        for (int direction = 0; direction < DIRECTIONS && map->weights[index]; direction++) {
            const gw_point next = reference_neighbour(cell, direction);
            if (!reference_contains(map, next) || costs[reference_index(map, next)] >= costs[index])
                continue;
            const uint64_t step = reference_step(map, cell, next);
            const double drop =
                (costs[index] - costs[reference_index(map, next)]) * REFERENCE_UNITS;
            if (step != 0 && !(drop < (double)step + 0.5)) // Both are whole, but for rounding.
                add_mismatch(given->checker->line, (gw_pair){cell, next},
                             "the field falls by more than the step costs");
        }
    }
}

void verify_by_lower_bound(const verifier *checker, const gw_field *field) {
    run_in_parallel(checker->threads, (size_t)checker->map->height, verify_bound_row,
                    &(verification){.checker = checker, .field = field});
    const gw_pair pair = checker->queries->pairs[0];
    const double bound = field->costs[reference_index(checker->map, pair.start)] -
                         field->costs[reference_index(checker->map, pair.goal)];
    if (isfinite(checker->queries->costs[0]) &&
        !reference_same_cost(bound, checker->queries->costs[0]))
        add_mismatch(checker->line, pair, "the path does not cost what the field says");
}

#include "judge.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

const char *describe_fault(const test_board *board, const gw_query *query, const char *format,
                           ...) {
    static _Thread_local char line[1024];
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    size_t count;
    const gw_point *goal = query_goals(query, &count);
    (void)snprintf(
        line, sizeof line,
        "%s: %s [seed %llu, %dx%d, weights to %d; %d,%d to %d,%d (of %zu); %s, agent %d, "
        "flags 0x%llx, max cost %.9g]",
        query->strategy ? query->strategy : "auto", cause, (unsigned long long)board->seed,
        board->width, board->height, board->heaviest, query->start.x, query->start.y, goal->x,
        goal->y, count, gw_moves_name(query->moves), query->agent_size,
        (unsigned long long)query->flags, query->max_cost);
    return line;
}

// ---- Statuses and reports

bool uses_corners(const gw_query *query) {
    return query->strategy && strncmp(query->strategy, "corners", strlen("corners")) == 0;
}

typedef enum weighting { ALL_ONES, ALL_ALIKE, MIXED } weighting;

static weighting find_weighting(const test_board *board, const gw_query *query) {
    reference_map map = board_reference(board, query);
    uint8_t lightest = UINT8_MAX;
    uint8_t heaviest = 0;
    for (size_t i = 0; i < (size_t)map.width * (size_t)map.height; i++) {
        lightest = map.weights[i] != 0 && map.weights[i] < lightest ? map.weights[i] : lightest;
        heaviest = map.weights[i] > heaviest ? map.weights[i] : heaviest;
    }
    reference_map_free(&map);
    if (heaviest <= 1)
        return ALL_ONES;
    return lightest == heaviest ? ALL_ALIKE : MIXED;
}

const char *judge_status(const test_board *board, const gw_query *query, bool field,
                         gw_status status) {
    if (uses_corners(query)) {
        const weighting weights = find_weighting(board, query);
        const bool must_refuse = weights == MIXED || query->moves != GW_MOVES_NO_CORNERS;
        const bool floods =
            field || ((query->flags & GW_ALLOW_PARTIAL) && (query->flags & GW_LIMIT_COST));
        const bool may_refuse =
            weights == ALL_ALIKE || floods ||
            ((query->flags & GW_REPRODUCIBLE) && strcmp(query->strategy, "corners") == 0);
        if (status == GW_UNSUPPORTED && (must_refuse || may_refuse))
            return NULL;
        if (status == GW_OK && must_refuse)
            return describe_fault(board, query, "served a map or a rule that it cannot");
    }
    if (status == GW_OK)
        return NULL;
    return describe_fault(board, query, "%s: %s", gw_status_name(status), gw_error_message());
}

static const char *report_flaw(const gw_query *query, const gw_report *report) {
    if (!report || !report->strategy || !report->device || !(report->ms >= 0))
        return "the report is incomplete";
    const bool named = query->strategy && strcmp(query->strategy, "auto") != 0;
    if (named ? strcmp(report->strategy, query->strategy) != 0
              : strcmp(report->strategy, "auto") == 0) {
        return "the report names the wrong strategy";
    }
    return NULL;
}

// ---- Paths. A flaw is a static phrase, or null.

// For sums that differ only in their rounding.
static bool nearly_equal(double a, double b) {
    return a == b || fabs(a - b) <= 1e-9 * fmin(a, b);
}

static bool joins_ends(const oracle_answer *answer, const gw_point *points, size_t count) {
    return points && same_point(points[0], answer->start) &&
           same_point(points[count - 1], answer->end);
}

static const char *waypoints_flaw(const test_oracle *oracle, const gw_query *query,
                                  const oracle_answer *answer, const gw_point *waypoints,
                                  size_t count, double cost) {
    if (isinf(answer->cost))
        return count == 0 ? NULL : "there are waypoints without a path";
    double walked;
    const char *flaw = query->flags & GW_SMOOTH
                           ? reference_walk_smooth(&oracle->map, waypoints, count, &walked)
                           : reference_walk_waypoints(&oracle->map, waypoints, count, &walked);
    if (flaw)
        return flaw;
    if (!joins_ends(answer, waypoints, count))
        return "the waypoints start or end at the wrong cell";
    return nearly_equal(walked, cost) ? NULL : "the cost is not that of the waypoints";
}

static bool is_turn(const gw_point *cell) {
    return cell[-1].x + cell[1].x != 2 * cell->x || cell[-1].y + cell[1].y != 2 * cell->y;
}

static bool waypoints_are_the_turns(const gw_path *path) {
    size_t next = 0;
    for (size_t i = 0; i < path->cell_count; i++) {
        if (i == 0 || i + 1 == path->cell_count || is_turn(&path->cells[i])) {
            if (next == path->waypoint_count || !same_point(path->waypoints[next], path->cells[i]))
                return false;
            next++;
        }
    }
    return next == path->waypoint_count;
}

static const char *cells_flaw(const test_oracle *oracle, const gw_query *query,
                              const oracle_answer *answer, const gw_path *path) {
    if (isinf(answer->cost))
        return path->cell_count == 0 ? NULL : "there are cells without a path";
    double walked;
    const char *flaw = reference_walk_cells(&oracle->map, path->cells, path->cell_count, &walked);
    if (flaw)
        return flaw;
    if (!joins_ends(answer, path->cells, path->cell_count))
        return "the cells start or end at the wrong place";
    if (!reference_same_cost(walked, answer->cost))
        return "the cells are not an optimal path";
    if (path->goal_index != answer->goal_index)
        return "the goal's index is wrong";
    if (!(query->flags & GW_SMOOTH) && !waypoints_are_the_turns(path))
        return "the waypoints are not the ends and the turns of the cells";
    if ((query->flags & GW_REPRODUCIBLE) &&
        !oracle_is_canonical(oracle, path->cells, path->cell_count)) {
        return "the path is not the canonical one";
    }
    return NULL;
}

static const char *outcome_flaw(const gw_query *query, const oracle_answer *answer,
                                gw_outcome outcome, double cost) {
    if (outcome != answer->outcome)
        return "the outcome is wrong";
    const bool short_cut =
        (query->flags & GW_SMOOTH) && isfinite(answer->cost) && cost < answer->cost;
    return short_cut || reference_same_cost(cost, answer->cost) ? NULL : "the cost is wrong";
}

static const char *path_flaw(const test_oracle *oracle, const gw_query *query,
                             const oracle_answer *answer, const gw_path *path) {
    const char *flaw = report_flaw(query, path->report);
    flaw = flaw ? flaw : outcome_flaw(query, answer, path->outcome, path->cost);
    flaw = flaw ? flaw : cells_flaw(oracle, query, answer, path);
    return flaw ? flaw
                : waypoints_flaw(oracle, query, answer, path->waypoints, path->waypoint_count,
                                 path->cost);
}

static const char *describe_flaw(const test_board *board, const gw_query *query, const char *flaw,
                                 const oracle_answer *answer, gw_outcome outcome, double cost) {
    return describe_fault(board, query, "%s: got %s at %.9g, expected %s at %.9g", flaw,
                          outcome <= GW_OUTSIDE_MAP ? gw_outcome_name(outcome) : "nonsense", cost,
                          gw_outcome_name(answer->outcome), answer->cost);
}

const char *judge_path(const test_board *board, const gw_query *query, const gw_path *path) {
    test_oracle oracle = oracle_make(board, query);
    const oracle_answer answer = oracle_ask(&oracle, query);
    const char *flaw = path_flaw(&oracle, query, &answer, path);
    oracle_free(&oracle);
    return flaw ? describe_flaw(board, query, flaw, &answer, path->outcome, path->cost) : NULL;
}

// ---- Batches

static const char *row_flaw(const test_oracle *oracle, const gw_query *query,
                            const oracle_answer *answer, const gw_batch *batch, size_t row) {
    const char *flaw = outcome_flaw(query, answer, batch->outcomes[row], batch->costs[row]);
    if (flaw || !batch->offsets)
        return flaw;
    const size_t count = batch->offsets[row + 1] - batch->offsets[row];
    flaw =
        waypoints_flaw(oracle, query, answer, count ? batch->waypoints + batch->offsets[row] : NULL,
                       count, batch->costs[row]);
    if (flaw || (query->flags & GW_SMOOTH))
        return flaw;
    gw_path *path;
    if (gw_batch_path(batch, row, &path) != GW_OK)
        return "the row cannot be expanded";
    flaw = path_flaw(oracle, query, answer, path);
    gw_path_free(path);
    return flaw;
}

const char *judge_batch(const test_board *board, const gw_query *query, const gw_pair *pairs,
                        size_t count, const gw_batch *batch) {
    const bool has_waypoints = query->flags & (GW_WAYPOINTS | GW_SMOOTH);
    const char *fault = report_flaw(query, batch->report);
    if (fault || batch->count != count || (batch->offsets != NULL) != has_waypoints)
        return describe_fault(board, query, "%s", fault ? fault : "the batch has the wrong shape");
    test_oracle oracle = oracle_make(board, query);
    for (size_t row = 0; row < count && !fault; row++) {
        gw_query single = *query;
        single.start = pairs[row].start;
        single.goal = pairs[row].goal;
        const oracle_answer answer = oracle_ask(&oracle, &single);
        const char *flaw = row_flaw(&oracle, &single, &answer, batch, row);
        if (flaw) {
            char place[256];
            (void)snprintf(place, sizeof place, "in row %zu of %zu by %s, %s", row, count,
                           batch->report->strategy, flaw);
            fault = describe_flaw(board, &single, place, &answer, batch->outcomes[row],
                                  batch->costs[row]);
        }
    }
    oracle_free(&oracle);
    return fault;
}

// ---- Fields

const char *judge_field(const test_board *board, const gw_query *query, const gw_field *field) {
    const char *fault = report_flaw(query, field->report);
    if (fault || field->width != board->width || field->height != board->height)
        return describe_fault(board, query, "%s", fault ? fault : "the field has the wrong shape");
    const bool backward = !(query->flags & GW_OUTWARD);
    size_t count;
    const gw_point *goals = query_goals(query, &count);
    reference_map map = board_reference(board, query);
    uint64_t *units = reference_flood(&map, goals, count, backward);
    for (gw_point cell = {0, 0}; cell.y < map.height && !fault; cell.y++) {
        for (cell.x = 0; cell.x < map.width && !fault; cell.x++) {
            const size_t i = reference_index(&map, cell);
            const bool reached = oracle_affords(query, units[i]);
            const double cost = reference_units_to_cost(reached ? units[i] : REFERENCE_UNREACHED);
            const int direction =
                reached ? oracle_direction(&map, units, backward, cell, 0) : GW_NO_DIRECTION;
            if (!nearly_equal(field->costs[i], cost) || field->directions[i] != direction) {
                fault = describe_fault(
                    board, query, "the field at %d,%d has %.9g, direction %d; expected %.9g, %d",
                    cell.x, cell.y, field->costs[i], field->directions[i], cost, direction);
            }
        }
    }
    free(units);
    reference_map_free(&map);
    return fault;
}

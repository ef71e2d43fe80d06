#include "trial.h"

#include <stdlib.h>

// Leaves the path, or null, for the caller to free.
static const char *find_and_judge(test_board *board, const gw_query *query, gw_path **path) {
    const char *fault = judge_status(board, query, false, gw_find_path(board->map, query, path));
    return fault || !*path ? fault : judge_path(board, query, *path);
}

const char *trial_path(test_board *board, const gw_query *query) {
    gw_path *path;
    const char *fault = find_and_judge(board, query, &path);
    gw_path_free(path);
    return fault;
}

static gw_status search_in_steps(test_board *board, const gw_query *query, gw_path **path) {
    const uint64_t steps = 1 + (uint64_t)board_roll(board, 12);
    gw_search *search;
    gw_status status = gw_search_begin(board->map, query, &search);
    for (bool done = false; status == GW_OK && !done;)
        status = gw_search_advance(search, steps, 0, &done);
    status = status == GW_OK ? gw_search_finish(search, path) : status;
    gw_search_free(search);
    return status;
}

const char *trial_stepped(test_board *board, const gw_query *query) {
    gw_path *plain;
    gw_path *stepped = NULL;
    const char *fault = find_and_judge(board, query, &plain);
    fault =
        fault ? fault : judge_status(board, query, false, search_in_steps(board, query, &stepped));
    fault = fault || !stepped ? fault : judge_path(board, query, stepped);
    // "auto" may choose afresh, and strategies break ties differently.
    if (!fault && plain && stepped &&
        strcmp(plain->report->strategy, stepped->report->strategy) == 0 &&
        !same_points(plain->cells, plain->cell_count, stepped->cells, stepped->cell_count)) {
        fault = describe_fault(board, query, "the stepped search found another path");
    }
    gw_path_free(plain);
    gw_path_free(stepped);
    return fault;
}

const char *trial_pairs(test_board *board, const gw_query *query, const gw_pair *pairs,
                        size_t count) {
    gw_batch *batch = NULL;
    const char *fault =
        judge_status(board, query, false, gw_find_paths(board->map, query, pairs, count, &batch));
    fault = fault || !batch ? fault : judge_batch(board, query, pairs, count, batch);
    gw_batch_free(batch);
    return fault;
}

const char *trial_batch(test_board *board, const gw_query *query, size_t count) {
    gw_pair *pairs = board_pairs(board, count);
    const char *fault = trial_pairs(board, query, pairs, count);
    free(pairs);
    return fault;
}

const char *trial_field(test_board *board, const gw_query *query) {
    gw_field *field = NULL;
    const char *fault = judge_status(board, query, true, gw_build_field(board->map, query, &field));
    fault = fault || !field ? fault : judge_field(board, query, field);
    gw_field_free(field);
    return fault;
}

const char *trial_rules(test_board *board, const char *strategy, int count) {
    const char *fault = NULL;
    for (int i = 0; i < count && !fault; i++) {
        gw_query query = board_query(board, strategy);
        query.moves = (gw_moves)(i % 4);
        fault = trial_path(board, &query);
    }
    return fault;
}

static const char *trial_of_any_kind(test_board *board, const char *strategy, size_t *asked) {
    gw_point goals[BOARD_GOALS];
    gw_query query = board_query(board, strategy);
    const int32_t kind = board_roll(board, 10);
    board_vary(board, &query, kind == 0 ? NULL : goals);
    *asked = kind == 0 ? 1 + (size_t)board_roll(board, 6) : 1;
    switch (kind) {
    case 0:
        return trial_batch(board, &query, *asked);
    case 1:
        return trial_field(board, &query);
    case 2:
        return trial_stepped(board, &query);
    default:
        return trial_path(board, &query);
    }
}

const char *trial_mixture(test_board *board, const char *strategy, int count, size_t *asked) {
    const char *fault = NULL;
    for (int i = 0; i < count && !fault; i++) {
        if (board_roll(board, 3) == 0)
            board_edit(board);
        size_t queries;
        fault = trial_of_any_kind(board, strategy, &queries);
        if (asked)
            *asked += queries;
    }
    return fault;
}

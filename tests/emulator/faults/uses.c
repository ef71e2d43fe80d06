#include "uses.h"

#include <stdlib.h>

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const gw_status tried = (call);                                                            \
        if (tried != GW_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

static const gw_point SEALED = {6, 0};

test_board use_board(gw_engine *engine, const char *strategy) {
    test_board board = board_drawn(engine, ".....#.\n"
                                           ".....##\n"
                                           "..#....\n"
                                           "..#....\n");
    const gw_query query = {.strategy = strategy};
    if (!uses_corners(&query))
        board_fill(&board, (gw_rect){3, 1, 1, 2}, 4);
    return board;
}

void attempt_begin(use_attempt *attempt, test_board *board, const char *strategy) {
    const gw_point far = {board->width - 1, board->height - 1};
    *attempt = (use_attempt){
        .board = board,
        .query = gw_default_query(),
        // The first two share a goal, which may be served from one field.
        .pairs = {{{0, 3}, far}, {{1, 0}, far}, {far, {1, 2}}, {{2, 2}, far}, {{0, 0}, SEALED}},
    };
    attempt->query.strategy = strategy;
    attempt->query.goal = far;
}

const gw_report *attempt_report(const use_attempt *attempt) {
    if (attempt->path)
        return attempt->path->report;
    if (attempt->batch)
        return attempt->batch->report;
    return attempt->field ? attempt->field->report : NULL;
}

static bool map_matches(const test_board *board) {
    const size_t area = (size_t)board->width * (size_t)board->height;
    uint8_t *weights = reference_allocate(area, 1);
    or_die(gw_map_read(board->map, (gw_rect){0, 0, board->width, board->height}, weights, 0));
    const bool matches = memcmp(weights, board->weights, area) == 0;
    free(weights);
    return matches;
}

static const char *judge_attempt(const use_attempt *attempt, gw_status status) {
    const test_board *board = attempt->board;
    if (attempt->flaw)
        return attempt->flaw;
    if (status != GW_OK && attempt_report(attempt))
        return "a failure left a result";
    if (!map_matches(board))
        return "the map has the wrong weights";
    if (attempt->batch)
        return judge_batch(board, &attempt->query, attempt->pairs, USE_PAIRS, attempt->batch);
    if (attempt->field)
        return judge_field(board, &attempt->query, attempt->field);
    return attempt->path ? judge_path(board, &attempt->query, attempt->path) : NULL;
}

const char *attempt_end(use_attempt *attempt, gw_status status) {
    const char *fault = judge_attempt(attempt, status);
    gw_path_free(attempt->path);
    gw_batch_free(attempt->batch);
    gw_field_free(attempt->field);
    return fault;
}

const char *attempt_whole(const library_use *use, test_board *board, const char *strategy) {
    use_attempt attempt;
    attempt_begin(&attempt, board, strategy);
    const gw_status status = use->run(&attempt);
    return status == GW_OK ? attempt_end(&attempt, status)
                           : describe_fault(board, &attempt.query, "with no fault armed, %s: %s",
                                            gw_status_name(status), gw_error_message());
}

// ---- Paths

static gw_status path(use_attempt *attempt) {
    return gw_find_path(attempt->board->map, &attempt->query, &attempt->path);
}

static gw_status partial_path(use_attempt *attempt) {
    attempt->query.flags = GW_ALLOW_PARTIAL | GW_MOVE_BLOCKED_START | GW_SMOOTH;
    attempt->query.start = (gw_point){2, 3};
    attempt->query.goal = SEALED;
    return path(attempt);
}

static gw_status large_agent_path(use_attempt *attempt) {
    attempt->query.agent_size = 2;
    attempt->goals[0] = (gw_point){5, 2};
    attempt->goals[1] = (gw_point){3, 2};
    attempt->query.goals = attempt->goals;
    attempt->query.goal_count = 2;
    return path(attempt);
}

static gw_status watch_and_finish(gw_search *search, gw_path **found) {
    bool done;
    const gw_search_view *view;
    TRY(gw_search_advance(search, 1, 0, &done));
    TRY(gw_search_inspect(search, &view));
    TRY(gw_search_advance(search, 0, 0, &done));
    TRY(gw_search_inspect(search, &view));
    return gw_search_finish(search, found);
}

static gw_status stepped_path(use_attempt *attempt) {
    gw_search *search;
    TRY(gw_search_begin(attempt->board->map, &attempt->query, &search));
    const gw_status status = watch_and_finish(search, &attempt->path);
    gw_search_free(search);
    return status;
}

// ---- Batches and fields

static gw_status batch_of_costs(use_attempt *attempt) {
    return gw_find_paths(attempt->board->map, &attempt->query, attempt->pairs, USE_PAIRS,
                         &attempt->batch);
}

// A result that is handed back for reuse must be freed by a failure.
static gw_status batch_that_grows(use_attempt *attempt) {
    TRY(gw_find_paths(attempt->board->map, &attempt->query, &attempt->pairs[3], 1,
                      &attempt->batch));
    attempt->query.flags = GW_WAYPOINTS;
    TRY(batch_of_costs(attempt));
    const gw_status status = gw_batch_path(attempt->batch, 0, &attempt->path);
    if (status != GW_OK) {
        gw_batch_free(attempt->batch);
        attempt->batch = NULL;
    }
    return status;
}

static gw_status prepared_batch(use_attempt *attempt) {
    attempt->query.flags = GW_SMOOTH;
    TRY(gw_map_prepare(attempt->board->map, &attempt->query, NULL));
    return batch_of_costs(attempt);
}

static gw_status field(use_attempt *attempt) {
    return gw_build_field(attempt->board->map, &attempt->query, &attempt->field);
}

// ---- Jobs

static gw_status end_job(gw_job *job, gw_status status) {
    gw_job_free(job);
    return status;
}

static gw_status path_job(use_attempt *attempt) {
    gw_job *job;
    TRY(gw_submit_path(attempt->board->map, &attempt->query, &job));
    return end_job(job, gw_job_take_path(job, &attempt->path));
}

static gw_status batch_job(use_attempt *attempt) {
    gw_job *job;
    TRY(gw_submit_batch(attempt->board->map, &attempt->query, attempt->pairs, USE_PAIRS, &job));
    return end_job(job, gw_job_take_batch(job, &attempt->batch));
}

static gw_status field_job(use_attempt *attempt) {
    gw_job *job;
    TRY(gw_submit_field(attempt->board->map, &attempt->query, &job));
    return end_job(job, gw_job_take_field(job, &attempt->field));
}

// ---- Maps

// Opens or shuts the gap over the wall, so that a stale copy of the map gives a wrong answer.
static gw_status toggle_door(test_board *board) {
    const uint8_t weight = board->weights[2] ? 0 : 1;
    TRY(gw_map_fill(board->map, (gw_rect){2, 0, 1, 2}, weight));
    board->weights[2] = board->weights[2 + board->width] = weight;
    return GW_OK;
}

static gw_status edit(use_attempt *attempt) {
    TRY(gw_map_prepare(attempt->board->map, &attempt->query, NULL));
    TRY(toggle_door(attempt->board));
    return path(attempt);
}

// A field whose update has failed can be updated again.
static gw_status updated_field(use_attempt *attempt) {
    gw_map *map = attempt->board->map;
    TRY(field(attempt));
    attempt->query.strategy = NULL; // A repair is the CPU's, whichever strategy built the field.
    gw_status status = toggle_door(attempt->board);
    if (status == GW_OK)
        status = gw_update_field(map, &attempt->field);
    if (status == GW_OK)
        return GW_OK;
    if (gw_update_field(map, &attempt->field) == GW_OK)
        attempt->flaw = judge_field(attempt->board, &attempt->query, attempt->field);
    gw_field_free(attempt->field);
    attempt->field = NULL;
    return status;
}

// The search holds the old cells, so the edit must copy them.
static gw_status edit_during_search(use_attempt *attempt) {
    gw_search *search;
    TRY(gw_search_begin(attempt->board->map, &attempt->query, &search));
    const gw_status status = toggle_door(attempt->board);
    gw_search_free(search);
    return status == GW_OK ? path(attempt) : status;
}

static gw_status questions_about_the_map(use_attempt *attempt) {
    gw_map *map = attempt->board->map;
    gw_query *query = &attempt->query;
    const gw_point row[] = {{0, 0}, {4, 0}};
    size_t regions, walkable;
    bool reachable, clear;
    TRY(gw_map_count_regions(map, query, &regions));
    query->moves = GW_MOVES_FOUR;
    TRY(gw_map_reachable(map, query, row[0], SEALED, &reachable));
    query->moves = GW_MOVES_ALL;
    TRY(gw_map_line_of_sight(map, query, row[0], row[1], &clear));
    query->agent_size = 2;
    TRY(gw_map_check_path(map, query, row, 2, &walkable));
    if (regions != 2 || reachable || !clear || walkable != 1)
        attempt->flaw = "a question about the map got the wrong answer";
    return GW_OK;
}

const library_use library_uses[] = {
    {.name = "path", .run = path},
    {.name = "partial path", .run = partial_path},
    {.name = "large agent's path", .run = large_agent_path},
    {.name = "stepped path", .run = stepped_path},
    {.name = "batch of costs", .run = batch_of_costs},
    {.name = "batch that grows", .run = batch_that_grows},
    {.name = "prepared batch", .run = prepared_batch},
    {.name = "field", .run = field, .needs_fields = true},
    {.name = "path job", .run = path_job},
    {.name = "batch job", .run = batch_job},
    {.name = "field job", .run = field_job, .needs_fields = true},
    {.name = "edit", .run = edit},
    {.name = "updated field", .run = updated_field, .needs_fields = true},
    {.name = "edit during a search", .run = edit_during_search},
    {.name = "questions", .run = questions_about_the_map, .any_strategy_will_do = true},
    {0},
};

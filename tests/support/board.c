#include "board.h"

#include <stdio.h>
#include <stdlib.h>

void or_die(gw_status status) {
    if (status != GW_OK) {
        (void)fprintf(stderr, "test set-up: %s: %s\n", gw_status_name(status), gw_error_message());
        abort();
    }
}

// A linear congruential generator with Knuth's constants. Only its high bits are used.
int32_t board_roll(test_board *board, int32_t sides) {
    board->dice = board->dice * 6364136223846793005U + 1442695040888963407U;
    return (int32_t)((board->dice >> 32) * (uint64_t)sides >> 32);
}

static bool one_in(test_board *board, int32_t sides) {
    return board_roll(board, sides) == 0;
}

static size_t area(const test_board *board) {
    return (size_t)board->width * (size_t)board->height;
}

static uint8_t *cell(const test_board *board, int32_t x, int32_t y) {
    return &board->weights[(size_t)y * (size_t)board->width + (size_t)x];
}

static test_board all_walls(int32_t width, int32_t height, uint8_t heaviest, uint64_t seed) {
    uint8_t *weights = reference_allocate((size_t)width, (size_t)height);
    return (test_board){NULL, width, height, weights, heaviest, seed, seed * 0x9E3779B97F4A7C15U};
}

static test_board with_map(gw_engine *engine, test_board board) {
    or_die(gw_map_create(engine, board.width, board.height, board.weights, &board.map));
    return board;
}

static void paint(test_board *board, gw_rect rect, uint8_t weight) {
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        memset(cell(board, rect.x, y), weight, (size_t)rect.width);
}

static uint8_t random_weight(test_board *board) {
    return (uint8_t)(1 + board_roll(board, board->heaviest));
}

static gw_rect random_rect(test_board *board, int32_t longest) {
    gw_rect rect;
    rect.x = board_roll(board, board->width);
    rect.y = board_roll(board, board->height);
    const int32_t across = board->width - rect.x;
    const int32_t down = board->height - rect.y;
    rect.width = 1 + board_roll(board, across < longest ? across : longest);
    rect.height = 1 + board_roll(board, down < longest ? down : longest);
    return rect;
}

static void scatter_walls(test_board *board, int32_t percent) {
    for (size_t i = 0; i < area(board); i++)
        board->weights[i] = board_roll(board, 100) < percent ? 0 : board->weights[i];
}

static void build_rooms(test_board *board) {
    const int32_t side = 4 + board_roll(board, 8);
    for (int32_t y = 0; y < board->height; y++) {
        for (int32_t x = 0; x < board->width; x++)
            if (((x + 1) % side == 0 || (y + 1) % side == 0) && !one_in(board, 4))
                *cell(board, x, y) = 0;
    }
}

// Patches of one weight make ties, and room for large agents.
static void build_blocks(test_board *board) {
    paint(board, (gw_rect){0, 0, board->width, board->height}, random_weight(board));
    for (size_t i = 0; i < area(board) / 40; i++) {
        const gw_rect rect = random_rect(board, 8);
        paint(board, rect, one_in(board, 2) ? 0 : random_weight(board));
    }
}

test_board board_random(gw_engine *engine, int32_t width, int32_t height, uint8_t heaviest,
                        uint64_t seed) {
    test_board board = all_walls(width, height, heaviest, seed);
    for (size_t i = 0; i < area(&board); i++)
        board.weights[i] = random_weight(&board);
    switch (seed % 4) {
    case 0:
        scatter_walls(&board, 15 + board_roll(&board, 25));
        break;
    case 1:
        build_rooms(&board);
        break;
    case 2:
        build_blocks(&board);
        break;
    default:
        scatter_walls(&board, board_roll(&board, 8));
    }
    return with_map(engine, board);
}

test_board board_drawn(gw_engine *engine, const char *rows) {
    const size_t width = strcspn(rows, "\n");
    test_board board = all_walls((int32_t)width, (int32_t)(strlen(rows) / (width + 1)), 9, 0);
    for (size_t i = 0; i < area(&board); i++) {
        const char symbol = rows[i + i / width];
        if (symbol != '#')
            board.weights[i] = symbol == '.' ? 1 : (uint8_t)(symbol - '0');
    }
    return with_map(engine, board);
}

test_board board_serpentine(gw_engine *engine, int32_t side, uint8_t weight) {
    test_board board = all_walls(side, side, weight, 0);
    for (int32_t y = 0; y < side; y++) {
        const gw_rect door = {y % 4 == 1 ? side - 1 : 0, y, 1, 1};
        paint(&board, y % 2 ? door : (gw_rect){0, y, side, 1}, weight);
    }
    return with_map(engine, board);
}

test_board board_loaded(gw_engine *engine, const char *source) {
    gw_grid *grid;
    or_die(gw_grid_load(NULL, source, NULL, &grid));
    test_board board = all_walls(grid->width, grid->height, 1, 0);
    memcpy(board.weights, grid->weights, area(&board));
    gw_grid_free(grid);
    return with_map(engine, board);
}

test_board board_snapshot(const test_board *board) {
    test_board snapshot = all_walls(board->width, board->height, board->heaviest, board->seed);
    memcpy(snapshot.weights, board->weights, area(board));
    return snapshot;
}

void board_free(test_board *board) {
    gw_map_destroy(board->map);
    free(board->weights);
    *board = (test_board){0};
}

reference_map board_reference(const test_board *board, const gw_query *query) {
    return reference_map_make(board->weights, board->width, board->height, query->moves,
                              query->agent_size);
}

gw_point board_point(test_board *board) {
    gw_point point;
    do {
        point.x = board_roll(board, board->width);
        point.y = board_roll(board, board->height);
    } while (*cell(board, point.x, point.y) == 0 && !one_in(board, 6));
    return point;
}

gw_pair *board_pairs(test_board *board, size_t count) {
    gw_pair *pairs = reference_allocate(count, sizeof *pairs);
    for (size_t i = 0; i < count; i++) {
        pairs[i].start = board_point(board);
        pairs[i].goal = board_point(board);
    }
    return pairs;
}

gw_query board_query(test_board *board, const char *strategy) {
    gw_query query = gw_default_query();
    query.strategy = strategy;
    query.start = board_point(board);
    query.goal = board_point(board);
    return query;
}

void board_vary(test_board *board, gw_query *query, gw_point goals[BOARD_GOALS]) {
    static const uint64_t flags[] = {GW_ALLOW_PARTIAL, GW_SMOOTH, GW_REPRODUCIBLE, GW_LIMIT_COST,
                                     GW_MOVE_BLOCKED_START};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        query->flags |= one_in(board, 4) ? flags[i] : 0;
    query->flags |= one_in(board, 2) ? GW_WAYPOINTS : 0;
    query->flags |= one_in(board, 2) ? GW_OUTWARD : 0;
    query->moves = one_in(board, 2) ? GW_MOVES_NO_CORNERS : (gw_moves)board_roll(board, 4);
    query->agent_size = one_in(board, 5) ? 2 + board_roll(board, 2) : 0;
    // Up to here, the tolerance of a whole-numbered limit is under one unit, so no cell is in
    // doubt.
    const int32_t surest = 1200;
    const int32_t typical = (board->width + board->height) * (board->heaviest + 3) / 8;
    query->max_cost = board_roll(board, 1 + (typical < surest ? typical : surest));
    if (goals && one_in(board, 4)) {
        query->goals = goals;
        query->goal_count = 1 + (size_t)board_roll(board, BOARD_GOALS);
        for (size_t i = 0; i < query->goal_count; i++)
            goals[i] = board_point(board);
    }
}

void board_fill(test_board *board, gw_rect rect, uint8_t weight) {
    paint(board, rect, weight);
    or_die(gw_map_fill(board->map, rect, weight));
}

void board_edit(test_board *board) {
    const gw_rect rect = random_rect(board, 9);
    if (one_in(board, 2)) {
        board_fill(board, rect, one_in(board, 3) ? 0 : random_weight(board));
        return;
    }
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        for (int32_t x = rect.x; x < rect.x + rect.width; x++)
            *cell(board, x, y) = one_in(board, 4) ? 0 : random_weight(board);
    or_die(gw_map_edit(board->map, rect, cell(board, rect.x, rect.y), (size_t)board->width));
}

gw_query query_between(const char *strategy, gw_point start, gw_point goal) {
    gw_query query = gw_default_query();
    query.strategy = strategy;
    query.start = start;
    query.goal = goal;
    return query;
}

gw_query query_across(const test_board *board, const char *strategy) {
    return query_between(strategy, (gw_point){0, 0},
                         (gw_point){board->width - 1, board->height - 1});
}

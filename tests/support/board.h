// A board is a library map beside the test's own copy of its weights, with seeded dice for making
// points, queries and edits. The same seed gives the same everything. A board takes one thread at a
// time. These calls abort with the library's message if it refuses them.
#ifndef GRIDWAVE_BOARD_H
#define GRIDWAVE_BOARD_H

#include "reference.h"

typedef struct test_board {
    gw_map *map; // Null in a snapshot.
    int32_t width, height;
    uint8_t *weights;
    uint8_t heaviest; // Random edits stay within it.
    uint64_t seed, dice;
} test_board;

// Aborts with the library's message unless the status is GW_OK.
void or_die(gw_status status);

// Scattered walls, rooms, blocks or nearly open ground, as the seed decides, with weights from 1 to
// `heaviest`.
test_board board_random(gw_engine *engine, int32_t width, int32_t height, uint8_t heaviest,
                        uint64_t seed);

// Rows end with '\n'. '#' is a wall, '.' weighs 1 and a digit weighs itself.
test_board board_drawn(gw_engine *engine, const char *rows);

// One corridor that winds from the top left through every other row. The side must be odd.
test_board board_serpentine(gw_engine *engine, int32_t side, uint8_t weight);

// A file or a generated map, as gw_grid_load() takes them.
test_board board_loaded(gw_engine *engine, const char *source);

// The weights as they are now, to judge a result by after further edits.
test_board board_snapshot(const test_board *board);
void board_free(test_board *board);

// The board as a query's move rule and agent size see it.
reference_map board_reference(const test_board *board, const gw_query *query);

// From 0 to sides - 1.
int32_t board_roll(test_board *board, int32_t sides);

// Nearly always an open cell.
gw_point board_point(test_board *board);

// Random pairs, which the caller frees.
gw_pair *board_pairs(test_board *board, size_t count);

// A query with random ends and default options.
gw_query board_query(test_board *board, const char *strategy);

// A query between two cells, with default options.
gw_query query_between(const char *strategy, gw_point start, gw_point goal);

// The same from the top-left cell to the bottom-right one.
gw_query query_across(const test_board *board, const char *strategy);

enum { BOARD_GOALS = 4 };

// Sets each option at random: the rule, the agent size, the flags and, unless `goals` is null,
// several goals, which it stores there.
void board_vary(test_board *board, gw_query *query, gw_point goals[BOARD_GOALS]);

void board_fill(test_board *board, gw_rect rect, uint8_t weight);

// Builds, clears or scrambles a small rectangle.
void board_edit(test_board *board);

#endif

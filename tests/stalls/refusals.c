// A strategy that cannot serve a query says so at once, and never after it has said that it can.
#include "suites.h"

enum { VARIANTS = 11 };

static const gw_cost dearer[] = {{1, 2}};
static const gw_point corner_cell = {1, 0};

// The first is plain. Some others edit the map.
static gw_query variant(int number) {
    gw_query query = query_across(&meter.board, "corners-cpu");
    const gw_edge edge = {{0, 0}, corner_cell, (gw_edge_kind)(number % 3), 1};
    if (number >= 1 && number <= 3)
        expect_ok(gw_map_add_edges(meter.board.map, &edge, 1));
    if (number == 4)
        board_fill(&meter.board, (gw_rect){0, 0, 8, 8}, 2);
    query.moves = number == 5 ? GW_MOVES_FOUR : GW_MOVES_NO_CORNERS;
    query.wrap = number == 6 ? GW_WRAP_X : GW_WRAP_NONE;
    query.costs = dearer;
    query.cost_count = number == 7;
    query.flags = number == 8    ? GW_MEAN_STEP
                  : number == 9  ? GW_EQUAL_DIAGONALS
                  : number == 10 ? GW_ALLOW_PARTIAL | GW_LIMIT_COST
                                 : 0;
    query.max_cost = 50;
    return query;
}

// The map is too large for its layer to be ready within the call's usual budget.
START_TEST(a_search_is_refused_when_it_begins) {
    for (int number = 0; number < VARIANTS; number++) {
        start_meter("open:700", 0);
        gw_query query = variant(number);
        query.agent_size = 2;
        gw_search *search;
        const gw_status status = gw_search_begin(meter.board.map, &query, &search);
        ck_assert_int_eq(status, gw_map_supports(meter.board.map, &query));
        ck_assert(number > 0 ? status == GW_UNSUPPORTED : status == GW_OK);
        gw_search_free(search);
        stop_meter();
    }
}

static void expect_supports_to_be_right(const gw_query *query) {
    gw_map *map = meter.board.map;
    const gw_status promised = gw_map_supports(map, query);
    gw_path *path;
    gw_batch *batch = NULL;
    ck_assert_int_eq(gw_find_path(map, query, &path), promised);
    ck_assert_int_eq(gw_find_paths(map, query, &(gw_pair){query->start, query->goal}, 1, &batch),
                     promised);
    gw_path_free(path);
    gw_batch_free(batch);
}

START_TEST(a_query_that_is_supported_is_answered) {
    for (int number = 0; number < VARIANTS; number++) {
        start_meter("scatter:40", 0);
        gw_query query = variant(number);
        query.strategy = strategy_at(_i)->name;
        expect_supports_to_be_right(&query);
        stop_meter();
    }
}

// Among these budgets are some that hold the graph's corners, but not its edges.
START_TEST(support_allows_for_the_size_of_the_index) {
    int served = 0, refused = 0;
    for (size_t budget = 8 << 10; budget < 512 << 10; budget += budget / 8) {
        start_meter("scatter:60", budget);
        const gw_query query = variant(0);
        expect_supports_to_be_right(&query);
        ++*(gw_map_supports(meter.board.map, &query) == GW_OK ? &served : &refused);
        stop_meter();
    }
    ck_assert(served > 0 && refused > 0);
}

Suite *refusals_suite(void) {
    return make_suite(
        "refusals",
        TESTS(a_search_is_refused_when_it_begins, support_allows_for_the_size_of_the_index),
        TESTS(a_query_that_is_supported_is_answered));
}

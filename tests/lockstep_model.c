// Stored hashes of canonical paths, costs and fields under each part of the map model. Every
// strategy, device and system must give the same bits: CI runs this on x86, ARM64 and Wine too.
// tests/model judges whether such answers are right.
//
// Each roll of the dice has a statement of its own, since compilers order the rest as they like.
#include "suites.h"

#include <math.h>
#include <stdio.h>

enum { WIDTH = 100, HEIGHT = 76, SEEDS = 3, PATHS = 6, EDGES = 60 };

typedef struct feature {
    const char *name;
    uint64_t hash;
    bool is_real, has_edges;
    gw_query rules;
} feature;

static const gw_cost TABLE[] = {{1, 0.3F}, {2, 1.7F}, {5, 0}, {9, 11.25F}};

static const feature features[] = {
    {"bytes", 0x28EC791A7F4ED92AU, .rules = {.moves = GW_MOVES_NO_CORNERS}},
    {"a cost table", 0x9980A418B222BA6BU,
     .rules = {.costs = TABLE, .cost_count = COUNT_OF(TABLE), .agent_size = 2}},
    {"real weights", 0x0B97F60A81B3CB0CU, .rules = {.moves = GW_MOVES_ONE_CORNER}, .is_real = true},
    {"mean steps", 0x4261623877594E78U, .rules = {.flags = GW_MEAN_STEP | GW_EQUAL_DIAGONALS},
     .is_real = true},
    {"hex rows", 0x8DC5AFD2D4886D6DU, .rules = {.moves = GW_MOVES_HEX_ODD_ROWS, .within = 2.5}},
    {"hex columns", 0xA57B086055982DADU,
     .rules = {.moves = GW_MOVES_HEX_EVEN_COLUMNS, .wrap = GW_WRAP_X}},
    {"wrap", 0xE8E526A5534A1B02U, .rules = {.wrap = GW_WRAP_XY}},
    {"links", 0xBB6155A7300EA749U, .has_edges = true},
    {"any angle", 0x415B907FC3AA529BU, .rules = {.flags = GW_ANY_ANGLE}, .is_real = true,
     .has_edges = true},
    {"all at once", 0x78107B1EDD163D97U, .rules = {.wrap = GW_WRAP_Y, .flags = GW_MEAN_STEP},
     .is_real = true, .has_edges = true}};

// FNV-1a, a number at a time. The fold lets a change in a number's high bits reach the low ones.
static uint64_t mix(uint64_t hash, uint64_t number) {
    hash = (hash ^ number) * 0x100000001B3U;
    return hash ^ hash >> 32;
}

static uint64_t mix_cost(uint64_t hash, double cost) {
    uint64_t bits = 0;
    memcpy(&bits, &cost, sizeof bits);
    return mix(hash, bits);
}

static uint64_t mix_points(uint64_t hash, const gw_point *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = mix(mix(hash, (uint64_t)points[i].x), (uint64_t)points[i].y);
    return hash;
}

static void make_real(test_board *board) {
    static float weights[WIDTH * HEIGHT];
    for (size_t i = 0; i < COUNT_OF(weights); i++)
        weights[i] = (float)(board->weights[i] * (700 + board_roll(board, 600))) / 977;
    gw_map_destroy(board->map);
    expect_ok(gw_map_create_real(test_engine(), WIDTH, HEIGHT, weights, &board->map));
}

static void add_edges(test_board *board) {
    gw_edge edges[EDGES];
    for (int i = 0; i < EDGES; i++) {
        gw_edge *edge = &edges[i];
        edge->kind = (gw_edge_kind)(i % 3);
        edge->from = board_point(board);
        edge->to = board_point(board);
        edge->cost = (float)(1 + board_roll(board, 400)) / 7;
        if (edge->kind != GW_EDGE_LINK)
            edge->to = (gw_point){edge->from.x + (edge->from.x ? -1 : 1), edge->from.y};
    }
    expect_ok(gw_map_add_edges(board->map, edges, EDGES));
}

typedef struct tally {
    uint64_t hash;
    int found, jumps;
} tally;

static void mix_answers(tally *sum, test_board *board, const gw_query *rules) {
    gw_query query = *rules;
    for (int i = 0; i < PATHS; i++) {
        query.start = board_point(board);
        query.goal = board_point(board);
        query.flags = rules->flags | GW_REPRODUCIBLE | (i % 3 == 1 ? GW_ALLOW_PARTIAL : 0) |
                      (i % 3 == 2 && rules->moves <= GW_MOVES_FOUR ? GW_SMOOTH : 0);
        gw_path *path = find_path(board, &query);
        sum->hash = mix_cost(mix(sum->hash, path->outcome), path->cost);
        sum->hash = mix_points(sum->hash, path->cells, path->cell_count);
        sum->hash = mix_points(sum->hash, path->waypoints, path->waypoint_count);
        sum->found += isfinite(path->cost) != 0;
        for (size_t k = 0; path->jumps && k < path->waypoint_count; k++)
            sum->jumps += path->jumps[k];
        gw_path_free(path);
    }
    query.flags = rules->flags;
    gw_field *field = NULL;
    expect_ok(gw_build_field(board->map, &query, &field));
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        sum->hash = mix(mix_cost(sum->hash, field->costs[i]), field->directions[i]);
    gw_field_free(field);
}

// Each map is searched without landmarks, with them, and after an edit that calls for their repair.
static uint64_t hash_of(const feature *own, const gw_strategy_info *strategy) {
    gw_query rules = own->rules;
    rules.size = sizeof rules;
    rules.strategy = strategy->name;
    tally sum = {0xCBF29CE484222325U, 0, 0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        test_board board = board_random(test_engine(), WIDTH, HEIGHT, 9, seed);
        if (own->is_real)
            make_real(&board);
        if (own->has_edges)
            add_edges(&board);
        mix_answers(&sum, &board, &rules);
        size_t index_bytes = 0;
        expect_ok(gw_map_prepare(board.map, &rules, &index_bytes));
        ck_assert_msg(index_bytes > 0 || strncmp(strategy->name, "tiles", strlen("tiles")) != 0,
                      "%s: %s has no landmarks", own->name, strategy->name);
        mix_answers(&sum, &board, &rules);
        board_fill(&board, (gw_rect){10, 30, 80, 3}, 1);
        mix_answers(&sum, &board, &rules);
        board_free(&board);
    }
    ck_assert_int_gt(sum.found, SEEDS * PATHS);
    ck_assert_int_eq(sum.jumps > 0, own->has_edges || rules.wrap != GW_WRAP_NONE);
    return sum.hash;
}

START_TEST(the_map_model_has_the_stored_hashes) {
    const gw_strategy_info *strategy = strategy_at(_i);
    if (strategy->uses_waves || uses_corners(&(gw_query){.strategy = strategy->name}))
        return;
    int changed = 0;
    for (size_t i = 0; i < COUNT_OF(features); i++) {
        if ((features[i].rules.flags & GW_ANY_ANGLE) && strcmp(strategy->name, "sequential") == 0)
            continue;
        const uint64_t hash = hash_of(&features[i], strategy);
        if (hash != features[i].hash)
            printf("%s, with %s: the hash is 0x%016llX\n", strategy->name, features[i].name,
                   (unsigned long long)hash);
        changed += hash != features[i].hash;
    }
    ck_assert_int_eq(changed, 0);
}
END_TEST

Suite *lockstep_model_suite(void) {
    return make_suite("lockstep-model", NULL, TESTS(the_map_model_has_the_stored_hashes));
}

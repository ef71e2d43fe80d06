// Maps that are large enough for threads, landmarks and 64-bit costs to matter.
#include "suites.h"
#include "world.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static bool serves_the_whole_model(int strategy) {
    return strategy_at(strategy)->builds_fields && !strategy_at(strategy)->uses_waves;
}

static double largest_error(world *own, const gw_query *query) {
    graph arcs = make_graph(&own->plain, query, NULL, 0);
    double *costs = no_costs(&arcs), largest = 0;
    costs[index_of(&arcs, query->goal)] =
        arcs.weights[index_of(&arcs, query->goal)] > 0 ? 0 : INFINITY;
    spread_costs(&arcs, true, costs);
    gw_field *field = NULL;
    expect_ok(gw_build_field(own->map, query, &field));
    for (int i = 0; i < arcs.cells; i++) {
        expect(own, costs_agree(own, field->costs[i], costs[i]));
        if (isfinite(costs[i]) && costs[i] > 0)
            largest = fmax(largest, fabs(field->costs[i] / costs[i] - 1));
    }
    gw_query one = *query;
    for (int i = 0; i < 8; i++) {
        gw_path *path = NULL;
        one.start = random_cell(own);
        expect_ok(gw_find_path(own->map, &one, &path));
        expect(own, costs_agree(own, path->cost, costs[index_of(&arcs, one.start)]));
        gw_path_free(path);
    }
    gw_field_free(field);
    free(costs);
    free_graph(&arcs);
    return largest;
}

// GRIDWAVE_SIDE=2048 tries the size at which the header's bound is stated.
START_TEST(real_weights_that_span_ten_thousand_keep_their_bound) {
    const char *asked = getenv("GRIDWAVE_SIDE");
    const int side = asked ? (int)strtol(asked, NULL, 10) : 256;
    if (!serves_the_whole_model(_i))
        return;
    static world own;
    float *weights = malloc((size_t)side * (size_t)side * sizeof *weights);
    own = (world){.plain = {side, side, true, weights}, .rules = gw_default_query()};
    for (int i = 0; i < side * side; i++)
        weights[i] = 0.01F * powf(10000, (float)fraction(&own));
    expect_ok(gw_map_create_real(test_engine(), side, side, weights, &own.map));
    own.rules.strategy = strategy_at(_i)->name;
    own.rules.flags = _i % 2 ? GW_MEAN_STEP : 0;
    const double error = largest_error(&own, &own.rules);
    if (asked)
        printf("%s: the largest error is %.2g\n", own.rules.strategy, error);
    ck_assert_double_lt(error, 5e-5);
    gw_map_destroy(own.map);
    free(weights);
}

START_TEST(landmarks_and_threads_follow_links_through_edits) {
    gw_engine_options options = test_engine_options();
    options.threads = 4;
    gw_engine *engine = NULL;
    if (!strstr(strategy_at(_i)->name, "tiles"))
        return;
    expect_ok(gw_engine_create(&options, &engine));
    for (uint64_t seed = 0, tried = 0; tried < 4; seed++) {
        world own;
        open_world(&own, engine, strategy_at(_i)->name, 420, seed);
        if (own.plain.width * own.plain.height > 60000 && (own.edge_kinds & 1)) {
            tried++;
            for (int round = 0; round < 3; round++) {
                if (round != 1)
                    expect_ok(gw_map_prepare(own.map, &own.rules, NULL));
                own.rules.goal = random_cell(&own);
                largest_error(&own, &own.rules);
                edit_world(&own);
            }
        }
        close_world(&own);
    }
    gw_engine_destroy(engine);
}

Suite *model_large_suite(void) {

    return make_suite("large", NULL,
                      TESTS(real_weights_that_span_ten_thousand_keep_their_bound,
                            landmarks_and_threads_follow_links_through_edits));
}

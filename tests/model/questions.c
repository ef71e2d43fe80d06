// Regions and lines, as maps are edited.
#include "suites.h"
#include "worlds.h"

#include <math.h>
#include <stdlib.h>

static double *costs_from(const graph *arcs, int cell, bool backward) {
    double *costs = no_costs(arcs);
    costs[cell] = arcs->weights[cell] > 0 ? 0 : INFINITY;
    spread_costs(arcs, backward, costs);
    return costs;
}

static void try_regions(world *own) {
    graph arcs = make_graph(&own->plain, &own->rules, NULL, 0);
    const gw_point start = random_cell(own);
    double *onward = costs_from(&arcs, index_of(&arcs, start), false);
    double *back = costs_from(&arcs, index_of(&arcs, start), true);
    uint32_t own_region = 0, region = 0;
    expect_ok(gw_map_region(own->map, &own->rules, start, &own_region));
    uint32_t *all = malloc((size_t)arcs.cells * sizeof *all);
    expect_ok(gw_map_regions(own->map, &own->rules, NULL, (size_t)arcs.cells, all));
    size_t firsts = 0, count = 0;
    for (int i = 0; i < arcs.cells; i++) {
        bool reachable = false;
        expect_ok(gw_map_reachable(own->map, &own->rules, start, cell_at(&arcs, i), &reachable));
        expect_ok(gw_map_region(own->map, &own->rules, cell_at(&arcs, i), &region));
        expect(own, reachable == isfinite(onward[i]) && region == all[i]);
        expect(own, arcs.weights[i] > 0 ? region <= (uint32_t)i : region == GW_NO_REGION);
        expect(own, region == GW_NO_REGION ||
                        (region == own_region) == (reachable && isfinite(back[i])));
        firsts += region == (uint32_t)i;
    }
    expect_ok(gw_map_count_regions(own->map, &own->rules, &count));
    expect(own, count == firsts);
    free(all);
    free(onward);
    free(back);
    free_graph(&arcs);
}

// A clear line stands for some walk, and a single step is clear exactly when it is legal.
static void try_lines(world *own) {
    graph arcs = make_graph(&own->plain, &own->rules, NULL, 0);
    const gw_point start = random_cell(own);
    double *costs = costs_from(&arcs, index_of(&arcs, start), false);
    for (int i = 0; i < 100; i++) {
        gw_point line[2] = {i % 2 ? start : random_cell(own), random_cell(own)};
        const int dx = below(own, 3) - 1, dy = below(own, 3) - 1;
        const bool is_step = i % 2 == 0 && (dx || dy) && shifted(&arcs, line[0], dx, dy, &line[1]);
        if (i % 2 == 0 && !is_step)
            continue;
        size_t walkable = 0;
        expect_ok(gw_map_check_path(own->map, &own->rules, line, 2, &walkable));
        if (!is_step)
            expect(own, walkable < 2 || isfinite(costs[index_of(&arcs, line[1])]));
        else if (isfinite(arc_cost(&arcs, line[0], line[1])))
            expect(own, walkable == 2);
        else if (abs(line[1].x - line[0].x) + abs(line[1].y - line[0].y) == 1)
            expect(own, walkable < 2);
    }
    free(costs);
    free_graph(&arcs);
}

START_TEST(regions_match_the_reference) {
    if (!testing_gpu())
        try_worlds(0, 400000, try_regions);
}

START_TEST(lines_keep_to_legal_steps) {
    if (!testing_gpu())
        try_worlds(0, 500000, try_lines);
}

Suite *model_questions_suite(void) {
    return make_suite("questions", TESTS(regions_match_the_reference, lines_keep_to_legal_steps),
                      NULL);
}

// Paths, by every call that gives one.
#include "suites.h"
#include "worlds.h"

#include <math.h>
#include <stdlib.h>

// ---- The right answer

// Marks the cells where the unit fits that are the fewest steps from its start.
static void walk_out(const graph *arcs, const gw_query *query, double *starts) {
    gw_query small_rules = *query;
    small_rules.agent_size = 1;
    small_rules.radius = 0;
    // The cells that stay occupied are those that are not under the whole unit.
    gw_point occupied[MOST_LISTED];
    small_rules.occupied = occupied;
    small_rules.occupied_count = 0;
    for (size_t i = 0; i < query->occupied_count; i++)
        if (arcs->solid[index_of(arcs, query->occupied[i])])
            occupied[small_rules.occupied_count++] = query->occupied[i];
    graph small = make_graph(arcs->map, &small_rules, NULL, 0);
    plain_map open = {arcs->map->width, arcs->map->height,
                      .weights = malloc((size_t)arcs->cells * sizeof(float))};
    if (small.weights[index_of(arcs, query->start)] == 0) {
        for (int i = 0; i < arcs->cells; i++)
            open.weights[i] = 1;
        free_graph(&small);
        small = make_graph(&open, &(gw_query){.moves = query->moves, .wrap = query->wrap}, NULL, 0);
    }
    small.counts_steps = true;
    double *steps = no_costs(arcs), fewest = INFINITY;
    steps[index_of(arcs, query->start)] = 0;
    spread_costs(&small, false, steps);
    for (int i = 0; i < arcs->cells; i++)
        fewest = arcs->weights[i] > 0 ? fmin(fewest, steps[i]) : fewest;
    for (int i = 0; i < arcs->cells; i++)
        starts[i] = arcs->weights[i] > 0 && steps[i] == fewest && isfinite(fewest) ? 0 : INFINITY;
    free(steps);
    free(open.weights);
    free_graph(&small);
}

// The first of the starts, or -1.
static int find_starts(const graph *arcs, const gw_query *query, double *starts) {
    if (arcs->weights[index_of(arcs, query->start)] > 0)
        starts[index_of(arcs, query->start)] = 0;
    else if (query->flags & GW_WALK_OUT)
        walk_out(arcs, query, starts);
    int nearest = -1;
    double least = INFINITY;
    for (int i = 0; i < arcs->cells; i++) {
        if (starts[i] == 0)
            return i;
        const double distance = distance_between(arcs, query->start, cell_at(arcs, i));
        if ((query->flags & GW_MOVE_BLOCKED_START) && arcs->weights[i] > 0 &&
            distance < least - 1e-9) {
            least = distance;
            nearest = i;
        }
    }
    if (nearest >= 0)
        starts[nearest] = 0;
    return nearest;
}

// How far a cell is from the goals, and the first that it counts as or is nearest to.
static double distance_to_goals(const graph *arcs, const gw_query *query, gw_point cell,
                                size_t *goal) {
    double least = INFINITY;
    for (size_t i = 0; i < goal_count(query) && least > query->within + 1e-9; i++) {
        const double distance = distance_to_rect(arcs, cell, goal_rect(query, i));
        *goal = distance < least - 1e-9 ? i : *goal;
        least = fmin(least, distance);
    }
    return least;
}

typedef struct right_answer {
    graph arcs;
    double *starts;
    gw_outcome outcome;
    double cost, distance; // The second is that of a partial path's end from the goals.
    bool borderline;       // Some cell costs the limit, as nearly as can be told.
} right_answer;

static void find_partial(const gw_query *query, double limit, right_answer *right) {
    const graph *arcs = &right->arcs;
    double *costs = memcpy(no_costs(arcs), right->starts, (size_t)arcs->cells * sizeof *costs);
    spread_costs(arcs, false, costs);
    right->outcome = GW_PARTIAL;
    right->distance = INFINITY;
    for (int i = 0; i < arcs->cells; i++) {
        if (isinf(costs[i]) || costs[i] > limit)
            continue;
        const double distance = distance_to_goals(arcs, query, cell_at(arcs, i), &(size_t){0});
        if (distance < right->distance + 1e-9)
            right->cost =
                distance < right->distance - 1e-9 ? costs[i] : fmin(right->cost, costs[i]);
        right->distance = fmin(right->distance, distance);
    }
    free(costs);
}

static right_answer solve(const world *own, const gw_query *query) {
    right_answer right = {
        make_graph(&own->plain, query, &(gw_rect){query->start.x, query->start.y, 1, 1}, 1),
        .outcome = GW_START_BLOCKED, .cost = INFINITY};
    const graph *arcs = &right.arcs;
    right.starts = no_costs(arcs);
    if (find_starts(arcs, query, right.starts) < 0)
        return right;
    const double limit = query->flags & GW_LIMIT_COST ? query->max_cost : INFINITY;
    double *costs = memcpy(no_costs(arcs), right.starts, (size_t)arcs->cells * sizeof *costs);
    spread_costs(arcs, false, costs);
    right.outcome = GW_GOAL_BLOCKED;
    for (int i = 0; i < arcs->cells; i++) {
        right.borderline |= isfinite(limit) && costs_agree(own, costs[i], limit);
        if (arcs->weights[i] == 0 ||
            distance_to_goals(arcs, query, cell_at(arcs, i), &(size_t){0}) > query->within + 1e-9)
            continue;
        right.cost = costs[i] <= limit ? fmin(right.cost, costs[i]) : right.cost;
        right.outcome = isfinite(right.cost) ? GW_FOUND : GW_NO_PATH;
    }
    free(costs);
    if (right.outcome != GW_FOUND && (query->flags & GW_ALLOW_PARTIAL))
        find_partial(query, limit, &right);
    return right;
}

static void judge(const world *own, const gw_query *query, const gw_path *path,
                  bool has_goal_index) {
    right_answer right = solve(own, query);
    const graph *arcs = &right.arcs;
    const bool smoothed = query->flags & GW_SMOOTH;
    expect(own, right.borderline || path->outcome == right.outcome);
    expect(own, (path->cell_count > 0) == (path->outcome <= GW_PARTIAL));
    if (path->cell_count) {
        const double cost = walk_cells(own, arcs, path, smoothed);
        size_t goal = 0;
        const double distance =
            distance_to_goals(arcs, query, path->cells[path->cell_count - 1], &goal);
        expect(own, right.starts[index_of(arcs, path->cells[0])] == 0);
        expect(own, right.borderline || costs_agree(own, cost, right.cost));
        expect(own, costs_agree(own, path->cost, cost) || (smoothed && path->cost < cost));
        expect(own, path->outcome == GW_FOUND
                        ? distance <= query->within + 1e-9
                        : right.borderline || fabs(distance - right.distance) < 1e-9);
        expect(own, !has_goal_index || path->goal_index == goal);
    }
    free(right.starts);
    free_graph(&right.arcs);
}

// ---- Trials

static gw_query path_query(world *own) {
    static const uint64_t flags[] = {GW_ALLOW_PARTIAL,      GW_LIMIT_COST, GW_WALK_OUT,
                                     GW_MOVE_BLOCKED_START, GW_SMOOTH,     GW_REPRODUCIBLE};
    gw_query query = random_query(own);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        query.flags |= one_in(own, 3) ? flags[i] : 0;
    if (query.moves > GW_MOVES_FOUR || own->plain.step_costs)
        query.flags &= ~(uint64_t)GW_SMOOTH;
    query.max_cost = 80 * fraction(own) *
                     (own->plain.real ? own->unit_weight * sqrt((double)own->span)
                                      : sqrt((double)own->heaviest));
    return query;
}

static bool same_path(const gw_path *a, const gw_path *b) {
    return a->outcome == b->outcome && a->cost == b->cost && a->cell_count == b->cell_count &&
           a->waypoint_count == b->waypoint_count && !a->jumps == !b->jumps &&
           !memcmp(a->cells, b->cells, a->cell_count * sizeof(gw_point)) &&
           !memcmp(a->waypoints, b->waypoints, a->waypoint_count * sizeof(gw_point)) &&
           (!a->jumps || !memcmp(a->jumps, b->jumps, a->waypoint_count));
}

static gw_path *find_somehow(world *own, const gw_query *query) {
    gw_path *path = NULL;
    gw_job *job = NULL;
    gw_search *search = NULL;
    const int way = below(own, 4);
    if (way < 2) {
        expect_ok(gw_find_path(own->map, query, &path));
    } else if (way == 2) {
        expect_ok(gw_submit_path(own->map, query, &job));
        expect_ok(gw_job_take_path(job, &path));
    } else {
        expect_ok(gw_search_begin(own->map, query, &search));
        for (bool done = false; !done;)
            expect_ok(gw_search_advance(search, one_in(own, 2) ? 40 : 0, 0.02, &done));
        expect_ok(gw_search_finish(search, &path));
    }
    gw_job_free(job);
    gw_search_free(search);
    return path;
}

// There are then many cells to walk out to.
static void build_over_start(world *own, gw_query *query) {
    const plain_map *plain = &own->plain;
    for (int y = query->start.y - 1; y <= query->start.y + 1; y++)
        for (int x = query->start.x - 1; x <= query->start.x + 1; x++)
            if (x >= 0 && y >= 0 && x < plain->width && y < plain->height) {
                plain->weights[y * plain->width + x] = 0;
                expect_ok(gw_map_fill(own->map, (gw_rect){x, y, 1, 1}, 0));
            }
    query->flags |= GW_WALK_OUT;
}

static void try_path(world *own) {
    gw_query query = path_query(own);
    if (one_in(own, 6))
        build_over_start(own, &query);
    if (!is_served(own, &query))
        return;
    gw_path *path = find_somehow(own, &query), *canonical = NULL;
    judge(own, &query, path, true);
    size_t walkable = 0;
    if (path->waypoint_count && !query.occupied_count) {
        expect_ok(
            gw_map_check_path(own->map, &query, path->waypoints, path->waypoint_count, &walkable));
        expect(own, walkable == path->waypoint_count);
    }
    if (query.flags & GW_REPRODUCIBLE) {
        query.strategy = "sequential";
        expect_ok(gw_find_path(own->map, &query, &canonical));
        expect(own, same_path(path, canonical));
    }
    gw_path_free(canonical);
    gw_path_free(path);
}

static void try_batch(world *own) {
    enum { ROWS = 6 };
    gw_query query = path_query(own);
    query.goal_count = query.area_count = 0;
    query.flags = (query.flags & ~(uint64_t)GW_SMOOTH) | GW_WAYPOINTS;
    if (!one_in(own, 2) || !is_served(own, &query))
        return;
    gw_pair pairs[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        pairs[i].start = i < 2 ? own->occupied[i] : random_cell(own);
        pairs[i].goal = i % 2 ? query.goal : random_cell(own);
    }
    gw_batch *batch = NULL, *costs_alone = NULL;
    expect_ok(gw_find_paths(own->map, &query, pairs, ROWS, &batch));
    query.flags &= ~(uint64_t)GW_WAYPOINTS;
    expect_ok(gw_find_paths(own->map, &query, pairs, ROWS, &costs_alone));
    for (size_t i = 0; i < ROWS; i++) {
        gw_path *path = NULL;
        expect_ok(gw_batch_path(batch, i, &path));
        query.start = pairs[i].start;
        query.goal = pairs[i].goal;
        judge(own, &query, path, false);
        expect(own, costs_alone->outcomes[i] == path->outcome &&
                        costs_agree(own, costs_alone->costs[i], path->cost));
        gw_path_free(path);
    }
    gw_batch_free(batch);
    gw_batch_free(costs_alone);
}

// Its ends are near one of the map's edges, if it has any, and its rules are seldom the last one's.
static gw_query short_query(world *own) {
    gw_query query = path_query(own);
    const plain_map *plain = &own->plain;
    const gw_point middle = plain->edge_count && one_in(own, 2)
                                ? plain->edges[below(own, (int)plain->edge_count)].from
                                : query.start;
    gw_point *points[] = {&query.start,   &query.goal,       &own->goals[0],
                          &own->goals[1], &own->occupied[0], &own->occupied[1]};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        points[i]->x = (int)fmin(abs(middle.x + below(own, 21) - 10), plain->width - 1);
        points[i]->y = (int)fmin(abs(middle.y + below(own, 21) - 10), plain->height - 1);
    }
    query.area_count = 0;
    query.goal_count = query.goal_count ? 2 : 0;
    query.flags = (query.flags & ~(uint64_t)(GW_MEAN_STEP | GW_EQUAL_DIAGONALS)) | GW_REPRODUCIBLE |
                  (one_in(own, 2) ? GW_MEAN_STEP : 0) | (one_in(own, 2) ? GW_EQUAL_DIAGONALS : 0);
    if (query.moves <= GW_MOVES_FOUR) {
        query.moves = (gw_moves)below(own, 4);
        query.agent_size = 1 + below(own, 3);
    }
    return query;
}

// Only "auto" searches an excerpt, so `sequential` has the whole layer's answer.
static void try_excerpts(world *own) {
    gw_query query = short_query(own);
    gw_path *paths[2] = {NULL};
    gw_field *fields[2] = {NULL};
    const bool ranges = one_in(own, 3);
    query.flags |= ranges ? GW_LIMIT_COST | (one_in(own, 2) ? GW_OUTWARD : 0) : 0;
    query.max_cost /= ranges ? 4 : 1;
    for (int whole = 0; whole < 2; whole++) {
        query.strategy = whole ? "sequential" : "auto";
        expect_ok(ranges ? gw_build_field(own->map, &query, &fields[whole])
                         : gw_find_path(own->map, &query, &paths[whole]));
    }
    const size_t cells = (size_t)own->plain.width * (size_t)own->plain.height;
    expect(own, ranges ? !memcmp(fields[0]->costs, fields[1]->costs, cells * sizeof(double)) &&
                             !memcmp(fields[0]->directions, fields[1]->directions, cells)
                       : same_path(paths[0], paths[1]));
    for (int whole = 0; whole < 2; whole++) {
        gw_path_free(paths[whole]);
        gw_field_free(fields[whole]);
    }
}

START_TEST(an_excerpt_gives_the_whole_layers_answer) {
    for (uint64_t seed = 600000; seed < 600060 && !testing_gpu(); seed++) {
        world own;
        open_world(&own, test_engine(), "auto", 420, seed);
        for (int i = 0; i < 24 && own.plain.width > 100 && own.plain.height > 100; i++)
            try_excerpts(&own);
        close_world(&own);
    }
}

// It has enough rows for a warp to each. All must be the canonical paths, and a few are judged.
static void try_large_batch(world *own) {
#ifdef EMULATED
    enum { ROWS = 12 };
#else
    enum { ROWS = 300 };
#endif
    gw_query query = path_query(own);
    query.goal_count = query.area_count = query.occupied_count = 0;
    query.flags &= GW_MEAN_STEP | GW_EQUAL_DIAGONALS | GW_LIMIT_COST;
    query.flags |= GW_WAYPOINTS | GW_REPRODUCIBLE;
    gw_pair pairs[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        pairs[i].start = random_cell(own);
        pairs[i].goal = random_cell(own);
    }
    gw_batch *batches[2] = {NULL, NULL};
    expect_ok(gw_find_paths(own->map, &query, pairs, ROWS, &batches[0]));
    query.strategy = "sequential";
    expect_ok(gw_find_paths(own->map, &query, pairs, ROWS, &batches[1]));
    for (size_t i = 0; i < ROWS; i++) {
        gw_path *paths[2];
        for (int k = 0; k < 2; k++)
            expect_ok(gw_batch_path(batches[k], i, &paths[k]));
        expect(own, same_path(paths[0], paths[1]));
        query.start = pairs[i].start;
        query.goal = pairs[i].goal;
        if (i < 2)
            judge(own, &query, paths[0], false);
        gw_path_free(paths[0]);
        gw_path_free(paths[1]);
    }
    gw_batch_free(batches[0]);
    gw_batch_free(batches[1]);
}

START_TEST(large_batches_on_the_gpu_are_canonical) {
    if (!strcmp(strategy_at(_i)->name, "tiles"))
        try_worlds(_i, 250000, try_large_batch);
}

START_TEST(paths_match_the_reference) {
    try_worlds(_i, 100000, try_path);
}

START_TEST(batches_match_the_reference) {
    try_worlds(_i, 200000, try_batch);
}

Suite *model_paths_suite(void) {
    return make_suite("paths", TESTS(an_excerpt_gives_the_whole_layers_answer),
                      TESTS(paths_match_the_reference, batches_match_the_reference,
                            large_batches_on_the_gpu_are_canonical));
}

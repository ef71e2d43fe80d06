#include "bench/cliffs/ground.h"

#include "bench/game/world.h"
#include "bench/memory.h"
#include "bench/parallel.h"
#include "bench/verifier.h"
#include "common/progress.h"
#include "common/system.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { GOAL_TRIES = 8, SHORT_DISTANCE = 10, DIRECTIONS = 8 };

// One flood solves several pairs, which share their start: its origin. Together the floods of a
// ground cover about FLOODED_CELLS. The solved pairs are spread through the first FEWEST_PAIRS.
enum { PAIRS_AN_ORIGIN = 8, FLOODED_CELLS = 1 << 23, MOST_ORIGINS = 256, FEWEST_PAIRS = 64 };

// ---- The map

gw_point draw_cell(ground *own) {
    const int x = (int)(erand48(own->dice) * own->plain.width);
    return (gw_point){x, (int)(erand48(own->dice) * own->plain.height)};
}

static void add_edge(plain_map *map, gw_edge edge) {
    map->edges = grow_array(map->edges, map->edge_count, sizeof edge);
    map->edges[map->edge_count++] = edge;
}

static void load_map(const bench *run, ground *own) {
    gw_grid *grid = load_grid(run, own->how.source);
    const size_t cells = (size_t)grid->width * (size_t)grid->height;
    own->plain = (plain_map){grid->width, grid->height, grid->real_weights && !own->how.rounded,
                             .weights = allocate(cells, sizeof(float))};
    for (size_t i = 0; i < cells; i++)
        own->plain.weights[i] = own->plain.real ? grid->real_weights[i] : (float)grid->weights[i];
    for (size_t i = 0; i < grid->edge_count; i++)
        add_edge(&own->plain, grid->edges[i]);
    gw_grid_free(grid);
}

// The weights serve as heights too.
static void add_step_costs(plain_map *map, double metres) {
    const size_t cells = (size_t)map->width * (size_t)map->height;
    gw_ground hills = gw_default_ground();
    hills.heights = hills.weights = map->weights;
    hills.cell_width = metres / map->width;
    map->step_costs = allocate(DIRECTIONS * cells, sizeof(float));
    require(gw_ground_steps(&hills, map->width, map->height, map->step_costs));
}

static void generate_map(const bench *run, ground *own) {
    const int side = own->side;
    own->plain = (plain_map){
        side, side, own->how.kind >= FIRST_REAL_KIND,
        .weights = generate_weights(own->how.kind, side, (uint32_t)first_seed(run->asked))};
    // A link costs about half as much as a walk across the plain map, so some are short cuts.
    for (int i = 0; i < own->how.links; i++) {
        const gw_point from = draw_cell(own), to = draw_cell(own);
        if (from.x != to.x || from.y != to.y)
            add_edge(&own->plain, (gw_edge){from, to, GW_EDGE_LINK, 4 * (float)side});
    }
    for (int i = 0; own->how.one_way_share > 0 && i < side * side; i++) {
        const gw_point from = {i % side, i / side};
        const gw_point to = reference_neighbour(from, (int)(erand48(own->dice) * DIRECTIONS));
        if (erand48(own->dice) < own->how.one_way_share && to.x >= 0 && to.y >= 0 && to.x < side &&
            to.y < side)
            add_edge(&own->plain, (gw_edge){from, to, GW_EDGE_BLOCKED_STEP, 0});
    }
    for (int i = 0; i < (int)(own->how.ramp_share * side) * side; i++) {
        const gw_point from = {i % side, i / side};
        if (from.x > 0)
            add_edge(&own->plain, (gw_edge){from, {from.x - 1, from.y}, GW_EDGE_BLOCKED_STEP, 0});
        add_edge(&own->plain, (gw_edge){{from.x, from.y + 1}, from, GW_EDGE_BLOCKED_STEP, 0});
    }
    if (own->how.metres > 0)
        add_step_costs(&own->plain, own->how.metres);
}

gw_status create_map(const ground *own, gw_engine *engine, gw_map **map) {
    const plain_map *plain = &own->plain;
    gw_status status =
        own->bytes ? gw_map_create(engine, plain->width, plain->height, own->bytes, map)
                   : gw_map_create_real(engine, plain->width, plain->height, plain->weights, map);
    if (status == GW_OK && plain->step_costs)
        status = gw_map_edit_steps(*map, (gw_rect){0, 0, plain->width, plain->height},
                                   plain->step_costs);
    return status == GW_OK && plain->edge_count
               ? gw_map_add_edges(*map, plain->edges, plain->edge_count)
               : status;
}

// ---- The reference's answers

typedef struct cell_list {
    int *items;
    size_t count;
} cell_list;

// The open cells or, given a field, those that have a way.
static cell_list list_cells(const graph *rules, const double *field) {
    cell_list cells = {allocate((size_t)rules->cells, sizeof(int)), 0};
    for (int i = 0; i < rules->cells; i++)
        if (field ? isfinite(field[i]) : rules->weights[i] > 0)
            cells.items[cells.count++] = i;
    return cells;
}

static gw_point pick(ground *own, cell_list cells) {
    return cell_at(&own->rules, cells.items[(size_t)(erand48(own->dice) * (double)cells.count)]);
}

// A lone goal is the last open cell. If fewer than half of the open cells reach that, random ones
// are tried, and the best is kept. Returns the cells that have a way.
static cell_list solve_field(ground *own, cell_list open) {
    gw_query query = own->query;
    query.goals = own->goals = allocate(own->how.sources, sizeof *own->goals);
    query.goal_count = own->how.sources;
    for (size_t i = 0; i < own->how.sources; i++)
        own->goals[i] = pick(own, open);
    query.goal = cell_at(&own->rules, open.items[open.count - 1]);
    cell_list best = {0};
    for (int tries = 0; tries < GOAL_TRIES && 2 * best.count < open.count; tries++) {
        double *field = flood_from_goals(&own->rules, &query, false, INFINITY);
        const cell_list reached = list_cells(&own->rules, field);
        const bool is_better = reached.count > best.count;
        free(is_better ? own->field : field);
        free(is_better ? best.items : reached.items);
        if (is_better) {
            own->field = field;
            own->query = query;
            best = reached;
        }
        query.goal = pick(own, open);
    }
    return best;
}

static void choose_starts(ground *own, cell_list reached) {
    own->far = own->near = cell_at(&own->rules, reached.items[0]);
    const gw_point goal = own->query.goal;
    int least = INT32_MAX;
    for (size_t i = 0; i < reached.count; i++) {
        const gw_point cell = cell_at(&own->rules, reached.items[i]);
        const int off =
            abs(abs(cell.x - goal.x) - SHORT_DISTANCE) + abs(abs(cell.y - goal.y) - SHORT_DISTANCE);
        own->near = off < least ? cell : own->near;
        least = off < least ? off : least;
    }
}

static void draw_pairs(ground *own, cell_list reached) {
    const size_t affordable = FLOODED_CELLS / (size_t)own->rules.cells;
    const size_t origins = affordable < 2              ? 2
                           : affordable > MOST_ORIGINS ? MOST_ORIGINS
                                                       : affordable;
    own->stride = (size_t)ceil(FEWEST_PAIRS / (double)(origins * PAIRS_AN_ORIGIN));
    own->solved = (size_t)fmin((double)(origins * PAIRS_AN_ORIGIN),
                               ceil((double)own->pair_count / (double)own->stride));
    own->origin_count = origins < own->solved ? origins : own->solved;
    for (size_t i = 0; i < own->pair_count; i++) {
        gw_pair pair = {.start = pick(own, reached)};
        pair.goal = pick(own, reached);
        const size_t number = i / own->stride;
        if (i % own->stride == 0 && number >= origins && number < own->solved)
            pair.start = own->pairs.pairs[number % origins * own->stride].start;
        append_query(&own->pairs, pair, NAN);
    }
}

typedef struct building {
    const bench *run;
    ground **grounds;
} building;

static void build_ground(void *context, size_t index) {
    const building *job = context;
    ground *own = job->grounds[index];
    own->dice[0] = 0x1234;
    own->dice[1] = (unsigned short)first_seed(job->run->asked);
    (own->how.source ? load_map : generate_map)(job->run, own);
    own->query = own->how.rules;
    own->query.size = sizeof own->query;
    own->rules = make_graph(&own->plain, &own->query, NULL, 0);
    if (!own->plain.real) {
        own->bytes = allocate((size_t)own->rules.cells, 1);
        for (int i = 0; i < own->rules.cells; i++)
            own->bytes[i] = (uint8_t)own->plain.weights[i];
        if (own->query.flags & GW_SMOOTH)
            own->for_lines = reference_map_make(own->bytes, own->plain.width, own->plain.height,
                                                own->query.moves, 1);
    }
    const cell_list open = list_cells(&own->rules, NULL);
    if (open.count > 0) {
        const cell_list reached = solve_field(own, open);
        // Grounds that differ only in their rules get the same pairs.
        own->dice[0] = 0x5678;
        own->dice[1] = (unsigned short)first_seed(job->run->asked);
        own->dice[2] = 0;
        choose_starts(own, reached);
        draw_pairs(own, reached);
        free(reached.items);
    }
    free(open.items);
}

gw_query query_for(const ground *own, gw_pair pair) {
    gw_query query = own->query;
    query.start = pair.start;
    query.goal = pair.goal;
    query.goal_count = 0;
    return query;
}

static void solve_origin(void *context, size_t index) {
    const building *job = context;
    ground *own = job->grounds[index / MOST_ORIGINS];
    const size_t origin = index % MOST_ORIGINS;
    if (origin >= own->origin_count)
        return;
    double *costs = flood_from(&own->rules, own->pairs.pairs[origin * own->stride].start, INFINITY);
    for (size_t number = origin; number < own->solved; number += own->origin_count) {
        const gw_query query = query_for(own, own->pairs.pairs[number * own->stride]);
        own->pairs.costs[number * own->stride] = cost_at_goals(&own->rules, &query, costs);
    }
    free(costs);
}

void build_grounds(const bench *run, ground **grounds, size_t count) {
    show_progress(-1, "making maps, and finding the right answers");
    building job = {run, grounds};
    run_in_parallel(run->info.threads, count, build_ground, &job);
    run_in_parallel(run->info.threads, count * MOST_ORIGINS, solve_origin, &job);
}

void free_ground(ground *own) {
    free_graph(&own->rules);
    reference_map_free(&own->for_lines);
    free_queries(&own->pairs);
    free(own->plain.weights);
    free(own->plain.edges);
    free(own->plain.step_costs);
    free(own->bytes);
    free(own->goals);
    free(own->field);
}

// ---- Checks

// The precision that gridwave.h promises, and a float's.
static double slack_of(const ground *own, double cost) {
    return cost * (own->plain.real || own->query.cost_count ? 1e-4 : 2e-6 + FLT_EPSILON);
}

static bool agrees(const ground *own, double given, double right) {
    return isinf(right) ? given == right : fabs(given - right) <= slack_of(own, right);
}

static const char *find_cost_fault(const ground *own, const gw_path *path, double right) {
    if (path->outcome != (isinf(right) ? GW_NO_PATH : GW_FOUND))
        return "the outcome is not the reference's";
    // At any angle a path does not start from the grid's best, so it may cost a little more.
    const double most = own->query.flags & GW_ANY_ANGLE ? 1.005 * right : right;
    const bool is_shortened = own->query.flags & GW_SMOOTH && path->cost < most;
    return isnan(right) || is_shortened || agrees(own, path->cost, right)
               ? NULL
               : "the cost is not the reference's";
}

// Walks the path's cells or, if it has none or is smoothed, its waypoints.
static const char *find_walk_fault(const ground *own, const gw_query *query, const gw_path *path) {
    const bool smoothed = query->flags & GW_SMOOTH, by_cells = path->cells && !smoothed;
    const gw_point *points = by_cells ? path->cells : path->waypoints;
    const size_t count = by_cells ? path->cell_count : path->waypoint_count;
    if (count == 0)
        return "the path is empty";
    double cost = INFINITY;
    if (smoothed)
        reference_walk_smooth(&own->for_lines, points, count, &cost);
    else
        cost = by_cells ? cost_of_cells(&own->rules, points, count)
                        : cost_of_waypoints(&own->rules, points, path->jumps, count);
    if (isinf(cost) || !agrees(own, path->cost, cost))
        return isinf(cost) ? "the path takes an illegal step"
                           : "the path's steps have another cost";
    if (points[0].x != query->start.x || points[0].y != query->start.y ||
        !is_at_goal(&own->rules, query, points[count - 1]))
        return "the path joins other cells";
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < query->occupied_count; j++)
            if (points[i].x == query->occupied[j].x && points[i].y == query->occupied[j].y)
                return "the path enters an occupied cell";
    return NULL;
}

void check_ground_path(const ground *own, row *line, const gw_query *query, double right,
                       const gw_path *path) {
    // The pairs lie in one region, so only edges that lead one way can leave one without a path.
    if (isnan(right) && path->outcome != GW_FOUND && own->plain.edge_count) {
        double *costs = flood_from(&own->rules, query->start, INFINITY);
        right = cost_at_goals(&own->rules, query, costs);
        free(costs);
    }
    const char *fault = find_cost_fault(own, path, right);
    if (!fault && path->outcome == GW_FOUND)
        fault = find_walk_fault(own, query, path);
    if (fault)
        add_mismatch(line, (gw_pair){query->start, query->goal}, fault);
}

typedef struct checking {
    const ground *own;
    row *line;
    const gw_batch *batch;
    const float *costs;
    const uint8_t *directions;
    double *doubles; // At any angle: the costs again.
} checking;

static void walk_batch_path(void *context, size_t i) {
    const checking *job = context;
    const gw_batch *batch = job->batch;
    const gw_query query = query_for(job->own, job->own->pairs.pairs[i]);
    const gw_path path = {batch->outcomes[i], batch->costs[i],
                          .waypoints = batch->waypoints + batch->offsets[i],
                          .waypoint_count = batch->offsets[i + 1] - batch->offsets[i],
                          .jumps = batch->jumps ? batch->jumps + batch->offsets[i] : NULL};
    check_ground_path(job->own, job->line, &query, job->own->pairs.costs[i], &path);
}

void check_ground_batch(const ground *own, row *line, const gw_batch *batch, size_t threads) {
    run_in_parallel(threads, batch->count, walk_batch_path, &(checking){own, line, .batch = batch});
}

void check_ground_cost(const ground *own, row *line, size_t pair, gw_outcome outcome, double cost) {
    const double right = own->pairs.costs[pair];
    const char *fault =
        isnan(right) ? NULL : find_cost_fault(own, &(gw_path){outcome, .cost = cost}, right);
    if (fault)
        add_mismatch(line, own->pairs.pairs[pair], fault);
}

static bool is_optimal_step(const ground *own, gw_point from, gw_point to) {
    const double right = own->field[index_of(&own->rules, from)];
    const double cost = arc_cost(&own->rules, from, to) + own->field[index_of(&own->rules, to)];
    return cost - right <= 2 * slack_of(own, right);
}

static bool is_right_direction(const ground *own, gw_point cell, uint8_t direction) {
    const graph *rules = &own->rules;
    const double cost = own->field[index_of(rules, cell)];
    if (cost == 0 || isinf(cost))
        return direction == GW_NO_DIRECTION;
    if (direction == GW_LINK_DIRECTION) {
        for (int i = rules->first_link[0][index_of(rules, cell)]; i; i = rules->next_link[0][i - 1])
            if (is_optimal_step(own, cell, own->plain.edges[i - 1].to))
                return true;
    }
    if (direction >= DIRECTIONS)
        return false;
    const gw_point step = reference_neighbour((gw_point){0, 0}, direction);
    gw_point next;
    return shifted(rules, cell, step.x, step.y, &next) && is_optimal_step(own, cell, next);
}

// The reference's field is the grid's, which only bounds these costs. So each must also be what
// the plain rule makes of its neighbours', unless a straight line from a goal undercuts that.
static const char *find_blend_fault(const checking *job, gw_point cell) {
    const ground *own = job->own;
    const int i = index_of(&own->rules, cell), direction = job->directions[i];
    const double cost = job->doubles[i], on_grid = own->field[i];
    if (on_grid == 0 || isinf(on_grid))
        return cost == on_grid && direction == GW_NO_DIRECTION ? NULL : "the cell has a way on";
    const double offer = offer_at_any_angle(&own->rules, true, job->doubles, i);
    const double slack = 1e-3 * own->rules.weights[i] + 4 * FLT_EPSILON * cost;
    const bool is_near =
        own->query.goal_count || distance_between(&own->rules, cell, own->query.goal) <= 16;
    if (!(cost >= 0.85 * on_grid && cost <= offer + slack && (is_near || cost >= offer - slack)))
        return "the field's cost is not the reference's";
    const gw_point next = reference_neighbour(cell, direction % DIRECTIONS);
    return direction < DIRECTIONS &&
                   isfinite(cost_of_cells(&own->rules, (gw_point[]){cell, next}, 2)) &&
                   job->doubles[index_of(&own->rules, next)] < cost
               ? NULL
               : "the field's direction does not lead down";
}

static const char *find_cell_fault(const checking *job, gw_point cell) {
    const int i = index_of(&job->own->rules, cell);
    if (!agrees(job->own, job->costs[i], job->own->field[i]))
        return "the field's cost is not the reference's";
    return is_right_direction(job->own, cell, job->directions[i])
               ? NULL
               : "the field's direction is not optimal";
}

static void check_field_row(void *context, size_t y) {
    const checking *job = context;
    const ground *own = job->own;
    for (gw_point cell = {0, (int32_t)y}; cell.x < own->plain.width; cell.x++) {
        const char *fault = (job->doubles ? find_blend_fault : find_cell_fault)(job, cell);
        if (fault)
            add_mismatch(job->line, (gw_pair){cell, own->query.goal}, fault);
    }
}

void check_ground_field(const ground *own, row *line, const float *costs, const uint8_t *directions,
                        size_t threads) {
    checking job = {own, line, .costs = costs, .directions = directions};
    if (own->query.flags & GW_ANY_ANGLE)
        job.doubles = allocate((size_t)own->rules.cells, sizeof *job.doubles);
    for (int i = 0; job.doubles && i < own->rules.cells; i++)
        job.doubles[i] = costs[i];
    run_in_parallel(threads, (size_t)own->plain.height, check_field_row, &job);
    free(job.doubles);
}

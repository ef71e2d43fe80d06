#include "bench/peers/peer.h"

#include "bench/memory.h"
#include "bench/parallel.h"
#include "common/progress.h"

#include <math.h>
#include <stdlib.h>

typedef struct peer_run {
    const peer *pathfinder;
    void *state;
    peer_map map;
    verifier checker;
    double limit_ms;
} peer_run;

void append_cell(peer_path *path, gw_point cell) {
    path->cells = grow_array(path->cells, path->count, sizeof cell);
    path->cells[path->count++] = cell;
}

static void find_moves_in_row(void *context, size_t y) {
    const peer_run *running = context;
    const reference_map *map = running->checker.map;
    for (gw_point cell = {0, (int32_t)y}; cell.x < map->width; cell.x++)
        for (int direction = 0; direction < 8; direction++)
            if (reference_step(map, cell, reference_neighbour(cell, direction)))
                running->map.moves[reference_index(map, cell)] |= (uint8_t)(1 << direction);
}

// Returns what the path costs.
static double verify_peer(const peer_run *running, size_t index, const peer_path *found) {
    gw_pair pair = running->checker.queries->pairs[index];
    const double right = running->checker.queries->costs[index];
    gw_path path = {GW_NO_PATH, INFINITY, found->cells, .cell_count = found->count};
    if (found->count > 0) {
        path.outcome = GW_FOUND;
        reference_walk_cells(running->checker.map, path.cells, path.cell_count, &path.cost);
    }
    double allowed =
        !running->pathfinder->exact && path.cost > right && found->count ? path.cost : right;
    verifier checker = running->checker;
    checker.queries = &(query_set){&pair, &allowed, 1, false};
    verify_path(&checker, 0, &path, true);
    if (is_ok(checker.line) && !reference_same_cost(path.cost, right))
        set_text(checker.line->note, "not optimal: a path costs %.2g%% too much",
                 100 * (path.cost / right - 1));
    return path.cost;
}

static double try_peer(void *context, row *line, bool first) {
    const peer_run *running = context;
    const query_set *queries = running->checker.queries;
    double ms = 0;
    double cost = 0;
    double expanded = 0;
    for (size_t i = 0; i < queries->count && is_ok(line); i++) {
        const gw_pair pair = queries->pairs[i];
        if (!reference_weight(running->checker.map, pair.start) ||
            !reference_weight(running->checker.map, pair.goal))
            continue;
        if (running->pathfinder->clear)
            running->pathfinder->clear(running->state);
        peer_path path = {.expanded = NAN};
        const double start = now_ms();
        const double deadline = first ? start + running->limit_ms - ms : HUGE_VAL;
        const bool in_time = running->pathfinder->search(running->state, pair, deadline, &path);
        ms += now_ms() - start;
        if (!in_time)
            set_over_limit(line);
        else if (first)
            cost += verify_peer(running, i, &path);
        expanded += path.expanded;
        free(path.cells);
    }
    if (first && is_ok(line)) {
        line->cost = cost / line->queries;
        line->expanded = round(expanded / line->queries);
    }
    return ms;
}

void run_peer(engine_map *target, const peer *pathfinder, const char *measure) {
    bench *run = target->run;
    test_map *input = target->input;
    const reference_map *map = &input->reference;
    if (!is_wanted(run, pathfinder->name))
        return;
    for (size_t i = 0; i < input->queries.count; i++) {
        if (isfinite(input->queries.costs[i]) &&
            input->queries.costs[i] > pathfinder->highest_cost) {
            say_skipped(run, pathfinder->name, "a path costs more than it can count");
            return;
        }
    }
    row line = begin_row(run, input, measure, pathfinder->name);
    line.queries = (double)input->queries.count;
    if (is_bound_to_be_over_limit(run, &line)) {
        record_row(run, &line);
        return;
    }
    peer_run running = {.pathfinder = pathfinder,
                        .map = {map->width, map->height, map->weights,
                                allocate((size_t)map->width, (size_t)map->height)},
                        .checker = {map, &input->queries, &line, 1},
                        .limit_ms = run->asked->limit_ms};
    run_in_parallel(run->info.threads, (size_t)map->height, find_moves_in_row, &running);
    running.state = pathfinder->create(&running.map);
    time_trials(run, &line, running.limit_ms / 2, try_peer, &running);
    divide_by_queries(&line);
    record_row(run, &line);
    pathfinder->destroy(running.state);
    free(running.map.moves);
}

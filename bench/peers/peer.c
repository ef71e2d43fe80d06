#include "bench/peers/peer.h"

#include "bench/memory.h"
#include "bench/parallel.h"
#include "common/progress.h"

#include <math.h>
#include <stdlib.h>

typedef struct race {
    const peer *rival;
    void *state;
    peer_map map;
    judge court;
    double limit_ms;
} race;

void append_cell(peer_path *path, gw_point cell) {
    path->cells = make_room(path->cells, path->count, sizeof cell);
    path->cells[path->count++] = cell;
}

static void find_moves_in_row(void *context, size_t y) {
    const race *heat = context;
    const reference_map *map = heat->court.map;
    for (gw_point cell = {0, (int32_t)y}; cell.x < map->width; cell.x++)
        for (int direction = 0; direction < 8; direction++)
            if (reference_step(map, cell, reference_neighbour(cell, direction)))
                heat->map.moves[reference_index(map, cell)] |= (uint8_t)(1 << direction);
}

// Returns what the path costs.
static double judge_peer(const race *heat, size_t index, const peer_path *found) {
    gw_pair pair = heat->court.queries->pairs[index];
    const double right = heat->court.queries->costs[index];
    gw_path path = {GW_NO_PATH, INFINITY, found->cells, .cell_count = found->count};
    if (found->count > 0) {
        path.outcome = GW_FOUND;
        reference_walk_cells(heat->court.map, path.cells, path.cell_count, &path.cost);
    }
    double allowed = !heat->rival->exact && path.cost > right && found->count ? path.cost : right;
    judge court = heat->court;
    court.queries = &(query_set){&pair, &allowed, 1, false};
    judge_path(&court, 0, &path, true);
    if (is_ok(court.line) && !reference_same_cost(path.cost, right))
        set_text(court.line->note, "not optimal: a path costs %.2g%% too much",
                 100 * (path.cost / right - 1));
    return path.cost;
}

static double try_peer(void *context, row *line, bool first) {
    const race *heat = context;
    const query_set *queries = heat->court.queries;
    double ms = 0;
    double cost = 0;
    double expanded = 0;
    for (size_t i = 0; i < queries->count && is_ok(line); i++) {
        const gw_pair pair = queries->pairs[i];
        if (!reference_weight(heat->court.map, pair.start) ||
            !reference_weight(heat->court.map, pair.goal))
            continue;
        if (heat->rival->clear)
            heat->rival->clear(heat->state);
        peer_path path = {.expanded = NAN};
        const double start = now_ms();
        const double deadline = first ? start + heat->limit_ms - ms : HUGE_VAL;
        const bool in_time = heat->rival->search(heat->state, pair, deadline, &path);
        ms += now_ms() - start;
        if (!in_time)
            set_over_limit(line);
        else if (first)
            cost += judge_peer(heat, i, &path);
        expanded += path.expanded;
        free(path.cells);
    }
    if (first && is_ok(line)) {
        line->cost = cost / line->queries;
        line->expanded = round(expanded / line->queries);
    }
    return ms;
}

void run_peer(track *place, const peer *rival, const char *measure) {
    bench *run = place->run;
    course *route = place->route;
    const reference_map *map = &route->reference;
    if (!is_wanted(run, rival->name))
        return;
    for (size_t i = 0; i < route->queries.count; i++) {
        if (isfinite(route->queries.costs[i]) && route->queries.costs[i] > rival->highest_cost) {
            say_skipped(run, rival->name, "a path costs more than it can count");
            return;
        }
    }
    row line = begin_row(run, route, measure, rival->name);
    line.queries = (double)route->queries.count;
    if (is_bound_to_be_over_limit(run, &line)) {
        record_row(run, &line);
        return;
    }
    race heat = {.rival = rival,
                 .map = {map->width, map->height, map->weights,
                         allocate((size_t)map->width, (size_t)map->height)},
                 .court = {map, &route->queries, &line, 1},
                 .limit_ms = run->asked->limit_ms};
    run_in_parallel(run->info.threads, (size_t)map->height, find_moves_in_row, &heat);
    heat.state = rival->create(&heat.map);
    time_trials(run, &line, heat.limit_ms / 2, try_peer, &heat);
    divide_by_queries(&line);
    record_row(run, &line);
    rival->destroy(heat.state);
    free(heat.map.moves);
}

// Batches. A strategy answers the plain queries. Moved starts come before it; smoothing comes
// after, and so do the rows that need a path finder of their own.
#include "batch.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/layer_cache.h"
#include "engine/map/nearest.h"
#include "engine/map/regions.h"
#include "engine/platform/clock.h"
#include "engine/search/batch.h"
#include "engine/search/smooth.h"
#include "engine/search/waypoints.h"
#include "engine/search/workload.h"
#include "path.h"
#include "path_finder.h"

#include <math.h>

// The share of a batch's time that is taken to be lost to unreachable goals without labels.
static const double UNREACHABLE_SHARE = 0.1;

typedef struct whole_batch {
    gw_batch batch;
    gwi_kept_report report;
    double *costs; // Followed by the offsets and the outcomes.
    gwi_points waypoints;
    uint8_t *jumps;
    bool smoothed;
} whole_batch;

static gw_status answer_plainly(gwi_request *request, const gwi_batch_task *task) {
    const gwi_workload workload = gwi_batch_workload(task);
    gw_status status = GW_OK;
    do {
        gwi_choose(&request->choice, &request->setup, &workload);
        const gwi_strategy *strategy = request->setup.strategy;
        if (task->count > 1 && strategy->info.builds_fields && strategy->price)
            gwi_layer_relabel_if_repaid(workload.layer, &request->setup.pace,
                                        UNREACHABLE_SHARE *
                                            strategy->price(strategy, &workload).run);
        const double began = gwi_now_ms();
        task->waypoints->count = 0;
        status = gwi_solve_batch_sharing(task, &workload, request->choice.named != NULL);
        if (status == GW_OK)
            gwi_learn(&request->choice, &request->setup, gwi_now_ms() - began);
    } while (gwi_request_falls_back(request, status));
    return status;
}

typedef struct refinement {
    const gwi_request *request;
    const gwi_batch_task *plain; // Null if every row needs a path finder.
    const gw_pair *pairs;
    gwi_mutex lock; // Guards what follows, which the rows' finders leave for the report.
    const gwi_strategy *strategy;
    char fallback[GWI_NAME_SIZE];
} refinement;

static gw_status give_waypoints(const gwi_request *request, const gw_point *waypoints, size_t count,
                                bool has_ties, gwi_answer *answer) {
    const gwi_setup *setup = &request->setup;
    const size_t first = answer->waypoints->count;
    GWI_TRY(gwi_append_points(answer->waypoints, waypoints, count));
    if (has_ties)
        GWI_TRY(
            gwi_smooth(setup->layer, &setup->pace, true, answer->waypoints, first, &answer->cost));
    return gwi_request_has(request, GW_SMOOTH) ? gwi_smooth(setup->layer, &setup->pace, false,
                                                            answer->waypoints, first, &answer->cost)
                                               : GW_OK;
}

static gw_status find_row(gwi_request *row, gwi_answer *answer) {
    gwi_path_finder finder;
    gw_status status = gwi_path_finder_begin(&finder, row);
    if (status == GW_OK)
        status = gwi_path_finder_advance(&finder, UINT64_MAX);
    const gwi_points *found = &finder.route.waypoints;
    answer->outcome = finder.outcome;
    if (status == GW_OK && found->count) {
        answer->cost = answer->waypoints
                           ? gwi_waypoints_cost(row->setup.layer, found->items, found->count)
                           : (double)finder.route.cost / row->setup.layer->scale.unit;
        if (answer->waypoints)
            status = give_waypoints(row, found->items, found->count, false, answer);
    }
    gwi_path_finder_end(&finder);
    return status;
}

// If the row's start may be occupied, it needs a layer on which that is not so.
static gw_status answer_row(refinement *refine, gwi_answer *answer) {
    gwi_request row = gwi_request_part(refine->request, GWI_FOR_PATH);
    row.query.start = refine->pairs[answer->index].start;
    row.query.goal = refine->pairs[answer->index].goal;
    gw_status status = row.snapshot.occupied && !gwi_layer_cell(row.setup.layer, row.query.start)
                           ? gwi_request_reopen(&row)
                           : GW_OK;
    if (status == GW_OK)
        status = find_row(&row, answer);
    gwi_request_close(&row);
    gwi_add_work(answer->report, &row.report);
    gwi_lock(&refine->lock);
    if (row.choice.fallback[0] || (row.report.steps && !refine->fallback[0]))
        refine->strategy = row.setup.strategy;
    if (row.choice.fallback[0])
        memcpy(refine->fallback, row.choice.fallback, sizeof row.choice.fallback);
    gwi_unlock(&refine->lock);
    return status;
}

// Whether a start that is blocked on the batch's layer is left to the row's own finder.
static bool frees_starts_by_rows(const gwi_request *request) {
    return request->snapshot.occupied || gwi_request_has(request, GW_WALK_OUT) ||
           request->query.within > 0;
}

static gw_status refine_pair(void *context, gwi_answer *answer) {
    refinement *refine = context;
    const gwi_request *request = refine->request;
    const gwi_batch_task *plain = refine->plain;
    const gw_outcome outcome = answer->outcome =
        plain ? plain->outcomes[answer->index]
              : gwi_layer_screen(request->setup.layer, refine->pairs[answer->index]);
    if (outcome == GW_OUTSIDE_MAP)
        return GW_OK;
    if (!plain || (outcome == GW_START_BLOCKED
                       ? frees_starts_by_rows(request)
                       : outcome != GW_FOUND && gwi_request_has(request, GW_ALLOW_PARTIAL)))
        return answer_row(refine, answer);
    answer->cost = plain->costs[answer->index];
    if (outcome != GW_FOUND || !answer->waypoints)
        return GW_OK;
    const size_t *offset = &plain->offsets[answer->index];
    return give_waypoints(request, plain->waypoints->items + offset[0], offset[1] - offset[0],
                          request->rules.equal_diagonals, answer);
}

// Rows go one at a time on a named GPU strategy, so that they keep within the budget, and with
// occupied cells, so that one layer serves them all.
static gw_status refine_rows(gwi_request *request, const gwi_batch_task *task,
                             const gwi_batch_task *plain) {
    refinement refine = {
        request, plain, task->pairs, GWI_MUTEX_INITIALISER, request->setup.strategy, ""};
    const bool searches =
        frees_starts_by_rows(request) || gwi_request_has(request, GW_ALLOW_PARTIAL);
    const bool serial = request->snapshot.occupied || (searches && request->choice.named &&
                                                       request->choice.named->info.needs_gpu);
    const gw_status status = gwi_fill_batch(task, !serial, refine_pair, &refine);
    gwi_mutex_destroy(&refine.lock);
    if (!plain || refine.fallback[0])
        request->setup.strategy = refine.strategy;
    if (refine.fallback[0])
        memcpy(request->choice.fallback, refine.fallback, sizeof refine.fallback);
    return status;
}

static gw_status answer_and_refine(gwi_request *request, const gwi_batch_task *task) {
    if (request->query.within > 0)
        return refine_rows(request, task, NULL);
    if (!gwi_request_has(request, GW_ALLOW_PARTIAL | GW_SMOOTH) &&
        !(request->rules.equal_diagonals && task->offsets) && !frees_starts_by_rows(request))
        return answer_plainly(request, task);
    gwi_points waypoints = {.allocator = task->waypoints->allocator};
    gwi_batch_task plain = *task;
    plain.waypoints = &waypoints;
    if (task->offsets) {
        plain.offsets = gwi_alloc(waypoints.allocator, task->count + 1, sizeof(size_t));
        if (!plain.offsets)
            return GW_OUT_OF_MEMORY;
    }
    gw_status status = answer_plainly(request, &plain);
    if (status == GW_OK)
        status = refine_rows(request, task, &plain);
    gwi_free(plain.offsets);
    gwi_free(waypoints.items);
    return status;
}

static gw_status move_blocked_starts(const gwi_setup *setup, gw_pair *pairs, size_t count) {
    for (gw_pair *pair = pairs; pair < pairs + count; pair++)
        if (gwi_layer_contains(setup->layer, pair->start) &&
            !gwi_layer_cell(setup->layer, pair->start)) {
            GWI_TRY(gwi_check_cancelled(setup));
            GWI_TRY(gwi_move_to_open(setup->layer, &pair->start));
        }
    return GW_OK;
}

static gw_status move_starts_and_answer(gwi_request *request, gwi_batch_task task) {
    if (!gwi_request_has(request, GW_MOVE_BLOCKED_START) || frees_starts_by_rows(request))
        return answer_and_refine(request, &task);
    gw_pair *moved = gwi_alloc(task.waypoints->allocator, task.count, sizeof *moved);
    if (!moved)
        return GW_OUT_OF_MEMORY;
    task.pairs = memcpy(moved, task.pairs, task.count * sizeof *moved);
    gw_status status = move_blocked_starts(&request->setup, moved, task.count);
    if (status == GW_OK)
        status = answer_and_refine(request, &task);
    gwi_free(moved);
    return status;
}

// Moves the marks of jumps out of the waypoints, into a list of their own.
static gw_status list_jumps(whole_batch *whole) {
    gwi_points *waypoints = &whole->waypoints;
    size_t first = 0;
    while (first < waypoints->count && !gwi_is_jump(waypoints->items[first]))
        first++;
    if (first == waypoints->count)
        return GW_OK;
    uint8_t *jumps = gwi_reserve(waypoints->allocator, whole->jumps, waypoints->count, 1);
    if (!jumps)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < waypoints->count; i++) {
        jumps[i] = gwi_is_jump(waypoints->items[i]);
        waypoints->items[i] = gwi_waypoint_cell(waypoints->items[i]);
    }
    whole->batch.jumps = whole->jumps = jumps;
    return GW_OK;
}

static gw_status fill(gwi_batch_solver *solve, gwi_request *request, const gw_pair *pairs,
                      size_t count, whole_batch *whole) {
    gwi_allocator *allocator = request->setup.engine->allocator;
    double *costs =
        gwi_reserve(allocator, whole->costs, count + 1, sizeof(double) + sizeof(size_t) + 1);
    if (!costs)
        return GW_OUT_OF_MEMORY;
    whole->costs = costs;
    whole->waypoints.allocator = allocator;
    whole->waypoints.count = 0;
    whole->smoothed = gwi_request_has(request, GW_SMOOTH);
    size_t *offsets = (size_t *)(costs + count);
    uint8_t *outcomes = (uint8_t *)(offsets + count + 1);
    offsets[0] = 0;
    if (!gwi_request_has(request, GW_WAYPOINTS | GW_SMOOTH))
        offsets = NULL;
    else if (!gwi_points_extend(&whole->waypoints, 0))
        return GW_OUT_OF_MEMORY;

    if (count)
        GWI_TRY(solve(request, (gwi_batch_task){&request->setup, pairs, count, outcomes, costs,
                                                offsets, &whole->waypoints, &request->report, 0}));
    whole->batch = (gw_batch){count,
                              outcomes,
                              costs,
                              offsets,
                              offsets ? whole->waypoints.items : NULL,
                              &whole->report.report,
                              NULL};
    if (!request->setup.layer || request->setup.layer->link_set || request->snapshot.occupied)
        GWI_TRY(list_jumps(whole));
    gwi_request_report(request, &whole->report);
    return GW_OK;
}

gw_status gwi_answer_batch_by(gwi_batch_solver *solve, gwi_request *request, const gw_pair *pairs,
                              size_t count, gw_batch **batch) {
    if (!*batch)
        *batch = gwi_alloc_zeroed(request->setup.engine->allocator, 1, sizeof(whole_batch));
    return *batch ? fill(solve, request, pairs, count, (whole_batch *)*batch) : GW_OUT_OF_MEMORY;
}

gw_status gwi_answer_batch(gwi_request *request, const gw_pair *pairs, size_t count,
                           gw_batch **batch) {
    return gwi_answer_batch_by(move_starts_and_answer, request, pairs, count, batch);
}

gw_status gw_find_paths(gw_map *map, const gw_query *query, const gw_pair *pairs, size_t count,
                        gw_batch **batch) {
    GWI_REQUIRE(batch);
    gwi_request request;
    gw_status status = gwi_request_begin(&request, GWI_FOR_BATCH, map, query);
    if (status == GW_OK)
        status = gwi_check_pairs(pairs, count);
    if (status == GW_OK)
        status = gwi_answer_batch(&request, pairs, count, batch);
    gwi_request_close(&request);
    if (status != GW_OK) {
        gw_batch_free(*batch);
        *batch = NULL;
    }
    return status;
}

gw_status gw_batch_path(const gw_batch *batch, size_t index, gw_path **path) {
    GWI_REQUIRE(path);
    *path = NULL;
    GWI_REQUIRE(batch);
    if (index >= batch->count)
        return gwi_fail(GW_BAD_ARGUMENT, "there is no query %zu in a batch of %zu", index,
                        batch->count);
    if (!batch->offsets || ((const whole_batch *)batch)->smoothed)
        return gwi_fail(GW_BAD_ARGUMENT,
                        "only a batch with GW_WAYPOINTS and without GW_SMOOTH expands to cells");
    const gw_path outline = {
        .outcome = (gw_outcome)batch->outcomes[index],
        .cost = batch->costs[index],
        .waypoints = batch->waypoints + batch->offsets[index],
        .waypoint_count = batch->offsets[index + 1] - batch->offsets[index],
        .report = batch->report,
        .jumps = batch->jumps ? batch->jumps + batch->offsets[index] : NULL,
    };
    return gwi_expand_path(gwi_allocator_of(batch), &outline, path);
}

static gw_status count_cells(const gw_point *waypoints, const uint8_t *jumps, const size_t *offsets,
                             size_t count, size_t *cell_offsets) {
    const gw_rect largest = {0, 0, GW_MAX_SIDE, GW_MAX_SIDE};
    size_t cells = cell_offsets[0] = 0;
    for (size_t path = 0; path < count; cell_offsets[++path] = cells)
        for (size_t i = offsets[path]; i < offsets[path + 1]; i++) {
            if (!gwi_rect_holds(largest, waypoints[i]))
                return gwi_fail(GW_BAD_ARGUMENT, "waypoint %zu is on no map", i);
            const bool runs = i > offsets[path] && !(jumps && jumps[i]);
            const int32_t across = runs ? abs(waypoints[i].x - waypoints[i - 1].x) : 1;
            const int32_t down = runs ? abs(waypoints[i].y - waypoints[i - 1].y) : 1;
            if ((across != 0) & (down != 0) & (across != down))
                return gwi_fail(GW_BAD_ARGUMENT,
                                "no straight or diagonal run leads to waypoint %zu", i);
            cells = gwi_size_sum(cells, (size_t)GWI_MAX(across, down));
        }
    return cells < SIZE_MAX ? GW_OK : gwi_fail(GW_TOO_LARGE, "the cells cannot be held in memory");
}

gw_status gw_expand_waypoints(const gw_point *waypoints, const uint8_t *jumps,
                              const size_t *offsets, size_t count, size_t *cell_offsets,
                              gw_point *cells, size_t capacity) {
    GWI_REQUIRE(waypoints);
    GWI_REQUIRE(offsets);
    GWI_REQUIRE(cell_offsets);
    if (capacity)
        GWI_REQUIRE(cells);
    GWI_TRY(count_cells(waypoints, jumps, offsets, count, cell_offsets));
    if (capacity < cell_offsets[count])
        return GW_OK;
    size_t at = 0;
    for (size_t path = 0; path < count; path++)
        for (size_t i = offsets[path]; i < offsets[path + 1]; i++) {
            const gw_point to = waypoints[i];
            if (i == offsets[path] || (jumps && jumps[i])) {
                cells[at++] = to;
                continue;
            }
            gw_point from = waypoints[i - 1];
            const gw_point step = gwi_run_step(from, to);
            // The quick way spoils a few cells after its run, so the last runs go step by step.
            if (at + gwi_run_length(from, to) + GWI_RUN_SPARE <= cell_offsets[count])
                at += gwi_expand_run(from, to, cells + at);
            else
                while (!gwi_same_point(from, to))
                    cells[at++] = from = (gw_point){from.x + step.x, from.y + step.y};
        }
    GWI_ASSERT(at == cell_offsets[count]);
    return GW_OK;
}

void gw_batch_free(gw_batch *batch) {
    whole_batch *whole = (whole_batch *)batch;
    if (!whole)
        return;
    gwi_free(whole->costs);
    gwi_free(whole->jumps);
    gwi_free(whole->waypoints.items);
    gwi_free(whole);
}

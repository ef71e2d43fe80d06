// Batches as the caller has them. rows.c answers them.
#include "batch.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "engine/search/waypoints.h"
#include "path.h"
#include "rows.h"

typedef struct whole_batch {
    gw_batch batch;
    gwi_kept_report report;
    gwi_row_memory rows;
    uint8_t *jumps;
    bool smoothed;
    gwi_batch_task task;
    size_t answered; // Of its pairs, if it is answered in parts.
} whole_batch;

// Moves the marks of jumps out of the waypoints, into a list of their own.
static gw_status list_jumps(whole_batch *whole) {
    gwi_points *waypoints = &whole->rows.waypoints;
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

static gw_status begin(gwi_request *request, const gw_pair *pairs, size_t count, gw_batch **batch) {
    if (!*batch)
        *batch = gwi_alloc_zeroed(request->setup.engine->allocator, 1, sizeof(whole_batch));
    whole_batch *whole = (whole_batch *)*batch;
    if (!whole)
        return GW_OUT_OF_MEMORY;
    whole->smoothed = gwi_request_has(request, GW_SMOOTH);
    return gwi_shape_rows(&whole->rows, request, pairs, count,
                          gwi_request_has(request, GW_WAYPOINTS | GW_SMOOTH), &whole->task);
}

static gw_status finish(gwi_request *request, whole_batch *whole) {
    const gwi_batch_task task = whole->task;
    whole->batch = (gw_batch){task.count,
                              task.outcomes,
                              task.costs,
                              task.offsets,
                              task.offsets ? whole->rows.waypoints.items : NULL,
                              &whole->report.report,
                              NULL};
    if (!request->setup.layer || request->setup.layer->link_set || request->snapshot.occupied)
        GWI_TRY(list_jumps(whole));
    gwi_request_report(request, &whole->report);
    return GW_OK;
}

gw_status gwi_answer_batch_by(gwi_batch_solver *solve, gwi_request *request, const gw_pair *pairs,
                              size_t count, gw_batch **batch) {
    GWI_TRY(begin(request, pairs, count, batch));
    whole_batch *whole = (whole_batch *)*batch;
    if (count)
        GWI_TRY(solve(request, whole->task));
    return finish(request, whole);
}

gw_status gwi_answer_batch(gwi_request *request, const gw_pair *pairs, size_t count,
                           gw_batch **batch) {
    return gwi_answer_batch_by(gwi_answer_rows, request, pairs, count, batch);
}

// A part has pairs whose searches could cover about a slice of cells in all. Pairs in a row that
// share a goal stay together, since one field may serve them. No clock has a say, so that a named
// strategy repeats itself.
static size_t length_of_part(const gw_pair *pairs, size_t left) {
    enum { CELLS_PER_PAIR = 256, MOST_SHARING = 4096 };
    size_t length = 0;
    for (double cells = 0; length < left && cells < GWI_SLICE_CELLS; length++) {
        const double across = (double)pairs[length].goal.x - pairs[length].start.x;
        const double down = (double)pairs[length].goal.y - pairs[length].start.y;
        cells += across * across + down * down + CELLS_PER_PAIR;
    }
    while (length < GWI_MIN(left, MOST_SHARING) &&
           gwi_same_point(pairs[length].goal, pairs[length - 1].goal))
        length++;
    return length;
}

static gw_status answer_part(gwi_request *request, whole_batch *whole, gwi_row_memory *memory) {
    const gwi_batch_task *all = &whole->task;
    const size_t first = whole->answered;
    const size_t count = length_of_part(all->pairs + first, all->count - first);
    gwi_batch_task part;
    GWI_TRY(
        gwi_shape_rows(memory, request, all->pairs + first, count, all->offsets != NULL, &part));
    GWI_TRY(gwi_answer_rows(request, part));
    memcpy(all->outcomes + first, part.outcomes, count);
    memcpy(all->costs + first, part.costs, count * sizeof *part.costs);
    whole->answered += count;
    if (!all->offsets)
        return GW_OK;
    for (size_t i = 1; i <= count; i++)
        all->offsets[first + i] = all->offsets[first] + part.offsets[i];
    return part.offsets[count]
               ? gwi_append_points(all->waypoints, part.waypoints->items, part.offsets[count])
               : GW_OK;
}

gw_status gwi_advance_batch(gwi_request *request, const gw_pair *pairs, size_t count,
                            double deadline, gw_batch **batch) {
    if (!*batch)
        GWI_TRY(begin(request, pairs, count, batch));
    whole_batch *whole = (whole_batch *)*batch;
    gwi_row_memory memory = {0};
    gw_status status = GW_OK;
    while (status == GW_OK && whole->answered < count) {
        status = answer_part(request, whole, &memory);
        if (status == GW_OK && gwi_now_ms() >= deadline)
            status = GWI_PAUSED;
    }
    gwi_free_rows(&memory);
    return status == GW_OK ? finish(request, whole) : status;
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
    gwi_free(whole->jumps);
    gwi_free_rows(&whole->rows);
    gwi_free(whole);
}

#include "rows.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/clearance.h"
#include "engine/platform/clock.h"
#include "engine/search/batch.h"
#include "engine/search/waypoints.h"
#include "engine/search/workload.h"
#include "path_finder.h"

#include <math.h>

// The share of a batch's time that is taken to be lost to unreachable goals without labels.
static const double UNREACHABLE_SHARE = 0.1;

enum {
    MOST_NEAREST_CELLS = 4, // A partial path with more that tie is left to a path finder.
    // Rows with occupied starts share a layer only if they are this many, and this long on average.
    FEWEST_SHARING_ROWS = 8,
    SHORTEST_SHARING_PATH = 64,
    // A path comes near to about three cells at each step. With this much ground for each of its
    // steps and each of the other starts, one path in seven meets one of those.
    GROUND_PER_MEETING = 20
};

gw_status gwi_shape_rows(gwi_row_memory *memory, gwi_request *request, const gw_pair *pairs,
                         size_t count, bool waypoints, gwi_batch_task *task) {
    gwi_allocator *allocator = request->setup.engine->allocator;
    double *costs =
        gwi_reserve(allocator, memory->costs, count + 1, sizeof(double) + sizeof(size_t) + 1);
    if (!costs)
        return GW_OUT_OF_MEMORY;
    memory->costs = costs;
    memory->waypoints.allocator = allocator;
    memory->waypoints.count = 0;
    size_t *offsets = (size_t *)(costs + count);
    offsets[0] = 0;
    *task = (gwi_batch_task){&request->setup,
                             pairs,
                             count,
                             (uint8_t *)(offsets + count + 1),
                             costs,
                             waypoints ? offsets : NULL,
                             &memory->waypoints,
                             .report = &request->report};
    return !waypoints || gwi_points_extend(&memory->waypoints, 0) ? GW_OK : GW_OUT_OF_MEMORY;
}

void gwi_free_rows(gwi_row_memory *memory) {
    gwi_free(memory->costs);
    gwi_free(memory->waypoints.items);
}

// It clears `pulls_taut` if the strategy has left that undone.
static gw_status answer_plainly(gwi_request *request, gwi_batch_task *task) {
    const gwi_workload workload = gwi_batch_workload(task);
    gw_status status = GW_OK;
    do {
        gwi_choose(&request->choice, &request->setup, &workload);
        const gwi_strategy *strategy = request->setup.strategy;
        task->pulls_taut &= !strategy->batch || strategy->refines_batches;
        if (task->count > 1 && strategy->info.builds_fields && strategy->price)
            gwi_layer_relabel_if_repaid(workload.layer, &request->setup.pace,
                                        UNREACHABLE_SHARE *
                                            strategy->price(strategy, &workload).run);
        const double began = gwi_now_ms();
        task->waypoints->count = 0;
        status = gwi_solve_batch_sharing(task, &workload, request->choice.named != NULL);
        if (status == GW_OK && !task->reach)
            gwi_learn(&request->choice, &request->setup, gwi_now_ms() - began);
    } while (gwi_request_falls_back(request, status));
    return status;
}

// ---- Rows that need more than one plain search

typedef struct row {
    size_t first, count; // Its waypoints, in the list of those that have been found.
    bool is_final;       // They are as the caller will have them.
    bool is_retried;
} row;

// The outcomes and costs in the task are the best that are known so far.
typedef struct refinement {
    gwi_request *request;
    const gwi_batch_task *task;
    bool is_round; // It serves share_layers(): its starts are vacant, and its paths stay as found.
    row *rows;
    gwi_points found;
    size_t *picked; // The rows that the stage in hand deals with,
    gw_pair *pairs; // and the pairs of a smaller batch for them.
    gwi_row_memory part;
    gwi_mutex lock; // Guards what follows, which the rows' finders leave for the report.
    const gwi_strategy *strategy;
    char fallback[GWI_NAME_SIZE];
} refinement;

static gw_status answer_and_refine(gwi_request *request, const gwi_batch_task *task, bool is_round);

// Whether a start that is blocked on the batch's layer is left to the row's own finder.
static bool frees_starts_by_rows(const gwi_request *request) {
    return request->snapshot.occupied || gwi_request_has(request, GW_WALK_OUT);
}

static bool needs_finder(const refinement *refine, size_t index) {
    const uint8_t outcome = refine->task->outcomes[index];
    if (refine->rows[index].is_final || outcome <= GW_PARTIAL || outcome == GW_OUTSIDE_MAP)
        return false;
    if (outcome == GW_START_BLOCKED)
        return !refine->is_round && frees_starts_by_rows(refine->request);
    return outcome == GWI_UNANSWERED || gwi_request_has(refine->request, GW_ALLOW_PARTIAL);
}

// If a row's start may be occupied, it needs a layer on which that is not so.
static bool needs_own_layer(const refinement *refine, size_t index) {
    const gwi_request *request = refine->request;
    const gw_point start = refine->task->pairs[index].start;
    return request->snapshot.occupied && !refine->is_round && needs_finder(refine, index) &&
           !gwi_layer_cell(request->setup.layer, start);
}

// Appends a grid path to an answer that has its cost, and pulls it taut.
static gw_status give_waypoints(const refinement *refine, const gwi_setup *setup,
                                const gw_point *waypoints, size_t count, gwi_answer *answer) {
    if (!answer->waypoints || !count)
        return GW_OK;
    const size_t first = answer->waypoints->count;
    GWI_TRY(gwi_append_points(answer->waypoints, waypoints, count));
    return refine->is_round ? GW_OK
                            : gwi_pull_taut(setup, gwi_request_has(refine->request, GW_SMOOTH),
                                            answer->waypoints, first, &answer->cost);
}

static gw_status give_route(const refinement *refine, const gwi_setup *setup,
                            const gw_point *waypoints, size_t count, uint64_t cost,
                            gwi_answer *answer) {
    answer->cost = answer->waypoints ? gwi_waypoints_cost(setup->layer, waypoints, count)
                                     : (double)cost / setup->layer->scale.unit;
    return give_waypoints(refine, setup, waypoints, count, answer);
}

// Close the request even after a failure.
static gw_status open_row(const refinement *refine, size_t index, gwi_request *own) {
    *own = gwi_request_part(refine->request, GWI_FOR_PATH);
    own->query.start = refine->task->pairs[index].start;
    own->query.goal = refine->task->pairs[index].goal;
    return needs_own_layer(refine, index) ? gwi_request_reopen(own) : GW_OK;
}

// Notes what a part of the batch's request did.
static void close_part(refinement *refine, gwi_request *part, gw_report *report) {
    gwi_request_close(part);
    gwi_add_work(report, &part->report);
    gwi_lock(&refine->lock);
    if (part->choice.fallback[0] || (part->report.steps && !refine->fallback[0]))
        refine->strategy = part->setup.strategy;
    if (part->choice.fallback[0])
        memcpy(refine->fallback, part->choice.fallback, sizeof refine->fallback);
    gwi_unlock(&refine->lock);
}

static gw_status find_row(const refinement *refine, gwi_request *own, gwi_answer *answer) {
    gwi_path_finder finder;
    gw_status status = gwi_path_finder_begin(&finder, own);
    if (status == GW_OK)
        status = gwi_path_finder_advance(&finder, UINT64_MAX);
    const gwi_points *found = &finder.route.waypoints;
    answer->outcome = finder.outcome;
    if (status == GW_OK && found->count)
        status =
            give_route(refine, &own->setup, found->items, found->count, finder.route.cost, answer);
    gwi_path_finder_end(&finder);
    return status;
}

// What a path of a smaller batch costs on a layer, or GWI_NO_COST if it has none or is barred
// there.
static uint64_t cost_on(const gwi_layer *layer, const gwi_batch_task *part, size_t index) {
    return part->outcomes[index] > GW_PARTIAL
               ? GWI_NO_COST
               : gwi_walked_cost(layer, part->waypoints->items + part->offsets[index],
                                 part->offsets[index + 1] - part->offsets[index]);
}

// Gives a row its final answer here and now. That is the path that `part` has at `place`, if there
// is a part and the path is open on the row's own layer. If not, the row is left as it is, unless
// it `insists` on a search.
static gw_status settle_row(refinement *refine, size_t index, const gwi_batch_task *part,
                            size_t place, bool insists) {
    const gwi_batch_task *task = refine->task;
    const size_t first = refine->found.count;
    gwi_answer answer = {index, .outcome = GW_NO_PATH, .cost = INFINITY,
                         .waypoints = task->offsets ? &refine->found : NULL};
    gwi_request own;
    gw_status status = open_row(refine, index, &own);
    const uint64_t cost =
        status == GW_OK && part ? cost_on(own.setup.layer, part, place) : GWI_NO_COST;
    if (cost != GWI_NO_COST) {
        answer.outcome = part->outcomes[place];
        status = give_route(refine, &own.setup, part->waypoints->items + part->offsets[place],
                            part->offsets[place + 1] - part->offsets[place], cost, &answer);
    } else if (status == GW_OK && insists) {
        status = find_row(refine, &own, &answer);
    }
    close_part(refine, &own, task->report);
    if (cost != GWI_NO_COST || insists) {
        refine->rows[index] = (row){first, refine->found.count - first, .is_final = true};
        task->outcomes[index] = (uint8_t)answer.outcome;
        task->costs[index] = answer.cost;
    }
    return status;
}

// ---- Occupied starts
//
// Each such row has a layer of its own, but one layer on which several starts are vacant can serve
// them all at once. A path that is best there, and is open on its row's own layer, is best on that
// too. The rest are tried once more, among other starts.

static gw_status run_round(refinement *refine, const size_t *picked, size_t count,
                           gwi_batch_task *part) {
    gwi_request shared = gwi_request_part(refine->request, GWI_FOR_BATCH);
    gw_rect *units = gwi_alloc(refine->found.allocator, count, sizeof *units);
    if (!units)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        refine->pairs[i] = refine->task->pairs[picked[i]];
        units[i] = gwi_rect_at(refine->pairs[i].start);
    }
    shared.snapshot = gwi_snapshot_retain(shared.snapshot);
    shared.query.flags &= ~(uint64_t)(GW_MOVE_BLOCKED_START | GW_WALK_OUT);
    gw_status status = gwi_vacate_under(&shared.snapshot, &shared.rules, units, count);
    if (status == GW_OK)
        status = gwi_request_reopen(&shared);
    if (status == GW_OK)
        status = gwi_shape_rows(&refine->part, &shared, refine->pairs, count, true, part);
    if (status == GW_OK)
        status = answer_and_refine(&shared, part, true);
    close_part(refine, &shared, refine->task->report);
    gwi_snapshot_release(&shared.snapshot);
    gwi_free(units);
    return status;
}

// A named strategy's paths must not depend on the number of threads.
static size_t rows_per_round(const refinement *refine) {
    const gwi_request *request = refine->request;
    const double distance = gwi_batch_workload(refine->task).distance;
    if (distance < SHORTEST_SHARING_PATH ||
        (!request->choice.named && request->setup.engine->options.threads == 1))
        return 0;
    return (size_t)((double)request->setup.layer->census.open /
                    (GROUND_PER_MEETING * distance *
                     (request->rules.agent_size + 2 * request->rules.radius)));
}

static gw_status share_layers(refinement *refine) {
    size_t *picked = refine->picked, count = 0;
    for (size_t index = 0; index < refine->task->count; index++)
        if (needs_own_layer(refine, index))
            picked[count++] = index;
    const size_t most = count < FEWEST_SHARING_ROWS ? 0 : rows_per_round(refine);
    for (size_t first = 0, end = 0; GWI_MIN(most, count - first) >= FEWEST_SHARING_ROWS;
         first = end) {
        end = GWI_MIN(first + most, count);
        gwi_batch_task part;
        GWI_TRY(run_round(refine, picked + first, end - first, &part));
        for (size_t i = first; i < end; i++) {
            row *own = &refine->rows[picked[i]];
            const bool has_path = part.outcomes[i - first] <= GW_PARTIAL;
            GWI_TRY(settle_row(refine, picked[i], &part, i - first, own->is_retried || !has_path));
            own->is_retried = true;
            if (!own->is_final)
                picked[count++] = picked[i];
        }
    }
    return GW_OK;
}

// ---- Partial paths
//
// The cells that are nearest to a row's goal become the goals of a second batch.

static gw_status list_nearest(void *context, size_t item, size_t worker) {
    (void)worker;
    const refinement *refine = context;
    gwi_layer *layer = refine->request->setup.layer;
    const gw_pair pair = refine->task->pairs[refine->picked[item]];
    const gw_rect goal = gwi_rect_at(pair.goal);
    gwi_points cells = {.allocator = refine->found.allocator};
    gwi_nearest nearest = {layer, &goal, 1, INT64_MAX, &cells};
    const gw_status status = gwi_nearest_reachable(&nearest, gwi_layer_labels(layer), pair.start);
    for (size_t i = 0; i < MOST_NEAREST_CELLS; i++)
        refine->pairs[item * MOST_NEAREST_CELLS + i] =
            i < cells.count && cells.count <= MOST_NEAREST_CELLS
                ? (gw_pair){pair.start, cells.items[i]}
                : (gw_pair){{-1, -1}, {-1, -1}};
    gwi_free(cells.items);
    return status == GW_OK ? gwi_check_cancelled(&refine->request->setup) : status;
}

static gw_status go_to_nearest(refinement *refine) {
    gwi_request *request = refine->request;
    const gwi_batch_task *task = refine->task;
    gwi_layer *layer = request->setup.layer;
    size_t count = 0;
    for (size_t index = 0; index < task->count; index++)
        if (task->outcomes[index] == GW_NO_PATH || task->outcomes[index] == GW_GOAL_BLOCKED)
            if (!refine->rows[index].is_final)
                refine->picked[count++] = index;
    if (!count)
        return GW_OK;
    GWI_TRY(gwi_layer_label(layer, &request->setup.pace, NULL));
    GWI_TRY(gwi_parallel(layer->engine, count, list_nearest, refine));
    size_t *ends = refine->picked + count, listed = 0; // Of each row's pairs.
    for (size_t i = 0; i < count * MOST_NEAREST_CELLS; i++) {
        refine->pairs[listed] = refine->pairs[i];
        listed += refine->pairs[i].start.x >= 0;
        ends[i / MOST_NEAREST_CELLS] = listed;
    }
    if (!listed)
        return GW_OK;
    gwi_batch_task part;
    GWI_TRY(gwi_shape_rows(&refine->part, request, refine->pairs, listed, true, &part));
    GWI_TRY(answer_plainly(request, &part));
    for (size_t i = 0, at = 0; i < count; i++) {
        const size_t index = refine->picked[i];
        size_t best = 0;
        uint64_t least = GWI_NO_COST;
        for (; at < ends[i]; at++) {
            const uint64_t cost = cost_on(layer, &part, at);
            best = cost < least ? at : best;
            least = GWI_MIN(least, cost);
        }
        if (least == GWI_NO_COST)
            continue;
        const size_t waypoints = task->offsets ? part.offsets[best + 1] - part.offsets[best] : 0;
        refine->rows[index] = (row){refine->found.count, waypoints, .is_final = false};
        task->outcomes[index] = GW_PARTIAL;
        task->costs[index] = task->offsets ? part.costs[best] : (double)least / layer->scale.unit;
        GWI_TRY(gwi_append_points(&refine->found, part.waypoints->items + part.offsets[best],
                                  waypoints));
    }
    return GW_OK;
}

// ---- Rows that must be found again in finer units: see rules/units.h

static gw_status answer_zoomed(refinement *refine, gwi_request *zoomed, size_t count) {
    const gwi_batch_task *task = refine->task;
    gwi_batch_task part;
    GWI_TRY(gwi_request_open(zoomed));
    GWI_TRY(gwi_shape_rows(&refine->part, zoomed, refine->pairs, count, task->offsets, &part));
    part.reach = gwi_reach_of(&zoomed->query);
    GWI_TRY(answer_plainly(zoomed, &part));
    for (size_t i = 0; i < count; i++) {
        const size_t index = refine->picked[i], first = part.offsets ? part.offsets[i] : 0;
        const size_t waypoints = part.offsets ? part.offsets[i + 1] - first : 0;
        refine->rows[index] = (row){refine->found.count, waypoints, .is_final = false};
        task->outcomes[index] = part.outcomes[i];
        task->costs[index] = part.costs[i];
        if (waypoints)
            GWI_TRY(gwi_append_points(&refine->found, part.waypoints->items + first, waypoints));
    }
    return GW_OK;
}

static gw_status zoom_rows(refinement *refine) {
    const gwi_setup *setup = &refine->request->setup;
    const gwi_batch_task *task = refine->task;
    const double blur = (double)gwi_request_blur(refine->request);
    size_t count = 0;
    for (size_t i = 0; i < task->count; i++)
        if ((task->outcomes[i] == GW_FOUND || task->outcomes[i] == GW_NO_PATH) &&
            fmin(task->costs[i] * setup->layer->scale.unit, (double)setup->limit) < blur) {
            refine->pairs[count] = task->pairs[i];
            refine->picked[count++] = i;
        }
    if (!count)
        return GW_OK;
    gwi_request zoomed = gwi_request_zoom(refine->request, 2);
    const gw_status status = answer_zoomed(refine, &zoomed, count);
    close_part(refine, &zoomed, task->report);
    return status;
}

// ---- All the rows

static gw_status finish_row(void *context, gwi_answer *answer) {
    refinement *refine = context;
    const size_t index = answer->index;
    if (needs_finder(refine, index)) {
        gwi_request own;
        gw_status status = open_row(refine, index, &own);
        if (status == GW_OK)
            status = find_row(refine, &own, answer);
        close_part(refine, &own, answer->report);
        return status;
    }
    const row own = refine->rows[index];
    answer->outcome = refine->task->outcomes[index];
    answer->cost = refine->task->costs[index];
    if (!own.count)
        return GW_OK;
    const gw_point *waypoints = refine->found.items + own.first;
    return own.is_final
               ? gwi_append_points(answer->waypoints, waypoints, own.count)
               : give_waypoints(refine, &refine->request->setup, waypoints, own.count, answer);
}

// Finders go one at a time where each needs a layer of its own, so that one layer serves them all
// in turn, and on a named GPU strategy, so that they keep within the budget.
static gw_status refine_rows(refinement *refine, bool are_taut) {
    gwi_request *request = refine->request;
    const gwi_batch_task *task = refine->task;
    refine->found = *task->waypoints;
    *task->waypoints = (gwi_points){.allocator = refine->found.allocator};
    for (size_t i = 0; task->offsets && i < task->count; i++) {
        const size_t count = task->offsets[i + 1] - task->offsets[i];
        refine->rows[i] = (row){task->offsets[i], count, .is_final = are_taut && count};
    }
    bool leaves_all = true;
    for (size_t i = 0; i < task->count; i++) {
        leaves_all &= task->outcomes[i] == GWI_UNANSWERED;
        const gw_outcome outcome = task->outcomes[i] == GWI_UNANSWERED
                                       ? gwi_layer_screen(request->setup.layer, task->pairs[i])
                                       : GW_FOUND;
        if (outcome == GW_OUTSIDE_MAP || outcome == GW_START_BLOCKED)
            task->outcomes[i] = (uint8_t)outcome;
    }
    const bool blurs = gwi_request_blur(request) > 0;
    if (blurs)
        GWI_TRY(zoom_rows(refine));
    else if (gwi_request_has(request, GW_ALLOW_PARTIAL) && request->setup.limit == GWI_NO_COST &&
             request->setup.strategy->batch && !request->rules.any_angle)
        GWI_TRY(go_to_nearest(refine));
    const gwi_strategy *chosen = request->setup.strategy, *named = request->choice.named;
    refine->strategy =
        named ? named : gwi_plainest_strategy(request->setup.engine, request->setup.needs);
    if (request->snapshot.occupied && !refine->is_round && !blurs)
        GWI_TRY(share_layers(refine));
    for (size_t i = 0; i < task->count; i++)
        if (named && named->info.needs_gpu ? needs_finder(refine, i) : needs_own_layer(refine, i))
            GWI_TRY(settle_row(refine, i, NULL, 0, true));
    GWI_TRY(gwi_fill_batch(task, true, finish_row, refine));
    request->setup.strategy = leaves_all || refine->fallback[0] ? refine->strategy : chosen;
    if (refine->fallback[0])
        memcpy(request->choice.fallback, refine->fallback, sizeof refine->fallback);
    return GW_OK;
}

static gw_status answer_and_refine(gwi_request *request, const gwi_batch_task *task,
                                   bool is_round) {
    const bool is_partial = gwi_request_has(request, GW_ALLOW_PARTIAL);
    const bool smooths = gwi_request_has(request, GW_SMOOTH);
    const bool needs_pulling =
        task->offsets && !is_round && (request->rules.equal_diagonals || smooths);
    const bool blurs = gwi_request_blur(request) > 0;
    gwi_batch_task plain = *task;
    plain.pulls_taut = needs_pulling && !blurs;
    plain.smooths = smooths;
    plain.reach = gwi_reach_of(&request->query);
    GWI_TRY(answer_plainly(request, &plain));
    if (!is_partial && !blurs && !plain.reach && plain.pulls_taut == needs_pulling &&
        (is_round || !frees_starts_by_rows(request)))
        return GW_OK;
    gwi_allocator *allocator = task->waypoints->allocator;
    const size_t picks = is_partial || blurs || request->snapshot.occupied ? task->count : 0;
    refinement refine = {request,
                         task,
                         is_round,
                         .rows = gwi_alloc_zeroed(allocator, task->count, sizeof(row)),
                         .found = {.allocator = allocator},
                         .picked = gwi_alloc(allocator, picks, 2 * sizeof(size_t)),
                         .pairs = gwi_alloc(allocator, picks, MOST_NEAREST_CELLS * sizeof(gw_pair)),
                         .lock = GWI_MUTEX_INITIALISER};
    const gw_status status = refine.rows && refine.picked && refine.pairs
                                 ? refine_rows(&refine, plain.pulls_taut)
                                 : GW_OUT_OF_MEMORY;
    gwi_mutex_destroy(&refine.lock);
    gwi_free(refine.rows);
    gwi_free(refine.found.items);
    gwi_free(refine.picked);
    gwi_free(refine.pairs);
    gwi_free_rows(&refine.part);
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

gw_status gwi_answer_rows(gwi_request *request, gwi_batch_task task) {
    if (!gwi_request_has(request, GW_MOVE_BLOCKED_START) || frees_starts_by_rows(request))
        return answer_and_refine(request, &task, false);
    gw_pair *moved = gwi_alloc(task.waypoints->allocator, task.count, sizeof *moved);
    if (!moved)
        return GW_OUT_OF_MEMORY;
    task.pairs = memcpy(moved, task.pairs, task.count * sizeof *moved);
    gw_status status = move_blocked_starts(&request->setup, moved, task.count);
    if (status == GW_OK)
        status = answer_and_refine(request, &task, false);
    gwi_free(moved);
    return status;
}

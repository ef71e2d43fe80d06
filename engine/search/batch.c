#include "batch.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/regions.h"
#include "engine/platform/clock.h"
#include "smooth.h"
#include "waypoints.h"
#include "workload.h"

#include <math.h>

// ---- Filling a batch
//
// Threads take runs of pairs, each with a list of waypoints of its own, and the lists are then
// joined in order.

enum { RUNS_PER_THREAD = 32, LONGEST_RUN = 256 };

typedef struct run {
    gwi_points waypoints;
    size_t first_waypoint; // In the batch's list.
    gw_report report;
} run;

typedef struct batch_fill {
    const gwi_batch_task *task;
    gwi_answerer *solve;
    void *context;
    size_t run_length;
    run *runs;
} batch_fill;

static size_t end_of_run(const batch_fill *fill, size_t item) {
    return GWI_MIN((item + 1) * fill->run_length, fill->task->count);
}

// Without labels, each pair with no path fills a whole region, however near its ends are. Only such
// a pair reads the clock, so it is charged with the time of those before it too.
static void charge_wasted_time(const gwi_setup *setup, double *since) {
    gwi_layer_relabel_if_repaid(setup->layer, &setup->pace, (gwi_now_ms() - *since) * 1e3);
    *since = gwi_now_ms();
}

static gw_status answer_pairs(const batch_fill *fill, size_t item, size_t worker, run *own) {
    const gwi_batch_task *task = fill->task;
    gwi_layer *layer = task->setup->layer;
    double since = gwi_now_ms();
    for (size_t index = item * fill->run_length; index < end_of_run(fill, item); index++) {
        GWI_TRY(gwi_check_cancelled(task->setup));
        gwi_answer answer = {
            index,       worker, GW_NO_PATH, INFINITY, task->offsets ? &own->waypoints : NULL,
            &own->report};
        if (task->offsets)
            task->offsets[index] = own->waypoints.count;
        GWI_TRY(fill->solve(fill->context, &answer));
        if (!task->outcomes)
            continue;
        GWI_ASSERT(isfinite(answer.cost) == (answer.outcome <= GW_PARTIAL));
        task->outcomes[index] = (uint8_t)answer.outcome;
        task->costs[index] = answer.cost;
        if (answer.outcome == GW_NO_PATH && layer && !gwi_layer_labels(layer))
            charge_wasted_time(task->setup, &since);
    }
    return GW_OK;
}

// Works on a copy of the run, so that threads do not write to the same cache lines.
static gw_status answer_run(void *context, size_t item, size_t worker) {
    const batch_fill *fill = context;
    run own = {.waypoints = {.allocator = fill->task->setup->engine->allocator}};
    const gw_status status = answer_pairs(fill, item, worker, &own);
    fill->runs[item] = own;
    return status;
}

static gw_status join_run(void *context, size_t item, size_t worker) {
    (void)worker;
    const batch_fill *fill = context;
    const run *own = &fill->runs[item];
    for (size_t index = item * fill->run_length; index < end_of_run(fill, item); index++)
        fill->task->offsets[index] += own->first_waypoint;
    if (own->waypoints.count)
        memcpy(fill->task->waypoints->items + own->first_waypoint, own->waypoints.items,
               own->waypoints.count * sizeof(gw_point));
    return GW_OK;
}

static gw_status join_runs(batch_fill *fill, size_t count) {
    const gwi_batch_task *task = fill->task;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        fill->runs[i].first_waypoint = total;
        total += fill->runs[i].waypoints.count;
    }
    task->offsets[task->count] = total;
    if (!gwi_points_extend(task->waypoints, total))
        return GW_OUT_OF_MEMORY;
    return gwi_parallel_if(task->setup->engine, total > GWI_CELLS_WORTH_SHARING, count, join_run,
                           fill);
}

gw_status gwi_fill_batch(const gwi_batch_task *task, bool parallel, gwi_answerer *solve,
                         void *context) {
    GWI_ASSERT(task->count > 0 && (!task->offsets || task->waypoints->count == 0));
    gw_engine *engine = task->setup->engine;
    const size_t share = task->count / (engine->options.threads * RUNS_PER_THREAD) + 1;
    batch_fill fill = {task, solve, context, parallel ? GWI_MIN(share, LONGEST_RUN) : task->count,
                       NULL};
    const size_t count = (task->count + fill.run_length - 1) / fill.run_length;
    fill.runs = gwi_alloc_zeroed(engine->allocator, count, sizeof *fill.runs);
    if (!fill.runs)
        return GW_OUT_OF_MEMORY;
    gw_status status = gwi_parallel(engine, count, answer_run, &fill);
    if (status == GW_OK && task->offsets)
        status = join_runs(&fill, count);
    for (size_t i = 0; i < count; i++) {
        gwi_add_work(task->report, &fill.runs[i].report);
        gwi_free(fill.runs[i].waypoints.items);
    }
    gwi_free(fill.runs);
    return status;
}

gw_status gwi_fill_stack(const gwi_stack_task *task, gwi_answerer *solve, void *context) {
    const gwi_batch_task floods = {task->setup, .count = task->count, .report = task->report};
    return gwi_fill_batch(task->batch ? task->batch : &floods, task->parallel, solve, context);
}

// ---- A search for each pair

gw_status gwi_settle_answer(const gwi_batch_task *task, gwi_answer *answer, uint64_t cost,
                            size_t first) {
    const gwi_layer *layer = task->setup->layer;
    answer->outcome = cost == GWI_NO_COST ? GW_NO_PATH : GW_FOUND;
    if (cost == GWI_NO_COST)
        return GW_OK;
    gwi_points *list = answer->waypoints;
    answer->cost = list ? gwi_waypoints_cost(layer, list->items + first, list->count - first)
                        : (double)cost / layer->scale.unit;
    return task->pulls_taut ? gwi_pull_taut(task->setup, task->smooths, list, first, &answer->cost)
                            : GW_OK;
}

static gw_status search_pair(void *context, gwi_answer *answer) {
    const gwi_batch_task *batch = context;
    const gw_pair *pair = &batch->pairs[answer->index];
    answer->outcome = gwi_layer_screen(batch->setup->layer, *pair);
    if (answer->outcome != GW_FOUND)
        return GW_OK;
    const gwi_task task = {batch->setup, &pair->start, 1, &pair->goal, 1, .report = answer->report};
    gwi_route route = {0};
    if (answer->waypoints)
        route.waypoints = *answer->waypoints;
    const size_t first = route.waypoints.count;
    const gw_status status = gwi_solve(&task, answer->waypoints != NULL, &route);
    if (answer->waypoints)
        *answer->waypoints = route.waypoints;
    return status == GW_OK ? gwi_settle_answer(batch, answer, route.cost, first) : status;
}

static gw_status leave_pair(void *context, gwi_answer *answer) {
    (void)context;
    answer->outcome = (gw_outcome)GWI_UNANSWERED;
    return GW_OK;
}

gw_status gwi_leave_batch(const gwi_batch_task *task) {
    return gwi_fill_batch(task, false, leave_pair, NULL);
}

gw_status gwi_solve_batch(const gwi_batch_task *task) {
    const gwi_strategy *strategy = task->setup->strategy;
    if (task->reach && !strategy->refines_batches)
        return gwi_leave_batch(task);
    if (strategy->batch)
        return strategy->batch(task);
    return gwi_fill_batch(task, !strategy->info.needs_gpu, search_pair, (void *)task);
}

// ---- Pairs that share a goal
//
// The pairs are sorted into parts: one for each goal that is worth a field, and a last one for the
// rest, which are searched as usual.

// On larger maps, fields are built one at a time to bound the memory.
static const size_t MOST_CELLS_IN_PARALLEL = (size_t)1 << 22;

typedef struct entry {
    gw_point goal; // First, for gwi_compare_points().
    size_t index;
    bool cut_off; // As far as any labels know.
} entry;

typedef struct place {
    size_t part, index;
} place;

typedef struct part {
    gwi_batch_task task;
    gwi_points waypoints;
    gw_report report;
} part;

typedef struct sharing {
    const gwi_batch_task *whole;
    entry *entries; // The pairs whose ends are open, by goal.
    size_t entry_count;
    size_t smallest_group;
    part *parts;
    size_t groups; // The part after them is the rest.
    place *places; // For each pair.
} sharing;

// How many searches cost as much as a field. A path that follows a field may differ from the one
// that a search finds, so where the paths must be repeatable, the prices are those that hold after
// `prepare`, whether or not it has been called.
static size_t smallest_group(const gwi_setup *setup, gwi_workload workload, bool repeatable) {
    workload.count = GWI_MOST_THREADS;
    const gwi_price search = setup->strategy->price(setup->strategy, &workload);
    workload.flood = true;
    workload.distance = gwi_work_distance(setup, (gw_point){0, 0},
                                          (gw_point){setup->layer->width, setup->layer->height});
    const gwi_price field = setup->strategy->price(setup->strategy, &workload);
    return (size_t)fmin(repeatable ? field.prepared / search.prepared : field.run / search.run,
                        1e9) +
           2;
}

static size_t group_end(const sharing *share, size_t first) {
    size_t end = first + 1;
    while (end < share->entry_count &&
           gwi_same_point(share->entries[end].goal, share->entries[first].goal))
        end++;
    return end;
}

// Pairs that are cut off count towards a group, so that labels change no pair's path.
static bool is_group(const sharing *share, size_t first, size_t end) {
    if (end - first < share->smallest_group)
        return false;
    while (first < end && share->entries[first].cut_off)
        first++;
    return first < end;
}

static void find_groups(sharing *share) {
    const gwi_batch_task *whole = share->whole;
    for (size_t index = 0; index < whole->count; index++) {
        const gw_outcome outcome = gwi_layer_screen(whole->setup->layer, whole->pairs[index]);
        if (outcome == GW_FOUND || outcome == GW_NO_PATH)
            share->entries[share->entry_count++] =
                (entry){whole->pairs[index].goal, index, outcome == GW_NO_PATH};
    }
    qsort(share->entries, share->entry_count, sizeof(entry), gwi_compare_points);
    for (size_t first = 0, end = 0; first < share->entry_count; first = end) {
        end = group_end(share, first);
        share->groups += is_group(share, first, end);
    }
}

static void place_rows(const sharing *share) {
    for (size_t index = 0; index < share->whole->count; index++)
        share->places[index].part = share->groups;
    for (size_t first = 0, end = 0, group = 0; first < share->entry_count; first = end) {
        end = group_end(share, first);
        if (!is_group(share, first, end))
            continue;
        for (size_t i = first; i < end; i++)
            share->places[share->entries[i].index].part = group;
        group++;
    }
    for (place *at = share->places; at < share->places + share->whole->count; at++)
        at->index = share->parts[at->part].task.count++;
}

// Gives each part a stretch of the arrays in `memory`, and its pairs.
static void lay_out_parts(const sharing *share, void *memory) {
    const gwi_batch_task *whole = share->whole;
    double *costs = memory;
    size_t *offsets = (size_t *)(costs + whole->count);
    gw_pair *pairs = (gw_pair *)(offsets + whole->count + share->groups + 1);
    uint8_t *outcomes = (uint8_t *)(pairs + whole->count);
    for (size_t i = 0, first = 0; i <= share->groups; first += share->parts[i++].task.count) {
        part *own = &share->parts[i];
        own->waypoints.allocator = whole->setup->engine->allocator;
        const size_t count = own->task.count;
        own->task = *whole;
        own->task.pairs = pairs + first;
        own->task.count = count;
        own->task.outcomes = outcomes + first;
        own->task.costs = costs + first;
        own->task.offsets = whole->offsets ? offsets + first + i : NULL;
        own->task.waypoints = &own->waypoints;
        own->task.report = &own->report;
    }
    for (size_t index = 0; index < whole->count; index++) {
        const place at = share->places[index];
        pairs[(size_t)(share->parts[at.part].task.pairs - pairs) + at.index] = whole->pairs[index];
    }
}

typedef struct group_field {
    const gwi_batch_task *task;
    gwi_field_window field;
} group_field;

static gw_status follow_field(void *context, gwi_answer *answer) {
    const group_field *group = context;
    const gwi_field_window *field = &group->field;
    gw_point at = group->task->pairs[answer->index].start;
    answer->cost = field->costs[(size_t)at.y * field->pitch + (size_t)at.x];
    answer->outcome = isfinite(answer->cost) ? GW_FOUND : GW_NO_PATH;
    if (answer->outcome != GW_FOUND || !answer->waypoints)
        return GW_OK;
    const size_t first = answer->waypoints->count;
    for (int heading = GWI_DIRECTIONS; heading != GW_NO_DIRECTION;) {
        const uint8_t direction = field->directions[(size_t)at.y * field->pitch + (size_t)at.x];
        GWI_ASSERT(direction < GWI_DIRECTIONS || direction == GW_NO_DIRECTION);
        if (direction != heading)
            GWI_TRY(gwi_points_add(answer->waypoints, at));
        heading = direction;
        at = direction == GW_NO_DIRECTION ? at : gwi_step(at, direction);
    }
    return gwi_settle_answer(group->task, answer, 0, first);
}

static gw_status serve_group(void *context, size_t item, size_t worker) {
    (void)worker;
    const gwi_batch_task *task = &((const sharing *)context)->parts[item].task;
    const gwi_layer *layer = task->setup->layer;
    const size_t cells = (size_t)layer->width * (size_t)layer->height;
    double *costs = gwi_alloc(layer->engine->allocator, cells, sizeof(double) + 1);
    if (!costs)
        return GW_OUT_OF_MEMORY;
    uint8_t *directions = task->offsets ? (uint8_t *)(costs + cells) : NULL;
    const gwi_task flood = {task->setup, &task->pairs[0].goal, 1, .backward = true,
                            .report = task->report};
    group_field group = {task,
                         {gwi_layer_rect(layer), (size_t)layer->width, task->setup->limit,
                          .costs = costs, .directions = directions}};
    gw_status status = gwi_flood(&flood, &group.field);
    if (status == GW_OK)
        status = gwi_fill_batch(task, directions != NULL, follow_field, &group);
    gwi_free(costs);
    return status;
}

static gw_status gather_pair(void *context, gwi_answer *answer) {
    const sharing *share = context;
    const place at = share->places[answer->index];
    const gwi_batch_task *from = &share->parts[at.part].task;
    answer->outcome = from->outcomes[at.index];
    answer->cost = from->costs[at.index];
    if (!answer->waypoints || answer->outcome != GW_FOUND)
        return GW_OK;
    const size_t *offset = &from->offsets[at.index];
    return gwi_append_points(answer->waypoints, from->waypoints->items + offset[0],
                             offset[1] - offset[0]);
}

static gw_status serve_parts(sharing *share) {
    const gwi_setup *setup = share->whole->setup;
    if (!setup->strategy->info.needs_gpu && gwi_layer_area(setup->layer) <= MOST_CELLS_IN_PARALLEL)
        GWI_TRY(gwi_parallel(setup->engine, share->groups, serve_group, share));
    else
        for (size_t group = 0; group < share->groups; group++)
            GWI_TRY(serve_group(share, group, 0));
    if (share->parts[share->groups].task.count)
        GWI_TRY(gwi_solve_batch(&share->parts[share->groups].task));
    return gwi_fill_batch(share->whole, false, gather_pair, share);
}

static gw_status solve_in_parts(sharing *share) {
    const gwi_batch_task *whole = share->whole;
    gwi_allocator *allocator = whole->setup->engine->allocator;
    share->parts = gwi_alloc_zeroed(allocator, share->groups + 1, sizeof(part));
    share->places = gwi_alloc(allocator, whole->count, sizeof(place));
    void *memory = gwi_alloc(allocator, whole->count + share->groups + 1,
                             sizeof(double) + sizeof(size_t) + sizeof(gw_pair) + 1);
    gw_status status = GW_OUT_OF_MEMORY;
    if (share->parts && share->places && memory) {
        place_rows(share);
        lay_out_parts(share, memory);
        status = serve_parts(share);
        for (size_t i = 0; i <= share->groups; i++) {
            gwi_add_work(whole->report, &share->parts[i].report);
            gwi_free(share->parts[i].waypoints.items);
        }
    }
    gwi_free(memory);
    gwi_free(share->places);
    gwi_free(share->parts);
    return status;
}

gw_status gwi_solve_batch_sharing(const gwi_batch_task *task, const gwi_workload *workload,
                                  bool named) {
    const gwi_setup *setup = task->setup;
    // A path that follows a field is optimal, but not the canonical one. Nor does a strategy's
    // field point along links, or at any angle.
    if (!setup->strategy->info.builds_fields || !setup->strategy->price || task->reach ||
        ((setup->canonical || setup->layer->link_set || setup->layer->steps.any_angle) &&
         task->offsets))
        return gwi_solve_batch(task);
    sharing share = {.whole = task,
                     .smallest_group = smallest_group(setup, *workload, named && task->offsets)};
    if (task->count < share.smallest_group)
        return gwi_solve_batch(task);
    share.entries = gwi_alloc(setup->engine->allocator, task->count, sizeof(entry));
    if (!share.entries)
        return GW_OUT_OF_MEMORY;
    find_groups(&share);
    const gw_status status = share.groups ? solve_in_parts(&share) : gwi_solve_batch(task);
    gwi_free(share.entries);
    return status;
}

// Serves the pairs of a batch that share a goal from one field. The pairs are sorted into parts:
// one for each such goal, and a last one for the rest, which are searched as usual.
#include "shared_goals.h"

#include "engine/auto/prices.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/regions.h"
#include "engine/search/solve.h"

#include <math.h>
#include <stdlib.h>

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

// How many searches cost as much as a field. It rests on the map and the query alone, so that a
// named strategy repeats itself.
static size_t smallest_group(const gwi_setup *setup, gwi_workload workload) {
    workload.count = GWI_MOST_THREADS;
    const double search = setup->strategy->price(setup->strategy, &workload).run;
    workload.flood = true;
    workload.distance = gwi_work_distance(setup, (gw_point){0, 0},
                                          (gw_point){setup->layer->width, setup->layer->height});
    return (size_t)fmin(setup->strategy->price(setup->strategy, &workload).run / search, 1e9) + 2;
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
        own->task = (gwi_batch_task){
            whole->setup,     pairs + first, own->task.count,
            outcomes + first, costs + first, whole->offsets ? offsets + first + i : NULL,
            &own->waypoints,  &own->report,  false};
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
    gwi_settle_answer(group->task->setup->layer, answer, 0, first);
    return GW_OK;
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

gw_status gwi_solve_batch_sharing(const gwi_batch_task *task, const gwi_workload *workload) {
    const gwi_setup *setup = task->setup;
    // A path that follows a field is optimal, but not the canonical one. Nor does a strategy's
    // field point along links.
    if (!setup->strategy->info.builds_fields || !setup->strategy->price ||
        ((setup->canonical || setup->layer->link_set) && task->offsets))
        return gwi_solve_batch(task);
    sharing share = {.whole = task, .smallest_group = smallest_group(setup, *workload)};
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

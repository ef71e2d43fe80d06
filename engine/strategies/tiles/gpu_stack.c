// The items go in parts, so that those of their arrays that the caller has on the host fit on the
// device. A part is run with narrow costs, and then with wide ones for any items that overflowed.
#include "gpu_stack.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/stream.h"
#include "engine/map/device_cells.h"
#include "engine/rules/units.h"
#include "kernels/tiles/stack_work.h"

enum {
    WARP_THREADS = 32,
    // A frontier is a thin line, so more warps than one for this many tiles would mostly be idle.
    TILES_PER_WARP = 8,
    MOST_ITEMS = 1 << 24,
    TURNS_PER_ITEM = 64, // If paths have more, their blocks wait for another launch.
    STATIC_SHARED_BYTES = 1024,
    // With fewer items or cells than these, the CPU or one search at a time is the quicker.
    FEWEST_ITEMS = 16,
    FEWEST_CELLS = 1 << 19,
    // One block searches a map of this many cells as soon as the whole device does.
    MOST_BLOCK_CELLS = 1 << 14
};

// For a part's arrays, and again for the blocks' own memory, unless one item needs more.
static const size_t MOST_BYTES = (size_t)1 << 29;

typedef struct stack_run {
    const gwi_stack_task *task;
    gw_engine *engine;
    gwi_stream *stream;
    gwi_stack_work work;
    size_t first, count; // The part's items.
    void *staged_weights;
    void *arrays, *own_memory; // The device's two blocks.
    gwi_stack_tally *tally;    // Pinned.
    gwi_position *turns;       // The part's so far.
    void *results;             // Its answers or its probed costs.
} stack_run;

// ---- Memory

static bool has_waypoints(const gwi_stack_task *task) {
    return task->batch && task->batch->offsets;
}

static void *add_if(bool wanted, gwi_layout *layout, size_t count, size_t size) {
    return wanted ? gwi_layout_add(layout, count, size) : NULL;
}

static size_t lay_out_arrays(stack_run *run, size_t count) {
    const gwi_stack_task *task = run->task;
    gwi_stack_work *work = &run->work;
    const size_t cells = gwi_stack_cells(task);
    gwi_layout layout = {run->arrays, 0};
    work->tally = gwi_layout_add(&layout, 1, sizeof *work->tally);
    work->overflows = gwi_layout_add(&layout, count, sizeof *work->overflows);
    work->points = gwi_layout_add(&layout, count, work->points_each * sizeof(gw_point));
    work->weights.table =
        add_if(task->weights && task->rules->table, &layout, GWI_BYTE_VALUES, sizeof(float));
    run->staged_weights = add_if(task->weights && !task->weights_on_device, &layout, count,
                                 gwi_stack_map_bytes(task));
    work->costs =
        add_if(task->costs && !task->fields_on_device, &layout, count, cells * sizeof(float));
    work->directions = add_if(task->directions && !task->fields_on_device, &layout, count, cells);
    work->probes = add_if(task->probed, &layout, task->probe_count, sizeof(gw_point));
    work->probed = add_if(task->probed, &layout, count, task->probe_count * sizeof(double));
    work->answers = add_if(task->batch, &layout, count, sizeof *work->answers);
    work->turn_capacity = has_waypoints(task) ? cells + count * TURNS_PER_ITEM : 0;
    work->turns =
        add_if(has_waypoints(task), &layout, (size_t)work->turn_capacity, sizeof(gwi_position));
    return layout.bytes;
}

static size_t lay_out_own(stack_run *run, gwi_shape shape, bool wide) {
    const gwi_stack_task *task = run->task;
    gwi_stack_work *work = &run->work;
    const size_t area = gwi_stack_area(work), blocks = shape.blocks;
    const size_t cost_bytes = wide ? sizeof(uint64_t) : sizeof(uint32_t);
    const unsigned warps = shape.threads / WARP_THREADS;
    work->keys_each = gwi_blocks_for((size_t)gwi_stack_key_pitch(work) * (size_t)work->down, warps);
    gwi_layout layout = {run->own_memory, 0};
    work->places = gwi_layout_add(&layout, blocks, sizeof *work->places);
    work->own_costs = gwi_layout_add(&layout, blocks, area * cost_bytes);
    work->own_keys = gwi_layout_add(&layout, blocks, (size_t)warps * work->keys_each * cost_bytes);
    work->own_cells = add_if(task->weights, &layout, blocks, area * sizeof(gwi_cell));
    work->own_weights = add_if(task->weights && (task->real || task->rules->table), &layout, blocks,
                               area * sizeof(float));
    work->own_turns = add_if(has_waypoints(task), &layout, blocks, area * sizeof(gwi_position));
    return layout.bytes;
}

// As many blocks as can run and have memory; and while that leaves the device idle, larger ones.
static gwi_shape choose_shape(stack_run *run, const gwi_kernel *kernel, bool wide) {
    const gwi_stack_work *work = &run->work;
    gwi_shape shape = {
        .blocks = 1, .threads = WARP_THREADS, .shared_bytes = gwi_stack_warp_bytes(wide)};
    const unsigned warps = gwi_stream_resident_blocks(run->stream, kernel, shape);
    const size_t bytes = GWI_MIN(gwi_device_available(run->engine->device) / 4 * 3, 2 * MOST_BYTES);
    const size_t blocks = GWI_MIN(GWI_MAX(bytes / lay_out_own(run, shape, wide), 1), work->count);
    const size_t room = gwi_device_gpu(run->engine->device)->shared_bytes - STATIC_SHARED_BYTES;
    const size_t useful = GWI_MIN(gwi_stack_area(work) / GWI_STACK_TILE_CELLS / TILES_PER_WARP,
                                  GWI_MIN(GWI_MAX(warps / blocks, 2), GWI_MOST_STACK_WARPS));
    for (size_t more = 2; blocks < warps && more <= useful && 2 * shape.shared_bytes <= room;
         more *= 2) {
        shape.threads *= 2;
        shape.shared_bytes *= 2;
    }
    shape.blocks =
        (unsigned)GWI_MIN(blocks, gwi_stream_resident_blocks(run->stream, kernel, shape));
    return shape;
}

// ---- Launches

// Takes the turns that a launch has written, and gives the next one the whole list again.
static gw_status take_turns(stack_run *run) {
    gwi_stack_work *work = &run->work;
    const size_t count = (size_t)GWI_MIN(run->tally->turns, work->turn_capacity);
    const size_t earlier = (size_t)work->earlier_turns;
    gwi_position *turns =
        gwi_reserve(run->engine->allocator, run->turns, earlier + count, sizeof *turns);
    if (!turns)
        return GW_OUT_OF_MEMORY;
    run->turns = turns;
    work->earlier_turns += count;
    gwi_stream_fill(run->stream, &work->tally->turns, 0, sizeof work->tally->turns);
    return gwi_download(run->engine, run->stream, turns + earlier, work->turns,
                        count * sizeof *turns);
}

static gw_status launch_until_done(stack_run *run, bool wide) {
    gwi_stack_work *work = &run->work;
    const gwi_setup *setup = run->task->setup;
    gw_report *report = run->task->report;
    const gwi_kernel *kernel = wide ? &gwi_solve_stack_wide : &gwi_solve_stack_narrow;
    gwi_device_free(run->engine->device, run->own_memory);
    run->own_memory = NULL;
    const gwi_shape shape = choose_shape(run, kernel, wide);
    const size_t bytes = lay_out_own(run, shape, wide);
    GWI_TRY(gwi_device_alloc(run->engine->device, GWI_ON_DEVICE, bytes, &run->own_memory));
    lay_out_own(run, shape, wide);
    report->device_bytes = GWI_MAX(report->device_bytes, bytes);
    gwi_stream_fill(run->stream, work->places, 0, shape.blocks * sizeof *work->places);
    gwi_stream_fill(run->stream, work->tally, 0, sizeof *work->tally);
    work->time.starts = work->tally->launch_starts;
    do {
        GWI_TRY(gwi_check_cancelled(setup));
        gwi_renew_limit(&work->time, gwi_full_budget(setup).ms);
        gwi_stream_launch(run->stream, kernel, shape, work);
        gwi_stream_copy(run->stream, run->tally, work->tally, sizeof *run->tally);
        GWI_TRY(gwi_stream_wait(run->stream));
        report->launches++;
        if (run->tally->turns)
            GWI_TRY(take_turns(run));
    } while (run->tally->finished < work->count);
    report->steps += run->tally->visits;
    report->expanded += run->tally->visits * GWI_STACK_TILE_CELLS;
    if (!run->tally->refused)
        return wide && run->tally->overflows ? gwi_fail_too_dear() : GW_OK;
    // Making that map on the host finds the cell at fault.
    const size_t refused = run->first + (uint32_t)~run->tally->refused;
    GWI_TRY(run->task->answer_alone(run->task->context,
                                    &(gwi_answer){.index = refused, .report = report}));
    return gwi_fail(GW_BAD_ARGUMENT, "the weights of map %zu are not allowed", refused);
}

// ---- Parts

static gw_status send_part(stack_run *run) {
    const gwi_stack_task *task = run->task;
    gwi_stack_work *work = &run->work;
    const gw_point *points = task->batch ? &task->batch->pairs->start : task->sources;
    const size_t first_cell = run->first * gwi_stack_cells(task);
    if (task->fields_on_device) {
        work->costs = task->costs ? task->costs + first_cell : NULL;
        work->directions = task->directions ? task->directions + first_cell : NULL;
    }
    gwi_stream_copy(run->stream, (void *)work->points, points + run->first * work->points_each,
                    run->count * work->points_each * sizeof *points);
    if (!task->weights)
        return GW_OK;
    const void *weights = gwi_stack_weights_of(task, run->first);
    work->weights.items = task->weights_on_device ? weights : run->staged_weights;
    return task->weights_on_device ? GW_OK
                                   : gwi_upload(run->engine, run->stream, run->staged_weights,
                                                weights, run->count * gwi_stack_map_bytes(task));
}

static gw_status fetch_results(stack_run *run, const void *from, size_t bytes_each) {
    void *results = gwi_reserve(run->engine->allocator, run->results, run->count, bytes_each);
    if (!results)
        return GW_OUT_OF_MEMORY;
    run->results = results;
    return gwi_download(run->engine, run->stream, results, from, run->count * bytes_each);
}

static gw_status receive_answers(stack_run *run) {
    const gwi_batch_task *batch = run->task->batch;
    GWI_TRY(fetch_results(run, run->work.answers, sizeof(gwi_stack_answer)));
    const gwi_stack_answer *answer = run->results;
    for (size_t item = run->first; item < run->first + run->count; item++, answer++) {
        batch->outcomes[item] = (uint8_t)answer->outcome;
        batch->costs[item] = answer->cost;
        if (!batch->offsets)
            continue;
        gw_point *waypoints = gwi_points_extend(batch->waypoints, answer->turn_count);
        if (!waypoints)
            return GW_OUT_OF_MEMORY;
        for (uint32_t i = 0; i < answer->turn_count; i++)
            waypoints[answer->turn_count - 1 - i] =
                gwi_point_of(run->turns[answer->first_turn + i]);
        batch->offsets[item + 1] = batch->waypoints->count;
    }
    return GW_OK;
}

static gw_status receive_probed(stack_run *run) {
    const gwi_stack_task *task = run->task;
    GWI_TRY(fetch_results(run, run->work.probed, task->probe_count * sizeof(double)));
    const double *cost = run->results;
    for (size_t item = run->first; item < run->first + run->count; item++)
        for (size_t i = 0; i < task->probe_count; i++)
            task->probed[item * task->flood_stride + i * task->probe_stride] = *cost++;
    return GW_OK;
}

static gw_status receive_fields(const stack_run *run) {
    const gwi_stack_task *task = run->task;
    const size_t first = run->first * gwi_stack_cells(task),
                 cells = run->count * gwi_stack_cells(task);
    if (task->costs)
        GWI_TRY(gwi_download(run->engine, run->stream, task->costs + first, run->work.costs,
                             cells * sizeof(float)));
    return task->directions ? gwi_download(run->engine, run->stream, task->directions + first,
                                           run->work.directions, cells)
                            : GW_OK;
}

static gw_status run_part(stack_run *run) {
    gwi_stack_work *work = &run->work;
    GWI_TRY(send_part(run));
    work->count = (uint32_t)run->count;
    work->items = NULL;
    work->earlier_turns = 0;
    GWI_TRY(launch_until_done(run, false));
    work->count = run->tally->overflows;
    work->items = work->overflows;
    if (work->count)
        GWI_TRY(launch_until_done(run, true));
    return run->task->batch              ? receive_answers(run)
           : run->task->probed           ? receive_probed(run)
           : run->task->fields_on_device ? GW_OK
                                         : receive_fields(run);
}

// ---- The whole stack

static gw_status share_layer(const gwi_setup *setup, gwi_stack_work *work) {
    const gwi_layer *layer = setup->layer;
    gwi_device_layer copy;
    GWI_TRY(gwi_layer_on_device(setup->layer, &copy));
    const bool fine = layer->scale.fine;
    work->shared = (gwi_stack_map){
        work->backward ? copy.cells : copy.entries,
        work->backward ? copy.entries : copy.cells,
        copy.steps,
        layer->scale.unit,
        setup->limit,
        fine ? layer->scale.range.lightest_paid : (float)layer->lightest,
        fine ? layer->scale.range.heaviest : (float)layer->heaviest,
    };
    work->pitch = layer->pitch;
    work->irregular = layer->irregular;
    return GW_OK;
}

static gw_status run_parts(stack_run *run) {
    const gwi_stack_task *task = run->task;
    gwi_device *device = run->engine->device;
    gwi_stack_work *work = &run->work;
    if (!task->weights)
        GWI_TRY(share_layer(task->setup, work));
    const size_t bytes = GWI_MIN(gwi_device_available(device) / 2, MOST_BYTES);
    size_t each = GWI_MIN(task->count, MOST_ITEMS);
    while (each > 1 && lay_out_arrays(run, each) > bytes)
        each = (each + 1) / 2;
    GWI_TRY(gwi_stream_acquire(device, &run->stream));
    GWI_TRY(gwi_device_alloc(device, GWI_PINNED, sizeof *run->tally, (void **)&run->tally));
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, lay_out_arrays(run, each), &run->arrays));
    lay_out_arrays(run, each);
    if (work->weights.table)
        gwi_stream_copy(run->stream, (void *)work->weights.table, task->rules->table,
                        GWI_BYTE_VALUES * sizeof(float));
    gwi_stream_copy(run->stream, (void *)work->probes, task->probes,
                    task->probe_count * sizeof(gw_point));
    for (; run->first < task->count; run->first += each) {
        run->count = GWI_MIN(each, task->count - run->first);
        GWI_TRY(run_part(run));
    }
    return GW_OK;
}

bool gwi_suits_stack_on_gpu(const gwi_stack_task *task, bool named) {
    const size_t cells = gwi_stack_cells(task);
    if (task->setup->needs & GWI_LINKS)
        return false;
    if (task->weights_on_device || (task->weights && task->fields_on_device))
        return true;
    if (task->fields_on_device || named)
        return task->count >= FEWEST_ITEMS || cells <= MOST_BLOCK_CELLS;
    return task->count >= FEWEST_ITEMS && task->count >= FEWEST_CELLS / cells;
}

gw_status gwi_solve_stack_on_gpu(const gwi_stack_task *task) {
    const gwi_layer_kind *rules = task->rules;
    stack_run run = {
        .task = task,
        .engine = task->setup->engine,
        .work = {.weights = {.max_cost = task->max_cost,
                             .denominator = rules->denominator,
                             .real = task->real,
                             .mean_step = rules->mean_step},
                 .width = task->width,
                 .height = task->height,
                 .pitch = gwi_small_tiles(task->width) * GWI_SMALL_TILE,
                 .across = gwi_small_tiles(task->width),
                 .down = gwi_small_tiles(task->height),
                 .moves = rules->moves,
                 .equal_diagonals = rules->equal_diagonals,
                 .irregular = gwi_is_hex(rules->moves),
                 .backward = task->backward,
                 .points_each = task->batch ? 2 : (uint32_t)task->sources_each,
                 .probe_count = (uint32_t)task->probe_count},
    };
    const gw_status status = run_parts(&run);
    gwi_stream_release(run.stream);
    gwi_device_free(run.engine->device, run.own_memory);
    gwi_device_free(run.engine->device, run.arrays);
    gwi_device_free(run.engine->device, run.tally);
    gwi_free(run.turns);
    gwi_free(run.results);
    return status;
}

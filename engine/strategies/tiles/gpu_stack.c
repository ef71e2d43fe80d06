// The items go in parts, so that those of their arrays that the caller has on the host fit on the
// device. Within a part, narrow costs take turns with wide ones for the items that overflow.
#include "gpu_stack.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/device/stream.h"
#include "engine/map/device_cells.h"
#include "engine/search/near_sources.h"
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
    MOST_BLOCK_CELLS = 1 << 14,
    // The whole device floods a map sooner than blocks would flood one for each this many cells of
    // its side.
    SIDE_FOR_EACH_FIELD = 200,
    // The same for a shared map, which need not be made for each. Step costs slow a block more than
    // they do the device.
    SIDE_FOR_EACH_SHARED_FIELD = 56,
    SIDE_FOR_EACH_FIELD_OF_STEPS = 24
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
    void *arrays, *own_memory, *narrow_memory; // On the device.
    size_t own_bytes;
    gwi_stack_tally *tally; // Pinned.
    gwi_position *turns;    // The part's so far.
    gwi_stack_answer *answers;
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
    work->own_weights =
        add_if(task->weights && (task->real || task->rules->table || task->rules->any_angle),
               &layout, blocks, area * sizeof(float));
    work->own_near_costs = add_if(task->rules->any_angle, &layout, blocks, sizeof(gwi_near_costs));
    work->own_turns = add_if(has_waypoints(task), &layout, blocks, area * sizeof(gwi_position));
    return layout.bytes;
}

// As many blocks as can run and have memory; and while that leaves the device idle, larger ones.
static gwi_shape choose_shape(stack_run *run, const gwi_kernel *kernel, bool wide) {
    const gwi_stack_work *work = &run->work;
    gwi_shape shape = {.blocks = 1,
                       .threads = WARP_THREADS,
                       .shared_bytes =
                           GWI_STACK_WARP_BYTES(work->shared.steps.each, work->weights.any_angle,
                                                wide ? sizeof(uint64_t) : sizeof(uint32_t))};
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

// Making that map of the part on the host finds the cell at fault, if there is one.
static gw_status refuse(const stack_run *run, size_t item) {
    const gwi_stack_task *task = run->task;
    GWI_TRY(task->answer_alone(task->context,
                               &(gwi_answer){.index = run->first + item, .report = task->report}));
    return gwi_fail(GW_UNSUPPORTED, "the weights of map %zu need a zoomed layer",
                    run->first + item);
}

// Wide costs go on from the narrow ones, if there is plenty of room for both.
static void make_way(stack_run *run, bool wide) {
    gwi_device *device = run->engine->device;
    const bool keeps = wide && gwi_device_available(device) / 4 >= run->own_bytes;
    gwi_device_free(device, run->narrow_memory);
    gwi_device_free(device, keeps ? NULL : run->own_memory);
    run->narrow_memory = keeps ? run->own_memory : NULL;
    run->work.narrow_costs = keeps ? run->work.own_costs : NULL;
    run->own_memory = NULL;
}

static const gwi_kernel *kernel_for(const gwi_stack_work *work, bool wide) {
    if (work->weights.any_angle)
        return wide ? &gwi_solve_angle_stack_wide : &gwi_solve_angle_stack_narrow;
    if (work->shared.steps.each)
        return wide ? &gwi_solve_step_stack_wide : &gwi_solve_step_stack_narrow;
    return wide ? &gwi_solve_stack_wide : &gwi_solve_stack_narrow;
}

// It lowers the count of items to those that were taken.
static gw_status launch_until_done(stack_run *run, bool wide) {
    gwi_stack_work *work = &run->work;
    const gwi_setup *setup = run->task->setup;
    gw_report *report = run->task->report;
    const gwi_kernel *kernel = kernel_for(work, wide);
    make_way(run, wide);
    const gwi_shape shape = choose_shape(run, kernel, wide);
    const size_t bytes = run->own_bytes = lay_out_own(run, shape, wide);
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
        if (gwi_stack_pauses(run->tally->stopped, shape.blocks))
            work->count = GWI_MIN(work->count, run->tally->tickets);
    } while (run->tally->finished < work->count);
    report->steps += run->tally->visits;
    report->expanded += run->tally->visits * GWI_STACK_TILE_CELLS;
    if (!run->tally->refused)
        return wide && run->tally->overflows ? gwi_fail_too_dear() : GW_OK;
    return refuse(run, (uint32_t)~run->tally->refused);
}

// ---- A few large fields, each by the whole device

// A block has only one multiprocessor, so it is the quicker only if many others work beside it.
static bool takes_whole_device(const gwi_stack_task *task) {
    return task->weights && !task->batch && !task->probed &&
           (double)task->count * SIDE_FOR_EACH_FIELD <= sqrt((double)gwi_stack_cells(task));
}

// The host has none of the map. So at any angle the device works out the cells near each source,
// and the flood takes those as sources with costs of their own.
static gw_status flood_from_lines(stack_run *run, gwi_line_drawing drawing, gwi_task flood,
                                  const gwi_field_window *window) {
    enum { CELLS = GWI_NEAR_SIDE * GWI_NEAR_SIDE };
    const size_t count = flood.source_count;
    GWI_TRY(gwi_device_alloc(
        run->engine->device, GWI_PINNED,
        count * (sizeof(gwi_near_costs) + CELLS * (sizeof(uint64_t) + sizeof(gw_point))),
        (void **)&drawing.work.own_near_costs));
    gwi_near_costs *lines = drawing.work.own_near_costs;
    uint64_t *costs = (uint64_t *)(lines + count);
    gw_point *cells = (gw_point *)(costs + count * CELLS);
    gwi_stream_launch(run->stream, &gwi_draw_stack_lines,
                      (gwi_shape){.blocks = (unsigned)count, .threads = WARP_THREADS}, &drawing);
    gw_status status = gwi_stream_wait(run->stream);
    flood.source_count = 0;
    for (size_t i = 0; i < count * CELLS && status == GW_OK; i++) {
        const gw_point source = flood.sources[i / CELLS];
        const gw_point offset = gwi_near_offset((int32_t)(i % CELLS));
        const int64_t cost = gwi_cost_if_near(&lines[i / CELLS], offset);
        cells[flood.source_count] = (gw_point){source.x + offset.x, source.y + offset.y};
        costs[flood.source_count] = (uint64_t)cost;
        flood.source_count += cost != GWI_NO_OFFER;
    }
    flood.sources = cells;
    flood.source_costs = costs;
    if (status == GW_OK)
        status = gwi_flood(&flood, window);
    gwi_device_free(run->engine->device, lines);
    return status;
}

static gw_status flood_whole_item(stack_run *run, gwi_map_making *making, gwi_layer *outline) {
    const gwi_stack_task *task = run->task;
    const gwi_stack_work *work = &making->work;
    const gwi_shape shape = {.blocks = gwi_blocks_for(making->area, GWI_MAKING_CELLS),
                             .threads = GWI_MAKING_THREADS};
    gwi_stream_fill(run->stream, work->tally, 0, sizeof *work->tally);
    gwi_stream_launch_slices(run->stream, &gwi_make_stack_map, shape, 4 * GWI_MAKING_CELLS, making,
                             &making->first_block);
    gwi_stream_copy(run->stream, run->tally, work->tally, sizeof *run->tally);
    GWI_TRY(gwi_stream_wait(run->stream));
    gwi_stack_map map;
    if (!gwi_scale_stack_map(&work->weights, run->tally->survey, &map))
        return refuse(run, making->item);
    map.steps.weights = work->own_weights;
    outline->scale.unit = map.unit;
    outline->dearest_step = gwi_fine_step_cost(&map.steps, map.heaviest, map.heaviest, 1, false);
    outline->average_step = map.middling_step * (map.steps.mean ? 2 : 1);
    gwi_setup setup = *task->setup;
    setup.layer = outline;
    setup.on_device = &(gwi_device_layer){
        .cells = work->own_cells, .entries = work->own_cells, .steps = map.steps};
    setup.limit = map.limit;
    const size_t first = making->item * gwi_stack_cells(task);
    const gwi_task flood = {&setup,
                            task->sources + (run->first + making->item) * task->sources_each,
                            task->sources_each, .backward = task->backward, .report = task->report};
    const gwi_field_window window = {gwi_layer_rect(outline),
                                     (size_t)task->width,
                                     map.limit,
                                     .float_costs = work->costs ? work->costs + first : NULL,
                                     .directions =
                                         work->directions ? work->directions + first : NULL,
                                     .on_device = true};
    if (!map.steps.any_angle)
        return gwi_flood(&flood, &window);
    gwi_line_drawing drawing = {*work, making->item};
    drawing.work.shared = (gwi_stack_map){work->own_cells, .steps = map.steps};
    return flood_from_lines(run, drawing, flood, &window);
}

static gw_status flood_whole_items(stack_run *run) {
    const gwi_stack_task *task = run->task;
    gwi_layer outline = {run->engine,
                         *task->rules,
                         task->width,
                         task->height,
                         gwi_whole_tiles(task->width),
                         gwi_whole_tiles(task->height),
                         .scale.fine = task->real || task->rules->table || task->rules->mean_step ||
                                       task->rules->equal_diagonals || task->rules->any_angle};
    if (!run->own_memory)
        GWI_TRY(gwi_device_alloc(run->engine->device, GWI_ON_DEVICE, gwi_layer_bytes(&outline),
                                 &run->own_memory));
    gwi_map_making making = {run->work, .area = (uint32_t)gwi_layer_area(&outline)};
    making.work.pitch = outline.pitch;
    making.work.own_cells = run->own_memory;
    making.work.own_weights =
        outline.scale.fine ? (float *)(making.work.own_cells + making.area) : NULL;
    for (; making.item < run->count; making.item++)
        GWI_TRY(flood_whole_item(run, &making, &outline));
    return GW_OK;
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

static gw_status receive_answers(stack_run *run) {
    const gwi_batch_task *batch = run->task->batch;
    gwi_stack_answer *answer =
        gwi_reserve(run->engine->allocator, run->answers, run->count, sizeof *answer);
    if (!answer)
        return GW_OUT_OF_MEMORY;
    run->answers = answer;
    GWI_TRY(gwi_download(run->engine, run->stream, answer, run->work.answers,
                         run->count * sizeof *answer));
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

// The device has laid the part's costs out as the caller's lie: by floods, or else by probes.
static gw_status receive_probed(stack_run *run) {
    const gwi_stack_task *task = run->task;
    const size_t bytes = run->count * sizeof(double);
    double *first = task->probed + run->first * task->flood_stride;
    if (run->count == task->count || task->probe_stride == 1)
        return gwi_download(run->engine, run->stream, first, run->work.probed,
                            task->probe_count * bytes);
    gwi_stream_copy_rows(run->stream, first, task->probe_stride * sizeof *first, run->work.probed,
                         bytes, bytes, task->probe_count);
    return gwi_stream_wait(run->stream);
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
    if (takes_whole_device(run->task)) {
        GWI_TRY(flood_whole_items(run));
        return run->task->fields_on_device ? GW_OK : receive_fields(run);
    }
    work->earlier_turns = 0;
    work->flood_stride = run->task->flood_stride;
    work->probe_stride = GWI_MIN(run->task->probe_stride, run->count);
    for (work->first_item = 0; work->first_item < run->count;) {
        work->count = (uint32_t)run->count - work->first_item;
        GWI_TRY(launch_until_done(run, false));
        work->first_item += work->count;
        work->count = run->tally->overflows;
        if (work->count)
            GWI_TRY(launch_until_done(run, true));
    }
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
    const float lightest = fine ? layer->scale.range.lightest_paid : (float)layer->lightest;
    const float heaviest = fine ? layer->scale.range.heaviest : (float)layer->heaviest;
    work->shared = (gwi_stack_map){
        work->backward ? copy.cells : copy.entries,
        work->backward ? copy.entries : copy.cells,
        copy.steps,
        layer->scale.unit,
        setup->limit,
        heaviest,
        // A few steps may be far dearer than the rest.
        copy.steps.each ? (float)layer->average_step
                        : gwi_middling_step(&copy.steps, lightest, heaviest),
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
    // At any angle the host must smooth a path, and decide how far the lines from many sources
    // reach.
    if (task->rules->any_angle && (task->batch || task->sources_each > GWI_FEW_SOURCES))
        return false;
    if (task->weights_on_device || (task->weights && task->fields_on_device) ||
        (named && takes_whole_device(task)))
        return true;
    const double side_for_each =
        task->rules->step_costs ? SIDE_FOR_EACH_FIELD_OF_STEPS : SIDE_FOR_EACH_SHARED_FIELD;
    // Any other method would bring whole fields to the host, only to probe them.
    const bool has_enough =
        task->count >= FEWEST_ITEMS && (task->weights || task->probed ||
                                        (double)task->count * side_for_each >= sqrt((double)cells));
    if (task->fields_on_device || named)
        return has_enough || cells <= MOST_BLOCK_CELLS;
    return has_enough && task->count >= FEWEST_CELLS / cells;
}

gw_status gwi_solve_stack_on_gpu(const gwi_stack_task *task) {
    const gwi_layer_kind *rules = task->rules;
    stack_run run = {
        .task = task,
        .engine = task->setup->engine,
        .work = {.weights = {.max_cost = task->max_cost,
                             .denominator = rules->denominator,
                             .real = task->real,
                             .mean_step = rules->mean_step,
                             .equal_diagonals = rules->equal_diagonals,
                             .any_angle = rules->any_angle},
                 .width = task->width,
                 .height = task->height,
                 .pitch = gwi_small_tiles(task->width) * GWI_SMALL_TILE,
                 .across = gwi_small_tiles(task->width),
                 .down = gwi_small_tiles(task->height),
                 .moves = rules->moves,
                 .backward = task->backward,
                 .points_each = task->batch ? 2 : (uint32_t)task->sources_each,
                 .probe_count = (uint32_t)task->probe_count},
    };
    const gw_status status = run_parts(&run);
    gwi_stream_release(run.stream);
    gwi_device_free(run.engine->device, run.own_memory);
    gwi_device_free(run.engine->device, run.narrow_memory);
    gwi_device_free(run.engine->device, run.arrays);
    gwi_device_free(run.engine->device, run.tally);
    gwi_free(run.turns);
    gwi_free(run.answers);
    return status;
}

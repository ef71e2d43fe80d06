// The five built-in ways to evaluate the neighbours of a wave, and what they share.
#include "waves.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/device_cells.h"
#include "engine/map/layer_cache.h"
#include "engine/platform/clock.h"
#include "engine/strategies/built_in.h"
#include "kernels/waves/waves.h"

// ---- Neighbour lists

// The global neighbour lists, which a layer keeps until it is edited. They are the form in which
// two strategies read the map, so the memory budget bounds them, as it does the map's copy.

static size_t list_bytes(const gwi_layer *layer) {
    return gwi_layer_area(layer) * GWI_DIRECTIONS * sizeof(gwi_position);
}

static gw_status fill_lists(gwi_device *device, gwi_layer *layer, gwi_position *lists) {
    const gwi_cell *cells = NULL;
    GWI_TRY(gwi_layer_device_cells(layer, &cells));
    gwi_stream *stream = NULL;
    GWI_TRY(gwi_stream_acquire(device, &stream));
    gwi_waves_list_neighbours(stream, cells, layer->pitch, layer->rows, lists);
    const gw_status status = gwi_stream_wait(stream);
    gwi_stream_release(stream);
    return status;
}

static gw_status build_lists(gwi_layer *layer, void *context, void **index) {
    (void)context;
    gwi_device *device = layer->engine->device;
    void *lists = NULL;
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, list_bytes(layer), &lists));
    const gw_status status = fill_lists(device, layer, lists);
    if (status == GW_OK)
        *index = lists;
    else
        gwi_device_free(device, lists);
    return status;
}

static void free_lists(gw_engine *engine, void *index) {
    gwi_device_free(engine->device, index);
}

static gw_status get_lists(gwi_layer *layer, const gwi_position **lists, size_t *bytes) {
    static const gwi_index_kind kind = {.build = build_lists, .destroy = free_lists};
    void *index = NULL;
    GWI_TRY(gwi_layer_index(layer, &kind, NULL, &index));
    *lists = index;
    *bytes = list_bytes(layer);
    return GW_OK;
}

static gw_status prepare_lists(const gwi_setup *setup, size_t *bytes) {
    const gwi_position *lists = NULL;
    return get_lists(setup->layer, &lists, bytes);
}

// ---- A search's life

// A wave costs the same for one cell as for thousands, so a narrow delta wastes waves; a wide one
// lets cells be expanded early, and then again. This many steps of the mean weight is the balance.
enum { DELTA_STEPS = 32 };

static uint64_t choose_delta(const gwi_setup *setup) {
    return setup->wave_delta ? setup->wave_delta
                             : (uint64_t)(setup->layer->average_step * DELTA_STEPS);
}

// Returns the size of the arrays that must start as zeros, which come first.
static size_t lay_out(gwi_layout *layout, gwi_waves *waves) {
    const size_t area = gwi_planes_area(&waves->planes);
    const size_t words = area / 32;
    waves->control = gwi_layout_add(layout, 1, sizeof *waves->control);
    waves->listed = gwi_layout_add(layout, GWI_WAVE_LISTS * words, sizeof *waves->listed);
    waves->targets = gwi_layout_add(layout, words, sizeof *waves->targets);
    const size_t zeros = layout->bytes;
    waves->lists = gwi_layout_add(layout, GWI_WAVE_LISTS * area, sizeof *waves->lists);
    return zeros;
}

static gw_status allocate(gwi_plane_run *run, gwi_wave_search *search) {
    gwi_device *device = run->stream->device;
    void *done = NULL;
    GWI_TRY(gwi_device_alloc(device, GWI_PINNED, sizeof *search->waves.done, &done));
    search->waves.done = done;
    gwi_layout layout = {0};
    const size_t zeros = lay_out(&layout, &search->waves);
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, layout.bytes, &search->block));
    run->device_bytes += layout.bytes;
    lay_out(&(gwi_layout){.base = search->block}, &search->waves);
    gwi_stream_fill(run->stream, search->block, 0, zeros);
    return GW_OK;
}

gw_status gwi_wave_begin_sized(gwi_plane_run *run, size_t size) {
    const gwi_wave_strategy *strategy = gwi_wave_strategy_of(run);
    gwi_wave_search *search = gwi_alloc_zeroed(run->setup->engine->allocator, 1, size);
    if (!search)
        return GW_OUT_OF_MEMORY;
    run->state = search;
    search->waves.planes = run->planes;
    search->waves.delta = choose_delta(run->setup);
    GWI_ASSERT(size >= sizeof *search && strategy->more_streams < GWI_COUNT(search->streams));
    search->streams[0] = run->stream;
    for (size_t i = 1; i <= strategy->more_streams; i++)
        GWI_TRY(gwi_stream_acquire(run->stream->device, &search->streams[i]));
    if (strategy->uses_lists) {
        size_t bytes = 0;
        GWI_TRY(get_lists(run->setup->layer, &search->waves.neighbours, &bytes));
        run->device_bytes += bytes;
    }
    GWI_TRY(allocate(run, search));
    gwi_waves_seed(run->stream, &search->waves);
    return GW_OK;
}

static gw_status begin(gwi_plane_run *run) {
    return gwi_wave_begin_sized(run, sizeof(gwi_wave_search));
}

static gw_status advance_in_one_kernel(gwi_plane_run *run, gwi_budget budget) {
    const gwi_wave_search *search = run->state;
    gwi_waves_run_resident(run->stream, &search->waves, budget.steps, budget.ms);
    return GW_OK;
}

void gwi_wave_mark(gwi_plane_run *run, uint8_t *marks) {
    const gwi_wave_search *search = run->state;
    gwi_waves_mark(run->stream, &search->waves, marks);
}

void gwi_wave_end(gwi_plane_run *run) {
    gwi_wave_search *search = run->state;
    if (!search)
        return;
    gwi_device *device = run->stream->device;
    for (size_t i = 1; i < GWI_COUNT(search->streams); i++)
        gwi_stream_release(search->streams[i]);
    gwi_device_free(device, search->block);
    gwi_device_free(device, search->waves.done);
    gwi_free(search);
    run->state = NULL;
}

// ---- Waves that the host launches

// Waiting for the device costs more than a
// wave does, so waves are queued in bursts; and their launches are replayed from a graph.

enum {
    // One round of phases, so that it can follow itself. A longer graph takes longer to make, and
    // replays no faster.
    GRAPH_WAVES = GWI_WAVE_PHASES,
    SHORTEST_BURST = 2 * GRAPH_WAVES,
    LONGEST_BURST = 18 * GRAPH_WAVES
};

// Recording runs nothing, so its launches are counted when they are replayed.
static void record_graph(gwi_wave_search *search, const gwi_wave_strategy *strategy) {
    gwi_stream *stream = search->streams[0];
    gwi_stream_begin_graph(stream);
    const uint64_t launches = stream->launches;
    for (unsigned wave = 0; wave < GRAPH_WAVES; wave++)
        strategy->queue_wave(search, wave);
    gwi_stream_end_graph(stream, &search->graph);
    search->graph_launches = stream->launches - launches;
    stream->launches = launches;
}

static void replay_graph(gwi_wave_search *search, const gwi_wave_strategy *strategy) {
    gwi_stream *stream = search->streams[0];
    if (!search->graph)
        record_graph(search, strategy);
    if (stream->status == GW_OK)
        gwi_stream_note(stream, gwi_driver_replay_graph(&stream->queue, search->graph));
    stream->launches += search->graph_launches;
}

static void queue_burst(gwi_wave_search *search, const gwi_wave_strategy *strategy,
                        uint64_t waves) {
    GWI_ASSERT(waves > 0 && strategy->queue_wave);
    const uint64_t end = search->queued + waves;
    while (search->queued < end) {
        const unsigned phase = (unsigned)(search->queued % GWI_WAVE_PHASES);
        if (phase == 0 && end - search->queued >= GRAPH_WAVES) {
            replay_graph(search, strategy);
            search->queued += GRAPH_WAVES;
        } else {
            strategy->queue_wave(search, phase);
            search->queued++;
        }
    }
    gwi_waves_report(search->streams[0], &search->waves, (unsigned)(end % GWI_WAVE_PHASES));
}

// Waves past the end are wasted, so a burst is a small share of the search so far. It ends where
// a graph would, if the budget allows.
static uint64_t choose_burst(const gwi_wave_search *search, gwi_budget left) {
    uint64_t waves = GWI_MIN(SHORTEST_BURST + search->queued / 8, LONGEST_BURST);
    if (search->queued == 0)
        waves = GRAPH_WAVES;
    else if ((double)waves * search->wave_ms > left.ms)
        waves = (uint64_t)(left.ms / search->wave_ms) + 1;
    if (waves >= GRAPH_WAVES)
        waves -= (search->queued + waves) % GRAPH_WAVES;
    return GWI_MIN(waves, left.steps);
}

static gw_status advance_by_launches(gwi_plane_run *run, gwi_budget budget) {
    gwi_wave_search *search = run->state;
    do {
        const double started = gwi_now_ms();
        const uint64_t waves = choose_burst(search, budget);
        queue_burst(search, gwi_wave_strategy_of(run), waves);
        GWI_TRY(gwi_stream_wait(run->stream));
        const double ms = gwi_now_ms() - started;
        search->wave_ms = ms / (double)waves;
        budget.steps -= waves;
        budget.ms -= ms;
    } while (!*search->waves.done && budget.steps > 0 && budget.ms > 0);
    return GW_OK;
}

#define SOLVER(advance_by)                                                                         \
    {.begin = begin, .advance = (advance_by), .mark = gwi_wave_mark, .end = gwi_wave_end}

// ---- device-function

// One resident kernel runs all the waves, and works each neighbour out in a device function.
static const gwi_wave_strategy device_function = {.solver = SOLVER(advance_in_one_kernel)};

const gwi_strategy gwi_device_function = {
    GWI_WAVE_ENTRY("device-function",
                   "waves in one resident kernel; a device function works out neighbours"),
    .variant = &device_function,
};

// ---- neighbour-lists

// One resident kernel runs all the waves, and reads each cell's neighbours from global memory.
static const gwi_wave_strategy neighbour_lists = {
    .solver = SOLVER(advance_in_one_kernel),
    .uses_lists = true,
};

const gwi_strategy gwi_neighbour_lists = {
    GWI_WAVE_ENTRY("neighbour-lists",
                   "waves in one resident kernel, with neighbour lists in global memory"),
    .variant = &neighbour_lists,
    .prepare = prepare_lists,
};

// ---- single-kernel

// Each wave is one kernel, with a thread for each entry of the frontier's neighbour lists.
static void queue_single_kernel(gwi_wave_search *search, unsigned phase) {
    gwi_waves_run_all_directions(search->streams[0], &search->waves, phase);
}

static const gwi_wave_strategy single_kernel = {
    .solver = SOLVER(advance_by_launches),
    .uses_lists = true,
    .queue_wave = queue_single_kernel,
};

const gwi_strategy gwi_single_kernel = {
    GWI_WAVE_ENTRY("single-kernel", "one kernel a wave for all neighbours, from the lists"),
    .variant = &single_kernel,
    .prepare = prepare_lists,
};

// ---- streams

// Each wave is eight kernels, one for each direction, side by side on eight streams. Seven of them
// fork from the search's own stream, and rejoin it before the next wave.
static void queue_streams(gwi_wave_search *search, unsigned phase) {
    gwi_stream *const *all = search->streams;
    gwi_stream_fork(all[0], all + 1, GWI_DIRECTIONS - 1);
    for (int direction = 0; direction < GWI_DIRECTIONS; direction++)
        gwi_waves_run_direction(all[direction], &search->waves, phase, direction);
    gwi_stream_join(all[0], all + 1, GWI_DIRECTIONS - 1);
}

static const gwi_wave_strategy streams = {
    .solver = SOLVER(advance_by_launches),
    .more_streams = GWI_DIRECTIONS - 1,
    .queue_wave = queue_streams,
};

const gwi_strategy gwi_streams = {
    GWI_WAVE_ENTRY("streams", "a kernel for each direction of a wave, on eight streams"),
    .variant = &streams,
};

// ---- kernel-per-neighbour

// Each wave is eight kernels, one for each direction, one after another on one stream.
static void queue_kernel_per_neighbour(gwi_wave_search *search, unsigned phase) {
    for (int direction = 0; direction < GWI_DIRECTIONS; direction++)
        gwi_waves_run_direction(search->streams[0], &search->waves, phase, direction);
}

static const gwi_wave_strategy kernel_per_neighbour = {
    .solver = SOLVER(advance_by_launches),
    .queue_wave = queue_kernel_per_neighbour,
};

const gwi_strategy gwi_kernel_per_neighbour = {
    GWI_WAVE_ENTRY("kernel-per-neighbour", "a kernel for each direction of a wave, on one stream"),
    .variant = &kernel_per_neighbour,
};

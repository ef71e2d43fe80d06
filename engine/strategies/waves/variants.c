// The five built-in ways to evaluate the neighbours of a wave.
#include "engine/strategies/built_in.h"
#include "kernels/waves/waves.h"
#include "launches.h"
#include "lists.h"
#include "wave_search.h"

// ---- device-function

// One resident kernel runs all the waves, and works each neighbour out in a device function.
static const gwi_wave_strategy device_function = {.solver = GWI_WAVE_SOLVER(gwi_wave_reside)};

const gwi_strategy gwi_device_function = {
    GWI_WAVE_ENTRY("device-function",
                   "waves in one resident kernel; a device function works out neighbours"),
    .variant = &device_function,
};

// ---- neighbour-lists

// One resident kernel runs all the waves, and reads each cell's neighbours from global memory.
static const gwi_wave_strategy neighbour_lists = {
    .solver = GWI_WAVE_SOLVER(gwi_wave_reside),
    .uses_lists = true,
};

const gwi_strategy gwi_neighbour_lists = {
    GWI_WAVE_ENTRY("neighbour-lists",
                   "waves in one resident kernel, with neighbour lists in global memory"),
    .variant = &neighbour_lists,
    .prepare = gwi_wave_prepare_lists,
};

// ---- single-kernel

// Each wave is one kernel, with a thread for each entry of the frontier's neighbour lists.
static void queue_single_kernel(gwi_wave_search *search, unsigned phase) {
    gwi_waves_run_all_directions(search->streams[0], &search->waves, phase);
}

static const gwi_wave_strategy single_kernel = {
    .solver = GWI_WAVE_SOLVER(gwi_wave_launch),
    .uses_lists = true,
    .queue_wave = queue_single_kernel,
};

const gwi_strategy gwi_single_kernel = {
    GWI_WAVE_ENTRY("single-kernel", "one kernel a wave for all neighbours, from the lists"),
    .variant = &single_kernel,
    .prepare = gwi_wave_prepare_lists,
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
    .solver = GWI_WAVE_SOLVER(gwi_wave_launch),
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
    .solver = GWI_WAVE_SOLVER(gwi_wave_launch),
    .queue_wave = queue_kernel_per_neighbour,
};

const gwi_strategy gwi_kernel_per_neighbour = {
    GWI_WAVE_ENTRY("kernel-per-neighbour", "a kernel for each direction of a wave, on one stream"),
    .variant = &kernel_per_neighbour,
};

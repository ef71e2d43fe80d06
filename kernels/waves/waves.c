#include "waves.h"

#include "engine/core/base.h"

enum { WARP = 32, FEWEST_THREADS = 128, TYPICAL_LINES = 3 };

// Threads for a frontier that is a line across the map.
static size_t threads_for_line(const gwi_planes *planes, unsigned per_cell) {
    return (size_t)(planes->width + planes->height) * per_cell;
}

// A typical frontier is a few such lines deep. Longer ones take several rounds.
gwi_shape gwi_wave_shape(const gwi_stream *stream, const gwi_planes *planes, unsigned per_cell) {
    const size_t threads = TYPICAL_LINES * threads_for_line(planes, per_cell);
    const unsigned processors = (unsigned)gwi_device_gpu(stream->device)->multiprocessors;
    const unsigned blocks = GWI_MIN(gwi_blocks_for(threads, FEWEST_THREADS), processors);
    return (gwi_shape){
        .blocks = blocks,
        .threads = GWI_MIN(gwi_blocks_for(threads, blocks * WARP) * WARP, GWI_MOST_WAVE_THREADS)};
}

void gwi_waves_list_neighbours(gwi_stream *stream, const gwi_cell *cells, int32_t pitch,
                               int32_t rows, gwi_position *neighbours) {
    const unsigned per_block = GWI_LISTING_THREADS * GWI_LISTED_PER_THREAD;
    gwi_listing listing = {.cells = cells,
                           .neighbours = neighbours,
                           .pitch = (uint32_t)pitch,
                           .entries = (size_t)pitch * (size_t)rows * GWI_DIRECTIONS};
    const gwi_shape shape = {.blocks = gwi_blocks_for(listing.entries, per_block),
                             .threads = GWI_LISTING_THREADS};
    gwi_stream_launch_slices(stream, &gwi_list_neighbours, shape, per_block, &listing,
                             &listing.first_block);
}

void gwi_waves_seed(gwi_stream *stream, const gwi_waves *waves) {
    const size_t points = (size_t)waves->planes.source_count + waves->planes.target_count;
    const gwi_shape shape = {.blocks = GWI_MAX(gwi_blocks_for(points, GWI_WAVE_SEED_THREADS), 1),
                             .threads = GWI_WAVE_SEED_THREADS};
    gwi_stream_launch(stream, &gwi_seed_waves, shape, waves);
}

void gwi_waves_report(gwi_stream *stream, const gwi_waves *waves, unsigned phase) {
    gwi_stream_launch(stream, &gwi_report_waves, (gwi_shape){.blocks = 1, .threads = 1},
                      &(gwi_wave_part){.waves = *waves, .phase = phase});
}

void gwi_waves_mark(gwi_stream *stream, const gwi_waves *waves, uint8_t *marks) {
    gwi_stream_launch(stream, &gwi_mark_frontier, gwi_wave_shape(stream, &waves->planes, 1),
                      &(gwi_wave_marking){*waves, marks});
}

// A barrier across the grid is a third of a wave's time, so a small map is left to one block.
static gwi_shape resident_shape(const gwi_stream *stream, const gwi_planes *planes) {
    gwi_shape shape = gwi_wave_shape(stream, planes, GWI_DIRECTIONS);
    const size_t line = threads_for_line(planes, GWI_DIRECTIONS);
    if (line <= GWI_MOST_WAVE_THREADS) {
        shape.blocks = 1;
        shape.threads = gwi_blocks_for(line, WARP) * WARP;
    }
    shape.resident = shape.blocks > 1;
    return shape;
}

static const gwi_kernel *resident_kernel(const gwi_waves *waves) {
    if (waves->neighbours)
        return waves->planes.wide ? &gwi_listed_waves_wide : &gwi_listed_waves_narrow;
    return waves->planes.wide ? &gwi_local_waves_wide : &gwi_local_waves_narrow;
}

void gwi_waves_run_resident(gwi_stream *stream, const gwi_waves *waves, uint64_t steps, double ms) {
    gwi_stream_launch(stream, resident_kernel(waves), resident_shape(stream, &waves->planes),
                      &(gwi_residence){*waves, steps, (uint64_t)(ms * 1e6)});
}

void gwi_waves_run_all_directions(gwi_stream *stream, const gwi_waves *waves, unsigned phase) {
    gwi_stream_launch(stream, waves->planes.wide ? &gwi_whole_wave_wide : &gwi_whole_wave_narrow,
                      gwi_wave_shape(stream, &waves->planes, GWI_DIRECTIONS),
                      &(gwi_wave_part){*waves, phase, GWI_NORTH});
}

void gwi_waves_run_direction(gwi_stream *stream, const gwi_waves *waves, unsigned phase,
                             int direction) {
    gwi_stream_launch(
        stream, waves->planes.wide ? &gwi_wave_direction_wide : &gwi_wave_direction_narrow,
        gwi_wave_shape(stream, &waves->planes, 1), &(gwi_wave_part){*waves, phase, direction});
}

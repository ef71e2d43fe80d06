// The launchers of the wave search's kernels. search.cuh has the idea.
#ifndef GWI_KERNELS_WAVES_WAVES_H
#define GWI_KERNELS_WAVES_WAVES_H

#include "state.h"

GWI_BEGIN_C

// Writes the neighbour lists of a whole layer.
void gwi_waves_list_neighbours(gwi_stream *stream, const gwi_cell *cells, int32_t pitch,
                               int32_t rows, gwi_position *neighbours);

// The control block and the bits must be zero.
void gwi_waves_seed(gwi_stream *stream, const gwi_waves *waves);
// Tells the tally and the host how the search stands, before a wave of this phase.
void gwi_waves_report(gwi_stream *stream, const gwi_waves *waves, unsigned phase);
void gwi_waves_mark(gwi_stream *stream, const gwi_waves *waves, uint8_t *marks);

// Many waves in one resident kernel, which reports when it stops.
void gwi_waves_run_resident(gwi_stream *stream, const gwi_waves *waves, uint64_t steps, double ms);

// One wave in one kernel, or an eighth of one. After the search is done, these do nothing.
void gwi_waves_run_all_directions(gwi_stream *stream, const gwi_waves *waves, unsigned phase);
void gwi_waves_run_direction(gwi_stream *stream, const gwi_waves *waves, unsigned phase,
                             int direction);

// A grid with `per_cell` threads for each cell of a typical frontier.
gwi_shape gwi_wave_shape(const gwi_stream *stream, const gwi_planes *planes, unsigned per_cell);

// ---- The kernels

enum { GWI_WAVE_SEED_THREADS = 128, GWI_LISTING_THREADS = 256, GWI_LISTED_PER_THREAD = 8 };

typedef struct gwi_wave_marking {
    gwi_waves waves;
    uint8_t *marks;
} gwi_wave_marking;

typedef struct gwi_listing {
    const gwi_cell *cells;
    gwi_position *neighbours;
    uint32_t pitch, first_block;
    size_t entries;
} gwi_listing;

typedef struct gwi_residence {
    gwi_waves waves;
    uint64_t steps, ns;
} gwi_residence;

typedef struct gwi_wave_part {
    gwi_waves waves;
    unsigned phase;
    int direction; // The first, if the kernel takes several.
} gwi_wave_part;

GWI_KERNEL(gwi_seed_waves, gwi_waves);
GWI_KERNEL(gwi_report_waves, gwi_wave_part);
GWI_KERNEL(gwi_mark_frontier, gwi_wave_marking);
GWI_KERNEL(gwi_list_neighbours, gwi_listing);
GWI_KERNEL(gwi_local_waves_narrow, gwi_residence);
GWI_KERNEL(gwi_local_waves_wide, gwi_residence);
GWI_KERNEL(gwi_listed_waves_narrow, gwi_residence);
GWI_KERNEL(gwi_listed_waves_wide, gwi_residence);
GWI_KERNEL(gwi_whole_wave_narrow, gwi_wave_part);
GWI_KERNEL(gwi_whole_wave_wide, gwi_wave_part);
GWI_KERNEL(gwi_wave_direction_narrow, gwi_wave_part);
GWI_KERNEL(gwi_wave_direction_wide, gwi_wave_part);

GWI_END_C

#endif

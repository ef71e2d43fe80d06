// The wave search's state on the device, and the launchers of its kernels. search.cuh has the idea.
#ifndef GWI_WAVES_H
#define GWI_WAVES_H

#include "plane.h"

GWI_BEGIN_C

// A wave reads one of two lists and one of three summaries, and writes the next of each; it also
// clears the third summary, which nobody is using. Its number modulo 6, its phase, says which.
enum { GWI_WAVE_LISTS = 2, GWI_WAVE_SUMMARIES = 3, GWI_WAVE_PHASES = 6 };

// A cell's y in the high half, and its x in the low half.
typedef uint32_t gwi_position;

// A frontier as a wave finds it. It does not change during that wave, so all blocks agree on it.
typedef struct gwi_frontier {
    unsigned long long lowest; // The lowest f in it. The search is done once this passes the bound.
    unsigned long long bound;  // As in gwi_tally.
    uint32_t count;
    uint32_t late;        // A resident kernel has used up its time.
    uint32_t padding[26]; // To a cache line, so that atomics on the next one do not delay readers.
} gwi_frontier;

typedef struct gwi_wave_control {
    gwi_frontier frontiers[GWI_WAVE_SUMMARIES];
    uint32_t phase; // Of the next wave, between two calls of `advance`.
} gwi_wave_control;

typedef struct gwi_waves {
    gwi_planes planes;
    gwi_wave_control *control;
    // Two lists, each as long as the map, and for each a bit per cell that says whether it is
    // listed. No cell is listed twice, so no list can overflow.
    gwi_position *lists;
    uint32_t *listed;
    uint32_t *targets; // A bit per cell.
    // Null, or eight neighbours for each cell. Where a move is illegal, the cell lists itself.
    const gwi_position *neighbours;
    uint32_t *done; // The tally's flag again, in pinned memory.
    unsigned long long delta;
} gwi_waves;

// What a plugin's search needs besides.
typedef struct gwi_selection {
    uint32_t *cells; // The indexes of the cells that this wave expands.
    uint32_t *count;
    void *known; // A copy of the costs, by which the plugin's changes are found.
} gwi_selection;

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

// The two halves of a wave that go round a plugin's kernels. The selection's count starts at zero.
void gwi_waves_select(gwi_stream *stream, const gwi_waves *waves, unsigned phase,
                      const gwi_selection *selection);
void gwi_waves_collect(gwi_stream *stream, const gwi_waves *waves, unsigned phase,
                       const gwi_selection *selection);

GWI_END_C

#endif

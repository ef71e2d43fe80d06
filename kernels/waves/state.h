// The wave search's state on the device.
#ifndef GWI_KERNELS_WAVES_STATE_H
#define GWI_KERNELS_WAVES_STATE_H

#include "engine/rules/position.h"
#include "kernels/plane/plane.h"

GWI_BEGIN_C

// A wave reads one of two lists and one of three summaries, and writes the next of each; it also
// clears the third summary, which nobody is using. Its number modulo 6, its phase, says which.
enum { GWI_WAVE_LISTS = 2, GWI_WAVE_SUMMARIES = 3, GWI_WAVE_PHASES = 6 };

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

enum { GWI_MOST_WAVE_THREADS = 1024 }; // In a block.

GWI_END_C

#endif

// The host's side of the wave search. A wave strategy is a gwi_wave_strategy: it says where
// neighbours come from and what to launch for a wave, and shares the rest.
#ifndef GWI_WAVES_WAVES_H
#define GWI_WAVES_WAVES_H

#include "engine/search/plane_search.h"
#include "kernels/waves/state.h"

typedef struct gwi_wave_search {
    gwi_waves waves;
    void *block; // Holds the device's arrays.
    // The search's own stream, and then those that the strategy asked for.
    gwi_stream *streams[GWI_DIRECTIONS];
    // For waves that the host launches:
    uint64_t queued; // So far, those past the end included.
    double wave_ms;  // What one took, last time.
    void *graph;     // Null until a burst is long enough to replay one.
    uint64_t graph_launches;
} gwi_wave_search;

typedef struct gwi_wave_strategy {
    gwi_plane_solver solver;
    bool uses_lists;     // Its kernels read the global neighbour lists.
    size_t more_streams; // Besides the search's own; at most seven.
    // For waves that the host launches: queues one wave, which starts and ends on streams[0].
    void (*queue_wave)(gwi_wave_search *search, unsigned phase);
} gwi_wave_strategy;

// A solver's functions. Its state has `size` bytes, and starts with a gwi_wave_search.
gw_status gwi_wave_begin_sized(gwi_plane_run *run, size_t size);
void gwi_wave_mark(gwi_plane_run *run, uint8_t *marks);
void gwi_wave_end(gwi_plane_run *run);

static inline const gwi_wave_strategy *gwi_wave_strategy_of(const gwi_plane_run *run) {
    return (const gwi_wave_strategy *)run->setup->strategy->variant;
}

// What the entries of all the waves and plugins have in common. They know only the cells' bytes and
// bits.
#define GWI_WAVE_ENTRY(name, summary)                                                              \
    .info = {name, summary, .needs_gpu = true, .builds_fields = true, .uses_waves = true},         \
    .serves = GWI_WEIGHTS | GWI_OTHER_MOVES | GWI_IRREGULAR | GWI_CANONICAL | GWI_FLOODS,          \
    GWI_PLANE_FUNCTIONS

#endif

// The host's side of the wave search. A wave strategy is a gwi_wave_strategy: it says where
// neighbours come from and what to launch for a wave, and shares the rest.
#ifndef GWI_WAVE_SEARCH_H
#define GWI_WAVE_SEARCH_H

#include "gpu/plane_search.h"
#include "waves/waves.h"

GWI_BEGIN_C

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
    gwi_filler filler;
    bool uses_lists;     // Its kernels read the global neighbour lists.
    size_t more_streams; // Besides the search's own; at most seven.
    // For gwi_wave_launch(): queues one wave, which starts and ends on streams[0].
    void (*queue_wave)(gwi_wave_search *search, unsigned phase);
} gwi_wave_strategy;

// A filler's functions. Its state is a gwi_wave_search.
gw_status gwi_wave_begin(gwi_filling *filling);
void gwi_wave_mark(gwi_filling *filling, uint8_t *marks);
void gwi_wave_end(gwi_filling *filling);

// As gwi_wave_begin(), for a state of `size` bytes that starts with a gwi_wave_search.
gw_status gwi_wave_begin_sized(gwi_filling *filling, size_t size);

// The two ways to advance: in one resident kernel, or with launches from the host for each wave.
gw_status gwi_wave_reside(gwi_filling *filling, gwi_budget budget);
gw_status gwi_wave_launch(gwi_filling *filling, gwi_budget budget);

#define GWI_WAVE_FILLER(way)                                                                       \
    {.begin = gwi_wave_begin, .advance = (way), .mark = gwi_wave_mark, .end = gwi_wave_end}

#define GWI_WAVE_INFO(its_name, its_summary)                                                       \
    {.name = (its_name),                                                                           \
     .summary = (its_summary),                                                                     \
     .needs_gpu = true,                                                                            \
     .builds_fields = true,                                                                        \
     .uses_waves = true}

// The layer's global neighbour lists, built if need be, and their size.
gw_status gwi_wave_lists(gwi_layer *layer, const gwi_position **lists, size_t *bytes);
// The `prepare` of a strategy that reads them.
gw_status gwi_wave_prepare_lists(const gwi_call *call, size_t *bytes);

static inline const gwi_wave_strategy *gwi_wave_strategy_of(const gwi_filling *filling) {
    return (const gwi_wave_strategy *)filling->call->strategy->variant;
}

GWI_END_C

#endif

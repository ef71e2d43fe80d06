// Drives the strategies whose waves the host launches. Waiting for the device costs more than a
// wave does, so waves are queued in bursts; and their launches are replayed from a graph.
#include "launches.h"

#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "kernels/waves/waves.h"
#include "wave_search.h"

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

gw_status gwi_wave_launch(gwi_plane_run *run, gwi_budget budget) {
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

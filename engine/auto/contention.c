// Work may be slow because the GPU is busy, or because its price was wrong. A probe tells which: it
// starts late if another process has the GPU, and finds little room if the program's own kernels
// do. The slow work itself then shows how much that matters. While the GPU is busy, a probe now and
// then sees whether it still is. An idle GPU is probed only after a surprise.
#include "contention.h"

#include "engine/core/base.h"
#include "engine/device/stream.h"
#include "engine/platform/clock.h"
#include "kernels/probe/probe.h"

#include <math.h>

// Work is a surprise if it takes this many times as long as expected, and this much longer.
static const double SURPRISE = 1.5, SURPRISE_US = 150;
// On an idle GPU a probe is over in a fifth of this time, or less.
static const double LATE_MS = 0.2;
// With less room than this, the GPU counts as busy.
static const double CROWDED = 0.6;
static const double PROBE_INTERVAL_MS = 20;
// A renderer leaves gaps, so the GPU counts as idle only when no probe has found it busy for this
// long.
static const double CALM_MS = 50;
// What is left of the load after each probe, so that work in time tries the GPU and measures it
// again.
static const double FADING = 0.99;

static const gwi_gpu_load IDLE = {1, 0};

typedef struct gwi_contention {
    atomic_bool busy;
    gwi_mutex lock; // Guards what follows. It is held for one probe at most.
    gwi_gpu_load load;
    double probed_ms,
        busy_ms;  // When the last probe was launched, and when one last saw other work.
    bool running; // The last probe had not ended when we stopped waiting for it.
    // The probe's memory and stream are not the pools', so that it never waits or fails for them.
    gwi_stream stream;
    gwi_shape shape;
    gwi_probe probe;
} gwi_contention;

#ifdef GWI_KERNELS
static const gwi_kernel *const PROBE = &gwi_probe_room;
#else
static const gwi_kernel *const PROBE = NULL;
#endif

// ---- Probes

static bool probe_has_ended(gwi_contention *own) {
    bool done = true;
    gwi_stream_note(&own->stream, gwi_driver_poll(&own->stream.queue, &done));
    return done;
}

// The share of the probe's blocks that ran at once, or 0 if it is late.
static double probe_room(gwi_contention *own) {
    if (own->running && !probe_has_ended(own))
        return 0;
    own->stream.status = GW_OK;
    gwi_stream_launch(&own->stream, PROBE, own->shape, &own->probe);
    own->probed_ms = gwi_now_ms();
    for (bool late = false; (own->running = !probe_has_ended(own));
         late = gwi_now_ms() > own->probed_ms + LATE_MS)
        if (late)
            return 0;
    if (own->stream.status != GW_OK)
        return 1;
    const uint64_t *starts = own->probe.starts;
    uint64_t first = UINT64_MAX;
    for (unsigned i = 0; i < own->shape.blocks; i++)
        first = GWI_MIN(first, starts[i]);
    unsigned together = 0;
    for (unsigned i = 0; i < own->shape.blocks; i++)
        together += starts[i] < first + GWI_PROBE_NS;
    return (double)together / own->shape.blocks;
}

// ---- The load

static void look_again(gwi_contention *own) {
    const double now = gwi_now_ms(), since_us = (now - own->probed_ms) * 1e3;
    if (since_us < PROBE_INTERVAL_MS * 1e3)
        return;
    // A probe that is still waiting shows the least that any work would wait, and one that has
    // ended shows the most.
    if (own->running && !probe_has_ended(own)) {
        own->load.delay_us = fmax(own->load.delay_us, since_us);
        return;
    }
    own->load.delay_us = fmin(own->load.delay_us * FADING, since_us);
    own->load.slowdown = fmax(own->load.slowdown * FADING, 1);
    if (probe_room(own) < CROWDED) {
        own->busy_ms = now;
    } else if (now > own->busy_ms + CALM_MS) {
        own->load = IDLE;
        atomic_store(&own->busy, false);
    }
}

gwi_gpu_load gwi_current_load(gw_engine *engine) {
    gwi_contention *own = engine->contention;
    if (!own || !gwi_load_relaxed(&own->busy))
        return IDLE;
    gwi_lock(&own->lock);
    look_again(own);
    const gwi_gpu_load load = own->load;
    gwi_unlock(&own->lock);
    return load;
}

// The first sighting is taken as it is, and later ones move the figure half way.
static double revise(double figure, double idle, double seen) {
    return figure == idle ? seen : (figure + seen) / 2;
}

bool gwi_blame_load(gw_engine *engine, double expected_us, double taken_us) {
    gwi_contention *own = engine->contention;
    if (!own || taken_us < fmax(expected_us * SURPRISE, expected_us + SURPRISE_US))
        return false;
    gwi_lock(&own->lock);
    const double room = probe_room(own);
    if (room == 0)
        own->load.delay_us = revise(own->load.delay_us, IDLE.delay_us, taken_us - expected_us);
    else if (room < CROWDED)
        own->load.slowdown =
            revise(own->load.slowdown, IDLE.slowdown, fmin(taken_us / expected_us, 1 / room));
    if (room < CROWDED) {
        own->busy_ms = gwi_now_ms();
        atomic_store(&own->busy, true);
    }
    const bool busy = atomic_load(&own->busy);
    gwi_unlock(&own->lock);
    return busy;
}

// ---- Starting and stopping

static gw_status equip(gwi_contention *own, const gwi_gpu *gpu) {
    own->shape.blocks = gwi_stream_resident_blocks(&own->stream, PROBE, own->shape);
    void *starts = NULL;
    const gw_status status =
        gwi_driver_alloc(gpu, GWI_PINNED, own->shape.blocks * sizeof *own->probe.starts, &starts);
    own->probe.starts = status == GW_OK ? starts : NULL;
    return status;
}

void gwi_contention_start(gw_engine *engine) {
    const gwi_gpu *gpu = gwi_device_gpu(engine->device);
    gwi_contention *own = gwi_alloc(engine->allocator, 1, sizeof *own);
    if (!own)
        return;
    *own = (gwi_contention){.lock = GWI_MUTEX_INITIALISER,
                            .load = IDLE,
                            .stream = {.device = engine->device},
                            .shape = {.threads = GWI_PROBE_THREADS}};
    if (gwi_device_note(engine->device, gwi_driver_create_queue(gpu, &own->stream.queue)) !=
        GW_OK) {
        gwi_free(own);
        return;
    }
    engine->contention = own;
    if (gwi_device_note(engine->device, equip(own, gpu)) != GW_OK)
        gwi_contention_stop(engine);
}

void gwi_contention_stop(gw_engine *engine) {
    gwi_contention *own = engine->contention;
    if (!own)
        return;
    if (own->running)
        (void)gwi_driver_wait(&own->stream.queue);
    if (own->probe.starts)
        gwi_driver_free(own->stream.queue.gpu, GWI_PINNED, own->probe.starts);
    gwi_driver_destroy_queue(&own->stream.queue);
    gwi_mutex_destroy(&own->lock);
    gwi_free(own);
    engine->contention = NULL;
}

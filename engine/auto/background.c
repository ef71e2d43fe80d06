#include "background.h"

#include "engine/core/engine_state.h"
#include "engine/map/layer_cache.h"

typedef struct building {
    gwi_pool_job queued;
    gwi_setup setup;
} building;

gw_status gwi_improve_index(const gwi_setup *setup) {
    const gwi_strategy *strategy = setup->strategy;
    return strategy->improve ? strategy->improve(setup) : strategy->prepare(setup, &(size_t){0});
}

static void end(building *job) {
    gw_engine *engine = job->setup.engine;
    gwi_layer_release(job->setup.layer);
    gwi_free(job);
    atomic_store(&engine->building_in_background, false);
}

// An index only saves time, so nobody hears of a failure. The engine outlives this call.
static bool run(gwi_pool_job *queued, double deadline) {
    building *job = (building *)queued;
    gwi_pace *pace = &job->setup.pace;
    pace->deadline = deadline;
    if (pace->in_background)
        gwi_pool_work_alone();
    if (gwi_improve_index(&job->setup) == GWI_PAUSED)
        return false;
    end(job);
    return true;
}

bool gwi_improve_in_background(const gwi_setup *setup, bool lasting) {
    gw_engine *engine = setup->engine;
    if (atomic_exchange(&engine->building_in_background, true))
        return false;
    building *job = gwi_alloc(engine->allocator, 1, sizeof *job);
    if (!job) {
        atomic_store(&engine->building_in_background, false);
        return false;
    }
    const gwi_layer_standing *standing = gwi_standing_of(setup->layer);
    *job = (building){{.run = run},
                      {engine, setup->strategy, gwi_layer_retain(setup->layer), GWI_NO_COST,
                       .pace = {lasting ? &standing->dropped : &standing->outdated,
                                .in_background = !engine->threadless}}};
    if (gwi_queue_in_background(engine, &job->queued))
        return true;
    end(job);
    return false;
}

#include "version.h"

#include "engine_state.h"
#include "regions.h"

// The room for its weights follows it.
static gwi_version *allocate(gw_engine *engine, int32_t width, int32_t height) {
    gwi_version *version =
        gwi_alloc(engine->heap, 1, sizeof *version + gwi_weights_bytes(width, height));
    if (version)
        *version = (gwi_version){
            .references = 1,
            .engine = gwi_engine_retain(engine),
            .building = PTHREAD_MUTEX_INITIALIZER,
            .lock = PTHREAD_MUTEX_INITIALIZER,
        };
    return version;
}

gw_status gwi_version_create(gw_engine *engine, int32_t width, int32_t height,
                             const uint8_t *weights, gwi_version **version) {
    *version = allocate(engine, width, height);
    if (!*version)
        return GW_OUT_OF_MEMORY;
    (*version)->weights = gwi_weights_make(width, height, weights, *version + 1);
    return GW_OK;
}

gw_status gwi_version_copy(gwi_version *version, gwi_version **copy) {
    *copy = allocate(version->engine, version->weights.width, version->weights.height);
    if (!*copy)
        return GW_OUT_OF_MEMORY;
    (*copy)->weights = gwi_weights_copy(&version->weights, *copy + 1);
    pthread_mutex_lock(&version->lock);
    (*copy)->uses = version->uses;
    for (size_t i = 0; i < GWI_MOST_LAYERS; i++) {
        (*copy)->slots[i] = version->slots[i];
        if (version->slots[i].layer)
            gwi_layer_retain(version->slots[i].layer);
    }
    pthread_mutex_unlock(&version->lock);
    return GW_OK;
}

void gwi_version_release(gwi_version *version) {
    if (!version || atomic_fetch_sub(&version->references, 1) != 1)
        return;
    gw_engine *engine = version->engine;
    for (size_t i = 0; i < GWI_MOST_LAYERS; i++)
        gwi_layer_release(version->slots[i].layer);
    pthread_mutex_destroy(&version->lock);
    pthread_mutex_destroy(&version->building);
    gwi_free(version);
    gwi_engine_release(engine);
}

static bool holds(const gwi_layer_slot *slot, gw_moves moves, int32_t agent_size) {
    return slot->layer && slot->layer->moves == moves && slot->layer->agent_size == agent_size;
}

// The slot with that layer, or else the one that has gone longest unused.
static gwi_layer_slot *slot_for(gwi_version *version, gw_moves moves, int32_t agent_size) {
    gwi_layer_slot *oldest = version->slots;
    for (gwi_layer_slot *slot = version->slots; slot < version->slots + GWI_MOST_LAYERS; slot++) {
        if (holds(slot, moves, agent_size))
            return slot;
        if (slot->last_use < oldest->last_use)
            oldest = slot;
    }
    return oldest;
}

static bool is_current(const gwi_version *version, const gwi_layer *layer) {
    return layer && layer->caches->version == version->weights.version;
}

// Holds the layer, if the version has it. A stale one that nobody else holds is patched on the way.
static gw_status take(gwi_version *version, gw_moves moves, int32_t agent_size, gwi_layer **taken) {
    gw_status status = GW_OK;
    *taken = NULL;
    pthread_mutex_lock(&version->lock);
    gwi_layer_slot *slot = slot_for(version, moves, agent_size);
    if (holds(slot, moves, agent_size)) {
        if (!is_current(version, slot->layer) && atomic_load(&slot->layer->caches->references) == 1)
            status = gwi_layer_patch(slot->layer, &version->weights);
        slot->last_use = ++version->uses;
        if (status == GW_OK)
            *taken = gwi_layer_retain(slot->layer);
    }
    pthread_mutex_unlock(&version->lock);
    return status;
}

static void install(gwi_version *version, gwi_layer *layer) {
    pthread_mutex_lock(&version->lock);
    gwi_layer_slot *slot = slot_for(version, layer->moves, layer->agent_size);
    gwi_layer *replaced = slot->layer;
    *slot = (gwi_layer_slot){.layer = gwi_layer_retain(layer), .last_use = ++version->uses};
    pthread_mutex_unlock(&version->lock);
    gwi_layer_release(replaced);
}

static gw_status build(gwi_version *version, gw_moves moves, int32_t agent_size,
                       gwi_layer **layer) {
    gwi_layer *old = NULL;
    GWI_TRY(take(version, moves, agent_size, &old));
    if (is_current(version, old)) { // Another thread got here first.
        *layer = old;
        return GW_OK;
    }
    const gwi_weights *weights = &version->weights;
    gwi_layer *made = NULL;
    gw_status status = old ? gwi_layer_clone(old, &made)
                           : gwi_layer_create(version->engine, weights, moves, agent_size, &made);
    if (status == GW_OK)
        status = gwi_layer_patch(made, weights);
    if (status == GW_OK && !old)
        status = gwi_layer_label(made, NULL);
    gwi_layer_release(old);
    if (status != GW_OK) {
        gwi_layer_release(made);
        return status;
    }
    install(version, made);
    *layer = made;
    return GW_OK;
}

gw_status gwi_version_layer(gwi_version *version, gw_moves moves, int32_t agent_size,
                            gwi_layer **layer) {
    gwi_layer *taken = NULL;
    GWI_TRY(take(version, moves, agent_size, &taken));
    if (is_current(version, taken)) {
        *layer = taken;
        return GW_OK;
    }
    gwi_layer_release(taken);
    pthread_mutex_lock(&version->building);
    const gw_status status = build(version, moves, agent_size, layer);
    pthread_mutex_unlock(&version->building);
    return status;
}

#include "version.h"

#include "engine_state.h"
#include "regions.h"

gw_status gwi_version_create(gw_engine *engine, int32_t width, int32_t height,
                             gwi_version **version) {
    *version = gwi_alloc(engine->heap, 1, sizeof **version + (size_t)width * (size_t)height);
    if (!*version)
        return GW_OUT_OF_MEMORY;
    **version = (gwi_version){
        .references = 1,
        .engine = gwi_engine_retain(engine),
        .number = 1,
        .weights = {width, height, (uint8_t *)(*version + 1)},
        .building = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
    };
    return GW_OK;
}

gw_status gwi_version_copy(gwi_version *version, gwi_version **copy) {
    const gwi_weights *weights = &version->weights;
    GWI_TRY(gwi_version_create(version->engine, weights->width, weights->height, copy));
    memcpy((*copy)->weights.bytes, weights->bytes,
           (size_t)weights->width * (size_t)weights->height);
    (*copy)->number = version->number;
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

void gwi_version_note_edit(gwi_version *version, gw_rect rect) {
    version->number++;
    for (size_t i = 0; i < GWI_MOST_LAYERS; i++)
        if (version->slots[i].layer)
            gwi_rects_add(&version->slots[i].stale, rect);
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

// Copies the slot out, holding its layer if it is the right one. A stale layer that nobody else
// holds is patched on the way.
static gw_status take(gwi_version *version, gw_moves moves, int32_t agent_size,
                      gwi_layer_slot *taken) {
    gw_status status = GW_OK;
    *taken = (gwi_layer_slot){0};
    pthread_mutex_lock(&version->lock);
    gwi_layer_slot *slot = slot_for(version, moves, agent_size);
    if (holds(slot, moves, agent_size)) {
        if (slot->stale.count && atomic_load(&slot->layer->caches->references) == 1) {
            status = gwi_layer_patch(slot->layer, &version->weights, &slot->stale);
            slot->stale.count = status == GW_OK ? 0 : slot->stale.count;
        }
        slot->last_use = ++version->uses;
        if (status == GW_OK) {
            *taken = *slot;
            gwi_layer_retain(slot->layer);
        }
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
    gwi_layer_slot old;
    GWI_TRY(take(version, moves, agent_size, &old));
    if (old.layer && !old.stale.count) { // Another thread got here first.
        *layer = old.layer;
        return GW_OK;
    }
    const gwi_weights *weights = &version->weights;
    if (!old.layer)
        gwi_rects_add(&old.stale, (gw_rect){0, 0, weights->width, weights->height});
    gwi_layer *made = NULL;
    gw_status status = old.layer
                           ? gwi_layer_clone(old.layer, &made)
                           : gwi_layer_create(version->engine, weights, moves, agent_size, &made);
    if (status == GW_OK)
        status = gwi_layer_patch(made, weights, &old.stale);
    if (status == GW_OK && !old.layer)
        status = gwi_layer_label(made, NULL);
    gwi_layer_release(old.layer);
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
    gwi_layer_slot slot;
    GWI_TRY(take(version, moves, agent_size, &slot));
    if (slot.layer && !slot.stale.count) {
        *layer = slot.layer;
        return GW_OK;
    }
    gwi_layer_release(slot.layer);
    pthread_mutex_lock(&version->building);
    const gw_status status = build(version, moves, agent_size, layer);
    pthread_mutex_unlock(&version->building);
    return status;
}

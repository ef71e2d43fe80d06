#include "snapshot.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "layer_cache.h"
#include "regions.h"

// Labels take far longer than the cells do, so a larger layer gets them only when they would pay.
enum { MOST_CELLS_LABELLED_AT_ONCE = 1 << 16 };

// Its weights follow it in the same block.
static gwi_snapshot *allocate(gw_engine *engine, int32_t width, int32_t height) {
    gwi_snapshot *snapshot =
        gwi_alloc(engine->heap, 1, sizeof *snapshot + gwi_weights_bytes(width, height));
    if (snapshot)
        *snapshot = (gwi_snapshot){
            .references = 1,
            .engine = gwi_engine_retain(engine),
            .building = GWI_MUTEX_INITIALISER,
            .lock = GWI_MUTEX_INITIALISER,
        };
    return snapshot;
}

gw_status gwi_snapshot_create(gw_engine *engine, int32_t width, int32_t height,
                              const uint8_t *weights, gwi_snapshot **snapshot) {
    *snapshot = allocate(engine, width, height);
    if (!*snapshot)
        return GW_OUT_OF_MEMORY;
    (*snapshot)->weights = gwi_weights_make(engine, width, height, weights, *snapshot + 1);
    return GW_OK;
}

gw_status gwi_snapshot_copy(gwi_snapshot *snapshot, gwi_snapshot **copy) {
    *copy = allocate(snapshot->engine, snapshot->weights.width, snapshot->weights.height);
    if (!*copy)
        return GW_OUT_OF_MEMORY;
    (*copy)->weights = gwi_weights_copy(&snapshot->weights, *copy + 1);
    gwi_lock(&snapshot->lock);
    (*copy)->uses = snapshot->uses;
    for (size_t i = 0; i < GWI_MOST_LAYERS; i++) {
        (*copy)->slots[i] = snapshot->slots[i];
        if (snapshot->slots[i].layer)
            gwi_layer_retain(snapshot->slots[i].layer);
    }
    gwi_unlock(&snapshot->lock);
    return GW_OK;
}

void gwi_snapshot_release(gwi_snapshot *snapshot) {
    if (!snapshot || atomic_fetch_sub(&snapshot->references, 1) != 1)
        return;
    gw_engine *engine = snapshot->engine;
    for (size_t i = 0; i < GWI_MOST_LAYERS; i++)
        gwi_layer_release(snapshot->slots[i].layer);
    gwi_mutex_destroy(&snapshot->lock);
    gwi_mutex_destroy(&snapshot->building);
    gwi_free(snapshot);
    gwi_engine_release(engine);
}

static bool holds(const gwi_layer_slot *slot, gw_moves moves, int32_t agent_size) {
    return slot->layer && slot->layer->moves == moves && slot->layer->agent_size == agent_size;
}

// The slot with that layer, or else the one that has gone longest unused.
static gwi_layer_slot *slot_for(gwi_snapshot *snapshot, gw_moves moves, int32_t agent_size) {
    gwi_layer_slot *oldest = snapshot->slots;
    for (gwi_layer_slot *slot = snapshot->slots; slot < snapshot->slots + GWI_MOST_LAYERS; slot++) {
        if (holds(slot, moves, agent_size))
            return slot;
        if (slot->last_use < oldest->last_use)
            oldest = slot;
    }
    return oldest;
}

static bool is_current(const gwi_snapshot *snapshot, const gwi_layer *layer) {
    return layer && layer->version == snapshot->weights.version;
}

// Holds the layer, if the snapshot has it. A stale one that nobody else holds is patched on the
// way.
static gw_status take(gwi_snapshot *snapshot, gw_moves moves, int32_t agent_size,
                      gwi_layer **taken) {
    gw_status status = GW_OK;
    *taken = NULL;
    gwi_lock(&snapshot->lock);
    gwi_layer_slot *slot = slot_for(snapshot, moves, agent_size);
    if (holds(slot, moves, agent_size)) {
        if (!is_current(snapshot, slot->layer) && !gwi_layer_is_shared(slot->layer))
            status = gwi_layer_patch(slot->layer, &snapshot->weights);
        slot->last_use = ++snapshot->uses;
        if (status == GW_OK)
            *taken = gwi_layer_retain(slot->layer);
    }
    gwi_unlock(&snapshot->lock);
    return status;
}

static void install(gwi_snapshot *snapshot, gwi_layer *layer) {
    gwi_lock(&snapshot->lock);
    gwi_layer_slot *slot = slot_for(snapshot, layer->moves, layer->agent_size);
    gwi_layer *replaced = slot->layer;
    *slot = (gwi_layer_slot){.layer = gwi_layer_retain(layer), .last_use = ++snapshot->uses};
    gwi_unlock(&snapshot->lock);
    gwi_layer_release(replaced);
}

static gw_status build(gwi_snapshot *snapshot, gw_moves moves, int32_t agent_size,
                       gwi_layer **layer) {
    gwi_layer *old = NULL;
    GWI_TRY(take(snapshot, moves, agent_size, &old));
    if (is_current(snapshot, old)) { // Another thread got here first.
        *layer = old;
        return GW_OK;
    }
    const gwi_weights *weights = &snapshot->weights;
    gwi_layer *made = NULL;
    gw_status status = old ? gwi_layer_clone(old, &made)
                           : gwi_layer_create(snapshot->engine, weights, moves, agent_size, &made);
    if (status == GW_OK)
        status = gwi_layer_patch(made, weights);
    if (status == GW_OK && !old && made->width * made->height <= MOST_CELLS_LABELLED_AT_ONCE)
        status = gwi_layer_label(made, NULL);
    gwi_layer_release(old);
    if (status != GW_OK) {
        gwi_layer_release(made);
        return status;
    }
    install(snapshot, made);
    *layer = made;
    return GW_OK;
}

gw_status gwi_snapshot_layer(gwi_snapshot *snapshot, gw_moves moves, int32_t agent_size,
                             gwi_layer **layer) {
    gwi_layer *taken = NULL;
    GWI_TRY(take(snapshot, moves, agent_size, &taken));
    if (is_current(snapshot, taken)) {
        *layer = taken;
        return GW_OK;
    }
    gwi_layer_release(taken);
    gwi_lock(&snapshot->building);
    const gw_status status = build(snapshot, moves, agent_size, layer);
    gwi_unlock(&snapshot->building);
    return status;
}

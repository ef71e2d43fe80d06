#include "layer_cache.h"

#include "derive.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "link_set.h"

enum { MOST_INDEXES = 24 };

typedef struct index_slot {
    _Atomic(const gwi_index_kind *) kind; // Set once. Slots fill in order.
    _Atomic(void *) index;
    gwi_mutex building;
    void *draft;      // What a paused build has left. `building` guards it.
    atomic_bool busy; // The holder of `building` is building the index.
} index_slot;

typedef struct whole_layer {
    gwi_layer layer;
    atomic_size_t references;
    gwi_layer_standing standing;
    index_slot slots[MOST_INDEXES];
    gwi_snapshot wanted;
    gwi_scale wanted_scale;
    atomic_bool ready;

    gwi_mutex working;   // Guards what follows, and the layer until it is ready.
    gwi_layer *model;    // Until it has been copied.
    int32_t copied_rows; // From the model, or from its own cells to new entries.
    gwi_snapshot shown;  // What the cells match, or will when the patch is done.
    gwi_patch *patch;
    float table[]; // The kind's, if it has one. The layer's `wrap_moves` follow.
} whole_layer;

static whole_layer *whole_of(const gwi_layer *layer) {
    return (whole_layer *)layer;
}

// ---- Life

// Rows that lie a large power of two apart compete for the same few cache sets.
static int32_t pitch_for(int32_t width) {
    const int32_t pitch = gwi_whole_tiles(width);
    return pitch % 256 ? pitch : pitch + GWI_TILE;
}

// An excerpt's arrays are as large as a whole layer's, so that searches need not know the
// difference. They are a workspace of the engine's, which is all zeros while it is idle.
enum { BLANK_HEADER = 256 };

static void destroy_blank(gwi_workspace *blank) {
    gwi_free(blank);
}

static void take_blank(gwi_layer *layer, bool one_way) {
    const size_t bytes = BLANK_HEADER + gwi_layer_bytes(layer);
    const size_t all = bytes + (one_way ? gwi_layer_area(layer) * sizeof(gwi_cell) : 0);
    char *blank = (char *)gwi_workspace_take(layer->engine, destroy_blank);
    if (gwi_block_bytes(blank) < all) {
        gwi_free(blank);
        blank = gwi_alloc_zeroed(layer->engine->allocator, 1, all);
    }
    layer->cells = blank ? (gwi_cell *)(blank + BLANK_HEADER) : NULL;
    layer->entries = blank && one_way ? (gwi_cell *)(blank + bytes) : layer->cells;
}

static void give_blank_back(const gwi_layer *layer) {
    gwi_workspace *blank = (gwi_workspace *)((char *)layer->cells - BLANK_HEADER);
    gwi_clear_cells(layer, layer->ground);
    blank->destroy = destroy_blank;
    gwi_workspace_keep(layer->engine, blank);
}

gw_status gwi_layer_create(const gwi_layer_kind *kind, gwi_scale scale, gwi_snapshot snapshot,
                           gwi_layer *model, const gw_rect *excerpt, gwi_layer **layer) {
    const gwi_weights *weights = snapshot.weights;
    gw_engine *engine = weights->engine;
    const size_t table_bytes = kind->table ? GWI_BYTE_VALUES * sizeof(float) : 0;
    const size_t border =
        kind->wrap && !excerpt ? 2 * (size_t)(weights->width + weights->height) : 0;
    whole_layer *whole =
        gwi_alloc_zeroed(engine->allocator, 1, sizeof *whole + table_bytes + border);
    if (!whole)
        return GW_OUT_OF_MEMORY;
    gwi_layer *made = &whole->layer;
    *made = (gwi_layer){engine,
                        *kind,
                        weights->width,
                        weights->height,
                        pitch_for(weights->width),
                        gwi_whole_tiles(weights->height),
                        .scale = scale};
    made->ground = excerpt ? *excerpt : gwi_layer_rect(made);
    if (excerpt)
        take_blank(made, gwi_may_be_one_way(kind, weights));
    else
        made->entries = made->cells =
            gwi_alloc(engine->allocator, gwi_layer_area(made), gwi_bytes_per_cell(made));
    if (!made->cells) {
        gwi_free(whole);
        return GW_OUT_OF_MEMORY;
    }
    gwi_place_steps(made, made->cells, &made->steps);
    made->wrap_moves = (uint8_t *)whole->table + table_bytes;
    if (kind->table)
        made->kind.table = memcpy(whole->table, kind->table, table_bytes);
    atomic_init(&whole->references, 1);
    whole->standing.dropped.parent = &gwi_engine_retain(engine)->closing;
    whole->standing.outdated.parent = &whole->standing.dropped;
    for (size_t i = 0; i < MOST_INDEXES; i++)
        gwi_mutex_init(&whole->slots[i].building);
    gwi_mutex_init(&whole->working);
    if (model) {
        whole->model = gwi_layer_retain(model);
        atomic_store(&whole->standing.enriched, atomic_load(&gwi_standing_of(model)->enriched));
    }
    gwi_layer_aim(made, scale, snapshot);
    *layer = made;
    return GW_OK;
}

void gwi_layer_aim(gwi_layer *layer, gwi_scale scale, gwi_snapshot snapshot) {
    whole_layer *whole = whole_of(layer);
    GWI_ASSERT(!gwi_layer_is_shared(layer) && scale.fine == layer->scale.fine);
    gwi_snapshot_release(&whole->wanted);
    whole->wanted = gwi_snapshot_retain(snapshot);
    whole->wanted_scale = scale;
    atomic_store(&whole->ready, false);
    atomic_store(&whole->standing.outdated.raised, false);
}

gwi_snapshot gwi_layer_snapshot(const gwi_layer *layer) {
    return whole_of(layer)->wanted;
}

// The latest goes first, since an index may rest on an earlier one.
static void discard_indexes(gwi_layer *layer, bool all) {
    for (size_t i = MOST_INDEXES; i-- > 0;) {
        index_slot *slot = &whole_of(layer)->slots[i];
        const gwi_index_kind *kind = atomic_load(&slot->kind);
        void *index = kind && (all || !kind->update) ? atomic_exchange(&slot->index, NULL) : NULL;
        if (index)
            kind->destroy(layer->engine, index);
        if (kind && slot->draft)
            kind->destroy(layer->engine, slot->draft);
        slot->draft = NULL;
    }
}

static void drop_entries(gwi_layer *layer) {
    if (gwi_has_one_way_steps(layer))
        gwi_free(layer->entries);
    layer->entries = layer->cells;
}

bool gwi_layer_is_shared(const gwi_layer *layer) {
    return atomic_load(&whole_of(layer)->references) > 1;
}

gwi_layer *gwi_layer_retain(gwi_layer *layer) {
    atomic_fetch_add(&whole_of(layer)->references, 1);
    return layer;
}

void gwi_layer_release(gwi_layer *layer) {
    whole_layer *whole = whole_of(layer);
    if (!layer || atomic_fetch_sub(&whole->references, 1) != 1)
        return;
    gw_engine *engine = layer->engine;
    discard_indexes(layer, true);
    for (size_t i = 0; i < MOST_INDEXES; i++)
        gwi_mutex_destroy(&whole->slots[i].building);
    gwi_mutex_destroy(&whole->working);
    gwi_layer_release(whole->model);
    gwi_patch_end(whole->patch);
    gwi_snapshot_release(&whole->shown);
    gwi_snapshot_release(&whole->wanted);
    gwi_link_set_release(layer->link_set);
    if (gwi_is_excerpt(layer)) {
        give_blank_back(layer);
    } else {
        drop_entries(layer);
        gwi_free(layer->cells);
    }
    gwi_free(layer);
    gwi_engine_release(engine);
}

gwi_layer_standing *gwi_standing_of(gwi_layer *layer) {
    return &whole_of(layer)->standing;
}

void gwi_layer_note_enriched(gwi_layer *layer) {
    atomic_store(&gwi_standing_of(layer)->enriched,
                 atomic_fetch_add(&layer->engine->lasting_indexes, 1) + 1);
}

// ---- Getting ready

static void copy_all_but_cells(whole_layer *whole) {
    gwi_layer *layer = &whole->layer;
    whole_layer *model = whole_of(whole->model);
    layer->scale.unit = model->layer.scale.unit;
    layer->census = model->layer.census;
    memcpy(layer->wrap_moves, model->layer.wrap_moves, gwi_border_length(layer));
    layer->link_set = gwi_link_set_retain(model->layer.link_set);
    whole->shown = gwi_snapshot_retain(model->shown);
    for (size_t i = 0; i < MOST_INDEXES; i++) {
        const gwi_index_kind *kind = atomic_load(&model->slots[i].kind);
        void *index = kind ? atomic_load(&model->slots[i].index) : NULL;
        atomic_store(&whole->slots[i].kind, kind);
        if (index && kind->copy)
            atomic_store(&whole->slots[i].index, kind->copy(layer, index));
    }
    gwi_layer_release(whole->model);
    whole->model = NULL;
}

// Copies the next slice of rows from a layer. That may be this one itself, for its entries alone.
// Returns whether they were the last.
static bool copy_rows(whole_layer *whole, const gwi_layer *from, size_t cells) {
    const gwi_layer *layer = &whole->layer;
    const size_t pitch = (size_t)layer->pitch, first = (size_t)whole->copied_rows * pitch;
    const size_t rows = GWI_MIN(2 * cells / pitch + 1, (size_t)(layer->rows - whole->copied_rows));
    const size_t count = rows * pitch;
    GWI_COUNT_WORK(count / 4);
    if (from != layer)
        gwi_parallel_copy(layer->engine, layer->cells + first, from->cells + first,
                          count * sizeof(gwi_cell));
    if (from != layer && layer->scale.fine)
        gwi_parallel_copy(layer->engine, gwi_weights_after(layer, layer->cells) + first,
                          gwi_weights_after(layer, from->cells) + first, count * sizeof(float));
    if (from != layer && layer->kind.step_costs)
        gwi_parallel_copy(layer->engine,
                          gwi_step_costs_after(layer, layer->cells) + GWI_DIRECTIONS * first,
                          gwi_step_costs_after(layer, from->cells) + GWI_DIRECTIONS * first,
                          GWI_DIRECTIONS * count * sizeof(float));
    if (gwi_has_one_way_steps(layer))
        gwi_parallel_copy(layer->engine, layer->entries + first,
                          (from == layer ? from->cells : from->entries) + first,
                          count * sizeof(gwi_cell));
    whole->copied_rows += (int32_t)rows;
    return whole->copied_rows == layer->rows;
}

// Gives the layer entries of its own if it has none. They are still to be filled.
static gw_status add_entries(whole_layer *whole) {
    gwi_layer *layer = &whole->layer;
    if (gwi_has_one_way_steps(layer))
        return GW_OK;
    gwi_cell *entries = gwi_alloc(layer->engine->allocator, gwi_layer_area(layer), sizeof *entries);
    if (!entries)
        return GW_OUT_OF_MEMORY;
    layer->entries = entries;
    whole->copied_rows = 0;
    return GW_OK;
}

static gw_status copy_slice(whole_layer *whole, size_t cells) {
    GWI_ASSERT(atomic_load(&whole_of(whole->model)->ready));
    if (gwi_has_one_way_steps(whole->model))
        GWI_TRY(add_entries(whole));
    if (copy_rows(whole, whole->model, cells))
        copy_all_but_cells(whole);
    return GW_OK;
}

const gwi_tile_changes *gwi_layer_tile_changes(const gwi_layer *layer) {
    return gwi_patch_tile_changes(whole_of(layer)->patch);
}

// An index that survives edits must survive a change of the layer's unit too.
static void tell_indexes(whole_layer *whole) {
    const gwi_rects *changed = gwi_patch_changes(whole->patch);
    if (changed)
        discard_indexes(&whole->layer, false);
    for (index_slot *slot = whole->slots; changed && slot < whole->slots + MOST_INDEXES; slot++) {
        void *index = atomic_load(&slot->index);
        if (index)
            atomic_load(&slot->kind)->update(&whole->layer, index, changed);
    }
}

// A layer that was aimed again in the middle of a patch finishes that one first.
static gw_status patch_slice(whole_layer *whole, size_t cells) {
    gwi_layer *layer = &whole->layer;
    GWI_ASSERT(!whole->model && !atomic_load(&whole->ready));
    if (!whole->patch) {
        // The entries must be there before the first one-way step is derived.
        const bool one_way = gwi_may_be_one_way(&layer->kind, whole->wanted.weights);
        if (one_way)
            GWI_TRY(add_entries(whole));
        if (one_way && whole->shown.weights && whole->copied_rows < layer->rows &&
            !copy_rows(whole, layer, cells))
            return GW_OK;
        GWI_TRY(gwi_patch_begin(layer, whole->shown, whole->wanted, &whole->patch));
        if (!one_way)
            drop_entries(layer);
        whole->copied_rows = layer->rows;
        layer->scale.unit = whole->wanted_scale.unit;
        layer->scale.range = whole->wanted_scale.range;
        layer->scale.dearest_link = whole->wanted_scale.dearest_link;
        gwi_snapshot_release(&whole->shown);
        whole->shown = gwi_snapshot_retain(whole->wanted);
    }
    bool done = false;
    GWI_TRY(gwi_patch_advance(whole->patch, cells, &done));
    if (!done)
        return GW_OK;
    tell_indexes(whole);
    gwi_patch_end(whole->patch);
    whole->patch = NULL;
    atomic_store(&whole->ready, gwi_same_snapshot(whole->shown, whole->wanted));
    return GW_OK;
}

// Does one slice, or gives a model that must be made ready first. The lock must be held.
static gw_status work(whole_layer *whole, size_t cells, gwi_layer **unready) {
    if (atomic_load(&whole->ready))
        return GW_OK;
    if (!whole->model)
        return patch_slice(whole, cells);
    if (atomic_load(&whole_of(whole->model)->ready))
        return copy_slice(whole, cells);
    *unready = gwi_layer_retain(whole->model);
    return GW_OK;
}

gw_status gwi_layer_make_ready(gwi_layer *layer, const gwi_pace *pace) {
    whole_layer *whole = whole_of(layer);
    for (bool first = true; !atomic_load(&whole->ready); first = false) {
        if (!first)
            GWI_TRY(gwi_pace_check(pace));
        if (!gwi_pace_lock(pace, &whole->working))
            continue;
        gwi_layer *unready = NULL;
        gw_status status = work(whole, gwi_slice_cells(pace, layer->engine->pool), &unready);
        gwi_unlock(&whole->working);
        if (unready)
            status = gwi_layer_make_ready(unready, pace);
        gwi_layer_release(unready);
        GWI_TRY(status);
    }
    return GW_OK;
}

// ---- Indexes

static index_slot *find_slot(gwi_layer *layer, const gwi_index_kind *kind) {
    index_slot *slots = whole_of(layer)->slots;
    for (index_slot *slot = slots; slot < slots + MOST_INDEXES; slot++) {
        const gwi_index_kind *held = atomic_load(&slot->kind);
        if (held == kind || !held)
            return held ? slot : NULL;
    }
    return NULL;
}

void *gwi_layer_peek_index(gwi_layer *layer, const gwi_index_kind *kind) {
    index_slot *slot = find_slot(layer, kind);
    return slot ? atomic_load(&slot->index) : NULL;
}

bool gwi_layer_is_building(gwi_layer *layer, const gwi_index_kind *kind) {
    index_slot *slot = find_slot(layer, kind);
    return slot && atomic_load(&slot->busy);
}

static gw_status fill_slot(gwi_layer *layer, index_slot *slot, void *context, void **index) {
    *index = atomic_load(&slot->index);
    if (*index)
        return GW_OK;
    atomic_store(&slot->busy, true);
    *index = slot->draft;
    const gw_status status = atomic_load(&slot->kind)->build(layer, context, index);
    slot->draft = status == GWI_PAUSED ? *index : NULL;
    if (status == GW_OK)
        atomic_store(&slot->index, *index);
    atomic_store(&slot->busy, false);
    return status;
}

gw_status gwi_layer_index(gwi_layer *layer, const gwi_index_kind *kind, void *context,
                          void **index) {
    GWI_ASSERT(!kind->update == !kind->copy);
    *index = gwi_layer_peek_index(layer, kind);
    if (*index)
        return GW_OK;
    for (size_t i = 0; i < MOST_INDEXES; i++) {
        index_slot *slot = &whole_of(layer)->slots[i];
        const gwi_index_kind *held = NULL;
        if (!atomic_compare_exchange_strong(&slot->kind, &held, kind) && held != kind)
            continue;
        gwi_lock(&slot->building);
        const gw_status status = fill_slot(layer, slot, context, index);
        gwi_unlock(&slot->building);
        return status;
    }
    return gwi_fail(GW_UNSUPPORTED, "a map holds at most %d kinds of index", MOST_INDEXES);
}

#include "layer_pool.h"

#include "engine/core/status.h"

enum {
    MOST_KINDS = 16,
    MOST_COPIES = 4, // Of one kind.
    // A copy is dropped once the others have been patched this many times without it.
    MOST_PATCHES_MISSED = 256,
    // An excerpt takes about as long as this many more cells would, and has at most this share of a
    // map's. A whole layer is worth this many times more of them if another must be dropped for it.
    CELLS_PER_EXCERPT = 2048,
    EXCERPTS_PER_MAP = 8,
    COST_OF_DROPPING = 4
};

typedef struct layer_copy {
    gwi_layer *layer; // Null for a free place.
    uint64_t last_use;
    uint32_t patches_missed;
} layer_copy;

typedef struct kind_entry {
    layer_copy copies[MOST_COPIES];
    uint64_t last_use;
} kind_entry;

struct gwi_layer_pool {
    atomic_size_t references;
    gwi_mutex lock; // Guards what follows.
    uint64_t uses;
    uint64_t excerpt_cells; // Since a short search last built a whole layer.
    kind_entry kinds[MOST_KINDS];
};

// Freeing a layer takes time, so it waits until the lock is let go.
typedef struct dropped_layers {
    gwi_layer *items[MOST_COPIES];
    size_t count;
} dropped_layers;

#define EACH_COPY(entry)                                                                           \
    for (layer_copy *copy = (entry)->copies; copy < (entry)->copies + MOST_COPIES; copy++)

static void drop(layer_copy *copy, dropped_layers *dropped) {
    if (!copy->layer)
        return;
    atomic_store(&gwi_standing_of(copy->layer)->dropped.raised, true);
    dropped->items[dropped->count++] = copy->layer;
    *copy = (layer_copy){0};
}

static void release_dropped(const dropped_layers *dropped) {
    for (size_t i = 0; i < dropped->count; i++)
        gwi_layer_release(dropped->items[i]);
}

gw_status gwi_layer_pool_create(gwi_allocator *allocator, gwi_layer_pool **pool) {
    *pool = gwi_alloc(allocator, 1, sizeof **pool);
    if (!*pool)
        return GW_OUT_OF_MEMORY;
    **pool = (gwi_layer_pool){.references = 1, .lock = GWI_MUTEX_INITIALISER};
    return GW_OK;
}

gwi_layer_pool *gwi_layer_pool_retain(gwi_layer_pool *pool) {
    atomic_fetch_add(&pool->references, 1);
    return pool;
}

void gwi_layer_pool_release(gwi_layer_pool *pool) {
    if (!pool || atomic_fetch_sub(&pool->references, 1) != 1)
        return;
    for (kind_entry *entry = pool->kinds; entry < pool->kinds + MOST_KINDS; entry++) {
        dropped_layers dropped = {0};
        EACH_COPY(entry) drop(copy, &dropped);
        release_dropped(&dropped);
    }
    gwi_mutex_destroy(&pool->lock);
    gwi_free(pool);
}

// ---- Choosing

static layer_copy *latest_copy(kind_entry *entry) {
    layer_copy *latest = entry->copies;
    EACH_COPY(entry) latest = copy->last_use > latest->last_use ? copy : latest;
    return latest;
}

// The entry of that kind, or else the one that has gone longest unused.
static kind_entry *entry_for(gwi_layer_pool *pool, const gwi_layer_kind *kind, bool fine,
                             bool *found) {
    kind_entry *oldest = pool->kinds;
    for (kind_entry *entry = pool->kinds; entry < pool->kinds + MOST_KINDS; entry++) {
        const gwi_layer *layer = entry->last_use ? latest_copy(entry)->layer : NULL;
        *found = layer && layer->scale.fine == fine && gwi_same_kind(&layer->kind, kind);
        if (*found)
            return entry;
        oldest = entry->last_use < oldest->last_use ? entry : oldest;
    }
    return oldest;
}

static uint64_t enrichment(const layer_copy *copy) {
    return copy->layer ? atomic_load(&gwi_standing_of(copy->layer)->enriched) : 0;
}

// Patching the copy that has the indexes is quicker than building them on another.
static void drop_poorer_copies(kind_entry *entry, dropped_layers *dropped) {
    uint64_t richest = 0;
    EACH_COPY(entry) richest = GWI_MAX(richest, enrichment(copy));
    EACH_COPY(entry) {
        if (enrichment(copy) < richest)
            drop(copy, dropped);
    }
}

// Queries with occupied cells keep to copies of their own, so that those without do not undo them.
static layer_copy *idle_copy(kind_entry *entry, bool occupied) {
    layer_copy *best = NULL;
    EACH_COPY(entry) {
        if (copy->layer && !gwi_layer_is_shared(copy->layer) &&
            (gwi_layer_snapshot(copy->layer).occupied != NULL) == occupied &&
            (!best || copy->last_use > best->last_use))
            best = copy;
    }
    return best;
}

static gw_status add_copy(kind_entry *entry, const gwi_layer_kind *kind, gwi_scale scale,
                          gwi_snapshot snapshot, dropped_layers *dropped, layer_copy **added) {
    gwi_layer *layer = NULL;
    GWI_TRY(gwi_layer_create(kind, scale, snapshot, latest_copy(entry)->layer, NULL, &layer));
    layer_copy *oldest = entry->copies;
    EACH_COPY(entry) oldest = copy->last_use < oldest->last_use ? copy : oldest;
    drop(oldest, dropped);
    oldest->layer = layer;
    *added = oldest;
    return GW_OK;
}

static void note_patch(kind_entry *entry, const layer_copy *patched, gwi_snapshot snapshot,
                       dropped_layers *dropped) {
    EACH_COPY(entry) {
        if (!copy->layer || copy == patched)
            continue;
        const gwi_snapshot theirs = gwi_layer_snapshot(copy->layer);
        if (theirs.weights->version < snapshot.weights->version ||
            (theirs.occupied && snapshot.occupied))
            atomic_store(&gwi_standing_of(copy->layer)->outdated.raised, true);
        if (!theirs.occupied == !snapshot.occupied && ++copy->patches_missed > MOST_PATCHES_MISSED)
            drop(copy, dropped);
    }
}

static gw_status take(gwi_layer_pool *pool, kind_entry *entry, const gwi_layer_kind *kind,
                      gwi_scale scale, gwi_snapshot snapshot, dropped_layers *dropped,
                      gwi_layer **layer) {
    drop_poorer_copies(entry, dropped);
    layer_copy *chosen = NULL;
    EACH_COPY(entry) {
        if (copy->layer && gwi_same_snapshot(gwi_layer_snapshot(copy->layer), snapshot))
            chosen = copy;
    }
    if (!chosen) {
        chosen = idle_copy(entry, snapshot.occupied != NULL);
        if (chosen)
            gwi_layer_aim(chosen->layer, scale, snapshot);
        else
            GWI_TRY(add_copy(entry, kind, scale, snapshot, dropped, &chosen));
        note_patch(entry, chosen, snapshot, dropped);
    }
    GWI_ASSERT(gwi_same_snapshot(gwi_layer_snapshot(chosen->layer), snapshot));
    chosen->patches_missed = 0;
    entry->last_use = chosen->last_use = ++pool->uses;
    *layer = gwi_layer_retain(chosen->layer);
    return GW_OK;
}

// ---- Excerpts

static bool starts_a_link(const gwi_weights *weights, gw_rect cells) {
    for (int32_t y = cells.y & -GWI_BAND_ROWS; y < cells.y + cells.height; y += GWI_BAND_ROWS) {
        const gwi_edges *edges = weights->bands[y / GWI_BAND_ROWS].edges;
        for (size_t i = 0; i < gwi_link_count(edges); i++)
            if (gwi_rect_holds(cells, edges->links[i].from))
                return true;
    }
    return false;
}

// Whether to make an excerpt, in place of a layer that would take that entry. It widens the cells
// to whole tiles of the map.
static bool chooses_excerpt(gwi_layer_pool *pool, const kind_entry *entry, gw_wrap wrap,
                            const gwi_weights *weights, gw_rect *cells) {
    const gw_rect map = {0, 0, weights->width, weights->height};
    const gw_rect near = gwi_rect_grow(*cells, 0, 0, map);
    if (!cells->width || ((wrap & GW_WRAP_X) && near.width < cells->width) ||
        ((wrap & GW_WRAP_Y) && near.height < cells->height))
        return false;
    const gw_point corner = {near.x & -GWI_SMALL_TILE, near.y & -GWI_SMALL_TILE};
    *cells =
        gwi_rect_grow((gw_rect){corner.x, corner.y,
                                gwi_small_tiles(near.x + near.width - corner.x) * GWI_SMALL_TILE,
                                gwi_small_tiles(near.y + near.height - corner.y) * GWI_SMALL_TILE},
                      0, 0, map);
    const uint64_t area = (uint64_t)map.width * (uint64_t)map.height;
    const uint64_t price = (uint64_t)cells->width * (uint64_t)cells->height + CELLS_PER_EXCERPT;
    if (price * EXCERPTS_PER_MAP > area || starts_a_link(weights, near))
        return false;
    pool->excerpt_cells += price;
    if (pool->excerpt_cells > area * (entry->last_use ? COST_OF_DROPPING : 1))
        pool->excerpt_cells = 0;
    return pool->excerpt_cells > 0;
}

gw_status gwi_take_layer(gwi_layer_pool *pool, const gwi_layer_kind *kind, gwi_snapshot snapshot,
                         gw_rect near, const gwi_pace *pace, gwi_layer **layer) {
    // A table's scale may depend on which bytes the map holds.
    if (kind->table && pace && pace->deadline > 0)
        GWI_TRY(gwi_weights_list_bytes(snapshot.weights, pace));
    gwi_scale scale;
    GWI_TRY(gwi_choose_scale(kind, snapshot.weights, &scale));
    dropped_layers dropped = {0};
    bool found = false;
    gwi_lock(&pool->lock);
    kind_entry *entry = entry_for(pool, kind, scale.fine, &found);
    if (!found && chooses_excerpt(pool, entry, kind->wrap, snapshot.weights, &near)) {
        gwi_unlock(&pool->lock);
        return gwi_layer_create(kind, scale, snapshot, NULL, &near, layer);
    }
    if (!found)
        EACH_COPY(entry) drop(copy, &dropped);
    const gw_status status = take(pool, entry, kind, scale, snapshot, &dropped, layer);
    gwi_unlock(&pool->lock);
    release_dropped(&dropped);
    return status;
}

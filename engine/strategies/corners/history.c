#include "history.h"

#include "engine/core/engine_state.h"

// Queries are not counted past this, so that threads do not keep writing to one place.
enum { MANY_QUERIES = 256 };

// With more than this share of the map changed, building the graph on all the threads is quicker.
static const double MOST_CHANGED = 0.25;

typedef struct history {
    gwi_mutex lock;           // Guards the next two.
    gwi_stored_index *latest; // Its graph's cells are no longer to be read.
    gwi_rects changed;
    // The corners that searches have expanded, less what the landmarks' upkeep has spent.
    _Atomic uint64_t credit;
    _Atomic uint64_t queries; // Since the last repair.
    atomic_uint turn;         // See gwi_landmark_upkeep.
} history;

static gw_status begin_history(gwi_layer *layer, void *context, void **index) {
    (void)context;
    history *past = gwi_alloc_zeroed(layer->engine->allocator, 1, sizeof *past);
    if (!past)
        return GW_OUT_OF_MEMORY;
    gwi_mutex_init(&past->lock);
    *index = past;
    return GW_OK;
}

static void destroy(gw_engine *engine, void *index) {
    history *past = index;
    gwi_corners_release(engine, past->latest);
    gwi_mutex_destroy(&past->lock);
    gwi_free(past);
}

static double area_of(const gwi_rects *rects) {
    double area = 0;
    for (size_t i = 0; i < rects->count; i++)
        area += (double)rects->items[i].width * rects->items[i].height;
    return area;
}

// A small map is always repaired, since an edit of one block is a large share of it.
static void note_edit(gwi_layer *layer, void *index, const gwi_rects *changed) {
    history *past = index;
    for (size_t i = 0; i < changed->count; i++)
        gwi_rects_add(&past->changed, changed->items[i]);
    if (area_of(&past->changed) > MOST_CHANGED * (double)gwi_layer_area(layer) + 4096) {
        gwi_corners_release(layer->engine, past->latest);
        past->latest = NULL;
    }
}

// Gives the latest index, to be released, or null.
static gwi_stored_index *hold_latest(history *past, gwi_rects *changed) {
    gwi_lock(&past->lock);
    gwi_stored_index *latest = gwi_corners_retain(past->latest);
    *changed = past->changed;
    gwi_unlock(&past->lock);
    return latest;
}

static void *copy_for(gwi_layer *clone, void *index) {
    history *original = index;
    void *made = NULL;
    if (begin_history(clone, NULL, &made) != GW_OK)
        return NULL;
    history *copy = made;
    copy->latest = hold_latest(original, &copy->changed);
    gwi_store_relaxed(&copy->credit, gwi_load_relaxed(&original->credit));
    gwi_store_relaxed(&copy->queries, gwi_load_relaxed(&original->queries));
    gwi_store_relaxed(&copy->turn, gwi_load_relaxed(&original->turn));
    return copy;
}

static const gwi_index_kind history_kind = {
    .build = begin_history, .destroy = destroy, .update = note_edit, .copy = copy_for};

gw_status gwi_keep_corner_index(gwi_layer *layer, gwi_stored_index *stored) {
    void *index = NULL;
    const gw_status status = gwi_layer_index(layer, &history_kind, NULL, &index);
    if (status != GW_OK)
        return status;
    history *past = index;
    gwi_lock(&past->lock);
    gwi_stored_index *replaced = past->latest;
    past->latest = gwi_corners_retain(stored);
    past->changed.count = 0;
    gwi_unlock(&past->lock);
    if (!replaced || (stored->base && !replaced->index.landmarks))
        gwi_layer_note_enriched(layer);
    gwi_corners_release(layer->engine, replaced);
    return GW_OK;
}

gwi_repair_source gwi_take_repair_source(gwi_layer *layer) {
    history *past = gwi_layer_peek_index(layer, &history_kind);
    gwi_repair_source source = {0};
    if (past)
        source.latest = hold_latest(past, &source.changed);
    if (source.latest)
        source.upkeep =
            (gwi_landmark_upkeep){atomic_exchange(&past->credit, 0), gwi_load_relaxed(&past->turn)};
    return source;
}

void gwi_return_landmark_upkeep(gwi_layer *layer, gwi_landmark_upkeep upkeep) {
    history *past = gwi_layer_peek_index(layer, &history_kind);
    atomic_fetch_add(&past->credit, upkeep.credit);
    gwi_store_relaxed(&past->turn, upkeep.turn);
    gwi_store_relaxed(&past->queries, 0);
}

// Threads may lose each other's updates, which is harmless.
void gwi_note_corner_work(gwi_layer *layer, uint64_t queries, uint64_t expanded) {
    history *past = gwi_layer_peek_index(layer, &history_kind);
    if (past && expanded)
        gwi_store_relaxed(&past->credit, gwi_load_relaxed(&past->credit) + expanded);
    if (past && gwi_load_relaxed(&past->queries) < MANY_QUERIES)
        gwi_store_relaxed(&past->queries, gwi_load_relaxed(&past->queries) + queries);
}

gwi_repair_outlook gwi_corner_repair_outlook(gwi_layer *layer) {
    history *past = gwi_layer_peek_index(layer, &history_kind);
    gwi_repair_outlook outlook = {0};
    if (!past)
        return outlook;
    gwi_lock(&past->lock);
    if (past->latest) {
        const gwi_corner_index *index = &past->latest->index;
        outlook = (gwi_repair_outlook){.possible = true,
                                       .has_landmarks = index->landmarks != NULL,
                                       .changed_cells = area_of(&past->changed),
                                       .queries = (double)gwi_load_relaxed(&past->queries),
                                       .degree = index->edge_count / (index->graph.count + 1.0)};
    }
    gwi_unlock(&past->lock);
    return outlook;
}

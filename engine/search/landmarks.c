#include "landmarks.h"

#include "engine/core/status.h"
#include "engine/device/transfer.h"
#include "engine/map/layer_cache.h"
#include "engine/map/nearest.h"
#include "engine/map/regions.h"
#include "engine/platform/clock.h"
#include "solve.h"
#include "tile_search.h"

#include <math.h>

enum {
    MOST_BYTES_PER_CELL = 32,
    FEWEST_LANDMARKS = 4,
    POINTS = GWI_MOST_GRID_LANDMARKS / 2, // Each has a table of both kinds.
    MOST_REGIONS = 8,                     // That have a source of each table. The largest do.
    SAMPLES_ACROSS = 32,
};

// ---- Tables

// Layers share a table until one of them must change it.
typedef struct table {
    atomic_size_t references;
    uint32_t *rims;
    gwi_mutex uploading; // Guards what follows.
    uint32_t *device_rims;
    size_t first_unsent, end_unsent;
} table;

static size_t table_length(const gwi_layer *layer) {
    return (size_t)gwi_small_tiles(layer->width) * (size_t)gwi_small_tiles(layer->height) * GWI_RIM;
}

static size_t table_bytes(const gwi_layer *layer) {
    return table_length(layer) * sizeof(uint32_t);
}

static void release_table(gw_engine *engine, table *own) {
    if (!own || atomic_fetch_sub(&own->references, 1) != 1)
        return;
    gwi_device_free(engine->device, own->device_rims);
    gwi_mutex_destroy(&own->uploading);
    gwi_free(own);
}

// Gives the layer a table that it alone holds, with the old one's potentials if `keep`.
static gw_status own_table(const gwi_layer *layer, table **own, bool keep) {
    if (*own && atomic_load(&(*own)->references) == 1)
        return GW_OK;
    table *made =
        gwi_alloc(layer->engine->heap, 1, sizeof *made + GWI_CACHE_LINE + table_bytes(layer));
    if (!made)
        return GW_OUT_OF_MEMORY;
    *made = (table){1, gwi_align_to_line(made + 1), .uploading = GWI_MUTEX_INITIALISER};
    if (keep && *own)
        memcpy(made->rims, (*own)->rims, table_bytes(layer));
    release_table(layer->engine, *own);
    *own = made;
    return GW_OK;
}

// The table's lock must be held.
static gw_status upload(const gwi_layer *layer, table *own) {
    gwi_device *device = layer->engine->device;
    if (!own->device_rims) {
        GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, table_bytes(layer),
                                 (void **)&own->device_rims));
        own->first_unsent = 0;
        own->end_unsent = table_length(layer);
    }
    if (own->first_unsent >= own->end_unsent)
        return GW_OK;
    gwi_stream *stream = NULL;
    GWI_TRY(gwi_stream_acquire(device, &stream));
    const gw_status status = gwi_upload(layer->engine, stream, own->device_rims + own->first_unsent,
                                        own->rims + own->first_unsent,
                                        (own->end_unsent - own->first_unsent) * sizeof(uint32_t));

    gwi_stream_release(stream);
    if (status == GW_OK) {
        own->first_unsent = table_length(layer);
        own->end_unsent = 0;
    }
    return status;
}

// ---- The index

typedef struct landmark {
    table *potentials; // Null until it is first built.
    gwi_rects changed; // The cells that it has not been repaired for.
    // Potentials never rise, so each edit that raises a cost leaves the bounds a little weaker.
    size_t edited_cells; // Since it was built.
} landmark;

typedef struct landmark_set {
    int count;
    atomic_uint ready;   // A bit for each landmark. Searches read those, and touch no others.
    gwi_mutex repairing; // Guards the landmarks that are not ready, and what follows.
    int64_t credit;      // Visits that searches have offered for repairs, less those spent.
    int next;            // The landmark whose turn it is.
    landmark items[GWI_MOST_GRID_LANDMARKS];
} landmark_set;

int gwi_landmarks_planned(const gwi_layer *layer) {
    const uint64_t bytes =
        GWI_MIN((uint64_t)layer->width * (uint64_t)layer->height * MOST_BYTES_PER_CELL,
                layer->engine->options.index_budget);
    const uint64_t count = GWI_MIN(bytes / table_bytes(layer), GWI_MOST_GRID_LANDMARKS);
    return count < FEWEST_LANDMARKS ? 0 : (int)count;
}

size_t gwi_landmark_bytes(const gwi_layer *layer) {
    return (size_t)gwi_landmarks_planned(layer) * table_bytes(layer);
}

static gw_status create_set(gwi_layer *layer, void *context, void **index) {
    (void)context;
    landmark_set *set = gwi_alloc_zeroed(layer->engine->heap, 1, sizeof *set);
    if (!set)
        return GW_OUT_OF_MEMORY;
    set->count = gwi_landmarks_planned(layer);
    gwi_mutex_init(&set->repairing);
    *index = set;
    return GW_OK;
}

static void destroy_set(gw_engine *engine, void *index) {
    landmark_set *set = index;
    for (int k = 0; k < set->count; k++)
        release_table(engine, set->items[k].potentials);
    gwi_mutex_destroy(&set->repairing);
    gwi_free(set);
}

static void note_edit(gwi_layer *layer, void *index, const gwi_rects *changed) {
    (void)layer;
    landmark_set *set = index;
    atomic_store(&set->ready, 0);
    for (landmark *own = set->items; own < set->items + set->count; own++)
        for (const gw_rect *rect = changed->items; rect < changed->items + changed->count; rect++) {
            gwi_rects_add(&own->changed, *rect);
            own->edited_cells =
                gwi_size_sum(own->edited_cells, (size_t)rect->width * (size_t)rect->height);
        }
}

static void *copy_set(gwi_layer *clone, void *index) {
    landmark_set *from = index;
    void *made = NULL;
    if (create_set(clone, NULL, &made) != GW_OK)
        return NULL;
    landmark_set *to = made;
    gwi_lock(&from->repairing);
    for (int k = 0; k < from->count; k++) {
        to->items[k] = from->items[k];
        if (to->items[k].potentials)
            atomic_fetch_add(&to->items[k].potentials->references, 1);
    }
    to->credit = from->credit;
    to->next = from->next;
    gwi_unlock(&from->repairing);
    return to;
}

static const gwi_index_kind landmarks_kind = {create_set, destroy_set, note_edit, copy_set};

int gwi_landmarks_built(gwi_layer *layer) {
    const landmark_set *set = gwi_layer_peek_index(layer, &landmarks_kind);
    return set ? set->count : 0;
}

// ---- Building and repairing

typedef struct repair_round {
    const gwi_setup *setup;
    landmark_set *set;
    int members[GWI_MOST_GRID_LANDMARKS];
    gw_point regions[MOST_REGIONS]; // A cell of each of the largest, if a member is to be built.
    size_t region_count;
    _Atomic uint64_t visits;
} repair_round;

// A region's share of some evenly spread cells stands for its size. One with under a fiftieth of
// the open samples is small enough to search unaided.
static gw_status find_large_regions(repair_round *round) {
    gwi_layer *layer = round->setup->layer;
    const gwi_regions *labels = NULL;
    GWI_TRY(gwi_layer_label(layer, &labels));
    struct {
        gw_point cell;
        uint32_t region, samples;
    } found[SAMPLES_ACROSS * SAMPLES_ACROSS];
    size_t count = 0, open = 0;
    for (int32_t i = 0; i < SAMPLES_ACROSS * SAMPLES_ACROSS; i++) {
        // Each sample is shifted within its square, or they might all land on a regular wall.
        const int32_t x = i % SAMPLES_ACROSS * SAMPLES_ACROSS + i / SAMPLES_ACROSS;
        const gw_point cell = {x * layer->width / (SAMPLES_ACROSS * SAMPLES_ACROSS),
                               i * layer->height / (SAMPLES_ACROSS * SAMPLES_ACROSS)};
        if (!gwi_layer_cell(layer, cell))
            continue;
        found[count].cell = cell;
        found[count].region = gwi_region_of(labels, cell);
        found[count].samples = 0;
        size_t same = 0;
        while (found[same].region != found[count].region)
            same++;
        found[same].samples++;
        count += same == count;
        open++;
    }
    for (round->region_count = 0; round->region_count < GWI_MIN(count, MOST_REGIONS);) {
        size_t largest = 0;
        for (size_t i = 1; i < count; i++)
            largest = found[i].samples > found[largest].samples ? i : largest;
        if ((size_t)found[largest].samples * 50 < open)
            break;
        found[largest].samples = 0;
        round->regions[round->region_count++] = found[largest].cell;
    }
    return GW_OK;
}

// Landmarks are spread round the border, since a landmark serves best when it lies beyond
// either end. Their numbers are bit-reversed, so that any run of them is spread evenly too.
static gw_point ideal_landmark(const gwi_layer *layer, int number) {
    int reversed = 0;
    for (int bit = 1; bit < POINTS; bit *= 2)
        reversed = 2 * reversed + ((number & bit) != 0);
    const int32_t right = layer->width - 1, bottom = layer->height - 1;
    const int32_t along = 2 * (right + bottom) * reversed / POINTS;
    const int32_t half = along % GWI_MAX(right + bottom, 1);
    const gw_point point = {GWI_MIN(half, right), GWI_MAX(half - right, 0)};
    return along == half ? point : (gw_point){right - point.x, bottom - point.y};
}

static gw_status find_sources(const repair_round *round, int number, gw_point *sources) {
    gwi_layer *layer = round->setup->layer;
    const gw_point ideal = ideal_landmark(layer, number / 2);
    gwi_points nearest = {.heap = layer->engine->heap};
    gw_status status = GW_OK;
    for (size_t i = 0; i < round->region_count && status == GW_OK; i++) {
        status = gwi_nearest_reachable(layer, round->regions[i], &ideal, 1, &nearest);
        if (status == GW_OK)
            sources[i] = nearest.items[0];
    }
    gwi_free(nearest.items);
    return status;
}

// The limits differ, so that the landmarks do not all fall due after the same edit.
static bool needs_building(const gwi_layer *layer, const landmark_set *set, int number) {
    const double share = 0.5 * (1 + (double)number / set->count);
    return !set->items[number].potentials ||
           (double)set->items[number].edited_cells > share * layer->width * layer->height;
}

// Lowers a table's potentials until none is too high, starting from the task's sources and from
// the changed cells.
static gw_status lower_potentials(const gwi_task *task, const gwi_rects *changed, table *own) {
    gwi_tile_search *search = NULL;
    GWI_TRY(gwi_tile_search_open(task, own->rims, &search));
    gw_status status = GW_OK;
    for (size_t i = 0; i < changed->count && status == GW_OK; i++)
        status = gwi_tile_search_wake(search, changed->items[i]);
    for (bool done = false; !done && status == GW_OK;) {
        status = gwi_check_cancelled(task->setup);
        if (status == GW_OK)
            status = gwi_tile_search_run(search, gwi_full_budget(task->setup), &done);
    }
    const size_t row = (size_t)search->store.across * GWI_RIM;
    const int32_t end_row = GWI_MIN(search->last_row + 1, search->store.down);
    own->first_unsent =
        GWI_MIN(own->first_unsent, (size_t)GWI_MIN(GWI_MAX(search->first_row, 0), end_row) * row);
    own->end_unsent = GWI_MAX(own->end_unsent, (size_t)end_row * row);
    gwi_tile_search_close(search);
    return status;
}

static gw_status repair_member(void *context, size_t member, size_t worker) {
    (void)worker;
    repair_round *round = context;
    const int number = round->members[member];
    landmark *own = &round->set->items[number];
    gwi_setup setup = *round->setup;
    setup.limit = GWI_NO_COST;
    const bool afresh = needs_building(setup.layer, round->set, number);
    gw_point sources[MOST_REGIONS];
    gw_report work = {0};
    const gwi_task task = {&setup,          sources, afresh ? round->region_count : 0, NULL, 0,
                           number % 2 == 0, &work};
    if (afresh)
        GWI_TRY(find_sources(round, number, sources));
    GWI_TRY(own_table(setup.layer, &own->potentials, !afresh));
    if (afresh) {
        memset(own->potentials->rims, GWI_NO_COST_BYTE, table_bytes(setup.layer));
        own->potentials->first_unsent = 0;
        own->potentials->end_unsent = table_length(setup.layer);
        own->changed.count = own->edited_cells = 0;
    }
    const gw_status status = lower_potentials(&task, &own->changed, own->potentials);
    atomic_fetch_add(&round->visits, work.steps);
    own->changed.count = 0;
    // A flood that stopped part of the way has left potentials too high along its whole frontier.
    if (status == GW_OK)
        atomic_fetch_or(&round->set->ready, 1U << number);
    else
        own->edited_cells = SIZE_MAX;
    return status;
}

// Works in rounds of a landmark for each idle thread, while there is credit. The lock must be held.
static gw_status repair(const gwi_setup *setup, landmark_set *set, uint64_t visits) {
    const size_t tiles = table_length(setup->layer) / GWI_RIM;
    set->credit = GWI_MIN(set->credit, 0) + (int64_t)GWI_MIN(visits, INT64_MAX);
    while (set->credit > 0) {
        repair_round round = {.setup = setup, .set = set};
        // A repair may be as much work as a build, and is usually far less.
        const size_t most = (uint64_t)set->credit / tiles > 2 * GWI_MOST_GRID_LANDMARKS
                                ? GWI_MOST_GRID_LANDMARKS
                                : gwi_pool_idle_helpers(setup->engine->pool) + 1;
        size_t count = 0;
        bool builds = false;
        for (int i = 0; i < set->count && count < most; i++) {
            const int number = set->next;
            set->next = (number + 1) % set->count;
            if (atomic_load(&set->ready) >> number & 1)
                continue;
            round.members[count++] = number;
            builds |= needs_building(setup->layer, set, number);
        }
        if (count == 0)
            break;
        if (builds)
            GWI_TRY(find_large_regions(&round));
        GWI_TRY(gwi_parallel(setup->engine, count, repair_member, &round));
        set->credit -= (int64_t)atomic_load(&round.visits);
    }
    return GW_OK;
}

// Null after a failure. The tables leave at least as much memory as they take to the searches.
static const uint32_t *on_device(const gwi_layer *layer, table *own) {
    gwi_lock(&own->uploading);
    const bool fits = own->device_rims ||
                      gwi_device_available(layer->engine->device) / 2 > gwi_landmark_bytes(layer);
    const uint32_t *rims = fits && upload(layer, own) == GW_OK ? own->device_rims : NULL;
    gwi_unlock(&own->uploading);
    return rims;
}

int gwi_ready_landmarks(const gwi_setup *setup, uint64_t visits, gwi_landmark_tables *tables) {
    *tables = (gwi_landmark_tables){0};
    landmark_set *set = gwi_layer_peek_index(setup->layer, &landmarks_kind);
    if (!set)
        return 0;
    if (visits > 0 && !setup->stepped && gwi_bit_count(atomic_load(&set->ready)) < set->count &&
        gwi_try_lock(&set->repairing)) {
        (void)repair(setup, set, visits);
        gwi_unlock(&set->repairing);
    }
    int count = 0;
    for (uint32_t ready = atomic_load(&set->ready); ready; ready &= ready - 1) {
        const int number = gwi_lowest_bit(ready);
        table *own = set->items[number].potentials;
        tables->items[number] =
            setup->strategy->info.needs_gpu ? on_device(setup->layer, own) : own->rims;
        count += tables->items[number] != NULL;
    }
    return count;
}

gwi_landmark_tables gwi_host_landmarks(gwi_layer *layer, const gwi_landmark_tables *ready) {
    const landmark_set *set = gwi_layer_peek_index(layer, &landmarks_kind);
    gwi_landmark_tables tables = {0};
    for (int number = 0; number < GWI_MOST_GRID_LANDMARKS; number++)
        if (ready->items[number])
            tables.items[number] = set->items[number].potentials->rims;
    return tables;
}

gw_status gwi_prepare_landmarks(const gwi_setup *setup, size_t *bytes) {
    const bool had_them = gwi_landmarks_built(setup->layer) > 0;
    const double began = gwi_now_ms();
    void *index = NULL;
    GWI_TRY(gwi_layer_index(setup->layer, &landmarks_kind, NULL, &index));
    landmark_set *set = index;
    *bytes = gwi_landmark_bytes(setup->layer);
    if (setup->gradual || set->count == 0)
        return GW_OK;
    gwi_lock(&set->repairing);
    const gw_status status = repair(setup, set, UINT64_MAX);
    gwi_unlock(&set->repairing);
    GWI_TRY(status);
    gwi_landmark_tables tables;
    (void)gwi_ready_landmarks(setup, 0, &tables);
    if (!had_them)
        gwi_log(setup->engine, GW_LOG_INFO,
                "%s built %d landmarks in %.2f ms; its index takes %.1f MB",
                setup->strategy->info.name, set->count, gwi_now_ms() - began, (double)*bytes / 1e6);
    return GW_OK;
}

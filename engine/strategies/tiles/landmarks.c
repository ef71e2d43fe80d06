#include "landmarks.h"

#include "engine/core/status.h"
#include "engine/map/layer_cache.h"
#include "engine/platform/clock.h"
#include "engine/search/solve.h"
#include "landmark_places.h"
#include "landmark_table.h"
#include "tile_search.h"

#include <math.h>

enum {
    MOST_BYTES_PER_CELL = 32,
    FEWEST_LANDMARKS = 4,
    // A table is lowered for at most this many visits at a time, or more by work that cannot be
    // interrupted. Going on again takes a visit to each tile of its frontier.
    BRIEF_SLICE = 1024,
    LONG_SLICE = 8192,
    TILES_COPIED_PER_VISIT = 16
};

// ---- The index

typedef struct landmark {
    gwi_landmark_table *table; // Null until it is first built.
    gwi_tile_set waiting;      // The tiles whose potentials may be too high.
    // Potentials never rise, so each edit that raises a cost leaves the bounds a little weaker.
    size_t edited_cells; // Since it was built.
} landmark;

typedef struct landmark_set {
    int count;
    atomic_uint ready;   // A bit for each landmark. Searches read those, and touch no others.
    atomic_int copiers;  // Threads that wait for the lock to copy the set. They go first.
    gwi_mutex repairing; // Guards the landmarks that are not ready, and what follows.
    int64_t credit;      // Visits that searches have offered for repairs, less those spent.
    int next;            // The landmark whose turn it is.
    landmark items[GWI_MOST_GRID_LANDMARKS];
    uint64_t words[];
} landmark_set;

int gwi_landmarks_planned(const gwi_layer *layer) {
    const uint64_t bytes =
        GWI_MIN((uint64_t)layer->width * (uint64_t)layer->height * MOST_BYTES_PER_CELL,
                layer->engine->options.index_budget);
    const uint64_t count =
        GWI_MIN(bytes / gwi_landmark_table_bytes(layer), GWI_MOST_GRID_LANDMARKS);
    return count < FEWEST_LANDMARKS ? 0 : (int)count;
}

size_t gwi_landmark_bytes(const gwi_layer *layer) {
    return (size_t)gwi_landmarks_planned(layer) * gwi_landmark_table_bytes(layer);
}

static gw_status create_set(gwi_layer *layer, void *context, void **index) {
    (void)context;
    const size_t count = (size_t)gwi_landmarks_planned(layer), words = gwi_tile_set_words(layer);
    landmark_set *set = gwi_alloc_zeroed(layer->engine->allocator, 1,
                                         sizeof *set + count * words * sizeof(uint64_t));
    if (!set)
        return GW_OUT_OF_MEMORY;
    set->count = (int)count;
    for (size_t k = 0; k < count; k++)
        set->items[k].waiting = (gwi_tile_set){set->words + k * words, gwi_tile_set_pitch(layer)};
    gwi_mutex_init(&set->repairing);
    *index = set;
    return GW_OK;
}

static void destroy_set(gw_engine *engine, void *index) {
    landmark_set *set = index;
    for (int k = 0; k < set->count; k++)
        gwi_release_landmark_table(engine, set->items[k].table);
    gwi_mutex_destroy(&set->repairing);
    gwi_free(set);
}

static void note_edit(gwi_layer *layer, void *index, const gwi_rects *changed) {
    (void)layer;
    landmark_set *set = index;
    for (const gw_rect *rect = changed->items; rect < changed->items + changed->count; rect++) {
        atomic_store(&set->ready, 0);
        for (landmark *own = set->items; own < set->items + set->count; own++) {
            gwi_add_tiles(own->waiting, *rect);
            own->edited_cells =
                gwi_size_sum(own->edited_cells, (size_t)rect->width * (size_t)rect->height);
        }
    }
}

static void *copy_set(gwi_layer *clone, void *index) {
    landmark_set *from = index;
    void *made = NULL;
    if (create_set(clone, NULL, &made) != GW_OK)
        return NULL;
    landmark_set *to = made;
    atomic_fetch_add(&from->copiers, 1);
    gwi_lock(&from->repairing);
    atomic_fetch_sub(&from->copiers, 1);
    for (int k = 0; k < from->count; k++) {
        to->items[k].edited_cells = from->items[k].edited_cells;
        if ((to->items[k].table = from->items[k].table))
            atomic_fetch_add(&to->items[k].table->references, 1);
    }
    memcpy(to->words, from->words,
           (size_t)from->count * gwi_tile_set_words(clone) * sizeof(uint64_t));
    atomic_store(&to->ready, atomic_load(&from->ready));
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

// One slice of work on each of some landmarks, side by side.
typedef struct repair_round {
    gwi_setup setup;
    landmark_set *set;
    int members[GWI_MOST_GRID_LANDMARKS];
    size_t count;
    uint64_t slice;
    gwi_landmark_places regions; // If a member is to be built afresh.
    _Atomic uint64_t visits;
} repair_round;

// The limits differ, so that the landmarks do not all fall due after the same edit.
static bool needs_building(const gwi_layer *layer, const landmark_set *set, int number) {
    const double share = 0.5 * (1 + (double)number / set->count);
    return !set->items[number].table ||
           (double)set->items[number].edited_cells > share * layer->width * layer->height;
}

// Moves waiting tiles into the search, but no more than it can visit.
static gw_status wake_waiting(gwi_tile_search *search, gwi_tile_set waiting, uint64_t most,
                              bool *all) {
    const size_t words = gwi_tile_set_words(search->task.setup->layer);
    for (size_t word = 0; word < words; word++)
        for (; waiting.words[word]; waiting.words[word] &= waiting.words[word] - 1) {
            if (!(*all = most-- > 0))
                return GW_OK;
            GWI_TRY(
                gwi_tile_search_wake(search, gwi_lowest_tile(waiting, word, waiting.words[word])));
        }
    return GW_OK;
}

// Lowers a table's potentials, from the task's sources and the waiting tiles, for one slice.
static gw_status lower_potentials(const gwi_task *task, landmark *own, uint64_t slice, bool *done) {
    gwi_tile_search *search = NULL;
    GWI_TRY(gwi_tile_search_open(task, &own->table->potentials, &search));
    bool all = true;
    gw_status status = wake_waiting(search, own->waiting, slice, &all);
    // A source is lost unless its tile is visited, and they come first.
    if (status == GW_OK)
        status =
            gwi_tile_search_run(search, (gwi_budget){slice + task->source_count, INFINITY}, done);
    if (!*done)
        gwi_tile_search_list_waiting(search, own->waiting);
    *done = *done && all;
    gwi_note_landmark_rows(task->setup->layer, own->table, search->first_row, search->last_row);
    gwi_tile_search_close(search);
    return status;
}

static gw_status repair_member(void *context, size_t member, size_t worker) {
    (void)worker;
    repair_round *round = context;
    gwi_layer *layer = round->setup.layer;
    const int number = round->members[member];
    landmark *own = &round->set->items[number];
    const bool afresh = needs_building(layer, round->set, number);
    gwi_landmark_places sources = afresh ? round->regions : (gwi_landmark_places){0};
    GWI_TRY(gwi_place_landmark(layer, number, &sources));
    const gwi_landmark_table *before = own->table;
    GWI_TRY(gwi_own_landmark_table(layer, &own->table, !afresh));
    gw_report work = {
        .steps = own->table == before ? 0 : gwi_small_tile_count(layer) / TILES_COPIED_PER_VISIT};
    if (afresh) {
        memset(own->waiting.words, 0, gwi_tile_set_words(layer) * sizeof(uint64_t));
        own->edited_cells = 0;
    }
    const gwi_task task = {&round->setup, sources.cells, sources.count, .backward = number % 2 == 0,
                           .report = &work};
    bool done = false;
    const gw_status status = lower_potentials(&task, own, round->slice, &done);
    atomic_fetch_add(&round->visits, work.steps);
    if (status != GW_OK) // Some waiting tiles may have been forgotten.
        own->edited_cells = SIZE_MAX;
    else if (done)
        atomic_fetch_or(&round->set->ready, 1U << number);
    return status;
}

// Takes the next landmarks that are not ready, one for each idle thread. A search that offers few
// visits passes over those that would first need a whole table filled, or the layer labelled.
static gw_status plan_round(repair_round *round, uint64_t visits) {
    gwi_layer *layer = round->setup.layer;
    landmark_set *set = round->set;
    const size_t most = gwi_pool_idle_helpers(layer->engine->pool) + 1;
    const bool may_fill = visits >= gwi_small_tile_count(layer) / TILES_COPIED_PER_VISIT;
    bool builds = false;
    for (int i = 0; i < set->count && round->count < most; i++) {
        const int number = (set->next + i) % set->count;
        if (atomic_load(&set->ready) >> number & 1)
            continue;
        const bool afresh = needs_building(layer, set, number);
        if (!may_fill && (afresh || atomic_load(&set->items[number].table->references) > 1))
            continue;
        double price = 0;
        if (afresh && !gwi_labels_are_repaid(layer, 0, &price) && price > (double)visits)
            continue;
        round->members[round->count++] = number;
        builds |= afresh;
    }
    if (builds) {
        GWI_TRY(gwi_layer_label(layer, NULL, NULL));
        round->regions = gwi_find_large_regions(layer);
    }
    return GW_OK;
}

// Does one round, and takes its visits from the credit. The lock must be held.
static gw_status repair_once(const gwi_setup *setup, landmark_set *set, uint64_t visits,
                             bool *idle) {
    const uint64_t longest = setup->pace.cancel ? BRIEF_SLICE : LONG_SLICE;
    repair_round round = {*setup, set, .slice = GWI_MIN(GWI_MAX(visits, 64), longest)};
    round.setup.limit = GWI_NO_COST;
    GWI_TRY(plan_round(&round, visits));
    *idle = round.count == 0;
    GWI_TRY(gwi_parallel(setup->engine, round.count, repair_member, &round));
    set->credit -= (int64_t)atomic_load(&round.visits);
    // One that is unfinished keeps its turn, since it is of no use until it is ready.
    for (size_t i = 0; i < round.count && atomic_load(&set->ready) >> round.members[i] & 1; i++)
        set->next = (round.members[i] + 1) % set->count;
    return GW_OK;
}

static bool is_whole(const landmark_set *set) {
    return gwi_bit_count(atomic_load(&set->ready)) == set->count;
}

// A search spends its own visits, less any that earlier searches overspent. It waits for nobody.
static void repair_for_search(const gwi_setup *setup, landmark_set *set, uint64_t visits) {
    for (bool first = true, idle = false; !idle && !is_whole(set); first = false) {
        if (atomic_load(&set->copiers) || !gwi_try_lock(&set->repairing))
            return;
        if (first)
            set->credit = GWI_MIN(set->credit, 0) + (int64_t)GWI_MIN(visits, INT64_MAX);
        const bool stops = set->credit <= 0 || repair_once(setup, set, visits, &idle) != GW_OK;
        gwi_unlock(&set->repairing);
        if (stops || gwi_check_cancelled(setup) != GW_OK)
            return;
    }
}

static gw_status repair_all(const gwi_setup *setup, landmark_set *set) {
    GWI_TRY(gwi_layer_label(setup->layer, &setup->pace, NULL));
    while (!is_whole(set)) {
        GWI_TRY(gwi_check_cancelled(setup));
        gwi_note_progress(&setup->pace,
                          (double)gwi_bit_count(atomic_load(&set->ready)) / set->count);
        if (atomic_load(&set->copiers) || !gwi_pace_lock(&setup->pace, &set->repairing))
            continue;
        bool idle = false;
        const gw_status status = repair_once(setup, set, UINT64_MAX, &idle);
        set->credit = 0;
        gwi_unlock(&set->repairing);
        GWI_TRY(status);
    }
    return GW_OK;
}

// On the device, the tables leave at least as much memory as they take to the searches.
int gwi_ready_landmarks(const gwi_setup *setup, uint64_t visits, gwi_landmark_tables *tables) {
    *tables = (gwi_landmark_tables){0};
    gwi_layer *layer = setup->layer;
    landmark_set *set = gwi_layer_peek_index(layer, &landmarks_kind);
    if (!set)
        return 0;
    if (visits > 0 && !setup->stepped)
        repair_for_search(setup, set, visits);
    int count = 0;
    for (uint32_t ready = atomic_load(&set->ready); ready; ready &= ready - 1) {
        const int number = gwi_lowest_bit(ready);
        gwi_landmark_table *own = set->items[number].table;
        tables->items[number] =
            setup->strategy->info.needs_gpu
                ? gwi_landmark_table_on_device(layer, own, 2 * gwi_landmark_bytes(layer))
                : own->potentials.rims;
        count += tables->items[number] != NULL;
    }
    return count;
}

const gwi_potentials *gwi_landmark_potentials(gwi_layer *layer, int number) {
    const landmark_set *set = gwi_layer_peek_index(layer, &landmarks_kind);
    return &set->items[number].table->potentials;
}

gw_status gwi_prepare_landmarks(const gwi_setup *setup, size_t *bytes) {
    const bool had_them = gwi_landmarks_built(setup->layer) > 0;
    const double began = gwi_now_ms();
    void *index = NULL;
    GWI_TRY(gwi_layer_index(setup->layer, &landmarks_kind, NULL, &index));
    landmark_set *set = index;
    *bytes = gwi_landmark_bytes(setup->layer);
    if (set->count == 0)
        return GW_OK;
    GWI_TRY(repair_all(setup, set));
    gwi_landmark_tables tables;
    (void)gwi_ready_landmarks(setup, 0, &tables);
    if (had_them)
        return GW_OK;
    gwi_layer_note_enriched(setup->layer);
    gwi_log(setup->engine, GW_LOG_INFO, "%s built %d landmarks in %.2f ms; its index takes %.1f MB",
            setup->strategy->info.name, set->count, gwi_now_ms() - began, (double)*bytes / 1e6);
    return GW_OK;
}

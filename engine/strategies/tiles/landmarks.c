#include "landmarks.h"

#include "engine/rules/any_angle.h"

#include "engine/core/status.h"
#include "engine/device/stream.h"
#include "engine/map/layer_cache.h"
#include "engine/map/nearest.h"
#include "engine/platform/clock.h"
#include "tile_search.h"

#include <math.h>

enum {
    MOST_BYTES_PER_CELL = 32,
    FEWEST_LANDMARKS = 4,
    // A table is lowered for at most this many visits at a time, or more by work that cannot be
    // interrupted. Going on again takes a visit to each tile of its frontier.
    LENT_SLICE = 512,
    BRIEF_SLICE = 1024,
    LONG_SLICE = 8192,
    TILES_COPIED_PER_VISIT = 16
};

// A search takes a little less than a landmark's bound. That allows for the rounding of the layer's
// steps, which is 1 part in 21,000. It also puts the cheaper of two tiles with the same f first,
// which saves up to a third of the visits on level ground.
static const double SHARE_OF_BOUND = 1 - 4e-4;

// ---- Tables

// One landmark's potentials, on the host and on the device. Layers share a table until one of them
// must change it.
typedef struct landmark_table {
    atomic_size_t references;
    gwi_potentials potentials;
    gwi_mutex uploading; // Guards what follows.
    uint32_t *device_rims;
    size_t first_unsent, end_unsent;
} landmark_table;

static size_t tile_count(const gwi_layer *layer) {
    return (size_t)gwi_small_tiles(layer->width) * (size_t)gwi_small_tiles(layer->height);
}

static size_t table_bytes(const gwi_layer *layer) {
    return tile_count(layer) * GWI_RIM * sizeof(uint32_t);
}

static size_t table_length(const gwi_layer *layer) {
    return tile_count(layer) * GWI_RIM;
}

// Takes null.
static void release_table(gw_engine *engine, landmark_table *table) {
    if (!table || atomic_fetch_sub(&table->references, 1) != 1)
        return;
    gwi_device_free(engine->device, table->device_rims);
    gwi_mutex_destroy(&table->uploading);
    gwi_free(table->potentials.link_ends.values);
    gwi_free(table);
}

// Makes a table, or null, into one that nobody else holds. It has the old one's potentials if
// `keep`, and is else unreached throughout.
static gw_status own_table(const gwi_layer *layer, landmark_table **table, bool keep) {
    landmark_table *old = *table;
    if (keep && atomic_load(&old->references) == 1)
        return GW_OK;
    gwi_allocator *allocator = layer->engine->allocator;
    const size_t bytes = table_bytes(layer);
    landmark_table *made = gwi_alloc(allocator, 1, sizeof *made + GWI_CACHE_LINE + bytes);
    if (!made)
        return GW_OUT_OF_MEMORY;
    *made = (landmark_table){
        1,
        {.rims = gwi_align_to_line(made + 1), .link_ends = {.allocator = allocator}},
        .uploading = GWI_MUTEX_INITIALISER};
    if (keep &&
        gwi_key_table_merge(&made->potentials.link_ends, &old->potentials.link_ends) != GW_OK) {
        release_table(layer->engine, made);
        return GW_OUT_OF_MEMORY;
    }
    GWI_COUNT_WORK(bytes / 4);
    if (keep)
        memcpy(made->potentials.rims, old->potentials.rims, bytes);
    else
        memset(made->potentials.rims, GWI_NO_COST_BYTE, bytes);
    release_table(layer->engine, old);
    *table = made;
    return GW_OK;
}

// The rims of these rows of tiles, which may run off the map, have changed.
static void note_rows(const gwi_layer *layer, landmark_table *table, int32_t first, int32_t last) {
    const size_t row = (size_t)gwi_small_tiles(layer->width) * GWI_RIM;
    const int32_t end = GWI_MIN(last + 1, gwi_small_tiles(layer->height));
    table->first_unsent =
        GWI_MIN(table->first_unsent, (size_t)GWI_MIN(GWI_MAX(first, 0), end) * row);
    table->end_unsent = GWI_MAX(table->end_unsent, (size_t)end * row);
}

// The table's lock must be held.
static gw_status upload(const gwi_layer *layer, landmark_table *own) {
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
                                        own->potentials.rims + own->first_unsent,
                                        (own->end_unsent - own->first_unsent) * sizeof(uint32_t));

    gwi_stream_release(stream);
    if (status == GW_OK) {
        own->first_unsent = table_length(layer);
        own->end_unsent = 0;
    }
    return status;
}

// The rims on the device, if they are there or that many bytes are to spare. Else null.
static const uint32_t *table_on_device(const gwi_layer *layer, landmark_table *table,
                                       size_t spare) {
    gwi_lock(&table->uploading);
    const bool fits = table->device_rims || gwi_device_available(layer->engine->device) > spare;
    const uint32_t *rims = fits && upload(layer, table) == GW_OK ? table->device_rims : NULL;
    gwi_unlock(&table->uploading);
    return rims;
}

// ---- Where landmarks go, on a labelled layer

enum { MOST_REGIONS = 8 };

// A cell in each of a layer's largest regions.
typedef struct landmark_places {
    gw_point cells[MOST_REGIONS];
    size_t count;
} landmark_places;

enum {
    POINTS = GWI_MOST_GRID_LANDMARKS / 2, // Each has a table of both kinds.
    SAMPLES_ACROSS = 32
};

// A region's share of some evenly spread cells stands for its size. One with under a fiftieth of
// the open samples is small enough to search unaided.
static landmark_places find_large_regions(gwi_layer *layer) {
    const gwi_regions *labels = gwi_layer_labels(layer);
    landmark_places places = {0};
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
    while (places.count < GWI_MIN(count, MOST_REGIONS)) {
        size_t largest = 0;
        for (size_t i = 1; i < count; i++)
            largest = found[i].samples > found[largest].samples ? i : largest;
        if ((size_t)found[largest].samples * 50 < open)
            break;
        found[largest].samples = 0;
        places.cells[places.count++] = found[largest].cell;
    }
    return places;
}

// Landmarks are spread round the border, since a landmark serves best when it lies beyond
// either end. Their numbers are bit-reversed, so that any run of them is spread evenly too.
static gw_point ideal_landmark(const gwi_layer *layer, int number) {
    int reversed = 0;
    for (int bit = 1; bit < POINTS; bit *= 2)
        reversed = 2 * reversed + ((number & bit) != 0);
    // A map that wraps has no border, so there they go over a lattice that covers it.
    if (layer->kind.wrap)
        return (gw_point){layer->width * reversed / POINTS,
                          layer->height * (reversed * 7 % POINTS) / POINTS};
    const int32_t right = layer->width - 1, bottom = layer->height - 1;
    const int32_t along = 2 * (right + bottom) * reversed / POINTS;
    const int32_t half = along % GWI_MAX(right + bottom, 1);
    const gw_point point = {GWI_MIN(half, right), GWI_MAX(half - right, 0)};
    return along == half ? point : (gw_point){right - point.x, bottom - point.y};
}

// Moves a cell of each large region to where that landmark should be.
static gw_status place_landmark(gwi_layer *layer, int number, landmark_places *places) {
    const gw_rect ideal = gwi_rect_at(ideal_landmark(layer, number / 2));
    gwi_points cells = {.allocator = layer->engine->allocator};
    gw_status status = GW_OK;
    for (size_t i = 0; i < places->count && status == GW_OK; i++) {
        status = gwi_nearest_reachable(&(gwi_nearest){layer, &ideal, 1, INT64_MAX, &cells},
                                       gwi_layer_labels(layer), places->cells[i]);
        if (status == GW_OK)
            places->cells[i] = cells.items[0];
    }
    gwi_free(cells.items);
    return status;
}

// ---- The index

typedef struct landmark {
    landmark_table *table; // Null until it is first built.
    gwi_tile_set waiting;  // The tiles whose potentials may be too high.
    // The tiles that were lowered beside occupied cells, which may be ways through once they go.
    gwi_tile_set doubtful;
    // Potentials never rise, so each edit that raises a cost leaves the bounds a little weaker.
    size_t edited_cells; // Since it was built.
} landmark;

// The tables' unit, which is chosen for the layer as it then is.
typedef struct table_unit {
    double unit; // On a plain layer it is the layer's own.
    gwi_steps steps;
    double layer_unit, average_weight;
} table_unit;

typedef struct landmark_set {
    int count;
    table_unit measure;
    atomic_uint ready; // A bit for each landmark. Searches read those, and touch no others.
    atomic_bool has_been_whole;
    _Atomic double building_ms; // Until then.
    atomic_int copiers;         // Threads that wait for the lock to copy the set. They go first.
    gwi_mutex repairing;        // Guards the landmarks that are not ready, and what follows.
    int64_t credit;             // Visits that searches have offered for repairs, less those spent.
    int next;                   // The landmark whose turn it is.
    _Atomic float detour;       // As of the last time that they were all prepared.
    gwi_tile_set near_occupied; // As of the round in hand.
    landmark items[GWI_MOST_GRID_LANDMARKS];
    uint64_t words[];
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

// A table has room for a path of average steps that goes eight times round the map.
static table_unit choose_unit(const gwi_layer *layer) {
    table_unit chosen = {layer->scale.unit, layer->steps, layer->scale.unit,
                         layer->average_step / layer->scale.unit};
    chosen.steps.any_angle = false;
    if (!layer->scale.fine)
        return chosen;
    const double room = GWI_NO_NARROW_COST / (16.0 * (layer->width + layer->height));
    const int shift = GWI_MIN(ilogb(room / layer->average_step), 3);
    chosen.unit = ldexp(layer->scale.unit, shift);
    chosen.steps.straight = (gwi_length){ldexpf(layer->steps.straight.units, shift), 0};
    chosen.steps.diagonal = (gwi_length){ldexpf(layer->steps.diagonal.units, shift), 0};
    return chosen;
}

// The costs of links are rounded too coarsely to carry from one unit to another.
static bool unit_still_serves(const gwi_layer *layer, const table_unit *measure) {
    const double drift = layer->average_step / layer->scale.unit / measure->average_weight;
    return !layer->scale.fine ||
           (drift > 1.0 / 8 && drift < 8 &&
            (layer->scale.unit == measure->layer_unit || layer->scale.dearest_link == 0));
}

static double coarseness(const gwi_layer *layer, const landmark_set *set) {
    return layer->scale.unit / set->measure.unit;
}

static gw_status allocate_set(const gwi_layer *layer, landmark_set **made) {
    const size_t count = (size_t)gwi_landmarks_planned(layer), words = gwi_tile_set_words(layer);
    landmark_set *set = gwi_alloc_zeroed(layer->engine->allocator, 1,
                                         sizeof *set + (2 * count + 1) * words * sizeof(uint64_t));
    if (!set)
        return GW_OUT_OF_MEMORY;
    set->count = (int)count;
    const int32_t pitch = gwi_tile_set_pitch(layer);
    for (size_t k = 0; k < count; k++) {
        set->items[k].waiting = (gwi_tile_set){set->words + 2 * k * words, pitch};
        set->items[k].doubtful = (gwi_tile_set){set->words + (2 * k + 1) * words, pitch};
    }
    set->near_occupied = (gwi_tile_set){set->words + 2 * count * words, pitch};
    gwi_mutex_init(&set->repairing);
    *made = set;
    return GW_OK;
}

static gw_status create_set(gwi_layer *layer, void *context, void **index) {
    (void)context;
    landmark_set *set = NULL;
    GWI_TRY(allocate_set(layer, &set));
    set->measure = choose_unit(layer);
    *index = set;
    return GW_OK;
}

static void destroy_set(gw_engine *engine, void *index) {
    landmark_set *set = index;
    for (int k = 0; k < set->count; k++)
        release_table(engine, set->items[k].table);
    gwi_mutex_destroy(&set->repairing);
    gwi_free(set);
}

// A cell that becomes occupied only raises costs, so the potentials hold as they are. They hold
// when it is vacated too, unless they were lowered meanwhile.
static void note_edit(gwi_layer *layer, void *index, const gwi_rects *changed) {
    (void)changed;
    landmark_set *set = index;
    const gwi_tile_changes *tiles = gwi_layer_tile_changes(layer);
    const bool serves = unit_still_serves(layer, &set->measure);
    uint32_t ready = serves ? atomic_load(&set->ready) : 0;
    if (!serves)
        set->measure = choose_unit(layer);
    for (landmark *own = set->items; own < set->items + set->count; own++)
        own->edited_cells =
            serves ? gwi_size_sum(own->edited_cells, tiles->edited_cells) : SIZE_MAX;
    for (size_t word = 0, words = gwi_tile_set_words(layer); word < words; word++) {
        const uint64_t edited = tiles->edited.words[word], vacated = tiles->vacated.words[word];
        for (int k = 0; (edited | vacated) && k < set->count; k++) {
            const uint64_t woken = edited | (vacated & set->items[k].doubtful.words[word]);
            set->items[k].waiting.words[word] |= woken;
            set->items[k].doubtful.words[word] &= ~woken;
            ready &= ~((uint32_t)(woken != 0) << k);
        }
    }
    atomic_store(&set->ready, ready);
}

static void *copy_set(gwi_layer *clone, void *index) {
    landmark_set *from = index;
    landmark_set *to = NULL;
    if (allocate_set(clone, &to) != GW_OK)
        return NULL;
    to->measure = from->measure;
    atomic_store(&to->has_been_whole, atomic_load(&from->has_been_whole));
    gwi_store_relaxed(&to->detour, gwi_load_relaxed(&from->detour));
    atomic_fetch_add(&from->copiers, 1);
    gwi_lock(&from->repairing);
    atomic_fetch_sub(&from->copiers, 1);
    for (int k = 0; k < from->count; k++) {
        to->items[k].edited_cells = from->items[k].edited_cells;
        if ((to->items[k].table = from->items[k].table))
            atomic_fetch_add(&to->items[k].table->references, 1);
    }
    memcpy(to->words, from->words,
           2 * (size_t)from->count * gwi_tile_set_words(clone) * sizeof(uint64_t));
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

// Ends that are near each other are joined more directly.
double gwi_landmark_detour(gwi_layer *layer, double distance) {
    landmark_set *set = gwi_layer_peek_index(layer, &landmarks_kind);
    const double across_map = set ? fmax(gwi_load_relaxed(&set->detour), 1) : 1;
    return 1 + (across_map - 1) * fmin(4 * distance / (layer->width + layer->height), 1);
}

// ---- Building and repairing

// One slice of work on each of some landmarks, side by side.
typedef struct repair_round {
    gwi_setup setup;
    landmark_set *set;
    int members[GWI_MOST_GRID_LANDMARKS];
    size_t count;
    uint64_t slice;
    landmark_places regions; // If a member is to be built afresh.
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
static gw_status lower_potentials(const gwi_task *task, const landmark_set *set, landmark *own,
                                  uint64_t slice, bool *done) {
    const gwi_layer *layer = task->setup->layer;
    const bool occupied = gwi_layer_snapshot(layer).occupied != NULL;
    own->table->potentials.steps = set->measure.steps;
    own->table->potentials.coarseness = coarseness(layer, set);
    gwi_tile_search *search = NULL;
    GWI_TRY(gwi_tile_search_open(task, &own->table->potentials, &search));
    bool all = true;
    gw_status status = wake_waiting(search, own->waiting, slice, &all);
    // A source is lost unless its tile is visited, and they come first.
    if (status == GW_OK)
        status =
            gwi_tile_search_run(search, (gwi_budget){slice + task->source_count, INFINITY}, done);
    if (!*done || occupied)
        gwi_tile_search_list(search, own->waiting, own->doubtful, set->near_occupied);
    *done = *done && all;
    note_rows(layer, own->table, search->first_row, search->last_row);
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
    landmark_places sources = afresh ? round->regions : (landmark_places){0};
    GWI_TRY(place_landmark(layer, number, &sources));
    const landmark_table *before = own->table;
    GWI_TRY(own_table(layer, &own->table, !afresh));
    gw_report work = {.steps =
                          own->table == before ? 0 : tile_count(layer) / TILES_COPIED_PER_VISIT};
    if (afresh) {
        memset(own->waiting.words, 0, gwi_tile_set_words(layer) * sizeof(uint64_t));
        own->edited_cells = 0;
    }
    const gwi_task task = {&round->setup, sources.cells, sources.count, .backward = number % 2 == 0,
                           .report = &work};
    bool done = false;
    const gw_status status = lower_potentials(&task, round->set, own, round->slice, &done);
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
    const bool may_fill = visits >= tile_count(layer) / TILES_COPIED_PER_VISIT;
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
        round->regions = find_large_regions(layer);
    }
    return GW_OK;
}

// Does one round, and takes its visits from the credit. The lock must be held.
static gw_status repair_once(const gwi_setup *setup, landmark_set *set, uint64_t visits,
                             bool *idle) {
    const uint64_t longest = setup->pace.deadline > 0 ? LENT_SLICE
                             : setup->pace.cancel     ? BRIEF_SLICE
                                                      : LONG_SLICE;
    repair_round round = {*setup, set, .slice = GWI_MIN(GWI_MAX(visits, 64), longest)};
    round.setup.limit = GWI_NO_COST;
    GWI_TRY(plan_round(&round, visits));
    *idle = round.count == 0;
    memset(set->near_occupied.words, 0, gwi_tile_set_words(setup->layer) * sizeof(uint64_t));
    gwi_add_occupied_tiles(setup->layer, gwi_layer_snapshot(setup->layer).occupied,
                           set->near_occupied);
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
        if (stops || gwi_pace_check(&setup->pace) != GW_OK)
            return;
    }
}

static gw_status repair_all(const gwi_setup *setup, landmark_set *set) {
    GWI_TRY(gwi_layer_label(setup->layer, &setup->pace, NULL));
    for (bool first = true; !is_whole(set); first = false) {
        GWI_TRY(first ? gwi_check_cancelled(setup) : gwi_pace_check(&setup->pace));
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
    if (visits > 0 && !gwi_is_budgeted_by_caller(setup))
        repair_for_search(setup, set, visits);
    tables->steps = set->measure.steps;
    const double at_any_angle = setup->may_vary ? GWI_LEAST_OVER_GRID : GWI_LEAST_PROGRESS;
    tables->scale = (float)(coarseness(layer, set) * SHARE_OF_BOUND *
                            (layer->steps.any_angle ? at_any_angle : 1));
    int count = 0;
    for (uint32_t ready = atomic_load(&set->ready); ready; ready &= ready - 1) {
        const int number = gwi_lowest_bit(ready);
        landmark_table *own = set->items[number].table;
        tables->items[number] = setup->strategy->info.needs_gpu
                                    ? table_on_device(layer, own, 2 * gwi_landmark_bytes(layer))
                                    : own->potentials.rims;
        count += tables->items[number] != NULL;
    }
    return count;
}

const gwi_potentials *gwi_landmark_potentials(gwi_layer *layer, int number) {
    const landmark_set *set = gwi_layer_peek_index(layer, &landmarks_kind);
    return &set->items[number].table->potentials;
}

// From a landmark on the border, a cell is on average a third of the width and height away.
static void measure_detour(const gwi_layer *layer, landmark_set *set) {
    enum { SAMPLES = 257 };
    double sum = 0, count = 0;
    for (uint64_t i = 0; i < SAMPLES; i++) {
        const uint32_t *rims = set->items[i % (uint64_t)set->count].table->potentials.rims;
        const uint32_t cost = rims[i * table_length(layer) / SAMPLES];
        sum += cost < GWI_NO_NARROW_COST ? cost : 0;
        count += cost < GWI_NO_NARROW_COST;
    }
    const double straight = layer->average_step * (layer->width + layer->height) / 3;
    gwi_store_relaxed(&set->detour,
                      (float)(sum / fmax(count, 1) * coarseness(layer, set) / straight));
}

gw_status gwi_prepare_landmarks(const gwi_setup *setup, size_t *bytes) {
    const double began = gwi_now_ms();
    void *index = NULL;
    GWI_TRY(gwi_layer_index(setup->layer, &landmarks_kind, NULL, &index));
    landmark_set *set = index;
    *bytes = gwi_landmark_bytes(setup->layer);
    if (set->count == 0)
        return GW_OK;
    const gw_status status = repair_all(setup, set);
    const double ms = gwi_load_relaxed(&set->building_ms) + gwi_now_ms() - began;
    gwi_store_relaxed(&set->building_ms, ms);
    GWI_TRY(status);
    measure_detour(setup->layer, set);
    gwi_landmark_tables tables;
    (void)gwi_ready_landmarks(setup, 0, &tables);
    if (atomic_exchange(&set->has_been_whole, true))
        return GW_OK;
    gwi_layer_note_enriched(setup->layer);
    gwi_log(setup->engine, GW_LOG_INFO, "%s built %d landmarks in %.2f ms; its index takes %.1f MB",
            setup->strategy->info.name, set->count, ms, (double)*bytes / 1e6);
    return GW_OK;
}

#include "weights.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"

#include <math.h>

// The rows of one band. A new map's are all carved from one block, which is quicker to get.
typedef struct gwi_band_memory {
    atomic_size_t references;
    struct gwi_band_memory *block; // The first in the same block.
    atomic_size_t bands_in_block;  // In the first: how many are still in use.
    // A bit for each byte that the rows hold, worked out when first wanted. That of 0 says that it
    // has been.
    _Atomic uint32_t bytes[GWI_BYTE_SET_WORDS];
} gwi_band_memory;

static size_t cells_in_band(const gwi_weights *weights, size_t band) {
    const int32_t rows = GWI_MIN(GWI_BAND_ROWS, weights->height - (int32_t)band * GWI_BAND_ROWS);
    return (size_t)rows * (size_t)weights->width;
}

// Gives some bands new memory, and does not release their old.
static gw_status allocate_bands(gwi_weights *weights, size_t first, size_t count) {
    const size_t each = cells_in_band(weights, first) * gwi_weight_bytes(weights);
    gwi_band_memory *block = gwi_alloc(weights->engine->allocator, count, sizeof *block + each);
    if (!block)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        block[i] = (gwi_band_memory){.references = 1, .block = block, .bands_in_block = count};
        weights->bands[first + i].memory = &block[i];
        weights->bands[first + i].rows = (uint8_t *)(block + count) + i * each;
    }
    return GW_OK;
}

static void release_memory(gwi_band_memory *memory) {
    if (memory && atomic_fetch_sub(&memory->references, 1) == 1 &&
        atomic_fetch_sub(&memory->block->bands_in_block, 1) == 1)
        gwi_free(memory->block);
}

// ---- Life

typedef struct filling {
    gwi_weights *weights;
    const uint8_t *cells;
} filling;

static gw_status fill_band(void *context, size_t band, size_t worker) {
    (void)worker;
    const filling *job = context;
    gwi_weights *weights = job->weights;
    const size_t count = cells_in_band(weights, band);
    const gw_point first = {0, (int32_t)band * GWI_BAND_ROWS};
    uint8_t *rows = weights->bands[band].rows;
    if (job->cells)
        gwi_weights_write(weights, first, (int32_t)count,
                          job->cells +
                              band * cells_in_band(weights, 0) * gwi_weight_bytes(weights));
    else if (weights->real)
        for (size_t i = 0; i < count; i++)
            ((float *)rows)[i] = 1;
    else
        memset(rows, 1, count);
    gwi_weights_survey_band(weights, band);
    const gw_rect rect = {0, first.y, weights->width, (int32_t)count / weights->width};
    return weights->real ? gwi_check_real_weights(rect, (float *)rows, (size_t)rect.width) : GW_OK;
}

gw_status gwi_weights_create(gw_engine *engine, int32_t width, int32_t height, bool real,
                             const void *cells, gwi_weights **weights) {
    const size_t bands = (size_t)(height + GWI_BAND_ROWS - 1) / GWI_BAND_ROWS;
    gwi_weights *made =
        gwi_alloc_zeroed(engine->allocator, 1, sizeof *made + bands * sizeof(gwi_band));
    if (!made)
        return GW_OUT_OF_MEMORY;
    *made = (gwi_weights){1, gwi_engine_retain(engine), width, height, real, .version = 1};
    if (allocate_bands(made, 0, bands) != GW_OK) {
        gwi_weights_release(made);
        return GW_OUT_OF_MEMORY;
    }
    const bool shared = width * height >= 8 * GWI_CELLS_WORTH_SHARING;
    if (shared)
        gwi_pool_stand_by(engine->pool);
    if (gwi_parallel_if(engine, shared, bands, fill_band, &(filling){made, cells}) != GW_OK) {
        gwi_weights_release(made);
        // The threads may have found any bad weight, and the message should name the first.
        (void)gwi_check_real_weights((gw_rect){0, 0, width, height}, cells, (size_t)width);
        return GW_BAD_ARGUMENT;
    }
    gwi_weights_sum_up(made);
    *weights = made;
    return GW_OK;
}

gwi_weights *gwi_weights_retain(gwi_weights *weights) {
    if (weights)
        atomic_fetch_add(&weights->references, 1);
    return weights;
}

void gwi_weights_release(gwi_weights *weights) {
    if (!weights || atomic_fetch_sub(&weights->references, 1) != 1)
        return;
    gw_engine *engine = weights->engine;
    for (size_t band = 0; band < gwi_band_count(weights); band++) {
        release_memory(weights->bands[band].memory);
        gwi_edges_release(weights->bands[band].edges);
    }
    for (int direction = 0; direction < GWI_DIRECTIONS; direction++)
        gwi_weights_release(weights->steps[direction]);
    gwi_free(weights);
    gwi_engine_release(engine);
}

// ---- Edits

gw_status gwi_weights_own(gwi_weights **weights) {
    gwi_weights *old = *weights;
    if (atomic_load(&old->references) == 1)
        return GW_OK;
    const size_t bands = gwi_band_count(old);
    gwi_weights *copy =
        gwi_alloc(old->engine->allocator, 1, sizeof *copy + bands * sizeof(gwi_band));
    if (!copy)
        return GW_OUT_OF_MEMORY;
    *copy = (gwi_weights){1,          gwi_engine_retain(old->engine),
                          old->width, old->height,
                          old->real,  old->version,
                          old->range, .edges = old->edges};
    for (size_t band = 0; band < bands; band++) {
        copy->bands[band] = old->bands[band];
        atomic_fetch_add(&copy->bands[band].memory->references, 1);
        gwi_edges_retain(copy->bands[band].edges);
    }
    for (int direction = 0; direction < GWI_DIRECTIONS; direction++)
        copy->steps[direction] = gwi_weights_retain(old->steps[direction]);
    gwi_weights_release(old);
    *weights = copy;
    return GW_OK;
}

gw_status gwi_weights_own_band(gwi_weights **weights, size_t band) {
    GWI_TRY(gwi_weights_own(weights));
    gwi_weights *own = *weights;
    const gwi_band old = own->bands[band];
    if (atomic_load(&old.memory->references) == 1)
        return GW_OK;
    GWI_TRY(allocate_bands(own, band, 1));
    memcpy(own->bands[band].rows, old.rows, cells_in_band(own, band) * gwi_weight_bytes(own));
    release_memory(old.memory);
    return GW_OK;
}

void gwi_weights_write(gwi_weights *weights, gw_point first, int32_t count, const void *cells) {
    GWI_ASSERT(atomic_load(&weights->bands[first.y / GWI_BAND_ROWS].memory->references) == 1);
    void *to = gwi_weight_address(weights, first.x, first.y);
    if (!weights->real) {
        memcpy(to, cells, (size_t)count);
        return;
    }
    // Adding 0 turns -0 into 0.
    for (int32_t i = 0; i < count; i++) {
        const float weight = ((const float *)cells)[i];
        ((float *)to)[i] = (weight == INFINITY ? 0 : weight) + 0.0F;
    }
}

// Floats that are not negative are in the same order as their bits.
static gwi_weight_range range_of_floats(const uint8_t *floats, size_t count) {
    int32_t lowest = INT32_MAX, lowest_paid = INT32_MAX, highest = 0, past_free = 0;
    memcpy(&past_free, &(float){GW_FREE}, sizeof past_free);
    past_free++;
    for (size_t i = 0; i < count; i++) {
        uint32_t bits = 0;
        memcpy(&bits, floats + i * sizeof bits, sizeof bits);
        lowest = GWI_MIN(lowest, (int32_t)((bits - 1) & INT32_MAX));
        lowest_paid = GWI_MIN(lowest_paid, (int32_t)((bits - (uint32_t)past_free) & INT32_MAX));
        highest = GWI_MAX(highest, (int32_t)bits);
    }
    const int32_t bits[3] = {highest ? lowest + 1 : 0, highest,
                             highest >= past_free ? lowest_paid + past_free : 0};
    gwi_weight_range range;
    memcpy(&range, bits, sizeof range);
    return range;
}

void gwi_weights_survey_band(gwi_weights *weights, size_t band) {
    gwi_band *own = &weights->bands[band];
    const size_t count = cells_in_band(weights, band);
    GWI_COUNT_WORK(count / 8);
    gwi_store_relaxed(&own->memory->bytes[0], 0);
    own->range =
        weights->real ? range_of_floats(own->rows, count) : gwi_range_of_bytes(own->rows, count);
}

void gwi_weights_sum_up(gwi_weights *weights) {
    gwi_weight_range range = {0};
    weights->edges = (gwi_edge_summary){0};
    for (size_t i = 0; i < gwi_band_count(weights); i++) {
        const gwi_band *band = &weights->bands[i];
        range = gwi_join_ranges(range, band->range);
        if (band->edges)
            gwi_add_edge_summary(&weights->edges, &band->edges->summary);
    }
    weights->range = range;
}

void gwi_weights_list_edges(const gwi_weights *weights, gw_edge *list, size_t capacity) {
    const gw_point size = {weights->width, weights->height};
    for (size_t band = 0, count = 0; band < gwi_band_count(weights) && count < capacity; band++)
        count += gwi_list_edges(weights->bands[band].edges, size, (int32_t)band * GWI_BAND_ROWS,
                                list + count, capacity - count);
}

gwi_weight_range gwi_range_of_steps(const gwi_weights *weights, int first, int stride) {
    gwi_weight_range range = gwi_range_of_weight(0);
    for (int direction = first; direction < GWI_DIRECTIONS; direction += stride)
        range = gwi_join_ranges(range, weights->steps[direction]->range);
    return range;
}

// ---- The bytes that a map holds

// Threads that do this at once write the same values.
static void list_bytes(const gwi_band *band, size_t count) {
    bool seen[UINT8_MAX + 1] = {true};
    GWI_COUNT_WORK(count / 2);
    for (size_t i = 0; i < count; i++)
        seen[band->rows[i]] = true;
    for (int word = GWI_BYTE_SET_WORDS - 1; word >= 0; word--) {
        uint32_t bits = 0;
        for (int bit = 0; bit < 32; bit++)
            bits |= (uint32_t)seen[32 * word + bit] << bit;
        atomic_store(&band->memory->bytes[word], bits);
    }
}

gw_status gwi_weights_list_bytes(const gwi_weights *weights, const gwi_pace *pace) {
    for (size_t i = 0; i < gwi_band_count(weights); i++)
        if (!atomic_load(&weights->bands[i].memory->bytes[0])) {
            list_bytes(&weights->bands[i], cells_in_band(weights, i));
            GWI_TRY(gwi_pace_check(pace));
        }
    return GW_OK;
}

gwi_byte_set gwi_weights_bytes(const gwi_weights *weights) {
    gwi_byte_set set = {{0}};
    (void)gwi_weights_list_bytes(weights, NULL);
    for (size_t i = 0; i < gwi_band_count(weights); i++) {
        const gwi_band *band = &weights->bands[i];
        for (int word = 0; word < GWI_BYTE_SET_WORDS; word++)
            set.words[word] |= gwi_load_relaxed(&band->memory->bytes[word]);
    }
    return set;
}

// ---- Checks

gw_status gwi_check_real_weights(gw_rect rect, const float *cells, size_t stride) {
    for (int32_t y = 0; y < rect.height; y++, cells += y < rect.height ? stride : 0) {
        int32_t bad = 0;
        for (int32_t x = 0; x < rect.width; x++)
            bad |= !gwi_is_valid_weight(cells[x]);
        for (int32_t x = 0; bad && x < rect.width; x++)
            if (!gwi_is_valid_weight(cells[x]))
                return gwi_fail(GW_BAD_ARGUMENT,
                                "the weight at %s is %g: it must be from %g to %g, or 0 or "
                                "infinity for a wall",
                                gwi_point_text((gw_point){rect.x + x, rect.y + y}).text,
                                (double)cells[x], (double)GWI_LIGHTEST_WEIGHT,
                                (double)GWI_HEAVIEST_WEIGHT);
    }
    return GW_OK;
}

gw_status gwi_check_weight_range(gwi_weight_range range) {
    if (gwi_range_is_allowed(range))
        return GW_OK;
    return gwi_fail(GW_TOO_LARGE,
                    "the weights run from %g to %g, but the heaviest may be at most %d times the "
                    "lightest",
                    (double)range.lightest_paid, (double)range.heaviest, GW_MAX_WEIGHT_RATIO);
}

// ---- Snapshots

gwi_snapshot gwi_snapshot_retain(gwi_snapshot snapshot) {
    gwi_weights_retain(snapshot.weights);
    if (snapshot.occupied)
        atomic_fetch_add(&snapshot.occupied->references, 1);
    return snapshot;
}

static void release_occupied(gwi_occupied *occupied) {
    if (occupied && atomic_fetch_sub(&occupied->references, 1) == 1)
        gwi_free(occupied);
}

void gwi_snapshot_release(gwi_snapshot *snapshot) {
    release_occupied(snapshot->occupied);
    gwi_weights_release(snapshot->weights);
    *snapshot = (gwi_snapshot){0};
}

bool gwi_same_snapshot(gwi_snapshot a, gwi_snapshot b) {
    if (a.weights != b.weights || !a.occupied || !b.occupied)
        return a.weights == b.weights && a.occupied == b.occupied;
    return a.occupied->count == b.occupied->count &&
           memcmp(a.occupied->items, b.occupied->items, a.occupied->count * sizeof(gwi_position)) ==
               0;
}

static gwi_occupied *allocate(const gwi_snapshot *snapshot, size_t capacity) {
    gwi_occupied *made =
        gwi_alloc(snapshot->weights->engine->allocator, 1,
                  gwi_size_sum(sizeof *made, gwi_size_product(capacity, sizeof(gwi_position))));
    if (made)
        *made = (gwi_occupied){.references = 1};
    return made;
}

static int compare_positions(const void *first, const void *second) {
    const gwi_position a = *(const gwi_position *)first, b = *(const gwi_position *)second;
    return (a > b) - (a < b);
}

gw_status gwi_snapshot_occupy(gwi_snapshot *snapshot, const gw_point *cells, size_t count) {
    GWI_ASSERT(!snapshot->occupied && count > 0);
    gwi_occupied *made = snapshot->occupied = allocate(snapshot, count);
    if (!made)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        made->items[i] = gwi_position_of(cells[i]);
    qsort(made->items, count, sizeof *made->items, compare_positions);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || made->items[i] != made->items[made->count - 1])
            made->items[made->count++] = made->items[i];
    return GW_OK;
}

size_t gwi_first_occupied(const gwi_occupied *occupied, gw_point cell) {
    size_t low = 0, high = occupied->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (occupied->items[middle] < gwi_position_of(cell))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Marks in `kept` those of the old cells that lie in part of a row.
static void strike_out(const gwi_occupied *old, gwi_occupied *kept, gw_point first, int32_t count) {
    const gwi_position end = gwi_position_at(first.x + count, first.y);
    for (size_t i = gwi_first_occupied(old, first); i < old->count && old->items[i] < end; i++)
        kept->items[i] = GWI_NOWHERE;
}

gw_status gwi_snapshot_vacate(gwi_snapshot *snapshot, const gw_rect *units, size_t count,
                              gw_wrap wrap) {
    gwi_occupied *old = snapshot->occupied;
    if (!old)
        return GW_OK;
    gwi_occupied *kept = allocate(snapshot, old->count);
    if (!kept)
        return GW_OUT_OF_MEMORY;
    memcpy(kept->items, old->items, old->count * sizeof *old->items);
    const int32_t width = snapshot->weights->width, height = snapshot->weights->height;
    for (const gw_rect *unit = units; unit < units + count; unit++)
        for (int32_t y = unit->y; y < unit->y + unit->height && (y < height || (wrap & GW_WRAP_Y));
             y++) {
            strike_out(old, kept, (gw_point){unit->x, y % height}, unit->width);
            if ((wrap & GW_WRAP_X) && unit->x + unit->width > width)
                strike_out(old, kept, (gw_point){0, y % height}, unit->x + unit->width - width);
        }
    for (size_t i = 0; i < old->count; i++)
        if (kept->items[i] != GWI_NOWHERE)
            kept->items[kept->count++] = kept->items[i];
    snapshot->occupied = kept;
    release_occupied(old);
    return GW_OK;
}

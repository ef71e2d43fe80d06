#include "patch.h"

#include "clearance.h"
#include "derive.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "link_set.h"

#include <math.h>

enum {
    TILE = GWI_SMALL_TILE,
    // A piece's side in units. Its window is one unit larger, which then adds little.
    UNITS_PER_PIECE = 4,
    // How many times as long a cell takes when distances must be measured.
    ROUND_UNIT_EFFORT = 8,
    // Up to this many marks of up to this many cells are derived as they are, and not by whole
    // tiles.
    MOST_SPOTS = 128,
    LARGEST_SPOT = 64
};

// Cells that one thread derives at once. Only spots may overlap, so threads do not share those.
typedef struct piece {
    gw_rect rect;
    bool done;
} piece;

struct gwi_patch {
    gwi_derivation job;
    gwi_snapshot before;
    size_t compared; // Bands.
    gwi_tile_set dirty;
    bool cut;
    piece *pieces;
    size_t piece_count, next_piece;
    gw_rect spots[MOST_SPOTS];
    size_t spot_count; // It is past the most once some mark is no spot.
    gwi_rects changed; // Closer than the tiles, since an index's repair costs by the cell.
    gwi_tile_changes tiles;
    gwi_relinking links;
    uint64_t words[];
};

// ---- Comparing

// Gives the cells whose windows hold any of these, as up to four rectangles.
static size_t surroundings(const gwi_layer *layer, gw_rect cells, gw_rect rects[4]) {
    const int32_t radius = gwi_radius_in_cells(&layer->kind);
    const int32_t before = layer->kind.agent_size + radius, after = 1 + radius;
    gwi_stretch across[2], down[2];
    const size_t columns = gwi_fold(
        layer, GW_WRAP_X, (gwi_stretch){cells.x - before, cells.x + cells.width + after}, across);
    const size_t rows = gwi_fold(
        layer, GW_WRAP_Y, (gwi_stretch){cells.y - before, cells.y + cells.height + after}, down);
    for (const gwi_stretch *y = down; y < down + rows; y++)
        for (const gwi_stretch *x = across; x < across + columns; x++)
            *rects++ = (gw_rect){x->first, y->first, x->end - x->first, y->end - y->first};
    return rows * columns;
}

void gwi_add_occupied_tiles(const gwi_layer *layer, const gwi_occupied *occupied,
                            gwi_tile_set tiles) {
    gw_rect rects[4];
    for (size_t i = 0; occupied && i < occupied->count; i++)
        for (size_t left =
                 surroundings(layer, gwi_rect_at(gwi_point_of(occupied->items[i])), rects);
             left-- > 0;)
            gwi_add_tiles(tiles, rects[left]);
}

typedef enum cause { EDITED, OCCUPIED, VACATED } cause;

static void note_change(gwi_patch *patch, gw_rect rect, cause why) {
    gwi_rects_add(&patch->changed, rect);
    if (why != OCCUPIED)
        gwi_add_tiles(why == EDITED ? patch->tiles.edited : patch->tiles.vacated, rect);
}

static bool is_on_wrap(const gwi_layer *layer, gw_rect rect) {
    return layer->kind.wrap && (rect.x == 0 || rect.x + rect.width == layer->width || rect.y == 0 ||
                                rect.y + rect.height == layer->height);
}

static void mark(gwi_patch *patch, gw_rect cells, cause why) {
    gw_rect rects[4];
    for (size_t i = 0, count = surroundings(patch->job.layer, cells, rects); i < count; i++) {
        gwi_add_tiles(patch->dirty, rects[i]);
        note_change(patch, rects[i], why);
        if (rects[i].width * rects[i].height > LARGEST_SPOT || patch->spot_count >= MOST_SPOTS)
            patch->spot_count = MOST_SPOTS + 1;
        else
            patch->spots[patch->spot_count++] = rects[i];
        patch->links.differs |= is_on_wrap(patch->job.layer, rects[i]);
    }
    patch->tiles.edited_cells += why == EDITED ? (size_t)cells.width * (size_t)cells.height : 0;
}

// Marks each stretch of a row that differs, taking stretches that nearly meet as one.
static void compare_row(gwi_patch *patch, int32_t y, const uint8_t *old, const uint8_t *now,
                        size_t size) {
    enum { CHUNK = 64 };
    const size_t bytes = (size_t)patch->job.layer->width * size;
    GWI_COUNT_WORK(patch->job.layer->width / 8);
    if (memcmp(old, now, bytes) == 0)
        return;
    for (size_t first = 0, end = 0; first < bytes; first = end) {
        end = GWI_MIN(first + CHUNK, bytes);
        if (memcmp(old + first, now + first, end - first) == 0)
            continue;
        size_t last = end - 1;
        while (old[first] == now[first])
            first++;
        while (old[last] == now[last])
            last--;
        mark(patch,
             (gw_rect){(int32_t)(first / size), y, (int32_t)(last / size - first / size) + 1, 1},
             EDITED);
    }
}

static const uint8_t *barrier_row(const gwi_weights *weights, gw_edge_kind kind, int32_t y) {
    static uint8_t none[GW_MAX_SIDE];
    const uint8_t *row = gwi_barrier_address(weights, kind, 0, y);
    return row ? row : none;
}

static void compare_occupied(gwi_patch *patch, const gwi_occupied *old, const gwi_occupied *now) {
    const size_t old_count = old ? old->count : 0, now_count = now ? now->count : 0;
    for (size_t i = 0, j = 0; i < old_count || j < now_count;) {
        const gwi_position a = i < old_count ? old->items[i] : GWI_NOWHERE;
        const gwi_position b = j < now_count ? now->items[j] : GWI_NOWHERE;
        if (a != b)
            mark(patch, gwi_rect_at(gwi_point_of(GWI_MIN(a, b))), a < b ? VACATED : OCCUPIED);
        i += a <= b;
        j += b <= a;
    }
}

// The map's own links are compared once the cells are done.
// Returns how many cells it compared.
static size_t compare_steps(gwi_patch *patch) {
    const gwi_weights *before = patch->before.weights, *after = patch->job.snapshot.weights;
    const size_t band = patch->compared;
    const int32_t top = (int32_t)band * GWI_BAND_ROWS;
    size_t work = 0;
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        if (before->steps[d]->bands[band].memory == after->steps[d]->bands[band].memory)
            continue;
        for (int32_t y = top; y < GWI_MIN(top + GWI_BAND_ROWS, after->height); y++)
            compare_row(patch, y, gwi_weight_address(before->steps[d], 0, y),
                        gwi_weight_address(after->steps[d], 0, y), sizeof(float));
        work += GWI_BAND_ROWS * (size_t)after->width;
    }
    return work;
}

static void compare_bands(gwi_patch *patch, size_t cells) {
    const gwi_weights *before = patch->before.weights, *after = patch->job.snapshot.weights;
    for (size_t work = 0; patch->compared < gwi_band_count(after) && work < cells;
         patch->compared++) {
        const gwi_band *old = &before->bands[patch->compared],
                       *now = &after->bands[patch->compared];
        work += patch->job.layer->kind.step_costs ? compare_steps(patch) : 0;
        if (old->memory == now->memory && old->edges == now->edges)
            continue;
        const int32_t top = (int32_t)patch->compared * GWI_BAND_ROWS;
        for (int32_t y = top; y < GWI_MIN(top + GWI_BAND_ROWS, after->height); y++) {
            if (old->memory != now->memory)
                compare_row(patch, y, gwi_weight_address(before, 0, y),
                            gwi_weight_address(after, 0, y), gwi_weight_bytes(after));
            for (gw_edge_kind kind = GW_EDGE_BLOCKED_STEP;
                 old->edges != now->edges && kind <= GW_EDGE_THIN_WALL; kind++)
                compare_row(patch, y, barrier_row(before, kind, y), barrier_row(after, kind, y), 1);
        }
        work += GWI_BAND_ROWS * (size_t)after->width;
    }
}

// ---- Cutting the marked tiles into pieces

// The side of the square of cells that decide whether a unit fits.
static int32_t side_of_unit(const gwi_layer *layer) {
    return layer->kind.agent_size + 2 * gwi_radius_in_cells(&layer->kind);
}

static gw_status add_piece(gwi_patch *patch, gw_rect rect) {
    const gwi_layer *layer = patch->job.layer;
    piece *pieces = gwi_reserve(layer->engine->allocator, patch->pieces, patch->piece_count + 1,
                                sizeof *pieces);
    if (!pieces)
        return GW_OUT_OF_MEMORY;
    rect = gwi_rect_grow(rect, 0, 0, layer->ground);
    pieces[patch->piece_count++] = (piece){rect, false};
    patch->pieces = pieces;
    return GW_OK;
}

// Takes the rows of tiles `span` at a time, and joins tiles that are under `span` apart in them.
static gw_status cut_into_pieces(gwi_patch *patch, size_t cells) {
    const gwi_layer *layer = patch->job.layer;
    const gwi_tile_set dirty = patch->dirty;
    // A large unit's pieces are made smaller to fit a slice, though that adds to the whole work.
    const int32_t size = side_of_unit(layer);
    const int32_t fitting = GWI_MAX((int32_t)sqrt((double)cells / 2), size / 4);
    const int32_t span = gwi_small_tiles(GWI_MIN(UNITS_PER_PIECE * size, fitting));
    const int32_t widest = GWI_MAX(GWI_SLICE_CELLS / 2 / TILE / span, span * TILE);
    const int32_t down = gwi_small_tiles(layer->ground.y + layer->ground.height);
    const bool by_spots = patch->spot_count <= MOST_SPOTS;
    patch->piece_count = 0;
    for (size_t i = 0; by_spots && i < patch->spot_count; i++)
        GWI_TRY(add_piece(patch, patch->spots[i]));
    for (int32_t top = layer->ground.y / TILE; top < down && !by_spots; top += span) {
        gw_rect rect = {0, top * TILE, 0, span * TILE};
        for (int32_t word = 0; word < dirty.pitch; word++) {
            uint64_t bits = 0;
            for (int32_t row = top; row < GWI_MIN(top + span, down); row++)
                bits |= dirty.words[row * dirty.pitch + word];
            for (; bits; bits &= bits - 1) {
                const int32_t x = gwi_lowest_tile(dirty, (size_t)word, bits).x;
                if (rect.width &&
                    (x - rect.x - rect.width >= span * TILE || x + TILE - rect.x > widest)) {
                    GWI_TRY(add_piece(patch, rect));
                    rect.width = 0;
                }
                rect.x = rect.width ? rect.x : x;
                rect.width = x + TILE - rect.x;
            }
        }
        if (rect.width)
            GWI_TRY(add_piece(patch, rect));
    }
    patch->cut = true;
    return GW_OK;
}

// ---- Deriving

static gw_status derive_piece(void *context, size_t item, size_t worker) {
    (void)worker;
    gwi_patch *patch = context;
    piece *own = &patch->pieces[patch->next_piece + item];
    if (!own->done)
        GWI_TRY(gwi_derive(&patch->job, own->rect));
    own->done = true;
    return GW_OK;
}

static gw_status derive_pieces(gwi_patch *patch, size_t cells) {
    gw_engine *engine = patch->job.layer->engine;
    size_t count = 0, work = 0;
    for (; patch->next_piece + count < patch->piece_count && work < cells; count++) {
        const gw_rect rect = patch->pieces[patch->next_piece + count].rect;
        const int32_t size = side_of_unit(patch->job.layer) - 1;
        const size_t effort = patch->job.layer->kind.radius > 0 ? ROUND_UNIT_EFFORT : 1;
        work += gwi_size_product(effort * ((size_t)rect.width + (size_t)size),
                                 (size_t)rect.height + (size_t)size);
    }
    const bool shared = patch->spot_count > MOST_SPOTS && work >= GWI_CELLS_WORTH_SHARING &&
                        cells >= GWI_CELLS_WORTH_SHARING;
    if (shared && engine->device) // An upload is likely to follow.
        gwi_pool_stand_by(engine->pool);
    GWI_TRY(gwi_parallel_if(engine, shared, count, derive_piece, patch));
    patch->next_piece += count;
    return GW_OK;
}

static void sum_up(const gwi_patch *patch) {
    gwi_layer *layer = patch->job.layer;
    const gwi_weights *weights = patch->job.snapshot.weights;
    layer->irregular = weights->edges.counts[GW_EDGE_THIN_WALL] || gwi_has_one_way_steps(layer) ||
                       (layer->kind.radius > 0 && gwi_is_hex(layer->kind.moves));
    gwi_layer_sum_up(layer, weights);
}

// ---- A patch's life

gw_status gwi_patch_begin(gwi_layer *layer, gwi_snapshot before, gwi_snapshot after,
                          gwi_patch **patch) {
    gwi_allocator *allocator = layer->engine->allocator;
    gwi_patch *made = gwi_alloc_zeroed(
        allocator, 1, sizeof *made + 3 * gwi_tile_set_words(layer) * sizeof(uint64_t));
    if (!made)
        return GW_OUT_OF_MEMORY;
    made->job =
        (gwi_derivation){layer, gwi_snapshot_retain(after), !before.weights, GWI_MUTEX_INITIALISER};
    made->before = gwi_snapshot_retain(before);
    made->dirty = (gwi_tile_set){made->words, gwi_tile_set_pitch(layer)};
    made->tiles.edited = made->tiles.vacated = made->dirty;
    made->tiles.edited.words += gwi_tile_set_words(layer);
    made->tiles.vacated.words += 2 * gwi_tile_set_words(layer);
    made->links = (gwi_relinking){layer, after.weights, made->dirty,
                                  .differs = !before.weights && layer->kind.wrap};
    if (before.weights) {
        compare_occupied(made, before.occupied, after.occupied);
    } else {
        gwi_add_tiles(made->dirty, layer->ground);
        gwi_rects_add(&made->changed, layer->ground);
        made->spot_count = MOST_SPOTS + 1;
        made->compared = gwi_band_count(after.weights);
    }
    *patch = made;
    return GW_OK;
}

gw_status gwi_patch_advance(gwi_patch *patch, size_t cells, bool *done) {
    *done = false;
    compare_bands(patch, 2 * cells);
    if (patch->compared < gwi_band_count(patch->job.snapshot.weights))
        return GW_OK;
    if (!patch->cut)
        GWI_TRY(cut_into_pieces(patch, cells));
    GWI_TRY(derive_pieces(patch, cells));
    if (patch->next_piece < patch->piece_count)
        return GW_OK;
    sum_up(patch);
    *done = gwi_is_excerpt(patch->job.layer);
    if (!*done)
        GWI_TRY(gwi_relink(&patch->links, cells, done));
    for (size_t i = 0; *done && i < patch->links.new_ends.count; i++)
        note_change(patch, patch->links.new_ends.items[i], EDITED);
    return GW_OK;
}

const gwi_rects *gwi_patch_changes(const gwi_patch *patch) {
    return patch->changed.count || patch->links.differs ? &patch->changed : NULL;
}

const gwi_tile_changes *gwi_patch_tile_changes(const gwi_patch *patch) {
    return &patch->tiles;
}

void gwi_patch_end(gwi_patch *patch) {
    if (!patch)
        return;
    gwi_snapshot_release(&patch->before);
    gwi_snapshot_release(&patch->job.snapshot);
    gwi_mutex_destroy(&patch->job.lock);
    gwi_end_relinking(&patch->links);
    gwi_free(patch->pieces);
    gwi_free(patch);
}

// ---- Differences alone

static void add_ends(gwi_tile_set tiles, const gw_edge *link) {
    gwi_add_tiles(tiles, gwi_rect_at(link->from));
    gwi_add_tiles(tiles, gwi_rect_at(link->to));
}

// A link that is still there may have fallen asleep, or woken, if one of its ends is `dirty`.
static void compare_links(const gwi_edges *old, const gwi_edges *now, gwi_tile_set dirty,
                          gwi_tile_set tiles) {
    const size_t old_count = gwi_link_count(old), now_count = gwi_link_count(now);
    for (size_t i = 0, j = 0; i < old_count || j < now_count;) {
        const int order = old == now       ? 0
                          : i == old_count ? 1
                          : j == now_count ? -1
                                           : gwi_compare_edges(&old->links[i], &now->links[j]);
        const gw_edge *link = order < 0 ? &old->links[i] : &now->links[j];
        if (order || old->links[i].cost != link->cost || gwi_has_tile_of(dirty, link->from) ||
            gwi_has_tile_of(dirty, link->to))
            add_ends(tiles, link);
        i += order <= 0;
        j += order >= 0;
    }
}

gw_status gwi_add_differences(gwi_layer *layer, gwi_snapshot before, gwi_snapshot after,
                              gwi_tile_set tiles) {
    gwi_patch *patch = NULL;
    GWI_TRY(gwi_patch_begin(layer, before, after, &patch));
    compare_bands(patch, SIZE_MAX);
    for (size_t word = 0; word < gwi_tile_set_words(layer); word++)
        tiles.words[word] |= patch->dirty.words[word];
    for (size_t band = 0; band < gwi_band_count(after.weights); band++)
        compare_links(before.weights->bands[band].edges, after.weights->bands[band].edges,
                      patch->dirty, tiles);
    gwi_patch_end(patch);
    return GW_OK;
}

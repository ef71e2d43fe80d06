#include "landmark_choice.h"

#include "landmarks.h"
#include "tile_search.h"

// Sorting this many targets by their tiles takes about as long as a visit.
enum { TARGETS_PER_VISIT = 16, FEW_TARGETS = 8 };

uint32_t gwi_cells_apart(const gwi_layer *layer, gw_point from, gw_point to) {
    int32_t across = abs(to.x - from.x), down = abs(to.y - from.y);
    across = layer->kind.wrap & GW_WRAP_X ? GWI_MIN(across, layer->width - across) : across;
    down = layer->kind.wrap & GW_WRAP_Y ? GWI_MIN(down, layer->height - down) : down;
    return gwi_octile(across, down) / GWI_STRAIGHT;
}

uint64_t gwi_unguided_visits(const gwi_layer *layer, gw_point from, gw_point to) {
    const uint64_t tiles = gwi_cells_apart(layer, from, to) / GWI_SMALL_TILE;
    return GWI_MIN(2 * tiles * tiles, (uint64_t)gwi_small_tiles(layer->width) *
                                          (uint64_t)gwi_small_tiles(layer->height));
}

// The tables that a search may choose from, and their offsets for the targets met so far.
typedef struct candidates {
    gwi_layer *layer;
    gwi_landmark_tables ready;
    const gwi_potentials *on_host[GWI_MOST_GRID_LANDMARKS];
    int32_t offsets[GWI_MOST_GRID_LANDMARKS];
} candidates;

int32_t gwi_highest_link_end(const gwi_layer *layer, const gwi_potentials *table, int number,
                             gw_point cell, const uint32_t *onward) {
    int32_t highest = -GWI_NO_NARROW_COST;
    const gwi_link_range range = gwi_links_in_tile(gwi_layer_links(layer), true, cell);
    for (const gwi_link *link = range.first; link < range.end; link++) {
        const uint64_t stored =
            GWI_MIN(gwi_key_value(&table->link_ends, link->here), GWI_NO_NARROW_COST);
        const uint32_t cost = onward ? onward[gwi_cell_in_tile(gwi_point_of(link->here))] : 0;
        highest = GWI_MAX(highest, gwi_potential((uint32_t)stored, number) - (int32_t)cost);
    }
    return highest;
}

// Raises each offset to the highest that a potential is, less the cost from there to one of these
// targets, where paths enter their tile.
static void add_target_tile(candidates *all, const gwi_position *targets, size_t count) {
    const gw_point cell = gwi_point_of(*targets);
    const size_t first = gwi_rim_index(all->layer->width, cell);
    for (int k = 0; k < GWI_MOST_GRID_LANDMARKS; k++)
        for (size_t i = 0; all->on_host[k] && i < GWI_RIM; i += GWI_CACHE_LINE / sizeof(uint32_t))
            gwi_prefetch(all->on_host[k]->rims + first + i);
    gwi_swept_tile swept;
    gwi_sweep_from_cells(all->layer, all->ready.steps, true, targets, count, &swept);
    for (int k = 0; k < GWI_MOST_GRID_LANDMARKS; k++) {
        if (!all->on_host[k])
            continue;
        const uint32_t *rim = all->on_host[k]->rims + first;
        int32_t offset = all->offsets[k];
        for (size_t i = 0; i < GWI_RIM; i++)
            offset = GWI_MAX(offset, gwi_potential(rim[i], k) - (int32_t)swept.rim[i]);
        const int32_t by_link =
            all->layer->link_set
                ? gwi_highest_link_end(all->layer, all->on_host[k], k, cell, swept.costs)
                : offset;
        all->offsets[k] = GWI_MAX(offset, by_link);
    }
}

static gwi_position tile_of(gwi_position cell) {
    return cell & ~gwi_position_at(GWI_SMALL_TILE - 1, GWI_SMALL_TILE - 1);
}

static int compare_tiles(const void *first, const void *second) {
    const gwi_position a = tile_of(*(const gwi_position *)first),
                       b = tile_of(*(const gwi_position *)second);
    return (a > b) - (a < b);
}

// False if the targets lie in more tiles than that, or memory has run out.
static bool add_targets(candidates *all, const gwi_task *task, uint64_t most_tiles) {
    const size_t count = task->target_count;
    gwi_position few[FEW_TARGETS];
    gwi_position *cells = count <= FEW_TARGETS
                              ? few
                              : gwi_alloc(task->setup->engine->allocator, count, sizeof *cells);
    if (!cells)
        return false;
    for (size_t i = 0; i < count; i++)
        cells[i] = gwi_position_of(task->targets[i]);
    qsort(cells, count, sizeof *cells, compare_tiles);
    uint64_t tiles = 1;
    for (size_t i = 1; i < count; i++)
        tiles += tile_of(cells[i]) != tile_of(cells[i - 1]);
    for (size_t first = 0, end = 1; tiles <= most_tiles && end <= count; end++)
        if (end == count || tile_of(cells[end]) != tile_of(cells[first])) {
            add_target_tile(all, cells + first, end - first);
            first = end;
        }
    if (cells != few)
        gwi_free(cells);
    return tiles <= most_tiles;
}

// The index in a table of the cell of a source's rim that is cheapest to reach.
static size_t nearest_rim_cell(const candidates *all, gw_point source) {
    gwi_swept_tile swept;
    gwi_sweep_from_cells(all->layer, all->ready.steps, false,
                         &(gwi_position){gwi_position_of(source)}, 1, &swept);
    size_t nearest = 0;
    for (size_t i = 1; i < GWI_RIM; i++)
        nearest = swept.rim[i] < swept.rim[nearest] ? i : nearest;
    return gwi_rim_index(all->layer->width, source) + nearest;
}

// The best tables are those whose bounds are highest near the source.
static gwi_chosen_landmarks best_for(const candidates *all, gw_point source) {
    const size_t near_source = nearest_rim_cell(all, source);
    int32_t bounds[GWI_MOST_GRID_LANDMARKS];
    for (int k = 0; k < GWI_MOST_GRID_LANDMARKS; k++)
        bounds[k] = all->on_host[k]
                        ? gwi_potential(all->on_host[k]->rims[near_source], k) - all->offsets[k]
                        : INT32_MIN;
    gwi_chosen_landmarks chosen = {.scale = all->ready.scale};
    for (int turn = 0; turn < GWI_CHOSEN_LANDMARKS; turn++) {
        int best = turn % 2;
        for (int k = best + 2; k < GWI_MOST_GRID_LANDMARKS; k += 2)
            best = bounds[k] > bounds[best] ? k : best;
        if (bounds[best] == INT32_MIN)
            continue;
        bounds[best] = INT32_MIN;
        chosen.numbers[chosen.count] = best;
        chosen.tables[chosen.count] = all->ready.items[best];
        chosen.offsets[chosen.count++] = all->offsets[best];
    }
    return chosen;
}

gwi_chosen_landmarks gwi_choose_landmarks(const gwi_task *task) {
    const gwi_setup *setup = task->setup;
    const gwi_chosen_landmarks none = {0};
    if (task->target_count == 0 || !gwi_landmarks_built(setup->layer))
        return none;
    uint64_t visits = UINT64_MAX;
    for (size_t i = 0; i < task->target_count && visits * TARGETS_PER_VISIT >= task->target_count;
         i++)
        visits =
            GWI_MIN(visits, gwi_unguided_visits(setup->layer, task->sources[0], task->targets[i]));
    // A search may spend as much on repairs, and on its targets, as it would on searching without
    // landmarks. The GPU's is over sooner than the host could repair anything, and a stepped one
    // must begin at once.
    const bool on_gpu = setup->strategy->info.needs_gpu;
    const uint64_t for_targets = setup->stepped || on_gpu ? GWI_MIN(visits, 64) : visits;
    candidates all = {.layer = setup->layer};
    if (for_targets * TARGETS_PER_VISIT < task->target_count ||
        !gwi_ready_landmarks(setup, on_gpu ? 0 : visits, &all.ready))
        return none;
    for (int k = 0; k < GWI_MOST_GRID_LANDMARKS; k++) {
        all.on_host[k] = all.ready.items[k] ? gwi_landmark_potentials(setup->layer, k) : NULL;
        all.offsets[k] = -GWI_NO_NARROW_COST;
    }
    return add_targets(&all, task, (for_targets + 1) / 2) ? best_for(&all, task->sources[0]) : none;
}

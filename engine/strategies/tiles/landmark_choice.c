#include "landmark_choice.h"

#include "landmarks.h"
#include "tile_search.h"

enum { MOST_TARGETS = 8 }; // Each costs a visit, and several weaken the bounds.

uint64_t gwi_unguided_visits(const gwi_layer *layer, gw_point from, gw_point to) {
    const uint64_t tiles = gwi_octile(to.x - from.x, to.y - from.y) / GWI_STRAIGHT / GWI_SMALL_TILE;
    return GWI_MIN(2 * tiles * tiles, (uint64_t)gwi_small_tiles(layer->width) *
                                          (uint64_t)gwi_small_tiles(layer->height));
}

// A cell's tile, and the costs between the cell and the tile's rim.
typedef struct tile_costs {
    size_t first;   // Of the rim, in a table.
    size_t nearest; // Likewise, of the rim's cheapest cell.
    gw_point cell;
    gwi_swept_tile swept;
} tile_costs;

static void measure(const gwi_layer *layer, gw_point cell, bool backward, tile_costs *own) {
    gwi_sweep_from_cell(layer, cell, backward, &own->swept);
    own->cell = cell;
    size_t nearest = 0;
    for (size_t i = 1; i < GWI_RIM; i++)
        nearest = own->swept.rim[i] < own->swept.rim[nearest] ? i : nearest;
    own->first = gwi_rim_index(layer->width, cell);
    own->nearest = own->first + nearest;
}

// The highest that a potential is, less the cost from there to a target, where paths enter its
// tile.
static int32_t offset_for(const gwi_layer *layer, const gwi_potentials *table, int number,
                          const tile_costs *targets, size_t count) {
    int32_t offset = -GWI_NO_NARROW_COST;
    for (const tile_costs *own = targets; own < targets + count; own++) {
        for (size_t i = 0; i < GWI_RIM; i++)
            offset = GWI_MAX(offset, gwi_potential(table->rims[own->first + i], number) -
                                         (int32_t)own->swept.rim[i]);
        if (!layer->link_set)
            continue;
        const gwi_link_range range = gwi_links_in_tile(gwi_layer_links(layer), true, own->cell);
        for (const gwi_link *link = range.first; link < range.end; link++) {
            const uint64_t stored =
                GWI_MIN(gwi_key_value(&table->link_ends, link->here), GWI_NO_NARROW_COST);
            const uint32_t onward = own->swept.costs[gwi_cell_in_tile(gwi_point_of(link->here))];
            offset = GWI_MAX(offset, gwi_potential((uint32_t)stored, number) - (int32_t)onward);
        }
    }
    return offset;
}

// How far a table's potential falls from near the source to near a target. The most is the best.
static int32_t fall_of(const uint32_t *table, int number, const tile_costs *source,
                       const tile_costs *targets, size_t count) {
    int32_t highest = INT32_MIN;
    for (size_t i = 0; i < count; i++)
        highest = GWI_MAX(highest, gwi_potential(table[targets[i].nearest], number));
    return gwi_potential(table[source->nearest], number) - highest;
}

gwi_chosen_landmarks gwi_choose_landmarks(const gwi_task *task) {
    const gwi_setup *setup = task->setup;
    gwi_chosen_landmarks chosen = {0};
    if (task->target_count == 0 || task->target_count > MOST_TARGETS)
        return chosen;
    // A search may spend as much on repairs as it would on searching without landmarks. The GPU's
    // is over sooner than the host could repair anything.
    const uint64_t visits = gwi_unguided_visits(setup->layer, task->sources[0], task->targets[0]);
    gwi_landmark_tables used;
    if (!visits || !gwi_ready_landmarks(setup, setup->strategy->info.needs_gpu ? 0 : visits, &used))
        return chosen;

    tile_costs source, targets[MOST_TARGETS];
    measure(setup->layer, task->sources[0], false, &source);
    for (size_t i = 0; i < task->target_count; i++)
        measure(setup->layer, task->targets[i], true, &targets[i]);
    int32_t falls[GWI_MOST_GRID_LANDMARKS];
    for (int k = 0; k < GWI_MOST_GRID_LANDMARKS; k++)
        falls[k] = used.items[k] ? fall_of(gwi_landmark_potentials(setup->layer, k)->rims, k,
                                           &source, targets, task->target_count)
                                 : INT32_MIN;
    for (int turn = 0; turn < GWI_CHOSEN_LANDMARKS; turn++) {
        int best = turn % 2;
        for (int k = best + 2; k < GWI_MOST_GRID_LANDMARKS; k += 2)
            best = falls[k] > falls[best] ? k : best;
        if (falls[best] == INT32_MIN)
            continue;
        falls[best] = INT32_MIN;
        chosen.numbers[chosen.count] = best;
        chosen.tables[chosen.count] = used.items[best];
        chosen.offsets[chosen.count++] =
            offset_for(setup->layer, gwi_landmark_potentials(setup->layer, best), best, targets,
                       task->target_count);
    }
    return chosen;
}

#include "link_set.h"

#include "engine/core/engine_state.h"
#include "engine/core/geometry.h"
#include "engine/core/status.h"

#include <math.h>

gwi_link_set *gwi_link_set_retain(gwi_link_set *set) {
    if (set)
        atomic_fetch_add(&set->references, 1);
    return set;
}

void gwi_link_set_release(gwi_link_set *set) {
    if (set && atomic_fetch_sub(&set->references, 1) == 1)
        gwi_free(set);
}

// ---- Links, as they are listed where they start

static gwi_link link_of_step(const gwi_layer *layer, gwi_link_step step) {
    const gw_point from = gwi_point_of(step.from), beyond = gwi_step(from, step.direction);
    const gw_point to = {(beyond.x + layer->width) % layer->width,
                         (beyond.y + layer->height) % layer->height};
    return (gwi_link){step.from,
                      gwi_position_of(to),
                      gwi_any_step_cost(&layer->steps, layer->cells, gwi_layer_offset(layer, from),
                                        gwi_layer_offset(layer, to), step.direction, false),
                      gwi_real_step_cost(layer, from, to, step.direction),
                      (uint8_t)step.direction,
                      !gwi_same_point(to, beyond)};
}

// A float holds 0.1 only to seven digits, so a cost of up to three decimals is made exact again.
static gwi_link link_of_edge(const gwi_layer *layer, const gw_edge *edge) {
    const double cost =
        gwi_is_whole(edge->cost, 1000) ? round(edge->cost * 1000.0) / 1000 : edge->cost;
    return (gwi_link){gwi_position_of(edge->from),
                      gwi_position_of(edge->to),
                      (uint64_t)fmax(round(cost * layer->scale.unit), 1),
                      cost,
                      GW_LINK_DIRECTION,
                      true};
}

static size_t list_own_links(const gwi_layer *layer, const gwi_weights *weights, gwi_link *links) {
    size_t count = 0;
    for (size_t band = 0; band < gwi_band_count(weights); band++) {
        const gwi_edges *edges = weights->bands[band].edges;
        for (size_t i = 0; i < gwi_link_count(edges); i++)
            if (gwi_layer_cell(layer, edges->links[i].from) &&
                gwi_layer_cell(layer, edges->links[i].to))
                links[count++] = link_of_edge(layer, &edges->links[i]);
    }
    return count;
}

static bool has_link(const gwi_layer *layer, const gwi_link *wanted) {
    if (!layer->link_set)
        return false;
    const gwi_link_range range =
        gwi_links_at(gwi_layer_links(layer), false, gwi_point_of(wanted->here));
    for (const gwi_link *link = range.first; link < range.end; link++)
        if (link->there == wanted->there && link->direction == wanted->direction)
            return link->cost == wanted->cost && link->real_cost == wanted->real_cost;
    return false;
}

// Those of the layer's links that the map's own and the steps of the derived tiles stand in for.
static size_t count_replaced(const gwi_layer *layer, gwi_tile_set derived) {
    if (!layer->link_set)
        return 0;
    size_t count = layer->link_set->own_count;
    for (size_t word = 0, words = gwi_tile_set_words(layer); word < words; word++)
        for (uint64_t bits = derived.words[word]; bits; bits &= bits - 1) {
            const gwi_link_range range = gwi_links_in_tile(gwi_layer_links(layer), false,
                                                           gwi_lowest_tile(derived, word, bits));
            for (const gwi_link *link = range.first; link < range.end; link++)
                count += link->direction != GW_LINK_DIRECTION;
        }
    return count;
}

// ---- Sets

static int compare_links(const void *first, const void *second) {
    const gwi_link *a = first, *b = second;
    if (a->here != b->here)
        return a->here < b->here ? -1 : 1;
    if (a->direction != b->direction)
        return a->direction - b->direction;
    return (a->there > b->there) - (a->there < b->there);
}

static size_t tile_of(const gwi_layer *layer, gwi_position position) {
    return gwi_rim_index(layer->width, gwi_point_of(position)) / GWI_RIM;
}

static gwi_link turned_round(gwi_link link) {
    const uint8_t back = link.direction == GW_LINK_DIRECTION ? link.direction : link.direction ^ 4;
    return (gwi_link){link.there, link.here, link.cost, link.real_cost, back, link.jumps};
}

// Sorts by counting, which leaves first[t] at the start of tile t, and then sorts each tile.
static void fill_list(const gwi_layer *layer, const gwi_link *links, size_t count, bool at_ends,
                      gwi_link *items, uint32_t *first, size_t tiles) {
    memset(first, 0, (tiles + 1) * sizeof *first);
    for (size_t i = 0; i < count; i++)
        first[tile_of(layer, at_ends ? links[i].there : links[i].here)]++;
    for (size_t tile = 1; tile <= tiles; tile++)
        first[tile] += first[tile - 1];
    for (size_t i = count; i-- > 0;) {
        const gwi_link link = at_ends ? turned_round(links[i]) : links[i];
        items[--first[tile_of(layer, link.here)]] = link;
    }
    for (size_t tile = 0; tile < tiles; tile++)
        if (first[tile + 1] - first[tile] > 1)
            qsort(items + first[tile], first[tile + 1] - first[tile], sizeof *items, compare_links);
}

// The first `own_count` links are the map's own.
static gwi_link_set *make_set(const gwi_layer *layer, const gwi_link *links, size_t count,
                              size_t own_count) {
    const size_t tiles =
        (size_t)gwi_small_tiles(layer->width) * (size_t)gwi_small_tiles(layer->height);
    gwi_link_set *set =
        gwi_alloc(layer->engine->allocator, 1,
                  gwi_size_sum(sizeof *set + 2 * (tiles + 1) * sizeof(uint32_t),
                               gwi_size_product(2 * count + own_count, sizeof *links)));
    if (!set)
        return NULL;
    gwi_link *own = memcpy(set + 1, links, own_count * sizeof *links), *items = own + own_count;
    uint32_t *first = (uint32_t *)(items + 2 * count);
    *set = (gwi_link_set){
        1,          {.count = (uint32_t)count, .across = gwi_small_tiles(layer->width)},
        own,        own_count,
        UINT64_MAX, layer->scale.unit};
    for (size_t i = 0; i < own_count; i++)
        set->cheapest_own = GWI_MIN(set->cheapest_own, own[i].cost);
    for (size_t end = 0; end < 2; end++, items += count, first += tiles + 1) {
        fill_list(layer, links, count, end, items, first, tiles);
        set->links.lists[end] = (gwi_link_list){items, first};
    }
    GWI_COUNT_WORK(64 * count);
    return set;
}

// Appends the layer's steps from tiles that were not derived, at what they now cost.
static size_t list_kept_steps(const gwi_layer *layer, gwi_tile_set derived, gwi_link *links) {
    const gwi_links *old = gwi_layer_links(layer);
    size_t count = 0;
    for (uint32_t i = 0; old && i < old->count; i++) {
        const gwi_link *link = &old->lists[0].items[i];
        if (link->direction != GW_LINK_DIRECTION &&
            !gwi_has_tile_of(derived, gwi_point_of(link->here)))
            links[count++] = link_of_step(layer, (gwi_link_step){link->here, link->direction});
    }
    return count;
}

gw_status gwi_update_links(gwi_layer *layer, const gwi_weights *weights, gwi_tile_set derived,
                           const gwi_link_steps *steps, gwi_rects *changed) {
    const size_t old_count = layer->link_set ? layer->link_set->links.count : 0;
    const size_t most = weights->edges.counts[GW_EDGE_LINK] + steps->count + old_count;
    if (most == 0)
        return GW_OK;
    gwi_link *links = gwi_alloc(layer->engine->allocator, most, sizeof *links);
    if (!links)
        return GW_OUT_OF_MEMORY;
    const size_t own_count = list_own_links(layer, weights, links);
    size_t count = own_count;
    for (size_t i = 0; i < steps->count; i++)
        links[count++] = link_of_step(layer, steps->items[i]);
    bool differs = count != count_replaced(layer, derived) ||
                   (old_count && layer->link_set->unit != layer->scale.unit);
    for (size_t i = 0; i < (differs ? own_count : count); i++) {
        if (has_link(layer, &links[i]))
            continue;
        differs = true;
        gwi_rects_add(changed, gwi_rect_at(gwi_point_of(links[i].here)));
        gwi_rects_add(changed, gwi_rect_at(gwi_point_of(links[i].there)));
    }
    gwi_link_set *set = NULL;
    if (differs) {
        count += list_kept_steps(layer, derived, links + count);
        set = count ? make_set(layer, links, count, own_count) : NULL;
    }
    gwi_free(links);
    if (!differs)
        return GW_OK;
    if (count && !set)
        return GW_OUT_OF_MEMORY;
    gwi_link_set_release(layer->link_set);
    layer->link_set = set;
    return GW_OK;
}

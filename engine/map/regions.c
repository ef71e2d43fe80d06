#include "regions.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "layer_cache.h"
#include "region_graph.h"
#include "region_node.h"

// What labelling takes, in microseconds: for a cell, a corner, a cell of the map's sides, and a
// link.
static const double CELL_US = 6e-4, CORNER_US = 1e-2, SIDE_US = 1e-2, LINK_US = 3e-2;

struct gwi_regions {
    atomic_bool whole;
    _Atomic uint64_t wasted_us; // Since it was last whole.
    atomic_size_t missing_leaves;
    gwi_allocator *allocator;
    gwi_mutex labelling; // Guards what follows, until it is whole.
    gwi_region_tree tree;
    gwi_region_graph graph;
};

// ---- The index

static gw_status create(gwi_layer *layer, void *model, void **index) {
    gwi_allocator *allocator = layer->engine->allocator;
    gwi_regions *regions = gwi_alloc(allocator, 1, sizeof *regions);
    if (!regions)
        return GW_OUT_OF_MEMORY;
    *regions = (gwi_regions){.allocator = allocator, .labelling = GWI_MUTEX_INITIALISER};
    if (gwi_region_tree_open(&regions->tree, layer, model) != GW_OK) {
        gwi_free(regions);
        return GW_OUT_OF_MEMORY;
    }
    atomic_init(&regions->missing_leaves, regions->tree.missing_leaves);
    *index = regions;
    return GW_OK;
}

static void destroy(gw_engine *engine, void *index) {
    (void)engine;
    gwi_regions *regions = index;
    gwi_region_tree_close(&regions->tree);
    gwi_region_graph_empty(&regions->graph);
    gwi_mutex_destroy(&regions->labelling);
    gwi_free(regions);
}

static void forget(gwi_layer *layer, void *index, const gwi_rects *changed) {
    (void)layer;
    gwi_regions *regions = index;
    for (size_t i = 0; i < changed->count; i++)
        gwi_region_tree_forget(&regions->tree, changed->items[i]);
    atomic_store(&regions->missing_leaves, regions->tree.missing_leaves);
    atomic_store(&regions->whole, false);
}

static void *copy(gwi_layer *clone, void *index) {
    gwi_regions *regions = index;
    void *made = NULL;
    gwi_lock(&regions->labelling);
    (void)create(clone, &regions->tree, &made);
    gwi_unlock(&regions->labelling);
    return made;
}

static const gwi_index_kind labels = {create, destroy, forget, copy};

// The lock must be held.
static gw_status label_slice(gwi_regions *regions, const gwi_layer *layer, size_t cells) {
    gwi_region_tree *tree = &regions->tree;
    if (atomic_load(&regions->whole))
        return GW_OK;
    GWI_TRY(gwi_region_tree_build(tree, layer, cells));
    atomic_store(&regions->missing_leaves, tree->missing_leaves);
    if (tree->first_missing < tree->node_count)
        return GW_OK;
    GWI_TRY(gwi_region_graph_build(&regions->graph, tree, layer));
    atomic_store(&regions->wasted_us, 0);
    atomic_store(&regions->whole, true);
    return GW_OK;
}

gw_status gwi_layer_label(gwi_layer *layer, const gwi_pace *pace, const gwi_regions **regions) {
    void *index = NULL;
    GWI_TRY(gwi_layer_index(layer, &labels, NULL, &index));
    gwi_regions *own = index;
    for (bool first = true; !atomic_load(&own->whole); first = false) {
        if (!first)
            GWI_TRY(gwi_pace_check(pace));
        if (!gwi_pace_lock(pace, &own->labelling))
            continue;
        // A cell of a maze takes several times as long to label as to derive.
        const gw_status status =
            label_slice(own, layer, gwi_slice_cells(pace, layer->engine->pool) / 4);
        gwi_unlock(&own->labelling);
        GWI_TRY(status);
    }
    if (regions)
        *regions = own;
    return GW_OK;
}

const gwi_regions *gwi_layer_labels(gwi_layer *layer) {
    gwi_regions *regions = gwi_layer_peek_index(layer, &labels);
    return regions && atomic_load(&regions->whole) ? regions : NULL;
}

bool gwi_layer_has_had_labels(gwi_layer *layer) {
    return gwi_layer_peek_index(layer, &labels) != NULL;
}

bool gwi_labels_are_repaid(gwi_layer *layer, double wasted_us, double *price_us) {
    void *index = NULL;
    *price_us = 0;
    if (gwi_layer_labels(layer) || gwi_layer_index(layer, &labels, NULL, &index) != GW_OK)
        return false;
    gwi_regions *regions = index;
    const double cells =
        (double)atomic_load(&regions->missing_leaves) * GWI_REGION_LEAF * GWI_REGION_LEAF;
    const double area = (double)gwi_layer_area(layer);
    const double price =
        GWI_MIN(cells, area) * (CELL_US + CORNER_US * (double)layer->census.corners / area) +
        SIDE_US * (layer->width + layer->height) +
        (layer->link_set ? LINK_US * layer->link_set->links.count : 0);
    const double wasted =
        (double)atomic_fetch_add(&regions->wasted_us, (uint64_t)wasted_us) + wasted_us;
    *price_us = GWI_MAX(price - wasted, 0);
    return wasted >= price;
}

void gwi_layer_relabel_if_repaid(gwi_layer *layer, const gwi_pace *pace, double wasted_us) {
    double price = 0;
    if (gwi_labels_are_repaid(layer, wasted_us, &price))
        (void)gwi_layer_label(layer, pace, NULL);
}

// ---- Questions

size_t gwi_region_count(const gwi_regions *regions) {
    return (size_t)regions->tree.components - regions->graph.merged;
}

gwi_position gwi_region_of(const gwi_regions *regions, gw_point open_cell) {
    const gwi_position component = gwi_component_of(&regions->tree, open_cell);
    const uint64_t vertex = gwi_key_value(&regions->graph.vertex_of, component);
    return vertex == UINT64_MAX ? component : regions->graph.regions[vertex];
}

bool gwi_has_one_way_borders(const gwi_regions *regions) {
    return regions->graph.one_way;
}

gw_status gwi_can_reach(const gwi_regions *regions, gw_pair open_cells, bool *reachable) {
    *reachable = gwi_region_count(regions) == 1 || gwi_region_of(regions, open_cells.start) ==
                                                       gwi_region_of(regions, open_cells.goal);
    if (*reachable || !regions->graph.one_way)
        return GW_OK;
    gwi_reachable set;
    const gw_status status = gwi_reachable_open(&set, regions, open_cells.start);
    *reachable = status == GW_OK && gwi_reachable_holds(&set, open_cells.goal);
    gwi_reachable_close(&set);
    return status;
}

gw_outcome gwi_layer_screen(gwi_layer *layer, gw_pair pair) {
    if (!gwi_layer_contains(layer, pair.start) || !gwi_layer_contains(layer, pair.goal))
        return GW_OUTSIDE_MAP;
    if (!gwi_layer_cell(layer, pair.start))
        return GW_START_BLOCKED;
    if (!gwi_layer_cell(layer, pair.goal))
        return GW_GOAL_BLOCKED;
    const gwi_regions *regions = gwi_layer_labels(layer);
    bool reachable = true;
    return regions && gwi_can_reach(regions, pair, &reachable) == GW_OK && !reachable ? GW_NO_PATH
                                                                                      : GW_FOUND;
}

gw_status gwi_reachable_open(gwi_reachable *set, const gwi_regions *regions, gw_point open_cell) {
    *set = (gwi_reachable){regions, {.allocator = regions->allocator}};
    return gwi_components_from(&regions->graph, gwi_component_of(&regions->tree, open_cell),
                               &set->components);
}

void gwi_reachable_close(gwi_reachable *set) {
    gwi_free(set->components.values);
    *set = (gwi_reachable){0};
}

static bool has_component(const void *set, gwi_position component) {
    return gwi_key_value(&((const gwi_reachable *)set)->components, component) == 0;
}

bool gwi_reachable_holds(const gwi_reachable *set, gw_point open_cell) {
    return has_component(set, gwi_component_of(&set->regions->tree, open_cell));
}

// A component that meets a node either touches its border, or starts inside it.
bool gwi_reachable_may_meet(const gwi_reachable *set, gw_rect square) {
    enum { MOST_SLOTS_SCANNED = 256 };
    const gwi_key_table *components = &set->components;
    if (square.width < GWI_REGION_LEAF || components->slots > MOST_SLOTS_SCANNED)
        return true;
    for (size_t slot = 0; slot < components->slots; slot++)
        if (components->keys[slot] != GWI_NO_KEY &&
            gwi_rect_holds(square, gwi_point_of(components->keys[slot])))
            return true;
    return gwi_any_component_round(&set->regions->tree, square, has_component, set);
}

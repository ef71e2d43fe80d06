#include "regions.h"

#include "engine/core/engine_state.h"
#include "engine/core/geometry.h"
#include "engine/core/status.h"
#include "layer_cache.h"
#include "region_tree.h"

// ---- The graph that links make of the tree's components

// Its strongly connected sets (Kosaraju, 1978) are the regions that links join.
// It is empty as zeros. Only components that a link leads into or out of are vertices.
typedef struct region_graph {
    gwi_key_table vertex_of;
    uint32_t count;
    gwi_position *components, *regions; // For each vertex. A region is named by its first cell.
    uint32_t *first_arc, *arcs;
    uint32_t merged; // There are this many fewer regions than components.
    bool one_way;    // Some region leads to another.
} region_graph;

static gw_status vertex_for(region_graph *graph, gwi_position component, int32_t *vertex) {
    GWI_TRY(gwi_key_table_lower(&graph->vertex_of, component, graph->vertex_of.count, NULL));
    *vertex = (int32_t)gwi_key_value(&graph->vertex_of, component);
    return GW_OK;
}

// An arc is kept as a point: from vertex x to vertex y.
static gw_status list_arcs(region_graph *graph, const gwi_region_tree *tree, const gwi_links *links,
                           gwi_points *arcs) {
    gwi_position here = GWI_NOWHERE, from = GWI_NOWHERE, last_from = GWI_NOWHERE,
                 last_to = GWI_NOWHERE;
    GWI_COUNT_WORK(16 * links->count);
    for (uint32_t i = 0; i < links->count; i++) {
        const gwi_link *link = &links->lists[0].items[i];
        if (link->here != here)
            from = gwi_component_of(tree, gwi_point_of(link->here));
        here = link->here;
        const gwi_position to = gwi_component_of(tree, gwi_point_of(link->there));
        if (from == to || (from == last_from && to == last_to))
            continue;
        last_from = from;
        last_to = to;
        gw_point arc;
        GWI_TRY(vertex_for(graph, from, &arc.x));
        GWI_TRY(vertex_for(graph, to, &arc.y));
        GWI_TRY(gwi_points_add(arcs, arc));
    }
    return GW_OK;
}

// Sorts the arcs by the vertex that they leave or, if `reversed`, enter.
static void index_arcs(const gwi_points *arcs, uint32_t vertices, bool reversed, uint32_t *first,
                       uint32_t *ends) {
    memset(first, 0, (vertices + 1) * sizeof *first);
    for (size_t i = 0; i < arcs->count; i++)
        first[reversed ? arcs->items[i].y : arcs->items[i].x]++;
    for (uint32_t vertex = 1; vertex <= vertices; vertex++)
        first[vertex] += first[vertex - 1];
    for (const gw_point *arc = arcs->items; arc < arcs->items + arcs->count; arc++)
        ends[--first[reversed ? arc->y : arc->x]] = (uint32_t)(reversed ? arc->x : arc->y);
}

// ---- Strongly connected sets

typedef struct walk {
    const uint32_t *first, *ends;
    uint32_t *next_arc; // For each vertex, or UINT32_MAX until it is reached.
    uint32_t *stack;
    uint32_t *left; // The vertices in the order that the walk has left them.
    uint32_t left_count;
} walk;

static void walk_from(walk *state, uint32_t root) {
    if (state->next_arc[root] != UINT32_MAX)
        return;
    state->next_arc[root] = state->first[root];
    state->stack[0] = root;
    for (size_t depth = 1; depth > 0;) {
        const uint32_t vertex = state->stack[depth - 1];
        GWI_COUNT_WORK(1);
        if (state->next_arc[vertex] == state->first[vertex + 1]) {
            state->left[state->left_count++] = state->stack[--depth];
            continue;
        }
        const uint32_t next = state->ends[state->next_arc[vertex]++];
        if (state->next_arc[next] == UINT32_MAX) {
            state->next_arc[next] = state->first[next];
            state->stack[depth++] = next;
        }
    }
}

// Each walk against the arcs, from the vertex that a walk along them left last, covers one set.
static void find_regions(region_graph *graph, const gwi_points *arcs, uint32_t *scratch) {
    const size_t count = graph->count;
    uint32_t *order = scratch + 2 * count, *members = order + count, *first = members + count;
    walk state = {graph->first_arc, graph->arcs, scratch, scratch + count, order, 0};
    memset(state.next_arc, 0xFF, count * sizeof *scratch);
    for (uint32_t vertex = 0; vertex < count; vertex++)
        walk_from(&state, vertex);
    index_arcs(arcs, graph->count, true, first, first + count + 1);
    state = (walk){first, first + count + 1, scratch, scratch + count, members, 0};
    memset(state.next_arc, 0xFF, count * sizeof *scratch);
    for (size_t i = count; i-- > 0;) {
        state.left_count = 0;
        walk_from(&state, order[i]);
        gwi_position name = GWI_NOWHERE;
        for (uint32_t k = 0; k < state.left_count; k++)
            name = GWI_MIN(name, graph->components[members[k]]);
        for (uint32_t k = 0; k < state.left_count; k++)
            graph->regions[members[k]] = name;
        graph->merged += state.left_count ? state.left_count - 1 : 0;
    }
    for (const gw_point *arc = arcs->items; arc < arcs->items + arcs->count; arc++)
        graph->one_way |= graph->regions[arc->x] != graph->regions[arc->y];
}

// A long ledge is many links between the same two components, and every walk would pay for each.
static void drop_repeated_arcs(region_graph *graph, uint32_t *last_from) {
    memset(last_from, 0xFF, graph->count * sizeof *last_from);
    uint32_t kept = 0;
    for (uint32_t vertex = 0; vertex < graph->count; vertex++) {
        const uint32_t first = graph->first_arc[vertex], end = graph->first_arc[vertex + 1];
        graph->first_arc[vertex] = kept;
        for (uint32_t arc = first; arc < end; arc++) {
            const uint32_t to = graph->arcs[arc];
            if (last_from[to] != vertex)
                graph->arcs[kept++] = to;
            last_from[to] = vertex;
        }
    }
    graph->first_arc[graph->count] = kept;
}

static gw_status build_from_arcs(region_graph *graph, const gwi_points *arcs) {
    const gwi_key_table *vertices = &graph->vertex_of;
    const size_t count = graph->count = (uint32_t)vertices->count;
    graph->components = gwi_alloc(arcs->allocator, 3 * count + 1 + arcs->count, sizeof(uint32_t));
    uint32_t *scratch = gwi_alloc(arcs->allocator, 5 * count + 1 + arcs->count, sizeof(uint32_t));
    const bool allocated = graph->components && scratch;
    if (allocated) {
        graph->regions = graph->components + count;
        graph->first_arc = graph->regions + count;
        graph->arcs = graph->first_arc + count + 1;
        for (size_t slot = 0; slot < vertices->slots; slot++)
            if (vertices->keys[slot] != GWI_NO_KEY)
                graph->components[vertices->values[slot]] = vertices->keys[slot];
        index_arcs(arcs, graph->count, false, graph->first_arc, graph->arcs);
        drop_repeated_arcs(graph, scratch);
        find_regions(graph, arcs, scratch);
    }
    gwi_free(scratch);
    return allocated ? GW_OK : GW_OUT_OF_MEMORY;
}

static void empty_graph(region_graph *graph) {
    gwi_free(graph->vertex_of.values);
    gwi_free(graph->components);
    *graph = (region_graph){0};
}

// Empty the graph even after a failure.
static gw_status build_graph(region_graph *graph, const gwi_region_tree *tree,
                             const gwi_layer *layer) {
    empty_graph(graph);
    if (!layer->link_set || tree->components < 2)
        return GW_OK;
    gwi_points arcs = {.allocator = graph->vertex_of.allocator = layer->engine->allocator};
    gw_status status = list_arcs(graph, tree, gwi_layer_links(layer), &arcs);
    if (status == GW_OK && arcs.count)
        status = build_from_arcs(graph, &arcs);
    gwi_free(arcs.items);
    return status;
}

// Adds to `reached` a component and all that it leads to.
static gw_status components_from(const region_graph *graph, gwi_position component,
                                 gwi_key_table *reached) {
    GWI_TRY(gwi_key_table_lower(reached, component, 0, NULL));
    const uint64_t root = gwi_key_value(&graph->vertex_of, component);
    if (root == UINT64_MAX)
        return GW_OK;
    const size_t count = graph->count;
    uint32_t *scratch = gwi_alloc(reached->allocator, 3 * count, sizeof *scratch);
    if (!scratch)
        return GW_OUT_OF_MEMORY;
    walk state = {
        graph->first_arc, graph->arcs,         memset(scratch, 0xFF, count * sizeof *scratch),
        scratch + count,  scratch + 2 * count, 0};
    walk_from(&state, (uint32_t)root);
    gw_status status = GW_OK;
    for (uint32_t i = 0; i < state.left_count && status == GW_OK; i++)
        status = gwi_key_table_lower(reached, graph->components[state.left[i]], 0, NULL);
    gwi_free(scratch);
    return status;
}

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
    region_graph graph;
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
    empty_graph(&regions->graph);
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
    GWI_TRY(build_graph(&regions->graph, tree, layer));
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
    return components_from(&regions->graph, gwi_component_of(&regions->tree, open_cell),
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

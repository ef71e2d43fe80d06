#include "regions.h"

#include "engine/core/engine_state.h"
#include "engine/core/geometry.h"
#include "engine/core/status.h"
#include "layer_cache.h"
#include "region_tree.h"

#include <math.h>

// ---- The graph

// Links and one-way steps are the arcs of a graph whose vertices are the tree's components. Its
// strongly connected sets (Tarjan, 1972) are regions. They are ranked in the order that the search
// closes them, so a region leads only to lower ranks. A few more numbers for each vertex then
// answer most questions with no walk, and keep the others' walks short, as in GRAIL (Yildirim,
// Chaoji and Zaki, 2010).

// Vertices and arcs are numbered from 1. Ranks start from CLOSED.
static const uint32_t CLOSED = 1U << 31;

typedef struct vertex {
    gwi_position component, region; // Their first cells.
    uint32_t first_arc;
    // It is 0 until the search comes here, and then the earliest place on the search's stack that
    // the vertex is known to lead to, until its region is closed.
    uint32_t rank;
    // It leads to every rank from `surely` up to its own, and to none below `lowest`.
    uint32_t surely, lowest;
    uint32_t height; // The most borders between regions that a path from it can cross.
} vertex;

typedef struct arc {
    uint32_t to, next;
} arc;

// A vertex on the search's path.
typedef struct visit {
    uint32_t vertex, next_arc, place;
} visit;

// It is built in slices, and is empty as zeros. Only the ends of arcs are vertices.
typedef struct region_graph {
    uint32_t *vertex_of; // For each component's number, or 0.
    vertex *vertices;
    arc *arcs;
    uint32_t vertex_count, arc_count, region_count;

    size_t listed;  // Leaves, and then links.
    uint32_t roots; // The search has begun from so many vertices.
    visit *path;
    uint32_t *stack; // The vertices that it has come to whose regions are still open, from place 1.
    uint32_t depth, stacked;
} region_graph;

static void empty_graph(region_graph *graph) {
    gwi_free(graph->vertex_of);
    gwi_free(graph->vertices);
    gwi_free(graph->arcs);
    gwi_free(graph->path);
    *graph = (region_graph){0};
}

static gw_status allocate_graph(region_graph *graph, gwi_region_tree *tree, size_t most_arcs,
                                gwi_allocator *allocator) {
    const size_t most = GWI_MIN((size_t)tree->components, 2 * most_arcs) + 1;
    graph->vertex_of = gwi_alloc_zeroed(allocator, gwi_number_components(tree), sizeof(uint32_t));
    graph->vertices = gwi_alloc(allocator, most, sizeof(vertex));
    graph->arcs = gwi_alloc(allocator, most_arcs + 1, sizeof(arc));
    graph->path = gwi_alloc(allocator, most, sizeof(visit) + sizeof *graph->stack);
    if (!graph->vertex_of || !graph->vertices || !graph->arcs || !graph->path) {
        empty_graph(graph);
        return GW_OUT_OF_MEMORY;
    }
    graph->stack = (uint32_t *)(graph->path + most);
    return GW_OK;
}

static uint32_t vertex_for(region_graph *graph, gwi_component component) {
    uint32_t *number = &graph->vertex_of[component.number];
    if (!*number) {
        *number = ++graph->vertex_count;
        graph->vertices[*number] = (vertex){component.first, .lowest = UINT32_MAX};
    }
    return *number;
}

static void add_arc(void *context, gwi_component from, gwi_component to) {
    region_graph *graph = context;
    if (from.number == to.number)
        return;
    uint32_t *first = &graph->vertices[vertex_for(graph, from)].first_arc;
    const uint32_t end = vertex_for(graph, to);
    if (*first && graph->arcs[*first].to == end)
        return;
    graph->arcs[++graph->arc_count] = (arc){end, *first};
    *first = graph->arc_count;
}

static void enter_vertex(region_graph *graph, uint32_t number) {
    vertex *own = &graph->vertices[number];
    graph->stack[own->rank = ++graph->stacked] = number;
    own->surely = CLOSED + graph->region_count;
    graph->path[graph->depth++] = (visit){number, own->first_arc, own->rank};
}

// The region is the vertices from that place on the stack.
static void close_region(region_graph *graph, uint32_t place) {
    vertex *vertices = graph->vertices;
    vertex first = vertices[graph->stack[place]];
    first.rank = CLOSED + graph->region_count++;
    first.lowest = GWI_MIN(first.lowest, first.rank);
    gwi_position name = GWI_NOWHERE;
    for (uint32_t i = place; i <= graph->stacked; i++)
        name = GWI_MIN(name, vertices[graph->stack[i]].component);
    for (; graph->stacked >= place; graph->stacked--) {
        vertex *member = &vertices[graph->stack[graph->stacked]];
        *member = (vertex){member->component, name,         member->first_arc, first.rank,
                           first.surely,      first.lowest, first.height};
    }
}

// Follows one arc, or leaves a vertex that has no more. An arc to a new vertex is followed again
// once that has been left.
static void search_on(region_graph *graph) {
    visit *last = &graph->path[graph->depth - 1];
    vertex *own = &graph->vertices[last->vertex];
    if (!last->next_arc) {
        graph->depth--;
        if (own->rank == last->place)
            close_region(graph, last->place);
        return;
    }
    const arc next = graph->arcs[last->next_arc];
    const vertex *other = &graph->vertices[next.to];
    if (!other->rank) {
        enter_vertex(graph, next.to);
        return;
    }
    own->rank = GWI_MIN(own->rank, other->rank);
    own->lowest = GWI_MIN(own->lowest, other->lowest);
    own->height = GWI_MAX(own->height, other->height + (other->rank >= CLOSED));
    last->next_arc = next.next;
}

// Does about that many cells' work. After a failure it can be tried again.
static gw_status build_graph(region_graph *graph, gwi_region_tree *tree, const gwi_layer *layer,
                             size_t cells, bool *done) {
    enum { CELLS_PER_STEP = 4 };
    const gwi_links *links = gwi_layer_links(layer);
    const size_t leaves =
        tree->arcs ? (size_t)tree->levels[0].across * (size_t)tree->levels[0].down : 0;
    const size_t link_count = links ? links->count : 0;
    *done = tree->components < 2 || tree->arcs + link_count == 0;
    if (!*done && !graph->vertices)
        GWI_TRY(allocate_graph(graph, tree, tree->arcs + link_count, layer->engine->allocator));
    size_t steps = 0;
    for (; !*done && steps < cells / CELLS_PER_STEP; steps++) {
        if (graph->depth) {
            search_on(graph);
        } else if (graph->listed < leaves) {
            steps += gwi_list_leaf_arcs(tree, graph->listed++, add_arc, graph);
        } else if (graph->listed < leaves + link_count) {
            const gwi_link *link = &links->lists[0].items[graph->listed++ - leaves];
            add_arc(graph, gwi_component_of(tree, gwi_point_of(link->here)),
                    gwi_component_of(tree, gwi_point_of(link->there)));
        } else if (graph->roots == graph->vertex_count) {
            GWI_ASSERT(graph->stacked == 0);
            gwi_free(graph->path);
            graph->path = NULL;
            *done = true;
        } else if (!graph->vertices[++graph->roots].rank) {
            enter_vertex(graph, graph->roots);
        }
    }
    GWI_COUNT_WORK(CELLS_PER_STEP * steps);
    return GW_OK;
}

// ---- The index

// What labelling takes, in microseconds: for a cell, a corner, a cell of the sides of the nodes
// that are joined again, and an arc.
static const double CELL_US = 6e-4, CORNER_US = 1e-2, SIDE_US = 1e-2, ARC_US = 3e-2;

struct gwi_regions {
    atomic_bool whole;
    _Atomic uint64_t wasted_us;         // Since it was last whole.
    atomic_size_t missing_leaves, arcs; // The tree's, as they last were.
    gwi_allocator *allocator;
    gwi_mutex labelling; // Guards what follows, until it is whole.
    gwi_region_tree tree;
    region_graph graph;
};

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
    atomic_init(&regions->arcs, regions->tree.arcs);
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
    empty_graph(&regions->graph);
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
    bool done = false;
    atomic_store(&regions->arcs, tree->arcs);
    GWI_TRY(build_graph(&regions->graph, tree, layer, cells, &done));
    if (!done)
        return GW_OK;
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
    if (gwi_is_excerpt(layer) || gwi_layer_labels(layer) ||
        gwi_layer_index(layer, &labels, NULL, &index) != GW_OK)
        return false;
    gwi_regions *regions = index;
    const double leaves = (double)atomic_load(&regions->missing_leaves);
    const double cells = leaves * GWI_REGION_LEAF * GWI_REGION_LEAF;
    const double area = (double)gwi_layer_area(layer);
    const double price = GWI_MIN(cells, area) * (CELL_US * (gwi_has_one_way_steps(layer) ? 8 : 1) +
                                                 CORNER_US * (double)layer->census.corners / area) +
                         SIDE_US * (layer->width + layer->height) * sqrt(GWI_MAX(leaves, 1)) +
                         ARC_US * (double)(atomic_load(&regions->arcs) +
                                           (layer->link_set ? layer->link_set->links.count : 0));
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

static uint32_t vertex_of(const gwi_regions *regions, gwi_component component) {
    return regions->graph.vertex_of ? regions->graph.vertex_of[component.number] : 0;
}

size_t gwi_region_count(const gwi_regions *regions) {
    const region_graph *graph = &regions->graph;
    return (size_t)regions->tree.components - graph->vertex_count + graph->region_count;
}

gwi_position gwi_region_of(const gwi_regions *regions, gw_point open_cell) {
    const gwi_component component = gwi_component_of(&regions->tree, open_cell);
    const uint32_t number = vertex_of(regions, component);
    return number ? regions->graph.vertices[number].region : component.first;
}

static bool surely_leads_to(const vertex *from, const vertex *to) {
    return from->surely <= to->rank && to->rank <= from->rank;
}

// They are in different regions.
static bool may_lead_to(const vertex *from, const vertex *to) {
    return from->lowest <= to->lowest && to->rank < from->rank && to->height < from->height;
}

static bool has_vertex(const gwi_reachable *set, uint32_t number) {
    return set->marks[number / 32] >> number % 32 & 1;
}

// Walks from a vertex, and lists those that it comes to in the set. With a goal, it keeps to those
// that may lead there, and stops at one that surely does, or once it has followed `most` arcs.
static gw_status walk(gwi_reachable *set, uint32_t start, const vertex *goal, size_t most,
                      bool *stopped) {
    const region_graph *graph = &set->regions->graph;
    const size_t words = graph->vertex_count / 32 + 1,
                 room = GWI_MIN(most, graph->vertex_count) + 1;
    set->marks = gwi_alloc(set->regions->allocator, words + 2 * room, sizeof(uint32_t));
    if (!set->marks)
        return GW_OUT_OF_MEMORY;
    memset(set->marks, 0, words * sizeof *set->marks);
    uint32_t *members = set->members = set->marks + words, *waiting = members + room;
    set->marks[start / 32] = 1U << start % 32;
    members[set->count++] = waiting[0] = start;
    for (size_t left = 1; left > 0;)
        for (uint32_t next = graph->vertices[waiting[--left]].first_arc; next;
             next = graph->arcs[next].next) {
            const uint32_t to = graph->arcs[next].to;
            GWI_COUNT_WORK(4);
            if (goal && (*stopped = !most-- || surely_leads_to(&graph->vertices[to], goal)))
                return GW_OK;
            if (has_vertex(set, to) || (goal && !may_lead_to(&graph->vertices[to], goal)))
                continue;
            set->marks[to / 32] |= 1U << to % 32;
            members[set->count++] = waiting[left++] = to;
        }
    return GW_OK;
}

// It says yes if it has not found out after following that many arcs.
static gw_status may_reach(const gwi_regions *regions, gw_pair open_cells, size_t most_arcs,
                           bool *reachable) {
    *reachable = gwi_region_count(regions) == 1;
    if (*reachable)
        return GW_OK;
    const gwi_component start = gwi_component_of(&regions->tree, open_cells.start);
    const gwi_component goal = gwi_component_of(&regions->tree, open_cells.goal);
    const uint32_t from = vertex_of(regions, start), to = vertex_of(regions, goal);
    const vertex *vertices = regions->graph.vertices;
    *reachable =
        from && to ? surely_leads_to(&vertices[from], &vertices[to]) : start.first == goal.first;
    if (*reachable || !from || !to || !may_lead_to(&vertices[from], &vertices[to]))
        return GW_OK;
    gwi_reachable set = {.regions = regions};
    const gw_status status = walk(&set, from, &vertices[to], most_arcs, reachable);
    gwi_reachable_close(&set);
    return status;
}

gw_status gwi_can_reach(const gwi_regions *regions, gw_pair open_cells, bool *reachable) {
    return may_reach(regions, open_cells, SIZE_MAX, reachable);
}

gw_outcome gwi_layer_screen(gwi_layer *layer, gw_pair pair) {
    if (!gwi_layer_contains(layer, pair.start) || !gwi_layer_contains(layer, pair.goal))
        return GW_OUTSIDE_MAP;
    if (!gwi_layer_cell(layer, pair.start))
        return GW_START_BLOCKED;
    if (!gwi_layer_cell(layer, pair.goal))
        return GW_GOAL_BLOCKED;
    // The walk may take about as long as a search would if there were a path.
    const int32_t apart = abs(pair.goal.x - pair.start.x) + abs(pair.goal.y - pair.start.y);
    const int32_t most_arcs = 256 + apart * apart;
    const gwi_regions *regions = gwi_layer_labels(layer);
    bool reachable = true;
    return regions && may_reach(regions, pair, (size_t)most_arcs, &reachable) == GW_OK && !reachable
               ? GW_NO_PATH
               : GW_FOUND;
}

gw_status gwi_reachable_open(gwi_reachable *set, const gwi_regions *regions, gw_point open_cell) {
    const gwi_component start = gwi_component_of(&regions->tree, open_cell);
    *set = (gwi_reachable){regions, .start = start.first};
    return vertex_of(regions, start) ? walk(set, vertex_of(regions, start), NULL, SIZE_MAX, NULL)
                                     : GW_OK;
}

void gwi_reachable_close(gwi_reachable *set) {
    gwi_free(set->marks);
    *set = (gwi_reachable){0};
}

static bool has_component(const void *context, gwi_component component) {
    const gwi_reachable *set = context;
    return component.first == set->start ||
           (set->marks && has_vertex(set, vertex_of(set->regions, component)));
}

bool gwi_reachable_holds(const gwi_reachable *set, gw_point open_cell) {
    return has_component(set, gwi_component_of(&set->regions->tree, open_cell));
}

// A component that meets a node either touches its border, or starts inside it.
bool gwi_reachable_may_meet(const gwi_reachable *set, gw_rect square) {
    enum { MOST_MEMBERS_SCANNED = 128 };
    if (square.width < GWI_REGION_LEAF || set->count > MOST_MEMBERS_SCANNED ||
        gwi_rect_holds(square, gwi_point_of(set->start)))
        return true;
    const vertex *vertices = set->regions->graph.vertices;
    for (size_t i = 0; i < set->count; i++)
        if (gwi_rect_holds(square, gwi_point_of(vertices[set->members[i]].component)))
            return true;
    return gwi_any_component_round(&set->regions->tree, square, has_component, set);
}

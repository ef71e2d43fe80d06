// On open ground an end sees a hundred corners, and few of them lead anywhere. No branch can
// predict which, so each pass here writes every item, and counts in only those that it keeps. Until
// it is finished, a connector holds its corner's number and the sector of its leg in place of an
// edge.
#include "cpu_connectors.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"

void gwi_clear_connectors(gwi_connectors *connectors) {
    *connectors =
        (gwi_connectors){.items = connectors->items, .box = {GW_MAX_SIDE, GW_MAX_SIDE, -1, -1}};
}

static inline gwi_connector *note_stop(gwi_connector *next, gwi_position position, int sector,
                                       bool kept) {
    next->position = position;
    next->edge.length = (uint32_t)sector;
    return next + kept;
}

// Notes the stops that gwi_cast_ray() describes, whether they are corners or walls. It reads a cell
// only beside a stop, since the strips that a diagonal crosses lie together and its cells do not.
static inline gwi_connector *walk_diagonal(const gwi_corner_graph *graph, gwi_connector *next,
                                           gwi_position at, int diagonal) {
    int steps[2];
    int shortest[2];
    for (int side = 0; side < 2; side++)
        shortest[side] = steps[side] = gwi_steps_to_stop(graph, at, gwi_beside(diagonal, side));
    // The end's own rays are each beside two diagonals. Each is noted only by the walk of the
    // one that lies clockwise from it.
    next = note_stop(next, gwi_position_step(at, gwi_beside(diagonal, 0), steps[0]),
                     2 * gwi_beside(diagonal, 0), true);
    while ((steps[0] > 1 && steps[1] > 1) || gwi_can_move(gwi_cell_at(graph, at), diagonal)) {
        at = gwi_position_step(at, diagonal, 1);
        const uint32_t x = (uint32_t)gwi_position_x(at);
        if (gwi_strip_of(graph, false, (uint32_t)gwi_position_y(at), x)->stops >> x % GWI_STRIP & 1)
            return note_stop(next, at, 2 * diagonal, true);
        GWI_UNROLL(2)
        for (int side = 0; side < 2; side++) {
            const int straight = gwi_beside(diagonal, side);
            steps[side] = gwi_steps_to_stop(graph, at, straight);
            next = note_stop(next, gwi_position_step(at, straight, steps[side]),
                             2 * diagonal + 2 * side - 1, steps[side] < shortest[side]);
            shortest[side] = GWI_MIN(shortest[side], steps[side]);
        }
    }
    return next;
}

// A stop that is off the map is read as the end, which is no corner if it has cast rays.
static uint32_t keep_corners(const gwi_corner_graph *graph, gwi_connector *stops, uint32_t count,
                             gwi_position end) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const gwi_connector stop = stops[i];
        const bool inside = (gwi_position_x(stop.position) < graph->pitch) &
                            (gwi_position_y(stop.position) < graph->rows);
        const gwi_position position = inside ? stop.position : end;
        const uint32_t bits = graph->corner_bits[gwi_corner_strip(graph, position)];
        stops[kept] =
            (gwi_connector){{gwi_corner_at(graph, position), stop.edge.length}, position, 0};
        kept += bits >> gwi_position_x(position) % GWI_STRIP & 1;
    }
    return kept;
}

// With the directions constant in each copy of the walk, a step takes a few instructions.
GWI_FLATTEN gw_status gwi_find_connectors(gwi_allocator *allocator, const gwi_corner_graph *graph,
                                          gwi_connectors *connectors, gwi_position end) {
    GWI_ASSERT(connectors->found == 0 && gwi_cell_at(graph, end) != 0);
    // A cell's diagonals have at most twice the shorter side in all, and two rays from each cell.
    const size_t most = 4 * (size_t)GWI_MIN(graph->pitch, graph->rows) + GWI_DIRECTIONS + 1;
    gwi_connector *items =
        gwi_reserve(allocator, connectors->items, connectors->count + most, sizeof *items);
    if (!items)
        return GW_OUT_OF_MEMORY;
    // The compiler can tell that no connector overwrites a copy.
    const gwi_corner_graph own = *graph;
    gwi_connector *first = items + connectors->count;
    gwi_connector *next = first;
    if (gwi_is_corner(gwi_cell_at(&own, end))) {
        next = note_stop(next, end, 0, true);
    } else {
        GWI_UNROLL(4)
        for (int diagonal = GWI_NORTH_EAST; diagonal < GWI_DIRECTIONS; diagonal += 2)
            next = walk_diagonal(&own, next, end, diagonal);
    }
    GWI_ASSERT((size_t)(next - first) < most);
    connectors->items = items;
    connectors->found = keep_corners(&own, first, (uint32_t)(next - first), end);
    gwi_corner_box box = connectors->box;
    for (uint32_t i = 0; i < connectors->found; i++) {
        const int x = gwi_position_x(first[i].position);
        const int y = gwi_position_y(first[i].position);
        box = (gwi_corner_box){GWI_MIN(box.left, x), GWI_MIN(box.top, y), GWI_MAX(box.right, x),
                               GWI_MAX(box.bottom, y)};
    }
    connectors->box = box;
    return GW_OK;
}

GWI_FLATTEN void gwi_finish_connectors(const gwi_corner_graph *graph, gwi_connectors *connectors,
                                       gwi_position end, uint32_t target, gwi_corner_box others,
                                       gwi_position other) {
    gwi_connector *found = connectors->items + connectors->count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < connectors->found; i++) {
        const gwi_connector connector = found[i];
        const int x = gwi_position_x(connector.position);
        const int y = gwi_position_y(connector.position);
        const bool shared =
            (x >= others.left) & (x <= others.right) & (y >= others.top) & (y <= others.bottom);
        const bool onward =
            graph->sectors[connector.edge.arc].leading_on >> connector.edge.length & 1;
        found[kept] = connector;
        kept += onward | shared | (connector.position == end);
    }
    for (uint32_t i = 0; i < kept; i++)
        gwi_prefetch(graph->cells +
                     (size_t)gwi_position_y(found[i].position) * (size_t)graph->pitch +
                     gwi_position_x(found[i].position));
    for (uint32_t i = 0; i < kept; i++) {
        const gwi_position position = found[i].position;
        const gwi_connector connector = {
            gwi_edge_along(graph, gwi_leg_between(end, position), position), position, target};
        connectors->items[connectors->count] = connector;
        connectors->count += gwi_connector_leads_on(graph, connector, other);
    }
    connectors->found = 0;
}

// ---- Connectors that are worked out beforehand

enum {
    // Listing takes about a microsecond for each open cell.
    MOST_LISTED_CELLS = 1 << 17,
    MOST_LISTED_AREA = 1 << 20,
    MOST_ARCS_TO_A_CELL = 32, // On average, over a band of rows.
    BAND_ROWS = 16
};

typedef struct listed_cell {
    uint32_t first; // Of its band's arcs. They end where the next cell's begin.
    // The box round the corners that it sees, in units of the lists' `shift`.
    uint8_t left, top, right, bottom;
} listed_cell;

struct gwi_connector_lists {
    listed_cell *cells; // Each row ends with a spare one. Null if the map did not suit.
    int32_t pitch, bands;
    size_t bands_listed;
    int shift;       // It takes any coordinate down to a byte.
    gwi_arc *arcs[]; // For each band.
};

typedef struct listing {
    const gwi_setup *setup;
    const gwi_corner_graph *graph;
    size_t room; // In bytes.
    gwi_connector_lists *lists;
} listing;

static listed_cell *listed_at(const gwi_connector_lists *lists, gwi_position position) {
    return lists->cells + gwi_position_y(position) * lists->pitch + gwi_position_x(position);
}

static gw_status list_cell(const listing *work, gwi_position cell, gwi_connectors *found,
                           uint32_t *count) {
    gwi_allocator *allocator = work->setup->engine->allocator;
    gwi_connector_lists *lists = work->lists;
    gwi_clear_connectors(found);
    const gwi_corner_box nowhere = found->box;
    if (gwi_position_x(cell) < lists->pitch - 1 && gwi_cell_at(work->graph, cell))
        GWI_TRY(gwi_find_connectors(allocator, work->graph, found, cell));
    const gwi_corner_box box = found->box;
    const int shift = lists->shift;
    *listed_at(lists, cell) =
        found->found
            ? (listed_cell){*count, (uint8_t)(box.left >> shift), (uint8_t)(box.top >> shift),
                            (uint8_t)(box.right >> shift), (uint8_t)(box.bottom >> shift)}
            : (listed_cell){*count, UINT8_MAX, UINT8_MAX, 0, 0};
    if (!found->found)
        return GW_OK;
    gwi_finish_connectors(work->graph, found, cell, 0, nowhere, GWI_NOWHERE);
    gwi_arc **arcs = &lists->arcs[gwi_position_y(cell) / BAND_ROWS];
    gwi_arc *larger = gwi_reserve(allocator, *arcs, *count + found->count, sizeof *larger);
    if (!larger)
        return GW_OUT_OF_MEMORY;
    *arcs = larger;
    for (uint32_t i = 0; i < found->count; i++)
        larger[(*count)++] = found->items[i].edge.arc;
    return GW_OK;
}

static gw_status list_rows(const listing *work, int32_t top, gwi_connectors *found) {
    const gwi_connector_lists *lists = work->lists;
    // A block may be twice as large as what it holds.
    const size_t most = GWI_MIN((size_t)lists->pitch * BAND_ROWS * MOST_ARCS_TO_A_CELL,
                                work->room / (size_t)lists->bands / (2 * sizeof(gwi_arc)));
    uint32_t count = 0;
    for (int32_t y = top; y < GWI_MIN(top + BAND_ROWS, work->setup->layer->height); y++) {
        GWI_TRY(gwi_check_cancelled(work->setup));
        for (int32_t x = 0; x < lists->pitch; x++)
            GWI_TRY(list_cell(work, gwi_position_at(x, y), found, &count));
        if (count > most)
            return gwi_fail(GW_UNSUPPORTED, "this map's cells have too many connectors to list");
    }
    return GW_OK;
}

static gw_status list_band(void *context, size_t band, size_t worker) {
    (void)worker;
    gwi_connectors found = {0};
    const gw_status status = list_rows(context, (int32_t)band * BAND_ROWS, &found);
    gwi_free(found.items);
    return status;
}

static void empty_lists(gwi_connector_lists *lists) {
    for (; lists->bands > 0; lists->bands--)
        gwi_free(lists->arcs[lists->bands - 1]);
    gwi_free(lists->cells);
    lists->cells = NULL;
}

static void free_lists(gw_engine *engine, void *lists) {
    (void)engine;
    empty_lists(lists);
    gwi_free(lists);
}

static size_t listed_cell_bytes(const gwi_layer *layer) {
    return (size_t)(layer->width + 1) * (size_t)layer->height * sizeof(listed_cell);
}

static gw_status begin_lists(const gwi_layer *layer, void **index) {
    gwi_allocator *allocator = layer->engine->allocator;
    const int32_t bands = (layer->height + BAND_ROWS - 1) / BAND_ROWS;
    gwi_connector_lists *lists = *index =
        gwi_alloc_zeroed(allocator, 1, sizeof *lists + (size_t)bands * sizeof(gwi_arc *));
    if (!lists)
        return GW_OUT_OF_MEMORY;
    lists->pitch = layer->width + 1;
    lists->bands = bands;
    while ((GWI_MAX(layer->width, layer->height) - 1) >> lists->shift > UINT8_MAX)
        lists->shift++;
    lists->cells = gwi_alloc(allocator, 1, listed_cell_bytes(layer));
    return GW_OK;
}

static gw_status build_lists(gwi_layer *layer, void *context, void **index) {
    listing *work = context;
    gw_engine *engine = layer->engine;
    if (!*index)
        GWI_TRY(begin_lists(layer, index));
    gwi_connector_lists *lists = work->lists = *index;
    const gw_status status =
        lists->cells ? gwi_pace_loop(&work->setup->pace, engine->pool, (size_t)lists->bands,
                                     &lists->bands_listed, list_band, work)
                     : GW_OUT_OF_MEMORY;
    if (status == GW_UNSUPPORTED) { // They are kept empty, so as not to be tried again.
        empty_lists(lists);
        return GW_OK;
    }
    if (status != GW_OK && status != GWI_PAUSED)
        free_lists(engine, lists);
    return status;
}

static const gwi_index_kind lists_kind = {.build = build_lists, .destroy = free_lists};

gw_status gwi_list_connectors(const gwi_setup *setup, const gwi_corner_index *index,
                              size_t *bytes) {
    gwi_layer *layer = setup->layer;
    const size_t budget = setup->engine->options.index_budget;
    const size_t used = *bytes + listed_cell_bytes(layer);
    if (!index->table.costs || layer->census.open > MOST_LISTED_CELLS ||
        gwi_layer_area(layer) > MOST_LISTED_AREA || used > budget)
        return GW_OK;
    void *made = NULL;
    GWI_TRY(gwi_layer_index(layer, &lists_kind,
                            &(listing){setup, &index->graph, budget - used, NULL}, &made));
    const gwi_connector_lists *lists = made;
    *bytes += gwi_block_bytes(lists->cells);
    for (int32_t band = 0; band < lists->bands; band++)
        *bytes += gwi_block_bytes(lists->arcs[band]);
    return GW_OK;
}

const gwi_connector_lists *gwi_connector_lists_of(gwi_layer *layer) {
    const gwi_connector_lists *lists = gwi_layer_peek_index(layer, &lists_kind);
    return lists && lists->cells ? lists : NULL;
}

bool gwi_lists_serve(const gwi_connector_lists *lists, gwi_position source, gwi_position target) {
    const listed_cell a = *listed_at(lists, source), b = *listed_at(lists, target);
    const gwi_arc *later = lists->arcs[gwi_position_y(target) / BAND_ROWS];
    if (later)
        gwi_prefetch(later + b.first);
    return (a.right < b.left) | (b.right < a.left) | (a.bottom < b.top) | (b.bottom < a.top);
}

gw_status gwi_recall_connectors(gwi_allocator *allocator, const gwi_connector_lists *lists,
                                const gwi_corner_graph *graph, gwi_connectors *connectors,
                                gwi_position end) {
    GWI_ASSERT(connectors->count == 0 && connectors->found == 0);
    const listed_cell *cell = listed_at(lists, end);
    const uint32_t count = cell[1].first - cell->first;
    gwi_connector *items = gwi_reserve(allocator, connectors->items, count, sizeof *items);
    if (!items)
        return GW_OUT_OF_MEMORY;
    const gwi_arc *arcs = lists->arcs[gwi_position_y(end) / BAND_ROWS];
    for (uint32_t i = 0; i < count; i++) {
        const gwi_arc arc = arcs[cell->first + i];
        const gwi_position position = graph->positions[gwi_arc_corner(arc)];
        const uint32_t length = gwi_octile(gwi_position_x(position) - gwi_position_x(end),
                                           gwi_position_y(position) - gwi_position_y(end));
        items[i] = (gwi_connector){{arc, length}, position, 0};
    }
    connectors->items = items;
    connectors->count = count;
    return GW_OK;
}

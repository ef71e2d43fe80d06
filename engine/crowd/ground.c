#include "ground.h"

#include "engine/core/status.h"

// The map is read in bands of about this many cells.
enum { CELLS_READ_AT_ONCE = 1 << 15 };

// ---- Headings

// The heading of a step in some direction from a hex that is shifted or not.
static int heading_on_hexes(gw_moves rule, int shifted, int direction) {
    const bool rows = gwi_has_hex_rows(rule);
    const int across = rows ? gwi_dy(direction) : gwi_dx(direction);
    int along = rows ? gwi_dx(direction) : gwi_dy(direction);
    if (across)
        along += across < 0 ? 1 - shifted : -shifted;
    return rows ? gwi_direction(along, across) : gwi_direction(across, along);
}

// A step off one side leads to the other. It is legal only if the map wraps.
static int32_t offset_along(int step, bool at_first, bool at_last, int32_t side) {
    return (step < 0 && at_first) || (step > 0 && at_last) ? -step * (side - 1) : step;
}

static void work_out_headings(gwi_ground *ground) {
    const gw_moves rule = ground->rules.moves;
    const bool hexes = gwi_is_hex(rule);
    ground->diagonals_cross = !hexes;
    for (int heading = 0; heading < GWI_DIRECTIONS; heading++) {
        const bool longer = heading % 2 && !hexes && !(ground->rules.flags & GW_EQUAL_DIAGONALS);
        ground->lengths[heading] = longer ? (float)GWI_ROOT_TWO : 1;
    }
    for (int place = 0; place < GWI_PLACES; place++) {
        const int shifted = place & GWI_SHIFTED_HEX;
        const int line = shifted ^ gwi_hex_shift(rule, 0, 0); // One that is shifted, or is not.
        const uint32_t directions = hexes ? gwi_neighbours(rule, line, line) : UINT8_MAX;
        for (uint32_t left = directions; left; left &= left - 1) {
            const int direction = gwi_lowest_bit(left);
            const int heading = hexes ? heading_on_hexes(rule, shifted, direction) : direction;
            const int32_t dx = offset_along(gwi_dx(direction), place & GWI_AT_LEFT,
                                            place & GWI_AT_RIGHT, ground->width);
            const int32_t dy = offset_along(gwi_dy(direction), place & GWI_AT_TOP,
                                            place & GWI_AT_BOTTOM, ground->height);
            ground->headings[shifted][direction] = (uint8_t)heading;
            ground->offsets[place][heading] = dy * ground->width + dx;
        }
    }
}

static uint8_t place_of(const gwi_ground *ground, int32_t x, int32_t y) {
    const gw_moves rule = ground->rules.moves;
    return (uint8_t)((gwi_is_hex(rule) ? gwi_hex_shift(rule, x, y) : 0) |
                     (x == 0 ? GWI_AT_LEFT : 0) | (x == ground->width - 1 ? GWI_AT_RIGHT : 0) |
                     (y == 0 ? GWI_AT_TOP : 0) | (y == ground->height - 1 ? GWI_AT_BOTTOM : 0));
}

// Leaves out steps that wrap round a map one cell wide, and so lead nowhere.
static uint8_t headings_of_moves(const gwi_ground *ground, int place, uint32_t moves) {
    if (ground->diagonals_cross && !place)
        return (uint8_t)moves;
    uint32_t steps = 0;
    for (; moves; moves &= moves - 1) {
        const int heading = ground->headings[place & GWI_SHIFTED_HEX][gwi_lowest_bit(moves)];
        steps |= ground->offsets[place][heading] ? 1U << heading : 0;
    }
    return (uint8_t)steps;
}

// ---- Reading cells

// A rectangle as the map's calls give it.
typedef struct band {
    gw_rect rect;
    uint8_t *moves;
    float *weights, *step_costs;
} band;

// Stores a cost, and says whether it rose.
static bool store_cost(gwi_ground *ground, float *kept, float cost) {
    const bool rose = cost > *kept;
    ground->better |= cost < *kept;
    *kept = cost;
    return rose;
}

// Says whether the cell has lost a move, or costs more.
static bool store_cell(gwi_ground *ground, const band *read, size_t at, gw_point point) {
    const size_t cell = gwi_cell_number(ground, point);
    gwi_spot *spot = &ground->spots[cell];
    const uint8_t steps = headings_of_moves(ground, spot->marks % GWI_PLACES, read->moves[at]);
    const bool open = read->weights[at] > 0, was_open = spot->marks & GWI_IS_OPEN;
    bool worse = (spot->steps & ~steps) || (was_open && !open);
    ground->better |= (steps & ~spot->steps) || (open && !was_open);
    spot->steps = steps;
    spot->marks = (uint8_t)((spot->marks & ~GWI_IS_OPEN) | (open ? GWI_IS_OPEN : 0));
    if (ground->weights && open)
        worse |= store_cost(ground, &ground->weights[cell], read->weights[at]);
    const size_t plane = (size_t)read->rect.width * (size_t)read->rect.height;
    for (uint32_t left = ground->step_costs ? read->moves[at] : 0; left; left &= left - 1) {
        const size_t direction = (size_t)gwi_lowest_bit(left);
        const size_t heading = ground->headings[spot->marks & GWI_SHIFTED_HEX][direction];
        worse |= store_cost(ground, &ground->step_costs[cell * GWI_DIRECTIONS + heading],
                            read->step_costs[direction * plane + at]);
    }
    return worse;
}

static gw_status make_costs_of_one(gwi_ground *ground, size_t each, float **costs) {
    *costs = gwi_alloc(ground->allocator, gwi_area_of(ground), each * sizeof **costs);
    if (!*costs)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < gwi_area_of(ground) * each; i++)
        (*costs)[i] = 1;
    ground->remade = true;
    return GW_OK;
}

static gw_status read_band(gwi_ground *ground, const band *read) {
    const gw_rect rect = read->rect;
    GWI_TRY(gw_map_read_moves(ground->map, &ground->rules, rect, read->moves, read->weights));
    if (ground->step_costs)
        GWI_TRY(gw_map_read_steps(ground->map, rect, read->step_costs));
    int32_t weighted = 0;
    for (int32_t i = 0; i < rect.width * rect.height; i++)
        weighted |= (read->weights[i] != 0) & (read->weights[i] != 1);
    if (weighted && !ground->weights)
        GWI_TRY(make_costs_of_one(ground, 1, &ground->weights));
    size_t at = 0;
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        int32_t first = INT32_MAX, last = -1;
        for (int32_t x = rect.x; x < rect.x + rect.width; x++)
            if (store_cell(ground, read, at++, (gw_point){x, y}))
                first = GWI_MIN(first, x), last = x;
        if (last >= 0)
            gwi_rects_add(&ground->worse, (gw_rect){first, y, last + 1 - first, 1});
    }
    return GW_OK;
}

// When step costs come or go, any cost may have changed.
static gw_status follow_step_costs(gwi_ground *ground) {
    const bool wanted =
        gw_map_has_steps(ground->map) && !(ground->rules.flags & GW_IGNORE_STEP_COSTS);
    if (wanted == (ground->step_costs != NULL))
        return GW_OK;
    gwi_rects_add(&ground->worse, (gw_rect){0, 0, ground->width, ground->height});
    ground->better = true;
    gwi_free(ground->step_costs);
    ground->step_costs = NULL;
    return wanted ? make_costs_of_one(ground, GWI_DIRECTIONS, &ground->step_costs) : GW_OK;
}

static gw_status read_cells(gwi_ground *ground, gw_rect rect) {
    GWI_TRY(follow_step_costs(ground));
    const int32_t rows = GWI_MIN(CELLS_READ_AT_ONCE / rect.width, rect.height);
    const size_t cells = (size_t)rows * (size_t)rect.width;
    const size_t floats = ground->step_costs ? 1 + GWI_DIRECTIONS : 1;
    float *block = gwi_alloc(ground->allocator, cells, floats * sizeof *block + 1);
    if (!block)
        return GW_OUT_OF_MEMORY;
    band read = {rect, (uint8_t *)(block + floats * cells), block, block + cells};
    gw_status status = GW_OK;
    for (; status == GW_OK && read.rect.y < rect.y + rect.height; read.rect.y += rows) {
        read.rect.height = GWI_MIN(rows, rect.y + rect.height - read.rect.y);
        status = read_band(ground, &read);
    }
    gwi_free(block);
    return status;
}

// An edit bears on the moves of the cells round it, which may lie across the wrap.
static gw_rect cells_affected(const gwi_ground *ground, gw_rect edited) {
    gw_rect rect = gwi_rect_grow(edited, 1, 1, (gw_rect){0, 0, ground->width, ground->height});
    if ((ground->rules.wrap & GW_WRAP_X) && rect.width < edited.width + 2)
        rect.x = 0, rect.width = ground->width;
    if ((ground->rules.wrap & GW_WRAP_Y) && rect.height < edited.height + 2)
        rect.y = 0, rect.height = ground->height;
    return rect;
}

// ---- Links

size_t gwi_links_from(const gwi_ground *ground, uint32_t cell, const gwi_ground_link **first) {
    *first = ground->links;
    if (!(ground->spots[cell].marks & GWI_HAS_LINKS))
        return 0;
    size_t low = 0, high = ground->link_count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (ground->links[middle].from < cell)
            low = middle + 1;
        else
            high = middle;
    }
    while (high < ground->link_count && ground->links[high].from == cell)
        high++;
    *first += low;
    return high - low;
}

// Whether or not its ends are open.
static float listed_cost_of_link(const gwi_ground *ground, uint32_t from, uint32_t to) {
    const gwi_ground_link *links = NULL;
    const size_t count = gwi_links_from(ground, from, &links);
    for (size_t i = 0; i < count; i++)
        if (links[i].to == to)
            return links[i].cost;
    return INFINITY;
}

float gwi_cost_of_link(const gwi_ground *ground, uint32_t from, uint32_t to) {
    const float cost = listed_cost_of_link(ground, from, to);
    return cost < INFINITY && gwi_is_open(ground, from) && gwi_is_open(ground, to) ? cost
                                                                                   : INFINITY;
}

gwi_move gwi_move_between(const gwi_ground *ground, uint32_t from, uint32_t to) {
    int best = GWI_BY_LINK;
    float least = gwi_cost_of_link(ground, from, to);
    for (uint32_t left = ground->spots[from].steps; left; left &= left - 1) {
        const int heading = gwi_lowest_bit(left);
        if (gwi_beside(ground, from, heading) == to &&
            gwi_cost_of_step(ground, from, heading) <= least)
            best = heading, least = gwi_cost_of_step(ground, from, heading);
    }
    return gwi_make_move(to, best);
}

// Takes the links from among the map's edges, in place of the old ones.
static gw_status store_links(gwi_ground *ground, const gw_edge *edges, size_t edge_count) {
    size_t count = 0;
    for (size_t i = 0; i < edge_count; i++)
        count += edges[i].kind == GW_EDGE_LINK;
    gwi_ground_link *links = gwi_alloc(ground->allocator, count + 1, sizeof *links);
    if (!links)
        return GW_OUT_OF_MEMORY;
    gwi_ground_link *old = ground->links;
    const size_t old_count = ground->link_count;
    for (size_t i = 0; i < old_count; i++)
        ground->spots[old[i].from].marks &= (uint8_t)~GWI_HAS_LINKS;
    ground->links = links;
    ground->link_count = count;
    for (const gw_edge *edge = edges; edge < edges + edge_count; edge++) {
        if (edge->kind != GW_EDGE_LINK)
            continue;
        *links = (gwi_ground_link){gwi_cell_number(ground, edge->from),
                                   gwi_cell_number(ground, edge->to), edge->cost};
        ground->spots[links++->from].marks |= GWI_HAS_LINKS;
    }
    for (size_t i = 0; i < old_count; i++)
        if (listed_cost_of_link(ground, old[i].from, old[i].to) > old[i].cost)
            gwi_rects_add(&ground->worse, gwi_rect_at(gwi_cell_point(ground, old[i].to)));
    ground->better |=
        count && (count != old_count || memcmp(old, ground->links, count * sizeof *old) != 0);
    gwi_free(old);
    return GW_OK;
}

gw_status gwi_read_edges(const gwi_ground *ground, gw_edge **edges, size_t *count) {
    size_t capacity = 0;
    GWI_TRY(gw_map_read_edges(ground->map, NULL, 0, &capacity));
    *edges = gwi_alloc(ground->allocator, capacity + 1, sizeof **edges);
    if (!*edges)
        return GW_OUT_OF_MEMORY;
    const gw_status status = gw_map_read_edges(ground->map, *edges, capacity, count);
    *count = GWI_MIN(*count, capacity);
    if (status != GW_OK)
        gwi_free(*edges);
    return status;
}

static gw_status read_links(gwi_ground *ground) {
    gw_edge *edges = NULL;
    size_t count = 0;
    GWI_TRY(gwi_read_edges(ground, &edges, &count));
    const gw_status status = store_links(ground, edges, count);
    gwi_free(edges);
    return status;
}

// ---- The whole ground

gw_status gwi_ground_catch_up(gwi_ground *ground) {
    const uint64_t latest = gw_map_version(ground->map);
    gwi_rects stale = {0};
    bool any_edges = false;
    for (uint64_t version = ground->version + 1; version <= latest; version++) {
        bool edges = false;
        const gw_rect rect = gw_map_edited(ground->map, version, &edges);
        gwi_rects_add(&stale, cells_affected(ground, rect));
        gwi_rects_add(&ground->edited, cells_affected(ground, rect));
        ground->remade |= edges;
        any_edges |= edges;
        if (edges && rect.width == ground->width && rect.height == ground->height)
            break;
    }
    for (size_t i = 0; i < stale.count; i++)
        GWI_TRY(read_cells(ground, stale.items[i]));
    if (any_edges)
        GWI_TRY(read_links(ground));
    ground->version = latest;
    return GW_OK;
}

void gwi_ground_clear_edits(gwi_ground *ground) {
    ground->edited.count = ground->worse.count = 0;
    ground->remade = ground->better = false;
}

static gw_status copy_rules(gwi_ground *ground, const gw_query *given) {
    const size_t name_bytes = given->strategy ? strlen(given->strategy) + 1 : 0;
    const size_t table_bytes = given->cost_count * sizeof *given->costs;
    char *block = gwi_alloc(ground->allocator, 1, table_bytes + name_bytes + 1);
    if (!block)
        return GW_OUT_OF_MEMORY;
    gw_query *rules = &ground->rules;
    *rules = gw_default_query();
    rules->moves = given->moves;
    rules->wrap = given->wrap;
    rules->radius = given->radius;
    rules->flags = given->flags & GWI_CROWD_RULE_FLAGS;
    rules->cost_count = given->cost_count;
    rules->costs = table_bytes ? memcpy(block, given->costs, table_bytes) : block;
    rules->strategy = name_bytes ? memcpy(block + table_bytes, given->strategy, name_bytes) : NULL;
    return GW_OK;
}

void gwi_ground_set_map(gwi_ground *ground, gw_map *map) {
    gw_map *old = ground->map;
    ground->map = gw_map_retain(map);
    ground->allocator = gwi_allocator_of(map);
    ground->version = 0;
    gw_map_destroy(old);
}

gw_status gwi_ground_open(gwi_ground *ground, gw_map *map, const gw_query *rules) {
    *ground = (gwi_ground){.width = gw_map_width(map), .height = gw_map_height(map)};
    gwi_ground_set_map(ground, map);
    GWI_TRY(copy_rules(ground, rules));
    work_out_headings(ground);
    gwi_spot *spot = ground->spots =
        gwi_alloc(ground->allocator, gwi_area_of(ground), sizeof *spot);
    if (!spot)
        return GW_OUT_OF_MEMORY;
    for (int32_t y = 0; y < ground->height; y++)
        for (int32_t x = 0; x < ground->width; x++)
            *spot++ = (gwi_spot){GW_NO_UNIT, .marks = place_of(ground, x, y)};
    GWI_TRY(gwi_ground_catch_up(ground));
    gwi_ground_clear_edits(ground);
    return GW_OK;
}

void gwi_ground_close(gwi_ground *ground) {
    gwi_free(ground->rules.costs);
    gwi_free(ground->spots);
    gwi_free(ground->weights);
    gwi_free(ground->step_costs);
    gwi_free(ground->links);
    gw_map_destroy(ground->map);
}

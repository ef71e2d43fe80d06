#include "ends.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/nearest.h"

#include <math.h>

// ---- Goals

enum {
    // A goal with fewer cells round it than this is listed whole.
    FEWEST_CELLS_HOLLOWED = 256,
    FEWEST_GOALS_SCREENED = 16,
    ROWS_PER_POLL = 16
};

typedef struct ranked_goal {
    double cost;
    size_t index;
} ranked_goal;

typedef struct listing {
    const gwi_request *request;
    gwi_goal_cells *found;
    int64_t reach;            // As gwi_distance_to() measures it.
    const gwi_points *starts; // Null if every goal is to be listed whole.
} listing;

// A distance of exactly `within` counts, though it may have been rounded.
int64_t gwi_reach_of(const gw_query *query) {
    const double within = fmin(query->within, 2 * GW_MAX_SIDE);
    return (int64_t)(4 * within * within * (1 + 1e-9));
}

static gw_status add_cell(const listing *list, gw_point cell, size_t goal) {
    gwi_goal_cells *found = list->found;
    if (!gwi_layer_cell(list->request->setup.layer, cell))
        return GW_OK;
    if (list->request->kind == GWI_FOR_FIELD) {
        uint32_t *goals = gwi_reserve(found->cells.allocator, found->goals, found->cells.count + 1,
                                      sizeof *goals);
        if (!goals)
            return GW_OUT_OF_MEMORY;
        found->goals = goals;
        goals[found->cells.count] = (uint32_t)goal;
    }
    return gwi_points_add(&found->cells, cell);
}

// How many cells along a row, from this one on, lie either outside a goal or so far inside it that
// their neighbours do too.
static int32_t cells_off_the_border(const listing *list, gw_rect rect, gw_point cell) {
    if (gwi_rect_holds((gw_rect){rect.x + 1, rect.y + 1, GWI_MAX(rect.width - 2, 0),
                                 GWI_MAX(rect.height - 2, 0)},
                       cell))
        return rect.x + rect.width - 1 - cell.x;
    const double distance = (double)gwi_distance_to(list->request->setup.layer, cell, rect);
    const double depth = (sqrt((double)list->reach) - sqrt(distance)) / 2;
    // No neighbour is as much as 1.5 away, and the next cell in a row is 1 away.
    return (int32_t)(depth > 0 ? fmax(depth - 0.5, 0) : -depth);
}

static gw_status add_part_of_row(const listing *list, size_t goal, int32_t y, gwi_stretch part,
                                 bool hollow) {
    const gwi_layer *layer = list->request->setup.layer;
    const gw_rect rect = gwi_goal_rect(&list->request->query, goal);
    for (gw_point cell = {part.first, y}; cell.x < part.end; cell.x++) {
        GWI_COUNT_WORK(4);
        const int32_t skipped = hollow ? cells_off_the_border(list, rect, cell) : 0;
        if (skipped) {
            cell.x += skipped - 1;
            continue;
        }
        uint32_t *word = list->found->taken
                             ? &list->found->taken[gwi_layer_offset(layer, cell) / 32]
                             : &(uint32_t){0};
        if (*word == UINT32_MAX)
            cell.x |= 31;
        if (*word >> cell.x % 32 & 1 || gwi_distance_to(layer, cell, rect) > list->reach)
            continue;
        *word |= 1U << cell.x % 32;
        GWI_TRY(add_cell(list, cell, goal));
    }
    return GW_OK;
}

static gw_status add_one(const listing *list, size_t goal, gw_point cell) {
    return add_part_of_row(list, goal, cell.y, (gwi_stretch){cell.x, cell.x + 1}, false);
}

// A path first reaches a goal on its border, unless it starts inside or a link takes it there. The
// goal's cells begin at index `first`.
static gw_status add_ways_inside(const listing *list, size_t goal, size_t first) {
    const gwi_link_set *links = list->request->setup.layer->link_set;
    gwi_points *cells = &list->found->cells;
    const size_t on_border = cells->count;
    for (size_t i = 0; i < list->starts->count; i++)
        GWI_TRY(add_one(list, goal, list->starts->items[i]));
    for (size_t i = 0; links && i < links->own_count; i++)
        GWI_TRY(add_one(list, goal, gwi_point_of(links->own[i].there)));
    if (cells->count > on_border)
        qsort(cells->items + first, cells->count - first, sizeof(gw_point), gwi_compare_points);
    return GW_OK;
}

static bool should_hollow(const listing *list, gw_rect rect, int32_t margin) {
    const gwi_layer *layer = list->request->setup.layer;
    const size_t cells = (size_t)GWI_MIN(rect.width + 2 * margin, layer->width) *
                         (size_t)GWI_MIN(rect.height + 2 * margin, layer->height);
    return list->starts && cells >= FEWEST_CELLS_HOLLOWED + list->starts->count +
                                        (layer->link_set ? layer->link_set->own_count : 0);
}

static gw_status add_surroundings(const listing *list, size_t goal) {
    const gwi_layer *layer = list->request->setup.layer;
    const gw_rect rect = gwi_goal_rect(&list->request->query, goal);
    const int32_t margin = (int32_t)sqrt((double)list->reach / 3) + 1;
    gwi_stretch across[2], down[2];
    const size_t columns = gwi_fold(
        layer, GW_WRAP_X, (gwi_stretch){rect.x - margin, rect.x + rect.width + margin}, across);
    const size_t rows = gwi_fold(
        layer, GW_WRAP_Y, (gwi_stretch){rect.y - margin, rect.y + rect.height + margin}, down);
    const size_t first = list->found->cells.count;
    const bool hollow = should_hollow(list, rect, margin);
    list->found->hollowed |= hollow;
    for (size_t row = 0; row < rows; row++)
        for (int32_t y = down[row].first; y < down[row].end; y++) {
            if ((y - down[row].first) % ROWS_PER_POLL == 0)
                GWI_TRY(gwi_check_cancelled(&list->request->setup));
            for (size_t column = 0; column < columns; column++)
                GWI_TRY(add_part_of_row(list, goal, y, across[column], hollow));
        }
    return hollow ? add_ways_inside(list, goal, first) : GW_OK;
}

static int compare_goals(const void *first, const void *second) {
    const ranked_goal *a = first, *b = second;
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost)
                              : (a->index > b->index) - (a->index < b->index);
}

// The usual case, which may have thousands of goals and must be quick.
static gw_status list_open_goals(const gwi_request *request, gwi_points *cells) {
    const gw_query *query = &request->query;
    const size_t count = query->goal_count ? query->goal_count : 1;
    const gw_point *goals = query->goal_count ? query->goals : &query->goal;
    gw_point *next = gwi_points_extend(cells, count);
    if (!next)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++) {
        *next = goals[i];
        next += gwi_layer_cell(request->setup.layer, goals[i]) != 0;
    }
    cells->count = (size_t)(next - cells->items);
    return GW_OK;
}

// No path reaches a goal in fewer steps. Lines of hexes are a little less than 1 apart.
static int32_t steps_to_goal(const gw_query *query, gw_point start, size_t goal) {
    const gw_rect rect = gwi_goal_rect(query, goal);
    const uint32_t across = gwi_gap(start.x, rect.x, rect.x + rect.width - 1);
    const uint32_t down = gwi_gap(start.y, rect.y, rect.y + rect.height - 1);
    const int32_t reach = (int32_t)(1.2 * GWI_MIN(query->within, GW_MAX_SIDE)) + 1;
    return GWI_MAX((int32_t)GWI_MAX(across, down) - reach, 0);
}

int32_t gwi_near_horizon(const gwi_request *request, gw_point start) {
    const gw_query *query = &request->query;
    const size_t count = gwi_goal_count(query);
    if (count < FEWEST_GOALS_SCREENED || (!query->area_count && !gwi_reach_of(query)) ||
        request->setup.layer->link_set || request->rules.wrap)
        return 0;
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < count; i++)
        least = GWI_MIN(least, steps_to_goal(query, start, i));
    return 2 * least + (int32_t)GWI_MIN(query->within, GW_MAX_SIDE) / 2 + 4;
}

// Moving a long list to a larger block would take longer than a step's budget.
static gw_status reserve_borders(const listing *list) {
    const gw_query *query = &list->request->query;
    gwi_points *cells = &list->found->cells;
    double most = 0;
    for (size_t i = 0; i < gwi_goal_count(query); i++) {
        const gw_rect rect = gwi_goal_rect(query, i);
        most += 2 * (rect.width + rect.height) + 12 * query->within;
    }
    if (!gwi_points_extend(cells,
                           (size_t)fmin(most, (double)list->request->setup.layer->census.open)))
        return GW_OUT_OF_MEMORY;
    cells->count = 0;
    return GW_OK;
}

// `order` is null if the goals go in their own.
static gw_status list_goals(const listing *list, const ranked_goal *order, bool single_cells) {
    const gwi_setup *setup = &list->request->setup;
    const gw_query *query = &list->request->query;
    gwi_goal_cells *found = list->found;
    const size_t count = gwi_goal_count(query);
    if (!found->taken && count > 1 && !single_cells) {
        GWI_TRY(setup->stepped ? reserve_borders(list) : GW_OK);
        found->taken = gwi_alloc_zeroed(found->cells.allocator, gwi_layer_area(setup->layer) / 32,
                                        sizeof *found->taken);
        if (!found->taken)
            return GW_OUT_OF_MEMORY;
    }
    while (found->next < count) {
        const size_t goal = order ? order[found->next].index : found->next;
        const gw_rect rect = gwi_goal_rect(query, goal);
        found->next++;
        if (single_cells) {
            GWI_TRY(add_cell(list, (gw_point){rect.x, rect.y}, goal));
        } else if (found->horizon && list->starts &&
                   steps_to_goal(query, *list->starts->items, goal) > found->horizon) {
            found->left_some_out = true;
        } else {
            GWI_TRY(add_surroundings(list, goal));
            GWI_TRY(found->next < count ? gwi_pace_check(&setup->pace) : GW_OK);
        }
    }
    gwi_free(found->taken);
    found->taken = NULL;
    found->next = 0;
    return GW_OK;
}

gw_status gwi_find_goal_cells(const gwi_request *request, const gwi_points *starts,
                              gwi_goal_cells *found) {
    GWI_ASSERT(!found->horizon || (starts && starts->count == 1));
    const gw_query *query = &request->query;
    const size_t count = gwi_goal_count(query);
    const listing list = {request, found, gwi_reach_of(query), found->whole ? NULL : starts};
    const bool single_cells = !query->area_count && list.reach == 0;
    if (!found->next) {
        found->cells.count = 0;
        found->left_some_out = false;
    }
    if (single_cells && request->kind != GWI_FOR_FIELD)
        return list_open_goals(request, &found->cells);

    // Where goals meet, the cheapest must come first if it is to be named, or to hide the others.
    ranked_goal *order = NULL;
    if (query->goal_costs && (!single_cells || gwi_request_has(request, GW_NEAREST_GOALS))) {
        order = gwi_alloc(found->cells.allocator, count, sizeof *order);
        if (!order)
            return GW_OUT_OF_MEMORY;
        for (size_t i = 0; i < count; i++)
            order[i] = (ranked_goal){query->goal_costs[i], i};
        qsort(order, count, sizeof *order, compare_goals);
    }
    const gw_status status = list_goals(&list, order, single_cells);
    gwi_free(order);
    if (status != GW_OK || found->cells.count || !found->hollowed || found->whole)
        return status;
    found->whole = true; // A goal that is walled in is not blocked.
    return gwi_find_goal_cells(request, starts, found);
}

void gwi_free_goal_cells(gwi_goal_cells *found) {
    gwi_free(found->cells.items);
    gwi_free(found->goals);
    gwi_free(found->taken);
}

size_t gwi_goal_at(const gwi_request *request, gw_point cell) {
    const gw_query *query = &request->query;
    const int64_t reach = gwi_reach_of(query);
    for (size_t i = 0; reach == 0 && i < query->goal_count; i++)
        if (gwi_same_point(query->goals[i], cell))
            return i;
    size_t nearest = 0;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < gwi_goal_count(query) && least > reach; i++) {
        const int64_t distance =
            gwi_distance_to(request->setup.layer, cell, gwi_goal_rect(query, i));
        nearest = distance < least ? i : nearest;
        least = GWI_MIN(least, distance);
    }
    return nearest;
}

// ---- Walking out, by a breadth-first search, one ring at a time

enum { CELLS_PER_PAUSE = 1024 };

static gw_status reach(gwi_walk_out *walk, const gwi_layer *layer, gw_point cell,
                       gwi_points *starts) {
    bool is_new = false;
    GWI_TRY(gwi_key_table_lower(&walk->seen, gwi_position_of(cell), 0, &is_new));
    return !is_new ? GW_OK
                   : gwi_points_add(gwi_layer_cell(layer, cell) ? starts : &walk->cells, cell);
}

// A unit that starts inside a wall may go through walls.
static gw_status step_from(gwi_walk_out *walk, const gwi_request *request, gw_point cell,
                           gwi_points *starts) {
    const gwi_layer *layer = request->setup.layer, *small = walk->small;
    const bool in_wall = !gwi_layer_cell(small, request->query.start);
    const uint32_t moves = in_wall ? gwi_neighbours(layer->kind.moves, cell.x, cell.y)
                                   : (uint32_t)gwi_layer_cell(small, cell) >> 8;
    for (uint32_t rest = moves; rest; rest &= rest - 1) {
        const gw_point to = gwi_layer_wrap(layer, gwi_step(cell, gwi_lowest_bit(rest)));
        if (gwi_layer_contains(layer, to))
            GWI_TRY(reach(walk, layer, to, starts));
    }
    if (in_wall || !small->link_set)
        return GW_OK;
    const gwi_link_range range = gwi_links_at(gwi_layer_links(small), false, cell);
    for (const gwi_link *link = range.first; link < range.end; link++)
        if (link->direction != GW_LINK_DIRECTION)
            GWI_TRY(reach(walk, layer, gwi_point_of(link->there), starts));
    return GW_OK;
}

gw_status gwi_walk_out_more(gwi_walk_out *walk, const gwi_request *request, gwi_points *starts) {
    const gwi_setup *setup = &request->setup;
    if (!setup->layer->census.open)
        return GW_OK;
    if (!walk->small) {
        gwi_layer_kind rules = request->rules;
        rules.agent_size = 1;
        rules.radius = 0;
        walk->seen.allocator = walk->cells.allocator = setup->engine->allocator;
        GWI_TRY(gwi_request_take_layer(request, &rules, &walk->small));
        GWI_TRY(reach(walk, setup->layer, request->query.start, starts));
    }
    GWI_TRY(gwi_layer_make_ready(walk->small, &setup->pace));
    while (walk->next < walk->ring_end || (!starts->count && walk->next < walk->cells.count)) {
        if (walk->next == walk->ring_end)
            walk->ring_end = walk->cells.count;
        GWI_COUNT_WORK(64);
        GWI_TRY(step_from(walk, request, walk->cells.items[walk->next++], starts));
        if (walk->next % CELLS_PER_PAUSE == 0)
            GWI_TRY(gwi_pace_check(&setup->pace));
    }
    if (starts->count > 1)
        qsort(starts->items, starts->count, sizeof(gw_point), gwi_compare_points);
    return GW_OK;
}

void gwi_end_walk_out(gwi_walk_out *walk) {
    gwi_layer_release(walk->small);
    gwi_free(walk->seen.values);
    gwi_free(walk->cells.items);
    *walk = (gwi_walk_out){0};
}

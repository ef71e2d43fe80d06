#include "step_costs.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// ---- One step

static size_t step_index(const gd_points *points, gw_point cell, int direction) {
    return (size_t)direction * gd_cell_count(&points->layout) +
           gd_cell_index(&points->layout, cell);
}

// False if the cell at that offset is off the map, or a wall.
static bool find_open(const gd_points *points, gw_wrap wrap, gw_point from, gw_point offset,
                      gw_point *to) {
    return gd_find_neighbour(&points->layout, wrap, from, offset, to) &&
           !gd_is_wall(gd_get_point(points, *to));
}

static bool allows_diagonal(const gd_points *points, gd_pricing rules, gw_point from,
                            gw_point offset) {
    // A hex has diagonal neighbours only on the side that it is shifted to.
    if (rules.moves == GW_MOVES_HEX_ODD_ROWS || rules.moves == GW_MOVES_HEX_EVEN_ROWS)
        return (offset.x > 0) == ((from.y % 2 == 1) == (rules.moves == GW_MOVES_HEX_ODD_ROWS));
    if (rules.moves > GW_MOVES_FOUR)
        return (offset.y > 0) == ((from.x % 2 == 1) == (rules.moves == GW_MOVES_HEX_ODD_COLUMNS));
    if (rules.moves == GW_MOVES_FOUR || rules.moves == GW_MOVES_ALL)
        return rules.moves == GW_MOVES_ALL;
    gw_point side;
    const int open = find_open(points, rules.wrap, from, (gw_point){offset.x, 0}, &side) +
                     find_open(points, rules.wrap, from, (gw_point){0, offset.y}, &side);
    return open >= (rules.moves == GW_MOVES_NO_CORNERS ? 2 : 1);
}

static gd_pricing pricing_of(const gd_grid *grid) {
    return (gd_pricing){gd_grid_moves(grid), (gw_wrap)grid->wrap_mode.integer,
                        grid->compute_heuristic.integer,
                        gd_script_defines(grid, &gd_compute_cost_name)};
}

static float usual_length(const gd_grid *grid, gw_moves moves, int direction) {
    return direction % 2 && moves <= GW_MOVES_FOUR
               ? gd_heuristic_distance(grid->compute_heuristic.integer, 1, 1)
               : 1;
}

// What a step costs before its weight scale, unless a script's _compute_cost says otherwise.
static float length_of(const gd_grid *grid, gw_moves moves, gw_point from, int direction) {
    const float *set = grid->points->steps.lengths;
    const float length = set ? set[step_index(grid->points, from, direction)] : NAN;
    return isnan(length) ? usual_length(grid, moves, direction) : length;
}

static inline float cost_into(gd_point point, float length) {
    if (length == INFINITY || gd_is_wall(point))
        return INFINITY;
    const float cost = length * point.weight_scale;
    return !(cost > 0) ? 0 : cost < FLT_MAX ? cost : FLT_MAX;
}

// As in AStarGrid2D, a script is asked only about steps that are allowed.
static float cost_under(const gd_grid *grid, gd_pricing rules, gw_point from, int direction,
                        gw_point *to) {
    const gd_points *points = grid->points;
    const gw_point offset = gd_offsets[direction];
    if (!find_open(points, rules.wrap, from, offset, to) ||
        (direction % 2 && !allows_diagonal(points, rules, from, offset)))
        return INFINITY;
    const float length = rules.by_script ? gd_ask_script(grid, &gd_compute_cost_name,
                                                         gd_id_of(&points->layout, from),
                                                         gd_id_of(&points->layout, *to))
                                         : length_of(grid, rules.moves, from, direction);
    return cost_into(gd_get_point(points, *to), length);
}

float gd_step_cost(const gd_grid *grid, gw_point from, int direction, gw_point *to) {
    return cost_under(grid, pricing_of(grid), from, direction, to);
}

// ---- All the steps. The points' lock is held.

static float *kept_cost(const gd_points *points, gw_point cell, int direction) {
    return &points->steps.costs[step_index(points, cell, direction)];
}

static void outdate_all(gd_points *points) {
    gd_step_costs *steps = &points->steps;
    memset(steps->outdated, true, gd_cell_count(&points->layout));
    memset(steps->outdated_rows, true, (size_t)points->layout.height);
    steps->range = GD_NO_RANGE;
    steps->sent = steps->script_forbids = false;
}

static void price_by_script(const gd_grid *grid, gw_point cell) {
    gd_points *points = grid->points;
    gd_step_costs *steps = &points->steps;
    const bool wall = gd_is_wall(gd_get_point(points, cell));
    for (int direction = 0; direction < GD_DIRECTIONS; direction++) {
        gw_point to;
        const float cost = wall ? INFINITY : cost_under(grid, steps->pricing, cell, direction, &to);
        *kept_cost(points, cell, direction) = cost;
        gd_widen(&steps->range, cost);
        if (cost == INFINITY && !wall && !steps->script_forbids) {
            gd_pricing plain = steps->pricing;
            plain.by_script = false;
            steps->script_forbids = cost_under(grid, plain, cell, direction, &to) < INFINITY;
        }
    }
}

// The library knows which steps are allowed, so with no script to spare, all are priced, plane by
// plane and as if the map wrapped.
static void price_by_lengths(const gd_grid *grid, int32_t y, int32_t left, int32_t right) {
    gd_points *points = grid->points;
    const int32_t width = points->layout.width, height = points->layout.height;
    gd_range range = points->steps.range;
    for (int direction = 0; direction < GD_DIRECTIONS; direction++) {
        const gw_point offset = gd_offsets[direction];
        const size_t row = step_index(points, (gw_point){0, y}, direction);
        const float *lengths = points->steps.lengths ? points->steps.lengths + row : NULL;
        const float usual = usual_length(grid, points->steps.pricing.moves, direction);
        const gd_point *ends = &points->cells[gd_cell_index(
            &points->layout, (gw_point){0, (y + offset.y + height) % height})];
        float *costs = points->steps.costs + row;
        for (int32_t x = left; x < right; x++) {
            const int32_t to = x + offset.x;
            costs[x] = cost_into(ends[to < 0       ? width - 1
                                      : to < width ? to
                                                   : 0],
                                 lengths && !isnan(lengths[x]) ? lengths[x] : usual);
            gd_widen(&range, costs[x]);
        }
    }
    points->steps.range = range;
}

// Prices the outdated cells in the run of outdated rows from `top`, and gives the box round them.
static gw_rect price_rows(const gd_grid *grid, int32_t top) {
    const gd_points *points = grid->points;
    const int32_t width = points->layout.width;
    int32_t left = width, right = 0, y = top;
    for (; y < points->layout.height && points->steps.outdated_rows[y]; y++) {
        points->steps.outdated_rows[y] = false;
        bool *outdated = points->steps.outdated + (size_t)y * (size_t)width;
        for (const bool *run; (run = memchr(outdated, true, (size_t)width));) {
            const int32_t first = (int32_t)(run - outdated);
            int32_t end = first;
            for (; end < width && outdated[end]; end++) {
                outdated[end] = false;
                if (points->steps.pricing.by_script)
                    price_by_script(grid, (gw_point){end, y});
            }
            if (!points->steps.pricing.by_script)
                price_by_lengths(grid, y, first, end);
            left = first < left ? first : left;
            right = end > right ? end : right;
        }
    }
    return (gw_rect){left, top, right - left, y - top};
}

static bool send(const gd_points *points, gw_rect rect) {
    float *costs =
        gd_allocate((size_t)rect.width * (size_t)rect.height, GD_DIRECTIONS * sizeof *costs);
    if (!costs)
        return false;
    const gd_range window = gd_window_of(points->steps.range);
    float *next = costs;
    for (int direction = 0; direction < GD_DIRECTIONS; direction++)
        for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
            const float *row = kept_cost(points, (gw_point){rect.x, y}, direction);
            for (int32_t x = 0; x < rect.width; x++)
                *next++ = gd_fit(window, row[x]);
        }
    const bool worked = gd_worked(gw_map_edit_steps(points->map, rect, costs));
    free(costs);
    return worked;
}

static bool catch_up(const gd_grid *grid) {
    gd_points *points = grid->points;
    gd_step_costs *steps = &points->steps;
    const size_t height = (size_t)points->layout.height;
    for (const bool *row; (row = memchr(steps->outdated_rows, true, height));) {
        const gd_range before = steps->range;
        const gw_rect rect = price_rows(grid, (int32_t)(row - steps->outdated_rows));
        steps->sent = steps->sent && gd_fits_as_before(before, steps->range) && send(points, rect);
    }
    if (!steps->sent)
        steps->sent = send(points, (gw_rect){0, 0, points->layout.width, points->layout.height});
    return steps->sent;
}

static bool price_by(const gd_grid *grid, gd_pricing rules) {
    gd_points *points = grid->points;
    gd_step_costs *steps = &points->steps;
    const bool is_new = !steps->costs;
    if (is_new) {
        const size_t area = gd_cell_count(&points->layout), count = GD_DIRECTIONS * area;
        steps->costs = gd_allocate(area, GD_DIRECTIONS * sizeof(float) + 2 * sizeof(bool));
        if (!steps->costs)
            return false;
        steps->outdated = (bool *)(steps->costs + count);
        steps->outdated_rows = steps->outdated + area;
    }
    if (is_new || rules.moves != steps->pricing.moves || rules.wrap != steps->pricing.wrap ||
        rules.by_script != steps->pricing.by_script ||
        (!rules.by_script && rules.heuristic != steps->pricing.heuristic))
        outdate_all(points);
    steps->pricing = rules;
    return catch_up(grid);
}

static bool may_be_outdated(const gd_grid *grid, const gw_query *query, const gw_path *path) {
    const gd_step_costs *steps = &grid->points->steps;
    if ((path->outcome == GW_NO_PATH || path->outcome == GW_PARTIAL) && steps->script_forbids &&
        !(query->flags & GW_LIMIT_COST))
        return true;
    for (size_t i = 1; i < path->cell_count; i++) {
        const gw_point from = path->cells[i - 1];
        gw_point to = path->cells[i];
        for (int direction = 0; direction < GD_DIRECTIONS; direction++)
            if (path->cells[i].x - from.x == gd_offsets[direction].x &&
                path->cells[i].y - from.y == gd_offsets[direction].y &&
                cost_under(grid, steps->pricing, from, direction, &to) !=
                    *kept_cost(grid->points, from, direction))
                return true;
    }
    return false;
}

// ---- Queries

static bool needs_weights(const gd_query *made) {
    return made->has_terrain_costs || made->query.agent_size > 1 ||
           (made->query.flags & (GW_SMOOTH | GW_ANY_ANGLE | GW_MEAN_STEP));
}

bool gd_price_steps(gd_grid *grid, gd_query *made) {
    gw_query *query = &made->query;
    const gd_pricing rules = pricing_of(grid);
    const int64_t heuristic = rules.moves < GW_MOVES_FOUR ? rules.heuristic : GD_EUCLIDEAN;
    const char *own_costs = rules.by_script               ? "_compute_cost does"
                            : grid->points->steps.lengths ? "the costs that steps were given do"
                            : heuristic == GD_MANHATTAN   ? "HEURISTIC_MANHATTAN does"
                                                          : NULL;
    query->flags &= ~(uint64_t)(GW_IGNORE_STEP_COSTS | GW_EQUAL_DIAGONALS);
    if (!own_costs || needs_weights(made)) {
        const bool equal = heuristic == GD_CHEBYSHEV && !(query->flags & GW_ANY_ANGLE);
        query->flags |= GW_IGNORE_STEP_COSTS | (equal ? GW_EQUAL_DIAGONALS : 0);
        if (own_costs && !atomic_exchange(&grid->warned_of_options, true))
            GD_WARN("With terrain_costs, agent_size, smooth, any_angle or mean_step, a step costs "
                    "its true "
                    "length times a weight scale: %s not apply.",
                    own_costs);
        return true;
    }
    query->cost_count = 0;
    gwi_lock(&grid->points->lock);
    const bool worked = price_by(grid, rules);
    gwi_unlock(&grid->points->lock);
    return worked;
}

bool gd_find_path(gd_grid *grid, const gw_query *query, gw_path **path) {
    gd_points *points = grid->points;
    if (!gd_worked(gw_find_path(points->map, query, path)))
        return false;
    if (query->flags & GW_IGNORE_STEP_COSTS)
        return true;
    gwi_lock(&points->lock);
    const bool again = points->steps.pricing.by_script && may_be_outdated(grid, query, *path);
    if (again)
        outdate_all(points);
    const bool worked = !again || catch_up(grid);
    gwi_unlock(&points->lock);
    if (!again)
        return true;
    gw_path_free(*path);
    *path = NULL;
    return worked && gd_worked(gw_find_path(points->map, query, path));
}

// ---- Methods

static void refresh_costs(void *instance, const gd_value *arguments, gd_value *result) {
    const gd_grid *self = instance;
    if (!gd_grid_is_ready(self) || !gd_grid_is_idle(self) || !self->points->steps.costs)
        return;
    if (!arguments[0].rect.width && !arguments[0].rect.height)
        outdate_all(self->points);
    const gw_rect ids = gd_rect_overlap(arguments[0].rect, self->region.rect);
    for (int32_t y = ids.y; y < ids.y + ids.height; y++)
        for (int32_t x = ids.x; x < ids.x + ids.width; x++)
            gd_outdate_steps(self->points, gd_cell_of(&self->points->layout, (gw_point){x, y}));
}

void gd_adopt_lengths(gd_points *points, float *lengths) {
    free(points->steps.lengths);
    points->steps.lengths = lengths;
    if (points->steps.costs)
        outdate_all(points);
}

// The first two arguments are a step's ends. It gives the step's direction, or -1 after an error.
static int read_step(const gd_grid *grid, const gd_value *arguments, gw_point *from) {
    gw_point to, next;
    if (!gd_grid_cell(grid, arguments[0].id, from) || !gd_grid_cell(grid, arguments[1].id, &to))
        return -1;
    const gd_layout *layout = &grid->points->layout;
    const gd_pricing rules = {gd_is_hex(layout) ? gd_hex_moves(layout) : GW_MOVES_ALL};
    for (gw_wrap wrap = GW_WRAP_NONE; wrap <= GW_WRAP_XY; wrap++)
        for (int direction = 0; direction < GD_DIRECTIONS; direction++)
            if (gd_find_neighbour(layout, wrap, *from, gd_offsets[direction], &next) &&
                next.x == to.x && next.y == to.y &&
                (direction % 2 == 0 ||
                 allows_diagonal(grid->points, rules, *from, gd_offsets[direction])))
                return direction;
    GD_ERROR("The points (%d, %d) and (%d, %d) are not neighbours.", arguments[0].id.x,
             arguments[0].id.y, arguments[1].id.x, arguments[1].id.y);
    return -1;
}

static void set_step_cost(void *instance, const gd_value *arguments, gd_value *result) {
    const gd_grid *self = instance;
    gw_point from;
    const int direction = read_step(self, arguments, &from);
    if (direction < 0 || !gd_grid_is_idle(self) ||
        !gd_check_weight(arguments[2].number, "A step's cost"))
        return;
    gd_points *points = self->points;
    if (!points->steps.lengths) {
        const size_t area = gd_cell_count(&points->layout);
        points->steps.lengths = gd_allocate(area, GD_DIRECTIONS * sizeof(float));
        if (!points->steps.lengths)
            return;
        for (size_t i = 0; i < GD_DIRECTIONS * area; i++)
            points->steps.lengths[i] = NAN;
    }
    points->steps.lengths[step_index(points, from, direction)] = (float)arguments[2].number;
    gd_outdate_steps(points, from);
}

static void get_step_cost(void *self, const gd_value *arguments, gd_value *result) {
    gw_point from;
    const int direction = read_step(self, arguments, &from);
    result->number =
        direction < 0 ? INFINITY : length_of(self, gd_grid_moves(self), from, direction);
}

const gd_method gd_step_methods[] = {
    {GD_METHOD(set_step_cost),
     .parameters = {{"from_id", {GD_ID}}, {"to_id", {GD_ID}}, {"cost", {GD_FLOAT}}}},
    {GD_METHOD(get_step_cost), {GD_FLOAT}, {{"from_id", {GD_ID}}, {"to_id", {GD_ID}}}},
    {GD_METHOD(refresh_costs), .parameters = {{"region", {GD_RECT}, GD_EMPTY}}},
    {0},
};

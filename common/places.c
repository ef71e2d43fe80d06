#include "common/places.h"

#include "common/step_costs.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct place_reader {
    settings *chosen;
    const gw_grid *grid;
    const coordinates *frame;
    lattice cells;
    gw_edge_kind kind; // Of the file that is being read.
} place_reader;

problem outside_map(const gw_grid *grid, const coordinates *frame) {
    const gw_point first = {0, frame->in_metres ? grid->height - 1 : 0};
    const gw_point last = {grid->width - 1, grid->height - 1 - first.y};
    problem words;
    set_problem(&words, "is outside the map, which runs from %s to %s",
                write_point(frame, first, ',').text, write_point(frame, last, ',').text);
    return words;
}

// ---- Files of edges and of step costs

gwi_table_form form_of_pairs(const char *row_name, bool has_cost) {
    static const char *const names[] = {"from_x", "from_y", "to_x", "to_y", "cost"};
    const size_t count = (size_t)GWI_COORDINATES + has_cost;
    return (gwi_table_form){.names = {names, count, count},
                            .row_name = row_name,
                            .expected = has_cost ? "rows of from_x,from_y,to_x,to_y,cost"
                                                 : "rows of from_x,from_y,to_x,to_y"};
}

static gw_status read_cell(const gwi_table *table, size_t x_name, const coordinates *frame,
                           gw_point *cell) {
    if (!frame->in_metres)
        return gwi_table_point(table, x_name, cell);
    spot metres = {0, 0};
    gw_status status = gwi_table_number(table, x_name, &metres.x);
    if (status == GW_OK)
        status = gwi_table_number(table, x_name + 1, &metres.y);
    *cell = cell_of_metres(frame, metres);
    return status;
}

gw_status read_pair(const gwi_table *table, const coordinates *frame, gw_pair *pair) {
    const gw_status status = read_cell(table, 0, frame, &pair->start);
    return status == GW_OK ? read_cell(table, 2, frame, &pair->goal) : status;
}

static const char *const edge_names[] = {"link", "blocked step", "thin wall"};

// The library takes any edge that some query could use. Only here is the query known.
static bool check_edge(const place_reader *reader, gw_edge edge, double cost, problem *cause) {
    const lattice *cells = &reader->cells;
    if (!lattice_holds(cells, edge.from) || !lattice_holds(cells, edge.to))
        return set_problem(cause, "%s", outside_map(reader->grid, reader->frame).text);
    if (edge.kind == GW_EDGE_LINK)
        return (cost >= FLT_MIN && cost <= FLT_MAX) ||
               set_problem(cause, "costs %g, but needs a finite cost above 0", cost);
    const bool is_wall = edge.kind == GW_EDGE_THIN_WALL;
    bool (*const touch)(const lattice *, gw_point, gw_point, gw_point *) =
        is_wall ? find_side : find_step;
    gw_point beside;
    if (touch(cells, edge.from, edge.to, &beside))
        return true;
    lattice wrapping = *cells;
    for (wrapping.wrap = GW_WRAP_X; wrapping.wrap <= GW_WRAP_XY; wrapping.wrap++)
        if (touch(&wrapping, edge.from, edge.to, &beside))
            return set_problem(cause, "is between cells that do not touch without --wrap %s",
                               wrap_name(wrapping.wrap));
    return set_problem(cause, "is between cells that do not touch%s under --moves %s",
                       is_wall ? " along a side" : "", gw_moves_name(cells->moves));
}

static gw_status refuse_edge(const place_reader *reader, const char *name, gw_edge edge,
                             const problem *cause) {
    problem why;
    set_problem(&why, "the %s from %s to %s %s", name,
                write_point(reader->frame, edge.from, ',').text,
                write_point(reader->frame, edge.to, ',').text, cause->text);
    return gwi_refuse_row(GW_BAD_FILE, why.text);
}

static gw_status read_edge(const gwi_table *table, void *context) {
    const place_reader *reader = context;
    const coordinates *frame = reader->frame;
    gw_pair pair;
    double cost = 0;
    gw_status status = read_pair(table, frame, &pair);
    if (status == GW_OK && reader->kind == GW_EDGE_LINK)
        status = gwi_table_number(table, GWI_COORDINATES, &cost);
    if (status != GW_OK)
        return status;
    gw_edge edge = {pair.start, pair.goal, reader->kind, 0};
    problem cause;
    if (!check_edge(reader, edge, cost, &cause))
        return refuse_edge(reader, edge_names[edge.kind], edge, &cause);
    edge.cost = (float)cost;
    settings *chosen = reader->chosen;
    if (chosen->edge_count == chosen->edge_capacity) {
        const size_t capacity = 2 * chosen->edge_capacity + 64;
        gw_edge *edges = realloc(chosen->edges, capacity * sizeof edge);
        if (!edges)
            return gwi_refuse_row(GW_OUT_OF_MEMORY, "out of memory for the edges");
        chosen->edges = edges;
        chosen->edge_capacity = capacity;
    }
    chosen->edges[chosen->edge_count++] = edge;
    return GW_OK;
}

static gw_status read_step_cost(const gwi_table *table, void *context) {
    const place_reader *reader = context;
    const bool zero_is_free = reader->chosen->load.flags & GW_LOAD_FREE_ZERO;
    char word[8];
    gwi_table_text(table, GWI_COORDINATES, word, sizeof word);
    gw_pair pair;
    double cost = INFINITY;
    gw_status status = read_pair(table, reader->frame, &pair);
    if (status == GW_OK && !is_word(word, "inf") && !is_word(word, "wall"))
        status = gwi_table_number(table, GWI_COORDINATES, &cost);
    if (status != GW_OK)
        return status;
    // A step joins the cells that a blocked step could.
    const gw_edge edge = {pair.start, pair.goal, GW_EDGE_BLOCKED_STEP, 0};
    problem cause;
    if (!check_edge(reader, edge, cost, &cause))
        return refuse_edge(reader, "step", edge, &cause);
    if (!(isinf(cost) || (cost >= FLT_MIN && cost <= FLT_MAX) || (cost == 0 && zero_is_free))) {
        set_problem(&cause,
                    "costs %g, but needs a cost above 0, inf to forbid it, or 0 with --zero free",
                    cost);
        return refuse_edge(reader, "step", edge, &cause);
    }
    gw_point beside;
    find_step(&reader->cells, edge.from, edge.to, &beside);
    *step_cost_of(reader->chosen, reader->grid, edge.from, beside) =
        cost > 0 ? (float)cost : GW_FREE;
    return GW_OK;
}

static gw_status read_edge_file(place_reader *reader, const typed_place *place, problem *why) {
    reader->kind = place->edge_kind;
    const bool are_steps = place->kind == PLACE_STEP_COSTS;
    const gwi_table_form form = form_of_pairs(are_steps ? "step" : edge_names[reader->kind],
                                              are_steps || reader->kind == GW_EDGE_LINK);
    const gw_status status =
        gwi_read_table(place->text, &form, are_steps ? read_step_cost : read_edge, reader);
    if (status != GW_OK)
        set_problem(why, "%s", gw_error_message());
    return status;
}

gw_status make_map(gw_engine *engine, const gw_grid *grid, const settings *chosen, gw_map **map) {
    gw_status status = gw_map_from_grid(engine, grid, map);
    if (status == GW_OK && chosen->edge_count)
        status = gw_map_add_edges(*map, chosen->edges, chosen->edge_count);
    if (status == GW_OK && chosen->step_costs)
        status =
            gw_map_edit_steps(*map, (gw_rect){0, 0, grid->width, grid->height}, chosen->step_costs);
    return status;
}

// ---- Cells

static bool parse_area(const typed_place *place, const coordinates *frame, gw_rect *area,
                       problem *why) {
    double numbers[4] = {0, 0, 1, 1};
    const bool is_goal = place->kind == PLACE_GOAL;
    const size_t count = read_numbers(place->text, numbers, is_goal ? 4 : 2);
    bool sound = count == 2 || (count == 4 && numbers[2] > 0 && numbers[3] > 0);
    for (size_t i = 0; i < count && !frame->in_metres; i++)
        sound &= numbers[i] == floor(numbers[i]) && fabs(numbers[i]) <= INT32_MAX;
    if (!sound)
        return set_problem(why, "--%s takes %s%s, not '%s'", place->option,
                           frame->in_metres ? "a point as X,Y, such as 1.5,-0.2"
                                            : "a cell as X,Y, such as 3,4",
                           is_goal ? ", or a rectangle as X,Y,W,H" : "", place->text);
    const spot corner = {numbers[0], numbers[1]};
    if (!frame->in_metres) {
        *area = (gw_rect){(int32_t)corner.x, (int32_t)corner.y, (int32_t)numbers[2],
                          (int32_t)numbers[3]};
    } else if (count == 4) {
        *area = cells_of_metres(frame, corner, (spot){numbers[2], numbers[3]});
    } else {
        const gw_point cell = cell_of_metres(frame, corner);
        *area = (gw_rect){cell.x, cell.y, 1, 1};
    }
    return true;
}

static bool read_area(place_reader *reader, const typed_place *place, problem *why) {
    static const char *const names[] = {"start", "goal", "occupied cell", "stop"};
    gw_rect area = {0};
    if (!parse_area(place, reader->frame, &area, why))
        return false;
    const gw_point cell = {area.x, area.y};
    if (!lattice_holds(&reader->cells, cell) || area.width > reader->grid->width - area.x ||
        area.height > reader->grid->height - area.y)
        return set_problem(why, "the %s %s %s", names[place->kind], place->text,
                           outside_map(reader->grid, reader->frame).text);
    settings *chosen = reader->chosen;
    gw_query *query = &chosen->query;
    if (place->kind == PLACE_START) {
        query->start = cell;
    } else if (place->kind == PLACE_OCCUPIED) {
        chosen->occupied[query->occupied_count++] = cell;
    } else if (place->kind == PLACE_STOP) {
        chosen->stops[query->stop_count++] = cell;
    } else {
        chosen->goals[chosen->goal_count] = cell;
        chosen->areas[chosen->goal_count] = area;
        chosen->goal_costs[chosen->goal_count++] = place->goal_cost;
    }
    return true;
}

static bool allocate_lists(settings *chosen) {
    const size_t most = chosen->place_count + 1;
    chosen->goals = malloc(most * sizeof *chosen->goals);
    chosen->areas = malloc(most * sizeof *chosen->areas);
    chosen->goal_costs = malloc(most * sizeof *chosen->goal_costs);
    chosen->query.occupied = chosen->occupied = malloc(most * sizeof *chosen->occupied);
    chosen->query.stops = chosen->stops = malloc(most * sizeof *chosen->stops);
    chosen->query.goal_costs = chosen->has_goal_costs ? chosen->goal_costs : NULL;
    return chosen->goals && chosen->areas && chosen->goal_costs && chosen->occupied &&
           chosen->stops;
}

gw_status read_places(settings *chosen, const gw_grid *grid, coordinates *frame, problem *why) {
    gw_query *query = &chosen->query;
    if (chosen->in_metres && grid->frame.resolution == 0) {
        set_problem(why, "--metres needs a robot map's .yaml or an ESRI grid, which gives its "
                         "resolution and origin");
        return GW_BAD_ARGUMENT;
    }
    *frame = (coordinates){chosen->in_metres, grid->frame};
    if (chosen->in_metres) {
        query->within /= grid->frame.resolution;
        query->radius /= grid->frame.resolution;
    }
    if (!allocate_lists(chosen)) {
        set_problem(why, "out of memory for the options");
        return GW_OUT_OF_MEMORY;
    }
    place_reader reader = {
        chosen, grid, frame, {grid->width, grid->height, query->moves, query->wrap}, GW_EDGE_LINK};
    gw_status status = begin_step_costs(chosen, grid, why);
    for (size_t i = 0; i < chosen->place_count && status == GW_OK; i++) {
        const typed_place *place = &chosen->places[i];
        if (place->kind >= PLACE_EDGES)
            status = read_edge_file(&reader, place, why);
        else if (!read_area(&reader, place, why))
            status = GW_BAD_ARGUMENT;
    }
    return status;
}

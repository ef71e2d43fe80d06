#include "common/settings.h"

#include "common/messages.h"
#include "common/values.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_THREADS = 1024 };

enum {
    THRESHOLD = LONG_ONLY,
    WEIGHTS,
    LEGEND,
    INVERT,
    CROP,
    NO_LABELS,
    ZERO,
    DEVICE,
    THREADS,
    MULTIPROCESSORS,
    MOVES,
    AGENT_SIZE,
    RADIUS,
    STRATEGY,
    REPRODUCIBLE,
    FROM,
    TO,
    MAX_COST,
    PARTIAL,
    SMOOTH,
    MOVE_START,
    COSTS,
    MEAN_STEP,
    EQUAL_DIAGONALS,
    ANY_ANGLE,
    WRAP,
    LINKS,
    BLOCK,
    THIN_WALLS,
    STEP_COSTS,
    CELL_SIZE,
    DEGREES,
    HEIGHTS,
    MAX_SLOPE,
    IGNORE_STEP_COSTS,
    AVOID,
    METRES,
    WITHIN,
    WALK_OUT,
    GOAL_COST,
    STOP
};

void init_settings(settings *chosen) {
    *chosen = (settings){.load = gw_default_load_options(),
                         .engine = gw_default_engine_options(),
                         .query = gw_default_query(),
                         .ground = gw_default_ground()};
}

void free_settings(settings *chosen) {
    free(chosen->legend);
    free(chosen->places);
    free(chosen->goals);
    free(chosen->areas);
    free(chosen->goal_costs);
    free(chosen->occupied);
    free(chosen->stops);
    free(chosen->edges);
    free(chosen->step_costs);
    init_settings(chosen);
}

static int set_image_mode(gw_load_options *load, gw_image_mode mode) {
    const gw_image_mode given = load->symbol_count ? GW_IMAGE_LEGEND : load->mode;
    if (given != GW_IMAGE_DEFAULT && given != mode)
        return fail(EXIT_BAD_INPUT, "give only one of --threshold, --weights and --legend");
    load->mode = mode;
    return EXIT_OK;
}

static int set_legend(settings *chosen, const char *option, const char *value) {
    gw_load_options *load = &chosen->load;
    TRY(set_image_mode(load, GW_IMAGE_LEGEND));
    if (!chosen->legend && !(chosen->legend = malloc(sizeof *chosen->legend)))
        return fail(EXIT_NO_RESOURCES, "out of memory for the legend");
    const legend *entries = chosen->legend;
    TRY(parse_legend(option, value, chosen->legend));
    load->mode = entries->only_colours ? GW_IMAGE_LEGEND : GW_IMAGE_DEFAULT;
    load->legend = entries->colours;
    load->legend_count = entries->only_colours ? entries->colour_count : 0;
    load->symbols = entries->symbols;
    load->symbol_count = entries->symbol_count;
    return EXIT_OK;
}

// Either of --zero and --costs may come first, so both call this.
static void free_zero_costs(settings *chosen) {
    for (size_t i = 0; chosen->load.flags & GW_LOAD_FREE_ZERO && i < chosen->query.cost_count; i++)
        if (chosen->costs[i].weight == 0)
            chosen->costs[i].weight = GW_FREE;
}

static int set_zero(settings *chosen, const char *value) {
    if (is_word(value, "free"))
        chosen->load.flags |= GW_LOAD_FREE_ZERO;
    else if (!is_word(value, "wall") || chosen->load.flags & GW_LOAD_FREE_ZERO)
        return fail(EXIT_BAD_INPUT, "--zero takes either wall or free, not '%s'", value);
    free_zero_costs(chosen);
    return EXIT_OK;
}

static int apply_image_option(void *target, const option_spec *spec, const char *value) {
    settings *chosen = target;
    gw_load_options *load = &chosen->load;
    switch (spec->key) {
    case THRESHOLD:
        TRY(set_image_mode(load, GW_IMAGE_THRESHOLD));
        return parse_int32(spec->name, value, 0, UINT8_MAX, &load->threshold);
    case WEIGHTS:
        TRY(set_image_mode(load, GW_IMAGE_WEIGHTS));
        return parse_int32(spec->name, value, 1, UINT8_MAX, &load->max_weight);
    case LEGEND:
        return set_legend(chosen, spec->name, value);
    case ZERO:
        return set_zero(chosen, value);
    default:
        load->flags |= spec->key == INVERT ? GW_LOAD_INVERT
                       : spec->key == CROP ? GW_LOAD_CROP
                                           : GW_LOAD_NO_LABELS;
        return EXIT_OK;
    }
}

static int set_device(gw_engine_options *engine, const char *value) {
    static const char *const names[] = {
        [GW_DEVICE_AUTO] = "auto", [GW_DEVICE_CPU] = "cpu", [GW_DEVICE_GPU] = "gpu"};
    engine->gpu_index = 0;
    for (gw_device device = GW_DEVICE_AUTO; device <= GW_DEVICE_GPU; device++) {
        if (strcmp(value, names[device]) == 0) {
            engine->device = device;
            return EXIT_OK;
        }
    }
    if (!isdigit((unsigned char)value[0]))
        return fail(EXIT_BAD_INPUT, "--device takes auto, cpu, gpu or a GPU's number, not '%s'",
                    value);
    engine->device = GW_DEVICE_GPU;
    return parse_int32("device", value, 0, INT32_MAX, &engine->gpu_index);
}

static int apply_engine_option(void *target, const option_spec *spec, const char *value) {
    gw_engine_options *engine = target;
    if (spec->key == DEVICE)
        return set_device(engine, value);
    const bool threads = spec->key == THREADS;
    int32_t count = 0;
    TRY(parse_int32(spec->name, value, 1, threads ? MAX_THREADS : INT32_MAX, &count));
    *(threads ? &engine->threads : &engine->max_multiprocessors) = (size_t)count;
    return EXIT_OK;
}

static int add_place(settings *chosen, typed_place place) {
    typed_place *places = realloc(chosen->places, (chosen->place_count + 1) * sizeof place);
    if (!places)
        return fail(EXIT_NO_RESOURCES, "out of memory for the options");
    places[chosen->place_count++] = place;
    chosen->places = places;
    return EXIT_OK;
}

static int add_cell(settings *chosen, place_kind kind, const option_spec *spec, const char *value) {
    return add_place(chosen, (typed_place){.kind = kind, .option = spec->name, .text = value});
}

static int add_edge_file(settings *chosen, gw_edge_kind kind, const option_spec *spec,
                         const char *file) {
    if (!*file)
        return fail(EXIT_BAD_INPUT, "--%s needs a file's name", spec->name);
    return add_place(chosen, (typed_place){PLACE_EDGES, spec->name, file, kind, 0});
}

static int set_goal_cost(settings *chosen, const char *option, const char *value) {
    typed_place *last = chosen->place_count ? &chosen->places[chosen->place_count - 1] : NULL;
    if (!last || last->kind != PLACE_GOAL)
        return fail(EXIT_BAD_INPUT, "--%s must follow the --to that it belongs to", option);
    chosen->has_goal_costs = true;
    return parse_number(option, value, -INFINITY, &last->goal_cost);
}

static int set_ground(gw_ground *ground, const option_spec *spec, const char *value) {
    double numbers[2] = {0, 0};
    const size_t count = read_numbers(value, numbers, spec->key == CELL_SIZE ? 2 : 1);
    if (!count || numbers[0] <= 0 || numbers[count - 1] <= 0)
        return fail(EXIT_BAD_INPUT, "--%s takes %s, above 0, not '%s'", spec->name, spec->value,
                    value);
    if (spec->key == MAX_SLOPE) {
        ground->max_slope = numbers[0];
    } else {
        ground->cell_width = numbers[0];
        ground->cell_height = numbers[count - 1];
    }
    return EXIT_OK;
}

static uint64_t query_flag(int key) {
    switch (key) {
    case REPRODUCIBLE:
        return GW_REPRODUCIBLE;
    case MAX_COST:
        return GW_LIMIT_COST;
    case PARTIAL:
        return GW_ALLOW_PARTIAL;
    case SMOOTH:
        return GW_SMOOTH;
    case MOVE_START:
        return GW_MOVE_BLOCKED_START;
    case MEAN_STEP:
        return GW_MEAN_STEP;
    case EQUAL_DIAGONALS:
        return GW_EQUAL_DIAGONALS;
    case ANY_ANGLE:
        return GW_ANY_ANGLE | GW_SMOOTH;
    case IGNORE_STEP_COSTS:
        return GW_IGNORE_STEP_COSTS;
    case WALK_OUT:
        return GW_WALK_OUT;
    default:
        return 0;
    }
}

static int apply_query_option(void *target, const option_spec *spec, const char *value) {
    settings *chosen = target;
    gw_query *query = &chosen->query;
    query->flags |= query_flag(spec->key);
    switch (spec->key) {
    case MOVES:
        return parse_moves(spec->name, value, &query->moves);
    case AGENT_SIZE:
        return parse_int32(spec->name, value, 1, GW_MAX_SIDE, &query->agent_size);
    case RADIUS:
        return parse_number(spec->name, value, 0, &query->radius);
    case STRATEGY:
        query->strategy = value;
        return EXIT_OK;
    case FROM:
        if (chosen->has_start)
            return fail(EXIT_BAD_INPUT, "--from is given twice: a path has one start");
        chosen->has_start = true;
        return add_cell(chosen, PLACE_START, spec, value);
    case TO:
        return add_cell(chosen, PLACE_GOAL, spec, value);
    case AVOID:
        return add_cell(chosen, PLACE_OCCUPIED, spec, value);
    case STOP:
        return add_cell(chosen, PLACE_STOP, spec, value);
    case GOAL_COST:
        return set_goal_cost(chosen, spec->name, value);
    case LINKS:
        return add_edge_file(chosen, GW_EDGE_LINK, spec, value);
    case BLOCK:
        return add_edge_file(chosen, GW_EDGE_BLOCKED_STEP, spec, value);
    case THIN_WALLS:
        return add_edge_file(chosen, GW_EDGE_THIN_WALL, spec, value);
    case STEP_COSTS:
        return add_cell(chosen, PLACE_STEP_COSTS, spec, value);
    case CELL_SIZE:
    case MAX_SLOPE:
        return set_ground(&chosen->ground, spec, value);
    case DEGREES:
        chosen->ground.in_degrees = true;
        return EXIT_OK;
    case HEIGHTS:
        chosen->load.flags |= GW_LOAD_HEIGHTS;
        return EXIT_OK;
    case COSTS:
        query->costs = chosen->costs;
        TRY(parse_costs(spec->name, value, chosen->costs, &query->cost_count));
        free_zero_costs(chosen);
        return EXIT_OK;
    case WRAP:
        return parse_wrap(spec->name, value, &query->wrap);
    case WITHIN:
        return parse_number(spec->name, value, 0, &query->within);
    case METRES:
        chosen->in_metres = true;
        return EXIT_OK;
    case MAX_COST:
        return parse_number(spec->name, value, 0, &query->max_cost);
    default:
        return EXIT_OK;
    }
}

option_group image_options(settings *chosen) {
    static const option_spec specs[] = {
        {"threshold", THRESHOLD, "N", "a grey under N is a wall (default 128)"},
        {"weights", WEIGHTS, "MAX", "black is a wall, and greys weigh from 1 (white) to MAX"},
        {"legend", LEGEND, "LIST",
         "each pixel takes the weight of the nearest colour in a list such as "
         "'#09785d=2,#0952c6=wall'; for a text map, it gives weights to characters, tiles, ranges, "
         "empty cells or all the rest, as in 'x=3,17=1.5,20-29=2,=1,*=wall'"},
        {"invert", INVERT, NULL, "swap light and dark, or make a grid's 0 the floor"},
        {"zero", ZERO, "WHAT",
         "a weight of 0 in a grid, --legend or --costs is a wall (the default) or free"},
        {"crop", CROP, NULL, "trim the open margin round the outermost walls"},
        {"no-labels", NO_LABELS, NULL, "a grid's first row or column is cells, even if it counts"},
        {0}};
    return (option_group){"Reading maps", specs, apply_image_option, chosen};
}

option_group engine_options(settings *chosen) {
    static const option_spec specs[] = {
        {"device", DEVICE, "WHICH", "auto (the default), cpu, gpu, or a GPU's number"},
        {"threads", THREADS, "N", "CPU threads (default: one for each processor)"},
        {"multiprocessors", MULTIPROCESSORS, "N", "use at most N of the GPU's (default: all)"},
        {0}};
    return (option_group){"Engine", specs, apply_engine_option, &chosen->engine};
}

option_group rule_options(settings *chosen) {
    static const option_spec specs[] = {
        {"moves", MOVES, "RULE",
         "no-corners (the default), one-corner, all, four, hex-odd-rows, hex-even-rows, "
         "hex-odd-columns or hex-even-columns"},
        {"agent-size", AGENT_SIZE, "N", "the unit is an N by N square, named by its top left"},
        {0}};
    return (option_group){"Movement", specs, apply_query_option, chosen};
}

option_group model_options(settings *chosen) {
    static const option_spec specs[] = {
        {"costs", COSTS, "LIST", "what the map's bytes weigh, such as '2=1.5,7=wall'"},
        {"radius", RADIUS, "R", "the unit is round, and keeps R from every wall"},
        {"mean-step", MEAN_STEP, NULL, "a step pays the mean of its two cells' weights"},
        {"equal-diagonals", EQUAL_DIAGONALS, NULL, "a diagonal step has length 1"},
        {"any-angle", ANY_ANGLE, NULL, "travel in any direction, and not by eight steps"},
        {"wrap", WRAP, "AXES", "x, y or xy: opposite sides of the map join"},
        {"links", LINKS, "FILE", "one-way jumps, in rows of from_x,from_y,to_x,to_y,cost"},
        {"block", BLOCK, "FILE", "forbidden steps, in rows of from_x,from_y,to_x,to_y"},
        {"thin-walls", THIN_WALLS, "FILE", "walls between two cells, in the same rows"},
        {"step-costs", STEP_COSTS, "FILE",
         "what single steps cost, in rows of from_x,from_y,to_x,to_y,cost"},
        {"cell-size", CELL_SIZE, "W[,H]",
         "a step costs its length on cells of this size, times the mean of its two weights"},
        {"degrees", DEGREES, NULL,
         "the same in metres, for an ESRI grid of longitudes and latitudes"},
        {"heights", HEIGHTS, NULL,
         "the grid's numbers are heights in metres, and a step costs its seconds on foot"},
        {"max-slope", MAX_SLOPE, "S",
         "with --heights: the steepest step's rise over its length (default 3)"},
        {"ignore-step-costs", IGNORE_STEP_COSTS, NULL,
         "go by the weights of a map that was saved with step costs"},
        {"avoid", AVOID, "X,Y", "an occupied cell; it may be repeated"},
        {"metres", METRES, NULL,
         "points are in metres, in the frame of a robot map or an ESRI grid"},
        {0}};
    return (option_group){NULL, specs, apply_query_option, chosen};
}

option_group strategy_options(settings *chosen) {
    static const option_spec specs[] = {
        {"strategy", STRATEGY, "NAME", "auto (the default), or one from 'gridwave strategies'"},
        {"reproducible", REPRODUCIBLE, NULL, "the same path on any strategy, device and threads"},
        {0}};
    return (option_group){NULL, specs, apply_query_option, chosen};
}

option_group start_options(settings *chosen) {
    static const option_spec specs[] = {
        {"from", FROM, "X,Y", "the start, counted from 0,0 at the top left"}, {0}};
    return (option_group){NULL, specs, apply_query_option, chosen};
}

option_group goal_options(settings *chosen) {
    static const option_spec specs[] = {
        {"to", TO, "X,Y[,W,H]",
         "the goal, a cell or a rectangle; repeat it for the nearest of several"},
        {0}};
    return (option_group){NULL, specs, apply_query_option, chosen};
}

option_group limit_options(settings *chosen) {
    static const option_spec specs[] = {
        {"max-cost", MAX_COST, "C", "go no further than this cost"},
        {"within", WITHIN, "R", "any cell within R of a goal will do"},
        {"walk-out", WALK_OUT, NULL,
         "a unit that does not fit at its start first walks to a cell where it does"},
        {0}};
    return (option_group){NULL, specs, apply_query_option, chosen};
}

option_group path_options(settings *chosen) {
    static const option_spec specs[] = {
        {"partial", PARTIAL, NULL, "if the goal cannot be reached, end as near as possible"},
        {"smooth", SMOOTH, NULL, "pull the path taut, into straight lines"},
        {"move-start", MOVE_START, NULL, "move a blocked start to the nearest open cell"},
        {0}};
    return (option_group){NULL, specs, apply_query_option, chosen};
}

option_group field_options(settings *chosen) {
    static const option_spec specs[] = {
        {"goal-cost", GOAL_COST, "C", "after a --to: the cost at which that goal starts"},
        {"stop", STOP, "X,Y", "stop once this cell has its way; it may be repeated"},
        {0}};
    return (option_group){NULL, specs, apply_query_option, chosen};
}

#include "invocation.h"

#include "common/output.h"
#include "common/palette.h"
#include "common/places.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

// On a map of up to SMALL_MAP_CELLS, the CPU finishes a search in less time than CUDA takes to
// start.
enum { SMALL_MAP_CELLS = 512 * 512, MAX_GROUPS = 14 };

static int apply_command_option(void *target, const option_spec *spec, const char *value) {
    invocation *asked = target;
    switch (spec->key) {
    case OPTION_JSON:
        asked->json = true;
        return EXIT_OK;
    case OPTION_PATHS:
        asked->chosen.query.flags |= GW_WAYPOINTS;
        return EXIT_OK;
    case OPTION_OUTWARD:
        asked->chosen.query.flags |= GW_OUTWARD;
        return EXIT_OK;
    case OPTION_DIRECTIONS:
        asked->directions = true;
        return EXIT_OK;
    case OPTION_HEADINGS:
        asked->headings = true;
        return EXIT_OK;
    case OPTION_NEAREST:
        asked->chosen.query.flags |= GW_NEAREST_GOALS;
        return EXIT_OK;
    case OPTION_LIST:
        asked->chosen.query.flags |= GW_LIST_CELLS;
        return EXIT_OK;
    case OPTION_NO_CHECK:
        asked->no_check = true;
        return EXIT_OK;
    case OPTION_PREPARE:
        asked->prepare = true;
        return EXIT_OK;
    default:
        if (asked->output)
            return fail(EXIT_BAD_INPUT, "-o is given twice: a command writes one file");
        asked->output = value;
        return EXIT_OK;
    }
}

static int parse_invocation(const command *chosen, int argc, char **argv, invocation *asked) {
    static const option_spec json[] = {{"json", OPTION_JSON, NULL, "print one JSON object"}, {0}};
    option_group groups[MAX_GROUPS] = {{"Options", json, apply_command_option, asked}};
    size_t count = 1;
    if (chosen->options)
        groups[count++] = (option_group){NULL, chosen->options, apply_command_option, asked};
    for (const group_maker *make = chosen->shared; *make; make++)
        groups[count++] = (*make)(&asked->chosen);
    groups[count++] = rule_options(&asked->chosen);
    const size_t needed = (size_t)(chosen->operands[0] != NULL) + (chosen->operands[1] != NULL);
    if (needed > 0)
        groups[count++] = model_options(&asked->chosen);
    groups[count++] = engine_options(&asked->chosen);
    groups[count++] = strategy_options(&asked->chosen);
    if (needed > 0)
        groups[count++] = image_options(&asked->chosen);
    assert(count <= MAX_GROUPS);

    char name[32];
    snprintf(name, sizeof name, "gridwave %s", chosen->name);
    const command_line line = {name,   chosen->usage, chosen->about, chosen->notes,
                               groups, count,         needed};
    TRY(parse_command_line(&line, argc, argv, &asked->words));
    if (!asked->words.finished && asked->words.count < needed)
        return fail(EXIT_BAD_INPUT, "%s needs %s (see '%s --help')", chosen->name,
                    chosen->operands[asked->words.count], name);
    return EXIT_OK;
}

// A CPU engine is quick to make, and knows every strategy's name.
static int find_strategy(invocation *asked) {
    gw_engine_options options = asked->chosen.engine;
    options.device = GW_DEVICE_CPU;
    TRY(check_status(gw_engine_create(&options, &asked->engine)));
    const char *name = asked->chosen.query.strategy ? asked->chosen.query.strategy : "auto";
    const gw_strategy_info *strategy = NULL;
    for (size_t i = 0; (strategy = gw_engine_strategy(asked->engine, i)); i++) {
        if (strcmp(strategy->name, name) == 0) {
            asked->needs_gpu = strategy->needs_gpu;
            asked->may_use_gpu = strategy->needs_gpu || strcmp(name, "auto") == 0;
            return EXIT_OK;
        }
    }
    return fail(EXIT_BAD_INPUT, "unknown strategy '%s' (see 'gridwave strategies')", name);
}

static int parse_and_run(const command *chosen, int argc, char **argv, invocation *asked) {
    TRY(parse_invocation(chosen, argc, argv, asked));
    if (asked->words.finished)
        return EXIT_OK;
    TRY(find_strategy(asked));
    return chosen->run(asked);
}

int run_command(const command *chosen, int argc, char **argv) {
    invocation asked = {0};
    init_settings(&asked.chosen);
    const int code = parse_and_run(chosen, argc, argv, &asked);
    gw_map_destroy(asked.map);
    gw_engine_destroy(asked.engine);
    gw_grid_free(asked.grid);
    free_settings(&asked.chosen);
    return code;
}

int check_output(const invocation *asked, const char *const *extensions) {
    char listed[64] = "";
    for (const char *const *each = extensions; asked->output && *each; each++) {
        if (has_extension(asked->output, *each))
            return EXIT_OK;
        const size_t length = strlen(listed);
        const char *before = each[1] ? ", " : " or ";
        snprintf(listed + length, sizeof listed - length, "%s%s", length ? before : "", *each);
    }
    return asked->output ? fail(EXIT_BAD_INPUT, "cannot write %s: the name must end in %s",
                                asked->output, listed)
                         : EXIT_OK;
}

static int protect_inputs(const invocation *asked) {
    const char *file = asked->output, *image = asked->grid->image_file;
    if (same_file(file, asked->words.items[0]) || (image && same_file(file, image)))
        return fail(EXIT_BAD_INPUT, "cannot write %s: it is the map, which would be lost", file);
    for (size_t i = 0; i < asked->chosen.place_count; i++) {
        const typed_place *place = &asked->chosen.places[i];
        if (place->kind >= PLACE_EDGES && same_file(file, place->text))
            return fail(EXIT_BAD_INPUT,
                        "cannot write %s: it is the file of --%s, which would be lost", file,
                        place->option);
    }
    return EXIT_OK;
}

int load_grid(invocation *asked) {
    TRY(check_status(gw_grid_load(NULL, asked->words.items[0], &asked->chosen.load, &asked->grid)));
    problem why;
    const gw_status status = read_places(&asked->chosen, asked->grid, &asked->frame, &why);
    if (status != GW_OK)
        return fail(exit_code_of(status), "%s", why.text);
    if (asked->output)
        TRY(protect_inputs(asked));
    say_warnings(asked->grid);
    return EXIT_OK;
}

int open_device(invocation *asked) {
    // A map belongs to its engine, so the engine can be replaced only before there is one.
    assert(!asked->map);
    if (asked->chosen.engine.device == GW_DEVICE_CPU)
        return EXIT_OK;
    gw_engine_destroy(asked->engine);
    asked->engine = NULL;
    return check_status(gw_engine_create(&asked->chosen.engine, &asked->engine));
}

static bool wants_device(const invocation *asked, search_count searches) {
    if (searches == NO_SEARCH)
        return false;
    if (asked->needs_gpu || asked->chosen.engine.device == GW_DEVICE_GPU)
        return true;
    return asked->may_use_gpu &&
           (searches == MANY_SEARCHES || count_cells(asked->grid) > SMALL_MAP_CELLS);
}

int open_map(invocation *asked, search_count searches) {
    assert(asked->grid && !asked->map);
    if (wants_device(asked, searches)) {
        asked->device_sought = asked->chosen.engine.device != GW_DEVICE_CPU;
        TRY(open_device(asked));
    }
    TRY(check_status(make_map(asked->engine, asked->grid, &asked->chosen, &asked->map)));
    if (searches == NO_SEARCH)
        return EXIT_OK;
    const gw_query *query = &asked->chosen.query;
    TRY(check_status(gw_map_supports(asked->map, query)));
    return asked->prepare ? check_status(gw_map_prepare(asked->map, query, NULL)) : EXIT_OK;
}

size_t count_cells(const gw_grid *grid) {
    return (size_t)grid->width * (size_t)grid->height;
}

double heaviest_weight(const gw_grid *grid) {
    float heaviest = 0;
    for (size_t i = 0, count = count_cells(grid); i < count; i++) {
        const float weight = grid->real_weights ? grid->real_weights[i] : grid->weights[i];
        heaviest = weight > heaviest ? weight : heaviest;
    }
    return shown_weight(heaviest);
}

int read_edges(const invocation *asked, gw_edge **edges, size_t *count) {
    TRY(check_status(gw_map_read_edges(asked->map, NULL, 0, count)));
    *edges = malloc((*count + 1) * sizeof **edges);
    if (!*edges)
        return fail(EXIT_NO_RESOURCES, "out of memory for the edges");
    return check_status(gw_map_read_edges(asked->map, *edges, *count, count));
}

static bool has_link(const gw_edge *edges, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (edges[i].kind == GW_EDGE_LINK)
            return true;
    return false;
}

bool uses_step_costs(const invocation *asked) {
    return gw_map_has_steps(asked->map) && !(asked->chosen.query.flags & GW_IGNORE_STEP_COSTS);
}

bool may_jump(const invocation *asked) {
    return asked->chosen.query.wrap != GW_WRAP_NONE ||
           has_link(asked->grid->edges, asked->grid->edge_count) ||
           has_link(asked->chosen.edges, asked->chosen.edge_count);
}

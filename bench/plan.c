#include "bench/plan.h"

#include "bench/memory.h"
#include "common/output.h"
#include "common/values.h"

#include <stdlib.h>

enum { MAX_QUERIES = 1 << 24, MAX_RUNS = 1000000 };

enum {
    SUITE = LONG_ONLY,
    ROW,
    STRATEGY,
    SIZE,
    MAP,
    SCENARIO,
    PLUGIN,
    SEED,
    QUERIES,
    RUNS,
    DELTA,
    LIMIT,
    MAX_LAUNCH,
    FROM_CSV,
    NO_CHARTS
};

static const option_spec choice_specs[] = {
    {"suite", SUITE, "LIST",
     "sizes, peers, dispatch, compaction (the default four), scenarios, batches, fields, game, "
     "weighted, hard, sharing, scale, cliffs, crowds, or all"},
    {"row", ROW, "LIST", "only these rows of the cliffs suite: WORK, CASE or WORK/CASE"},
    {"strategy", STRATEGY, "LIST", "only these strategies, peers or kernel methods"},
    {"size", SIZE, "LIST", "sides of the generated maps"},
    {"map", MAP, "LIST", "kinds of generated map, or maps of your own"},
    {"scenario", SCENARIO, "FILE",
     "queries for the map of the same name beside it, else for --map"},
    {"plugin", PLUGIN, "FILE.so", "also check and time this evaluation of neighbours"},
    {0}};

static const option_spec method_specs[] = {
    {"seed", SEED, "LIST", "for generated maps and random queries (default: 0)"},
    {"queries", QUERIES, "N",
     "N random queries in place of corner to corner; N evenly spread rows of a scenario; N in "
     "the largest batch"},
    {"runs", RUNS, "N", "timed runs of each row (default: as time allows)"},
    {"delta", DELTA, "COST", "a wave takes the cells whose f is within COST of the lowest"},
    {"limit", LIMIT, "SECONDS", "a row that takes longer reads \"over limit\" (default: 2)"},
    {"max-launch", MAX_LAUNCH, "MS", "the engine's bound on one launch (default: 50)"},
    {0}};

static const option_spec output_specs[] = {
    {"csv", 'o', "FILE",
     "where to save the rows; charts go beside it (default: gridwave-bench.csv)"},
    {"no-charts", NO_CHARTS, NULL, "draw no charts"},
    {"from-csv", FROM_CSV, "FILE", "measure nothing: print and draw a saved run"},
    {0}};

bool has_name(const name_list *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i], name) == 0)
            return true;
    return false;
}

void add_name(name_list *list, const char *name) {
    if (has_name(list, name))
        return;
    list->items = grow_array(list->items, list->count, sizeof *list->items);
    list->items[list->count++] = must_have(strdup(name));
}

void free_names(name_list *list) {
    while (list->count > 0)
        free(list->items[--list->count]);
    free(list->items);
}

static int add_number(number_list *list, const char *option, const char *text, int64_t least,
                      int64_t most) {
    int64_t number;
    TRY(parse_integer(option, text, least, most, &number));
    size_t place = 0;
    while (place < list->count && list->items[place] < number)
        place++;
    if (place < list->count && list->items[place] == number)
        return EXIT_OK;
    list->items = grow_array(list->items, list->count, sizeof number);
    memmove(&list->items[place + 1], &list->items[place], (list->count++ - place) * sizeof number);
    list->items[place] = number;
    return EXIT_OK;
}

static void add_map(plan *asked, const char *name) {
    size_t kind = 0;
    while (gw_generator_name(kind) && strcmp(gw_generator_name(kind), name) != 0)
        kind++;
    add_name(gw_generator_name(kind) ? &asked->kinds : &asked->own_maps, name);
}

static int apply_item(plan *asked, const option_spec *spec, const char *item) {
    if (spec->key == SIZE)
        return add_number(&asked->sizes, spec->name, item, 1, GW_MAX_SIDE);
    if (spec->key == SEED)
        return add_number(&asked->seeds, spec->name, item, 0, UINT32_MAX);
    if (spec->key == MAP)
        add_map(asked, item);
    else if (spec->key == ROW)
        add_name(&asked->rows, item);
    else
        add_name(spec->key == SUITE ? &asked->suites : &asked->strategies, item);
    return EXIT_OK;
}

static int apply_list(plan *asked, const option_spec *spec, const char *value) {
    if (value[strspn(value, ", ")] == '\0')
        return fail(EXIT_BAD_INPUT, "--%s needs a value: %s", spec->name, spec->value);
    char *copy = must_have(strdup(value));
    char *rest;
    int code = EXIT_OK;
    for (char *item = strtok_r(copy, ",", &rest); item && code == EXIT_OK;
         item = strtok_r(NULL, ",", &rest))
        code = apply_item(asked, spec, item + strspn(item, " "));
    free(copy);
    return code;
}

static int parse_count(const option_spec *spec, const char *value, int64_t most, size_t *count) {
    int64_t number = 0;
    TRY(parse_integer(spec->name, value, 1, most, &number));
    *count = (size_t)number;
    return EXIT_OK;
}

static int apply_option(void *target, const option_spec *spec, const char *value) {
    plan *asked = target;
    switch (spec->key) {
    case SCENARIO:
    case PLUGIN:
        add_name(spec->key == PLUGIN ? &asked->plugins : &asked->scenarios, value);
        return EXIT_OK;
    case QUERIES:
        return parse_count(spec, value, MAX_QUERIES, &asked->queries);
    case RUNS:
        return parse_count(spec, value, MAX_RUNS, &asked->runs);
    case DELTA:
        return parse_number(spec->name, value, 0, &asked->shared.query.wave_delta);
    case LIMIT:
        TRY(parse_number(spec->name, value, 1e-6, &asked->limit_ms));
        asked->limit_ms *= 1000;
        return EXIT_OK;
    case MAX_LAUNCH:
        return parse_number(spec->name, value, 0.01, &asked->shared.engine.max_launch_ms);
    case 'o':
        asked->csv_file = value;
        return EXIT_OK;
    case FROM_CSV:
        asked->saved_file = value;
        return EXIT_OK;
    case NO_CHARTS:
        asked->no_charts = true;
        return EXIT_OK;
    default:
        return apply_list(asked, spec, value);
    }
}

int read_plan(plan *asked, int argc, char **argv) {
    *asked = (plan){.limit_ms = 2000, .csv_file = "gridwave-bench.csv"};
    init_settings(&asked->shared);
    asked->shared.engine.max_launch_ms = 50;
    const option_group groups[] = {{"What to run", choice_specs, apply_option, asked},
                                   {"How to measure", method_specs, apply_option, asked},
                                   {"Output", output_specs, apply_option, asked},
                                   engine_options(&asked->shared),
                                   rule_options(&asked->shared),
                                   image_options(&asked->shared)};
    const command_line line = {
        .name = "gridwave-bench",
        .usage = "[OPTION]... [MAP | FILE.scen]...",
        .about = "Check every strategy's answers, then time them. A wrong answer fails the run.",
        .notes = "A LIST is joined by commas. Options that choose what to run may be repeated.\n"
                 "" MAP_NOTES "\n\n"
                 "Exit: 0 all right; 1 a wrong answer; 2 bad usage or input; 3 device or memory.",
        .groups = groups,
        .group_count = COUNT_OF(groups),
        .max_operands = MAX_OPERANDS};
    operands found;
    TRY(parse_command_line(&line, argc, argv, &found));
    asked->finished = found.finished;
    for (size_t i = 0; i < found.count; i++) {
        if (has_extension(found.items[i], ".scen"))
            add_name(&asked->scenarios, found.items[i]);
        else
            add_map(asked, found.items[i]);
    }
    if (asked->rows.count > 0 && !has_name(&asked->suites, "all"))
        add_name(&asked->suites, CLIFFS);
    return EXIT_OK;
}

void free_plan(plan *asked) {
    name_list *lists[] = {&asked->suites, &asked->strategies, &asked->scenarios, &asked->plugins,
                          &asked->kinds,  &asked->own_maps,   &asked->rows};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        free_names(lists[i]);
    free(asked->sizes.items);
    free(asked->seeds.items);
    free_settings(&asked->shared);
}

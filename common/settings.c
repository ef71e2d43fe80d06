#include "common/settings.h"

#include "common/messages.h"
#include "common/values.h"

#include <ctype.h>
#include <stdlib.h>

enum { MAX_THREADS = 1024 };

enum {
    THRESHOLD = LONG_ONLY,
    WEIGHTS,
    LEGEND,
    INVERT,
    CROP,
    DEVICE,
    THREADS,
    MULTIPROCESSORS,
    MOVES,
    AGENT_SIZE,
    STRATEGY,
    REPRODUCIBLE,
    FROM,
    TO,
    MAX_COST,
    PARTIAL,
    SMOOTH,
    MOVE_START
};

void init_settings(settings *chosen) {
    *chosen = (settings){.load = gw_default_load_options(),
                         .engine = gw_default_engine_options(),
                         .query = gw_default_query()};
}

void free_settings(settings *chosen) {
    free(chosen->goals);
    init_settings(chosen);
}

static int set_image_mode(gw_load_options *load, gw_image_mode mode) {
    if (load->mode != GW_IMAGE_DEFAULT && load->mode != mode)
        return fail(EXIT_BAD_INPUT, "give only one of --threshold, --weights and --legend");
    load->mode = mode;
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
        TRY(set_image_mode(load, GW_IMAGE_LEGEND));
        load->legend = chosen->legend;
        return parse_legend(spec->name, value, chosen->legend, MAX_LEGEND_COLOURS,
                            &load->legend_count);
    default:
        load->flags |= spec->key == INVERT ? GW_LOAD_INVERT : GW_LOAD_CROP;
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

static int add_goal(settings *chosen, const char *option, const char *value) {
    gw_point goal;
    TRY(parse_point(option, value, &goal));
    gw_point *goals = realloc(chosen->goals, (chosen->goal_count + 1) * sizeof goal);
    if (!goals)
        return fail(EXIT_NO_RESOURCES, "out of memory for the goals");
    goals[chosen->goal_count++] = goal;
    chosen->goals = goals;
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
    case STRATEGY:
        query->strategy = value;
        return EXIT_OK;
    case FROM:
        if (chosen->has_start)
            return fail(EXIT_BAD_INPUT, "--from is given twice: a path has one start");
        chosen->has_start = true;
        return parse_point(spec->name, value, &query->start);
    case TO:
        return add_goal(chosen, spec->name, value);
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
         "'#09785d=2,#0952c6=wall'"},
        {"invert", INVERT, NULL, "swap light and dark"},
        {"crop", CROP, NULL, "trim the open margin round the outermost walls"},
        {0}};
    return (option_group){"Reading images", specs, apply_image_option, chosen};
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
        {"moves", MOVES, "RULE", "no-corners (the default), one-corner, all or four"},
        {"agent-size", AGENT_SIZE, "N", "the unit is an N by N square, named by its top left"},
        {0}};
    return (option_group){"Movement", specs, apply_query_option, chosen};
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
        {"to", TO, "X,Y", "the goal; repeat it for the nearest of several"}, {0}};
    return (option_group){NULL, specs, apply_query_option, chosen};
}

option_group limit_options(settings *chosen) {
    static const option_spec specs[] = {{"max-cost", MAX_COST, "C", "go no further than this cost"},
                                        {0}};
    return (option_group){NULL, specs, apply_query_option, chosen};
}

option_group path_options(settings *chosen) {
    static const option_spec specs[] = {
        {"partial", PARTIAL, NULL, "if the goal cannot be reached, end as near as possible"},
        {"smooth", SMOOTH, NULL, "give any-angle waypoints"},
        {"move-start", MOVE_START, NULL, "move a blocked start to the nearest open cell"},
        {0}};
    return (option_group){NULL, specs, apply_query_option, chosen};
}

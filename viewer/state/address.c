#include "address.h"

#include "lifecycle.h"
#include "storage.h"
#include "view_options.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const struct {
    const char *name;
    uint64_t flag;
} flags[] = {{"mean-step", GW_MEAN_STEP},       {"equal-diagonals", GW_EQUAL_DIAGONALS},
             {"partial", GW_ALLOW_PARTIAL},     {"smooth", GW_SMOOTH},
             {"reproducible", GW_REPRODUCIBLE}, {"move-start", GW_MOVE_BLOCKED_START},
             {"walk-out", GW_WALK_OUT},         {"any-angle", GW_ANY_ANGLE}};

// ---- Reading

// An address takes only what it can be written back with. So it names no file.
static bool is_allowed(const char *name) {
    static const char *const names[] = {
        "from",     "to",   "avoid", "moves", "wrap",  "agent-size", "max-cost", "within", "costs",
        "strategy", "race", "field", "range", "speed", "radius",     "crowd",    "camp"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    for (size_t i = 0; i < COUNT(flags); i++)
        if (strcmp(name, flags[i].name) == 0)
            return true;
    return false;
}

// Programs that pass a link on may write its commas and colons as %2C and %3A.
static void unescape(char *text) {
    char *to = text;
    for (const char *from = text; *from; from++) {
        const bool escaped = from[0] == '%' && isxdigit((unsigned char)from[1]) &&
                             isxdigit((unsigned char)from[2]) && strncmp(from, "%00", 3) != 0;
        *to++ = escaped ? (char)strtol((char[]){from[1], from[2], '\0'}, NULL, 16) : *from;
        from += escaped ? 2 : 0;
    }
    *to = '\0';
}

// Ends the text at its first `mark`, and returns what follows. Null if there is none.
static char *cut_at(char *text, char mark) {
    char *found = strchr(text, mark);
    if (found)
        *found++ = '\0';
    return found;
}

static int apply_named(const option_group *groups, size_t count, const char *name,
                       const char *value) {
    for (const option_group *group = groups; is_allowed(name) && group < groups + count; group++) {
        for (const option_spec *spec = group->specs; spec->name; spec++) {
            if (strcmp(spec->name, name) != 0)
                continue;
            if (spec->value && !*value)
                return fail(EXIT_BAD_INPUT, "%s needs a value: %s", name, spec->value);
            if (!spec->value && *value)
                return fail(EXIT_BAD_INPUT, "%s takes no value", name);
            return group->apply(group->target, spec, value);
        }
    }
    return fail(EXIT_BAD_INPUT, "an address has no option '%.60s'", name);
}

static int check_map(const char *source) {
    if (generator_of(source) == FILE_MAP || strchr(source, '/'))
        return fail(EXIT_BAD_INPUT, "map is a generated one, such as rooms:256, not '%.60s'",
                    source);
    if (*source && strtod(strchr(source, ':') + 1, NULL) > MOST_GENERATED_SIDE)
        return fail(EXIT_BAD_INPUT, "a map in an address is at most %d on a side",
                    MOST_GENERATED_SIDE);
    return EXIT_OK;
}

// The library's own reason would send the user in search of a driver.
static int check_strategy(const char *name) {
    const gw_engine_options options = {.size = sizeof options, .device = GW_DEVICE_CPU};
    gw_engine *engine = NULL;
    TRY(check_status(gw_engine_create(&options, &engine)));
    bool needs_gpu = false;
    const gw_strategy_info *strategy = NULL;
    for (size_t i = 0; name && (strategy = gw_engine_strategy(engine, i)); i++)
        needs_gpu = needs_gpu || (strategy->needs_gpu && strcmp(strategy->name, name) == 0);
    gw_engine_destroy(engine);
    return needs_gpu
               ? fail(EXIT_BAD_INPUT, "%s runs on a GPU, so it needs the desktop program", name)
               : EXIT_OK;
}

int viewer_open_address(settings *chosen, char *address, viewer **made) {
    view_options asked;
    const option_group groups[] = {begin_view_options(&asked), rule_options(chosen),
                                   model_options(chosen),      strategy_options(chosen),
                                   start_options(chosen),      goal_options(chosen),
                                   limit_options(chosen),      path_options(chosen)};
    const char *source = "";
    *made = NULL;
    // This leaves room for what writing it back may add.
    if (strlen(address) > ADDRESS_SIZE / 4)
        return fail(EXIT_BAD_INPUT, "an address has at most %d characters", ADDRESS_SIZE / 4);
    for (char *name = address, *rest = NULL; name; name = rest) {
        rest = cut_at(name, '&');
        unescape(name);
        const char *value = cut_at(name, '=');
        if (strcmp(name, "map") == 0)
            source = value ? value : "";
        else if (*name || value)
            TRY(apply_named(groups, COUNT(groups), name, value ? value : ""));
    }
    TRY(check_map(source));
    TRY(check_strategy(chosen->query.strategy));
    TRY(check_strategy(asked.rival));
    chosen->engine.device = GW_DEVICE_CPU;
    TRY(viewer_create(chosen, source, made));
    const int code = viewer_take_options(*made, &asked);
    if (code != EXIT_OK) {
        viewer_destroy(*made);
        *made = NULL;
    }
    return code;
}

// ---- Writing

__attribute__((format(printf, 2, 3))) static void append(char address[ADDRESS_SIZE],
                                                         const char *format, ...) {
    const size_t length = strlen(address);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(address + length, ADDRESS_SIZE - length, format, arguments);
    va_end(arguments);
}

static void write_cells(const question *asked, char *address) {
    append(address, "from=%d,%d", asked->start.x, asked->start.y);
    for (size_t i = 0; i < asked->goal_count; i++) {
        const gw_rect area = area_of_goal(asked, i);
        append(address, "&to=%d,%d", area.x, area.y);
        if (area.width > 1 || area.height > 1)
            append(address, ",%d,%d", area.width, area.height);
    }
    for (size_t i = 0; i < asked->occupied_count; i++)
        append(address, "&avoid=%d,%d", asked->occupied[i].x, asked->occupied[i].y);
    const gw_rect camp = asked->camp;
    if (asked->camp_is_given)
        append(address, "&camp=%d,%d,%d,%d", camp.x, camp.y, camp.width, camp.height);
}

static void write_rules(const question *asked, char *address) {
    if (asked->moves != GW_MOVES_NO_CORNERS)
        append(address, "&moves=%s", gw_moves_name(asked->moves));
    if (asked->wrap != GW_WRAP_NONE)
        append(address, "&wrap=%s", wrap_name(asked->wrap));
    if (asked->agent_size > 1)
        append(address, "&agent-size=%d", asked->agent_size);
    if (asked->radius > 0)
        append(address, "&radius=%.15g", asked->radius);
    if (limits_cost(asked))
        append(address, "&max-cost=%.15g", asked->max_cost);
    if (asked->within > 0)
        append(address, "&within=%.15g", asked->within);
    for (size_t i = 0; i < asked->cost_count; i++)
        append(address, "%s%d=%.9g", i ? "," : "&costs=", asked->costs[i].byte,
               asked->costs[i].weight);
    for (size_t i = 0; i < COUNT(flags); i++)
        if (asked->flags & flags[i].flag)
            append(address, "&%s", flags[i].name);
}

void viewer_write_address(const viewer *app, char address[ADDRESS_SIZE]) {
    const question *asked = &app->asked;
    address[0] = '\0';
    if (generator_of(app->doc.source) == FILE_MAP)
        return;
    if (app->doc.source[0])
        append(address, "map=%s&", app->doc.source);
    write_cells(asked, address);
    write_rules(asked, address);
    append(address, "&strategy=%s", app->panes.strategies[asked->strategies[0]]->name);
    if (asked->mode == MODE_RACE)
        append(address, "&race=%s", app->panes.strategies[asked->strategies[1]]->name);
    else if (asks_for_field(asked))
        append(address, asked->mode == MODE_FIELD ? "&field" : "&range");
    else if (asked->mode == MODE_CROWD)
        append(address, "&crowd");
    if (app->pace != SPEED_NORMAL)
        append(address, "&speed=%s", speed_name(app->pace));
}

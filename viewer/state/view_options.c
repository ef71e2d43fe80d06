#include "view_options.h"

#include "common/values.h"
#include "layout.h"

#include <math.h>
#include <stdlib.h>

enum {
    OPTION_RACE = LONG_ONLY,
    OPTION_FIELD,
    OPTION_RANGE,
    OPTION_CROWD,
    OPTION_CAMP,
    OPTION_SPEED,
    OPTION_PAUSED,
    OPTION_WINDOW
};

enum { LARGEST_WINDOW = 8192 };

static const option_spec view_specs[] = {
    {"race", OPTION_RACE, "NAME", "race this strategy against --strategy"},
    {"field", OPTION_FIELD, NULL, "show the field to the goals, and an army that follows it"},
    {"range", OPTION_RANGE, NULL, "show where the start can go within --max-cost"},
    {"crowd", OPTION_CROWD, NULL,
     "show units that make for the start and the goals, and share no cell"},
    {"camp", OPTION_CAMP, "X,Y,W,H",
     "the cells that the army or crowd sets out from (default: all)"},
    {"speed", OPTION_SPEED, "NAME", "steps, crawl, slow, normal (the default), fast or instant"},
    {"paused", OPTION_PAUSED, NULL, "start paused"},
    {"window", OPTION_WINDOW, "WxH", "the size of the window or picture (default 1280x800)"},
    {0}};

static int parse_speed(const char *text, speed *pace) {
    for (*pace = SPEED_STEPS; *pace <= SPEED_INSTANT; (*pace)++)
        if (strcmp(text, speed_name(*pace)) == 0)
            return EXIT_OK;
    return fail(EXIT_BAD_INPUT, "--speed is steps, crawl, slow, normal, fast or instant, not '%s'",
                text);
}

static int parse_window(const char *text, view_options *asked) {
    char *rest = NULL;
    const long width = strtol(text, &rest, 10);
    const long height = *rest == 'x' || *rest == 'X' ? strtol(rest + 1, &rest, 10) : 0;
    if (*rest || width < BASE_WIDTH / 2 || height < BASE_HEIGHT / 2 || width > LARGEST_WINDOW ||
        height > LARGEST_WINDOW)
        return fail(EXIT_BAD_INPUT, "--window is a size from %dx%d to %dx%d, not '%s'",
                    BASE_WIDTH / 2, BASE_HEIGHT / 2, LARGEST_WINDOW, LARGEST_WINDOW, text);
    asked->width = (int32_t)width;
    asked->height = (int32_t)height;
    return EXIT_OK;
}

static int choose_mode(view_options *asked, mode chosen) {
    if (asked->mode != MODE_SEARCH && asked->mode != chosen)
        return fail(EXIT_BAD_INPUT, "give only one of --race, --field, --range and --crowd");
    asked->mode = chosen;
    return EXIT_OK;
}

static int apply_option(void *target, const option_spec *spec, const char *value) {
    view_options *asked = target;
    switch (spec->key) {
    case OPTION_RACE:
        asked->rival = value;
        return choose_mode(asked, MODE_RACE);
    case OPTION_FIELD:
        return choose_mode(asked, MODE_FIELD);
    case OPTION_RANGE:
        return choose_mode(asked, MODE_RANGE);
    case OPTION_CROWD:
        return choose_mode(asked, MODE_CROWD);
    case OPTION_CAMP:
        asked->camp = value;
        return EXIT_OK;
    case OPTION_SPEED:
        return parse_speed(value, &asked->pace);
    case OPTION_WINDOW:
        return parse_window(value, asked);
    default:
        asked->paused = true;
        return EXIT_OK;
    }
}

option_group begin_view_options(view_options *asked) {
    *asked = (view_options){.pace = SPEED_NORMAL};
    return (option_group){"View", view_specs, apply_option, asked};
}

static int set_camp(viewer *app, const char *text) {
    double n[4] = {0};
    bool sound = read_numbers(text, n, COUNT(n)) == COUNT(n) && n[0] >= 0 && n[1] >= 0 &&
                 n[2] > 0 && n[3] > 0 && n[0] + n[2] <= app->doc.width &&
                 n[1] + n[3] <= app->doc.height;
    for (size_t i = 0; i < COUNT(n); i++)
        sound = sound && n[i] == floor(n[i]);
    if (!sound)
        return fail(EXIT_BAD_INPUT,
                    "--camp takes X,Y,W,H, in whole cells of the %d by %d map, not '%s'",
                    app->doc.width, app->doc.height, text);
    app->asked.camp = (gw_rect){(int32_t)n[0], (int32_t)n[1], (int32_t)n[2], (int32_t)n[3]};
    app->asked.camp_is_given = true;
    return EXIT_OK;
}

int viewer_take_options(viewer *app, const view_options *asked) {
    if (asked->camp)
        TRY(set_camp(app, asked->camp));
    app->asked.mode = asked->mode;
    app->pace = asked->pace;
    app->paused = asked->paused;
    viewer_fit(app);
    if (!asked->rival)
        return EXIT_OK;
    const gw_query query = make_query(&app->asked, asked->rival);
    TRY(check_status(gw_map_supports(app->doc.map, &query)));
    app->asked.strategies[1] = panes_find_strategy(&app->panes, asked->rival);
    return EXIT_OK;
}

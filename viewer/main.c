// gridwave-view: watch a search, draw on the map, race two strategies.
#include "common/output.h"
#include "common/values.h"
#include "headless.h"
#include "state/layout.h"
#include "state/lifecycle.h"
#include "window.h"

#include <math.h>
#include <stdlib.h>

enum {
    OPTION_RACE = LONG_ONLY,
    OPTION_FIELD,
    OPTION_RANGE,
    OPTION_SPEED,
    OPTION_PAUSED,
    OPTION_WINDOW,
    OPTION_SCREENSHOT,
    OPTION_STEPS,
    OPTION_RECORD,
    OPTION_BENCHMARK,
    OPTION_FRAMES
};

enum { USUAL_FRAMES = 60, LARGEST_WINDOW = 8192 };

typedef struct view_options {
    mode mode;
    const char *rival;
    speed pace;
    bool paused;
    int32_t width, height;
    const char *screenshot, *record;
    bool benchmark;
    int64_t steps; // -1 if not given.
    int32_t frames;
} view_options;

static const option_spec view_specs[] = {
    {"race", OPTION_RACE, "NAME", "race this strategy against --strategy"},
    {"field", OPTION_FIELD, NULL, "show the field to the goals, and a crowd that follows it"},
    {"range", OPTION_RANGE, NULL, "show where the start can go within --max-cost"},
    {"speed", OPTION_SPEED, "NAME", "steps, crawl, slow, normal (the default), fast or instant"},
    {"paused", OPTION_PAUSED, NULL, "start paused"},
    {"window", OPTION_WINDOW, "WxH", "the size of the window or picture (default 1280x800)"},
    {0}};

static const option_spec headless_specs[] = {
    {"screenshot", OPTION_SCREENSHOT, "FILE", "draw the finished search into a PNG file"},
    {"steps", OPTION_STEPS, "N", "with --screenshot: stop after N steps"},
    {"record", OPTION_RECORD, "FOLDER", "draw the search from first to last, as frame-0001.png on"},
    {"benchmark", OPTION_BENCHMARK, NULL, "time the preparation of frames, and print CSV"},
    {"frames", OPTION_FRAMES, "N", "with --record or --benchmark: how many (default 60)"},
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
        return fail(EXIT_BAD_INPUT, "give only one of --race, --field and --range");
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
    case OPTION_SPEED:
        return parse_speed(value, &asked->pace);
    case OPTION_WINDOW:
        return parse_window(value, asked);
    case OPTION_STEPS:
        return parse_integer(spec->name, value, 0, INT64_MAX, &asked->steps);
    case OPTION_FRAMES:
        return parse_int32(spec->name, value, 1, MAX_FRAMES, &asked->frames);
    case OPTION_PAUSED:
        asked->paused = true;
        break;
    case OPTION_SCREENSHOT:
        asked->screenshot = value;
        break;
    case OPTION_RECORD:
        asked->record = value;
        break;
    default:
        asked->benchmark = true;
    }
    return EXIT_OK;
}

static int check_options(const view_options *asked, const char *source) {
    if ((asked->screenshot != NULL) + (asked->record != NULL) + asked->benchmark > 1)
        return fail(EXIT_BAD_INPUT, "give only one of --screenshot, --record and --benchmark");
    if (asked->steps >= 0 && !asked->screenshot)
        return fail(EXIT_BAD_INPUT, "--steps needs --screenshot");
    if (asked->frames && !asked->record && !asked->benchmark)
        return fail(EXIT_BAD_INPUT, "--frames needs --record or --benchmark");
    if (asked->benchmark && asked->mode != MODE_SEARCH)
        return fail(EXIT_BAD_INPUT, "--benchmark times one search: not a race, a field or a range");
    if (asked->screenshot && !has_extension(asked->screenshot, ".png"))
        return fail(EXIT_BAD_INPUT, "--screenshot writes a .png file, not '%s'", asked->screenshot);
    if (asked->screenshot && same_file(source, asked->screenshot))
        return fail(EXIT_BAD_INPUT, "the screenshot would replace the map, %s", source);
    return EXIT_OK;
}

static int set_up(viewer *app, const view_options *asked) {
    app->asked.mode = asked->mode;
    viewer_fit(app);
    if (!asked->rival)
        return EXIT_OK;
    const gw_query query = make_query(&app->asked, asked->rival);
    TRY(check_status(gw_map_supports(app->doc.map, &query)));
    app->asked.strategies[1] = panes_find_strategy(&app->panes, asked->rival);
    return EXIT_OK;
}

static int present(viewer *app, frame *picture, const view_options *asked) {
    TRY(set_up(app, asked));
    if (!asked->screenshot && !asked->record && !asked->benchmark) {
        app->pace = asked->pace;
        app->paused = asked->paused;
        return run_window(app, picture, asked->width, asked->height);
    }
    if (asked->width)
        viewer_resize(app, asked->width, asked->height, INFINITY);
    const int frames = asked->frames ? asked->frames : USUAL_FRAMES;
    if (asked->record)
        return record_frames(app, picture, asked->record, frames);
    if (asked->benchmark)
        return benchmark_frames(app, picture, frames);
    return take_screenshot(app, picture, asked->screenshot,
                           asked->steps < 0 ? INFINITY : (double)asked->steps);
}

static int run(settings *chosen, int argc, char **argv) {
    view_options asked = {.pace = SPEED_NORMAL, .steps = -1};
    const option_group groups[] = {{"View", view_specs, apply_option, &asked},
                                   {"With no display", headless_specs, apply_option, &asked},
                                   rule_options(chosen),
                                   model_options(chosen),
                                   strategy_options(chosen),
                                   start_options(chosen),
                                   goal_options(chosen),
                                   limit_options(chosen),
                                   path_options(chosen),
                                   image_options(chosen),
                                   engine_options(chosen)};
    const command_line line = {
        .name = "gridwave-view",
        .usage = "[MAP] [OPTION]...",
        .about = "Watch a search, draw on the map, race two strategies. With no MAP it opens a\n"
                 "sample. Press ? in the window for the keys.",
        .notes = MAP_NOTES,
        .groups = groups,
        .group_count = COUNT(groups),
        .max_operands = 1};
    operands found;
    TRY(parse_command_line(&line, argc, argv, &found));
    if (found.finished)
        return EXIT_OK;
    const char *source = found.count ? found.items[0] : "";
    if (found.count && !*source)
        return fail(EXIT_BAD_INPUT, "the map's name is empty");
    TRY(check_options(&asked, source));

    viewer *app = NULL;
    TRY(viewer_create(chosen, source, &app));
    frame *picture = frame_create();
    const int code =
        picture ? present(app, picture, &asked) : fail(EXIT_NO_RESOURCES, "out of memory");
    frame_destroy(picture);
    viewer_destroy(app);
    return code;
}

int main(int argc, char **argv) {
    begin_program("gridwave-view");
    settings chosen;
    init_settings(&chosen);
    const int code = run(&chosen, argc, argv);
    free_settings(&chosen);
    return end_program(code);
}

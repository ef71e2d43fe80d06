// gridwave-view: watch a search, draw on the map, race two strategies.
#include "common/output.h"
#include "common/values.h"
#include "headless.h"
#include "state/layout.h"
#include "state/lifecycle.h"
#include "state/view_options.h"
#include "window.h"

#include <math.h>
#include <stdlib.h>

enum {
    OPTION_SCREENSHOT = LONG_ONLY,
    OPTION_STEPS,
    OPTION_RECORD,
    OPTION_BENCHMARK,
    OPTION_FRAMES
};

enum { USUAL_FRAMES = 60 };

typedef struct program_options {
    view_options view;
    const char *screenshot, *record;
    bool benchmark;
    int64_t steps; // -1 if not given.
    int32_t frames;
} program_options;

static const option_spec headless_specs[] = {
    {"screenshot", OPTION_SCREENSHOT, "FILE", "draw the finished search into a PNG file"},
    {"steps", OPTION_STEPS, "N", "with --screenshot or --record: stop after N steps"},
    {"record", OPTION_RECORD, "FOLDER", "draw the search from first to last, as frame-0001.png on"},
    {"benchmark", OPTION_BENCHMARK, NULL, "time the preparation of frames, and print CSV"},
    {"frames", OPTION_FRAMES, "N", "with --record or --benchmark: how many (default 60)"},
    {0}};

static int apply_option(void *target, const option_spec *spec, const char *value) {
    program_options *asked = target;
    switch (spec->key) {
    case OPTION_STEPS:
        return parse_integer(spec->name, value, 0, INT64_MAX, &asked->steps);
    case OPTION_FRAMES:
        return parse_int32(spec->name, value, 1, MAX_FRAMES, &asked->frames);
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

static int check_options(const program_options *asked, const char *source) {
    if ((asked->screenshot != NULL) + (asked->record != NULL) + asked->benchmark > 1)
        return fail(EXIT_BAD_INPUT, "give only one of --screenshot, --record and --benchmark");
    if (asked->steps >= 0 && !asked->screenshot && !asked->record)
        return fail(EXIT_BAD_INPUT, "--steps needs --screenshot or --record");
    if (asked->frames && !asked->record && !asked->benchmark)
        return fail(EXIT_BAD_INPUT, "--frames needs --record or --benchmark");
    if (asked->benchmark && asked->view.mode != MODE_SEARCH)
        return fail(EXIT_BAD_INPUT,
                    "--benchmark times one search: not a race, a field, a range or a crowd");
    if (asked->screenshot && !has_extension(asked->screenshot, ".png"))
        return fail(EXIT_BAD_INPUT, "--screenshot writes a .png file, not '%s'", asked->screenshot);
    if (asked->screenshot && same_file(source, asked->screenshot))
        return fail(EXIT_BAD_INPUT, "the screenshot would replace the map, %s", source);
    return EXIT_OK;
}

static int present(viewer *app, frame *picture, const program_options *asked) {
    const view_options *view = &asked->view;
    TRY(viewer_take_options(app, view));
    if (!asked->screenshot && !asked->record && !asked->benchmark)
        return run_window(app, picture, view->width, view->height);
    // A picture is the same at any speed.
    app->pace = SPEED_NORMAL;
    app->paused = false;
    if (view->width)
        viewer_resize(app, view->width, view->height, INFINITY);
    const int frames = asked->frames ? asked->frames : USUAL_FRAMES;
    const double steps = asked->steps < 0 ? INFINITY : (double)asked->steps;
    if (asked->record)
        return record_frames(app, picture, asked->record, frames, steps);
    if (asked->benchmark)
        return benchmark_frames(app, picture, frames);
    return take_screenshot(app, picture, asked->screenshot, steps);
}

static int run(settings *chosen, int argc, char **argv) {
    program_options asked = {.steps = -1};
    const option_group groups[] = {begin_view_options(&asked.view),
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

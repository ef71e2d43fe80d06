#include "lifecycle.h"

#include "storage.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ERRAND_PATIENCE_MS = 40 };

static int choose_question(viewer *app, const settings *chosen) {
    const gw_query *query = &chosen->query;
    TRY(check_status(gw_map_supports(app->sheet.map, query)));
    question *asked = &app->asked;
    asked->moves = query->moves;
    asked->agent_size = query->agent_size ? query->agent_size : 1;
    asked->flags = query->flags;
    if (query->flags & GW_LIMIT_COST)
        asked->max_cost = query->max_cost;

    // `auto` may choose a strategy that leaves little to see, so one is named from the start.
    gw_engine_info info = gw_default_engine_info();
    TRY(check_status(gw_engine_get_info(app->engine, &info)));
    const char *usual = info.no_gpu_reason ? "sequential" : "tiles";
    const char *name = query->strategy ? query->strategy : usual;
    asked->strategies[0] = lanes_find_strategy(&app->race, name);
    asked->strategies[1] =
        lanes_find_strategy(&app->race, strcmp(name, "sequential") ? "sequential" : "corners-cpu");
    return EXIT_OK;
}

static int open_first_map(viewer *app, const settings *chosen, const char *source) {
    loading *load = &app->files.load;
    *load = (loading){.engine = app->engine, .options = &chosen->load, .given = chosen};
    if (snprintf(load->sheet.source, PATH_MAX, "%s", source) >= PATH_MAX)
        return fail(EXIT_BAD_INPUT, "the map's name is too long");
    load_map(load);
    if (load->status != GW_OK)
        return fail(exit_code_of(load->status), "%s", load->message.text);
    if (load->message.text[0])
        say("warning: %s", load->message.text);
    viewer_adopt(app, load);
    return choose_question(app, chosen);
}

int viewer_create(const settings *chosen, const char *source, viewer **made) {
    viewer *app = calloc(1, sizeof *app);
    *made = NULL;
    if (!app || !errand_open(&app->runner)) {
        free(app);
        return fail(EXIT_NO_RESOURCES, "out of memory or threads");
    }
    app->load_options = &chosen->load;
    app->pace = SPEED_NORMAL;
    app->pen.weight = 8;
    app->generated_side = 256;
    app->size = (spot){BASE_WIDTH, BASE_HEIGHT};
    app->scale = 1;
    int code = check_status(gw_engine_create(&chosen->engine, &app->engine));
    if (code == EXIT_OK) {
        lanes_init(&app->race, app->engine);
        code = open_first_map(app, chosen, source);
    }
    if (code == EXIT_OK)
        *made = app;
    else
        viewer_destroy(app);
    return code;
}

void viewer_destroy(viewer *app) {
    if (!app)
        return;
    errand_close(&app->runner);
    lanes_clear(&app->race);
    document_free(&app->files.load.sheet);
    document_free(&app->sheet);
    gw_engine_destroy(app->engine);
    free(app);
}

static void play(viewer *app, double seconds) {
    if (app->paused)
        return;
    if (!app->stale)
        lanes_play(&app->race, app->pace, seconds);
    if (viewer_crowd_moves(app))
        crowd_walk(&app->people, app->race.tracks[0].field,
                   seconds * fmax(app->people.farthest / viewer_seconds(app), 2));
}

static void start_errand(viewer *app) {
    app->running = storage_start(app);
    if (app->running != TASK_NONE)
        return;
    if (app->stale && lanes_may_restart(&app->race)) {
        lanes_restart(&app->race, &app->sheet, &app->asked);
        app->stale = false;
        // Instant is instant even when paused: there is no animation to hold.
        if (app->pace == SPEED_INSTANT)
            lanes_owe(&app->race, INFINITY);
    }
    if (lanes_lend(&app->race, app->pace)) {
        app->running = TASK_SLICE;
        errand_start(&app->runner, lanes_work, &app->race);
    }
}

static bool finish_errand(viewer *app) {
    if (app->running == TASK_NONE || !errand_wait(&app->runner, ERRAND_PATIENCE_MS))
        return false;
    const task finished = app->running;
    app->running = TASK_NONE;
    if (finished == TASK_SLICE)
        lanes_collect(&app->race);
    else
        storage_finish(app, finished);
    return true;
}

static bool tend_jobs(viewer *app) {
    // After a load the lanes have no map, until they restart.
    if (app->running != TASK_NONE || app->race.tracks[0].map != app->sheet.map ||
        !lanes_tend_jobs(&app->race))
        return false;
    if (app->race.asked.mode == MODE_FIELD && app->race.tracks[0].field)
        crowd_follow(&app->people, app->race.tracks[0].field);
    return true;
}

bool viewer_tick(viewer *app, double seconds) {
    bool news = !app->paused && seconds > 0 && viewer_crowd_moves(app);
    play(app, seconds);
    if (app->running == TASK_NONE)
        start_errand(app);
    news = finish_errand(app) || news;
    return tend_jobs(app) || news;
}

void viewer_settle(viewer *app) {
    while (viewer_busy(app))
        if (!viewer_tick(app, 0))
            nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
}

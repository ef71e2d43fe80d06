#include "lifecycle.h"

#include "common/progress.h"
#include "layout.h"
#include "storage.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    WORKER_WAIT_MS = 40,
    ARMY_CELLS_A_SECOND = 1000, // At most. Through a large maze, more would hold up the frames.
    POLLING_MS = 8,             // Of each frame, where jobs advance only when they are polled.
    LONGEST_TICK_MS = 100       // After a longer stall, the animation slips and does not leap.
};

static int choose_question(viewer *app, const settings *chosen) {
    const gw_query *query = &chosen->query;
    TRY(check_status(gw_map_supports(app->doc.map, query)));
    question *asked = &app->asked;
    asked->moves = query->moves;
    asked->agent_size = query->agent_size ? query->agent_size : 1;
    asked->radius = query->radius;
    // Any angle implies smoothing, which should end when the user turns it off.
    asked->flags = query->flags & ~(query->flags & GW_ANY_ANGLE ? (uint64_t)GW_SMOOTH : 0);
    asked->wrap = query->wrap;
    asked->within = query->within;
    asked->costs = query->costs;
    asked->cost_count = query->cost_count;
    viewer_fit(app);
    if (query->flags & GW_LIMIT_COST)
        asked->max_cost = query->max_cost;

    // `auto` may choose a strategy that leaves little to see, so one is named from the start.
    gw_engine_info info = gw_default_engine_info();
    TRY(check_status(gw_engine_get_info(app->engine, &info)));
    const bool any_angle = query->flags & GW_ANY_ANGLE;
    const char *on_cpu = any_angle ? "tiles-cpu" : "sequential";
    const char *usual = info.no_gpu_reason ? on_cpu : "tiles";
    const char *name = query->strategy ? query->strategy : usual;
    asked->strategies[0] = panes_find_strategy(&app->panes, name);
    const char *second_choice = any_angle ? "auto" : "corners-cpu";
    asked->strategies[1] =
        panes_find_strategy(&app->panes, strcmp(name, on_cpu) != 0 ? on_cpu : second_choice);
    return EXIT_OK;
}

static int open_first_map(viewer *app, settings *chosen, const char *source) {
    loading *load = &app->files.load;
    *load = (loading){.engine = app->engine, .chosen = chosen, .is_first = true};
    if (snprintf(load->doc.source, PATH_MAX, "%s", source) >= PATH_MAX)
        return fail(EXIT_BAD_INPUT, "the map's name is too long");
    load_map(load);
    if (load->status != GW_OK)
        return fail(exit_code_of(load->status), "%s", load->message.text);
    if (load->message.text[0])
        say("warning: %s", load->message.text);
    viewer_adopt(app, load);
    return choose_question(app, chosen);
}

int viewer_create(settings *chosen, const char *source, viewer **made) {
    viewer *app = calloc(1, sizeof *app);
    *made = NULL;
    if (!app)
        return fail(EXIT_NO_RESOURCES, "out of memory");
    worker_open(&app->background);
    app->chosen = chosen;
    app->link_cost = 1;
    app->pace = SPEED_NORMAL;
    app->paint_brush.weight = 8;
    app->generated_side = 256;
    app->size = (spot){BASE_WIDTH, BASE_HEIGHT};
    app->scale = 1;
    int code = check_status(gw_engine_create(&chosen->engine, &app->engine));
    if (code == EXIT_OK) {
        panes_init(&app->panes, app->engine);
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
    worker_close(&app->background);
    panes_clear(&app->panes);
    document_free(&app->files.load.doc);
    document_free(&app->doc);
    gw_engine_destroy(app->engine);
    free(app);
}

static void play(viewer *app, double seconds) {
    if (app->paused)
        return;
    // A crowd walks on while the user draws.
    if (!app->stale || app->asked.mode == MODE_CROWD)
        panes_play(&app->panes, app->pace, seconds);
    viewer_walk_army(app, seconds * fmax(app->troops.farthest / viewer_seconds(app), 2),
                     seconds * ARMY_CELLS_A_SECOND);
}

static void lead_army(viewer *app) {
    if (app->panes.asked.mode == MODE_FIELD && app->panes.items[0].field)
        army_follow(&app->troops, app->panes.items[0].field, &app->panes.asked);
}

static void start_work(viewer *app) {
    app->running = storage_start(app);
    if (app->running != WORK_NONE)
        return;
    if (app->stale && panes_may_restart(&app->panes)) {
        panes_restart(&app->panes, &app->doc, &app->asked);
        app->stale = false;
        // At instant speed there is no animation to pause, so the search runs to its end even when
        // paused.
        if (app->pace == SPEED_INSTANT)
            panes_add_due_steps(&app->panes, INFINITY);
    }
    if (panes_begin_slice(&app->panes, app->pace)) {
        app->running = WORK_SLICE;
        worker_start(&app->background, panes_run_slice, &app->panes);
    }
}

static bool finish_work(viewer *app) {
    if (app->running == WORK_NONE || !worker_wait(&app->background, WORKER_WAIT_MS))
        return false;
    const background_work finished = app->running;
    app->running = WORK_NONE;
    if (finished != WORK_SLICE) {
        storage_finish(app, finished);
        return true;
    }
    const bool updated = app->panes.items[0].in_slice && app->panes.items[0].task == TASK_UPDATE;
    panes_end_slice(&app->panes);
    if (updated)
        lead_army(app);
    return true;
}

static bool poll_jobs(viewer *app) {
    // After a load the panes have no map, until they restart.
    if (app->running != WORK_NONE || app->panes.items[0].map != app->doc.map ||
        !panes_poll_jobs(&app->panes))
        return false;
    lead_army(app);
    return true;
}

bool viewer_tick(viewer *app, double seconds) {
    bool changed = !app->paused && seconds > 0 &&
                   (viewer_army_moves(app) || app->panes.items[0].glide_left > 0);
    play(app, seconds);
    if (app->running == WORK_NONE)
        start_work(app);
    changed = finish_work(app) || changed;
    return poll_jobs(app) || changed;
}

bool viewer_next_frame(viewer *app, double ms) {
    bool changed = viewer_tick(app, fmin(ms, LONGEST_TICK_MS) / 1000);
    const double until_ms = now_ms() + POLLING_MS;
    while (!app->background.has_thread && viewer_busy(app) && now_ms() < until_ms)
        changed = viewer_tick(app, 0) || changed;
    return changed;
}

bool viewer_at_rest(const viewer *app) {
    return !viewer_busy(app) && !viewer_playing(app);
}

void viewer_settle(viewer *app) {
    while (viewer_busy(app))
        if (!viewer_tick(app, 0))
            nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
}

#include "viewer.h"

#include <stdarg.h>
#include <stdio.h>

bool viewer_crowd_moves(const viewer *app) {
    return app->race.asked.mode == MODE_FIELD && app->race.tracks[0].field &&
           app->people.walking > 0;
}

double viewer_seconds(const viewer *app) {
    return speed_seconds(app->pace) * (app->asked.mode == MODE_FIELD ? 2 : 1);
}

bool viewer_busy(const viewer *app) {
    return app->running != TASK_NONE || app->files.wanted != TASK_NONE || app->stale ||
           lanes_due(&app->race) || lanes_have_jobs(&app->race);
}

bool viewer_playing(const viewer *app) {
    return !app->paused && (app->stale || lanes_running(&app->race) || viewer_crowd_moves(app));
}

void viewer_tell(viewer *app, bool is_error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(app->notice.text, sizeof app->notice.text, format, arguments);
    va_end(arguments);
    app->notice_is_error = is_error;
}

void viewer_describe(const viewer *app, char *text, size_t size) {
    const question *asked = &app->asked;
    const lane *track = &app->race.tracks[0];
    char answer[128] = "";
    if (!app->stale && track->state == LANE_DONE && track->path) {
        const gw_path *path = track->path;
        const gw_point goal = asked->goals[path->cell_count ? path->goal_index : 0];
        char cost[32];
        snprintf(cost, sizeof cost, ", cost %.2f", path->cost);
        snprintf(answer, sizeof answer, " - %d,%d to %d,%d: %s%s", asked->start.x, asked->start.y,
                 goal.x, goal.y, gw_outcome_name(path->outcome), path->cell_count ? cost : "");
    }
    snprintf(text, size, "%s%s%s - Gridwave", document_name(&app->sheet),
             document_unsaved(&app->sheet) ? "*" : "", answer);
}

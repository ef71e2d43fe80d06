#include "viewer.h"

#include <stdarg.h>
#include <stdio.h>

lattice viewer_lattice(const viewer *app) {
    return (lattice){app->doc.width, app->doc.height, app->asked.moves, app->asked.wrap};
}

bool viewer_loading(const viewer *app) {
    return app->running == WORK_LOAD || app->files.wanted == WORK_LOAD;
}

bool viewer_army_moves(const viewer *app) {
    return app->panes.asked.mode == MODE_FIELD && app->panes.items[0].field &&
           app->troops.walking > 0;
}

void viewer_walk_army(viewer *app, double cost, double most_cells) {
    if (viewer_army_moves(app) &&
        army_walk(&app->troops, app->panes.items[0].field, cost, most_cells) != GW_OK)
        viewer_tell(app, true, "%s", gw_error_message());
}

double viewer_seconds(const viewer *app) {
    return speed_seconds(app->pace) * (app->asked.mode == MODE_FIELD ? 2 : 1);
}

bool viewer_busy(const viewer *app) {
    return app->running != WORK_NONE || app->files.wanted != WORK_NONE || app->stale ||
           panes_due(&app->panes) || panes_have_jobs(&app->panes);
}

bool viewer_playing(const viewer *app) {
    return !app->paused && (app->stale || panes_running(&app->panes) || viewer_army_moves(app));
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
    const pane *this_pane = &app->panes.items[0];
    char answer[128] = "";
    if (!app->stale && this_pane->state == PANE_DONE && this_pane->path) {
        const gw_path *path = this_pane->path;
        const gw_point goal = asked->goals[path->cell_count ? path->goal_index : 0];
        char cost[32];
        snprintf(cost, sizeof cost, ", cost %.2f", path->cost);
        snprintf(answer, sizeof answer, " - %d,%d to %d,%d: %s%s", asked->start.x, asked->start.y,
                 goal.x, goal.y, gw_outcome_name(path->outcome), path->cell_count ? cost : "");
    }
    if (!app->stale && this_pane->state == PANE_DONE && this_pane->task == TASK_CROWD)
        snprintf(answer, sizeof answer, " - %zu of %zu arrived", this_pane->people.arrived,
                 this_pane->people.count);
    snprintf(text, size, "%s%s%s - Gridwave", document_name(&app->doc),
             document_unsaved(&app->doc) ? "*" : "", answer);
}

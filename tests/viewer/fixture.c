#include "fixture.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

viewer *app;
settings chosen;
static char folder[64];

static void set_up(void) {
    strcpy(folder, "/tmp/gridwave-viewer-XXXXXX");
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    init_settings(&chosen);
    chosen.engine.device = GW_DEVICE_CPU;
}

static void tear_down(void) {
    viewer_destroy(app);
    app = NULL;
    free_settings(&chosen);
    DIR *listing = opendir(folder);
    for (const struct dirent *entry; listing && (entry = readdir(listing));)
        unlink(entry->d_name);
    if (listing)
        closedir(listing);
    ck_assert_int_eq(rmdir(folder), 0);
}

TCase *viewer_case(const char *name) {
    TCase *tests = tcase_create(name);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, 300);
    return tests;
}

void open_viewer(const char *source) {
    ck_assert_int_eq(viewer_create(&chosen, source, &app), EXIT_OK);
    app->paused = true;
    viewer_settle(app);
}

void press(const char *key) {
    input_key(app, key);
    viewer_settle(app);
}

void type(const char *keys) {
    for (; *keys; keys++) {
        input_text(app, (char[]){*keys, '\0'});
        viewer_settle(app);
    }
}

void click(command order) {
    controls list;
    (app->dialog ? list_dialog_controls : list_controls)(app, &list);
    for (const control *item = list.items; item < list.items + list.count; item++) {
        if (item->command.action == order.action && item->command.value == order.value) {
            input_press(app, BUTTON_LEFT, box_centre(item->area));
            input_release(app);
            viewer_settle(app);
            return;
        }
    }
    ck_abort_msg("no control has action %d with value %d", order.action, order.value);
}

void play_for(double seconds) {
    viewer_tick(app, seconds);
    viewer_settle(app);
}

spot spot_of(gw_point cell) {
    return cell_spot(app, plan_layout(app).cards[0].viewport, cell);
}

void drag_between(gw_point from, gw_point to) {
    input_press(app, BUTTON_LEFT, spot_of(from));
    input_move(app, spot_of(to));
    input_release(app);
    viewer_settle(app);
}

const pane *first_pane(void) {
    return &app->panes.items[0];
}

uint8_t weight_at(int32_t x, int32_t y) {
    return app->doc.weights[cell_index((gw_point){x, y}, app->doc.width)];
}

bool is_strategy(size_t pane_index, const char *name) {
    return strcmp(app->panes.items[pane_index].strategy, name) == 0;
}

reference_map reference_of_map(void) {
    return reference_map_make(app->doc.weights, app->doc.width, app->doc.height, app->asked.moves,
                              app->asked.agent_size);
}

void assert_optimal(const pane *this_pane) {
    const question *asked = &app->asked;
    reference_map map = reference_of_map();
    double best = INFINITY;
    for (size_t i = 0; i < asked->goal_count; i++)
        best = fmin(best, reference_cost(&map, asked->start, asked->goals[i], NULL));
    ck_assert_int_eq(this_pane->state, PANE_DONE);
    const gw_path *path = this_pane->path;
    double walked = INFINITY;
    if (path->cell_count) {
        ck_assert_pstr_eq(reference_walk_cells(&map, path->cells, path->cell_count, &walked), NULL);
        ck_assert(same_cell(path->cells[0], asked->start));
        ck_assert(same_cell(path->cells[path->cell_count - 1], asked->goals[path->goal_index]));
    }
    ck_assert_msg(reference_same_cost(walked, best), "the path costs %f, not %f", walked, best);
    reference_map_free(&map);
}

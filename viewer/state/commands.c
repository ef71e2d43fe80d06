#include "commands.h"

#include "layout.h"
#include "storage.h"

#include <math.h>
#include <stdio.h>

enum { MOST_BRUSH = 255, MOST_LINK_COST = 1000000, MOST_CELLS_A_STEP = 100 };

// The next of 1, 2, ... 10, 15, 20, ... 100, 150, 200 and so on, up or down.
static double next_round_number(double value, int direction) {
    const double below = direction > 0 ? value : value - 0.5;
    const double stride = below < 10 ? 1 : pow(10, floor(log10(below))) / 2;
    return direction > 0 ? (floor(value / stride) + 1) * stride
                         : fmax((ceil(value / stride) - 1) * stride, 1);
}

static int step_within(int value, int direction, int least, int most) {
    return clamp((int)next_round_number(value, direction), least, most);
}

static void restart(viewer *app) {
    army_clear(&app->troops);
    app->asked.round++;
    app->stale = true;
}

static void play_or_pause(viewer *app) {
    const bool over = !app->stale && !panes_running(&app->panes) &&
                      (app->asked.mode != MODE_FIELD || app->troops.walking == 0);
    if (over)
        restart(app);
    app->paused = !over && !app->paused;
    panes_add_due_steps(&app->panes, -INFINITY);
}

static void step(viewer *app) {
    if (!app->paused)
        panes_add_due_steps(&app->panes, -INFINITY);
    app->paused = true;
    panes_add_due_steps(&app->panes, 1);
    viewer_walk_army(app, 1, MOST_CELLS_A_STEP);
}

static void set_speed(viewer *app, int pace) {
    app->pace = (speed)clamp(pace, SPEED_STEPS, SPEED_INSTANT);
    panes_add_due_steps(&app->panes, app->pace == SPEED_INSTANT ? INFINITY : -INFINITY);
}

static void set_mode(viewer *app, mode chosen) {
    question *asked = &app->asked;
    asked->mode = chosen;
    const gw_strategy_info *strategy = app->panes.strategies[asked->strategies[0]];
    if (needs_fields(asked) && !strategy->builds_fields) {
        asked->strategies[0] = panes_find_strategy(&app->panes, "auto");
        viewer_tell(app, false, "%s does not build fields, so auto chooses.", strategy->name);
    }
    if (chosen == MODE_CROWD && asked->flags & GW_ANY_ANGLE) {
        asked->flags &= ~(uint64_t)GW_ANY_ANGLE;
        viewer_tell(app, false, "A crowd steps from cell to cell, so any angle is now off.");
    }
    if (chosen == MODE_RACE && app->panes.unavailable.reasons[asked->strategies[1]][0])
        asked->strategies[1] = panes_find_strategy(&app->panes, "auto");
    if (app->viewpoint.fitted)
        viewer_fit(app);
    app->mouse.drag = DRAG_NONE;
    restart(app);
}

static void set_strategy(viewer *app, size_t pane_index, size_t strategy) {
    const char *reason = app->panes.unavailable.reasons[strategy];
    if (reason[0]) {
        viewer_tell(app, true, "%s", reason);
        return;
    }
    app->asked.strategies[pane_index] = strategy;
    app->stale = true;
    if (pane_index > 0 && app->asked.mode != MODE_RACE)
        set_mode(app, MODE_RACE);
}

static void next_strategy(viewer *app, size_t pane_index, int direction) {
    const size_t count = app->panes.strategy_count;
    size_t strategy = app->asked.strategies[pane_index];
    for (size_t tried = 0; tried < count; tried++) {
        strategy = (strategy + (direction > 0 ? 1 : count - 1)) % count;
        if (!app->panes.unavailable.reasons[strategy][0])
            break;
    }
    set_strategy(app, pane_index, strategy);
}

static void open_generated(viewer *app, int generator) {
    char source[64] = "";
    if (generator >= 0)
        snprintf(source, sizeof source, app->seed ? "%s:%d:%u" : "%s:%d",
                 gw_generator_name((size_t)generator), app->generated_side, app->seed);
    begin_open(app, source);
}

// The sample comes before the first generator, and after the last.
static void next_map(viewer *app, int direction) {
    int count = 1;
    while (gw_generator_name((size_t)count - 1))
        count++;
    const int place = clamp(current_generator(app) + 1, 0, count);
    open_generated(app, (place + direction + count) % count - 1);
}

static void regenerate(viewer *app, int side, unsigned seed) {
    app->generated_side = clamp(side, LEAST_GENERATED_SIDE, MOST_GENERATED_SIDE);
    app->seed = seed;
    if (current_generator(app) >= 0)
        open_generated(app, current_generator(app));
}

static void zoom(viewer *app, int direction) {
    const box viewport = plan_layout(app).cards[0].viewport;
    camera_zoom(&app->viewpoint, viewport, box_centre(viewport), pow(1.5, direction));
}

static void undo_or_redo(viewer *app, void (*apply)(document *doc)) {
    const uint64_t revision = app->doc.revision;
    apply(&app->doc);
    app->stale = app->stale || app->doc.revision != revision;
}

// Returns false if the command does not change the query's options.
static bool change_options(question *asked, command order) {
    switch (order.action) {
    case ACT_MOVES:
        asked->moves = (gw_moves)order.value;
        return true;
    case ACT_NEXT_MOVES:
        asked->moves = gw_moves_name(asked->moves + 1) ? asked->moves + 1 : GW_MOVES_NO_CORNERS;
        return true;
    case ACT_NEXT_HEXES:
        asked->moves = is_hex(asked->moves) && gw_moves_name(asked->moves + 1)
                           ? asked->moves + 1
                           : GW_MOVES_HEX_ODD_ROWS;
        return true;
    case ACT_NEXT_WRAP:
        asked->wrap = asked->wrap == GW_WRAP_XY ? GW_WRAP_NONE : asked->wrap + 1;
        return true;
    case ACT_FLAG:
        asked->flags ^= (uint64_t)order.value;
        return true;
    case ACT_AGENT_SIZE:
        asked->agent_size = step_within(asked->agent_size, order.value, 1, GW_MAX_SIDE);
        return true;
    case ACT_RADIUS: // By halves, at first.
        asked->radius =
            order.value < 0 && asked->radius <= 0.5
                ? 0
                : fmin(next_round_number(2 * asked->radius, order.value) / 2, GW_MAX_SIDE);
        return true;
    case ACT_MAX_COST:
        if (limits_cost(asked))
            asked->max_cost = next_round_number(asked->max_cost, order.value);
        else
            asked->flags |= GW_LIMIT_COST;
        return true;
    default:
        return false;
    }
}

// Only the tile searches travel at any angle, so they take over from any other.
static void serve_any_angle(viewer *app) {
    for (size_t i = MAX_PANES; i-- > 0;) {
        const gw_strategy_info *strategy = app->panes.strategies[app->asked.strategies[i]];
        if (strncmp(strategy->name, "tiles", 5) == 0 || strcmp(strategy->name, "auto") == 0)
            continue;
        const char *name = strategy->needs_gpu ? "tiles" : "tiles-cpu";
        app->asked.strategies[i] = panes_find_strategy(&app->panes, name);
        if (i < count_panes(&app->asked))
            viewer_tell(app, false, "%s does not travel at any angle, so %s takes its place.",
                        strategy->name, name);
    }
}

static void run_watching_command(viewer *app, command order) {
    switch (order.action) {
    case ACT_PLAY:
        play_or_pause(app);
        break;
    case ACT_STEP:
        step(app);
        break;
    case ACT_RESTART:
        restart(app);
        break;
    case ACT_SPEED:
        set_speed(app, (int)app->pace + order.value);
        break;
    case ACT_INSTANT:
        set_speed(app, app->pace == SPEED_INSTANT ? SPEED_NORMAL : SPEED_INSTANT);
        break;
    case ACT_MODE:
        set_mode(app, (mode)order.value);
        break;
    case ACT_STRATEGY:
    case ACT_RIVAL:
        set_strategy(app, order.action == ACT_RIVAL, (size_t)order.value);
        break;
    case ACT_NEXT_STRATEGY:
    case ACT_NEXT_RIVAL:
        next_strategy(app, order.action == ACT_NEXT_RIVAL, order.value);
        break;
    case ACT_ZOOM:
        zoom(app, order.value);
        break;
    case ACT_SECTION:
        app->opened = app->opened == (section)order.value ? SECTION_NONE : (section)order.value;
        viewer_follow_rules(app);
        break;
    case ACT_FIT:
        viewer_fit(app);
        break;
    default:
        break;
    }
}

static void change_weight(viewer *app, int direction) {
    if (app->tool == TOOL_LINK) {
        app->link_cost = step_within(app->link_cost, direction, 1, MOST_LINK_COST);
        return;
    }
    app->paint_brush.weight =
        (uint8_t)step_within(app->paint_brush.weight, direction, 2, UINT8_MAX);
    app->tool = TOOL_WEIGHT;
}

static void run_editing_command(viewer *app, command order) {
    switch (order.action) {
    case ACT_TOOL:
        app->tool = (tool)order.value;
        if (app->mouse.drag == DRAG_LINK || app->mouse.drag == DRAG_SIDES)
            app->mouse.drag = DRAG_NONE;
        break;
    case ACT_BRUSH_SIZE:
        app->paint_brush.size = step_within(app->paint_brush.size, order.value, 1, MOST_BRUSH);
        break;
    case ACT_BRUSH_WEIGHT:
        change_weight(app, order.value);
        break;
    case ACT_UNDO:
        undo_or_redo(app, document_undo);
        break;
    case ACT_REDO:
        undo_or_redo(app, document_redo);
        break;
    default:
        break;
    }
}

static void run_file_command(viewer *app, command order) {
    const int side = app->generated_side;
    switch (order.action) {
    case ACT_MAP:
        open_generated(app, order.value);
        break;
    case ACT_NEXT_MAP:
        next_map(app, order.value);
        break;
    case ACT_MAP_SIZE:
        regenerate(app, order.value > 0 ? side * 2 : side / 2, app->seed);
        break;
    case ACT_NEXT_SEED:
        regenerate(app, side, app->seed + 1);
        break;
    case ACT_OPEN:
        app->typed[0] = '\0';
        if (app->page)
            app->page->choose_file();
        else
            app->dialog = DIALOG_OPEN;
        break;
    case ACT_SAVE:
        begin_save(app, order.value);
        break;
    case ACT_PICTURE:
        app->wants_picture = true;
        break;
    case ACT_KEYS:
        app->dialog = DIALOG_KEYS;
        break;
    case ACT_QUIT:
        begin_quit(app);
        break;
    case ACT_REPLY:
        answer_dialog(app, (reply)order.value);
        break;
    default:
        break;
    }
}

void run_command(viewer *app, command order) {
    if (change_options(&app->asked, order)) {
        app->stale = true;
        viewer_follow_rules(app);
    }
    if (order.action == ACT_FLAG && app->asked.flags & (uint64_t)order.value & GW_ANY_ANGLE)
        serve_any_angle(app);
    run_watching_command(app, order);
    run_editing_command(app, order);
    run_file_command(app, order);
}

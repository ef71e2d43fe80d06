#include "input.h"

#include "bindings.h"
#include "controls.h"
#include "edge_tools.h"
#include "layout.h"
#include "storage.h"

#include <math.h>
#include <strings.h>

// How near to an end, in points, the pointer and a finger take hold of it.
enum { GRIP = 12, FINGER_GRIP = 22 };
enum { TAP_REACH = 8 }; // A finger that moves further is dragging.

bool is_typing(const viewer *app) {
    return app->dialog == DIALOG_OPEN || app->dialog == DIALOG_SAVE;
}

static void erase_character(char *text) {
    size_t length = strlen(text);
    while (length > 0 && (text[length - 1] & 0xc0) == 0x80)
        length--;
    text[length ? length - 1 : 0] = '\0';
}

static void dialog_key(viewer *app, const char *key) {
    // Return does not replace a file: it is too easily pressed twice.
    const char *accepting = app->dialog == DIALOG_REPLACE ? "r" : "Return";
    if (app->dialog == DIALOG_KEYS || strcmp(key, "Escape") == 0)
        answer_dialog(app, REPLY_CANCEL);
    else if (strcasecmp(key, accepting) == 0)
        answer_dialog(app, REPLY_ACCEPT);
    else if (app->dialog == DIALOG_UNSAVED && strcasecmp(key, "d") == 0)
        answer_dialog(app, REPLY_DISCARD);
    else if (is_typing(app) && strcmp(key, "Backspace") == 0)
        erase_character(app->typed);
    else if (is_typing(app) && strcmp(key, "Ctrl+U") == 0)
        app->typed[0] = '\0';
}

void input_key(viewer *app, const char *key) {
    app->notice.text[0] = '\0';
    if (app->dialog != DIALOG_NONE) {
        dialog_key(app, key);
        return;
    }
    for (const binding *line = bindings; line->help; line++)
        for (size_t i = 0; i < COUNT(line->keys); i++)
            if (line->keys[i] && strcmp(line->keys[i], key) == 0)
                run_command(app, line->commands[i]);
}

void input_text(viewer *app, const char *text) {
    if (is_typing(app)) {
        const size_t length = strcspn(text, "\r\n");
        if (strlen(app->typed) + length < sizeof app->typed)
            strncat(app->typed, text, length);
    } else if (strcmp(text, " ") == 0) {
        input_key(app, "Space");
    } else {
        input_key(app, strcmp(text, "=") == 0 ? "+" : text);
    }
}

// The start is end 0, and the goals follow. SIZE_MAX if the pointer is near none.
static size_t nearest_end(const viewer *app) {
    const layout plan = plan_layout(app);
    const size_t pane_index = pane_at(&plan, app->mouse.at);
    if (pane_index == SIZE_MAX)
        return SIZE_MAX;
    const question *asked = &app->asked;
    const size_t last = shows_goals(app) ? asked->goal_count : 0;
    double nearest = fmax(app->hand.gesture == GESTURE_NONE ? GRIP : FINGER_GRIP,
                          app->viewpoint.zoom * asked->agent_size / 2);
    size_t found = SIZE_MAX;
    for (size_t i = shows_start(app) ? 0 : 1; i <= last; i++) {
        const spot end =
            cell_spot(app, plan.cards[pane_index].viewport, i ? asked->goals[i - 1] : asked->start);
        const double distance = hypot(end.x - app->mouse.at.x, end.y - app->mouse.at.y);
        if (distance <= nearest) {
            nearest = distance;
            found = i;
        }
    }
    return found;
}

const gw_point *end_under_pointer(const viewer *app) {
    const size_t end = nearest_end(app);
    if (end == SIZE_MAX)
        return NULL;
    return end ? &app->asked.goals[end - 1] : &app->asked.start;
}

static void remove_goal(viewer *app, size_t index) {
    question *asked = &app->asked;
    asked->goal_count--;
    memmove(&asked->goals[index], &asked->goals[index + 1],
            (asked->goal_count - index) * sizeof asked->goals[0]);
    memmove(&asked->areas[index], &asked->areas[index + 1],
            (asked->goal_count - index) * sizeof asked->areas[0]);
    app->stale = true;
}

static box dragged_viewport(const viewer *app) {
    return plan_layout(app).cards[app->mouse.pane].viewport;
}

static void drag_end(viewer *app) {
    const double shift = app->viewpoint.zoom * (app->asked.agent_size - 1) / 2;
    const spot corner = {app->mouse.at.x - shift, app->mouse.at.y - shift};
    gw_point cell = camera_cell(&app->viewpoint, dragged_viewport(app), corner);
    const question *asked = &app->asked;
    const gw_rect area = app->mouse.end == &asked->start
                             ? (gw_rect){0, 0, 1, 1}
                             : area_of_goal(asked, (size_t)(app->mouse.end - asked->goals));
    cell.x = clamp(cell.x, 0, app->doc.width - area.width);
    cell.y = clamp(cell.y, 0, app->doc.height - area.height);
    app->stale = app->stale || !same_cell(cell, *app->mouse.end);
    *app->mouse.end = cell;
}

static void drag_brush(viewer *app) {
    if (viewer_loading(app))
        return;
    brush paint_brush = app->paint_brush;
    if (app->tool != TOOL_WEIGHT)
        paint_brush.weight = app->tool == TOOL_WALL ? 0 : 1;
    const gw_point cell = camera_cell(&app->viewpoint, dragged_viewport(app), app->mouse.at);
    const uint64_t revision = app->doc.revision;
    if (!document_paint(&app->doc, app->mouse.cell, cell, paint_brush))
        viewer_tell(app, true, "Out of memory for the history of edits.");
    app->mouse.cell = cell;
    app->stale = app->stale || app->doc.revision != revision;
}

static void add_goal(viewer *app) {
    question *asked = &app->asked;
    if (asked->goal_count == MAX_GOALS || !shows_goals(app)) {
        viewer_tell(app, true, "%s",
                    shows_goals(app) ? "There is no room for more goals."
                                     : "A range has no goals.");
        return;
    }
    app->mouse.drag = DRAG_END;
    asked->areas[asked->goal_count] = (gw_rect){0};
    app->mouse.end = &asked->goals[asked->goal_count++];
    app->stale = true;
    drag_end(app);
}

static void press_on_map(viewer *app, button pressed) {
    pointer *mouse = &app->mouse;
    question *asked = &app->asked;
    const size_t end = nearest_end(app);
    if (pressed == BUTTON_RIGHT && end != SIZE_MAX && end > 0 && asked->goal_count > 1) {
        remove_goal(app, end - 1);
    } else if (pressed == BUTTON_LEFT && end != SIZE_MAX) {
        mouse->drag = DRAG_END;
        mouse->end = end ? &asked->goals[end - 1] : &asked->start;
    } else if (pressed != BUTTON_LEFT || app->tool == TOOL_PAN) {
        mouse->drag = DRAG_MAP;
    } else if (app->tool == TOOL_GOAL) {
        add_goal(app);
    } else if (has_edge_tool(app)) {
        press_edge_tool(app, dragged_viewport(app));
    } else {
        mouse->drag = DRAG_BRUSH;
        mouse->cell = camera_cell(&app->viewpoint, dragged_viewport(app), mouse->at);
        drag_brush(app);
    }
}

void input_press(viewer *app, button pressed, spot at) {
    input_release(app);
    input_move(app, at);
    app->notice.text[0] = '\0';
    controls list;
    if (app->dialog == DIALOG_NONE)
        list_controls(app, &list);
    else
        list_dialog_controls(app, &list);
    const control *item = pressed == BUTTON_LEFT ? control_at(&list, at) : NULL;
    const layout plan = plan_layout(app);
    app->mouse.pane = pane_at(&plan, at);
    if (app->dialog == DIALOG_KEYS)
        answer_dialog(app, REPLY_CANCEL);
    else if (item && !item->greyed)
        run_command(app, item->command);
    else if (item && item->tip)
        viewer_tell(app, true, "%s", item->tip);
    else if (app->dialog == DIALOG_NONE && app->mouse.pane != SIZE_MAX)
        press_on_map(app, pressed);
}

void input_move(viewer *app, spot at) {
    pointer *mouse = &app->mouse;
    const spot before = mouse->at;
    mouse->at = at;
    mouse->present = true;
    if (app->dialog != DIALOG_NONE)
        input_release(app);
    if (mouse->drag == DRAG_MAP)
        camera_pan(&app->viewpoint, at.x - before.x, at.y - before.y);
    else if (mouse->drag == DRAG_END)
        drag_end(app);
    else if (mouse->drag == DRAG_BRUSH)
        drag_brush(app);
    else if (mouse->drag == DRAG_SIDES)
        drag_sides(app, dragged_viewport(app), before);
}

void input_release(viewer *app) {
    if (app->mouse.drag == DRAG_LINK && app->dialog == DIALOG_NONE)
        release_link(app, dragged_viewport(app));
    app->mouse.drag = DRAG_NONE;
    document_end_stroke(&app->doc);
}

void input_wheel(viewer *app, double notches) {
    const layout plan = plan_layout(app);
    const size_t pane_index = pane_at(&plan, app->mouse.at);
    if (pane_index != SIZE_MAX && app->dialog == DIALOG_NONE)
        camera_zoom(&app->viewpoint, plan.cards[pane_index].viewport, app->mouse.at,
                    pow(1.25, notches));
}

static double distance_between(spot a, spot b) {
    return hypot(a.x - b.x, a.y - b.y);
}

static spot middle_of(const spot pair[2]) {
    return (spot){(pair[0].x + pair[1].x) / 2, (pair[0].y + pair[1].y) / 2};
}

static void pinch(viewer *app, const spot before[2], const spot now[2]) {
    const layout plan = plan_layout(app);
    const spot from = middle_of(before);
    const spot to = middle_of(now);
    const size_t pane_index = pane_at(&plan, from);
    if (pane_index == SIZE_MAX || app->dialog != DIALOG_NONE)
        return;
    camera_zoom(&app->viewpoint, plan.cards[pane_index].viewport, from,
                fmax(distance_between(now[0], now[1]), 1) /
                    fmax(distance_between(before[0], before[1]), 1));
    camera_pan(&app->viewpoint, to.x - from.x, to.y - from.y);
}

// A finger has no right button, so with the goal tool a tap on a goal stands for it.
static void tap(viewer *app, spot at) {
    input_move(app, at);
    const gw_point *end = end_under_pointer(app);
    const bool removes = app->tool == TOOL_GOAL && end && end != &app->asked.start;
    input_press(app, removes ? BUTTON_RIGHT : BUTTON_LEFT, at);
    const bool inspects = app->mouse.drag == DRAG_MAP && !removes;
    input_release(app);
    app->mouse.present = inspects;
}

void input_cancel_touch(viewer *app) {
    app->mouse.drag = DRAG_NONE;
    app->mouse.present = false;
    app->hand = (touch){0};
    input_release(app);
}

void input_touch(viewer *app, const spot *fingers, size_t count) {
    touch *hand = &app->hand;
    if (count == 0) {
        if (hand->gesture == GESTURE_UNDECIDED) {
            tap(app, hand->fingers[0]);
        } else {
            input_release(app);
            app->mouse.present = false;
        }
        *hand = (touch){0};
        return;
    }
    if (count > 1) {
        if (hand->count == count)
            pinch(app, hand->fingers, fingers);
        input_cancel_touch(app);
        *hand = (touch){GESTURE_PINCH, {fingers[0], fingers[1]}, count};
        return;
    }
    if (hand->gesture == GESTURE_NONE)
        *hand = (touch){GESTURE_UNDECIDED, {fingers[0]}, count};
    if (hand->gesture == GESTURE_UNDECIDED &&
        distance_between(hand->fingers[0], fingers[0]) > TAP_REACH) {
        hand->gesture = GESTURE_DRAG;
        input_press(app, BUTTON_LEFT, hand->fingers[0]);
    }
    if (hand->gesture == GESTURE_DRAG)
        input_move(app, fingers[0]);
    hand->count = count;
}

#include "controls.h"

#include "layout.h"
#include "storage.h"

#include <assert.h>
#include <stdio.h>

enum { STRIP_HEIGHT = 23, LIST_HEIGHT = 21, GAP = 4 };

static control *add(controls *list, box area, look style, const char *label, command order) {
    assert(list->count < MAX_CONTROLS);
    control *item = &list->items[list->count++];
    *item = (control){.area = area, .look = style, .label = label, .command = order};
    return item;
}

static void add_heading(controls *list, box *column, const char *label) {
    cut_top(column, 9);
    add(list, cut_top(column, 20), LOOK_HEADING, label, (command){ACT_NOTHING, 0});
}

static box next_strip(box *column) {
    const box strip = cut_top(column, STRIP_HEIGHT);
    cut_top(column, GAP);
    return strip;
}

// The place of one of `count` equal parts of a strip.
static box part_of(box strip, size_t index, size_t count) {
    const double stride = (strip.width + GAP) / (double)count;
    return (box){strip.x + stride * (double)index, strip.y, stride - GAP, strip.height};
}

// Returns the readout, for its value to be written.
static control *add_stepper(controls *list, box strip, const char *label, action change_by) {
    add(list, cut_right(&strip, strip.height), LOOK_BUTTON, "+", (command){change_by, 1});
    cut_right(&strip, 2);
    add(list, cut_right(&strip, strip.height), LOOK_BUTTON, "−", (command){change_by, -1});
    cut_right(&strip, 2);
    return add(list, strip, LOOK_READOUT, label, (command){ACT_NOTHING, 0});
}

static void show_number(control *item, double number) {
    snprintf(item->value, sizeof item->value, "%.7g", number);
}

static void add_strategies(const viewer *app, controls *list, box *column) {
    const bool racing = app->asked.mode == MODE_RACE;
    add_heading(list, column, "STRATEGY");
    for (size_t i = 0; i < app->panes.strategy_count; i++) {
        const gw_strategy_info *strategy = app->panes.strategies[i];
        const char *reason = app->panes.unavailable.reasons[i];
        box strip = cut_top(column, LIST_HEIGHT);
        control *rival = NULL;
        if (racing) {
            rival = add(list, box_inset(cut_right(&strip, 32), 0, 1), LOOK_TAB, "vs",
                        (command){ACT_RIVAL, (int)i});
            cut_right(&strip, GAP);
        }
        control *item = add(list, box_inset(strip, 0, 1), LOOK_LIST_ITEM, strategy->name,
                            (command){ACT_STRATEGY, (int)i});
        item->chosen = app->asked.strategies[0] == i;
        item->greyed = reason[0];
        item->tip = reason[0] ? reason : strategy->summary;
        if (!racing && strcmp(strategy->name, "auto") != 0)
            snprintf(item->value, sizeof item->value, strategy->needs_gpu ? "GPU" : "CPU");
        if (rival) {
            rival->chosen = app->asked.strategies[1] == i;
            rival->greyed = item->greyed;
            rival->tip = reason[0] ? reason : "Race against this strategy";
        }
    }
}

static void add_model(const question *asked, controls *list, box *column) {
    static const char *const layouts[] = {"odd rows", "even rows", "odd columns", "even columns"};
    static const char *const wraps[] = {"no wrap", "wrap x", "wrap y", "wrap xy"};
    const bool hexes = is_hex(asked->moves);
    box strip = next_strip(column);
    add(list, part_of(strip, 0, 2), LOOK_BUTTON,
        hexes ? layouts[asked->moves - GW_MOVES_HEX_ODD_ROWS] : "hexes",
        (command){ACT_NEXT_HEXES, 0})
        ->chosen = hexes;
    add(list, part_of(strip, 1, 2), LOOK_BUTTON, wraps[asked->wrap], (command){ACT_NEXT_WRAP, 0})
        ->chosen = asked->wrap != GW_WRAP_NONE;
    strip = next_strip(column);
    add(list, part_of(strip, 0, 2), LOOK_BUTTON, "mean step", (command){ACT_FLAG, GW_MEAN_STEP})
        ->chosen = asked->flags & GW_MEAN_STEP;
    add(list, part_of(strip, 1, 2), LOOK_BUTTON, "equal diagonals",
        (command){ACT_FLAG, GW_EQUAL_DIAGONALS})
        ->chosen = asked->flags & GW_EQUAL_DIAGONALS;
}

static void add_rules(const viewer *app, controls *list, box *column) {
    static const char *const tips[] = {
        "A diagonal step needs both cells beside it open", "A diagonal step needs one of them open",
        "A diagonal step may pass between two walls", "No diagonal steps"};
    const question *asked = &app->asked;
    add_heading(list, column, "RULES");
    box strip = {0};
    for (size_t i = 0; i < COUNT(tips); i++) {
        strip = i % 2 ? strip : next_strip(column);
        control *item = add(list, part_of(strip, i % 2, 2), LOOK_BUTTON, gw_moves_name((gw_moves)i),
                            (command){ACT_MOVES, (int)i});
        item->chosen = asked->moves == i;
        item->tip = tips[i];
    }
    add_model(asked, list, column);
    show_number(add_stepper(list, next_strip(column), "Agent size", ACT_AGENT_SIZE),
                asked->agent_size);
    control *limit = add_stepper(list, next_strip(column), "Cost limit", ACT_MAX_COST);
    show_number(limit, asked->max_cost);
    if (!limits_cost(asked))
        snprintf(limit->value, sizeof limit->value, "none");

    static const char *const labels[] = {"limit", "partial", "smooth"};
    static const int flags[] = {GW_LIMIT_COST, GW_ALLOW_PARTIAL, GW_SMOOTH};
    strip = next_strip(column);
    for (size_t i = 0; i < COUNT(flags); i++) {
        control *item = add(list, part_of(strip, i, COUNT(flags)), LOOK_BUTTON, labels[i],
                            (command){ACT_FLAG, flags[i]});
        item->chosen = i == 0 ? limits_cost(asked) : (asked->flags & (uint64_t)flags[i]) != 0;
        item->greyed = i == 0 ? asked->mode == MODE_RANGE : asks_for_field(asked);
    }
}

static void add_maps(const viewer *app, controls *list, box *column) {
    add_heading(list, column, "MAP");
    const int current = current_generator(app);
    box strip = {0};
    for (size_t i = 0; i == 0 || gw_generator_name(i - 1); i++) {
        const int generator = (int)i - 1;
        strip = i % 3 ? strip : next_strip(column);
        add(list, part_of(strip, i % 3, 3), LOOK_BUTTON, i ? gw_generator_name(i - 1) : "sample",
            (command){ACT_MAP, generator})
            ->chosen = generator == current;
    }
    strip = next_strip(column);
    add(list, cut_right(&strip, part_of(strip, 2, 3).width), LOOK_BUTTON, "reseed",
        (command){ACT_NEXT_SEED, 0})
        ->greyed = current < 0;
    cut_right(&strip, GAP);
    show_number(add_stepper(list, strip, "Size", ACT_MAP_SIZE), app->generated_side);
}

static void add_tools(const viewer *app, controls *list, box *column) {
    static const char *const labels[] = {"pan",  "wall", "weight",  "erase",
                                         "goal", "link", "one-way", "thin wall"};
    static const double widths[] = {36, 38, 52, 44, 38, 72, 72, 72};
    add_heading(list, column, "TOOL");
    box strip = {0};
    for (size_t i = 0; i < COUNT(labels); i++) {
        strip = i == TOOL_PAN || i == TOOL_LINK ? next_strip(column) : strip;
        add(list, cut_left(&strip, widths[i]), LOOK_BUTTON, labels[i], (command){ACT_TOOL, (int)i})
            ->chosen = app->tool == i;
        cut_left(&strip, GAP);
    }
    show_number(add_stepper(list, next_strip(column), "Brush size", ACT_BRUSH_SIZE),
                app->paint_brush.size);
    const bool links = app->tool == TOOL_LINK;
    show_number(add_stepper(list, next_strip(column), links ? "Link cost" : "Brush weight",
                            ACT_BRUSH_WEIGHT),
                links ? app->link_cost : app->paint_brush.weight);
}

static void add_top_bar(const viewer *app, controls *list, const layout *plan) {
    static const char *const modes[] = {"Search", "Race", "Field", "Range"};
    static const char *const tips[] = {"Watch one search (1)", "Race two strategies (2)",
                                       "Send a crowd to the nearest goal (3)",
                                       "See how far the start can go within a cost (4)"};
    box bar = box_inset(plan->top_bar, 10, 10);
    cut_left(&bar, plan->side_bar.width);
    for (size_t i = 0; i < COUNT(modes); i++) {
        control *item =
            add(list, cut_left(&bar, 72), LOOK_TAB, modes[i], (command){ACT_MODE, (int)i});
        item->chosen = app->asked.mode == i;
        item->tip = tips[i];
        cut_left(&bar, GAP);
    }
    const document *doc = &app->doc;
    const struct {
        const char *label;
        double width;
        action action;
        bool greyed;
    } buttons[] = {{"?", 28, ACT_KEYS, false},
                   {"Screenshot", 88, ACT_PICTURE, false},
                   {"Save", 52, ACT_SAVE, false},
                   {"Open", 52, ACT_OPEN, false},
                   {"Redo", 52, ACT_REDO, doc->applied == doc->change_count},
                   {"Undo", 52, ACT_UNDO, doc->applied == 0},
                   {"Fit", 40, ACT_FIT, app->viewpoint.fitted}};
    for (size_t i = 0; i < COUNT(buttons); i++) {
        add(list, cut_right(&bar, buttons[i].width), LOOK_BUTTON, buttons[i].label,
            (command){buttons[i].action, 0})
            ->greyed = buttons[i].greyed;
        cut_right(&bar, GAP);
    }
}

static void add_playback_controls(const viewer *app, controls *list, box bar) {
    const look looks[] = {LOOK_RESTART, viewer_playing(app) ? LOOK_PAUSE : LOOK_PLAY, LOOK_STEP};
    static const action actions[] = {ACT_RESTART, ACT_PLAY, ACT_STEP};
    for (size_t i = 0; i < COUNT(actions); i++) {
        add(list, cut_left(&bar, 38), looks[i], "", (command){actions[i], 0})->chosen =
            actions[i] == ACT_PLAY;
        cut_left(&bar, GAP);
    }
    cut_left(&bar, 8);
    control *pace = add_stepper(list, cut_left(&bar, 176), "Speed", ACT_SPEED);
    snprintf(pace->value, sizeof pace->value, "%s", speed_name(app->pace));
}

void list_controls(const viewer *app, controls *list) {
    const layout plan = plan_layout(app);
    box column = box_inset(plan.side_bar, 12, 2);
    list->count = 0;
    add_top_bar(app, list, &plan);
    add_strategies(app, list, &column);
    add_rules(app, list, &column);
    add_maps(app, list, &column);
    add_tools(app, list, &column);
    add_playback_controls(app, list, box_inset(plan.bottom_bar, 10, 10));
}

void list_dialog_controls(const viewer *app, controls *list) {
    static const char *const accepting[] = {[DIALOG_KEYS] = "Close",
                                            [DIALOG_OPEN] = "Open",
                                            [DIALOG_SAVE] = "Save",
                                            [DIALOG_REPLACE] = "Replace",
                                            [DIALOG_UNSAVED] = "Save"};
    list->count = 0;
    if (app->dialog == DIALOG_NONE)
        return;
    box inside = box_inset(plan_layout(app).dialog, 24, 20);
    box strip = cut_bottom(&inside, 30);
    add(list, cut_right(&strip, 96), LOOK_BUTTON, accepting[app->dialog],
        (command){ACT_REPLY, REPLY_ACCEPT})
        ->chosen = app->dialog != DIALOG_REPLACE;
    cut_right(&strip, 8);
    if (app->dialog != DIALOG_KEYS)
        add(list, cut_right(&strip, 96), LOOK_BUTTON, "Cancel", (command){ACT_REPLY, REPLY_CANCEL});
    if (app->dialog == DIALOG_UNSAVED)
        add(list, cut_left(&strip, 96), LOOK_BUTTON, "Discard",
            (command){ACT_REPLY, REPLY_DISCARD});
}

const control *control_at(const controls *list, spot at) {
    for (size_t i = list->count; i-- > 0;)
        if (list->items[i].command.action != ACT_NOTHING && box_holds(list->items[i].area, at))
            return &list->items[i];
    return NULL;
}

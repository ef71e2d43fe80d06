#include "controls.h"

#include "layout.h"
#include "storage.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

enum { STRIP_HEIGHT = 23, LIST_HEIGHT = 21, GAP = 4 };
enum { FINGER_HEIGHT = 36, MOST_STRIPS = 8 }; // For a section of the compact layout.

typedef struct sidebar {
    box rest;
    double strip_height, list_height;
} sidebar;

static const char *const tool_names[] = {"pan",  "wall", "weight",  "erase",
                                         "goal", "link", "one-way", "thin wall"};

static control *add(controls *list, box area, look style, const char *label, command order) {
    assert(list->count < MAX_CONTROLS);
    control *item = &list->items[list->count++];
    *item = (control){.area = area, .look = style, .label = label, .command = order};
    return item;
}

static box next_strip(sidebar *column) {
    const box strip = cut_top(&column->rest, column->strip_height);
    cut_top(&column->rest, GAP);
    return strip;
}

// The place of one of `count` parts of a strip, whose widths are in proportion to `shares`.
static box share_of(box strip, const double *shares, size_t index, size_t count) {
    double before = 0, total = 0;
    for (size_t i = 0; i < count; i++) {
        before += i < index ? shares[i] : 0;
        total += shares[i];
    }
    const double unit = (strip.width - GAP * (double)(count - 1)) / total;
    return (box){strip.x + unit * before + GAP * (double)index, strip.y, unit * shares[index],
                 strip.height};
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

static void add_strategies(const viewer *app, controls *list, sidebar *column) {
    const bool racing = app->asked.mode == MODE_RACE;
    for (size_t i = 0; i < app->panes.strategy_count; i++) {
        const gw_strategy_info *strategy = app->panes.strategies[i];
        const char *reason = app->panes.unavailable.reasons[i];
        if (app->page && strategy->needs_gpu)
            continue;
        box strip = cut_top(&column->rest, column->list_height);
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
    if (app->page) {
        cut_top(&column->rest, GAP);
        add(list, cut_top(&column->rest, 32), LOOK_NOTE,
            "The GPU strategies need the desktop program.", (command){ACT_NOTHING, 0});
    }
}

static void add_model(const viewer *app, controls *list, sidebar *column) {
    const question *asked = &app->asked;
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
    strip = next_strip(column);
    add(list, part_of(strip, 0, 2), LOOK_BUTTON, "any angle", (command){ACT_FLAG, GW_ANY_ANGLE})
        ->chosen = asked->flags & GW_ANY_ANGLE;
    control *steps = add(list, part_of(strip, 1, 2), LOOK_BUTTON, "step costs",
                         (command){ACT_FLAG, GW_IGNORE_STEP_COSTS});
    steps->greyed = !gw_map_has_steps(app->doc.map);
    steps->chosen = !steps->greyed && !(asked->flags & GW_IGNORE_STEP_COSTS);
    if (steps->greyed)
        steps->tip = "This map has no step costs. Open a PNG that was saved with them, or give the "
                     "desktop program --heights or --step-costs.";
}

static void add_rules(const viewer *app, controls *list, sidebar *column) {
    static const char *const tips[] = {
        "A diagonal step needs both cells beside it open", "A diagonal step needs one of them open",
        "A diagonal step may pass between two walls", "No diagonal steps"};
    const question *asked = &app->asked;
    static const double shares[] = {72, 72, 30, 38};
    box strip = next_strip(column);
    for (size_t i = 0; i < COUNT(tips); i++) {
        control *item = add(list, share_of(strip, shares, i, COUNT(shares)), LOOK_BUTTON,
                            gw_moves_name((gw_moves)i), (command){ACT_MOVES, (int)i});
        item->chosen = asked->moves == i;
        item->tip = tips[i];
    }
    add_model(app, list, column);
    show_number(add_stepper(list, next_strip(column), "Agent size", ACT_AGENT_SIZE),
                asked->agent_size);
    show_number(add_stepper(list, next_strip(column), "Radius", ACT_RADIUS), asked->radius);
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
        item->greyed = i == 0 ? asked->mode == MODE_RANGE : needs_fields(asked);
    }
}

static void add_maps(const viewer *app, controls *list, sidebar *column) {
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

static void add_tools(const viewer *app, controls *list, sidebar *column) {
    static const double shares[TOOL_LINK] = {36, 38, 52, 44, 38};
    const box first = next_strip(column);
    const box second = next_strip(column);
    for (size_t i = 0; i < COUNT(tool_names); i++)
        add(list,
            i < TOOL_LINK ? share_of(first, shares, i, TOOL_LINK)
                          : part_of(second, i - TOOL_LINK, 3),
            LOOK_BUTTON, tool_names[i], (command){ACT_TOOL, (int)i})
            ->chosen = app->tool == i;
    show_number(add_stepper(list, next_strip(column), "Brush size", ACT_BRUSH_SIZE),
                app->paint_brush.size);
    const bool links = app->tool == TOOL_LINK;
    show_number(add_stepper(list, next_strip(column), links ? "Link cost" : "Brush weight",
                            ACT_BRUSH_WEIGHT),
                links ? app->link_cost : app->paint_brush.weight);
}

// The whole layout has these in its top bar, from the right. The compact one has room there only
// for those that belong to no section.
static const struct {
    const char *label;
    double width;
    action action;
    section section;
} buttons[] = {{"?", 28, ACT_KEYS, SECTION_MAP},     {"Screenshot", 88, ACT_PICTURE, SECTION_MAP},
               {"Save", 52, ACT_SAVE, SECTION_MAP},  {"Open", 52, ACT_OPEN, SECTION_MAP},
               {"Redo", 52, ACT_REDO, SECTION_TOOL}, {"Undo", 52, ACT_UNDO, SECTION_NONE},
               {"Fit", 40, ACT_FIT, SECTION_NONE}};

static void add_buttons(const viewer *app, controls *list, box *bar, section part) {
    const document *doc = &app->doc;
    for (size_t i = 0; i < COUNT(buttons); i++) {
        const action act = buttons[i].action;
        if (app->compact && buttons[i].section != part)
            continue;
        add(list, cut_right(bar, buttons[i].width), LOOK_BUTTON, buttons[i].label,
            (command){act, 0})
            ->greyed = (act == ACT_REDO && doc->applied == doc->change_count) ||
                       (act == ACT_UNDO && doc->applied == 0) ||
                       (act == ACT_FIT && app->viewpoint.fitted);
        cut_right(bar, GAP);
    }
}

static box inside_bar(const viewer *app, box bar) {
    return app->compact ? box_inset(bar, 6, 5) : box_inset(bar, 10, 10);
}

static void add_top_bar(const viewer *app, controls *list, const layout *plan) {
    static const char *const modes[] = {"Search", "Race", "Field", "Range", "Crowd"};
    static const char *const tips[] = {
        "Watch one search (1)", "Race two strategies (2)", "Send an army to the nearest goal (3)",
        "See how far the start can go within a cost (4)",
        "Send teams to the start and the goals, past each other (5)"};
    box bar = inside_bar(app, plan->top_bar);
    cut_left(&bar, plan->title.width);
    add_buttons(app, list, &bar, SECTION_NONE);
    bar.width = fmin(bar.width, 316);
    for (size_t i = 0; i < COUNT(modes); i++) {
        control *item = add(list, part_of(bar, i, COUNT(modes)), LOOK_TAB, modes[i],
                            (command){ACT_MODE, (int)i});
        item->chosen = app->asked.mode == i;
        item->tip = tips[i];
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

static const struct {
    const char *heading, *tab;
    void (*add)(const viewer *app, controls *list, sidebar *column);
} sections[] = {[SECTION_STRATEGY] = {"STRATEGY", "Strategy", add_strategies},
                [SECTION_RULES] = {"RULES", "Rules", add_rules},
                [SECTION_MAP] = {"MAP", "Map", add_maps},
                [SECTION_TOOL] = {"TOOL", "Tool", add_tools}};

static void add_side_bar(const viewer *app, controls *list, const layout *plan) {
    sidebar column = {box_inset(plan->side_bar, 12, 2), STRIP_HEIGHT, LIST_HEIGHT};
    for (size_t i = SECTION_STRATEGY; i < COUNT(sections); i++) {
        cut_top(&column.rest, 6);
        add(list, cut_top(&column.rest, 20), LOOK_HEADING, sections[i].heading,
            (command){ACT_NOTHING, 0});
        sections[i].add(app, list, &column);
    }
}

static void add_tabs(const viewer *app, controls *list, const layout *plan) {
    for (size_t i = SECTION_STRATEGY; i < COUNT(sections); i++) {
        const bool names_tool = i == SECTION_TOOL && app->tool != TOOL_PAN;
        add(list, part_of(inside_bar(app, plan->tab_bar), i - 1, COUNT(sections) - 1), LOOK_BUTTON,
            names_tool ? tool_names[app->tool] : sections[i].tab, (command){ACT_SECTION, (int)i})
            ->chosen = app->opened == i;
    }
    if (app->opened == SECTION_NONE)
        return;
    sidebar column = {.rest = box_inset(plan->side_bar, 6, 6)};
    const double rows = app->page ? MOST_STRIPS : (double)app->panes.strategy_count;
    column.strip_height =
        floor(fmin((column.rest.height + GAP) / MOST_STRIPS - GAP, FINGER_HEIGHT));
    column.list_height = floor(fmin(column.rest.height / rows, FINGER_HEIGHT));
    sections[app->opened].add(app, list, &column);
    box strip = next_strip(&column);
    add_buttons(app, list, &strip, app->opened);
}

void list_controls(const viewer *app, controls *list) {
    const layout plan = plan_layout(app);
    list->count = 0;
    add_top_bar(app, list, &plan);
    (app->compact ? add_tabs : add_side_bar)(app, list, &plan);
    if (plan.bottom_bar.height > 0)
        add_playback_controls(app, list, inside_bar(app, plan.bottom_bar));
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
    const double width = fmin(96, (strip.width - 16) / 3);
    add(list, cut_right(&strip, width), LOOK_BUTTON, accepting[app->dialog],
        (command){ACT_REPLY, REPLY_ACCEPT})
        ->chosen = app->dialog != DIALOG_REPLACE;
    cut_right(&strip, 8);
    if (app->dialog != DIALOG_KEYS)
        add(list, cut_right(&strip, width), LOOK_BUTTON, "Cancel",
            (command){ACT_REPLY, REPLY_CANCEL});
    if (app->dialog == DIALOG_UNSAVED)
        add(list, cut_left(&strip, width), LOOK_BUTTON, "Discard",
            (command){ACT_REPLY, REPLY_DISCARD});
}

const control *control_at(const controls *list, spot at) {
    for (size_t i = list->count; i-- > 0;)
        if (list->items[i].command.action != ACT_NOTHING && box_holds(list->items[i].area, at))
            return &list->items[i];
    return NULL;
}

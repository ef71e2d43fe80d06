#include "widgets.h"

#include "overlay.h"
#include "panel.h"
#include "state/bindings.h"
#include "state/layout.h"
#include "theme.h"

#include <math.h>
#include <stdio.h>

static void draw_triangle(const canvas *surface, spot base, double length, colour tone) {
    const double half = length > 0 ? 6 : -6;
    const spot corners[] = {
        {base.x, base.y - half}, {base.x + length, base.y}, {base.x, base.y + half}};
    fill_polygon(surface, corners, COUNT(corners), tone);
}

static void draw_icon(const canvas *surface, spot at, look icon, colour tone) {
    if (icon == LOOK_PLAY) {
        draw_triangle(surface, (spot){at.x - 4, at.y}, 11, tone);
    } else if (icon == LOOK_PAUSE) {
        fill_box(surface, (box){at.x - 5, at.y - 6, 4, 12}, tone);
        fill_box(surface, (box){at.x + 1, at.y - 6, 4, 12}, tone);
    } else {
        const double sign = icon == LOOK_STEP ? 1 : -1;
        draw_triangle(surface, (spot){at.x - 5 * sign, at.y}, 9 * sign, tone);
        fill_box(surface, (box){at.x + 5 * sign - 1, at.y - 6, 2, 12}, tone);
    }
}

static colour label_colour(const control *item) {
    if (item->greyed)
        return TONE_GREYED;
    return item->chosen ? TONE_TEXT : TONE_SOFT;
}

static void draw_face(const canvas *surface, const control *item, bool hovered) {
    if (item->chosen)
        fill_rounded(surface, item->area, 5, TONE_CHOSEN);
    else if (hovered && !item->greyed)
        fill_rounded(surface, item->area, 5, TONE_HOVER);
    else if (item->look != LOOK_TAB && item->look != LOOK_LIST_ITEM)
        fill_rounded(surface, item->area, 5, faded(TONE_FACE, item->greyed ? 0.5 : 1));
}

static void draw_control(const canvas *surface, const control *item, bool hovered) {
    const type_style style = plain_type(12, label_colour(item));
    const box inside = box_inset(item->area, 8, 0);
    switch (item->look) {
    case LOOK_HEADING:
        draw_text(surface, item->area, bold_type(10, TONE_DIM), item->label);
        break;
    case LOOK_NOTE:
        draw_paragraph(surface, inside, plain_type(11.5, TONE_DIM), item->label);
        break;
    case LOOK_READOUT:
        draw_text(surface, box_inset(item->area, 2, 0), style, item->label);
        draw_text(surface, inside, aligned(bold_type(12, TONE_TEXT), ALIGN_RIGHT), item->value);
        break;
    case LOOK_LIST_ITEM:
        draw_face(surface, item, hovered);
        draw_text(surface, inside, style, item->label);
        draw_text(surface, inside,
                  aligned(plain_type(10, item->greyed ? TONE_GREYED : TONE_DIM), ALIGN_RIGHT),
                  item->value);
        break;
    case LOOK_BUTTON:
    case LOOK_TAB:
        draw_face(surface, item, hovered);
        draw_text(surface, item->area, aligned(style, ALIGN_CENTRE), item->label);
        break;
    default:
        draw_face(surface, item, hovered);
        draw_icon(surface, box_centre(item->area), item->look, style.tone);
    }
}

void draw_controls(const canvas *surface, const controls *list, const control *hovered) {
    for (size_t i = 0; i < list->count; i++)
        draw_control(surface, &list->items[i], &list->items[i] == hovered);
}

static void draw_plate(const canvas *surface, box area, double radius, colour edge, colour face) {
    fill_rounded(surface, box_inset(area, -1, -1), radius + 1, edge);
    fill_rounded(surface, area, radius, face);
}

// Draws a tip with its top left at `corner`. If it would leave the window, it moves left, or up to
// end at `floor_y`.
static void draw_tip(const canvas *surface, const viewer *app, spot corner, double floor_y,
                     const char *text) {
    const type_style style = plain_type(12, TONE_TEXT);
    const double width = fmin(340, app->size.x - 32);
    const spot size = measure_paragraph(surface, width, style, text);
    box plate = {corner.x, corner.y, size.x + 20, size.y + 12};
    plate.x = fmin(plate.x, app->size.x - plate.width - 6);
    if (plate.y + plate.height > app->size.y - 6)
        plate.y = floor_y - plate.height;
    draw_plate(surface, plate, 5, TONE_HOVER, TONE_BACKDROP);
    draw_paragraph(surface, (box){plate.x + 10, plate.y + 6, width, 0}, style, text);
}

// Prefers the line whose key gives just this command.
static const binding *binding_for(command order) {
    const binding *found = NULL;
    for (const binding *line = bindings; line->help; line++) {
        if (line->commands[0].action != order.action)
            continue;
        if (!found || line->commands[0].value == order.value)
            found = line;
    }
    return found;
}

void draw_control_tip(const canvas *surface, const viewer *app, const control *item) {
    const binding *line = binding_for(item->command);
    char help[128] = "";
    if (line)
        snprintf(help, sizeof help, "%s (%s%s%s)", line->help, line->keys[0],
                 line->keys[1] ? "  " : "", line->keys[1] ? line->keys[1] : "");
    const char *text = item->tip ? item->tip : help;
    const box area = item->area;
    const box side_bar = plan_layout(app).side_bar;
    // Beside the side bar, a tip hides none of its other controls.
    const spot corner = box_holds(side_bar, box_centre(area)) && side_bar.width < app->size.x
                            ? (spot){side_bar.width + 4, area.y - 3}
                            : (spot){area.x, area.y + area.height + 8};
    if (text[0])
        draw_tip(surface, app, corner, area.y - 8, text);
}

static void describe_steps(const viewer *app, gw_point cell, char *text, size_t size) {
    static const char *const names[] = {"N", "NE", "E", "SE", "S", "SW", "W", "NW"};
    float costs[COUNT(names)];
    if (app->asked.flags & GW_IGNORE_STEP_COSTS || !gw_map_has_steps(app->doc.map) ||
        gw_map_read_steps(app->doc.map, (gw_rect){cell.x, cell.y, 1, 1}, costs) != GW_OK)
        return;
    for (size_t d = 0; d < COUNT(names); d++)
        snprintf(text + strlen(text), size - strlen(text), "%s %s\u00a0%.4g",
                 d ? "," : "  ·  steps", names[d], shown_weight(costs[d]));
}

void draw_cell_tip(const canvas *surface, const viewer *app) {
    gw_point cell;
    if (app->mouse.drag == DRAG_MAP || !hovered_cell(app, &cell))
        return;
    const layout plan = plan_layout(app);
    const double cost = pane_cost(&app->panes.items[pane_at(&plan, app->mouse.at)], cell);
    const double weight = document_weight(&app->doc, cell);
    const point_text point = write_point(&app->doc.frame, cell, ',');
    char text[480];
    if (weight == 0)
        snprintf(text, sizeof text, "%s  ·  wall", point.text);
    else if (isfinite(cost))
        snprintf(text, sizeof text, "%s  ·  weight %g  ·  cost %s", point.text,
                 shown_weight(weight), number_phrase(cost, 2).text);
    else
        snprintf(text, sizeof text, "%s  ·  weight %g%s", point.text, shown_weight(weight),
                 isinf(cost) ? "  ·  not reached" : "");
    if (weight > 0)
        describe_steps(app, cell, text, sizeof text);
    const edge_set *edges = &app->doc.edges;
    for (const gw_edge *edge = edges->items; edge < edges->items + edges->count; edge++)
        if (edge->kind == GW_EDGE_LINK && same_cell(edge->from, cell))
            snprintf(text + strlen(text), sizeof text - strlen(text), "  ·  link to %s for %g",
                     write_point(&app->doc.frame, edge->to, ',').text, edge->cost);
    const spot at = app->mouse.at;
    draw_tip(surface, app, (spot){at.x + 16, at.y + 20}, at.y - 12, text);
}

void draw_notice(const canvas *surface, box area, const char *text, bool is_error) {
    const type_style style = plain_type(13, TONE_TEXT);
    const double max_width = fmin(area.width - 64, 680);
    const spot size = measure_paragraph(surface, max_width, style, text);
    const box plate = {box_centre(area).x - size.x / 2 - 16, area.y + area.height - size.y - 44,
                       size.x + 32, size.y + 20};
    draw_plate(surface, plate, 7, is_error ? TONE_ALERT : TONE_ACCENT, TONE_BACKDROP);
    draw_paragraph(surface, (box){plate.x + 16, plate.y + 10, max_width, 0}, style, text);
}

static void draw_key_line(const canvas *surface, box strip, const binding *line) {
    const type_style style = aligned(plain_type(11.5, TONE_TEXT), ALIGN_CENTRE);
    draw_text(surface, strip, plain_type(12.5, TONE_SOFT), line->help);
    for (size_t i = COUNT(line->keys); i-- > 0;) {
        if (!line->keys[i])
            continue;
        const double width = fmax(text_width(surface, style, line->keys[i]) + 14, 22);
        const box cap = box_inset(cut_right(&strip, width), 0, 2);
        fill_rounded(surface, cap, 4, TONE_HOVER);
        draw_text(surface, cap, style, line->keys[i]);
        cut_right(&strip, 4);
    }
}

static void draw_keys(const canvas *surface, box area) {
    box foot = cut_bottom(&area, 38);
    cut_right(&foot, 120);
    draw_paragraph(
        surface, foot, plain_type(12, TONE_DIM),
        "Drag the start or a goal with any tool; right-click a goal to remove it. The "
        "wheel zooms, and the right or middle button pans. Drop a file here to open it.");
    box columns[2] = {cut_left(&area, area.width / 2 - 20)};
    columns[1] = cut_right(&area, columns[0].width);
    size_t headings = 0;
    for (const binding *line = bindings; line->help; line++) {
        headings += !line->keys[0];
        box *column = &columns[headings > 2];
        if (line->keys[0]) {
            draw_key_line(surface, cut_top(column, 21), line);
        } else {
            cut_top(column, 10);
            draw_text(surface, cut_top(column, 25), bold_type(12.5, TONE_ACCENT), line->help);
        }
    }
}

static void draw_name_field(const canvas *surface, box area, const char *name) {
    const type_style style = plain_type(13, TONE_TEXT);
    draw_plate(surface, area, 5, TONE_ACCENT, TONE_BACKDROP);
    box line = box_inset(area, 10, 0);
    const canvas inside = clipped(surface, box_inset(line, -2, 0));
    // A long name shows its end, where the typing is.
    const double width = text_width(surface, style, name);
    line = (box){fmin(line.x, line.x + line.width - width), line.y, width, line.height};
    draw_text(&inside, line, style, name);
    fill_box(&inside, (box){line.x + width + 1, line.y + 8, 1, line.height - 16}, TONE_ACCENT);
}

void draw_dialog(const canvas *surface, const viewer *app) {
    static const struct {
        const char *title, *words;
    } dialogs[] = {
        [DIALOG_KEYS] = {"Help", ""},
        [DIALOG_OPEN] = {"Open a map",
                         "An image, a .map, a .csv, a robot's .yaml, or KIND:SIZE[:SEED]."},
        [DIALOG_SAVE] = {"Save the map",
                         "A .png keeps everything, a .csv the weights, and a .map only walls."},
        [DIALOG_REPLACE] = {"Replace this file?", "It exists. R replaces it; Escape goes back."},
        [DIALOG_UNSAVED] = {"Save your edits?", "Return saves them; D discards them."}};
    const box plate = plan_layout(app).dialog;
    fill_box(surface, (box){0, 0, app->size.x, app->size.y}, faded(TONE_BACKDROP, 0.7));
    draw_plate(surface, plate, 10, TONE_HOVER, TONE_PANEL);
    box inside = box_inset(plate, 24, 18);
    draw_text(surface, cut_top(&inside, 28), bold_type(16, TONE_TEXT), dialogs[app->dialog].title);
    if (app->dialog == DIALOG_KEYS && app->compact) {
        draw_paragraph(surface, box_inset(inside, 0, 8), plain_type(13, TONE_SOFT),
                       "Drag the start or a goal with any tool. One finger uses the tool, and two "
                       "pan and zoom. With the goal tool, tap to add a goal, or tap one to remove "
                       "it. With the pan tool, tap a cell for its cost. A larger window lists the "
                       "keys.");
    } else if (app->dialog == DIALOG_KEYS) {
        draw_keys(surface, inside);
    } else {
        cut_top(&inside, 3);
        draw_paragraph(surface, cut_top(&inside, app->compact ? 41 : 21),
                       plain_type(12.5, TONE_DIM), dialogs[app->dialog].words);
        const box line = box_inset(cut_top(&inside, 48), 0, 8);
        if (app->dialog == DIALOG_OPEN || app->dialog == DIALOG_SAVE)
            draw_name_field(surface, line, app->typed);
        else
            draw_text(surface, line, plain_type(13, TONE_TEXT),
                      app->dialog == DIALOG_REPLACE ? app->typed : document_name(&app->doc));
    }
    controls list;
    list_dialog_controls(app, &list);
    draw_controls(surface, &list, control_at(&list, app->mouse.at));
}

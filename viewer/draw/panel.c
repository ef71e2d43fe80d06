#include "panel.h"

#include "overlay.h"
#include "theme.h"

#include <math.h>
#include <stdio.h>

static const char UNKNOWN[] = "–";

typedef struct figure {
    const char *label;
    phrase value;
} figure;

phrase number_phrase(double number, int decimals) {
    char digits[64];
    if (number < 1e12)
        snprintf(digits, sizeof digits, "%.*f", decimals, number);
    else
        snprintf(digits, sizeof digits, "%.3g", number);
    const size_t whole = strcspn(digits, ".e");
    phrase grouped = {""};
    size_t length = 0;
    for (size_t i = 0; digits[i]; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            grouped.text[length++] = ',';
        grouped.text[length++] = digits[i];
    }
    return grouped;
}

static phrase words(const char *text) {
    phrase said;
    snprintf(said.text, sizeof said.text, "%s", text);
    return said;
}

static phrase joined(phrase first, const char *second) {
    const size_t length = strlen(first.text);
    snprintf(first.text + length, sizeof first.text - length, "%s", second);
    return first;
}

static phrase time_phrase(const pane *this_pane) {
    const double ms = this_pane->timing.ms;
    if (!this_pane->timing.runs)
        return words(pane_has_jobs(this_pane) ? "…" : UNKNOWN);
    if (ms <= 0) // A browser's clock is coarse.
        return words("too brief");
    if (ms < 1)
        return joined(number_phrase(ms * 1000, 0), " µs");
    return joined(number_phrase(ms, (ms < 10) + (ms < 100)), " ms");
}

static figure arrivals(size_t arrived, size_t count) {
    return (figure){"Arrived", joined(joined(number_phrase((double)arrived, 0), " / "),
                                      number_phrase((double)count, 0).text)};
}

static size_t list_figures(const viewer *app, const pane *this_pane, figure *figures) {
    const question *asked = &app->panes.asked;
    const gw_path *path = this_pane->path && this_pane->path->cell_count ? this_pane->path : NULL;
    size_t count = 0;
    if (asked->mode == MODE_CROWD) {
        const crowd_copy *people = &this_pane->people;
        figures[count++] = arrivals(people->arrived, people->count);
        figures[count++] = (figure){"With no way", number_phrase((double)people->without_way, 0)};
        figures[count++] = (figure){"Steps", number_phrase((double)this_pane->steps, 0)};
        figures[count++] = (figure){"Time a step", time_phrase(this_pane)};
        return count;
    }
    if (asked->mode == MODE_FIELD) {
        figures[count++] = arrivals(app->troops.count - app->troops.walking, app->troops.count);
    } else if (asked->mode == MODE_RANGE) {
        figures[count++] = (figure){"Cost limit", number_phrase(asked->max_cost, 2)};
    } else {
        figures[count++] = (figure){"Cost", path ? number_phrase(path->cost, 2) : words(UNKNOWN)};
    }
    figures[count++] = (figure){"Cells expanded", number_phrase((double)this_pane->expanded, 0)};
    figures[count++] = (figure){"Steps", number_phrase((double)this_pane->steps, 0)};
    figures[count++] =
        (figure){asks_for_field(asked) ? "Time" : "Time unwatched", time_phrase(this_pane)};
    if (asked->mode != MODE_SEARCH || !path)
        return count;
    figures[count++] = (figure){"Cells on the path", number_phrase((double)path->cell_count, 0)};
    figures[count++] = (figure){"Waypoints", number_phrase((double)path->waypoint_count, 0)};
    return count;
}

static void draw_figures(const canvas *surface, box area, const viewer *app,
                         const pane *this_pane) {
    figure figures[6];
    size_t count = list_figures(app, this_pane, figures);
    const bool across = area.width > area.height;
    const double size = across || app->compact ? 15 : 18;
    const double row = app->compact ? 48 : 62;
    if (app->compact)
        area = box_inset(area, 12, across ? 5 : 10);
    else
        area = box_inset(area, 16, across ? 12 : 54);
    const double room = area.height > 0 ? floor(across ? area.width / 100 : area.height / row) : 0;
    if (room < 4) // The time matters more than the steps.
        figures[2] = figures[3];
    count = (size_t)fmin((double)count, fmax(room, 0));
    const double stride = area.width / fmax((double)count, 1);
    for (size_t i = 0; i < count; i++) {
        box place = across ? cut_left(&area, stride) : cut_top(&area, row);
        draw_text(surface, cut_top(&place, 16), plain_type(11.5, TONE_DIM), figures[i].label);
        const colour tone = strncmp(figures[i].label, "Time", 4) == 0 ? TONE_ACCENT : TONE_TEXT;
        draw_text(surface, cut_top(&place, 26), bold_type(size, tone), figures[i].value.text);
    }
}

static phrase status_phrase(const viewer *app, const pane *this_pane, colour *tone) {
    *tone = TONE_SOFT;
    if (this_pane->state == PANE_FAILED) {
        *tone = TONE_ALERT;
        return words("cannot run");
    }
    if (this_pane->path && (this_pane->state == PANE_DONE || app->pace == SPEED_INSTANT)) {
        *tone = this_pane->path->outcome == GW_FOUND ? TONE_ACCENT : TONE_ALERT;
        return words(gw_outcome_name(this_pane->path->outcome));
    }
    const bool crowd = this_pane->task == TASK_CROWD;
    if (this_pane->state == PANE_DONE) {
        const crowd_copy *people = &this_pane->people;
        const bool stuck = people->arrived + people->without_way < people->count;
        *tone = stuck ? TONE_ALERT : TONE_ACCENT;
        if (crowd)
            return words(stuck ? "stopped" : "at rest");
        return words(this_pane->task == TASK_UPDATE ? "updated" : "built");
    }
    if (asks_for_field(&app->panes.asked))
        return words(this_pane->task == TASK_UPDATE ? "updating" : "building");
    if (app->paused || crowd)
        return words(app->paused ? "paused" : "walking");
    const bool waits = app->asked.mode == MODE_RACE && panes_have_jobs(&app->panes);
    return words(waits && this_pane->steps == 0 ? "timing" : "searching");
}

static void draw_badge(const canvas *surface, box *strip, const char *text, colour tone) {
    const type_style style = aligned(bold_type(11.5, tone), ALIGN_CENTRE);
    const box slot = cut_right(strip, text_width(surface, style, text) + 22);
    const box pill = box_inset(slot, 0, (slot.height - 22) / 2);
    fill_rounded(surface, pill, 11, faded(tone, 0.16));
    draw_text(surface, pill, style, text);
    cut_right(strip, 6);
}

static void draw_lead(const canvas *surface, box *strip, const pane *this_pane, const pane *rival) {
    const double lead = rival->timing.ms / this_pane->timing.ms;
    if (this_pane->state == PANE_DONE && this_pane->timing.runs && rival->timing.runs &&
        lead >= 1.1 && isfinite(lead) && strcmp(this_pane->strategy, rival->strategy) != 0)
        draw_badge(surface, strip, joined(number_phrase(lead, lead < 10), "× faster").text,
                   COLOUR_FRONTIER);
}

static void draw_heading(const canvas *surface, box area, const viewer *app, size_t pane_index) {
    const pane *this_pane = &app->panes.items[pane_index];
    const bool racing = app->asked.mode == MODE_RACE;
    const bool two_lines = racing && !app->compact;
    box strip = box_inset(area, 14, 8);
    colour tone = 0;
    const phrase status = status_phrase(app, this_pane, &tone);
    draw_badge(surface, &strip, status.text, tone);
    if (racing && area.width > 300)
        draw_lead(surface, &strip, this_pane, &app->panes.items[1 - pane_index]);

    phrase name = words(app->panes.strategies[app->asked.strategies[pane_index]]->name);
    if (strcmp(name.text, "auto") == 0 && this_pane->strategy[0])
        name = joined(joined(name, " → "), this_pane->strategy);
    const double width = draw_text(surface, two_lines ? cut_top(&strip, 22) : strip,
                                   bold_type(16, TONE_TEXT), name.text);
    if (!two_lines)
        cut_left(&strip, width + 12);
    draw_text(surface, strip, plain_type(12, TONE_DIM),
              strcmp(this_pane->device, "cpu") == 0 ? "CPU" : this_pane->device);
}

static void draw_progress(const canvas *surface, box heading, const pane *this_pane) {
    double share = this_pane->state == PANE_DONE;
    if (this_pane->state == PANE_RUNNING && this_pane->total_steps > 0)
        share = fmin((double)this_pane->steps / (double)this_pane->total_steps, 1);
    box bar = cut_bottom(&heading, 2);
    fill_box(surface, bar, TONE_FACE);
    fill_box(surface, cut_left(&bar, bar.width * share), TONE_ACCENT);
}

void draw_panel(const canvas *surface, const card *plan, const viewer *app, size_t pane_index) {
    const pane *this_pane = &app->panes.items[pane_index];
    draw_heading(surface, plan->heading, app, pane_index);
    draw_progress(surface, plan->heading, this_pane);
    draw_figures(surface, plan->figures, app, this_pane);
}

// The legend is laid out from the right. This draws an entry's label, and returns the box for its
// symbol.
static box legend_entry(const canvas *surface, box *strip, const char *label, double symbol_width) {
    const type_style style = plain_type(11.5, TONE_DIM);
    draw_text(surface, cut_right(strip, text_width(surface, style, label)), style, label);
    cut_right(strip, 5);
    const box symbol = cut_right(strip, symbol_width);
    cut_right(strip, 12);
    return box_inset(symbol, 0, (symbol.height - 12) / 2);
}

static colour weight_colour(double share) {
    return terrain_colour((uint8_t)(1 + 254 * sqrt(share)), UINT8_MAX);
}

static void legend_ramp(const canvas *surface, box *strip, const char *from, double to,
                        colour (*tone_at)(double share), int width) {
    box ramp = legend_entry(surface, strip,
                            number_phrase(to, to < 10 && fabs(to - round(to)) > 0.005 ? 2 : 0).text,
                            width);
    for (int i = 0; i < width; i++)
        fill_box(surface, cut_left(&ramp, 1), tone_at(i / (width - 1.0)));
    strip->width += 7;
    legend_entry(surface, strip, from, -5);
}

void draw_legend(const canvas *surface, box area, const viewer *app, double highest_cost) {
    if (shows_goals(app))
        draw_goal(surface, box_centre(legend_entry(surface, &area, "goal", 14)), 3.5, COLOUR_GOAL);
    if (shows_start(app))
        draw_start(surface, box_centre(legend_entry(surface, &area, "start", 12)), 4, COLOUR_START);
    if (app->asked.mode == MODE_FIELD)
        draw_disc(surface, box_centre(legend_entry(surface, &area, "army", 8)), 3.5, COLOUR_PATH);
    if (app->asked.mode == MODE_CROWD)
        draw_disc(surface, box_centre(legend_entry(surface, &area, "no way", 8)), 3.5,
                  COLOUR_NO_WAY);
    if (!needs_fields(&app->asked)) {
        fill_rounded(surface, box_inset(legend_entry(surface, &area, "path", 16), 0, 4), 2,
                     COLOUR_PATH);
        bool tiled = false;
        for (size_t i = 0; i < count_panes(&app->asked); i++)
            tiled = tiled || pane_tile_side(&app->panes.items[i]) > 0;
        if (tiled)
            fill_rounded(surface, legend_entry(surface, &area, "active tile", 12), 2,
                         COLOUR_ACTIVE);
        fill_rounded(surface, legend_entry(surface, &area, "frontier", 12), 2, COLOUR_FRONTIER);
    }
    const box wall = legend_entry(surface, &area, "wall", 12);
    fill_box(surface, wall, COLOUR_WALL);
    outline_box(surface, wall, 1, TONE_GREYED);
    if (app->doc.heaviest > 1)
        legend_ramp(surface, &area, app->doc.reals ? "weight 0" : "weight 1",
                    app->doc.heaviest * app->doc.shade_unit, weight_colour, 32);
    if (highest_cost > 0)
        legend_ramp(surface, &area, "cost 0", highest_cost, cost_colour, 64);
}

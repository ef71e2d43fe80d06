#include "frame.h"

#include "common/output.h"
#include "overlay.h"
#include "panel.h"
#include "theme.h"
#include "widgets.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

frame *frame_create(void) {
    frame *picture = calloc(1, sizeof *picture);
    if (!picture || !(picture->paper.glyphs = glyphs_create())) {
        free(picture);
        return NULL;
    }
    fill_colour_table(&picture->table);
    return picture;
}

void frame_destroy(frame *picture) {
    if (!picture)
        return;
    for (size_t i = 0; i < MAX_LANES; i++)
        shading_free(&picture->kept[i]);
    glyphs_destroy(picture->paper.glyphs);
    free(picture->paper.pixels);
    free(picture);
}

static bool fit_paper(canvas *paper, const viewer *app) {
    const int32_t width = (int32_t)lround(app->size.x * app->scale);
    const int32_t height = (int32_t)lround(app->size.y * app->scale);
    if (!paper->pixels || width != paper->width || height != paper->height) {
        free(paper->pixels);
        paper->pixels = malloc((size_t)width * (size_t)height * sizeof *paper->pixels);
    }
    paper->width = width;
    paper->height = height;
    paper->scale = app->scale;
    paper->clip = (gw_rect){0, 0, width, height};
    return paper->pixels;
}

// Three by three cells, coloured as a wave crosses them.
static void draw_logo(const canvas *paper, spot corner) {
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++)
            fill_rounded(paper, (box){corner.x + 7 * x, corner.y + 7 * y, 6, 6}, 1,
                         cost_colour((x + y) / 4.0));
}

static void draw_titles(const canvas *paper, const viewer *app, box bar) {
    draw_logo(paper, (spot){14, 14});
    draw_text(paper, (box){44, 0, 180, bar.height}, bold_type(17, TONE_TEXT), "Gridwave");

    // Between the modes on the left and the buttons on the right.
    cut_left(&bar, 580);
    cut_right(&bar, 420);
    char size[64];
    snprintf(size, sizeof size, "%d × %d%s", app->sheet.width, app->sheet.height,
             document_unsaved(&app->sheet) ? "  ·  edited" : "");
    const type_style style = plain_type(12, TONE_DIM);
    const box room = {bar.x, bar.y, bar.width - text_width(paper, style, size) - 10, bar.height};
    const char *name = app->running == TASK_LOAD ? "Opening…" : document_name(&app->sheet);
    cut_left(&bar, draw_text(paper, room, plain_type(12, TONE_TEXT), name) + 10);
    draw_text(paper, bar, style, size);
}

static bool draw_card(frame *picture, const viewer *app, const card *plan, size_t lane_index) {
    const lane *track = &app->race.tracks[lane_index];
    const canvas *paper = &picture->paper;
    const canvas inside = clipped(paper, plan->viewport);
    fill_rounded(paper, plan->whole, 8, TONE_PANEL);
    fill_box(paper, plan->viewport, TONE_VOID);
    if (!shade_map(&inside, plan->viewport, app, track, &picture->table,
                   &picture->kept[lane_index]))
        return false;
    draw_overlay(&inside, plan->viewport, app, track, picture->kept[lane_index].highest_cost);
    draw_panel(paper, plan, app, lane_index);
    if (track->state == LANE_FAILED)
        draw_notice(&inside, box_inset(plan->viewport, 0, plan->viewport.height / 2.5),
                    track->why.text, true);
    return true;
}

int frame_compose(frame *picture, const viewer *app) {
    canvas *paper = &picture->paper;
    const layout plan = plan_layout(app);
    bool drawn = fit_paper(paper, app);
    if (drawn) {
        fill_box(paper, plan.top_bar, TONE_PANEL);
        fill_box(paper, plan.side_bar, TONE_PANEL);
        fill_box(paper, plan.bottom_bar, TONE_PANEL);
        fill_box(paper, plan.stage, TONE_BACKDROP);
    }
    for (size_t i = 0; drawn && i < plan.card_count; i++)
        drawn = draw_card(picture, app, &plan.cards[i], i);
    if (!drawn)
        return fail(EXIT_NO_RESOURCES, "out of memory for a %d by %d picture", paper->width,
                    paper->height);
    draw_titles(paper, app, plan.top_bar);
    draw_legend(paper, box_inset(plan.bottom_bar, 16, 0), app, picture->kept[0].highest_cost);

    controls list;
    list_controls(app, &list);
    const bool hovering =
        app->mouse.present && app->mouse.drag == DRAG_NONE && app->dialog == DIALOG_NONE;
    const control *hovered = hovering ? control_at(&list, app->mouse.at) : NULL;
    draw_controls(paper, &list, hovered);
    if (app->notice.text[0])
        draw_notice(paper, plan.stage, app->notice.text, app->notice_is_error);
    if (hovered)
        draw_control_tip(paper, app, hovered);
    draw_cell_tip(paper, app);
    if (app->dialog != DIALOG_NONE)
        draw_dialog(paper, app);
    return EXIT_OK;
}

bool frame_save(const frame *picture, const char *file, problem *why) {
    const canvas *paper = &picture->paper;
    return save_png(file, paper->width, paper->height, paper->pixels, why);
}

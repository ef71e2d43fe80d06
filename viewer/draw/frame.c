#include "frame.h"

#include "common/output.h"
#include "overlay.h"
#include "panel.h"
#include "state/storage.h"
#include "theme.h"
#include "widgets.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

frame *frame_create(void) {
    frame *picture = calloc(1, sizeof *picture);
    if (!picture || !(picture->surface.glyphs = glyphs_create())) {
        free(picture);
        return NULL;
    }
    fill_colour_table(&picture->table);
    return picture;
}

void frame_destroy(frame *picture) {
    if (!picture)
        return;
    for (size_t i = 0; i < MAX_PANES; i++)
        shading_free(&picture->kept[i]);
    glyphs_destroy(picture->surface.glyphs);
    free(picture->surface.pixels);
    free(picture);
}

static bool resize_surface(canvas *surface, const viewer *app) {
    const int32_t width = (int32_t)lround(app->size.x * app->scale);
    const int32_t height = (int32_t)lround(app->size.y * app->scale);
    if (!surface->pixels || width != surface->width || height != surface->height) {
        free(surface->pixels);
        surface->pixels = malloc((size_t)width * (size_t)height * sizeof *surface->pixels);
    }
    surface->width = width;
    surface->height = height;
    surface->scale = app->scale;
    surface->clip = (gw_rect){0, 0, width, height};
    return surface->pixels;
}

// Three by three cells, coloured as a wave crosses them.
static void draw_logo(const canvas *surface, spot corner) {
    for (int y = 0; y < 3; y++)
        for (int x = 0; x < 3; x++)
            fill_rounded(surface, (box){corner.x + 7 * x, corner.y + 7 * y, 6, 6}, 1,
                         cost_colour((x + y) / 4.0));
}

static void draw_name(const canvas *surface, const viewer *app, box bar) {
    // Between the modes on the left and the buttons on the right.
    cut_left(&bar, 590);
    cut_right(&bar, 420);
    char size[64];
    snprintf(size, sizeof size, "%d × %d%s", app->doc.width, app->doc.height,
             document_unsaved(&app->doc) ? "  ·  edited" : "");
    const type_style style = plain_type(12, TONE_DIM);
    const box name_area = {bar.x, bar.y, bar.width - text_width(surface, style, size) - 10,
                           bar.height};
    const char *name = app->running == WORK_LOAD ? "Opening…" : document_name(&app->doc);
    cut_left(&bar, draw_text(surface, name_area, plain_type(12, TONE_TEXT), name) + 10);
    draw_text(surface, bar, style, size);
}

static bool draw_card(frame *picture, const viewer *app, const card *plan, size_t pane_index) {
    const pane *this_pane = &app->panes.items[pane_index];
    const canvas *surface = &picture->surface;
    const canvas inside = clipped(surface, plan->viewport);
    fill_rounded(surface, plan->whole, 8, TONE_PANEL);
    fill_box(surface, plan->viewport, COLOUR_BEYOND);
    if (!shade_map(&inside, plan->viewport, app, this_pane, &picture->table,
                   &picture->kept[pane_index]))
        return false;
    draw_overlay(&inside, plan->viewport, app, this_pane, picture->kept[pane_index].highest_cost);
    draw_panel(surface, plan, app, pane_index);
    if (this_pane->state == PANE_FAILED)
        draw_notice(&inside, box_inset(plan->viewport, 0, plan->viewport.height / 2.5),
                    this_pane->why.text, true);
    return true;
}

int frame_compose(frame *picture, const viewer *app) {
    canvas *surface = &picture->surface;
    const layout plan = plan_layout(app);
    bool drawn = resize_surface(surface, app);
    if (drawn) {
        fill_box(surface, plan.top_bar, TONE_PANEL);
        fill_box(surface, plan.side_bar, TONE_PANEL);
        fill_box(surface, plan.bottom_bar, TONE_PANEL);
        fill_box(surface, plan.tab_bar, TONE_PANEL);
        fill_box(surface, plan.stage, TONE_BACKDROP);
    }
    for (size_t i = 0; drawn && i < plan.card_count; i++)
        drawn = draw_card(picture, app, &plan.cards[i], i);
    if (!drawn)
        return fail(EXIT_NO_RESOURCES, "out of memory for a %d by %d picture", surface->width,
                    surface->height);
    if (plan.title.width > 0) {
        draw_logo(surface, (spot){14, box_centre(plan.title).y - 10});
        draw_text(surface, (box){44, 0, 180, plan.title.height}, bold_type(17, TONE_TEXT),
                  "Gridwave");
    }
    if (!app->compact) {
        draw_name(surface, app, plan.top_bar);
        draw_legend(surface, box_inset(plan.bottom_bar, 16, 0), app, picture->kept[0].highest_cost);
    }

    controls list;
    list_controls(app, &list);
    const bool hovering =
        app->mouse.present && app->mouse.drag == DRAG_NONE && app->dialog == DIALOG_NONE;
    const control *hovered = hovering ? control_at(&list, app->mouse.at) : NULL;
    draw_controls(surface, &list, hovered);
    if (app->notice.text[0])
        draw_notice(surface, plan.stage, app->notice.text, app->notice_is_error);
    if (hovered)
        draw_control_tip(surface, app, hovered);
    draw_cell_tip(surface, app);
    if (app->dialog != DIALOG_NONE)
        draw_dialog(surface, app);
    return EXIT_OK;
}

bool frame_save(const frame *picture, const char *file, problem *why) {
    const canvas *surface = &picture->surface;
    return save_png(file, surface->width, surface->height, surface->pixels, why);
}

static int save_picture(frame *picture, viewer *app) {
    const bool pointer_present = app->mouse.present;
    app->wants_picture = app->mouse.present = false;
    TRY(frame_compose(picture, app));
    app->mouse.present = pointer_present;
    char file[PATH_MAX];
    problem why;
    unused_name(file, "gridwave");
    if (frame_save(picture, file, &why))
        announce_saved(app, file);
    else
        viewer_tell(app, true, "%s", why.text);
    return EXIT_OK;
}

int frame_refresh(frame *picture, viewer *app) {
    if (app->wants_picture)
        TRY(save_picture(picture, app));
    return frame_compose(picture, app);
}

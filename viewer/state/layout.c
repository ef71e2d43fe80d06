#include "layout.h"

#include <math.h>

enum { GAP = 10, COMPACT_GAP = 4, COMPACT_BAR = 44, COMPACT_WIDTH = 340, COMPACT_HEIGHT = 300 };

// Type that is scaled by less than this is hard to read.
static const double least_scale = 0.7;

static bool is_upright(const viewer *app) {
    return app->compact && (app->size.x < BASE_WIDTH / 2.0 || app->size.x < app->size.y);
}

static card plan_card(const viewer *app, box whole, bool racing) {
    const bool figures_below = racing || is_upright(app);
    card plan = {.whole = whole, .viewport = whole};
    if (!figures_below)
        plan.figures = cut_right(&plan.viewport, app->compact ? 128 : 188);
    const double heading = racing ? 56 : 44;
    plan.heading = cut_top(&plan.viewport, app->compact ? 36 : heading);
    // A short card keeps its room for the map.
    if (figures_below && whole.height >= 200)
        plan.figures = cut_bottom(&plan.viewport, app->compact ? 50 : 64);
    return plan;
}

static void plan_bars(layout *plan, box *rest) {
    plan->title = plan->top_bar = cut_top(rest, 48);
    plan->side_bar = cut_left(rest, 248);
    plan->title.width = plan->side_bar.width;
    plan->bottom_bar = cut_bottom(rest, 48);
}

// The open section lies between the map and its tab.
static void plan_compact_bars(const viewer *app, layout *plan, box *rest) {
    const bool open = app->opened != SECTION_NONE;
    plan->title = plan->top_bar = cut_top(rest, COMPACT_BAR);
    plan->title.width = is_upright(app) ? 0 : 140;
    if (is_upright(app)) {
        plan->tab_bar = cut_bottom(rest, COMPACT_BAR);
        plan->side_bar = cut_bottom(rest, open ? fmin(296, floor(rest->height / 2)) : 0);
        plan->bottom_bar = cut_bottom(rest, open ? 0 : COMPACT_BAR);
    } else {
        plan->bottom_bar = cut_bottom(rest, COMPACT_BAR);
        plan->tab_bar = cut_left(&plan->bottom_bar, 300);
        plan->side_bar = cut_left(rest, open ? plan->tab_bar.width : 0);
    }
}

static box plan_dialog(const viewer *app) {
    spot size = app->dialog == DIALOG_KEYS ? (spot){820, 740} : (spot){560, 184};
    if (app->compact)
        size = (spot){fmin(560, app->size.x - 16), app->dialog == DIALOG_KEYS ? 284 : 204};
    return (box){(app->size.x - size.x) / 2, (app->size.y - size.y) / 2, size.x, size.y};
}

layout plan_layout(const viewer *app) {
    layout plan = {.card_count = count_panes(&app->asked), .dialog = plan_dialog(app)};
    box rest = {0, 0, app->size.x, app->size.y};
    if (app->compact)
        plan_compact_bars(app, &plan, &rest);
    else
        plan_bars(&plan, &rest);
    plan.stage = rest;
    const double gap = app->compact ? COMPACT_GAP : GAP;
    rest = box_inset(rest, gap, gap);

    const bool stacked = app->compact && rest.height > rest.width;
    box (*const cut)(box *, double) = stacked ? cut_top : cut_left;
    const double count = (double)plan.card_count;
    const double length = floor(((stacked ? rest.height : rest.width) - gap * (count - 1)) / count);
    for (size_t i = 0; i < plan.card_count; i++) {
        plan.cards[i] = plan_card(app, cut(&rest, length), plan.card_count > 1);
        cut(&rest, gap);
    }
    return plan;
}

size_t pane_at(const layout *plan, spot at) {
    for (size_t i = 0; i < plan->card_count; i++)
        if (box_holds(plan->cards[i].viewport, at))
            return i;
    return SIZE_MAX;
}

spot agent_spot(const viewer *app, box viewport, spot place) {
    const double shift = (app->asked.agent_size - 1) / 2.0;
    return camera_to_window(&app->viewpoint, viewport, (spot){place.x + shift, place.y + shift});
}

spot cell_spot(const viewer *app, box viewport, gw_point cell) {
    return agent_spot(app, viewport, cell_centre(app->asked.moves, cell));
}

bool shows_start(const viewer *app) {
    return app->asked.mode != MODE_FIELD;
}

bool shows_goals(const viewer *app) {
    return app->asked.mode != MODE_RANGE;
}

void viewer_follow_rules(viewer *app) {
    const lattice cells = viewer_lattice(app);
    camera_follow(&app->viewpoint, plan_layout(app).cards[0].viewport, &cells);
}

void viewer_fit(viewer *app) {
    app->viewpoint.fitted = true;
    viewer_follow_rules(app);
}

void viewer_resize(viewer *app, int width, int height, double density) {
    const double whole = fmin((double)width / BASE_WIDTH, (double)height / BASE_HEIGHT);
    const double compact = fmin((double)width / COMPACT_WIDTH, (double)height / COMPACT_HEIGHT);
    app->compact = isfinite(density) && whole < least_scale * density;
    app->scale = fmin(app->compact ? compact : whole, density);
    app->size = (spot){width / app->scale, height / app->scale};
    if (app->viewpoint.fitted)
        viewer_fit(app);
}

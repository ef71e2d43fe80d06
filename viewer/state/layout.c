#include "layout.h"

#include <math.h>

enum { GAP = 10 };

static card plan_card(box whole, bool racing) {
    card plan = {.whole = whole, .viewport = whole};
    if (!racing)
        plan.figures = cut_right(&plan.viewport, 188);
    plan.heading = cut_top(&plan.viewport, racing ? 56 : 44);
    if (racing)
        plan.figures = cut_bottom(&plan.viewport, 64);
    return plan;
}

layout plan_layout(const viewer *app) {
    layout plan = {.card_count = count_panes(&app->asked)};
    box rest = {0, 0, app->size.x, app->size.y};
    const spot size = app->dialog == DIALOG_KEYS ? (spot){820, 740} : (spot){560, 184};
    plan.dialog = box_inset(rest, (rest.width - size.x) / 2, (rest.height - size.y) / 2);
    plan.top_bar = cut_top(&rest, 48);
    plan.side_bar = cut_left(&rest, 248);
    plan.bottom_bar = cut_bottom(&rest, 48);
    plan.stage = rest;
    rest = box_inset(rest, GAP, GAP);

    const double count = (double)plan.card_count;
    const double width = floor((rest.width - GAP * (count - 1)) / count);
    for (size_t i = 0; i < plan.card_count; i++) {
        plan.cards[i] = plan_card(cut_left(&rest, width), plan.card_count > 1);
        cut_left(&rest, GAP);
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
    app->scale = fmin(fmin((double)width / BASE_WIDTH, (double)height / BASE_HEIGHT), density);
    app->size = (spot){width / app->scale, height / app->scale};
    if (app->viewpoint.fitted)
        viewer_fit(app);
}

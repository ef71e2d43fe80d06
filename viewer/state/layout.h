// Where the parts of the window lie. It follows from the state, and is worked out when needed.
#ifndef VIEWER_LAYOUT_H
#define VIEWER_LAYOUT_H

#include "viewer.h"

// One pane's part of the stage.
typedef struct card {
    box whole, heading, viewport, figures;
} card;

typedef struct layout {
    box top_bar, side_bar, bottom_bar, stage;
    box title;   // The part of the top bar that holds the program's name. It may be empty.
    box tab_bar; // In the compact layout, the buttons that open the side bar's sections.
    card cards[MAX_PANES];
    size_t card_count;
    box dialog;
} layout;

layout plan_layout(const viewer *app);

// In pixels. The scale is `density`, or less if the controls would not fit. An infinite density
// never gives the compact layout.
void viewer_resize(viewer *app, int width, int height, double density);

// Tells the camera whether the cells are now squares or hexes.
void viewer_follow_rules(viewer *app);

// Shows the whole map.
void viewer_fit(viewer *app);

// The pane whose viewport holds `at`, or SIZE_MAX.
size_t pane_at(const layout *plan, spot at);

// Where an agent that stands at `place` has its middle.
spot agent_spot(const viewer *app, box viewport, spot place);
spot cell_spot(const viewer *app, box viewport, gw_point cell);

// A field has no start, and a range no goal.
bool shows_start(const viewer *app);
bool shows_goals(const viewer *app);

#endif

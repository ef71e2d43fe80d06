// The words and figures round a pane's map, and the legend.
#ifndef VIEWER_PANEL_H
#define VIEWER_PANEL_H

#include "common/canvas.h"
#include "state/layout.h"

typedef struct phrase {
    char text[160];
} phrase;

// With commas between the thousands.
phrase number_phrase(double number, int decimals);

void draw_panel(const canvas *surface, const card *plan, const viewer *app, size_t pane_index);
void draw_legend(const canvas *surface, box area, const viewer *app, double highest_cost);

#endif

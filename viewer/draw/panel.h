// The words and figures round a lane's map, and the legend.
#ifndef VIEWER_PANEL_H
#define VIEWER_PANEL_H

#include "canvas.h"
#include "state/layout.h"

typedef struct phrase {
    char text[160];
} phrase;

// With commas between the thousands.
phrase number_phrase(double number, int decimals);

void draw_panel(const canvas *paper, const card *plan, const viewer *app, size_t lane_index);
void draw_legend(const canvas *paper, box area, const viewer *app, double highest_cost);

#endif

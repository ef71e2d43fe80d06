// The viewer's own options, which come from its command line or from a page's address.
#ifndef VIEWER_VIEW_OPTIONS_H
#define VIEWER_VIEW_OPTIONS_H

#include "viewer.h"

typedef struct view_options {
    mode mode;
    const char *rival, *camp;
    speed pace;
    bool paused;
    int32_t width, height; // Of the window. 0 if not given.
} view_options;

// Sets the defaults, and returns the group that fills in the rest.
option_group begin_view_options(view_options *asked);

// Takes up all but the window's size. Returns an exit code.
int viewer_take_options(viewer *app, const view_options *asked);

#endif

// Creates the viewer, moves it on in time, and destroys it.
#ifndef VIEWER_LIFECYCLE_H
#define VIEWER_LIFECYCLE_H

#include "viewer.h"

// Opens `source`, or the sample for "". `chosen` must outlast the viewer. Returns an exit code.
int viewer_create(settings *chosen, const char *source, viewer **made);
void viewer_destroy(viewer *app);

// Lets `seconds` pass. It waits for background work for a frame or so at most, and returns true if
// there is something new to draw.
bool viewer_tick(viewer *app, double seconds);

// The tick of a window or a page, whose last frame began `ms` ago.
bool viewer_next_frame(viewer *app, double ms);

// Whether nothing will change until there is input.
bool viewer_at_rest(const viewer *app);

// Ticks, with time standing still, until it is no longer busy.
void viewer_settle(viewer *app);

#endif

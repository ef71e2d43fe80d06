// The viewer with no window. Each function returns an exit code.
#ifndef VIEWER_HEADLESS_H
#define VIEWER_HEADLESS_H

#include "draw/frame.h"

enum { MAX_FRAMES = 9999 };

// Draws the search after so many steps; INFINITY for all. An army walks that much cost instead.
int take_screenshot(viewer *app, frame *picture, const char *file, double steps);

// Writes FOLDER/frame-0001.png and on, evenly spread from the first step to the answer, or
// over so many steps if they are finite.
int record_frames(viewer *app, frame *picture, const char *folder, int count, double steps);

// Times the preparation of such frames, and prints CSV.
int benchmark_frames(viewer *app, frame *picture, int count);

#endif

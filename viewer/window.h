// The viewer in a window. This is the only part that knows SDL.
#ifndef VIEWER_WINDOW_H
#define VIEWER_WINDOW_H

#include "draw/frame.h"

// Runs until the user quits. A size of 0 is chosen to suit the display. Returns an exit code.
int run_window(viewer *app, frame *picture, int width, int height);

#endif

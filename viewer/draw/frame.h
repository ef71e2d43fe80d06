// A whole picture of the viewer's state.
#ifndef VIEWER_FRAME_H
#define VIEWER_FRAME_H

#include "shading.h"

typedef struct frame {
    canvas surface;
    shading kept[MAX_PANES];
    colour_table table;
} frame;

// Null if memory runs out.
frame *frame_create(void);
void frame_destroy(frame *picture);

// Draws the window at its present size. Returns an exit code.
int frame_compose(frame *picture, const viewer *app);

bool frame_save(const frame *picture, const char *file, problem *why);

// Saves any screenshot that the user has asked for, and then draws. Returns an exit code.
int frame_refresh(frame *picture, viewer *app);

#endif

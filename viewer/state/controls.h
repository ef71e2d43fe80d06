// The buttons and labels that the state calls for. Clicks and drawing both work from this list.
#ifndef VIEWER_CONTROLS_H
#define VIEWER_CONTROLS_H

#include "commands.h"

enum { MAX_CONTROLS = 128 };

typedef enum look {
    LOOK_BUTTON,
    LOOK_TAB, // A button with no face until it is chosen.
    LOOK_LIST_ITEM,
    LOOK_READOUT, // A name and a value, between a pair of buttons.
    LOOK_HEADING,
    LOOK_NOTE,
    LOOK_PLAY,
    LOOK_PAUSE,
    LOOK_STEP,
    LOOK_RESTART
} look;

typedef struct control {
    box area;
    look look;
    command command;
    const char *label;
    char value[24];
    const char *tip; // Null: the help of the command's key.
    bool chosen, greyed;
} control;

typedef struct controls {
    control items[MAX_CONTROLS];
    size_t count;
} controls;

void list_controls(const viewer *app, controls *list);
void list_dialog_controls(const viewer *app, controls *list);

// The topmost control there that has a command, or null.
const control *control_at(const controls *list, spot at);

#endif

// What a key or a button can do.
#ifndef VIEWER_COMMANDS_H
#define VIEWER_COMMANDS_H

#include "viewer.h"

// Where a comment says "up or down", the command's value is 1 or -1.
typedef enum action {
    ACT_NOTHING,
    ACT_PLAY,
    ACT_STEP,
    ACT_RESTART,
    ACT_SPEED, // Up or down.
    ACT_INSTANT,
    ACT_MODE,
    ACT_STRATEGY,
    ACT_RIVAL,
    ACT_NEXT_STRATEGY, // Up or down.
    ACT_NEXT_RIVAL,    // Up or down.
    ACT_MOVES,
    ACT_NEXT_MOVES,
    ACT_NEXT_HEXES,
    ACT_NEXT_WRAP,
    ACT_FLAG,       // Toggles one of gw_query_flags.
    ACT_AGENT_SIZE, // Up or down.
    ACT_RADIUS,     // Up or down.
    ACT_MAX_COST,   // Up or down.
    ACT_MAP,        // A generator's place in the library's list, or SAMPLE_MAP.
    ACT_NEXT_MAP,   // Up or down.
    ACT_MAP_SIZE,   // Up or down.
    ACT_NEXT_SEED,
    ACT_TOOL,
    ACT_BRUSH_SIZE,   // Up or down.
    ACT_BRUSH_WEIGHT, // Up or down. With the link tool, it is the link's cost.
    ACT_UNDO,
    ACT_REDO,
    ACT_ZOOM, // Up or down.
    ACT_FIT,
    ACT_SECTION, // Opens or shuts it, in the compact layout.
    ACT_OPEN,
    ACT_SAVE, // With 1, under a new name.
    ACT_PICTURE,
    ACT_KEYS,
    ACT_QUIT,
    ACT_REPLY
} action;

typedef struct command {
    action action;
    int value;
} command;

void run_command(viewer *app, command order);

#endif

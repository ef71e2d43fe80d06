// Reads a map and chooses its ends. It touches nothing else, so it can run on the worker thread.
#ifndef VIEWER_LOADING_H
#define VIEWER_LOADING_H

#include "common/messages.h"
#include "common/settings.h"
#include "document.h"
#include "question.h"

typedef struct loading {
    gw_engine *engine;
    settings *chosen;
    bool is_first; // The command line's cells and edges belong to this map.
    document doc;  // Set its source; the rest is filled in.
    question ends; // Only the start, the goals and the occupied cells are set.
    gw_status status;
    // The cause of a failure. After success it holds the map's warnings, if there are any.
    problem message;
} loading;

// After a failure there is nothing to free.
void load_map(void *context);

#endif

// Reads a map and chooses its ends. It touches nothing else, so it can run as a job of the worker.
#ifndef VIEWER_LOADING_H
#define VIEWER_LOADING_H

#include "common/messages.h"
#include "common/settings.h"
#include "document.h"
#include "question.h"

typedef struct loading {
    gw_engine *engine;
    const gw_load_options *options;
    const settings *given; // Null, or ends that outrank the map's own.
    document doc;          // Set its source; the rest is filled in.
    question ends;         // Only the start and the goals are set.
    gw_status status;
    problem message; // The cause of a failure; else the first warning, or "".
} loading;

// After a failure there is nothing to free.
void load_map(void *context);

#endif

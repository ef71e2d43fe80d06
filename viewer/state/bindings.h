// The keys, and the command that each one runs.
#ifndef VIEWER_BINDINGS_H
#define VIEWER_BINDINGS_H

#include "commands.h"

// One line of the help: a key, and perhaps a second that goes with it.
typedef struct binding {
    const char *help; // With no keys, a heading.
    const char *keys[2];
    command commands[2];
} binding;

// It ends with a null `help`.
extern const binding bindings[];

#endif

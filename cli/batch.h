// The subcommand `gridwave batch`.
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "invocation.h"

extern const command batch_command;

#endif

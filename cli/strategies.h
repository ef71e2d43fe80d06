// The subcommand `gridwave strategies`.
#ifndef CLI_STRATEGIES_H
#define CLI_STRATEGIES_H

#include "invocation.h"

extern const command strategies_command;

#endif

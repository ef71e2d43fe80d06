// The subcommand `gridwave path`.
#ifndef CLI_PATH_H
#define CLI_PATH_H

#include "invocation.h"

extern const command path_command;

#endif

// The subcommands, each of which has a file of its name.
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "invocation.h"

extern const command path_command, batch_command, field_command, walls_command, info_command,
    convert_command, strategies_command;

#endif

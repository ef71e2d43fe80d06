// The subcommand `gridwave convert`.
#ifndef CLI_CONVERT_H
#define CLI_CONVERT_H

#include "invocation.h"

extern const command convert_command;

#endif

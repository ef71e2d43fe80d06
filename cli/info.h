// The subcommand `gridwave info`.
#ifndef CLI_INFO_H
#define CLI_INFO_H

#include "invocation.h"

extern const command info_command;

#endif

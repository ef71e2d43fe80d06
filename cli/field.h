// The subcommand `gridwave field`.
#ifndef CLI_FIELD_H
#define CLI_FIELD_H

#include "invocation.h"

extern const command field_command;

#endif

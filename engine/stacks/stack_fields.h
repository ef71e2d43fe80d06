// The floods of a stack.
#ifndef GWI_STACKS_STACK_FIELDS_H
#define GWI_STACKS_STACK_FIELDS_H

#include "stack_request.h"

// Runs the floods that the request's task describes, and writes its fields or its probed costs.
gw_status gwi_flood_stack(gwi_stack_request *stack);

#endif

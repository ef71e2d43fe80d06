// One call on a stack, and its items as requests of their own.
#ifndef GWI_STACKS_STACK_REQUEST_H
#define GWI_STACKS_STACK_REQUEST_H

#include "engine/query/request.h"
#include "engine/search/stack_task.h"

typedef struct gwi_stack_request {
    // With a map it is an ordinary open request. With plain weights it has no snapshot or layer.
    gwi_request request;
    gw_query query; // The caller's, for the items' requests.
    gwi_stack_task task;
    gwi_cancel_flag cancel;
    float table[GWI_BYTE_VALUES];
} gwi_stack_request;

// Checks the stack and the query, and waits for the caller's stream if that matters. `kind` is that
// of a batch or a field. Close stack->request even after a failure.
gw_status gwi_stack_begin(gwi_stack_request *stack, gwi_request_kind kind, const gw_stack *given,
                          const gw_query *query, size_t count);

// Gives the task to the GPU's kernel if that can serve it and is the better choice. Else, or if
// "auto" must do without the GPU, *done is false.
gw_status gwi_stack_try_gpu(gwi_stack_request *stack, bool *done);

// Whether the items should go one to each thread, rather than one after another.
bool gwi_stack_runs_in_parallel(const gwi_stack_request *stack);

// Whether the searches of breadth_first.h and bucket_path.h may serve the items that suit them.
bool gwi_stack_may_skip_layers(const gwi_stack_request *stack);

typedef struct gwi_stack_item {
    gwi_request request;
    gw_map *map;    // Null if the stack has one.
    bool own_layer; // If so, the request borrows all else from the stack's.
} gwi_stack_item;

// Opens the request for one item: a batch of one pair, or a field of the task's sources. End the
// item even after a failure. Any thread may do both.
gw_status gwi_stack_item_begin(const gwi_stack_request *stack, size_t index, gwi_stack_item *item);
void gwi_stack_item_end(gwi_stack_item *item);

// The weights of one item, in the memory that the task says.
static inline const void *gwi_stack_weights_of(const gwi_stack_task *task, size_t index) {
    return (const char *)task->weights + index * gwi_stack_map_bytes(task);
}

#endif

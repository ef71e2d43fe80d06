// The costs between every start and every goal: by a flood from each point of the shorter list, or
// else as batches of pairs.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/query/batch.h"
#include "stack_fields.h"

enum {
    // A flood takes about as long as this many searches. Where the corner graph can serve, those
    // are far quicker.
    SEARCHES_PER_FLOOD = 16,
    CORNER_SEARCHES_PER_FLOOD = 256,
    PAIRS_PER_BATCH = 1 << 20
};

typedef struct matrix {
    const gw_point *starts, *goals;
    size_t start_count, goal_count;
    double *costs;
} matrix;

// A field has the same costs as paths have, unless an option moves their ends or smooths them.
static bool suits_floods(const gwi_stack_request *stack, const matrix *wanted) {
    const gwi_request *request = &stack->request;
    const gwi_layer *layer = request->setup.layer;
    if (gwi_request_has(request,
                        GW_ALLOW_PARTIAL | GW_SMOOTH | GW_MOVE_BLOCKED_START | GW_WALK_OUT) ||
        request->query.within > 0 || request->snapshot.occupied ||
        (request->named && !request->named->info.builds_fields))
        return false;
    const bool has_corners = layer->kind.moves == GW_MOVES_NO_CORNERS && !layer->scale.fine &&
                             layer->lightest == layer->heaviest && !layer->link_set &&
                             !layer->irregular;
    for (size_t i = 0; i < wanted->start_count + wanted->goal_count; i++)
        if (!gwi_layer_contains(layer, i < wanted->start_count
                                           ? wanted->starts[i]
                                           : wanted->goals[i - wanted->start_count]))
            return false;
    return GWI_MAX(wanted->start_count, wanted->goal_count) >=
           (has_corners ? CORNER_SEARCHES_PER_FLOOD : SEARCHES_PER_FLOOD);
}

static gw_status fill_by_floods(gwi_stack_request *stack, const matrix *wanted) {
    gwi_stack_task *task = &stack->task;
    const bool from_goals = wanted->goal_count <= wanted->start_count;
    stack->request.kind = GWI_FOR_FIELD;
    task->backward = from_goals;
    task->sources = from_goals ? wanted->goals : wanted->starts;
    task->sources_each = 1;
    task->count = from_goals ? wanted->goal_count : wanted->start_count;
    task->probes = from_goals ? wanted->starts : wanted->goals;
    task->probe_count = from_goals ? wanted->start_count : wanted->goal_count;
    task->probed = wanted->costs;
    task->flood_stride = from_goals ? 1 : wanted->goal_count;
    task->probe_stride = from_goals ? wanted->goal_count : 1;
    return gwi_flood_stack(stack);
}

// The pairs go goal by goal, since a batch can share the work for one goal.
static gw_status fill_by_pairs(gwi_request *request, const matrix *wanted) {
    const size_t starts = wanted->start_count, total = starts * wanted->goal_count;
    gw_pair *pairs =
        gwi_alloc(request->setup.engine->allocator, GWI_MIN(total, PAIRS_PER_BATCH), sizeof *pairs);
    gw_batch *batch = NULL;
    gw_status status = pairs ? GW_OK : GW_OUT_OF_MEMORY;
    for (size_t first = 0; first < total && status == GW_OK; first += PAIRS_PER_BATCH) {
        const size_t count = GWI_MIN(total - first, PAIRS_PER_BATCH);
        for (size_t i = first; i < first + count; i++)
            pairs[i - first] = (gw_pair){wanted->starts[i % starts], wanted->goals[i / starts]};
        status = gwi_answer_batch(request, pairs, count, &batch);
        for (size_t i = first; i < first + count && status == GW_OK; i++)
            wanted->costs[i % starts * wanted->goal_count + i / starts] = batch->costs[i - first];
    }
    gw_batch_free(batch);
    gwi_free(pairs);
    return status;
}

static gw_status fill(gwi_stack_request *stack, const matrix *wanted) {
    if (!stack->request.setup.layer)
        return gwi_fail(GW_BAD_ARGUMENT, "distances need a stack with a map");
    if (!wanted->start_count || !wanted->goal_count)
        return GW_OK;
    if (!wanted->starts || !wanted->goals || !wanted->costs)
        return gwi_fail(GW_BAD_ARGUMENT, "gw_stack_distances: %s is null",
                        !wanted->starts  ? "starts"
                        : !wanted->goals ? "goals"
                                         : "costs");
    if (GWI_MAX(wanted->start_count, wanted->goal_count) > INT32_MAX ||
        wanted->start_count > SIZE_MAX / sizeof(double) / wanted->goal_count)
        return gwi_fail(GW_TOO_LARGE, "%zu starts by %zu goals are too many", wanted->start_count,
                        wanted->goal_count);
    stack->request.query.flags &= ~(uint64_t)GW_WAYPOINTS;
    return suits_floods(stack, wanted) ? fill_by_floods(stack, wanted)
                                       : fill_by_pairs(&stack->request, wanted);
}

gw_status gw_stack_distances(const gw_stack *stack, const gw_query *query, const gw_point *starts,
                             size_t start_count, const gw_point *goals, size_t goal_count,
                             double *costs) {
    gwi_stack_request own;
    gw_status status = gwi_stack_begin(&own, GWI_FOR_BATCH, stack, query, 0);
    if (status == GW_OK)
        status = fill(&own, &(matrix){starts, goals, start_count, goal_count, costs});
    gwi_request_close(&own.request);
    return status;
}

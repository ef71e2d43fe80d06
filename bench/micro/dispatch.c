// The Dispatch suite: what it costs to get one cell's eight neighbours evaluated.
#include "dispatch.h"

#include "dispatch_kernels.h"

#include <stdlib.h>
#include <string.h>

enum { WALK_COSTS = WALK_CELLS * WALK_DIRECTIONS, HEAVIEST = 16 };

typedef enum origin { LOCAL_CALL, LISTED_CALL, FROM_HOST, FROM_DEVICE } origin;

typedef struct method {
    const char *name;
    origin origin;
    dispatch_launch launch;
    double launches; // For each cell. The device needs one more, to start the next step.
} method;

static const method methods[] = {
    {.name = "call/local-lists", .origin = LOCAL_CALL, .launches = 1.0 / WALK_CELLS},
    {.name = "call/global-lists", .origin = LISTED_CALL, .launches = 1.0 / WALK_CELLS},
    {"host/create-streams", FROM_HOST, LAUNCH_NEW_STREAMS, 8},
    {"host/eight-streams", FROM_HOST, LAUNCH_EIGHT_STREAMS, 8},
    {"host/eight-kernels", FROM_HOST, LAUNCH_EIGHT_KERNELS, 8},
    {"host/one-kernel", FROM_HOST, LAUNCH_ONE_KERNEL, 1},
    {"device/create-streams", FROM_DEVICE, LAUNCH_NEW_STREAMS, 9},
    {"device/eight-streams", FROM_DEVICE, LAUNCH_EIGHT_STREAMS, 9},
    {"device/eight-kernels", FROM_DEVICE, LAUNCH_EIGHT_KERNELS, 9},
    {"device/one-kernel", FROM_DEVICE, LAUNCH_ONE_KERNEL, 2},
};

typedef struct dispatch {
    const method *method;
    dispatch_walk walk;
    cudaStream_t streams[WALK_DIRECTIONS];
    // A wait refers to the event as it was last recorded, so one event can serve every stream.
    cudaEvent_t event;
} dispatch;

const char *dispatch_method_name(size_t index) {
    return index < sizeof methods / sizeof *methods ? methods[index].name : NULL;
}

static void create_streams(micro_trial *trial, dispatch *run) {
    for (int i = 0; i < WALK_DIRECTIONS; i++)
        trial_note(trial, cudaStreamCreateWithFlags(&run->streams[i], cudaStreamNonBlocking));
}

static void destroy_streams(dispatch *run) {
    for (int i = 0; i < WALK_DIRECTIONS; i++) {
        if (run->streams[i])
            cudaStreamDestroy(run->streams[i]);
        run->streams[i] = NULL;
    }
}

static void fork_and_join(micro_trial *trial, dispatch *run, int step) {
    trial_note(trial, cudaEventRecord(run->event, trial->stream));
    for (int direction = 0; direction < WALK_DIRECTIONS; direction++) {
        trial_note(trial, cudaStreamWaitEvent(run->streams[direction], run->event, 0));
        dispatch_one_neighbour(run->streams[direction], run->walk, step, direction);
    }
    for (int direction = 0; direction < WALK_DIRECTIONS; direction++) {
        trial_note(trial, cudaEventRecord(run->event, run->streams[direction]));
        trial_note(trial, cudaStreamWaitEvent(trial->stream, run->event, 0));
    }
}

static void launch_step(micro_trial *trial, dispatch *run, int step) {
    switch (run->method->launch) {
    case LAUNCH_NEW_STREAMS:
        destroy_streams(run);
        create_streams(trial, run);
        fork_and_join(trial, run, step);
        break;
    case LAUNCH_EIGHT_STREAMS:
        fork_and_join(trial, run, step);
        break;
    case LAUNCH_EIGHT_KERNELS:
        for (int direction = 0; direction < WALK_DIRECTIONS; direction++)
            dispatch_one_neighbour(trial->stream, run->walk, step, direction);
        break;
    case LAUNCH_ONE_KERNEL:
        dispatch_all_neighbours(trial->stream, run->walk, step);
        break;
    }
}

static void queue_walk(micro_trial *trial, void *context) {
    dispatch *run = context;
    if (run->method->origin == FROM_DEVICE)
        dispatch_from_device(trial->stream, run->walk, run->method->launch);
    else if (run->method->origin == FROM_HOST)
        for (int step = 0; step < WALK_CELLS; step++)
            launch_step(trial, run, step);
    else
        dispatch_call(trial->stream, run->walk, run->method->origin == LISTED_CALL);
}

static uint8_t weight_of(size_t cell) {
    return (uint8_t)(1 + trial_scramble((uint32_t)cell) % HEAVIEST);
}

static void walk_on_host(int size, uint32_t *costs) {
    static const int dx[] = {0, 1, 1, 1, 0, -1, -1, -1};
    static const int dy[] = {-1, -1, 0, 1, 1, 1, 0, -1};
    uint32_t start = 0;
    for (int step = 0; step < WALK_CELLS; step++, costs += WALK_DIRECTIONS) {
        for (int direction = 0; direction < WALK_DIRECTIONS; direction++) {
            const int x = step * size / WALK_CELLS + dx[direction];
            const int y = step * size / WALK_CELLS + dy[direction];
            const uint32_t length = dx[direction] && dy[direction] ? WALK_DIAGONAL : WALK_STRAIGHT;
            const bool inside = x >= 0 && y >= 0 && x < size && y < size;
            costs[direction] =
                start + (inside ? length * weight_of((size_t)y * (size_t)size + (size_t)x) : 0);
        }
        start = costs[(step + 1) % WALK_DIRECTIONS];
    }
}

static bool make_walk(micro_trial *trial, dispatch_walk *walk) {
    const size_t cells = (size_t)trial->job->size * (size_t)trial->job->size;
    uint8_t *on_host = malloc(cells);
    if (!on_host)
        return trial_note(trial, cudaErrorMemoryAllocation);
    for (size_t cell = 0; cell < cells; cell++)
        on_host[cell] = weight_of(cell);
    uint8_t *weights = trial_allocate(trial, cells);
    walk->size = trial->job->size;
    walk->weights = weights;
    walk->lists = trial_allocate(trial, cells * WALK_DIRECTIONS * sizeof *walk->lists);
    walk->costs = trial_allocate(trial, WALK_COSTS * sizeof *walk->costs);
    const bool made = trial_copy(trial, weights, on_host, cells);
    free(on_host);
    if (made)
        dispatch_make_lists(trial->stream, *walk);
    return made;
}

static bool check(micro_trial *trial, dispatch *run) {
    uint32_t found[WALK_COSTS];
    uint32_t expected[WALK_COSTS];
    trial_note(trial, cudaMemsetAsync(run->walk.costs, 0xFF, sizeof found, trial->stream));
    queue_walk(trial, run);
    walk_on_host(run->walk.size, expected);
    return trial_copy(trial, found, run->walk.costs, sizeof found) &&
           memcmp(found, expected, sizeof found) == 0;
}

bool dispatch_measure(micro_trial *trial) {
    dispatch run = {.method = &methods[trial->job->method]};
    if (!trial_note(trial, cudaEventCreateWithFlags(&run.event, cudaEventDisableTiming)))
        return false;
    create_streams(trial, &run);
    const bool right = make_walk(trial, &run.walk) && check(trial, &run);
    if (right)
        trial_time(trial, queue_walk, &run, WALK_CELLS);
    trial->row->launches = run.method->launches;
    destroy_streams(&run);
    cudaEventDestroy(run.event);
    return right;
}

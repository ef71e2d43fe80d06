// No launch outlasts max_launch_ms by more than half. The linker's --wrap puts events round each
// one. These are the only tests that read a time, since the promise is about one.
#include "engine/device/cuda_images.h"
#include "engine/device/driver.h"
#include "suites.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIES = 3 }; // A launch also seems long if this thread is held up between its events.

static _Thread_local struct {
    bool on;
    cudaEvent_t before, after;
    float longest_ms;
    const char *longest;
} timer;

gw_status __real_gwi_driver_launch(const gwi_queue *queue, const gwi_kernel *kernel,
                                   gwi_shape shape, const void *arguments);
gw_status __wrap_gwi_driver_launch(const gwi_queue *queue, const gwi_kernel *kernel,
                                   gwi_shape shape, const void *arguments);
gw_status __real_gwi_driver_fill(const gwi_queue *queue, void *to, int byte, size_t bytes);
gw_status __wrap_gwi_driver_fill(const gwi_queue *queue, void *to, int byte, size_t bytes);

static void start_timer(const gwi_queue *queue) {
    if (timer.on && cudaEventRecord(timer.before, queue->stream))
        ck_abort_msg("an event could not be recorded");
}

static gw_status stop_timer(const gwi_queue *queue, const char *name, gw_status status) {
    float ms = 0;
    if (timer.on &&
        (cudaEventRecord(timer.after, queue->stream) || cudaEventSynchronize(timer.after) ||
         cudaEventElapsedTime(&ms, timer.before, timer.after)))
        ck_abort_msg("%s could not be timed", name);
    if (ms > timer.longest_ms) {
        timer.longest_ms = ms;
        timer.longest = name;
    }
    return status;
}

gw_status __wrap_gwi_driver_launch(const gwi_queue *queue, const gwi_kernel *kernel,
                                   gwi_shape shape, const void *arguments) {
    start_timer(queue);
    return stop_timer(queue, kernel->name,
                      __real_gwi_driver_launch(queue, kernel, shape, arguments));
}

gw_status __wrap_gwi_driver_fill(const gwi_queue *queue, void *to, int byte, size_t bytes) {
    start_timer(queue);
    return stop_timer(queue, "a fill", __real_gwi_driver_fill(queue, to, byte, bytes));
}

typedef struct work {
    const char *source, *strategy;
    size_t pairs; // 0 for one long path, and a field if the strategy builds them.
} work;

static const work works[] = {
    {"terrain:6144", "tiles", 0},           {"maze:1023", "tiles", 0},
    {"terrain:2048", "device-function", 0}, {"terrain:4096", "neighbour-lists", 0},
    {"terrain:1024", "tiles", 40},          {"maze:511", "tiles", 250},
    {"terrain:512", "tiles", 8000},         {"maze:255", "tiles", 8000},
    {"rooms:1024", "corners", 20000},       {"maze:511", "corners", 8000},
};

// They have even coordinates, at which a generated maze is open.
static gw_pair *spread_pairs(gw_map *map, size_t count) {
    gw_pair *pairs = malloc(count * sizeof *pairs);
    const size_t half = (size_t)gw_map_width(map) / 2;
    for (size_t i = 0; pairs && i < count; i++)
        pairs[i] = (gw_pair){{(int32_t)(i * 37 % half * 2), (int32_t)(i * 101 / 7 % half * 2)},
                             {(int32_t)(i * 59 / 3 % half * 2), (int32_t)(i * 83 / 5 % half * 2)}};
    return pairs;
}

static void do_work(gw_map *map, const work *job) {
    gw_query query = long_query(map, job->strategy);
    if (job->pairs == 0) {
        long_path_cost(map, job->strategy);
        gw_field *field = NULL;
        query.flags = GW_NO_COSTS;
        expect_ok(gw_build_field(map, &query, &field));
        gw_field_free(field);
        return;
    }
    gw_pair *pairs = spread_pairs(map, job->pairs);
    gw_batch *batch = NULL;
    query.flags = GW_WAYPOINTS;
    expect_ok(gw_find_paths(map, &query, pairs, job->pairs, &batch));
    gw_batch_free(batch);
    free(pairs);
}

// Each try has a new map, so that it builds the indexes again.
static float longest_launch(gw_engine *engine, const work *job, float bound_ms) {
    for (int tries = 1;; tries++) {
        gw_map *map = load_map(engine, job->source);
        timer.longest_ms = 0;
        timer.on = true;
        do_work(map, job);
        timer.on = false;
        gw_map_destroy(map);
        if (timer.longest_ms <= bound_ms || tries == TRIES)
            return timer.longest_ms;
    }
}

static void check_launches(size_t multiprocessors) {
    gw_engine_options options = game_options();
    options.max_multiprocessors = multiprocessors;
    gw_engine *engine = make_engine(options);
    const float bound_ms = 1.5F * (float)options.max_launch_ms;
    ck_assert(!cudaEventCreate(&timer.before) && !cudaEventCreate(&timer.after));
    bool kept = true;
    for (const work *job = works; job < works + COUNT_OF(works); job++) {
        kept &= longest_launch(engine, job, bound_ms) <= bound_ms;
        printf("%zu multiprocessors, %s on %s, %zu pairs: the longest launch is %s, %.2f ms\n",
               engine_info(engine).multiprocessors, job->strategy, job->source, job->pairs,
               timer.longest, (double)timer.longest_ms);
    }
    cudaEventDestroy(timer.before);
    cudaEventDestroy(timer.after);
    gw_engine_destroy(engine);
    ck_assert(kept);
}

START_TEST(launches_keep_to_their_bound) {
    check_launches(0);
}

START_TEST(launches_keep_to_their_bound_on_a_small_gpu) {
    check_launches(24);
}

Suite *launches_suite(void) {
    return make_suite(
        "launches",
        TESTS(launches_keep_to_their_bound, launches_keep_to_their_bound_on_a_small_gpu), NULL);
}

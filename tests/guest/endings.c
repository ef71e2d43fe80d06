// The ways in which the library's use of a GPU ends: an exit, an unloading, and an error.
#include "engine/core/engine_state.h"
#include "engine/device/stream.h"
#include "engine/platform/clock.h"
#include "kernels/probe/probe.h"
#include "own_work.h"
#include "suites.h"

#include <dlfcn.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { USUAL_ENDINGS = 200, REPORTED_ENDINGS = 20, CHILDREN_AT_ONCE = 16, CHILD_SECONDS = 120 };

extern char **environ;

static int ending_count(void) {
    const char *asked = getenv("GRIDWAVE_ENDINGS");
    return asked ? (int)strtol(asked, NULL, 10) : USUAL_ENDINGS;
}

// ---- What the children do

// The exit comes at a different point of the work in each process.
static void exit_with_jobs_running(void) {
    static const char *const strategies[] = {"tiles",         "device-function", "neighbour-lists",
                                             "single-kernel", "streams",         "auto"};
    gw_map *map = load_map(make_engine(game_options()), "terrain:512");
    for (size_t i = 0; i < 2000; i++) {
        const gw_query query = long_query(map, strategies[i % COUNT_OF(strategies)]);
        gw_job *job;
        or_die(gw_submit_path(map, &query, &job));
    }
    gwi_sleep_ms(getpid() % 40);
}

#define LOADED(library, name) ((__typeof__(name) *)loaded_function(library, #name))

static void (*loaded_function(void *library, const char *name))(void) {
    void (*function)(void);
    *(void **)&function = dlsym(library, name);
    return function;
}

// Null, or what went wrong.
static const char *load_use_and_unload(void) {
    static const char name[] = "libgridwave.so.1";
    void *library = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return dlerror();
    const gw_engine_options options = game_options();
    const gw_query query = query_between("tiles", (gw_point){0, 0}, (gw_point){255, 255});
    gw_engine *engine = NULL;
    gw_map *map = NULL;
    gw_job *waited = NULL, *abandoned = NULL;
    if (LOADED(library, gw_engine_create)(&options, &engine) ||
        LOADED(library, gw_map_load)(engine, "terrain:256", NULL, &map) ||
        LOADED(library, gw_submit_path)(map, &query, &waited) ||
        LOADED(library, gw_job_wait)(waited) ||
        LOADED(library, gw_submit_path)(map, &query, &abandoned))
        return LOADED(library, gw_error_message)();
    LOADED(library, gw_job_free)(waited);
    LOADED(library, gw_job_free)(abandoned);
    LOADED(library, gw_map_destroy)(map);
    LOADED(library, gw_engine_destroy)(engine);
    dlclose(library);
    return dlopen(name, RTLD_NOW | RTLD_NOLOAD) ? "the library stayed loaded" : NULL;
}

static const char *lose_the_device(void) {
    gw_engine *engine = make_engine(game_options());
    gw_map *map = load_map(engine, "terrain:512");
    gw_query query = long_query(map, "tiles");
    gw_path *path = NULL;
    const char *fault = spoil_context();
    fault = fault ? fault : status_fault(gw_find_path(map, &query, &path), GW_DEVICE_LOST, "GPU");
    query.strategy = "auto";
    fault = fault ? fault : status_fault(gw_find_path(map, &query, &path), GW_OK, "");
    gw_path_free(path);
    gw_map_destroy(map);
    gw_engine_destroy(engine);
    return fault;
}

int play_child(const char *part) {
    alarm(CHILD_SECONDS);
    const char *fault = NULL;
    if (strcmp(part, "exit") == 0)
        exit_with_jobs_running();
    else if (strcmp(part, "lose") == 0)
        fault = lose_the_device();
    else
        for (int i = 0; i < 3 && !fault; i++)
            fault = load_use_and_unload();
    if (fault)
        (void)fprintf(stderr, "%s: %s\n", part, fault);
    return fault ? EXIT_FAILURE : EXIT_SUCCESS;
}

// ---- The tests

static int count_unclean_children(const char *part, int count) {
    char *const arguments[] = {"test-guest", "child", (char *)part, NULL};
    int unclean = 0;
    for (int started = 0, ended = 0; ended < count; ended++) {
        for (pid_t child; started < count && started - ended < CHILDREN_AT_ONCE; started++)
            ck_assert_int_eq(posix_spawn(&child, "/proc/self/exe", NULL, NULL, arguments, environ),
                             0);
        int status = 0;
        ck_assert_int_gt(wait(&status), 0);
        unclean += status != 0;
        if ((ended + 1) % REPORTED_ENDINGS == 0)
            printf("%d exits so far, of which %d were unclean\n", ended + 1, unclean);
    }
    return unclean;
}

START_TEST(exits_with_jobs_running_are_clean) {
    ck_assert_int_eq(count_unclean_children("exit", ending_count()), 0);
}

// Here the context outlives each loading. In the child, each one also starts and ends it.
START_TEST(unloadings_are_clean) {
    for (int i = 0; i < ending_count(); i++)
        expect_no_fault(load_use_and_unload());
    expect_no_fault(run_own_kernel(0));
    ck_assert_int_eq(count_unclean_children("unload", 1), 0);
}

START_TEST(a_spoilt_context_loses_the_device) {
    ck_assert_int_eq(count_unclean_children("lose", 1), 0);
}

START_TEST(a_refused_launch_does_not_lose_the_device) {
    gwi_stream *stream;
    expect_ok(gwi_stream_acquire(test_engine()->device, &stream));
    gwi_stream_launch(stream, &gwi_probe_room, (gwi_shape){.blocks = 1, .threads = 4096},
                      &(gwi_probe){NULL});
    expect_status(gwi_stream_wait(stream), GW_DEVICE_FAILED, "launching");
    gwi_stream_release(stream);
    gw_map *map = load_map(test_engine(), "terrain:256");
    long_path_cost(map, "tiles");
    gw_map_destroy(map);
}

Suite *endings_suite(void) {
    return make_suite("endings",
                      TESTS(a_refused_launch_does_not_lose_the_device,
                            a_spoilt_context_loses_the_device, unloadings_are_clean),
                      NULL);
}

// Each exit starts a context, which is slow, so they can be run or left out on their own.
Suite *exits_suite(void) {
    return make_suite("exits", TESTS(exits_with_jobs_running_are_clean), NULL);
}

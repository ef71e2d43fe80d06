// Work on the engine's threads. No test here depends on timing: where a job must still be waiting,
// the engine's only thread is held at a gate.
#include "suites.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

// An engine whose allocator stops any thread but the test's own while the gate is shut.
typedef struct gated_engine {
    gw_engine *engine;
    pthread_t owner;
    atomic_bool shut, holding;
} gated_engine;

static void *allocate_past_gate(size_t bytes, void *context) {
    gated_engine *gated = context;
    while (atomic_load(&gated->shut) && !pthread_equal(pthread_self(), gated->owner)) {
        atomic_store(&gated->holding, true);
        sched_yield();
    }
    return malloc(bytes);
}

static void release_block(void *block, size_t bytes, void *context) {
    (void)bytes;
    (void)context;
    free(block);
}

// The hooks outlive a test that fails, so their context is static.
static gated_engine *make_gated_engine(void) {
    static gated_engine gated;
    gw_engine_options options = test_engine_options();
    options.threads = 1;
    options.allocate = allocate_past_gate;
    options.release = release_block;
    options.context = &gated;
    gated.owner = pthread_self();
    atomic_store(&gated.shut, false);
    expect_ok(gw_engine_create(&options, &gated.engine));
    return &gated;
}

// Returns a job that has started, and cannot end until the gate opens. With no threads, jobs wait
// until one is polled.
static gw_job *hold_the_thread(gated_engine *gated, test_board *board) {
    const gw_query query = query_across(board, NULL);
    gw_job *job;
    atomic_store(&gated->holding, false);
    atomic_store(&gated->shut, true);
    expect_ok(gw_submit_path(board->map, &query, &job));
    while (HAS_THREADS && !atomic_load(&gated->holding) && !gw_job_poll(job))
        sched_yield();
    ck_assert(!HAS_THREADS || !gw_job_poll(job));
    return job;
}

static void expect_path(gw_job *job, const test_board *board, const gw_query *query) {
    gw_path *path;
    expect_ok(gw_job_take_path(job, &path));
    gw_job_free(job);
    expect_no_fault(judge_path(board, query, path));
    gw_path_free(path);
}

START_TEST(each_kind_of_job_gives_the_right_result) {
    test_board board = board_for(_i, 40, 34, 7);
    gw_query query = board_query(&board, strategy_at(_i)->name);
    query.flags = GW_WAYPOINTS;
    gw_pair *pairs = board_pairs(&board, 6);
    gw_job *jobs[3];
    expect_ok(gw_submit_path(board.map, &query, &jobs[0]));
    expect_ok(gw_submit_batch(board.map, &query, pairs, 6, &jobs[1]));
    gw_status status = gw_submit_field(board.map, &query, &jobs[2]);
    while (!gw_job_poll(jobs[0]))
        sched_yield();
    expect_path(jobs[0], &board, &query);

    gw_batch *batch;
    expect_ok(gw_job_wait(jobs[1]));
    ck_assert(gw_job_poll(jobs[1]));
    expect_ok(gw_job_take_batch(jobs[1], &batch));
    expect_no_fault(judge_batch(&board, &query, pairs, 6, batch));

    gw_field *field = NULL;
    status = status == GW_OK ? gw_job_take_field(jobs[2], &field) : status;
    expect_no_fault(judge_status(&board, &query, true, status));
    expect_no_fault(field ? judge_field(&board, &query, field) : NULL);
    gw_job_free(jobs[1]);
    gw_job_free(jobs[2]);
    gw_batch_free(batch);
    gw_field_free(field);
    free(pairs);
    board_free(&board);
}
END_TEST

START_TEST(jobs_see_the_map_as_submitted) {
    enum { JOBS = 12 };
    test_board board = board_for(_i, 34, 30, 4);
    test_board snapshots[JOBS];
    gw_query queries[JOBS];
    gw_job *jobs[JOBS];
    for (int i = 0; i < JOBS; i++) {
        snapshots[i] = board_snapshot(&board);
        queries[i] = board_query(&board, strategy_at(_i)->name);
        expect_ok(gw_submit_path(board.map, &queries[i], &jobs[i]));
        for (int edits = 0; edits < 6; edits++)
            board_edit(&board);
    }
    board_free(&board);
    for (int i = 0; i < JOBS; i++) {
        expect_path(jobs[i], &snapshots[i], &queries[i]);
        board_free(&snapshots[i]);
    }
}
END_TEST

// Whether the job wins the race or not, it must end, and leave its strategy fit for more.
START_TEST(a_running_job_can_be_cancelled) {
    test_board board = board_serpentine(test_engine(), 201, 1);
    const gw_query query = query_across(&board, strategy_at(_i)->name);
    const gw_query brief = query_between(query.strategy, (gw_point){195, 0}, (gw_point){195, 2});
    const gw_pair pairs[] = {{query.start, query.goal}, {query.goal, query.start}};
    gw_job *jobs[2];
    expect_ok(gw_submit_path(board.map, &query, &jobs[0]));
    expect_ok(gw_submit_batch(board.map, &query, pairs, COUNT_OF(pairs), &jobs[1]));
    expect_no_fault(trial_path(&board, &brief));
    gw_job_cancel(jobs[0]);
    gw_job_cancel(jobs[1]);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        const gw_status status = gw_job_wait(jobs[i]);
        ck_assert(status == GW_OK || status == GW_CANCELLED);
        gw_job_free(jobs[i]);
    }
    expect_no_fault(trial_path(&board, &brief));
    board_free(&board);
}
END_TEST

START_TEST(waiting_jobs_keep_their_arguments_and_their_order) {
    gated_engine *gated = make_gated_engine();
    test_board board = board_drawn(gated->engine, "....\n....\n");
    test_board before = board_snapshot(&board);
    gw_job *holder = hold_the_thread(gated, &board);

    char name[] = "sequential";
    gw_point goal = {3, 0};
    gw_pair pair = {{0, 1}, {2, 1}};
    gw_query query = query_across(&board, name);
    gw_job *batch_job, *doomed, *last;
    expect_ok(gw_submit_batch(board.map, &query, &pair, 1, &batch_job));
    expect_ok(gw_submit_field(board.map, &query, &doomed));
    query.goals = &goal;
    query.goal_count = 1;
    expect_ok(gw_submit_path(board.map, &query, &last));
    name[0] = '?';
    goal = pair.goal = (gw_point){0, 0};
    board_fill(&board, (gw_rect){1, 0, 1, 2}, 0);
    gw_job_cancel(doomed);
    gw_job_free(holder);
    ck_assert(!HAS_THREADS || (!gw_job_poll(batch_job) && !gw_job_poll(last)));
    atomic_store(&gated->shut, false);

    const gw_query meant = query_between("sequential", (gw_point){0, 0}, (gw_point){3, 0});
    expect_path(last, &before, &meant);
    ck_assert(gw_job_poll(batch_job) && gw_job_poll(doomed));
    gw_batch *batch;
    gw_field *field;
    expect_ok(gw_job_take_batch(batch_job, &batch));
    ck_assert(batch->costs[0] == 2 && batch->report->map_version == 1);
    expect_status(gw_job_take_field(doomed, &field), GW_CANCELLED, "cancelled");
    ck_assert_ptr_null(field);
    gw_batch_free(batch);
    gw_job_free(batch_job);
    gw_job_free(doomed);
    board_free(&before);
    board_free(&board);
    gw_engine_destroy(gated->engine);
}
END_TEST

START_TEST(a_result_is_taken_once_and_as_its_kind) {
    test_board board = board_drawn(test_engine(), "..\n");
    const gw_query query = query_across(&board, NULL);
    gw_job *job;
    gw_path *path, *again;
    gw_field *field;
    expect_ok(gw_submit_path(board.map, &query, &job));
    expect_status(gw_job_take_field(job, &field), GW_BAD_ARGUMENT, "field");
    expect_ok(gw_job_wait(job));
    gw_job_cancel(job); // Too late to matter.
    expect_ok(gw_job_take_path(job, &path));
    expect_status(gw_job_take_path(job, &again), GW_BAD_ARGUMENT, "taken");
    ck_assert(path->cost == 1 && !again && !field);
    gw_job_free(job);
    gw_path_free(path);
    board_free(&board);
}
END_TEST

START_TEST(a_failure_brings_its_message_to_the_waiter) {
    test_board board = board_drawn(test_engine(), ".5\n");
    const gw_query query = query_across(&board, "corners-cpu");
    gw_job *job;
    gw_status status = gw_submit_path(board.map, &query, &job);
    status = status == GW_OK ? gw_job_wait(job) : status;
    expect_status(status, GW_UNSUPPORTED, "corners-cpu");
    gw_job_free(job);
    board_free(&board);
}
END_TEST

START_TEST(an_engine_can_be_destroyed_with_jobs_in_flight) {
    enum { JOBS = 24 };
    gw_engine_options options = test_engine_options();
    options.threads = 3;
    options.max_launch_ms = 1;
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    test_board board = board_serpentine(engine, 151, 1);
    gw_query queries[JOBS];
    gw_job *jobs[JOBS];
    for (int i = 0; i < JOBS; i++) {
        queries[i] = query_across(&board, strategy_at(i % strategy_count())->name);
        expect_ok(gw_submit_path(board.map, &queries[i], &jobs[i]));
    }
    sched_yield();
    gw_engine_destroy(engine);
    for (int i = 0; i < JOBS; i++) {
        ck_assert(gw_job_poll(jobs[i]));
        if (gw_job_wait(jobs[i]) == GW_CANCELLED)
            gw_job_free(jobs[i]);
        else
            expect_path(jobs[i], &board, &queries[i]);
    }
    // The map stays valid.
    const gw_query query = board_query(&board, NULL);
    expect_no_fault(trial_batch(&board, &query, 3));
    board_free(&board);
}
END_TEST

// Windows has no forks, and ThreadSanitizer lets no forked child start a thread.
#if defined(_WIN32) || defined(__SANITIZE_THREAD__) || defined(__EMSCRIPTEN__)
#define NO_FORKS
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define NO_FORKS
#endif
#endif

#ifndef NO_FORKS
// Whether a job, and any that the parent had begun, end with that status in a forked child.
static bool child_gets(gw_status wanted, gw_engine *engine, test_board *board, gw_job *begun) {
    const gw_query query = query_across(board, NULL);
    const pid_t child = fork();
    if (child == 0) {
        gw_job *job = NULL;
        gw_field *field = NULL;
        alarm(60);
        const bool right = gw_submit_path(board->map, &query, &job) == wanted &&
                           gw_job_wait(job ? job : begun) == wanted &&
                           gw_build_field(board->map, &query, &field) == wanted &&
                           (wanted == GW_OK || strstr(gw_error_message(), "forked"));
        gw_map_destroy(board->map);
        gw_engine_destroy(engine);
        _exit(!right);
    }
    int ending = -1;
    return waitpid(child, &ending, 0) == child && ending == 0;
}
#endif

START_TEST(a_forked_child_works_or_is_told_why_it_cannot) {
#ifndef NO_FORKS
    gated_engine *gated = make_gated_engine();
    test_board board = board_loaded(gated->engine, "scatter:40");
    gw_job *job = hold_the_thread(gated, &board);
    ck_assert(child_gets(GW_UNSUPPORTED, gated->engine, &board, job));
    atomic_store(&gated->shut, false);
    expect_ok(gw_job_wait(job));
    gw_job_free(job);
    board_free(&board);
    gw_engine_destroy(gated->engine);

    gw_engine *engine = NULL;
    gw_engine_options options = test_engine_options();
    options.threads = 3;
    options.device = GW_DEVICE_CPU;
    expect_ok(gw_engine_create(&options, &engine));
    board = board_loaded(engine, "terrain:1024");
    ck_assert(child_gets(GW_OK, engine, &board, NULL));
    board_free(&board);
    gw_engine_destroy(engine);
#endif
}
END_TEST

Suite *jobs_suite(void) {
    return make_suite("jobs",
                      TESTS(waiting_jobs_keep_their_arguments_and_their_order,
                            a_result_is_taken_once_and_as_its_kind,
                            a_failure_brings_its_message_to_the_waiter,
                            an_engine_can_be_destroyed_with_jobs_in_flight,
                            a_forked_child_works_or_is_told_why_it_cannot),
                      TESTS(each_kind_of_job_gives_the_right_result, jobs_see_the_map_as_submitted,
                            a_running_job_can_be_cancelled));
}

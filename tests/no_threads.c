// test-no-threads: an engine with GW_NO_THREADS. The linker's --wrap gives it a clock that moves on
// with the work that the library counts and at each reading, so its slices end at the same places
// on every machine, and at very many.
#include "harness.h"

#include "engine/core/base.h"
#include "engine/platform/threads.h"

#include <stdlib.h>

enum { CELLS_PER_MS = 655360, CELLS_PER_CLOCK_READING = CELLS_PER_MS / 20 };

double __wrap_gwi_now_ms(void);
bool __real_gwi_thread_start(gwi_thread *thread, void *(*run)(void *argument), void *argument);
bool __wrap_gwi_thread_start(gwi_thread *thread, void *(*run)(void *argument), void *argument);

static _Thread_local uint64_t clock_readings;
static int threads_started;

static double time_taken(void) {
    return (double)(gwi_cells_passed + clock_readings * CELLS_PER_CLOCK_READING) / CELLS_PER_MS;
}

double __wrap_gwi_now_ms(void) {
    clock_readings++;
    return time_taken();
}

bool __wrap_gwi_thread_start(gwi_thread *thread, void *(*run)(void *argument), void *argument) {
    threads_started++;
    return __real_gwi_thread_start(thread, run, argument);
}

static gw_engine *engine;
static size_t bytes_held;
static int graphs, tables, landmark_sets; // The builds that the log has told of.

static void *allocate(size_t bytes, void *context) {
    (void)context;
    bytes_held += bytes;
    return malloc(bytes);
}

static void release(void *block, size_t bytes, void *context) {
    (void)context;
    bytes_held -= bytes;
    free(block);
}

static void hear(gw_log_level level, const char *message, void *context) {
    (void)level, (void)context;
    graphs += strstr(message, "built the graph") != NULL;
    tables += strstr(message, "built the table") || strstr(message, "built the hierarchy");
    landmark_sets += strstr(message, " landmarks in ") != NULL;
}

static test_board start(const char *source) {
    gw_engine_options options = test_engine_options();
    options.threads = GW_NO_THREADS;
    options.allocate = allocate;
    options.release = release;
    options.log = hear;
    graphs = tables = landmark_sets = threads_started = 0;
    bytes_held = 0;
    expect_ok(gw_engine_create(&options, &engine));
    ck_assert_uint_eq(engine_info(engine).threads, 0);
    return board_loaded(engine, source);
}

static void stop(test_board *board) {
    board_free(board);
    gw_engine_destroy(engine);
    ck_assert_uint_eq(bytes_held, 0);
    ck_assert_int_eq(threads_started, 0);
}

// Polls the job until it ends, and returns how many polls that took. None may take over `most_ms`.
static int poll_to_end(gw_job *job, double most_ms) {
    for (int polls = 1;; polls++) {
        const double began = time_taken();
        const bool ended = gw_job_poll(job);
        ck_assert_double_le(time_taken() - began, most_ms);
        if (ended)
            return polls;
    }
}

enum { PATH, BATCH, FIELD, PREPARATION, KINDS };
enum { PAIRS = 24 };

static gw_job *submit(int kind, test_board *board, const gw_query *query, const gw_pair *pairs) {
    gw_job *job = NULL;
    expect_ok(kind == PATH    ? gw_submit_path(board->map, query, &job)
              : kind == BATCH ? gw_submit_batch(board->map, query, pairs, PAIRS, &job)
              : kind == FIELD ? gw_submit_field(board->map, query, &job)
                              : gw_submit_prepare(board->map, query, &job));
    return job;
}

// It frees the job.
static void judge(int kind, gw_job *job, const test_board *board, const gw_query *query,
                  const gw_pair *pairs) {
    gw_path *path = NULL;
    gw_batch *batch = NULL;
    gw_field *field = NULL;
    expect_ok(kind == PATH    ? gw_job_take_path(job, &path)
              : kind == BATCH ? gw_job_take_batch(job, &batch)
              : kind == FIELD ? gw_job_take_field(job, &field)
                              : gw_job_wait(job));
    expect_no_fault(path    ? judge_path(board, query, path)
                    : batch ? judge_batch(board, query, pairs, PAIRS, batch)
                    : field ? judge_field(board, query, field)
                            : NULL);
    gw_path_free(path);
    gw_batch_free(batch);
    gw_field_free(field);
    gw_job_free(job);
}

START_TEST(jobs_are_right_though_the_map_changes_between_their_slices) {
    static const char *const sources[] = {"terrain:100", "rooms:100", "maze:61"};
    static const char *const strategies[] = {NULL, "sequential", "tiles-cpu"};
    for (size_t source = 0; source < COUNT_OF(sources); source++) {
        test_board board = start(sources[source]);
        for (int trial = 0; trial < 36; trial++) {
            const int kind = trial % KINDS;
            gw_point goals[BOARD_GOALS];
            gw_query query = board_query(&board, strategies[trial % 3]);
            board_vary(&board, &query, kind == BATCH ? NULL : goals);
            gw_pair *pairs = board_pairs(&board, PAIRS);
            test_board before = board_snapshot(&board);
            gw_job *job = submit(kind, &board, &query, pairs);
            for (int polls = 0; polls < 3 && !gw_job_poll(job); polls++) {
                board_edit(&board);
                const gw_query other = board_query(&board, NULL);
                expect_no_fault(trial_path(&board, &other));
            }
            judge(kind, job, &before, &query, pairs);
            board_free(&before);
            free(pairs);
        }
        stop(&board);
    }
}
END_TEST

START_TEST(a_long_job_takes_many_short_polls) {
    for (int kind = 0; kind < KINDS; kind++) {
        test_board board = start("terrain:512");
        gw_query query = query_across(&board, "tiles-cpu");
        query.moves = GW_MOVES_ALL; // So that the job must make a layer too.
        gw_pair pairs[PAIRS];
        for (int i = 0; i < PAIRS; i++)
            pairs[i] = (gw_pair){{8, 8}, {150 + i, 150}};
        gw_job *job = submit(kind, &board, &query, pairs);
        ck_assert_int_ge(poll_to_end(job, 3), 4);
        judge(kind, job, &board, &query, pairs);
        stop(&board);
    }
}
END_TEST

START_TEST(an_update_that_builds_again_takes_many_polls) {
    test_board board = start("terrain:512");
    const gw_query query = query_across(&board, "tiles-cpu");
    gw_field *field = NULL;
    expect_ok(gw_build_field(board.map, &query, &field));
    for (int large = 0; large < 2; large++) {
        const int side = large ? 450 : 3;
        gw_job *job = NULL;
        board_fill(&board, (gw_rect){20, 20, side, side}, 2);
        expect_ok(gw_submit_update(board.map, &field, &job));
        const int polls = poll_to_end(job, 3);
        ck_assert(!large || polls >= 4);
        expect_ok(gw_job_take_field(job, &field));
        expect_no_fault(judge_field(&board, &query, field));
        gw_job_free(job);
    }
    gw_field_free(field);
    stop(&board);
}
END_TEST

// One of these maps has a full table, and the other a hierarchy.
START_TEST(an_index_of_corners_is_the_same_in_slices) {
    static const char *const sources[] = {"rooms:128", "scatter:150"};
    for (size_t source = 0; source < COUNT_OF(sources); source++) {
        size_t bytes[2];
        for (int sliced = 0; sliced < 2; sliced++) {
            test_board board = start(sources[source]);
            gw_query query = board_query(&board, "corners-cpu");
            if (sliced) {
                gw_job *job = submit(PREPARATION, &board, &query, NULL);
                ck_assert_int_ge(poll_to_end(job, 3), 100);
                judge(PREPARATION, job, &board, &query, NULL);
                ck_assert(graphs == 1 && tables == 1);
            }
            expect_ok(gw_map_prepare(board.map, &query, &bytes[sliced]));
            ck_assert(graphs == 1 && tables == 1);
            expect_no_fault(trial_batch(&board, &query, 40));
            stop(&board);
        }
        ck_assert_uint_eq(bytes[0], bytes[1]);
    }
}
END_TEST

// What a preparation leaves half made is finished by a blocking call, or discarded by an edit.
START_TEST(a_job_can_be_dropped_after_any_slice) {
    for (int kind = 0; kind < KINDS; kind++) {
        bool ended = false;
        for (int polls = 0, trial = 0; !ended; polls += polls / 2 + 1, trial++) {
            test_board board = start("rooms:96");
            const gw_query query = query_across(&board, NULL);
            gw_pair *pairs = board_pairs(&board, PAIRS);
            gw_job *job = submit(kind, &board, &query, pairs);
            for (int i = 0; i < polls; i++)
                ended = gw_job_poll(job);
            gw_job_cancel(job);
            if (trial % 2 && !ended)
                expect_status(gw_job_wait(job), GW_CANCELLED, "cancelled");
            gw_job_free(job);
            if (trial % 3 == 1)
                board_edit(&board);
            if (trial % 3 != 2)
                expect_ok(gw_map_prepare(board.map, &query, NULL));
            expect_no_fault(trial_pairs(&board, &query, pairs, PAIRS));
            free(pairs);
            stop(&board);
        }
    }
}
END_TEST

START_TEST(auto_builds_indexes_between_queries_or_polls) {
    for (int trial = 0; trial < 4; trial++) {
        const bool by_jobs = trial % 2, weighted = trial / 2;
        test_board board = start(weighted ? "terrain:256" : "rooms:256");
        const gw_query query = query_across(&board, NULL);
        for (int i = 0; i < 5000 && !(weighted ? landmark_sets : graphs); i++) {
            gw_path *path = NULL;
            gw_job *job = by_jobs ? submit(PATH, &board, &query, NULL) : NULL;
            if (job)
                (void)poll_to_end(job, 4);
            else
                expect_ok(gw_find_path(board.map, &query, &path));
            gw_job_free(job);
            gw_path_free(path);
        }
        ck_assert_int_eq(weighted ? landmark_sets : graphs, 1);
        expect_no_fault(trial_path(&board, &query));
        stop(&board);
    }
}
END_TEST

START_TEST(an_urgent_job_overtakes_one_that_has_begun) {
    test_board board = start("terrain:256");
    gw_query query = query_across(&board, NULL);
    gw_job *first = submit(PREPARATION, &board, &query, NULL);
    ck_assert(!gw_job_poll(first));
    gw_job *second = submit(PATH, &board, &query, NULL);
    query.priority = GW_PRIORITY_HIGH;
    judge(FIELD, submit(FIELD, &board, &query, NULL), &board, &query, NULL);
    ck_assert(gw_job_progress(first) < 1 && gw_job_progress(second) < 1);
    judge(PATH, second, &board, &query, NULL);
    ck_assert(gw_job_progress(first) == 1);
    gw_job_free(first);
    stop(&board);
}
END_TEST

START_TEST(destroying_the_engine_ends_its_jobs) {
    test_board board = start("terrain:256");
    const gw_query query = query_across(&board, NULL);
    gw_job *jobs[] = {submit(PREPARATION, &board, &query, NULL),
                      submit(FIELD, &board, &query, NULL)};
    ck_assert(!gw_job_poll(jobs[1]));
    gw_engine_destroy(engine);
    engine = NULL;
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        expect_status(gw_job_wait(jobs[i]), GW_CANCELLED, "cancelled");
        gw_job_free(jobs[i]);
    }
    expect_no_fault(trial_path(&board, &query));
    stop(&board);
}
END_TEST

static Suite *slices_suite(void) {
    return make_suite(
        "slices",
        TESTS(jobs_are_right_though_the_map_changes_between_their_slices,
              a_long_job_takes_many_short_polls, an_update_that_builds_again_takes_many_polls,
              an_index_of_corners_is_the_same_in_slices, a_job_can_be_dropped_after_any_slice,
              auto_builds_indexes_between_queries_or_polls,
              an_urgent_job_overtakes_one_that_has_begun, destroying_the_engine_ends_its_jobs),
        NULL);
}

int main(int argc, char **argv) {
    static suite_maker *const suites[] = {slices_suite};
    return run_suites(argc, argv, suites, COUNT_OF(suites));
}

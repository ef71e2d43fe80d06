// test-threads: eight threads query one map while another edits it. Each answer must be right for
// the version that it reports. This is the program to run under ThreadSanitizer.
#include "harness.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { READERS = 8, VERSIONS = 240, PAIRS = 4 };

// The edits are rehearsed beforehand, so that judging an answer needs no lock, which could hide a
// race in the library.
typedef struct shared_map {
    gw_map *map;
    test_board versions[VERSIONS]; // Version v is versions[v - 1].
    atomic_int answers;
    atomic_bool finished;
} shared_map;

typedef struct map_reader {
    pthread_t thread;
    shared_map *shared;
    test_board dice;
    char fault[1024];
} map_reader;

typedef struct any_result {
    gw_path *path;
    gw_batch *batch;
    gw_field *field;
} any_result;

typedef enum call_kind {
    PATH,
    PATH_JOB,
    STEPS,
    BATCH,
    BATCH_JOB,
    FIELD,
    FIELD_JOB,
    KINDS
} call_kind;

static gw_status search_in_two_steps(gw_map *map, const gw_query *query, gw_path **path) {
    gw_search *search;
    bool done;
    gw_status status = gw_search_begin(map, query, &search);
    status = status == GW_OK ? gw_search_advance(search, 3, 0, &done) : status;
    status = status == GW_OK ? gw_search_finish(search, path) : status;
    gw_search_free(search);
    return status;
}

static gw_status call(call_kind kind, gw_map *map, const gw_query *query, const gw_pair *pairs,
                      any_result *result) {
    gw_job *job = NULL;
    gw_status status;
    switch (kind) {
    case PATH:
        return gw_find_path(map, query, &result->path);
    case STEPS:
        return search_in_two_steps(map, query, &result->path);
    case BATCH:
        return gw_find_paths(map, query, pairs, PAIRS, &result->batch);
    case FIELD:
        return gw_build_field(map, query, &result->field);
    case PATH_JOB:
        status = gw_submit_path(map, query, &job);
        status = status == GW_OK ? gw_job_take_path(job, &result->path) : status;
        break;
    case BATCH_JOB:
        status = gw_submit_batch(map, query, pairs, PAIRS, &job);
        status = status == GW_OK ? gw_job_take_batch(job, &result->batch) : status;
        break;
    default:
        status = gw_submit_field(map, query, &job);
        status = status == GW_OK ? gw_job_take_field(job, &result->field) : status;
    }
    gw_job_free(job);
    return status;
}

static const char *judge(const shared_map *shared, const gw_query *query, const gw_pair *pairs,
                         const any_result *result, uint64_t earliest) {
    const gw_report *report = result->path    ? result->path->report
                              : result->batch ? result->batch->report
                                              : result->field->report;
    if (report->map_version < earliest || report->map_version > gw_map_version(shared->map))
        return "an answer is for a version that the map did not have during the call";
    const test_board *board = &shared->versions[report->map_version - 1];
    if (result->path)
        return judge_path(board, query, result->path);
    return result->batch ? judge_batch(board, query, pairs, PAIRS, result->batch)
                         : judge_field(board, query, result->field);
}

// These calls report no version, but they build the caches that the queries read.
static gw_status stir_caches(map_reader *reader, const gw_query *query) {
    gw_map *map = reader->shared->map;
    gw_query any_strategy = *query;
    any_strategy.strategy = NULL;
    bool reachable;
    switch (board_roll(&reader->dice, 24)) {
    case 0:
        return gw_map_prepare(map, &any_strategy, NULL);
    case 1:
    case 2:
        return gw_map_reachable(map, query, query->start, query->goal, &reachable);
    default:
        return GW_OK;
    }
}

static const char *ask_once(map_reader *reader) {
    test_board *dice = &reader->dice;
    gw_query query = board_query(dice, strategy_at(board_roll(dice, strategy_count()))->name);
    board_vary(dice, &query, NULL);
    const call_kind kind = (call_kind)board_roll(dice, KINDS);
    gw_pair *pairs = board_pairs(dice, PAIRS);
    const uint64_t earliest = gw_map_version(reader->shared->map);
    any_result result = {0};
    gw_status status = stir_caches(reader, &query);
    status = status == GW_OK ? call(kind, reader->shared->map, &query, pairs, &result) : status;
    const char *fault = status == GW_OK ? judge(reader->shared, &query, pairs, &result, earliest)
                                        : judge_status(dice, &query, kind >= FIELD, status);
    gw_path_free(result.path);
    gw_batch_free(result.batch);
    gw_field_free(result.field);
    free(pairs);
    return fault;
}

static void *read_until_finished(void *context) {
    map_reader *reader = context;
    while (!atomic_load(&reader->shared->finished)) {
        const char *fault = ask_once(reader);
        if (fault) {
            (void)snprintf(reader->fault, sizeof reader->fault, "%s", fault);
            atomic_store(&reader->shared->finished, true);
        }
        atomic_fetch_add_explicit(&reader->shared->answers, 1, memory_order_relaxed);
    }
    return NULL;
}

static void rehearse_edits(shared_map *shared, uint64_t seed) {
    test_board board = board_random(test_engine(), 38, 34, 1, seed);
    expect_ok(gw_map_create(test_engine(), board.width, board.height, board.weights, &shared->map));
    for (uint64_t version = 1; version <= VERSIONS; version++) {
        shared->versions[version - 1] = board_snapshot(&board);
        while (gw_map_version(board.map) == version)
            board_edit(&board);
    }
    board_free(&board);
}

// Keeps pace with the readers, so that every version is queried.
static void edit_while_they_read(shared_map *shared) {
    for (int i = 1; i < VERSIONS && !atomic_load(&shared->finished); i++) {
        while (atomic_load_explicit(&shared->answers, memory_order_relaxed) < 5 * i &&
               !atomic_load(&shared->finished)) {
            sched_yield();
        }
        const test_board *next = &shared->versions[i];
        or_die(
            gw_map_edit(shared->map, (gw_rect){0, 0, next->width, next->height}, next->weights, 0));
        if (i % 50 == 0)
            gw_engine_trim(test_engine());
    }
    atomic_store(&shared->finished, true);
}

START_TEST(answers_are_right_for_their_version) {
    shared_map shared = {0};
    map_reader readers[READERS];
    rehearse_edits(&shared, 1);
    for (size_t i = 0; i < READERS; i++) {
        readers[i] = (map_reader){.shared = &shared, .dice = board_snapshot(&shared.versions[0])};
        readers[i].dice.dice += i;
        ck_assert_int_eq(pthread_create(&readers[i].thread, NULL, read_until_finished, &readers[i]),
                         0);
    }
    edit_while_they_read(&shared);
    const char *fault = NULL;
    for (size_t i = 0; i < READERS; i++) {
        pthread_join(readers[i].thread, NULL);
        fault = *readers[i].fault ? readers[i].fault : fault;
        board_free(&readers[i].dice);
    }
    expect_no_fault(fault);
    ck_assert_uint_eq(gw_map_version(shared.map), VERSIONS);
    gw_map_destroy(shared.map);
    for (size_t i = 0; i < VERSIONS; i++)
        board_free(&shared.versions[i]);
}
END_TEST

static void *fail_differently(void *unused) {
    gw_map *map;
    (void)gw_map_create(test_engine(), -7, 1, NULL, &map);
    return unused;
}

START_TEST(each_thread_has_its_own_message) {
    gw_map *map;
    pthread_t thread;
    const gw_status status = gw_map_create(test_engine(), -3, 1, NULL, &map);
    ck_assert_int_eq(pthread_create(&thread, NULL, fail_differently, NULL), 0);
    pthread_join(thread, NULL);
    expect_status(status, GW_BAD_ARGUMENT, "-3");
}
END_TEST

static Suite *threads_suite(void) {
    return make_suite("threads",
                      TESTS(answers_are_right_for_their_version, each_thread_has_its_own_message),
                      NULL);
}

int main(int argc, char **argv) {
    return run_suites(argc, argv, (suite_maker *const[]){threads_suite}, 1);
}

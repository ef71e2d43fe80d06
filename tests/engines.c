// The engine as a guest in someone's program: its table, its hooks, its budgets and its lifetime.
#include "suites.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct ledger {
    atomic_size_t bytes, blocks, messages, index_messages;
    atomic_size_t most_bytes; // 0 for no limit.
} ledger;

// The memory comes dirty, as a game's own allocator would give it.
static void *count_allocation(size_t bytes, void *context) {
    ledger *books = context;
    if (books->most_bytes && books->bytes + bytes > books->most_bytes)
        return NULL;
    books->bytes += bytes;
    books->blocks++;
    return memset(reference_allocate(bytes, 1), 0xA5, bytes);
}

static void count_release(void *block, size_t bytes, void *context) {
    ledger *books = context;
    books->bytes -= bytes;
    books->blocks--;
    free(block);
}

static void count_message(gw_log_level level, const char *message, void *context) {
    ledger *books = context;
    books->messages += level == GW_LOG_INFO && *message;
    books->index_messages += strstr(message, "corner") != NULL;
}

static gw_engine *make_engine(gw_engine_options options) {
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    return engine;
}

static gw_engine *make_hooked_engine(ledger *books) {
    gw_engine_options options = test_engine_options();
    options.allocate = count_allocation;
    options.release = count_release;
    options.log = count_message;
    options.context = books;
    return make_engine(options);
}

static void try_every_strategy(gw_engine *engine, int count) {
    for (int i = 0; i < strategy_count(); i++) {
        test_board board = board_random(engine, 40, 35, 1, (uint64_t)i);
        expect_no_fault(trial_mixture(&board, strategy_at(i)->name, trials_for(i, count), NULL));
        board_free(&board);
    }
}

START_TEST(the_table_lists_every_strategy) {
    static const char *const names[] = {
        "sequential",           "device-function", "neighbour-lists", "single-kernel", "streams",
        "kernel-per-neighbour", "tiles",           "corners",         "corners-cpu",   "auto"};
    size_t found = 0;
    const gw_strategy_info *strategy = NULL;
    for (size_t i = 0; gw_engine_strategy(test_engine(), i); i++) {
        strategy = gw_engine_strategy(test_engine(), i);
        ck_assert(strategy->summary && *strategy->summary);
        // These hold in a build without CUDA too.
        if (strcmp(strategy->name, "streams") == 0)
            ck_assert(strategy->builds_fields && strategy->uses_waves);
        if (strcmp(strategy->name, "tiles") == 0)
            ck_assert(strategy->builds_fields && !strategy->uses_waves);
        found += found < COUNT_OF(names) && strcmp(strategy->name, names[found]) == 0;
    }
    ck_assert_uint_eq(found, COUNT_OF(names));
    ck_assert(strategy && strcmp(strategy->name, "auto") == 0);
    ck_assert_ptr_null(gw_engine_strategy(test_engine(), SIZE_MAX));
}
END_TEST

START_TEST(the_engine_describes_its_device) {
    const gw_engine_info info = engine_info(test_engine());
    ck_assert_int_eq(strcmp(info.device, "cpu") != 0, testing_gpu());
    ck_assert_int_eq(info.no_gpu_reason == NULL, testing_gpu());
    ck_assert_int_eq(info.gpu_index, testing_gpu() ? 0 : -1);
    ck_assert_int_eq(info.driver_version > 0, testing_gpu());
    ck_assert((info.threads > 0) == HAS_THREADS && info.host_bytes > 0);
    ck_assert_uint_le(info.device_bytes, info.memory_budget);
}
END_TEST

START_TEST(a_gpu_strategy_never_runs_on_the_cpu) {
    gw_engine *engine = make_cpu_engine(0);
    test_board board = board_drawn(engine, "..\n");
    for (size_t i = 0; gw_engine_strategy(engine, i); i++) {
        const gw_strategy_info *strategy = gw_engine_strategy(engine, i);
        const gw_status status = strategy->needs_gpu ? GW_NO_DEVICE : GW_OK;
        const gw_query query = query_across(&board, strategy->name);
        gw_path *path;
        expect_status(gw_map_supports(board.map, &query), status, strategy->name);
        expect_status(gw_find_path(board.map, &query, &path), status, strategy->name);
        gw_path_free(path);
    }
    board_free(&board);
    gw_engine_destroy(engine);
}
END_TEST

START_TEST(a_missing_gpu_is_an_error_only_if_demanded) {
    gw_engine_options options = gw_default_engine_options();
    options.gpu_index = 999;
    gw_engine *engine = make_engine(options);
    ck_assert_str_eq(engine_info(engine).device, "cpu");
    ck_assert_ptr_nonnull(engine_info(engine).no_gpu_reason);
    gw_engine_destroy(engine);
    options.device = GW_DEVICE_GPU;
    expect_status(gw_engine_create(&options, &engine), GW_NO_DEVICE, "GPU");
    ck_assert_ptr_null(engine);
}
END_TEST

START_TEST(the_hooks_see_all_memory_come_and_go) {
    static ledger books;
    gw_engine *engine = make_hooked_engine(&books);
    ck_assert_uint_gt(books.messages, 0);
    try_every_strategy(engine, 40);
    const gw_engine_info before = engine_info(engine);
    ck_assert_uint_eq(before.host_bytes, books.bytes);
    gw_engine_trim(engine);
    const gw_engine_info after = engine_info(engine);
    ck_assert_uint_lt(after.host_bytes + after.device_bytes,
                      before.host_bytes + before.device_bytes);
    gw_engine_destroy(engine);
    ck_assert(books.bytes == 0 && books.blocks == 0);
}
END_TEST

START_TEST(memory_that_is_kept_for_reuse_makes_way) {
    static ledger books;
    gw_engine *engine = make_hooked_engine(&books);
    gw_map *map;
    expect_ok(gw_map_create(engine, 1000, 1000, NULL, &map));
    books.most_bytes = books.bytes;
    gw_map_destroy(map);
    expect_ok(gw_map_create(engine, 900, 900, NULL, &map));
    gw_map_destroy(map);
    gw_engine_destroy(engine);
}
END_TEST

START_TEST(results_outlive_their_map_and_engine) {
    static ledger books;
    gw_engine *engine = make_hooked_engine(&books);
    test_board board = board_loaded(engine, "rooms:40");
    test_board snapshot = board_snapshot(&board);
    gw_query query = query_across(&board, NULL);
    query.flags = GW_WAYPOINTS;
    const gw_pair pair = {query.start, query.goal};
    gw_path *path = find_path(&board, &query);
    gw_batch *batch = NULL;
    gw_field *field = NULL;
    expect_ok(gw_find_paths(board.map, &query, &pair, 1, &batch));
    expect_ok(gw_build_field(board.map, &query, &field));
    gw_engine_destroy(engine);
    board_free(&board);
    expect_no_fault(judge_path(&snapshot, &query, path));
    expect_no_fault(judge_batch(&snapshot, &query, &pair, 1, batch));
    expect_no_fault(judge_field(&snapshot, &query, field));
    gw_path_free(path);
    gw_batch_free(batch);
    gw_field_free(field);
    board_free(&snapshot);
    ck_assert(books.bytes == 0 && books.blocks == 0);
}
END_TEST

START_TEST(an_index_is_built_on_request_and_not_for_one_query) {
    static ledger books;
    gw_engine *engine = make_hooked_engine(&books);
    test_board board = board_loaded(engine, "rooms:200");
    const gw_query query = query_between(NULL, (gw_point){0, 0}, (gw_point){20, 20});
    size_t bytes;
    expect_ok(gw_map_prepare(board.map, &query, &bytes));
    const size_t built = books.index_messages;
    ck_assert(bytes > 0 && built > 0);
    board_fill(&board, (gw_rect){5, 5, 2, 2}, 0);
    expect_no_fault(trial_path(&board, &query));
    ck_assert_uint_eq(books.index_messages, built);
    board_free(&board);
    gw_engine_destroy(engine);
}
END_TEST

// The corner graph fits this budget, and the table of all its pairs does not.
START_TEST(tight_budgets_change_no_answer) {
    gw_engine_options options = test_engine_options();
    options.threads = 1;
    options.max_launch_ms = 0.01;
    options.memory_budget = (size_t)32 << 20;
    options.index_budget = (size_t)1 << 20;
    gw_engine *engine = make_engine(options);
    try_every_strategy(engine, 24);
    test_board board = board_loaded(engine, "scatter:96");
    for (int i = 0; i < strategy_count(); i++) {
        gw_query query = query_across(&board, strategy_at(i)->name);
        query.flags = GW_WAYPOINTS;
        size_t bytes;
        expect_ok(gw_map_prepare(board.map, &query, &bytes));
        ck_assert(!uses_corners(&query) || (bytes > 0 && bytes <= options.index_budget));
        expect_no_fault(trial_path(&board, &query));
        expect_no_fault(trial_batch(&board, &query, strategy_at(i)->uses_waves ? 2 : 100));
        ck_assert_uint_le(engine_info(engine).device_bytes, options.memory_budget);
    }
    ck_assert_uint_eq(engine_info(engine).threads, HAS_THREADS ? 1 : 0);
    board_free(&board);
    gw_engine_destroy(engine);
}
END_TEST

START_TEST(every_value_has_its_name) {
    char version[32];
    (void)snprintf(version, sizeof version, "%d.%d.%d", GW_VERSION_MAJOR, GW_VERSION_MINOR,
                   GW_VERSION_PATCH);
    ck_assert_str_eq(gw_version(), version);
    for (gw_status status = GW_OK; status <= GW_DEVICE_FAILED; status++)
        ck_assert_ptr_nonnull(gw_status_name(status));
    ck_assert_str_eq(gw_status_name(GW_OUT_OF_MEMORY), "out-of-memory");
    ck_assert_str_eq(gw_outcome_name(GW_START_BLOCKED), "start-blocked");
    ck_assert_str_eq(gw_moves_name(GW_MOVES_ONE_CORNER), "one-corner");
    ck_assert_str_eq(gw_moves_name(GW_MOVES_HEX_EVEN_COLUMNS), "hex-even-columns");
    ck_assert_str_eq(gw_outcome_name(GW_OUTSIDE_MAP), "outside-map");
    ck_assert_ptr_null(gw_outcome_name(GW_OUTSIDE_MAP + 1));
    ck_assert(!gw_status_name(GW_DEVICE_FAILED + 1) &&
              !gw_moves_name(GW_MOVES_HEX_EVEN_COLUMNS + 1));
}
END_TEST

Suite *engines_suite(void) {
    return make_suite(
        "engines",
        TESTS(the_table_lists_every_strategy, the_engine_describes_its_device,
              a_gpu_strategy_never_runs_on_the_cpu, a_missing_gpu_is_an_error_only_if_demanded,
              the_hooks_see_all_memory_come_and_go, results_outlive_their_map_and_engine,
              memory_that_is_kept_for_reuse_makes_way,
              an_index_is_built_on_request_and_not_for_one_query, tight_budgets_change_no_answer,
              every_value_has_its_name),
        NULL);
}

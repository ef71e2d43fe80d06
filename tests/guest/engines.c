// Two engines and a program's own kernels share one GPU, with no hang and no wrong answer on either
// side. Resident kernels that wait for each other's blocks would hang here.
#include "own_work.h"
#include "suites.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { GUESTS = 4 };

typedef struct guest_thread {
    pthread_t thread;
    gw_engine *engine;
    int first_strategy;
    atomic_bool done;
    char fault[1024];
} guest_thread;

// The map is large enough for a search to want much of the device.
static void *try_every_strategy(void *context) {
    guest_thread *guest = context;
    const char *fault = NULL;
    for (int i = 0; i < strategy_count() && !fault; i++) {
        const gw_strategy_info *strategy =
            strategy_at((guest->first_strategy + i) % strategy_count());
        const int32_t side = strategy->uses_waves ? 60 : 256;
        test_board board = board_random(guest->engine, side, side, 1, (uint64_t)i);
        const gw_query query = board_query(&board, strategy->name);
        fault = trial_path(&board, &query);
        fault = fault ? fault : trial_batch(&board, &query, strategy->uses_waves ? 1 : 8);
        fault = fault ? fault : trial_field(&board, &query);
        board_free(&board);
    }
    (void)snprintf(guest->fault, sizeof guest->fault, "%s", fault ? fault : "");
    atomic_store(&guest->done, true);
    return NULL;
}

START_TEST(two_engines_and_the_program_share_the_gpu) {
    gw_engine_options options = test_engine_options();
    options.max_launch_ms = 1;
    gw_engine *second;
    expect_no_fault(run_own_kernel(0));
    expect_ok(gw_engine_create(&options, &second));
    guest_thread guests[GUESTS];
    for (int i = 0; i < GUESTS; i++) {
        guests[i] =
            (guest_thread){.engine = i % 2 ? second : test_engine(), .first_strategy = i / 2 * 3};
        ck_assert_int_eq(pthread_create(&guests[i].thread, NULL, try_every_strategy, &guests[i]),
                         0);
    }
    const char *fault = NULL;
    unsigned kernels = 0;
    for (int i = 0; i < GUESTS; i++) {
        while (!atomic_load(&guests[i].done) && !fault)
            fault = run_own_kernel(++kernels);
        pthread_join(guests[i].thread, NULL);
        fault = *guests[i].fault ? guests[i].fault : fault;
    }
    expect_no_fault(fault);
    // Destroying an engine must leave the device as the program and the other engine need it.
    gw_engine_destroy(second);
    expect_no_fault(run_own_kernel(0));
    test_board board = board_for(0, 40, 40, 3);
    expect_no_fault(trial_rules(&board, strategy_at(0)->name, 4));
    board_free(&board);
}
END_TEST

START_TEST(an_engine_keeps_to_a_few_multiprocessors) {
    gw_engine_options options = test_engine_options();
    for (options.max_multiprocessors = 1; options.max_multiprocessors < 40;
         options.max_multiprocessors += 19) {
        gw_engine *engine = make_engine(options);
        ck_assert_uint_gt(engine_info(engine).multiprocessors, 0);
        ck_assert_uint_le(engine_info(engine).multiprocessors, options.max_multiprocessors);
        guest_thread guest = {.engine = engine};
        try_every_strategy(&guest);
        ck_assert_str_eq(guest.fault, "");
        gw_engine_destroy(engine);
    }
}

START_TEST(threads_share_an_engine_that_keeps_to_a_few_multiprocessors) {
    gw_engine_options options = game_options();
    options.max_multiprocessors = 24;
    gw_engine *engine = make_engine(options);
    guest_thread guests[2 * GUESTS];
    for (int i = 0; i < 2 * GUESTS; i++) {
        guests[i] = (guest_thread){.engine = engine, .first_strategy = i};
        ck_assert_int_eq(pthread_create(&guests[i].thread, NULL, try_every_strategy, &guests[i]),
                         0);
    }
    for (int i = 0; i < 2 * GUESTS; i++)
        pthread_join(guests[i].thread, NULL);
    for (int i = 0; i < 2 * GUESTS; i++)
        ck_assert_str_eq(guests[i].fault, "");
    gw_engine_destroy(engine);
}

enum { LATE_SIDE = 32 };

// Weights that were read too early would all be walls.
static void cross_open_ground(const void *weights, void *engine) {
    gw_stack stack = gw_default_stack();
    stack.engine = engine;
    stack.weights = weights;
    stack.width = stack.height = LATE_SIDE;
    stack.flags = GW_STACK_ON_DEVICE;
    gw_batch *batch = NULL;
    expect_ok(gw_stack_paths(&stack, NULL, &(gw_pair){{0, 0}, {LATE_SIDE - 1, 0}}, 1, &batch));
    ck_assert_double_eq(batch->costs[0], LATE_SIDE - 1);
    gw_batch_free(batch);
}

// The first call of each pair may be slowed by allocating, and so the second is the sharper test.
START_TEST(a_stack_waits_for_the_programs_legacy_stream) {
    gw_engine_options options = game_options();
    for (options.max_multiprocessors = 0; options.max_multiprocessors <= 24;
         options.max_multiprocessors += 24) {
        gw_engine *engine = make_engine(options);
        for (int i = 0; i < 2; i++)
            expect_no_fault(fill_late(LATE_SIDE * LATE_SIDE, cross_open_ground, engine));
        gw_engine_destroy(engine);
    }
}

Suite *engines_suite(void) {
    return make_suite("engines",
                      TESTS(two_engines_and_the_program_share_the_gpu,
                            an_engine_keeps_to_a_few_multiprocessors,
                            threads_share_an_engine_that_keeps_to_a_few_multiprocessors,
                            a_stack_waits_for_the_programs_legacy_stream),
                      NULL);
}

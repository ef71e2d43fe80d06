// test-soak: random queries with edits, over all strategies and on all cores. Every answer is
// judged, and memory must not grow. GRIDWAVE_SOAK_QUERIES sets how many, and GRIDWAVE_SOAK_SEED
// the seed of the first map.
#include "harness.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 10, MOST_THREADS = 16, TRIALS_PER_MAP = 25 };

typedef struct soak_state {
    atomic_uint_fast64_t next_seed;
    atomic_size_t asked, faults;
    size_t target;
} soak_state;

static size_t setting(const char *name, size_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoul(text, NULL, 10) : otherwise;
}

// Mostly short, since a wave that the host launches takes tens of microseconds.
static int32_t random_side(test_board *dice) {
    return 1 + board_roll(dice, board_roll(dice, 5) == 0 ? 70 : 20);
}

// The CPU's strategies take part on a GPU engine too, unless some were chosen.
static const char *strategy_for(test_board *dice) {
    if (getenv("GRIDWAVE_STRATEGIES") || !testing_gpu())
        return strategy_at(board_roll(dice, strategy_count()))->name;
    int32_t count = 0;
    while (gw_engine_strategy(test_engine(), (size_t)count))
        count++;
    return gw_engine_strategy(test_engine(), (size_t)board_roll(dice, count))->name;
}

static void soak_one_map(soak_state *soak, uint64_t seed) {
    static const uint8_t heaviest[] = {1, 4, 255};
    test_board dice = {.dice = seed * 0xD1342543DE82EF95U};
    const gw_query named = {.strategy = strategy_for(&dice)};
    const int32_t width = random_side(&dice);
    const int32_t height = random_side(&dice);
    test_board board = board_random(test_engine(), width, height,
                                    uses_corners(&named) ? 1 : heaviest[seed % 3], seed);
    size_t asked = 0;
    const char *fault = trial_mixture(&board, named.strategy, TRIALS_PER_MAP, &asked);
    if (fault) {
        printf("%s\n", fault);
        soak->faults++;
    }
    soak->asked += asked;
    board_free(&board);
}

static void *soak_until_target(void *context) {
    soak_state *soak = context;
    while (soak->asked < soak->target && soak->faults < 20)
        soak_one_map(soak, soak->next_seed++);
    return NULL;
}

static void soak_on_all_cores(soak_state *soak) {
    pthread_t threads[MOST_THREADS];
    const size_t cores = engine_info(test_engine()).threads;
    const size_t count = cores < MOST_THREADS ? cores : MOST_THREADS;
    for (size_t i = 0; i < count; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, soak_until_target, soak), 0);
    for (size_t i = 0; i < count; i++)
        pthread_join(threads[i], NULL);
}

static size_t bytes_held(void) {
    const gw_engine_info info = engine_info(test_engine());
    return info.host_bytes + info.pinned_bytes + info.device_bytes;
}

// Pools fill until they cover the busiest moment so far, so they get some room. Whatever a trim
// does not give back would be a leak, and gets none.
START_TEST(nothing_goes_wrong_and_nothing_grows) {
    const size_t queries = setting("GRIDWAVE_SOAK_QUERIES", 10000);
    soak_state soak = {.next_seed = setting("GRIDWAVE_SOAK_SEED", 0)};
    const time_t start = time(NULL);
    gw_engine_trim(test_engine());
    const size_t at_first = bytes_held();
    size_t half_way = 0;
    for (size_t round = 1; round <= ROUNDS; round++) {
        soak.target = queries * round / ROUNDS;
        soak_on_all_cores(&soak);
        const gw_engine_info info = engine_info(test_engine());
        printf("%7zu queries, %3.0f s: host %zu, pinned %zu, device %zu bytes\n",
               (size_t)soak.asked, difftime(time(NULL), start), info.host_bytes, info.pinned_bytes,
               info.device_bytes);
        ck_assert_uint_eq(soak.faults, 0);
        half_way = round == ROUNDS / 2 ? bytes_held() : half_way;
    }
    const size_t at_last = bytes_held();
    gw_engine_trim(test_engine());
    printf("Held after a trim: %zu bytes at first, %zu at last\n", at_first, bytes_held());
    ck_assert_uint_le(bytes_held(), at_first);
    ck_assert_uint_le(at_last, 2 * half_way + ((size_t)8 << 20));
}
END_TEST

static Suite *soak_suite(void) {
    return make_suite("soak", TESTS(nothing_goes_wrong_and_nothing_grows), NULL);
}

int main(int argc, char **argv) {
    return run_suites(argc, argv, (suite_maker *const[]){soak_suite}, 1);
}

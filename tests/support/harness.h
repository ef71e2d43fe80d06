// What the library's Check programs share. Each runs as `PROGRAM [cpu|gpu]`, in one process with
// one engine, since a forked child cannot use CUDA and starting it is slow. "cpu", the default,
// tests the CPU's strategies and "auto"; "gpu" tests the GPU's and "auto".
//
//     GRIDWAVE_REQUIRE_GPU=1       fail, and do not skip, when "gpu" finds none
//     GRIDWAVE_STRATEGIES=a,b      test only these strategies
//     CK_RUN_SUITE=NAME            run only this suite
#ifndef GRIDWAVE_HARNESS_H
#define GRIDWAVE_HARNESS_H

#include "trial.h"

#include <check.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// These call Check only on a failure: it writes to a file for every assertion that it sees.
#define expect_no_fault(call)                                                                      \
    do {                                                                                           \
        const char *fault_ = (call);                                                               \
        if (fault_) {                                                                              \
            ck_abort_msg("%s", fault_);                                                            \
        }                                                                                          \
    } while (0)

// A failure must also leave a message of one line that holds `words`.
#define expect_status(call, status, words) expect_no_fault(status_fault(call, status, words))
#define expect_ok(call) expect_status(call, GW_OK, "")
const char *status_fault(gw_status status, gw_status expected, const char *words);

// The shared engine, and options for making another on the same device.
gw_engine *test_engine(void);
gw_engine_options test_engine_options(void);
bool testing_gpu(void);

// WebAssembly may be built without them, and then no engine has any.
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
enum { HAS_THREADS = false };
#else
enum { HAS_THREADS = true };
#endif

// What an engine holds now.
gw_engine_info engine_info(gw_engine *engine);

// The strategies under test.
int strategy_count(void);
const gw_strategy_info *strategy_at(int index);

// Scales a number of trials to what the strategy can afford: waves that the host launches are slow.
int trials_for(int strategy, int count);

// A random board that the strategy can search: without weights if it uses corners.
test_board board_for(int strategy, int32_t width, int32_t height, uint64_t seed);

// The plain tests run once; the others run for each strategy under test, whose index is `_i`. Both
// lists end with null, and either may be null.
#define TESTS(...) ((const TTest *const[]){__VA_ARGS__, NULL})
Suite *make_suite(const char *name, const TTest *const *plain, const TTest *const *per_strategy);

// Says what was left out, and why.
void report_skip(const char *what, const char *reason);

// The exit code that tells CTest that a whole program was skipped.
enum { EXIT_SKIPPED = 77 };

// The whole of main(), given functions that make the suites.
typedef Suite *suite_maker(void);
int run_suites(int argc, char **argv, suite_maker *const *makers, size_t count);

#endif

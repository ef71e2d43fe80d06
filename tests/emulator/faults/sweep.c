#include "sweep.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_size_t host_bytes;
static atomic_llong until_refusal = -1; // Negative once the fault has struck, or is not armed.

static void *allocate(size_t bytes, void *context) {
    (void)context;
    if (atomic_fetch_sub(&until_refusal, 1) == 0)
        return NULL;
    atomic_fetch_add(&host_bytes, bytes);
    return malloc(bytes);
}

static void release(void *block, size_t bytes, void *context) {
    (void)context;
    atomic_fetch_sub(&host_bytes, bytes);
    free(block);
}

static void arm_host(uint64_t skipped) {
    atomic_store(&until_refusal, (long long)skipped);
}

static bool disarm_host(void) {
    return atomic_exchange(&until_refusal, -1) < 0;
}

const allocation_fault host_fault = {arm_host, disarm_host};

gw_engine_options counted_engine_options(void) {
    gw_engine_options options = test_engine_options();
    options.allocate = allocate;
    options.release = release;
    options.threads = 2;
    return options;
}

size_t counted_host_bytes(void) {
    return atomic_load(&host_bytes);
}

bool use_suits(const library_use *use, int strategy) {
    return (strategy_at(strategy)->builds_fields || !use->needs_fields) &&
           (strategy == 0 || !use->any_strategy_will_do);
}

void expect_no_fault_at(const char *use, const char *strategy, uint64_t skipped,
                        const char *fault) {
    if (fault)
        ck_abort_msg("%s by %s, with the fault after %llu calls: %s", use, strategy,
                     (unsigned long long)skipped, fault);
}

const char *out_of_memory_fault(gw_status status, bool struck) {
    return status_fault(status, struck && status != GW_OK ? GW_OUT_OF_MEMORY : GW_OK, "memory");
}

static bool try_use(gw_engine *engine, const char *strategy, const library_use *use,
                    const allocation_fault *fault, uint64_t skipped) {
    test_board board = use_board(engine, strategy);
    gw_engine_trim(engine);
    use_attempt attempt;
    attempt_begin(&attempt, &board, strategy);
    fault->arm(skipped);
    const gw_status status = use->run(&attempt);
    const bool struck = fault->disarm();
    expect_no_fault_at(use->name, strategy, skipped, out_of_memory_fault(status, struck));
    expect_no_fault_at(use->name, strategy, skipped, attempt_end(&attempt, status));
    if (struck)
        expect_no_fault_at(use->name, strategy, skipped, attempt_whole(use, &board, strategy));
    board_free(&board);
    return struck;
}

uint64_t sweep_uses(int strategy, const allocation_fault *fault) {
    const size_t bytes_before = counted_host_bytes();
    const gw_engine_options options = counted_engine_options();
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    uint64_t faults = 0;
    for (const library_use *use = library_uses; use->name; use++)
        for (uint64_t skipped = 0;
             use_suits(use, strategy) &&
             try_use(engine, strategy_at(strategy)->name, use, fault, skipped);
             skipped++)
            faults++;
    gw_engine_destroy(engine);
    ck_assert_uint_eq(counted_host_bytes(), bytes_before);
    return faults;
}

uint64_t sweep_engine_creation(const allocation_fault *fault) {
    const size_t bytes_before = counted_host_bytes();
    const gw_engine_options options = counted_engine_options();
    for (uint64_t skipped = 0;; skipped++) {
        gw_engine *engine;
        fault->arm(skipped);
        const gw_status status = gw_engine_create(&options, &engine);
        const bool struck = fault->disarm();
        const char *flaw = out_of_memory_fault(status, struck);
        if (!flaw && (status == GW_OK) != (engine != NULL))
            flaw = "the handle does not agree with the status";
        if (!flaw && engine) {
            const char *strategy = strategy_at(0)->name;
            test_board board = use_board(engine, strategy);
            flaw = attempt_whole(&library_uses[0], &board, strategy);
            board_free(&board);
        }
        gw_engine_destroy(engine);
        if (!flaw && counted_host_bytes() != bytes_before)
            flaw = "host memory leaked";
        expect_no_fault_at("creation", "the engine", skipped, flaw);
        if (!struck)
            return skipped;
    }
}

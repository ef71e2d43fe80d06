// The emulated device refuses each allocation in turn, and is lost at each driver call in turn.
#include "emulator.h"
#include "engine/auto/auto.h"
#include "engine/query/prepare.h"
#include "sweep.h"

// ---- The linker's --wrap gives this program two ways into the engine

// "auto" would never take so tiny a map to the device, so it is given this strategy where it fits.
static const char *favourite;
// Each loss needs a new engine, and warming one takes far longer than the use that is tried on it.
static bool cold_engines;

void __real_gwi_choose(gwi_choice *choice, gwi_setup *setup, const gwi_workload *workload);
void __wrap_gwi_choose(gwi_choice *choice, gwi_setup *setup, const gwi_workload *workload);
void __real_gwi_warm_kernels(gw_engine *engine);
void __wrap_gwi_warm_kernels(gw_engine *engine);

void __wrap_gwi_choose(gwi_choice *choice, gwi_setup *setup, const gwi_workload *workload) {
    __real_gwi_choose(choice, setup, workload);
    const gwi_strategy *strategy;
    if (favourite && !choice->named && !choice->fallback[0] &&
        gwi_find_strategy(setup->engine, favourite, &strategy) == GW_OK &&
        gwi_fits(setup, strategy) == GW_OK && (!workload->flood || strategy->info.builds_fields))
        setup->strategy = strategy;
}

void __wrap_gwi_warm_kernels(gw_engine *engine) {
    if (!cold_engines)
        __real_gwi_warm_kernels(engine);
}

// ---- Allocations

static bool disarm_device(void) {
    const bool struck = emulator_count().fault_struck;
    emulator_reset();
    return struck;
}

static const allocation_fault device_fault = {emulator_fail_allocation, disarm_device};

static bool is_auto(int strategy) {
    return !strategy_at(strategy)->needs_gpu;
}

START_TEST(making_an_engine_survives_each_refusal) {
    cold_engines = false;
    const size_t held = emulator_count().held;
    ck_assert_uint_gt(sweep_engine_creation(&device_fault), 0);
    ck_assert_uint_eq(emulator_count().held, held);
}

START_TEST(every_use_survives_each_refusal) {
    cold_engines = true;
    favourite = "tiles";
    const size_t held = emulator_count().held;
    ck_assert_uint_gt(sweep_uses(_i, &device_fault), 0);
    ck_assert_uint_eq(emulator_count().held, held);
}

// ---- Losses

// A loss that comes after the answer is in, as its stream is put away, need not be reported.
static const char *loss_fault(const use_attempt *attempt, gw_status status, bool struck,
                              bool named) {
    const gw_report *report = attempt_report(attempt);
    const bool fails = named && struck && status != GW_OK;
    const char *fault = status_fault(status, fails ? GW_DEVICE_LOST : GW_OK, "was lost");
    if (fault || !report)
        return fault;
    if (report->fallback && (named || !struck || !strstr(report->fallback, "was lost")))
        return "the report gives a wrong reason for falling back";
    if (report->fallback && strcmp(report->device, "cpu") != 0)
        return "the report of a fall back does not name the CPU";
    return NULL;
}

// From then on the engine says so, named strategies refuse, and "auto" and the CPU's go on.
static const char *aftermath_fault(gw_engine *engine, test_board *board, const char *strategy) {
    use_attempt attempt;
    attempt_begin(&attempt, board, strategy);
    const char *fault = status_fault(gw_find_path(board->map, &attempt.query, &attempt.path),
                                     GW_DEVICE_LOST, "was lost");
    if (fault)
        return fault;
    attempt.query.strategy = "auto";
    expect_ok(gw_find_path(board->map, &attempt.query, &attempt.path));
    const gw_engine_info info = engine_info(engine);
    if (!attempt.path->report->fallback || strcmp(attempt.path->report->device, "cpu") != 0)
        attempt.flaw = "after the loss, \"auto\" does not say that it fell back";
    else if (!info.no_gpu_reason || strcmp(info.device, "cpu") != 0)
        attempt.flaw = "after the loss, the engine still claims its device";
    fault = attempt_end(&attempt, GW_OK);
    return fault ? fault : attempt_whole(&library_uses[0], board, "sequential");
}

typedef struct loss_trial {
    const library_use *use;
    const char *strategy; // The one that runs on the device.
    bool named;
    uint64_t losses, falls_back;
} loss_trial;

static bool lose_device_during(loss_trial *trial, uint64_t skipped) {
    const size_t held = emulator_count().held;
    const gw_engine_options options = counted_engine_options();
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    test_board board = use_board(engine, trial->strategy);
    use_attempt attempt;
    attempt_begin(&attempt, &board, trial->named ? trial->strategy : "auto");

    emulator_lose_device(skipped);
    const gw_status status = trial->use->run(&attempt);
    const bool struck = emulator_count().fault_struck;
    const char *fault = loss_fault(&attempt, status, struck, trial->named);
    trial->losses += struck;
    trial->falls_back += attempt_report(&attempt) && attempt_report(&attempt)->fallback;
    fault = fault ? fault : attempt_end(&attempt, status);
    fault = fault || !struck ? fault : aftermath_fault(engine, &board, trial->strategy);

    board_free(&board);
    gw_engine_destroy(engine);
    emulator_reset();
    if (!fault && (counted_host_bytes() || emulator_count().held != held))
        fault = "memory, a queue or a graph leaked";
    expect_no_fault_at(trial->use->name, trial->strategy, skipped, fault);
    return struck;
}

// Wave after wave makes the same calls, by the hundred, so the later ones are only sampled.
static uint64_t stride_after(int strategy, uint64_t skipped) {
    return strategy_at(strategy)->uses_waves ? 1 + skipped / 6 : 1;
}

static loss_trial sweep_losses(int strategy, bool named) {
    cold_engines = true;
    favourite = strategy_at(strategy)->name;
    loss_trial trial = {.strategy = favourite, .named = named};
    for (trial.use = library_uses; trial.use->name; trial.use++)
        for (uint64_t skipped = 0;
             use_suits(trial.use, strategy) && lose_device_during(&trial, skipped);)
            skipped += stride_after(strategy, skipped);
    return trial;
}

START_TEST(a_named_strategy_reports_a_loss_at_any_call) {
    if (!is_auto(_i))
        ck_assert_uint_gt(sweep_losses(_i, true).losses, 0);
}

// "auto" never chooses the waves.
START_TEST(auto_goes_on_with_the_cpu_after_a_loss_at_any_call) {
    if (!is_auto(_i) && !strategy_at(_i)->uses_waves)
        ck_assert_uint_gt(sweep_losses(_i, false).falls_back, 0);
}

START_TEST(an_engine_whose_device_is_lost_as_it_starts_takes_the_cpu) {
    cold_engines = false;
    const size_t held = emulator_count().held;
    gw_engine_options options = counted_engine_options();
    options.device = GW_DEVICE_AUTO;
    bool struck = true;
    for (uint64_t skipped = 0; struck; skipped++) {
        gw_engine *engine;
        emulator_lose_device(skipped);
        expect_ok(gw_engine_create(&options, &engine));
        struck = disarm_device();
        ck_assert_str_eq(engine_info(engine).device, struck ? "cpu" : EMULATOR_NAME);
        gw_engine_destroy(engine);
        ck_assert(counted_host_bytes() == 0 && emulator_count().held == held);
    }
}

static Suite *refusals_suite(void) {
    return make_suite("refusals", TESTS(making_an_engine_survives_each_refusal),
                      TESTS(every_use_survives_each_refusal));
}

static Suite *losses_suite(void) {
    return make_suite("losses", TESTS(an_engine_whose_device_is_lost_as_it_starts_takes_the_cpu),
                      TESTS(a_named_strategy_reports_a_loss_at_any_call,
                            auto_goes_on_with_the_cpu_after_a_loss_at_any_call));
}

int main(int argc, char **argv) {
    static suite_maker *const makers[] = {refusals_suite, losses_suite};
    return run_suites(argc, argv, makers, COUNT_OF(makers));
}

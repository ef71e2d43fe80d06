#include "meter.h"

#include "engine/core/engine_state.h"
#include "engine/platform/clock.h"
#include "engine/query/request.h"

#include <stdlib.h>

// So that time passes even in work that is not counted.
enum { CELLS_PER_CLOCK_READING = 64 };

meter_readings meter;
atomic_bool uses_real_clock;

static _Thread_local bool is_the_tests_thread;
static _Thread_local uint64_t last_count, clock_readings;

// ---- Holding a thread

static _Atomic uint64_t held_at_work = UINT64_MAX;
static atomic_bool holds_allocation, held;

static void await_flag(const atomic_bool *flag, bool value) {
    while (atomic_load(flag) != value)
        gwi_sleep_ms(0.05);
}

static void stay_until_let_go(void) {
    atomic_store(&held, true);
    await_flag(&held, false);
}

void hold_jobs_after(uint64_t work) {
    atomic_store(&held_at_work, atomic_load(&meter.job_work) + work);
}

void hold_next_allocation(void) {
    atomic_store(&holds_allocation, true);
}

void await_hold(void) {
    await_flag(&held, true);
}

void let_go(void) {
    atomic_store(&held, false);
}

static atomic_bool marker_has_run;

static bool run_marker(gwi_pool_job *marker, double deadline) {
    (void)marker, (void)deadline;
    atomic_store(&marker_has_run, true);
    return true;
}

void await_background(void) {
    static gwi_pool_job marker = {.run = run_marker};
    atomic_store(&marker_has_run, false);
    ck_assert(gwi_queue_in_background(meter.engine, &marker));
    await_flag(&marker_has_run, true);
}

// ---- Counting work

uint64_t work_done(void) {
    const uint64_t work = gwi_cells_passed - last_count;
    last_count = gwi_cells_passed;
    return work;
}

uint64_t path_work(const gw_query *query, gw_outcome outcome) {
    gw_path *path;
    (void)work_done();
    expect_ok(gw_find_path(meter.board.map, query, &path));
    ck_assert_int_eq(path->outcome, outcome);
    gw_path_free(path);
    return work_done();
}

static void end_stretch(void) {
    const uint64_t work = work_done();
    atomic_fetch_add(&meter.job_work, work);
    if (work > atomic_load(&meter.longest_stretch))
        atomic_store(&meter.longest_stretch, work);
}

double __real_gwi_now_ms(void);
double __wrap_gwi_now_ms(void);
void __real_gwi_pool_make_way(gwi_thread_pool *pool);
void __wrap_gwi_pool_make_way(gwi_thread_pool *pool);
void __real_gwi_request_close(gwi_request *request);
void __wrap_gwi_request_close(gwi_request *request);

double __wrap_gwi_now_ms(void) {
    if (atomic_load(&uses_real_clock))
        return __real_gwi_now_ms();
    return (double)(gwi_cells_passed + ++clock_readings * CELLS_PER_CLOCK_READING) / CELLS_PER_MS;
}

void __wrap_gwi_pool_make_way(gwi_thread_pool *pool) {
    end_stretch();
    if (atomic_load(&meter.job_work) >= atomic_load(&held_at_work)) {
        atomic_store(&held_at_work, UINT64_MAX);
        stay_until_let_go();
    }
    __real_gwi_pool_make_way(pool);
}

void __wrap_gwi_request_close(gwi_request *request) {
    if (!is_the_tests_thread) {
        end_stretch();
        if (meter.ended_count < MOST_JOBS_NOTED)
            meter.ended[meter.ended_count++] = request->query.start.x;
    }
    __real_gwi_request_close(request);
}

// ---- The engine's hooks

static void *allocate(size_t bytes, void *context) {
    (void)context;
    if (!is_the_tests_thread && atomic_exchange(&holds_allocation, false))
        stay_until_let_go();
    atomic_fetch_add(&meter.bytes, bytes);
    return malloc(bytes);
}

static void release(void *block, size_t bytes, void *context) {
    (void)context;
    if (is_the_tests_thread && bytes > atomic_load(&meter.largest_freed_by_caller))
        atomic_store(&meter.largest_freed_by_caller, bytes);
    atomic_fetch_sub(&meter.bytes, bytes);
    free(block);
}

static void hear(gw_log_level level, const char *message, void *context) {
    (void)level;
    (void)context;
    atomic_fetch_add(&meter.graphs, strstr(message, "built the graph") != NULL);
    atomic_fetch_add(&meter.tables,
                     strstr(message, "built the table") || strstr(message, "built the hierarchy"));
}

void start_meter(const char *source, size_t index_budget) {
    is_the_tests_thread = true;
    meter = (meter_readings){0};
    gw_engine_options options = gw_default_engine_options();
    options.device = GW_DEVICE_CPU;
    options.threads = 1;
    options.index_budget = index_budget;
    options.allocate = allocate;
    options.release = release;
    options.log = hear;
    expect_ok(gw_engine_create(&options, &meter.engine));
    meter.board = board_loaded(meter.engine, source);
}

void stop_meter(void) {
    board_free(&meter.board);
    gw_engine_destroy(meter.engine);
    ck_assert_uint_eq(atomic_load(&meter.bytes), 0);
}

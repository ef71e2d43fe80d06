// Jobs hold up neither the caller nor a more urgent job, and hold no memory once they are freed.
#include "suites.h"

enum { SIDE = 1024, AREA = SIDE * SIDE };

// The meter names a job by the x of its start.
static gw_query query_named(int32_t name, gw_priority priority) {
    gw_query query = query_between(NULL, (gw_point){name, 0}, (gw_point){name, 9});
    query.priority = priority;
    return query;
}

static gw_job *submit_path(gw_query query) {
    gw_job *job;
    expect_ok(gw_submit_path(meter.board.map, &query, &job));
    return job;
}

static gw_job *submit_field(gw_query query) {
    gw_job *job;
    expect_ok(gw_submit_field(meter.board.map, &query, &job));
    return job;
}

static void finish(gw_job *job) {
    expect_ok(gw_job_wait(job));
    gw_job_free(job);
}

static gw_job *hold_a_field(gw_priority priority) {
    hold_jobs_after(AREA / 2);
    gw_job *job = submit_field(query_named(0, priority));
    await_hold();
    return job;
}

// A stretch bounds both the wait after a cancel, and that of a more urgent job.
START_TEST(every_kind_of_job_looks_up_often) {
    start_meter("open:8", 0);
    board_free(&meter.board);
    meter.board = board_serpentine(meter.engine, SIDE - 1, 1);
    gw_query query = query_across(&meter.board, NULL);
    query.flags = GW_SMOOTH;
    query.moves = GW_MOVES_ONE_CORNER;
    finish(submit_path(query));
    query.flags = GW_NEAREST_GOALS;
    finish(submit_field(query));
    query.strategy = "tiles-cpu";
    finish(submit_field(query));
    ck_assert_uint_gt(meter.job_work, 20 * (uint64_t)CELLS_PER_MS);
    ck_assert_uint_lt(meter.longest_stretch, CELLS_PER_MS);
    stop_meter();
}

START_TEST(a_cancel_stops_a_layers_build_and_an_edit_does_not_wait_for_it) {
    start_meter("open:2048", 0);
    gw_query query = query_named(0, GW_PRIORITY_NORMAL);
    query.agent_size = 2;
    hold_jobs_after(AREA);
    gw_job *job = submit_path(query);
    await_hold();
    (void)work_done();
    board_fill(&meter.board, (gw_rect){5, 5, 1, 1}, 0);
    ck_assert_uint_lt(work_done(), AREA / 100);
    const uint64_t before = meter.job_work;
    gw_job_cancel(job);
    let_go();
    expect_status(gw_job_wait(job), GW_CANCELLED, "cancelled");
    ck_assert_uint_eq(meter.job_work, before);
    gw_job_free(job);
    stop_meter();
}

START_TEST(a_layer_is_built_once_though_every_job_is_outdated) {
    start_meter("open:1024", 0);
    gw_query query = query_named(0, GW_PRIORITY_NORMAL);
    query.agent_size = 2;
    query.strategy = "tiles-cpu";
    for (int frame = 0; frame < 20; frame++) {
        hold_jobs_after(0);
        gw_job *job = submit_path(query);
        await_hold();
        board_fill(&meter.board, (gw_rect){40 * frame, 500, 1, 1}, 0);
        let_go();
        finish(job);
    }
    ck_assert_uint_ge(meter.job_work, AREA);
    ck_assert_uint_lt(meter.job_work, 3 * AREA / 2);
    stop_meter();
}

START_TEST(jobs_that_are_freed_before_they_start_hold_nothing) {
    start_meter("open:1024", 0);
    gw_job *field = hold_a_field(GW_PRIORITY_NORMAL);
    size_t settled = 0;
    for (int round = 0; round < 500; round++) {
        gw_job *job = submit_path(query_named(1, GW_PRIORITY_NORMAL));
        board_fill(&meter.board, (gw_rect){round, 500, 1, 1}, 0);
        gw_job_free(job);
        settled = round == 0 ? meter.bytes : settled;
        ck_assert_uint_eq(meter.bytes, settled);
    }
    let_go();
    finish(field);
    ck_assert_uint_eq(meter.ended_count, 1);
    stop_meter();
}

static void expect_order(gw_priority running, const int32_t *expected) {
    static const gw_priority priorities[] = {GW_PRIORITY_LOW, GW_PRIORITY_NORMAL, GW_PRIORITY_HIGH,
                                             GW_PRIORITY_NORMAL, GW_PRIORITY_HIGH};
    start_meter("open:1024", 0);
    gw_job *jobs[1 + COUNT_OF(priorities)] = {hold_a_field(running)};
    for (int32_t name = 1; name < (int32_t)COUNT_OF(jobs); name++)
        jobs[name] = submit_path(query_named(name, priorities[name - 1]));
    let_go();
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        finish(jobs[i]);
    ck_assert_mem_eq(meter.ended, expected, COUNT_OF(jobs) * sizeof *expected);
    stop_meter();
}

START_TEST(a_long_job_makes_way_for_those_that_are_more_urgent) {
    expect_order(GW_PRIORITY_LOW, (int32_t[]){3, 5, 2, 4, 0, 1});
    expect_order(GW_PRIORITY_NORMAL, (int32_t[]){3, 5, 0, 2, 4, 1});
    expect_order(GW_PRIORITY_HIGH, (int32_t[]){0, 3, 5, 2, 4, 1});
}

static gw_job *submit_preparation(void) {
    gw_job *job;
    expect_ok(gw_submit_prepare(meter.board.map, NULL, &job));
    return job;
}

START_TEST(a_preparation_shows_progress_and_keeps_its_work_if_cancelled) {
    start_meter("terrain:512", 0);
    finish(submit_preparation());
    const uint64_t whole = meter.job_work;
    ck_assert_uint_lt(meter.longest_stretch, 2 * (uint64_t)CELLS_PER_MS);
    stop_meter();

    start_meter("terrain:512", 0);
    hold_jobs_after(whole / 4);
    gw_job *job = submit_preparation();
    await_hold();
    const double early = gw_job_progress(job);
    hold_jobs_after(whole / 4);
    let_go();
    await_hold();
    ck_assert(early > 0 && early < gw_job_progress(job) && gw_job_progress(job) < 1);
    gw_job_cancel(job);
    let_go();
    expect_status(gw_job_wait(job), GW_CANCELLED, "cancelled");
    ck_assert_uint_lt(meter.job_work, whole * 3 / 4);
    gw_job_free(job);

    job = submit_preparation();
    expect_ok(gw_job_wait(job));
    ck_assert(gw_job_progress(job) == 1);
    ck_assert_uint_lt(meter.job_work, whole * 5 / 4);
    gw_job_free(job);
    const gw_query query = query_across(&meter.board, NULL);
    expect_no_fault(trial_path(&meter.board, &query));
    stop_meter();
}

Suite *jobs_suite(void) {
    return make_suite("jobs",
                      TESTS(every_kind_of_job_looks_up_often,
                            a_cancel_stops_a_layers_build_and_an_edit_does_not_wait_for_it,
                            a_layer_is_built_once_though_every_job_is_outdated,
                            jobs_that_are_freed_before_they_start_hold_nothing,
                            a_long_job_makes_way_for_those_that_are_more_urgent,
                            a_preparation_shows_progress_and_keeps_its_work_if_cancelled),
                      NULL);
}

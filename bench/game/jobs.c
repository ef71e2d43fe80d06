#include "bench/game/jobs.h"

#include "bench/game/checks.h"
#include "bench/memory.h"
#include "common/progress.h"
#include "engine/platform/clock.h"

#include <stdlib.h>

enum { CANCELS = 8, FRAMES = 100, EDITS = 500, FIELDS = 4, URGENT_PATHS = 50, LONG_BATCH = 100000 };

static gw_query short_query(world *game) {
    gw_query query = gw_default_query();
    query.start = random_cell(game, inner_area(game, 16));
    query.goal = (gw_point){query.start.x + 10, query.start.y + 5};
    fill(game, (gw_rect){query.start.x, query.start.y, 12, 7}, 1);
    return query;
}

static gw_path *take_path(gw_job *job) {
    gw_path *path;
    require(gw_job_take_path(job, &path));
    gw_job_free(job);
    return path;
}

// ---- Cancelling

// The sample is the time from asking until the job has ended.
static void cancel_after(world *game, const gw_query *query, double ms, samples *times) {
    gw_job *job;
    require(gw_submit_path(game->map, query, &job));
    gwi_sleep_ms(ms);
    const double start = now_ms();
    gw_job_cancel(job);
    const gw_status status = gw_job_wait(job);
    add_sample(times, now_ms() - start);
    require(status == GW_CANCELLED ? GW_OK : status);
    gw_job_free(job);
}

// One corridor winds through the top of the map, so that it is quick to search and slow to smooth.
static void time_cancelled_smoothing(world *game) {
    const int32_t depth = game->height / 16;
    fill(game, (gw_rect){0, depth, game->width, 1}, 0);
    for (int32_t y = 1; y < depth; y += 2)
        fill(game, (gw_rect){y / 2 % 2, y, game->width - 1, 1}, 0);
    gw_query query = gw_default_query();
    query.strategy = BASELINE;
    query.goal = (gw_point){0, (depth - 1) / 2 * 2};
    gw_path_free(find_timed(game, &query, NULL));
    gw_path *plain = find_timed(game, &query, NULL);
    query.flags = GW_SMOOTH;
    gw_path *smooth = find_timed(game, &query, NULL);
    check_steps(game, &query, smooth);
    const double from_ms = plain->report->ms, to_ms = smooth->report->ms;
    gw_path_free(plain);
    gw_path_free(smooth);
    samples times = {0};
    const size_t count = runs_for(game->run, CANCELS);
    for (size_t i = 0; i < count; i++)
        cancel_after(game, &query, from_ms + (to_ms - from_ms) * (double)i / (double)count, &times);
    set_text(game->line.strategy, BASELINE);
    record(game, "a cancel during smoothing", &times);
}

// ---- Edits

static void time_edit(world *game, samples *times) {
    const gw_point cell = random_cell(game, inner_area(game, 0));
    const uint8_t weight = weight_at(game, cell) == 1 ? 2 : 1;
    const double start = now_ms();
    set_cell(game, cell, weight);
    add_sample(times, now_ms() - start);
}

// Each new size of unit needs a layer of its own.
static void time_beside_layers(bench *run) {
    world game = open_generated(run, ONE_CORE, "open", 4096);
    gw_query query = short_query(&game);
    samples times = {0};
    for (size_t i = 0; i < runs_for(run, CANCELS); i++) {
        query.agent_size = 2 + (int32_t)(i % CANCELS);
        cancel_after(&game, &query, (double)(1 + i % CANCELS), &times);
    }
    record(&game, "a cancel during a layer's build", &times);

    for (size_t i = 0; i < runs_for(run, EDITS); i++)
        time_edit(&game, &times);
    record(&game, "a one-cell edit with no job", &times);

    while (times.count < runs_for(run, EDITS)) {
        fill(&game, inner_area(&game, game.width / 4), (uint8_t)(3 + times.count % 2));
        query.agent_size = 2;
        gw_job *job;
        require(gw_submit_path(game.map, &query, &job));
        do {
            time_edit(&game, &times);
            gwi_sleep_ms(0.1);
        } while (!gw_job_poll(job) && times.count < runs_for(run, EDITS));
        gw_path_free(take_path(job));
    }
    record(&game, "a one-cell edit while a job patches a layer", &times);
    close_world(&game);

    game = open_generated(run, ONE_CORE, "open", 4096);
    time_cancelled_smoothing(&game);
    close_world(&game);
}

// The sample is a whole frame: the submission, an edit that outdates the job's map, and the wait.
static void time_jobs_between_edits(bench *run) {
    world game = open_generated(run, ONE_CORE, "terrain", 2048);
    samples frames = {0};
    const size_t count = runs_for(run, FRAMES);
    for (size_t i = 0; i <= count; i++) {
        gw_query query = short_query(&game);
        query.agent_size = 2;
        gw_job *job;
        const double start = now_ms();
        require(gw_submit_path(game.map, &query, &job));
        set_cell(&game, (gw_point){0, 0}, (uint8_t)(1 + i % 2));
        gw_path *path = take_path(job);
        if (i == 0)
            game.line.first_ms = now_ms() - start;
        else
            add_sample(&frames, now_ms() - start);
        if (i == count)
            check_path(&game, &query, path);
        gw_path_free(path);
    }
    record(&game, "a job for a unit of size 2, and an edit", &frames);
    close_world(&game);
}

// ---- Queues

static double host_bytes(const world *game) {
    gw_engine_info info = gw_default_engine_info();
    require(gw_engine_get_info(game->engine, &info));
    return (double)info.host_bytes;
}

// A batch that keeps the engine's one thread busy until it is freed.
static gw_job *submit_long_job(world *game) {
    gw_pair *pairs = allocate(LONG_BATCH, sizeof *pairs);
    for (size_t i = 0; i < LONG_BATCH; i++) {
        pairs[i].start = random_cell(game, inner_area(game, 0));
        pairs[i].goal = random_cell(game, inner_area(game, 0));
    }
    gw_query query = gw_default_query();
    query.strategy = BASELINE;
    gw_job *job;
    require(gw_submit_batch(game->map, &query, pairs, LONG_BATCH, &job));
    free(pairs);
    return job;
}

static void time_freed_jobs(world *game) {
    const gw_query query = short_query(game);
    gw_job *long_job = submit_long_job(game);
    gwi_sleep_ms(50);
    const double before = host_bytes(game);
    samples rounds = {0};
    for (size_t i = 0; i < runs_for(game->run, EDITS); i++) {
        const gw_point cell = random_cell(game, inner_area(game, 0));
        gw_job *job;
        const double start = now_ms();
        require(gw_submit_path(game->map, &query, &job));
        set_cell(game, cell, weight_at(game, cell) == 1 ? 2 : 1);
        gw_job_free(job);
        add_sample(&rounds, now_ms() - start);
    }
    game->line.host_bytes = host_bytes(game);
    set_text(game->line.note, "from %.1f MB to %.1f", before / 1e6, game->line.host_bytes / 1e6);
    record(game, "a submission, an edit and a free behind a long job", &rounds);
    gw_job_free(long_job);
}

static void time_urgent_paths(world *game) {
    gw_query query = short_query(game);
    query.priority = GW_PRIORITY_HIGH;
    gw_path_free(find_timed(game, &query, NULL));
    samples waits = {0};
    const size_t count = runs_for(game->run, URGENT_PATHS);
    for (size_t i = 0; i < count; i++) {
        gw_query order = gw_default_query();
        gw_job *fields[FIELDS], *job;
        for (size_t k = 0; k < FIELDS; k++) {
            order.goal = random_cell(game, inner_area(game, 0));
            require(gw_submit_field(game->map, &order, &fields[k]));
        }
        gwi_sleep_ms(0.5 + roll(game, 20));
        const double start = now_ms();
        require(gw_submit_path(game->map, &query, &job));
        gw_path *path = take_path(job);
        add_sample(&waits, now_ms() - start);
        for (size_t k = 0; k < FIELDS; k++)
            gw_job_free(fields[k]);
        if (i + 1 == count)
            check_path(game, &query, path);
        gw_path_free(path);
    }
    record(game, "an urgent path behind four fields", &waits);
}

void time_jobs_in_flight(bench *run) {
    time_beside_layers(run);
    time_jobs_between_edits(run);
    world game = open_generated(run, ONE_CORE, "terrain", 1024);
    time_freed_jobs(&game);
    time_urgent_paths(&game);
    close_world(&game);
}

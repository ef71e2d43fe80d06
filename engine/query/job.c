// Jobs: requests that are made on the caller's thread, and answered on one of the engine's. If it
// has none, they are answered in slices, by whoever polls or waits for one of them.
#include "batch.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/map.h"
#include "engine/platform/clock.h"
#include "field_build.h"
#include "field_update.h"
#include "path.h"
#include "prepare.h"

struct gw_job {
    gwi_pool_job queued;
    atomic_int holders; // The caller, and the worker until it has finished.
    bool threadless;    // As its engine is.

    gwi_cancel_flag cancel;
    _Atomic float progress;
    gwi_request request;
    // What a job on lent threads keeps between its slices.
    gw_search *search;
    gwi_field_work *field_work;

    atomic_bool ended; // Once it is set, the worker leaves what follows alone.
    gwi_mutex lock;
    gwi_condition has_ended;
    gw_status status;
    char message[GWI_MESSAGE_SIZE];
    gw_path *path;
    gw_batch *batch;
    gw_field *field;

    size_t count;
    gw_pair pairs[];
};

static void free_results(gw_job *job) {
    gw_path_free(job->path);
    gw_batch_free(job->batch);
    gw_field_free(job->field);
    job->path = NULL;
    job->batch = NULL;
    job->field = NULL;
}

static void release(gw_job *job) {
    if (atomic_fetch_sub(&job->holders, 1) != 1)
        return;
    free_results(job);
    gwi_condition_destroy(&job->has_ended);
    gwi_mutex_destroy(&job->lock);
    gwi_free(job);
}

static gw_status answer(gw_job *job) {
    gwi_request *request = &job->request;
    if (job->field)
        return gwi_answer_update(request, job->field);
    GWI_TRY(gwi_request_open_near(request));
    if (request->kind == GWI_FOR_PREPARING)
        return gwi_prepare(request, &(size_t){0});
    if (request->kind == GWI_FOR_PATH)
        return gwi_answer_path(request, &job->path);
    if (request->kind == GWI_FOR_BATCH)
        return gwi_answer_batch(request, job->pairs, job->count, &job->batch);
    return gwi_answer_field(request, &job->field);
}

static gw_status advance_path(gw_job *job, double deadline) {
    if (!job->search)
        GWI_TRY(gwi_search_for(&job->request, &job->search));
    bool done = false;
    GWI_TRY(gw_search_advance(job->search, 0, GWI_MAX(deadline - gwi_now_ms(), 1e-3), &done));
    return done ? gw_search_finish(job->search, &job->path) : GWI_PAUSED;
}

// As answer(), but it may be paused. The request's pace has the deadline only for work that can be
// paused wherever it checks that.
static gw_status advance(gw_job *job, double deadline) {
    gwi_request *request = &job->request;
    GWI_TRY(gwi_check_cancelled(&request->setup));
    if (request->kind == GWI_FOR_PATH)
        return advance_path(job, deadline);
    request->setup.pace.deadline = deadline;
    if (!request->opened)
        GWI_TRY(gwi_request_open(request));
    if (request->kind == GWI_FOR_PREPARING)
        return gwi_prepare(request, &(size_t){0});
    request->setup.pace.deadline = 0;
    if (request->kind == GWI_FOR_BATCH)
        return gwi_advance_batch(request, job->pairs, job->count, deadline, &job->batch);
    bool mended = false;
    if (job->field && !job->field_work)
        GWI_TRY(gwi_try_repair(request, job->field, &mended));
    return mended ? GW_OK : gwi_advance_field(request, deadline, &job->field_work, &job->field);
}

static void free_work(gw_job *job) {
    gw_search_free(job->search);
    gwi_free_field_work(job->field_work);
}

static bool run(gwi_pool_job *queued, double deadline) {
    gw_job *job = (gw_job *)queued;
    job->request.busy_since = gwi_now_ms();
    job->status = deadline > 0 ? advance(job, deadline) : answer(job);
    if (job->status == GWI_PAUSED) {
        job->request.report.ms += gwi_now_ms() - job->request.busy_since;
        return false;
    }
    free_work(job);
    if (job->status != GW_OK) {
        (void)snprintf(job->message, sizeof job->message, "%s", gw_error_message());
        free_results(job);
    }
    gwi_lock(&job->lock);
    gwi_request_close(&job->request);
    atomic_store(&job->ended, true);
    gwi_wake_all(&job->has_ended);
    gwi_unlock(&job->lock);
    release(job);
    return true;
}

static gw_status queue(gw_job *job, gwi_request_kind kind, gw_map *map, const gw_query *query) {
    GWI_TRY(job->field ? gwi_request_update(&job->request, map, job->field)
                       : gwi_request_make(&job->request, kind, map, query));
    gw_engine *engine = job->request.setup.engine;
    job->threadless = engine->threadless;
    job->cancel.parent = &engine->closing;
    job->request.setup.pace = (gwi_pace){&job->cancel, engine->pool, .progress = &job->progress};
    job->queued.priority = job->request.query.priority;
    if (!gwi_pool_queue(engine->pool, &job->queued))
        return gwi_fail(GW_CANCELLED, "the map's engine has been destroyed, and runs no more jobs");
    return GW_OK;
}

// A job that is given a field updates it, and needs no query.
static gw_status submit(gwi_request_kind kind, gw_map *map, const gw_query *query,
                        const gw_pair *pairs, size_t count, gw_field *field, gw_job **job) {
    GWI_REQUIRE(job);
    *job = NULL;
    GWI_REQUIRE(map);
    GWI_TRY(gwi_check_pairs(pairs, count));
    gw_job *made =
        gwi_alloc(gw_map_engine(map)->allocator, 1, sizeof *made + count * sizeof *pairs);
    if (!made)
        return GW_OUT_OF_MEMORY;
    *made = (gw_job){.queued = {.run = run},
                     .holders = 2,
                     .lock = GWI_MUTEX_INITIALISER,
                     .has_ended = GWI_CONDITION_INITIALISER,
                     .field = field,
                     .count = count};
    if (count)
        memcpy(made->pairs, pairs, count * sizeof *pairs);
    const gw_status status = queue(made, kind, map, query);
    if (status == GW_OK) {
        *job = made;
    } else {
        gwi_request_close(&made->request);
        gwi_free(made);
    }
    return status;
}

gw_status gw_submit_path(gw_map *map, const gw_query *query, gw_job **job) {
    return submit(GWI_FOR_PATH, map, query, NULL, 0, NULL, job);
}

gw_status gw_submit_batch(gw_map *map, const gw_query *query, const gw_pair *pairs, size_t count,
                          gw_job **job) {
    return submit(GWI_FOR_BATCH, map, query, pairs, count, NULL, job);
}

gw_status gw_submit_field(gw_map *map, const gw_query *query, gw_job **job) {
    return submit(GWI_FOR_FIELD, map, query, NULL, 0, NULL, job);
}

gw_status gw_submit_update(gw_map *map, gw_field **field, gw_job **job) {
    GWI_REQUIRE(job);
    *job = NULL;
    GWI_REQUIRE(field);
    GWI_REQUIRE(*field);
    GWI_TRY(submit(GWI_FOR_FIELD, map, NULL, NULL, 0, *field, job));
    *field = NULL;
    return GW_OK;
}

gw_status gw_submit_prepare(gw_map *map, const gw_query *query, gw_job **job) {
    return submit(GWI_FOR_PREPARING, map, query, NULL, 0, NULL, job);
}

double gw_job_progress(gw_job *job) {
    return !job                                               ? 0
           : atomic_load(&job->ended) && job->status == GW_OK ? 1
                                                              : gwi_load_relaxed(&job->progress);
}

// Works on the jobs of its engine, which has no threads, until it ends or a slice of time is over.
static void lend_thread(gw_job *job) {
    gwi_lock(&job->lock); // Until it ends, the job's request holds the engine.
    gw_engine *engine =
        atomic_load(&job->ended) ? NULL : gwi_engine_retain(job->request.setup.engine);
    gwi_unlock(&job->lock);
    if (!engine)
        return;
    const double began = gwi_now_ms(), deadline = began + GWI_LENT_MS;
    do {
        if (!gwi_pool_lend(engine->pool, deadline)) {
            gwi_thread_yield(); // Another of the program's threads is running it.
            break;
        }
    } while (!atomic_load(&job->ended) && gwi_now_ms() < deadline);
    gwi_share_time_with_background(engine, GWI_MIN(gwi_now_ms() - began, GWI_LENT_MS));
    gwi_engine_release(engine);
}

bool gw_job_poll(gw_job *job) {
    if (job && job->threadless && !atomic_load(&job->ended))
        lend_thread(job);
    return job && atomic_load(&job->ended);
}

gw_status gw_job_wait(gw_job *job) {
    GWI_REQUIRE(job);
    if (!atomic_load(&job->ended)) {
        gwi_lock(&job->lock);
        const gw_status status = // Until it ends, the job's request holds the engine.
            atomic_load(&job->ended) ? GW_OK : gwi_check_not_forked(job->request.setup.engine);
        while (status == GW_OK && !job->threadless && !atomic_load(&job->ended))
            gwi_wait(&job->has_ended, &job->lock);
        gwi_unlock(&job->lock);
        GWI_TRY(status);
        while (!atomic_load(&job->ended))
            lend_thread(job);
    }
    return job->status == GW_OK ? GW_OK : gwi_fail(job->status, "%s", job->message);
}

void gw_job_cancel(gw_job *job) {
    if (job)
        atomic_store(&job->cancel.raised, true);
}

static gw_status wait_for(gw_job *job, gwi_request_kind kind, const char *name) {
    GWI_REQUIRE(job);
    if (job->request.kind != kind)
        return gwi_fail(GW_BAD_ARGUMENT, "this is not a %s job", name);
    GWI_TRY(gw_job_wait(job));
    if (!job->path && !job->batch && !job->field)
        return gwi_fail(GW_BAD_ARGUMENT, "this job's %s has already been taken", name);
    return GW_OK;
}

gw_status gw_job_take_path(gw_job *job, gw_path **path) {
    GWI_REQUIRE(path);
    *path = NULL;
    GWI_TRY(wait_for(job, GWI_FOR_PATH, "path"));
    *path = job->path;
    job->path = NULL;
    return GW_OK;
}

gw_status gw_job_take_batch(gw_job *job, gw_batch **batch) {
    GWI_REQUIRE(batch);
    *batch = NULL;
    GWI_TRY(wait_for(job, GWI_FOR_BATCH, "batch"));
    *batch = job->batch;
    job->batch = NULL;
    return GW_OK;
}

gw_status gw_job_take_field(gw_job *job, gw_field **field) {
    GWI_REQUIRE(field);
    *field = NULL;
    GWI_TRY(wait_for(job, GWI_FOR_FIELD, "field"));
    *field = job->field;
    job->field = NULL;
    return GW_OK;
}

// A job's request keeps its engine's queue alive, and is closed only under the job's lock. If the
// worker has that lock, the job has left the queue.
static bool withdraw(gw_job *job) {
    if (!gwi_try_lock(&job->lock))
        return false;
    const bool withdrawn =
        !atomic_load(&job->ended) && gwi_pool_withdraw(job->request.setup.pace.pool, &job->queued);
    gwi_unlock(&job->lock);
    return withdrawn;
}

void gw_job_free(gw_job *job) {
    if (!job)
        return;
    gw_job_cancel(job);
    if (withdraw(job)) {
        free_work(job);
        gwi_request_close(&job->request);
        atomic_fetch_sub(&job->holders, 1);
    }
    release(job);
}

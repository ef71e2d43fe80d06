#include "job.h"

#include "batch.h"
#include "engine/platform/threads.h"
#include "path.h"

typedef struct job {
    gd_instance instance;
    gd_layout layout;
    gd_work work;
    bool smoothed;
    gd_update update; // Of a field.
    gw_job *running;

    gwi_mutex lock; // A script's thread may wait while the main thread collects.
    bool collected;
    gd_variant result;

    // Until its signal the job holds itself, since a script that awaits it need not.
    gd_variant itself;
    struct job *next;
} job;

// The jobs whose signals are still to come, the oldest first.
static gwi_mutex pending_lock = GWI_MUTEX_INITIALISER;
static job *pending, **pending_end = &pending;

static void begin(void *instance) {
    gwi_mutex_init(&((job *)instance)->lock);
}

static void end(void *instance) {
    job *self = instance;
    gw_job_free(self->running);
    gd_free(&self->result);
    gd_free(&self->update.field);
    gwi_mutex_destroy(&self->lock);
}

// Takes the job, and the update's hold on its field.
static gd_variant wrap(const gd_layout *layout, gd_work work, gw_job *running, bool smoothed,
                       gd_update update) {
    gd_variant object = {0};
    job *self = gd_instantiate(&gd_job_class, &object);
    if (!self) {
        gw_job_free(running);
        gd_free(&update.field);
        return object;
    }
    if (layout)
        self->layout = *layout;
    self->update = update;
    self->work = work;
    self->smoothed = smoothed;
    self->running = running;
    self->itself = gd_copy(&object);
    gwi_lock(&pending_lock);
    *pending_end = self;
    pending_end = &self->next;
    gwi_unlock(&pending_lock);
    return object;
}

gd_variant gd_wrap_job(const gd_layout *layout, gd_work work, gw_job *running, bool smoothed) {
    return wrap(running ? layout : NULL, work, running, smoothed, (gd_update){0});
}

gd_variant gd_start_update(gd_grid *grid, const gd_variant *field) {
    gd_update update = {0};
    gw_job *running = gd_submit_update(grid, field, &update);
    return wrap(NULL, GD_FIELD, running, false, update);
}

static gd_variant take_result(const job *self) {
    gw_path *path = NULL;
    gw_batch *batch = NULL;
    gw_field *field = NULL;
    const gw_status status = self->running ? gw_job_wait(self->running) : GW_CANCELLED;
    if (status == GW_CANCELLED || !gd_worked(status))
        return (gd_variant){0};
    if (self->work == GD_PATH && gd_worked(gw_job_take_path(self->running, &path)))
        return gd_wrap_path(&self->layout, path, self->smoothed);
    if (self->work == GD_BATCH && gd_worked(gw_job_take_batch(self->running, &batch)))
        return gd_wrap_batch(&self->layout, batch, self->smoothed);
    if (self->work != GD_FIELD || !gd_worked(gw_job_take_field(self->running, &field)))
        return (gd_variant){0};
    gd_finish_update(&self->update, field);
    return gd_copy(&self->update.field);
}

static gd_variant collect(job *self) {
    gwi_lock(&self->lock);
    if (!self->collected)
        self->result = take_result(self);
    self->collected = true;
    gwi_unlock(&self->lock);
    return gd_copy(&self->result);
}

static bool has_ended(const job *self) {
    return !self->running || gw_job_poll(self->running);
}

// Moves jobs to a list of their own, since a signal's handler may submit more.
static job *take_pending(bool all) {
    job *taken = NULL, **taken_end = &taken;
    gwi_lock(&pending_lock);
    for (pending_end = &pending; *pending_end;) {
        job *self = *pending_end;
        if (all || has_ended(self)) {
            *pending_end = self->next;
            self->next = NULL;
            *taken_end = self;
            taken_end = &self->next;
        } else {
            pending_end = &self->next;
        }
    }
    gwi_unlock(&pending_lock);
    return taken;
}

// This may free the job. Returns the next in its list.
static job *let_go(job *self) {
    job *next = self->next;
    gd_variant itself = self->itself;
    gd_free(&itself);
    return next;
}

void gd_announce_jobs(void) {
    for (job *self = take_pending(false); self; self = let_go(self)) {
        gd_variant arguments[] = {gd_wrap_text(gd_job_class.signal), collect(self)};
        gd_call(&self->itself, "emit_signal", arguments, 2);
        gd_free(&arguments[0]);
        gd_free(&arguments[1]);
    }
}

void gd_abandon_jobs(void) {
    for (job *self = take_pending(true); self; self = let_go(self))
        gw_job_cancel(self->running);
}

static void is_done(void *self, const gd_value *arguments, gd_value *result) {
    result->flag = has_ended(self);
}

static void get_progress(void *instance, const gd_value *arguments, gd_value *result) {
    result->number = gw_job_progress(((job *)instance)->running);
}

static void cancel(void *instance, const gd_value *arguments, gd_value *result) {
    gw_job_cancel(((job *)instance)->running);
}

static void wait_to_finish(void *self, const gd_value *arguments, gd_value *result) {
    result->variant = collect(self);
}

static const gd_method METHODS[] = {
    {GD_METHOD(is_done), {GD_BOOL}},
    {GD_METHOD(get_progress), {GD_FLOAT}},
    {GD_METHOD(cancel)},
    {GD_METHOD(wait_to_finish), {GD_OBJECT, "RefCounted"}},
    {0},
};

const gd_class gd_job_class = {"GridwaveJob",
                               "RefCounted",
                               sizeof(job),
                               .is_result = true,
                               begin,
                               end,
                               {METHODS},
                               .signal = "completed",
                               .signal_parameter = {"result", {GD_OBJECT, "RefCounted"}}};

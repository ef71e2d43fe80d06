#include "pane.h"

#include "common/geometry.h"
#include "common/progress.h"

#include <assert.h>
#include <math.h>
#include <stdio.h>

// The first unwatched run may be cold, so a quick search is run again and the best is kept.
enum { TIMED_RUNS = 3, QUICK_MS = 250, COUNTING_MS = 50 };

enum { GPU_TILE_SIDE = 32, CPU_TILE_SIDE = 16 };

static void drop_work(pane *this_pane) {
    gw_job_free(this_pane->job);
    gw_search_free(this_pane->slice.search);
    gw_path_free(this_pane->slice.path);
    this_pane->job = NULL;
    this_pane->slice = (pane_slice){0};
    this_pane->view = NULL;
    this_pane->state = PANE_RUNNING;
    this_pane->timing = (pane_timing){0};
    this_pane->total_steps = 0;
}

static void drop_answer(pane *this_pane) {
    gw_path_free(this_pane->path);
    gw_field_free(this_pane->field);
    this_pane->path = NULL;
    this_pane->field = NULL;
    this_pane->strategy[0] = this_pane->device[0] = '\0';
    this_pane->expanded = this_pane->steps = 0;
    this_pane->revision++;
}

void pane_clear(pane *this_pane) {
    drop_work(this_pane);
    drop_answer(this_pane);
}

void pane_restart(pane *this_pane, gw_map *map, const gw_query *query, bool builds_field) {
    // During a slice the worker is using the search that this frees.
    assert(!this_pane->in_slice);
    drop_work(this_pane);
    if (builds_field != this_pane->builds_field)
        drop_answer(this_pane);
    this_pane->map = map;
    this_pane->query = *query;
    if (builds_field) // Floats are fine enough to draw, and quicker to bring from the device.
        this_pane->query.flags |= GW_FLOAT_COSTS;
    this_pane->builds_field = builds_field;
    this_pane->steps_due = 0;
}

void pane_fail(pane *this_pane, gw_status status, const char *reason) {
    this_pane->status = status;
    set_problem(&this_pane->why, "%s", reason);
    pane_clear(this_pane);
    this_pane->state = PANE_FAILED;
}

static void note_report(pane *this_pane, const gw_report *report) {
    snprintf(this_pane->strategy, sizeof this_pane->strategy, "%s", report->strategy);
    snprintf(this_pane->device, sizeof this_pane->device, "%s", report->device);
    this_pane->expanded = report->expanded;
    this_pane->steps = report->steps;
}

bool pane_has_steps(const pane *this_pane) {
    return !this_pane->builds_field && this_pane->state == PANE_RUNNING;
}

void pane_begin_slice(pane *this_pane, uint64_t steps) {
    assert(!this_pane->in_slice && pane_has_steps(this_pane));
    this_pane->slice.steps = steps;
    this_pane->view = NULL;
    this_pane->in_slice = true;
}

// The animation is paced by the number of steps in the search. An unwatched run cannot give that,
// because it visits tiles as they come and not in rounds, so this counts them in a quick stepped
// run. Returns 0 if that does not end in time.
static uint64_t count_steps(const pane *this_pane) {
    gw_search *search = NULL;
    gw_path *path = NULL;
    bool done = false;
    const bool counted = gw_search_begin(this_pane->map, &this_pane->query, &search) == GW_OK &&
                         gw_search_advance(search, ALL_STEPS, COUNTING_MS, &done) == GW_OK &&
                         done && gw_search_finish(search, &path) == GW_OK;
    const uint64_t steps = counted ? path->report->steps : 0;
    gw_path_free(path);
    gw_search_free(search);
    return steps;
}

static gw_status work_slice(pane *this_pane, double ms) {
    pane_slice *slice = &this_pane->slice;
    gw_status status = GW_OK;
    bool done = false;
    if (!slice->search && slice->steps < ALL_STEPS && this_pane->on_gpu)
        slice->counted_steps = count_steps(this_pane);
    if (!slice->search)
        status = gw_search_begin(this_pane->map, &this_pane->query, &slice->search);
    // The search gets at least as long as the last inspection took, so that on a huge map
    // inspecting does not take most of the time.
    if (status == GW_OK && slice->steps > 0)
        status = gw_search_advance(slice->search, slice->steps, fmax(ms, slice->inspect_ms), &done);
    if (status == GW_OK && done)
        status = gw_search_finish(slice->search, &slice->path);
    if (status != GW_OK)
        return status;
    const double began = now_ms();
    status = gw_search_inspect(slice->search, &slice->view);
    slice->inspect_ms = now_ms() - began;
    return status;
}

void pane_run_slice(pane *this_pane, double ms) {
    this_pane->slice.status = work_slice(this_pane, ms);
    if (this_pane->slice.status != GW_OK)
        set_problem(&this_pane->slice.why, "%s", gw_error_message());
}

void pane_end_slice(pane *this_pane) {
    assert(this_pane->in_slice);
    pane_slice *slice = &this_pane->slice;
    this_pane->in_slice = false;
    if (slice->status != GW_OK) {
        pane_fail(this_pane, slice->status, slice->why.text);
        return;
    }
    const gw_report *report = slice->view->report;
    const uint64_t taken = report->steps > this_pane->steps ? report->steps - this_pane->steps : 0;
    drop_answer(this_pane);
    note_report(this_pane, report);
    this_pane->steps_due = fmax(this_pane->steps_due - (double)taken, 0);
    if (slice->counted_steps)
        this_pane->total_steps = slice->counted_steps;
    this_pane->view = slice->view;
    this_pane->inspect_ms = slice->inspect_ms;
    this_pane->path = slice->path;
    slice->path = NULL;
    if (this_pane->path)
        this_pane->state = PANE_DONE;
}

bool pane_has_jobs(const pane *this_pane) {
    return this_pane->state != PANE_FAILED && !this_pane->timing.over;
}

static void take_field(pane *this_pane) {
    gw_field *field = NULL;
    const gw_status status = gw_job_take_field(this_pane->job, &field);
    if (status != GW_OK) {
        pane_fail(this_pane, status, gw_error_message());
        return;
    }
    drop_answer(this_pane);
    note_report(this_pane, field->report);
    this_pane->field = field;
    this_pane->state = PANE_DONE;
    this_pane->timing = (pane_timing){.runs = 1, .over = true, .ms = field->report->ms};
}

// If an unwatched run fails there is no time to show, and the watched search goes on.
static void take_timing(pane *this_pane) {
    pane_timing *timing = &this_pane->timing;
    gw_path *path = NULL;
    if (gw_job_take_path(this_pane->job, &path) != GW_OK) {
        timing->over = true;
        return;
    }
    timing->ms = timing->runs ? fmin(timing->ms, path->report->ms) : path->report->ms;
    this_pane->revision += timing->runs == 0;
    timing->cost = path->cost;
    if (!this_pane->total_steps)
        this_pane->total_steps = path->report->steps;
    timing->over = ++timing->runs == TIMED_RUNS || timing->ms > QUICK_MS;
    gw_path_free(path);
}

static void submit(pane *this_pane) {
    const gw_status status = (this_pane->builds_field ? gw_submit_field : gw_submit_path)(
        this_pane->map, &this_pane->query, &this_pane->job);
    this_pane->timing.over = status != GW_OK;
    if (status != GW_OK && this_pane->builds_field)
        pane_fail(this_pane, status, gw_error_message());
}

bool pane_poll_jobs(pane *this_pane) {
    const bool ended = this_pane->job && gw_job_poll(this_pane->job);
    if (ended) {
        if (this_pane->builds_field)
            take_field(this_pane);
        else
            take_timing(this_pane);
        gw_job_free(this_pane->job);
        this_pane->job = NULL;
    }
    if (!this_pane->job && pane_has_jobs(this_pane))
        submit(this_pane);
    return ended;
}

int32_t pane_tile_side(const pane *this_pane) {
    if (strcmp(this_pane->strategy, "tiles") == 0)
        return GPU_TILE_SIDE;
    return strcmp(this_pane->strategy, "tiles-cpu") == 0 ? CPU_TILE_SIDE : 0;
}

double pane_cost(const pane *this_pane, gw_point cell) {
    if (this_pane->field)
        return this_pane->field->float_costs[cell_index(cell, this_pane->field->width)];
    return this_pane->view ? this_pane->view->costs[cell_index(cell, this_pane->view->width)] : NAN;
}

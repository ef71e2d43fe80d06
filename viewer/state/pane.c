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
    gw_field_free(this_pane->slice.field);
    gw_crowd_destroy(this_pane->slice.crowd);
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
    this_pane->people.count = this_pane->people.arrived = this_pane->people.without_way = 0;
    this_pane->strategy[0] = this_pane->device[0] = '\0';
    this_pane->expanded = this_pane->steps = 0;
    this_pane->revision++;
}

void pane_clear(pane *this_pane) {
    drop_work(this_pane);
    drop_answer(this_pane);
}

// A crowd is not sure to come to rest, so its run is cut off after a step for each of the map's
// cells.
static uint64_t last_crowd_step(const pane *this_pane) {
    return this_pane->steps +
           (uint64_t)gw_map_width(this_pane->map) * (uint64_t)gw_map_height(this_pane->map);
}

void pane_restart(pane *this_pane, gw_map *map, const question *asked, const gw_query *query,
                  bool goes_on) {
    // During a slice the worker is using the search that this frees.
    assert(!this_pane->in_slice);
    // While a job runs, the field that is shown answers an earlier question.
    const bool updates = goes_on && this_pane->field && this_pane->state == PANE_DONE;
    if (goes_on && this_pane->slice.crowd) {
        this_pane->slice.has_orders = false;
        this_pane->state = PANE_RUNNING;
    } else {
        drop_work(this_pane);
        this_pane->steps_due = 0;
        if (asked->mode == MODE_CROWD)
            drop_answer(this_pane);
    }
    this_pane->map = map;
    this_pane->asked = asked;
    this_pane->query = *query;
    if (asks_for_field(asked)) {
        this_pane->task = updates ? TASK_UPDATE : TASK_FIELD;
        // Floats are fine enough to draw, and quicker to bring from the device.
        this_pane->query.flags |= GW_FLOAT_COSTS;
    } else if (asked->mode == MODE_CROWD) {
        this_pane->task = TASK_CROWD;
        this_pane->slice.last_step = last_crowd_step(this_pane);
    } else {
        this_pane->task = TASK_SEARCH;
    }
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
    return this_pane->task != TASK_FIELD && this_pane->state == PANE_RUNNING;
}

void pane_begin_slice(pane *this_pane, uint64_t steps) {
    assert(!this_pane->in_slice && pane_has_steps(this_pane));
    this_pane->slice.steps = steps;
    this_pane->slice.field = this_pane->field;
    this_pane->view = NULL;
    this_pane->field = NULL;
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

static gw_status advance_search(pane *this_pane, double ms) {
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

static bool crowd_has_ended(const pane_slice *slice) {
    const gw_crowd_view *view = gw_crowd_units(slice->crowd);
    // Only a step tells whether an edit has opened a way.
    return slice->crowd_steps > 0 && (view->under_way == 0 || view->steps >= slice->last_step);
}

static gw_status advance_crowd(pane *this_pane, double ms) {
    pane_slice *slice = &this_pane->slice;
    gw_status status = slice->has_orders ? GW_OK
                                         : crowd_send_teams(this_pane->map, &this_pane->query,
                                                            this_pane->asked, &slice->crowd);
    slice->has_orders = true;
    slice->crowd_steps = 0;
    slice->crowd_ms = 0;
    const double began = now_ms();
    while (status == GW_OK && slice->crowd_steps < slice->steps && slice->crowd_ms < ms &&
           !crowd_has_ended(slice)) {
        status = gw_crowd_step(slice->crowd);
        slice->crowd_steps++;
        slice->crowd_ms = now_ms() - began;
    }
    return status;
}

void pane_run_slice(pane *this_pane, double ms) {
    pane_slice *slice = &this_pane->slice;
    if (this_pane->task == TASK_UPDATE)
        slice->status = gw_update_field(this_pane->map, &slice->field);
    else if (this_pane->task == TASK_CROWD)
        slice->status = advance_crowd(this_pane, ms);
    else
        slice->status = advance_search(this_pane, ms);
    if (slice->status != GW_OK)
        set_problem(&slice->why, "%s", gw_error_message());
}

static void show_field(pane *this_pane, gw_field *field) {
    drop_answer(this_pane);
    note_report(this_pane, field->report);
    this_pane->field = field;
    this_pane->state = PANE_DONE;
    this_pane->timing = (pane_timing){.runs = 1, .over = true, .ms = field->report->ms};
}

static void show_crowd(pane *this_pane) {
    const pane_slice *slice = &this_pane->slice;
    const double taken = (double)slice->crowd_steps;
    if (taken > 0 || this_pane->people.count == 0)
        crowd_copy_units(slice->crowd, &this_pane->people);
    if (taken == 0)
        return;
    this_pane->steps = gw_crowd_units(slice->crowd)->steps;
    this_pane->steps_due = fmax(this_pane->steps_due - taken, 0);
    this_pane->timing = (pane_timing){.runs = 1, .ms = slice->crowd_ms / taken};
    if (crowd_has_ended(slice)) {
        this_pane->state = PANE_DONE;
        this_pane->steps_due = 0;
    }
    const bool glides = this_pane->plays && taken == 1 && this_pane->state == PANE_RUNNING;
    this_pane->glide_left = glides ? fmax(1 - this_pane->steps_due, 0) : 0;
}

static void show_search(pane *this_pane) {
    pane_slice *slice = &this_pane->slice;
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

void pane_end_slice(pane *this_pane) {
    assert(this_pane->in_slice);
    pane_slice *slice = &this_pane->slice;
    this_pane->in_slice = false;
    if (slice->status != GW_OK) {
        pane_fail(this_pane, slice->status, slice->why.text);
    } else if (this_pane->task == TASK_UPDATE) {
        show_field(this_pane, slice->field);
        slice->field = NULL;
    } else if (this_pane->task == TASK_CROWD) {
        show_crowd(this_pane);
    } else {
        show_search(this_pane);
    }
}

bool pane_has_jobs(const pane *this_pane) {
    return (this_pane->task == TASK_SEARCH || this_pane->task == TASK_FIELD) &&
           this_pane->state != PANE_FAILED && !this_pane->timing.over;
}

static void take_field(pane *this_pane) {
    gw_field *field = NULL;
    const gw_status status = gw_job_take_field(this_pane->job, &field);
    if (status == GW_OK)
        show_field(this_pane, field);
    else
        pane_fail(this_pane, status, gw_error_message());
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
    const gw_status status = (this_pane->task == TASK_FIELD ? gw_submit_field : gw_submit_path)(
        this_pane->map, &this_pane->query, &this_pane->job);
    this_pane->timing.over = status != GW_OK;
    if (status != GW_OK && this_pane->task == TASK_FIELD)
        pane_fail(this_pane, status, gw_error_message());
}

bool pane_poll_jobs(pane *this_pane) {
    const bool ended = this_pane->job && gw_job_poll(this_pane->job);
    if (ended) {
        if (this_pane->task == TASK_FIELD)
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

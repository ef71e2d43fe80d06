#include "lane.h"

#include "common/progress.h"
#include "geometry.h"

#include <math.h>
#include <stdio.h>

// The first unwatched run may be cold, so a quick search is run again and the best is kept.
enum { TIMED_RUNS = 3, QUICK_MS = 250, REHEARSAL_MS = 50 };

static void drop_work(lane *track) {
    gw_job_free(track->job);
    gw_search_free(track->slice.search);
    gw_path_free(track->slice.path);
    track->job = NULL;
    track->slice = (lane_slice){0};
    track->view = NULL;
    track->state = LANE_RUNNING;
    track->timing = (lane_timing){0};
    track->total_steps = 0;
}

static void drop_answer(lane *track) {
    gw_path_free(track->path);
    gw_field_free(track->field);
    track->path = NULL;
    track->field = NULL;
    track->strategy[0] = track->device[0] = '\0';
    track->expanded = track->steps = 0;
    track->revision++;
}

void lane_clear(lane *track) {
    drop_work(track);
    drop_answer(track);
}

void lane_restart(lane *track, gw_map *map, const gw_query *query, bool builds_field) {
    drop_work(track);
    if (builds_field != track->builds_field)
        drop_answer(track);
    track->map = map;
    track->query = *query;
    track->builds_field = builds_field;
    track->owed = 0;
}

void lane_fail(lane *track, gw_status status, const char *reason) {
    track->status = status;
    set_problem(&track->why, "%s", reason);
    lane_clear(track);
    track->state = LANE_FAILED;
}

static void note_report(lane *track, const gw_report *report) {
    snprintf(track->strategy, sizeof track->strategy, "%s", report->strategy);
    snprintf(track->device, sizeof track->device, "%s", report->device);
    track->expanded = report->expanded;
    track->steps = report->steps;
}

bool lane_has_steps(const lane *track) {
    return !track->builds_field && track->state == LANE_RUNNING;
}

void lane_lend(lane *track, uint64_t steps) {
    track->slice.steps = steps;
    track->view = NULL;
    track->lent = true;
}

// Unwatched, tiles are visited as they come and not in rounds, so the count of steps differs. A
// quick run in steps gives the count to pace by. Returns 0 if it does not end in time.
static uint64_t rehearse(const lane *track) {
    gw_search *search = NULL;
    gw_path *path = NULL;
    bool done = false;
    const bool counted = gw_search_begin(track->map, &track->query, &search) == GW_OK &&
                         gw_search_advance(search, ALL_STEPS, REHEARSAL_MS, &done) == GW_OK &&
                         done && gw_search_finish(search, &path) == GW_OK;
    const uint64_t steps = counted ? path->report->steps : 0;
    gw_path_free(path);
    gw_search_free(search);
    return steps;
}

static gw_status work_slice(lane *track, double ms) {
    lane_slice *slice = &track->slice;
    gw_status status = GW_OK;
    bool done = false;
    if (!slice->search && slice->steps < ALL_STEPS && track->on_gpu)
        slice->rehearsed_steps = rehearse(track);
    if (!slice->search)
        status = gw_search_begin(track->map, &track->query, &slice->search);
    // On a huge map, looking at the search must not crowd out the search itself.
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

void lane_work(lane *track, double ms) {
    track->slice.status = work_slice(track, ms);
    if (track->slice.status != GW_OK)
        set_problem(&track->slice.why, "%s", gw_error_message());
}

void lane_collect(lane *track) {
    lane_slice *slice = &track->slice;
    track->lent = false;
    if (slice->status != GW_OK) {
        lane_fail(track, slice->status, slice->why.text);
        return;
    }
    const gw_report *report = slice->view->report;
    const uint64_t taken = report->steps > track->steps ? report->steps - track->steps : 0;
    drop_answer(track);
    note_report(track, report);
    track->owed = fmax(track->owed - (double)taken, 0);
    if (slice->rehearsed_steps)
        track->total_steps = slice->rehearsed_steps;
    track->view = slice->view;
    track->inspect_ms = slice->inspect_ms;
    track->path = slice->path;
    slice->path = NULL;
    if (track->path)
        track->state = LANE_DONE;
}

bool lane_has_jobs(const lane *track) {
    return track->state != LANE_FAILED && !track->timing.over;
}

static void take_field(lane *track) {
    gw_field *field = NULL;
    const gw_status status = gw_job_take_field(track->job, &field);
    if (status != GW_OK) {
        lane_fail(track, status, gw_error_message());
        return;
    }
    drop_answer(track);
    note_report(track, field->report);
    track->field = field;
    track->state = LANE_DONE;
    track->timing = (lane_timing){.runs = 1, .over = true, .ms = field->report->ms};
}

// If an unwatched run fails there is no time to show, and the watched search goes on.
static void take_timing(lane *track) {
    lane_timing *timing = &track->timing;
    gw_path *path = NULL;
    if (gw_job_take_path(track->job, &path) != GW_OK) {
        timing->over = true;
        return;
    }
    timing->ms = timing->runs ? fmin(timing->ms, path->report->ms) : path->report->ms;
    track->revision += timing->runs == 0;
    timing->cost = path->cost;
    if (!track->total_steps)
        track->total_steps = path->report->steps;
    timing->over = ++timing->runs == TIMED_RUNS || timing->ms > QUICK_MS;
    gw_path_free(path);
}

static void submit(lane *track) {
    const gw_status status = (track->builds_field ? gw_submit_field : gw_submit_path)(
        track->map, &track->query, &track->job);
    track->timing.over = status != GW_OK;
    if (status != GW_OK && track->builds_field)
        lane_fail(track, status, gw_error_message());
}

bool lane_tend_jobs(lane *track) {
    const bool ended = track->job && gw_job_poll(track->job);
    if (ended) {
        if (track->builds_field)
            take_field(track);
        else
            take_timing(track);
        gw_job_free(track->job);
        track->job = NULL;
    }
    if (!track->job && lane_has_jobs(track))
        submit(track);
    return ended;
}

double lane_cost(const lane *track, gw_point cell) {
    if (track->field)
        return track->field->costs[cell_index(cell, track->field->width)];
    return track->view ? track->view->costs[cell_index(cell, track->view->width)] : NAN;
}

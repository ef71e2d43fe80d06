#include "panes.h"

#include "common/progress.h"

#include <math.h>
#include <stdio.h>

enum {
    SLOWEST_RATE = 4, // Steps a second.
    FRAME_SLICE_MS = 8,
    INSTANT_SLICE_MS = 120, // A search this quick is shown only when it is whole.
    FIELD_GRACE_MS = 250
};

const char *speed_name(speed pace) {
    static const char *const names[] = {"steps", "crawl", "slow", "normal", "fast", "instant"};
    return names[pace];
}

double speed_seconds(speed pace) {
    static const double seconds[] = {600, 120, 24, 6, 1.5, 0.4};
    return seconds[pace];
}

void panes_init(pane_set *panes, gw_engine *engine) {
    for (size_t i = 0; i < MAX_STRATEGIES && gw_engine_strategy(engine, i); i++)
        panes->strategies[panes->strategy_count++] = gw_engine_strategy(engine, i);
}

void panes_clear(pane_set *panes) {
    for (size_t i = 0; i < MAX_PANES; i++) {
        pane_clear(&panes->items[i]);
        panes->items[i].map = NULL;
    }
}

size_t panes_find_strategy(const pane_set *panes, const char *name) {
    for (size_t i = 0; i < panes->strategy_count; i++)
        if (strcmp(panes->strategies[i]->name, name) == 0)
            return i;
    return SIZE_MAX;
}

void panes_restart(pane_set *panes, document *doc, const question *asked) {
    if (asked->mode != panes->asked.mode)
        panes_clear(panes);
    const bool goes_on = same_rules(asked, &panes->asked) &&
                         (asked->mode == MODE_CROWD || same_ends(asked, &panes->asked));
    panes->asked = *asked;
    panes->first_slice = true;
    panes->began_ms = now_ms();
    for (size_t i = 0; i < count_panes(asked); i++) {
        const gw_strategy_info *strategy = panes->strategies[asked->strategies[i]];
        const gw_query query = make_query(&panes->asked, strategy->name);
        panes->items[i].on_gpu = strategy->needs_gpu;
        pane_restart(&panes->items[i], doc->map, &panes->asked, &query, goes_on);
    }
    // The old searches are gone by now, so the library can edit in place.
    const gw_status status = document_flush(doc);
    for (size_t i = 0; status != GW_OK && i < count_panes(asked); i++)
        pane_fail(&panes->items[i], status, gw_error_message());
}

bool panes_may_restart(const pane_set *panes) {
    return !asks_for_field(&panes->asked) || !panes->items[0].job ||
           now_ms() - panes->began_ms > FIELD_GRACE_MS;
}

// Until they have been counted, the steps are guessed from the map's size.
static double expected_steps(const pane *this_pane) {
    if (this_pane->total_steps)
        return (double)this_pane->total_steps + 1;
    const double width = gw_map_width(this_pane->map);
    const double height = gw_map_height(this_pane->map);
    if (this_pane->task == TASK_CROWD || strcmp(this_pane->device, "cpu") != 0)
        return width + height;
    const double side = pane_tile_side(this_pane);
    return side > 0 ? 2 * width * height / (side * side) : width * height / 2;
}

static double steps_a_second(const pane_set *panes, const pane *this_pane, speed pace) {
    if (pace == SPEED_STEPS)
        return SLOWEST_RATE;
    const double rate = expected_steps(this_pane) / speed_seconds(pace);
    if (panes->asked.mode != MODE_RACE)
        return fmax(rate, SLOWEST_RATE);
    if (panes_have_jobs(panes))
        return 0;
    const double slowest_ms = fmax(panes->items[0].timing.ms, panes->items[1].timing.ms);
    return this_pane->timing.ms > 0 ? rate * slowest_ms / this_pane->timing.ms : rate;
}

void panes_play(pane_set *panes, speed pace, double seconds) {
    for (size_t i = 0; i < count_panes(&panes->asked); i++) {
        pane *this_pane = &panes->items[i];
        if (!pane_has_steps(this_pane))
            continue;
        const double steps =
            pace == SPEED_INSTANT ? INFINITY : seconds * steps_a_second(panes, this_pane, pace);
        this_pane->steps_due += steps;
        this_pane->glide_left = fmax(this_pane->glide_left - steps, 0);
        this_pane->plays = this_pane->plays || seconds > 0;
    }
}

void panes_add_due_steps(pane_set *panes, double steps) {
    // Taking infinitely many steps from infinitely many gives NaN, which fmax() turns into 0.
    for (size_t i = 0; i < count_panes(&panes->asked); i++) {
        pane *this_pane = &panes->items[i];
        this_pane->steps_due = fmax(this_pane->steps_due + steps, 0);
        this_pane->plays = false;
        this_pane->glide_left = 0;
    }
}

static bool is_due(const pane_set *panes, const pane *this_pane) {
    return pane_has_steps(this_pane) && (panes->first_slice || this_pane->steps_due >= 1);
}

bool panes_due(const pane_set *panes) {
    bool due = panes->first_slice;
    for (size_t i = 0; i < count_panes(&panes->asked); i++)
        due = due || is_due(panes, &panes->items[i]);
    return due;
}

bool panes_begin_slice(pane_set *panes, speed pace) {
    if (!panes_due(panes))
        return false;
    panes->slice_ms = pace == SPEED_INSTANT ? INSTANT_SLICE_MS : FRAME_SLICE_MS;
    for (size_t i = 0; i < count_panes(&panes->asked); i++) {
        pane *this_pane = &panes->items[i];
        if (is_due(panes, this_pane))
            pane_begin_slice(this_pane, (uint64_t)fmin(this_pane->steps_due, ALL_STEPS));
    }
    return true;
}

static void find_obstacles(pane_set *panes) {
    for (size_t i = 0; i < panes->strategy_count; i++) {
        const gw_strategy_info *strategy = panes->strategies[i];
        const gw_query query = make_query(&panes->asked, strategy->name);
        char *reason = panes->found_obstacles.reasons[i];
        reason[0] = '\0';
        if (needs_fields(&panes->asked) && !strategy->builds_fields)
            snprintf(reason, REASON_SIZE, "%s does not build fields", strategy->name);
        else if (gw_map_supports(panes->items[0].map, &query) != GW_OK)
            snprintf(reason, REASON_SIZE, "%s", gw_error_message());
    }
}

void panes_run_slice(void *context) {
    pane_set *panes = context;
    if (panes->first_slice)
        find_obstacles(panes);
    for (size_t i = 0; i < MAX_PANES; i++)
        if (panes->items[i].in_slice)
            pane_run_slice(&panes->items[i], panes->slice_ms);
}

void panes_end_slice(pane_set *panes) {
    for (size_t i = 0; i < MAX_PANES; i++) {
        pane *this_pane = &panes->items[i];
        if (this_pane->in_slice && panes->first_slice && this_pane->task == TASK_SEARCH)
            // The count so far belongs to the search before the restart.
            this_pane->steps = 0;
        if (this_pane->in_slice)
            pane_end_slice(this_pane);
    }
    panes->unavailable = panes->found_obstacles;
    panes->first_slice = false;
}

bool panes_poll_jobs(pane_set *panes) {
    // One job at a time, so that neither pane is timed against the other's load.
    for (size_t i = 0; i < count_panes(&panes->asked); i++)
        if (pane_has_jobs(&panes->items[i]))
            return pane_poll_jobs(&panes->items[i]) || !pane_has_jobs(&panes->items[i]);
    return false;
}

bool panes_have_jobs(const pane_set *panes) {
    bool any = false;
    for (size_t i = 0; i < count_panes(&panes->asked); i++)
        any = any || pane_has_jobs(&panes->items[i]);
    return any;
}

bool panes_running(const pane_set *panes) {
    bool any = false;
    for (size_t i = 0; i < count_panes(&panes->asked); i++)
        any = any || panes->items[i].state == PANE_RUNNING;
    return any;
}

#include "lanes.h"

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

void lanes_init(lanes *race, gw_engine *engine) {
    for (size_t i = 0; i < MAX_STRATEGIES && gw_engine_strategy(engine, i); i++)
        race->strategies[race->strategy_count++] = gw_engine_strategy(engine, i);
}

void lanes_clear(lanes *race) {
    for (size_t i = 0; i < MAX_LANES; i++) {
        lane_clear(&race->tracks[i]);
        race->tracks[i].map = NULL;
    }
}

size_t lanes_find_strategy(const lanes *race, const char *name) {
    for (size_t i = 0; i < race->strategy_count; i++)
        if (strcmp(race->strategies[i]->name, name) == 0)
            return i;
    return SIZE_MAX;
}

void lanes_restart(lanes *race, document *sheet, const question *asked) {
    if (asked->mode != race->asked.mode)
        lanes_clear(race);
    race->asked = *asked;
    race->first_slice = true;
    race->began_ms = now_ms();
    for (size_t i = 0; i < count_lanes(asked); i++) {
        const gw_strategy_info *strategy = race->strategies[asked->strategies[i]];
        const gw_query query = make_query(&race->asked, strategy->name);
        race->tracks[i].on_gpu = strategy->needs_gpu;
        lane_restart(&race->tracks[i], sheet->map, &query, asks_for_field(asked));
    }
    // The old searches are gone by now, so the library can edit in place.
    const gw_status status = document_flush(sheet);
    for (size_t i = 0; status != GW_OK && i < count_lanes(asked); i++)
        lane_fail(&race->tracks[i], status, gw_error_message());
}

bool lanes_may_restart(const lanes *race) {
    return !asks_for_field(&race->asked) || !race->tracks[0].job ||
           now_ms() - race->began_ms > FIELD_GRACE_MS;
}

// Until they have been counted, the steps are guessed from the map's size.
static double expected_steps(const lane *track) {
    if (track->total_steps)
        return (double)track->total_steps + 1;
    const double width = gw_map_width(track->map);
    const double height = gw_map_height(track->map);
    return strcmp(track->device, "cpu") == 0 ? width * height / 2 : width + height;
}

static double steps_a_second(const lanes *race, const lane *track, speed pace) {
    if (pace == SPEED_STEPS)
        return SLOWEST_RATE;
    const double rate = expected_steps(track) / speed_seconds(pace);
    if (race->asked.mode != MODE_RACE)
        return fmax(rate, SLOWEST_RATE);
    if (lanes_have_jobs(race))
        return 0;
    const double slowest_ms = fmax(race->tracks[0].timing.ms, race->tracks[1].timing.ms);
    return track->timing.ms > 0 ? rate * slowest_ms / track->timing.ms : rate;
}

void lanes_play(lanes *race, speed pace, double seconds) {
    for (size_t i = 0; i < count_lanes(&race->asked); i++) {
        lane *track = &race->tracks[i];
        if (pace == SPEED_INSTANT)
            track->owed = INFINITY;
        else if (lane_has_steps(track))
            track->owed += seconds * steps_a_second(race, track, pace);
    }
}

void lanes_owe(lanes *race, double steps) {
    // fmax() passes over the NaN that comes of taking back an infinite debt.
    for (size_t i = 0; i < count_lanes(&race->asked); i++)
        race->tracks[i].owed = fmax(race->tracks[i].owed + steps, 0);
}

static bool is_due(const lanes *race, const lane *track) {
    return lane_has_steps(track) && (race->first_slice || track->owed >= 1);
}

bool lanes_due(const lanes *race) {
    bool due = race->first_slice;
    for (size_t i = 0; i < count_lanes(&race->asked); i++)
        due = due || is_due(race, &race->tracks[i]);
    return due;
}

bool lanes_lend(lanes *race, speed pace) {
    if (!lanes_due(race))
        return false;
    race->slice_ms = pace == SPEED_INSTANT ? INSTANT_SLICE_MS : FRAME_SLICE_MS;
    for (size_t i = 0; i < count_lanes(&race->asked); i++) {
        lane *track = &race->tracks[i];
        if (is_due(race, track))
            lane_lend(track, (uint64_t)fmin(track->owed, ALL_STEPS));
    }
    return true;
}

static void survey(lanes *race) {
    for (size_t i = 0; i < race->strategy_count; i++) {
        const gw_strategy_info *strategy = race->strategies[i];
        const gw_query query = make_query(&race->asked, strategy->name);
        char *reason = race->surveyed.reasons[i];
        reason[0] = '\0';
        if (gw_map_supports(race->tracks[0].map, &query) != GW_OK)
            snprintf(reason, REASON_SIZE, "%s", gw_error_message());
        else if (asks_for_field(&race->asked) && !strategy->builds_fields)
            snprintf(reason, REASON_SIZE, "%s does not build fields", strategy->name);
    }
}

void lanes_work(void *context) {
    lanes *race = context;
    if (race->first_slice)
        survey(race);
    for (size_t i = 0; i < MAX_LANES; i++)
        if (race->tracks[i].lent)
            lane_work(&race->tracks[i], race->slice_ms);
}

void lanes_collect(lanes *race) {
    for (size_t i = 0; i < MAX_LANES; i++) {
        lane *track = &race->tracks[i];
        if (track->lent && race->first_slice)
            track->steps = 0; // They were the last search's.
        if (track->lent)
            lane_collect(track);
    }
    race->barred = race->surveyed;
    race->first_slice = false;
}

bool lanes_tend_jobs(lanes *race) {
    // One job at a time, so that neither lane is timed against the other's load.
    for (size_t i = 0; i < count_lanes(&race->asked); i++)
        if (lane_has_jobs(&race->tracks[i]))
            return lane_tend_jobs(&race->tracks[i]) || !lane_has_jobs(&race->tracks[i]);
    return false;
}

bool lanes_have_jobs(const lanes *race) {
    bool any = false;
    for (size_t i = 0; i < count_lanes(&race->asked); i++)
        any = any || lane_has_jobs(&race->tracks[i]);
    return any;
}

bool lanes_running(const lanes *race) {
    bool any = false;
    for (size_t i = 0; i < count_lanes(&race->asked); i++)
        any = any || race->tracks[i].state == LANE_RUNNING;
    return any;
}

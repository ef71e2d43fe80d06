#include "crowd.h"

#include "common/system.h"

#include <stdlib.h>

static gw_point end_of_team(const question *asked, size_t team) {
    if (team == 0)
        return asked->start;
    const gw_rect area = area_of_goal(asked, team - 1);
    return (gw_point){area.x + area.width / 2, area.y + area.height / 2};
}

static gw_status add_units(gw_map *map, const gw_query *rules, const question *asked,
                           gw_crowd *crowd) {
    const gw_crowd_view *view = gw_crowd_units(crowd);
    const gw_rect camp = asked->camp;
    const size_t wanted = count_units(asked);
    unsigned short random[3] = {0, 1, 0};
    gw_status status = GW_OK;
    for (size_t i = 0; i < wanted * PLACING_TRIES && view->count < wanted && status == GW_OK; i++) {
        const int32_t x = camp.x + (int32_t)(erand48(random) * camp.width);
        const gw_point cell = {x, camp.y + (int32_t)(erand48(random) * camp.height)};
        bool joined = false;
        status = gw_map_reachable(map, rules, cell, end_of_team(asked, 1), &joined);
        if (status == GW_OK && joined && gw_crowd_unit_at(crowd, cell) == GW_NO_UNIT)
            status = gw_crowd_add(crowd, &cell, NULL, 1, NULL);
    }
    return status;
}

gw_status crowd_send_teams(gw_map *map, const gw_query *rules, const question *asked,
                           gw_crowd **crowd) {
    gw_status status = *crowd ? GW_OK : gw_crowd_create(map, rules, NULL, crowd);
    if (status == GW_OK && gw_crowd_units(*crowd)->count == 0)
        status = add_units(map, rules, asked, *crowd);
    if (status != GW_OK)
        return status;
    const size_t count = gw_crowd_units(*crowd)->count;
    gw_point goals[MAX_UNITS];
    for (size_t i = 0; i < count; i++)
        goals[i] = end_of_team(asked, team_of(asked, i));
    return gw_crowd_send(*crowd, NULL, goals, count);
}

void crowd_copy_units(const gw_crowd *crowd, crowd_copy *copy) {
    const gw_crowd_view *view = gw_crowd_units(crowd);
    copy->arrived = copy->without_way = 0;
    for (size_t i = 0; i < view->count; i++) {
        const uint8_t state = view->states[i];
        crowd_unit *member = &copy->units[i];
        member->last = i < copy->count ? member->cell : view->cells[i];
        member->cell = view->cells[i];
        member->has_way = state != GW_UNIT_CUT_OFF && state != GW_UNIT_WALLED_IN;
        copy->without_way += !member->has_way;
        copy->arrived += state == GW_UNIT_ARRIVED || state == GW_UNIT_GATHERED;
    }
    copy->count = view->count;
}

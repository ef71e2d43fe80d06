#include "order.h"

enum {
    // Memory is slow to reach at random, so a crowd of this size takes its turns district by
    // district. The eldest units still go first.
    FEWEST_SORTED = 1 << 14,
    ELDERS = 1 << 10,
    SORTING_PERIOD = 16,
    // A district has a side of at least 1 << 6 cells, and so many span the map.
    SMALLEST_SHIFT = 6,
    MOST_ACROSS = 18
};

// The districts shift between sortings, so that no border always splits the queue at one door.
static void sort_by_district(gw_crowd *crowd) {
    const size_t count = crowd->view.count;
    int shift = SMALLEST_SHIFT;
    while (GWI_MAX(crowd->ground.width, crowd->ground.height) >> shift > MOST_ACROSS - 2)
        shift++;
    const int32_t offset = (int32_t)(crowd->view.steps / SORTING_PERIOD % 4) << (shift - 2);
    uint32_t firsts[MOST_ACROSS * MOST_ACROSS + 2] = {0};
    uint32_t *districts = crowd->scratch;
    for (size_t i = 0; i < count; i++) {
        const gw_point cell = crowd->cells[crowd->order[i]];
        const int32_t row = (GWI_MAX(cell.y, 0) + offset) >> shift;
        const int32_t column = (GWI_MAX(cell.x, 0) + offset) >> shift;
        districts[i] = i < ELDERS ? 0 : (uint32_t)(1 + row * MOST_ACROSS + column);
        firsts[districts[i] + 1]++;
    }
    for (size_t i = 1; i < GWI_COUNT(firsts); i++)
        firsts[i] += firsts[i - 1];
    for (size_t i = 0; i < count; i++)
        crowd->sorted[firsts[districts[i]]++] = crowd->order[i];
    crowd->sorted_count = count;
}

size_t gwi_list_turns(gw_crowd *crowd) {
    const size_t count = crowd->view.count;
    const bool sorts = count >= FEWEST_SORTED;
    if (sorts && (crowd->sorted_count != count || crowd->view.steps % SORTING_PERIOD == 0))
        sort_by_district(crowd);
    const uint32_t *order = sorts ? crowd->sorted : crowd->order;
    const uint8_t *ranks = crowd->ranks;
    uint32_t urgent = 0, in_passage = 0, ordinary = 0;
    for (size_t i = 0; i < count; i++) {
        urgent += ranks[i] == GWI_URGENT;
        in_passage += ranks[i] == GWI_IN_PASSAGE;
        ordinary += ranks[i] == GWI_ORDINARY;
    }
    size_t next[] = {0, urgent, urgent + in_passage, urgent + in_passage + ordinary};
    for (size_t i = 0; i < count; i++)
        crowd->scratch[next[ranks[order[i]]]++] = order[i];
    return next[GWI_ORDINARY];
}

void gwi_update_order(gw_crowd *crowd) {
    uint32_t *order = crowd->order, *demoted = crowd->scratch;
    const size_t count = crowd->view.count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = order[i];
        order[kept] = demoted[i - kept] = number;
        kept += crowd->ranks[number];
    }
    if (kept < count)
        memcpy(order + kept, demoted, (count - kept) * sizeof *order);
}

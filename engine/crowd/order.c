#include "order.h"

enum {
    FEWEST_SORTED = 1 << 14,
    SORTING_PERIOD = 16,
    // So many of the eldest units stay first, whatever their districts.
    ELDERS = 1 << 10,
    // A district has a side of at least 1 << 6 cells, and so many span the map.
    SMALLEST_SHIFT = 6,
    MOST_ACROSS = 18
};

// The districts shift between sortings, so that no border always splits the queue at one door.
static void find_districts(const gw_crowd *crowd, uint32_t *districts) {
    int shift = SMALLEST_SHIFT;
    while (GWI_MAX(crowd->ground.width, crowd->ground.height) >> shift > MOST_ACROSS - 2)
        shift++;
    const int32_t offset = (int32_t)(crowd->view.steps / SORTING_PERIOD % 4) << (shift - 2);
    for (size_t number = 0; number < crowd->view.count; number++) {
        const int32_t row = (GWI_MAX(crowd->cells[number].y, 0) + offset) >> shift;
        const int32_t column = (GWI_MAX(crowd->cells[number].x, 0) + offset) >> shift;
        districts[crowd->slots[number]] = (uint32_t)(1 + row * MOST_ACROSS + column);
    }
    for (size_t i = 0; i < ELDERS; i++)
        districts[crowd->order[i]] = 0;
}

// Puts each unit's new slot in place of its district, and renames the slots in the order.
static void assign_slots(gw_crowd *crowd, uint32_t *districts) {
    uint32_t firsts[MOST_ACROSS * MOST_ACROSS + 2] = {0};
    for (size_t slot = 0; slot < crowd->view.count; slot++)
        firsts[districts[slot] + 1]++;
    for (size_t i = 1; i < GWI_COUNT(firsts); i++)
        firsts[i] += firsts[i - 1];
    for (size_t i = 0; i < crowd->view.count; i++) {
        uint32_t *district = &districts[crowd->order[i]];
        crowd->order[i] = *district = firsts[*district]++;
    }
}

gw_status gwi_sort_if_large(gw_crowd *crowd) {
    if (crowd->view.count < FEWEST_SORTED ||
        (crowd->is_sorted && crowd->view.steps % SORTING_PERIOD))
        return GW_OK;
    gwi_unit *sorted = gwi_alloc(crowd->ground.allocator, crowd->capacity, sizeof *sorted);
    if (!sorted)
        return GW_OUT_OF_MEMORY;
    find_districts(crowd, crowd->scratch);
    assign_slots(crowd, crowd->scratch);
    for (size_t old = 0; old < crowd->view.count; old++) {
        const gwi_unit *unit = &crowd->units[old];
        const uint32_t slot = crowd->scratch[old];
        sorted[slot] = *unit;
        crowd->slots[unit->number] = slot;
        if (!unit->removed)
            crowd->ground.spots[unit->cell].unit = slot;
    }
    gwi_free(crowd->units);
    crowd->units = sorted;
    crowd->is_sorted = true;
    return GW_OK;
}

size_t gwi_list_turns(gw_crowd *crowd) {
    const size_t count = crowd->view.count;
    const uint8_t *ranks = crowd->ranks;
    uint32_t urgent = 0, in_passage = 0, ordinary = 0;
    for (size_t i = 0; i < count; i++) {
        urgent += ranks[i] == GWI_URGENT;
        in_passage += ranks[i] == GWI_IN_PASSAGE;
        ordinary += ranks[i] == GWI_ORDINARY;
    }
    size_t next[] = {0, urgent, urgent + in_passage, urgent + in_passage + ordinary};
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = crowd->is_sorted ? i : crowd->order[i];
        crowd->scratch[next[ranks[slot]]++] = slot;
    }
    return next[GWI_ORDINARY];
}

void gwi_update_order(gw_crowd *crowd) {
    uint32_t *order = crowd->order, *demoted = crowd->scratch;
    const size_t count = crowd->view.count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t slot = order[i];
        order[kept] = demoted[i - kept] = slot;
        kept += crowd->ranks[slot];
    }
    if (kept < count)
        memcpy(order + kept, demoted, (count - kept) * sizeof *order);
}

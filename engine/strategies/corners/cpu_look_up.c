#include "cpu_look_up.h"

#include "engine/core/status.h"

// A corner's hubs: those of the top from `first`, and the lower ones from `lower` to `end`.
typedef struct hub_list {
    const gwi_hub *first, *lower, *end;
} hub_list;

// In a full table, the list is made of `own`.
static inline hub_list hubs_of(const gwi_corner_table *table, uint32_t corner, gwi_hub *own) {
    if (!table->hub_bounds) {
        *own = (gwi_hub){corner, 0};
        return (hub_list){own, own + 1, own + 1};
    }
    const gwi_hub_range range = gwi_hubs_of(table, corner);
    return (hub_list){table->hubs + range.first, table->hubs + range.lower,
                      table->hubs + range.end};
}

gw_status gwi_look_up_reserve(gwi_look_up *look_up, gwi_allocator *allocator,
                              const gwi_corner_index *index, size_t most) {
    for (size_t i = 0; i < look_up->touched_count; i++)
        look_up->costs[look_up->touched[i]] = GWI_FAR;
    look_up->touched_count = 0;
    // Each list has a spare place, which may be written without being counted.
    gwi_hub *entries = gwi_reserve(allocator, look_up->entries, 2 * ((size_t)index->table.side + 1),
                                   sizeof *entries);
    if (!entries)
        return GW_OUT_OF_MEMORY;
    look_up->entries = entries;
    const size_t corners = index->graph.count;
    if (corners <= look_up->cleared)
        return GW_OK;
    if (corners > look_up->capacity) {
        uint32_t *block = gwi_alloc(allocator, 2 * corners + 1, sizeof *block);
        if (!block)
            return GW_OUT_OF_MEMORY;
        gwi_free(look_up->costs);
        look_up->costs = block;
        look_up->touched = block + corners;
        look_up->capacity = corners;
        look_up->cleared = 0;
    }
    const size_t count = GWI_MIN(most, corners - look_up->cleared);
    memset(look_up->costs + look_up->cleared, GWI_FAR_BYTE, count * sizeof *look_up->costs);
    look_up->cleared += count;
    return GW_OK;
}

void gwi_look_up_free(gwi_look_up *look_up) {
    gwi_free(look_up->costs);
    gwi_free(look_up->entries);
}

static void prefetch_hubs(const gwi_corner_table *table, gwi_connectors connectors) {
    for (uint32_t i = 0; i < connectors.count; i++)
        gwi_prefetch_hubs(table, gwi_arc_corner(connectors.items[i].edge.arc));
}

// Gives each of the source's hubs its cost, and then moves those of the top to the entries.
static void reach_source_hubs(gwi_look_up *look_up, gwi_connectors starts) {
    uint32_t *costs = look_up->costs;
    uint32_t *touched = look_up->touched;
    size_t count = 0;
    for (uint32_t i = 0; i < starts.count; i++) {
        const gwi_edge connector = starts.items[i].edge;
        gwi_hub own;
        const hub_list hubs = hubs_of(&look_up->table, gwi_arc_corner(connector.arc), &own);
        for (const gwi_hub *hub = hubs.first; hub < hubs.end; hub++) {
            const uint32_t number = hub->number;
            const uint32_t known = costs[number];
            costs[number] = GWI_MIN(known, connector.length + hub->cost);
            touched[count] = number;
            count += known == GWI_FAR;
        }
    }
    uint32_t entries = 0;
    for (size_t i = 0; i < count; i++) {
        const gwi_hub hub = {touched[i], costs[touched[i]]};
        const bool top = hub.number < look_up->table.side;
        look_up->entries[entries] = hub;
        touched[i - entries] = hub.number;
        costs[hub.number] = top ? GWI_FAR : hub.cost;
        entries += top;
    }
    GWI_ASSERT(entries <= look_up->table.side);
    look_up->entry_count = entries;
    look_up->touched_count = count - entries;
}

// Lists the goals' top hubs, each with its cost to the nearest goal. Returns their count.
static uint32_t list_exits(const gwi_look_up *look_up, gwi_connectors goals, gwi_hub *exits) {
    uint32_t *costs = look_up->costs;
    uint32_t count = 0;
    for (uint32_t i = 0; i < goals.count; i++) {
        const gwi_edge connector = goals.items[i].edge;
        gwi_hub own;
        const hub_list hubs = hubs_of(&look_up->table, gwi_arc_corner(connector.arc), &own);
        for (const gwi_hub *hub = hubs.first; hub < hubs.lower; hub++) {
            const uint32_t number = hub->number;
            const uint32_t known = costs[number];
            costs[number] = GWI_MIN(known, connector.length + hub->cost);
            exits[count].number = number;
            count += known == GWI_FAR;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        exits[i].cost = costs[exits[i].number];
        costs[exits[i].number] = GWI_FAR;
    }
    return count;
}

// Two of an end's hubs, as a hub of the other end sees them.
typedef struct hub_choice {
    gwi_hub before; // The one on the cheapest way to the end.
    gwi_hub beyond; // The one that lies farthest past the end.
    uint32_t cost;  // Of that cheapest way.
} hub_choice;

static hub_choice choose_hubs(const gwi_corner_table *table, gwi_hub from, const gwi_hub *hubs,
                              uint32_t count) {
    const uint32_t *row = gwi_table_row(table, from.number);
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t cost = row[hubs[i].number];
        least = GWI_MIN(least, (cost + hubs[i].cost) << 32 | i);
        most = GWI_MAX(most, (cost + GWI_FAR - hubs[i].cost) << 32 | i);
    }
    return (hub_choice){hubs[(uint32_t)least], hubs[(uint32_t)most], (uint32_t)(least >> 32)};
}

static uint32_t keep_hubs_within(const gwi_corner_table *table, gwi_hub beyond, uint32_t bound,
                                 gwi_hub *hubs, uint32_t count) {
    const uint32_t *row = gwi_table_row(table, beyond.number);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        hubs[kept] = hubs[i];
        kept += gwi_hub_may_serve(hubs[i], row[hubs[i].number], beyond, bound);
    }
    return kept;
}

// Drops most of the hubs that are on no shortest path, at the price of reading four rows of the
// table.
static void drop_detours(gwi_look_up *look_up, gwi_hub *exits, uint32_t *exit_count) {
    const gwi_corner_table *table = &look_up->table;
    gwi_hub *entries = look_up->entries;
    const hub_choice goal = choose_hubs(table, entries[0], exits, *exit_count);
    const hub_choice source = choose_hubs(table, goal.before, entries, look_up->entry_count);
    const uint32_t bound = source.cost + goal.before.cost;
    look_up->entry_count =
        keep_hubs_within(table, goal.beyond, bound, entries, look_up->entry_count);
    *exit_count = keep_hubs_within(table, source.beyond, bound, exits, *exit_count);
}

static void reach_goal_hubs(gwi_look_up *look_up, gwi_connectors goals) {
    gwi_hub *exits = look_up->entries + look_up->table.side + 1;
    uint32_t count = list_exits(look_up, goals, exits);
    const bool one_goal =
        goals.count > 0 && goals.items[0].target == goals.items[goals.count - 1].target;
    if (one_goal && look_up->entry_count > GWI_FEW_HUBS && count > GWI_FEW_HUBS)
        drop_detours(look_up, exits, &count);
    for (uint32_t i = 0; i < count; i++)
        exits[i].cost = GWI_FAR;
    for (uint32_t i = 0; i < look_up->entry_count; i++) {
        const gwi_hub entry = look_up->entries[i];
        const uint32_t *row = gwi_table_row(&look_up->table, entry.number);
        for (uint32_t j = 0; j < count; j++)
            exits[j].cost = GWI_MIN(exits[j].cost, entry.cost + row[exits[j].number]);
    }
    for (uint32_t i = 0; i < count; i++) {
        look_up->costs[exits[i].number] = exits[i].cost;
        look_up->touched[look_up->touched_count + i] = exits[i].number;
    }
    look_up->touched_count += count;
}

gw_status gwi_look_up_begin(gwi_look_up *look_up, gwi_allocator *allocator,
                            const gwi_corner_index *index, gwi_connectors starts,
                            gwi_connectors goals) {
    prefetch_hubs(&index->table, starts);
    prefetch_hubs(&index->table, goals);
    GWI_TRY(gwi_look_up_reserve(look_up, allocator, index, SIZE_MAX));
    GWI_ASSERT(index->table.costs && look_up->cleared >= index->graph.count);
    look_up->table = index->table;
    reach_source_hubs(look_up, starts);
    reach_goal_hubs(look_up, goals);
    return GW_OK;
}

uint32_t gwi_look_up_cost(const gwi_look_up *look_up, uint32_t corner) {
    gwi_hub own;
    const hub_list hubs = hubs_of(&look_up->table, corner, &own);
    uint32_t best = GWI_FAR;
    for (const gwi_hub *hub = hubs.first; hub < hubs.end; hub++)
        best = GWI_MIN(best, look_up->costs[hub->number] + hub->cost);
    return best;
}

static inline bool entry_has_cost(const gwi_corner_table *table, gwi_hub entry, hub_list hubs,
                                  uint32_t cost) {
    const uint32_t *row = gwi_table_row(table, entry.number);
    bool found = false;
    for (const gwi_hub *hub = hubs.first; hub < hubs.lower; hub++)
        found |= row[hub->number] + hub->cost == cost - entry.cost;
    return found && entry.cost <= cost;
}

// An entry that another leads to as cheaply adds nothing, so it goes too.
void gwi_look_up_narrow(gwi_look_up *look_up, uint32_t corner, uint32_t cost) {
    gwi_hub own;
    const hub_list hubs = hubs_of(&look_up->table, corner, &own);
    gwi_hub *entries = look_up->entries;
    uint32_t count = 0;
    for (uint32_t i = 0; i < look_up->entry_count; i++) {
        entries[count] = entries[i];
        count += entry_has_cost(&look_up->table, entries[i], hubs, cost);
    }
    for (uint32_t i = 0; i < count; i++) {
        const gwi_hub entry = entries[i];
        const uint32_t *row = gwi_table_row(&look_up->table, entry.number);
        const uint32_t before = count;
        count = 0;
        for (uint32_t j = 0, own_place = i; j < before; j++) {
            entries[count] = entries[j];
            i = j == own_place ? count : i;
            count += j == own_place || entry.cost + row[entries[j].number] > entries[j].cost;
        }
    }
    look_up->entry_count = count;
}

bool gwi_look_up_has_cost(const gwi_look_up *look_up, uint32_t corner, uint32_t cost) {
    gwi_hub own;
    const hub_list hubs = hubs_of(&look_up->table, corner, &own);
    for (uint32_t i = 0; i < look_up->entry_count; i++)
        if (entry_has_cost(&look_up->table, look_up->entries[i], hubs, cost))
            return true;
    bool found = false;
    for (const gwi_hub *hub = hubs.lower; hub < hubs.end; hub++)
        found |= look_up->costs[hub->number] + hub->cost == cost;
    return found;
}

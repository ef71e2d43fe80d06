#include "tolls.h"

#include "engine/core/status.h"

enum {
    // Tolls are set this often, and a quarter of the heat then fades.
    PERIOD = 32,
    // So a cell that is never free has this heat.
    FULL_HEAT = 4 * PERIOD,
    // A toll of this size doubles a cell's cost. Tolls grow as the square of the heat.
    DOUBLING_TOLL = 4,
    FULL_TOLL = 24,
    // The map is written in bands of so many rows.
    BAND = 16
};

// On ground that all weighs 1, the weights with their tolls fit bytes, which are quickest to
// search.
static bool uses_bytes(const gwi_ground *ground) {
    return !ground->weights && !ground->step_costs;
}

// ---- Writing the map

static float with_toll(float cost, uint8_t toll) {
    return cost == GW_FREE ? cost : cost * (float)(DOUBLING_TOLL + toll) / DOUBLING_TOLL;
}

static void list_step_costs(const gwi_ground *ground, uint32_t cell, uint8_t toll, float *costs,
                            size_t plane) {
    const uint8_t *headings = ground->headings[ground->spots[cell].marks & GWI_SHIFTED_HEX];
    for (size_t direction = 0; direction < GWI_DIRECTIONS; direction++)
        costs[direction * plane] =
            gwi_has_step(ground, cell, headings[direction])
                ? with_toll(gwi_cost_of_step(ground, cell, headings[direction]), toll)
                : INFINITY;
}

// `floats` has room for the band's step costs if the ground has those, and else for its weights.
static gw_status write_band(const gwi_tolls *tolls, const gwi_ground *ground, gw_rect rect,
                            float *floats, uint8_t *bytes) {
    const size_t plane = (size_t)rect.width * (size_t)rect.height;
    size_t at = 0;
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        const uint32_t first = gwi_cell_number(ground, (gw_point){rect.x, y});
        for (uint32_t cell = first; cell < first + (uint32_t)rect.width; cell++, at++) {
            const uint8_t toll = tolls->tolls[cell];
            bytes[at] = gwi_is_open(ground, cell) ? DOUBLING_TOLL + toll : 0;
            if (ground->step_costs)
                list_step_costs(ground, cell, toll, floats + at, plane);
            else if (ground->weights)
                floats[at] = bytes[at] ? with_toll(ground->weights[cell], toll) : 0;
        }
    }
    if (gw_map_is_real(tolls->map))
        return gw_map_edit_real(tolls->map, rect, floats, 0);
    GWI_TRY(gw_map_edit(tolls->map, rect, bytes, 0));
    return ground->step_costs ? gw_map_edit_steps(tolls->map, rect, floats) : GW_OK;
}

static gw_status write_cells(const gwi_tolls *tolls, const gwi_ground *ground, gw_rect rect) {
    const size_t cells = (size_t)rect.width * BAND, each = ground->step_costs ? GWI_DIRECTIONS : 1;
    float *floats = gwi_alloc(ground->allocator, cells, each * sizeof *floats + 1);
    gw_status status = floats ? GW_OK : GW_OUT_OF_MEMORY;
    for (int32_t done = 0; status == GW_OK && done < rect.height; done += BAND) {
        const gw_rect band = {rect.x, rect.y + done, rect.width, GWI_MIN(BAND, rect.height - done)};
        status = write_band(tolls, ground, band, floats, (uint8_t *)(floats + cells * each));
    }
    gwi_free(floats);
    return status;
}

static gw_status copy_edges(const gwi_tolls *tolls, const gwi_ground *ground) {
    gw_edge *edges = NULL;
    size_t count = 0;
    GWI_TRY(gwi_read_edges(ground, &edges, &count));
    for (size_t i = 0; uses_bytes(ground) && i < count; i++)
        edges[i].cost *= DOUBLING_TOLL;
    const gw_status status = gw_map_add_edges(tolls->map, edges, count);
    gwi_free(edges);
    return status;
}

static gw_status make_map(gwi_tolls *tolls, const gwi_ground *ground) {
    gw_engine *engine = gw_map_engine(ground->map);
    GWI_TRY(ground->weights && !ground->step_costs
                ? gw_map_create_real(engine, ground->width, ground->height, NULL, &tolls->map)
                : gw_map_create(engine, ground->width, ground->height, NULL, &tolls->map));
    // Its first weights go before any is written, since they may lie too far from the true ones.
    const gw_rect whole = {0, 0, ground->width, ground->height};
    GWI_TRY(gw_map_fill(tolls->map, whole, 0));
    GWI_TRY(write_cells(tolls, ground, whole));
    GWI_TRY(copy_edges(tolls, ground));
    tolls->rules = ground->rules;
    tolls->rules.cost_count = 0;
    // The wave strategies serve no real weights.
    if (tolls->rules.strategy && gw_map_supports(tolls->map, &tolls->rules) == GW_UNSUPPORTED)
        tolls->rules.strategy = NULL;
    return GW_OK;
}

static gw_status follow_edits(gwi_tolls *tolls, const gwi_ground *ground) {
    if (ground->remade) {
        gw_map_destroy(tolls->map);
        return make_map(tolls, ground);
    }
    for (size_t i = 0; i < ground->edited.count; i++)
        GWI_TRY(write_cells(tolls, ground, ground->edited.items[i]));
    return GW_OK;
}

// ---- Setting the tolls

// Returns the bits by which any toll has changed, and adds those of the tolls to *any.
static uint8_t set_run(uint8_t *restrict heat, uint8_t *restrict tolls, int32_t count,
                       uint8_t *any) {
    uint8_t changed = 0, set = 0;
    for (int32_t i = 0; i < count; i++) {
        const uint8_t toll = (uint8_t)((heat[i] * heat[i] * FULL_TOLL + FULL_HEAT * FULL_HEAT / 2) /
                                       (FULL_HEAT * FULL_HEAT));
        changed |= (uint8_t)(toll ^ tolls[i]);
        set |= tolls[i] = toll;
        heat[i] = (uint8_t)(heat[i] * 3 / 4);
    }
    *any |= set;
    return changed;
}

// Only the part of each band in which some toll has changed is written.
static gw_status set_tolls(gwi_tolls *tolls, const gwi_ground *ground, uint8_t *any) {
    enum { RUN = 64 };
    for (int32_t top = 0; top < ground->height; top += BAND) {
        const int32_t rows = GWI_MIN(BAND, ground->height - top);
        int32_t left = ground->width, right = 0;
        for (gw_point at = {0, top}; at.y < top + rows; at.y++) {
            for (at.x = 0; at.x < ground->width; at.x += RUN) {
                const uint32_t first = gwi_cell_number(ground, at);
                const int32_t count = GWI_MIN(RUN, ground->width - at.x);
                if (set_run(tolls->heat + first, tolls->tolls + first, count, any))
                    left = GWI_MIN(left, at.x), right = GWI_MAX(right, at.x + count);
            }
        }
        if (tolls->map && left < right)
            GWI_TRY(write_cells(tolls, ground, (gw_rect){left, top, right - left, rows}));
    }
    return *any && !tolls->map ? make_map(tolls, ground) : GW_OK;
}

static gw_status update(gwi_tolls *tolls, const gwi_ground *ground, const gw_crowd_view *units,
                        bool jammed) {
    if (!tolls->heat) {
        tolls->heat = gwi_alloc_zeroed(ground->allocator, gwi_area_of(ground), 2);
        if (!tolls->heat)
            return GW_OUT_OF_MEMORY;
        tolls->tolls = tolls->heat + gwi_area_of(ground);
    }
    for (size_t i = 0; i < units->count; i++) {
        if (units->states[i] != GW_UNIT_MOVING && units->states[i] != GW_UNIT_WAITING)
            continue;
        uint8_t *heat = &tolls->heat[gwi_cell_number(ground, units->cells[i])];
        *heat = (uint8_t)GWI_MIN(*heat + 1, FULL_HEAT);
    }
    if (tolls->map)
        GWI_TRY(follow_edits(tolls, ground));
    if (units->steps % PERIOD)
        return GW_OK;
    uint8_t any = 0;
    GWI_TRY(set_tolls(tolls, ground, &any));
    if (!any && !jammed)
        gwi_drop_tolls(tolls);
    return GW_OK;
}

gw_status gwi_update_tolls(gwi_tolls *tolls, const gwi_ground *ground, const gw_crowd_view *units,
                           bool jammed) {
    if (tolls->refused || (!tolls->heat && !jammed))
        return GW_OK;
    const gw_status status = update(tolls, ground, units, jammed);
    if (status == GW_OK)
        return GW_OK;
    gwi_drop_tolls(tolls);
    tolls->refused = status != GW_OUT_OF_MEMORY;
    return tolls->refused ? GW_OK : status;
}

void gwi_drop_tolls(gwi_tolls *tolls) {
    gw_map_destroy(tolls->map);
    gwi_free(tolls->heat);
    *tolls = (gwi_tolls){0};
}

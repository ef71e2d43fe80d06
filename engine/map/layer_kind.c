#include "layer_kind.h"

#include "engine/core/status.h"

#include <math.h>

enum {
    LARGEST_DENOMINATOR = 1000,
    // For links and starting costs, which are rounded only once each.
    JUMP_UNITS = 1 << 15
};

// ---- Kinds

static uint32_t common_denominator(uint32_t denominator, float weight) {
    for (uint32_t tried = denominator; denominator && tried <= LARGEST_DENOMINATOR;
         tried += denominator)
        if (gwi_is_whole(weight, tried))
            return tried;
    return 0;
}

static gw_status read_table(const gw_query *query, float *table, gwi_layer_kind *kind) {
    if (!query->costs)
        return gwi_fail(GW_BAD_ARGUMENT, "cost_count is %zu, but costs is null", query->cost_count);
    bool listed[GWI_BYTE_VALUES] = {false};
    for (int byte = 0; byte < GWI_BYTE_VALUES; byte++)
        table[byte] = (float)byte;
    for (const gw_cost *cost = query->costs; cost < query->costs + query->cost_count; cost++) {
        if (cost->byte < 0 || cost->byte >= GWI_BYTE_VALUES)
            return gwi_fail(GW_BAD_ARGUMENT, "the cost table lists %d, which is not from 0 to 255",
                            cost->byte);
        if (!gwi_is_valid_weight(cost->weight))
            return gwi_fail(
                GW_BAD_ARGUMENT,
                "the cost table gives %d the weight %g: it must be from 1e-20 to 1e+20, "
                "or 0 or infinity for a wall",
                cost->byte, (double)cost->weight);
        const float weight = cost->weight > 0 && isfinite(cost->weight) ? cost->weight : 0;
        if (listed[cost->byte] && table[cost->byte] != weight)
            return gwi_fail(GW_BAD_ARGUMENT, "the cost table gives %d two weights", cost->byte);
        listed[cost->byte] = true;
        table[cost->byte] = weight;
    }
    for (int byte = 0; byte < GWI_BYTE_VALUES; byte++)
        if (listed[byte] && table[byte] != (float)byte) {
            kind->table = table;
            kind->denominator =
                table[byte] == GW_FREE ? 0 : common_denominator(kind->denominator, table[byte]);
        }
    return GW_OK;
}

static gw_status check_hexes(const gwi_layer_kind *kind, const gwi_weights *weights) {
    if (kind->agent_size > 1)
        return gwi_fail(GW_UNSUPPORTED, "unsupported: a unit on hexes has size 1, not %d",
                        kind->agent_size);
    const bool rows = gwi_has_hex_rows(kind->moves);
    const int32_t lines = rows ? weights->height : weights->width;
    if ((kind->wrap & (rows ? GW_WRAP_Y : GW_WRAP_X)) && lines % 2)
        return gwi_fail(GW_BAD_ARGUMENT, "%s cannot wrap in %s on a map whose %s, %d, is odd",
                        gw_moves_name(kind->moves), rows ? "y" : "x", rows ? "height" : "width",
                        lines);
    return GW_OK;
}

// Each of these rules says what a step costs, as step costs do.
static gw_status check_step_costs(const gw_query *query, const gwi_layer_kind *kind) {
    bool reweighs = false;
    for (int byte = 0; kind->table && byte < GWI_BYTE_VALUES; byte++)
        reweighs |= kind->table[byte] != 0 && kind->table[byte] != (float)byte;
    const char *rule = kind->agent_size > 1                ? "a large unit"
                       : query->flags & GW_MEAN_STEP       ? "the mean step"
                       : query->flags & GW_EQUAL_DIAGONALS ? "equal diagonals"
                       : query->flags & GW_SMOOTH          ? "smoothing"
                       : reweighs ? "a cost table that does more than make walls"
                                  : NULL;
    return rule ? gwi_fail(GW_UNSUPPORTED,
                           "unsupported: this map has a cost for each step, which rules out %s",
                           rule)
                : GW_OK;
}

static gw_status check_any_angle(const gw_query *query, const gwi_weights *weights) {
    const bool step_costs = weights->steps[0] && !(query->flags & GW_IGNORE_STEP_COSTS);
    const char *reason =
        gwi_is_hex(query->moves) ? "it blends the steps between squares, and these are hexes"
        : query->moves == GW_MOVES_FOUR
            ? "it blends straight steps with diagonal ones, and four moves have none"
        : query->flags & GW_EQUAL_DIAGONALS ? "it measures true lengths, and equal diagonals do not"
        : step_costs ? "it needs a weight for each cell, and this map has a cost for each step"
                     : NULL;
    return reason ? gwi_fail(GW_UNSUPPORTED,
                             "unsupported: GW_ANY_ANGLE cannot serve here, since %s", reason)
                  : GW_OK;
}

gw_status gwi_read_layer_kind(const gw_query *query, const gwi_weights *weights,
                              float table[GWI_BYTE_VALUES], gwi_layer_kind *kind) {
    if (!gw_moves_name(query->moves))
        return gwi_fail(GW_BAD_ARGUMENT, "unknown move rule %d", (int)query->moves);
    if (query->agent_size < 0 || query->agent_size > GW_MAX_SIDE)
        return gwi_fail(GW_BAD_ARGUMENT, "the agent size %d is not from 1 to %d", query->agent_size,
                        GW_MAX_SIDE);
    if (!(query->radius >= 0 && query->radius <= GW_MAX_SIDE))
        return gwi_fail(GW_BAD_ARGUMENT, "the radius %g is not from 0 to %d", query->radius,
                        GW_MAX_SIDE);
    if ((uint32_t)query->wrap > GW_WRAP_XY)
        return gwi_fail(GW_BAD_ARGUMENT, "unknown wrap %d", (int)query->wrap);
    const bool equal = (query->flags & GW_EQUAL_DIAGONALS) && query->moves != GW_MOVES_FOUR;
    *kind = (gwi_layer_kind){
        .moves = query->moves,
        .agent_size = GWI_MAX(query->agent_size, 1),
        .radius = query->radius,
        .wrap = query->wrap,
        .mean_step = (query->flags & GW_MEAN_STEP) != 0,
        .equal_diagonals = equal || gwi_is_hex(query->moves),
        .any_angle = (query->flags & GW_ANY_ANGLE) != 0,
        .denominator = weights->real ? 0 : 1,
    };
    if (kind->any_angle)
        GWI_TRY(check_any_angle(query, weights));
    if (gwi_is_hex(kind->moves))
        GWI_TRY(check_hexes(kind, weights));
    if (query->cost_count && weights->real)
        return gwi_fail(
            GW_UNSUPPORTED,
            "unsupported: a cost table needs a map of bytes, and this has real weights");
    if (query->cost_count)
        GWI_TRY(read_table(query, table, kind));
    if (!weights->steps[0] || (query->flags & GW_IGNORE_STEP_COSTS))
        return GW_OK;
    kind->step_costs = kind->equal_diagonals = true;
    kind->denominator = 0;
    return check_step_costs(query, kind);
}

bool gwi_same_kind(const gwi_layer_kind *a, const gwi_layer_kind *b) {
    if (a->moves != b->moves || a->agent_size != b->agent_size || a->radius != b->radius ||
        a->wrap != b->wrap || a->mean_step != b->mean_step ||
        a->equal_diagonals != b->equal_diagonals || a->fractional_starts != b->fractional_starts ||
        a->for_sight != b->for_sight || a->step_costs != b->step_costs ||
        a->any_angle != b->any_angle || !a->table != !b->table)
        return false;
    int32_t differs = a->ceiling != b->ceiling;
    for (int byte = 0; a->table && byte < GWI_BYTE_VALUES; byte++)
        differs |= a->table[byte] != b->table[byte];
    return !differs;
}

// ---- Scales

static gwi_weight_range widened(gwi_weight_range range, float weight) {
    return gwi_join_ranges(range, gwi_range_of_weight(weight));
}

// To save reading the map, a `trusted` table's weights between the map's least and greatest bytes
// count whether the map has them or not. It is then read only for a byte that keeps its own weight,
// and would widen the range.
static gwi_weight_range range_of_table(const float *table, const gwi_weights *weights,
                                       bool trusted) {
    const int least = (int)weights->range.lightest, greatest = (int)weights->range.heaviest;
    gwi_weight_range range = gwi_range_of_weight(table[0]);
    for (int byte = least; byte <= greatest; byte++)
        if ((trusted && table[byte] != (float)byte) || byte == least || byte == greatest)
            range = widened(range, table[byte]);
    gwi_byte_set held = {{0}};
    for (int byte = least + 1; byte < greatest; byte++) {
        if (table[byte] == 0 ||
            (table[byte] >= range.lightest_paid && table[byte] <= range.heaviest))
            continue;
        if (!held.words[0])
            held = gwi_weights_bytes(weights);
        if (held.words[byte / 32] >> byte % 32 & 1)
            range = widened(range, table[byte]);
    }
    return range;
}

static gwi_weight_range range_under(const gwi_layer_kind *kind, const gwi_weights *weights) {
    if (kind->step_costs)
        return gwi_range_for_units(gwi_range_of_steps(weights, 0, 1));
    // At any angle the unit shows in the costs, so it must be what a GPU finds from the weights
    // alone.
    gwi_weight_range range =
        kind->table ? range_of_table(kind->table, weights, !kind->any_angle) : weights->range;
    if (kind->table && (!gwi_range_is_allowed(range) || gwi_has_free_cells(range)))
        range = range_of_table(kind->table, weights, false);
    return gwi_range_for_units(range);
}

gw_status gwi_choose_scale(const gwi_layer_kind *kind, const gwi_weights *weights,
                           gwi_scale *scale) {
    gwi_weight_range range = range_under(kind, weights);
    range.heaviest = kind->ceiling > 0 ? fminf(range.heaviest, kind->ceiling) : range.heaviest;
    if (kind->step_costs && !gwi_range_is_allowed(range))
        return gwi_fail(GW_TOO_LARGE,
                        "the step costs run from %g to %g, but the dearest may be at most %d times "
                        "the cheapest",
                        (double)range.lightest_paid, (double)range.heaviest, GW_MAX_WEIGHT_RATIO);
    GWI_TRY(gwi_check_weight_range(range));
    const bool fractional = kind->fractional_starts || weights->edges.fractional_links;
    const double fewest = fractional ? JUMP_UNITS : kind->any_angle ? GWI_BLEND_UNITS : 0;
    double unit =
        gwi_finer_unit(gwi_exact_unit(range, kind->denominator, kind->mean_step), range, fewest);
    const bool exact = unit > 0;
    if (!exact)
        unit = gwi_rounded_unit(range, weights->real || kind->step_costs, kind->mean_step);
    *scale = (gwi_scale){unit,
                         !exact || fractional || kind->mean_step || kind->equal_diagonals ||
                             kind->any_angle ||
                             (double)range.heaviest * kind->denominator > UINT8_MAX + 0.5,
                         range, weights->edges.dearest_link * unit};
    if (kind->ceiling > 0)
        scale->dearest_link = fmin(scale->dearest_link, GWI_DEAREST_JUMP);
    if (scale->dearest_link > GWI_DEAREST_JUMP)
        return gwi_fail(GW_TOO_LARGE, "a link costs %g, but beside these weights the most is %.3g",
                        (double)weights->edges.dearest_link, GWI_DEAREST_JUMP / unit);
    return GW_OK;
}

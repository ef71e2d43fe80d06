// The rules under which a layer sees its map, and the whole numbers that stand for its costs.
#ifndef GWI_MAP_LAYER_KIND_H
#define GWI_MAP_LAYER_KIND_H

#include "weights.h"

enum { GWI_BYTE_VALUES = 256 };

typedef struct gwi_layer_kind {
    gw_moves moves;
    int32_t agent_size;
    double radius;
    gw_wrap wrap;
    bool mean_step, equal_diagonals, any_angle;
    bool step_costs;        // The map's own apply, so its weights say only what is wall.
    bool fractional_starts; // A field's goals start at costs that are not whole numbers of 408ths.
    bool for_sight;         // Blocked steps do not count.
    float ceiling; // If not 0, heavier weights and step costs are lowered to it: see rules/units.h.
    // What the weights must be multiplied by to be whole numbers, or 0 if no small number will do.
    uint32_t denominator;
    const float *table; // Null, or the weight of each byte, with 0 for a wall.
} gwi_layer_kind;

// Whether a unit fits at every open cell, so that a search may go by the map's own weights.
static inline bool gwi_is_small_unit(const gwi_layer_kind *kind) {
    return kind->agent_size == 1 && kind->radius == 0;
}

// Whether open ground has so many ties that a field's directions are straightened. Step costs set
// `equal_diagonals` only because they need no lengths.
static inline bool gwi_straightens_fields(const gwi_layer_kind *kind) {
    return kind->equal_diagonals && (!kind->step_costs || gwi_is_hex(kind->moves));
}

// Checks the query's rules against the map. `table` is the space for the kind's.
gw_status gwi_read_layer_kind(const gw_query *query, const gwi_weights *weights,
                              float table[GWI_BYTE_VALUES], gwi_layer_kind *kind);
bool gwi_same_kind(const gwi_layer_kind *a, const gwi_layer_kind *b);

// It depends on the kind and the weights alone, and never on the edits that led to them. So ties
// between paths fall the same way on every machine.
typedef struct gwi_scale {
    double unit; // The whole number that stands for a cost of 1.
    bool fine;   // As rules/steps.h has it. Else a cell's byte is its weight times the denominator.
    gwi_weight_range range; // No open cell lies outside it. None of it is 0.
    double dearest_link;    // In units.
} gwi_scale;

gw_status gwi_choose_scale(const gwi_layer_kind *kind, const gwi_weights *weights,
                           gwi_scale *scale);

#endif

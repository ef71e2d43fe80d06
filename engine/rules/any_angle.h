// Travel at any angle, for host and device alike. It is a second way to evaluate a cell's
// neighbours on a fine layer (Tsitsiklis, 1995).
//
// A way may come to a cell from any point between a straight neighbour and a diagonal one beside
// it, if both of those steps are legal. It then costs a blend of what the two steps offer, less the
// length that it saves. The saving is valued at the lightest weight among the cell and the
// neighbours that it can be come to from, so it is never more than a real way would save.
//
// A blend never falls as either offer rises, even after rounding. Costs therefore settle to one
// result in any order of work. A blend also exceeds both neighbours' costs by at least 0.7 of their
// steps, so a search can still stop early, and a trace always descends.
#ifndef GWI_RULES_ANY_ANGLE_H
#define GWI_RULES_ANY_ANGLE_H

#include "steps.h"

#include <math.h>

// That share of a step. An estimate for the grid is consistent once it is multiplied by this.
#define GWI_LEAST_PROGRESS 0.7
// A whole way costs about this share of the grid's best, at least. An estimate that is multiplied
// only by this halves a search, but leaves some cells beside the way unsettled. So the way that it
// finds is as good, but depends a little on the order of work.
#define GWI_LEAST_OVER_GRID 0.91
// The first share of a whole number, rounded down.
#define GWI_LEAST_OF(step) (((step) >> 1) + ((step) >> 3) + ((step) >> 4) + ((step) >> 6))

// No blend that gains is as much as this below either offer, given the step that values its saving.
#define GWI_MOST_SAVING(step) (((step) >> 1) - ((step) >> 4))

// What an illegal step offers. It is far enough above an unreached cost that no blend takes it in.
#define GWI_NO_OFFER 0x7000000000000000LL

// What is left of a straight step's cost for going ahead, once the cost has fallen by `aside` over
// one cell to the side. The device must not fuse the operations.
GWI_INLINE float gwi_cost_ahead(float step, float aside) {
#ifdef __CUDA_ARCH__
    return __fsqrt_rn(__fmul_rn(step, step) - __fmul_rn(aside, aside));
#else
    return sqrtf(step * step - aside * aside);
#endif
}

// Just under a power of 2 that is near to 1 part in 2^15 of a step. Offers first get all the bits
// of its whole part, which rounds them up so that any change in them outweighs the floats' errors.
GWI_INLINE float gwi_blend_grain(float step) {
    float grain = step * 0x1p-15F;
    int32_t bits = 0;
    memcpy(&bits, &grain, sizeof bits);
    bits |= (1 << 23) - 1;
    memcpy(&grain, &bits, sizeof bits);
    return grain;
}

// The cost of a step's extra length on the diagonal, and the most that the cost can fall aside, are
// both a little under their true shares of a step, which are sqrt(2) - 1 and 1 / sqrt(2). That
// margin is what keeps a blend from falling. The result may exceed either offer.
#define GWI_DIAGONAL_EXTRA 0.41412F
#define GWI_MOST_ASIDE 0.7F
#define GWI_DEFINE_BLEND(name, type)                                                               \
    GWI_INLINE type name(type straight, type diagonal, float step) {                               \
        const type extra = (type)(step * GWI_DIAGONAL_EXTRA);                                      \
        const type widest = (type)(step * (GWI_MOST_ASIDE - GWI_DIAGONAL_EXTRA));                  \
        const type grain = (type)gwi_blend_grain(step); /* A float has only 24 bits. */            \
        const type low_bits = sizeof(type) > sizeof(float) ? grain | grain >> 24 : grain;          \
        const type least = straight - widest;                                                      \
        const type ahead = ((least < diagonal ? least : diagonal) + widest) | low_bits;            \
        const type level = (diagonal | low_bits) - extra;                                          \
        const type aside = (ahead > level ? ahead : level) - level;                                \
        return ahead - ((type)step - 1) + (type)gwi_cost_ahead(step, (float)aside);                \
    }

GWI_DEFINE_BLEND(gwi_narrow_blend, int32_t)
GWI_DEFINE_BLEND(gwi_wide_blend, int64_t)

// ---- One cell at a time

// What the steps from a cell's neighbours offer it, by the direction that they come from.
typedef struct gwi_offers {
    int64_t from[GWI_DIRECTIONS];
    int64_t lightest; // The cost of a straight step over the weight that values a saving.
} gwi_offers;

// `cells` are those whose bits say from which neighbours the search may come.
GWI_INLINE int64_t gwi_lightest_step(const gwi_steps *steps, const gwi_cell *cells, int32_t pitch,
                                     ptrdiff_t at) {
    float weight = steps->weights[at];
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const ptrdiff_t offset = gwi_can_move(cells[at], d) ? gwi_dy(d) * pitch + gwi_dx(d) : 0;
        weight = steps->weights[at + offset] < weight ? steps->weights[at + offset] : weight;
    }
    return (int64_t)gwi_fine_step_cost(steps, weight, weight, GWI_NORTH, false);
}

// `costs` has those of the neighbours, by direction, with GWI_NO_COST where there is none.
GWI_INLINE gwi_offers gwi_offers_to(const gwi_steps *steps, const gwi_cell *cells, int32_t pitch,
                                    ptrdiff_t at, bool backward, const uint64_t *costs) {
    gwi_offers offers;
    offers.lightest = gwi_lightest_step(steps, cells, pitch, at);
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const ptrdiff_t from = at + gwi_dy(d) * pitch + gwi_dx(d);
        offers.from[d] =
            gwi_can_move(cells[at], d) && costs[d] != GWI_NO_COST
                ? (int64_t)(costs[d] + gwi_fine_step_cost(steps, steps->weights[from],
                                                          steps->weights[at], d, backward))
                : GWI_NO_OFFER;
    }
    return offers;
}

// The best way from between the straight neighbour on one side and the diagonal one that is `turn`
// from it, which is 1 or -1. Either may be all of it.
GWI_INLINE int64_t gwi_offer_between(const gwi_offers *offers, int side, int turn) {
    const int64_t straight = offers->from[side], diagonal = offers->from[(side + turn) & 7];
    const int64_t plain = straight < diagonal ? straight : diagonal;
    const int64_t blend = gwi_wide_blend(straight, diagonal, (float)offers->lightest);
    return plain != GWI_NO_OFFER && blend < plain ? blend : plain;
}

GWI_INLINE int gwi_cheaper_turn(const gwi_offers *offers, int side) {
    return offers->from[(side + 1) & 7] <= offers->from[(side - 1) & 7] ? 1 : -1;
}

// The straight direction beside which the best way comes, and in *offer its cost, or GWI_NO_OFFER.
GWI_INLINE int gwi_best_side(const gwi_offers *offers, int64_t *offer) {
    int best = GWI_NORTH;
    *offer = GWI_NO_OFFER;
    for (int side = GWI_NORTH; side < GWI_DIRECTIONS; side += 2) {
        const int64_t own = gwi_offer_between(offers, side, gwi_cheaper_turn(offers, side));
        best = own < *offer ? side : best;
        *offer = own < *offer ? own : *offer;
    }
    return best;
}

// A cell's cost is below every plain offer, by under a quarter of the step on the way that it came
// by. So the cheapest step leads on if its offer, less this, is no more than the cell's cost. If
// not, the cell is a source or is come to by a link.
#define GWI_ALLOWANCE(step) ((step) >> 2)

// A field's direction at a cell with that cost, given its neighbours' costs and what they offer.
GWI_INLINE uint8_t gwi_cheapest_step(const gwi_offers *offers, const uint64_t *costs,
                                     uint64_t cost) {
    int best = GW_NO_DIRECTION;
    int64_t least = GWI_NO_OFFER;
    for (int d = 0; d < GWI_DIRECTIONS; d++) {
        const uint64_t offer = (uint64_t)offers->from[d];
        if (offers->from[d] < least) {
            least = offers->from[d];
            best = offer - GWI_ALLOWANCE(offer - costs[d]) <= cost ? d : (int)GW_NO_DIRECTION;
        }
    }
    return (uint8_t)best;
}

// ---- Bearings
//
// A bearing is the direction from which the best way comes, more finely than the grid has it. It is
// 0 where there is none. Else it is 1 plus a count clockwise from north, which has this many parts
// between a straight neighbour and a diagonal one.
enum { GWI_BEARING_PARTS = 30, GWI_BEARINGS = GWI_DIRECTIONS * GWI_BEARING_PARTS };

GWI_INLINE uint8_t gwi_bearing(const gwi_offers *offers, uint64_t cost) {
    int64_t offer = 0;
    const int side = gwi_best_side(offers, &offer), turn = gwi_cheaper_turn(offers, side);
    if (offer - GWI_ALLOWANCE(offers->lightest) > (int64_t)cost)
        return 0;
    const int64_t straight = offers->from[side], diagonal = offers->from[(side + turn) & 7];
    int parts = offer == straight ? 0 : GWI_BEARING_PARTS;
    if (offer < straight && offer < diagonal) {
        const float step = (float)offers->lightest;
        const float aside = (float)(straight - diagonal + (int64_t)(step * GWI_DIAGONAL_EXTRA));
        const float slope = aside / gwi_cost_ahead(step, aside);
        parts = ((int)(slope * (2 * GWI_BEARING_PARTS)) + 1) / 2;
    }
    return (uint8_t)((side * GWI_BEARING_PARTS + turn * parts + GWI_BEARINGS) % GWI_BEARINGS + 1);
}

// The step that keeps a trace nearest to the way that the bearings show. *drift is how far that way
// lies clockwise of the trace, in parts of a cell, and starts as 0.
GWI_INLINE int gwi_follow_bearing(uint8_t bearing, int32_t *drift) {
    const int before = (bearing - 1) / GWI_BEARING_PARTS, parts = (bearing - 1) % GWI_BEARING_PARTS;
    const bool turns = parts && 2 * (*drift + parts) > GWI_BEARING_PARTS;
    *drift += parts - (turns ? GWI_BEARING_PARTS : 0);
    return (before + turns) & 7;
}

#endif

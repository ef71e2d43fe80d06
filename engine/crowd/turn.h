// One unit's turn: the moves that it could make, and the order in which it would try them.
#ifndef GWI_CROWD_TURN_H
#define GWI_CROWD_TURN_H

#include "units.h"

typedef enum gwi_option_kind {
    GWI_ON_ITS_WAY,
    GWI_ASIDE,          // By its field or with its route shifted, which costs less than waiting.
    GWI_OUT_OF_ITS_WAY, // The same, for more.
    GWI_LOSES_ITS_WAY   // It has no way on from there.
} gwi_option_kind;

typedef struct gwi_option {
    gwi_move move;
    gwi_shift shift;
    uint8_t kind;
} gwi_option;

typedef enum gwi_turn_kind {
    GWI_UNFORCED,   // It would rather wait than go out of its way.
    GWI_FORCED,     // It takes whichever cell harms it least.
    GWI_BACKS_AWAY, // It takes any cell but its next and its partner's: see passages.h.
    GWI_MAKES_ROOM  // It is at rest, and takes a free cell or a resting mate's.
} gwi_turn_kind;

// Every step, and the first few links.
enum { GWI_MOST_OPTIONS = GWI_DIRECTIONS + 4 };

typedef struct gwi_turn {
    gwi_unit *unit;
    gwi_option chosen;
    float ceiling;    // It may move only to where it has less than this left to go.
    uint32_t avoided; // The cell of its pusher or partner, or GW_NO_UNIT.
    gw_point offset;  // From the first pusher's cell, by the headings of the moves between.
    uint8_t kind;

    // Its steps by heading, and then any links. There are none until they are listed.
    uint8_t count;
    int32_t keys[GWI_MOST_OPTIONS];
    gwi_move moves[GWI_MOST_OPTIONS];
    gwi_shift shifts[GWI_MOST_OPTIONS];
} gwi_turn;

// The key of a move that is ruled out, or has been tried.
#define GWI_NO_KEY INT32_MAX

static inline int32_t gwi_make_key(int32_t rank, int32_t kind, int32_t index) {
    return rank * 64 + kind * 16 + index;
}

// Lists the moves to cells that are not claimed, or returns false if there are none. `pusher` may
// be null.
bool gwi_list_options(gw_crowd *crowd, gwi_turn *restrict turn, const gwi_turn *pusher);

// Fills in what one legal move would mean for a unit. False if it would leave its field.
bool gwi_weigh_move(const gwi_ground *ground, const gwi_unit *unit, gwi_option *option);

// Makes the best option that is left the chosen one. False if there is none.
static inline bool gwi_choose_best(gwi_turn *turn) {
    int32_t least = GWI_NO_KEY;
    for (int i = 0; i < GWI_DIRECTIONS; i++)
        least = GWI_MIN(turn->keys[i], least);
    for (int i = GWI_DIRECTIONS; i < turn->count; i++)
        least = GWI_MIN(turn->keys[i], least);
    if (least == GWI_NO_KEY)
        return false;
    const int index = least & 15;
    turn->keys[index] = GWI_NO_KEY;
    turn->chosen.move = turn->moves[index];
    turn->chosen.shift = turn->shifts[index];
    turn->chosen.kind = (uint8_t)(least >> 4 & 3);
    return true;
}

static inline gw_point gwi_offset_after(const gwi_turn *turn, gwi_move move) {
    const int heading = gwi_heading_of(move);
    return heading < GWI_DIRECTIONS
               ? (gw_point){turn->offset.x + gwi_dx(heading), turn->offset.y + gwi_dy(heading)}
               : turn->offset;
}

#endif

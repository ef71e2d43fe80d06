// A point packed into one word, for queues and lists: y in the high half, and x in the low half.
#ifndef GWI_RULES_POSITION_H
#define GWI_RULES_POSITION_H

#include "moves.h"

typedef uint32_t gwi_position;
#define GWI_NOWHERE UINT32_MAX

GWI_INLINE gwi_position gwi_position_at(int x, int y) {
    return (uint32_t)y << 16 | (uint32_t)x;
}

GWI_INLINE int gwi_position_x(gwi_position position) {
    return (int)(position & 0xFFFF);
}

GWI_INLINE int gwi_position_y(gwi_position position) {
    return (int)(position >> 16);
}

GWI_INLINE gwi_position gwi_position_step(gwi_position position, int direction, int steps) {
    return position + (uint32_t)(steps * (gwi_dy(direction) * 0x10000 + gwi_dx(direction)));
}

GWI_INLINE gwi_position gwi_position_of(gw_point point) {
    return gwi_position_at(point.x, point.y);
}

GWI_INLINE gw_point gwi_point_of(gwi_position position) {
    const gw_point point = {gwi_position_x(position), gwi_position_y(position)};
    return point;
}

#endif

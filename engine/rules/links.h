// A layer's links are the moves that its cells' bits cannot hold: the map's own links, and steps
// that wrap round its sides. So the sweeps see only local moves, and a search passes costs along
// links between its sweeps.
#ifndef GWI_RULES_LINKS_H
#define GWI_RULES_LINKS_H

#include "position.h"
#include "rims.h"

// A link as it is listed at one of its ends.
typedef struct gwi_link {
    gwi_position here, there;
    uint64_t cost;
    double real_cost;  // Before it was rounded.
    uint8_t direction; // Of the step from here to there, or GW_LINK_DIRECTION.
} gwi_link;

// Links by the small tile of `here`, and then by `here`, direction and `there`.
typedef struct gwi_link_list {
    const gwi_link *items;
    const uint32_t *first; // For each small tile, and one more.
} gwi_link_list;

// A search follows lists[backward], and its trace follows the other.
typedef struct gwi_links {
    uint32_t count;
    int32_t across;         // In small tiles.
    gwi_link_list lists[2]; // Listed where they start, and where they end.
} gwi_links;

typedef struct gwi_link_range {
    const gwi_link *first, *end;
} gwi_link_range;

// The links that are listed in a cell's tile. The layer must have some.
GWI_INLINE gwi_link_range gwi_links_in_tile(const gwi_links *links, bool at_ends, gw_point cell) {
    const gwi_link_list list = links->lists[at_ends];
    const int tile = cell.y / GWI_SMALL_TILE * links->across + cell.x / GWI_SMALL_TILE;
    const gwi_link_range range = {list.items + list.first[tile], list.items + list.first[tile + 1]};
    return range;
}

// Those that are listed at one cell.
GWI_INLINE gwi_link_range gwi_links_at(const gwi_links *links, bool at_ends, gw_point cell) {
    gwi_link_range range = gwi_links_in_tile(links, at_ends, cell);
    const gwi_link *const end = range.end;
    const gwi_position position = gwi_position_of(cell);
    while (range.first < range.end) {
        const gwi_link *middle = range.first + (range.end - range.first) / 2;
        if (middle->here < position)
            range.first = middle + 1;
        else
            range.end = middle;
    }
    while (range.end < end && range.end->here == position)
        range.end++;
    return range;
}

// Inside the engine, a waypoint that a jump leads to has this added to its x.
enum { GWI_JUMP = 1 << 30 };

GWI_INLINE bool gwi_is_jump(gw_point waypoint) {
    return (waypoint.x & GWI_JUMP) != 0;
}

GWI_INLINE gw_point gwi_waypoint_cell(gw_point waypoint) {
    const gw_point cell = {waypoint.x & ~GWI_JUMP, waypoint.y};
    return cell;
}

#endif

// Units are sorted into square buckets as wide as the room that each wants. A unit then looks only
// at its own bucket and the eight round it (Reynolds, 1987).
#include "separation.h"

#include <math.h>

// The room is in cells. The buckets repeat across the map, so that a small table serves.
enum { ROOM = 4, BUCKETS_ACROSS = 128 };
static const float STRONGEST_PUSH = 0.8F;

// Each holds one more than a unit's index, or 0.
typedef struct buckets {
    uint16_t first[BUCKETS_ACROSS * BUCKETS_ACROSS], next[MOST_SEPARATED];
} buckets;

static int bucket_beside(gw_vector position, int dx, int dy) {
    const int x = (int)(position.x / ROOM) + dx, y = (int)(position.y / ROOM) + dy;
    return (y + BUCKETS_ACROSS) % BUCKETS_ACROSS * BUCKETS_ACROSS +
           (x + BUCKETS_ACROSS) % BUCKETS_ACROSS;
}

static gw_vector push_on(const buckets *sorted, const gw_vector *positions, gw_vector own) {
    gw_vector push = {0, 0};
    for (int i = 0; i < 9; i++)
        for (int other = sorted->first[bucket_beside(own, i % 3 - 1, i / 3 - 1)]; other;
             other = sorted->next[other - 1]) {
            const gw_vector away = {own.x - positions[other - 1].x, own.y - positions[other - 1].y};
            const float distance = sqrtf(away.x * away.x + away.y * away.y);
            if (distance > 0 && distance < ROOM) {
                push.x += away.x / distance * (1 - distance / ROOM);
                push.y += away.y / distance * (1 - distance / ROOM);
            }
        }
    const float share = STRONGEST_PUSH / fmaxf(sqrtf(push.x * push.x + push.y * push.y), 1);
    return (gw_vector){push.x * share, push.y * share};
}

void find_pushes(const gw_vector *positions, int count, gw_vector *pushes) {
    buckets sorted = {0};
    for (int unit = 0; unit < count; unit++) {
        uint16_t *first = &sorted.first[bucket_beside(positions[unit], 0, 0)];
        sorted.next[unit] = *first;
        *first = (uint16_t)(unit + 1);
    }
    for (int unit = 0; unit < count; unit++)
        pushes[unit] = push_on(&sorted, positions, positions[unit]);
}

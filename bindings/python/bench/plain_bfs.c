// The peer for many fields of one map: a breadth-first search as anyone would write it.
#include <stdint.h>
#include <stdlib.h>

// Writes the steps from each cell to each goal, or -1. Goals are rows and columns. Returns 0 if it
// has no memory.
int plain_fields(const uint8_t *open, int height, int width, const int32_t *goals, int count,
                 int32_t *steps) {
    const int cells = height * width;
    int32_t *queue = malloc((size_t)cells * sizeof *queue);
    if (!queue)
        return 0;
    for (int field = 0; field < count; field++, goals += 2, steps += cells) {
        for (int i = 0; i < cells; i++)
            steps[i] = -1;
        int tail = 0;
        queue[tail++] = goals[0] * width + goals[1];
        steps[queue[0]] = 0;
        for (int head = 0; head < tail; head++) {
            const int at = queue[head], x = at % width;
            const int beside[4] = {at - width, x > 0 ? at - 1 : -1, x + 1 < width ? at + 1 : -1,
                                   at + width};
            for (int i = 0; i < 4; i++) {
                const int next = beside[i];
                if (next >= 0 && next < cells && open[next] && steps[next] < 0) {
                    steps[next] = steps[at] + 1;
                    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a cell is queued once.
                    queue[tail++] = next;
                }
            }
        }
    }
    free(queue);
    return 1;
}

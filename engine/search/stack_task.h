// Many searches, each on a map of its own or all on one, as the GPU is given them.
#ifndef GWI_SEARCH_STACK_TASK_H
#define GWI_SEARCH_STACK_TASK_H

#include "strategy.h"

typedef struct gwi_stack_task {
    const gwi_setup *setup; // Its layer is every item's map, or null if there are weights.
    const gwi_layer_kind *rules;
    double max_cost; // It may be infinite.
    int32_t width, height;
    const void *weights;
    bool real, weights_on_device;
    size_t count;
    gw_report *report;

    // Either paths, on maps of their own,
    const gwi_batch_task *batch;

    // or floods, which give fields or the costs of some cells. Any output may be null.
    const gw_point *sources; // They are on the map, but may be walls.
    size_t sources_each;
    bool backward;
    float *costs;
    uint8_t *directions;
    bool fields_on_device;
    const gw_point *probes; // They may be anywhere.
    size_t probe_count;
    double *probed; // Flood i's cost at probe j goes in [i * flood_stride + j * probe_stride].
    size_t flood_stride, probe_stride;
} gwi_stack_task;

static inline size_t gwi_stack_cells(const gwi_stack_task *task) {
    return (size_t)task->width * (size_t)task->height;
}

static inline size_t gwi_stack_map_bytes(const gwi_stack_task *task) {
    return gwi_stack_cells(task) * (task->real ? sizeof(float) : 1);
}

#endif

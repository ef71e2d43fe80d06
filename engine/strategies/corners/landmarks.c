#include "landmarks.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "flood.h"

enum { CORNERS_BETWEEN_CHECKS = 4096 };

gwi_landmark_ranges gwi_measure_landmarks(const uint32_t *landmarks, gwi_connectors goals) {
    gwi_landmark_ranges ranges;
    for (int i = 0; i < GWI_HOST_LANDMARKS; i++) {
        ranges.nearest[i] = GWI_FAR;
        ranges.farthest[i] = 0;
    }
    for (uint32_t connector = 0; connector < goals.count; connector++) {
        const gwi_edge edge = goals.items[connector].edge;
        const uint32_t *costs = landmarks + (size_t)gwi_arc_corner(edge.arc) * GWI_HOST_LANDMARKS;
        for (int i = 0; i < GWI_HOST_LANDMARKS; i++) {
            const int32_t before = (int32_t)GWI_MIN(costs[i] + edge.length, GWI_FAR);
            ranges.nearest[i] = GWI_MIN(ranges.nearest[i], before);
            ranges.farthest[i] =
                GWI_MAX(ranges.farthest[i], (int32_t)costs[i] - (int32_t)edge.length);
        }
    }
    return ranges;
}

typedef struct filling {
    const gwi_setup *setup;
    const gwi_corner_index *index;
} filling;

static gw_status flood_and_store(const filling *whole, size_t landmark, uint32_t *costs) {
    const gwi_corner_graph *graph = &whole->index->graph;
    GWI_TRY(gwi_flood_whole(whole->setup, graph,
                            gwi_landmark_corner(graph, (int)landmark, GWI_HOST_LANDMARKS), costs));
    for (size_t corner = 0; corner < graph->count; corner++) {
        if (corner % CORNERS_BETWEEN_CHECKS == 0)
            GWI_TRY(gwi_check_cancelled(whole->setup));
        whole->index->landmarks[corner * GWI_HOST_LANDMARKS + landmark] = costs[corner];
    }
    return GW_OK;
}

// Each thread floods an array of its own, since the landmarks share every cache line of the index.
static gw_status fill_one(void *context, size_t landmark, size_t worker) {
    (void)worker;
    const filling *whole = context;
    uint32_t *costs =
        gwi_alloc(whole->setup->engine->allocator, whole->index->graph.count, sizeof *costs);
    const gw_status status = costs ? flood_and_store(whole, landmark, costs) : GW_OUT_OF_MEMORY;
    gwi_free(costs);
    return status;
}

gw_status gwi_fill_corner_landmarks(const gwi_setup *setup, gwi_corner_index *index) {
    index->landmarks = gwi_align_landmarks(index->landmarks);
    return gwi_parallel(setup->engine, GWI_HOST_LANDMARKS, fill_one, &(filling){setup, index});
}

// A landmark's costs give true lower bounds as long as no edge joins two corners whose costs differ
// by more than its length. They need not be exact. So only the edges that an edit adds can spoil
// them, and the cure is to lower the costs from those edges on. A new wall lowers none, and a gap
// through a long wall may lower most.
//
// A landmark whose flood runs out of steps is lost, and its costs become zeros. They stay so
// through later edits, since only new corners can then get cheaper, until a repair can afford to
// renew it.
#include "landmark_repair.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "landmarks.h"

enum { COPYING, LOWERING, RENEWING_LOST, RENEWING_IN_TURN, ENDING };

enum {
    CORNERS_AT_ONCE = 2048,
    FEWEST_LANDMARKS = 4,
    // Edits leave the bounds ever looser. So one landmark is flooded afresh each time that searches
    // have expanded this many floods' worth of corners.
    FLOODS_TO_A_RENEWAL = 32
};

gw_status gwi_begin_landmark_repair(gwi_landmark_repair *work, gw_engine *engine,
                                    const gwi_corner_index *before,
                                    const gwi_graph_changes *changes, gwi_stored_index *stored) {
    gwi_corner_index *index = &stored->index;
    const size_t bytes = gwi_corner_landmark_bytes(stored->backend, index->graph.count);
    GWI_TRY(stored->backend->allocate(engine, bytes, &stored->blocks[2]));
    index->landmarks = gwi_align_landmarks(stored->blocks[2]);
    index->lost_landmarks = before->lost_landmarks;
    work->before = before;
    work->changes = changes;
    work->index = index;
    work->flood = (gwi_corner_flood){.allocator = engine->allocator,
                                     .graph = &index->graph,
                                     .stride = GWI_HOST_LANDMARKS,
                                     .steps_left = work->upkeep.credit + index->graph.count};
    return GW_OK;
}

static void copy_costs(gwi_landmark_repair *work) {
    const uint32_t *origins = work->changes->origins;
    const uint32_t *before = work->before->landmarks;
    uint32_t *after = work->index->landmarks;
    const gwi_span span =
        gwi_take_items(&work->progress, work->index->graph.count, CORNERS_AT_ONCE);
    for (size_t corner = span.first; corner < span.end; corner++) {
        uint32_t *costs = after + corner * GWI_HOST_LANDMARKS;
        if (origins[corner] == GWI_NEW_CORNER)
            memset(costs, GWI_FAR_BYTE, GWI_LANDMARK_LINE);
        else
            memcpy(costs, before + (size_t)origins[corner] * GWI_HOST_LANDMARKS, GWI_LANDMARK_LINE);
    }
}

static void take_landmark(gwi_landmark_repair *work, size_t landmark) {
    work->landmark = (int)landmark;
    work->flood.costs = work->index->landmarks + landmark;
}

static void renew(gwi_landmark_repair *work, size_t landmark) {
    take_landmark(work, landmark);
    work->index->lost_landmarks &= ~(1U << landmark);
    gwi_flood_afresh(&work->flood,
                     gwi_landmark_corner(&work->index->graph, work->landmark, GWI_HOST_LANDMARKS));
}

// A step between floods, which may start the next.
static void choose_flood(gwi_landmark_repair *work) {
    gwi_corner_index *index = work->index;
    gwi_landmark_upkeep *upkeep = &work->upkeep;
    const uint64_t corners = index->graph.count;
    if (work->progress.pass == LOWERING) {
        take_landmark(work, gwi_take_items(&work->progress, GWI_HOST_LANDMARKS, 1).first);
        gwi_flood_from_changes(&work->flood, work->changes);
    } else if (work->progress.pass == RENEWING_LOST) {
        const size_t landmark = gwi_take_items(&work->progress, GWI_HOST_LANDMARKS, 1).first;
        if (index->lost_landmarks >> landmark & 1 && work->flood.steps_left >= 2 * corners)
            renew(work, landmark);
    } else if (work->progress.pass == RENEWING_IN_TURN) {
        work->progress.pass = ENDING;
        upkeep->credit = GWI_MIN(upkeep->credit, work->flood.steps_left);
        if (upkeep->credit >= FLOODS_TO_A_RENEWAL * corners) {
            renew(work, upkeep->turn++ % GWI_HOST_LANDMARKS);
            upkeep->credit = FLOODS_TO_A_RENEWAL / 4 * corners;
        }
    } else {
        if (GWI_HOST_LANDMARKS - gwi_bit_count(index->lost_landmarks) < FEWEST_LANDMARKS)
            index->landmarks = NULL;
        work->done = true;
    }
}

gw_status gwi_step_landmark_repair(gwi_landmark_repair *work) {
    if (gwi_flood_is_running(&work->flood)) {
        GWI_TRY(gwi_step_flood(&work->flood));
        work->index->lost_landmarks |= (uint32_t)!work->flood.whole << work->landmark;
    } else if (work->progress.pass == COPYING) {
        copy_costs(work);
    } else {
        choose_flood(work);
    }
    return GW_OK;
}

void gwi_end_landmark_repair(gwi_landmark_repair *work) {
    gwi_free(work->flood.queue.entries);
    *work = (gwi_landmark_repair){0};
}

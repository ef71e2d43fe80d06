// The Compaction suite: what it costs to build the next frontier. A launch from the host takes
// longer than a small compaction does, so each run replays many of them from a graph.
#include "compaction.h"

#include "compaction_kernels.h"

#include <stdlib.h>
#include <string.h>

// In a real search one or two of a cell's eight neighbours get a lower cost, so about one candidate
// in six is kept.
enum { REPEATS = 32, KEEP_ONE_IN = 6 };

typedef struct method {
    const char *name;
    cudaError_t (*compact)(cudaStream_t stream, compaction_arrays arrays);
} method;

static const method methods[] = {
    {"atomic-counter", compact_by_counter},
    {"warp-aggregated", compact_by_warp},
    {"block-aggregated", compact_by_block},
    {"flags-and-scan", compact_by_scan},
};

const char *compaction_method_name(size_t index) {
    return index < sizeof methods / sizeof *methods ? methods[index].name : NULL;
}

// There is a count for each repeat.
static bool make_arrays(micro_trial *trial, uint8_t *flags, compaction_arrays *arrays) {
    const size_t candidates = arrays->candidates;
    for (uint32_t i = 0; i < candidates; i++)
        flags[i] = trial_scramble(i) % KEEP_ONE_IN == 0;
    uint8_t *on_device = trial_allocate(trial, candidates);
    arrays->flags = on_device;
    arrays->list = trial_allocate(trial, candidates * sizeof *arrays->list);
    arrays->count = trial_allocate(trial, REPEATS * sizeof *arrays->count);
    arrays->places = trial_allocate(trial, candidates * sizeof *arrays->places);
    trial_note(trial, compaction_size_scratch(arrays));
    arrays->scratch = trial_allocate(trial, arrays->scratch_bytes);
    return trial_copy(trial, on_device, flags, candidates) &&
           trial_note(trial, cudaMemsetAsync(arrays->list, 0xFF, candidates * sizeof *arrays->list,
                                             trial->stream));
}

// Records the repeats in a graph, or returns null. The launches are counted from the graph, because
// CUB decides how many its scan makes.
static cudaGraphExec_t record(micro_trial *trial, compaction_arrays arrays) {
    if (!trial_note(trial, cudaStreamBeginCapture(trial->stream, cudaStreamCaptureModeRelaxed)))
        return NULL;
    trial_note(trial,
               cudaMemsetAsync(arrays.count, 0, REPEATS * sizeof *arrays.count, trial->stream));
    for (int repeat = 0; repeat < REPEATS; repeat++, arrays.count++)
        trial_note(trial, methods[trial->job->method].compact(trial->stream, arrays));
    cudaGraph_t graph = NULL;
    cudaGraphExec_t ready = NULL;
    size_t nodes = 0;
    if (trial_note(trial, cudaStreamEndCapture(trial->stream, &graph)) &&
        trial_note(trial, cudaGraphGetNodes(graph, NULL, &nodes))) {
        trial_note(trial, cudaGraphInstantiateWithFlags(&ready, graph, 0));
        trial->row->launches = (double)(nodes - 1) / REPEATS;
    }
    if (graph)
        cudaGraphDestroy(graph);
    return ready;
}

static void replay(micro_trial *trial, void *graph) {
    trial_note(trial, cudaGraphLaunch(graph, trial->stream));
}

// The list must hold each flagged candidate once, in any order. Checking it clears the flags.
static bool check(micro_trial *trial, const compaction_arrays *arrays, uint8_t *flags,
                  uint32_t *list, uint32_t candidates) {
    uint32_t count = 0;
    if (!trial_copy(trial, &count, &arrays->count[REPEATS - 1], sizeof count) ||
        count > candidates || !trial_copy(trial, list, arrays->list, count * sizeof *list))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (list[i] >= candidates || !flags[list[i]])
            return false;
        flags[list[i]] = 0;
    }
    return !memchr(flags, 1, candidates);
}

bool compaction_measure(micro_trial *trial) {
    const uint32_t candidates = (uint32_t)trial->job->size * (uint32_t)trial->job->size;
    compaction_arrays arrays = {.candidates = candidates};
    uint8_t *flags = calloc(candidates, sizeof *flags);
    uint32_t *list = calloc(candidates, sizeof *list);
    cudaGraphExec_t graph = NULL;
    if (!flags || !list)
        trial_note(trial, cudaErrorMemoryAllocation);
    else if (make_arrays(trial, flags, &arrays))
        graph = record(trial, arrays);
    bool right = false;
    if (graph) {
        replay(trial, graph);
        right = check(trial, &arrays, flags, list, candidates);
        if (right)
            trial_time(trial, replay, graph, REPEATS);
        cudaGraphExecDestroy(graph);
    }
    free(flags);
    free(list);
    return right;
}

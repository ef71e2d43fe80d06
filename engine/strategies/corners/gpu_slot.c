#include "gpu_slot.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "index.h"
#include "kernels/corners/queries.h"

#include <math.h>

static const size_t MOST_WORKSPACE = (size_t)3 << 29; // For all the slots of one call.
static const uint32_t LARGEST_CAPACITY = 1U << 31;

// ---- List lengths. They start at what most maps need, and a layer remembers when it needed more.

enum { POOL_PER_QUERY = GWI_WARP_LISTS };

typedef struct gwi_list_capacities {
    atomic_uint capacities[GWI_WARP_LISTS + 1];
} gwi_list_capacities;

static uint32_t power_of_two_above(double count) {
    uint32_t power = 1;
    while (power <= count && power < LARGEST_CAPACITY)
        power *= 2;
    return power;
}

static gw_status guess_capacities(gwi_layer *layer, void *context, void **index) {
    (void)context;
    gwi_list_capacities *guess = gwi_alloc(layer->engine->allocator, 1, sizeof *guess);
    if (!guess)
        return GW_OUT_OF_MEMORY;
    const double corners = (double)layer->census.corners;
    const double across = sqrt(corners) + 4;
    atomic_init(&guess->capacities[GWI_CONNECTOR_LIST], power_of_two_above(fmin(corners, 500)));
    atomic_init(&guess->capacities[GWI_VISIT_LIST],
                power_of_two_above(fmin(corners + 32, 14 * across)));
    atomic_init(&guess->capacities[GWI_TURN_LIST], power_of_two_above(8 * across));
    atomic_init(&guess->capacities[GWI_HUB_LIST], power_of_two_above(fmin(corners / 8, 1000)));
    atomic_init(&guess->capacities[POOL_PER_QUERY], power_of_two_above(across));
    *index = guess;
    return GW_OK;
}

static void forget_capacities(gw_engine *engine, void *index) {
    (void)engine;
    gwi_free(index);
}

static const gwi_index_kind list_capacities = {.build = guess_capacities,
                                               .destroy = forget_capacities};

static void learn(atomic_uint *capacity, double need) {
    const uint32_t wanted = power_of_two_above(need);
    uint32_t known = atomic_load(capacity);
    while (known < wanted && !atomic_compare_exchange_weak(capacity, &known, wanted)) {
    }
}

bool gwi_slot_lists_overflowed(const gwi_batch_slot *slot) {
    const gwi_corner_tally *tally = slot->host.tally;
    GWI_ASSERT(!slot->running);
    bool list_full = tally->pooled > slot->work.pool_capacity;
    if (list_full)
        learn(&slot->learnt->capacities[POOL_PER_QUERY],
              (double)tally->pooled / slot->work.queries);
    for (int list = 0; list < GWI_WARP_LISTS; list++) {
        if (tally->needs[list])
            learn(&slot->learnt->capacities[list], tally->needs[list]);
        list_full |= tally->needs[list] != 0;
    }
    return list_full;
}

// A pool takes 16 MiB, or up to 128 MiB if paths are so long that too few warps would have work.
static uint32_t queries_to_a_pool(uint32_t per_query) {
    const uint32_t usual = (1U << 22) / per_query;
    const uint32_t most = (1U << 25) / per_query;
    return GWI_MAX(GWI_MAX(usual, GWI_MIN(most, 1024)), 1);
}

gw_status gwi_slot_queries_with_paths(gwi_layer *layer, uint32_t *queries) {
    void *learnt = NULL;
    GWI_TRY(gwi_layer_index(layer, &list_capacities, NULL, &learnt));
    *queries = queries_to_a_pool(
        atomic_load(&((gwi_list_capacities *)learnt)->capacities[POOL_PER_QUERY]));
    return GW_OK;
}

// ---- Memory

static gwi_exchange lay_out_exchange(const gwi_slot_options *options, gwi_layout *layout) {
    const size_t queries = options->mode == GWI_FLOOD ? 0 : options->queries;
    const size_t ends = queries * (1 + (size_t)options->targets_per_query);
    const size_t words = (ends + 1) / 2 * 2; // The tally holds 64-bit counts.
    const size_t bytes =
        words * sizeof(gwi_position) + sizeof(gwi_corner_tally) +
        queries * (sizeof(uint32_t) + (options->waypoints ? sizeof(gwi_corner_path) : 0));
    gwi_exchange exchange = {.ends = gwi_layout_add(layout, bytes, 1), .bytes = bytes};
    if (exchange.ends) {
        exchange.tally = (gwi_corner_tally *)(exchange.ends + words);
        exchange.answers = (uint32_t *)(exchange.tally + 1);
        exchange.paths =
            options->waypoints ? (gwi_corner_path *)(exchange.answers + queries) : NULL;
    }
    return exchange;
}

static size_t lay_out_pinned(gwi_batch_slot *slot) {
    gwi_layout layout = {.base = slot->pinned_block};
    slot->host = lay_out_exchange(&slot->options, &layout);
    slot->work.pool = gwi_layout_add(&layout, slot->work.pool_capacity, sizeof(gwi_position));
    return layout.bytes;
}

static size_t lay_out_device(gwi_batch_slot *slot) {
    gwi_corner_work *work = &slot->work;
    gwi_layout layout = {.base = slot->device_block};
    const gwi_exchange exchange = lay_out_exchange(&slot->options, &layout);
    work->ends = exchange.ends;
    work->tally = exchange.tally;
    work->answers = exchange.answers;
    work->paths = exchange.paths;

    const size_t warps = work->warps;
    const size_t connecting = work->mode != GWI_FLOOD ? warps : 0;
    const size_t visitors = !gwi_mode_looks_up(work->mode) ? warps : 0;
    const size_t searchers = work->mode == GWI_SEARCH ? warps : 0;
    const size_t tracers = slot->options.waypoints ? warps : 0;
    work->warp_states = gwi_layout_add(&layout, warps, sizeof(gwi_corner_warp));
    work->connectors = gwi_layout_add(
        &layout, 2 * connecting * work->capacities[GWI_CONNECTOR_LIST], sizeof(gwi_connector));
    work->visits =
        gwi_layout_add(&layout, 2 * visitors * work->capacities[GWI_VISIT_LIST], sizeof(gwi_visit));
    work->turn_lists =
        gwi_layout_add(&layout, tracers * work->capacities[GWI_TURN_LIST], sizeof(gwi_position));
    const size_t hubs = work->mode == GWI_LOOK_UP_HUBS ? warps * work->capacities[GWI_HUB_LIST] : 0;
    work->entries = gwi_layout_add(&layout, hubs, sizeof(gwi_hub));
    work->lower_hubs = gwi_layout_add(&layout, 2 * hubs, sizeof *work->lower_hubs);
    work->costs = gwi_layout_add(&layout, searchers * gwi_corner_cost_capacity(&work->graph),
                                 sizeof(uint32_t));
    work->touched = gwi_layout_add(&layout, searchers * work->touched_capacity, sizeof(uint32_t));
    return layout.bytes;
}

static uint32_t choose_warps(gwi_batch_slot *slot) {
    const gwi_slot_options *options = &slot->options;
    const size_t capacity = GWI_MIN(gwi_device_available(slot->stream->device) / 2, MOST_WORKSPACE);
    slot->work.warps = 0;
    const size_t shared = lay_out_device(slot);
    slot->work.warps = 32; // Enough that the padding of the arrays does not count.
    const size_t affordable = capacity / options->slots / ((lay_out_device(slot) - shared) / 32);
    // Look-ups need little memory, so any one slot can fill the device while the rest are refilled.
    const uint32_t sharers = gwi_mode_looks_up(options->mode) ? 1 : options->slots;
    const uint32_t resident = gwi_corner_resident_warps(slot->stream, options->mode) / sharers;
    return (uint32_t)GWI_MAX(GWI_MIN(affordable, GWI_MIN(resident, options->queries)), 1);
}

static gw_status allocate(gwi_batch_slot *slot, uint32_t pool_per_query) {
    gwi_device *device = slot->stream->device;
    // Few queries do not average out, so the pool can always take the longest path of one.
    const uint32_t longest = slot->options.waypoints ? slot->work.capacities[GWI_TURN_LIST] : 0;
    slot->work.pool_capacity = GWI_MAX(slot->options.queries * pool_per_query, longest);
    slot->device_bytes = lay_out_device(slot);
    GWI_TRY(gwi_device_alloc(device, GWI_ON_DEVICE, slot->device_bytes, &slot->device_block));
    const gw_status status =
        gwi_device_alloc(device, GWI_PINNED, lay_out_pinned(slot), &slot->pinned_block);
    if (status != GW_OK) {
        gwi_device_free(device, slot->device_block);
        slot->device_block = NULL;
    }
    return status;
}

gw_status gwi_slot_open(gwi_batch_slot *slot, gwi_slot_options options) {
    const gwi_corner_index *index = options.index;
    *slot = (gwi_batch_slot){
        .options = options,
        .work = {.graph = index->graph,
                 .landmarks = index->landmarks,
                 .table = index->table,
                 .mode = options.mode,
                 .targets_per_query = options.targets_per_query,
                 .bound = options.mode == GWI_FLOOD ? UINT32_MAX : gwi_corners_bound(options.setup),
                 .touched_capacity = index->graph.count / 16}};
    gwi_corner_work *work = &slot->work;
    void *learnt = NULL;
    GWI_TRY(gwi_layer_index(options.setup->layer, &list_capacities, NULL, &learnt));
    GWI_TRY(gwi_stream_acquire(options.setup->engine->device, &slot->stream));
    slot->learnt = learnt;
    for (int list = 0; list < GWI_WARP_LISTS; list++)
        work->capacities[list] = atomic_load(&slot->learnt->capacities[list]);
    const uint32_t per_query =
        options.waypoints ? atomic_load(&slot->learnt->capacities[POOL_PER_QUERY]) : 0;
    if (options.waypoints)
        slot->options.queries = GWI_MIN(options.queries, queries_to_a_pool(per_query));
    work->warps = choose_warps(slot);

    gw_status status = allocate(slot, per_query);
    while (status == GW_OUT_OF_MEMORY && (work->warps > 1 || slot->options.queries > 1)) {
        work->warps = (work->warps + 1) / 2;
        slot->options.queries = (slot->options.queries + 1) / 2;
        status = allocate(slot, per_query);
    }
    GWI_TRY(status);
    lay_out_device(slot);
    lay_out_pinned(slot);
    // Queries without an answer are copied back with the rest.
    gwi_stream_fill(slot->stream, slot->device_block, 0, slot->host.bytes);
    gwi_stream_fill(slot->stream, work->warp_states, 0, work->warps * sizeof(gwi_corner_warp));
    if (options.mode == GWI_SEARCH)
        gwi_stream_fill(slot->stream, work->costs, GWI_FAR_BYTE,
                        work->warps * gwi_corner_cost_capacity(&work->graph) * sizeof(uint32_t));
    return GW_OK;
}

void gwi_slot_close(gwi_batch_slot *slot) {
    if (slot->stream) {
        gwi_device *device = slot->stream->device;
        gwi_stream_release(slot->stream);
        gwi_device_free(device, slot->device_block);
        gwi_device_free(device, slot->pinned_block);
    }
    *slot = (gwi_batch_slot){0};
}

// ---- Work

static size_t bytes_before(const gwi_exchange *exchange, const void *part) {
    return (size_t)((const char *)part - (const char *)exchange->ends);
}

void gwi_slot_send(gwi_batch_slot *slot, uint32_t queries) {
    GWI_ASSERT(!slot->running);
    GWI_ASSERT(slot->work.mode == GWI_FLOOD || queries <= slot->options.queries);
    slot->work.queries = queries;
    *slot->host.tally = slot->reported = (gwi_corner_tally){0};
    gwi_stream_copy(slot->stream, slot->device_block, slot->host.ends,
                    bytes_before(&slot->host, slot->host.answers));
}

void gwi_slot_launch(gwi_batch_slot *slot, gwi_budget budget) {
    slot->work.steps = budget.steps;
    slot->work.time.starts = slot->work.tally->launch_starts;
    gwi_renew_limit(&slot->work.time, budget.ms);
    gwi_launch_corner_queries(slot->stream, &slot->work);
    gwi_stream_copy(slot->stream, slot->host.tally, slot->work.tally,
                    slot->host.bytes - bytes_before(&slot->host, slot->host.tally));
    slot->running = true;
}

gw_status gwi_slot_wait(gwi_batch_slot *slot, gw_report *report) {
    GWI_ASSERT(slot->running);
    GWI_TRY(gwi_stream_wait(slot->stream));
    slot->running = false;
    const gwi_corner_tally *tally = slot->host.tally;
    if (report) {
        report->launches++;
        report->expanded += tally->expanded - slot->reported.expanded;
        report->steps += tally->steps - slot->reported.steps;
    }
    slot->reported = *tally;
    return tally->overflowed ? gwi_corners_too_long(slot->options.setup) : GW_OK;
}

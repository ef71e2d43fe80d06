// The command, the viewer, the benchmark and the tests all read this table.
#include "strategies.h"

#include "engine/auto/prices.h"
#include "engine/strategies/corners/cpu.h"
#include "engine/strategies/corners/gpu.h"
#include "engine/strategies/sequential/sequential.h"
#include "engine/strategies/tiles/cpu.h"
#include "engine/strategies/tiles/gpu.h"
#include "engine/strategies/waves/plugin.h"
#include "engine/strategies/waves/variants.h"

// A build without CUDA still lists the GPU's strategies, so that it can say why they cannot run.
#ifdef GWI_KERNELS
#define ON_GPU(methods) &(methods)
#else
#define ON_GPU(methods) NULL
#endif

#define WAVES(its_name, its_summary, its_methods)                                                  \
    {.info = {its_name, its_summary, .needs_gpu = true, .builds_fields = true,                     \
              .uses_waves = true},                                                                 \
     .methods = ON_GPU(its_methods)}

static const gwi_strategy table[] = {
    {.info = {"sequential", "A* on the CPU, with a bucket queue", .builds_fields = true},
     .methods = &gwi_sequential,
     .price = gwi_price_sequential},
    WAVES("device-function", "waves in one resident kernel; a device function works out neighbours",
          gwi_device_function),
    WAVES("neighbour-lists", "waves in one resident kernel, with neighbour lists in global memory",
          gwi_neighbour_lists),
    WAVES("single-kernel", "one kernel a wave for all neighbours, from the lists",
          gwi_single_kernel),
    WAVES("streams", "a kernel for each direction of a wave, on eight streams", gwi_streams),
    WAVES("kernel-per-neighbour", "a kernel for each direction of a wave, on one stream",
          gwi_kernel_per_neighbour),
    {.info = {"tiles", "32x32 tiles swept in shared memory: long queries, weights and fields",
              .needs_gpu = true, .builds_fields = true, .uses_index = true},
     .methods = ON_GPU(gwi_tiles),
     .uses_landmarks = true,
     .price = gwi_price_tiles,
     .warms_maps = true},
    {.info = {"tiles-cpu", "16x16 tiles swept with vectors, on CPU threads: weights and fields",
              .builds_fields = true, .uses_index = true},
     .methods = &gwi_tiles_cpu,
     .price = gwi_price_tiles_cpu,
     .uses_landmarks = true},
    {.info = {"corners", "the graph of obstacle corners, a warp to a query: unweighted maps",
              .needs_gpu = true, .uses_index = true},
     .methods = ON_GPU(gwi_corners),
     .price = gwi_price_corners,
     .plan = gwi_plan_corners},
    {.info = {"corners-cpu", "the graph of obstacle corners, on CPU threads: unweighted maps",
              .uses_index = true},
     .methods = &gwi_corners_cpu,
     .price = gwi_price_corners,
     .plan = gwi_plan_corners},
    {.info = {"auto", "the fastest that fits the map, the query and the machine",
              .builds_fields = true, .uses_index = true}},
};

const gwi_strategy gwi_plugin_template = WAVES(NULL, NULL, gwi_plugin_methods);

const gwi_strategy *gwi_built_in_strategies(size_t *count) {
    *count = GWI_COUNT(table);
    return table;
}

const gw_strategy_info *gw_engine_strategy(gw_engine *engine, size_t index) {
    if (index < GWI_COUNT(table))
        return &table[index].info;
    const gwi_strategy *plugin = engine ? gwi_strategy_at(engine, index) : NULL;
    return plugin ? &plugin->info : NULL;
}

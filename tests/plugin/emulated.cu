// A plugin for the emulator, which has no <<<>>> to run the example with. It launches a kernel for
// each direction, and takes nothing but the launch from inside the library.
#include "engine/core/status.h"
#include "engine/device/driver.h"
#include "engine/rules/moves.h"
#include "kernels/common.cuh"
#include "suites.h"

constexpr unsigned THREADS = 32;

struct Direction {
    gw_wave wave;
    int number, dx, dy;
};

template <class Cost>
static __device__ void relax_towards(const Direction &direction) {
    const gw_wave &wave = direction.wave;
    const size_t item = blockIdx.x * blockDim.x + threadIdx.x;
    if (item >= wave.frontier_count)
        return;
    const uint32_t from = wave.frontier[item];
    if ((wave.cells[from] >> (8 + direction.number) & 1) == 0)
        return;
    const uint32_t to = from + direction.dy * wave.pitch + direction.dx;
    const Cost length = direction.number % 2 == 0 ? GW_STRAIGHT_LENGTH : GW_DIAGONAL_LENGTH;
    Cost *costs = static_cast<Cost *>(wave.costs);
    atomicMin(&costs[to], costs[from] + length * (wave.cells[wave.backward ? from : to] & 0xFF));
}

extern "C" {
GWI_KERNEL(relax_narrow, Direction);
GWI_KERNEL(relax_wide, Direction);
}
KERNEL(relax_narrow, (THREADS), relax_towards<Narrow>)
KERNEL(relax_wide, (THREADS), relax_towards<Wide>)

static gw_status evaluate(const gw_wave *wave, void * /*context*/) {
    const gwi_queue queue = {nullptr, wave->stream, nullptr};
    const gwi_kernel *kernel = wave->wide ? &relax_wide : &relax_narrow;
    gwi_shape shape = {};
    shape.blocks = gwi_blocks_for(wave->frontier_count, THREADS);
    shape.threads = THREADS;
    for (int number = 0; number < GWI_DIRECTIONS; number++) {
        const Direction direction = {*wave, number, gwi_dx(number), gwi_dy(number)};
        GWI_TRY(gwi_driver_launch(&queue, kernel, shape, &direction));
    }
    return GW_OK;
}

gw_plugin sound_plugin(gw_engine *engine) {
    gw_plugin plugin = gw_default_plugin();
    plugin.name = "kernel-per-direction";
    plugin.evaluate = evaluate;
    plugin.context = engine;
    return plugin;
}

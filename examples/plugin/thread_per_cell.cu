// A plugin that gives each frontier cell one thread, which loops over the cell's neighbours.
//
//     nvcc -shared -Xcompiler -fPIC -I GRIDWAVE/include thread_per_cell.cu -o thread-per-cell.so
//     gridwave-bench --plugin ./thread-per-cell.so
//
// A program that links this file instead calls gw_engine_add_plugin(engine, gw_describe_plugin()).
#include <gridwave/plugin.h>

namespace {

constexpr unsigned THREADS = 128;

template <class Cost>
__global__ void relax_neighbours(gw_wave wave) {
    const size_t item = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
    if (item >= wave.frontier_count)
        return;
    const int dx[8] = {0, 1, 1, 1, 0, -1, -1, -1};
    const int dy[8] = {-1, -1, 0, 1, 1, 1, 0, -1};
    Cost *costs = static_cast<Cost *>(wave.costs);
    const uint32_t from = wave.frontier[item];
    const uint32_t moves = wave.cells[from] >> 8;
    const Cost cost = costs[from];
    for (int direction = 0; direction < 8; direction++) {
        if ((moves >> direction & 1) == 0)
            continue;
        const uint32_t to = from + dy[direction] * wave.pitch + dx[direction];
        const Cost weight = wave.cells[wave.backward ? from : to] & 0xFF;
        const Cost length = direction % 2 == 0 ? GW_STRAIGHT_LENGTH : GW_DIAGONAL_LENGTH;
        atomicMin(&costs[to], cost + length * weight);
    }
}

cudaError_t launch(const gw_wave &wave) {
    const auto blocks = static_cast<unsigned>((wave.frontier_count + THREADS - 1) / THREADS);
    auto *stream = static_cast<cudaStream_t>(wave.stream);
    if (wave.wide)
        relax_neighbours<unsigned long long><<<blocks, THREADS, 0, stream>>>(wave);
    else
        relax_neighbours<unsigned><<<blocks, THREADS, 0, stream>>>(wave);
    return cudaGetLastError();
}

// With several GPUs, the engine's need not be this thread's current one.
gw_status evaluate(const gw_wave *wave, void * /*context*/) {
    int current = 0;
    if (cudaGetDevice(&current) != cudaSuccess || cudaSetDevice(wave->gpu_index) != cudaSuccess)
        return GW_NO_DEVICE;
    const cudaError_t error = launch(*wave);
    cudaSetDevice(current);
    return error == cudaSuccess ? GW_OK : GW_UNSUPPORTED;
}

const gw_plugin plugin = {
    sizeof plugin,
    "thread-per-cell",
    "a thread for each frontier cell, which loops over its neighbours",
    evaluate,
    nullptr,
};

} // namespace

const gw_plugin *gw_describe_plugin() {
    return &plugin;
}

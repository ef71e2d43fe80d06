// Builds the global neighbour lists: for each cell, one 32-byte sector with its eight neighbours.
#include "waves/frontier.cuh"

namespace {

constexpr unsigned THREADS = 256;
constexpr unsigned BLOCKS_PER_PROCESSOR = 8;

struct Listing {
    const gwi_cell *cells;
    gwi_position *neighbours;
    uint32_t pitch;
    size_t entries;
};

__global__ void list_neighbours(Listing listing) {
    const size_t stride = static_cast<size_t>(gridDim.x) * blockDim.x;
    for (size_t entry = blockIdx.x * blockDim.x + threadIdx.x; entry < listing.entries;
         entry += stride) {
        const auto cell = static_cast<uint32_t>(entry / GWI_DIRECTIONS);
        const auto direction = static_cast<int>(entry % GWI_DIRECTIONS);
        const auto x = static_cast<int>(cell % listing.pitch);
        const auto y = static_cast<int>(cell / listing.pitch);
        listing.neighbours[entry] = gwi_can_move(listing.cells[cell], direction)
                                        ? position_of(x + gwi_dx(direction), y + gwi_dy(direction))
                                        : position_of(x, y);
    }
}

} // namespace

void gwi_waves_list_neighbours(gwi_stream *stream, const gwi_cell *cells, int32_t pitch,
                               int32_t rows, gwi_position *neighbours) {
    const size_t entries = static_cast<size_t>(pitch) * static_cast<size_t>(rows) * GWI_DIRECTIONS;
    const auto processors = static_cast<unsigned>(gwi_device_gpu(stream->device)->multiprocessors);
    gwi_shape shape = {};
    shape.blocks = GWI_MIN(blocks_for(entries, THREADS), processors * BLOCKS_PER_PROCESSOR);
    shape.threads = THREADS;
    launch(stream, list_neighbours, shape,
           Listing{cells, neighbours, static_cast<uint32_t>(pitch), entries});
}

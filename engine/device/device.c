// A device and its memory. CUDA is slow to allocate and to free, so blocks are rounded to size
// classes and kept for reuse. Freeing pinned memory would also wait for the program's own kernels,
// so only trimming does that.
#include "device.h"

#include "device_state.h"
#include "engine/core/status.h"

// With this many bytes idle, a new block on the device first frees old ones, and a new pinned one
// makes do with any idle block that is large enough.
static const size_t MOST_KEPT = (size_t)2 << 30;
// Device memory that a large allocation leaves to the program's renderer, and to other programs.
static const size_t HEADROOM = (size_t)64 << 20;
static const size_t SMALLEST_BLOCK = 4096;

typedef struct gwi_block {
    void *memory;
    size_t bytes;
    gwi_memory kind;
    struct gwi_block *next;
} gwi_block;

gw_status gwi_device_open(gwi_allocator *allocator, const gw_engine_options *options,
                          gwi_device **device) {
    gwi_gpu gpu;
    GWI_TRY(gwi_driver_open(allocator, options, &gpu));
    *device = gwi_alloc(allocator, 1, sizeof **device);
    if (!*device) {
        gwi_driver_close(&gpu);
        return GW_OUT_OF_MEMORY;
    }
    **device = (gwi_device){
        .gpu = gpu,
        .allocator = allocator,
        .budget = options->memory_budget ? options->memory_budget : gpu.free_bytes / 2,
        .launch_ms = options->max_launch_ms,
        .lock = GWI_MUTEX_INITIALISER,
    };
    return GW_OK;
}

void gwi_device_close(gwi_device *device) {
    if (!device)
        return;
    gwi_device_trim(device);
    GWI_ASSERT(!device->busy && !device->idle_streams);
    gwi_driver_close(&device->gpu);
    gwi_mutex_destroy(&device->lock);
    gwi_free(device);
}

const gwi_gpu *gwi_device_gpu(const gwi_device *device) {
    return &device->gpu;
}

void gwi_device_describe(gwi_device *device, gw_engine_info *info) {
    info->memory_budget = device->budget;
    gwi_lock(&device->lock);
    info->device_bytes = device->held[GWI_ON_DEVICE];
    info->pinned_bytes = device->held[GWI_PINNED];
    info->device_allocations = device->allocations;
    gwi_unlock(&device->lock);
}

const char *gwi_device_lost(gwi_device *device) {
    return atomic_load(&device->lost) ? device->loss : NULL;
}

gw_status gwi_device_note(gwi_device *device, gw_status status) {
    if (status != GW_DEVICE_LOST)
        return status;
    gwi_lock(&device->lock);
    if (!atomic_load(&device->lost)) {
        (void)snprintf(device->loss, sizeof device->loss, "%s", gw_error_message());
        atomic_store(&device->lost, true);
    }
    gwi_unlock(&device->lock);
    return status;
}

size_t gwi_device_available(gwi_device *device) {
    gwi_lock(&device->lock);
    const size_t used = device->held[GWI_ON_DEVICE] - device->kept[GWI_ON_DEVICE];
    gwi_unlock(&device->lock);
    // Leave enough for the rounding of a size to its class.
    GWI_ASSERT(used <= device->budget);
    return (device->budget - used) / 9 * 8;
}

// Eight classes to each doubling.
static size_t size_class(size_t bytes) {
    size_t unit = SMALLEST_BLOCK;
    while (unit * 16 < bytes)
        unit *= 2;
    return (GWI_MAX(bytes, 1) + unit - 1) / unit * unit;
}

static void push(gwi_block **list, gwi_block *block) {
    block->next = *list;
    *list = block;
}

static gwi_block *unlink_block(gwi_block **link) {
    gwi_block *block = *link;
    *link = block->next;
    return block;
}

// Gives back the idle block of that kind that has waited longest. False if there is none.
static bool evict(gwi_device *device, gwi_memory kind) {
    gwi_lock(&device->lock);
    gwi_block **oldest = NULL;
    for (gwi_block **link = &device->idle; *link; link = &(*link)->next)
        oldest = (*link)->kind == kind ? link : oldest;
    gwi_block *block = oldest ? unlink_block(oldest) : NULL;
    if (block) {
        device->held[block->kind] -= block->bytes;
        device->kept[block->kind] -= block->bytes;
    }
    gwi_unlock(&device->lock);
    if (!block)
        return false;
    gwi_driver_free(&device->gpu, block->kind, block->memory);
    gwi_free(block);
    return true;
}

static bool evict_all(gwi_device *device, gwi_memory kind) {
    bool any = false;
    while (evict(device, kind))
        any = true;
    return any;
}

void gwi_device_trim(gwi_device *device) {
    evict_all(device, GWI_ON_DEVICE);
    evict_all(device, GWI_PINNED);
}

// Takes the smallest idle block that is large enough, and not wastefully so.
static void *reuse(gwi_device *device, gwi_memory kind, size_t bytes) {
    gwi_lock(&device->lock);
    gwi_block **best = NULL;
    size_t too_large = GWI_MAX(bytes + bytes / 2, 16 * SMALLEST_BLOCK) + 1;
    if (kind == GWI_PINNED && device->kept[kind] > MOST_KEPT)
        too_large = SIZE_MAX;
    for (gwi_block **link = &device->idle; *link && too_large > bytes; link = &(*link)->next)
        if ((*link)->kind == kind && (*link)->bytes >= bytes && (*link)->bytes < too_large) {
            best = link;
            too_large = (*link)->bytes;
        }
    void *memory = NULL;
    if (best) {
        gwi_block *block = unlink_block(best);
        push(&device->busy, block);
        device->kept[kind] -= block->bytes;
        memory = block->memory;
    }
    gwi_unlock(&device->lock);
    return memory;
}

// Counts a new block against the budget, unless idle ones must go first.
static bool claim(gwi_device *device, const gwi_block *block) {
    gwi_lock(&device->lock);
    const bool fits =
        block->kind == GWI_PINNED || (device->kept[GWI_ON_DEVICE] <= MOST_KEPT &&
                                      block->bytes <= device->budget - device->held[GWI_ON_DEVICE]);
    if (fits)
        device->held[block->kind] += block->bytes;
    gwi_unlock(&device->lock);
    return fits;
}

static gw_status ask_driver(gwi_device *device, gwi_block *block) {
    if (block->kind == GWI_ON_DEVICE && block->bytes >= HEADROOM) {
        size_t left = 0;
        GWI_TRY(gwi_driver_free_bytes(&device->gpu, &left));
        if (left < block->bytes + HEADROOM)
            return gwi_fail(GW_OUT_OF_MEMORY, "out of GPU memory: %zu bytes are needed, %zu free",
                            block->bytes, left);
    }
    return gwi_driver_alloc(&device->gpu, block->kind, block->bytes, &block->memory);
}

static gw_status obtain(gwi_device *device, gwi_block *block) {
    // With nothing left to evict it tries once more, since another thread may have just freed some.
    for (bool evicted = true; !claim(device, block); evicted = evict(device, GWI_ON_DEVICE))
        if (!evicted)
            return gwi_fail(GW_OUT_OF_MEMORY,
                            "%zu more bytes do not fit the GPU memory budget of %zu", block->bytes,
                            device->budget);
    gw_status status = ask_driver(device, block);
    if (status == GW_OUT_OF_MEMORY && block->kind == GWI_ON_DEVICE &&
        evict_all(device, GWI_ON_DEVICE))
        status = ask_driver(device, block);
    gwi_lock(&device->lock);
    device->allocations++;
    if (status == GW_OK)
        push(&device->busy, block);
    else
        device->held[block->kind] -= block->bytes;
    gwi_unlock(&device->lock);
    return gwi_device_note(device, status);
}

gw_status gwi_device_alloc(gwi_device *device, gwi_memory kind, size_t bytes, void **block) {
    bytes = size_class(bytes);
    *block = reuse(device, kind, bytes);
    if (*block)
        return GW_OK;
    gwi_block *record = gwi_alloc(device->allocator, 1, sizeof *record);
    if (!record)
        return GW_OUT_OF_MEMORY;
    *record = (gwi_block){.bytes = bytes, .kind = kind};
    const gw_status status = obtain(device, record);
    if (status == GW_OK)
        *block = record->memory;
    else
        gwi_free(record);
    return status;
}

void gwi_device_free(gwi_device *device, void *block) {
    if (!block)
        return;
    gwi_lock(&device->lock);
    gwi_block **link = &device->busy;
    while ((*link)->memory != block)
        link = &(*link)->next;
    gwi_block *record = unlink_block(link);
    push(&device->idle, record);
    device->kept[record->kind] += record->bytes;
    gwi_unlock(&device->lock);
}

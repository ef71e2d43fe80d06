#include "flooded_table.h"

#include "engine/core/engine_state.h"
#include "flood.h"

typedef struct filling {
    const gwi_setup *setup;
    const gwi_corner_index *index;
} filling;

static gw_status fill_row(void *context, size_t row, size_t worker) {
    (void)worker;
    const filling *whole = context;
    const gwi_corner_table *table = &whole->index->table;
    return gwi_flood_whole(whole->setup, &whole->index->graph, (uint32_t)row,
                           table->costs + row * table->side);
}

gw_status gwi_flood_table(const gwi_setup *setup, const gwi_corner_index *index) {
    return gwi_parallel(setup->engine, index->table.side, fill_row, &(filling){setup, index});
}

#include "key_table.h"

#include "status.h"

enum { FEWEST_SLOTS = 16, SLOT_BYTES = sizeof(uint64_t) + sizeof(uint32_t) };

gw_status gwi_key_table_reset(gwi_key_table *table, size_t keys) {
    size_t slots = FEWEST_SLOTS;
    while (slots / 2 < keys)
        slots *= 2;
    if (!table->values || gwi_block_bytes(table->values) / SLOT_BYTES < slots) {
        uint64_t *values = gwi_alloc(table->allocator, slots, SLOT_BYTES);
        if (!values)
            return GW_OUT_OF_MEMORY;
        gwi_free(table->values);
        table->values = values;
    }
    table->keys = memset(table->values + slots, 0xFF, slots * sizeof *table->keys);
    table->slots = slots;
    table->count = 0;
    return GW_OK;
}

// The table must have space for the key.
static bool lower(gwi_key_table *table, uint32_t key, uint64_t value) {
    GWI_ASSERT(table->count < table->slots && (table->slots & (table->slots - 1)) == 0);
    const size_t slot = gwi_slot_of_key(table, key);
    if (table->keys[slot] == key && table->values[slot] <= value)
        return false;
    table->count += table->keys[slot] != key;
    table->keys[slot] = key;
    table->values[slot] = value;
    return true;
}

static void lower_all(gwi_key_table *to, const gwi_key_table *from) {
    for (size_t slot = 0; slot < from->slots; slot++)
        if (from->keys[slot] != GWI_NO_KEY)
            lower(to, from->keys[slot], from->values[slot]);
}

static gw_status make_space(gwi_key_table *table, size_t more) {
    if (table->count + more <= table->slots / 2)
        return GW_OK;
    gwi_key_table larger = {.allocator = table->allocator};
    GWI_TRY(gwi_key_table_reset(&larger, table->count + more));
    lower_all(&larger, table);
    gwi_free(table->values);
    *table = larger;
    return GW_OK;
}

gw_status gwi_key_table_lower(gwi_key_table *table, uint32_t key, uint64_t value, bool *lowered) {
    GWI_ASSERT(key != GWI_NO_KEY);
    GWI_TRY(make_space(table, 1));
    const bool fell = value != UINT64_MAX && lower(table, key, value);
    if (lowered)
        *lowered = fell;
    return GW_OK;
}

gw_status gwi_key_table_set(gwi_key_table *table, uint32_t key, uint64_t value) {
    GWI_TRY(gwi_key_table_lower(table, key, value, NULL));
    table->values[gwi_slot_of_key(table, key)] = value;
    return GW_OK;
}

gw_status gwi_key_table_merge(gwi_key_table *to, const gwi_key_table *from) {
    GWI_TRY(make_space(to, from->count));
    lower_all(to, from);
    return GW_OK;
}

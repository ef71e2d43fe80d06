// A hash table from 32-bit keys, such as cells' positions, to 64-bit values.
#ifndef GWI_CORE_KEY_TABLE_H
#define GWI_CORE_KEY_TABLE_H

#include "memory.h"

#define GWI_NO_KEY UINT32_MAX

// It starts as {.allocator = allocator}, and ends with gwi_free(table.values).
typedef struct gwi_key_table {
    gwi_allocator *allocator;
    uint64_t *values;
    uint32_t *keys;      // In the same block.
    size_t count, slots; // There are no slots, or a power of two, and at least half are free.
} gwi_key_table;

// The slot that holds a key, or the free one that would. The table must have slots.
static inline size_t gwi_slot_of_key(const gwi_key_table *table, uint32_t key) {
    size_t slot = (size_t)(key * 0x9E3779B97F4A7C15ULL >> 32) & (table->slots - 1);
    while (table->keys[slot] != key && table->keys[slot] != GWI_NO_KEY)
        slot = (slot + 1) & (table->slots - 1);
    return slot;
}

// UINT64_MAX if the key is not there.
static inline uint64_t gwi_key_value(const gwi_key_table *table, uint32_t key) {
    if (!table->count)
        return UINT64_MAX;
    const size_t slot = gwi_slot_of_key(table, key);
    return table->keys[slot] == key ? table->values[slot] : UINT64_MAX;
}

// Empties the table, and gives it space for that many keys.
gw_status gwi_key_table_reset(gwi_key_table *table, size_t keys);

// Lowers a key's value, which is UINT64_MAX if the key is new. `lowered` may be null.
gw_status gwi_key_table_lower(gwi_key_table *table, uint32_t key, uint64_t value, bool *lowered);

// Gives a key a value other than UINT64_MAX, whatever it had.
gw_status gwi_key_table_set(gwi_key_table *table, uint32_t key, uint64_t value);

// Lowers the values of one table to those of another.
gw_status gwi_key_table_merge(gwi_key_table *to, const gwi_key_table *from);

#endif

// A set of a layer's small tiles, with a bit for each. Each row of tiles starts a new word.
#ifndef GWI_MAP_TILE_SET_H
#define GWI_MAP_TILE_SET_H

#include "layer.h"

typedef struct gwi_tile_set {
    uint64_t *words;
    int32_t pitch; // In words.
} gwi_tile_set;

static inline int32_t gwi_tile_set_pitch(const gwi_layer *layer) {
    return (gwi_small_tiles(layer->width) + 63) / 64;
}

static inline size_t gwi_tile_set_words(const gwi_layer *layer) {
    return (size_t)gwi_tile_set_pitch(layer) * (size_t)gwi_small_tiles(layer->height);
}

static inline bool gwi_has_tile_of(gwi_tile_set set, gw_point cell) {
    const int32_t x = cell.x / GWI_SMALL_TILE, y = cell.y / GWI_SMALL_TILE;
    return set.words[y * set.pitch + x / 64] >> x % 64 & 1;
}

// Adds the tiles that meet a rectangle of cells.
static inline void gwi_add_tiles(gwi_tile_set set, gw_rect cells) {
    const int32_t first = cells.x / GWI_SMALL_TILE,
                  last = (cells.x + cells.width - 1) / GWI_SMALL_TILE;
    for (int32_t y = cells.y / GWI_SMALL_TILE; y < gwi_small_tiles(cells.y + cells.height); y++)
        for (int32_t word = first / 64; word <= last / 64; word++)
            set.words[y * set.pitch + word] |=
                (word == first / 64 ? ~0ULL << first % 64 : ~0ULL) &
                (word == last / 64 ? ~0ULL >> (63 - last % 64) : ~0ULL);
}

// The top left cell of the tile of the lowest bit of `bits`, which come from that word.
static inline gw_point gwi_lowest_tile(gwi_tile_set set, size_t word, uint64_t bits) {
    return (gw_point){((int32_t)word % set.pitch * 64 + gwi_lowest_bit64(bits)) * GWI_SMALL_TILE,
                      (int32_t)word / set.pitch * GWI_SMALL_TILE};
}

#endif

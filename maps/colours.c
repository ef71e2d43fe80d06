// An image's main colours. They are counted exactly, unless there are thousands, as in a
// photograph: then low bits are dropped until the count fits.
#include "colours.h"

#include "engine/core/memory.h"

#include <stdlib.h>

enum {
    SLOT_BITS = 13,
    SLOTS = 1 << SLOT_BITS,
    MOST_TALLIES = SLOTS / 2, // Enough for every colour of four bits a channel.
    LEAST_CHROMA = 48,        // Below this difference between its channels, a colour is a grey.
    DARKEST_MID_GREY = 64,
    LIGHTEST_MID_GREY = 215 // It takes in 205, the "unknown" of robot maps.
};

typedef struct tally {
    uint32_t rgb, count;
} tally;

// The high bits fill the low ones, so that black and white stay as they are.
static uint32_t coarsen(uint32_t rgb, int dropped_bits) {
    const uint32_t low = ((1U << dropped_bits) - 1) * 0x010101U;
    return (rgb & ~low) | (rgb >> (8 - dropped_bits) & low);
}

static bool count_pixels(const gwi_image *image, int dropped_bits, tally *table) {
    memset(table, 0, SLOTS * sizeof *table);
    const size_t pixels = gwi_image_pixels(image);
    size_t used = 0;
    for (size_t start = 0, end = 0; start < pixels; start = end) {
        const uint32_t exact = gwi_image_rgb(image, start);
        while (end < pixels && gwi_image_rgb(image, end) == exact)
            end++;
        const uint32_t rgb = coarsen(exact, dropped_bits);
        uint32_t slot = rgb * 0x9E3779B1U >> (32 - SLOT_BITS);
        while (table[slot].count && table[slot].rgb != rgb)
            slot = (slot + 1) % SLOTS;
        used += table[slot].count == 0;
        if (used > MOST_TALLIES)
            return false;
        table[slot] = (tally){rgb, table[slot].count + (uint32_t)(end - start)};
    }
    return true;
}

static int commonest_first(const void *left, const void *right) {
    const tally *a = left;
    const tally *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return (a->rgb > b->rgb) - (a->rgb < b->rgb);
}

// Colours come commonest first.
static void add_tone(gwi_tones *tones, gwi_colour colour, double share) {
    const int high = GWI_MAX(colour.red, GWI_MAX(colour.green, colour.blue));
    const int low = GWI_MIN(colour.red, GWI_MIN(colour.green, colour.blue));
    const int grey = gwi_grey(colour);
    if (high - low >= LEAST_CHROMA) {
        tones->coloured += share;
    } else if (grey >= DARKEST_MID_GREY && grey <= LIGHTEST_MID_GREY) {
        tones->commonest_mid_grey = tones->mid_grey > 0 ? tones->commonest_mid_grey : grey;
        tones->mid_grey += share;
    }
}

gw_status gwi_count_colours(gwi_grid *grid, const gwi_image *image, gwi_tones *tones) {
    tally *table = gwi_alloc(grid->allocator, SLOTS, sizeof *table);
    if (!table)
        return GW_OUT_OF_MEMORY;
    for (int dropped_bits = 0; !count_pixels(image, dropped_bits, table); dropped_bits++)
        continue;
    size_t count = 0;
    for (size_t slot = 0; slot < SLOTS; slot++)
        if (table[slot].count)
            table[count++] = table[slot];
    qsort(table, count, sizeof *table, commonest_first);
    *tones = (gwi_tones){0};
    for (size_t i = 0; i < count; i++) {
        const double share = table[i].count / (double)gwi_image_pixels(image);
        add_tone(tones, gwi_colour_of(table[i].rgb), share);
        if (i < GWI_MOST_COLOURS)
            grid->colours[grid->view.colour_count++] =
                (gw_colour_share){table[i].rgb, (float)share};
    }
    gwi_free(table);
    return GW_OK;
}

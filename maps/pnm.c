// The Netpbm formats. P1 to P3 are bitmaps, greys and colours in text; P4 to P6 are those in
// binary.
#include "pnm.h"

#include "engine/core/status.h"
#include "grid.h"
#include "text.h"

enum { LONGEST_GAP = 1 << 20, LONGEST_NUMBER = 64, LARGEST_MAXIMUM = 65535 };

typedef struct reader {
    gwi_source *source;
    bool binary, bitmap, keeps_depth;
    bool crlf;        // The header's lines end with CR LF.
    uint32_t maximum; // The sample that means white.
    uint8_t *scale;   // From each sample to eight bits.
} reader;

bool gwi_is_pnm(const gwi_source *source) {
    const size_t at = gwi_source_has(source, 0, GWI_UTF8_MARK, 3) ? 3 : 0;
    const uint8_t *magic = source->bytes + at;
    return source->size >= at + 2 && magic[0] == 'P' && magic[1] >= '1' && magic[1] <= '6' &&
           (source->size == at + 2 || gwi_is_space(magic[2]) || magic[2] == '#');
}

static gw_status cut_off(void) {
    return gwi_fail(GW_BAD_FILE, "the PNM image is cut off");
}

// Skips spaces and comments. With `to_line_end`, it stops where the first comment does.
static gw_status skip_gap(gwi_source *source, bool to_line_end) {
    bool in_comment = false;
    for (int length = 0; length <= LONGEST_GAP; length++) {
        const int byte = gwi_source_peek(source);
        in_comment = byte == '#' || (in_comment && byte != '\n' && byte != '\r' && byte != EOF);
        if (!in_comment && (to_line_end || !gwi_is_space(byte)))
            return GW_OK;
        source->at++;
    }
    return gwi_fail(GW_TOO_LARGE, "the PNM image has over 1 MiB of spaces and comments in a row");
}

// A bitmap's pixels are single digits, and need no space between them.
static gw_status read_number(gwi_source *source, bool one_digit, double *number) {
    GWI_TRY(skip_gap(source, false));
    if (gwi_source_peek(source) == EOF)
        return cut_off();
    const int most_digits = one_digit ? 1 : LONGEST_NUMBER;
    int digits = 0;
    for (*number = 0; digits < most_digits && gwi_is_digit(gwi_source_peek(source)); digits++)
        *number = *number * 10 + (gwi_source_take(source) - '0');
    if (digits == 0 || digits == LONGEST_NUMBER)
        return gwi_fail(GW_BAD_FILE, "the PNM image is damaged: expected a number at byte %llu",
                        (unsigned long long)gwi_source_position(source));
    return GW_OK;
}

// Exactly one space comes before binary samples, since the first of them may look like another.
static gw_status end_binary_header(const reader *pnm) {
    GWI_TRY(skip_gap(pnm->source, true));
    const int byte = gwi_source_take(pnm->source);
    if (byte == '\r' && pnm->crlf && gwi_source_peek(pnm->source) == '\n')
        pnm->source->at++;
    if (byte == EOF)
        return cut_off();
    if (!gwi_is_space(byte))
        return gwi_fail(GW_BAD_FILE, "the PNM image is damaged: no space follows its header");
    return GW_OK;
}

static gw_status read_header(reader *pnm, gwi_image *image) {
    gwi_source *source = pnm->source;
    (void)gwi_source_accept(source, GWI_UTF8_MARK);
    (void)gwi_source_accept(source, "P");
    const int kind = gwi_source_take(source) - '1';
    pnm->binary = kind >= 3;
    pnm->bitmap = kind % 3 == 0;
    const size_t first_line = GWI_MIN(source->size - source->at, (size_t)LONGEST_NUMBER);
    const uint8_t *line_end = memchr(source->bytes + source->at, '\n', first_line);
    pnm->crlf = line_end && line_end[-1] == '\r';

    double width = 0;
    double height = 0;
    double maximum = 1;
    GWI_TRY(read_number(source, false, &width));
    GWI_TRY(read_number(source, false, &height));
    GWI_TRY(gwi_check_sides(width, height));
    if (!pnm->bitmap)
        GWI_TRY(read_number(source, false, &maximum));
    if (maximum < 1 || maximum > LARGEST_MAXIMUM)
        return gwi_fail(GW_BAD_FILE, "the PNM image's maxval is %.0f, not 1 to %d", maximum,
                        LARGEST_MAXIMUM);
    pnm->maximum = (uint32_t)maximum;
    *image = (gwi_image){
        .width = (int32_t)width, .height = (int32_t)height, .channels = kind % 3 == 2 ? 3 : 1};
    return pnm->binary ? end_binary_header(pnm) : GW_OK;
}

// The high byte of 16 bits, as with a PNG. In a bitmap, 1 is black.
static gw_status make_scale(reader *pnm) {
    pnm->scale = gwi_alloc(pnm->source->allocator, pnm->maximum + 1, 1);
    if (!pnm->scale)
        return GW_OUT_OF_MEMORY;
    for (uint32_t sample = 0; sample <= pnm->maximum; sample++) {
        const uint32_t light = pnm->bitmap ? 1 - sample : sample;
        pnm->scale[sample] =
            (uint8_t)((light * LARGEST_MAXIMUM + pnm->maximum / 2) / pnm->maximum >> 8);
    }
    return GW_OK;
}

static gw_status read_packed_row(const reader *pnm, uint8_t *row, size_t count) {
    int byte = 0;
    for (size_t x = 0; x < count; x++) {
        byte = x % 8 ? byte : gwi_source_take(pnm->source);
        if (byte == EOF)
            return cut_off();
        row[x] = pnm->scale[byte >> (7 - x % 8) & 1];
    }
    return GW_OK;
}

static gw_status read_binary_sample(const reader *pnm, double *sample) {
    const int high = pnm->maximum > UINT8_MAX ? gwi_source_take(pnm->source) : 0;
    const int low = gwi_source_take(pnm->source);
    *sample = high * 256 + low;
    return low == EOF ? cut_off() : GW_OK;
}

static gw_status read_row(const reader *pnm, gwi_image *image, size_t first, size_t count) {
    uint8_t *row = &image->pixels[first];
    if (pnm->binary && pnm->bitmap)
        return read_packed_row(pnm, row, count);
    for (size_t i = 0; i < count; i++) {
        double sample = 0;
        GWI_TRY(pnm->binary ? read_binary_sample(pnm, &sample)
                            : read_number(pnm->source, pnm->bitmap, &sample));
        if (sample > pnm->maximum)
            return gwi_fail(GW_BAD_FILE,
                            "the PNM image has a sample of %.0f, over its maxval of %u", sample,
                            pnm->maximum);
        row[i] = pnm->scale[(uint32_t)sample];
        if (image->samples)
            image->samples[first + i] = (uint16_t)sample;
    }
    return GW_OK;
}

static gw_status read_pixels(const reader *pnm, gwi_image *image) {
    gwi_source *source = pnm->source;
    const size_t row_size = (size_t)image->width * image->channels;
    const size_t size = row_size * (size_t)image->height;
    const size_t fewest_bytes = pnm->binary && pnm->bitmap ? size / 8 : size;
    if (source->length >= 0 && (uint64_t)source->length < fewest_bytes)
        return cut_off();
    image->block = image->pixels = gwi_alloc(source->allocator, size, 1);
    const bool is_deep = pnm->keeps_depth && pnm->maximum > UINT8_MAX;
    if (is_deep)
        image->sample_block = image->samples = gwi_alloc(source->allocator, size, sizeof(uint16_t));
    image->white = pnm->maximum;
    if (!image->pixels || (is_deep && !image->samples))
        return GW_OUT_OF_MEMORY;
    for (size_t at = 0; at < size; at += row_size)
        GWI_TRY(read_row(pnm, image, at, row_size));
    // Another image may follow. Anything else shows that the header is wrong about this one.
    GWI_TRY(skip_gap(source, false));
    if (gwi_source_peek(source) != EOF && gwi_source_peek(source) != 'P')
        return gwi_fail(GW_BAD_FILE, "the PNM image holds more than its header's %dx%d pixels",
                        image->width, image->height);
    return GW_OK;
}

gw_status gwi_read_pnm(gwi_source *source, bool keeps_depth, gwi_image *image) {
    reader pnm = {.source = source, .keeps_depth = keeps_depth};
    GWI_TRY(read_header(&pnm, image));
    GWI_TRY(make_scale(&pnm));
    const gw_status status = read_pixels(&pnm, image);
    gwi_free(pnm.scale);
    return status;
}

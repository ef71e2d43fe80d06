// Each version adds its lines to the same text, and a file has the lowest version that can hold it.
// So an older release refuses a file whose edges or step costs it would otherwise ignore.
#include "png_extras.h"

#include "codec.h"
#include "columns.h"
#include "engine/core/status.h"
#include "engine/map/edges.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>

// The reader allows a file 64 MiB besides its pixels.
enum { EDGES_VERSION = 2, STEPS_VERSION = 3, LONGEST_TEXT = 60 << 20, LONGEST_ENTRY = 96 };

static const char first_key[] = "max-weight=";
static const char *const edge_keys[GWI_EDGE_KINDS] = {"link", "blocked-step", "thin-wall"};

// ---- Reading

typedef struct extras {
    gwi_grid *grid;
    int32_t max_weight;
    bool is_real, has_steps;
} extras;

static bool read_numbers(gwi_text text, double *numbers, size_t count) {
    bool unclosed = false;
    for (size_t i = 0; i < count; i++)
        if (!gwi_parse_number(gwi_take_field(&text, ',', &unclosed), &numbers[i]))
            return false;
    return !text.length;
}

static gw_status read_edge(gwi_grid *grid, gw_edge_kind kind, gwi_text value) {
    double numbers[GWI_COORDINATES + 1] = {0};
    bool sound = read_numbers(value, numbers, GWI_COORDINATES + (kind == GW_EDGE_LINK));
    for (size_t i = 0; i < GWI_COORDINATES; i++)
        sound &= numbers[i] == floor(numbers[i]) && fabs(numbers[i]) <= INT32_MAX;
    if (!sound)
        return gwi_fail(GW_BAD_FILE, "\"%.*s\" is no %s", GWI_QUOTE(value), edge_keys[kind]);
    gw_edge *edges =
        gwi_reserve(grid->allocator, grid->edges, grid->view.edge_count + 1, sizeof *edges);
    if (!edges)
        return GW_OUT_OF_MEMORY;
    grid->view.edges = grid->edges = edges;
    edges[grid->view.edge_count++] = (gw_edge){{(int32_t)numbers[0], (int32_t)numbers[1]},
                                               {(int32_t)numbers[2], (int32_t)numbers[3]},
                                               kind,
                                               (float)numbers[GWI_COORDINATES]};
    return GW_OK;
}

static gw_status read_entry(extras *found, gwi_text line) {
    const gw_grid *view = &found->grid->view;
    const gwi_text key = gwi_text_word(&line, "=");
    const gwi_text value = gwi_text_trim(gwi_text_after(line, 1));
    double numbers[2] = {0, 0};
    for (size_t kind = 0; kind < GWI_EDGE_KINDS; kind++)
        if (gwi_text_is(key, edge_keys[kind]))
            return read_edge(found->grid, (gw_edge_kind)kind, value);
    if (gwi_text_is(key, "max-weight")) {
        if (!gwi_parse_whole(value, numbers) || numbers[0] < 1 || numbers[0] > UINT8_MAX)
            return gwi_fail(GW_BAD_FILE, "max-weight is not from 1 to 255");
        found->max_weight = (int32_t)numbers[0];
    } else if (gwi_text_is(key, "version")) {
        if (!read_numbers(value, numbers, 1) ||
            (numbers[0] != EDGES_VERSION && numbers[0] != STEPS_VERSION))
            return gwi_fail(GW_BAD_FILE, "version %.*s needs a later Gridwave than %s",
                            GWI_QUOTE(value), gw_version());
    } else if (gwi_text_is(key, "size")) {
        if (!read_numbers(value, numbers, 2) || numbers[0] != view->width ||
            numbers[1] != view->height)
            return gwi_fail(GW_BAD_FILE, "it is for a size of %.*s, but the image is now %dx%d",
                            GWI_QUOTE(value), view->width, view->height);
    } else if (gwi_text_is(key, "weights") && gwi_text_is(value, "real")) {
        found->is_real = true;
    } else if (gwi_text_is(key, "steps") && gwi_text_is(value, "stored")) {
        found->has_steps = true;
    } else {
        return gwi_fail(GW_BAD_FILE, "\"%.*s\" is unknown", GWI_QUOTE(key));
    }
    return GW_OK;
}

static gw_status read_text(extras *found, gwi_bytes text) {
    gwi_source source = gwi_source_of_memory(found->grid->allocator, text.at, text.size);
    gwi_lines *lines = gwi_lines_create(&source, GWI_LINE_CAPACITY);
    gw_status status = lines ? gwi_lines_next(lines) : GW_OUT_OF_MEMORY;
    while (status == GW_OK && lines->line.length) {
        status = read_entry(found, lines->line);
        status = status == GW_OK ? gwi_lines_next(lines) : status;
    }
    gwi_free(lines);
    return status;
}

static gw_status sort_edges(gwi_grid *grid) {
    gw_edge *sorted = NULL;
    GWI_TRY(gwi_sort_edges(grid->allocator, (gw_point){grid->view.width, grid->view.height},
                           grid->edges, &grid->view.edge_count, true, &sorted));
    gwi_free(grid->edges);
    grid->view.edges = grid->edges = sorted;
    return GW_OK;
}

static void read_floats(gwi_bytes chunk, float *numbers) {
    for (const uint8_t *at = chunk.at; at < chunk.at + chunk.size; at += sizeof *numbers) {
        const uint32_t bits = (uint32_t)at[0] << 24 | (uint32_t)(at[1] << 16 | at[2] << 8 | at[3]);
        memcpy(numbers++, &bits, sizeof bits);
    }
}

static gw_status refuse_missing(const char *what) {
    return gwi_fail(GW_BAD_FILE,
                    "its %s are missing, as they are once an editor has saved it: GW_IMAGE_WEIGHTS "
                    "reads the greys instead",
                    what);
}

static gw_status read_real_weights(gwi_grid *grid, gwi_bytes chunk) {
    if (chunk.size != gwi_grid_cells(grid) * sizeof(float))
        return refuse_missing("real weights");
    GWI_TRY(gwi_grid_allocate_real(grid));
    read_floats(chunk, grid->real_weights);
    return GW_OK;
}

static gw_status read_step_costs(gwi_grid *grid, gwi_bytes chunk) {
    if (chunk.size != (uint64_t)gwi_grid_cells(grid) * GWI_DIRECTIONS * sizeof(float))
        return refuse_missing("step costs");
    GWI_TRY(gwi_grid_allocate_steps(grid));
    read_floats(chunk, grid->step_costs);
    return GW_OK;
}

gw_status gwi_read_png_extras(gwi_grid *grid, const gwi_png_chunks *chunks, bool wants_weights,
                              int32_t *max_weight) {
    extras found = {.grid = grid};
    gwi_bytes text = chunks->text;
    void *block = NULL;
    gw_status status = GW_OK;
    if (chunks->text_is_compressed)
        status =
            gwi_inflate(grid->allocator, chunks->text, 2 * (size_t)LONGEST_TEXT, &text, &block);
    if (status == GW_OK && gwi_bytes_are(text, 0, first_key, strlen(first_key)))
        status = read_text(&found, text);
    gwi_free(block);
    if (status == GW_OK && grid->edges)
        status = sort_edges(grid);
    if (status == GW_OK && found.is_real && wants_weights)
        status = read_real_weights(grid, chunks->real_weights);
    if (status == GW_OK && found.has_steps && wants_weights)
        status = read_step_costs(grid, chunks->step_costs);
    *max_weight = found.max_weight;
    if (status == GW_OK || status == GW_OUT_OF_MEMORY)
        return status;
    return gwi_fail(GW_BAD_FILE, "in the PNG image's Gridwave chunk, %s", gw_error_message());
}

// ---- Writing

// The block is large enough for all that is put in it.
typedef struct writer {
    uint8_t *bytes;
    size_t size, chunk;
} writer;

static void put_number(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> (24 - 8 * i));
}

static void put_text(writer *out, const char *format, ...) GWI_PRINTF(2, 3);

static void put_text(writer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    out->size +=
        (size_t)vsnprintf((char *)out->bytes + out->size, LONGEST_ENTRY, format, arguments);
    va_end(arguments);
}

static void begin_chunk(writer *out, const char *type) {
    out->chunk = out->size;
    out->size += 4;
    put_text(out, "%s", type);
}

static void end_chunk(writer *out) {
    uint8_t *type = out->bytes + out->chunk + 4;
    const size_t length = out->size - out->chunk - 4;
    put_number(type - 4, (uint32_t)length - 4);
    put_number(type + length, gwi_png_checksum(type, length));
    out->size += 4;
}

static void put_floats(writer *out, const char *type, const float *numbers, size_t count) {
    begin_chunk(out, type);
    for (size_t i = 0; i < count; i++, out->size += sizeof(float)) {
        uint32_t bits = 0;
        memcpy(&bits, &numbers[i], sizeof bits);
        put_number(out->bytes + out->size, bits);
    }
    end_chunk(out);
}

static void put_entries(writer *out, const gw_grid *grid, int max_weight) {
    put_text(out, GWI_PNG_KEYWORD "%c%s%d", 0, first_key, max_weight);
    if (grid->edge_count || grid->real_weights || grid->step_costs)
        put_text(out, "\nversion=%d\nsize=%d,%d%s%s",
                 grid->step_costs ? STEPS_VERSION : EDGES_VERSION, grid->width, grid->height,
                 grid->real_weights ? "\nweights=real" : "",
                 grid->step_costs ? "\nsteps=stored" : "");
    for (size_t i = 0; i < grid->edge_count && out->size <= LONGEST_TEXT; i++) {
        const gw_edge edge = grid->edges[i];
        put_text(out, "\n%s=%d,%d,%d,%d", edge_keys[edge.kind], edge.from.x, edge.from.y, edge.to.x,
                 edge.to.y);
        if (edge.kind == GW_EDGE_LINK)
            put_text(out, ",%s", gwi_decimal_of(edge.cost).text);
    }
}

gw_status gwi_make_png_extras(gwi_allocator *allocator, const gw_grid *grid, int max_weight,
                              gwi_bytes *chunks) {
    const size_t cells = (size_t)grid->width * (size_t)grid->height;
    const size_t planes =
        (grid->real_weights ? 1U : 0U) + (grid->step_costs ? (unsigned)GWI_DIRECTIONS : 0U);
    const size_t entries = GWI_MIN(grid->edge_count, (size_t)LONGEST_TEXT / LONGEST_ENTRY) + 4;
    const uint64_t size = entries * LONGEST_ENTRY + (uint64_t)cells * planes * sizeof(float);
    if (size + 2 * cells >= INT_MAX) // The pixels take under two bytes each.
        return gwi_fail(GW_TOO_LARGE,
                        "with its step costs the map takes over 2 GiB, and could not be reopened");
    writer out = {.bytes = gwi_alloc(allocator, (size_t)size, 1)};
    if (!out.bytes)
        return GW_OUT_OF_MEMORY;
    chunks->at = out.bytes;
    begin_chunk(&out, "tEXt");
    put_entries(&out, grid, max_weight);
    if (out.size > LONGEST_TEXT)
        return gwi_fail(GW_TOO_LARGE, "the map's %zu edges take more than %d MiB", grid->edge_count,
                        LONGEST_TEXT >> 20);
    end_chunk(&out);
    if (grid->real_weights)
        put_floats(&out, GWI_REAL_CHUNK, grid->real_weights, cells);
    if (grid->step_costs)
        put_floats(&out, GWI_STEP_CHUNK, grid->step_costs, GWI_DIRECTIONS * cells);
    chunks->size = out.size;
    return GW_OK;
}

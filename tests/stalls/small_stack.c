// Every call fits on a thread with a small stack. Each test runs on a large one that has been
// filled with a pattern, and then sees how much of that is gone.
#include "engine/core/base.h"
#include "suites.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

// The header promises that 64 KB will do. That includes the thread's own variables, which the C
// library keeps on its stack, and leaves some for the caller's frames.
enum { ROOM = 1 << 23, MOST_USED = 56 << 10, PAINT = 0xA5, SIDE = 400 };

static void expect_to_fit(void *(*calls)(void *argument), const void *argument) {
    uint8_t *stack = aligned_alloc(1 << 16, ROOM);
    ck_assert_ptr_nonnull(stack);
    memset(stack, PAINT, ROOM);
    pthread_attr_t attributes;
    pthread_t thread;
    ck_assert_int_eq(pthread_attr_init(&attributes), 0);
    ck_assert_int_eq(pthread_attr_setstack(&attributes, stack, ROOM), 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, calls, (void *)argument), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
    size_t used = ROOM;
    while (stack[ROOM - used] == PAINT)
        used--;
    free(stack);
#ifdef SANITIZED
    report_skip("The bound on the stack", "a sanitizer makes frames larger");
#else
    ck_assert_uint_le(used, MOST_USED);
#endif
}

static void ask_everything(gw_map *map, const gw_strategy_info *strategy) {
    gw_query query =
        query_between(strategy->name, (gw_point){0, 0}, (gw_point){SIDE - 1, SIDE - 1});
    const gw_pair pairs[2] = {{query.start, query.goal}, {query.goal, query.start}};
    for (int prepared = 0; prepared <= 1; prepared++) {
        gw_path *path;
        gw_batch *batch = NULL;
        gw_field *field = NULL;
        const uint64_t rules = prepared && strstr(strategy->name, "tiles") ? GW_ANY_ANGLE : 0;
        query.flags = rules | GW_SMOOTH;
        or_die(gw_find_path(map, &query, &path));
        query.flags = GW_WAYPOINTS;
        or_die(gw_find_paths(map, &query, pairs, COUNT_OF(pairs), &batch));
        query.flags = rules;
        if (strategy->builds_fields)
            or_die(gw_build_field(map, &query, &field));
        gw_path_free(path);
        gw_batch_free(batch);
        or_die(gw_map_prepare(map, &query, NULL));
        or_die(gw_map_fill(map, (gw_rect){SIDE / 2, SIDE / 2 + prepared, 3, 1}, 1));
        if (field)
            or_die(gw_update_field(map, &field));
        gw_field_free(field);
    }
}

// Weights of 255 in a maze need 64-bit costs. With one thread all the work is the caller's.
static void *search(void *argument) {
    const gw_strategy_info *strategy = argument;
    gw_engine_options options = test_engine_options();
    for (options.threads = 1; options.threads <= 4; options.threads += 3) {
        gw_engine *engine;
        or_die(gw_engine_create(&options, &engine));
        const char *const sources[] = {"rooms:400", "maze:400", "terrain:400"};
        for (size_t i = 0; i < (strategy->builds_fields ? COUNT_OF(sources) : 1); i++) {
            test_board board = board_loaded(engine, sources[i]);
            for (size_t at = 0; i == 1 && at < (size_t)SIDE * SIDE; at++)
                board.weights[at] = board.weights[at] ? 255 : 0;
            or_die(gw_map_edit(board.map, (gw_rect){0, 0, SIDE, SIDE}, board.weights, 0));
            ask_everything(board.map, strategy);
            board_free(&board);
        }
        gw_engine_destroy(engine);
    }
    return NULL;
}

START_TEST(searches_fit_a_small_stack) {
    atomic_store(&uses_real_clock, true);
    expect_to_fit(search, strategy_at(_i));
    atomic_store(&uses_real_clock, false);
}

static void *save_and_load(void *file) {
    gw_map *map, *loaded;
    or_die(gw_map_load(test_engine(), "rooms:400", NULL, &map));
    or_die(gw_map_save(map, file));
    or_die(gw_map_load(test_engine(), file, NULL, &loaded));
    (void)remove(file);
    gw_map_destroy(map);
    gw_map_destroy(loaded);
    return NULL;
}

// In a white GIF each code stands for one more pixel than the last, and its decoder goes one call
// deeper for it. Codes 0 to 3 are colours, 4 clears the table, and the new ones count from 6.
static void *decode_white_gif(void *unused) {
    enum { CODES = 2047, BLOCK = 255 }; // They make 2047 by 1024 pixels.
    static const char head[] = "GIF89a\xFF\x07\x00\x04\x81\0\0\xFF\xFF\xFF\0\0\0\0\0\0\0\0\0"
                               ",\0\0\0\0\xFF\x07\x00\x04\0\x02";
    static uint8_t bits[13 * BLOCK], file[4096];
    size_t count = 0, size = sizeof head - 1;
    for (unsigned i = 0, width = 3; i <= CODES; i++) {
        const unsigned code = i == 0 ? 4 : i == 1 ? 0 : i + 4;
        width += code == 1U << width;
        for (unsigned bit = 0; bit < width; bit++, count++)
            bits[count / 8] |= (uint8_t)((code >> bit & 1) << count % 8);
    }
    memcpy(file, head, size);
    for (size_t at = 0; at * 8 < count; at += BLOCK) {
        file[size++] = (uint8_t)GWI_MIN(BLOCK, (count + 7) / 8 - at);
        memcpy(file + size, bits + at, file[size - 1]);
        size += file[size - 1];
    }
    file[size + 1] = ';';
    gw_grid *grid;
    or_die(gw_grid_decode(test_engine(), file, size + 2, NULL, &grid));
    gw_grid_free(grid);
    return unused;
}

START_TEST(files_fit_a_small_stack) {
    expect_to_fit(save_and_load, "small-stack.png");
    expect_to_fit(save_and_load, "small-stack.map");
    expect_to_fit(decode_white_gif, NULL);
}

Suite *small_stack_suite(void) {
    return make_suite("small-stack", TESTS(files_fit_a_small_stack),
                      TESTS(searches_fit_a_small_stack));
}

// Memory that runs out, and input that never does.
#include "fixtures.h"

#include <sys/stat.h>
#include <unistd.h>
#ifndef _WIN32
#include <sys/wait.h>
#endif

// These tests use the engine from one thread.
static struct {
    size_t calls, failing_call; // From 1. 0: none fails.
    size_t held, peak;
} heap;

static void *allocate(size_t size, void *context) {
    (void)context;
    // The next call fails too, since the heap asks again once it has freed the blocks that it
    // keeps.
    if (++heap.calls - heap.failing_call < 2 && heap.failing_call)
        return NULL;
    heap.held += size;
    heap.peak = heap.held > heap.peak ? heap.held : heap.peak;
    return malloc(size);
}

static void release(void *block, size_t size, void *context) {
    (void)context;
    heap.held -= size;
    free(block);
}

static gw_engine *make_engine(void) {
    gw_engine_options options = gw_default_engine_options();
    options.device = GW_DEVICE_CPU;
    options.allocate = allocate;
    options.release = release;
    gw_engine *engine = NULL;
    heap.failing_call = heap.peak = 0;
    OK(gw_engine_create(&options, &engine));
    return engine;
}

static gw_status load_grid(gw_engine *engine, const char *source) {
    gw_grid *grid = NULL;
    const gw_status status = gw_grid_load(engine, source, NULL, &grid);
    ck_assert((status == GW_OK) == (grid != NULL));
    gw_grid_free(grid);
    return status;
}

static gw_status copy_map(gw_engine *engine, const char *file) {
    gw_map *map = NULL;
    remove(file);
    gw_status status = gw_map_load(engine, "maze:9", NULL, &map);
    if (status == GW_OK)
        status = gw_map_save(map, file);
    gw_map_destroy(map);
    ck_assert((status == GW_OK) == (access(file, F_OK) == 0));
    return status;
}

static gw_status read_queries(gw_engine *engine, const char *file) {
    gw_scenario *scenario = NULL;
    gw_status status = gw_scenario_open(engine, file, 21, 13, &scenario);
    gw_pair pair;
    for (size_t count = 1; count && status == GW_OK;)
        status = gw_scenario_read(scenario, &pair, NULL, NULL, 1, &count);
    gw_scenario_free(scenario);
    return status;
}

#define SEEDS SOURCE_DIR "/tests/maps/fuzz/seeds/"

static const struct {
    gw_status (*work)(gw_engine *engine, const char *name);
    const char *name;
} jobs[] = {{load_grid, "terrain:20"},
            {load_grid, SEEDS "plain.map"},
            {load_grid, PICTURES "dots-pure.png"},
            {load_grid, PICTURES "walls-interlaced.png"},
            {load_grid, PICTURES "walls-rgba16.png"},
            {load_grid, PICTURES "walls-progressive.jpg"},
            {load_grid, PICTURES "walls-alpha.gif"},
            {load_grid, PICTURES "walls-4.bmp"},
            {load_grid, PICTURES "walls-palette.tga"},
            {load_grid, PICTURES "walls-16.ppm"},
            {load_grid, SOURCE_DIR "/tests/cli/reports/unknown.yaml"},
            {load_grid, SOURCE_DIR "/tests/cli/reports/gdal.asc"},
            {load_grid, "long.png"},
            {copy_map, "copy.png"},
            {copy_map, "copy.map"},
            {read_queries, SEEDS "plain.scen"}};

START_TEST(each_allocation_may_fail) {
    if (strcmp(jobs[_i].name, "long.png") == 0) { // Its window must grow.
        gw_grid *grid = load("scatter:800", NULL);
        OK(gw_save_weights(NULL, jobs[_i].name, 800, 800, grid->weights));
        gw_grid_free(grid);
    }
    gw_engine *engine = make_engine();
    heap.calls = 0;
    OK(jobs[_i].work(engine, jobs[_i].name));
    gw_engine_trim(engine);
    const size_t calls = heap.calls;
    const size_t held = heap.held;
    ck_assert_uint_gt(calls, 1);
    for (heap.failing_call = 1; heap.failing_call <= calls + 1; heap.failing_call++) {
        heap.calls = 0;
        const gw_status status = jobs[_i].work(engine, jobs[_i].name);
        if (heap.calls >= heap.failing_call)
            expect_failure(status, GW_OUT_OF_MEMORY, "memory");
        else
            OK(status);
        gw_engine_trim(engine);
        ck_assert_uint_eq(heap.held, held);
    }
    gw_engine_destroy(engine);
    ck_assert_uint_eq(heap.held, 0);
}
END_TEST

static const bytes empty_claims[] = {
    BYTES("P5 16385 16385 255\n"), BYTES("P6 16384 16384 255\n"), BYTES("GIF89a\0\x40\0\x40\0\0\0"),
    BYTES("\0\0\x0A\0\0\0\0\0\0\0\0\0\0\x40\0\x40\x20\0\xFF\0\0\0\0"),
    BYTES("type octile\nheight 16385\nwidth 16384\nmap\n")};

START_TEST(a_claimed_size_takes_no_memory) {
    write_file("claim", empty_claims[_i]);
    gw_engine *engine = make_engine();
    ck_assert_int_ne(load_grid(engine, "claim"), GW_OK);
    ck_assert_uint_lt(heap.peak, 1 << 20);
    gw_engine_destroy(engine);
}
END_TEST

#ifndef _WIN32 // It has no fork().
static const struct {
    gw_status (*work)(gw_engine *engine, const char *name);
    const char *start, *repeated, *phrase;
} endless[] = {{load_grid, "", "y\n", "not a Moving AI map"},
               {load_grid, "type octile\n", "\n", "blank lines"},
               {load_grid, "height 1\nwidth 1\nmap\n", ".", "row is too long"},
               {load_grid, "height 1\nwidth 1\nmap\n", ".\n", "more rows"},
               {load_grid, "P2 #", "y", "comments"},
               {load_grid, "P1 1 1 ", "1", "holds more"},
               {load_grid, "\xFF\xD8\xFF", "\xFF", "too long for its pixels"},
               {read_queries, "", "y\n", "no query in the first 100"},
               {read_queries, "", "y", "longer than 64 MiB"},
               {read_queries, "1 2 3 4\n", "# y\n", "hold no query"}};

// Ends when the reader closes the pipe.
static _Noreturn void pour(const char *pipe, const char *start, const char *repeated) {
    char block[4096];
    for (size_t i = 0; i < sizeof block; i++)
        block[i] = repeated[i % strlen(repeated)];
    FILE *stream = fopen(pipe, "w");
    if (stream && fputs(start, stream) >= 0)
        while (fwrite(block, sizeof block, 1, stream))
            continue;
    _exit(0);
}

START_TEST(endless_input_is_refused) {
    remove("pipe");
    ck_assert_int_eq(mkfifo("pipe", 0600), 0);
    const pid_t writer = fork();
    if (writer == 0)
        pour("pipe", endless[_i].start, endless[_i].repeated);
    ck_assert_int_gt(writer, 0);
    ck_assert_int_ne(endless[_i].work(NULL, "pipe"), GW_OK);
    ck_assert_msg(strstr(gw_error_message(), endless[_i].phrase), "%s", gw_error_message());
    ck_assert_int_eq(waitpid(writer, NULL, 0), writer);
}
END_TEST
#endif

void add_fault_tests(TCase *tests) {
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, COUNT(jobs));
    tcase_add_loop_test(tests, a_claimed_size_takes_no_memory, 0, COUNT(empty_claims));
#ifndef _WIN32
    tcase_add_loop_test(tests, endless_input_is_refused, 0, COUNT(endless));
#endif
}

#include "bench/suites/cliffs.h"

#include "bench/cliffs/updates.h"
#include "bench/cliffs/works.h"
#include "bench/game/world.h"
#include "bench/memory.h"
#include "bench/peers/heap_astar.h"

#include <math.h>
#include <stdlib.h>

enum { USUAL_SIDE = 2048, SMALLEST_SIDE = 16, LARGEST_BATCH = 65536 };

// ---- The works and the cases

typedef enum engine_kind { ANY_DEVICE, ALL_THREADS, ONE_THREAD, ENGINE_COUNT } engine_kind;

typedef enum work_id {
    BATCH,
    FIELD,
    GPU_FIELD,
    UPDATE,
    PATH,
    TENSOR,
    PREPARE,
    SHORT,
    COLD,
    COLD_CPU,
    WORKS
} work_id;

static const struct work {
    const char *name, *measure;
    void (*time)(const task *job, row *line);
    engine_kind engine;
    const char *plain; // The case that the others are compared with.
} works[WORKS] = {
    [BATCH] = {"batch", "prepared batch", time_prepared_batch, ANY_DEVICE, "bytes"},
    [FIELD] = {"field", "field", time_warm_field, ONE_THREAD, "bytes"},
    [GPU_FIELD] = {"field-gpu", "field", time_warm_field, ANY_DEVICE, "bytes"},
    [UPDATE] = {"update", "updating a field", time_updates, ONE_THREAD, "bytes"},
    [PATH] = {"path", "prepared path", time_prepared_paths, ONE_THREAD, "bytes"},
    [TENSOR] = {"tensor", "field between tensors", time_tensor_field, ANY_DEVICE, "bytes"},
    [PREPARE] = {"prepare", "preparing", time_preparation, ALL_THREADS, "half-size"},
    [SHORT] = {"short", "short path on a new map", time_short_path, ONE_THREAD, "real-tiny"},
    [COLD] = {"cold", "long path on a new map", time_cold_path, ANY_DEVICE, "bytes"},
    [COLD_CPU] = {"cold-cpu", "long path on a new map", time_cold_path, ALL_THREADS, "bytes"},
};

#define IN(work) (1U << (work))
#define BULK (IN(BATCH) | IN(FIELD) | IN(UPDATE))

typedef struct named_recipe {
    const char *name;
    unsigned usual; // The works in which it runs unless --row says otherwise.
    recipe how;
} named_recipe;

static const gw_cost one_fraction = {8, 7.37F};

// A plain case comes before those that are compared with it.
static const named_recipe recipes[] = {
    {"bytes", BULK | IN(PATH) | IN(TENSOR) | IN(COLD) | IN(COLD_CPU), {.kind = SMOOTH_BYTES}},
    {"half-size", IN(PREPARE), {.shrink = 1}},
    {"real-tiny", IN(SHORT), {SMOOTH_REAL, .shrink = 6}},
    {"real-small", IN(SHORT), {SMOOTH_REAL, .shrink = 3}},
    {"table", BULK, {.rules = {.costs = &one_fraction, .cost_count = 1}}},
    {"mean-step", BULK, {.rules.flags = GW_MEAN_STEP}},
    {"hexes", BULK, {.rules.moves = GW_MOVES_HEX_ODD_ROWS}},
    {"wrap", BULK, {.rules.wrap = GW_WRAP_X}},
    {"links", BULK, {.links = 64}},
    {"within", IN(BATCH) | IN(PATH), {.rules.within = 10}},
    {"smoothed", IN(BATCH), {.rules.flags = GW_SMOOTH}},
    {"any-angle", BULK | IN(PATH) | IN(TENSOR), {.rules.flags = GW_ANY_ANGLE | GW_SMOOTH}},
    {"occupied", IN(PATH), {.occupied = 20}},
    {"one-way", IN(PREPARE), {.shrink = 1, .one_way_share = 0.66}},
    {"ramp", IN(PREPARE), {.shrink = 1, .rules.moves = GW_MOVES_FOUR, .ramp_share = 0.33}},
    {"real", BULK | IN(PATH) | IN(SHORT), {.kind = SMOOTH_REAL}},
    {"step-costs",
     BULK | IN(GPU_FIELD) | IN(PATH),
     {SMOOTH_REAL, .metres = 20000, .plain = "real"}},
    {"steep", IN(FIELD) | IN(GPU_FIELD), {SMOOTH_REAL, .metres = 1000, .plain = "real"}},
    {"one-source", IN(TENSOR), {SMOOTH_REAL, .rules.flags = GW_MEAN_STEP}},
    {"sources",
     IN(TENSOR) | IN(UPDATE),
     {SMOOTH_REAL, .rules.flags = GW_MEAN_STEP, .sources = 1000}},
    {"roads", BULK, {.kind = ROADS}},
    {"lognormal", BULK, {.kind = LOGNORMAL}},
    {"noise", BULK, {.kind = NOISY_BYTES}},
    {"walls", BULK, {.kind = MANY_WALLS}},
    {"caves", BULK, {.kind = CAVES}},
    {"maze", BULK | IN(COLD) | IN(COLD_CPU), {.kind = MAZE}},
    {"wide-maze", BULK, {.kind = WIDE_MAZE}},
};

typedef struct suite_case {
    row_text name;
    unsigned usual, chosen;
    ground on;
    size_t plain[WORKS]; // The place of its plain case in each work.
    row rows[WORKS];
} suite_case;

typedef struct case_list {
    suite_case *items;
    size_t count;
} case_list;

// Each work's plain case is found by its name. Where that is not listed yet, it is this case.
static suite_case *add_case(case_list *cases, const char *name, unsigned usual, recipe how) {
    cases->items = grow_array(cases->items, cases->count, sizeof *cases->items);
    suite_case *added = &cases->items[cases->count++];
    *added = (suite_case){.usual = usual, .on.how = how};
    set_text(added->name, "%s", name);
    for (size_t work = 0; work < WORKS; work++)
        while (added->plain[work] + 1 < cases->count &&
               !same_text(cases->items[added->plain[work]].name,
                          how.plain ? how.plain : works[work].plain))
            added->plain[work]++;
    return added;
}

// A single path on a map of real weights is compared with the same map rounded to bytes.
static void add_own_map(const bench *run, case_list *cases, const test_map *map) {
    gw_grid *grid = load_grid(run, map->source);
    const bool real = grid->real_weights;
    gw_grid_free(grid);
    row_text name;
    set_text(name, "%s as bytes", map->name);
    if (real)
        add_case(cases, name, 0, (recipe){.source = map->source, .rounded = true});
    suite_case *added =
        add_case(cases, map->name, BULK | IN(PATH), (recipe){.source = map->source});
    if (real)
        added->plain[PATH] = cases->count - 2;
}

// ---- Choosing the rows

// A word of --row is a work, a case, or WORK/CASE. Returns whether it names any row.
static bool choose_rows(case_list *cases, const char *word) {
    bool found = false;
    for (suite_case *one = cases->items; one < cases->items + cases->count; one++)
        for (size_t work = 0; work < WORKS; work++) {
            row_text both;
            set_text(both, "%s/%s", works[work].name, one->name);
            const bool possible = work == PATH || !one->on.how.occupied;
            if ((possible && same_text(word, both)) ||
                (one->usual & IN(work) &&
                 (same_text(word, works[work].name) || same_text(word, one->name)))) {
                one->chosen |= IN(work);
                found = true;
            }
        }
    return found;
}

static int choose_all_rows(const bench *run, case_list *cases) {
    const name_list *words = &run->asked->rows;
    for (size_t i = 0; i < words->count; i++)
        if (!choose_rows(cases, words->items[i]))
            return fail(EXIT_BAD_INPUT, "unknown row '%s' (bench/README.md lists them)",
                        words->items[i]);
    for (size_t i = cases->count; i-- > 0;) {
        suite_case *one = &cases->items[i];
        one->chosen |= words->count ? 0 : one->usual;
        if (run->info.no_gpu_reason && one->chosen & IN(COLD)) // The two would be the same.
            one->chosen &= ~IN(COLD_CPU);
        for (size_t work = 0; work < WORKS; work++)
            cases->items[one->plain[work]].chosen |= one->chosen & IN(work) & ~IN(UPDATE);
    }
    return EXIT_OK;
}

static void build_chosen(const bench *run, const case_list *cases, int side) {
    ground **grounds = (ground **)allocate(cases->count, sizeof *grounds);
    size_t count = 0;
    for (suite_case *one = cases->items; one < cases->items + cases->count; one++) {
        if (!one->chosen)
            continue;
        one->on.side = (int)fmax(side >> one->on.how.shrink, SMALLEST_SIDE);
        if (one->chosen & (IN(BATCH) | IN(PATH) | IN(PREPARE)))
            one->on.pair_count = run->asked->queries ? run->asked->queries : LARGEST_BATCH;
        grounds[count++] = &one->on;
    }
    build_grounds(run, grounds, count);
    free((void *)grounds);
}

// ---- Measuring

// Times the textbook's A* on the same query as a long path, and returns its row, if it has one.
static const row *time_textbook(bench *run, const suite_case *one, const row *like) {
    const ground *on = &one->on;
    test_map input = {.seed = like->seed,
                      .grid = &(gw_grid){.width = on->side, .height = on->side},
                      .reference =
                          reference_map_make(on->bytes, on->side, on->side, GW_MOVES_NO_CORNERS, 1),
                      .queries = single_query(on->far, on->query.goal)};
    input.queries.costs[0] = on->field[index_of(&on->rules, on->far)];
    set_text(input.name, "%s", one->name);
    run_peer(&(engine_map){.run = run, .input = &input}, &heap_astar_peer, like->measure);
    reference_map_free(&input.reference);
    free_queries(&input.queries);
    return find_row(&run->rows, like, HEAP_ASTAR);
}

static double time_of_one_query(const row *line) {
    return !is_ok(line)           ? (double)NAN
           : line->per_second > 0 ? 1000 / line->per_second
                                  : line->median_ms;
}

static void measure_case(bench *run, gw_engine *engine, const case_list *cases, suite_case *one,
                         work_id work) {
    const char *where = works[work].engine == ONE_THREAD ? "one core"
                        : works[work].engine == ALL_THREADS || run->info.no_gpu_reason
                            ? "all threads"
                            : "GPU";
    row_text measure;
    set_text(measure, "%s, %s", works[work].measure, where);
    const plain_map *map = &one->on.plain;
    test_map named = {.grid = &(gw_grid){.width = map->width, .height = map->height},
                      .seed = one->on.how.source ? (double)NAN : (double)first_seed(run->asked)};
    set_text(named.name, "%s", one->name);
    row *line = &one->rows[work];
    *line = begin_row(run, &named, measure, AUTOMATIC);
    line->queries = 1;
    if (works[work].engine == ONE_THREAD)
        line->threads = 1;

    const row *plain = &cases->items[one->plain[work]].rows[work];
    if (one->on.how.kind == MAZE && works[work].time == time_cold_path)
        plain = time_textbook(run, one, line);
    works[work].time(&(task){run, engine, &one->on}, line);
    if (plain && work != UPDATE)
        line->over_plain = time_of_one_query(line) / time_of_one_query(plain);
    if (plain && plain != line && line->host_bytes > 0 && !*line->note)
        set_text(line->note, "%.2f× the memory", line->host_bytes / plain->host_bytes);
    record_row(run, line);
    gw_engine_trim(engine);
}

static void measure_all(bench *run, const case_list *cases) {
    gw_engine *engines[ENGINE_COUNT] = {[ANY_DEVICE] = run->engine};
    gw_engine_options options = run->asked->shared.engine;
    options.device = GW_DEVICE_CPU;
    require(gw_engine_create(&options, &engines[ALL_THREADS]));
    options.threads = 1;
    require(gw_engine_create(&options, &engines[ONE_THREAD]));
    for (work_id work = 0; work < WORKS; work++)
        for (size_t i = 0; i < cases->count; i++) {
            suite_case *one = &cases->items[i];
            run->suite_share = (work + (double)i / (double)cases->count) / WORKS;
            if (one->chosen && !one->on.field)
                say_skipped(run, one->name, "it is all wall");
            else if (one->chosen & IN(work))
                measure_case(run, engines[works[work].engine], cases, one, work);
        }
    gw_engine_destroy(engines[ALL_THREADS]);
    gw_engine_destroy(engines[ONE_THREAD]);
}

int run_cliffs(bench *run) {
    if (!is_wanted(run, AUTOMATIC))
        return EXIT_OK;
    const number_list *sizes = &run->asked->sizes;
    const int side = sizes->count ? (int)sizes->items[sizes->count - 1] : USUAL_SIDE;
    test_map_list own_maps = list_maps(run->asked, &(usual_maps){.sizes = {side}});
    case_list cases = {0};
    for (size_t i = 0; i < COUNT_OF(recipes); i++)
        add_case(&cases, recipes[i].name, recipes[i].usual, recipes[i].how);
    for (size_t i = 0; i < own_maps.count; i++)
        add_own_map(run, &cases, &own_maps.items[i]);

    const int code = choose_all_rows(run, &cases);
    if (code == EXIT_OK) {
        build_chosen(run, &cases, side);
        measure_all(run, &cases);
    }
    for (size_t i = 0; i < cases.count; i++)
        free_ground(&cases.items[i].on);
    free(cases.items);
    free_test_maps(&own_maps);
    return code;
}

#include "bench/cliffs/works.h"

#include "bench/memory.h"
#include "bench/timing.h"
#include "bench/verifier.h"
#include "common/progress.h"

#ifdef BENCH_MICRO
#include "bench/micro/device_memory.h"
#endif

#include <math.h>
#include <stdlib.h>

enum { SMALLEST_BATCH = 64, FULL_BATCH_MS = 150, PAIRS_AFTER_PREPARING = 16, DRAWS = 100 };

// What the runs of one row share.
typedef struct runs {
    const task *job;
    gw_map *map;
    size_t count; // Of the pairs in use.
    gw_batch *batch;
    gw_field *field;
    gw_path **free_paths; // Where cells are to be occupied: each pair's path without them.
    gw_point start;
} runs;

static size_t least_of(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool open_map(runs *state, row *line) {
    const double start = now_ms();
    const gw_status status = create_map(state->job->on, state->job->engine, &state->map);
    line->upload_ms = now_ms() - start;
    return succeeded(line, status);
}

static bool open_prepared_map(runs *state, row *line) {
    if (!open_map(state, line))
        return false;
    const gw_query query = query_for(state->job->on, (gw_pair){0});
    size_t bytes = 0;
    const double start = now_ms();
    const gw_status status = gw_map_prepare(state->map, &query, &bytes);
    line->prepare_ms = now_ms() - start;
    line->index_bytes = (double)bytes;
    return succeeded(line, status);
}

static void close_map(runs *state) {
    gw_batch_free(state->batch);
    gw_field_free(state->field);
    gw_map_destroy(state->map);
    *state = (runs){.job = state->job, .start = state->start};
}

static void time_runs(runs *state, row *line, trial *work) {
    time_trials(state->job->run, line, state->job->run->asked->limit_ms, work, state);
}

static void note_sample(const runs *state, row *line) {
    const ground *on = state->job->on;
    const size_t solved = least_of(on->solved, (state->count + on->stride - 1) / on->stride);
    if (solved < state->count && !*line->note)
        set_text(line->note, "all walked, %zu solved by the reference", solved);
}

// ---- Batches

static double ask_batch(runs *state, row *line) {
    gw_query query = query_for(state->job->on, (gw_pair){0});
    query.flags |= GW_WAYPOINTS;
    const double start = now_ms();
    const gw_status status =
        gw_find_paths(state->map, &query, state->job->on->pairs.pairs, state->count, &state->batch);
    const double ms = now_ms() - start;
    succeeded(line, status);
    return ms;
}

static double try_batch(void *context, row *line, bool first) {
    runs *state = context;
    const double ms = ask_batch(state, line);
    if (!state->batch)
        return ms;
    if (state->batch->count != state->count || !state->batch->offsets)
        add_mismatch(line, (gw_pair){0}, "the batch has lost queries or waypoints");
    else if (first)
        check_ground_batch(state->job->on, line, state->batch, state->job->run->info.threads);
    else
        for (size_t i = 0; i < state->count; i++)
            check_ground_cost(state->job->on, line, i, state->batch->outcomes[i],
                              state->batch->costs[i]);
    note_report(line, state->batch->report);
    return ms;
}

// A batch gets a second try, since its first may also allocate memory.
static bool is_quick(runs *state, row *line) {
    for (int tries = 0; tries < 2; tries++)
        if (ask_batch(state, line) < FULL_BATCH_MS)
            return true;
    return false;
}

void time_prepared_batch(const task *job, row *line) {
    const size_t most = job->on->pairs.count;
    runs state = {job, .count = least_of(SMALLEST_BATCH, most)};
    if (open_prepared_map(&state, line)) {
        while (state.count < most && is_ok(line) && is_quick(&state, line))
            state.count = least_of(4 * state.count, most);
        line->queries = (double)state.count;
        time_runs(&state, line, try_batch);
        line->per_second = 1000 * line->queries / line->median_ms;
        note_sample(&state, line);
    }
    close_map(&state);
}

// ---- Single paths

static bool touches(const gw_path *path, gw_point cell) {
    for (size_t i = 0; i < path->cell_count; i++)
        if (abs(path->cells[i].x - cell.x) <= 1 && abs(path->cells[i].y - cell.y) <= 1)
            return true;
    return false;
}

// Draws cells that leave one optimal path free, so that the right cost is known to stay the same.
// On a tiny map it may find fewer than the recipe asks for.
static size_t draw_occupied(ground *on, const gw_path *free_path, gw_point *cells) {
    size_t count = 0;
    for (int i = 0; i < DRAWS && count < on->how.occupied; i++) {
        cells[count] = draw_cell(on);
        count += !touches(free_path, cells[count]);
    }
    return count;
}

static double try_paths(void *context, row *line, bool first) {
    runs *state = context;
    ground *on = state->job->on;
    gw_point *occupied = allocate(on->how.occupied, sizeof *occupied);
    double ms = 0, expanded = 0;
    for (size_t i = 0; i < state->count && is_ok(line); i++) {
        gw_query query = query_for(on, on->pairs.pairs[i]);
        query.occupied = occupied;
        query.occupied_count =
            state->free_paths ? draw_occupied(on, state->free_paths[i], occupied) : 0;
        gw_path *path;
        const double start = now_ms();
        const gw_status status = gw_find_path(state->map, &query, &path);
        ms += now_ms() - start;
        if (!succeeded(line, status))
            break;
        // A walk evicts the engine's data from the caches, so a timed run repeats it only if the
        // query has changed.
        if (first || state->free_paths)
            check_ground_path(on, line, &query, on->pairs.costs[i], path);
        else
            check_ground_cost(on, line, i, path->outcome, path->cost);
        note_report(line, path->report);
        expanded += line->expanded;
        gw_path_free(path);
    }
    line->expanded = round(expanded / (double)state->count);
    free(occupied);
    return ms;
}

// Notes what long paths at any angle cost, over what the field says that they should.
static void compare_with_field(runs *state, row *line) {
    enum { PATHS = 16, SHORTEST = 100 };
    const ground *on = state->job->on;
    gw_query query = query_for(on, on->pairs.pairs[0]);
    double total = 0, worst = 0;
    size_t count = 0;
    succeeded(line, gw_build_field(state->map, &query, &state->field));
    for (size_t i = 0; i < on->pairs.count && count < PATHS && is_ok(line); i++) {
        gw_path *path = NULL;
        query.start = on->pairs.pairs[i].goal;
        if (distance_between(&on->rules, query.start, query.goal) < SHORTEST ||
            !succeeded(line, gw_find_path(state->map, &query, &path)))
            continue;
        check_ground_path(on, line, &query, NAN, path);
        const double ratio = path->cost / state->field->costs[index_of(&on->rules, query.start)];
        total += ratio;
        worst = fmax(worst, ratio);
        count++;
        gw_path_free(path);
    }
    if (count && is_ok(line))
        set_text(line->note, "%zu long paths cost %.4f of the field's, and %.4f at worst", count,
                 total / (double)count, worst);
}

void time_prepared_paths(const task *job, row *line) {
    const ground *on = job->on;
    runs state = {job, .count = least_of(on->solved * on->stride, on->pairs.count)};
    line->queries = (double)state.count;
    if (on->how.occupied)
        state.free_paths = (gw_path **)allocate(state.count, sizeof *state.free_paths);
    open_prepared_map(&state, line);
    for (size_t i = 0; state.free_paths && i < state.count && is_ok(line); i++) {
        const gw_query query = query_for(on, on->pairs.pairs[i]);
        succeeded(line, gw_find_path(state.map, &query, &state.free_paths[i]));
    }
    if (is_ok(line))
        time_runs(&state, line, try_paths);
    divide_by_queries(line);
    if ((on->query.flags & GW_ANY_ANGLE) && state.count && is_ok(line))
        compare_with_field(&state, line);
    note_sample(&state, line);
    for (size_t i = 0; state.free_paths && i < state.count; i++)
        gw_path_free(state.free_paths[i]);
    free((void *)state.free_paths);
    close_map(&state);
}

static double try_new_map(void *context, row *line, bool first) {
    (void)first;
    runs *state = context;
    const ground *on = state->job->on;
    gw_query query = on->query;
    query.start = state->start;
    gw_path *path = NULL;
    const double start = now_ms();
    if (open_map(state, line))
        succeeded(line, gw_find_path(state->map, &query, &path));
    const double ms = now_ms() - start;
    if (path) {
        check_ground_path(on, line, &query, on->field[index_of(&on->rules, query.start)], path);
        note_report(line, path->report);
    }
    gw_path_free(path);
    close_map(state);
    return ms;
}

void time_short_path(const task *job, row *line) {
    time_runs(&(runs){job, .start = job->on->near}, line, try_new_map);
}

void time_cold_path(const task *job, row *line) {
    time_runs(&(runs){job, .start = job->on->far}, line, try_new_map);
}

// ---- Preparing

static double host_bytes_of(gw_engine *engine) {
    gw_engine_info info = gw_default_engine_info();
    gw_engine_trim(engine);
    return gw_engine_get_info(engine, &info) == GW_OK ? (double)info.host_bytes : (double)NAN;
}

static double try_preparing(void *context, row *line, bool first) {
    runs *state = context;
    const double before = host_bytes_of(state->job->engine);
    if (open_prepared_map(state, line) && first) {
        line->host_bytes = host_bytes_of(state->job->engine) - before;
        state->count = least_of(PAIRS_AFTER_PREPARING, state->job->on->pairs.count);
        try_batch(state, line, true);
    }
    close_map(state);
    return line->prepare_ms;
}

void time_preparation(const task *job, row *line) {
    time_runs(&(runs){.job = job}, line, try_preparing);
}

// ---- Fields

static double try_field(void *context, row *line, bool first) {
    runs *state = context;
    gw_query query = state->job->on->query;
    query.flags |= GW_FLOAT_COSTS;
    const double start = now_ms();
    const gw_status status = gw_build_field(state->map, &query, &state->field);
    const double ms = now_ms() - start;
    if (!succeeded(line, status))
        return ms;
    note_report(line, state->field->report);
    if (first)
        check_ground_field(state->job->on, line, state->field->float_costs,
                           state->field->directions, state->job->run->info.threads);
    return ms;
}

void time_warm_field(const task *job, row *line) {
    runs state = {.job = job};
    if (open_map(&state, line))
        time_runs(&state, line, try_field);
    close_map(&state);
}

// An array in host memory, and its copy on the GPU if there is one.
typedef struct tensor {
    void *host, *device;
    size_t bytes;
} tensor;

enum { WEIGHTS, COSTS, DIRECTIONS, TENSOR_COUNT };

typedef struct tensor_runs {
    const task *job;
    gw_stack stack;
    tensor arrays[TENSOR_COUNT];
} tensor_runs;

static void *in_use(const tensor *array) {
    return array->device ? array->device : array->host;
}

#ifdef BENCH_MICRO
static void require_cuda(bool worked) {
    if (!worked)
        exit(fail(EXIT_NO_RESOURCES, "CUDA could not copy an array"));
}

static void move_to_device(tensor_runs *state) {
    const int gpu = state->job->run->info.gpu_index;
    for (tensor *array = state->arrays; gpu >= 0 && array < state->arrays + TENSOR_COUNT; array++) {
        array->device = copy_to_device(gpu, array->host, array->bytes);
        require_cuda(array->device);
        state->stack.flags |=
            GW_STACK_FIELDS_ON_DEVICE | (state->stack.map ? 0 : GW_STACK_ON_DEVICE);
    }
}

static void fetch(const tensor *array) {
    require_cuda(!array->device || copy_from_device(array->host, array->device, array->bytes));
}

static void release(const tensor *array) {
    if (array->device)
        free_on_device(array->device);
}
#else // Without CUDA's runtime the arrays stay on the host.
#define move_to_device(state) (void)0
#define fetch(array) (void)0
#define release(array) (void)0
#endif

static double try_tensor(void *context, row *line, bool first) {
    const tensor_runs *state = context;
    const ground *on = state->job->on;
    const gw_query rules = query_for(on, (gw_pair){0});
    const size_t goals = on->query.goal_count;
    const char *strategy = NULL;
    const double start = now_ms();
    const gw_status status = gw_stack_fields(
        &state->stack, &rules, goals ? on->goals : &on->query.goal, goals ? goals : 1, 1,
        in_use(&state->arrays[COSTS]), in_use(&state->arrays[DIRECTIONS]), &strategy);
    const double ms = now_ms() - start;
    if (!succeeded(line, status) || !first)
        return ms;
    set_text(line->answered_by, "%s", strategy ? strategy : "");
    fetch(&state->arrays[COSTS]);
    fetch(&state->arrays[DIRECTIONS]);
    check_ground_field(on, line, state->arrays[COSTS].host, state->arrays[DIRECTIONS].host,
                       state->job->run->info.threads);
    return ms;
}

void time_tensor_field(const task *job, row *line) {
    const ground *on = job->on;
    const size_t cells = (size_t)on->rules.cells;
    tensor_runs state = {
        job,
        gw_default_stack(),
        {[WEIGHTS] = {on->bytes ? (void *)on->bytes : on->plain.weights,
                      .bytes = on->bytes ? cells : cells * sizeof(float)},
         [COSTS] = {allocate(cells, sizeof(float)), .bytes = cells * sizeof(float)},
         [DIRECTIONS] = {allocate(cells, 1), .bytes = cells}}};
    gw_stack *stack = &state.stack;
    if (on->plain.edge_count || on->plain.step_costs) // Plain weights cannot carry those.
        succeeded(line, create_map(on, job->engine, &stack->map));
    else
        stack->flags = on->bytes ? 0 : GW_STACK_REAL;
    move_to_device(&state);
    stack->engine = job->engine;
    stack->weights = in_use(&state.arrays[WEIGHTS]);
    stack->width = on->plain.width;
    stack->height = on->plain.height;
    if (is_ok(line))
        time_trials(job->run, line, job->run->asked->limit_ms, try_tensor, &state);
    if (!state.arrays[COSTS].device && !*line->note)
        set_text(line->note, "the arrays are in host memory");
    for (size_t i = 0; i < TENSOR_COUNT; i++)
        release(&state.arrays[i]);
    free(state.arrays[COSTS].host);
    free(state.arrays[DIRECTIONS].host);
    gw_map_destroy(stack->map);
}

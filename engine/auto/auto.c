#include "auto.h"

#include "background.h"
#include "contention.h"
#include "engine/core/engine_state.h"
#include "engine/map/layer_cache.h"
#include "engine/search/workload.h"

#include <math.h>

// Work that the CPU does in this many microseconds never waits for a GPU, which may be busy.
static const double QUICK_US = 40;

// To ask for more prices would take as long as another strategy could save on work this small.
static const double TRIVIAL_US = 2;

// Pricing takes a good part of the time of a path that is this quick. So the choice for one stands
// for the next few of its size, unless they prove slower, or some index would make them quicker
// still.
static const double HABITUAL_US = 10;
enum { HABIT_USES = 15 };

// A strategy that was once slow is slowly forgiven, so that one bad run does not bar it for good.
static const float FORGIVEN = 0.01F;

// Prices are guesses, so a strategy that has never been timed on such work bids this share of its
// price. Any that comes near to the best then gets one try.
static const double UNTRIED_SHARE = 0.5;

// A try that fails is felt on work that takes this long.
static const double LONG_WAIT_US = 20e3;

// A query waits for an index that takes no more than this, in microseconds, or about as long as the
// query itself would. Any other is built in the background.
static const double BRIEF_BUILD_US = 1000;

// Chance seldom delays work by this long, so a longer time is believed as readily as a shorter one.
static const double BELIEVED_MS = 100;

// Beside a GPU, a map of this many cells is left to it.
enum { FEWEST_CELLS_FOR_GPU = 1 << 18 };

// ---- Experience, which is kept with a layer as an index that survives edits

enum { MOST_PRICED = GWI_MOST_BUILT_IN, WORK_CLASSES = 64 };

// What "auto" has learnt about one layer. Threads may lose each other's updates, which is harmless.
typedef struct experience {
    // log2 of time over price, by kind and size of work, and by index in the strategy table. It is
    // 0 until a time is seen.
    _Atomic float errors[WORK_CLASSES][MOST_PRICED];
    // The microseconds that each strategy's next index would have saved. An edit starts the count
    // again, but for an index that would have survived it.
    _Atomic float savings[MOST_PRICED], lasting_savings[MOST_PRICED];
    // By kind and size of work: a choice that stands, as its index plus MOST_PRICED for each use
    // that it has left. An edit ends it.
    atomic_uint habits[WORK_CLASSES];
    _Atomic float habit_prices[WORK_CLASSES];
} experience;

static gw_status begin_experience(gwi_layer *layer, void *context, void **index) {
    (void)context;
    *index = gwi_alloc_zeroed(layer->engine->allocator, 1, sizeof(experience));
    return *index ? GW_OK : GW_OUT_OF_MEMORY;
}

static void free_experience(gw_engine *engine, void *index) {
    (void)engine;
    gwi_free(index);
}

static void forget_savings(gwi_layer *layer, void *index, const gwi_rects *changed) {
    (void)changed;
    experience *learnt = index;
    for (size_t i = 0; i < layer->engine->built_in_count; i++)
        gwi_store_relaxed(&learnt->savings[i], 0);
    for (size_t work = 0; work < WORK_CLASSES; work++)
        gwi_store_relaxed(&learnt->habits[work], 0);
}

static void *copy_experience(gwi_layer *clone, void *index) {
    experience *from = index, *to = gwi_alloc_zeroed(clone->engine->allocator, 1, sizeof *to);
    for (size_t work = 0; to && work < WORK_CLASSES; work++)
        for (size_t i = 0; i < MOST_PRICED; i++)
            gwi_store_relaxed(&to->errors[work][i], gwi_load_relaxed(&from->errors[work][i]));
    for (size_t i = 0; to && i < MOST_PRICED; i++)
        gwi_store_relaxed(&to->savings[i], gwi_load_relaxed(&from->savings[i]));
    for (size_t i = 0; to && i < MOST_PRICED; i++)
        gwi_store_relaxed(&to->lasting_savings[i], gwi_load_relaxed(&from->lasting_savings[i]));
    return to;
}

static const gwi_index_kind experience_kind = {begin_experience, free_experience, forget_savings,
                                               copy_experience};

// ---- Choosing

// One strategy's price for some work.
typedef struct offer {
    const gwi_strategy *strategy;
    size_t index; // In the strategy table.
    gwi_price price;
    double now, prepared; // Corrected by experience.
    double hoped;         // As `now`, but lower if the strategy is untried.
} offer;

// The kinds of work are floods, single paths, batches, and single paths in a maze.
static size_t class_of(const gwi_workload *workload) {
    const size_t sizes = WORK_CLASSES / 4;
    const size_t kind = workload->flood               ? 0
                        : workload->count > 1         ? 2
                        : gwi_is_local_maze(workload) ? 3
                                                      : 1;
    const double size = kind == 2 ? (double)workload->count : workload->distance;
    return kind * sizes + GWI_MIN((size_t)ilogb(size + 1), sizes - 1);
}

static void add_load(offer *bid, gwi_gpu_load load) {
    bid->now = bid->now * load.slowdown + load.delay_us;
    bid->prepared = bid->prepared * load.slowdown + load.delay_us;
    bid->hoped = bid->hoped * load.slowdown + load.delay_us;
}

static bool has_gpu(const gwi_choice *choice, const gw_engine *engine) {
    return engine->device && !choice->fallback[0];
}

// It tests the features first, since gwi_fits() would spend time on wording a refusal.
bool gwi_may_choose(const gwi_choice *choice, const gwi_setup *setup,
                    const gwi_strategy *strategy) {
    if ((strategy->info.needs_gpu || (strategy->info.uses_index && !strategy->uses_landmarks)) &&
        setup->layer && gwi_is_excerpt(setup->layer))
        return false;
    return strategy->price && !(setup->needs & ~strategy->serves) &&
           (!strategy->info.needs_gpu || has_gpu(choice, setup->engine)) &&
           !(choice->without_index && strategy->info.uses_index && !strategy->uses_landmarks) &&
           gwi_fits(setup, strategy) == GW_OK;
}

static size_t collect_offers(const gwi_choice *choice, const gwi_setup *setup,
                             const gwi_workload *workload, const _Atomic float *errors,
                             offer *offers) {
    gw_engine *engine = setup->engine;
    const bool gpu_only = workload->for_device && has_gpu(choice, engine);
    size_t count = 0;
    bool quick = false;
    for (size_t index = 0; index < engine->built_in_count; index++) {
        const gwi_strategy *strategy = engine->built_in[index];
        if ((strategy->info.needs_gpu ? quick : gpu_only) ||
            (workload->flood && !strategy->info.builds_fields) ||
            !gwi_may_choose(choice, setup, strategy))
            continue;
        const gwi_price price = strategy->price(strategy, workload);
        if (price.unsuited)
            continue;
        const float error = gwi_load_relaxed(&errors[index]);
        const double correction = exp2f(error);
        offers[count] =
            (offer){strategy,
                    index,
                    price,
                    .now = price.run * correction + price.build,
                    .prepared = price.prepared * correction,
                    .hoped = price.run * (error == 0 ? UNTRIED_SHARE : correction) + price.build};
        if (strategy->info.needs_gpu)
            add_load(&offers[count], gwi_current_load(engine));
        quick = quick || (!strategy->info.needs_gpu && offers[count].now <= QUICK_US);
        if (offers[count++].now <= TRIVIAL_US && price.run <= TRIVIAL_US)
            break;
    }
    return count;
}

// Work that has taken one strategy far longer than its price is probably hard for the others too.
// Where a try would be a long wait, the bids of those that are untried are raised by the square
// root of that ratio.
static void temper_hopes(offer *offers, size_t count, const _Atomic float *errors) {
    const offer *known = NULL;
    for (const offer *bid = offers; bid < offers + count; bid++)
        if (gwi_load_relaxed(&errors[bid->index]) != 0 && (!known || bid->now < known->now))
            known = bid;
    if (!known || known->now < LONG_WAIT_US)
        return;
    const double doubt = exp2f(fmaxf(gwi_load_relaxed(&errors[known->index]), 0) / 2);
    for (offer *bid = offers; bid < offers + count; bid++)
        bid->hoped *= gwi_load_relaxed(&errors[bid->index]) == 0 ? doubt : 1;
}

// An index is built once the time that it would have saved has paid for it, so that at worst half
// of the time is wasted. Returns whether it is there for this request.
static bool build_if_repaid(const gwi_setup *given, experience *learnt, const offer *bid,
                            double best, bool single) {
    const double price = bid->price.prepare, saved = best - bid->prepared;
    if (!bid->strategy->prepare || price <= 0 || saved <= 0)
        return false;
    // A program that searches in steps has budgeted all the time that the library may take.
    if (gwi_is_budgeted_by_caller(given))
        return false;
    _Atomic float *savings =
        &(bid->price.lasting ? learnt->lasting_savings : learnt->savings)[bid->index];
    const double before = gwi_load_relaxed(savings);
    gwi_store_relaxed(savings, (float)(before + saved));
    // A single query never pays for one by itself.
    if (before + (single ? 0 : saved) < price)
        return false;
    gwi_setup setup = *given;
    setup.strategy = bid->strategy;
    const bool waits = !setup.stepped && price <= fmax(BRIEF_BUILD_US, single ? best : 2 * best);
    if (waits || gwi_improve_in_background(&setup, bid->price.lasting))
        gwi_store_relaxed(savings, 0);
    return waits && gwi_improve_index(&setup) == GW_OK;
}

static bool follow_habit(gwi_choice *choice, gwi_setup *setup, experience *learnt, size_t work) {
    const unsigned habit = gwi_load_relaxed(&learnt->habits[work]);
    const gwi_strategy *strategy = setup->engine->built_in[habit % MOST_PRICED];
    _Atomic float *error = &learnt->errors[work][habit % MOST_PRICED];
    const float price = gwi_load_relaxed(&learnt->habit_prices[work]);
    if (habit < MOST_PRICED || price * exp2f(gwi_load_relaxed(error)) > HABITUAL_US ||
        !gwi_may_choose(choice, setup, strategy))
        return false;
    gwi_store_relaxed(&learnt->habits[work], habit - MOST_PRICED);
    setup->strategy = strategy;
    choice->error = error;
    choice->price = price;
    return true;
}

void gwi_choose(gwi_choice *choice, gwi_setup *setup, const gwi_workload *workload) {
    GWI_ASSERT(workload->layer == setup->layer && workload->count > 0);
    choice->error = NULL;
    if (choice->named)
        return;
    setup->strategy = gwi_plainest_strategy(setup->engine, setup->needs);
    void *kept = NULL;
    if (gwi_layer_index(workload->layer, &experience_kind, NULL, &kept) != GW_OK)
        return;
    experience *learnt = kept;
    const size_t work = class_of(workload);
    bool habitual = workload->count == 1 && workload->targets == 1;
    if (habitual && follow_habit(choice, setup, learnt, work))
        return;
    _Atomic float *errors = learnt->errors[work];
    offer offers[MOST_PRICED] = {{.strategy = setup->strategy}};
    const size_t count = collect_offers(choice, setup, workload, errors, offers);
    temper_hopes(offers, count, errors);

    const bool single = workload->count == 1;
    const offer *best = offers;
    for (const offer *bid = offers; bid < offers + count; bid++)
        if (bid->hoped < best->hoped && !(single && bid->price.build > 0))
            best = bid;
    for (const offer *bid = offers; bid < offers + count; bid++) {
        if (bid != best && gwi_load_relaxed(&errors[bid->index]) > 0)
            gwi_store_relaxed(&errors[bid->index],
                              gwi_load_relaxed(&errors[bid->index]) - FORGIVEN);
        habitual &= bid->price.prepare <= 0 || bid->prepared >= best->now;
        if (build_if_repaid(setup, learnt, bid, best->now, single)) {
            setup->strategy = bid->strategy;
            return;
        }
    }
    if (habitual && best->now <= HABITUAL_US && gwi_load_relaxed(&errors[best->index]) != 0) {
        gwi_store_relaxed(&learnt->habit_prices[work], (float)best->price.run);
        gwi_store_relaxed(&learnt->habits[work], (unsigned)best->index + HABIT_USES * MOST_PRICED);
    }
    setup->strategy = best->strategy;
    choice->error = best->price.build <= 0 ? &errors[best->index] : NULL;
    choice->price = best->price.run;
}

// The GPU's strategies come later in the table, and go first here.
const gwi_strategy *gwi_choose_for_stack(const gwi_choice *choice, const gwi_stack_task *task) {
    const gw_engine *engine = task->setup->engine;
    for (size_t index = engine->built_in_count; index-- > 0;) {
        const gwi_strategy *strategy = engine->built_in[index];
        if (strategy->stack && (!choice->named || choice->named == strategy) &&
            !(task->setup->needs & ~strategy->serves) &&
            (!strategy->info.needs_gpu || has_gpu(choice, engine)) &&
            strategy->suits_stack(task, choice->named != NULL))
            return strategy;
    }
    return NULL;
}

bool gwi_expects_gpu(const gwi_choice *choice, const gw_engine *engine, size_t cells) {
    return choice->named ? choice->named->info.needs_gpu
                         : has_gpu(choice, engine) && cells >= FEWEST_CELLS_FOR_GPU;
}

// ---- After the work

// A time can be too long by chance, never too short: so the error falls faster than it rises.
void gwi_learn(gwi_choice *choice, const gwi_setup *setup, double ms) {
    if (!setup->stepped && !setup->pace.cancel) // A job's time is shared by whoever polls it.
        gwi_share_time_with_background(setup->engine, ms);
    _Atomic float *kept = choice->error;
    choice->error = NULL;
    if (!kept || ms <= 0 || choice->price <= 0)
        return;
    const float error = gwi_load_relaxed(kept);
    if (setup->strategy->info.needs_gpu &&
        gwi_blame_load(setup->engine, choice->price * exp2f(error), ms * 1e3))
        return;
    const float surprise = log2f((float)(ms * 1e3 / choice->price)) - error;
    gwi_store_relaxed(kept, error + (surprise < 0 || ms > BELIEVED_MS ? 0.7F * surprise
                                                                      : 0.4F * fminf(surprise, 2)));
}

bool gwi_falls_back(gwi_choice *choice, gwi_setup *setup, gw_report *report, gw_status status) {
    const gw_strategy_info *chosen = &setup->strategy->info;
    if (choice->named)
        return false;
    if (chosen->uses_index && status == GW_UNSUPPORTED) {
        choice->without_index = true;
        return true;
    }
    if (!chosen->needs_gpu ||
        (status != GW_DEVICE_LOST && status != GW_DEVICE_FAILED && status != GW_OUT_OF_MEMORY))
        return false;
    (void)snprintf(choice->fallback, sizeof choice->fallback, "%s", gw_error_message());
    gwi_log(setup->engine, GW_LOG_WARNING, "going on with the CPU: %s", choice->fallback);
    setup->strategy = gwi_plainest_strategy(setup->engine, setup->needs);
    report->device_bytes = 0;
    return true;
}

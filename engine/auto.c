#include "auto.h"

#include "request.h"

#include <math.h>

// Work that the CPU does in this many microseconds never waits for a GPU, which may be busy.
static const double QUICK_US = 40;

// A strategy that was once slow is slowly forgiven, so that one bad run does not bar it for good.
static const float FORGIVEN = 0.01F;

// Prices are guesses, so a strategy that has never been timed on such work bids this share of its
// price. Any that comes near to the best then gets one try.
static const double UNTRIED_SHARE = 0.5;

typedef struct offer {
    const gwi_strategy *strategy;
    size_t place;
    gwi_price price;
    double now, prepared; // Corrected.
    double hoped;
} offer;

static float load(const _Atomic float *value) {
    return atomic_load_explicit(value, memory_order_relaxed);
}

static void store(_Atomic float *value, float to) {
    atomic_store_explicit(value, to, memory_order_relaxed);
}

static size_t class_of(const gwi_workload *workload) {
    const size_t sizes = GWI_WORK_CLASSES / 3;
    const size_t kind = workload->flood ? 0 : workload->count == 1 ? 1 : 2;
    const double size = kind == 2 ? (double)workload->count : workload->distance;
    return kind * sizes + GWI_MIN((size_t)ilogb(size + 1), sizes - 1);
}

static size_t collect_offers(const gwi_request *request, const gwi_workload *workload,
                             const _Atomic float *errors, offer *offers) {
    const bool gpu = request->call.engine->device && !request->fallback[0];
    size_t count = 0;
    bool quick = false;
    for (size_t place = 0; place < GWI_MOST_PRICED && gwi_built_in_strategy(place); place++) {
        const gwi_strategy *strategy = gwi_built_in_strategy(place);
        if (!strategy->price || (strategy->info.needs_gpu && (!gpu || quick)) ||
            (workload->flood && !strategy->info.builds_fields) ||
            (request->without_index && strategy->info.uses_index) ||
            gwi_request_fits(request, strategy) != GW_OK)
            continue;
        const gwi_price price = strategy->price(workload);
        const float error = load(&errors[place]);
        const double correction = exp2f(error);
        offers[count] =
            (offer){strategy,
                    place,
                    price,
                    .now = price.run * correction + price.build,
                    .prepared = price.prepared * correction,
                    .hoped = price.run * (error == 0 ? UNTRIED_SHARE : correction) + price.build};
        quick = quick || (!strategy->info.needs_gpu && offers[count].now <= QUICK_US);
        count++;
    }
    return count;
}

// An index is built once the time that it would have saved has paid for it, so that at worst half
// of the time is wasted. A single query never pays for one by itself.
static bool index_is_repaid(gwi_experience *experience, const offer *bid, double best,
                            bool single) {
    if (!bid->strategy->prepare || bid->price.prepare <= 0 || bid->prepared >= best)
        return false;
    _Atomic float *savings = &experience->savings[bid->place];
    const double before = load(savings), after = before + best - bid->prepared;
    const bool repaid = (single ? before : after) >= bid->price.prepare;
    store(savings, repaid ? 0 : (float)after);
    return repaid;
}

void gwi_choose(gwi_request *request, const gwi_workload *workload) {
    request->choice = (gwi_choice){0};
    if (request->named)
        return;
    gwi_experience *experience = &workload->layer->caches->experience;
    _Atomic float *errors = experience->errors[class_of(workload)];
    offer offers[GWI_MOST_PRICED] = {{.strategy = &gwi_sequential}};
    const size_t count = collect_offers(request, workload, errors, offers);

    const bool single = workload->count == 1;
    const offer *best = offers;
    for (const offer *bid = offers; bid < offers + count; bid++)
        if (bid->hoped < best->hoped && !(single && bid->price.build > 0))
            best = bid;
    for (const offer *bid = offers; bid < offers + count; bid++) {
        if (bid != best && load(&errors[bid->place]) > 0)
            store(&errors[bid->place], load(&errors[bid->place]) - FORGIVEN);
        if (request->stepped || !index_is_repaid(experience, bid, best->now, single))
            continue;
        size_t bytes = 0;
        request->call.strategy = bid->strategy;
        if (bid->strategy->prepare(&request->call, &bytes) == GW_OK)
            return;
    }
    request->call.strategy = best->strategy;
    if (best->price.build <= 0)
        request->choice = (gwi_choice){&errors[best->place], best->price.run};
}

// A time can be too long by chance, never too short: so the error falls faster than it rises.
void gwi_learn(gwi_request *request, double ms) {
    const gwi_choice choice = request->choice;
    request->choice = (gwi_choice){0};
    if (!choice.error || ms <= 0 || choice.price <= 0)
        return;
    const float error = load(choice.error);
    const float surprise = (float)log2(ms * 1e3 / choice.price) - error;
    store(choice.error, error + (surprise < 0 ? 0.7F * surprise : 0.4F * fminf(surprise, 2)));
}

void gwi_inherit_experience(gwi_experience *heir, const gwi_experience *experience) {
    for (size_t work = 0; work < GWI_WORK_CLASSES; work++)
        for (size_t place = 0; place < GWI_MOST_PRICED; place++)
            store(&heir->errors[work][place], load(&experience->errors[work][place]));
}

void gwi_forget_savings(gwi_experience *experience) {
    for (size_t place = 0; place < GWI_MOST_PRICED; place++)
        store(&experience->savings[place], 0);
}

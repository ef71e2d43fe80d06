#include "thread_pool.h"

#include "engine/platform/atomics.h"
#include "engine/platform/bits.h"
#include "engine/platform/clock.h"
#include "engine/platform/processor.h"
#include "engine/platform/threads.h"
#include "status.h"

#include <math.h>

static const double STAND_BY_MS = 1, FORK_WAITS_MS = 20;
enum { TURNS_BEFORE_SLEEPING = 1024, PRIORITIES = GW_PRIORITY_HIGH - GW_PRIORITY_LOW + 1 };

// A queue's number is its priority's, counted from the lowest. This thread makes way for the jobs
// in queues from this number on, which are none unless it is running a job.
static GWI_THREAD_LOCAL int first_urgent_queue = PRIORITIES;
static GWI_THREAD_LOCAL bool works_alone;

typedef struct loop {
    gwi_work work;
    void *context;
    size_t items;
    atomic_size_t next_item;
    // The pool's lock guards changes to the rest.
    atomic_size_t helpers;
    bool numbers_taken[GWI_MOST_THREADS]; // The worker numbers in use. The caller has 0.
    gw_status status;
    char message[GWI_MESSAGE_SIZE];
    struct loop *next;
} loop;

struct gwi_thread_pool {
    gwi_mutex lock;
    gwi_condition work_came, helper_left;
    gwi_pool_job queues[PRIORITIES]; // Each is the head of a ring.
    atomic_uint jobs_wait;           // A bit for each queue that is not empty.
    atomic_size_t sleeping;          // Or standing by.
    size_t standing_by;
    double stand_by_until;
    atomic_uint arrivals; // Counts loops and jobs.
    loop *loops;
    atomic_size_t running; // Jobs.
    bool stopping;
    gwi_pool_origin origin;
    gwi_thread_pool *next_pool;
    size_t count, started;
    gwi_thread threads[];
};

// Threads come for the lock all at once and hold it briefly, and to sleep on it takes far longer.
static void lock(gwi_thread_pool *pool) {
    for (unsigned turns = 0; turns < TURNS_BEFORE_SLEEPING; gwi_pause(&turns))
        if (gwi_try_lock(&pool->lock))
            return;
    gwi_lock(&pool->lock);
}

// A helper leaves as soon as a job waits, so that a long batch does not hold up a short job.
static void run_items(gwi_thread_pool *pool, loop *shared, size_t worker) {
    while (worker == 0 || !atomic_load(&pool->jobs_wait)) {
        const size_t item = atomic_fetch_add(&shared->next_item, 1);
        if (item >= shared->items)
            return;
        const gw_status status = shared->work(shared->context, item, worker);
        if (status == GW_OK)
            continue;
        atomic_store(&shared->next_item, shared->items);
        gwi_lock(&pool->lock);
        if (shared->status == GW_OK) {
            shared->status = status;
            (void)snprintf(shared->message, sizeof shared->message, "%s", gw_error_message());
        }
        gwi_unlock(&pool->lock);
    }
}

static int queue_of(const gwi_pool_job *job) {
    return job->priority - GW_PRIORITY_LOW;
}

// The lock must be held for these two.

static void link_job(gwi_thread_pool *pool, gwi_pool_job *job, gwi_pool_job *previous) {
    job->previous = previous;
    job->next = previous->next;
    job->next->previous = previous->next = job;
    atomic_fetch_or(&pool->jobs_wait, 1U << queue_of(job));
}

static void unlink_job(gwi_thread_pool *pool, gwi_pool_job *job) {
    GWI_ASSERT(job->previous->next == job && job->next->previous == job);
    job->previous->next = job->next;
    job->next->previous = job->previous;
    if (job->previous == job->next)
        atomic_fetch_and(&pool->jobs_wait, ~(1U << queue_of(job)));
    job->previous = job->next = NULL;
}

// These two are entered and left with the lock held. They return false if there was nothing to do.

static bool run_job(gwi_thread_pool *pool, int first_queue, double deadline) {
    const unsigned waiting = atomic_load(&pool->jobs_wait);
    if (!(waiting >> first_queue))
        return false;
    gwi_pool_job *job = pool->queues[gwi_highest_bit(waiting)].next;
    pool->running++;
    unlink_job(pool, job);
    gwi_unlock(&pool->lock);
    const int before = first_urgent_queue;
    first_urgent_queue = pool->count ? queue_of(job) + 1 : PRIORITIES;
    const bool ended = job->run(job, deadline);
    first_urgent_queue = before;
    gwi_lock(&pool->lock);
    if (!ended)
        link_job(pool, job, &pool->queues[queue_of(job)]);
    pool->running--;
    return true;
}

static bool help_loop(gwi_thread_pool *pool) {
    loop *shared = pool->loops;
    while (shared &&
           (shared->helpers + 1 >= pool->count || atomic_load(&shared->next_item) >= shared->items))
        shared = shared->next;
    if (!shared)
        return false;
    size_t worker = 1;
    while (shared->numbers_taken[worker])
        worker++;
    GWI_ASSERT(worker < pool->count);
    shared->numbers_taken[worker] = true;
    shared->helpers++;
    gwi_unlock(&pool->lock);
    run_items(pool, shared, worker);
    lock(pool);
    shared->numbers_taken[worker] = false;
    if (--shared->helpers == 0)
        gwi_wake_all(&pool->helper_left);
    return true;
}

// One thread always sleeps, which leaves a processor to the caller.
static void await_work(gwi_thread_pool *pool) {
    const double until = pool->stand_by_until;
    if (pool->standing_by + 1 >= pool->count || gwi_now_ms() >= until) {
        gwi_wait(&pool->work_came, &pool->lock);
        return;
    }
    const unsigned arrivals = gwi_load_relaxed(&pool->arrivals);
    pool->standing_by++;
    gwi_unlock(&pool->lock);
    for (unsigned turns = 0; gwi_load_relaxed(&pool->arrivals) == arrivals && gwi_now_ms() < until;)
        gwi_pause(&turns);
    lock(pool);
    pool->standing_by--;
}

static void *serve(void *argument) {
    gwi_thread_pool *pool = argument;
    gwi_lock(&pool->lock);
    while (!pool->stopping || atomic_load(&pool->jobs_wait))
        if (!run_job(pool, 0, 0) && !help_loop(pool)) {
            atomic_fetch_add(&pool->sleeping, 1);
            await_work(pool);
            atomic_fetch_sub(&pool->sleeping, 1);
        }
    gwi_unlock(&pool->lock);
    return NULL;
}

// The lock must be held. A forked child has none of its parent's threads, and starts its own here.
static gw_status start_threads(gwi_thread_pool *pool) {
    for (; pool->started < pool->count && !pool->stopping; pool->started++)
        if (!gwi_thread_start(&pool->threads[pool->started], serve, pool))
            return gwi_fail(GW_OUT_OF_MEMORY, "the system refused thread %zu of %zu",
                            pool->started + 1, pool->count);
    return GW_OK;
}

// ---- Forks

static gwi_mutex all_pools_lock = GWI_MUTEX_INITIALISER;
static gwi_thread_pool *all_pools;

// A job that waits for a lent thread holds no lock, and a child can go on with it.
static bool is_at_work(const gwi_thread_pool *pool) {
    return pool->running || (pool->count && pool->jobs_wait);
}

// A job whose end the program has seen may still be tidying up, so jobs get a moment to finish.
static void before_fork(void) {
    gwi_lock(&all_pools_lock);
    const double until = gwi_now_ms() + FORK_WAITS_MS;
    for (gwi_thread_pool *pool = all_pools; pool; pool = pool->next_pool)
        while (pool->origin != GWI_FORKED_BUSY && is_at_work(pool) && gwi_now_ms() < until)
            gwi_thread_yield();
    for (gwi_thread_pool *pool = all_pools; pool; pool = pool->next_pool)
        gwi_lock(&pool->lock);
}

static void after_fork(void) {
    for (gwi_thread_pool *pool = all_pools; pool; pool = pool->next_pool)
        gwi_unlock(&pool->lock);
    gwi_unlock(&all_pools_lock);
}

static void begin_child(void) {
    for (gwi_thread_pool *pool = all_pools; pool; pool = pool->next_pool) {
        const bool busy = is_at_work(pool) || pool->loops;
        pool->origin = busy ? GWI_FORKED_BUSY : GWI_FORKED_IDLE;
        pool->started = pool->standing_by = 0;
        atomic_store(&pool->sleeping, 0);
        gwi_condition_init(&pool->work_came);
        gwi_condition_init(&pool->helper_left);
    }
    after_fork();
}

gwi_pool_origin gwi_origin_of_pool(const gwi_thread_pool *pool) {
    return pool ? pool->origin : GWI_MADE_HERE;
}

// ---- A pool's life

gw_status gwi_pool_start(gwi_allocator *allocator, size_t count, gwi_thread_pool **result) {
    static atomic_bool watching_forks;
    gwi_thread_pool *pool = *result =
        gwi_alloc_zeroed(allocator, 1, sizeof *pool + count * sizeof(gwi_thread));
    if (!pool)
        return GW_OUT_OF_MEMORY;
    gwi_mutex_init(&pool->lock);
    gwi_condition_init(&pool->work_came);
    gwi_condition_init(&pool->helper_left);
    for (gwi_pool_job *head = pool->queues; head < pool->queues + PRIORITIES; head++)
        head->previous = head->next = head;
    pool->count = count;
    if (!atomic_exchange(&watching_forks, true))
        gwi_watch_forks(before_fork, after_fork, begin_child);
    gwi_lock(&all_pools_lock);
    pool->next_pool = all_pools;
    all_pools = pool;
    gwi_unlock(&all_pools_lock);
    gwi_lock(&pool->lock);
    const gw_status status = start_threads(pool);
    gwi_unlock(&pool->lock);
    return status;
}

void gwi_pool_stop(gwi_thread_pool *pool) {
    if (!pool)
        return;
    gwi_lock(&pool->lock);
    pool->stopping = true;
    gwi_wake_all(&pool->work_came);
    gwi_unlock(&pool->lock);
    for (size_t i = 0; i < pool->started; i++)
        gwi_thread_join(pool->threads[i]);
    while (!pool->count && gwi_pool_lend(pool, INFINITY)) {
    }
}

void gwi_pool_free(gwi_thread_pool *pool) {
    if (!pool)
        return;
    GWI_ASSERT(!pool->loops && !pool->jobs_wait);
    gwi_lock(&all_pools_lock);
    gwi_thread_pool **link = &all_pools;
    while (*link != pool)
        link = &(*link)->next_pool;
    *link = pool->next_pool;
    gwi_unlock(&all_pools_lock);
    gwi_condition_destroy(&pool->helper_left);
    gwi_condition_destroy(&pool->work_came);
    gwi_mutex_destroy(&pool->lock);
    gwi_free(pool);
}

// ---- Jobs and loops

bool gwi_pool_queue(gwi_thread_pool *pool, gwi_pool_job *job) {
    gwi_pool_job *head = &pool->queues[queue_of(job)];
    gwi_lock(&pool->lock);
    (void)start_threads(pool);
    const bool open = !pool->stopping && (pool->started || !pool->count);
    if (open) {
        link_job(pool, job, head->previous);
        atomic_fetch_add(&pool->arrivals, 1);
    }
    gwi_unlock(&pool->lock);
    gwi_wake_one(&pool->work_came);
    return open;
}

bool gwi_pool_lend(gwi_thread_pool *pool, double deadline) {
    GWI_ASSERT(!pool->count && deadline > 0);
    gwi_lock(&pool->lock);
    const bool ran = run_job(pool, 0, deadline);
    gwi_unlock(&pool->lock);
    return ran;
}

bool gwi_pool_withdraw(gwi_thread_pool *pool, gwi_pool_job *job) {
    gwi_lock(&pool->lock);
    const bool queued = job->next != NULL;
    if (queued)
        unlink_job(pool, job);
    gwi_unlock(&pool->lock);
    return queued;
}

void gwi_pool_make_way(gwi_thread_pool *pool) {
    if (!(gwi_load_relaxed(&pool->jobs_wait) >> first_urgent_queue) ||
        gwi_load_relaxed(&pool->sleeping) || gwi_holds_a_lock())
        return;
    gwi_lock(&pool->lock);
    while (run_job(pool, first_urgent_queue, 0)) {
    }
    gwi_unlock(&pool->lock);
}

void gwi_pool_work_alone(void) {
    works_alone = true;
}

// A caller from outside the pool takes the place of one of its threads, which stays asleep.
size_t gwi_pool_idle_helpers(gwi_thread_pool *pool) {
    const size_t sleeping = gwi_load_relaxed(&pool->sleeping);
    return sleeping && !works_alone ? sleeping - 1 : 0;
}

void gwi_pool_stand_by(gwi_thread_pool *pool) {
    if (works_alone)
        return;
    lock(pool);
    pool->stand_by_until = gwi_now_ms() + STAND_BY_MS;
    const bool wake = pool->standing_by + 1 < pool->count;
    gwi_unlock(&pool->lock);
    if (wake)
        gwi_wake_all(&pool->work_came);
}

bool gwi_pool_has_jobs(gwi_thread_pool *pool) {
    return gwi_load_relaxed(&pool->jobs_wait) != 0;
}

gw_status gwi_pool_loop(gwi_thread_pool *pool, size_t items, gwi_work work, void *context) {
    if (items <= 1 || works_alone || !pool->count) {
        for (size_t item = 0; item < items; item++)
            GWI_TRY(work(context, item, 0));
        return GW_OK;
    }
    loop shared = {.work = work, .context = context, .items = items};
    lock(pool);
    (void)start_threads(pool);
    shared.next = pool->loops;
    pool->loops = &shared;
    atomic_fetch_add(&pool->arrivals, 1);
    const bool wake = pool->standing_by + 1 < pool->count;
    gwi_unlock(&pool->lock);
    if (wake)
        gwi_wake_all(&pool->work_came);

    run_items(pool, &shared, 0);

    for (unsigned turns = 0; atomic_load(&shared.helpers) && turns < 4 * TURNS_BEFORE_SLEEPING;)
        gwi_pause(&turns);
    lock(pool);
    while (shared.helpers)
        gwi_wait(&pool->helper_left, &pool->lock);
    loop **link = &pool->loops;
    while (*link != &shared)
        link = &(*link)->next;
    *link = shared.next;
    gwi_unlock(&pool->lock);
    return shared.status == GW_OK ? GW_OK : gwi_fail(shared.status, "%s", shared.message);
}

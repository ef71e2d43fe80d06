// Dispatch and Compaction: the kernels in micro/, which stand apart from the library.
#include "bench/suites/kernels.h"

#include "bench/micro/micro.h"
#include "bench/suites/sizes.h"

#ifdef BENCH_MICRO
// A run of Dispatch already takes the mean over many cells along a diagonal.
enum { DISPATCH_RUNS = 3, COMPACTION_RUNS = 25 };

static void time_method(bench *run, const micro_job *job, const char *name) {
    row line = begin_row(run, NULL, "", name);
    line.size = job->size;
    micro_row result = {0};
    const micro_status status = micro_measure(job, &result);
    if (status == MICRO_OK) {
        line.mismatches = 0;
        line.runs = job->runs;
        line.median_ms = result.median_us / 1000;
        line.lowest_ms = result.lowest_us / 1000;
        line.highest_ms = result.highest_us / 1000;
        line.launches = result.launches;
    } else {
        set_text(line.status, "%s", status == MICRO_WRONG ? ROW_WRONG : ROW_FAILED);
        set_text(line.note, "%s", result.message);
    }
    record_row(run, &line);
}

static void time_methods(bench *run, micro_suite suite) {
    const plan *asked = run->asked;
    const int usual_runs = suite == MICRO_DISPATCH ? DISPATCH_RUNS : COMPACTION_RUNS;
    micro_job job = {.suite = suite,
                     .runs = asked->runs ? (int)asked->runs : usual_runs,
                     .gpu_index = run->info.gpu_index};
    const int64_t *sizes = asked->sizes.count ? asked->sizes.items : sized_maps.sizes;
    size_t count = asked->sizes.count;
    while (!asked->sizes.count && sizes[count])
        count++;
    for (size_t i = 0; i < count; i++) {
        run->suite_share = (double)i / (double)count;
        job.size = (int)sizes[i];
        const char *name;
        for (job.method = 0; (name = micro_method_name(suite, job.method)); job.method++)
            if (is_wanted(run, name))
                time_method(run, &job, name);
    }
}

bool is_kernel_method(const char *name) {
    for (micro_suite suite = MICRO_DISPATCH; suite <= MICRO_COMPACTION; suite++)
        for (size_t i = 0; micro_method_name(suite, i); i++)
            if (same_text(micro_method_name(suite, i), name))
                return true;
    return false;
}
#else
static void time_methods(bench *run, micro_suite suite) {
    (void)suite;
    say_skipped(run, run->template.suite, "the benchmark was built without its kernels");
}

bool is_kernel_method(const char *name) {
    (void)name;
    return false;
}
#endif

int run_dispatch(bench *run) {
    if (has_gpu_for(run, "the dispatch suite"))
        time_methods(run, MICRO_DISPATCH);
    return EXIT_OK;
}

int run_compaction(bench *run) {
    if (has_gpu_for(run, "the compaction suite"))
        time_methods(run, MICRO_COMPACTION);
    return EXIT_OK;
}

// Promises for the library's jobs. It has no threads here, so one timer lends it a few milliseconds
// at a time, however many jobs there are.
import type { Options } from "./arguments.js";
import { c } from "./native.js";

const SLICE_MS = 4;

interface Waiter {
    signal: Options["signal"];
    finish(): void;
    reject(reason: unknown): void;
}

const waiters = new Map<number, Waiter>();

/** Takes over a job. `result` is called once it has ended. */
export function promised<T>(
    job: number,
    signal: Options["signal"],
    result: (job: number) => T,
): Promise<T> {
    return new Promise((resolve, reject) => {
        if (!waiters.size) setTimeout(work);
        waiters.set(job, { signal, reject, finish: () => resolve(result(job)) });
    });
}

function settle(job: number, waiter: Waiter): void {
    waiters.delete(job);
    try {
        if (!waiter.signal?.aborted) waiter.finish();
    } catch (error) {
        waiter.reject(error);
    } finally {
        c.gw_job_free(job);
    }
}

function work(): void {
    for (const [job, { signal, reject }] of waiters)
        if (signal?.aborted) {
            c.gw_job_cancel(job);
            reject(signal.reason);
        }
    // A poll works on whichever job is the most urgent, so later ones may end before this one.
    const end = performance.now() + SLICE_MS;
    for (const [job, waiter] of waiters) {
        while (waiters.has(job) && performance.now() < end)
            if (c.gw_job_poll(job)) settle(job, waiter);
        if (waiters.has(job) && c.gw_job_progress(job) === 1 && c.gw_job_poll(job))
            settle(job, waiter);
    }
    if (waiters.size) setTimeout(work);
}

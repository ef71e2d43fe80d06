#include "threads.h"

#include "bits.h"
#include "windows_api.h"

#include <process.h>

// Windows would give a thread the program's own size of stack, often 1 MiB. This is Linux's.
enum { STACK_BYTES = 8 << 20 };

_Static_assert(sizeof(gwi_mutex) == sizeof(SRWLOCK), "a mutex is a slim lock");
_Static_assert(sizeof(gwi_condition) == sizeof(CONDITION_VARIABLE), "a condition is Windows's");

static GWI_THREAD_LOCAL unsigned locks_held;

bool gwi_has_threads(void) {
    return true;
}

size_t gwi_processor_count(void) {
    DWORD_PTR allowed = 0, all = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all) && allowed)
        return (size_t)gwi_bit_count64(allowed);
    // There is no mask if the process spans several groups of processors.
    return GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

static unsigned __stdcall enter(void *started) {
    const gwi_thread *thread = started;
    thread->run(thread->argument);
    return 0;
}

bool gwi_thread_start(gwi_thread *thread, void *(*run)(void *argument), void *argument) {
    thread->run = run;
    thread->argument = argument;
    thread->handle =
        _beginthreadex(NULL, STACK_BYTES, enter, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != 0;
}

void gwi_thread_join(gwi_thread thread) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as integers.
    HANDLE handle = (HANDLE)thread.handle;
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

void gwi_thread_yield(void) {
    SwitchToThread();
}

void gwi_watch_forks(void (*before)(void), void (*in_parent)(void), void (*in_child)(void)) {
    (void)before;
    (void)in_parent;
    (void)in_child;
}

void gwi_mutex_init(gwi_mutex *mutex) {
    InitializeSRWLock((SRWLOCK *)mutex);
}

void gwi_mutex_destroy(gwi_mutex *mutex) {
    (void)mutex;
}

void gwi_lock(gwi_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
    locks_held++;
}

bool gwi_try_lock(gwi_mutex *mutex) {
    const bool taken = TryAcquireSRWLockExclusive((SRWLOCK *)mutex) != 0;
    locks_held += taken;
    return taken;
}

void gwi_unlock(gwi_mutex *mutex) {
    locks_held--;
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

bool gwi_holds_a_lock(void) {
    return locks_held > 0;
}

void gwi_condition_init(gwi_condition *condition) {
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void gwi_condition_destroy(gwi_condition *condition) {
    (void)condition;
}

void gwi_wait(gwi_condition *condition, gwi_mutex *held) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)held, INFINITE, 0);
}

void gwi_wake_one(gwi_condition *condition) {
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

void gwi_wake_all(gwi_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

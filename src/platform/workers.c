#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "platform/workers.h"

#include <SDL.h>
#include <stdatomic.h>
#ifdef __linux__
#include <sched.h>
#endif

#include "base/memory.h"
#include "platform/clock.h"

// About what it costs to sleep and be woken, so a shorter wait is better spent awake.
#define SPIN_SECONDS 60e-6

typedef struct Helper {
    Workers *pool;
    SDL_Thread *thread;
    int index;
} Helper;

struct Workers {
    int threads;
    Helper *helpers; // threads - 1 of them, or NULL before they start

    // Everything below but `next` changes only under the lock. The atomics are also watched
    // without it.
    SDL_mutex *lock;
    SDL_cond *posted, *finished;
    WorkerTask *task; // NULL once a run takes no more helpers
    void *context;
    int count;
    bool stopping;
    atomic_uint run;  // counts the runs
    atomic_uint busy; // helpers that are inside a run
    atomic_int next;  // the first task that nobody has taken
};

bool cpu_has(CpuFeature feature) {
    switch (feature) {
    case CPU_SSE2: return SDL_HasSSE2();
    case CPU_AVX2: return SDL_HasAVX2();
    case CPU_NEON: return SDL_HasNEON();
    case CPU_AVX512:
#ifdef __x86_64__
        return SDL_HasAVX512F() && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq");
#endif
        break;
    }
    return false;
}

int cpu_count(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return SDL_GetCPUCount();
}

// Gives up after SPIN_SECONDS.
static void spin_until(atomic_uint *watched, unsigned wanted) {
    double deadline = clock_seconds() + SPIN_SECONDS;
    while (atomic_load(watched) != wanted && clock_seconds() < deadline)
        SDL_CPUPauseInstruction();
}

static void take_tasks(Workers *workers, WorkerTask *task, int worker) {
    for (int taken; (taken = atomic_fetch_add(&workers->next, 1)) < workers->count;)
        task(workers->context, taken, worker);
}

static int help(void *argument) {
    const Helper *helper = argument;
    Workers *workers = helper->pool;
    for (unsigned seen = 0;; spin_until(&workers->run, seen + 1)) {
        SDL_LockMutex(workers->lock);
        while (!workers->stopping && (workers->run == seen || !workers->task))
            SDL_CondWait(workers->posted, workers->lock);
        WorkerTask *task = workers->task;
        seen = workers->run;
        workers->busy++;
        SDL_UnlockMutex(workers->lock);
        if (!task)
            return 0;

        take_tasks(workers, task, helper->index);

        SDL_LockMutex(workers->lock);
        if (--workers->busy == 0)
            SDL_CondSignal(workers->finished);
        SDL_UnlockMutex(workers->lock);
    }
}

static void start_helpers(Workers *workers) {
    workers->helpers = memory_zeroed(workers->threads - 1, sizeof *workers->helpers);
    for (int i = 0; i < workers->threads - 1; i++) {
        Helper *helper = &workers->helpers[i];
        *helper = (Helper){.pool = workers, .index = i + 1};
        helper->thread = SDL_CreateThread(help, "moth worker", helper);
    }
}

Workers *workers_create(int threads) {
    Workers *workers = memory_zeroed(1, sizeof *workers);
    workers->lock = SDL_CreateMutex();
    workers->posted = SDL_CreateCond();
    workers->finished = SDL_CreateCond();
    workers->threads = workers->lock && workers->posted && workers->finished ? threads : 1;
    return workers;
}

void workers_destroy(Workers *workers) {
    if (workers->helpers) {
        SDL_LockMutex(workers->lock);
        workers->stopping = true;
        SDL_CondBroadcast(workers->posted);
        SDL_UnlockMutex(workers->lock);
        for (int i = 0; i < workers->threads - 1; i++)
            SDL_WaitThread(workers->helpers[i].thread, NULL);
    }
    SDL_DestroyCond(workers->finished);
    SDL_DestroyCond(workers->posted);
    SDL_DestroyMutex(workers->lock);
    free(workers->helpers);
    free(workers);
}

void workers_run(Workers *workers, WorkerTask *task, void *context, int count) {
    if (count <= 1 || workers->threads == 1) {
        for (int i = 0; i < count; i++)
            task(context, i, 0);
        return;
    }
    if (!workers->helpers)
        start_helpers(workers);

    SDL_LockMutex(workers->lock);
    workers->task = task;
    workers->context = context;
    workers->count = count;
    workers->next = 0;
    workers->run++;
    SDL_UnlockMutex(workers->lock);
    SDL_CondBroadcast(workers->posted);

    take_tasks(workers, task, 0);

    // A helper that has not woken by now is not waited for: its core may be busy elsewhere.
    spin_until(&workers->busy, 0);
    SDL_LockMutex(workers->lock);
    workers->task = NULL;
    while (workers->busy > 0)
        SDL_CondWait(workers->finished, workers->lock);
    SDL_UnlockMutex(workers->lock);
}

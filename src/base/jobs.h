// Threads, for modules that know nothing of how they are made.
#pragma once

// `worker` is below the number of threads, and no two tasks run with the same one at once.
typedef void WorkerTask(void *context, int task, int worker);

typedef struct JobSystem {
    int size; // with the caller's thread; below 2, `run` is never called
    // Runs tasks 0 to `count` - 1, and returns when all are done. The caller is worker 0.
    void (*run)(void *owner, WorkerTask *task, void *context, int count);
    void *owner;
} JobSystem;

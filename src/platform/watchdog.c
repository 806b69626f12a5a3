#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "platform/watchdog.h"

#include <SDL.h>
#include <fcntl.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>
#include <unwind.h>

#include "base/geometry.h"
#include "base/halt.h"
#include "platform/clock.h"
#include "platform/process.h"

#define PROBE_SIGNAL SIGUSR2
#define ROUND_SECONDS 0.05
#define LONGEST_ROUND_SECONDS 0.25 // a longer one means that the whole process stood still
#define CLOSING_SECONDS 2.0        // how long a call may keep the user from closing the window
#define ENDING_SECONDS 5.0         // from SIGINT or SIGTERM to the end, whatever is going on
enum { SAMPLES = 200, STACK_BYTES = 1 << 20 };

typedef enum Stage { STAGE_ALARM, STAGE_SAMPLE, STAGE_HALT } Stage;

// Signal handlers take no context.
static struct {
    WatchdogCalls calls;
    double most_bytes;
    bool has_window;
    pthread_t watched;
    clockid_t watched_clock;

    pthread_mutex_t lock; // for these two, and for the window while `limit` is above 0
    double limit, busy;

    Error cause;
    _Atomic Stage stage;
    atomic_int ending_signal;
    atomic_bool overdue, halting, stood_down;
    void (*sdl_handler)(int);
    sigjmp_buf recovery;
} dog = {.lock = PTHREAD_MUTEX_INITIALIZER};

double watchdog_allow(double seconds) {
    pthread_mutex_lock(&dog.lock);
    double before = dog.limit;
    dog.limit = seconds;
    dog.busy = 0;
    pthread_mutex_unlock(&dog.lock);
    return before;
}

void watchdog_borrow_window(void) {
    pthread_mutex_lock(&dog.lock);
}

void watchdog_return_window(void) {
    pthread_mutex_unlock(&dog.lock);
}

static void handle(int number, void (*handler)(int)) {
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

void watchdog_halt(void) {
    dog.halting = true;
    halt("%s", dog.cause.message);
}

void watchdog_stand_down(void) {
    dog.stood_down = true;
}

static void recover(int number) {
    (void)number;
    siglongjmp(dog.recovery, 1);
}

void watchdog_attempt(void (*action)(void *context), void *context) {
    handle(SIGSEGV, recover);
    handle(SIGBUS, recover);
    if (sigsetjmp(dog.recovery, true) == 0)
        action(context);
    handle(SIGSEGV, SIG_DFL);
    handle(SIGBUS, SIG_DFL);
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *context) {
    bool (**visit)(uintptr_t) = context;
    return (*visit)(_Unwind_GetIP(frame)) ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static void unwind(void *visit) {
    _Unwind_Backtrace(visit_frame, visit);
}

void watchdog_visit_callers(bool (*visit)(uintptr_t address)) {
    watchdog_attempt(unwind, &visit);
}

static void on_probe(int number) {
    (void)number;
    if (dog.halting)
        return;
    switch (atomic_load(&dog.stage)) {
    case STAGE_ALARM: dog.calls.alarm(); break;
    case STAGE_SAMPLE: dog.calls.sample(); break;
    case STAGE_HALT: watchdog_halt();
    }
}

static void on_overdue(int number) {
    (void)number;
    dog.overdue = true;
}

static void on_ending(int number) {
    dog.ending_signal = number;
    dog.sdl_handler(number);
}

// SDL turns these signals into an event, which a stuck thread never reads.
static void overhear(int number) {
    struct sigaction old;
    sigaction(number, NULL, &old);
    if (old.sa_handler != SIG_DFL && old.sa_handler != SIG_IGN) {
        dog.sdl_handler = old.sa_handler;
        handle(number, on_ending);
    }
}

static void probe(Stage stage, double wait_seconds) {
    dog.stage = stage;
    pthread_kill(dog.watched, PROBE_SIGNAL);
    clock_sleep(wait_seconds);
}

static void bite(void) {
    probe(STAGE_ALARM, ROUND_SECONDS);
    for (int i = 0; i < SAMPLES; i++)
        probe(STAGE_SAMPLE, 0.001);
    probe(STAGE_HALT, 2);
    if (dog.stood_down)
        return;
    // The thread was interrupted while it held a lock that the report needs.
    dprintf(STDERR_FILENO, "moth: %s\n", dog.cause.message);
    _exit(1);
}

static double resident_bytes(void) {
    char text[128] = "";
    int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    const char *second = read(file, text, sizeof text - 1) > 0 ? strchr(text, ' ') : NULL;
    close(file);
    return second ? (double)strtoll(second, NULL, 10) * (double)sysconf(_SC_PAGESIZE) : 0;
}

// The events stay in the queue, for the game to read if it gets that far.
static bool is_being_closed(void) {
    SDL_PumpEvents();
    return SDL_HasEvent(SDL_QUIT);
}

static bool check_call(double seconds, Error *error) {
    if (dog.limit == 0)
        return true;
    dog.busy += seconds;
    if (dog.busy > dog.limit)
        return error_set(error, "still running after %g seconds; is this an endless loop?",
                         dog.limit);
    if (dog.has_window && dog.busy > CLOSING_SECONDS && is_being_closed())
        return error_set(error, "still running when the game was closed; is this an endless loop?");
    return true;
}

static bool check(double busy_seconds, Error *error) {
    if (dog.overdue)
        return error_set(error, "this was running when the time ran out");
    if (resident_bytes() > dog.most_bytes)
        return error_set(error, "the game takes more than the limit of %.0f MiB of memory in all",
                         dog.most_bytes / (1 << 20));
    pthread_mutex_lock(&dog.lock);
    bool ok = check_call(busy_seconds, error);
    pthread_mutex_unlock(&dog.lock);
    return ok;
}

// Not through SDL, which sdl2-compat unloads at exit while this thread still runs.
static double seconds_of(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static _Noreturn void *watch(void *unused) {
    (void)unused;
    for (double ending = 0;;) {
        double start = seconds_of(CLOCK_MONOTONIC), used = seconds_of(dog.watched_clock);
        clock_sleep(ROUND_SECONDS);
        double seconds = MIN(seconds_of(CLOCK_MONOTONIC) - start, LONGEST_ROUND_SECONDS);
        if (!dog.stood_down &&
            !check(seconds_of(dog.watched_clock) > used ? seconds : 0, &dog.cause))
            bite();
        ending += dog.ending_signal ? seconds : 0;
        if (ending > ENDING_SECONDS) {
            handle(dog.ending_signal, SIG_DFL);
            kill(getpid(), dog.ending_signal);
        }
    }
}

void watchdog_start(WatchdogCalls calls, double most_bytes, bool has_window) {
    if (dog.calls.alarm)
        return;
    dog.calls = calls;
    dog.most_bytes = most_bytes;
    dog.has_window = has_window;
    dog.watched = pthread_self();
    pthread_getcpuclockid(dog.watched, &dog.watched_clock);
    handle(PROBE_SIGNAL, on_probe);
    handle(process_overdue_signal(), on_overdue);
    if (has_window) {
        overhear(SIGINT);
        overhear(SIGTERM);
    }

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (pthread_create(&(pthread_t){0}, &attributes, watch, NULL) != 0)
        report("cannot start a thread, so an endless loop will go unreported");
    pthread_attr_destroy(&attributes);
}

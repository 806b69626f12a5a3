#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "platform/watchdog.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <unistd.h>
#include <unwind.h>

#include "base/geometry.h"
#include "base/halt.h"
#include "platform/clock.h"
#include "platform/process.h"

#ifdef __aarch64__
#define PROGRAM_COUNTER(context) ((ucontext_t *)(context))->uc_mcontext.pc
#elif defined(__x86_64__)
#define PROGRAM_COUNTER(context) ((ucontext_t *)(context))->uc_mcontext.gregs[REG_RIP]
#else
#define PROGRAM_COUNTER(context) ((context) != NULL) // only the trap then finds compiled code
#endif

#define SUSPEND_SIGNAL (SIGRTMIN + 1)
#define POLL_SECONDS 0.05
#define LONGEST_POLL_SECONDS 0.25 // a longer one means that the whole process stood still
#define CLOSING_SECONDS 2.0       // how long a call may keep a request to end waiting
#define ENDING_SECONDS 5.0        // and how long anything else may
enum { STACK_BYTES = 1 << 20, SUSPEND_PATIENCE_MS = 2000 };

typedef enum Hold { HOLD_NONE, HOLD_ASKED, HOLD_SUSPENDED, HOLD_RELEASED, HOLD_TRAPPED } Hold;

// Signal handlers take no context. They only set these fields, wait, or end the process.
static struct {
    void (*locate)(Error *cause);
    double most_bytes;
    pthread_t watched;
    clockid_t watched_clock;

    _Atomic double limit;
    atomic_uint limits_set;
    atomic_bool timed_out, acknowledged, trapping;
    _Atomic Hold hold;
    atomic_uintptr_t address;
    Error crash_message;
} watchdog;

double watchdog_allow(double seconds) {
    watchdog.limits_set++;
    return atomic_exchange(&watchdog.limit, seconds);
}

void watchdog_acknowledge_quit(void) {
    watchdog.acknowledged = true;
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_RESTART | SA_SIGINFO};
    sigaction(number, &action, NULL);
}

static bool change_hold(Hold from, Hold to) {
    return atomic_compare_exchange_strong(&watchdog.hold, &from, to);
}

static void wait_while(Hold hold, int most_ms) {
    for (int ms = 0; watchdog.hold == hold && ms < most_ms; ms++)
        poll(NULL, 0, 1);
}

static void on_suspend(int number, siginfo_t *about, void *context) {
    (void)number, (void)about;
    int saved = errno;
    if (watchdog.hold == HOLD_ASKED)
        watchdog.address = (uintptr_t)PROGRAM_COUNTER(context);
    if (change_hold(HOLD_ASKED, HOLD_SUSPENDED)) {
        wait_while(HOLD_SUSPENDED, INT32_MAX);
        watchdog.hold = HOLD_NONE;
    }
    errno = saved;
}

uintptr_t watchdog_suspend(void) {
    if (change_hold(HOLD_NONE, HOLD_ASKED))
        pthread_kill(watchdog.watched, SUSPEND_SIGNAL);
    wait_while(HOLD_ASKED, SUSPEND_PATIENCE_MS);
    return change_hold(HOLD_ASKED, HOLD_NONE) || watchdog.hold == HOLD_RELEASED ? 0
                                                                                : watchdog.address;
}

void watchdog_resume(void) {
    change_hold(HOLD_SUSPENDED, HOLD_RELEASED);
    wait_while(HOLD_RELEASED, SUSPEND_PATIENCE_MS);
}

void watchdog_trap(uintptr_t start, uintptr_t end) {
    watchdog.trapping = true;
    start -= start % (uintptr_t)sysconf(_SC_PAGESIZE);
    mprotect((void *)start, end - start, PROT_READ); // NOLINT(performance-no-int-to-ptr)
}

static void on_fault(int number, siginfo_t *about, void *context) {
    (void)number, (void)context;
    if (watchdog.trapping && pthread_equal(pthread_self(), watchdog.watched)) {
        watchdog.address = (uintptr_t)about->si_addr;
        watchdog.hold = HOLD_TRAPPED;
        wait_while(HOLD_TRAPPED, INT32_MAX);
    }
    (void)!write(STDERR_FILENO, watchdog.crash_message.message,
                 strlen(watchdog.crash_message.message));
    _exit(1);
}

void watchdog_set_crash_message(const Error *cause) {
    error_set(&watchdog.crash_message, "moth: %s\n", cause->message);
    handle(SIGSEGV, on_fault);
    handle(SIGBUS, on_fault);
}

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *frame, void *context) {
    bool (**visit)(uintptr_t) = context;
    return (*visit)(_Unwind_GetIP(frame)) ? _URC_END_OF_STACK : _URC_NO_REASON;
}

void watchdog_visit_callers(bool (*visit)(uintptr_t address)) {
    _Unwind_Backtrace(visit_frame, &visit);
}

static void on_timeout(int number, siginfo_t *about, void *context) {
    (void)number, (void)about, (void)context;
    watchdog.timed_out = true;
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

// Not through SDL, which sdl2-compat unloads at exit while this thread still runs.
static double seconds_of(clockid_t clock) {
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static bool check(double busy_seconds, double limit, Error *error) {
    if (watchdog.timed_out)
        return error_set(error, "this was running when the time ran out");
    if (resident_bytes() > watchdog.most_bytes)
        return error_set(error, "the game takes more than the limit of %.0f MiB of memory in all",
                         watchdog.most_bytes / (1 << 20));
    if (limit && busy_seconds > limit)
        return error_set(error, "still running after %g seconds; is this an endless loop?", limit);
    if (limit && busy_seconds > CLOSING_SECONDS && process_quit_requested() &&
        !watchdog.acknowledged)
        return error_set(error, "still running when the game was closed; is this an endless loop?");
    return true;
}

static _Noreturn void *watch(void *unused) {
    (void)unused;
    Error cause;
    for (double busy = 0, ending = 0;;) {
        double start = seconds_of(CLOCK_MONOTONIC), used = seconds_of(watchdog.watched_clock);
        unsigned limits_set = watchdog.limits_set;
        clock_sleep(POLL_SECONDS);
        double seconds = MIN(seconds_of(CLOCK_MONOTONIC) - start, LONGEST_POLL_SECONDS);
        double limit = watchdog.limit;
        bool ran = seconds_of(watchdog.watched_clock) > used;
        busy = limits_set != watchdog.limits_set ? 0 : ran ? busy + seconds : busy;
        if (!check(busy, limit, &cause)) {
            watchdog.locate(&cause);
            halt("%s", cause.message);
        }
        ending +=
            process_quit_requested() && !(ran && limit && watchdog.acknowledged) ? seconds : 0;
        if (ending > CLOSING_SECONDS && process_drop_blocked_output()) {
            watchdog_suspend(); // which makes it begin its write again
            watchdog_resume();
        }
        if (ending > ENDING_SECONDS)
            process_reraise_quit_signal();
    }
}

void watchdog_start(void (*locate)(Error *cause), double most_bytes) {
    if (watchdog.locate)
        return;
    watchdog.locate = locate;
    watchdog.most_bytes = most_bytes;
    watchdog.watched = pthread_self();
    pthread_getcpuclockid(watchdog.watched, &watchdog.watched_clock);
    handle(SUSPEND_SIGNAL, on_suspend);
    handle(process_timeout_signal(), on_timeout);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (pthread_create(&(pthread_t){0}, &attributes, watch, NULL) != 0)
        report("cannot start a thread, so an endless loop will go unreported");
    pthread_attr_destroy(&attributes);
}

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
#define ROUND_SECONDS 0.05
#define LONGEST_ROUND_SECONDS 0.25 // a longer one means that the whole process stood still
#define CLOSING_SECONDS 2.0        // how long a call may keep a request to end waiting
#define ENDING_SECONDS 5.0         // and how long anything else may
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
    atomic_bool overdue, heeded, trapping;
    _Atomic Hold hold;
    atomic_uintptr_t address;
    Error last_words;
} dog;

double watchdog_allow(double seconds) {
    dog.limits_set++;
    return atomic_exchange(&dog.limit, seconds);
}

void watchdog_heed_ending(void) {
    dog.heeded = true;
}

static void handle(int number, void (*handler)(int, siginfo_t *, void *)) {
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_RESTART | SA_SIGINFO};
    sigaction(number, &action, NULL);
}

static bool change_hold(Hold from, Hold to) {
    return atomic_compare_exchange_strong(&dog.hold, &from, to);
}

static void wait_while(Hold hold, int most_ms) {
    for (int ms = 0; dog.hold == hold && ms < most_ms; ms++)
        poll(NULL, 0, 1);
}

static void on_suspend(int number, siginfo_t *about, void *context) {
    (void)number, (void)about;
    int saved = errno;
    if (dog.hold == HOLD_ASKED)
        dog.address = (uintptr_t)PROGRAM_COUNTER(context);
    if (change_hold(HOLD_ASKED, HOLD_SUSPENDED)) {
        wait_while(HOLD_SUSPENDED, INT32_MAX);
        dog.hold = HOLD_NONE;
    }
    errno = saved;
}

uintptr_t watchdog_suspend(void) {
    if (change_hold(HOLD_NONE, HOLD_ASKED))
        pthread_kill(dog.watched, SUSPEND_SIGNAL);
    wait_while(HOLD_ASKED, SUSPEND_PATIENCE_MS);
    return change_hold(HOLD_ASKED, HOLD_NONE) || dog.hold == HOLD_RELEASED ? 0 : dog.address;
}

void watchdog_resume(void) {
    change_hold(HOLD_SUSPENDED, HOLD_RELEASED);
    wait_while(HOLD_RELEASED, SUSPEND_PATIENCE_MS);
}

void watchdog_trap(uintptr_t start, uintptr_t end) {
    dog.trapping = true;
    start -= start % (uintptr_t)sysconf(_SC_PAGESIZE);
    mprotect((void *)start, end - start, PROT_READ); // NOLINT(performance-no-int-to-ptr)
}

static void on_fault(int number, siginfo_t *about, void *context) {
    (void)number, (void)context;
    if (dog.trapping && pthread_equal(pthread_self(), dog.watched)) {
        dog.address = (uintptr_t)about->si_addr;
        dog.hold = HOLD_TRAPPED;
        wait_while(HOLD_TRAPPED, INT32_MAX);
    }
    (void)!write(STDERR_FILENO, dog.last_words.message, strlen(dog.last_words.message));
    _exit(1);
}

void watchdog_set_last_words(const Error *cause) {
    error_set(&dog.last_words, "moth: %s\n", cause->message);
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

static void on_overdue(int number, siginfo_t *about, void *context) {
    (void)number, (void)about, (void)context;
    dog.overdue = true;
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
    if (dog.overdue)
        return error_set(error, "this was running when the time ran out");
    if (resident_bytes() > dog.most_bytes)
        return error_set(error, "the game takes more than the limit of %.0f MiB of memory in all",
                         dog.most_bytes / (1 << 20));
    if (limit && busy_seconds > limit)
        return error_set(error, "still running after %g seconds; is this an endless loop?", limit);
    if (limit && busy_seconds > CLOSING_SECONDS && process_is_ending() && !dog.heeded)
        return error_set(error, "still running when the game was closed; is this an endless loop?");
    return true;
}

static _Noreturn void *watch(void *unused) {
    (void)unused;
    Error cause;
    for (double busy = 0, ending = 0;;) {
        double start = seconds_of(CLOCK_MONOTONIC), used = seconds_of(dog.watched_clock);
        unsigned limits_set = dog.limits_set;
        clock_sleep(ROUND_SECONDS);
        double seconds = MIN(seconds_of(CLOCK_MONOTONIC) - start, LONGEST_ROUND_SECONDS);
        double limit = dog.limit;
        bool ran = seconds_of(dog.watched_clock) > used;
        busy = limits_set != dog.limits_set ? 0 : ran ? busy + seconds : busy;
        if (!check(busy, limit, &cause)) {
            dog.locate(&cause);
            halt("%s", cause.message);
        }
        ending += process_is_ending() && !(ran && limit && dog.heeded) ? seconds : 0;
        if (ending > CLOSING_SECONDS && process_drop_blocked_output()) {
            watchdog_suspend(); // which makes it begin its write again
            watchdog_resume();
        }
        if (ending > ENDING_SECONDS)
            process_end_as_asked();
    }
}

void watchdog_start(void (*locate)(Error *cause), double most_bytes) {
    if (dog.locate)
        return;
    dog.locate = locate;
    dog.most_bytes = most_bytes;
    dog.watched = pthread_self();
    pthread_getcpuclockid(dog.watched, &dog.watched_clock);
    handle(SUSPEND_SIGNAL, on_suspend);
    handle(process_overdue_signal(), on_overdue);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    if (pthread_create(&(pthread_t){0}, &attributes, watch, NULL) != 0)
        report("cannot start a thread, so an endless loop will go unreported");
    pthread_attr_destroy(&attributes);
}

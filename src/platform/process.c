#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier)
#include "platform/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "platform/executable.h"

// So that a test that prints for ever does not fill the disk.
#define MOST_OUTPUT_BYTES ((rlim_t)256 << 20)
enum { MOST_ARGUMENTS = 1024 };

static atomic_int ending_signal;
static atomic_bool dropped_output;

static void note_ending(int number) {
    atomic_compare_exchange_strong(&ending_signal, &(int){0}, number);
}

void process_catch_endings(void) {
    static const int ENDINGS[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGTERM,
                                  SIGALRM, SIGUSR1, SIGUSR2, SIGXCPU, SIGPWR};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++) {
        struct sigaction old, noting = {.sa_handler = note_ending, .sa_flags = SA_RESTART};
        if (sigaction(ENDINGS[i], NULL, &old) == 0 && old.sa_handler != SIG_IGN) // as under nohup
            sigaction(ENDINGS[i], &noting, NULL);
    }
    signal(SIGXFSZ, SIG_IGN); // the write then fails, and says why
}

bool process_is_ending(void) {
    return ending_signal;
}

bool process_drop_blocked_output(void) {
    bool any = false;
    for (int file = STDOUT_FILENO; file <= STDERR_FILENO; file++) {
        bool blocked = poll(&(struct pollfd){file, .events = POLLOUT}, 1, 0) == 0;
        int nowhere = blocked ? open("/dev/null", O_WRONLY | O_CLOEXEC) : -1;
        if (nowhere >= 0) {
            dropped_output = any = true;
            dup2(nowhere, file);
            close(nowhere);
        }
    }
    return any;
}

bool process_has_lost_output(void) {
    return dropped_output || ending_signal == SIGPIPE;
}

void process_end_as_asked(void) {
    if (!ending_signal)
        return;
    signal(ending_signal, SIG_DFL);
    raise(ending_signal);
}

static sigset_t awaited_signals(void) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    return signals;
}

static void become_copy(char *const *arguments) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execv(executable_path(), arguments);
    report("cannot start a copy of this program: %s", strerror(errno));
}

void process_restart(char *const *arguments, char *const *first) {
    char *joined[MOST_ARGUMENTS] = {arguments[0]};
    size_t count = 1;
    while (*first)
        joined[count++] = *first++;
    while (*++arguments && count + 1 < COUNT_OF(joined))
        joined[count++] = *arguments;
    if (!*arguments)
        become_copy(joined);
}

static void become(const char *const *arguments, int output) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_OUTPUT_BYTES, MOST_OUTPUT_BYTES});
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    become_copy((char *const *)arguments);
    _exit(2);
}

bool process_start(Process *process, const char *const *arguments, const char *output,
                   Error *error) {
    int file = open(output, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (file < 0)
        return error_set(error, "%s: cannot write it: %s", output, strerror(errno));
    sigset_t signals = awaited_signals();
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    process->id = fork();
    if (process->id == 0)
        become(arguments, file);
    bool ok = process->id > 0 || error_set(error, "cannot start a process: %s", strerror(errno));
    close(file);
    return ok;
}

bool process_has_ended(Process process, ProcessEnd *end) {
    int status = 0;
    if (waitpid((pid_t)process.id, &status, WNOHANG) == 0)
        return false;
    *end = WIFSIGNALED(status) ? (ProcessEnd){0, strsignal(WTERMSIG(status))}
                               : (ProcessEnd){WEXITSTATUS(status), NULL};
    return true;
}

void process_kill(Process process) {
    kill((pid_t)process.id, SIGKILL);
}

int process_overdue_signal(void) {
    return SIGRTMIN;
}

void process_call_time(Process process) {
    kill((pid_t)process.id, process_overdue_signal());
}

bool process_wait(double seconds) {
    sigset_t signals = awaited_signals();
    struct timespec limit = {.tv_sec = (time_t)seconds};
    limit.tv_nsec = (long)((seconds - (double)limit.tv_sec) * 1e9);
    int received = sigtimedwait(&signals, NULL, &limit);
    return received != SIGINT && received != SIGTERM;
}

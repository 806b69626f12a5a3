// The thread pool.
#include <stdatomic.h>

#include "platform/clock.h"
#include "platform/workers.h"
#include "support/check.h"

enum { THREADS = 4, MAX_TASKS = 40 };

typedef struct Tally {
    int runs[MAX_TASKS];
    atomic_bool inside[THREADS], clashed;
} Tally;

static void count_task(void *context, int task, int worker) {
    Tally *tally = context;
    if (atomic_exchange(&tally->inside[worker], true))
        tally->clashed = true;
    if (task == 7)
        clock_sleep(1e-4);
    tally->runs[task]++;
    tally->inside[worker] = false;
}

TEST(each_task_runs_once_before_the_call_returns) {
    Workers *workers = workers_create(THREADS);
    for (int round = 0; round < 200; round++) {
        Tally tally = {0};
        int count = round % MAX_TASKS;
        workers_run(workers, count_task, &tally, count);
        for (int i = 0; i < MAX_TASKS; i++)
            assert_int_equal(tally.runs[i], i < count);
        assert_false(tally.clashed);
    }
    workers_destroy(workers);
}

typedef struct Meeting {
    atomic_int arrived, met;
} Meeting;

static void meet(void *context, int task, int worker) {
    (void)task, (void)worker;
    Meeting *meeting = context;
    meeting->arrived++;
    for (double end = clock_seconds() + 10; meeting->arrived < THREADS && clock_seconds() < end;)
        clock_sleep(1e-4);
    meeting->met += meeting->arrived == THREADS;
}

TEST(all_threads_work_at_once_also_after_a_sleep) {
    Workers *workers = workers_create(THREADS);
    for (int round = 0; round < 3; round++) {
        Meeting meeting = {0};
        workers_run(workers, meet, &meeting, THREADS);
        assert_int_equal(meeting.met, THREADS);
        clock_sleep(0.005);
    }
    workers_destroy(workers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_task_runs_once_before_the_call_returns),
        cmocka_unit_test(all_threads_work_at_once_also_after_a_sleep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

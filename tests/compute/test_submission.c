/* Handing commands over, with a made-up driver that can be held up in a call. */
#include <sched.h>

#include "compute/submission.h"
#include "support/support.h"

#define SUBMISSIONS 4

static vs_submission submissions[SUBMISSIONS];
static vs_error failures[2];
static atomic_bool is_in_driver, may_return;
static const vs_stretch *given[SUBMISSIONS], *refused;
static size_t given_count;

static vs_status run(void *queue, vs_stretch *stretch, vs_error *err) {
    (void)queue;
    given[given_count++] = stretch;
    for (is_in_driver = true; !may_return;) sched_yield();
    return stretch == refused ? vs_fail(err, VS_ERR_DEVICE, "refused") : VS_OK;
}

static vs_submitter submitter = {&(const vs_backend){.run = run},
                                 .lock = PTHREAD_MUTEX_INITIALIZER};

static void *submit_first(void *unused) {
    vs_submit(&submitter, &submissions[0]);
    return unused;
}

/* Two queues take turns. The first call is held up until all have been submitted. */
static void submit_all(void) {
    for (size_t i = 0; i < SUBMISSIONS; i++) submissions[i].failure = &failures[i % 2];
    pthread_t first;
    cr_assert_eq(pthread_create(&first, NULL, submit_first, NULL), 0);
    while (!is_in_driver) sched_yield();
    for (size_t i = 1; i < SUBMISSIONS; i++) vs_submit(&submitter, &submissions[i]);
    cr_expect_eq(given_count, 1, "only one thread may be at the driver");
    may_return = true;
    for (size_t i = 0; i < SUBMISSIONS; i++) vs_await_submission(&submissions[i]);
    pthread_join(first, NULL);
}

Test(submission, a_thread_leaves_its_commands_to_the_one_at_the_driver) {
    submit_all();
    cr_assert_eq(given_count, SUBMISSIONS);
    for (size_t i = 0; i < SUBMISSIONS; i++) {
        cr_expect_eq(given[i], &submissions[i].stretch);
        cr_expect_not(submissions[i].was_refused);
    }
}

Test(submission, a_refusal_stops_only_its_own_queue) {
    refused = &submissions[1].stretch;
    submit_all();
    cr_expect_eq(given_count, 3);
    for (size_t i = 0; i < SUBMISSIONS; i++) cr_expect_eq(submissions[i].was_refused, i % 2);
    cr_expect_eq(failures[0].status, VS_OK);
    cr_expect_str_eq(failures[1].message, "refused");
}

Test(submission, a_launch_keeps_the_values_that_it_was_given) {
    char small = 'a';
    double large[3] = {1, 2, 3};
    vs_stretch stretch = {0};
    const vs_command launch = {
        VS_LAUNCH,
        .launch = {.count = 2, .values = {&small, large}, .sizes = {sizeof small, sizeof large}}};
    cr_assert(vs_add_command(&stretch, &launch));
    small = 'b';
    large[2] = 4;
    void *const *kept = stretch.commands.at->launch.values;
    cr_expect_eq(*(const char *)kept[0], 'a');
    cr_expect_eq(((const double *)kept[1])[2], 3);
    vs_clear_commands(&stretch);
    free(stretch.commands.at);
}

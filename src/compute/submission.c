#include "compute/submission.h"

#include <sched.h>

#include "base/lock.h"

#define VALUE_ALIGNMENT 16

static size_t room_for(size_t size) { return vs_ceil_div(size, VALUE_ALIGNMENT) * VALUE_ALIGNMENT; }

static bool copy_values(vs_command *command) {
    vs_launch_request *launch = &command->launch;
    size_t bytes = VALUE_ALIGNMENT;
    for (size_t i = 0; i < launch->count; i++) bytes += room_for(launch->sizes[i]);
    char *next = command->bytes = malloc(bytes);
    for (size_t i = 0; next && i < launch->count; next += room_for(launch->sizes[i++]))
        launch->values[i] = memcpy(next, launch->values[i], launch->sizes[i]);
    return next;
}

bool vs_add_command(vs_stretch *stretch, const vs_command *command) {
    return vs_list_push(&stretch->commands, *command) &&
           (command->kind != VS_LAUNCH ||
            copy_values(&stretch->commands.at[stretch->commands.count - 1]));
}

void vs_clear_commands(vs_stretch *stretch) {
    for (size_t i = 0; i < stretch->commands.count; i++)
        if (stretch->commands.at[i].kind == VS_LAUNCH) free(stretch->commands.at[i].bytes);
    stretch->commands.count = 0;
}

static void hand_over(const vs_backend *backend, vs_submission *submission) {
    if (!submission->failure->status)
        backend->run(submission->queue, &submission->stretch, submission->failure);
    submission->was_refused = submission->failure->status != VS_OK;
    submission->is_pending = false;
}

void vs_submit(vs_submitter *submitter, vs_submission *submission) {
    submission->next = NULL;
    submission->is_pending = true;
    vs_lock_awake(&submitter->lock);
    *(submitter->first ? &submitter->last->next : &submitter->first) = submission;
    submitter->last = submission;
    if (!submitter->is_busy) {
        submitter->is_busy = true;
        for (vs_submission *next; (next = submitter->first);) {
            submitter->first = next->next;
            pthread_mutex_unlock(&submitter->lock);
            hand_over(submitter->backend, next);
            vs_lock_awake(&submitter->lock);
        }
        submitter->is_busy = false;
    }
    pthread_mutex_unlock(&submitter->lock);
}

void vs_await_submission(const vs_submission *submission) {
    while (submission->is_pending) sched_yield();
}

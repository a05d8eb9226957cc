/* Hands the commands of all of a device's queues to its driver, from one thread at a time.
 *
 * A driver has one lock, and a thread that finds it taken goes to sleep, which costs far more than
 * the call. So a thread that finds another at the driver leaves its commands for that one to hand
 * over, and goes on with its own work (flat combining; Hendler et al. 2010). */
#ifndef VS_COMPUTE_SUBMISSION_H
#define VS_COMPUTE_SUBMISSION_H

#include <pthread.h>
#include <stdatomic.h>

#include "compute/backend.h"

typedef enum { VS_IDLE, VS_KERNELS, VS_TRANSFERS } vs_activity;

/* A stretch of a queue, from its first command until it has been waited for. */
typedef struct vs_submission {
    vs_stretch stretch;
    vs_activity activity;
    void *queue; /* the backend's */
    /* The queue's first failure to submit, after which the driver gets none of its commands. The
     * queue may read it once one of its submissions was refused. */
    vs_error *failure;
    bool was_refused;
    struct vs_submission *next;
    atomic_bool is_pending;
} vs_submission;

typedef struct {
    const vs_backend *backend;
    pthread_mutex_t lock;
    vs_submission *first, *last; /* that are pending */
    bool is_busy;                /* a thread is handing them over */
} vs_submitter;

/* Adds a command to a stretch. A launch gets copies of its arguments' values, since it is made
 * later. False without memory. */
bool vs_add_command(vs_stretch *stretch, const vs_command *command);
void vs_clear_commands(vs_stretch *stretch);

/* Submissions reach the driver in the order of these calls. The caller must leave one alone
 * until vs_await_submission() has returned. */
void vs_submit(vs_submitter *submitter, vs_submission *submission);
/* Returns once the driver has the commands, or has refused them. */
void vs_await_submission(const vs_submission *submission);

#endif

/* Screening many structures into one results file. docs/screening.md describes the files. */
#ifndef VOIDSCOPE_BATCH_H
#define VOIDSCOPE_BATCH_H

#include "voidscope.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Batches ---- */

/** A batch hands out the jobs that its results file lacks, and records their rows. A worker does
 *  jobs, with all its threads and devices. They may be in different processes of one build. */
typedef struct vs_batch vs_batch;
typedef struct vs_worker vs_worker;

#define VS_MAX_BATCH_PROBES 64

/** Counts rows: one for each frame and probe. */
typedef struct {
    uint64_t total;        /* grows as files turn out to hold several frames */
    uint64_t done;         /* in the results file, failures included */
    uint64_t done_earlier; /* of those, by earlier runs */
    uint64_t failed;
    uint64_t warned; /* of this run's rows, those with warnings */
} vs_batch_summary;

typedef struct {
    const char *text;
    uint64_t count;
} vs_batch_count;

/** What these point to must outlast the batch and the worker. */
typedef struct {
    size_t size;
    const char *const *paths; /* files, and folders to search */
    size_t path_count;
    const char *const *lists; /* files with a path on each line; "-" is standard input */
    size_t list_count;
    const char *out;             /* JSON Lines; a file that exists is resumed */
    const char *csv;             /* may be NULL, as may all that follow */
    const char *block_dir;       /* is made if need be */
    const char *block_extension; /* ".json" for RASPA3; NULL: ".block" */

    const vs_read_options *reading; /* a frame of 0 means all */
    const vs_options *analysis;     /* its progress callback is not used */
    const vs_probe *const *probes;  /* in place of that of `analysis` */
    size_t probe_count;
    const vs_engine_options *engine;

    size_t shard, shard_count; /* only this part of the jobs, from 0; a count of 0: all */
    size_t worker_count;       /* with several, the frames of a large file go to all */
    /* Workers on one machine divide its GPUs and, unless `engine` says otherwise, its memory.
     * Those that may run on the same cores divide them too. A count of 0 is as 1. */
    size_t node_rank, workers_on_node, workers_on_cores;

    /* The first two are called from any thread but one at a time, and `cancelled` from many. */
    void (*progress)(const vs_batch_summary *summary, void *user);
    void (*warn)(const char *message, void *user);
    int (*cancelled)(void *user);
    void *user;
} vs_batch_options;
#define VS_BATCH_OPTIONS_INIT                                                                      \
    {                                                                                              \
        sizeof(vs_batch_options), NULL, 0, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 0,   \
            NULL, 0, 0, 0, 0, 0, 0, NULL, NULL, NULL, NULL                                         \
    }

/** Finds the inputs, locks the results file, mends it and drops rows that are out of date. */
vs_status vs_batch_new(const vs_batch_options *options, vs_batch **out, vs_error *err);
/** Succeeds once every row is safely stored, even if some are error rows. Otherwise it says why
 *  not, and a new batch with the same options goes on from there. */
vs_status vs_batch_finish(vs_batch *batch, vs_error *err);
void vs_batch_free(vs_batch *batch);

/** These three are for when no worker is running. The last two return NULL past the end. */
const vs_batch_summary *vs_batch_summarise(const vs_batch *batch);
/** Failures by cause, the commonest first, each with the message of one. */
const vs_batch_count *vs_batch_failure(const vs_batch *batch, size_t index);
/** This run's rows by the id of the device that computed the grid. */
const vs_batch_count *vs_batch_device(const vs_batch *batch, size_t index);

/** Carries a worker's message to vs_batch_receive() and, unless `reply` is NULL, brings back the
 *  reply. Called from many threads at once; a thread's messages must keep their order. */
typedef void (*vs_batch_link)(void *user, const void *message, size_t size, void *reply);
#define VS_BATCH_REPLY_SIZE 8192

/** The link to a vs_batch, `keeper`, in this process. vs_batch_finish() reports what goes wrong. */
void vs_batch_receive(void *keeper, const void *message, size_t size, void *reply);
/** Non-zero while there are jobs to hand out, such as those that a failed worker gave back. */
int vs_batch_has_jobs(vs_batch *batch);

/** Takes the same options as the batch that it is to work for. */
vs_status vs_worker_new(const vs_batch_options *options, vs_worker **out, vs_error *err);
/** Works until the batch has no job for it. After a failure it has given its jobs back, has told
 *  the batch why, and takes no more. */
vs_status vs_worker_run(vs_worker *worker, vs_batch_link link, void *user, vs_error *err);
void vs_worker_free(vs_worker *worker);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif

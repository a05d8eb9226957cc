/* The messages between a batch's coordinator and its workers, and the queue of jobs on disk. */
#ifndef VS_BATCH_JOB_H
#define VS_BATCH_JOB_H

#include <stdio.h>

#include "base/file.h"

typedef struct {
    uint64_t file;   /* as vs_file_id() */
    uint64_t place;  /* as vs_file_place() */
    uint64_t size;   /* of the file when it was found */
    uint64_t probes; /* a bit for each probe to do; 0 means that there is no job */
    uint32_t frame;  /* from 1; 0 means all frames of the file */
    bool name_is_shared;
    char path[PATH_MAX];
} vs_job;

/* The bytes of a job that are in use, which end with its path. */
size_t vs_job_size(const vs_job *job);

/* A spool is a queue of jobs in a temporary file, so that a long list takes no memory. */
vs_status vs_spool_new(FILE **spool, vs_error *err);
vs_status vs_spool_add(FILE *spool, const vs_job *job, vs_error *err);
/* Goes from adding to reading, from the start. */
vs_status vs_spool_rewind(FILE *spool, vs_error *err);
vs_status vs_spool_next(FILE *spool, vs_job *job, vs_error *err);

typedef enum {
    VS_WANT_JOB,  /* the reply is a vs_job */
    VS_MORE_ROWS, /* a file has more frames than planned, and so `count` more rows */
    VS_ROW,       /* parts: the JSON line, the CSV line, the error or device, the warning codes */
    VS_JOB_RETURNED,  /* the vs_job that a failed worker has not done */
    VS_NOTICE,        /* a warning */
    VS_STILL_WORKING, /* what has taken `seconds` so far */
    VS_WORKER_FAILED  /* the message behind `status` */
} vs_message_kind;

#define VS_MESSAGE_PARTS 4

/* The head of a message, which its parts follow. Texts include their NUL. */
typedef struct {
    vs_message_kind kind;
    vs_status status;
    uint64_t count; /* for a row, of its warnings */
    uint64_t cause; /* as vs_cause_of() */
    uint64_t claim; /* for a row with a block file, as vs_block_write() */
    double seconds;
    bool skipped; /* for a row */
    uint64_t part_sizes[VS_MESSAGE_PARTS];
} vs_message;

#endif

/* Resuming a batch. The results file is the only checkpoint: its rows are loaded and matched with
 * this run's inputs, those that are still valid are taken in place of jobs, and the file is then
 * repaired by removing the others. No file changes until all checks have passed. */
#ifndef VS_BATCH_RESUME_H
#define VS_BATCH_RESUME_H

#include "batch/inputs.h"
#include "batch/line_file.h"
#include "batch/row.h"
#include "batch/tally.h"

typedef struct {
    uint64_t file, content;
    size_t line;
    uint32_t frame, frame_count;
    uint32_t examined; /* in the first row of a job: how many of its rows are used up */
    vs_old_row old;
    uint8_t probe;
    uint8_t cause; /* its kind in the tally of failures, plus 1; 0 for a result */
    bool redo : 1; /* it lacks its block file, failed through no fault of its input, or was skipped
                      under another condition */
    bool skipped : 1;    /* it failed a condition */
    bool dropped : 1;    /* it will be removed from the file */
    bool outdated : 1;   /* its input has changed, so its block file goes with it */
    bool superseded : 1; /* release 1.0.0 may have got it wrong, so it counts as outdated */
    bool has_block : 1;
    bool block_differs : 1; /* another file has taken the name of its block file */
    bool moved : 1;         /* its input was known by its place or its bytes, and not by its id */
    bool other_project : 1; /* it is of a file at the same place in another, joined project */
    bool reviewed : 1;      /* in a file's first row: frame_count now holds for the file */
} vs_stored_row;

typedef struct {
    const vs_settings *settings;
    vs_line_file *results;
    vs_tally *failures;
    vs_inputs *inputs;

    VS_LIST(vs_stored_row) rows; /* by file, frame and probe */
    VS_LIST(size_t) dropped_lines;
    size_t torn_size;      /* of a last line without its end */
    size_t same_path_rows; /* rows that have an input's path, but are taken for another file's */
    char *old_text;        /* the settings as release 1.0.0 wrote them, once that is needed */
} vs_resume_state;

/* Reads the results file, and fails unless it holds only a batch's rows, made with these settings.
 * The caller sets the first four fields and zeroes the rest. */
vs_status vs_resume_load(vs_resume_state *resume, vs_error *err);
void vs_resume_free(vs_resume_state *resume);

/* The rows of one file, which are adjacent; NULL if it has none. */
vs_stored_row *vs_resume_rows_of(const vs_resume_state *resume, uint64_t file, size_t *count);

/* Drops the outdated rows of a job's file. Sets how many frames the file has, or 0 if no valid row
 * tells. Fails if doing a row again would replace a block file that is not this batch's. */
vs_status vs_resume_review(vs_resume_state *resume, const vs_job *job, size_t *frame_count,
                           vs_error *err);

/* A valid row for this job that no earlier call has returned, or NULL. */
const vs_stored_row *vs_resume_take_row(vs_resume_state *resume, uint64_t file, size_t frame,
                                        size_t probe);

/* Takes what is torn or dropped out of the file, and removes the block files that are outdated. */
vs_status vs_resume_repair(vs_resume_state *resume, vs_error *err);

#endif

/* Computing the rows of one structure: its geometry once, the condition on that, and then the task
 * for each probe, within the time limit. */
#ifndef VS_BATCH_ROW_FIGURES_H
#define VS_BATCH_ROW_FIGURES_H

#include "batch/settings.h"

/* The caller sets the first five fields and zeroes the rest. Release with vs_frame_work_free(). */
typedef struct {
    const vs_settings *settings;
    vs_engine *engine;
    const vs_structure *structure;
    void (*still_working)(void *user, const char *what, double seconds); /* from any thread */
    void *user;

    vs_result *sphere;
    json_t *geometry; /* its document */
    vs_error geometry_failure;
} vs_frame_work;

void vs_frame_work_free(vs_frame_work *frame);

typedef struct {
    json_t *document;
    const vs_result *result; /* that has the blocking spheres and the devices */
    bool skipped;

    vs_result *analysis;
    vs_isotherm *isotherm;
    vs_diffusion *diffusion;
} vs_row_figures;

/* A timeout fails as VS_ERR_CANCELLED. Release with vs_row_figures_free(), after a failure too. */
vs_status vs_compute_row(vs_frame_work *frame, const vs_batch_probe *probe, vs_row_figures *out,
                         vs_error *err);
void vs_row_figures_free(vs_row_figures *figures);

#endif

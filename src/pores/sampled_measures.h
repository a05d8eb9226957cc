/* The measures that have no closed form: occupiable volumes, pore sizes, and the shares of several
 * 3-D channels in their total. A device counts the samples. */
#ifndef VS_PORES_SAMPLED_MEASURES_H
#define VS_PORES_SAMPLED_MEASURES_H

#include "compute/queue.h"
#include "pores/measures.h"

typedef struct {
    const vs_boundary *boundary;
    const vs_percolation *percolation;
    bool occupiable, pore_sizes; /* what is wanted */
    vs_pore_measures *measures;  /* with what vs_measure_regions() sets */
    vs_work work;
} vs_sampled_measures;

/* Roughly, as a queue counts them. 0 if there is nothing to sample. */
double vs_sampling_operations(const vs_sampled_measures *wanted);
/* It may be called again after a failure. */
vs_status vs_sample_measures(const vs_sampled_measures *wanted, vs_queue *queue, vs_error *err);

#endif

/* Areas and volumes of the regions. docs/methods.md gives the formulas. */
#ifndef VS_PORES_MEASURES_H
#define VS_PORES_MEASURES_H

#include "pores/boundary.h"
#include "pores/percolation.h"

typedef struct {
    double surface, volume;
} vs_region_size;

/* In bins of 0.1 Å, of which the last is empty. All arrays are parts of the first. */
typedef struct {
    size_t count, peak_count;
    double *diameter;     /* at which each begins */
    double *cumulative;   /* the share of the open volume from there on */
    double *per_diameter; /* the occupiable volume in it, in Å³ per Å */
    double *peaks;        /* diameters */
} vs_pore_sizes;

/* Zeroed to begin with. Free `regions` and `pore_sizes.diameter`. */
typedef struct {
    vs_split surface, volume, occupiable;
    vs_region_size *regions;
    vs_pore_sizes pore_sizes;
} vs_pore_measures;

/* Sets the surfaces and volumes. The rest is left to sampled_measures.h. */
vs_status vs_measure_regions(const vs_boundary *boundary, vs_work work, vs_pore_measures *measures,
                             vs_error *err);

#endif

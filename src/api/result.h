/* What an analysis leaves. */
#ifndef VS_API_RESULT_H
#define VS_API_RESULT_H

#include "base/text.h"
#include "blocking/sphere_blocking.h"
#include "model/forcefield.h"
#include "model/probe.h"

/* How an energy was worked out. */
typedef struct {
    char *forcefield;
    vs_messages paths; /* of its files */
    double cutoff, barrier;
    vs_truncation truncation; /* as it was asked for */
    bool shifted, tail_corrections;
    VS_LIST(vs_lj_type) rules; /* that the framework's atoms took */
    double net_charge;
} vs_energy_settings;

struct vs_result {
    vs_summary summary;
    vs_structure *structure;
    vs_region *regions; /* channels, then pockets */
    vs_spheres spheres;
    VS_LIST(vs_device_use) devices;
    double *pore_sizes;
    double histogram[VS_DESCRIPTOR_BINS]; /* whichever the summary has */
    vs_energetics energetics;
    vs_warnings warnings;
    vs_trace *trace;
    bool molecule_gets_along[3]; /* a, b and c */

    /* With VS_KEEP_GRIDS, on the summary's grid with a fastest, else NULL: kJ/mol; and n in the
     * n-th channel, -n in the n-th pocket, 0 where closed. A hard sphere needs neither. The
     * free energies follow the energies, as a second grid. */
    float *energy_grid, *region_grid;
    float *density_grid; /* likewise, of an isotherm: guests per Å³ */
    bool density_converged;

    /* The settings that the summary lacks. */
    vs_radii radii;
    vs_probe *molecule; /* NULL for a sphere */
    double angle_step;
    vs_energy_settings energy;
    char *devices_asked;
    vs_jit jit;
    vs_kernel kernel;
    vs_segment segment;
    size_t threads;
};

/* vs_check_output(), for each of the result's inputs. */
vs_status vs_result_check_output(const vs_result *result, const char *path, vs_error *err);
/* Writes the text to a file that is none of the inputs, and releases it. */
vs_status vs_result_save(const vs_result *result, const char *path, vs_text *text, vs_error *err);

/* Adds the totals, but not the stages. */
void vs_add_timings(vs_timings *timings, const vs_timings *more);
/* Gives a result the warnings, inputs and times of another analysis that it rests on. */
vs_status vs_add_analysis(vs_result *result, const vs_result *other, vs_error *err);

/* Releases the channels and pockets, while the summary still counts them. */
void vs_result_drop_regions(vs_result *result);

#endif

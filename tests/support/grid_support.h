/* Seeded crystals, and their grids from any device. */
#ifndef VS_TESTS_SUPPORT_GRID_SUPPORT_H
#define VS_TESTS_SUPPORT_GRID_SUPPORT_H

#include "../../cl/site_potentials.h"
#include "compute/launch_config.h"
#include "compute/stream.h"
#include "pores/sphere_grid.h"
#include "support/support.h"

typedef struct {
    const char *name;
    double cell[6];
    size_t atoms;
    double spread; /* the share of each axis that holds atoms */
    double probe;
    int shape[3];
} recipe;

/* `crowded` overflows a tile's list and fills more than 64 KiB; `tiny` suits a simulator. */
extern const recipe triclinic, thin, crowded, roomy, tiny;

typedef struct {
    const recipe *recipe;
    vs_structure *structure;
    vs_radii radii;
    vs_sphere_grid *grid;
    vs_grid_mask *words; /* from the host's portable all-atoms kernel */
    size_t bytes;
} sample;

sample make_sample(const recipe *from, vs_kernel kernel, uint64_t seed);
void free_sample(sample *made);

/* The index-th CUDA or OpenCL device, or NULL past the end. */
const vs_device *compiling_device(size_t index);
/* The first of them; skips the test if there is none. */
const vs_device *need_compiling_device(void);
vs_device_context *open_for_test(const vs_device *device, const char *cache_folder);

/* cl/primitives.cl and tests/compute/group_kernels.cl, always at the same address. */
const char *group_kernels_source(void);

/* Streams a sample's grid, and fails the test unless it is the host's, bit for bit. The plan needs
 * its devices; it gets the task, and two threads and ample memory unless it has its own. */
vs_stream_report expect_grid(const sample *made, vs_stream_plan plan);
/* The same for any task, whose answer the host first works out. */
void expect_as_on_host(const vs_tiled_kernel *task, vs_stream_plan plan);
#define ON(open, ...) ((vs_stream_plan){.devices = {open}, .device_count = 1, __VA_ARGS__})

typedef double potential(vec3 position); /* in K, at a fractional position */

/* Of the scale MIN_SCALE, for free(). The values are smoothed by the spline rather than met, which
 * changes nothing where they are constant. */
float *made_up_spline(int points, potential *energy, spline_layout *layout);

#endif

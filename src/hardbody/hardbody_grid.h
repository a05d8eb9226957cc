/* The host's side of cl/hardbody_grid.cl, which tests a hard molecule for overlap in every
 * configuration: the kernel's inputs, the rows worth testing, and the self-test for devices. */
#ifndef VS_HARDBODY_HARDBODY_GRID_H
#define VS_HARDBODY_HARDBODY_GRID_H

#include "../../cl/hardbody_grid.h"
#include "configspace/bricks.h"
#include "hardbody/neighbour_list.h"
#include "math/simd_dispatch.h"
#include "pores/clearance.h"

#define VS_MAX_MASKS_IN_LAYER (1 << 14)

typedef struct {
    vs_tiled_kernel task;
    vs_layout layout;
    const vs_neighbour_list *neighbours;
    hardbody_grid parameters;
    double clear_gap;         /* about the clearance, in Å, that makes a configuration clear */
    VS_LIST(vs_float4) table; /* the kernel's first input */
    int *indices;             /* and its second */
    bool *is_free;
    vs_text constants;
} vs_hardbody_grid;

/* Adds the rows to the layout, and makes the task. What the arguments point to must outlast the
 * grid. The clearance tells the free bricks; with NULL every brick is computed. Release with
 * vs_hardbody_grid_free(), after a failure too. */
vs_status vs_hardbody_grid_init(vs_hardbody_grid *grid, const vs_layout *without_rows,
                                const vs_neighbour_list *neighbours, const vs_clearance *field,
                                vs_work work, vs_error *err);
void vs_hardbody_grid_free(vs_hardbody_grid *grid);

/* Where the clearance at a brick's middle is above this, the brick is free. */
double vs_clearance_of_free_brick(const vs_body *body, const mat3 *step, double clear_gap);

/* The kernel on the host. The second tells whether some atoms can all fit at a point of a brick. */
void VS_FOR_EACH_SIMD(vs_hardbody_layers, const vs_tiled_kernel *task, int first_layer,
                      int layer_count, void *out);
#define vs_hardbody_layers VS_BY_SIMD(vs_hardbody_layers)
bool VS_FOR_EACH_SIMD(vs_atoms_may_fit, const vs_hardbody_grid *grid, vs_row row,
                      const vs_float4 *atoms, size_t count);
#define vs_atoms_may_fit VS_BY_SIMD(vs_atoms_may_fit)

#endif

#include "potential/site_potentials.h"

#include "compute/host_prelude.h"
#include "potential/kernels.h"

#include "../../cl/spline.cl"

#define READ_PAST_END 32 /* values; kernels round a row's length up, and drop what is too much */
#define OPERATIONS_PER_POINT 20.0

spline_layout vs_spline_layout(const vs_potential_plan *plan, double reach) {
    const mat3 *inverse = &plan->model->structure->cell.inverse;
    const int *shape = plan->shape;
    double steps = reach * shape[0] * vec_length(mat_column(inverse, 0));
    int halo = (int)ceil(steps) + 2;
    return (spline_layout){shape[0], shape[1], shape[2], halo, shape[0] + 2 * halo + 1};
}

static uint64_t bytes_of_kinds(size_t kinds, spline_layout layout) {
    return (spline_row(layout, (int)kinds, 0, 0) + READ_PAST_END) * sizeof(float);
}

uint64_t vs_spline_bytes(const vs_interactions *model, spline_layout layout) {
    return bytes_of_kinds(model->kind_count, layout);
}

static void sum_energy(const vs_site_potentials *potentials, const vs_site_fields *fields,
                       size_t kind, vs_queue *queue) {
    const vs_potential_grid *grid = potentials->grid;
    const vs_interactions *model = grid->plan.model;
    const spline_layout s = potentials->layout;
    double charge = model->charges ? model->kinds[kind].site->charge : 0;
    vs_field lj = {NULL, -1}, coulomb = {NULL, -1};
    if (charge != 0) coulomb = fields->at[grid->parameters.lj_grids];
    for (int i = 0; i < grid->parameters.lj_grids; i++)
        if (grid->kind_of_field[i] == kind) lj = fields->at[i];
    site_terms terms = {(int)kind, lj.place, coulomb.place, (float)charge,
                        (float)model->kinds[kind].tail};
    vs_launch(queue, vs_potential_kernels()->sum_site_energy, (size_t)s.nb * (size_t)s.nc,
              OPERATIONS_PER_POINT * s.na, VS_VALUE(s), VS_VALUE(terms), VS_BUFFER(lj.buffer),
              VS_BUFFER(coulomb.buffer), VS_BUFFER(fields->long_range),
              VS_BUFFER(potentials->values_on_device), VS_BUFFER(potentials->lowest_on_device));
}

static void fit_spline(const vs_site_potentials *potentials, int kind, vs_queue *queue) {
    const vs_potential_kernel_set *kernels = vs_potential_kernels();
    const spline_layout s = potentials->layout;
    size_t rows = (size_t)s.nb * (size_t)s.nc;
    double in_row = OPERATIONS_PER_POINT * s.na;
    vs_buffer *values = potentials->values_on_device;
    vs_launch(queue, kernels->store_site_energy, rows, in_row, VS_VALUE(s), VS_VALUE(kind),
              VS_BUFFER(potentials->lowest_on_device), VS_BUFFER(values));
    for (int axis = 2; axis > 0; axis--)
        vs_launch(queue, kernels->fit_across_rows, (size_t)potentials->shape[3 - axis],
                  in_row * potentials->shape[axis], VS_VALUE(s), VS_VALUE(kind), VS_VALUE(axis),
                  VS_BUFFER(values));
    vs_launch(queue, kernels->fit_along_rows, vs_ceil_div(rows, LINES_IN_GROUP),
              in_row * LINES_IN_GROUP, VS_VALUE(s), VS_VALUE(kind), VS_BUFFER(values));
}

static vs_site_potentials in_buffers(const vs_potential_grid *grid, double reach, vs_buffer *values,
                                     vs_buffer *lowest) {
    return (vs_site_potentials){.grid = grid,
                                .shape = grid->plan.shape,
                                .layout = vs_spline_layout(&grid->plan, reach),
                                .values_on_device = values,
                                .lowest_on_device = lowest};
}

static vs_status copy_to_host(vs_site_potentials *potentials, vs_queue *queue, vs_error *err) {
    const vs_interactions *model = potentials->grid->plan.model;
    potentials->values = vs_download(queue, potentials->values_on_device,
                                     bytes_of_kinds(model->probe_kinds, potentials->layout));
    potentials->lowest =
        vs_download(queue, potentials->lowest_on_device, model->kind_count * sizeof(int));
    VS_TRY(vs_queue_finish(queue, err));
    for (size_t kind = 0; kind < model->probe_kinds; kind++)
        potentials->scales[kind] = scale_for(potentials->lowest[kind]);
    return VS_OK;
}

vs_status vs_site_potentials_fit(vs_site_potentials *potentials, const vs_potential_grid *grid,
                                 double reach, vs_queue *queue, const vs_site_fields *fields,
                                 vs_error *err) {
    const vs_interactions *model = grid->plan.model;
    size_t kinds = model->kind_count;
    vs_buffer *values =
        vs_buffer_new(queue, vs_spline_bytes(model, vs_spline_layout(&grid->plan, reach)));
    *potentials = in_buffers(grid, reach, values, vs_buffer_new(queue, kinds * sizeof(int)));
    vs_buffer_fill(queue, potentials->lowest_on_device, 0, kinds);
    for (size_t kind = 0; kind < kinds; kind++) {
        sum_energy(potentials, fields, kind, queue);
        if (kind < model->probe_kinds) fit_spline(potentials, (int)kind, queue);
    }
    return copy_to_host(potentials, queue, err);
}

vs_status vs_site_potentials_reuse(vs_site_potentials *potentials, const vs_potential_grid *grid,
                                   double reach, vs_queue *queue, vs_buffer *values,
                                   vs_buffer *lowest, vs_error *err) {
    *potentials = in_buffers(grid, reach, values, lowest);
    return copy_to_host(potentials, queue, err);
}

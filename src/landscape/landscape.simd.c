/* The landscape's energy and gradient off the grid. No device has to match these to the bit. */
#include "landscape/landscape.h"

#include "compute/host_prelude.h"

#include "../../cl/spline.cl"

#include "../../cl/site_energy.cl"

FUNCTION double sum_sites(const vs_landscape *land, const vs_configuration *configuration,
                          bool with_gradient, vec3 gradient[2]) {
    const vs_site_potentials *potentials = land->potentials;
    const vs_layout *layout = &land->layout;
    const double per_kelvin = 1 / land->temperature;
    double energy = 0;
    for (int i = 0; i < land->grid.sites; i++) {
        vec3 offset = vs_site_offset(land, configuration, i);
        vec3 place = vec_times(vec_add(configuration->position, offset), &layout->per_step),
             of_site;
        int point[3], kind = land->stencils[i].kind;
        float within[3], by_step[3];
        UNROLL
        for (int k = 0; k < 3; k++) {
            point[k] = floor_int(place.at[k]);
            within[k] = (float)(place.at[k] - point[k]);
            point[k] = wrapped(point[k], layout->shape[k]);
        }
        energy +=
            energy_and_gradient(potentials->layout, vs_potential_row(potentials, (size_t)kind, 0),
                                potentials->scales[kind], point, within, with_gradient, by_step);
        if (!with_gradient) continue;
        UNROLL
        for (int k = 0; k < 3; k++)
            of_site.at[k] = per_kelvin * vec_dot(layout->per_step.row[k],
                                                 vec(by_step[0], by_step[1], by_step[2]));
        gradient[0] = vec_add(gradient[0], of_site);
        gradient[1] = vec_add(gradient[1], vec_cross(offset, of_site));
    }
    return energy * per_kelvin;
}

double vs_evaluate(const vs_landscape *land, const vs_configuration *configuration,
                   vec3 gradient[2]) {
    if (!gradient) return sum_sites(land, configuration, false, NULL);
    gradient[0] = gradient[1] = vec(0, 0, 0);
    return sum_sites(land, configuration, true, gradient);
}

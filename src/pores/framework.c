#include "pores/framework.h"

vs_status vs_framework_init(vs_framework *framework, const vs_structure *structure,
                            const vs_radii *radii, vs_error *err) {
    *framework = (vs_framework){.reduced = vs_reduced_cell_of(&structure->cell),
                                .atoms = vs_new_array(vs_ball, structure->atoms.count),
                                .count = structure->atoms.count,
                                .smallest = INFINITY};
    if (!framework->atoms) return vs_no_memory(err);
    const vs_reduced_cell *reduced = &framework->reduced;
    for (size_t i = 0; i < framework->count; i++) {
        const vs_atom *atom = &structure->atoms.at[i];
        double radius = vs_radius_of(radii, atom);
        framework->atoms[i] = (vs_ball){
            vs_into_ortho_box(reduced, vec_times(atom->position, &reduced->cell)), radius};
        framework->smallest = VS_MIN(framework->smallest, radius);
        framework->largest = VS_MAX(framework->largest, radius);
    }
    VS_TRY(vs_cell_list_init(&framework->bins, reduced, framework->atoms, framework->count, err));
    return vs_exact_symmetry_init(&framework->symmetry, reduced, framework->atoms, framework->count,
                                  &structure->operators, err);
}

void vs_framework_free(vs_framework *framework) {
    free(framework->atoms);
    vs_exact_symmetry_free(&framework->symmetry);
    vs_cell_list_free(&framework->bins);
}

vs_box vs_candidates_box(const vs_framework *framework, vs_box box, double reach) {
    for (int k = 0; k < 3; k++)
        box.half.at[k] += VS_MIN(reach, framework->reduced.nearest_image.at[k] + 1e-3);
    return box;
}

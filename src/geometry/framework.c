#include "geometry/framework.h"

vs_status vs_framework_fill(vs_framework *framework, const vs_structure *structure,
                            const vs_radii *radii, vs_error *err) {
    *framework = (vs_framework){.frame = vs_frame_of(&structure->cell),
                                .atoms = vs_new_array(vs_ball, structure->atoms.count),
                                .count = structure->atoms.count,
                                .smallest = INFINITY};
    if (!framework->atoms) return vs_no_memory(err);
    const vs_frame *frame = &framework->frame;
    for (size_t i = 0; i < framework->count; i++) {
        const vs_atom *atom = &structure->atoms.at[i];
        double radius = radii->of[atom->element];
        framework->atoms[i] =
            (vs_ball){vs_into_brick(frame, vec_times(atom->position, &frame->cell)), radius};
        framework->smallest = VS_MIN(framework->smallest, radius);
        framework->largest = VS_MAX(framework->largest, radius);
    }
    return vs_bins_fill(&framework->bins, frame, framework->atoms, framework->count, err);
}

void vs_framework_free(vs_framework *framework) {
    free(framework->atoms);
    vs_bins_free(&framework->bins);
}

vs_status vs_gather_rivals(const vs_framework *framework, vs_box box, double reach,
                           vs_images *found, vs_error *err) {
    for (int k = 0; k < 3; k++)
        box.half.at[k] += fmin(reach, framework->frame.nearest_image.at[k] + 1e-3);
    return vs_bins_gather(&framework->bins, box, found, err);
}

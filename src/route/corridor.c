#include "route/corridor.h"

#define MAX_CELLS 8 /* along a vector of the shortest basis */

vs_corridor vs_corridor_for(const vs_reduced_cell *reduced, int axis, double bound, double slack) {
    const vs_corridor everywhere = {.count = 0};
    vs_corridor corridor = {.half_bound = bound / 2, .slack = slack};
    const mat3 inverse = mat_inverse(&reduced->lattice);
    int most[3];
    for (int k = 0; k < 3; k++) {
        const double cells = bound * vec_length(vec(inverse.row[0].at[k], inverse.row[1].at[k],
                                                    inverse.row[2].at[k]));
        if (!(cells < MAX_CELLS)) return everywhere;
        most[k] = (int)(cells + 1e-9);
    }
    for (int a = -most[0]; a <= most[0]; a++)
        for (int b = -most[1]; b <= most[1]; b++)
            for (int c = -most[2]; c <= most[2]; c++) {
                const vec3 period = vec_times(vec(a, b, c), &reduced->lattice);
                const double length = vec_length(period);
                if (vs_shift_of(reduced, period).at[axis] <= 0 || length > bound) continue;
                if (corridor.count == VS_MAX_TUBES) return everywhere;
                corridor.tubes[corridor.count].direction = vec_unit(period);
                corridor.tubes[corridor.count].half_length = length / 2;
                corridor.tubes[corridor.count++].half_width =
                    sqrt(bound * bound - length * length) / 2;
            }
    return corridor;
}

bool vs_corridor_holds(const vs_corridor *corridor, vec3 position) {
    const vec3 way = vec_sub(position, corridor->source);
    for (size_t i = 0; i < corridor->count; i++) {
        const double along = fabs(vec_dot(way, corridor->tubes[i].direction));
        const double from_middle =
            VS_MAX(corridor->tubes[i].half_length - along - corridor->slack, 0) /
            corridor->half_bound;
        const double width =
            corridor->slack + corridor->tubes[i].half_width * sqrt(1 - from_middle * from_middle);
        if (vec_square(way) - along * along <= width * width) return true;
    }
    return !corridor->count;
}

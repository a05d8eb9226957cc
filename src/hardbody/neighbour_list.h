/* Neighbour lists of the framework's atoms, for a hard molecule.
 *
 * A site's power with respect to an atom is their squared distance less the square of their summed
 * radii, as in a power diagram (Aurenhammer 1987). It is positive unless they overlap. The cell is
 * cut into bins, and each lists the atoms that can give the least power in or just outside it. */
#ifndef VS_HARDBODY_NEIGHBOUR_LIST_H
#define VS_HARDBODY_NEIGHBOUR_LIST_H

#include "base/text.h"
#include "base/work.h"
#include "compute/tiled_kernel.h"
#include "model/body.h"
#include "pores/framework.h"

typedef struct {
    int bins[3];
    size_t bin_count;
    mat3 bin, per_bin;        /* a bin's edges, and the inverse */
    double max_power;         /* the lists hold for any power up to this */
    double smallest, largest; /* radii */
    int *starts;              /* of each bin in the list */
    VS_LIST(vs_float4) list;  /* from the middle of their bin; w is the radius */
} vs_neighbour_list;

/* `shape` is that of the grid, whose bricks may overhang a bin. VS_KERNEL_ALL_ATOMS lists every
 * atom within range. Release with vs_neighbour_list_free(), after a failure too. */
vs_status vs_neighbour_list_init(vs_neighbour_list *neighbours, const vs_framework *framework,
                                 const vs_body *body, const int shape[3], vs_kernel kernel,
                                 vs_work work, vs_error *err);
void vs_neighbour_list_free(vs_neighbour_list *neighbours);
/* The bytes that the lists will take, roughly. */
double vs_neighbour_list_memory(const vs_reduced_cell *reduced, double spacing);

typedef struct {
    vec3 point; /* from the middle of the bin */
    const vs_float4 *begin, *end;
} vs_bin;

static inline vs_bin vs_bin_at(const vs_neighbour_list *neighbours, vec3 point) {
    vec3 at = vec_times(point, &neighbours->per_bin);
    int bin = 0;
    for (int k = 2; k >= 0; k--) {
        int whole = floor_int(at.at[k]), rest = whole % neighbours->bins[k];
        bin = bin * neighbours->bins[k] + rest + (rest < 0 ? neighbours->bins[k] : 0);
        at.at[k] -= whole + 0.5;
    }
    return (vs_bin){vec_times(at, &neighbours->bin), neighbours->list.at + neighbours->starts[bin],
                    neighbours->list.at + neighbours->starts[bin + 1]};
}

/* The least power of a site, up to max_power. It is positive where the site fits. */
static inline double vs_power_in(const vs_neighbour_list *neighbours, const vs_bin *bin,
                                 double radius) {
    double least = neighbours->max_power;
    for (const vs_float4 *atom = bin->begin; atom < bin->end; atom++) {
        double radii = atom->w + radius;
        double power =
            vec_square(vec_sub(bin->point, vec(atom->x, atom->y, atom->z))) - radii * radii;
        least = VS_MIN(least, power);
    }
    return least;
}

static inline double vs_power_at(const vs_neighbour_list *neighbours, vec3 point, double radius) {
    const vs_bin bin = vs_bin_at(neighbours, point);
    return vs_power_in(neighbours, &bin, radius);
}

/* The power that a site needs at both ends of a move to be sure of no overlap on the way. The move
 * strays from a straight line by `sagitta`, and `radii` is the largest sum of two radii. */
static inline double vs_power_to_move(double length, double sagitta, double radii) {
    return length * length / 4 + sagitta * (2 * radii + sagitta);
}

#endif

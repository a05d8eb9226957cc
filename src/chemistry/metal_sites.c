/* A site is open if a wide cone from the metal holds no ligand. The widest such cone touches three
 * ligands, or two that lie opposite each other on its rim, so those cones are all tried. */
#include "chemistry/metal_sites.h"

#define MAX_LIGANDS 12 /* with more, no metal has room */

/* The half angle that a cone needs, in degrees. Each lies between the widest gap of the closed
 * polyhedra and that of one with a corner missing: 70.5° and 90° for four ligands, 60° and 80 to
 * 90° for five, and about 55° and 72° beyond. */
static double opening_needed(int ligands) { return ligands == 4 ? 80 : ligands == 5 ? 72 : 68; }

static bool is_empty(vec3 axis, double cosine, const vec3 *directions, int count) {
    const double limit = cosine * vec_length(axis);
    for (int i = 0; i < count; i++)
        if (vec_dot(axis, directions[i]) > limit) return false;
    return vec_square(axis) > 1e-12;
}

bool vs_is_open_metal_site(const vs_bonds *bonds, size_t atom) {
    if (!vs_element_is_metal(bonds->atoms[atom].element)) return false;
    vec3 u[MAX_LIGANDS];
    int count = 0;
    VS_FOR_BONDS(bond, bonds, atom) {
        if (count == MAX_LIGANDS) return false;
        u[count++] = vec_scale(vs_bond_way(bond), 1 / bond->length);
    }
    if (count < 4) return true;
    const double cosine = cos(opening_needed(count) * M_PI / 180);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++) {
            if (is_empty(vec_scale(vec_add(u[i], u[j]), -1), cosine, u, count)) return true;
            for (int k = 0; k < j; k++) {
                const vec3 normal = vec_cross(vec_sub(u[j], u[i]), vec_sub(u[k], u[i]));
                if (is_empty(normal, cosine, u, count) ||
                    is_empty(vec_scale(normal, -1), cosine, u, count))
                    return true;
            }
        }
    return false;
}

/* The diffusion tensor of a guest that hops between the sites of a periodic network.
 *
 * It is the least value of Σ flux × Δ ⊗ Δ over all ways of moving the sites, where Δ is a hop's
 * vector (Trinkle 2018, doi:10.1103/PhysRevLett.121.235901). The positions that give it are called
 * harmonic. In them no hop leads anywhere on average, so rattling between sites counts for nothing.
 */
#ifndef VS_DIFFUSION_MASTER_EQUATION_H
#define VS_DIFFUSION_MASTER_EQUATION_H

#include "base/error.h"
#include "math/symmetric.h"

typedef struct {
    uint32_t from, to;
    vec3 vector;
    double flux; /* hops of one guest in a unit of time, in either one of the two directions */
} vs_hop;

/* `moves` gets what takes each site to its harmonic position. Fluxes may differ by any factor. */
vs_status vs_solve_hops(const vs_hop *hops, size_t count, size_t sites, vec3 *moves, vs_error *err);

static inline vec3 vs_harmonic_vector(const vs_hop *hop, const vec3 *moves) {
    return vec_add(hop->vector, vec_sub(moves[hop->to], moves[hop->from]));
}

mat3 vs_tensor_of_hops(const vs_hop *hops, size_t count, const vec3 *moves);

#endif

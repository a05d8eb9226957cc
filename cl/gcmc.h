/* What the kernels of gcmc.cl are given. Laid out alike on the host and on every device. Energies
 * are in kT, and positions are fractions of the simulation box's edges. */
#ifndef VS_CL_GCMC_H
#define VS_CL_GCMC_H

#define MAX_GASES 8
#define MAX_GUEST_SITES 64
#define MOVES_IN_ROUND 128
#define MAX_CHAIN_ITEMS 128
#define SCREENING_TERMS 12
#define WIDEST_LANES 16 /* the guests' and the wave vectors' arrays are whole multiples of this */
#define VOXELS_IN_GROUP 64
#define OVERLAP 1e7f /* the energy that stands for a place where no guest can be */

/* The numbers that a chain keeps of each guest. After them come x, y and z of each site. */
enum { CENTRE = 0, QUATERNION = 3, FRAMEWORK_ENERGY = 7, INSERTION_BIAS = 8, FIRST_SITE = 9 };

typedef struct {
    triple offset;   /* from the centre, in Å along the body's axes */
    float charge;    /* scaled, so that a product of two over a distance in Å is an energy */
    unsigned values; /* where its spline begins */
    float scale;     /* of that spline */
} guest_site;

/* With s = 1 / r⁶, the energy of two sites is
 * s (s (repulsion + quantum_repulsion / r²) − attraction − quantum_attraction / r²) − shift. */
typedef struct {
    float repulsion, attraction, quantum_repulsion, quantum_attraction, shift;
} site_pair;

typedef struct {
    int first_site, sites;
    int first_number, capacity; /* of its guests among a chain's numbers, field by field */
    int is_charged;
    int first_blocked_word; /* of its pockets, which have a bit for each grid point; -1: none */
    spline_layout layout;

    float own_images;       /* the Fourier energy of one guest alone, averaged over orientations */
    float tails[MAX_GASES]; /* past the cutoff, between one guest and one of each gas */
} guest_kind;

/* The box's edges a, b and c form a lower triangle. */
typedef struct {
    float ax, bx, by, cx, cy, cz;
} box_edges;

/* What the sums over pairs keep in registers. */
typedef struct {
    box_edges box;
    float square_cutoff, square_coulomb_cutoff;
    /* erf(α r) / r is a polynomial in r² × per_square − 1, with the lowest power first. */
    float per_square, screening[SCREENING_TERMS];
} pair_settings;

typedef struct {
    pair_settings pairs;
    box_edges inverse;
    triple to_cell[3];       /* each edge of the box, in those of the cell as given */
    int cells[3], voxels[3]; /* in the box, and in each cell */
    int gases, sites, waves, numbers_in_chain;
    float per_kelvin;
    /* A move is an insertion, a deletion or a displacement if a random number is under these. */
    float insertion_limit, deletion_limit, displacement_limit;
    guest_kind kinds[MAX_GASES];
} gcmc_system;

/* One entry of an alias table (Walker 1977), by which insertions find the wells. */
typedef struct {
    float own_share; /* of the draws of this entry; the rest go to the other voxel */
    unsigned other;
    float log_weight; /* ln κm; see gcmc_moves.cl */
} voxel_proposal;

/* What one launch asks of one chain. */
typedef struct {
    unsigned stream[2]; /* these two name its random numbers */
    unsigned first_round;
    int rounds;
    int counts_density;
    int first_proposal[MAX_GASES];
    int tests[MAX_GASES]; /* whether the gas's insertions also count as test particles */
    /* The logarithms of the proposals' mean weight, and of that × activity × box volume. */
    float log_mean_weight[MAX_GASES], log_activity[MAX_GASES];
} chain_task;

/* Sums over one launch, in which counts and energies are changes since its start. So they stay
 * small enough for single precision. The last of each array of MAX_GASES + 1 is the energy. */
typedef struct {
    float sums[MAX_GASES + 1], products[MAX_GASES][MAX_GASES + 1]; /* a sample for each round */
    /* The Boltzmann factors of the insertions that were tried, and those times the state that each
     * would have led to. */
    float test_weights[MAX_GASES], test_products[MAX_GASES][MAX_GASES + 1];
    float changes[MAX_GASES + 1];
    int was_full; /* an insertion was refused for want of storage */
} chain_sums;

#endif

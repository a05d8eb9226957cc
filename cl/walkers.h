/* What the kernel of walkers.cl is given and gives back. Laid out alike on the host and on every
 * device. Energies are in kT and times in ps. Places are in steps of the grid along a, b and c, and
 * all other lengths are in Å. */
#ifndef VS_CL_WALKERS_H
#define VS_CL_WALKERS_H

#define MAX_WALKERS_IN_GROUP 64

enum { ONE_SITE, LINEAR_BODY, SOLID_BODY };

typedef struct {
    triple offset;   /* from the centre of mass, along the principal axes */
    unsigned values; /* where its spline begins */
    float scale;     /* of that spline */
} walker_site;

/* Masses and moments are divided by kT. A linear body has three equal moments, and never spins
 * about its own axis, which is the third. */
typedef struct {
    spline_layout layout;
    int sites, shape;
    triple to_steps[3]; /* the place that each Cartesian unit vector is */
    triple reference;   /* the offset of the point whose place is recorded */
    float inverse_mass;
    triple inverse_moments;
    float time_step, per_kelvin;
    float steps_to_collision; /* in the mean */
    int stride, records;      /* the steps between two records, and how many each walker makes */
} walker_system;

typedef struct {
    triple place, cell; /* of the centre of mass: within the cell, and which cell that is */
    float quaternion[4];
    triple momentum, spin; /* the angular momentum is along the principal axes */
    int steps_to_record, records, steps_to_collision;
    unsigned stream[2], collisions;
    float energy_at_collision, energy_error, exposure;
} walker;

typedef struct {
    triple place; /* of the reference point, and not wrapped into the cell */
    float quaternion[4];
    float exposure; /* summed over the steps since the last record */
    float
        energy_error; /* the most that the total energy strayed between two collisions, likewise */
} walker_record;

/* A walker whose reference point is nearest to one of a window's grid points is exposed to the
 * window by its weight. Under the window's energy that falls by e² for each kT. */
typedef struct {
    float weight, energy;
} window_sampling;

#endif

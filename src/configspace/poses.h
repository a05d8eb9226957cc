/* The poses of a probe: its sampled orientations and conformers. A configuration is a pose at a
 * point, and all of them make up the configuration space (Lozano-Pérez 1983).
 *
 * The spin axis points in directions that lie on rings of latitude and stand for equal areas of the
 * sphere. The body spins about it, and its joints bend, in equal steps, so all poses weigh the
 * same. Of poses that a symmetry relates by spinning or reversing the axis, only one is kept. */
#ifndef VS_CONFIGSPACE_POSES_H
#define VS_CONFIGSPACE_POSES_H

#include "model/body.h"

#define VS_MOLECULE_SPACING 0.3 /* the default */
#define VS_MAX_POSES 1e9
#define VS_MAX_LINKS 8
#define VS_MAX_POSE_NEIGHBOURS (VS_MAX_LINKS + 2 + 2 * VS_MAX_JOINTS)

/* To a neighbouring direction. */
typedef struct {
    uint32_t to;
    int spin;                  /* steps to add */
    uint32_t *spin_conformers; /* what each becomes across the equator; else NULL */
} vs_direction_link;

typedef struct {
    mat3 rotation; /* at a spin of 0 */
    int link_count;
    vs_direction_link links[VS_MAX_LINKS];
} vs_direction;

/* A spin conformer is a conformer at one angle of spin, and is numbered conformer × spins + spin. A
 * pose is numbered direction × spin_conformers + spin conformer. */
typedef struct {
    vs_body body;
    size_t count, direction_count, spin_conformers, spins, conformers, settings[VS_MAX_JOINTS];
    double tilt_step, spin_step; /* radians */
    double ring_stretch;         /* see vs_stretch_rings() */
    mat3 tilt;                   /* see vs_tilt_poses() */

    /* The farthest that an atom moves between neighbours, and strays from a straight line. */
    double max_displacement, sagitta;

    size_t ring_count;
    uint32_t *ring_starts;
    vs_direction *directions;
    vec3 *spin_conformer_atoms;          /* of each spin conformer, with the spin axis along z */
    double site_distances[VS_MAX_SITES]; /* the farthest that each gets from the reference point */
} vs_poses;

/* Steps move no atom much farther than `spacing`, unless an `angle_step` in degrees is given.
 * Release with vs_poses_free(), after a failure too. */
vs_status vs_poses_init(vs_poses *poses, const vs_probe *probe, double spacing, double angle_step,
                        vs_error *err);
void vs_poses_free(vs_poses *poses);

/* Counts directions and spin conformers without making them, so the counts may be huge. */
void vs_count_poses(const vs_body *body, double spacing, double angle_step, double *directions,
                    double *spin_conformers);

/* Each atom's Cartesian offset from the grid point, in the probe's order; body.sites has radii. */
void vs_pose_offsets(const vs_poses *poses, uint32_t pose, vec3 *offsets);
/* The same, with like atoms so numbered that each is nearest to where it was in `previous`. */
void vs_pose_offsets_after(const vs_poses *poses, uint32_t pose, const vec3 *previous,
                           vec3 *offsets);

/* The poses that are one step of tilt, spin or a joint away. Returns how many. */
size_t vs_pose_neighbours(const vs_poses *poses, uint32_t pose,
                          uint32_t neighbours[VS_MAX_POSE_NEIGHBOURS]);

/* Moves the rings of directions a little toward the poles, so that a mean over the poses is nearer
 * to that over all orientations. It matters where a molecule prefers one axis. */
void vs_stretch_rings(vs_poses *poses);

/* Rotates all poses, once they are stretched. */
void vs_tilt_poses(vs_poses *poses, const mat3 *tilt);

/* The pose with its reference point at the origin. */
vs_configuration vs_pose_configuration(const vs_poses *poses, uint32_t pose);
/* One of the orientations for which a rigid body's pose stands. The parts of `within` run from −½
 * to ½ along the latitude, the longitude and the spin, and cover them evenly. */
mat3 vs_rotation_near_pose(const vs_poses *poses, uint32_t pose, vec3 within);
/* Finds the nearest pose. The configuration is renumbered if its axis points into the half of the
 * sphere that is left out. `snapped` becomes the pose, with atoms numbered as they are there. */
uint32_t vs_nearest_pose(const vs_poses *poses, vs_configuration *configuration,
                         vs_configuration *snapped);

#endif

/* The power diagram of the atoms, grown by the probe's radius (Aurenhammer, SIAM J. Comput. 16, 78,
 * 1987). Two such balls meet in a circle. The part of its disc that no third ball is nearer to, in
 * power distance, is their face. The arcs on its rim are the creases of the accessible surface.
 *
 * cl/faces.cl lists the neighbours that may have a face with an atom. Each of them cuts off a cap,
 * whose disc is clipped here by the planes of the others. */
#ifndef VS_PORES_POWER_DIAGRAM_H
#define VS_PORES_POWER_DIAGRAM_H

#include "../../cl/faces.h"
#include "pores/framework.h"

typedef struct {
    vec3 centre, axis; /* the axis points from the first ball to the second */
    vec3 from, to;     /* unit vectors to its ends, turning anticlockwise about the axis */
    double radius, angle;
    double heights[2]; /* of its plane above each ball's centre, toward the other */
    uint32_t atoms[2];
    uint32_t region;
} vs_arc;

typedef struct {
    vec3 buried; /* a direction in which other balls cover the surface, unless it is whole */
    bool whole;
    uint32_t region; /* around a whole ball, else VS_NO_REGION; the caller sets it */
} vs_cut_ball;

typedef struct {
    double x, y;
} vs_corner;

typedef struct {
    vec3 axis;
    double distance; /* to the other ball */
    double area;
    size_t first_arc, end_arc;
} vs_face;

/* Zeroed but for the first four to begin with; serves one thread. */
typedef struct {
    const vs_framework *framework;
    double probe;
    bool with_flux; /* without it, only faces that have arcs are cut */
    /* NULL without symmetry. With it, an atom gets all its faces, to be copied to its orbit. */
    const uint32_t *orbit_of;
    VS_LIST(vs_face) faces;
    VS_LIST(vs_arc) arcs;
    /* The flux of the field (0, 0, z) out of the atoms' cells through their faces. That of a face
     * cancels between its two sides, unless the atoms are in images of the ortho box at two
     * heights. */
    double flux_through_faces;

    vs_table caps, spare, lines;
    VS_LIST(vs_corner) corners;
} vs_clipper;

/* Adds the faces that count with an atom, or with symmetry all of them. `listed` has rows of
 * `around`. */
vs_status VS_FOR_EACH_SIMD(vs_cut_atom, vs_clipper *clipper, uint32_t atom, const vs_images *around,
                           const face_list *listed, vs_cut_ball *ball, vs_error *err);
#define vs_cut_atom VS_BY_SIMD(vs_cut_atom)

/* Whether a face counts with this one of its two atoms. Of an atom's two faces with opposite images
 * of itself, one does. */
static inline bool vs_owns_face(uint32_t atom, uint32_t other, vec3 axis) {
    return atom == other ? vec_dot(axis, vec(1, M_SQRT2, M_PI)) > 0 : atom < other;
}

/* What each Å² of a face adds to the flux. */
static inline double vs_flux_per_area(const vs_framework *framework, uint32_t atom, uint32_t other,
                                      vec3 axis, double distance) {
    const double size = framework->reduced.size.z;
    const double shift =
        framework->atoms[atom].centre.z + axis.z * distance - framework->atoms[other].centre.z;
    return fabs(shift) < size / 2 ? 0 : floor_int(shift / size + 0.5) * size * axis.z;
}

/* Releases all but the arcs. */
static inline void vs_clipper_free_scratch(vs_clipper *clipper) {
    free(clipper->faces.at);
    free(clipper->caps.at);
    free(clipper->spare.at);
    free(clipper->lines.at);
    free(clipper->corners.at);
}

#endif

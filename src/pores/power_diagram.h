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

/* Zeroed but for the first two to begin with; serves one thread. */
typedef struct {
    const vs_framework *framework;
    double probe;
    VS_LIST(vs_arc) arcs;
    /* The flux of the field (0, 0, z) out of the atoms' cells through their faces. That of a face
     * cancels between its two sides, unless the atoms are in images of the ortho box at two
     * heights. */
    double flux_through_faces;

    vs_table caps, lines;
    VS_LIST(vs_corner) corners;
} vs_clipper;

/* Adds the faces between an atom and those after it. `listed` has rows of `around`. */
vs_status VS_FOR_EACH_SIMD(vs_cut_atom, vs_clipper *clipper, uint32_t atom, const vs_images *around,
                           const face_list *listed, vs_cut_ball *ball, vs_error *err);
#define vs_cut_atom VS_BY_SIMD(vs_cut_atom)

/* Releases all but the arcs. */
static inline void vs_clipper_free_scratch(vs_clipper *clipper) {
    free(clipper->caps.at);
    free(clipper->lines.at);
    free(clipper->corners.at);
}

#endif

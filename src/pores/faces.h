/* The faces of the power diagram that matter for one probe, for all atoms: those with arcs, and
 * for the flux, those that cross the ortho box's top. */
#ifndef VS_PORES_FACES_H
#define VS_PORES_FACES_H

#include "base/work.h"
#include "pores/neighbourhoods.h"
#include "pores/power_diagram.h"

/* Zeroed to begin with. Release with vs_faces_free(), after a failure too. */
typedef struct {
    vs_atom_groups groups;
    vs_clipper *clippers; /* one for each group; they hold the arcs, atom by atom */
    vs_cut_ball *balls;   /* for each atom */
    bool with_flux;       /* which only the volume of a 3-D channel needs */

    /* While a device lists the candidates, and after that if the flux is yet to be found. */
    vs_neighbourhood *neighbourhoods;
    vs_queue *queue;
    vs_event ready;
    const face_list *listed;
    face_list *kept; /* a copy of those, which outlasts the queue */
} vs_faces;

/* Between the two steps, a queue's device lists the candidates. With a queue of NULL the host does,
 * as it needs them. The faces are the same to the bit. A second step without the flux can be
 * followed by one with it, even once the queue is closed. */
vs_status vs_faces_begin(vs_faces *faces, const vs_framework *framework, double probe,
                         vs_queue *queue, vs_pool *pool, vs_error *err);
vs_status vs_faces_finish(vs_faces *faces, bool with_flux, vs_work work, vs_error *err);
void vs_faces_free(vs_faces *faces);

#endif

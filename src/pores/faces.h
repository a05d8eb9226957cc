/* The faces of the power diagram that matter for one probe, for all atoms: those with arcs, and
 * those that cross the ortho box's top. */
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

    /* While a device lists the candidates. */
    vs_neighbourhood *neighbourhoods;
    vs_queue *queue;
    vs_event ready;
    const face_list *listed;
} vs_faces;

/* Between the two steps, a queue's device lists the candidates. With a queue of NULL the host does,
 * as it needs them. The faces are the same to the bit. */
vs_status vs_faces_begin(vs_faces *faces, const vs_framework *framework, double probe,
                         vs_queue *queue, vs_pool *pool, vs_error *err);
vs_status vs_faces_finish(vs_faces *faces, vs_work work, vs_error *err);
void vs_faces_free(vs_faces *faces);

#endif

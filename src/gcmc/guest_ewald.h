/* The Ewald sum among guests, with conducting boundaries as in RASPA.
 *
 * A guest's energy with its own periodic images is an artefact of the box, so its mean over all
 * orientations is taken out, together with the usual terms of self-energy and of pairs within a
 * molecule. A lone guest then has the energy that the Henry coefficient gives it. */
#ifndef VS_GCMC_GUEST_EWALD_H
#define VS_GCMC_GUEST_EWALD_H

#include "gcmc/model.h"

/* Sets the wave vectors, the screening of the pairs and each gas's `own_images`, unless no guest
 * has charges. */
vs_status vs_plan_guest_ewald(vs_gcmc_model *model, const mat3 *box, vs_error *err);

#endif

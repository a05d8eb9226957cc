/* Completes a model with what depends on all of its gases: their pairs, and the mix of moves. */
#ifndef VS_GCMC_GUEST_PAIRS_H
#define VS_GCMC_GUEST_PAIRS_H

#include "gcmc/model.h"

/* Comes after the last gas. */
vs_status vs_gcmc_model_finish(vs_gcmc_model *model, const vs_forcefield *forcefield,
                               vs_truncation truncation, vs_quantum quantum, vs_error *err);

#endif

/* Deciding which symmetry a file means, and applying it. */
#ifndef VS_FORMATS_SPACE_GROUP_H
#define VS_FORMATS_SPACE_GROUP_H

#include "formats/draft.h"

/* Warns where it has to guess, and fails where a guess makes atoms overlap. */
vs_status vs_apply_symmetry(vs_draft *draft, double min_occupancy, vs_filling *filling,
                            vs_error *err);

#endif

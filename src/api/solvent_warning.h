/* Solvent stays unless the user removes it, so each result that it enters says so. */
#ifndef VS_API_SOLVENT_WARNING_H
#define VS_API_SOLVENT_WARNING_H

#include "api/result.h"

/* Where the probe `is_shut_in`, the warning also tells how wide the way is without the solvent. No
 * memory of the engine's may be held by the caller. */
vs_status vs_warn_of_solvent(vs_engine *engine, const vs_structure *structure, bool is_shut_in,
                             vs_result *result, vs_error *err);

#endif

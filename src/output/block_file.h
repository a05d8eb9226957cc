/* Blocking spheres as RASPA2 and gRASPA read them, or RASPA3. */
#ifndef VS_OUTPUT_BLOCK_FILE_H
#define VS_OUTPUT_BLOCK_FILE_H

#include "api/result.h"

void vs_add_spheres(vs_text *text, const vs_spheres *spheres, bool json);

/* What a block file of this name holds: RASPA3's JSON if it ends in .json. */
vs_text vs_block_text(const vs_result *result, const char *path);

#endif

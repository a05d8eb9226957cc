/* The `specialised_defines` of a task: its kernel's parameters as constants. */
#ifndef VS_RUNTIME_BAKING_H
#define VS_RUNTIME_BAKING_H

#include "base/text.h"

/* Each defines BAKED_name. A float goes as bits, which no locale or compiler reads differently. */
void vs_bake_int(vs_text *text, const char *name, int value);
void vs_bake_float(vs_text *text, const char *name, float value);

/* Bakes those that a list in cl/ names, from `p` into `text`. Both must be in scope. */
#define VS_BAKE(PARAMETERS)                                                                        \
    vs_text_add(text, "#define GRID(name) BAKED_##name\n");                                        \
    PARAMETERS(VS_BAKE_INT, VS_BAKE_FLOAT)
#define VS_BAKE_INT(name) vs_bake_int(text, #name, p->name);
#define VS_BAKE_FLOAT(name) vs_bake_float(text, #name, p->name);

#endif

/* Choosing among partial sites other than hydrogens, a whole bonded fragment at a time. */
#ifndef VS_CHEMISTRY_FRAGMENTS_H
#define VS_CHEMISTRY_FRAGMENTS_H

#include "chemistry/partial_sites.h"

/* Takes or drops every open site that is no hydrogen. */
vs_status vs_choose_fragments(vs_arrangement *a, vs_error *err);

#endif

/* Open metal sites: metals whose ligands leave room for one more. */
#ifndef VS_CHEMISTRY_METAL_SITES_H
#define VS_CHEMISTRY_METAL_SITES_H

#include "chemistry/bonds.h"

bool vs_is_open_metal_site(const vs_bonds *bonds, size_t atom);

#endif

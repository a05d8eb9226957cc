/* What the energy adds to a result's document; docs/energy.md describes it. */
#ifndef VS_OUTPUT_ENERGY_JSON_H
#define VS_OUTPUT_ENERGY_JSON_H

#include "output/json.h"

/* Each adds keys as vs_json_put() does. */
void vs_put_energy_settings(json_t **settings, const vs_result *result);
void vs_put_region_energies(json_t **object, const vs_region *region);
void vs_put_energetics(json_t **document, const vs_result *result);

#endif

/* The BET area of an isotherm, over the range of pressures that Rouquerol's criteria allow
 * (Rouquerol, Llewellyn and Rouquerol 2007, doi:10.1016/S0167-2991(07)80008-5). */
#ifndef VS_ADSORPTION_BET_H
#define VS_ADSORPTION_BET_H

#include "model/probe.h"

typedef struct {
    double pressure, loading, error; /* Pa and mol/kg */
} vs_bet_point;

/* The area that one molecule covers, in Å²; 0 unless the gas and the temperature are those of a BET
 * measurement. */
double vs_bet_cross_section(const vs_probe *gas, double temperature);

/* The points are sorted in place. Returns false if no range meets the criteria. */
bool vs_fit_bet(vs_bet_point *points, size_t count, double saturation_pressure,
                double cross_section, vs_bet_area *found);

#endif

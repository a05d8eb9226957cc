/* An isotherm, and what follows from it. */
#ifndef VS_API_ISOTHERM_H
#define VS_API_ISOTHERM_H

#include "api/adsorption_run.h"

struct vs_isotherm {
    vs_isotherm_summary summary;
    vs_adsorption_run run;     /* what its options point to is the caller's, and is gone */
    vs_adsorption_run release; /* unused where the release is one of the isotherm's points */
    vs_working_capacity capacities[VS_MAX_GASES];
    vs_bet_area bet;
};

/* As vs_take_simulation_options(), with what only an isotherm needs and refuses. */
vs_status vs_take_isotherm_options(const vs_options *given, const vs_simulation_options *asked,
                                   vs_options *options, vs_simulation_options *simulation,
                                   vs_error *err);

#endif

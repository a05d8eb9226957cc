/* The framework's partial charges: where they come from, and whether a chemist would believe
 * them. */
#ifndef VS_CHEMISTRY_CHARGES_H
#define VS_CHEMISTRY_CHARGES_H

#include "model/forcefield.h"

typedef enum {
    VS_CHARGES_NONE,
    VS_CHARGES_FILE,
    VS_CHARGES_FORCEFIELD,
    VS_CHARGES_PREDICTED
} vs_charge_source;

/* "none", "structure", "forcefield" or "predicted", as results have it. */
const char *vs_charge_source_name(vs_charge_source source);

typedef struct {
    vs_charge_source source;
    double *of_atoms; /* in e; NULL for none. Release with free(), after a failure too. */
    double net;       /* of the cell */
} vs_charges;

/* `asked` is a value of vs_options.charges. */
vs_status vs_check_charge_option(const char *asked, vs_error *err);

/* A probe with no charges needs none. For any other, or for none, this fails if there are none to
 * be had. */
vs_status vs_select_charges(const char *asked, const vs_structure *structure,
                            const vs_forcefield *ff, const vs_probe *probe, vs_charges *charges,
                            vs_warnings *warnings, vs_error *err);

#endif

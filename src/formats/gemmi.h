/* The C face of gemmi. */
#ifndef VS_FORMATS_GEMMI_H
#define VS_FORMATS_GEMMI_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef bool (*vs_orbit_fn)(void *user, int element, const double *positions, size_t count);

/* Sets the cell, then hands over each site under all the listed operators. */
bool vs_gemmi_read_cif(const char *text, size_t length, double cell[6], vs_orbit_fn take,
                       void *user, char *message, size_t size);

#ifdef __cplusplus
}
#endif
#endif

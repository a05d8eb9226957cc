/* Radii by name, or from a file of `element radius` lines. */
#include <stdio.h>

#include "crystal/radii.h"

vs_status vs_radii_load(const char *source, vs_radii **out, vs_error *err) {
    vs_radii *radii = calloc(1, sizeof *radii);
    *out = NULL;
    if (!radii || !(radii->source = strdup(source))) return free(radii), vs_no_memory(err);
    if (!vs_radii_built_in(source, radii->of)) {
        FILE *file = fopen(source, "re");
        if (!file)
            return vs_radii_free(radii), vs_fail(err, VS_ERR_INPUT, "cannot open %s", source);
        char symbol[8];
        double radius;
        for (int i = 0; i < VS_ELEMENT_COUNT; i++) radii->of[i] = NAN;
        while (fscanf(file, "%7s %lf", symbol, &radius) == 2)
            radii->of[vs_element_number(symbol)] = radius;
        fclose(file);
    }
    *out = radii;
    return VS_OK;
}

/* Diffusion as a table for people. */
#include <math.h>

#include "cli.h"

static const char *method_in_words(const char *method) {
    return strcmp(method, "md") == 0    ? "molecular dynamics"
           : strcmp(method, "tst") == 0 ? "transition-state theory"
                                        : "no channel";
}

static void print_run(const vs_diffusivity *d, const vs_diffusivity *first) {
    printf(CLI_LABEL "%.3g ± %.2g m²/s at %g K (%s)%s\n", "Diffusion", d->coefficient, d->error,
           d->temperature, method_in_words(d->method), d->converged ? "" : " NOT CONVERGED");
    for (int k = 0; k < 3 && d->steps; k++) {
        const vs_principal_diffusivity *p = &d->principal[k];
        printf(CLI_LABEL "%-9.3g ± %-8.2g along (%5.2f, %5.2f, %5.2f)", k ? "" : "  Principal",
               p->value, p->error, p->axis[0], p->axis[1], p->axis[2]);
        if (strcmp(p->method, d->method) != 0) printf(" (%s)", method_in_words(p->method));
        putchar('\n');
    }
    printf(CLI_LABEL "permeability %.3g ± %.2g Barrer; Henry coefficient %.4g mol/kg/Pa\n",
           "Membrane", d->permeability, d->permeability_error, d->henry);
    if (isfinite(d->diffusion_selectivity)) {
        printf(CLI_LABEL, "Selectivity");
        cli_put_text(first->probe, stdout);
        printf(" over this: %.3g ± %.2g by diffusion, %.3g ± %.2g as a membrane\n",
               d->diffusion_selectivity, d->diffusion_selectivity_error, d->membrane_selectivity,
               d->membrane_selectivity_error);
    }
    putchar('\n');
}

void cli_print_diffusion(const vs_diffusion *diffusion) {
    const vs_diffusion_summary *s = vs_diffusion_describe(diffusion);
    const vs_result *first = vs_diffusion_analysis(diffusion, 0);
    cli_print_structure(vs_result_structure(first));
    double steps = 0;
    for (size_t gas = 0; gas < s->gas_count; gas++) {
        const vs_diffusivity *runs = &s->runs[gas * s->temperature_count];
        cli_print_probe(
            vs_result_summary(vs_diffusion_analysis(diffusion, gas * s->temperature_count)));
        for (size_t i = 0; i < s->temperature_count; i++) {
            print_run(&runs[i], &s->runs[i]);
            steps += (double)runs[i].steps;
        }
        if (s->activations && isfinite(s->activations[gas].energy))
            printf(CLI_LABEL "%.3g ± %.2g kJ/mol%s\n\n", "Activation", s->activations[gas].energy,
                   s->activations[gas].error,
                   s->activations[gas].converged ? "" : " NOT CONVERGED");
        else if (s->activations)
            printf(CLI_LABEL "none, since the gas does not move at every temperature\n\n",
                   "Activation");
    }
    printf(CLI_LABEL "Andersen's, with new velocities every %g ps in the mean\n", "Thermostat",
           s->thermostat_time);
    printf(CLI_LABEL "%.3g steps, in %.3g s\n", "Simulation", steps,
           vs_result_summary(first)->timings.analysis);
}

/* Results as a short table for people. */
#include <math.h>
#include <string.h>

#include "cli.h"

#define LABEL CLI_LABEL
#define PROFILE_ROWS 20
#define PROFILE_WIDTH 40
#define MAX_KINDS 6 /* of channels or pockets; --json lists all */

void cli_print_structure(const vs_structure_info *info) {
    const double *cell = info->cell;
    printf(LABEL, "Structure");
    cli_put_text(info->name, stdout);
    printf(": %s, %zu atom%s, %.3f g/cm³\n", info->formula, info->atom_count,
           info->atom_count == 1 ? "" : "s", info->density);
    printf(LABEL "%.6g × %.6g × %.6g Å, %.6g° %.6g° %.6g°, %.1f Å³\n", "Cell", cell[0], cell[1],
           cell[2], cell[3], cell[4], cell[5], info->volume);
    cli_print_chemistry(info->chemistry);
}

/* Regions that look the same in the table share a line. A molecule's volumes come from the grid,
 * and so vary more than a sphere's. */
static bool alike(const vs_region *a, const vs_region *b) {
    return a->dimensionality == b->dimensionality && fabs(a->included - b->included) < 0.005 &&
           fabs(a->free - b->free) < 0.005 &&
           fabs(a->escape_diameter - b->escape_diameter) < 0.005 &&
           fabs(a->volume - b->volume) <=
               (a->included > 0 ? 0.01 * a->volume + 0.005 : 0.05 * a->volume) &&
           fabs(a->unblocked - b->unblocked) < 0.01;
}

/* The grid falls differently on regions that symmetry makes the same. */
static bool alike_in_energy(const vs_region *a, const vs_region *b) {
    return a->dimensionality == b->dimensionality && fabs(a->lowest - b->lowest) < 0.2 &&
           fabs(a->volume - b->volume) <= 0.1 * a->volume + 0.1;
}

/* The atoms are given as a formula, with the elements in the order in which they come. */
static void print_window(const vs_limiting_window *window) {
    printf(LABEL "    window %.2f × %.2f Å at %.4f,%.4f,%.4f, bounded by", "", window->major,
           window->minor, window->centre[0], window->centre[1], window->centre[2]);
    for (size_t i = 0; i < window->atom_count; i++) {
        size_t before = 0, count = 0;
        for (size_t k = 0; k < window->atom_count; k++)
            *(k < i ? &before : &count) +=
                strcmp(window->atoms[k].element, window->atoms[i].element) == 0;
        if (!before) printf("%s %zu %s", i ? "," : "", count, window->atoms[i].element);
    }
    putchar('\n');
}

static void print_kind(const vs_region *region, size_t count, const vs_summary *s) {
    printf(LABEL "%zu × ", "", count);
    if (region->dimensionality) printf("%d-D, ", region->dimensionality);
    bool is_sphere = !s->energy && !s->molecule;
    if (is_sphere)
        printf("%.3f Å wide, %s %.3f Å", region->included,
               region->dimensionality ? "passes" : "escape",
               region->dimensionality ? region->free : region->escape_diameter);
    if (!is_sphere || s->measures & VS_MEASURE_VOLUME)
        printf(region->volume < 1 ? "%s%.2g Å³" : "%s%.1f Å³", is_sphere ? ", " : "",
               region->volume);
    if (s->energy) printf(", lowest %.1f kJ/mol", region->lowest);
    if (s->energy && !region->dimensionality)
        printf(", escape barrier %s%.1f kJ/mol", isinf(region->escape_energy) ? "over " : "",
               fmin(region->escape_energy, s->energy->ceiling) - region->lowest);
    if (!is_sphere && region->unblocked > (s->energy ? 1e-3 : 0))
        printf(", %.3g %% of it not blocked", 100 * region->unblocked);
    putchar('\n');
    if (region->window) print_window(region->window);
}

static void print_kinds(const vs_result *result,
                        const vs_region *(*region_at)(const vs_result *, size_t), size_t count) {
    size_t first = 0;
    for (int kinds = 0; first < count && kinds < MAX_KINDS; kinds++) {
        size_t end = first + 1;
        const vs_summary *s = vs_result_summary(result);
        while (end < count && (s->energy ? alike_in_energy : alike)(region_at(result, first),
                                                                    region_at(result, end)))
            end++;
        print_kind(region_at(result, first), end - first, s);
        first = end;
    }
    if (first < count) printf(LABEL "and %zu more, which --json lists\n", "", count - first);
}

static void print_split(const char *label, vs_split split, bool is_area,
                        const vs_structure_info *info) {
    for (int pockets = 0; pockets < 2; pockets++) {
        double amount = pockets ? split.inaccessible : split.accessible,
               share = amount / info->volume;
        printf(LABEL "%-8s ", pockets ? "" : label, pockets ? "pockets" : "channels");
        if (is_area)
            printf("%10.2f Å²  %8.1f m²/g   %7.1f m²/cm³\n", amount, 1e4 * share / info->density,
                   1e4 * share);
        else
            printf("%10.2f Å³  %8.4f cm³/g  %7.2f %% of the cell\n", amount, share / info->density,
                   100 * share);
    }
}

/* Both lines are of the volume that the probe's body can occupy. */
static void print_pore_sizes(const vs_summary *s) {
    printf(LABEL "%s", "Pore sizes", s->psd_count ? "" : "none, for want of channel volume");
    double whole = 0, under = 0;
    for (size_t i = 0; i < s->psd_count; i++) whole += s->psd_dv_dd[i];
    size_t bin = 0;
    for (int percent = 10; percent < 100 && s->psd_count; percent += 40) {
        while (bin + 1 < s->psd_count && 100 * under < percent * whole)
            under += s->psd_dv_dd[bin++];
        printf("%d %% under %.1f Å%s", percent, s->psd_diameter[bin], percent < 90 ? ", " : "");
    }
    putchar('\n');
    if (s->psd_peak_count) printf(LABEL "%s at", "", s->psd_peak_count == 1 ? "a peak" : "peaks");
    for (size_t i = 0; i < s->psd_peak_count; i++)
        printf(" %.2f%s", s->psd_peaks[i], i + 1 < s->psd_peak_count ? "," : " Å\n");
}

static void print_energetics(const vs_summary *summary) {
    const vs_energetics *e = summary->energy;
    if (isinf(e->lowest))
        printf(LABEL "over %.0f kJ/mol everywhere\n", "Energy", e->ceiling);
    else if (isinf(e->percolation))
        printf(LABEL "lowest %.2f kJ/mol; no way through under %.0f kJ/mol\n", "Energy", e->lowest,
               e->ceiling);
    else
        printf(LABEL "lowest %.2f, percolates at %.2f, activation barrier %.2f kJ/mol\n", "Energy",
               e->lowest, e->percolation, e->activation);
    for (int whole = 0; whole < 2; whole++) {
        double heat = whole ? e->heat_unblocked : e->heat;
        printf(LABEL "%-9s Henry coefficient %.4g mol/kg/Pa", whole ? "" : "Adsorption",
               whole ? "unblocked" : "channels", whole ? e->henry_unblocked : e->henry);
        if (!isnan(heat)) printf(", heat %.2f kJ/mol", heat);
        putchar('\n');
    }
    if (summary->measures & VS_MEASURE_VOLUME && !isnan(e->void_fraction))
        printf(LABEL "void fraction %.4f; with sealed pockets %.4f\n", "Helium",
               e->void_fraction_accessible, e->void_fraction);
}

void cli_print_profile(const vs_route_summary *route) {
    double range = route->highest - route->lowest;
    printf(LABEL "%.2f kJ/mol, from %.2f up to %.2f after %.2f Å\n\n", "Barrier", range,
           route->lowest, route->highest, route->highest_after);
    printf("%8s %9s\n", "Å", "kJ/mol");
    size_t last = route->frame_count - 1, every = last / PROFILE_ROWS + 1;
    for (size_t i = 0; i <= last; i++) {
        double energy = route->energies[i];
        if (i % every && i < last && route->distances[i] != route->highest_after) continue;
        printf("%7.2f %9.2f  ", route->distances[i], energy);
        for (int k = 0; range > 0 && k < rint(PROFILE_WIDTH * (energy - route->lowest) / range);
             k++)
            putchar('#');
        putchar('\n');
    }
}

static void print_measures(const vs_summary *s, const vs_structure_info *info) {
    if (s->measures & VS_MEASURE_DIAMETERS) {
        printf(LABEL "included %.3f Å, free %.3f Å, included along free %.3f Å\n", "Diameters",
               s->included, s->free, s->included_along_free);
        printf(LABEL "free along a %.3f Å, b %.3f Å, c %.3f Å\n", "", s->free_along[0],
               s->free_along[1], s->free_along[2]);
    }
    if (s->measures & VS_MEASURE_SURFACE) print_split("Surface", s->surface, true, info);
    if (s->measures & VS_MEASURE_VOLUME) print_split("Volume", s->volume, false, info);
    if (s->measures & VS_MEASURE_OCCUPIABLE) print_split("Occupiable", s->occupiable, false, info);
    if (s->measures & VS_MEASURE_PSD) print_pore_sizes(s);
    if (s->energy)
        print_energetics(s);
    else if (s->molecule)
        printf(LABEL "Volumes are averages over poses; only a sphere has diameters or a surface.\n",
               "");
}

/* Ends the probe's line, and adds those on the model. */
static void print_model(const vs_energetics *e) {
    printf(", at %g K; open under %.1f kJ/mol\n" LABEL "force field ", e->temperature, e->threshold,
           "Model");
    cli_put_text(e->forcefield, stdout);
    printf("; guest ");
    cli_put_text(e->probe_model, stdout);
    if (strcmp(e->quantum, "none") != 0) printf(", with Feynman-Hibbs terms");
    printf("; %s", strcmp(e->charges, "none") == 0         ? "no framework charges"
                   : strcmp(e->charges, "forcefield") == 0 ? "charges from the force field"
                   : strcmp(e->charges, "predicted") == 0  ? "predicted charges"
                                                           : "charges from the structure's file");
}

void cli_print_probe(const vs_summary *summary) {
    const vs_probe_info *molecule = summary->molecule;
    printf(LABEL, "Probe");
    if (!molecule) {
        printf("sphere of radius %g Å\n\n", summary->probe_radius);
        return;
    }
    cli_put_text(molecule->name, stdout);
    printf(": %zu site%s", molecule->atom_count, molecule->atom_count == 1 ? "" : "s");
    if (molecule->joint_count)
        printf(", %zu joint%s", molecule->joint_count, molecule->joint_count == 1 ? "" : "s");
    else if (molecule->atom_count > 1)
        printf(", rigid");
    if (summary->energy) print_model(summary->energy);
    printf("\n\n");
}

void cli_print_result(const vs_result *result) {
    const vs_summary *s = vs_result_summary(result);
    cli_print_structure(vs_result_structure(result));
    cli_print_probe(s);
    printf(LABEL "%zu\n", "Channels", s->channel_count);
    print_kinds(result, vs_result_channel, s->channel_count);
    printf(LABEL "%zu", "Pockets", s->pocket_count);
    if (s->pocket_count)
        printf(", blocked by %zu sphere%s", s->sphere_count, s->sphere_count == 1 ? "" : "s");
    putchar('\n');
    print_kinds(result, vs_result_pocket, s->pocket_count);
    print_measures(s, vs_result_structure(result));
    printf("\n" LABEL "%d × %d × %d points", "Grid", s->shape[0], s->shape[1], s->shape[2]);
    if (s->orientations > 1) printf(" × %zu orientations", s->orientations);
    if (s->shapes > 1) printf(" × %zu shapes", s->shapes);
    putchar('\n');
    const vs_device_use *use;
    for (size_t i = 0; (use = vs_result_device(result, i)); i++)
        printf(LABEL "%s (%s), %s kernel\n", i ? "" : "Device", use->id, use->name,
               use->specialised ? "specialised" : "generic");
    printf(LABEL "%.1f ms", "Time", 1e3 * s->timings.analysis);
    double start = s->timings.device_start + s->timings.compile;
    if (start > 1e-3) printf(", after %.0f ms to start the device and compile", 1e3 * start);
    putchar('\n');
}

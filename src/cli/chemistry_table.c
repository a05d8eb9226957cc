/* The lines of a table that say what a structure is made of. */
#include "cli.h"

#define MAX_KINDS 4 /* on one line; --json lists all */

static void print_frameworks(const vs_chemistry *c) {
    printf(CLI_LABEL "%s", "Framework", c->framework_count ? "" : "none; it is made of molecules");
    for (int dimensionality = 3, said = 0; dimensionality; dimensionality--) {
        static const char *const nouns[] = {"", "chain", "layer", "3-D net"};
        size_t nets = 0;
        for (size_t i = 0; i < c->framework_count; i++)
            if (c->frameworks[i].dimensionality == dimensionality) nets += c->frameworks[i].nets;
        if (!nets) continue;
        printf("%s%zu %s%s%s", said++ ? ", " : "", nets,
               dimensionality == 3 && nets > 1 ? "interpenetrated " : "", nouns[dimensionality],
               nets > 1 ? "s" : "");
    }
    const vs_metal_site *sites = c->open_metal_sites;
    const char *elements[MAX_KINDS];
    size_t kinds = 0;
    if (c->open_metal_site_count)
        printf("; %zu open metal site%s", c->open_metal_site_count,
               c->open_metal_site_count > 1 ? "s" : "");
    for (size_t i = 0; i < c->open_metal_site_count && kinds < MAX_KINDS; i++) {
        size_t known = 0;
        while (known < kinds && strcmp(elements[known], sites[i].element) != 0) known++;
        if (known < kinds) continue;
        printf("%s%s", kinds ? ", " : " on ", sites[i].element);
        elements[kinds++] = sites[i].element;
    }
    putchar('\n');
}

static void print_molecules(const char *label, const vs_molecule *molecules, size_t count,
                            vs_molecule_kind kind) {
    size_t shown = 0;
    for (size_t i = 0; i < count && shown <= MAX_KINDS; i++) {
        if (molecules[i].kind != kind) continue;
        if (!shown) printf(CLI_LABEL, label);
        if (shown < MAX_KINDS)
            printf("%s%zu × %s", shown ? ", " : "", molecules[i].count, molecules[i].formula);
        else
            printf(" and more");
        shown++;
    }
    if (shown) putchar('\n');
}

void cli_print_chemistry(const vs_chemistry *c) {
    print_frameworks(c);
    print_molecules("Molecules", c->molecules, c->molecule_count, VS_MOLECULE_HOST);
    print_molecules("Ions", c->molecules, c->molecule_count, VS_MOLECULE_ION);
    print_molecules("Solvent", c->molecules, c->molecule_count, VS_MOLECULE_SOLVENT);
    print_molecules("On metals", c->bound_solvent, c->bound_solvent_count, VS_MOLECULE_SOLVENT);
    if (*c->dropped) printf(CLI_LABEL "%s of disorder\n", "Dropped", c->dropped);
    if (*c->removed) printf(CLI_LABEL "%s of solvent\n", "Removed", c->removed);
}

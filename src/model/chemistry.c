#include "model/chemistry.h"

vs_shared_chemistry *vs_chemistry_new(void) {
    return vs_chemistry_share(calloc(1, sizeof(vs_shared_chemistry)));
}

vs_shared_chemistry *vs_chemistry_share(vs_shared_chemistry *chemistry) {
    if (chemistry) chemistry->users++;
    return chemistry;
}

void vs_chemistry_release(vs_shared_chemistry *chemistry) {
    if (!chemistry || --chemistry->users) return;
    free(chemistry->frameworks.at);
    free(chemistry->molecules.at);
    free(chemistry->bound_solvent.at);
    free(chemistry->open_metal_sites.at);
    vs_messages_free(&chemistry->formulas);
    free(chemistry);
}

static int by_symbol(const void *a, const void *b) {
    return strcmp(vs_element_symbol(*(const int *)a), vs_element_symbol(*(const int *)b));
}

void vs_add_formula_text(vs_text *text, const size_t counts[VS_ELEMENT_COUNT]) {
    int present[VS_ELEMENT_COUNT];
    size_t kinds = 0;
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        if (counts[element]) present[kinds++] = element;
    qsort(present, kinds, sizeof *present, by_symbol);
    for (size_t i = 0; i < kinds; i++)
        vs_text_add(text, "%s%s%zu", i ? " " : "", vs_element_symbol(present[i]),
                    counts[present[i]]);
}

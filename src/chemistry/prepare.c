#include "chemistry/prepare.h"

#include "chemistry/disorder.h"
#include "chemistry/faults.h"
#include "chemistry/metal_sites.h"
#include "chemistry/solvent.h"

#define KINDS_NAMED 4

typedef struct {
    vs_structure *structure;
    vs_shared_chemistry *found;
    vs_bonds bonds;
    vs_pieces pieces, ligands;
    vs_molecule_kind *kinds; /* of the pieces */
    uint32_t *piece_of_atom;
} description;

/* Sets `kept` to a formula that lasts as long as the chemistry; "" for no atoms. */
static vs_status keep_formula(vs_shared_chemistry *found, const size_t counts[VS_ELEMENT_COUNT],
                              const char **kept, vs_error *err) {
    vs_text text = {0};
    vs_add_formula_text(&text, counts);
    *kept = text.count ? text.at : "";
    if (!text.failed && (!text.at || vs_list_push(&found->formulas, text.at))) return VS_OK;
    free(text.at);
    return vs_no_memory(err);
}

static vs_status formula_of(const description *d, const vs_piece *piece, const char **formula,
                            vs_error *err) {
    size_t counts[VS_ELEMENT_COUNT] = {0};
    for (size_t i = 0; i < piece->count; i++) counts[d->bonds.atoms[piece->atoms[i]].element]++;
    return keep_formula(d->found, counts, formula, err);
}

static void mark(description *d, const vs_piece *piece, vs_solvent_state state) {
    for (size_t i = 0; i < piece->count; i++)
        d->structure->atoms.at[piece->atoms[i]].solvent = (uint8_t)state;
}

static int by_formula(const void *first, const void *second) {
    const vs_molecule *a = first, *b = second;
    if (a->atom_count != b->atom_count) return a->atom_count > b->atom_count ? -1 : 1;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->formula, b->formula);
}

/* Puts the largest first, and makes one entry of equal ones. Returns how many are left. */
static size_t merge_equal(vs_molecule *molecules, size_t count) {
    size_t kinds = 0;
    if (count) qsort(molecules, count, sizeof *molecules, by_formula);
    for (size_t i = 0; i < count; i++)
        if (kinds && by_formula(&molecules[kinds - 1], &molecules[i]) == 0)
            molecules[kinds - 1].count++;
        else
            molecules[kinds++] = molecules[i];
    return kinds;
}

static int by_dimensionality(const void *first, const void *second) {
    const vs_net *a = first, *b = second;
    if (a->dimensionality != b->dimensionality) return b->dimensionality - a->dimensionality;
    if (a->atom_count != b->atom_count) return a->atom_count > b->atom_count ? -1 : 1;
    return strcmp(a->formula, b->formula);
}

static vs_status list_pieces(description *d, vs_error *err) {
    vs_shared_chemistry *found = d->found;
    VS_TRY(vs_pieces_init(&d->pieces, &d->bonds, false, err));
    d->kinds = vs_new_array(vs_molecule_kind, d->pieces.list.count);
    d->piece_of_atom = vs_new_array(uint32_t, d->bonds.atom_count);
    if (!d->kinds || !d->piece_of_atom) return vs_no_memory(err);
    vs_classify_molecules(&d->bonds, &d->pieces, d->kinds);
    for (size_t i = 0; i < d->pieces.list.count; i++) {
        const vs_piece *piece = &d->pieces.list.at[i];
        for (size_t k = 0; k < piece->count; k++) d->piece_of_atom[piece->atoms[k]] = (uint32_t)i;
        const char *formula;
        VS_TRY(formula_of(d, piece, &formula, err));
        const vs_net net = {formula, piece->count, piece->dimensionality, piece->nets};
        const vs_molecule molecule = {formula, piece->count, 1, d->kinds[i]};
        if (!(piece->dimensionality ? vs_list_push(&found->frameworks, net)
                                    : vs_list_push(&found->molecules, molecule)))
            return vs_no_memory(err);
        const bool is_solvent = !piece->dimensionality && d->kinds[i] == VS_MOLECULE_SOLVENT;
        mark(d, piece, is_solvent ? VS_FREE_SOLVENT : VS_NOT_SOLVENT);
    }
    vs_list_sort(&found->frameworks, by_dimensionality);
    found->molecules.count = merge_equal(found->molecules.at, found->molecules.count);
    return VS_OK;
}

static vs_status list_bound_solvent(description *d, vs_error *err) {
    vs_shared_chemistry *found = d->found;
    VS_TRY(vs_pieces_init(&d->ligands, &d->bonds, true, err));
    for (size_t i = 0; i < d->ligands.list.count; i++) {
        const vs_piece *ligand = &d->ligands.list.at[i];
        const uint32_t piece = d->piece_of_atom[*ligand->atoms];
        const bool in_framework = d->pieces.list.at[piece].dimensionality > 0;
        /* A complex ion stays whole. */
        if ((!in_framework && d->kinds[piece] != VS_MOLECULE_HOST) ||
            !vs_is_bound_solvent(&d->bonds, ligand, in_framework))
            continue;
        vs_molecule molecule = {NULL, ligand->count, 1, VS_MOLECULE_SOLVENT};
        VS_TRY(formula_of(d, ligand, &molecule.formula, err));
        if (!vs_list_push(&found->bound_solvent, molecule)) return vs_no_memory(err);
        mark(d, ligand, VS_BOUND_SOLVENT);
    }
    found->bound_solvent.count = merge_equal(found->bound_solvent.at, found->bound_solvent.count);
    return VS_OK;
}

static vs_status list_metal_sites(description *d, vs_error *err) {
    for (size_t i = 0; i < d->bonds.atom_count; i++) {
        if (!vs_is_open_metal_site(&d->bonds, i)) continue;
        const vs_atom *atom = &d->bonds.atoms[i];
        const vec3 at = atom->position;
        const vs_metal_site site = {i,
                                    vs_element_symbol(atom->element),
                                    {at.x, at.y, at.z},
                                    d->bonds.starts[i + 1] - d->bonds.starts[i]};
        if (!vs_list_push(&d->found->open_metal_sites, site)) return vs_no_memory(err);
    }
    return VS_OK;
}

static void forget_bonds(description *d) {
    vs_bonds_free(&d->bonds);
    vs_pieces_free(&d->pieces);
    vs_pieces_free(&d->ligands);
    free(d->kinds);
    free(d->piece_of_atom);
    *d = (description){.structure = d->structure};
}

/* Begins the structure's chemistry anew, and marks the atoms of solvent. */
static vs_status find_solvent(description *d, vs_error *err) {
    vs_structure *structure = d->structure;
    forget_bonds(d);
    vs_chemistry_release(structure->chemistry);
    if (!(d->found = structure->chemistry = vs_chemistry_new())) return vs_no_memory(err);
    VS_TRY(vs_bonds_init(&d->bonds, &structure->cell, &structure->atoms, err));
    VS_TRY(list_pieces(d, err));
    return list_bound_solvent(d, err);
}

static void publish(vs_shared_chemistry *c) {
    c->view.frameworks = c->frameworks.at;
    c->view.framework_count = c->frameworks.count;
    c->view.molecules = c->molecules.at;
    c->view.molecule_count = c->molecules.count;
    c->view.bound_solvent = c->bound_solvent.at;
    c->view.bound_solvent_count = c->bound_solvent.count;
    c->view.open_metal_sites = c->open_metal_sites.at;
    c->view.open_metal_site_count = c->open_metal_sites.count;
    for (size_t i = 0; i < c->frameworks.count; i++)
        if (c->frameworks.at[i].dimensionality == 3)
            c->view.interpenetration += c->frameworks.at[i].nets;
}

static vs_status prepare(description *d, vs_error *err) {
    vs_structure *structure = d->structure;
    size_t dropped[VS_ELEMENT_COUNT] = {0}, removed[VS_ELEMENT_COUNT] = {0};
    VS_TRY(vs_wrap_atoms(structure, err));
    VS_TRY(find_solvent(d, err));
    if (vs_find_disorder(structure, &d->bonds, &d->pieces)) {
        VS_TRY(vs_resolve_disorder(structure, dropped, err));
        VS_TRY(find_solvent(d, err));
    }
    if (vs_remove_solvent(&structure->atoms, structure->solvent, removed))
        VS_TRY(find_solvent(d, err));
    VS_TRY(list_metal_sites(d, err));
    VS_TRY(vs_warn_of_faults(&d->bonds, &structure->warnings, &d->found->fault, err));
    VS_TRY(keep_formula(d->found, dropped, &d->found->view.dropped, err));
    VS_TRY(keep_formula(d->found, removed, &d->found->view.removed, err));
    publish(d->found);
    return vs_structure_finish(structure, err);
}

vs_status vs_prepare_structure(vs_structure *structure, vs_error *err) {
    description d = {.structure = structure};
    const vs_status status = prepare(&d, err);
    forget_bonds(&d);
    return status;
}

void vs_add_solvent_text(vs_text *text, const vs_chemistry *chemistry, vs_solvent_state state) {
    const bool is_bound = state == VS_BOUND_SOLVENT;
    const vs_molecule *molecules = is_bound ? chemistry->bound_solvent : chemistry->molecules;
    const size_t count = is_bound ? chemistry->bound_solvent_count : chemistry->molecule_count;
    for (size_t i = 0, named = 0; i < count && named <= KINDS_NAMED; i++) {
        if (molecules[i].kind != VS_MOLECULE_SOLVENT) continue;
        if (named == KINDS_NAMED)
            vs_text_add(text, " and more");
        else
            vs_text_add(text, "%s%zu × %s", named ? ", " : "", molecules[i].count,
                        molecules[i].formula);
        named++;
    }
}

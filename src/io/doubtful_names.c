#include "io/doubtful_names.h"

#include "model/point_index.h"

/* A bond's length lies within these of the sum of the covalent radii, in Å. Triple bonds are the
 * shortest. A metal's own bonds, even chromium's to oxygen, are longer than the upper limit is for
 * the light atom that shares its name. */
#define BOND_SHORTER_BY 0.35
#define BOND_LONGER_BY 0.15
#define METAL_BOND_SHORTER_BY 0.7 /* a nitrido or oxo ligand is some 0.5 Å under the sum */
#define NEIGHBOUR_REACH 3.0
#define MIN_TUNGSTEN_LIGANDS 3
/* Å. A T site's bonds to oxygen are shorter than those of the metals that begin with T. Only
 * technetium comes close, with 1.71 Å in pertechnetate. */
#define T_SITE_BOND 1.77
#define T_SITE_BOND_BELOW_TC 1.66

/* What an atom's neighbours say of it. */
typedef enum {
    NOT_SEEN, /* the site was dropped, or merged with another */
    LIKE_METAL,
    LIKE_LIGHT_ATOM,
    LIKE_SPLIT_METAL, /* it is close only to its own kind, as a nitrogen in an azide is too */
    UNCLEAR
} evidence;

typedef struct {
    vs_raw_structure *raw;
    const vs_atoms *atoms;
    const vs_doubt **doubt_of_site;
    evidence *evidence_of_site;
    bool has_oxygen, trusts_formula;
    bool has_light_names; /* the neighbours show that some name which spells a metal is not one */
    /* What the neighbours have shown of any name that is spelt as that element's symbol. */
    bool shown[VS_ELEMENT_COUNT][UNCLEAR + 1];
    bool warned[VS_ELEMENT_COUNT]; /* by the element that the name spells */
    vs_point_index index;
    vs_neighbours found;
} context;

/* A neighbour whose own name is in doubt counts as the light atom, so that a ring of Ca is seen. */
static int lighter_element(const context *c, const vs_atom *atom) {
    const vs_doubt *doubt = c->doubt_of_site[atom->site];
    return doubt && doubt->label.bonds_can_tell ? doubt->label.light : atom->element;
}

static double bond_length(int element, int other) {
    return vs_element_covalent_radius(element) + vs_element_covalent_radius(other);
}

/* Disordered water puts an oxygen at a bond's distance from a real metal, and a split site puts the
 * metal's own copy there. So one neighbour of those kinds proves nothing. */
static evidence weigh_bonds(const context *c, const vs_atom *atom, const vs_label *label) {
    int light = label->light, strong_bonds = 0, weak_bonds = 0;
    evidence seen = LIKE_METAL;
    for (size_t i = 0; i < c->found.count; i++) {
        const vs_atom *other = &c->atoms->at[c->found.at[i].index];
        const vs_doubt *its_doubt = c->doubt_of_site[other->site];
        int element = lighter_element(c, other);
        double excess = c->found.at[i].distance - bond_length(light, element);
        bool is_alike = its_doubt && its_doubt->label.element == label->element;
        bool is_alternative = atom->occupancy + other->occupancy <= 1.01;
        if ((other == atom && c->found.at[i].distance < VS_MIN_CELL_WIDTH) ||
            excess > BOND_LONGER_BY || (is_alternative && element != VS_CARBON))
            continue;
        bool is_bond = excess >= -BOND_SHORTER_BY;
        if (is_alike || (vs_element_is_metal(element) && light != VS_OXYGEN)) {
            if (seen == LIKE_METAL) seen = LIKE_SPLIT_METAL;
            weak_bonds += is_alike && is_bond && light == VS_CARBON && !is_alternative;
            continue;
        }
        if (!is_bond && !is_alternative) return UNCLEAR;
        seen = UNCLEAR;
        bool is_weak = (element == VS_OXYGEN && light != VS_HYDROGEN) ||
                       (element == VS_NITROGEN && light == VS_CARBON);
        weak_bonds += is_bond && is_weak;
        strong_bonds += is_bond && !is_weak;
    }
    return strong_bonds || weak_bonds >= 2 ? LIKE_LIGHT_ATOM : seen;
}

/* Tungsten is held by several ligands, whereas water keeps a hydrogen bond's distance. */
static evidence weigh_ligands(const context *c, const vs_doubt *doubt) {
    int ligands = 0, hydrogens = 0;
    for (size_t i = 0; i < c->found.count; i++) {
        const vs_atom *other = &c->atoms->at[c->found.at[i].index];
        double distance = c->found.at[i].distance;
        int element = other->element == VS_TUNGSTEN ? VS_TUNGSTEN : lighter_element(c, other);
        if (element == VS_HYDROGEN)
            hydrogens += distance < bond_length(VS_OXYGEN, VS_HYDROGEN) + BOND_LONGER_BY;
        else if (!vs_element_is_metal(element))
            ligands += distance < bond_length(VS_TUNGSTEN, element) + BOND_LONGER_BY;
    }
    if (ligands >= MIN_TUNGSTEN_LIGANDS) return LIKE_METAL;
    if (hydrogens) return LIKE_LIGHT_ATOM;
    /* Waters are numbered, and come with oxygen. A bare W may be an adatom, or part of an alloy. */
    bool is_bare = vs_length(doubt->name) == 1;
    if (!c->has_oxygen || (is_bare && ligands)) return LIKE_METAL;
    return ligands || is_bare ? UNCLEAR : LIKE_LIGHT_ATOM;
}

static evidence weigh_tetrahedron(const context *c, const vs_label *label) {
    double longest =
        vs_element_is_among(label->element, " Tc ") ? T_SITE_BOND_BELOW_TC : T_SITE_BOND;
    int oxygens = 0;
    for (size_t i = 0; i < c->found.count; i++)
        oxygens += c->found.at[i].distance < longest &&
                   lighter_element(c, &c->atoms->at[c->found.at[i].index]) == VS_OXYGEN;
    return oxygens >= 4 ? LIKE_LIGHT_ATOM : LIKE_METAL;
}

/* Whether any neighbour lies at the length of the metal's own bond. */
static bool has_ligand(const context *c, const vs_atom *atom, int metal) {
    for (size_t i = 0; i < c->found.count; i++) {
        const vs_atom *other = &c->atoms->at[c->found.at[i].index];
        double distance = c->found.at[i].distance;
        if (lighter_element(c, other) == VS_HYDROGEN ||
            (other == atom && distance < VS_MIN_CELL_WIDTH))
            continue;
        double excess = distance - bond_length(metal, other->element);
        if (excess > -METAL_BOND_SHORTER_BY && excess < BOND_LONGER_BY) return true;
    }
    return false;
}

static vs_status gather_evidence(context *c, vs_error *err) {
    VS_TRY(vs_index_atoms(&c->index, &c->raw->structure->cell, c->atoms, err));
    for (size_t i = 0; i < c->atoms->count; i++)
        c->has_oxygen |= c->atoms->at[i].element == VS_OXYGEN;
    for (size_t i = 0; i < c->atoms->count; i++) {
        const vs_atom *atom = &c->atoms->at[i];
        const vs_doubt *doubt = c->doubt_of_site[atom->site];
        evidence *seen = &c->evidence_of_site[atom->site];
        if (!doubt || !doubt->label.bonds_can_tell || *seen != NOT_SEEN) continue;
        if (!vs_point_index_find(&c->index, atom->position, NEIGHBOUR_REACH, &c->found))
            *seen = UNCLEAR;
        else if (doubt->label.element == VS_TUNGSTEN)
            *seen = weigh_ligands(c, doubt);
        else if (doubt->label.light == VS_SILICON)
            *seen = weigh_tetrahedron(c, &doubt->label);
        else
            *seen = weigh_bonds(c, atom, &doubt->label);
        /* Without a metal's bond it may well be a water's or an oxide's oxygen. */
        if (*seen == LIKE_METAL && doubt->label.light == VS_OXYGEN &&
            doubt->label.element != VS_TUNGSTEN && !has_ligand(c, atom, doubt->label.element))
            *seen = UNCLEAR;
    }
    return VS_OK;
}

/* A formula that lacks an element which is surely there, or has a metal that no site can be, was
 * left over from another structure or covers only a part of this one. */
static bool formula_fits(const context *c) {
    const vs_element_set *stated = &c->raw->stated;
    vs_element_set possible = {0};
    for (size_t i = 0; i < c->raw->sites.count; i++) {
        const vs_doubt *doubt = c->doubt_of_site[i];
        int element = doubt ? doubt->label.element : c->raw->sites.at[i].atom.element;
        possible.has[element] = true;
        if (!doubt && element != VS_HYDROGEN && !stated->has[element]) return false;
    }
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        if (stated->surely_has[element] && vs_element_is_metal(element) && !possible.has[element])
            return false;
    return true;
}

static bool is_spelt_as_symbol(const vs_doubt *doubt) {
    return vs_same_text(vs_leading_letters(doubt->name),
                        vs_span_of(vs_element_symbol(doubt->label.element)));
}

static vs_status take(context *c, const vs_doubt *doubt, int element, const char *reason,
                      vs_error *err) {
    c->raw->sites.at[doubt->site].atom.element = element;
    if (!reason || c->warned[doubt->label.element]) return VS_OK;
    c->warned[doubt->label.element] = true;
    int other = element == doubt->label.light ? doubt->label.element : doubt->label.light;
    return vs_warn(&c->raw->structure->warnings, "element_guessed", err,
                   "line %zu: the atom '%.*s' is taken as %s, not %s, %s; if that is wrong, give "
                   "--elements %.*s=%s",
                   doubt->name.line, VS_SHOWN(doubt->name), vs_element_symbol(element),
                   vs_element_symbol(other), reason, VS_SHOWN(doubt->name),
                   vs_element_symbol(other));
}

static vs_status refuse(const vs_doubt *doubt, vs_error *err) {
    const char *light = vs_element_symbol(doubt->label.light);
    return vs_fail_at(doubt->name, err,
                      "the atom '%.*s' may be %s or %s, and neither a formula nor its neighbours "
                      "tell which; give its element, as in --elements %.*s=%s",
                      VS_SHOWN(doubt->name), vs_element_symbol(doubt->label.element), light,
                      VS_SHOWN(doubt->name), light);
}

/* Whether the file's other names of the same spelling speak against the reading that this one would
 * get: a split Cd beside a whole one is no carbon, and a stray Ho among hydrogens is no holmium. */
static bool is_contradicted(const context *c, const vs_doubt *doubt, evidence seen) {
    const bool *shown = c->shown[doubt->label.element];
    if (!is_spelt_as_symbol(doubt)) return false;
    if (seen == LIKE_METAL) return doubt->label.light == VS_HYDROGEN && shown[LIKE_LIGHT_ATOM];
    return c->has_light_names && shown[LIKE_METAL];
}

/* For a name that the formula does not settle. */
static vs_status decide_by_neighbours(context *c, const vs_doubt *doubt, evidence seen,
                                      vs_error *err) {
    int metal = doubt->label.element, light = doubt->label.light;
    if (seen == LIKE_LIGHT_ATOM) return take(c, doubt, light, "by its neighbours", err);
    /* Not every writer aligns its ions, but a trace of a protein has nothing but unbonded CA. */
    if (doubt->is_aligned_as_light && (seen != LIKE_METAL || vs_equals(doubt->name, "ca")))
        return take(c, doubt, light, "by its column", err);
    bool is_spelt_light = !is_spelt_as_symbol(doubt) && c->raw->has_mixed_case;
    if (seen == NOT_SEEN) return VS_OK;
    if (is_contradicted(c, doubt, seen)) return refuse(doubt, err);
    /* An oxide's or a water's oxygen may have no short bond, so that does not make Os osmium. */
    if (c->has_light_names && metal != VS_TUNGSTEN && (seen != LIKE_METAL || light == VS_OXYGEN))
        return take(c, doubt, light, "like the file's other names", err);
    if (seen == UNCLEAR)
        return is_spelt_light && metal != VS_TUNGSTEN
                   ? take(c, doubt, light, "by its spelling", err)
                   : refuse(doubt, err);
    /* A name such as "Carbon" with no bonds is neither spelt like calcium nor placed like
     * carbon. */
    if (doubt->label.guessed && metal != VS_TUNGSTEN) return refuse(doubt, err);
    bool is_long = vs_length(vs_leading_letters(doubt->name)) > 2 && !doubt->label.mixed_case;
    bool is_odd = is_spelt_light || is_long || seen == LIKE_SPLIT_METAL;
    return take(c, doubt, metal, is_odd ? "by its neighbours" : NULL, err);
}

static vs_status decide(context *c, const vs_doubt *doubt, evidence seen, vs_error *err) {
    const bool *stated = c->raw->stated.has;
    int metal = doubt->label.element, light = doubt->label.light;
    /* A stray cation, such as Tl, must not become a part of the framework. */
    bool only_light = c->trusts_formula && stated[light] && !stated[metal] &&
                      (light != VS_SILICON || seen != LIKE_METAL);
    /* A type symbol is meant to be an element, so it takes more than one sign to overrule it. */
    if (doubt->naming == VS_TYPE && !vs_is_lower(*doubt->name.at)) {
        bool is_suspect = only_light || c->raw->has_force_field_types;
        if (!is_suspect && seen == LIKE_LIGHT_ATOM)
            return take(c, doubt, metal, "by its type symbol, though it is bonded like that", err);
        if (!is_suspect || (seen != LIKE_LIGHT_ATOM && !c->has_light_names)) return VS_OK;
        if (seen == LIKE_METAL) return VS_OK;
    }
    if (only_light) return take(c, doubt, light, "by the file's formula", err);
    if (c->trusts_formula && stated[metal] && !stated[light]) return VS_OK;
    /* A formula with both leaves it to the neighbours, but tips an unclear case to the metal. */
    if (c->trusts_formula && stated[metal] && is_spelt_as_symbol(doubt) &&
        seen != LIKE_LIGHT_ATOM && !c->has_light_names)
        return VS_OK;
    return doubt->label.bonds_can_tell ? decide_by_neighbours(c, doubt, seen, err) : VS_OK;
}

static int by_name(const void *a, const void *b) {
    const vs_doubt *one = a, *other = b;
    int order = vs_compare_texts(&one->name, &other->name);
    return order ? order : VS_COMPARE(one->site, other->site);
}

/* The end of the run of doubts that have the name of the one at `first`. */
static size_t end_of_name(const context *c, size_t first) {
    const vs_doubt *doubts = c->raw->doubts.at;
    size_t end = first;
    while (end < c->raw->doubts.count && vs_same_text(doubts[end].name, doubts[first].name)) end++;
    return end;
}

/* Atoms that share a name mostly share an element, so the majority speaks for the few that disorder
 * has put too near a neighbour or too far. Carbon is always bonded, though, and a PDB file's CA may
 * be both that and calcium. */
static void pool_evidence(context *c, const vs_doubt *doubts, size_t count) {
    size_t votes[UNCLEAR + 1] = {0};
    for (size_t i = 0; i < count; i++) votes[c->evidence_of_site[doubts[i].site]]++;
    size_t light = votes[LIKE_LIGHT_ATOM], metal = votes[LIKE_METAL];
    evidence common = light && light >= metal   ? LIKE_LIGHT_ATOM
                      : metal                   ? LIKE_METAL
                      : votes[UNCLEAR]          ? UNCLEAR
                      : votes[LIKE_SPLIT_METAL] ? LIKE_SPLIT_METAL
                                                : NOT_SEEN;
    if (common == LIKE_METAL && light) common = LIKE_SPLIT_METAL;
    bool may_be_both = doubts->label.light == VS_CARBON &&
                       (common == LIKE_LIGHT_ATOM || !is_spelt_as_symbol(doubts));
    for (size_t i = 0; i < count; i++) {
        evidence *seen = &c->evidence_of_site[doubts[i].site];
        if (!may_be_both || (*seen != LIKE_METAL && *seen != LIKE_LIGHT_ATOM)) *seen = common;
        c->shown[doubts[i].label.element][*seen] |= is_spelt_as_symbol(&doubts[i]);
    }
    c->has_light_names |= common == LIKE_LIGHT_ATOM && doubts->label.element != VS_TUNGSTEN &&
                          doubts->label.light != VS_SILICON;
}

static vs_status settle(context *c, vs_error *err) {
    vs_list_sort(&c->raw->doubts, by_name);
    const vs_doubt *doubts = c->raw->doubts.at;
    size_t count = c->raw->doubts.count;
    bool needs_neighbours = false;
    for (size_t i = 0; i < count; i++) {
        c->doubt_of_site[doubts[i].site] = &doubts[i];
        needs_neighbours |= doubts[i].label.bonds_can_tell;
    }
    c->trusts_formula = formula_fits(c);
    if (needs_neighbours) VS_TRY(gather_evidence(c, err));
    for (size_t first = 0, end = 0; first < count; first = end) {
        end = end_of_name(c, first);
        pool_evidence(c, doubts + first, end - first);
    }
    for (size_t i = 0; i < count; i++)
        VS_TRY(decide(c, &doubts[i], c->evidence_of_site[doubts[i].site], err));
    return VS_OK;
}

/* A formula may leave out hydrogen, and silicon stands in for whatever it puts on a T site. */
static vs_status check_label(const vs_raw_structure *raw, vs_span label, int element,
                             vs_error *err) {
    const bool *stated = raw->stated.has;
    if (vs_is_empty(label) || stated[element] || element == VS_HYDROGEN) return VS_OK;
    for (int other = 1; other < VS_ELEMENT_COUNT && element == VS_SILICON; other++)
        if (vs_lower(*label.at) == 't' && stated[other] && vs_element_suits_t_site(other))
            return VS_OK;
    const char *symbol = vs_element_symbol(element);
    return vs_fail_at(label, err,
                      "the atom '%.*s' would be %s, which the file's formula lacks; correct the "
                      "formula, or give the atom's element, as in --elements %.*s=%s",
                      VS_SHOWN(label), symbol, VS_SHOWN(vs_leading_letters(label)), symbol);
}

/* A label is only a name, so it cannot overrule the formula as a type symbol can. */
static vs_status check_labels_against_formula(const vs_raw_structure *raw, vs_error *err) {
    if (!raw->has_formula) return VS_OK;
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        VS_TRY(check_label(raw, raw->first_label[element], element, err));
    for (size_t i = 0; i < raw->doubts.count; i++) {
        const vs_doubt *doubt = &raw->doubts.at[i];
        if (doubt->naming == VS_LABEL)
            VS_TRY(check_label(raw, doubt->name, raw->sites.at[doubt->site].atom.element, err));
    }
    return VS_OK;
}

vs_status vs_settle_doubtful_names(vs_raw_structure *raw, const vs_atoms *atoms, bool *changed,
                                   vs_error *err) {
    *changed = false;
    if (!raw->doubts.count) return check_labels_against_formula(raw, err);
    context c = {.raw = raw,
                 .atoms = atoms,
                 .doubt_of_site = vs_new_array(const vs_doubt *, raw->sites.count),
                 .evidence_of_site = vs_new_array(evidence, raw->sites.count)};
    vs_status status = c.doubt_of_site && c.evidence_of_site ? settle(&c, err) : vs_no_memory(err);
    for (size_t i = 0; i < raw->doubts.count; i++) {
        const vs_doubt *doubt = &raw->doubts.at[i];
        *changed |= raw->sites.at[doubt->site].atom.element != doubt->label.element;
    }
    vs_point_index_free(&c.index);
    free(c.doubt_of_site);
    free(c.evidence_of_site);
    return status ? status : check_labels_against_formula(raw, err);
}

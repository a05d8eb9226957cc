/* The files of RASPA3, which are all JSON. */
#include "output/json.h"
#include "output/raspa_model.h"

static void add_document(vs_folder_texts *files, const char *stem, json_t *document) {
    vs_text *text = vs_add_file(files, stem, ".json");
    char *written;
    text->failed = vs_json_dump(document, 2, &written, NULL) != VS_OK;
    if (written) vs_text_add(text, "%s\n", written);
    free(written);
}

static json_t *with_well(json_t *item, vs_lj_params well) {
    vs_json_merge(&item, json_pack("{ss s[ff]}", "type", "lennard-jones", "parameters",
                                   well.epsilon, well.sigma > 0 ? well.sigma : 1));
    return item;
}

static json_t *forcefield_json(const vs_raspa_model *m) {
    json_t *atoms = json_array(), *wells = json_array(), *pairs = json_array();
    for (const vs_raspa_type *t = m->types.at; t < m->types.at + m->types.count; t++) {
        const char *symbol = t->element ? vs_element_symbol(t->element) : "H";
        vs_json_append(&atoms,
                       json_pack("{ss sb sb ss ss sf sf}", "name", t->name, "framework", t->gas < 0,
                                 "print_to_output", t->element != 0, "element", symbol, "print_as",
                                 symbol, "mass", t->mass, "charge", t->charge));
        vs_json_append(&wells, with_well(json_pack("{ss}", "name", t->name), t->well));
    }
    for (const vs_raspa_pair *p = m->pairs.at; p < m->pairs.at + m->pairs.count; p++)
        if (p->has_own_well)
            vs_json_append(&pairs,
                           with_well(json_pack("{s[ss]}", "names", m->types.at[p->first].name,
                                               m->types.at[p->second].name),
                                     p->rule.well));
    return json_pack("{so so so ss ss sb sf}", "PseudoAtoms", atoms, "SelfInteractions", wells,
                     "BinaryInteractions", pairs, "MixingRule", "Lorentz-Berthelot",
                     "TruncationMethod", m->general.shifted ? "shifted" : "truncated",
                     "TailCorrections", m->general.tail_corrections, "CutOffVDW", m->cutoff);
}

static json_t *molecule_json(const vs_raspa_model *m, size_t gas) {
    const vs_raspa_guest *guest = &m->guests[gas];
    const vs_probe *probe = m->gases.probes[gas];
    json_t *atoms = json_array();
    for (size_t i = 0; i < probe->site_count; i++) {
        const vec3 at =
            vec_sub(probe->sites[guest->order[i]].position, probe->sites[*guest->order].position);
        vs_json_append(
            &atoms, json_pack("[so]", m->types.at[guest->types[i]].name, vs_json_reals(at.at, 3)));
    }
    return json_pack("{sf sf sf ss so}", "CriticalTemperature", probe->critical.temperature,
                     "CriticalPressure", probe->critical.pressure, "AcentricFactor",
                     probe->critical.acentric_factor, "Type", "rigid", "pseudoAtoms", atoms);
}

static json_t *component_json(const vs_raspa_model *m, size_t gas, double pressure) {
    const vs_raspa_guest *guest = &m->guests[gas];
    json_t *spheres = json_array();
    json_t *component =
        json_pack("{ss sf sf sf si}", "Name", guest->name, "IdealGasRosenbluthWeight", 1.0,
                  "MolFraction", m->gases.fractions[gas], "FugacityCoefficient",
                  vs_fugacity_coefficient(m, gas, pressure), "CreateNumberOfMolecules", 0);
    vs_json_merge(&component,
                  pressure == 0 ? json_pack("{sf}", "WidomProbability", 1.0)
                                : json_pack("{sf sf sf sf}", "TranslationProbability", 0.5,
                                            "RotationProbability",
                                            m->gases.probes[gas]->site_count > 1 ? 0.5 : 0,
                                            "ReinsertionProbability", 0.5, "SwapProbability", 1.0));
    for (const vs_sphere *s = guest->spheres.at; s < guest->spheres.at + guest->spheres.count; s++)
        vs_json_append(&spheres,
                       json_pack("[ffff]", s->centre[0], s->centre[1], s->centre[2], s->radius));
    vs_json_put(&component, "BlockingPockets", spheres);
    return component;
}

void vs_raspa3_texts(const vs_raspa_model *m, double pressure, vs_folder_texts *files) {
    add_document(files, "force_field", forcefield_json(m));
    json_t *components = json_array();
    for (size_t gas = 0; gas < m->gases.count; gas++) {
        add_document(files, m->guests[gas].name, molecule_json(m, gas));
        vs_json_append(&components, component_json(m, gas, pressure));
    }
    json_t *system = json_pack(
        "{ss ss s[iii] sf sf sf ss ss}", "Type", "Framework", "Name", "framework",
        "NumberOfUnitCells", m->unit_cells[0], m->unit_cells[1], m->unit_cells[2],
        "HeliumVoidFraction", m->void_fraction, "ExternalTemperature", m->options->temperature,
        "ExternalPressure", pressure > 0 ? pressure : 1, "ChargeMethod",
        m->has_charged_guest ? "Ewald" : "None", "UseChargesFrom", "CIF_File");
    add_document(files, "simulation",
                 json_pack("{ss si si si s[o] so}", "SimulationType", "MonteCarlo",
                           "NumberOfCycles", VS_RASPA_CYCLES, "NumberOfInitializationCycles",
                           pressure > 0 ? VS_RASPA_FIRST_CYCLES : 0, "PrintEvery", 1000, "Systems",
                           system, "Components", components));
}

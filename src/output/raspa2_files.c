/* The files of RASPA2, and those of gRASPA, which are laid out alike. Both find a value by its
 * line's number, so each line that begins with # must stand where it does. */
#include "output/block_file.h"
#include "output/raspa_model.h"

#define GRASPA_STEPS 2000000
#define GRASPA_TRIALS 10
#define GRASPA_TRIAL_SITES 128 /* it sets up no more than one block of threads for orientations */

static const char *truncation_of(vs_pair_rule rule) {
    return rule.shifted ? "shifted" : "truncated";
}
static const char *yes_or_no(bool is) { return is ? "yes" : "no"; }

/* gRASPA cannot read the potential "none". */
static void add_well(vs_text *text, vs_lj_params well) {
    vs_text_add(text, " %slennard-jones %.12g %.12g", well.reduced_mass > 0 ? "feynman-hibbs-" : "",
                well.epsilon, well.sigma > 0 ? well.sigma : 1);
    if (well.reduced_mass > 0) vs_text_add(text, " %.12g", well.reduced_mass);
    vs_text_add(text, "\n");
}

static void add_types(const vs_raspa_model *m, bool with_tail, vs_folder_texts *files) {
    vs_text *rules = vs_add_file(files, "force_field_mixing_rules", ".def"),
            *atoms = vs_add_file(files, "pseudo_atoms", ".def");
    vs_text_add(rules,
                "# at the cutoff\n%s\n# tail corrections\n%s\n# types\n%zu\n"
                "# type, potential, epsilon in K, sigma in angstrom\n",
                truncation_of(m->general), yes_or_no(with_tail), m->types.count);
    vs_text_add(atoms,
                "# types\n%zu\n# type, print, as, element, oxidation, mass, charge, and "
                "seven that are not used\n",
                m->types.count);
    for (const vs_raspa_type *t = m->types.at; t < m->types.at + m->types.count; t++) {
        const char *symbol = t->element ? vs_element_symbol(t->element) : "H";
        vs_text_add(rules, "%s", t->name);
        add_well(rules, (vs_lj_params){t->well.epsilon, t->well.sigma, 0});
        vs_text_add(atoms, "%s %s %s %s 0 %.12g %.12g 0 1 1 0 0 relative 0\n", t->name,
                    yes_or_no(t->element), symbol, symbol, t->mass, t->charge);
    }
    vs_text_add(rules, "# mixing\nLorentz-Berthelot\n");
}

static void add_pair_names(const vs_raspa_model *m, const vs_raspa_pair *pair, vs_text *text) {
    vs_text_add(text, "%s %s", m->types.at[pair->first].name, m->types.at[pair->second].name);
}

static void add_own_wells(const vs_raspa_model *m, const char *heading, vs_text *text) {
    size_t count = 0;
    for (size_t i = 0; i < m->pairs.count; i++) count += m->pairs.at[i].has_own_well;
    vs_text_add(text, "# %s\n%zu\n%s", heading, count, count ? "# type, type, potential\n" : "");
    for (const vs_raspa_pair *pair = m->pairs.at; pair < m->pairs.at + m->pairs.count; pair++) {
        if (!pair->has_own_well) continue;
        add_pair_names(m, pair, text);
        add_well(text, pair->rule.well);
    }
}

static void add_own_truncations(const vs_raspa_model *m, bool of_all, vs_text *text) {
    size_t count = 0;
    for (size_t i = 0; i < m->pairs.count; i++)
        count += of_all || m->pairs.at[i].has_own_truncation;
    vs_text_add(text, "# pairs with a truncation of their own\n%zu\n%s", count,
                count ? "# type, type, at the cutoff, tail correction\n" : "");
    for (const vs_raspa_pair *pair = m->pairs.at; pair < m->pairs.at + m->pairs.count; pair++) {
        if (!of_all && !pair->has_own_truncation) continue;
        add_pair_names(m, pair, text);
        vs_text_add(text, " %s %s\n", truncation_of(pair->rule),
                    yes_or_no(pair->rule.tail_corrections));
    }
}

static void add_guest(const vs_raspa_model *m, size_t gas, vs_folder_texts *files) {
    const vs_raspa_guest *guest = &m->guests[gas];
    const vs_probe *probe = m->gases.probes[gas];
    const size_t count = probe->site_count;
    vs_text *text = vs_add_file(files, guest->name, ".def");
    vs_text_add(
        text,
        "# critical temperature in K, pressure in Pa, and acentric factor\n%.12g\n%.12g\n%.12g\n"
        "# atoms\n%zu\n# groups\n1\n# its kind\nrigid\n# its atoms\n%zu\n# index, type, position\n",
        probe->critical.temperature, probe->critical.pressure, probe->critical.acentric_factor,
        count, count);
    for (size_t i = 0; i < count; i++) {
        const vec3 at =
            vec_sub(probe->sites[guest->order[i]].position, probe->sites[*guest->order].position);
        vs_text_add(text, "%zu %s %.9f %.9f %.9f\n", i, m->types.at[guest->types[i]].name, at.x,
                    at.y, at.z);
    }
    vs_text_add(text,
                "# the counts of chiral centres, bonds and other terms\n0 %zu 0 0 0 0 0 0 0 0 0 0 "
                "0 0 0\n%s",
                count - 1, count > 1 ? "# bonds\n" : "");
    for (size_t i = 1; i < count; i++) vs_text_add(text, "0 %zu RIGID_BOND\n", i);
    vs_text_add(text, "# configuration moves\n0\n");
    if (guest->spheres.count)
        vs_add_spheres(vs_add_file(files, guest->name, ".block"), &guest->spheres, false);
}

static void add_raspa2_component(const vs_raspa_model *m, size_t gas, double pressure,
                                 vs_text *text) {
    const vs_raspa_guest *guest = &m->guests[gas];
    vs_text_add(text,
                "\nComponent %zu MoleculeName %s\n  MoleculeDefinition Local\n  "
                "IdealGasRosenbluthWeight 1\n"
                "  CreateNumberOfMolecules 0\n",
                gas, guest->name);
    if (guest->spheres.count)
        vs_text_add(text, "  BlockPockets yes\n  BlockPocketsFileName %s\n", guest->name);
    if (pressure == 0) {
        vs_text_add(text, "  WidomProbability 1\n");
        return;
    }
    vs_text_add(text,
                "  MolFraction %.12g\n  FugacityCoefficient %.9g\n  TranslationProbability 0.5\n%s"
                "  ReinsertionProbability 0.5\n  SwapProbability 1\n",
                m->gases.fractions[gas], vs_fugacity_coefficient(m, gas, pressure),
                m->gases.probes[gas]->site_count > 1 ? "  RotationProbability 0.5\n" : "");
}

void vs_raspa2_texts(const vs_raspa_model *m, double pressure, vs_folder_texts *files) {
    add_types(m, m->general.tail_corrections, files);
    vs_text *text = vs_add_file(files, "force_field", ".def");
    add_own_truncations(m, false, text);
    add_own_wells(m, "pairs with a potential of their own", text);
    vs_text_add(text, "# pairs with a mixing rule of their own\n0\n");
    for (size_t gas = 0; gas < m->gases.count; gas++) add_guest(m, gas, files);
    text = vs_add_file(files, "simulation", ".input");
    vs_text_add(text,
                "SimulationType MonteCarlo\nNumberOfCycles %d\nNumberOfInitializationCycles %d\n"
                "PrintEvery 1000\nForcefield Local\nCutOffVDW %.12g\nCutOffChargeCharge %.12g\n"
                "ChargeMethod %s\nEwaldPrecision 1e-6\nUseChargesFromCIFFile yes\n\n"
                "Framework 0\nFrameworkName framework\nUnitCells %d %d %d\n"
                "HeliumVoidFraction %.6f\nExternalTemperature %.12g\n",
                VS_RASPA_CYCLES, pressure > 0 ? VS_RASPA_FIRST_CYCLES : 0, m->cutoff, m->cutoff,
                m->has_charged_guest ? "Ewald" : "None", m->unit_cells[0], m->unit_cells[1],
                m->unit_cells[2], m->void_fraction, m->options->temperature);
    if (pressure > 0) vs_text_add(text, "ExternalPressure %.12g\n", pressure);
    for (size_t gas = 0; gas < m->gases.count; gas++) add_raspa2_component(m, gas, pressure, text);
}

/* gRASPA tests the wrong positions against the spheres when it shifts or turns a molecule, so where
 * there are spheres it only reinserts. */
static void add_graspa_component(const vs_raspa_model *m, size_t gas, size_t number,
                                 double pressure, vs_text *text) {
    const vs_raspa_guest *guest = &m->guests[gas];
    vs_text_add(text,
                "\nComponent %zu MoleculeName %s\n  IdealGasRosenbluthWeight 1\n"
                "  FugacityCoefficient %.9g\n  MolFraction %.12g\n",
                number, guest->name, vs_fugacity_coefficient(m, gas, pressure),
                m->gases.fractions[gas]);
    if (guest->spheres.count)
        vs_text_add(text, "  BlockPockets yes\n  BlockPocketsFilename %s\n", guest->name);
    if (pressure > 0 && !guest->spheres.count)
        vs_text_add(text, "  TranslationProbability 0.5\n%s",
                    m->gases.probes[gas]->site_count > 1 ? "  RotationProbability 0.5\n" : "");
    vs_text_add(text, "%s  CreateNumberOfMolecules 0\n",
                pressure > 0 ? "  ReinsertionProbability 0.5\n  SwapProbability 1\n"
                             : "  WidomProbability 1\n");
}

/* gRASPA rejects a whole insertion if its first trial position lies in a sphere, even inside a
 * wall. That lowers a Henry coefficient by nearly the share of the cell that the spheres cover,
 * unless there is one trial only. It also sizes its buffers by the first component, so the one with
 * the most sites goes there. */
void vs_graspa_texts(const vs_raspa_model *m, double pressure, vs_folder_texts *files) {
    /* A pair with a well of its own gets that well's tail only if it is listed. */
    add_types(m, false, files);
    vs_text *text = vs_add_file(files, "force_field", ".def");
    add_own_truncations(m, m->general.tail_corrections, text);
    vs_text_add(text, "# not used\n0\n");
    add_own_wells(m, "mixing rules to overwrite", text);
    size_t largest = 0;
    bool has_spheres = false;
    for (size_t gas = 0; gas < m->gases.count; gas++) {
        add_guest(m, gas, files);
        has_spheres |= m->guests[gas].spheres.count > 0;
        if (m->gases.probes[gas]->site_count > m->gases.probes[largest]->site_count) largest = gas;
    }
    const int other_sites = VS_MAX((int)m->gases.probes[largest]->site_count - 1, 1);
    const int steps = GRASPA_STEPS * (has_spheres ? 5 : 1);
    text = vs_add_file(files, "simulation", ".input");
    vs_text_add(
        text,
        "NumberOfInitializationCycles %d\nNumberOfEquilibrationCycles 0\nNumberOfProductionCycles "
        "%d\n"
        "UseMaxStep yes\nMaxStepPerCycle 1\nRestartFile no\nRandomSeed 1\n"
        "NumberOfTrialPositions %d\nNumberOfTrialOrientations %d\nAdsorbateAllocateSpace 102400\n"
        "NumberOfSimulations 1\nSingleSimulation yes\nInputFileType cif\nFrameworkName framework\n"
        "UnitCells 0 %d %d %d\nUseChargesFromCIFFile yes\nChargeMethod %s\nTemperature %.12g\n"
        "Pressure %.12g\nOverlapCriteria 1e5\nCutOffVDW %.12g\nCutOffCoulomb %.12g\nEwaldPrecision "
        "1e-6\n",
        pressure > 0 ? steps : 0, steps, has_spheres ? 1 : GRASPA_TRIALS,
        VS_MIN(GRASPA_TRIALS, GRASPA_TRIAL_SITES / other_sites), m->unit_cells[0], m->unit_cells[1],
        m->unit_cells[2], m->has_charged_guest ? "Ewald" : "None", m->options->temperature,
        pressure > 0 ? pressure : 1, m->cutoff, m->cutoff);
    for (size_t i = 0; i < m->gases.count; i++)
        add_graspa_component(m, i ? i - (i <= largest) : largest, i, pressure, text);
}

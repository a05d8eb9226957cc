#include "gcmc/guest_pairs.h"

#include "gcmc/guest_ewald.h"
#include "model/pair_rules.h"
#include "potential/interactions.h"

/* A molecule's Boltzmann factor varies more within a voxel than one site's. */
#define EXCESS_INSERTIONS_OF_SITE 2.0
#define EXCESS_INSERTIONS_OF_MOLECULE 6.0
/* These two are for each deletion too. */
#define DISPLACEMENTS_OF_MOLECULE 2.0
#define IDENTITY_CHANGES 0.5

static vs_status add_pairs(vs_gcmc_model *model, int gas, const vs_site *own,
                           const vs_forcefield *forcefield, vs_truncation truncation,
                           vs_quantum quantum, vs_error *err) {
    gcmc_system *s = &model->system;
    const double per_kelvin = 1 / model->temperature;
    for (int other = 0; other < s->gases; other++)
        for (int t = 0; t < s->kinds[other].sites; t++) {
            const vs_site *site = &model->given_sites.at[s->kinds[other].first_site + t];
            vs_pair_rule rule;
            VS_TRY(vs_settle_pair(forcefield, truncation, own->type, vs_well_of_site(own),
                                  site->type, vs_well_of_site(site), &rule, err));
            if (quantum == VS_QUANTUM_NONE) rule.well.reduced_mass = 0;
            const vs_pair p = vs_pair_of(&rule, model->cutoff, model->temperature);
            const site_pair pair = {
                (float)(per_kelvin * p.repulsion), (float)(per_kelvin * p.attraction),
                (float)(per_kelvin * 132 * p.quantum * p.repulsion),
                (float)(per_kelvin * 30 * p.quantum * p.attraction), (float)(per_kelvin * p.shift)};
            if (!vs_list_push(&model->pairs, pair)) return vs_no_memory(err);
            vs_site_kind beyond = {0};
            if (rule.tail_corrections) vs_add_tail(&beyond, &p, 1 / model->volume, model->cutoff);
            s->kinds[gas].tails[other] += (float)(per_kelvin * beyond.tail);
        }
    return VS_OK;
}

static void choose_moves(vs_gcmc_model *model) {
    gcmc_system *s = &model->system;
    const double insertions = model->excess_insertions =
        s->sites > s->gases ? EXCESS_INSERTIONS_OF_MOLECULE : EXCESS_INSERTIONS_OF_SITE;
    const double displacements = s->sites > s->gases ? DISPLACEMENTS_OF_MOLECULE : 1;
    const double all = insertions + 1 + displacements + (s->gases > 1 ? IDENTITY_CHANGES : 0);
    s->insertion_limit = (float)(insertions / all);
    s->deletion_limit = (float)((insertions + 1) / all);
    s->displacement_limit = (float)((insertions + 1 + displacements) / all);
}

vs_status vs_gcmc_model_finish(vs_gcmc_model *model, const vs_forcefield *forcefield,
                               vs_truncation truncation, vs_quantum quantum, vs_error *err) {
    gcmc_system *s = &model->system;
    const mat3 box = vs_box_of(model);
    VS_TRY(vs_plan_guest_ewald(model, &box, err));
    s->numbers_in_chain = 4 * s->waves;
    for (int gas = 0; gas < s->gases; gas++) {
        guest_kind *kind = &s->kinds[gas];
        kind->first_number = s->numbers_in_chain;
        s->numbers_in_chain += (FIRST_SITE + 3 * kind->sites) * kind->capacity;
        for (int i = 0; i < kind->sites; i++)
            VS_TRY(add_pairs(model, gas, &model->given_sites.at[kind->first_site + i], forcefield,
                             truncation, quantum, err));
    }
    choose_moves(model);
    return VS_OK;
}

#include "model/pair_rules.h"

vs_pair_rule vs_general_rule(const vs_forcefield *ff, vs_truncation truncation) {
    bool as_stated = truncation == VS_TRUNCATION_AUTO;
    return (vs_pair_rule){.shifted = as_stated ? ff->shifted : truncation == VS_TRUNCATION_SHIFTED,
                          .tail_corrections =
                              as_stated ? ff->tail_corrections : truncation == VS_TRUNCATION_TAIL,
                          .geometric_sigma = ff->geometric_sigma};
}

/* As in RASPA2, a classical partner counts as infinitely heavy, which an atom of a rigid framework
 * is. So a mass of 0 stands for that, in the result too. */
static double reduced_mass_of(double a, double b) {
    return a > 0 && b > 0 ? a * b / (a + b) : a + b;
}

vs_status vs_settle_pair(const vs_forcefield *ff, vs_truncation truncation, const char *type_a,
                         vs_lj_params a, const char *type_b, vs_lj_params b, vs_pair_rule *settled,
                         vs_error *err) {
    const vs_pair_rule general = vs_general_rule(ff, truncation);
    const vs_pair_rule *rules[VS_PAIR_MIXING + 1];
    for (vs_pair_aspect aspect = VS_PAIR_WELL; aspect <= VS_PAIR_MIXING; aspect++) {
        const vs_pair_rule *rule = vs_pair_rule_for(ff, aspect, type_a, type_b);
        if (aspect == VS_PAIR_TRUNCATION && truncation != VS_TRUNCATION_AUTO) rule = NULL;
        if (rule && rule->fault)
            return vs_fail(err, VS_ERR_INPUT,
                           "the atom types '%s' and '%s' need a row that cannot be used: %s",
                           type_a, type_b, rule->fault);
        rules[aspect] = rule ? rule : &general;
    }
    vs_lj_params mixed = {sqrt(a.epsilon * b.epsilon),
                          rules[VS_PAIR_MIXING]->geometric_sigma ? sqrt(a.sigma * b.sigma)
                                                                 : (a.sigma + b.sigma) / 2,
                          reduced_mass_of(2 * a.reduced_mass, 2 * b.reduced_mass)};
    *settled = *rules[VS_PAIR_TRUNCATION];
    settled->well = rules[VS_PAIR_WELL] == &general ? mixed : rules[VS_PAIR_WELL]->well;
    return VS_OK;
}

#include "io/space_group.h"

#include "io/symbols.h"

#define LARGEST_MISFIT 0.03 /* lets a relaxed cell keep its symbol */
#define EQUAL_MISFIT 1e-4

typedef struct {
    vs_raw_structure *raw;
    const vs_cell *cell;
    vs_warnings *warnings;
    double min_occupancy;
    vs_span name;               /* the symbol, or else the number */
    vs_group_settings settings; /* that the name may stand for */
    vs_operators trial;
} decision;

static vs_status expand(const decision *d, const vs_operators *operators,
                        vs_expanded_cell *expanded, vs_error *err) {
    return vs_expand_sites(d->cell, &d->raw->sites, operators, d->min_occupancy, expanded, err);
}

static vs_status keep_operators(const decision *d, const vs_operators *used, vs_error *err) {
    d->raw->structure->operators.count = 0;
    return vs_list_extend(&d->raw->structure->operators, used) ? VS_OK : vs_no_memory(err);
}

static vs_status try_setting(decision *d, const vs_setting *setting, vs_error *err) {
    return vs_read_hall(vs_span_of(setting->hall), &d->trial) ? VS_OK : vs_no_memory(err);
}

/* Keeps the settings that suit the cell best, which settles monoclinic and rhombohedral axes. */
static vs_status keep_fitting(decision *d, double *best, vs_error *err) {
    vs_group_settings *settings = &d->settings;
    double misfits[VS_COUNT(settings->at)] = {0};
    *best = INFINITY;
    for (size_t i = 0; i < settings->count; i++) {
        VS_TRY(try_setting(d, &settings->at[i], err));
        misfits[i] = vs_symmetry_misfit(&d->trial, d->cell);
        *best = VS_MIN(*best, misfits[i]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < settings->count; i++)
        if (misfits[i] <= *best + EQUAL_MISFIT) settings->at[kept++] = settings->at[i];
    settings->count = kept;
    return VS_OK;
}

static vs_status use_operators(decision *d, const vs_operators *operators,
                               vs_expanded_cell *expanded, vs_error *err) {
    if (vs_symmetry_misfit(operators, d->cell) > LARGEST_MISFIT)
        VS_TRY(vs_warn(d->warnings, "symmetry_conflict", err,
                       "the cell's lengths and angles lack the symmetry of the operators, which "
                       "are applied all the same; check both"));
    /* The last has the fewest operators: a rhombohedral cell has a third of a hexagonal one's. */
    if (d->settings.count) VS_TRY(try_setting(d, &d->settings.at[d->settings.count - 1], err));
    if (d->settings.count && operators->count < d->trial.count)
        VS_TRY(vs_warn(d->warnings, "symmetry_incomplete", err,
                       "line %zu: the space group '%.*s' has %zu operators, but the file gives "
                       "%zu, and only those are applied; check that no atoms are missing",
                       d->name.line, VS_SHOWN(d->name), d->trial.count, operators->count));
    VS_TRY(keep_operators(d, operators, err));
    return expand(d, operators, expanded, err);
}

/* The wrong origin takes atoms off their special positions, so it makes more, and they collide. */
static bool is_likelier(const vs_expanded_cell *one, const vs_expanded_cell *other) {
    if (!one->overlaps.count != !other->overlaps.count) return !one->overlaps.count;
    return one->atoms.count <= other->atoms.count;
}

static vs_status try_other_origin(decision *d, const vs_setting **chosen,
                                  vs_expanded_cell *expanded, vs_error *err) {
    const vs_setting *second = *chosen + 1;
    if (second->choice != '2' || strcmp(second->symbol, (*chosen)->symbol) != 0) return VS_OK;
    VS_TRY(try_setting(d, second, err));
    vs_expanded_cell alternative;
    vs_status status = expand(d, &d->trial, &alternative, err);
    if (!status && is_likelier(&alternative, expanded)) {
        free(expanded->atoms.at);
        *expanded = alternative;
        *chosen = second;
        status = keep_operators(d, &d->trial, err);
    } else {
        free(alternative.atoms.at);
    }
    return status;
}

static vs_status report_guess(decision *d, const vs_setting *chosen, const vs_diagnostic *overlaps,
                              vs_error *err) {
    const char choice[] = {chosen->choice ? ':' : '\0', chosen->choice, '\0'};
    if (overlaps->count)
        return vs_fail_at(d->name, err,
                          "the space group '%.*s' has several settings, and in the likeliest, "
                          "%s%s, atoms overlap (lines %zu and %zu, %.2f Å apart); give the "
                          "symmetry operators, or the full symbol with its origin choice",
                          VS_SHOWN(d->name), chosen->symbol, choice, overlaps->one->line,
                          overlaps->other->line, overlaps->distance);
    return vs_warn(
        d->warnings, "symmetry_guessed", err,
        "line %zu: the space group '%.*s' has several settings, and %s%s is a guess; to "
        "be sure, give the symmetry operators, or the full symbol with its origin choice",
        d->name.line, VS_SHOWN(d->name), chosen->symbol, choice);
}

static vs_status use_name(decision *d, vs_expanded_cell *expanded, vs_error *err) {
    if (!d->settings.count)
        return vs_fail_at(d->name, err,
                          "'%.*s' is no known space group; give its symmetry operators",
                          VS_SHOWN(d->name));
    double misfit, number;
    VS_TRY(keep_fitting(d, &misfit, err));
    if (misfit > LARGEST_MISFIT)
        return vs_fail_at(d->name, err,
                          "the cell's lengths and angles lack the symmetry of the space group "
                          "'%.*s'; correct one of them, or give the symmetry operators",
                          VS_SHOWN(d->name));
    const vs_setting *chosen = d->settings.at;
    if (vs_is_number(d->raw->symmetry.number, &number) && number != chosen->number)
        VS_TRY(vs_warn(d->warnings, "symmetry_conflict", err,
                       "line %zu: the space group '%.*s' is number %d, not %g; the symbol is used",
                       d->name.line, VS_SHOWN(d->name), chosen->number, number));
    VS_TRY(try_setting(d, chosen, err));
    VS_TRY(keep_operators(d, &d->trial, err));
    VS_TRY(expand(d, &d->trial, expanded, err));
    if (d->settings.count == 1) return VS_OK;
    VS_TRY(try_other_origin(d, &chosen, expanded, err));
    return report_guess(d, chosen, &expanded->overlaps, err);
}

static vs_status decide(decision *d, vs_expanded_cell *expanded, vs_error *err) {
    vs_given_symmetry *given = &d->raw->symmetry;
    vs_operators *operators = &given->listed;
    if (operators->count) {
        VS_TRY(vs_symmetry_tidy(operators, err));
        return use_operators(d, operators, expanded, err);
    }
    if (!vs_is_empty(given->hall)) {
        if (vs_read_hall(given->hall, operators)) return use_operators(d, operators, expanded, err);
        if (vs_is_empty(d->name))
            return vs_fail_at(given->hall, err,
                              "'%.*s' is not a Hall symbol; give the symmetry operators",
                              VS_SHOWN(given->hall));
        VS_TRY(vs_warn(d->warnings, "symmetry_conflict", err,
                       "line %zu: '%.*s' is not a Hall symbol, so '%.*s' is used", given->hall.line,
                       VS_SHOWN(given->hall), VS_SHOWN(d->name)));
    }
    if (!vs_is_empty(d->name)) return use_name(d, expanded, err);
    if (!vs_list_push(operators, VS_IDENTITY_OPERATOR)) return vs_no_memory(err);
    return expand(d, operators, expanded, err);
}

vs_status vs_symmetry_suits(const vs_given_symmetry *given, const vs_cell *cell, bool *suits,
                            vs_error *err) {
    decision d = {.cell = cell};
    double misfit = 0;
    vs_status status = VS_OK;
    vs_find_settings(vs_is_empty(given->symbol) ? given->number : given->symbol, given->choice,
                     &d.settings);
    if (given->listed.count)
        misfit = vs_symmetry_misfit(&given->listed, cell);
    else if (!vs_is_empty(given->hall) && vs_read_hall(given->hall, &d.trial))
        misfit = vs_symmetry_misfit(&d.trial, cell);
    else if (d.settings.count)
        status = keep_fitting(&d, &misfit, err);
    free(d.trial.at);
    *suits = misfit <= LARGEST_MISFIT;
    return status;
}

vs_status vs_apply_symmetry(vs_raw_structure *raw, vs_warnings *warnings,
                            vs_expanded_cell *expanded, vs_error *err) {
    const vs_given_symmetry *given = &raw->symmetry;
    decision d = {.raw = raw,
                  .cell = &raw->structure->cell,
                  .warnings = warnings,
                  .min_occupancy = raw->options->min_occupancy,
                  .name = vs_is_empty(given->symbol) ? given->number : given->symbol};
    vs_find_settings(d.name, given->choice, &d.settings);
    vs_status status = decide(&d, expanded, err);
    free(d.trial.at);
    return status;
}

#include "gcmc/guest_ewald.h"

/* Both sums end where their Gaussians have fallen to exp(−this²). For neutral molecules, that
 * leaves about 10⁻⁴ of the energy. */
#define REACH 2.8

/* Interpolates erf(α r) / r at Chebyshev's nodes, and multiplies Newton's form out. */
static void fit_screening(pair_settings *s, double cutoff) {
    double nodes[SCREENING_TERMS], differences[SCREENING_TERMS], powers[SCREENING_TERMS] = {0};
    for (int i = 0; i < SCREENING_TERMS; i++) {
        nodes[i] = cos(M_PI * (i + 0.5) / SCREENING_TERMS);
        const double share = sqrt((nodes[i] + 1) / 2);
        differences[i] = erf(REACH * share) / (share * cutoff);
    }
    for (int order = 1; order < SCREENING_TERMS; order++)
        for (int i = SCREENING_TERMS - 1; i >= order; i--)
            differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
    for (int i = SCREENING_TERMS - 1; i >= 0; i--)
        for (int k = SCREENING_TERMS - 1; k >= 0; k--)
            powers[k] = (k ? powers[k - 1] : differences[i]) - nodes[i] * powers[k];
    for (int k = 0; k < SCREENING_TERMS; k++) s->screening[k] = (float)powers[k];
    s->square_coulomb_cutoff = (float)(cutoff * cutoff);
    s->per_square = (float)(2 / (cutoff * cutoff));
}

/* The square of a guest's structure factor, averaged over orientations. */
static double mean_square_factor(const vs_gcmc_model *model, const guest_kind *kind, double wave) {
    const int end = kind->first_site + kind->sites;
    double sum = 0;
    for (int i = kind->first_site; i < end; i++)
        for (int j = kind->first_site; j < end; j++) {
            const double phase = wave * vec_distance(model->given_sites.at[i].position,
                                                     model->given_sites.at[j].position);
            sum += (double)model->sites.at[i].charge * model->sites.at[j].charge *
                   (phase > 0 ? sin(phase) / phase : 1);
        }
    return sum;
}

typedef struct {
    float at[4]; /* h, k, l and the coefficient */
} wave_vector;

vs_status vs_plan_guest_ewald(vs_gcmc_model *model, const mat3 *box, vs_error *err) {
    gcmc_system *s = &model->system;
    bool has_charges = false;
    for (int gas = 0; gas < s->gases; gas++) has_charges |= s->kinds[gas].is_charged;
    if (!has_charges) return VS_OK;

    /* Every pair is visited anyway, so the real part takes all that the box allows. */
    const mat3 inverse = mat_inverse(box);
    mat3 reciprocal;
    double cutoff = INFINITY, own_images[MAX_GASES] = {0};
    for (int k = 0; k < 3; k++) {
        reciprocal.row[k] = vec_scale(mat_column(&inverse, k), 2 * M_PI);
        cutoff = fmin(cutoff, M_PI / vec_length(reciprocal.row[k]));
    }
    fit_screening(&s->pairs, cutoff);
    const double alpha = REACH / cutoff, longest = 2 * alpha * REACH;
    int most[3];
    for (int k = 0; k < 3; k++) most[k] = (int)(longest * vec_length(box->row[k]) / (2 * M_PI));

    VS_LIST(wave_vector) found = {0};
    bool has_room = true;
    for (int h = 0; h <= most[0]; h++)
        for (int k = h ? -most[1] : 0; k <= most[1]; k++)
            for (int l = h || k ? -most[2] : 1; l <= most[2]; l++) {
                const double wave = vec_length(vec_times(vec(h, k, l), &reciprocal));
                if (wave > longest) continue;
                const float coefficient = (float)(4 * M_PI / model->volume / (wave * wave) *
                                                  exp(-wave * wave / (4 * alpha * alpha)));
                has_room = has_room && vs_list_push(&found, (wave_vector){{(float)h, (float)k,
                                                                           (float)l, coefficient}});
                for (int gas = 0; gas < s->gases; gas++)
                    own_images[gas] +=
                        coefficient * mean_square_factor(model, &s->kinds[gas], wave);
            }
    for (int gas = 0; gas < s->gases; gas++) s->kinds[gas].own_images = (float)own_images[gas];
    s->waves = WIDEST_LANES * (int)vs_ceil_div(found.count, WIDEST_LANES);
    for (int field = 0; field < 4; field++)
        for (size_t i = 0; i < (size_t)s->waves; i++)
            has_room = has_room &&
                       vs_list_push(&model->waves, i < found.count ? found.at[i].at[field] : 0);
    free(found.at);
    return has_room ? VS_OK : vs_no_memory(err);
}

#include "gcmc/estimates.h"

#define HALF (VS_REPLICAS / 2)
/* A loading that creeps has several times its drift still to go, so a rough run allows no more. */
#define MOST_DRIFT 0.005
#define DILUTE 0.25     /* guests in the box, under which test particles are the better measure */
#define SIGNIFICANT 2.0 /* standard errors */

static void add_moments(vs_moments *to, const vs_moments *more, int gases, double sign) {
    to->rounds += sign * more->rounds;
    for (int k = 0; k <= VS_ENERGY; k++) to->sums[k] += sign * more->sums[k];
    for (int gas = 0; gas < gases; gas++) {
        to->test_weights[gas] += sign * more->test_weights[gas];
        for (int k = 0; k <= VS_ENERGY; k++) {
            to->products[gas][k] += sign * more->products[gas][k];
            to->test_products[gas][k] += sign * more->test_products[gas][k];
        }
    }
}

static double count_of(const vs_moments *m, int gas, const bool *is_dilute) {
    return (is_dilute[gas] ? m->test_weights[gas] : m->sums[gas]) / m->rounds;
}

typedef struct {
    double counts[MAX_GASES], energies[MAX_GASES], ratios[MAX_GASES];
} figures;

/* Solves Σⱼ cov(Nᵢ, Nⱼ) ∂U/∂Nⱼ = cov(Nᵢ, U), by Karavias and Myers (1991). Each row is divided by
 * ⟨Nᵢ⟩, and is then a difference between means over test particles too. */
static void solve_energies(const vs_moments *m, int gases, const bool *is_dilute,
                           double *energies) {
    double rows[MAX_GASES][MAX_GASES + 1];
    bool is_known[MAX_GASES];
    for (int gas = 0; gas < gases; gas++) {
        const double weight = is_dilute[gas] ? m->test_weights[gas] : m->sums[gas];
        const double *products = is_dilute[gas] ? m->test_products[gas] : m->products[gas];
        for (int k = 0; k <= VS_ENERGY; k++)
            rows[gas][k] = weight > 0 ? products[k] / weight - m->sums[k] / m->rounds : 0;
    }
    for (int gas = 0; gas < gases; gas++) {
        is_known[gas] = rows[gas][gas] > 1e-9;
        for (int other = 0; other < gases && is_known[gas]; other++) {
            const double factor = other == gas ? 0 : rows[other][gas] / rows[gas][gas];
            for (int k = 0; k <= VS_ENERGY; k++) rows[other][k] -= factor * rows[gas][k];
        }
    }
    for (int gas = 0; gas < gases; gas++)
        energies[gas] = is_known[gas] ? rows[gas][VS_ENERGY] / rows[gas][gas] : NAN;
}

static figures figures_of(const vs_moments *m, int gases, const bool *is_dilute) {
    figures f = {0};
    for (int gas = 0; gas < gases; gas++) f.counts[gas] = count_of(m, gas, is_dilute);
    for (int gas = 0; gas < gases; gas++) {
        double others = 0;
        for (int other = 0; other < gases; other++) others += other == gas ? 0 : f.counts[other];
        f.ratios[gas] = f.counts[gas] / others;
    }
    solve_energies(m, gases, is_dilute, f.energies);
    return f;
}

static vs_measured mean_of(const double *values, int count) {
    double mean = 0, squares = 0;
    for (int i = 0; i < count; i++) mean += values[i] / count;
    for (int i = 0; i < count; i++) squares += (values[i] - mean) * (values[i] - mean);
    return (vs_measured){mean, sqrt(squares / (count * (count - 1)))};
}

/* The jackknife: each replica is left out in turn. */
static void set_errors(const vs_moments *of_replicas, const vs_moments *all, int gases,
                       const bool *is_dilute, vs_estimates *e) {
    const figures whole = figures_of(all, gases, is_dilute);
    double without[3][MAX_GASES][VS_REPLICAS];
    for (int r = 0; r < VS_REPLICAS; r++) {
        vs_moments rest = *all;
        add_moments(&rest, &of_replicas[r], gases, -1);
        const figures f = figures_of(&rest, gases, is_dilute);
        for (int gas = 0; gas < gases; gas++) {
            without[0][gas][r] = f.counts[gas];
            without[1][gas][r] = f.energies[gas];
            without[2][gas][r] = f.ratios[gas];
        }
    }
    const double *values[] = {whole.counts, whole.energies, whole.ratios};
    vs_measured *to[] = {e->counts, e->energies, e->ratios};
    for (int k = 0; k < 3; k++)
        for (int gas = 0; gas < gases; gas++)
            to[k][gas] = (vs_measured){
                values[k][gas], (VS_REPLICAS - 1) * mean_of(without[k][gas], VS_REPLICAS).error};
}

static bool is_negligible(double difference, double error, double allowed) {
    return fabs(difference) <= fmax(SIGNIFICANT * error, allowed);
}

vs_estimates vs_estimate(const vs_stage *stages, size_t count, int gases, double precision) {
    double length = 0, start = 0;
    for (size_t i = 0; i < count; i++) length += stages[i].of_replicas->rounds;
    size_t first = 0;
    while (first + 2 < count && start < length / 3) start += stages[first++].of_replicas->rounds;

    vs_moments early[VS_REPLICAS] = {0}, late[VS_REPLICAS] = {0}, kept[VS_REPLICAS] = {0},
               all = {0};
    bool is_dilute[MAX_GASES];
    memcpy(is_dilute, stages[first].tested, sizeof is_dilute);
    for (size_t i = first; i < count; i++) {
        const double middle = early->rounds + stages[i].of_replicas->rounds / 2;
        vs_moments *half =
            i == first || (!late->rounds && i + 1 < count && middle < (length - start) / 2) ? early
                                                                                            : late;
        for (int r = 0; r < VS_REPLICAS; r++) {
            add_moments(&half[r], &stages[i].of_replicas[r], gases, 1);
            add_moments(&kept[r], &stages[i].of_replicas[r], gases, 1);
            add_moments(&all, &stages[i].of_replicas[r], gases, 1);
        }
        for (int gas = 0; gas < gases; gas++) is_dilute[gas] &= stages[i].tested[gas];
    }
    /* The last stages that are left out show a slow drift better than the two halves can. */
    vs_moments before[VS_REPLICAS] = {0};
    for (size_t i = first; i-- > 0 && before->rounds < 2 * start / 3;)
        for (int r = 0; r < VS_REPLICAS; r++)
            add_moments(&before[r], &stages[i].of_replicas[r], gases, 1);
    const bool counted[MAX_GASES] = {false};
    for (int gas = 0; gas < gases; gas++) is_dilute[gas] &= all.sums[gas] < DILUTE * all.rounds;

    vs_estimates e = {.starts_agree = true, .is_steady = true};
    set_errors(kept, &all, gases, is_dilute, &e);
    for (int gas = 0; gas < gases; gas++) {
        double counts[VS_REPLICAS], drifts[VS_REPLICAS], rises[VS_REPLICAS];
        for (int r = 0; r < VS_REPLICAS; r++) {
            counts[r] = count_of(&kept[r], gas, is_dilute);
            rises[r] = count_of(&kept[r], gas, counted) - count_of(&before[r], gas, counted);
            drifts[r] = count_of(&late[r], gas, is_dilute) - count_of(&early[r], gas, is_dilute);
        }
        const vs_measured empty = mean_of(counts, HALF), full = mean_of(counts + HALF, HALF),
                          drift = mean_of(drifts, VS_REPLICAS), rise = mean_of(rises, VS_REPLICAS);
        const double allowed = precision * e.counts[gas].value;
        const double allowed_drift = fmin(precision / 2, MOST_DRIFT) * e.counts[gas].value;
        e.from_empty[gas] = empty.value;
        e.from_full[gas] = full.value;
        e.starts_agree &=
            is_negligible(full.value - empty.value, hypot(empty.error, full.error), allowed);
        e.is_steady &= is_negligible(drift.value, drift.error, allowed_drift) &&
                       (is_dilute[gas] || is_negligible(rise.value, rise.error, allowed_drift));
        if (e.counts[gas].value > 0)
            e.worst_error = fmax(e.worst_error, e.counts[gas].error / e.counts[gas].value);
    }
    return e;
}

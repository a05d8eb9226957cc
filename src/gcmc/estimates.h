/* From the sums of independent chains at one pressure to means with standard errors, and to whether
 * those are equilibrium values. */
#ifndef VS_GCMC_ESTIMATES_H
#define VS_GCMC_ESTIMATES_H

#include "gcmc/model.h"

/* The first half start from an empty box, and the second from one that was filled at a higher
 * fugacity. */
#define VS_REPLICAS 16
#define VS_ENERGY MAX_GASES /* its place after the counts */

/* As chain_sums, but of counts and energies themselves, over any number of launches. The test
 * particles' weights are scaled so that their sum per round is the mean count. */
typedef struct {
    double rounds, sums[MAX_GASES + 1], products[MAX_GASES][MAX_GASES + 1];
    double test_weights[MAX_GASES], test_products[MAX_GASES][MAX_GASES + 1];
} vs_moments;

/* A stretch of all replicas. */
typedef struct {
    vs_moments of_replicas[VS_REPLICAS];
    bool tested[MAX_GASES];
} vs_stage;

typedef struct {
    double value, error;
} vs_measured;

typedef struct {
    vs_measured counts[MAX_GASES]; /* in the box */
    vs_measured energies[MAX_GASES]; /* ∂⟨U⟩/∂⟨N⟩, in kT; NaN where the count never changed */
    vs_measured ratios[MAX_GASES]; /* of the count to that of all other gases */
    double from_empty[MAX_GASES], from_full[MAX_GASES]; /* the counts of each half */
    bool starts_agree, is_steady;
    double worst_error; /* of the counts, as a share of each */
} vs_estimates;

/* Leaves out the stages that begin in the first third.
 * Differences under `precision`, as a share, do not count as disagreement
 * or drift. Needs at least three stages. */
vs_estimates vs_estimate(const vs_stage *stages, size_t count, int gases, double precision);

#endif

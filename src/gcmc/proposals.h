/* Where insertions are tried: tables that draw each voxel of the cell in proportion to its
 * Boltzmann factor. They decide how fast a simulation converges, but not to what.
 *
 * A well that the pressure has filled takes no more guests, however deep it is. So a table's
 * weights are capped at the factor at which a place saturates, and each pressure has the table for
 * its cap.
 *
 * In a fluid that can condense, the last guests are held by the others more than by the framework.
 * There, half of the draws have a cap that is lower by the cohesion. */
#ifndef VS_GCMC_PROPOSALS_H
#define VS_GCMC_PROPOSALS_H

#include "gcmc/chains.h"

typedef struct {
    int gas, first_entry;
    double log_cap, log_mean_weight;
} vs_proposal_table;

/* Zeroed is empty. */
typedef struct {
    float *log_weights[MAX_GASES];
    double highest[MAX_GASES];
    VS_LIST(vs_proposal_table) tables;
    VS_LIST(voxel_proposal) entries;
} vs_proposals;

/* Sets what a task needs for these activities, in molecules per Å³, and makes any table that it
 * lacks. */
vs_status vs_propose_for(vs_proposals *proposals, const vs_chains *chains, const double *activities,
                         chain_task *task, vs_error *err);
/* Gives the chains the tables so far, in place of any that they had. */
void vs_upload_proposals(const vs_proposals *proposals, vs_chains *chains);
void vs_proposals_free(vs_proposals *proposals);

#endif

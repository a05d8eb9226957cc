#include "gcmc/proposals.h"

#define SAMPLES_OF_SITE 3
#define SAMPLES_OF_MOLECULE 12
/* The sample is made larger while it misses the cell's known weight by more than this factor. */
#define TOLERATED_FACTOR 1.25
#define SAMPLE_GROWTH 6
#define MAX_POSES 2e7
#define VOLUME_OF_PLACE 30.0 /* Å³ that the centre of one guest keeps to itself */
#define LOG_CAP_STEP 2.0     /* pressures within this of each other share a table */
#define UNIFORM_SHARE 0.05   /* of the draws, so that no place is out of reach */
#define NEIGHBOURS_SHARE 0.1
#define NO_ACTIVITY (-1e30f)

static vs_status weigh_cell(vs_proposals *p, const vs_chains *chains, int gas, vs_error *err) {
    const gcmc_system *s = &chains->model->system;
    const size_t count = vs_voxel_count(s);
    const double known = log(chains->model->mean_weights[gas]);
    float *weights = p->log_weights[gas] = vs_new_array(float, count);
    if (!weights) return vs_no_memory(err);
    for (int samples = s->kinds[gas].sites > 1 ? SAMPLES_OF_MOLECULE : SAMPLES_OF_SITE;;
         samples *= SAMPLE_GROWTH) {
        VS_TRY(vs_weigh_voxels(chains, gas, samples, weights, err));
        double highest = -INFINITY, sum = 0;
        for (size_t i = 0; i < count; i++) highest = VS_MAX(highest, weights[i]);
        for (size_t i = 0; i < count; i++) sum += expf(fmaxf(weights[i] - (float)highest, -80));
        p->highest[gas] = highest;
        if (!isfinite(known) ||
            fabs(highest + log(sum / (double)count) - known) < log(TOLERATED_FACTOR) ||
            (double)count * samples * SAMPLE_GROWTH > MAX_POSES)
            return VS_OK;
    }
}

/* Pairs each entry that has less than the mean weight with one that has more (Vose 1991). The
 * shares are overwritten. */
static void pair_entries(voxel_proposal *entries, double *shares, size_t count) {
    size_t large = 0;
    for (size_t next = 0; next < count; next++)
        for (size_t small = next; small <= next && shares[small] < 1; small = large) {
            while (large < count && shares[large] < 1) large++;
            if (large == count) return;
            entries[small].own_share = (float)shares[small];
            entries[small].other = (uint32_t)large;
            shares[large] -= 1 - shares[small];
        }
}

/* A few samples can miss the part of a well that reaches into a voxel, so each voxel also gets a
 * share of its neighbours' weights. Returns the mean. `spare` is as long as `weights`. */
static double spread_weights(const int voxels[3], double *weights, double *spare) {
    const size_t count = (size_t)voxels[0] * (size_t)voxels[1] * (size_t)voxels[2];
    size_t stride = 1;
    double mean = 0;
    for (int axis = 0; axis < 3; stride *= (size_t)voxels[axis++]) {
        const size_t period = stride * (size_t)voxels[axis];
        memcpy(spare, weights, count * sizeof *spare);
        for (size_t start = 0; start < count; start += period)
            for (size_t i = 0; i < period; i++)
                weights[start + i] =
                    (1 - 2 * NEIGHBOURS_SHARE) * spare[start + i] +
                    NEIGHBOURS_SHARE *
                        (spare[start + (i < stride ? i + period : i) - stride] +
                         spare[start + i + stride - (i + stride < period ? 0 : period)]);
    }
    for (size_t i = 0; i < count; i++) mean += weights[i];
    return mean / (double)count;
}

/* Sets the weights under a cap, as shares of their mean, and returns the logarithm of that mean.
 * `spare` is as long as `shares`. */
static double cap_weights(const vs_proposals *p, const gcmc_system *system, int gas, double log_cap,
                          double *shares, double *spare) {
    const size_t count = vs_voxel_count(system);
    for (size_t i = 0; i < count; i++)
        shares[i] = expf(fmaxf(fminf(p->log_weights[gas][i] - (float)log_cap, 0), -80));
    const double mean = spread_weights(system->voxels, shares, spare);
    for (size_t i = 0; i < count; i++) shares[i] /= mean;
    return log_cap + log(mean);
}

static vs_status add_table(vs_proposals *p, const vs_gcmc_model *model, int gas, double log_cap,
                           vs_error *err) {
    const size_t count = vs_voxel_count(&model->system);
    if (p->entries.count + count > INT32_MAX) return vs_no_memory(err);
    double *shares = vs_new_array(double, 3 * count);
    if (!shares || !vs_list_reserve(&p->entries, p->entries.count + count) ||
        !vs_list_reserve(&p->tables, p->tables.count + 1)) {
        free(shares);
        return vs_no_memory(err);
    }
    double log_mean = cap_weights(p, &model->system, gas, log_cap, shares, shares + count);
    if (model->cohesion > 0 && log_cap > 0) {
        log_mean = cap_weights(p, &model->system, gas, fmax(log_cap - model->cohesion, 0),
                               shares + count, shares + 2 * count);
        for (size_t i = 0; i < count; i++) shares[i] = (shares[i] + shares[count + i]) / 2;
    }
    const vs_proposal_table table = {gas, (int)p->entries.count, log_cap,
                                     log_mean + log(1 + UNIFORM_SHARE)};
    const double log_unit = table.log_mean_weight + log(model->excess_insertions);
    voxel_proposal *entries = p->entries.at + p->entries.count;
    for (size_t i = 0; i < count; i++) {
        shares[i] = (shares[i] + UNIFORM_SHARE) / (1 + UNIFORM_SHARE);
        entries[i] = (voxel_proposal){1, (uint32_t)i, (float)(log_unit + logf((float)shares[i]))};
    }
    pair_entries(entries, shares, count);
    free(shares);
    p->entries.count += count;
    p->tables.at[p->tables.count++] = table;
    return VS_OK;
}

vs_status vs_propose_for(vs_proposals *p, const vs_chains *chains, const double *activities,
                         chain_task *task, vs_error *err) {
    const vs_gcmc_model *model = chains->model;
    for (int gas = 0; gas < model->system.gases; gas++) {
        if (!p->log_weights[gas]) VS_TRY(weigh_cell(p, chains, gas, err));
        const double saturating = fmax(-log(activities[gas] * VOLUME_OF_PLACE), 0);
        const double log_cap =
            fmin(LOG_CAP_STEP * ceil(saturating / LOG_CAP_STEP), p->highest[gas]);
        size_t at = 0;
        while (at < p->tables.count &&
               (p->tables.at[at].gas != gas || p->tables.at[at].log_cap != log_cap))
            at++;
        if (at == p->tables.count) VS_TRY(add_table(p, model, gas, log_cap, err));
        const vs_proposal_table *table = &p->tables.at[at];
        task->first_proposal[gas] = table->first_entry;
        task->log_mean_weight[gas] = (float)table->log_mean_weight;
        task->log_activity[gas] =
            model->mean_weights[gas] > 0
                ? (float)(log(activities[gas] * model->volume) + table->log_mean_weight)
                : NO_ACTIVITY;
    }
    return VS_OK;
}

void vs_upload_proposals(const vs_proposals *p, vs_chains *chains) {
    vs_buffer_free(chains->queue, chains->proposals);
    chains->proposals =
        vs_upload(chains->queue, p->entries.at, p->entries.count * sizeof *p->entries.at);
}

void vs_proposals_free(vs_proposals *p) {
    for (int gas = 0; gas < MAX_GASES; gas++) free(p->log_weights[gas]);
    free(p->tables.at);
    free(p->entries.at);
    *p = (vs_proposals){0};
}

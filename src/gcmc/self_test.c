/* A device runs a few short chains of a made-up mixture, and so does the host. The two draw the
 * same moves, so they go the same way unless rounding tips a decision, which is rare. */
#include "compute/self_test.h"
#include "compute/devices.h"
#include "embedded.h"
#include "gcmc/guest_pairs.h"
#include "gcmc/proposals.h"
#include "gcmc/simulation.h"

#define CHAINS 8
#define ROUNDS 6
#define POINTS 6 /* along each edge */
#define HALO 2
#define ROW (POINTS + 2 * HALO + 1)

static vs_status make_model(vs_gcmc_model *model, const vs_forcefield *forcefield, vs_error *err) {
    vs_cell cell;
    VS_TRY(vs_cell_from_parameters((const double[]){7, 8, 9, 80, 95, 105}, &cell, err));
    VS_TRY(vs_gcmc_model_init(model, &cell, 7, 300, err));
    float values[POINTS * POINTS * ROW];
    for (int i = 0; i < POINTS * POINTS * ROW; i++)
        values[i] = 1 + 0.004f * (float)((i / ROW * 5 + i % ROW % POINTS * 3) % 7);
    const vs_site sites[] = {{.epsilon = 150, .sigma = 3.6},
                             {.position.z = -0.6, .epsilon = 60, .sigma = 3, .charge = 0.3},
                             {.position.z = 0.6, .epsilon = 40, .sigma = 3, .charge = -0.3}};
    vs_adsorbate gas = {sites,
                        1,
                        {POINTS, POINTS, POINTS, HALO, ROW},
                        values,
                        (const float[]){MIN_SCALE},
                        (const size_t[]){0, 0},
                        &(vs_sphere){{0.2, 0.4, 0.6}, 2, 0},
                        1,
                        INFINITY};
    VS_TRY(vs_gcmc_add_gas(model, &gas, err));
    gas.sites++;
    gas.site_count = 2;
    VS_TRY(vs_gcmc_add_gas(model, &gas, err));
    return vs_gcmc_model_finish(model, forcefield, VS_TRUNCATION_TAIL, VS_QUANTUM_AUTO, err);
}

static vs_status run_on(vs_device_context *device, const vs_gcmc_model *model, chain_sums *sums,
                        vs_error *err) {
    vs_queue *queue;
    vs_proposals proposals = {0};
    chain_task tasks[CHAINS] = {{.rounds = ROUNDS, .tests = {1, 1}}};
    vs_status status = vs_queue_open(device, NULL, &queue, err);
    if (!status) {
        vs_chains chains = vs_upload_gcmc_model(model, queue);
        status = vs_propose_for(&proposals, &chains, (const double[]){1e-3, 5e-4}, tasks, err);
        for (uint32_t i = 1; i < CHAINS; i++) {
            tasks[i] = tasks[0];
            tasks[i].stream[0] = i;
        }
        if (!status) vs_upload_proposals(&proposals, &chains);
        vs_empty_chains(&chains, CHAINS);
        if (!status) status = vs_run_chains(&chains, tasks, 1e6, sums, err);
    }
    vs_proposals_free(&proposals);
    vs_queue_close(queue);
    return status;
}

static bool is_near(float a, float b) { return fabsf(a - b) <= 0.01f + 0.01f * fabsf(b); }

static vs_status compare(vs_device_context *device, const vs_gcmc_model *model, bool *right,
                         vs_error *err) {
    chain_sums found[CHAINS], expected[CHAINS];
    vs_device_context *host;
    VS_TRY(run_on(device, model, found, err));
    VS_TRY(vs_device_context_new(vs_host_device(), "", &host, err));
    const vs_status status = run_on(host, model, expected, err);
    vs_device_context_free(host);
    VS_TRY(status);
    int alike = 0;
    for (int i = 0; i < CHAINS; i++)
        alike += found[i].sums[0] == expected[i].sums[0] &&
                 found[i].sums[1] == expected[i].sums[1] &&
                 is_near(found[i].changes[MAX_GASES], expected[i].changes[MAX_GASES]) &&
                 is_near(found[i].test_weights[1], expected[i].test_weights[1]);
    *right = alike >= CHAINS - 2;
    return VS_OK;
}

static vs_status run_test(vs_device_context *device, bool *right, vs_error *err) {
    vs_gcmc_model model = {0};
    vs_status status = make_model(&model, &(vs_forcefield){0}, err);
    if (!status) status = compare(device, &model, right, err);
    vs_gcmc_model_free(&model);
    return status;
}

vs_status vs_pass_gcmc_self_test(vs_device_context *device, vs_error *err) {
    return vs_self_test_once(device, vs_embedded_gcmc, run_test, err);
}

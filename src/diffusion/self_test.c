/* A device moves some walkers of each shape through a made-up potential, and so does the host. The
 * run is too short for rounding to part them. */
#include "compute/self_test.h"
#include "compute/devices.h"
#include "diffusion/dynamics.h"
#include "embedded.h"
#include "math/rotation.h"

#define WALKERS MAX_WALKERS_IN_GROUP
#define POINTS 4 /* along each edge */
#define ALL_POINTS (POINTS * POINTS * POINTS)
#define HALO 2
#define ROW (POINTS + 2 * HALO + 1)
#define TOLERANCE 0.01f

static vs_status walk_body(vs_queue *queue, const vs_body *body, walker_record *records,
                           vs_error *err) {
    float values[POINTS * POINTS * ROW];
    for (int i = 0; i < POINTS * POINTS * ROW; i++)
        values[i] = 1 + 0.004f * (float)((i / ROW * 5 + i % ROW % POINTS * 3) % 7);
    uint32_t starts[ALL_POINTS + 1], listed[ALL_POINTS] = {0};
    for (uint32_t i = 0; i <= ALL_POINTS; i++) starts[i] = i;
    const vs_dynamics_plan plan = {body,
                                   (const size_t[]){0, 0, 0},
                                   {POINTS, POINTS, POINTS, HALO, ROW},
                                   vs_upload(queue, values, sizeof values),
                                   (const float[]){MIN_SCALE},
                                   {{vec(1.2, 0, 0), vec(0.2, 1.3, 0), vec(-0.1, 0.3, 1.4)}},
                                   .temperature = 300,
                                   .thermostat_time = 0.1,
                                   .queue = queue};
    vs_dynamics dynamics;
    VS_TRY(vs_dynamics_init(&dynamics, &plan, err));
    vs_walker_start begun[WALKERS];
    for (int i = 0; i < WALKERS; i++)
        begun[i] =
            (vs_walker_start){vec(0.1 * i, 0.3 * i, 0.7 * i),
                              vs_rotation_about(vec(0.6, 0, 0.8), i), (uint64_t)i, .lead = 1};
    vs_walker_run walk = {
        begun, WALKERS, 0.15, 1,
        .map = {vs_upload(queue, starts, sizeof starts), vs_upload(queue, listed, sizeof listed),
                vs_upload(queue, &(window_sampling){0.05f, -2}, sizeof(window_sampling))}};
    return vs_run_walkers(&dynamics, &walk, records, err);
}

static vs_status walk_on(vs_device_context *device, walker_record records[3][WALKERS],
                         vs_error *err) {
    vs_body body = {
        .sites = {{.mass = 16}, {.position.z = 1.1, .mass = 12}, {.position.x = 0.9, .mass = 14}}};
    vs_queue *queue;
    vs_status status = vs_queue_open(device, NULL, &queue, err);
    for (body.count = 1; body.count <= 3 && !status; body.count++) {
        body.axial_radius = body.count == 3;
        status = walk_body(queue, &body, records[body.count - 1], err);
    }
    vs_queue_close(queue);
    return status;
}

static bool is_alike(const walker_record *a, const walker_record *b) {
    float apart = fabsf(a->place.x - b->place.x) + fabsf(a->place.y - b->place.y) +
                  fabsf(a->place.z - b->place.z) + fabsf(a->exposure - b->exposure);
    for (int k = 0; k < 4; k++) apart += fabsf(a->quaternion[k] - b->quaternion[k]);
    return apart < TOLERANCE;
}

static vs_status run_test(vs_device_context *device, bool *right, vs_error *err) {
    walker_record found[3][WALKERS], expected[3][WALKERS];
    vs_device_context *host;
    vs_status status = walk_on(device, found, err);
    *right = false;
    if (status) return status == VS_ERR_INPUT ? VS_OK : status; /* it lost the energy */
    VS_TRY(vs_device_context_new(vs_host_device(), "", &host, err));
    status = walk_on(host, expected, err);
    vs_device_context_free(host);
    VS_TRY(status);
    /* Rounding may move a collision by a step, but hardly ever does. */
    int unlike = 0;
    for (int i = 0; i < 3 * WALKERS; i++)
        unlike += !is_alike(&found[i / WALKERS][i % WALKERS], &expected[i / WALKERS][i % WALKERS]);
    *right = unlike <= 3;
    return VS_OK;
}

vs_status vs_pass_dynamics_self_test(vs_device_context *device, vs_error *err) {
    return vs_self_test_once(device, vs_embedded_walkers, run_test, err);
}

#include "pores/self_test.h"

#include "compute/devices.h"
#include "compute/self_test.h"
#include "embedded.h"
#include "pores/exact_regions.h"
#include "pores/pore_samples.h"

#define PROBE 0.9
#define POINTS 600
#define ROW 9
/* A device that rounds otherwise may put a few points on the other side of a limit. */
#define SHARES_OFF (6.0 / POINTS)
#define CLEARANCE_OFF 1e-4
#define MAX_TALLIES 128

typedef struct {
    vs_structure *structure;
    vs_pool *pool;
    vs_framework framework;
    vs_clearance field;
    vs_exact_regions exact;
    vs_percolation percolation;
    vs_boundary boundary;
} crystal;

typedef struct {
    double shares[COUNT_SHELL_SIZES + 1][MAX_TALLIES];
    float clearances[ROW];
} answers;

/* A skewed cell with a channel and a pocket, and atoms that border on both. */
static vs_status crystal_init(crystal *c, vs_error *err) {
    static const double cell[6] = {9.5, 4.3, 4.1, 84, 97, 93};
    static const char *const elements[] = {"Si", "Si", "O"};
    static const double positions[] = {0.02, 0.05, 0.97, 0.42, 0.03, 0.02, 0.71, 0.08, 0.01};
    vs_radii radii = {0};
    vs_radii_built_in("ccdc", radii.of);
    VS_TRY(vs_pool_new(1, &c->pool, err));
    const vs_work work = {.pool = c->pool};
    VS_TRY(
        vs_plain_structure_new(cell, VS_COUNT(elements), elements, positions, &c->structure, err));
    VS_TRY(vs_framework_init(&c->framework, c->structure, &radii, err));
    VS_TRY(vs_clearance_init(&c->field, &c->framework, work, err));
    VS_TRY(vs_exact_regions_init(&c->exact, &c->field, PROBE, work, err));
    VS_TRY(vs_percolation_init(&c->percolation, &c->exact.network, err));
    return vs_boundary_init(&c->boundary, &c->exact.regions, true, work, err);
}

static void crystal_free(crystal *c) {
    vs_boundary_free(&c->boundary);
    vs_percolation_free(&c->percolation);
    vs_exact_regions_free(&c->exact);
    vs_clearance_free(&c->field);
    vs_framework_free(&c->framework);
    vs_structure_free(c->structure);
    vs_pool_free(c->pool);
}

static vs_status run_on(const crystal *c, vs_device_context *device, answers *found,
                        vs_error *err) {
    vs_queue *queue;
    vs_pore_sampler sampler;
    vs_status status = vs_queue_open(device, NULL, &queue, err);
    if (!status)
        status = vs_pore_sampler_init(&sampler, &c->boundary, true, &c->percolation, queue, err);
    for (int count = 0; count <= COUNT_SHELL_SIZES && !status; count++)
        status = vs_count_samples(&sampler, count, POINTS, found->shares[count], err);
    if (!status)
        status = vs_clearance_rows(&sampler.field, &(vec3){{1, 2, 3}}, 1, vec(1.7, -0.6, 0.9), ROW,
                                   found->clearances, err);
    vs_queue_close(queue);
    return status;
}

static bool agree(const answers *got, const answers *wanted) {
    bool same = true;
    for (int count = 0; count <= COUNT_SHELL_SIZES; count++) {
        double off = 0;
        for (int i = 0; i < MAX_TALLIES; i++)
            off += fabs(got->shares[count][i] - wanted->shares[count][i]);
        same &= off <= SHARES_OFF;
    }
    for (int i = 0; i < ROW; i++)
        same &= fabsf(got->clearances[i] - wanted->clearances[i]) < CLEARANCE_OFF;
    return same;
}

static vs_status compare_with_host(vs_device_context *device, bool *right, vs_error *err) {
    crystal c = {0};
    vs_device_context *host = NULL;
    answers got = {0}, wanted = {0};
    vs_status status = crystal_init(&c, err);
    if (!status) status = vs_device_context_new(vs_host_device(), "", &host, err);
    if (!status) status = run_on(&c, host, &wanted, err);
    if (!status) status = run_on(&c, device, &got, err);
    *right = agree(&got, &wanted);
    vs_device_context_free(host);
    crystal_free(&c);
    return status;
}

vs_status vs_pass_pores_self_test(vs_device_context *device, vs_error *err) {
    return vs_self_test_once(device, vs_embedded_pores, compare_with_host, err);
}

static bool same_network(const vs_voronoi_network *a, const vs_voronoi_network *b) {
    bool same = a->vertices.count == b->vertices.count && a->edges.count == b->edges.count;
    for (size_t i = 0; same && i < a->vertices.count; i++)
        same = vec_distance(a->vertices.at[i].centre, b->vertices.at[i].centre) == 0;
    for (size_t i = 0; same && i < a->edges.count; i++)
        same = a->edges.at[i].radius == b->edges.at[i].radius &&
               a->edges.at[i].from == b->edges.at[i].from && a->edges.at[i].to == b->edges.at[i].to;
    return same;
}

static bool same_faces(const vs_faces *a, const vs_faces *b) {
    bool same = true;
    for (size_t group = 0; same && group < vs_group_count(&a->groups); group++) {
        const vs_clipper *one = &a->clippers[group], *other = &b->clippers[group];
        same = one->arcs.count == other->arcs.count &&
               one->flux_through_faces == other->flux_through_faces;
        for (size_t i = 0; same && i < one->arcs.count; i++)
            same = one->arcs.at[i].angle == other->arcs.at[i].angle;
    }
    return same;
}

typedef struct {
    vs_voronoi_network network;
    vs_faces faces;
} geometry;

static vs_status find_geometry(geometry *g, const vs_clearance *field, double probe,
                               vs_queue *queue, vs_pool *pool, vs_error *err) {
    const vs_work work = {.pool = pool};
    VS_TRY(vs_faces_begin(&g->faces, field->framework, probe, queue, pool, err));
    VS_TRY(vs_voronoi_network_begin(&g->network, field, queue, pool, err));
    VS_TRY(vs_faces_finish(&g->faces, true, work, err));
    return vs_voronoi_network_finish(&g->network, work, err);
}

vs_status vs_geometry_agrees(vs_device_context *device, const vs_clearance *field, double probe,
                             vs_pool *pool, bool *same, vs_error *err) {
    geometry both[2] = {0};
    vs_queue *queue;
    vs_status status = vs_queue_open(device, NULL, &queue, err);
    for (int i = 0; i < 2 && !status; i++)
        status = find_geometry(&both[i], field, probe, i ? queue : NULL, pool, err);
    vs_queue_close(queue);
    *same = !status && same_network(&both[0].network, &both[1].network) &&
            same_faces(&both[0].faces, &both[1].faces);
    for (int i = 0; i < 2; i++) {
        vs_voronoi_network_free(&both[i].network);
        vs_faces_free(&both[i].faces);
    }
    return status;
}

static vs_status compare_geometry(vs_device_context *device, bool *right, vs_error *err) {
    crystal c = {0};
    vs_status status = crystal_init(&c, err);
    if (!status) status = vs_geometry_agrees(device, &c.field, PROBE, c.pool, right, err);
    crystal_free(&c);
    /* A network that is found incomplete is a wrong answer too. */
    return status == VS_ERR_INTERNAL ? VS_OK : status;
}

vs_status vs_pass_geometry_self_test(vs_device_context *device, vs_error *err) {
    return vs_self_test_once(device, vs_embedded_geometry, compare_geometry, err);
}

#include "pores/pore_samples.h"

#include <float.h>

/* Rounding the boxes along an edge makes it at most 1.5³ times as many. */
#define POINTS_IN_BOX (MAX_POINTS_IN_BOX / 4.0)
/* A vertex whose ball is farther from a point than this, in Å, starts no search there. */
#define VERTEX_REACH 3.0
#define OPERATIONS_PER_SIZE 1e5

typedef struct {
    const vs_boundary *boundary;
    const vs_clearance *field;
    tile_lists *tiles;
    VS_LIST(uint32_t) of_atoms;
    VS_LIST(surface_arc) arcs;
    VS_LIST(arc_bounds) bounds;
    vs_ball_blocks vertices;
} geometry;

static size_t arc_count(const vs_boundary *boundary) {
    return boundary->region_starts[boundary->regions->list.count];
}

static surface_arc arc_seen_from(const vs_arc *arc, vec3 origin) {
    return (surface_arc){vs_triple(vec_sub(arc->centre, origin)),
                         vs_triple(arc->axis),
                         vs_triple(arc->from),
                         vs_triple(arc->to),
                         (float)arc->radius,
                         arc->angle > M_PI,
                         arc->region};
}

/* Lists once more the arcs of each atom that borders on several regions, as seen from its centre.
 * `counts` has how many each atom has. */
static bool add_arcs_of_atoms(geometry *g, const uint32_t *counts) {
    const vs_boundary *boundary = g->boundary;
    for (size_t atom = 0; atom < g->field->framework->count; atom++) {
        if (g->of_atoms.at[atom] != SEVERAL_REGIONS) continue;
        g->of_atoms.at[atom] += (uint32_t)g->of_atoms.count;
        for (int k = 0; k < 2; k++)
            if (!vs_list_push(&g->of_atoms, (uint32_t)g->arcs.count)) return false;
        if (!vs_list_reserve(&g->arcs, g->arcs.count + counts[atom])) return false;
        g->arcs.count += counts[atom];
    }
    for (size_t i = 0; i < 2 * arc_count(boundary); i++) {
        const vs_arc *arc = boundary->arcs[i / 2];
        const uint32_t entry = g->of_atoms.at[arc->atoms[i % 2]];
        if (entry < SEVERAL_REGIONS) continue;
        vec3 centre = vec_step(arc->centre, arc->axis, i % 2 ? arc->heights[1] : -arc->heights[0]);
        g->arcs.at[g->of_atoms.at[entry - SEVERAL_REGIONS + 1]++] = arc_seen_from(arc, centre);
    }
    return true;
}

/* An atom that the probe cannot touch gets a region that does not exist. */
static bool give_atoms_regions(geometry *g) {
    const vs_boundary *boundary = g->boundary;
    const size_t atoms = g->field->framework->count;
    const uint32_t none = (uint32_t)boundary->regions->list.count;
    uint32_t *counts = vs_new_array(uint32_t, atoms);
    bool done = counts && vs_list_reserve(&g->of_atoms, atoms);
    while (done && g->of_atoms.count < atoms) {
        const uint32_t around = boundary->faces.balls[g->of_atoms.count].region;
        g->of_atoms.at[g->of_atoms.count++] = VS_MIN(around, none);
    }
    for (size_t i = 0; done && i < 2 * arc_count(boundary); i++) {
        const vs_arc *arc = boundary->arcs[i / 2];
        uint32_t atom = arc->atoms[i % 2], *region = &g->of_atoms.at[atom];
        *region = !counts[atom]++ || *region == arc->region ? arc->region : SEVERAL_REGIONS;
    }
    done = done && add_arcs_of_atoms(g, counts);
    free(counts);
    return done;
}

typedef struct {
    const vs_ball *balls;
    size_t count;
    double reach;
    vec3 farthest; /* along each axis, that a centre need be beyond the reach */
    bool (*add)(geometry *g, triple centre, double radius, uint32_t number);
    bool (*end)(geometry *g, size_t tile);
} tile_listing;

/* Adds, tile by tile, the images of the balls that come within reach of it. */
static vs_status list_by_tile(geometry *g, tile_listing l, vs_error *err) {
    vs_cell_list bins;
    vs_images near = {0};
    vs_status status =
        vs_cell_list_init(&bins, &g->field->framework->reduced, l.balls, l.count, err);
    for (size_t tile = 0; tile < g->field->tiling.total && !status; tile++) {
        const vs_box box = vs_tiling_box(&g->field->tiling, tile);
        vs_box around = vs_box_grown(box, l.reach);
        for (int k = 0; k < 3; k++) around.half.at[k] += fmin(bins.largest, l.farthest.at[k]);
        status = vs_cell_list_gather(&bins, around, &near, err);
        bool done = true;
        for (const vs_image *image = near.at; !status && done && image < near.at + near.count;
             image++) {
            const double radius = l.balls[image->ball].radius;
            vec3 outside = vec_sub(vec_abs(vec_sub(image->centre, box.centre)), box.half);
            for (int k = 0; k < 3; k++) outside.at[k] = VS_MAX(outside.at[k], 0);
            if (vec_square(outside) <= (radius + l.reach) * (radius + l.reach))
                done = l.add(g, vs_from_corner(g->field, image->centre), radius, image->ball);
        }
        if (!status && !(done && l.end(g, tile))) status = vs_no_memory(err);
    }
    free(near.at);
    vs_cell_list_free(&bins);
    return status;
}

static bool add_bounds(geometry *g, triple centre, double radius, uint32_t arc) {
    return vs_list_push(&g->bounds, (arc_bounds){centre, (float)radius, arc});
}

static bool end_bounds(geometry *g, size_t tile) {
    g->tiles[tile + 1].bounds = (uint32_t)g->bounds.count;
    return g->bounds.count < INT32_MAX;
}

static vs_status list_arcs(geometry *g, vs_error *err) {
    const size_t count = arc_count(g->boundary);
    vs_ball *balls = vs_new_array(vs_ball, count);
    bool done = balls && vs_list_reserve(&g->arcs, count);
    for (size_t i = 0; i < count && done; i++) {
        balls[i] = vs_arc_bounds(g->boundary->arcs[i]);
        g->arcs.at[g->arcs.count++] = arc_seen_from(g->boundary->arcs[i], balls[i].centre);
    }
    tile_listing l = {
        balls,      count,     g->boundary->regions->probe, vec(INFINITY, INFINITY, INFINITY),
        add_bounds, end_bounds};
    vs_status status = done ? list_by_tile(g, l, err) : vs_no_memory(err);
    free(balls);
    return status;
}

static bool add_vertex(geometry *g, triple centre, double radius, uint32_t number) {
    return vs_add_ball(&g->vertices, centre, radius, number);
}

static bool end_vertices(geometry *g, size_t tile) {
    bool done = vs_end_balls(&g->vertices, g->tiles[tile].vertices);
    g->tiles[tile + 1].vertices = (uint32_t)g->vertices.blocks.count;
    return done;
}

/* Those that are open to the probe, each once. `widest` gets the largest radius. */
static vs_status list_vertices(geometry *g, const vs_percolation *percolation, double *widest,
                               vs_error *err) {
    const vs_regions *regions = g->boundary->regions;
    VS_LIST(vs_ball) distinct = {0};
    bool done = true;
    for (size_t i = 0; i < regions->network->vertices.count && done; i++) {
        vs_ball vertex = regions->network->vertices.at[i];
        *widest = VS_MAX(*widest, vertex.radius);
        if (vertex.radius > regions->probe &&
            percolation->fates[i].absorbed < vertex.radius - VS_TIE)
            done = vs_list_push(&distinct, vertex);
    }
    /* A ball that is far wider than the cell has countless images, and the nearest hold all. */
    const vec3 farthest = vec_scale(g->field->framework->reduced.size, 2);
    tile_listing l = {distinct.at, distinct.count, VERTEX_REACH,
                      farthest,    add_vertex,     end_vertices};
    vs_status status = done ? list_by_tile(g, l, err) : vs_no_memory(err);
    free(distinct.at);
    return status;
}

#define UPLOAD(queue, list) vs_upload(queue, (list).at, (list).count * sizeof *(list).at)

vs_status vs_pore_sampler_init(vs_pore_sampler *sampler, const vs_boundary *boundary,
                               bool with_arcs, const vs_percolation *percolation, vs_queue *queue,
                               vs_error *err) {
    const vs_regions *regions = boundary->regions;
    const vs_clearance *field = regions->network->field;
    geometry g = {boundary, field, .tiles = vs_new_array(tile_lists, field->tiling.total)};
    double widest = 0;
    sampler->field =
        vs_upload_field(&regions->network->flat, queue, vs_pore_kernels()->fill_blocks);
    vs_status status = g.tiles ? VS_OK : vs_no_memory(err);
    if (!status && with_arcs) status = list_arcs(&g, err);
    if (!status && !give_atoms_regions(&g)) status = vs_no_memory(err);
    if (!status && percolation) status = list_vertices(&g, percolation, &widest, err);
    if (!status) {
        sampler->layout = (sampling_layout){
            .channels = (uint32_t)regions->channel_count,
            .regions = (uint32_t)regions->list.count,
            .bins = (uint32_t)(2 * widest * PORE_BINS_IN_ANGSTROM) + 1,
            .probe = (float)regions->probe,
            .widest = (float)widest,
            .rounding =
                (float)(8 * FLT_EPSILON * (vec_length(field->framework->reduced.size) + 10))};
        sampler->tiles = vs_upload(queue, g.tiles, (field->tiling.total + 1) * sizeof *g.tiles);
        sampler->of_atoms = UPLOAD(queue, g.of_atoms);
        sampler->arcs = UPLOAD(queue, g.arcs);
        sampler->bounds = UPLOAD(queue, g.bounds);
        sampler->vertices = UPLOAD(queue, g.vertices.blocks);
    }
    free(g.tiles);
    free(g.of_atoms.at);
    free(g.arcs.at);
    free(g.bounds.at);
    free(g.vertices.blocks.at);
    return status;
}

vs_status vs_count_samples(const vs_pore_sampler *sampler, int count, double points, double *shares,
                           vs_error *err) {
    vs_queue *queue = sampler->field.queue;
    const size_t tiles = sampler->field.field->tiling.total;
    sampling_layout plan = sampler->layout;
    plan.count = count;
    plan.boxes_in_edge = (int)fmax(rint(cbrt(points / (double)tiles / POINTS_IN_BOX)), 1);
    const size_t side = (size_t)plan.boxes_in_edge, boxes = tiles * side * side * side;
    plan.points_in_box = (int)ceil(points / (double)boxes);
    const size_t kinds = count == COUNT_REGIONS  ? plan.channels
                         : count == COUNT_SHELLS ? SHELL_KINDS
                                                 : plan.bins;
    vs_buffer *tallies = vs_buffer_new(queue, kinds * sizeof(uint32_t));
    vs_buffer_fill(queue, tallies, 0, kinds);
    const double operations =
        count >= COUNT_OPEN_SIZES ? OPERATIONS_PER_SIZE : 2 * VS_OPERATIONS_PER_CLEARANCE;
    vs_launch(queue, vs_pore_kernels()->count_samples, boxes, operations * plan.points_in_box,
              VS_FIELD_ARGUMENTS(&sampler->field), VS_VALUE(plan), VS_BUFFER(sampler->tiles),
              VS_BUFFER(sampler->of_atoms), VS_BUFFER(sampler->arcs), VS_BUFFER(sampler->bounds),
              VS_BUFFER(sampler->vertices), VS_BUFFER(tallies));
    const uint32_t *counted = vs_download(queue, tallies, kinds * sizeof *counted);
    vs_buffer_free(queue, tallies);
    VS_TRY(vs_queue_finish(queue, err));
    for (size_t i = 0; i < kinds; i++)
        shares[i] = counted[i] / ((double)boxes * plan.points_in_box);
    vs_download_free(queue, counted);
    return VS_OK;
}

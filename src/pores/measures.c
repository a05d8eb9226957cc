#include "pores/measures.h"

#include "math/arctangent.h"

/* The accessible surface and volume in closed form. Both are integrals over the exposed parts of
 * the grown atoms, which Stokes's theorem turns into sums over the arcs around those parts. */

/* Integrals over exposed directions u, for a unit vector m: of 1, of m·u, and of (m·u)² - 1/3. */
typedef struct {
    double zeroth, first, second;
} moments;

/* An arc around a cap whose half angle has the cosine c and the sine s. */
typedef struct {
    vec3 axis, from, to;
    double angle, c, s;
} rim;

/* An arc's term of the first of those integrals. */
static double solid_angle_of(const rim *arc, vec3 buried) {
    const vec3 axis = arc->axis, from = arc->from, to = arc->to;
    const vec3 onward_from = vec_cross(axis, from), onward_to = vec_cross(axis, to);
    const double c = arc->c, s = arc->s;
    /* The form (1 - cos θ) dφ about the pole opposite `buried` is smooth on all that is exposed. */
    double lean = c - vec_dot(buried, axis), base = 1 - c * vec_dot(buried, axis) + fabs(lean);
    double x0 = base - s * vec_dot(buried, from), y0 = s * vec_dot(buried, onward_from);
    double x1 = base - s * vec_dot(buried, to), y1 = s * vec_dot(buried, onward_to);
    double swing = vs_atan2(x0 * y1 - y0 * x1, x0 * x1 + y0 * y1);
    return c * arc->angle - (lean < 0 ? -1 : 1) * (arc->angle - 2 * swing);
}

/* Its terms of all three, given the first. */
static inline moments moments_of(const rim *arc, double solid_angle, vec3 m) {
    const vec3 axis = arc->axis, from = arc->from, to = arc->to;
    const vec3 onward_from = vec_cross(axis, from), onward_to = vec_cross(axis, to);
    const double c = arc->c, s = arc->s, angle = arc->angle;
    double along = vec_dot(m, axis), linear = vec_dot(m, vec_sub(onward_from, onward_to));
    double square = ((1 - along * along) * angle + vec_dot(m, from) * vec_dot(m, onward_from) -
                     vec_dot(m, to) * vec_dot(m, onward_to)) /
                    2;
    return (moments){
        .zeroth = solid_angle,
        .first = -s * (s * along * angle - c * linear) / 2,
        .second =
            -s * (c * s * (along * along * angle - square) + (s * s - c * c) * along * linear) / 3};
}

/* A direction in which the region is bounded. A 3-D channel has none. */
static vec3 bounded_direction(const vs_reduced_cell *reduced, const vs_cycle_basis *cycles) {
    vec3 first = vs_translation(reduced, cycles->at[0]),
         second = vs_translation(reduced, cycles->at[1]);
    return cycles->count == 1   ? vec_across(first)
           : cycles->count == 2 ? vec_unit(vec_cross(first, second))
                                : vec(0, 0, 1);
}

typedef struct {
    const vs_boundary *boundary;
    vs_region_size *sizes;
    double *fluxes; /* of the field (0, 0, z) out of the balls, through each region's surface */
} measuring;

/* The flux of the field (m·x) m out through a patch of a ball whose centre has m·x = height. */
static double flux_of(double radius, double height, moments sum) {
    return radius * radius * (height * sum.first + radius * (sum.second + sum.zeroth / 3));
}

static vs_status measure_region(void *context, size_t index, vs_error *err) {
    (void)err;
    const measuring *m = context;
    const vs_boundary *boundary = m->boundary;
    const vs_regions *regions = boundary->regions;
    const vs_sphere_region *region = &regions->list.at[index];
    vec3 up = bounded_direction(&regions->framework->reduced, &region->cycles);
    vs_region_size size = {0};
    double flux = 0;
    for (size_t i = boundary->region_starts[index]; i < boundary->region_starts[index + 1]; i++) {
        const vs_arc *arc = boundary->arcs[i];
        for (int side = 0; side < 2; side++) {
            vec3 axis = vec_scale(arc->axis, side ? -1 : 1);
            vec3 centre = vec_step(arc->centre, axis, -arc->heights[side]);
            double height = arc->heights[side],
                   radius = sqrt(height * height + arc->radius * arc->radius);
            const uint32_t atom = arc->atoms[side];
            const rim edge = {axis,
                              side ? arc->to : arc->from,
                              side ? arc->from : arc->to,
                              arc->angle,
                              height / radius,
                              arc->radius / radius};
            const double zeroth = solid_angle_of(&edge, boundary->faces.balls[atom].buried);
            size.surface += radius * radius * zeroth;
            if (boundary->faces.with_flux)
                flux += flux_of(radius, regions->framework->atoms[atom].centre.z,
                                moments_of(&edge, zeroth, vec(0, 0, 1)));
            if (region->cycles.count < 3)
                size.volume -= flux_of(radius, vec_dot(up, vec_sub(centre, region->widest.centre)),
                                       moments_of(&edge, zeroth, up));
        }
    }
    m->sizes[index] = size;
    m->fluxes[index] = flux;
    return VS_OK;
}

/* 3-D channels get what the balls and the other regions leave. The balls' volume is the flux out of
 * their cells. Several channels get equal parts, until they are sampled. */
static void share_remainder(const measuring *m) {
    const vs_regions *regions = m->boundary->regions;
    double remainder = regions->framework->reduced.volume;
    const vs_faces *faces = &m->boundary->faces;
    for (size_t i = 0; i < vs_group_count(&faces->groups); i++)
        remainder -= faces->clippers[i].flux_through_faces;
    size_t unbounded = 0;
    for (size_t i = 0; i < regions->list.count; i++) {
        bool bounded = regions->list.at[i].cycles.count < 3;
        remainder -= m->fluxes[i] + (bounded ? m->sizes[i].volume : 0);
        unbounded += !bounded;
    }
    for (size_t i = 0; i < regions->channel_count; i++)
        if (regions->list.at[i].cycles.count == 3)
            m->sizes[i].volume = remainder / (double)unbounded;
}

static vs_status measure_all(measuring *m, vs_work work, vs_error *err) {
    const vs_regions *regions = m->boundary->regions;
    VS_TRY(vs_pool_run(work.pool, regions->list.count, measure_region, m, err));
    for (size_t atom = 0; atom < regions->framework->count; atom++) {
        uint32_t region = m->boundary->faces.balls[atom].region;
        double radius = regions->framework->atoms[atom].radius + regions->probe;
        if (region == VS_NO_REGION) continue;
        const double volume = 4 * M_PI / 3 * radius * radius * radius;
        m->sizes[region].surface += 4 * M_PI * radius * radius;
        m->sizes[region].volume -= volume;
        m->fluxes[region] += volume;
    }
    share_remainder(m);
    return VS_OK;
}

vs_status vs_measure_regions(const vs_boundary *boundary, vs_work work, vs_pore_measures *measures,
                             vs_error *err) {
    const vs_regions *regions = boundary->regions;
    size_t count = regions->list.count;
    vs_region_size *sizes = measures->regions = vs_new_array(vs_region_size, count);
    measuring m = {boundary, sizes, vs_new_array(double, count)};
    bool allocated = sizes && m.fluxes;
    vs_status status = allocated ? measure_all(&m, work, err) : vs_no_memory(err);
    free(m.fluxes);
    for (size_t i = 0; i < count && !status; i++) {
        bool channel = i < regions->channel_count;
        /* Rounding swamps the sums for a tiny pocket, but it holds at least a ball this large. */
        double r = channel ? 0 : regions->list.at[i].widest.radius - regions->probe;
        sizes[i].surface = fmax(sizes[i].surface, 4 * M_PI * r * r);
        if (!channel) sizes[i].volume = fmax(sizes[i].volume, 4 * M_PI / 3 * r * r * r);
        vs_split *surface = &measures->surface, *volume = &measures->volume;
        *(channel ? &surface->accessible : &surface->inaccessible) += sizes[i].surface;
        *(channel ? &volume->accessible : &volume->inaccessible) += sizes[i].volume;
    }
    return status;
}

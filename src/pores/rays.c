#include "pores/rays.h"

#include "math/random.h"

#define SAMPLES_IN_TASK 1024

static double distance_to_leave(vs_box box, vec3 from, vec3 direction) {
    double least = INFINITY;
    for (int k = 0; k < 3; k++) {
        if (direction.at[k] == 0) continue;
        double face = box.centre.at[k] + copysign(box.half.at[k], direction.at[k]);
        least = VS_MIN(least, (face - from.at[k]) / direction.at[k]);
    }
    return least;
}

/* INFINITY if the ray misses them all. */
static double distance_to_hit(vs_candidates candidates, vec3 from, vec3 direction) {
    double least = INFINITY;
    for (size_t i = 0; i < candidates.count; i++) {
        const vs_ball *ball = &candidates.balls[candidates.which[i]];
        vec3 to_centre = vec_sub(ball->centre, from);
        double along = vec_dot(to_centre, direction);
        double half_chord_squared =
            ball->radius * ball->radius - vec_square(vec_step(to_centre, direction, -along));
        if (along > 0 && half_chord_squared > 0)
            least = fmin(least, along - sqrt(half_chord_squared));
    }
    return fmax(least, 0);
}

/* Where a ray first meets an atom, that atom is the nearest, so the leaf there lists it. The ray
 * therefore goes from leaf to leaf, and the leaves' margin makes every step a real advance. */
double vs_free_path(const vs_clearance *field, vec3 from, vec3 direction, double reach) {
    for (double gone = 0; gone < reach;) {
        vs_local_candidates near = vs_candidates_at(field, from);
        double step = distance_to_leave(near.valid, near.point, direction);
        double hit = distance_to_hit(near.candidates, near.point, direction);
        if (hit <= step) return VS_MIN(gone + hit, reach);
        from = vec_step(near.point, direction, step);
        gone += step;
    }
    return reach;
}

typedef struct {
    const vs_regions *regions;
    uint64_t samples;
    vs_ray_bins bins;
    pthread_mutex_t lock; /* guards the counts */
} tracing;

static vec3 random_point(const vs_reduced_cell *reduced, uint64_t *random) {
    vec3 point = reduced->corner;
    for (int k = 0; k < 3; k++) point.at[k] += reduced->size.at[k] * vs_next_random(random);
    return point;
}

static size_t bin_of_ray(const vs_clearance *field, vs_ray_bins bins, vec3 point, vec3 direction) {
    double reach = bins.bin_width * (double)bins.bin_count;
    double ahead = vs_free_path(field, point, direction, reach);
    double behind = vs_free_path(field, point, vec_scale(direction, -1), reach - ahead);
    return VS_MIN((size_t)((ahead + behind) / bins.bin_width), bins.bin_count - 1);
}

/* Each task has its own random numbers, so the counts do not depend on the threads. */
static vs_status trace_task(void *context, size_t task, vs_error *err) {
    tracing *t = context;
    const vs_clearance *field = t->regions->network->field;
    const uint64_t samples = VS_MIN(SAMPLES_IN_TASK, t->samples - task * SAMPLES_IN_TASK);
    vs_region_query query = vs_region_query_for(t->regions);
    uint64_t random = task;
    size_t found[SAMPLES_IN_TASK], count = 0;
    vs_status status = VS_OK;
    for (uint64_t i = 0; i < samples && !status; i++) {
        vec3 point = random_point(&field->framework->reduced, &random);
        vec3 direction = vs_random_direction(&random);
        bool accessible = false;
        if (vs_clearance_at(field, point) > t->regions->probe)
            status = vs_in_channel(&query, point, &accessible, err);
        if (accessible) found[count++] = bin_of_ray(field, t->bins, point, direction);
    }
    vs_region_query_free(&query);
    pthread_mutex_lock(&t->lock);
    for (size_t i = 0; i < count; i++) t->bins.counts[found[i]]++;
    pthread_mutex_unlock(&t->lock);
    return status;
}

vs_status vs_trace_rays(const vs_regions *regions, uint64_t samples, vs_ray_bins bins, vs_work work,
                        vs_error *err) {
    tracing t = {.regions = regions, .samples = samples, .bins = bins};
    pthread_mutex_init(&t.lock, NULL);
    vs_status status =
        vs_work_run(work, vs_ceil_div(samples, SAMPLES_IN_TASK), trace_task, &t, err);
    pthread_mutex_destroy(&t.lock);
    return status;
}

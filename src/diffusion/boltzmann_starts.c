/* A patch is drawn by its weight. It is then shifted off the grid several times, and one of all
 * those configurations is drawn by its own. */
#include "diffusion/boltzmann_starts.h"

#include "math/random.h"

#define SHIFTS_WEIGHED 4 /* a well may be narrower than the grid's steps */
#define SHIFTS_DRAWN 8

vs_status vs_boltzmann_starts_init(vs_boltzmann_starts *s, const vs_boltzmann_sums *of_components,
                                   vs_error *err) {
    vs_patch_weights *w = &s->weights;
    w->part = VS_IN_CHANNELS;
    VS_TRY(vs_patch_weights_init(w, of_components, INFINITY, err));
    VS_TRY(vs_add_shifts(w, SHIFTS_WEIGHED, err));
    double sum = 0;
    for (const vs_patch_chunk *chunk = w->chunks; chunk < w->chunks + w->chunk_count; chunk++)
        for (size_t i = 0; i < chunk->patches.count; i++) {
            const vs_weighed_patch *patch = &chunk->patches.at[i];
            sum += patch->sums.weight * exp(-w->free_energies[patch->component]);
            if (!vs_list_push(&s->patches, patch) || !vs_list_push(&s->sums, sum))
                return vs_no_memory(err);
        }
    return sum > 0 ? VS_OK : vs_self_check_failed(err, "the channels have no weight");
}

void vs_boltzmann_starts_free(vs_boltzmann_starts *s) {
    vs_patch_weights_free(&s->weights);
    free(s->patches.at);
    free(s->sums.at);
}

vs_walker_start vs_draw_start(const vs_boltzmann_starts *s, uint64_t stream, uint32_t *component) {
    const vs_landscape *land = s->weights.land;
    uint64_t state = stream;
    const vs_weighed_patch *patch =
        s->patches.at[vs_random_by_sums(&state, s->sums.at, s->sums.count)];
    vs_walker_start start = {.stream = vs_substream(stream, 0), .lead = 1};
    double all = 0;
    for (int n = 0; n < SHIFTS_DRAWN || all == 0; n++) {
        double shift[VS_SHIFT_PARTS] = {0}, sums[BRICK_POINTS], sum = 0;
        for (int k = 0; k < VS_SHIFT_PARTS && n < SHIFTS_DRAWN; k++)
            shift[k] = vs_next_random(&state) - 0.5;
        const vs_configuration pose = vs_shifted_pose(land, patch->part.pose, shift);
        site_stencil stencils[VS_MAX_SITES];
        float weights[BRICK_POINTS];
        vs_stencils_of(land, &pose, stencils);
        vs_weigh_points(land, stencils, patch->part, weights);
        for (int bit = 0; bit < BRICK_POINTS; bit++) sums[bit] = sum += weights[bit];
        all += n < SHIFTS_DRAWN ? sum : 1; /* if no shift has any weight, the grid's own does */
        if (n < SHIFTS_DRAWN && vs_next_random(&state) * all >= sum) continue;
        const int3 point =
            int3_add(vs_brick_corner(&land->layout, patch->part.brick),
                     vs_point_of_bit((int)vs_random_by_sums(&state, sums, BRICK_POINTS)));
        start.position = vec_add(pose.position, vec_times(int3_vec(point), &land->layout.step));
        start.rotation = pose.rotation;
    }
    *component = patch->component;
    return start;
}

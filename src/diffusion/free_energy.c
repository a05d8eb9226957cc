#include "diffusion/free_energy.h"

#define MAX_PLANES 2000

/* The cell's own edges where the channel runs every way, since they are what a reader knows. */
static vs_cycle_basis directions_of(const vs_component *channel) {
    vs_cycle_basis basis = {0};
    for (int k = 0; k < 3; k++) {
        const int3 edge = {{k == 0, k == 1, k == 2}};
        if (channel->cycles.count == 3) vs_add_cycle(&basis, edge);
    }
    vs_add_cycles(&basis, &channel->cycles);
    return basis;
}

/* Column k gives the periods along the k-th direction, from a Cartesian position. Neither the other
 * directions nor those across the channel change it. */
static mat3 periods_of(const vs_reduced_cell *reduced, const vs_cycle_basis *directions) {
    mat3 basis;
    for (int k = 0; k < 3; k++)
        basis.row[k] = k < directions->count ? vs_translation(reduced, directions->at[k])
                       : k == 1              ? vec_across(basis.row[0])
                                             : vec_cross(basis.row[0], basis.row[1]);
    return mat_inverse(&basis);
}

/* A point's weight is shared between the two planes beside it. */
static void add_patch(const vs_landscape *land, const vs_patch *patch, int3 corner, vec3 shift,
                      const mat3 *periods, vs_free_energy_profile *profiles, int count) {
    for (uint64_t left = patch->points; left; left &= left - 1) {
        const int3 point = int3_add(corner, vs_point_of_bit(__builtin_ctzll(left)));
        const double weight = exp(-vs_kt_of(vs_level_at(land, point, patch->pose)));
        const vec3 position = vec_add(vec_times(int3_vec(point), &land->layout.step), shift);
        const vec3 along = vec_wrap(vec_times(position, periods));
        for (int k = 0; k < count; k++) {
            const size_t planes = profiles[k].energies.count;
            const double place = along.at[k] * (double)planes, past = place - floor(place);
            profiles[k].energies.at[(size_t)place % planes] += weight * (1 - past);
            profiles[k].energies.at[((size_t)place + 1) % planes] += weight * past;
        }
    }
}

static void add_channel(const vs_landscape *land, const vs_molecule_flood *flood,
                        const vs_component *channel, const mat3 *periods,
                        vs_free_energy_profile *profiles) {
    for (size_t i = 0; i < channel->label_count; i++) {
        const uint32_t label = channel->labels[i];
        const vs_active_brick *brick = &flood->active_bricks.at[flood->labels[label].active_brick];
        const vs_patch_row *row = &flood->patches->rows[brick->first_row];
        const vec3 shift = vs_translation(land->layout.reduced, flood->label_nodes[label].image);
        for (const vs_patch *patch = row->begin; patch < row->end; patch++)
            if (brick->first_label + patch->label == label)
                add_patch(land, patch, vs_brick_corner(&land->layout, brick->brick), shift, periods,
                          profiles, channel->cycles.count);
    }
}

static void take_logarithms(vs_free_energy_profile *p) {
    double highest = 0;
    for (size_t i = 0; i < p->energies.count; i++) highest = fmax(highest, p->energies.at[i]);
    for (size_t i = 0; i < p->energies.count; i++)
        p->energies.at[i] = log(highest / p->energies.at[i]);
}

/* Planes are as far apart as the grid's, so that none falls between those. */
static bool begin_profile(const vs_landscape *land, vec3 periods, vs_free_energy_profile *p) {
    const vec3 steps = vec_abs(vec_times(
        periods, &(mat3){{mat_column(&land->layout.step, 0), mat_column(&land->layout.step, 1),
                          mat_column(&land->layout.step, 2)}}));
    p->length = vec_length(vs_translation(land->layout.reduced, p->direction));
    p->energies.count =
        (size_t)fmin(fmax(rint(1 / steps.at[vec_largest_axis(steps)]), 1), MAX_PLANES);
    return (p->energies.at = vs_new_array(double, p->energies.count));
}

vs_status vs_profile_channels(const vs_landscape *land, const vs_molecule_flood *flood,
                              vs_free_energy_profiles *profiles, vs_error *err) {
    for (size_t i = 0, channels = 0; i < flood->components.count; i++) {
        const vs_component *channel = &flood->components.at[i];
        if (!channel->cycles.count) continue;
        const vs_cycle_basis directions = directions_of(channel);
        const mat3 periods = periods_of(land->layout.reduced, &directions);
        const size_t first = profiles->count;
        for (int k = 0; k < directions.count; k++)
            if (!vs_list_push(profiles, (vs_free_energy_profile){.channel = channels,
                                                                 .direction = directions.at[k]}) ||
                !begin_profile(land, mat_column(&periods, k), &profiles->at[profiles->count - 1]))
                return vs_no_memory(err);
        add_channel(land, flood, channel, &periods, profiles->at + first);
        for (size_t k = first; k < profiles->count; k++) take_logarithms(&profiles->at[k]);
        channels++;
    }
    return VS_OK;
}

void vs_free_energy_profiles_free(vs_free_energy_profiles *profiles) {
    for (size_t i = 0; i < profiles->count; i++) free(profiles->at[i].energies.at);
    free(profiles->at);
    *profiles = (vs_free_energy_profiles){0};
}

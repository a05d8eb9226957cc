#include "pores/neighbourhoods.h"

#include <float.h>

#include "base/sort.h"

#define GROUP_EDGE 9.0 /* Å */

static vs_status group_by_symmetry(vs_atom_groups *groups, vs_error *err) {
    const vs_framework *framework = groups->framework;
    const vs_exact_symmetry *symmetry = &framework->symmetry;
    uint32_t count = 0;
    for (size_t first = 0; first < framework->count; first++) {
        if (groups->orbit_of[first]) continue;
        if (!vs_list_push(&groups->starts, count)) return vs_no_memory(err);
        for (uint32_t i = 0, atom; i < symmetry->group.count; i++) {
            const vec3 image = vs_moved_by(&symmetry->group.at[i], framework->atoms[first].centre);
            VS_TRY(vs_atom_at(symmetry, &framework->reduced, image, &atom, err));
            if (groups->orbit_of[atom]) continue;
            groups->orbit_of[atom] = (uint32_t)groups->starts.count;
            groups->operators[count] = i;
            groups->atoms[count++] = atom;
        }
    }
    return vs_list_push(&groups->starts, count) ? VS_OK : vs_no_memory(err);
}

static vs_status group_by_tile(vs_atom_groups *groups, vs_error *err) {
    const vs_framework *framework = groups->framework;
    const size_t count = framework->count;
    const vs_tiling tiling = vs_tile_ortho_box(&framework->reduced, GROUP_EDGE);
    uint32_t *atoms = groups->atoms;
    uint64_t *tiles = vs_new_array(uint64_t, count);
    bool done = tiles;
    for (uint32_t i = 0; done && i < count; i++) {
        atoms[i] = i;
        tiles[i] = vs_tiling_index(&tiling, framework->atoms[i].centre);
    }
    done = done && vs_sort_by_keys(atoms, count, sizeof *atoms, tiles);
    for (uint32_t i = 0; done && i < count; i++)
        if (!i || tiles[atoms[i]] != tiles[atoms[i - 1]]) done = vs_list_push(&groups->starts, i);
    free(tiles);
    return done && vs_list_push(&groups->starts, (uint32_t)count) ? VS_OK : vs_no_memory(err);
}

vs_status vs_atom_groups_init(vs_atom_groups *groups, const vs_framework *framework, double probe,
                              vs_error *err) {
    *groups = (vs_atom_groups){framework, probe, .atoms = vs_new_array(uint32_t, framework->count)};
    if (!groups->atoms) return vs_no_memory(err);
    if (!framework->symmetry.group.count) return group_by_tile(groups, err);
    groups->orbit_of = vs_new_array(uint32_t, framework->count);
    groups->operators = vs_new_array(uint32_t, framework->count);
    return groups->orbit_of && groups->operators ? group_by_symmetry(groups, err)
                                                 : vs_no_memory(err);
}

void vs_atom_groups_free(vs_atom_groups *groups) {
    free(groups->atoms);
    free(groups->operators);
    free(groups->orbit_of);
    free(groups->starts.at);
}

static vs_box box_around(const vs_framework *framework, const uint32_t *atoms, size_t count) {
    vec3 low = framework->atoms[atoms[0]].centre, high = low;
    for (size_t i = 1; i < count; i++)
        for (int k = 0; k < 3; k++) {
            low.at[k] = VS_MIN(low.at[k], framework->atoms[atoms[i]].centre.at[k]);
            high.at[k] = VS_MAX(high.at[k], framework->atoms[atoms[i]].centre.at[k]);
        }
    return (vs_box){vec_scale(vec_add(low, high), 0.5), vec_scale(vec_sub(high, low), 0.5)};
}

static int by_number(const void *first, const void *second) {
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return VS_COMPARE(a, b);
}

vs_status vs_neighbourhood_init(vs_neighbourhood *around, const vs_atom_groups *groups,
                                size_t group, vs_error *err) {
    const vs_framework *framework = groups->framework;
    const uint32_t *atoms = groups->atoms + groups->starts.at[group];
    const size_t count =
        groups->operators ? 1 : groups->starts.at[group + 1] - groups->starts.at[group];
    const double largest = framework->largest + groups->probe;
    /* A face lies in its atom's ball, and among the points to which this image is the nearest. */
    const vs_box own = vs_box_grown(box_around(framework, atoms, count), 1e-6),
                 box = vs_candidates_box(framework, vs_candidates_box(framework, own, largest),
                                         largest);
    VS_TRY(vs_cell_list_gather(&framework->bins, box, &around->images, err));
    const size_t blocks = vs_ceil_div(around->images.count, BLOCK_NEIGHBOURS);
    if (around->images.count >= FACE_MAY_BE_EXPOSED || !vs_list_reserve(&around->blocks, blocks) ||
        !vs_list_reserve(&around->searches, count))
        return vs_no_memory(err);
    around->blocks.count = blocks;
    around->searches.count = count;
    neighbour_block *last = &around->blocks.at[blocks - 1];
    *last = (neighbour_block){0};
    for (size_t i = 0; i < BLOCK_NEIGHBOURS; i++) last->x[i] = PADDING_PLACE;

    /* An error in two near centres tilts their plane, and shifts it where their radii differ. */
    const double rounding = FLT_EPSILON * (vec_length(box.half) + largest);
    const float margin = (float)(rounding * (4 + 2 * largest / NEAREST_NEIGHBOUR));
    for (uint32_t row = 0; row < around->images.count; row++) {
        const vs_image *image = &around->images.at[row];
        const vs_ball *atom = &framework->atoms[image->ball];
        neighbour_block *block = &around->blocks.at[row / BLOCK_NEIGHBOURS];
        const triple centre = vs_triple(vec_sub(image->centre, box.centre));
        block->x[row % BLOCK_NEIGHBOURS] = centre.x;
        block->y[row % BLOCK_NEIGHBOURS] = centre.y;
        block->z[row % BLOCK_NEIGHBOURS] = centre.z;
        block->radius[row % BLOCK_NEIGHBOURS] = (float)(atom->radius + groups->probe);
        if (!(vs_box_holds(own, image->centre) &
              (vec_square(vec_sub(image->centre, atom->centre)) < 1e-6)))
            continue;
        const uint32_t *member = bsearch(&image->ball, atoms, count, sizeof *atoms, by_number);
        if (member)
            around->searches.at[member - atoms] = (face_search){0, (uint32_t)blocks, row, margin};
    }
    return VS_OK;
}

void vs_neighbourhood_free(vs_neighbourhood *around) {
    free(around->images.at);
    free(around->blocks.at);
    free(around->searches.at);
}

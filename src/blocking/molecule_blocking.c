#include "blocking/molecule_blocking.h"

#include "blocking/sphere_cover.h"
#include "hardbody/random_walks.h"

#define TASKS 256

typedef struct {
    const vs_molecule_flood *flood;
    const vs_neighbour_list *neighbours;
    vs_site_map free_sites;
    vs_cover_rules rules;
    int3 max_steps; /* in steps */
    size_t innermost_first[VS_MAX_SITES];
    VS_LIST(uint32_t) pockets; /* components */
    vs_subgrid_pockets *subgrid;
    size_t count; /* of both kinds of pocket */
    vs_balls *of_pockets;
    double *unblocked;
} blocking;

/* Many poses put a site at the same offset, in grid steps, from the reference point. Their masks
 * are merged for each brick, so that the shared map is marked once for each offset. */
typedef struct {
    int3 max_steps;
    uint64_t *points;
    VS_LIST(int3) used;
    const vs_active_brick *of; /* the brick that they are for */
} offset_masks;

static size_t offset_index(const offset_masks *t, int3 steps) {
    size_t index = 0;
    for (int k = 2; k >= 0; k--)
        index = index * (size_t)(2 * t->max_steps.at[k] + 1) +
                (size_t)(steps.at[k] + t->max_steps.at[k]);
    return index;
}

static bool find_offsets(const vs_molecule_flood *flood, const vs_active_brick *active,
                         offset_masks *t) {
    const vs_layout *layout = flood->layout;
    while (t->used.count) t->points[offset_index(t, t->used.at[--t->used.count])] = 0;
    t->of = active;
    for (uint32_t r = active->first_row; r < active->end_row; r++) {
        const vs_patch_row *row = &flood->patches->rows[r];
        for (const vs_patch *patch = row->begin; patch < row->end; patch++) {
            uint32_t component = vs_component_of_patch(flood, active, patch);
            if (!flood->components.at[component].cycles.count) continue;
            for (size_t atom = 0; atom < layout->poses->body.count; atom++) {
                int3 steps = vs_site_steps(layout, patch->pose, atom);
                uint64_t *points = &t->points[offset_index(t, steps)];
                if (!*points && !vs_list_push(&t->used, steps)) return false;
                *points |= patch->points;
            }
        }
    }
    return true;
}

static bool map_active_brick(blocking *b, const vs_active_brick *active, offset_masks *t) {
    const vs_molecule_flood *flood = b->flood;
    /* Free bricks that share their rows have the same offsets, if they are in the same component.
     */
    const bool is_known =
        t->of && t->of->first_row == active->first_row && active->label_count == 1 &&
        flood->label_nodes[t->of->first_label].id == flood->label_nodes[active->first_label].id;
    if (!is_known && !find_offsets(flood, active, t)) return false;
    const int3 corner = vs_brick_corner(flood->layout, active->brick);
    for (const int3 *steps = t->used.at; steps < t->used.at + t->used.count; steps++)
        vs_mark_sites(&b->free_sites, int3_add(corner, *steps), t->points[offset_index(t, *steps)]);
    return true;
}

static vs_status map_free_sites(void *context, size_t task, vs_error *err) {
    blocking *b = context;
    size_t count = b->flood->active_bricks.count;
    offset_masks t = {.max_steps = b->max_steps};
    bool done = (t.points = vs_new_array(uint64_t, offset_index(&t, t.max_steps) + 1));
    for (size_t i = task * count / TASKS; i < (task + 1) * count / TASKS && done; i++)
        done = map_active_brick(b, &b->flood->active_bricks.at[i], &t);
    free(t.points);
    free(t.used.at);
    return done ? VS_OK : vs_no_memory(err);
}

/* The first point of a label's brick, in the image in which its pocket is connected. */
static int3 corner_of(const vs_molecule_flood *flood, uint32_t label) {
    int3 corner = vs_label_corner(flood, &flood->labels[label]);
    for (int k = 0; k < 3; k++)
        corner.at[k] += flood->label_nodes[label].image.at[k] * flood->layout->shape[k];
    return corner;
}

typedef struct {
    const blocking *b;
    const vs_component *component;
    vs_site_map wanted, covered;
    bool any_covered;
    uint64_t clear, left; /* configurations */
} pocket;

static bool begin_maps(pocket *p) {
    int3 low = corner_of(p->b->flood, *p->component->labels), high = low;
    for (size_t i = 1; i < p->component->label_count; i++) {
        int3 corner = corner_of(p->b->flood, p->component->labels[i]);
        for (int k = 0; k < 3; k++) {
            low.at[k] = VS_MIN(low.at[k], corner.at[k]);
            high.at[k] = VS_MAX(high.at[k], corner.at[k]);
        }
    }
    low = int3_sub(low, p->b->max_steps);
    int3 size = int3_sub(int3_add(high, int3_add(p->b->max_steps, (int3){{4, 4, 4}})), low);
    return vs_site_map_init(&p->wanted, low, size) && vs_site_map_init(&p->covered, low, size);
}

static uint64_t left_of(const pocket *p, const vs_patch *patch, int3 corner) {
    const vs_layout *layout = p->b->flood->layout;
    uint64_t left = patch->points;
    for (size_t i = 0; p->any_covered && left && i < layout->poses->body.count; i++) {
        int3 steps = vs_site_steps(layout, patch->pose, p->b->innermost_first[i]);
        left &= ~vs_marked_sites(&p->covered, int3_add(corner, steps));
    }
    return left;
}

/* Counts a label's configurations with no site covered yet, and marks one atom's places in them. */
static void mark_uncovered(pocket *p, uint32_t index, size_t atom) {
    const vs_molecule_flood *flood = p->b->flood;
    const vs_brick_label *label = &flood->labels[index];
    uint32_t local = index - flood->active_bricks.at[label->active_brick].first_label;
    int3 corner = corner_of(flood, index), at = {{0}};
    uint64_t merged = 0;
    for (uint32_t r = label->first_row; r <= label->last_row; r++) {
        const vs_patch_row *row = &flood->patches->rows[r];
        for (const vs_patch *patch = row->begin; patch < row->end; patch++) {
            if (patch->label != local) continue;
            uint64_t left = left_of(p, patch, corner);
            p->clear += vs_count_points(patch->points);
            p->left += vs_count_points(left);
            int3 steps = vs_site_steps(flood->layout, patch->pose, atom);
            if (memcmp(&steps, &at, sizeof at) != 0) {
                vs_mark_sites(&p->wanted, int3_add(corner, at), merged);
                merged = 0;
            }
            at = steps;
            merged |= left;
        }
    }
    vs_mark_sites(&p->wanted, int3_add(corner, at), merged);
}

/* Moves the wanted points from their map to a list. */
static bool list_wanted(pocket *p, vs_points *points) {
    vs_site_map *map = &p->wanted;
    _Atomic uint64_t *word = map->words;
    points->count = 0;
    for (int k = 0; k < map->size.at[2]; k++)
        for (int j = 0; j < map->size.at[1]; j++)
            for (int i = 0; i < map->size.at[0]; i += 64, word++)
                for (uint64_t bits = *word ? atomic_exchange(word, 0) : 0; bits; bits &= bits - 1) {
                    int3 at = int3_add(map->low, (int3){{i + __builtin_ctzll(bits), j, k}});
                    if (!vs_list_push(points, vec_times(int3_vec(at), &p->b->flood->layout->step)))
                        return false;
                }
    return true;
}

static void mark_covered(pocket *p, vs_ball ball) {
    const vs_layout *layout = p->b->flood->layout;
    int3 middle = int3_nearest(vec_times(ball.centre, &layout->per_step)), at;
    int3 steps = vs_steps_within(layout, ball.radius), low, end;
    for (int k = 0; k < 3; k++) {
        low.at[k] = VS_MAX(middle.at[k] - steps.at[k], p->covered.low.at[k]);
        end.at[k] =
            VS_MIN(middle.at[k] + steps.at[k] + 1, p->covered.low.at[k] + p->covered.size.at[k]);
    }
    for (at.at[2] = low.at[2]; at.at[2] < end.at[2]; at.at[2]++)
        for (at.at[1] = low.at[1]; at.at[1] < end.at[1]; at.at[1]++)
            for (at.at[0] = low.at[0]; at.at[0] < end.at[0]; at.at[0]++)
                if (vs_ball_covers(&p->b->rules, ball, vec_times(int3_vec(at), &layout->step)))
                    vs_mark_sites(&p->covered, at, 1);
    p->any_covered = true;
}

static vs_status cover_atom_by_atom(pocket *p, vs_points *points, vs_balls *balls, vs_error *err) {
    size_t atoms = p->b->flood->layout->poses->body.count;
    for (size_t pass = 0;; pass++) {
        p->clear = p->left = 0;
        for (size_t i = 0; i < p->component->label_count; i++)
            mark_uncovered(p, p->component->labels[i], p->b->innermost_first[pass % atoms]);
        if (pass == atoms) return VS_OK;
        if (!list_wanted(p, points)) return vs_no_memory(err);
        size_t before = balls->count;
        bool all;
        VS_TRY(vs_cover_points(&p->b->rules, points, balls, &all, err));
        if (all) break;
        for (size_t i = before; i < balls->count; i++) mark_covered(p, balls->at[i]);
    }
    p->left = 0;
    return VS_OK;
}

static vs_status block_pocket(void *context, size_t index, vs_error *err) {
    const blocking *b = context;
    if (index >= b->pockets.count) {
        bool all;
        vs_subgrid_pocket *found = &b->subgrid->at[index - b->pockets.count];
        VS_TRY(vs_cover_points(&b->rules, &found->sites, &b->of_pockets[index], &all, err));
        b->unblocked[index] = !all;
        return VS_OK;
    }
    pocket p = {.b = b, .component = &b->flood->components.at[b->pockets.at[index]]};
    vs_points points = {0};
    vs_status status = begin_maps(&p) ? cover_atom_by_atom(&p, &points, &b->of_pockets[index], err)
                                      : vs_no_memory(err);
    b->unblocked[index] = p.left ? (double)p.left / (double)p.clear : 0;
    free(points.at);
    free(p.wanted.words);
    free(p.covered.words);
    return status;
}

static void order_atoms(blocking *b) {
    const vs_poses *poses = b->flood->layout->poses;
    const double *distances = poses->site_distances;
    double farthest = 0;
    for (size_t i = 0, k; i < poses->body.count; i++) {
        farthest = fmax(farthest, distances[i]);
        for (k = i; k && distances[b->innermost_first[k - 1]] > distances[i] + VS_SAME_SITE; k--)
            b->innermost_first[k] = b->innermost_first[k - 1];
        b->innermost_first[k] = i;
    }
    b->max_steps = vs_steps_within(b->flood->layout, farthest);
}

static vs_status block_all(blocking *b, vs_work work, vs_spheres *spheres, vs_error *err) {
    const vs_layout *layout = b->flood->layout;
    for (uint32_t i = 0; i < b->flood->components.count; i++)
        if (!b->flood->components.at[i].cycles.count && !vs_list_push(&b->pockets, i))
            return vs_no_memory(err);
    if (!(b->count = b->pockets.count + b->subgrid->count)) return vs_work_advance(work, 1, err);
    order_atoms(b);
    bool has_channels = b->pockets.count < b->flood->components.count;
    b->rules = vs_cover_rules_for(layout, has_channels ? &b->free_sites : NULL);
    int3 size = {{layout->shape[0], layout->shape[1], layout->shape[2]}};
    if (!(b->of_pockets = vs_new_array(vs_balls, b->count)) ||
        (has_channels && !vs_site_map_init(&b->free_sites, (int3){{0}}, size)))
        return vs_no_memory(err);
    if (has_channels) {
        vs_work mapping = vs_work_share(work, "free sites", 0.25);
        VS_TRY(vs_work_run(mapping, TASKS, map_free_sites, b, err));
        VS_TRY(b->neighbours
                   ? vs_walk_channels(b->flood, b->neighbours, mapping, &b->free_sites, err)
                   : vs_work_advance(mapping, 1, err));
    }
    VS_TRY(vs_work_run(vs_work_share(work, "pocket", has_channels ? 0.5 : 1), b->count,
                       block_pocket, b, err));
    for (size_t i = 0; i < b->count; i++) {
        for (size_t k = 0; k < b->of_pockets[i].count; k++) {
            vs_sphere sphere = {.radius = b->of_pockets[i].at[k].radius, .pocket = i};
            vs_reported_position(layout->reduced, b->of_pockets[i].at[k].centre, sphere.centre);
            if (!vs_list_push(spheres, sphere)) return vs_no_memory(err);
        }
    }
    return VS_OK;
}

vs_status vs_block_components(const vs_molecule_flood *flood, const vs_neighbour_list *neighbours,
                              vs_subgrid_pockets *subgrid, vs_work work, vs_spheres *spheres,
                              double *unblocked, vs_error *err) {
    blocking b = {
        .flood = flood, .neighbours = neighbours, .subgrid = subgrid, .unblocked = unblocked};
    vs_status status = block_all(&b, work, spheres, err);
    for (size_t i = 0; b.of_pockets && i < b.count; i++) free(b.of_pockets[i].at);
    free(b.of_pockets);
    free(b.pockets.at);
    free(b.free_sites.words);
    return status;
}

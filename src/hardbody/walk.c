#include "hardbody/walk.h"

#include <assert.h>

#include "math/random.h"

#define STEPS_IN_WALK 400
#define STEPS_IN_DRAG 100
#define STEPS_IN_ASCENT 12
#define STALLED 0.05 /* of a free step */
#define STALLS_IN_DRAG 3
#define STEPS_BETWEEN_VISITS 3
#define WALKS_IN_TASK 8
#define ATTEMPTS_IN_WINDOW 12
#define WALKS_FROM_WINDOW 4  /* of those attempts that fit */
#define STEPS_FROM_WINDOW 80 /* to each side */

vs_periodic_node vs_component_seen(const vs_molecule_flood *flood, const vs_walk *w,
                                   vs_periodic_node label) {
    vs_periodic_node place = flood->label_nodes[label.id];
    return (vs_periodic_node){
        place.id, int3_sub(int3_add(label.image, flood->label_nodes[w->from].image), place.image)};
}

/* Whether a link to the label would join another component, or give one a new cycle. */
static bool is_new_link(const vs_molecule_flood *flood, const vs_walk *w, vs_periodic_node label) {
    vs_periodic_node found = vs_component_seen(flood, w, label);
    vs_cycle_basis cycles = flood->components.at[found.id].cycles;
    for (int i = -1; i < w->link_count; i++) {
        vs_periodic_node known =
            vs_component_seen(flood, w, i < 0 ? (vs_periodic_node){.id = w->from} : w->links[i]);
        vs_cycle_basis more = cycles;
        if (known.id == found.id && !vs_add_cycle(&more, int3_sub(found.image, known.image)))
            return false;
    }
    return true;
}

/* Tries to reach the grid's configurations around the molecule. True if the walk can end, since it
 * has all the links that it can hold, or has reached a larger component. */
static bool link_to_grid(const vs_molecule_flood *flood, vs_local_planner *planner, vs_walk *w) {
    const vs_layout *layout = flood->layout;
    vs_configuration current = planner->configuration, snapped;
    uint32_t pose = vs_nearest_pose(layout->poses, &current, &snapped);
    vec3 at = vec_times(current.position, &layout->per_step);
    int3 first = {{floor_int(at.x), floor_int(at.y), floor_int(at.z)}};
    for (int corner = 0; corner < 8; corner++) {
        int3 point = int3_add(first, (int3){{corner & 1, corner >> 1 & 1, corner >> 2}});
        vs_periodic_node label;
        if (!vs_label_at(flood, point, pose, &label)) continue;
        label.image = int3_sub(label.image, w->origin);
        if (w->from != VS_NO_LABEL && !is_new_link(flood, w, label)) return false;
        vs_local_planner renumbered;
        renumbered.neighbours = planner->neighbours;
        renumbered.body = planner->body;
        vs_planner_place(&renumbered, &current);
        snapped.position = vec_times(int3_vec(point), &layout->step);
        if (!vs_planner_reaches(&renumbered, &snapped)) continue;
        if (w->from == VS_NO_LABEL) {
            w->from = label.id;
            w->origin = label.image;
            return false;
        }
        assert(w->link_count < VS_MAX_LINKS_IN_WALK);
        w->links[w->link_count++] = label;
        return w->link_count == VS_MAX_LINKS_IN_WALK ||
               (!w->window && flood->label_nodes[label.id].id < flood->label_nodes[w->from].id);
    }
    return false;
}

/* Successive walks start from different renumberings of the atoms. That joins components which are
 * the same but for a symmetry that the poses do not use. */
static vs_configuration starting_configuration(const vs_molecule_flood *flood, const vs_walk *w,
                                               uint64_t *random) {
    const vs_body *body = &flood->layout->poses->body;
    const vs_brick_label *label = &flood->labels[w->from];
    const vs_active_brick *active = &flood->active_bricks.at[label->active_brick];
    size_t r = label->first_row + vs_random_index(random, label->last_row - label->first_row + 1);
    const vs_patch_row *row = &flood->patches->rows[r];
    const vs_patch *patch = row->begin + vs_random_index(random, (size_t)(row->end - row->begin));
    if (patch == row->end || active->first_label + patch->label != w->from) patch = label->seed;
    vs_configuration configuration = vs_configuration_in(flood, label, patch);
    return vs_renumbered(body, &configuration, w->number % body->symmetry_count);
}

static bool visit(const vs_walks *s, vs_local_planner *planner, vs_walk *w) {
    if (!s->sites) return link_to_grid(s->flood, planner, w);
    for (size_t i = 0; i < planner->body->count; i++)
        vs_mark_sites(s->sites,
                      int3_nearest(vec_times(planner->atoms[i], &s->flood->layout->per_step)), 1);
    return false;
}

/* Drags an atom until it stalls, for at most so many steps. True if the walk can end. */
static bool drag(const vs_walks *s, vs_local_planner *planner, vs_walk *w, size_t atom,
                 vec3 direction, int most, int *step) {
    for (int end = *step + most, stalls = 0; *step < end && stalls < STALLS_IN_DRAG;) {
        stalls += vs_planner_drag(planner, atom, direction) < STALLED;
        if (++*step % STEPS_BETWEEN_VISITS == 0 && visit(s, planner, w)) return true;
    }
    return false;
}

/* A drag ends against the framework, but clear configurations lie away from it. */
static bool ascend(const vs_walks *s, vs_local_planner *planner, vs_walk *w, int *step) {
    for (int end = *step + STEPS_IN_ASCENT; *step < end && vs_planner_ascend(planner); ++*step)
        if (visit(s, planner, w)) return true;
    return false;
}

static bool wander(const vs_walks *s, vs_local_planner *planner, vs_walk *w, int step, int end,
                   uint64_t *random) {
    while (!ascend(s, planner, w, &step)) {
        if (step >= end) return false;
        size_t atom = vs_random_index(random, planner->body->count);
        if (drag(s, planner, w, atom, vs_random_direction(random),
                 VS_MIN(STEPS_IN_DRAG, end - step), &step))
            break;
    }
    return true;
}

/* The atom that is farthest in a direction. */
static size_t foremost(const vs_local_planner *planner, vec3 direction) {
    size_t best = 0;
    for (size_t i = 1; i < planner->body->count; i++)
        if (vec_dot(vec_sub(planner->atoms[i], planner->atoms[best]), direction) > 0) best = i;
    return best;
}

/* The molecule is pulled out to each side of the window, and wanders on from where that ends. */
static void walk_from_window(const vs_walks *s, vs_walk *w) {
    vs_local_planner start = {.neighbours = s->neighbours, .body = s->body};
    const int length = (int)((2 * s->body->max_radius + 1) / VS_PLANNER_STEP);
    const vs_walk blank = *w;
    for (uint32_t attempt = 0, walks = 0;
         attempt < ATTEMPTS_IN_WINDOW && walks < WALKS_FROM_WINDOW && !w->link_count; attempt++) {
        if (!vs_fit_in_window(s->guide, &start, w->window, s->guide->largest, attempt)) continue;
        uint64_t random = walks++;
        *w = blank;
        for (int side = -1; side <= 1; side += 2) {
            vs_local_planner planner = start;
            const vec3 direction = vec_scale(vs_normal_of(w->window), side);
            int step = 0;
            if (drag(s, &planner, w, foremost(&planner, direction), direction, length, &step) ||
                wander(s, &planner, w, step, STEPS_FROM_WINDOW, &random))
                return;
        }
    }
}

static void take_walk(const vs_walks *s, vs_walk *w) {
    uint64_t random = (uint64_t)w->from << 32 | w->number;
    vs_local_planner planner = {.neighbours = s->neighbours,
                                .body = &s->flood->layout->poses->body};
    vs_configuration start = starting_configuration(s->flood, w, &random);
    vs_planner_place(&planner, &start);
    wander(s, &planner, w, 0, STEPS_IN_WALK, &random);
}

static vs_status take_some(void *context, size_t task, vs_error *err) {
    (void)err;
    const vs_walks *s = context;
    size_t end = VS_MIN((task + 1) * WALKS_IN_TASK, s->list.count);
    for (size_t i = task * WALKS_IN_TASK; i < end; i++)
        (s->list.at[i].window ? walk_from_window : take_walk)(s, &s->list.at[i]);
    return VS_OK;
}

vs_status vs_take_walks(vs_walks *walks, vs_work work, vs_error *err) {
    return vs_work_run(work, vs_ceil_div(walks->list.count, WALKS_IN_TASK), take_some, walks, err);
}

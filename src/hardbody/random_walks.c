#include "hardbody/random_walks.h"

#include <assert.h>

#include "hardbody/local_planner.h"
#include "math/random.h"

#define STEPS_IN_WALK 400
#define STEPS_IN_DRAG 100
#define STEPS_IN_ASCENT 12
#define STALLED 0.05 /* of a free step */
#define STALLS_IN_DRAG 3
#define STEPS_BETWEEN_VISITS 3
#define MIN_WALKS 12
#define MAX_WALKS 4000
#define WALKS_PER_VOLUME 0.5 /* Å⁻³ of the bricks that a component has a part in */
#define MAX_LINKS_IN_WALK 4
#define MAX_MAPPING_WALKS 256
#define WALKS_IN_TASK 8

typedef struct {
    uint32_t from, number; /* the starting label and a count, which seed the walk */
    int link_count;
    vs_periodic_node links[MAX_LINKS_IN_WALK]; /* labels, and the cells that they were found in */
} walk;

typedef struct {
    const vs_molecule_flood *flood;
    const vs_neighbour_list *neighbours;
    uint32_t *walks_taken; /* by each component, filed under its first label */
    VS_LIST(walk) walks;
    vs_site_map *sites; /* if set, walks mark this and look for no other component */
} search;

/* A label's component, in the image that is seen from where the walk began. */
static vs_periodic_node in_component(const vs_molecule_flood *flood, const walk *w,
                                     vs_periodic_node label) {
    vs_periodic_node place = flood->label_nodes[label.id];
    return (vs_periodic_node){
        place.id, int3_sub(int3_add(label.image, flood->label_nodes[w->from].image), place.image)};
}

/* Whether a link to the label would join another component, or give one a new cycle. */
static bool is_new_link(const vs_molecule_flood *flood, const walk *w, vs_periodic_node label) {
    vs_periodic_node found = in_component(flood, w, label);
    vs_cycle_basis cycles = flood->components.at[found.id].cycles;
    for (int i = -1; i < w->link_count; i++) {
        vs_periodic_node known =
            in_component(flood, w, i < 0 ? (vs_periodic_node){.id = w->from} : w->links[i]);
        vs_cycle_basis more = cycles;
        if (known.id == found.id && !vs_add_cycle(&more, int3_sub(found.image, known.image)))
            return false;
    }
    return true;
}

/* Tries to reach the grid's configurations around the molecule. True if the walk can end, since it
 * has all the links that it can hold, or has reached a larger component. */
static bool link_to_grid(const vs_molecule_flood *flood, vs_local_planner *planner, walk *w) {
    const vs_layout *layout = flood->layout;
    vs_configuration current = planner->configuration, snapped;
    uint32_t pose = vs_nearest_pose(layout->poses, &current, &snapped);
    vec3 at = vec_times(current.position, &layout->per_step);
    int3 first = {{floor_int(at.x), floor_int(at.y), floor_int(at.z)}};
    for (int corner = 0; corner < 8; corner++) {
        int3 point = int3_add(first, (int3){{corner & 1, corner >> 1 & 1, corner >> 2}});
        vs_periodic_node label;
        if (!vs_label_at(flood, point, pose, &label)) continue;
        if (!is_new_link(flood, w, label)) return false;
        vs_local_planner renumbered = {.neighbours = planner->neighbours, .body = planner->body};
        vs_planner_place(&renumbered, &current);
        snapped.position = vec_times(int3_vec(point), &layout->step);
        if (!vs_planner_reaches(&renumbered, &snapped)) continue;
        assert(w->link_count < MAX_LINKS_IN_WALK);
        w->links[w->link_count++] = label;
        return w->link_count == MAX_LINKS_IN_WALK ||
               flood->label_nodes[label.id].id < flood->label_nodes[w->from].id;
    }
    return false;
}

/* Successive walks start from different renumberings of the atoms. That joins components which are
 * the same but for a symmetry that the poses do not use. */
static vs_configuration starting_configuration(const vs_molecule_flood *flood, const walk *w,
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

static bool visit(const search *s, vs_local_planner *planner, walk *w) {
    if (!s->sites) return link_to_grid(s->flood, planner, w);
    for (size_t i = 0; i < planner->body->count; i++)
        vs_mark_sites(s->sites,
                      int3_nearest(vec_times(planner->atoms[i], &s->flood->layout->per_step)), 1);
    return false;
}

static void take_walk(const search *s, walk *w) {
    uint64_t random = (uint64_t)w->from << 32 | w->number;
    vs_local_planner planner = {.neighbours = s->neighbours,
                                .body = &s->flood->layout->poses->body};
    vs_configuration start = starting_configuration(s->flood, w, &random);
    vs_planner_place(&planner, &start);
    for (int step = 0; step < STEPS_IN_WALK;) {
        /* A drag ends against the framework, but clear configurations lie away from it. */
        for (int end = step + STEPS_IN_ASCENT; step < end && vs_planner_ascend(&planner); step++)
            if (visit(s, &planner, w)) return;
        size_t atom = vs_random_index(&random, planner.body->count);
        vec3 direction = vs_random_direction(&random);
        for (int end = step + STEPS_IN_DRAG, stalls = 0; step < end && stalls < STALLS_IN_DRAG;) {
            stalls += vs_planner_drag(&planner, atom, direction) < STALLED;
            if (++step % STEPS_BETWEEN_VISITS == 0 && visit(s, &planner, w)) return;
        }
    }
}

static vs_status take_walks(void *context, size_t task, vs_error *err) {
    (void)err;
    const search *s = context;
    size_t end = VS_MIN((task + 1) * WALKS_IN_TASK, s->walks.count);
    for (size_t i = task * WALKS_IN_TASK; i < end; i++) take_walk(s, &s->walks.at[i]);
    return VS_OK;
}

static uint32_t walks_due(const vs_molecule_flood *flood, const vs_component *component) {
    uint32_t bricks = 1;
    for (size_t i = 1; i < component->label_count; i++)
        bricks += flood->labels[component->labels[i]].active_brick !=
                  flood->labels[component->labels[i - 1]].active_brick;
    double volume = 64 * fabs(mat_determinant(&flood->layout->step)) * bricks;
    return (uint32_t)fmin(MIN_WALKS + WALKS_PER_VOLUME * volume, MAX_WALKS);
}

static bool add_walks(search *s, const vs_component *component, uint32_t first, uint32_t end) {
    for (uint32_t number = first; number < end; number++) {
        uint64_t random = (uint64_t)number << 32 | *component->labels;
        size_t pick = vs_random_index(&random, component->label_count);
        if (!vs_list_push(&s->walks, (walk){.from = component->labels[pick], .number = number}))
            return false;
    }
    return true;
}

/* Each round has more walks from fewer components, since the first walk joins most slivers. */
static bool plan_walks(search *s, size_t index) {
    const vs_component *component = &s->flood->components.at[index];
    if (index == 0 && component->cycles.count == 3) return true;
    uint32_t taken = 0, due = walks_due(s->flood, component);
    for (size_t i = 0; i < component->label_count; i++)
        taken = VS_MAX(taken, s->walks_taken[component->labels[i]]);
    s->walks_taken[*component->labels] = VS_MIN(due, 3 * taken + 1);
    return add_walks(s, component, taken, s->walks_taken[*component->labels]);
}

static vs_status walk_in_rounds(search *s, vs_molecule_flood *flood, vs_work work, vs_error *err) {
    for (;; work.progress_weight *= 0.8) {
        s->walks.count = 0;
        for (size_t i = 0; i < s->flood->components.count; i++)
            if (!plan_walks(s, i)) return vs_no_memory(err);
        if (!s->walks.count) return vs_work_advance(work, 1, err);
        VS_TRY(vs_work_run(vs_work_share(work, work.name, 0.2),
                           vs_ceil_div(s->walks.count, WALKS_IN_TASK), take_walks, s, err));
        bool joined = false;
        for (const walk *w = s->walks.at; w < s->walks.at + s->walks.count; w++)
            for (int i = 0; i < w->link_count; i++, joined = true)
                vs_unite(&flood->sets, w->from, w->links[i].id, w->links[i].image);
        if (joined) VS_TRY(vs_gather_components(flood, err));
    }
}

vs_status vs_merge_by_random_walks(vs_molecule_flood *flood, const vs_neighbour_list *neighbours,
                                   vs_work work, vs_error *err) {
    search s = {flood, neighbours, .walks_taken = vs_new_array(uint32_t, flood->label_count)};
    vs_status status = s.walks_taken ? walk_in_rounds(&s, flood, work, err) : vs_no_memory(err);
    free(s.walks_taken);
    free(s.walks.at);
    return status;
}

vs_status vs_walk_channels(const vs_molecule_flood *flood, const vs_neighbour_list *neighbours,
                           vs_work work, vs_site_map *sites, vs_error *err) {
    search s = {flood, neighbours, .sites = sites};
    bool planned = true;
    for (size_t i = 0; i < flood->components.count && planned; i++) {
        const vs_component *component = &flood->components.at[i];
        uint32_t due = component->cycles.count ? walks_due(flood, component) : 0;
        planned = add_walks(&s, component, 0, VS_MIN(due, MAX_MAPPING_WALKS));
    }
    size_t tasks = vs_ceil_div(s.walks.count, WALKS_IN_TASK);
    vs_status status = planned ? vs_work_run(work, tasks, take_walks, &s, err) : vs_no_memory(err);
    free(s.walks.at);
    return status;
}

#include "hardbody/random_walks.h"

#include <assert.h>

#include "math/random.h"

#define STEPS_IN_WALK 400
#define STEPS_IN_DRAG 100
#define STEPS_IN_ASCENT 12
#define STALLED 0.05 /* of a free step */
#define STALLS_IN_DRAG 3
#define STEPS_BETWEEN_VISITS 3
#define MIN_WALKS 12
#define WALKS_FROM_WEDGE 4
#define ROUND_OF_WINDOWS 2
#define MAX_WALKS 4000
#define WALKS_PER_VOLUME 0.5 /* Å⁻³ of the bricks that a component has a part in */
#define MAX_LINKS_IN_WALK 4
#define MAX_MAPPING_WALKS 256
#define WALKS_IN_TASK 8
#define SMALLEST_WALKER 0.125 /* of the largest wedge; several such may make one pocket */
#define ATTEMPTS_IN_WINDOW 12
#define WALKS_FROM_WINDOW 4  /* of those attempts that fit */
#define STEPS_FROM_WINDOW 80 /* to each side */
#define NO_LABEL UINT32_MAX

typedef struct {
    uint32_t from, number; /* the starting label and a count, which seed the walk */
    /* A walk from a window has no label until it finds one, in the cell `origin`. */
    const vs_voronoi_edge *window;
    int3 origin;
    int link_count;
    vs_periodic_node links[MAX_LINKS_IN_WALK]; /* labels, and the cells that they were found in */
} walk;

typedef struct {
    const vs_molecule_flood *flood;
    const vs_neighbour_list *neighbours;
    const vs_sphere_guide *guide;
    const vs_body *body;
    vs_component_place *places;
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
        label.image = int3_sub(label.image, w->origin);
        if (w->from != NO_LABEL && !is_new_link(flood, w, label)) return false;
        vs_local_planner renumbered;
        renumbered.neighbours = planner->neighbours;
        renumbered.body = planner->body;
        vs_planner_place(&renumbered, &current);
        snapped.position = vec_times(int3_vec(point), &layout->step);
        if (!vs_planner_reaches(&renumbered, &snapped)) continue;
        if (w->from == NO_LABEL) {
            w->from = label.id;
            w->origin = label.image;
            return false;
        }
        assert(w->link_count < MAX_LINKS_IN_WALK);
        w->links[w->link_count++] = label;
        return w->link_count == MAX_LINKS_IN_WALK ||
               (!w->window && flood->label_nodes[label.id].id < flood->label_nodes[w->from].id);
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

/* Drags an atom until it stalls, for at most so many steps. True if the walk can end. */
static bool drag(const search *s, vs_local_planner *planner, walk *w, size_t atom, vec3 direction,
                 int most, int *step) {
    for (int end = *step + most, stalls = 0; *step < end && stalls < STALLS_IN_DRAG;) {
        stalls += vs_planner_drag(planner, atom, direction) < STALLED;
        if (++*step % STEPS_BETWEEN_VISITS == 0 && visit(s, planner, w)) return true;
    }
    return false;
}

/* A drag ends against the framework, but clear configurations lie away from it. */
static bool ascend(const search *s, vs_local_planner *planner, walk *w, int *step) {
    for (int end = *step + STEPS_IN_ASCENT; *step < end && vs_planner_ascend(planner); ++*step)
        if (visit(s, planner, w)) return true;
    return false;
}

static bool wander(const search *s, vs_local_planner *planner, walk *w, int step, int end,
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
static void walk_from_window(const search *s, walk *w) {
    vs_local_planner start = {.neighbours = s->neighbours, .body = s->body};
    const int length = (int)((2 * s->body->max_radius + 1) / VS_PLANNER_STEP);
    const walk blank = *w;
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

static void take_walk(const search *s, walk *w) {
    uint64_t random = (uint64_t)w->from << 32 | w->number;
    vs_local_planner planner = {.neighbours = s->neighbours,
                                .body = &s->flood->layout->poses->body};
    vs_configuration start = starting_configuration(s->flood, w, &random);
    vs_planner_place(&planner, &start);
    wander(s, &planner, w, 0, STEPS_IN_WALK, &random);
}

static vs_status take_walks(void *context, size_t task, vs_error *err) {
    (void)err;
    const search *s = context;
    size_t end = VS_MIN((task + 1) * WALKS_IN_TASK, s->walks.count);
    for (size_t i = task * WALKS_IN_TASK; i < end; i++)
        (s->walks.at[i].window ? walk_from_window : take_walk)(s, &s->walks.at[i]);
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

/* Whether a walk from a component might change the regions. The largest in its part of the sphere's
 * regions waits for the others to come to it, unless it could gain a dimension. The smallest matter
 * only as steps toward that. */
static bool is_in_doubt(const search *s, size_t index) {
    const vs_component_place *place = &s->places[index];
    const bool is_spanned =
        vs_spans_its_region(s->guide, &s->flood->components.at[place->leader], place);
    return !is_spanned || (place->leader != index && place->size > SMALLEST_WALKER);
}

/* Each round has more walks from fewer components, since the first walk joins most slivers. */
static bool plan_walks(search *s, size_t index) {
    const vs_component *component = &s->flood->components.at[index];
    if (!is_in_doubt(s, index)) return true;
    uint32_t taken = 0,
             due = s->places[index].size < 1 ? WALKS_FROM_WEDGE : walks_due(s->flood, component);
    for (size_t i = 0; i < component->label_count; i++)
        taken = VS_MAX(taken, s->walks_taken[component->labels[i]]);
    s->walks_taken[*component->labels] = VS_MAX(VS_MIN(due, 3 * taken + 1), taken);
    return add_walks(s, component, taken, s->walks_taken[*component->labels]);
}

static vs_status run_walks(search *s, vs_work work, vs_error *err) {
    return vs_work_run(work, vs_ceil_div(s->walks.count, WALKS_IN_TASK), take_walks, s, err);
}

/* Takes the walks, and joins what they link. */
static vs_status walk_and_join(search *s, vs_molecule_flood *flood, vs_work work, vs_error *err) {
    VS_TRY(run_walks(s, work, err));
    bool joined = false;
    for (const walk *w = s->walks.at; w < s->walks.at + s->walks.count; w++)
        for (int i = 0; i < w->link_count; i++, joined = true)
            vs_unite(&flood->sets, w->from, w->links[i].id, w->links[i].image);
    s->walks.count = 0;
    if (!joined) return VS_OK;
    VS_TRY(vs_gather_components(flood, err));
    free(s->places);
    return vs_place_components(s->guide, flood, &s->places, err);
}

/* Adds a walk from each window that is narrower than the molecule is long, in those of the sphere's
 * regions in which more than wedges are in doubt. */
static bool plan_window_walks(search *s) {
    const vs_regions *regions = &s->guide->exact.regions;
    const vs_voronoi_edges *edges = &regions->network->edges;
    bool *in_doubt = vs_new_array(bool, regions->list.count), done = in_doubt;
    for (size_t i = 0; i < s->flood->components.count && done; i++) {
        const vs_component_place *place = &s->places[i];
        if (is_in_doubt(s, i) && (place->size >= 1 || place->leader == i))
            in_doubt[place->regions.at[0]] = in_doubt[place->regions.at[1]] = true;
    }
    for (const vs_voronoi_edge *edge = edges->at;
         done && edge < edges->at + edges->count && edge->radius > regions->probe; edge++)
        if (vs_is_window(edge) && edge->radius < s->guide->enclosing &&
            in_doubt[regions->vertex_regions[edge->from].id])
            done = vs_list_push(&s->walks, (walk){.from = NO_LABEL, .window = edge});
    free(in_doubt);
    return done;
}

static vs_status walk_in_rounds(search *s, vs_molecule_flood *flood, vs_work work, vs_error *err) {
    VS_TRY(vs_place_components(s->guide, flood, &s->places, err));
    for (int round = 0;; round++, work.progress_weight *= 0.8) {
        /* By then the slivers have joined, and what is left in doubt is worth the windows. */
        if (round == ROUND_OF_WINDOWS && !plan_window_walks(s)) return vs_no_memory(err);
        for (size_t i = 0; i < s->flood->components.count && round != ROUND_OF_WINDOWS; i++)
            if (!plan_walks(s, i)) return vs_no_memory(err);
        if (!s->walks.count && round > ROUND_OF_WINDOWS) return vs_work_advance(work, 1, err);
        VS_TRY(walk_and_join(s, flood, vs_work_share(work, work.name, 0.2), err));
    }
}

vs_status vs_merge_by_random_walks(vs_molecule_flood *flood, const vs_neighbour_list *neighbours,
                                   const vs_sphere_guide *guide, vs_work work, vs_error *err) {
    search s = {flood, neighbours, guide, guide->body,
                .walks_taken = vs_new_array(uint32_t, flood->label_count)};
    vs_status status = s.walks_taken ? walk_in_rounds(&s, flood, work, err) : vs_no_memory(err);
    free(s.walks_taken);
    free(s.walks.at);
    free(s.places);
    return status;
}

/* Adds the windows that only a smaller sphere passes, where they lead somewhere new. */
static vs_status plan_new_windows(search *s, vs_error *err) {
    const vs_regions *regions = &s->guide->exact.regions;
    const vs_voronoi_edges *edges = &regions->network->edges;
    const double radius = s->body->sites[s->guide->largest].radius;
    vs_union_find sets;
    vs_status status = vs_union_find_init(&sets, regions->network->vertices.count, err);
    for (const vs_voronoi_edge *edge = edges->at;
         !status && edge < edges->at + edges->count && edge->radius > radius; edge++) {
        const bool is_new = edge->radius <= regions->probe && vs_is_window(edge) &&
                            vs_would_unite(&sets, edge->from, edge->to, edge->shift);
        if (is_new && !vs_list_push(&s->walks, (walk){.from = NO_LABEL, .window = edge}))
            status = vs_no_memory(err);
        vs_unite(&sets, edge->from, edge->to, edge->shift);
    }
    vs_union_find_free(&sets);
    return status;
}

static vs_status judge_links(const search *s, vs_openings_found *found, vs_error *err) {
    const vs_molecule_flood *flood = s->flood;
    vs_union_find sets;
    vs_status status = vs_union_find_init(&sets, flood->components.count, err);
    for (size_t i = 0; i < flood->components.count && !status; i++)
        sets.cycles[i] = flood->components.at[i].cycles;
    for (const walk *w = s->walks.at; !status && w < s->walks.at + s->walks.count; w++)
        for (int i = 0; i < w->link_count; i++) {
            const uint32_t from = flood->label_nodes[w->from].id;
            const vs_periodic_node to = in_component(flood, w, w->links[i]);
            const int before[2] = {sets.cycles[vs_find_root(&sets, from).id].count,
                                   sets.cycles[vs_find_root(&sets, to.id).id].count};
            const int after = sets.cycles[vs_unite(&sets, from, to.id, to.image)].count;
            found->channel |= after > VS_MAX(before[0], before[1]);
            found->pocket |= !before[0] != !before[1];
        }
    vs_union_find_free(&sets);
    return status;
}

vs_status vs_look_for_openings(const vs_molecule_flood *flood, const vs_neighbour_list *neighbours,
                               const vs_sphere_guide *guide, const vs_body *smaller, vs_work work,
                               vs_openings_found *found, vs_error *err) {
    search s = {flood, neighbours, guide, smaller, .sites = NULL};
    *found = (vs_openings_found){0};
    vs_status status = vs_place_components(guide, flood, &s.places, err);
    if (!status) status = plan_window_walks(&s) ? plan_new_windows(&s, err) : vs_no_memory(err);
    if (!status) status = run_walks(&s, work, err);
    if (!status) status = judge_links(&s, found, err);
    free(s.walks.at);
    free(s.places);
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
    vs_status status = planned ? run_walks(&s, work, err) : vs_no_memory(err);
    free(s.walks.at);
    return status;
}

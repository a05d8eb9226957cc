#include "hardbody/random_walks.h"

#include "math/random.h"

#define MIN_WALKS 12
#define WALKS_FROM_WEDGE 4
#define ROUND_OF_WINDOWS 2
#define MAX_WALKS 4000
#define WALKS_PER_VOLUME 0.5 /* Å⁻³ of the bricks that a component has a part in */
#define MAX_MAPPING_WALKS 256
#define SMALLEST_WALKER 0.125 /* of the largest wedge; several such may make one pocket */

static uint32_t walks_due(const vs_molecule_flood *flood, const vs_component *component) {
    uint32_t bricks = 1;
    for (size_t i = 1; i < component->label_count; i++)
        bricks += flood->labels[component->labels[i]].active_brick !=
                  flood->labels[component->labels[i - 1]].active_brick;
    double volume = 64 * fabs(mat_determinant(&flood->layout->step)) * bricks;
    return (uint32_t)fmin(MIN_WALKS + WALKS_PER_VOLUME * volume, MAX_WALKS);
}

static bool add_walks(vs_walks *s, const vs_component *component, uint32_t first, uint32_t end) {
    for (uint32_t number = first; number < end; number++) {
        uint64_t random = (uint64_t)number << 32 | *component->labels;
        size_t pick = vs_random_index(&random, component->label_count);
        if (!vs_list_push(&s->list, (vs_walk){.from = component->labels[pick], .number = number}))
            return false;
    }
    return true;
}

/* Whether a walk from a component might change the regions. The largest in its part of the sphere's
 * regions waits for the others to come to it, unless it could gain a dimension. The smallest matter
 * only as steps toward that. */
static bool is_in_doubt(const vs_walks *s, size_t index) {
    const vs_component_place *place = &s->guide->places[index];
    const bool is_spanned =
        vs_spans_its_region(s->guide, &s->flood->components.at[place->leader], place);
    return !is_spanned || (place->leader != index && place->size > SMALLEST_WALKER);
}

/* Each round has more walks from fewer components, since the first walk joins most slivers.
 * `walks_taken` has those of each component, filed under its first label. */
static bool plan_walks(vs_walks *s, size_t index, uint32_t *walks_taken) {
    const vs_component *component = &s->flood->components.at[index];
    if (!is_in_doubt(s, index)) return true;
    uint32_t taken = 0, due = s->guide->places[index].size < 1 ? WALKS_FROM_WEDGE
                                                               : walks_due(s->flood, component);
    for (size_t i = 0; i < component->label_count; i++)
        taken = VS_MAX(taken, walks_taken[component->labels[i]]);
    walks_taken[*component->labels] = VS_MAX(VS_MIN(due, 3 * taken + 1), taken);
    return add_walks(s, component, taken, walks_taken[*component->labels]);
}

/* Takes the walks, and joins what they link. */
static vs_status walk_and_join(vs_walks *s, vs_molecule_flood *flood, vs_sphere_guide *guide,
                               vs_work work, vs_error *err) {
    VS_TRY(vs_take_walks(s, work, err));
    bool joined = false;
    for (const vs_walk *w = s->list.at; w < s->list.at + s->list.count; w++)
        for (int i = 0; i < w->link_count; i++, joined = true)
            vs_unite(&flood->sets, w->from, w->links[i].id, w->links[i].image);
    s->list.count = 0;
    if (!joined) return VS_OK;
    VS_TRY(vs_gather_components(flood, err));
    return vs_place_components(guide, flood, err);
}

bool vs_plan_window_walks(vs_walks *s) {
    const vs_regions *regions = &s->guide->exact.regions;
    const vs_voronoi_edges *edges = &regions->network->edges;
    bool *in_doubt = vs_new_array(bool, regions->list.count), done = in_doubt;
    for (size_t i = 0; i < s->flood->components.count && done; i++) {
        const vs_component_place *place = &s->guide->places[i];
        if (is_in_doubt(s, i) && (place->size >= 1 || place->leader == i))
            in_doubt[place->regions.at[0]] = in_doubt[place->regions.at[1]] = true;
    }
    for (const vs_voronoi_edge *edge = edges->at;
         done && edge < edges->at + edges->count && edge->radius > regions->probe; edge++)
        if (vs_is_window(edge) && edge->radius < s->guide->enclosing &&
            in_doubt[regions->vertex_regions[edge->from].id])
            done = vs_list_push(&s->list, (vs_walk){.from = VS_NO_LABEL, .window = edge});
    free(in_doubt);
    return done;
}

static vs_status walk_in_rounds(vs_walks *s, vs_molecule_flood *flood, vs_sphere_guide *guide,
                                uint32_t *walks_taken, vs_work work, vs_error *err) {
    VS_TRY(vs_place_components(guide, flood, err));
    for (int round = 0;; round++, work.progress_weight *= 0.8) {
        /* By then the slivers have joined, and what is left in doubt is worth the windows. */
        if (round == ROUND_OF_WINDOWS && !vs_plan_window_walks(s)) return vs_no_memory(err);
        for (size_t i = 0; i < s->flood->components.count && round != ROUND_OF_WINDOWS; i++)
            if (!plan_walks(s, i, walks_taken)) return vs_no_memory(err);
        if (!s->list.count && round > ROUND_OF_WINDOWS) return vs_work_advance(work, 1, err);
        VS_TRY(walk_and_join(s, flood, guide, vs_work_share(work, work.name, 0.2), err));
    }
}

vs_status vs_merge_by_random_walks(vs_molecule_flood *flood, const vs_neighbour_list *neighbours,
                                   vs_sphere_guide *guide, vs_work work, vs_error *err) {
    vs_walks s = {flood, neighbours, guide, .body = guide->body};
    uint32_t *walks_taken = vs_new_array(uint32_t, flood->label_count);
    vs_status status =
        walks_taken ? walk_in_rounds(&s, flood, guide, walks_taken, work, err) : vs_no_memory(err);
    free(walks_taken);
    free(s.list.at);
    return status;
}

vs_status vs_walk_channels(const vs_molecule_flood *flood, const vs_neighbour_list *neighbours,
                           vs_work work, vs_site_map *sites, vs_error *err) {
    vs_walks s = {flood, neighbours, .sites = sites};
    bool planned = true;
    for (size_t i = 0; i < flood->components.count && planned; i++) {
        const vs_component *component = &flood->components.at[i];
        uint32_t due = component->cycles.count ? walks_due(flood, component) : 0;
        planned = add_walks(&s, component, 0, VS_MIN(due, MAX_MAPPING_WALKS));
    }
    vs_status status = planned ? vs_take_walks(&s, work, err) : vs_no_memory(err);
    free(s.list.at);
    return status;
}

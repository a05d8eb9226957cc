#include "diffusion/sites.h"

#include "landscape/borders.h"

/* A border with this many times the flux at which the network first percolates hinders nothing. */
#define WIDE_OPEN 1000.0
#define SPREAD_IN_BASIN 0.4 /* Å² along each axis; a basin is no larger than a tile */

/* Between two sets of basins, which are named by their roots. */
typedef struct {
    uint32_t from;
    vs_periodic_node to;
    double flux;
    vs_level level;
    uint32_t saddle;
} border;

typedef struct {
    vs_site_network *network;
    const vs_basin_graph *graph;
    vs_union_find channels, sets;
    double per_weight, rate; /* for a population; and crossings of one step in a unit of time */
    double *populations;     /* of the sets; 0 outside the channels */
    VS_LIST(border) borders;
    uint32_t *widest; /* each set's border, from 1 */
    uint32_t *sites;  /* each set's, from 1 */
} clustering;

static bool is_in_channel(clustering *c, uint32_t basin) {
    return c->channels.dimensions[vs_find_root(&c->channels, basin).id];
}

static double weight_of(const vs_basin *basin) {
    return (basin->open.weight + basin->closed.weight) * exp(-vs_kt_of(basin->level));
}

static int compare_images(int3 a, int3 b) {
    for (int k = 0; k < 3; k++)
        if (a.at[k] != b.at[k]) return a.at[k] < b.at[k] ? -1 : 1;
    return 0;
}

static int compare_ends(const border *a, const border *b) {
    if (a->from != b->from) return a->from < b->from ? -1 : 1;
    if (a->to.id != b->to.id) return a->to.id < b->to.id ? -1 : 1;
    return compare_images(a->to.image, b->to.image);
}

static int compare_levels(const void *first, const void *second) {
    const border *a = first, *b = second;
    if (a->level != b->level) return a->level < b->level ? -1 : 1;
    return VS_COMPARE(a->saddle, b->saddle);
}

static int compare_borders(const void *a, const void *b) {
    const int order = compare_ends(a, b);
    return order ? order : compare_levels(a, b);
}

static int compare_fluxes(const void *first, const void *second) {
    const border *a = first, *b = second;
    return a->flux != b->flux ? (a->flux > b->flux ? -1 : 1) : compare_levels(a, b);
}

/* Names the border by the present roots, in one of its two directions. False if it is within a
 * set. */
static bool rename_ends(clustering *c, border *b) {
    const vs_periodic_node from = vs_find_root(&c->sets, b->from),
                           to = vs_find_root(&c->sets, b->to.id);
    const int3 none = {{0}}, image = int3_sub(int3_add(b->to.image, from.image), to.image);
    const int order = from.id != to.id ? (from.id < to.id ? 1 : -1) : compare_images(image, none);
    b->from = order > 0 ? from.id : to.id;
    b->to = order > 0 ? (vs_periodic_node){to.id, image}
                      : (vs_periodic_node){from.id, int3_sub(none, image)};
    return order;
}

static border border_of(const clustering *c, uint32_t index) {
    const vs_saddle *saddle = &c->graph->saddles.at[index];
    return (border){saddle->ends[0],
                    {saddle->ends[1], vs_edge_image(c->graph, 2 * index)},
                    c->rate * c->per_weight * saddle->flux * exp(-vs_kt_of(saddle->level)),
                    saddle->level,
                    index};
}

static void add_up_borders(clustering *c) {
    size_t kept = 0;
    for (size_t i = 0; i < c->borders.count; i++)
        if (rename_ends(c, &c->borders.at[i])) c->borders.at[kept++] = c->borders.at[i];
    c->borders.count = kept;
    vs_list_sort(&c->borders, compare_borders);
    kept = 0;
    for (size_t i = 0; i < c->borders.count; i++)
        if (kept && !compare_ends(&c->borders.at[kept - 1], &c->borders.at[i]))
            c->borders.at[kept - 1].flux += c->borders.at[i].flux;
        else
            c->borders.at[kept++] = c->borders.at[i];
    c->borders.count = kept;
}

/* Each set may join the one behind its widest border, unless it has grown in this round. That never
 * joins a set to its own image. Returns whether any did. */
static bool join_round(clustering *c, double quick, double wide) {
    add_up_borders(c);
    const border *all = c->borders.at;
    for (size_t i = 0; i < c->borders.count; i++)
        c->widest[all[i].from] = c->widest[all[i].to.id] = 0;
    for (uint32_t i = 0; i < 2 * c->borders.count; i++) {
        uint32_t *widest = &c->widest[i % 2 ? all[i / 2].from : all[i / 2].to.id];
        if (all[i / 2].from != all[i / 2].to.id &&
            (!*widest || all[i / 2].flux > all[*widest - 1].flux))
            *widest = i / 2 + 1;
    }
    bool any = false;
    for (uint32_t i = 0; i < 2 * c->borders.count; i++) {
        const border *b = &all[i / 2];
        const uint32_t own = i % 2 ? b->from : b->to.id;
        if (c->widest[own] != i / 2 + 1 ||
            (c->populations[own] > quick * b->flux && b->flux < wide))
            continue;
        const uint32_t other = vs_find_root(&c->sets, i % 2 ? b->to.id : b->from).id;
        const double population = c->populations[own] + c->populations[other];
        c->populations[vs_unite(&c->sets, b->from, b->to.id, b->to.image)] = population;
        c->widest[own] = c->widest[other] = 0;
        any = true;
    }
    return any;
}

static vs_status find_percolating_flux(clustering *c, double *flux, vs_error *err) {
    vs_union_find sets;
    const vs_status status = vs_union_find_init(&sets, c->graph->basins.count, err);
    vs_list_sort(&c->borders, compare_fluxes);
    *flux = INFINITY;
    for (size_t i = 0; !status && i < c->borders.count && isinf(*flux); i++) {
        const border *b = &c->borders.at[i];
        if (sets.dimensions[vs_unite(&sets, b->from, b->to.id, b->to.image)]) *flux = b->flux;
    }
    vs_union_find_free(&sets);
    return status;
}

static vs_status join_basins(clustering *c, double quick, vs_error *err) {
    const vs_basin_graph *graph = c->graph;
    double weight = 0, percolating;
    for (uint32_t i = 0; i < graph->basins.count; i++)
        if (is_in_channel(c, i)) weight += c->populations[i] = weight_of(&graph->basins.at[i]);
    c->per_weight = 1 / weight;
    for (uint32_t i = 0; i < graph->basins.count; i++) c->populations[i] *= c->per_weight;
    for (uint32_t i = 0; i < graph->saddles.count; i++) {
        const vs_saddle *s = &graph->saddles.at[i];
        if (s->level < graph->land->grid.threshold && is_in_channel(c, s->ends[0]) &&
            is_in_channel(c, s->ends[1]) && !vs_list_push(&c->borders, border_of(c, i)))
            return vs_no_memory(err);
    }
    while (join_round(c, quick, INFINITY)) continue;
    VS_TRY(find_percolating_flux(c, &percolating, err));
    while (join_round(c, quick, WIDE_OPEN * percolating)) continue;
    return VS_OK;
}

/* A guest in a tight window may be nearest to a configuration that the grid has closed. So each
 * closed basin goes to the site, or the pocket, that it reaches lowest. */
static bool adopt_closed_basins(clustering *c) {
    const vs_basin_graph *graph = c->graph;
    bool *is_taken = vs_new_array(bool, graph->basins.count);
    c->borders.count = 0;
    if (!is_taken || !vs_list_reserve(&c->borders, graph->links.count)) {
        free(is_taken);
        return false;
    }
    for (uint32_t i = 0; i < graph->basins.count; i++)
        is_taken[i] =
            is_in_channel(c, i) || graph->basins.at[i].level < graph->land->grid.threshold;
    for (size_t i = 0; i < graph->links.count; i++) {
        const uint32_t *ends = graph->links.at[i].ends;
        if (!is_taken[ends[0]] || !is_taken[ends[1]])
            c->borders.at[c->borders.count++] = border_of(c, graph->links.at[i].saddle);
    }
    vs_list_sort(&c->borders, compare_levels);
    for (size_t i = 0; i < c->borders.count; i++) {
        border *b = &c->borders.at[i];
        rename_ends(c, b);
        if (b->from == b->to.id || (is_taken[b->from] && is_taken[b->to.id])) continue;
        const bool either = is_taken[b->from] || is_taken[b->to.id];
        is_taken[vs_unite(&c->sets, b->from, b->to.id, b->to.image)] = either;
    }
    free(is_taken);
    return true;
}

static vec3 position_in_site(const vs_site_network *n, uint32_t basin) {
    const vs_landscape *land = n->graph->land;
    return vec_sub(vs_config_position(land, n->graph->basins.at[basin].minimum),
                   vs_translation(land->layout.reduced, n->of_basins[basin].image));
}

static bool list_sites(clustering *c) {
    vs_site_network *n = c->network;
    const uint32_t basins = (uint32_t)c->graph->basins.count;
    vs_cycle_basis cycles = {0};
    for (uint32_t i = 0; i < basins; i++) {
        const uint32_t root = vs_find_root(&c->sets, i).id,
                       channel = vs_find_root(&c->channels, i).id;
        if (!is_in_channel(c, i) || c->sites[root]) continue;
        if (!vs_list_push(&n->sites, (vs_adsorption_site){.channel = channel})) return false;
        c->sites[root] = (uint32_t)n->sites.count;
        vs_add_cycles(&cycles, &c->channels.cycles[channel]);
    }
    n->span = vs_span_of_cycles(c->graph->land->layout.reduced, &cycles);
    n->dimensions = cycles.count;
    for (uint32_t i = 0; i < basins; i++) {
        const vs_periodic_node root = vs_find_root(&c->sets, i);
        n->of_basins[i] =
            (vs_periodic_node){c->sites[root.id] - 1, int3_sub((int3){{0}}, root.image)};
        c->populations[i] =
            is_in_channel(c, i) ? c->per_weight * weight_of(&c->graph->basins.at[i]) : 0;
        if (c->populations[i] == 0) continue;
        vs_adsorption_site *site = &n->sites.at[n->of_basins[i].id];
        site->population += c->populations[i];
        site->position = vec_step(site->position, vec_sub(position_in_site(n, i), site->position),
                                  c->populations[i] / site->population);
    }
    return true;
}

/* A window is open if its lowest saddle is. */
static bool list_windows(clustering *c) {
    vs_site_network *n = c->network;
    const vs_basin_graph *graph = c->graph;
    c->borders.count = 0;
    for (uint32_t i = 0; i < graph->saddles.count; i++) {
        const uint32_t *ends = graph->saddles.at[i].ends;
        if (n->of_basins[ends[0]].id == VS_NO_SITE || n->of_basins[ends[1]].id == VS_NO_SITE)
            continue;
        border b = border_of(c, i);
        if (rename_ends(c, &b) && !vs_list_push(&c->borders, b)) return false;
    }
    vs_list_sort(&c->borders, compare_borders);
    for (size_t first = 0, end = 0; first < c->borders.count; first = end) {
        const border *lowest = &c->borders.at[first];
        while (end < c->borders.count && !compare_ends(lowest, &c->borders.at[end])) end++;
        if (lowest->level >= graph->land->grid.threshold) continue;
        const vs_periodic_node from = {.id = c->sites[lowest->from] - 1},
                               to = {c->sites[lowest->to.id] - 1, lowest->to.image};
        vs_hop hop = {from.id, to.id, vs_vector_between(n, from, to), 0};
        if (!vs_list_push(&n->windows, (vs_site_window){to.image, n->saddles.count, end - first}))
            return false;
        for (size_t i = first; i < end; i++) {
            hop.flux += c->borders.at[i].flux;
            if (!vs_list_push(&n->saddles, c->borders.at[i].saddle)) return false;
        }
        if (!vs_list_push(&n->hops, hop)) return false;
    }
    return true;
}

/* Each channel's harmonic positions may be moved as a whole, so offsets count from their mean. */
static bool measure_rattling(const clustering *c) {
    vs_site_network *n = c->network;
    struct channel {
        vec3 offsets;
        double population;
    } *channels = vs_new_array(struct channel, c->graph->basins.count);
    if (!channels) return false;
    mat_add_scaled(&n->rattling, &VS_IDENTITY, SPREAD_IN_BASIN);
    for (uint32_t i = 0; i < c->graph->basins.count; i++) {
        if (c->populations[i] == 0) continue;
        const vs_adsorption_site *site = &n->sites.at[n->of_basins[i].id];
        const vec3 offset =
            vec_sub(position_in_site(n, i), vec_add(site->position, n->moves[n->of_basins[i].id]));
        struct channel *channel = &channels[site->channel];
        mat_add_square(&n->rattling, offset, c->populations[i]);
        channel->offsets = vec_step(channel->offsets, offset, c->populations[i]);
        channel->population += c->populations[i];
    }
    for (size_t i = 0; i < c->graph->basins.count; i++)
        if (channels[i].population > 0)
            mat_add_square(&n->rattling, channels[i].offsets, -1 / channels[i].population);
    free(channels);
    return true;
}

static vs_status build(clustering *c, double quick, vs_error *err) {
    vs_site_network *n = c->network;
    if (!c->populations || !c->widest || !c->sites || !n->of_basins) return vs_no_memory(err);
    VS_TRY(vs_join_basins_under(c->graph, c->graph->land->grid.threshold, &c->channels, err));
    VS_TRY(vs_union_find_init(&c->sets, c->graph->basins.count, err));
    VS_TRY(join_basins(c, quick, err));
    if (!adopt_closed_basins(c) || !list_sites(c) || !list_windows(c) ||
        !(n->moves = vs_new_array(vec3, n->sites.count)))
        return vs_no_memory(err);
    VS_TRY(vs_solve_hops(n->hops.at, n->hops.count, n->sites.count, n->moves, err));
    const mat3 tensor = vs_tensor_of_hops(n->hops.at, n->hops.count, n->moves);
    n->tensor = mat_transformed(&tensor, &n->span);
    return measure_rattling(c) ? VS_OK : vs_no_memory(err);
}

vs_status vs_site_network_init(vs_site_network *n, const vs_basin_graph *graph, double speed,
                               double quick, vs_error *err) {
    const size_t basins = graph->basins.count;
    *n = (vs_site_network){.graph = graph, .of_basins = vs_new_array(vs_periodic_node, basins)};
    clustering c = {.network = n,
                    .graph = graph,
                    .rate = speed / cbrt(fabs(mat_determinant(&graph->land->layout.step))),
                    .populations = vs_new_array(double, basins),
                    .widest = vs_new_array(uint32_t, basins),
                    .sites = vs_new_array(uint32_t, basins)};
    const vs_status status = build(&c, quick, err);
    vs_union_find_free(&c.channels);
    vs_union_find_free(&c.sets);
    free(c.populations);
    free(c.borders.at);
    free(c.widest);
    free(c.sites);
    return status;
}

void vs_site_network_free(vs_site_network *n) {
    free(n->sites.at);
    free(n->windows.at);
    free(n->hops.at);
    free(n->saddles.at);
    free(n->of_basins);
    free(n->moves);
}

mat3 vs_span_of_cycles(const vs_reduced_cell *reduced, const vs_cycle_basis *cycles) {
    mat3 span = {0};
    for (int k = 0; k < cycles->count; k++) {
        const vec3 along = vs_translation(reduced, cycles->at[k]);
        mat_add_square(&span, vec_unit(vec_sub(along, vec_times(along, &span))), 1);
    }
    return span;
}

vs_periodic_node vs_site_of(const vs_site_network *n, vs_configuration at) {
    const vs_landscape *land = n->graph->land;
    int3 point = int3_nearest(vec_times(at.position, &land->layout.per_step));
    const int3 cell = vs_wrap_point(land->layout.shape, &point);
    vs_configuration snapped;
    vs_grid_config config =
        vs_config_at(land, point, vs_nearest_pose(land->layout.poses, &at, &snapped));
    vs_level level = vs_level_at(land, point, config.pose);
    for (;;) {
        const vs_grid_config next = vs_step_down(land, config, &level);
        if (vs_number_of_config(next) == vs_number_of_config(config)) break;
        config = next;
    }
    vs_periodic_node site = n->of_basins[vs_basin_at(n->graph, config)];
    site.image = int3_add(site.image, cell);
    return site;
}

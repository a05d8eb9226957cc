/* Sites are taken out one at a time, those with the fewest neighbours first, and their hops become
 * hops between those neighbours. No flux is ever subtracted from another, so the slowest hops keep
 * their digits beside the fastest (Grassmann, Taksar and Heyman 1985). */
#include "diffusion/master_equation.h"

#include "base/heap.h"

typedef VS_LIST(vs_hop) hop_list;

typedef struct {
    hop_list *of_sites; /* one to each neighbour; a site that is taken out keeps its last */
    size_t *places;     /* of each neighbour in one site's list, from 1 */
    bool *is_out;
    VS_LIST(uint32_t) order;
    vs_heap by_degree;
} elimination;

static void index_hops(elimination *e, const hop_list *list, bool is_wanted) {
    for (size_t i = 0; i < list->count; i++) e->places[list->at[i].to] = is_wanted ? i + 1 : 0;
}

/* Two hops to one neighbour act as one, with their mean vector. The list is indexed. */
static bool add_hop(elimination *e, hop_list *list, vs_hop hop) {
    if (!(hop.flux > 0)) return true;
    if (!e->places[hop.to]) return (e->places[hop.to] = vs_list_push(list, hop) ? list->count : 0);
    vs_hop *old = &list->at[e->places[hop.to] - 1];
    old->flux += hop.flux;
    old->vector = vec_step(old->vector, vec_sub(hop.vector, old->vector), hop.flux / old->flux);
    return true;
}

static bool list_hops(elimination *e, const vs_hop *hops, size_t count, size_t sites) {
    for (const vs_hop *h = hops; h < hops + count; h++)
        if (h->from != h->to &&
            !(vs_list_push(&e->of_sites[h->from], *h) &&
              vs_list_push(&e->of_sites[h->to],
                           (vs_hop){h->to, h->from, vec_scale(h->vector, -1), h->flux})))
            return false;
    for (uint32_t site = 0; site < sites; site++) {
        hop_list *list = &e->of_sites[site];
        const size_t given = list->count;
        list->count = 0;
        for (size_t i = 0; i < given; i++)
            if (!add_hop(e, list, list->at[i])) return false;
        index_hops(e, list, false);
        if (!vs_heap_push(&e->by_degree, (float)list->count, site)) return false;
    }
    return true;
}

static double flux_out(const hop_list *list) {
    double sum = 0;
    for (size_t i = 0; i < list->count; i++) sum += list->at[i].flux;
    return sum;
}

static bool take_out(elimination *e, uint32_t site) {
    const hop_list *own = &e->of_sites[site];
    const double all = flux_out(own);
    for (const vs_hop *a = own->at; own->count && a < own->at + own->count; a++) {
        hop_list *list = &e->of_sites[a->to];
        for (size_t i = 0; i < list->count; i++)
            if (list->at[i].to == site) list->at[i] = list->at[--list->count];
        index_hops(e, list, true);
        for (const vs_hop *b = own->at; b < own->at + own->count; b++)
            if (b != a && !add_hop(e, list,
                                   (vs_hop){a->to, b->to, vec_sub(b->vector, a->vector),
                                            a->flux * b->flux / all}))
                return false;
        index_hops(e, list, false);
        if (!vs_heap_push(&e->by_degree, (float)list->count, a->to)) return false;
    }
    e->is_out[site] = true;
    return vs_list_push(&e->order, site);
}

static bool solve(elimination *e, vec3 *moves) {
    while (e->by_degree.count) {
        const vs_queued next = vs_heap_pop(&e->by_degree);
        if (!e->is_out[next.item] && next.key == (float)e->of_sites[next.item].count &&
            !take_out(e, next.item))
            return false;
    }
    for (size_t n = e->order.count; n-- > 0;) {
        const hop_list *own = &e->of_sites[e->order.at[n]];
        const double all = flux_out(own);
        vec3 move = vec(0, 0, 0);
        for (size_t i = 0; i < own->count; i++)
            move = vec_step(move, vec_add(own->at[i].vector, moves[own->at[i].to]),
                            own->at[i].flux / all);
        moves[e->order.at[n]] = move;
    }
    return true;
}

vs_status vs_solve_hops(const vs_hop *hops, size_t count, size_t sites, vec3 *moves,
                        vs_error *err) {
    elimination e = {.of_sites = vs_new_array(hop_list, sites),
                     .places = vs_new_array(size_t, sites),
                     .is_out = vs_new_array(bool, sites)};
    const bool done =
        e.of_sites && e.places && e.is_out && list_hops(&e, hops, count, sites) && solve(&e, moves);
    for (size_t i = 0; e.of_sites && i < sites; i++) free(e.of_sites[i].at);
    free(e.of_sites);
    free(e.places);
    free(e.is_out);
    free(e.order.at);
    free(e.by_degree.at);
    return done ? VS_OK : vs_no_memory(err);
}

mat3 vs_tensor_of_hops(const vs_hop *hops, size_t count, const vec3 *moves) {
    mat3 tensor = {0};
    for (size_t i = 0; i < count; i++)
        mat_add_square(&tensor, vs_harmonic_vector(&hops[i], moves), hops[i].flux);
    return tensor;
}

#include "route/shortest.h"

#include "route/fast_marching.h"
#include "route/off_grid_edges.h"

/* Times on the grid are too long by some per cent, and more so in some directions. So a path whose
 * time is within this factor of the quickest, plus this many Å, may still prove the shortest. */
#define GRID_ERROR_FACTOR 1.1
#define GRID_ERROR_LENGTH 1.0
#define ROUGH_SEGMENT 0.5 /* Å; for comparing paths */
#define FINE_SEGMENT 0.125
#define PATHS_APART 1.5 /* Å; paths that are nearer are taken to shorten to the same one */
#define STRAIGHT_TRIES 1000
#define EQUALLY_LONG 1e-4
#define SHARE_OF_EDGES 0.2
#define FIRST_HALF_WIDTH 1.0 /* Å, of the corridors of the first round */
/* Once there is a route, the search for a shorter one ends when it has reached so many nodes. */
#define VISITS_OF_EACH_NODE 6.0
#define LEAST_VISITS 2e6

typedef struct {
    vs_march march;
    vs_obstacles obstacles;
    int axis;                               /* -1 between two ends */
    VS_LIST(vs_front_collision) collisions; /* this march's quickest on each path */
    double quickest;                        /* of all marches */
    vs_crossings crossings, left;           /* the sources, and those left to try in this round */
    double visits_left;
    vs_line trial, *best;
    double best_length;
} search;

static double latest_candidate(const search *s) {
    return GRID_ERROR_FACTOR * s->quickest + GRID_ERROR_LENGTH;
}

/* Loops with one lattice step count as one path, since other sources try their variants. Between
 * two ends there are no other sources, so each place where the fronts collide counts. */
static bool is_same_path(const search *s, const vs_front_collision *a,
                         const vs_front_collision *b) {
    if (!vs_is_no_shift(int3_sub(a->second.image, b->second.image))) return false;
    const vs_march *march = &s->march;
    return s->axis >= 0 ||
           vec_distance(vs_image_position(march->grid, vs_reached_image(march, a->first)),
                        vs_image_position(march->grid, vs_reached_image(march, b->first))) <
               fmax(PATHS_APART, s->quickest / 20);
}

/* Keeps a collision that makes a route, turned so that it leads forward. */
static bool note_collision(void *context, const vs_front_collision *seen) {
    search *s = context;
    const vs_arrival *arrivals = s->march.arrivals;
    int ahead = s->axis >= 0 ? seen->second.image.at[s->axis]
                             : arrivals[seen->second.id].front - arrivals[seen->first].front;
    if (!ahead) return true;
    vs_front_collision collision = *seen;
    if (ahead < 0) {
        collision.first = seen->second.id;
        collision.second =
            (vs_periodic_node){seen->first, int3_sub((int3){{0}}, seen->second.image)};
    }
    s->quickest = fmin(s->quickest, collision.time);
    s->march.horizon = (float)(latest_candidate(s) / 2);
    for (size_t i = 0; i < s->collisions.count; i++) {
        vs_front_collision *earlier = &s->collisions.at[i];
        if (!is_same_path(s, earlier, &collision)) continue;
        if (collision.time < earlier->time) *earlier = collision;
        return true;
    }
    return vs_list_push(&s->collisions, collision);
}

/* Marches from the sources, and keeps the shortest of the paths found if it beats the best. */
static vs_status march_and_compare(search *s, vs_work work, vs_error *err) {
    s->collisions.count = 0;
    VS_TRY(vs_march_run(&s->march, work, err));
    for (size_t i = 0; i < s->collisions.count; i++) {
        if (s->collisions.at[i].time > latest_candidate(s)) continue;
        if (!vs_backtrace(&s->march, &s->collisions.at[i], &s->trial)) return vs_no_memory(err);
        s->trial.closed = s->axis >= 0;
        VS_TRY(vs_shorten_path(&s->trial, &s->obstacles, ROUGH_SEGMENT, err));
        double length = vs_line_length(&s->trial);
        if (length > s->best_length * (1 - EQUALLY_LONG)) continue;
        vs_line beaten = *s->best;
        *s->best = s->trial;
        s->trial = beaten;
        s->best_length = length;
    }
    return VS_OK;
}

/* The shortest lattice translation that leads ahead along the axis. A cell edge wins a tie. */
static vec3 least_period(const vs_reduced_cell *reduced, int axis) {
    vec3 least = vec(INFINITY, 0, 0);
    for (int i = 0; i < 27; i++) {
        int3 sum = {{i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1}};
        vec3 period = vec_times(int3_vec(sum), &reduced->lattice);
        double gain = vec_length(least) - vec_length(period);
        bool is_cell_edge = vec_square(int3_vec(vs_shift_of(reduced, period))) == 1;
        if (vs_shift_of(reduced, period).at[axis] > 0 && gain > (is_cell_edge ? -VS_TIE : VS_TIE))
            least = period;
    }
    return least;
}

/* No route is shorter than a straight one, and wide channels are the slowest to march through. */
static vs_status try_straight(search *s, const vs_crossings *all, vec3 period, vs_error *err) {
    bool free = false;
    for (size_t i = 0; i < VS_MIN(all->count, STRAIGHT_TRIES) && !free; i++) {
        vec3 start = vs_node_position(s->march.grid, all->at[i].node);
        VS_TRY(vs_in_sight(&s->obstacles, start, vec_add(start, period), &free, err));
        if (free &&
            !(vs_list_push(s->best, start) && vs_list_push(s->best, vec_add(start, period))))
            return vs_no_memory(err);
    }
    s->best->closed = free;
    if (free) s->best_length = vec_length(period);
    return VS_OK;
}

/* Drops the crossings that the last march has settled within a time. */
static void drop_reached(const search *s, vs_crossings *list, double time) {
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const vs_arrival *arrival = &s->march.arrivals[list->at[i].node];
        if (arrival->state != VS_SETTLED || arrival->time > time) list->at[kept++] = list->at[i];
    }
    list->count = kept;
}

static vs_status march_from_ends(search *s, const uint32_t ends[2], vs_work work, vs_error *err) {
    for (int i = 0; i < 2; i++) VS_TRY(vs_march_from(&s->march, ends[i], i, err));
    return march_and_compare(s, work, err);
}

static bool is_over(const search *s, double unbeatable) {
    return s->best_length <= unbeatable * (1 + EQUALLY_LONG) || s->visits_left < 0;
}

/* Looks for loops up to a length. A crossing needs no march of its own if it is near a source, or
 * if a march has been all through its region and found no loop. */
static vs_status march_in_corridors(search *s, double unbeatable, double bound, vs_work work,
                                    vs_error *err) {
    vs_march *march = &s->march;
    const double slack = PATHS_APART + vs_longest_diagonal(&march->grid->steps);
    s->left.count = 0;
    if (!vs_list_extend(&s->left, &s->crossings)) return vs_no_memory(err);
    for (const double all = (double)s->left.count; s->left.count && !is_over(s, unbeatable);) {
        const size_t before = s->left.count;
        vs_corridor corridor = vs_corridor_for(&s->obstacles.framework->reduced, s->axis,
                                               fmin(bound, s->best_length), slack);
        corridor.source = vs_node_position(march->grid, s->left.at->node);
        vs_march_forget(march);
        VS_TRY(vs_march_from(march, s->left.at->node, 0, err));
        march->corridor = &corridor;
        const vs_status status = march_and_compare(s, work, err);
        march->corridor = NULL;
        VS_TRY(status);
        const bool no_loop =
            !s->collisions.count && !march->front.count && !march->has_left_corridor;
        drop_reached(s, &s->left, no_loop ? INFINITY : PATHS_APART);
        if (no_loop) drop_reached(s, &s->crossings, INFINITY);
        if (s->best->count) s->visits_left -= (double)march->reached.count;
        VS_TRY(vs_work_advance(work, (double)(before - s->left.count) / all, err));
    }
    return VS_OK;
}

/* Each round allows longer loops in wider corridors, until the best is within what it allowed. */
static vs_status march_from_crossings(search *s, const vs_clearance *field, vs_work work,
                                      vs_error *err) {
    const vs_marching_grid *grid = s->march.grid;
    const vs_reduced_cell *reduced = &field->framework->reduced;
    VS_TRY(vs_find_crossings(grid, field, s->axis, &s->crossings, err));
    const vec3 period = least_period(reduced, s->axis);
    VS_TRY(try_straight(s, &s->crossings, period, err));
    s->visits_left = LEAST_VISITS;
    for (int layer = 0; layer < grid->shape[2]; layer++)
        s->visits_left += VISITS_OF_EACH_NODE * grid->open_in_layer[layer];
    double unbeatable = vec_length(period);
    for (int round = 0; !is_over(s, unbeatable); round++) {
        double bound = hypot(vec_length(period), ldexp(2 * FIRST_HALF_WIDTH, round));
        if (!vs_corridor_for(reduced, s->axis, bound, 0).count) bound = INFINITY;
        work.progress_weight /= 2;
        VS_TRY(march_in_corridors(s, unbeatable, bound, work, err));
        unbeatable = bound;
    }
    return vs_work_advance(work, 1, err);
}

vs_status vs_shortest_route(vs_marching_grid *grid, const vs_clearance *field, double probe,
                            int axis, const vec3 *ends, vs_work work, vs_line *line,
                            bool *is_cut_short, vs_error *err) {
    uint32_t nodes[2];
    VS_TRY(vs_build_off_grid_edges(grid, field, probe, ends, axis < 0 ? 2 : 0, nodes,
                                   vs_work_share(work, "off_grid_edges", SHARE_OF_EDGES), err));
    search s = {.obstacles = {.framework = field->framework, .probe = probe},
                .axis = axis,
                .quickest = INFINITY,
                .best = line,
                .best_length = INFINITY};
    vs_status status = vs_march_init(&s.march, grid, err);
    s.march.on_collision = note_collision;
    s.march.context = &s;
    work = vs_work_share(work, "fronts", 1 - SHARE_OF_EDGES);
    if (!status)
        status = axis < 0 ? march_from_ends(&s, nodes, work, err)
                          : march_from_crossings(&s, field, work, err);
    if (!status && line->count) status = vs_shorten_path(line, &s.obstacles, FINE_SEGMENT, err);
    *is_cut_short = s.visits_left < 0;
    vs_march_free(&s.march);
    vs_obstacles_free(&s.obstacles);
    free(s.collisions.at);
    free(s.crossings.at);
    free(s.left.at);
    free(s.trial.at);
    return status;
}

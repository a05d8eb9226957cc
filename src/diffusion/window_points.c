/* A search spreads along the border from each of the window's saddles, the lowest configurations
 * first. Where it stops, the next points are taken too, since the grid may put a configuration far
 * above the lowest that are nearest to it. */
#include "diffusion/window_points.h"

#include "adsorption/patch_weights.h"
#include "base/heap.h"
#include "math/random.h"

#define DEPTH 8.0         /* kT above the lowest step, past which a border carries no flux */
#define POSES_AT_POINT 16 /* that are followed; the point is all that is wanted */
#define TEMPERING 3.0     /* the grid's energies are rough, so chances fall slowly with them */
#define LEAST_CHANCE 0.02
#define SADDLES_REFINED 3
#define TRIALS_PER_COORDINATE 25
#define ANY UINT32_MAX

/* What is known of a configuration or, where its pose or its point is ANY, of a point or a pose.
 * Those have their own uses for the fields. */
typedef struct {
    vs_grid_config config;
    vs_level level; /* a point's is that of its lowest step */
    uint32_t basin; /* from 1; a point has the number of its poses that were followed */
    bool is_queued; /* a point's tells that it is the window's */
} entry;

typedef struct {
    const vs_site_network *network;
    const vs_landscape *land;
    size_t window;
    VS_LIST(entry) entries;
    uint32_t *slots; /* a hash table of entries, from 1 */
    size_t slot_count;
    vs_heap queue;
    vs_level lowest, highest;
    bool failed;
} search;

static uint32_t *slot_for(const search *s, vs_grid_config config) {
    const uint64_t number = vs_number_of_config(config);
    for (size_t at = (number ^ number >> 29) * 0x9e3779b97f4a7c15 >> 32;; at++) {
        uint32_t *slot = &s->slots[at & (s->slot_count - 1)];
        if (!*slot || vs_number_of_config(s->entries.at[*slot - 1].config) == number) return slot;
    }
}

static bool make_room(search *s) {
    if (2 * s->entries.count < s->slot_count) return true;
    const size_t count = VS_MAX(4 * s->slot_count, 1024);
    uint32_t *slots = vs_new_array(uint32_t, count);
    if (!slots || !vs_list_reserve(&s->entries, count / 2)) {
        free(slots);
        return false;
    }
    free(s->slots);
    s->slots = slots;
    s->slot_count = count;
    for (uint32_t i = 0; i < s->entries.count; i++) *slot_for(s, s->entries.at[i].config) = i + 1;
    return true;
}

/* Without memory it gives the first entry, and the search ends. */
static uint32_t find_entry(search *s, vs_grid_config config) {
    if ((s->failed |= !make_room(s))) return 0;
    uint32_t *slot = slot_for(s, config);
    if (*slot) return *slot - 1;
    const vs_level level =
        config.pose == ANY || config.point == ANY
            ? VS_CLOSED
            : vs_level_at(s->land, vs_config_point(s->land, config), config.pose);
    s->entries.at[s->entries.count] = (entry){.config = config, .level = level};
    *slot = (uint32_t)++s->entries.count;
    return *slot - 1;
}

static uint32_t basin_of(search *s, uint32_t index) {
    entry e = s->entries.at[index];
    if (e.basin) return e.basin - 1;
    const uint32_t lower = find_entry(s, vs_step_down(s->land, e.config, &e.level));
    const uint32_t basin =
        lower == index || s->failed ? vs_basin_at(s->network->graph, e.config) : basin_of(s, lower);
    s->entries.at[index].basin = basin + 1;
    return basin;
}

static entry *point_of(search *s, uint32_t index) {
    const uint32_t found = find_entry(s, (vs_grid_config){s->entries.at[index].config.point, ANY});
    return &s->entries.at[found];
}

static void take_point(search *s, uint32_t index, vs_level level) {
    const vs_grid_config config = s->entries.at[index].config;
    for (int k = 0; k < 2; k++) {
        const uint32_t found =
            find_entry(s, (vs_grid_config){k ? ANY : config.point, k ? config.pose : ANY});
        s->entries.at[found].is_queued = true;
        s->entries.at[found].level = VS_MIN(s->entries.at[found].level, level);
    }
}

static void enqueue(search *s, uint32_t index) {
    entry *e = &s->entries.at[index];
    if (!e->is_queued) s->failed |= !vs_heap_push(&s->queue, (float)e->level, index);
    e->is_queued = true;
}

static bool is_window(const search *s, vs_periodic_node from, vs_periodic_node to) {
    const vs_hop *hop = &s->network->hops.at[s->window];
    const int3 image = int3_sub(to.image, from.image);
    return from.id == hop->from && to.id == hop->to &&
           !memcmp(&image, &s->network->windows.at[s->window].image, sizeof image);
}

static void follow(search *s, uint32_t index) {
    const vs_landscape *land = s->land;
    const entry own = s->entries.at[index];
    const uint32_t *poses = land->neighbours + land->neighbours[own.config.pose];
    const uint32_t count =
        6 + land->neighbours[own.config.pose + 1] - land->neighbours[own.config.pose];
    const vs_periodic_node here = s->network->of_basins[basin_of(s, index)];
    bool is_on_border = own.level >= s->highest; /* only a saddle's side is queued so high */
    uint32_t around[6 + 2 * VS_MAX_POSE_NEIGHBOURS];
    for (uint32_t n = 0; n < VS_MIN(count, VS_COUNT(around)); n++) {
        int3 point = vs_config_point(land, own.config);
        if (n < 6) point.at[n / 2] += n % 2 ? 1 : -1;
        const int3 cell = vs_wrap_point(land->layout.shape, &point);
        around[n] =
            find_entry(s, vs_config_at(land, point, n < 6 ? own.config.pose : poses[n - 6]));
        const vs_level level = VS_MAX(own.level, s->entries.at[around[n]].level);
        if (level >= s->highest) continue;
        vs_periodic_node there = s->network->of_basins[basin_of(s, around[n])];
        there.image = int3_add(there.image, cell);
        if (!is_window(s, here, there) && !is_window(s, there, here)) continue;
        is_on_border = true;
        take_point(s, index, level);
        take_point(s, around[n], level);
    }
    if (!is_on_border) return;
    point_of(s, index)->basin++;
    for (uint32_t n = 0; n < VS_MIN(count, VS_COUNT(around)); n++)
        if (VS_MAX(own.level, s->entries.at[around[n]].level) < s->highest)
            enqueue(s, around[n]);
        else
            take_point(s, around[n], VS_CLOSED);
}

/* The lowest energy within half a step of a configuration, by a random search. */
static double lowest_near(const vs_landscape *land, vs_grid_config config) {
    const int coordinates = land->layout.poses->count > 1 ? VS_SHIFT_PARTS : 3;
    const int trials = TRIALS_PER_COORDINATE * coordinates;
    uint64_t state = 0;
    double best[VS_SHIFT_PARTS] = {0}, lowest = INFINITY;
    for (int n = 0; n < trials; n++) {
        double shift[VS_SHIFT_PARTS] = {0};
        for (int k = 0; n && k < coordinates; k++)
            shift[k] = fmax(
                fmin(best[k] + (vs_next_random(&state) - 0.5) * exp(-2.5 * n / trials), 0.5), -0.5);
        vs_configuration at = vs_shifted_pose(land, config.pose, shift);
        at.position = vec_add(at.position, vs_config_position(land, config));
        const double energy = vs_energy_of(land, &at);
        if (energy < lowest) memcpy(best, shift, sizeof best);
        lowest = fmin(lowest, energy);
    }
    return lowest;
}

static void start_search(search *s, vs_window_points *out) {
    const vs_site_window *window = &s->network->windows.at[s->window];
    const uint32_t *listed = s->network->saddles.at + window->first_saddle;
    const vs_saddle *saddles = s->network->graph->saddles.at;
    out->energy = vs_kt_of(saddles[listed[0]].level);
    const double reach = vs_highest_on_grid(s->land, out->energy) + DEPTH;
    for (size_t i = 0; i < window->count && vs_kt_of(saddles[listed[i]].level) < reach; i++) {
        const vs_grid_config *sides = saddles[listed[i]].sides;
        const uint32_t first = find_entry(s, sides[0]), second = find_entry(s, sides[1]);
        const vs_level on_grid = VS_MAX(s->entries.at[first].level, s->entries.at[second].level);
        s->lowest = VS_MIN(s->lowest, on_grid);
        take_point(s, first, on_grid);
        take_point(s, second, on_grid);
        enqueue(s, first);
        enqueue(s, second);
        if (i < SADDLES_REFINED)
            out->energy = fmin(
                out->energy, fmax(lowest_near(s->land, sides[0]), lowest_near(s->land, sides[1])));
    }
    s->highest = vs_level_of(s->land, vs_kt_of(s->lowest) + DEPTH);
}

static int compare_entries(const void *first, const void *second) {
    const uint64_t a = vs_number_of_config(((const entry *)first)->config),
                   b = vs_number_of_config(((const entry *)second)->config);
    return VS_COMPARE(a, b);
}

static bool find_points(search *s, vs_window_points *out) {
    if (!make_room(s)) return false;
    start_search(s, out);
    while (s->queue.count && !s->failed) {
        const uint32_t next = vs_heap_pop(&s->queue).item;
        if (point_of(s, next)->basin < POSES_AT_POINT) follow(s, next);
    }
    size_t kept = 0;
    for (const entry *e = s->entries.at; e < s->entries.at + s->entries.count; e++)
        if (e->is_queued && (e->config.pose == ANY || e->config.point == ANY))
            s->entries.at[kept++] = *e;
    qsort(s->entries.at, kept, sizeof *s->entries.at, compare_entries);
    for (const entry *e = s->entries.at; e < s->entries.at + kept; e++) {
        vs_chances *to = e->config.pose == ANY ? &out->points : &out->poses;
        const double sum = (to->sums.count ? to->sums.at[to->sums.count - 1] : 0) + LEAST_CHANCE +
                           exp((vs_kt_of(s->lowest) - vs_kt_of(e->level)) / TEMPERING);
        if (!vs_list_push(&to->items, VS_MIN(e->config.point, e->config.pose)) ||
            !vs_list_push(&to->sums, sum))
            return false;
    }
    return !s->failed;
}

typedef struct {
    const vs_site_network *network;
    vs_window_points *windows;
} all_windows;

static vs_status search_window(void *context, size_t window, vs_error *err) {
    const all_windows *all = context;
    search s = {all->network, all->network->graph->land, window, .lowest = VS_CLOSED - 1};
    const bool done = find_points(&s, &all->windows[window]);
    free(s.entries.at);
    free(s.slots);
    free(s.queue.at);
    return done ? VS_OK : vs_no_memory(err);
}

vs_status vs_find_window_points(const vs_site_network *network, vs_work work,
                                vs_window_points **out, vs_error *err) {
    if (!(*out = vs_new_array(vs_window_points, network->windows.count))) return vs_no_memory(err);
    return vs_work_run(work, network->windows.count, search_window, &(all_windows){network, *out},
                       err);
}

void vs_window_points_free(vs_window_points *windows, size_t count) {
    for (size_t i = 0; windows && i < count; i++) {
        free(windows[i].points.items.at);
        free(windows[i].points.sums.at);
        free(windows[i].poses.items.at);
        free(windows[i].poses.sums.at);
    }
    free(windows);
}

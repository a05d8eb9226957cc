#include "energy/barriers.h"

#include "energy/relax.h"
#include "energy/rising.h"

/* The grid may overstate a barrier by this many times the square of its step, in Å, and of the
 * height of the wall there, which is that of the threshold and of a well, in kT. */
#define DOUBT_PER_SQUARE 12.0
#define TYPICAL_WELL 15.0
#define HIGHEST_CONTESTED 100.0 /* kT above the threshold */
#define NOTABLE_GAIN 0.05       /* kT */
#define MOST_ROUNDS 5
#define RIVAL_DEPTH (2 * VS_LEVELS_IN_KT) /* a bottom that much higher may turn out the lowest */
#define MOST_RIVALS 200

typedef struct {
    vs_trail trail;
    double top, to_beat; /* kT */
} way;

typedef VS_LIST(way) way_list;

typedef struct {
    vs_catchments *graph;
    vs_molecule_flood *flood;
    vs_barriers *barriers;
    vs_work work;
    double threshold; /* kT */
    vs_search search;
    vs_rising rising;
    way_list ways;
    double enough; /* for the ways in hand */
    bool joined;
    double *loop_tops;     /* of catchments that ways out may end at */
    uint32_t first_region; /* the deepest catchment of the set that percolates first */
} finding;

static way *add_way(finding *f) {
    if (vs_list_push(&f->ways, (way){.top = INFINITY})) return &f->ways.at[f->ways.count - 1];
    f->search.failed = true;
    return NULL;
}

static void drop_ways(finding *f) {
    while (f->ways.count) free(f->ways.at[--f->ways.count].trail.links.at);
}

static vs_status refine_way(void *context, size_t index, vs_error *err) {
    const finding *f = context;
    way *own = &f->ways.at[index];
    vs_track track = {0};
    bool done = vs_add_trail(f->graph, &own->trail, &(vs_shift){{0}}, &track) &&
                vs_lower_top(f->graph->land, &track, f->enough, &own->top);
    free(track.at);
    return done ? VS_OK : vs_no_memory(err);
}

static void join_labels(finding *f, uint32_t a, uint32_t b, vs_shift shift) {
    vs_sets *sets = &f->flood->sets;
    f->joined |= vs_sets_find(sets, a).owner != vs_sets_find(sets, b).owner;
    vs_sets_join(sets, a, b, shift);
}

static void lower_way(finding *f, const way *own) {
    vs_level top = (vs_level)ceil(fmin(own->top, f->graph->land->ceiling) * VS_LEVELS_IN_KT);
    for (size_t i = 0; i < own->trail.links.count; i++) {
        vs_pass_between *pass = &f->graph->passes.at[own->trail.links.at[i] / 2];
        pass->level = VS_MIN(pass->level, top);
    }
}

/* Joins the open catchments along a way under the threshold, if the grid has it closed. */
static void open_way(finding *f, const way *own) {
    vs_level threshold = f->graph->land->threshold;
    vs_level level = (vs_level)fmin(own->top * VS_LEVELS_IN_KT, threshold - 1);
    uint32_t last = 0, label;
    bool begun = vs_label_of(f->graph, f->flood, own->trail.start, &last);
    vs_shift since = {{0}};
    for (size_t i = 0; i < own->trail.links.count; i++) {
        uint32_t link = own->trail.links.at[i];
        vs_pass_between *pass = &f->graph->passes.at[link / 2];
        if (pass->level >= threshold) pass->level = level, f->joined = true;
        since = shift_add(since, vs_link_shift(f->graph, link));
        if (!vs_label_of(f->graph, f->flood, vs_link_origin(f->graph, link ^ 1), &label)) continue;
        if (begun) join_labels(f, last, label, since);
        begun = true, last = label, since = (vs_shift){{0}};
    }
}

static vs_status refine_ways(finding *f, double enough, vs_error *err) {
    if (f->search.failed) return vs_no_memory(err);
    f->enough = enough;
    return vs_work_run(vs_work_share(f->work, "barriers", 0), f->ways.count, refine_way, f, err);
}

/* The highest that the grid may put a barrier of this many kT. */
static vs_level overstated(const finding *f, double height) {
    double step = vs_longest_move(&f->graph->land->layout);
    double doubt = DOUBT_PER_SQUARE * step * step * (height + TYPICAL_WELL);
    return (vs_level)(fmin(height + doubt, f->graph->land->ceiling) * VS_LEVELS_IN_KT);
}

/* Tries each window between basins that the grid may be wrong to keep apart. */
static vs_status join_neighbours(finding *f, vs_error *err) {
    vs_border_list borders = {0};
    vs_find_borders(&f->search, f->flood, overstated(f, f->threshold), &borders);
    way *own;
    for (size_t i = 0; i < borders.count && (own = add_way(f)); i++)
        vs_trail_across(&f->search, borders.at[i].link, &own->trail);
    free(borders.at);
    VS_TRY(refine_ways(f, f->threshold, err));
    for (size_t i = 0; i < f->ways.count; i++)
        if (f->ways.at[i].top < f->threshold) open_way(f, &f->ways.at[i]);
    drop_ways(f);
    return VS_OK;
}

/* A pocket's escape energy, if that is low enough to be of use. */
static double contested_escape(const finding *f, size_t basin) {
    double escape = f->barriers->of_basins[basin].escape;
    return escape < f->threshold + HIGHEST_CONTESTED ? escape : -INFINITY;
}

/* The way out that is lowest on the grid need not be so off it. This gives the passes of the
 * rival windows their true heights, and says if one beats the way that was taken. */
static vs_status try_rival_ways(finding *f, bool *beaten, vs_error *err) {
    double highest = -INFINITY;
    for (size_t b = 0; b < f->flood->basins.count; b++)
        highest = fmax(highest, contested_escape(f, b));
    if (isinf(highest)) return VS_OK;
    vs_border_list borders = {0};
    vs_find_borders(&f->search, f->flood, overstated(f, highest), &borders);
    for (size_t i = 0; i < borders.count; i++) {
        const vs_border *border = &borders.at[i];
        double escape =
            fmax(contested_escape(f, border->basins[0]), contested_escape(f, border->basins[1]));
        way *own;
        if (isinf(escape) || border->cost > (float)overstated(f, escape) || !(own = add_way(f)))
            continue;
        own->to_beat = escape - NOTABLE_GAIN;
        vs_trail_across(&f->search, border->link, &own->trail);
    }
    free(borders.at);
    VS_TRY(refine_ways(f, f->threshold, err));
    for (size_t i = 0; i < f->ways.count; i++) {
        const way *own = &f->ways.at[i];
        *beaten |= own->top < own->to_beat;
        if (own->top < f->threshold)
            open_way(f, own);
        else
            lower_way(f, own);
    }
    drop_ways(f);
    return VS_OK;
}

static bool find_deepest(finding *f) {
    const vs_catchments *graph = f->graph;
    free(f->barriers->of_basins);
    vs_basin_energies *of = f->barriers->of_basins =
        vs_new_array(vs_basin_energies, f->flood->basins.count);
    if (!of) return false;
    for (size_t b = 0; b < f->flood->basins.count; b++) of[b].lowest = of[b].escape = INFINITY;
    for (uint32_t i = 0, b; i < graph->all.count; i++)
        if (vs_basin_of(graph, f->flood, i, &b) && vs_kt_of(graph->all.at[i].level) < of[b].lowest)
            of[b].lowest = vs_kt_of(graph->all.at[i].level), of[b].deepest = i;
    return true;
}

/* A way out ends in a channel, or on a loop that opens higher up. */
static void end_on_loop(finding *f, const way *loop) {
    for (size_t i = 0; i < loop->trail.links.count; i++) {
        uint32_t own = vs_link_origin(f->graph, loop->trail.links.at[i]);
        if (i && vs_kt_of(f->graph->all.at[own].level) > loop->top) continue;
        vs_search_from(&f->search, own);
        f->loop_tops[own] = loop->top;
    }
}

static vs_status refine_loops(finding *f, vs_error *err) {
    const vs_catchments *graph = f->graph;
    const vs_rising *rising = &f->rising;
    way *own;
    for (size_t i = 0; i < rising->openings.count && (own = add_way(f)); i++)
        vs_find_loop(&f->search, rising->openings.at[i].pass, -1, &own->trail);
    VS_TRY(refine_ways(f, -INFINITY, err));
    vs_search_reset(&f->search, VS_CLOSED);
    f->search.limits = rising->escape_levels;
    for (uint32_t i = 0; i < graph->all.count; i++)
        if (VS_MAX(rising->escape_levels[i], graph->all.at[i].level) < graph->land->threshold)
            vs_search_from(&f->search, i), f->loop_tops[i] = -INFINITY;
    f->barriers->percolation = INFINITY;
    for (size_t i = 0; i < f->ways.count; i++) {
        own = &f->ways.at[i];
        bool is_open = graph->passes.at[rising->openings.at[i].pass].level < graph->land->threshold;
        if (own->top < f->barriers->percolation)
            f->barriers->percolation = own->top, f->first_region = rising->openings.at[i].deepest;
        if (!is_open) end_on_loop(f, own);
        if (!is_open && own->top < f->threshold) open_way(f, own);
    }
    drop_ways(f);
    return VS_OK;
}

static vs_status refine_escapes(finding *f, vs_error *err) {
    const vs_molecule_flood *flood = f->flood;
    vs_basin_energies *of = f->barriers->of_basins;
    for (uint32_t at; flood->basins.count && vs_search_next(&f->search, &at);) continue;
    way *own;
    for (size_t b = 0; b < flood->basins.count; b++)
        if (!flood->basins.at[b].loops.count && f->search.reached[of[b].deepest].seen &&
            (own = add_way(f)))
            vs_trail_home(&f->search, of[b].deepest, &own->trail);
    VS_TRY(refine_ways(f, f->threshold, err));
    for (uint32_t i = 0, b; i < f->ways.count; i++) {
        own = &f->ways.at[i];
        double beyond = f->loop_tops[f->search.reached[own->trail.start].source];
        if (vs_basin_of(f->graph, flood, own->trail.start, &b))
            of[b].escape = fmax(fmax(own->top, beyond), f->threshold);
        if (own->top < f->threshold) open_way(f, own);
    }
    drop_ways(f);
    return VS_OK;
}

static vs_waypoint settle(const finding *f, uint32_t catchment) {
    const vs_catchment *own = &f->graph->all.at[catchment];
    return vs_settle(f->graph->land, vs_waypoint_at(f->graph->land, own->brick, own->bottom));
}

static vs_status find_bottoms(finding *f, vs_error *err) {
    const vs_catchment_list *all = &f->graph->all;
    vs_barriers *barriers = f->barriers;
    /* Rivals are tried from the deepest up. */
    vs_heap queue = {0};
    uint32_t *tried = vs_new_array(uint32_t, f->flood->basins.count), deepest = 0, b;
    bool done = tried;
    for (uint32_t i = 0; i < all->count && done; i++) {
        if (all->at[i].level < all->at[deepest].level) deepest = i;
        if (vs_basin_of(f->graph, f->flood, i, &b) &&
            all->at[i].level < all->at[barriers->of_basins[b].deepest].level + RIVAL_DEPTH)
            done = vs_heap_push(&queue, (float)all->at[i].level, i);
    }
    barriers->lowest = all->count ? settle(f, deepest).energy : INFINITY;
    while (done && queue.count) {
        uint32_t rival = vs_heap_pop(&queue).item;
        if (!vs_basin_of(f->graph, f->flood, rival, &b) || tried[b] == MOST_RIVALS) continue;
        vs_basin_energies *own = &barriers->of_basins[b];
        vs_waypoint bottom = settle(f, rival);
        if (!tried[b]++ || bottom.energy < own->lowest)
            own->lowest = bottom.energy, own->bottom = bottom.position;
        barriers->lowest = fmin(barriers->lowest, bottom.energy);
    }
    free(tried);
    free(queue.at);
    return done ? VS_OK : vs_no_memory(err);
}

static double lowest_of_first_region(const finding *f) {
    uint32_t b;
    bool is_bottom_of_basin = vs_basin_of(f->graph, f->flood, f->first_region, &b) &&
                              f->graph->all.at[f->barriers->of_basins[b].deepest].level ==
                                  f->graph->all.at[f->first_region].level;
    return is_bottom_of_basin ? f->barriers->of_basins[b].lowest
                              : settle(f, f->first_region).energy;
}

static vs_status refine_lowest_ways(finding *f, vs_error *err) {
    for (int round = 0; round < MOST_ROUNDS && (f->joined || !round); round++) {
        if (f->joined) VS_TRY(vs_gather_basins(f->flood, err));
        f->joined = false;
        if (!find_deepest(f)) return vs_no_memory(err);
        vs_rising_free(&f->rising);
        VS_TRY(vs_rising_fill(&f->rising, f->graph, NULL, err));
        VS_TRY(refine_loops(f, err));
        if (!f->joined || round + 1 == MOST_ROUNDS) VS_TRY(refine_escapes(f, err));
    }
    return VS_OK;
}

static vs_status find(finding *f, vs_error *err) {
    bool beaten = false;
    VS_TRY(vs_search_begin(&f->search, f->graph, err));
    VS_TRY(join_neighbours(f, err));
    VS_TRY(refine_lowest_ways(f, err));
    VS_TRY(try_rival_ways(f, &beaten, err));
    if (beaten || f->joined) VS_TRY(refine_lowest_ways(f, err));
    VS_TRY(find_bottoms(f, err));
    vs_barriers *barriers = f->barriers;
    barriers->activation = isfinite(barriers->percolation)
                               ? fmax(barriers->percolation - lowest_of_first_region(f), 0)
                               : INFINITY;
    return vs_work_advance(f->work, 1, err);
}

vs_status vs_find_barriers(vs_catchments *graph, vs_molecule_flood *flood, vs_work work,
                           vs_barriers *barriers, vs_error *err) {
    *barriers = (vs_barriers){0};
    finding f = {.graph = graph,
                 .flood = flood,
                 .barriers = barriers,
                 .work = work,
                 .threshold = vs_kt_of(graph->land->threshold),
                 .loop_tops = vs_new_array(double, graph->all.count)};
    vs_status status = f.loop_tops ? find(&f, err) : vs_no_memory(err);
    drop_ways(&f);
    free(f.ways.at);
    free(f.loop_tops);
    vs_rising_free(&f.rising);
    vs_search_free(&f.search);
    return status;
}

#include "diffusion/shots.h"

#include "adsorption/patch_weights.h"
#include "math/random.h"

/* A shot starts from one of many trial configurations, drawn by their weights. There are as many as
 * make this many good ones, within the limits. */
#define GOOD_TRIALS 3.0
#define LEAST_TRIALS 16
#define MOST_TRIALS 4000
#define ANY_POSE 0.2 /* the share of the trials whose poses are not drawn from the window's */
/* A trial this many kT above its window counts for nothing, and would only need shorter steps. */
#define HIGHEST_START 15.0
#define PATH (2 * VS_SHOT_LAGS) /* records of a shot, both ways */

/* One shot of a round. */
typedef struct {
    size_t window;
    vs_window_tally trials;
    double exposure; /* at its start; 0 if no trial was fit to start from */
    vs_periodic_node sites[PATH];
} shot;

typedef struct {
    vs_shots *all;
    uint64_t stream;
    size_t count;
    shot *shots;
    vs_walker_start *starts; /* two for each shot, the reversed one second */
    walker_record *records;
    window_sampling *sampling;
} round_of_shots;

/* Boltzmann's factor times the exposure of cl/walkers.h, in units of both at the window's energy.
 */
static double trial_weight(const vs_window_points *window, double energy) {
    return exp(-fmin(fabs(energy - window->energy), 100));
}

static int compare_poses(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* `chance` gets that of the grid's configuration to which it is nearest. */
static vs_configuration draw_trial(const vs_landscape *land, const vs_window_points *window,
                                   uint64_t *state, double *chance) {
    const vs_chances *points = &window->points, *poses = &window->poses;
    const size_t point = vs_random_by_sums(state, points->sums.at, points->sums.count),
                 all = land->layout.poses->count;
    const uint32_t pose =
        vs_next_random(state) < ANY_POSE
            ? (uint32_t)vs_random_index(state, all)
            : poses->items.at[vs_random_by_sums(state, poses->sums.at, poses->sums.count)];
    const uint32_t *listed =
        bsearch(&pose, poses->items.at, poses->items.count, sizeof pose, compare_poses);
    *chance =
        vs_chance_of(points, point) *
        (ANY_POSE / (double)all +
         (listed ? (1 - ANY_POSE) * vs_chance_of(poses, (size_t)(listed - poses->items.at)) : 0));
    double shift[VS_SHIFT_PARTS];
    for (int k = 0; k < VS_SHIFT_PARTS; k++) shift[k] = vs_next_random(state) - 0.5;
    vs_configuration at = vs_shifted_pose(land, pose, shift);
    at.position = vec_add(
        at.position, vs_config_position(land, (vs_grid_config){points->items.at[point], pose}));
    return at;
}

/* Adds the trials to a tally, and returns one of them, with its energy. */
static vs_configuration draw_trials(const vs_shots *s, size_t index, double trials, uint64_t *state,
                                    vs_window_tally *tally, double *energy_drawn) {
    const vs_landscape *land = s->network->graph->land;
    vs_configuration drawn = {0};
    double sum = 0, chance;
    for (int n = 0; n < trials; n++) {
        const vs_configuration at = draw_trial(land, &s->points[index], state, &chance);
        const double energy = vs_energy_of(land, &at);
        const double weight = trial_weight(&s->points[index], energy) / chance;
        sum += weight;
        tally->draws++;
        tally->squares += weight * weight;
        if (vs_next_random(state) * sum >= weight) continue;
        drawn = at;
        *energy_drawn = energy;
    }
    tally->sum += sum;
    return drawn;
}

static double good_trials(const vs_window_tally *t) { return t->sum * t->sum / t->squares; }

static vs_status weigh_window(void *context, size_t index, vs_error *err) {
    (void)err;
    const round_of_shots *r = context;
    vs_window_tally *t = &r->all->tallies[index];
    uint64_t state = vs_substream(r->stream, index);
    for (double unused; !t->draws || (good_trials(t) < 2 * GOOD_TRIALS && t->draws < MOST_TRIALS);)
        draw_trials(r->all, index, fmax(t->draws, 4 * LEAST_TRIALS), &state, t, &unused);
    return VS_OK;
}

static vs_status upload_map(vs_shots *s, vs_error *err) {
    const size_t points = vs_grid_points(s->network->graph->land->layout.shape);
    const vs_window_points *end = s->points + s->network->windows.count;
    uint32_t *starts = vs_new_array(uint32_t, points);
    if (!starts) return vs_no_memory(err);
    for (const vs_window_points *w = s->points; w < end; w++)
        for (size_t i = 0; i < w->points.items.count; i++) starts[w->points.items.at[i]]++;
    for (size_t i = 0; i < points; i++) starts[i + 1] += starts[i];
    uint32_t *listed = vs_new_array(uint32_t, starts[points]);
    for (const vs_window_points *w = s->points; listed && w < end; w++)
        for (size_t i = 0; i < w->points.items.count; i++)
            listed[--starts[w->points.items.at[i]]] = (uint32_t)(w - s->points);
    vs_queue *queue = s->dynamics->plan.queue;
    const vs_status status = listed ? VS_OK : vs_no_memory(err);
    if (listed) {
        s->map.starts = vs_upload(queue, starts, (points + 1) * sizeof *starts);
        s->map.listed = vs_upload(queue, listed, starts[points] * sizeof *listed);
    }
    free(starts);
    free(listed);
    return status;
}

vs_status vs_shots_init(vs_shots *s, vs_error *err) {
    const vs_work work = vs_work_share(s->dynamics->plan.work, "windows", 0);
    const size_t windows = s->network->windows.count;
    if (!(s->tallies = vs_new_array(vs_window_tally, windows))) return vs_no_memory(err);
    const vs_basin_graph *graph = s->network->graph;
    const vs_basin *deepest = graph->basins.at;
    for (const vs_basin *b = deepest; b < graph->basins.at + graph->basins.count; b++)
        if (b->level < deepest->level) deepest = b;
    s->at_rest = vs_grid_configuration(graph->land, deepest->minimum, (int3){{0}});
    VS_TRY(vs_find_window_points(s->network, work, &s->points, err));
    round_of_shots pilot = {.all = s, .stream = vs_new_stream(s->dynamics)};
    VS_TRY(vs_work_run(work, windows, weigh_window, &pilot, err));
    return upload_map(s, err);
}

void vs_shots_free(vs_shots *s) {
    vs_window_points_free(s->points, s->network->windows.count);
    vs_buffer_free(s->dynamics->plan.queue, s->map.starts);
    vs_buffer_free(s->dynamics->plan.queue, s->map.listed);
    free(s->tallies);
    free(s->transitions.at);
}

/* The share of the channels' guests for which a mean trial weight stands. */
static double population_of(const vs_shots *s, size_t window, const vs_window_tally *t) {
    return t->sum / t->draws * exp(-s->points[window].energy) / s->channel_weight;
}

/* Each window weighs its shots over its population, so that overlapping windows share a path as
 * they share the shots (Veach and Guibas 1995). Only the weights' ratios matter. */
static void set_sampling(round_of_shots *r, const double *shares) {
    const vs_shots *s = r->all;
    const size_t windows = s->network->windows.count;
    double log_mean = 0;
    for (size_t i = 0; i < windows; i++)
        log_mean += shares[i] * log(shares[i] / population_of(s, i, &s->tallies[i]));
    for (size_t i = 0; i < windows; i++) {
        const double log_weight = log(shares[i] / population_of(s, i, &s->tallies[i])) - log_mean;
        r->sampling[i] = (window_sampling){(float)exp(fmin(fmax(log_weight, -50), 50)),
                                           (float)s->points[i].energy};
    }
}

/* Each block spreads its shots evenly over the shares, from a random first. */
static void deal_shots(round_of_shots *r, const double *shares) {
    const size_t in_block = r->count / VS_BLOCKS, last = r->all->network->windows.count - 1;
    uint64_t state = vs_new_stream(r->all->dynamics);
    for (size_t block = 0; block < VS_BLOCKS; block++) {
        double first = vs_next_random(&state), sum = shares[0];
        for (size_t n = 0, window = 0; n < in_block; n++) {
            while (window < last && sum * (double)in_block < first + (double)n)
                sum += shares[++window];
            r->shots[n * VS_BLOCKS + block].window = window;
        }
    }
}

static vs_status start_shot(void *context, size_t index, vs_error *err) {
    (void)err;
    const round_of_shots *r = context;
    const vs_shots *s = r->all;
    shot *own = &r->shots[index];
    const vs_window_tally *known = &s->tallies[own->window];
    uint64_t state = vs_substream(r->stream, index);
    const double trials =
        fmin(fmax(GOOD_TRIALS * known->draws / good_trials(known), LEAST_TRIALS), MOST_TRIALS);
    double energy = 0;
    vs_configuration at = draw_trials(s, own->window, trials, &state, &own->trials, &energy);
    const window_sampling *window = &r->sampling[own->window];
    own->exposure = window->weight * exp(2 * fmin(energy - window->energy, 0));
    if (!(energy < window->energy + HIGHEST_START)) {
        own->exposure = 0;
        at = s->at_rest;
    }
    const double lead = vs_next_random(&state);
    for (int is_reversed = 0; is_reversed < 2; is_reversed++)
        r->starts[2 * index + (size_t)is_reversed] =
            (vs_walker_start){at.position, at.rotation, vs_substream(state, 0), is_reversed,
                              is_reversed ? 1 - lead : lead};
    return VS_OK;
}

/* The records in the order of time, of which the shot's start lies between the middle two. */
static const walker_record *record_at(const round_of_shots *r, size_t index, int time) {
    return &r->records[index * PATH +
                       (size_t)(time < VS_SHOT_LAGS ? PATH - 1 - time : time - VS_SHOT_LAGS)];
}

static vs_status find_sites(void *context, size_t index, vs_error *err) {
    (void)err;
    const round_of_shots *r = context;
    for (int time = 0; time < PATH; time++)
        r->shots[index].sites[time] =
            vs_site_of(r->all->network,
                       vs_recorded_configuration(r->all->dynamics, record_at(r, index, time)));
    return VS_OK;
}

/* A shot lies within one path of one interval, within two of two, and so on. */
static bool count_shot(round_of_shots *r, size_t index, double share) {
    vs_shots *s = r->all;
    const shot *own = &r->shots[index];
    vs_window_tally *t = &s->tallies[own->window];
    const double weight = population_of(s, own->window, &own->trials) *
                          r->sampling[own->window].weight / s->dynamics->time_step;
    bool is_reactive = false;
    for (int lag = 1; lag <= VS_SHOT_LAGS && own->exposure > 0; lag++)
        for (int first = VS_SHOT_LAGS - lag; first < VS_SHOT_LAGS; first++) {
            const vs_periodic_node from = own->sites[first], to = own->sites[first + lag];
            if (from.id == VS_NO_SITE || to.id == VS_NO_SITE || !memcmp(&from, &to, sizeof to))
                continue;
            double exposure = own->exposure;
            for (int time = first; time <= first + lag; time++)
                exposure += record_at(r, index, time)->exposure;
            const vs_hop hop = {from.id, to.id, vs_vector_between(s->network, from, to),
                                weight / exposure / share};
            if (!vs_list_push(&s->transitions,
                              (vs_transition){hop, (uint8_t)lag, index % VS_BLOCKS}))
                return false;
            if (lag < VS_SHOT_LAGS) continue;
            t->flux_sum += weight / exposure / (2 * VS_SHOT_LAGS);
            is_reactive = true;
        }
    t->shots++;
    t->reactive_shots += is_reactive;
    t->draws += own->trials.draws;
    t->sum += own->trials.sum;
    t->squares += own->trials.squares;
    return true;
}

static vs_status run_round(round_of_shots *r, const double *shares, double progress,
                           vs_error *err) {
    vs_shots *s = r->all;
    vs_dynamics *d = s->dynamics;
    vs_work work = vs_work_share(d->plan.work, "shots", 0);
    work.trace = NULL;
    set_sampling(r, shares);
    deal_shots(r, shares);
    VS_TRY(vs_work_run(work, r->count, start_shot, r, err));
    vs_walker_run walk = {r->starts, 2 * r->count, s->interval, VS_SHOT_LAGS, s->map, progress};
    walk.map.windows =
        vs_upload(d->plan.queue, r->sampling, s->network->windows.count * sizeof *r->sampling);
    VS_TRY(vs_run_walkers(d, &walk, r->records, err));
    vs_buffer_free(d->plan.queue, walk.map.windows);
    VS_TRY(vs_work_run(work, r->count, find_sites, r, err));
    for (size_t i = 0; i < r->count; i++)
        if (!count_shot(r, i, shares[r->shots[i].window])) return vs_no_memory(err);
    s->count += (double)r->count;
    return VS_OK;
}

vs_status vs_shoot(vs_shots *s, const double *shares, size_t in_block, double progress,
                   vs_error *err) {
    const size_t count = VS_BLOCKS * in_block;
    _Static_assert(2 * VS_BLOCKS % MAX_WALKERS_IN_GROUP == 0, "the walkers fill their groups");
    round_of_shots r = {s,
                        vs_new_stream(s->dynamics),
                        count,
                        vs_new_array(shot, count),
                        vs_new_array(vs_walker_start, 2 * count),
                        vs_new_array(walker_record, PATH * count),
                        vs_new_array(window_sampling, s->network->windows.count)};
    const vs_status status = r.shots && r.starts && r.records && r.sampling
                                 ? run_round(&r, shares, progress, err)
                                 : vs_no_memory(err);
    free(r.shots);
    free(r.starts);
    free(r.records);
    free(r.sampling);
    return status;
}

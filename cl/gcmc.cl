/* A Markov chain of grand-canonical Monte Carlo in a rigid framework, one for each group. Its items
 * draw a round of moves together, and then try them one after another, sharing each one's sums.
 *
 * Every move takes out at most one guest and puts in at most one. It is judged in stages, the
 * cheapest first, and goes on with the chance min(1, ratio) of each. That keeps detailed balance
 * (Christen and Fox 2005, doi:10.1198/106186005X76983). */

#define GUEST_NUMBERS (FIRST_SITE + 3 * MAX_GUEST_SITES)
#define ENERGY MAX_GASES /* its place in the sums */

typedef struct {
    GLOBAL const gcmc_system *system;
    GLOBAL const guest_site *sites;
    GLOBAL const site_pair *pairs;
    GLOBAL const float *waves;
    framework_grids grids;
    GLOBAL const voxel_proposal *proposals;
    GLOBAL const chain_task *task;
    GLOBAL float *numbers;
    GLOBAL int *counts;
    GLOBAL chain_sums *sums;
    GLOBAL uint *density;

} chain_inputs;

/* What a chain keeps in local memory. */
typedef struct {
    move moves[MOVES_IN_ROUND];
    float removed[GUEST_NUMBERS], added[GUEST_NUMBERS], of_sites[MAX_GUEST_SITES];
    float room[MAX_CHAIN_ITEMS + 8];
    int counts[MAX_GASES];
    chain_inputs inputs;
    chain_sums sums;
} chain_memory;

/* A move that is being tried. Index 0 is the guest that goes and 1 the one that comes; a gas of -1
 * is none. */
typedef struct {
    int gases[2], index;
    float energy; /* the change so far */
    float log_ratio;
} trial;

FUNCTION GLOBAL float *number_of(guests all, int gas, int field, int index) {
    GLOBAL const guest_kind *kind = &all.system->kinds[gas];
    return all.numbers + kind->first_number + field * kind->capacity + index;
}

FUNCTION float into_box(float at) { return min(at - floor(at), 0.99999994f); }

/* Completes the pose of the guest that comes, which for all but an insertion follows from the one
 * that goes. */
FUNCTION void pose_after(guests all, trial t, move *m) {
    if (m->type == INSERTION) return;
    float old[QUATERNION + 4];
    UNROLL
    for (int k = 0; k < QUATERNION + 4; k++) old[k] = *number_of(all, t.gases[0], k, t.index);
    m->centre = triple_of(into_box(old[0] + m->centre.x), into_box(old[1] + m->centre.y),
                          into_box(old[2] + m->centre.z));
    if (m->type != DISPLACEMENT) return;
    const triple turn = triple_of(m->quaternion[1], m->quaternion[2], m->quaternion[3]);
    const triple axis = triple_of(old[QUATERNION + 1], old[QUATERNION + 2], old[QUATERNION + 3]);
    const float real = old[QUATERNION] - triple_dot(turn, axis);
    const triple rest =
        triple_add(triple_step(axis, turn, old[QUATERNION]), triple_cross(turn, axis));
    const float per_length = 1.0f / sqrt(real * real + triple_square(rest));
    m->quaternion[0] = real * per_length;
    m->quaternion[1] = rest.x * per_length;
    m->quaternion[2] = rest.y * per_length;
    m->quaternion[3] = rest.z * per_length;
}

/* Puts both guests into local memory, with the framework's energy of each new site if it is not
 * known yet. */
FUNCTION void lay_out(guests all, framework_grids grids, trial t, const move *m,
                      LOCAL_POINTER chain_memory *own) {
    if (t.gases[0] >= 0) {
        FOR_ITEMS(field, FIRST_SITE + 3 * all.system->kinds[t.gases[0]].sites)
            own->removed[field] = *number_of(all, t.gases[0], field, t.index);
    }
    if (t.gases[1] < 0) return;
    GLOBAL const guest_kind *kind = &all.system->kinds[t.gases[1]];
    FOR_ITEMS(s, kind->sites) {
        GLOBAL const guest_site *site = &all.sites[kind->first_site + s];
        const triple at = site_position(all.system, site, m->centre, m->quaternion);
        own->added[FIRST_SITE + 3 * s] = at.x;
        own->added[FIRST_SITE + 3 * s + 1] = at.y;
        own->added[FIRST_SITE + 3 * s + 2] = at.z;
        if (m->type != INSERTION)
            own->of_sites[s] = framework_energy(all.system, kind, site, grids, at);
    }
}

/* The ratio of a move among ideal guests, which see only the framework. */
FUNCTION float log_ideal_ratio(guests all, GLOBAL const chain_task *task, trial t, const move *m,
                               float old_bias) {
    if (m->type == DISPLACEMENT) return -t.energy;
    float ratio = m->type == INSERTION  ? m->bias
                  : m->type == DELETION ? -old_bias
                                        : task->log_mean_weight[t.gases[0]] -
                                              task->log_mean_weight[t.gases[1]] - t.energy;
    const float before = t.gases[0] < 0 ? 1.0f : (float)all.counts[t.gases[0]];
    const float after = t.gases[1] < 0 ? 1.0f : (float)(all.counts[t.gases[1]] + 1);
    if (t.gases[0] >= 0) ratio -= task->log_activity[t.gases[0]];
    if (t.gases[1] >= 0) ratio += task->log_activity[t.gases[1]];
    return ratio + log(before / after);
}

/* Every insertion that is tried is also a test particle (Widom 1963), which measures a gas that is
 * too dilute to be counted. */
FUNCTION void note_test_particle(int gases, int gas, float log_weight, float energy,
                                 LOCAL_POINTER chain_sums *sums) {
    const float weight = boltzmann_factor(max(min(-log_weight, 80.0f), -60.0f));
    sums->test_weights[gas] += weight;
    for (int other = 0; other < gases; other++)
        sums->test_products[gas][other] += weight * (sums->changes[other] + (float)(other == gas));
    sums->test_products[gas][ENERGY] += weight * (sums->changes[ENERGY] + energy);
}

/* The last guest of a gas takes the place of the one that goes. */
FUNCTION void store_guests(guests all, trial t, const move *m, LOCAL_POINTER chain_memory *own) {
    if (t.gases[0] >= 0 && t.gases[0] != t.gases[1]) {
        FOR_ITEMS(field, FIRST_SITE + 3 * all.system->kinds[t.gases[0]].sites)
            *number_of(all, t.gases[0], field, t.index) =
                *number_of(all, t.gases[0], field, all.counts[t.gases[0]] - 1);
    }
    if (t.gases[1] < 0) return;
    const int index = t.gases[0] == t.gases[1] ? t.index : all.counts[t.gases[1]];
    FOR_ITEMS(k, 3 * all.system->kinds[t.gases[1]].sites)
        *number_of(all, t.gases[1], FIRST_SITE + k, index) = own->added[FIRST_SITE + k];
    if (ITEM_INDEX) return;
    const float head[FIRST_SITE] = {m->centre.x,      m->centre.y,      m->centre.z,
                                    m->quaternion[0], m->quaternion[1], m->quaternion[2],
                                    m->quaternion[3], m->energy,        m->bias};
    UNROLL
    for (int field = 0; field < FIRST_SITE; field++)
        *number_of(all, t.gases[1], field, index) = head[field];
}

FUNCTION void count_guests(trial t, LOCAL_POINTER chain_memory *own) {
    UNROLL
    for (int comes = 0; comes < 2; comes++) {
        if (t.gases[comes] < 0) continue;
        own->counts[t.gases[comes]] += 2 * comes - 1;
        own->sums.changes[t.gases[comes]] += (float)(2 * comes - 1);
    }
    own->sums.changes[ENERGY] += t.energy;
}

FUNCTION void take_sample(int gases, LOCAL_POINTER chain_sums *sums) {
    for (int gas = 0; gas < gases; gas++) {
        sums->sums[gas] += sums->changes[gas];
        for (int other = 0; other < gases; other++)
            sums->products[gas][other] += sums->changes[gas] * sums->changes[other];
        sums->products[gas][ENERGY] += sums->changes[gas] * sums->changes[ENERGY];
    }
    sums->sums[ENERGY] += sums->changes[ENERGY];
}

FUNCTION int nearest_point(float at, int points) {
    return (int)((at - floor(at)) * (float)points + 0.5f) % points;
}

/* Counts each centre at its nearest grid point. The gases' grids follow one another. */
FUNCTION void add_to_density(guests all, GLOBAL uint *density) {
    for (int gas = 0; gas < all.system->gases; gas++) {
        GLOBAL const guest_kind *kind = &all.system->kinds[gas];
        const spline_layout s = kind->layout;
        FOR_ITEMS(j, all.counts[gas]) {
            triple at = triple_of(0.0f, 0.0f, 0.0f);
            for (int k = 0; k < 3; k++)
                at = triple_step(at, all.system->to_cell[k], *number_of(all, gas, CENTRE + k, j));
            const int row = nearest_point(at.z, s.nc) * s.nb + nearest_point(at.y, s.nb);
            atomic_inc(&density[row * s.na + nearest_point(at.x, s.na)]);
        }
        density += s.na * s.nb * s.nc;
    }
}

/* A chain's numbers begin with two sets of structure factors, of which the first is current between
 * launches. Zeroed numbers and counts are an empty box. */
KERNEL run_chains(int first_group, GLOBAL const gcmc_system *model, GLOBAL const guest_site *sites,
                  GLOBAL const site_pair *pairs, GLOBAL const float *waves,
                  GLOBAL const float *values, GLOBAL const uint *blocked,
                  GLOBAL const voxel_proposal *proposals, GLOBAL const chain_task *tasks,
                  GLOBAL float *numbers, GLOBAL int *counts, GLOBAL chain_sums *sums,
                  GLOBAL uint *density) {
    LOCAL chain_memory own;
    /* By way of local memory, the inputs stay out of AMD's few scalar registers. */
    if (!ITEM_INDEX) {
        const chain_inputs given = {model,
                                    sites,
                                    pairs,
                                    waves,
                                    {values, blocked},
                                    proposals,
                                    &tasks[GROUP_INDEX],
                                    numbers + (ulong)GROUP_INDEX * (ulong)model->numbers_in_chain,
                                    counts + GROUP_INDEX * MAX_GASES,
                                    &sums[GROUP_INDEX],
                                    density};
        own.inputs = given;
        const chain_sums no_sums = {{0.0f}, {{0.0f}}, {0.0f}, {{0.0f}}, {0.0f}, 0};
        own.sums = no_sums;
        for (int gas = 0; gas < MAX_GASES; gas++) own.counts[gas] = given.counts[gas];
    }
    BARRIER();

    int current = 0; /* where the structure factors are */

    for (int round = 0; round < own.inputs.task->rounds; round++) {
        BARRIER();
        GLOBAL const gcmc_system *system = own.inputs.system;
        GLOBAL const chain_task *task = own.inputs.task;
        const framework_grids grids = own.inputs.grids;
        const pair_settings settings = system->pairs;
        const guests all = {&settings,          system,    own.inputs.sites, own.inputs.pairs,
                            own.inputs.numbers, own.counts};
        FOR_ITEMS(i, MOVES_IN_ROUND) {
            const philox_words counter = {
                {task->stream[0], task->stream[1], task->first_round + (uint)round, 4u * (uint)i}};
            own.moves[i] = draw_move(system, all.sites, grids, own.inputs.proposals, task, counter);
        }
        BARRIER();
        for (int i = 0; i < MOVES_IN_ROUND; i++) {
            if (own.moves[i].type == NO_MOVE) continue;
            BARRIER();
            move m = own.moves[i];
            trial t = {{m.type == INSERTION ? -1 : m.gas, m.type == DELETION ? -1 : m.new_gas},
                       picked(m.pick, own.counts[m.gas]),
                       0.0f,
                       0.0f};
            if (t.gases[0] >= 0 && !own.counts[m.gas]) continue;
            if (t.gases[1] >= 0) pose_after(all, t, &m);
            lay_out(all, grids, t, &m, &own);
            BARRIER();

            if (t.gases[0] >= 0 && t.gases[1] >= 0) {
                for (int s = 0; s < system->kinds[m.new_gas].sites; s++)
                    m.energy += own.of_sites[s];
                if (m.energy > 1000.0f) continue;
            }
            t.energy = m.energy - (t.gases[0] < 0 ? 0.0f : own.removed[FRAMEWORK_ENERGY]);
            t.log_ratio = log_ideal_ratio(all, task, t, &m,
                                          t.gases[0] < 0 ? 0.0f : own.removed[INSERTION_BIAS]);
            if (m.type == DISPLACEMENT) {
                if (m.log_uniform > t.log_ratio) continue;
                m.log_uniform -= min(t.log_ratio, 0.0f);
                t.log_ratio = 0.0f;
            }

            float of_item = 0.0f, among_guests = 0.0f, of_images = 0.0f;
            int is_charged = 0;
            for (int comes = 1; comes >= 0; comes--) {
                const int gas = comes ? t.gases[1] : t.gases[0];
                const float sign = (float)(2 * comes - 1);
                if (gas < 0) continue;
                if (LANES == 1 || of_item < OVERLAP)
                    of_item += sign * energy_of_pairs(all, gas, comes ? own.added : own.removed,
                                                      t.gases[0], t.index);
                among_guests += sign * energy_of_tails(all, gas, t.gases[0]);
                of_images += sign * system->kinds[gas].own_images;
                is_charged |= system->kinds[gas].is_charged;
            }
            const int has_room = t.gases[1] < 0 || t.gases[0] == t.gases[1] ||
                                 own.counts[m.new_gas] < system->kinds[m.new_gas].capacity;
            among_guests += total_of_items(of_item, own.room);
            m.log_uniform -= min(t.log_ratio - among_guests, 0.0f);

            /* A test particle needs its whole energy, unless it counts for nothing. */
            const int is_test = m.type == INSERTION && task->tests[m.gas] && among_guests < 20.0f;
            if (m.log_uniform > 0.0f && !is_test) continue;
            if (is_charged) {
                of_item = change_in_fourier(all, own.inputs.waves, all.numbers + current,
                                            all.numbers + (2 * system->waves - current), t.gases,
                                            own.removed, own.added);
                const float fourier = total_of_items(of_item, own.room) - of_images;
                among_guests += fourier;
                m.log_uniform -= min(-fourier, 0.0f);
            }
            t.energy += among_guests;
            if (is_test && !ITEM_INDEX)
                note_test_particle(system->gases, m.gas, m.bias - among_guests, t.energy,
                                   &own.sums);
            if (!(m.log_uniform <= 0.0f)) continue;

            if (!has_room) {
                if (!ITEM_INDEX) own.sums.was_full = 1;
                continue;
            }

            if (m.type != DELETION && m.type != INSERTION) {
                const int voxel = task->first_proposal[m.new_gas] + voxel_at(system, m.centre);
                m.bias = max(-m.energy - own.inputs.proposals[voxel].log_weight, 0.0f);
            }
            store_guests(all, t, &m, &own);
            if (is_charged) current = 2 * system->waves - current;
            BARRIER();
            if (!ITEM_INDEX) count_guests(t, &own);
        }
        BARRIER();
        if (!ITEM_INDEX) take_sample(system->gases, &own.sums);
        if (task->counts_density) add_to_density(all, own.inputs.density);
    }
    BARRIER();
    FOR_ITEMS(i, current) own.inputs.numbers[i] = own.inputs.numbers[current + i];
    if (ITEM_INDEX) return;
    for (int gas = 0; gas < MAX_GASES; gas++) own.inputs.counts[gas] = own.counts[gas];
    *own.inputs.sums = own.sums;
}

/* Drawing the moves of grand-canonical Monte Carlo. Nothing here depends on the other guests, so a
 * chain's items draw a whole round of moves at once.
 *
 * An insertion picks a voxel of the cell in proportion to a weight m, which is near its mean
 * Boltzmann factor. It is drawn κ times as often as a deletion, and is dropped at once with the
 * chance 1 − w / κm, where w is the Boltzmann factor of the framework's energy. So guests are tried
 * in proportion to the lesser of w and κm, and only the rest, ln(w / κm) where that is positive,
 * is left to enter the acceptance. It is called the bias. */

#define TWO_PI 6.28318531f
#define SHORTEST_STEP 0.08f /* Å, and radians */
#define LOG_STEP_RANGE 2.7f /* the longest step is e to this times as long */

enum { NO_MOVE, INSERTION, DELETION, DISPLACEMENT, IDENTITY_CHANGE };

typedef struct {
    int type, gas, new_gas;
    uint pick;         /* which guest, as a share of 2³² */
    float log_uniform; /* the move is accepted if its logarithmic ratio is above this */
    /* An insertion's place and orientation; a displacement's shift and turn. */
    triple centre;
    float quaternion[4];
    float energy, bias;
} move;

FUNCTION int picked(uint word, int count) { return (int)((ulong)word * (ulong)count >> 32); }

/* Strictly between 0 and 1, and fine near 0. */
FUNCTION float log_uniform_from(uint word) {
    return log(min(((float)word + 0.5f) * (1.0f / 4294967296.0f), 0.99999994f));
}

/* Uniform over all rotations (Shoemake 1992). */
FUNCTION void draw_orientation(philox_words words, float quaternion[4]) {
    const float share = uniform_from(words.at[0]);
    const float first = TWO_PI * uniform_from(words.at[1]),
                second = TWO_PI * uniform_from(words.at[2]);
    quaternion[0] = sqrt(share) * cos(first);
    quaternion[1] = sqrt(share) * sin(first);
    quaternion[2] = sqrt(1.0f - share) * cos(second);
    quaternion[3] = sqrt(1.0f - share) * sin(second);
}

FUNCTION triple within_cube(philox_words words) {
    return triple_of(uniform_from(words.at[0]), uniform_from(words.at[1]),
                     uniform_from(words.at[2]));
}

FUNCTION float along_box(GLOBAL const gcmc_system *system, int axis, int cell, int voxel,
                         float within) {
    return ((float)(cell * system->voxels[axis] + voxel) + within) /
           (float)(system->cells[axis] * system->voxels[axis]);
}

/* Voxels and cells are numbered with a fastest. */
FUNCTION triple place_in_voxel(GLOBAL const gcmc_system *system, int cell, int voxel,
                               triple within) {
    GLOBAL const int *n = system->voxels, *m = system->cells;
    return triple_of(along_box(system, 0, cell % m[0], voxel % n[0], within.x),
                     along_box(system, 1, cell / m[0] % m[1], voxel / n[0] % n[1], within.y),
                     along_box(system, 2, cell / (m[0] * m[1]), voxel / (n[0] * n[1]), within.z));
}

FUNCTION int voxel_along(GLOBAL const gcmc_system *system, int axis, float at) {
    return (int)(at * (float)(system->cells[axis] * system->voxels[axis])) % system->voxels[axis];
}

/* For a centre within the box. */
FUNCTION int voxel_at(GLOBAL const gcmc_system *system, triple at) {
    return (voxel_along(system, 2, at.z) * system->voxels[1] + voxel_along(system, 1, at.y)) *
               system->voxels[0] +
           voxel_along(system, 0, at.x);
}

/* Stops at the first site that overlaps with the framework beyond all hope. */
FUNCTION float energy_of_pose(GLOBAL const gcmc_system *system, GLOBAL const guest_site *sites,
                              framework_grids grids, int gas, triple centre,
                              const float quaternion[4]) {
    GLOBAL const guest_kind *kind = &system->kinds[gas];
    float sum = 0.0f;
    for (int s = 0; s < kind->sites && sum < OVERLAP; s++) {
        GLOBAL const guest_site *site = &sites[kind->first_site + s];
        sum += framework_energy(system, kind, site, grids,
                                site_position(system, site, centre, quaternion));
    }
    return sum;
}

/* `counter` names the move; its last word has two bits to spare at the bottom. */
FUNCTION move draw_move(GLOBAL const gcmc_system *system, GLOBAL const guest_site *sites,
                        framework_grids grids, GLOBAL const voxel_proposal *proposals,
                        GLOBAL const chain_task *task, philox_words counter) {
    const philox_words choice = philox(counter, 0, 0);
    const float share = uniform_from(choice.at[0]);
    const int gases = system->gases,
              pair_of_gases = picked(choice.at[1], gases * max(gases - 1, 1));
    move m;
    m.type = share < system->insertion_limit      ? INSERTION
             : share < system->deletion_limit     ? DELETION
             : share < system->displacement_limit ? DISPLACEMENT
                                                  : IDENTITY_CHANGE;
    m.gas = m.new_gas = pair_of_gases % gases;
    if (m.type == IDENTITY_CHANGE) m.new_gas = (m.gas + 1 + pair_of_gases / gases) % gases;
    m.pick = choice.at[2];
    m.centre = triple_of(0.0f, 0.0f, 0.0f);
    m.quaternion[0] = 1.0f;
    m.quaternion[1] = m.quaternion[2] = m.quaternion[3] = m.energy = m.bias = m.log_uniform = 0.0f;
    if (m.type != DELETION) {
        counter.at[3] += 1;
        const philox_words place = philox(counter, 0, 0);
        counter.at[3] += 1;
        const philox_words turn = philox(counter, 0, 0);
        const triple half_way = triple_of(0.5f, 0.5f, 0.5f);
        if (m.type == DISPLACEMENT) {
            /* Steps of many lengths suit tight wells and open pores alike, with nothing to tune. */
            const float step = SHORTEST_STEP * exp(LOG_STEP_RANGE * uniform_from(place.at[3]));
            m.centre = times_edges(triple_scale(triple_sub(within_cube(place), half_way), 2 * step),
                                   system->inverse);
            const triple axis = triple_scale(triple_sub(within_cube(turn), half_way), step);
            m.quaternion[1] = axis.x;
            m.quaternion[2] = axis.y;
            m.quaternion[3] = axis.z;
        } else if (system->kinds[m.new_gas].sites > 1) {
            draw_orientation(turn, m.quaternion);
        }
        if (m.type == INSERTION) {
            GLOBAL const int *n = system->voxels, *cells = system->cells;
            GLOBAL const voxel_proposal *table = proposals + task->first_proposal[m.gas];
            int voxel = picked(m.pick, n[0] * n[1] * n[2]);
            if ((float)(place.at[3] >> 12) * (1.0f / 1048576.0f) >= table[voxel].own_share)
                voxel = (int)table[voxel].other;
            /* The cells are alike, so the low bits that are left of three words serve to pick one.
             */
            const uint spare = place.at[0] << 24 | (place.at[1] & 255u) << 16 |
                               (place.at[2] & 255u) << 8 | (place.at[3] & 255u);
            m.centre = place_in_voxel(system, picked(spare, cells[0] * cells[1] * cells[2]), voxel,
                                      within_cube(place));
            m.energy = energy_of_pose(system, sites, grids, m.gas, m.centre, m.quaternion);
            const float over = -m.energy - table[voxel].log_weight;
            m.bias = max(over, 0.0f);
            if (over < -23.0f || log_uniform_from(turn.at[3]) > over) m.type = NO_MOVE;
        }
    }
    if (m.type != NO_MOVE) m.log_uniform = log_uniform_from(choice.at[3]);
    return m;
}

/* The logarithm of each voxel's mean Boltzmann factor, from a few random poses. */
KERNEL weigh_voxels(int first_group, int gas, int samples, GLOBAL const gcmc_system *system,
                    GLOBAL const guest_site *sites, GLOBAL const float *values,
                    GLOBAL const uint *blocked, GLOBAL float *log_weights) {
    const framework_grids grids = {values, blocked};
    const int count = system->voxels[0] * system->voxels[1] * system->voxels[2];
    FOR_ITEMS(i, VOXELS_IN_GROUP) {
        const int voxel = GROUP_INDEX * VOXELS_IN_GROUP + i;
        if (voxel >= count) continue;
        float lowest = OVERLAP, sum = 0.0f;
        for (int n = 0; n < samples; n++) {
            philox_words counter = {{(uint)voxel, (uint)n, 0u, 0u}};
            const triple centre =
                place_in_voxel(system, 0, voxel, within_cube(philox(counter, 0, 0)));
            float quaternion[4] = {1.0f, 0.0f, 0.0f, 0.0f};
            if (system->kinds[gas].sites > 1) draw_orientation(philox(counter, 1, 0), quaternion);
            const float energy = energy_of_pose(system, sites, grids, gas, centre, quaternion);
            const float relative = boltzmann_factor(within_range(fabs(energy - lowest)));
            sum = energy < lowest ? sum * relative + 1.0f : sum + relative;
            lowest = min(lowest, energy);
            if (n == 2 && lowest > 1000.0f) break; /* deep in a wall */
        }
        log_weights[voxel] = log(sum / (float)samples) - lowest;
    }
}

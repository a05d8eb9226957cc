/* A guest's energy: with the framework, from the splines; and with the other guests, by pairs and
 * by the Fourier part of the Ewald sum. A guest is a row of numbers, as gcmc.h lists them. */

#define CLOSEST_SQUARE 0.04f /* Å²; keeps the energy of two overlapping sites finite */

#define HOPELESS 300.0f /* no pressure and no attraction makes up for this energy */

/* Adding this and taking it away again rounds to a whole number, in any lanes. */
#define ROUNDING 12582912.0f

FUNCTION triple times_edges(triple v, box_edges e) {
    return triple_of(v.x * e.ax + v.y * e.bx + v.z * e.cx, v.y * e.by + v.z * e.cy, v.z * e.cz);
}

FUNCTION triple site_position(GLOBAL const gcmc_system *system, GLOBAL const guest_site *site,
                              triple centre, const float quaternion[4]) {
    return triple_add(centre, times_edges(rotated(site->offset, quaternion), system->inverse));
}

/* The framework's splines, and the bits of its pockets. */
typedef struct {
    GLOBAL const float *values;
    GLOBAL const uint *blocked;
} framework_grids;

FUNCTION float framework_energy(GLOBAL const gcmc_system *system, GLOBAL const guest_kind *kind,
                                GLOBAL const guest_site *site, framework_grids grids, triple at) {
    const spline_layout s = kind->layout;
    const triple in_cell =
        triple_step(triple_step(triple_scale(system->to_cell[0], at.x), system->to_cell[1], at.y),
                    system->to_cell[2], at.z);
    const float along[3] = {in_cell.x, in_cell.y, in_cell.z};
    const int shape[3] = {s.na, s.nb, s.nc};
    int point[3], nearest[3];
    float within[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        const float place = (along[k] - floor(along[k])) * (float)shape[k];
        point[k] = min((int)place, shape[k] - 1);
        within[k] = place - (float)point[k];
        nearest[k] = within[k] < 0.5f ? point[k] : point[k] + 1 < shape[k] ? point[k] + 1 : 0;
    }
    if (kind->first_blocked_word >= 0) {
        const int bit = (nearest[2] * s.nb + nearest[1]) * s.na + nearest[0];
        if (grids.blocked[kind->first_blocked_word + bit / 32] >> (bit % 32) & 1u) return OVERLAP;
    }
    float unused[3];
    const float kelvin =
        energy_and_gradient(s, grids.values + site->values, site->scale, point, within, 0, unused);
    return min(kelvin * system->per_kelvin, OVERLAP);
}

FUNCTION float sum_of_lanes(lanes v) {
    float parts[LANES];
    lanes_store(v, parts);
    UNROLL
    for (int width = LANES / 2; width > 0; width /= 2) {
        VECTOR_LOOP
        for (int i = 0; i < width; i++) parts[i] += parts[i + width];
    }
    return parts[0];
}

/* The sum of what each item has, which every item gets. Unlike group_sum(), it takes two barriers
 * whatever the size of the group. `room` has MAX_CHAIN_ITEMS + 8 values. */
FUNCTION float total_of_items(float own, LOCAL_POINTER float *room) {
    if (GROUP_SIZE == 1) return own;
    room[8 + ITEM_INDEX] = own;
    BARRIER();
    FOR_ITEMS(i, 8) {
        float sum = 0.0f;
        for (int k = i; k < GROUP_SIZE; k += 8) sum += room[8 + k];
        room[i] = sum;
    }
    BARRIER();
    return room[0] + room[1] + (room[2] + room[3]) + (room[4] + room[5] + (room[6] + room[7]));
}

FUNCTION lanes nearest_image(lanes apart) { return apart - (apart + ROUNDING - ROUNDING); }

FUNCTION lanes pair_energy(const pair_settings *settings, site_pair pair, float charges,
                           lanes square) {
    const lanes none = lanes_of(0.0f);
    lanes energy = none;
    if (pair.repulsion != 0.0f) {
        const lanes inverse = lanes_inverse(square), sixth = inverse * inverse * inverse;
        const lanes repulsion =
            lanes_mad(inverse, lanes_of(pair.quantum_repulsion), lanes_of(pair.repulsion));
        const lanes attraction =
            lanes_mad(inverse, lanes_of(pair.quantum_attraction), lanes_of(pair.attraction));
        energy = lanes_if_below(
            square, settings->square_cutoff,
            lanes_mad(sixth, lanes_mad(sixth, repulsion, -attraction), lanes_of(-pair.shift)),
            none);
    }
    if (charges != 0.0f) {
        const float limit = settings->square_coulomb_cutoff;
        const lanes t = lanes_min(
            lanes_mad(square, lanes_of(settings->per_square), lanes_of(-1.0f)), lanes_of(1.0f));
        lanes screened = lanes_of(settings->screening[SCREENING_TERMS - 1]);
        UNROLL
        for (int k = SCREENING_TERMS - 2; k >= 0; k--)
            screened = lanes_mad(screened, t, lanes_of(settings->screening[k]));
        energy +=
            lanes_if_below(square, limit, charges * (lanes_inverse_root(square) - screened), none);
    }
    return energy;
}

/* The guests of one chain, and how they meet. */
typedef struct {
    const pair_settings *settings;
    GLOBAL const gcmc_system *system;
    GLOBAL const guest_site *sites;
    GLOBAL const site_pair *pairs;
    GLOBAL float *numbers;
    LOCAL_POINTER int *counts;
} guests;

/* This item's part of a guest's energy with all others within the cutoffs. The guest that a move
 * takes out is left out. */
FUNCTION float energy_of_pairs(guests all, int gas, LOCAL_POINTER const float *guest,
                               int removed_gas, int removed) {
    GLOBAL const gcmc_system *system = all.system;
    const box_edges e = all.settings->box;
    const int first_own = system->kinds[gas].first_site, own_sites = system->kinds[gas].sites;
    float sum = 0.0f;
    for (int other = 0; other < system->gases; other++) {
        GLOBAL const guest_kind *kind = &system->kinds[other];
        const int count = all.counts[other], capacity = kind->capacity;
        const float left_out = other == removed_gas ? (float)removed : -1.0f;
        for (int j = ITEM_INDEX * LANES; j < count; j += GROUP_SIZE * LANES) {
            lanes energy = lanes_of(0.0f);
            for (int t = 0; t < kind->sites; t++) {
                GLOBAL const float *from =
                    all.numbers + kind->first_number + (FIRST_SITE + 3 * t) * capacity + j;
                const lanes u = lanes_load(from), v = lanes_load(from + capacity),
                            w = lanes_load(from + 2 * capacity);
                const float charge = all.sites[kind->first_site + t].charge;
                for (int s = 0; s < own_sites; s++) {
                    LOCAL_POINTER const float *own = guest + FIRST_SITE + 3 * s;
                    const lanes a = nearest_image(u - own[0]), b = nearest_image(v - own[1]),
                                c = nearest_image(w - own[2]);
                    const lanes x = lanes_mad(a, lanes_of(e.ax),
                                              lanes_mad(b, lanes_of(e.bx), c * e.cx)),
                                y = lanes_mad(b, lanes_of(e.by), c * e.cy), z = c * e.cz;
                    energy += pair_energy(
                        all.settings,
                        all.pairs[(first_own + s) * system->sites + kind->first_site + t],
                        charge * all.sites[first_own + s].charge,
                        lanes_max(lanes_mad(x, x, lanes_mad(y, y, z * z)),
                                  lanes_of(CLOSEST_SQUARE)));
                }
            }
            const lanes index = LANE_NUMBERS + (float)j, apart = index - left_out;
            energy = lanes_if_below(apart * apart, 0.5f, lanes_of(0.0f), energy);
            sum += sum_of_lanes(lanes_if_below(index, (float)count, energy, lanes_of(0.0f)));
            /* Only the host gains by stopping, since its one item has all the guests. */
            if (LANES > 1 && sum > HOPELESS) return OVERLAP;
        }
    }
    return sum;
}

/* A guest's tail correction with all others, but for one of the gas `removed_gas`. */
FUNCTION float energy_of_tails(guests all, int gas, int removed_gas) {
    float sum = 0.0f;
    for (int other = 0; other < all.system->gases; other++)
        sum += all.system->kinds[gas].tails[other] *
               (float)(all.counts[other] - (other == removed_gas));
    return sum;
}

/* Adds charge × exp(2πi turns), to 2 parts in 10⁶, by the series of half the angle. */
FUNCTION void add_phase(lanes turns, float charge, lanes *real, lanes *imaginary) {
    const lanes x = nearest_image(turns) * 3.14159265f, s = x * x;
    const float of_sine[5] = {0.999999977f, -0.166666476f, 8.33289982e-3f, -1.98008978e-4f,
                              2.5904885e-6f};
    const float of_cosine[5] = {0.999999953f, -0.499999053f, 4.16635847e-2f, -1.38537043e-3f,
                                2.31539317e-5f};
    lanes sine = lanes_of(of_sine[4]), cosine = lanes_of(of_cosine[4]);
    UNROLL
    for (int k = 3; k >= 0; k--) {
        sine = lanes_mad(sine, s, lanes_of(of_sine[k]));
        cosine = lanes_mad(cosine, s, lanes_of(of_cosine[k]));
    }
    sine *= x;
    const lanes twice = (2.0f * charge) * sine;
    *real = lanes_mad(-twice, sine, *real + charge);
    *imaginary = lanes_mad(twice, cosine, *imaginary);
}

/* This item's part of the change in the Fourier energy when one guest goes and one comes, of which
 * either may be of the gas -1, for none. `waves` has all h, all k, all l and all coefficients. The
 * structure factors, first their real parts, are read from `before` and written to `after`. */
FUNCTION float change_in_fourier(guests all, GLOBAL const float *waves, GLOBAL const float *before,
                                 GLOBAL float *after, const int gases[2],
                                 LOCAL_POINTER const float *removed,
                                 LOCAL_POINTER const float *added) {
    const int count = all.system->waves;
    lanes sum = lanes_of(0.0f);
    for (int j = ITEM_INDEX * LANES; j < count; j += GROUP_SIZE * LANES) {
        const lanes h = lanes_load(waves + j), k = lanes_load(waves + count + j),
                    l = lanes_load(waves + 2 * count + j);
        lanes real = lanes_of(0.0f), imaginary = real;
        UNROLL
        for (int comes = 0; comes < 2; comes++) {
            if (gases[comes] < 0) continue;
            GLOBAL const guest_kind *kind = &all.system->kinds[gases[comes]];
            for (int s = 0; s < kind->sites; s++) {
                LOCAL_POINTER const float *at = (comes ? added : removed) + FIRST_SITE + 3 * s;
                const float charge = all.sites[kind->first_site + s].charge;
                if (charge != 0.0f)
                    add_phase(
                        lanes_mad(h, lanes_of(at[0]), lanes_mad(k, lanes_of(at[1]), l * at[2])),
                        comes ? charge : -charge, &real, &imaginary);
            }
        }
        const lanes old_real = lanes_load(before + j),
                    old_imaginary = lanes_load(before + count + j);
        lanes_store(old_real + real, after + j);
        lanes_store(old_imaginary + imaginary, after + count + j);
        sum += lanes_load(waves + 3 * count + j) *
               (real * (2.0f * old_real + real) + imaginary * (2.0f * old_imaginary + imaginary));
    }
    return sum_of_lanes(sum);
}

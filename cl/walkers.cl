/* Molecular dynamics of one rigid guest in the rigid framework, for many such walkers at once.
 *
 * The integrator is velocity Verlet, with the free rotation split into turns about single axes
 * (Dullweber, Leimkuhler and McLachlan 1997, doi:10.1063/1.474310). The framework takes no heat, so
 * at random times a collision gives the walker new momenta (Andersen 1980, doi:10.1063/1.439486).
 */

/* A step is one long chain of dependent operations. A processor gains by having several under way,
 * and a GPU has its other items for that. */
#define WALKERS_OF_ITEM (LANES > 1 ? 4 : 1)

typedef LOCAL_POINTER const walker_system *system_pointer;

typedef struct {
    float energy;
    triple force, torque; /* the torque is along the principal axes */
} loads;

FUNCTION triple in_steps(system_pointer s, triple v) {
    return triple_step(triple_step(triple_scale(s->to_steps[0], v.x), s->to_steps[1], v.y),
                       s->to_steps[2], v.z);
}

/* Even a place that is no number, after a step that was far too long, gives a point of the grid. */
FUNCTION int point_below(float place, int count, float *within) {
    const float below = floor(max(min(place, 1e6f), -1e6f));
    *within = place - below;
    return wrapped((int)below, count);
}

FUNCTION loads loads_of_site(system_pointer s, walker_site site, GLOBAL const float *values,
                             triple place) {
    float within[3], gradient[3];
    const int point[3] = {point_below(place.x, s->layout.na, &within[0]),
                          point_below(place.y, s->layout.nb, &within[1]),
                          point_below(place.z, s->layout.nc, &within[2])};
    const float kelvin = energy_and_gradient(s->layout, values + site.values, site.scale, point,
                                             within, 1, gradient);
    const triple down =
        triple_scale(triple_of(gradient[0], gradient[1], gradient[2]), -s->per_kelvin);
    const loads found = {kelvin * s->per_kelvin,
                         {triple_dot(s->to_steps[0], down), triple_dot(s->to_steps[1], down),
                          triple_dot(s->to_steps[2], down)},
                         {0.0f, 0.0f, 0.0f}};
    return found;
}

FUNCTION loads loads_on(system_pointer s, int shape, GLOBAL const walker_site *sites,
                        GLOBAL const float *values, const walker *w) {
    if (shape == ONE_SITE) return loads_of_site(s, sites[0], values, w->place);
    loads sum = {0.0f, {0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f}};
    for (int i = 0; i < s->sites; i++) {
        const triple arm = rotated(sites[i].offset, w->quaternion);
        const loads own =
            loads_of_site(s, sites[i], values, triple_add(w->place, in_steps(s, arm)));
        sum.energy += own.energy;
        sum.force = triple_add(sum.force, own.force);
        sum.torque = triple_add(sum.torque, triple_cross(arm, own.force));
    }
    const float back[4] = {-w->quaternion[0], w->quaternion[1], w->quaternion[2], w->quaternion[3]};
    sum.torque = rotated(sum.torque, back);
    if (shape == LINEAR_BODY) sum.torque.z = 0.0f;
    return sum;
}

/* By a small rotation vector along the principal axes. Cayley's form needs no sine, and is still a
 * true rotation that its opposite undoes. */
FUNCTION void turn(walker *w, triple by) {
    const float square = triple_square(by) * (1.0f / 16), scale = 1.0f / (1.0f + square);
    const float real = (1.0f - square) * scale, old = w->quaternion[0];
    const triple step = triple_scale(by, 0.5f * scale);
    const triple axis = triple_of(w->quaternion[1], w->quaternion[2], w->quaternion[3]);
    const triple rest =
        triple_add(triple_step(triple_scale(axis, real), step, old), triple_cross(axis, step));
    const float first = old * real - triple_dot(axis, step);
    const float to_unit = 1.5f - 0.5f * (first * first + triple_square(rest));
    w->quaternion[0] = first * to_unit;
    w->quaternion[1] = rest.x * to_unit;
    w->quaternion[2] = rest.y * to_unit;
    w->quaternion[3] = rest.z * to_unit;
    const float back[4] = {-real, step.x, step.y, step.z};
    w->spin = rotated(w->spin, back);
}

/* The kinetic energy is that of a spherical top, and what the last two moments add to it. */
FUNCTION void rotate_freely(system_pointer s, int shape, walker *w) {
    const triple rate = triple_scale(s->inverse_moments, s->time_step);
    turn(w, triple_scale(w->spin, rate.x));
    if (shape != SOLID_BODY) return;
    turn(w, triple_of(0.0f, 0.5f * (rate.y - rate.x) * w->spin.y, 0.0f));
    turn(w, triple_of(0.0f, 0.0f, (rate.z - rate.x) * w->spin.z));
    turn(w, triple_of(0.0f, 0.5f * (rate.y - rate.x) * w->spin.y, 0.0f));
}

FUNCTION void kick(system_pointer s, int shape, walker *w, loads on) {
    w->momentum = triple_step(w->momentum, on.force, 0.5f * s->time_step);
    if (shape != ONE_SITE) w->spin = triple_step(w->spin, on.torque, 0.5f * s->time_step);
}

FUNCTION void keep_in_cell(float *place, float *cell, int count) {
    if (*place >= 0.0f && *place < (float)count) return;
    const float cells = floor(*place / (float)count);
    *place -= cells * (float)count;
    *cell += cells;
}

FUNCTION void drift(system_pointer s, int shape, walker *w) {
    w->place = triple_step(w->place, in_steps(s, w->momentum), s->time_step * s->inverse_mass);
    keep_in_cell(&w->place.x, &w->cell.x, s->layout.na);
    keep_in_cell(&w->place.y, &w->cell.y, s->layout.nb);
    keep_in_cell(&w->place.z, &w->cell.z, s->layout.nc);
    if (shape != ONE_SITE) rotate_freely(s, shape, w);
}

FUNCTION float total_energy(system_pointer s, const walker *w, loads on) {
    const triple squares =
        triple_of(w->spin.x * w->spin.x, w->spin.y * w->spin.y, w->spin.z * w->spin.z);
    return on.energy + 0.5f * (s->inverse_mass * triple_square(w->momentum) +
                               triple_dot(s->inverse_moments, squares));
}

FUNCTION float exponential_from(uint word) { return -log(1.0f - uniform_from(word)); }

/* Three normal numbers, by the method of Box and Muller (1958). */
FUNCTION triple normals_from(philox_words words) {
    const float first = sqrt(2.0f * exponential_from(words.at[0])),
                second = sqrt(2.0f * exponential_from(words.at[1]));
    const float angle = 6.28318531f * uniform_from(words.at[2]);
    return triple_of(first * cos(angle), first * sin(angle),
                     second * cos(6.28318531f * uniform_from(words.at[3])));
}

FUNCTION philox_words words_of(const walker *w, uint use) {
    const philox_words counter = {{w->stream[0], w->stream[1], w->collisions, use}};
    return philox(counter, 0, 0);
}

/* An error that is no number stays so. */
FUNCTION void check_energy(system_pointer s, walker *w, loads on) {
    const float error = fabs(total_energy(s, w, on) - w->energy_at_collision);
    if (!(error <= w->energy_error) && w->energy_error >= 0.0f) w->energy_error = error;
}

/* The first, before any step, keeps the momenta that the walker was given. */
FUNCTION void collide(system_pointer s, int shape, walker *w, loads on) {
    if (w->collisions) {
        check_energy(s, w, on);
        w->momentum = triple_scale(normals_from(words_of(w, 0)), 1.0f / sqrt(s->inverse_mass));
    }
    if (w->collisions && shape != ONE_SITE) {
        const triple n = normals_from(words_of(w, 1));
        w->spin = triple_of(n.x / sqrt(s->inverse_moments.x), n.y / sqrt(s->inverse_moments.y),
                            shape == SOLID_BODY ? n.z / sqrt(s->inverse_moments.z) : 0.0f);
    }
    w->steps_to_collision =
        1 + (int)min(s->steps_to_collision * exponential_from(words_of(w, 2).at[0]), 2e9f);
    w->collisions++;
    w->energy_at_collision = total_energy(s, w, on);
}

FUNCTION triple reference_point(system_pointer s, int shape, const walker *w) {
    if (shape == ONE_SITE) return w->place;
    return triple_add(w->place, in_steps(s, rotated(s->reference, w->quaternion)));
}

/* Each grid point's windows are listed in `listed`, from its entry of `starts` on. */
typedef struct {
    GLOBAL const uint *starts, *listed;
    GLOBAL const window_sampling *windows;
} window_map;

FUNCTION float exposure_at(system_pointer s, window_map map, triple place, float energy) {
    float unused, sum = 0.0f;
    const int a = point_below(place.x + 0.5f, s->layout.na, &unused),
              b = point_below(place.y + 0.5f, s->layout.nb, &unused),
              c = point_below(place.z + 0.5f, s->layout.nc, &unused);
    GLOBAL const uint *start = map.starts + (c * s->layout.nb + b) * s->layout.na + a;
    for (uint i = start[0]; i < start[1]; i++) {
        const window_sampling window = map.windows[map.listed[i]];
        sum +=
            window.weight * boltzmann_factor(min(2.0f * max(window.energy - energy, 0.0f), 80.0f));
    }
    return sum;
}

FUNCTION walker_record record_of(system_pointer s, int shape, const walker *w) {
    const triple cells = triple_of(w->cell.x * (float)s->layout.na, w->cell.y * (float)s->layout.nb,
                                   w->cell.z * (float)s->layout.nc);
    const walker_record made = {
        triple_add(reference_point(s, shape, w), cells),
        {w->quaternion[0], w->quaternion[1], w->quaternion[2], w->quaternion[3]},
        w->exposure,
        w->energy_error};
    return made;
}

/* Advances WALKERS_OF_ITEM walkers. One that has made all its records stands still. */
FUNCTION void advance(system_pointer s, int shape, int steps, GLOBAL const walker_site *sites,
                      GLOBAL const float *values, window_map map, GLOBAL walker *walkers,
                      GLOBAL walker_record *records) {
    walker own[WALKERS_OF_ITEM];
    loads on[WALKERS_OF_ITEM];
    for (int k = 0; k < WALKERS_OF_ITEM; k++) {
        own[k] = walkers[k];
        on[k] = loads_on(s, shape, sites, values, &own[k]);
    }
    for (int step = 0; step < steps; step++) {
        for (int k = 0; k < WALKERS_OF_ITEM; k++) {
            if (own[k].records == s->records) continue;
            if (!own[k].steps_to_collision) collide(s, shape, &own[k], on[k]);
            own[k].steps_to_collision--;
            kick(s, shape, &own[k], on[k]);
            drift(s, shape, &own[k]);
        }
        for (int k = 0; k < WALKERS_OF_ITEM; k++)
            if (own[k].records < s->records) on[k] = loads_on(s, shape, sites, values, &own[k]);
        for (int k = 0; k < WALKERS_OF_ITEM; k++) {
            walker *w = &own[k];
            if (w->records == s->records) continue;
            kick(s, shape, w, on[k]);
            if (map.starts)
                w->exposure += exposure_at(s, map, reference_point(s, shape, w), on[k].energy);
            if (--w->steps_to_record) continue;
            check_energy(s, w, on[k]);
            records[k * s->records + w->records++] = record_of(s, shape, w);
            w->steps_to_record = s->stride;
            w->exposure = w->energy_error = 0.0f;
        }
    }
    for (int k = 0; k < WALKERS_OF_ITEM; k++) walkers[k] = own[k];
}

/* A group takes `in_group` walkers, a multiple of four. `starts` is null where no window is
 * sampled. Each shape of body has a kernel of its own, which holds only what that needs. By way
 * of local memory, the system stays out of AMD's few scalar registers. */
#define DEFINE_WALK(name, shape)                                                                   \
    KERNEL name(int first_group, int in_group, int steps, GLOBAL const walker_system *system,      \
                GLOBAL const walker_site *sites, GLOBAL const float *values,                       \
                GLOBAL const uint *starts, GLOBAL const uint *listed,                              \
                GLOBAL const window_sampling *windows, GLOBAL walker *walkers,                     \
                GLOBAL walker_record *records) {                                                   \
        LOCAL walker_system s;                                                                     \
        if (!ITEM_INDEX) s = *system;                                                              \
        BARRIER();                                                                                 \
        const window_map map = {starts, listed, windows};                                          \
        FOR_ITEMS(i, in_group / WALKERS_OF_ITEM) {                                                 \
            const int first = GROUP_INDEX * in_group + i * WALKERS_OF_ITEM;                        \
            advance(&s, shape, steps, sites, values, map, walkers + first,                         \
                    records + first * s.records);                                                  \
        }                                                                                          \
    }

DEFINE_WALK(walk_sites, ONE_SITE)
DEFINE_WALK(walk_linear_bodies, LINEAR_BODY)
DEFINE_WALK(walk_solid_bodies, SOLID_BODY)

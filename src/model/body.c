/* Makes a probe's body, which is also how a probe is checked and completed. */
#include "model/body.h"

#include <assert.h>

#include "math/enclosing_ball.h"
#include "math/random.h"
#include "math/rotation.h"
#include "model/radii.h"

#define IN_LINE 1e-2 /* the sine of an angle */
#define TRIAL_CONFORMERS 24
#define MAX_PROBE_RADIUS 30.0 /* Å */
#define CENTRING_STEPS 2000
/* These two keep rounding in a file from settling a tie. */
#define CLEARLY_FARTHER 1e-2 /* Å */
#define CLEARLY_CHEAPER 0.98

/* Axes with z from the first point to the second, and x toward the third. */
static mat3 axes_through(vec3 first, vec3 second, vec3 third) {
    if (vec_distance(first, second) < 1e-9) return VS_IDENTITY;
    vec3 z = vec_unit(vec_sub(second, first)), y = vec_cross(z, vec_sub(third, first));
    y = vec_length(y) > 1e-9 ? vec_unit(y) : vec_across(z);
    return (mat3){{vec_cross(y, z), y, z}};
}

static vec3 rotated_about(vec3 point, vec3 pivot, const mat3 *rotation) {
    return vec_add(pivot, vec_times(vec_sub(point, pivot), rotation));
}

void vs_place_atoms(const vs_body *body, const vs_configuration *configuration, vec3 *atoms,
                    vs_hinge *hinges) {
    for (size_t i = 0; i < body->count; i++) atoms[i] = body->sites[i].position;
    for (size_t j = 0; j < body->joint_count; j++) {
        vs_hinge hinge = body->hinges[j];
        uint64_t moves = body->joints[j].moves;
        mat3 rotation =
            vs_rotation_about(hinge.axis, configuration->angles[j] - body->rest_angles[j]);
        for (size_t i = 0; i < body->count; i++)
            if (moves >> i & 1) atoms[i] = rotated_about(atoms[i], hinge.pivot, &rotation);
        if (!hinges) continue;
        hinges[j] = hinge;
        for (size_t k = 0; k < j; k++)
            if (body->joints[k].moves & moves)
                hinges[k] = (vs_hinge){rotated_about(hinges[k].pivot, hinge.pivot, &rotation),
                                       vec_times(hinges[k].axis, &rotation)};
    }
    for (size_t i = 0; i < body->count; i++)
        atoms[i] = vec_add(configuration->position, vec_times(atoms[i], &configuration->rotation));
    for (size_t j = 0; hinges && j < body->joint_count; j++)
        hinges[j] = (vs_hinge){
            vec_add(configuration->position, vec_times(hinges[j].pivot, &configuration->rotation)),
            vec_times(hinges[j].axis, &configuration->rotation)};
}

static double joint_angle(const vs_joint *joint, const vec3 *atoms) {
    const int *at = joint->atoms;
    vec3 back = vec_sub(atoms[at[0]], atoms[at[1]]), bond = vec_sub(atoms[at[2]], atoms[at[1]]);
    if (joint->kind == VS_BEND) return vs_angle_between(back, bond);
    mat3 axes = axes_through(atoms[at[1]], atoms[at[2]], atoms[at[0]]);
    vec3 ahead = vs_along_axes(vec_sub(atoms[at[3]], atoms[at[2]]), &axes);
    double middle = (joint->low + joint->high) / 2;
    return middle + remainder(atan2(ahead.y, ahead.x) - middle, 2 * M_PI);
}

static double angle_at(const vs_joint *joint, double share) {
    return joint->low + (joint->high - joint->low) * share;
}

vs_configuration vs_random_configuration(const vs_body *body, uint64_t *state) {
    vec3 spin_axis = vs_random_direction(state), aside = vs_random_direction(state);
    vs_configuration configuration = {.rotation = axes_through(vec(0, 0, 0), spin_axis, aside)};
    for (size_t j = 0; j < body->joint_count; j++)
        configuration.angles[j] = angle_at(&body->joints[j], vs_next_random(state));
    return configuration;
}

/* Places a conformer at the origin, unrotated. Successive trials spread evenly over the joints'
 * ranges, and trial 0 sets all joints alike. */
static vs_configuration place_trial(const vs_body *body, int trial, vec3 *atoms, vs_hinge *hinges) {
    static const double irrationals[VS_MAX_JOINTS] = {0.6180340, 0.4142136, 0.7320508, 0.2360680};
    vs_configuration placed = {.rotation = VS_IDENTITY};
    for (size_t j = 0; j < body->joint_count; j++)
        placed.angles[j] = angle_at(&body->joints[j], fmod(0.37 + trial * irrationals[j], 1));
    vs_place_atoms(body, &placed, atoms, hinges);
    return placed;
}

/* Three atoms that are far from lying in line, if there are such. */
static void spanning_atoms(const vec3 *atoms, size_t count, size_t three[3]) {
    three[0] = three[1] = three[2] = 0;
    double apart = 0, aside = 0;
    for (size_t i = 1; i < count; i++) {
        double distance = vec_distance(atoms[i], atoms[0]);
        if (distance <= apart + (apart > 0 ? CLEARLY_FARTHER : 0)) continue;
        apart = distance;
        three[1] = i;
    }
    vec3 line = vec_sub(atoms[three[1]], atoms[0]);
    for (size_t i = 1; i < count && apart > 0; i++) {
        double distance = vec_length(vec_cross(vec_sub(atoms[i], atoms[0]), line)) / apart;
        if (distance <= aside + (aside > 0 ? CLEARLY_FARTHER : VS_SAME_SITE)) continue;
        aside = distance;
        three[2] = i;
    }
}

vs_configuration vs_renumbered(const vs_body *body, const vs_configuration *configuration,
                               size_t symmetry) {
    assert(symmetry <= body->symmetry_count); /* equal while a new one is being checked */
    if (!symmetry) return *configuration;
    vec3 placed[VS_MAX_SITES], wanted[VS_MAX_SITES];
    vs_place_atoms(body, configuration, placed, NULL);
    for (size_t i = 0; i < body->count; i++) wanted[i] = placed[body->symmetries[symmetry][i]];
    vs_configuration image = {.rotation = VS_IDENTITY};
    for (size_t j = 0; j < body->joint_count; j++) {
        const vs_joint *joint = &body->joints[j];
        image.angles[j] = fmin(fmax(joint_angle(joint, wanted), joint->low), joint->high);
    }
    vs_place_atoms(body, &image, placed, NULL);
    size_t at[3];
    spanning_atoms(placed, body->count, at);
    mat3 from = axes_through(placed[at[0]], placed[at[1]], placed[at[2]]);
    mat3 to = axes_through(wanted[at[0]], wanted[at[1]], wanted[at[2]]);
    mat3 back = mat_inverse(&from);
    image.rotation = vs_rotation_then(&back, &to);
    image.position = vec_sub(wanted[0], vec_times(placed[0], &image.rotation));
    return image;
}

static bool alike(const vs_site *a, const vs_site *b) {
    return a->radius == b->radius && a->epsilon == b->epsilon && a->sigma == b->sigma &&
           a->quantum_mass == b->quantum_mass && a->charge == b->charge &&
           strcmp(a->type, b->type) == 0;
}

/* Follows each atom through the rotation that takes three of them to three others. */
static bool match(const vs_body *body, const vec3 *atoms, const size_t from[3], const size_t to[3],
                  uint8_t *numbers) {
    mat3 before = axes_through(atoms[from[0]], atoms[from[1]], atoms[from[2]]);
    mat3 after = axes_through(atoms[to[0]], atoms[to[1]], atoms[to[2]]);
    uint64_t taken = 0;
    for (size_t i = 0, k; i < body->count; i++) {
        vec3 local = vs_along_axes(vec_sub(atoms[i], atoms[from[0]]), &before);
        vec3 moved = vec_add(atoms[to[0]], vec_times(local, &after));
        for (k = 0; k < body->count; k++)
            if (!(taken >> k & 1) && vec_distance(atoms[k], moved) < VS_SAME_SITE &&
                alike(&body->sites[i], &body->sites[k]))
                break;
        if (k == body->count) return false;
        taken |= (uint64_t)1 << k;
        numbers[i] = (uint8_t)k;
    }
    return true;
}

/* The most that an atom is off, over conformers from all of the joints' ranges. */
static double asymmetry_of(const vs_body *body, size_t symmetry) {
    double most = 0;
    for (int trial = 0; trial < (body->joint_count ? TRIAL_CONFORMERS : 1); trial++) {
        vec3 before[VS_MAX_SITES], after[VS_MAX_SITES];
        vs_configuration configuration = place_trial(body, trial, before, NULL);
        vs_configuration image = vs_renumbered(body, &configuration, symmetry);
        vs_place_atoms(body, &image, after, NULL);
        for (size_t i = 0; i < body->count; i++)
            most = fmax(most, vec_distance(after[i], before[body->symmetries[symmetry][i]]));
    }
    return most;
}

static void try_symmetry(vs_body *body, const vec3 *atoms, const size_t from[3],
                         const size_t to[3]) {
    size_t next = body->symmetry_count;
    if (next == VS_MAX_SYMMETRIES || !match(body, atoms, from, to, body->symmetries[next])) return;
    for (size_t known = 0; known < next; known++)
        if (memcmp(body->symmetries[known], body->symmetries[next], body->count) == 0) return;
    double asymmetry = asymmetry_of(body, next);
    if (asymmetry > VS_SAME_SITE) return;
    body->asymmetry = fmax(body->asymmetry, asymmetry);
    body->symmetry_count++;
}

/* Finds the renumberings that rotating and flexing can undo. Mirror images are not among them,
 * since no motion leads to one. A chain's reversal shows when its joints are set alike. */
static void find_symmetries(vs_body *body) {
    for (size_t i = 0; i < body->count; i++) body->symmetries[0][i] = (uint8_t)i;
    body->symmetry_count = 1;
    vec3 atoms[VS_MAX_SITES];
    place_trial(body, 0, atoms, NULL);
    size_t from[3], to[3];
    spanning_atoms(atoms, body->count, from);
    double apart = vec_distance(atoms[from[0]], atoms[from[1]]);
    for (to[0] = 0; to[0] < body->count; to[0]++)
        for (to[1] = 0; to[1] < body->count; to[1]++)
            if (fabs(vec_distance(atoms[to[0]], atoms[to[1]]) - apart) < VS_SAME_SITE)
                for (to[2] = 0; to[2] < body->count; to[2]++) try_symmetry(body, atoms, from, to);
}

static bool in_line(vec3 a, vec3 b) {
    return vec_length(vec_cross(a, b)) <= IN_LINE * vec_length(a) * vec_length(b);
}

static double distance_from(vs_hinge line, vec3 point) {
    return vec_length(vec_cross(vec_sub(point, line.pivot), line.axis));
}

/* The first atom off a line, or else a point on it. */
static vec3 atom_beside(const vs_body *body, vs_hinge line) {
    for (size_t i = 0; i < body->count; i++)
        if (distance_from(line, body->sites[i].position) > VS_SAME_SITE)
            return body->sites[i].position;
    return line.pivot;
}

static vs_status set_hinge(vs_body *body, size_t j, const vec3 *atoms, vs_error *err) {
    const vs_joint *joint = &body->joints[j];
    const int *at = joint->atoms, last = at[joint->kind == VS_BEND ? 2 : 3];
    vec3 back = vec_sub(atoms[at[0]], atoms[at[1]]), bond = vec_sub(atoms[at[2]], atoms[at[1]]);
    if (vec_length(back) < VS_SAME_SITE || vec_length(bond) < VS_SAME_SITE)
        return vs_fail(err, VS_ERR_INPUT, "two atoms of the joint at atom %d coincide", at[1]);
    if ((joint->moves >> at[0] & 1) == (joint->moves >> last & 1))
        return vs_fail(err, VS_ERR_INPUT,
                       "the joint at atom %d must move one of atoms %d and %d, and not the other; "
                       "list the atoms that it moves under \"moves\"",
                       at[1], at[0], last);
    vs_hinge hinge = {atoms[at[1]], vec_unit(bond)};
    if (joint->kind == VS_BEND) {
        bool straight = distance_from(hinge, atoms[at[0]]) <= VS_SAME_SITE;
        vec3 aside = straight ? atom_beside(body, hinge) : atoms[at[0]];
        hinge.axis = vec_scale(axes_through(hinge.pivot, atoms[at[2]], aside).row[1], -1);
    } else if (in_line(back, bond) || in_line(bond, vec_sub(atoms[last], atoms[at[2]]))) {
        return vs_fail(err, VS_ERR_INPUT,
                       "the torsion about atoms %d and %d has three atoms in line, and so no angle",
                       at[1], at[2]);
    }
    if (joint->moves >> at[0] & 1) hinge.axis = vec_scale(hinge.axis, -1);
    body->hinges[j] = hinge;
    body->rest_angles[j] = joint_angle(joint, atoms);
    return VS_OK;
}

/* Sorting by this puts each joint before those that carry it. */
static int rank_of(const vs_joint *joint) {
    return 2 * __builtin_popcountll(joint->moves) + (joint->kind == VS_TORSION);
}

static vs_status set_joints(vs_body *body, const vs_probe *probe, vs_error *err) {
    for (size_t j = 0, k; j < body->joint_count; j++) {
        for (k = j; k && rank_of(&body->joints[k - 1]) > rank_of(&probe->joints[j]); k--)
            body->joints[k] = body->joints[k - 1];
        body->joints[k] = probe->joints[j];
        body->moving |= probe->joints[j].moves;
    }
    vec3 atoms[VS_MAX_SITES];
    for (size_t i = 0; i < body->count; i++) atoms[i] = body->sites[i].position;
    for (size_t j = 0; j < body->joint_count; j++) VS_TRY(set_hinge(body, j, atoms, err));
    for (int trial = 0; trial < TRIAL_CONFORMERS; trial++) {
        vs_configuration configuration = place_trial(body, trial, atoms, NULL);
        for (size_t j = 0; j < body->joint_count; j++) {
            const vs_joint *joint = &body->joints[j];
            bool consistent = fabs(joint_angle(joint, atoms) - configuration.angles[j]) < IN_LINE;
            for (size_t k = j + 1; k < body->joint_count; k++)
                consistent &= !(joint->moves & body->joints[k].moves) ||
                              !(joint->moves & ~body->joints[k].moves);
            if (!consistent)
                return vs_fail(err, VS_ERR_INPUT,
                               "the joint at atom %d and another upset each other; each must move "
                               "a whole branch of the molecule, which \"moves\" can name",
                               joint->atoms[1]);
        }
    }
    return VS_OK;
}

typedef struct {
    vs_hinge spin_axis; /* from the reference point */
    size_t flip;
    int spin_order;
    double cost;
} axis_choice;

/* +1 if a symmetry keeps the reference point and the axis, -1 if it reverses the axis, else 0. */
static int effect_on(const vs_body *body, vs_hinge spin_axis, size_t symmetry) {
    int effect = 0;
    for (int trial = 0; trial < (body->joint_count ? 4 : 1); trial++) {
        vec3 atoms[VS_MAX_SITES];
        vs_configuration before = place_trial(body, trial, atoms, NULL);
        vs_configuration after = vs_renumbered(body, &before, symmetry);
        vec3 reference_point = vec_add(after.position, vec_times(spin_axis.pivot, &after.rotation));
        vec3 axis = vec_times(spin_axis.axis, &after.rotation);
        int now = vec_dot(axis, spin_axis.axis) > 0 ? 1 : -1;
        if (vec_distance(reference_point, spin_axis.pivot) > VS_SAME_SITE || now == -effect ||
            vec_distance(vec_scale(axis, now), spin_axis.axis) > VS_SAME_SITE)
            return 0;
        effect = now;
    }
    return effect;
}

/* Keeps the axis if it needs clearly fewer poses than the best so far. */
static void consider_axis(const vs_body *body, vec3 origin, vec3 toward, axis_choice *best) {
    if (vec_length(toward) < 10 * VS_SAME_SITE) return;
    axis_choice choice = {.spin_axis = {origin, vec_unit(toward)}, .spin_order = 1};
    for (size_t symmetry = 1; symmetry < body->symmetry_count; symmetry++) {
        int effect = effect_on(body, choice.spin_axis, symmetry);
        if (effect < 0 && !choice.flip) choice.flip = symmetry;
        choice.spin_order += effect > 0 && !body->joint_count;
    }
    double max_radius = 0, axial_radius = 0;
    for (int trial = 0; trial < (body->joint_count ? TRIAL_CONFORMERS : 1); trial++) {
        vec3 atoms[VS_MAX_SITES];
        place_trial(body, trial, atoms, NULL);
        for (size_t i = 0; i < body->count; i++) {
            max_radius = fmax(max_radius, vec_distance(atoms[i], origin));
            axial_radius = fmax(axial_radius, distance_from(choice.spin_axis, atoms[i]));
        }
    }
    choice.cost = max_radius * max_radius * (axial_radius + VS_SAME_SITE) / choice.spin_order /
                  (choice.flip ? 2 : 1);
    if (choice.cost < CLEARLY_CHEAPER * best->cost) *best = choice;
}

/* For rigid and flexible bodies alike, the reference point lies in the atoms' convex hull. */
static axis_choice choose_rigid_axis(const vs_body *body) {
    vec3 atoms[VS_MAX_SITES];
    vs_configuration rest = place_trial(body, 0, atoms, NULL);
    vec3 centre = vs_enclosing_ball(atoms, body->count).centre;
    axis_choice best = {.spin_axis = {centre, vec(0, 0, 1)}, .spin_order = 1, .cost = INFINITY};
    size_t at[3];
    spanning_atoms(atoms, body->count, at);
    for (size_t i = 0; i < body->count; i++)
        consider_axis(body, centre, vec_sub(atoms[i], centre), &best);
    if (at[1]) consider_axis(body, centre, vec_unit(vec_sub(atoms[at[1]], atoms[0])), &best);
    /* The axes of the symmetries, but for half turns, which gain little. */
    for (size_t symmetry = 1; symmetry < body->symmetry_count && at[2]; symmetry++) {
        vs_configuration image = vs_renumbered(body, &rest, symmetry);
        const vec3 *row = image.rotation.row;
        vec3 axis = vec(row[1].z - row[2].y, row[2].x - row[0].z, row[0].y - row[1].x);
        consider_axis(body, centre, axis, &best);
    }
    return best;
}

static axis_choice choose_flexible_axis(const vs_body *body) {

    axis_choice best = {.cost = INFINITY};
    for (size_t i = 0; i < body->count; i++) {
        for (size_t k = 0; k < body->count; k++) {
            if ((body->moving >> i | body->moving >> k) & 1) continue;
            vec3 from = body->sites[i].position, toward = vec_sub(body->sites[k].position, from);
            consider_axis(body, from, toward, &best);
            if (i < k) consider_axis(body, vec_step(from, toward, 0.5), toward, &best);
        }
    }
    return best;
}

static void move_to_body_axes(vs_body *body, vs_hinge spin_axis) {
    vec3 aside = atom_beside(body, spin_axis);
    bool thin = vec_distance(aside, spin_axis.pivot) == 0;
    if (thin && body->joint_count) aside = vec_add(aside, body->hinges->axis);
    mat3 axes = axes_through(spin_axis.pivot, vec_add(spin_axis.pivot, spin_axis.axis), aside);
    for (size_t i = 0; i < body->count; i++) {
        vec3 *at = &body->sites[i].position;
        *at = vs_along_axes(vec_sub(*at, spin_axis.pivot), &axes);
        if (hypot(at->x, at->y) <= VS_SAME_SITE) at->x = at->y = 0;
    }
    for (size_t j = 0; j < body->joint_count; j++) {
        vs_hinge *hinge = &body->hinges[j];
        *hinge = (vs_hinge){vs_along_axes(vec_sub(hinge->pivot, spin_axis.pivot), &axes),
                            vs_along_axes(hinge->axis, &axes)};
    }
}

static void measure_radii(vs_body *body) {
    for (int trial = 0; trial < (body->joint_count ? 16 * TRIAL_CONFORMERS : 1); trial++) {
        vec3 atoms[VS_MAX_SITES];
        vs_hinge hinges[VS_MAX_JOINTS];
        place_trial(body, trial, atoms, hinges);
        for (size_t i = 0; i < body->count; i++) {
            body->max_radius = fmax(body->max_radius, vec_length(atoms[i]));
            body->axial_radius = fmax(body->axial_radius, hypot(atoms[i].x, atoms[i].y));
            for (size_t j = 0; j < body->joint_count; j++)
                if (body->joints[j].moves >> i & 1)
                    body->lever_arms[j] =
                        fmax(body->lever_arms[j], distance_from(hinges[j], atoms[i]));
        }
    }
}

vs_status vs_body_init(vs_body *body, const vs_probe *probe, vs_error *err) {
    *body = (vs_body){.count = probe->site_count, .joint_count = probe->joint_count};
    memcpy(body->sites, probe->sites, sizeof body->sites);
    VS_TRY(set_joints(body, probe, err));
    find_symmetries(body);
    axis_choice best = body->joint_count ? choose_flexible_axis(body) : choose_rigid_axis(body);
    if (body->joint_count && isinf(best.cost))
        return vs_fail(err, VS_ERR_INPUT, "the joints must leave two atoms unmoved");
    body->flip = best.flip;
    body->spin_order = best.spin_order;
    move_to_body_axes(body, best.spin_axis);
    measure_radii(body);
    return VS_OK;
}

/* The radius of the smallest ball around the atoms' spheres, within about 0.001 Å and never less.
 * The centre takes shrinking steps toward the outermost atom (Bădoiu and Clarkson 2003). */
static double enclosing_radius(const vs_body *body, const vec3 *atoms) {
    vec3 centre = vs_enclosing_ball(atoms, body->count).centre;
    double least = INFINITY;
    for (int step = 0; step < (body->count > 1 ? CENTRING_STEPS : 1); step++) {
        size_t outermost = 0;
        double radius = 0;
        for (size_t i = 0; i < body->count; i++) {
            double extent = vec_distance(atoms[i], centre) + body->sites[i].radius;
            if (extent > radius) outermost = i;
            radius = fmax(radius, extent);
        }
        least = fmin(least, radius);
        centre = vec_step(centre, vec_sub(atoms[outermost], centre), 1.0 / (step + 2));
    }
    return least;
}

/* Atoms with only an element or a radius describe a hard body, not a model of a gas. */
static bool has_energy(const vs_probe *probe) {
    bool has_lj = false;
    for (const vs_site *site = probe->sites; site < probe->sites + probe->site_count; site++) {
        if (!*site->type && !site->has_epsilon && !vs_is_bare_charge(site)) return false;
        has_lj |= *site->type || site->epsilon > 0;
    }
    return has_lj && !probe->joint_count;
}

static void point_at_itself(vs_probe *probe) {
    probe->info.name = probe->name;
    probe->info.path = probe->path;
}

vs_status vs_probe_finish(vs_probe *probe, vs_error *err) {
    vec3 atoms[VS_MAX_SITES];
    for (size_t i = 0; i < probe->site_count; i++) {
        const vs_site *site = &probe->sites[i];
        atoms[i] = site->position;
        if (!(site->radius >= 0 && site->radius <= VS_MAX_RADIUS))
            return vs_fail(err, VS_ERR_INPUT, "atom %zu has the radius %g, not one from 0 to %g Å",
                           i, site->radius, VS_MAX_RADIUS);
        if (!(vec_distance(atoms[i], atoms[0]) <= 2 * MAX_PROBE_RADIUS))
            return vs_fail(err, VS_ERR_INPUT,
                           "atom %zu is over %g Å from atom 0; give positions in ångströms", i,
                           2 * MAX_PROBE_RADIUS);
    }
    vs_body body;
    VS_TRY(vs_body_init(&body, probe, err));
    probe->info.has_energy = has_energy(probe);
    probe->info.atom_count = probe->site_count;
    probe->info.joint_count = probe->joint_count;
    probe->info.radius = enclosing_radius(&body, atoms);
    point_at_itself(probe);
    return VS_OK;
}

vs_probe *vs_probe_copy(const vs_probe *probe) {
    vs_probe *copy = malloc(sizeof *copy);
    if (!copy) return NULL;
    *copy = *probe;
    point_at_itself(copy);
    return copy;
}

void vs_probe_free(vs_probe *probe) { free(probe); }

const vs_probe_info *vs_probe_describe(const vs_probe *probe) { return &probe->info; }

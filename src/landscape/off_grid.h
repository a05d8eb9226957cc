/* Configurations off the grid with their energies, and small moves from one to another. Lengths are
 * in Å, and a rotation counts by how far it moves an atom. Energies are in kT. */
#ifndef VS_LANDSCAPE_OFF_GRID_H
#define VS_LANDSCAPE_OFF_GRID_H

#include "landscape/landscape.h"
#include "math/rotation.h"

#define VS_MIN_GAIN 0.002 /* a search that lowers an energy by less has come to rest */
/* Splines that are this good have a minimum or a saddle point in its place. */
#define VS_SLIGHT_ERROR 0.01

typedef struct {
    vs_configuration configuration;
    double energy;
} vs_string_image;

/* A translation, and a rotation vector times the body's radius, so that both are lengths. */
typedef struct {
    vec3 parts[2];
} vs_body_move;

static inline const vs_body *vs_body_in(const vs_landscape *land) {
    return &land->layout.poses->body;
}

static inline double vs_move_dot(vs_body_move a, vs_body_move b) {
    return vec_dot(a.parts[0], b.parts[0]) + vec_dot(a.parts[1], b.parts[1]);
}

static inline vs_body_move vs_move_plus(vs_body_move a, vs_body_move b, double times) {
    return (vs_body_move){
        {vec_step(a.parts[0], b.parts[0], times), vec_step(a.parts[1], b.parts[1], times)}};
}

/* Of a linear body's axes, only the last has a meaning. */
static inline int vs_first_axis(const vs_body *body) { return vs_is_linear(body) ? 2 : 0; }

/* This holds for images that are close. */
static inline vs_body_move vs_move_between(const vs_body *body, const vs_string_image *from,
                                           const vs_string_image *to) {
    const vs_configuration *a = &from->configuration, *b = &to->configuration;
    vec3 turn = vec(0, 0, 0);
    const double scale = body->max_radius / (vs_first_axis(body) ? 1 : 2);
    for (int k = vs_first_axis(body); k < 3; k++)
        turn = vec_step(turn, vec_cross(a->rotation.row[k], b->rotation.row[k]), scale);
    return (vs_body_move){{vec_sub(b->position, a->position), turn}};
}

static inline vs_configuration vs_moved(const vs_landscape *land, const vs_configuration *from,
                                        vs_body_move by, double times) {
    vs_configuration to = *from;
    const double radius = vs_body_in(land)->max_radius;
    to.position = vec_step(to.position, by.parts[0], times);
    if (radius > 0)
        to.rotation = vs_rotated_slightly(&to.rotation, vec_scale(by.parts[1], times / radius));
    return to;
}

static inline vs_string_image vs_moved_image(const vs_landscape *land, const vs_string_image *from,
                                             vs_body_move by, double times) {
    vs_string_image to = {.configuration = vs_moved(land, &from->configuration, by, times)};
    to.energy = vs_energy_of(land, &to.configuration);
    return to;
}

/* Returns the energy. */
static inline double vs_gradient_at(const vs_landscape *land, const vs_configuration *at,
                                    vs_body_move *gradient) {
    const double radius = vs_body_in(land)->max_radius;
    const double energy = land->evaluate(land, at, gradient->parts);
    gradient->parts[1] = vec_scale(gradient->parts[1], radius > 0 ? 1 / radius : 0);
    return energy;
}

#endif

/* Which balls can be the nearest somewhere in a box. Distances are to a ball's surface. */
#ifndef VS_GEOMETRY_RIVALS_H
#define VS_GEOMETRY_RIVALS_H

#include "geometry/frame.h"

#define VS_TIE 1e-5 /* Å; distances this close count as equal */

/* Some of an array's balls. */
typedef struct {
    const vs_ball *balls;
    const uint32_t *which;
    size_t count;
} vs_rivals;

static inline const vs_ball *vs_rival(vs_rivals rivals, size_t index) {
    return &rivals.balls[rivals.which[index]];
}

/* The distance to the nearest surface; negative inside a ball. */
static inline double vs_clearance_among(vs_rivals rivals, vec3 point) {
    double least = INFINITY;
    for (size_t i = 0; i < rivals.count; i++) {
        const vs_ball *ball = vs_rival(rivals, i);
        double gap = vec_distance(point, ball->centre) - ball->radius;
        least = VS_MIN(least, gap);
    }
    return least;
}

/* A ball to hold others against. Over the box, its distance lies between two parallel planes. */
typedef struct {
    vs_box box;
    vs_ball ball;
    vec3 slope;
    double square, low, high, slack;
} vs_champion;

static inline vs_champion vs_champion_of(vs_ball ball, vs_box box, double box_radius) {
    vec3 away = vec_sub(box.centre, ball.centre);
    double square = vec_square(away), distance = sqrt(square), touch = VS_MAX(distance, box_radius);
    double inverse = 1 / touch;
    return (vs_champion){.box = box,
                         .ball = ball,
                         .slope = vec_scale(away, inverse),
                         .square = square,
                         .low = square * inverse,
                         .high = ((square + box_radius * box_radius) * inverse + touch) / 2,
                         .slack = 8 * VS_TIE * (touch + 1)};
}

/* False only if the champion is nearer throughout the box. With d and e the distances to the two
 * centres, this bounds e² - (d + extra)² from below, in which only d is not linear. */
static inline bool vs_may_beat(const vs_ball *ball, const vs_champion *champion) {
    double extra = ball->radius - champion->ball.radius;
    vec3 slope = vec_step(vec_sub(champion->ball.centre, ball->centre), champion->slope, -extra);
    double by_low = extra * champion->low, by_high = extra * champion->high;
    double margin =
        vec_square(vec_sub(ball->centre, champion->box.centre)) - champion->square - extra * extra;
    return margin - 2 * (VS_MAX(by_low, by_high) + vec_dot(champion->box.half, vec_abs(slope))) <=
           champion->slack;
}

/* Writes to `kept` those that may be nearest somewhere in the box, and returns them. */
vs_rivals vs_cull(vs_rivals rivals, vs_box box, uint32_t *kept);

#endif

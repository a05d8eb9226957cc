#include "blocking/sphere_cover.h"

#include "math/enclosing_ball.h"

#define MAX_PADDING 2.0 /* Å */
/* RASPA takes the image of a sphere that is under half a cell away along each axis. */
#define HALF_CELL (0.5 - 1e-6)
#define MAX_BALLS 256 /* for one pocket; each slows every insertion */
#define CENTRES_TRIED 12
#define POINTS_SAMPLED 1000

vs_cover_rules vs_cover_rules_for(const vs_layout *layout, const vs_site_map *free_sites) {
    double mark_error = vs_longest_diagonal(&layout->step) / 2;
    vec3 farthest;
    for (int k = 0; k < 3; k++) farthest.at[k] = fmax(HALF_CELL - 1.0 / layout->shape[k], 1e-9);
    return (vs_cover_rules){layout, free_sites, mark_error,
                            2 * mark_error + vs_longest_move(layout) / 2, farthest};
}

bool vs_ball_covers(const vs_cover_rules *rules, vs_ball ball, vec3 point) {
    vec3 apart = vec_sub(point, ball.centre);
    double inner = ball.radius - rules->mark_error + 1e-9;
    if (inner < 0 || vec_square(apart) > inner * inner) return false;
    apart = vec_abs(vs_fractional(rules->layout->reduced, apart));
    return apart.x <= rules->farthest.x && apart.y <= rules->farthest.y &&
           apart.z <= rules->farthest.z;
}

/* The largest radius that is safe, up to `most`. */
static double safe_radius(const vs_cover_rules *rules, vec3 centre, double most) {
    if (!rules->free_sites) return most;
    return vs_distance_to_sites(rules->free_sites, rules->layout, centre,
                                rules->guard + rules->mark_error, most + rules->guard) -
           rules->guard;
}

static vs_ball widest_at(const vs_cover_rules *rules, vec3 centre, double farthest) {
    return (vs_ball){centre,
                     safe_radius(rules, centre, farthest + 2 * (rules->mark_error + MAX_PADDING))};
}

static size_t count_covered(const vs_cover_rules *rules, vs_ball ball, const vs_points *points,
                            size_t stride) {
    size_t count = 0;
    for (size_t i = 0; i < points->count; i += stride)
        count += vs_ball_covers(rules, ball, points->at[i]);
    return count;
}

/* Drops the points that the ball covers, and shrinks it to halfway between them and the free sites,
 * since soft atoms widen the channel as much as the pocket. */
static vs_ball take_points(const vs_cover_rules *rules, vs_ball ball, vs_points *points) {
    size_t kept = 0;
    double square = 0;
    for (size_t i = 0; i < points->count; i++) {
        if (vs_ball_covers(rules, ball, points->at[i]))
            square = VS_MAX(square, vec_square(vec_sub(points->at[i], ball.centre)));
        else
            points->at[kept++] = points->at[i];
    }
    points->count = kept;
    double needed = sqrt(square) + rules->mark_error;
    ball.radius =
        fmin(ball.radius, fmin((needed + ball.radius + rules->guard) / 2, needed + MAX_PADDING));
    return ball;
}

static vs_ball best_ball(const vs_cover_rules *rules, const vs_points *points) {
    vs_ball around = vs_enclosing_ball(points->at, points->count);
    vs_ball best = widest_at(rules, around.centre, around.radius);
    size_t stride = vs_ceil_div(points->count, POINTS_SAMPLED);
    size_t most = count_covered(rules, best, points, stride);
    size_t sampled = vs_ceil_div(points->count, stride), tries = VS_MIN(sampled, CENTRES_TRIED);
    for (size_t i = 0; i < tries && most < sampled; i++) {
        vec3 centre = points->at[(2 * i + 1) * sampled / (2 * tries) * stride];
        vs_ball ball = widest_at(rules, centre, around.radius);
        size_t count = count_covered(rules, ball, points, stride);
        if (count > most) best = ball;
        most = VS_MAX(most, count);
    }
    return best;
}

vs_status vs_cover_points(const vs_cover_rules *rules, vs_points *points, vs_balls *balls,
                          bool *all, vs_error *err) {
    *all = true;
    if (!points->count) return VS_OK;
    vs_ball around = vs_enclosing_ball(points->at, points->count);
    around = widest_at(rules, around.centre, around.radius);
    if (count_covered(rules, around, points, 1) < points->count) {
        size_t kept = 0;
        for (size_t i = 0; i < points->count; i++)
            if (safe_radius(rules, points->at[i], 1.01 * rules->mark_error) > rules->mark_error)
                points->at[kept++] = points->at[i];
        *all = kept == points->count;
        points->count = kept;
    } else if (balls->count < MAX_BALLS &&
               !vs_list_push(balls, take_points(rules, around, points))) {
        return vs_no_memory(err);
    }
    while (points->count && balls->count < MAX_BALLS)
        if (!vs_list_push(balls, take_points(rules, best_ball(rules, points), points)))
            return vs_no_memory(err);
    *all &= !points->count;
    return VS_OK;
}

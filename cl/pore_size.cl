/* The radius of the largest empty ball that holds a point (Gelb and Gubbins 1999).
 *
 * That ball is centred on a vertex of the Voronoi network, or else has the point on its surface.
 * Let the centre of such a ball lie in the direction u from the point. It just touches an atom of
 * radius ρ at a, seen from the point, if its curvature 1 / r is 2 (a·u + ρ) / (a² − ρ²). That is
 * linear in u. So the search minimises the greatest of some linear functions over the unit sphere.
 * As the simplex method does, it goes downhill along the circles on which two of them tie, and
 * changes course where a third atom comes in the way. */

#define TOUCHING 1e-3f /* Å */
#define MAX_CIRCLES 10
#define MAX_RETREATS 8
#define VERTICES_TRIED 8
#define SAME_WAY 0.85f /* the cosine from which on a search would find a known ball again */

/* An atom, as the curvature at which a ball touches it. */
typedef struct {
    triple slope;
    float base;
} obstacle;

FUNCTION float curvature_at(obstacle o, triple direction) {
    return triple_dot(o.slope, direction) + o.base;
}

FUNCTION triple slope_across(obstacle o, triple direction) {
    return triple_step(o.slope, direction, -triple_dot(o.slope, direction));
}

typedef struct {
    const field *f;
    triple point;
    obstacle limit; /* no ball is wider than the widest vertex */
} ball_search;

/* Whether something is in the way of a ball. If so, it is put in `found`. */
FUNCTION int is_obstructed(const ball_search *s, triple direction, float curvature,
                           obstacle *found) {
    *found = s->limit;
    if (curvature < 0.9999f * s->limit.base) return 1;
    const float radius = 1.0f / curvature;
    near_ball atom;
    if (!is_entered(s->f, triple_step(s->point, direction, radius), radius - TOUCHING, &atom))
        return 0;
    const triple centre = triple_sub(triple_scale(direction, radius), atom.away);
    const float scale = 2.0f / max(triple_square(centre) - atom.radius * atom.radius, TOUCHING);
    found->slope = triple_scale(centre, scale);
    found->base = atom.radius * scale;
    return 1;
}

/* A circle of directions. The parameter t is the tangent of half the angle from where it starts. */
typedef struct {
    triple start, outward, onward; /* the last two are radii */
} circle;

FUNCTION triple on_circle(circle c, float t) {
    const float sine = 2.0f * t / (1.0f + t * t);
    return triple_step(triple_step(c.start, c.outward, -t * sine), c.onward, sine);
}

/* It goes the way in which the curvature for `o` falls. */
FUNCTION circle circle_about(triple axis, triple start, obstacle o) {
    axis = triple_unit(axis);
    circle made = {start, triple_step(start, axis, -triple_dot(start, axis)),
                   triple_cross(axis, start)};
    if (triple_dot(o.slope, made.onward) > 0.0f) made.onward = triple_scale(made.onward, -1.0f);
    return made;
}

/* Where an obstacle that is not in the way at the start first ties with one that is. */
FUNCTION float first_tie(circle c, obstacle touched, obstacle met, float before) {
    const triple slope = triple_sub(met.slope, touched.slope);
    const float excess = min(triple_dot(slope, c.start) + (met.base - touched.base), 0.0f);
    const float rate = triple_dot(slope, c.onward),
                bend = excess - 2.0f * triple_dot(slope, c.outward);
    const float root = sqrt(max(rate * rate - excess * bend, 0.0f));
    const float t = rate > 0.0f ? -excess / (rate + root) : (root - rate) / max(bend, 1e-12f);
    return min(t, before);
}

/* Of the circles on which `met` ties with one of two others, whether the first's leaves the second
 * behind as it goes downhill. */
FUNCTION int leads_away(obstacle met, obstacle kept, obstacle left, triple direction) {
    const triple along = triple_cross(triple_sub(met.slope, kept.slope), direction);
    return triple_dot(met.slope, along) * triple_dot(triple_sub(left.slope, met.slope), along) >
           0.0f;
}

/* The radius of a ball that is the largest among those near it, found from a first direction.
 * That is changed to the ball's own. */
FUNCTION float widen_ball(const ball_search *s, triple *way) {
    triple direction = *way;
    obstacle first = s->limit, second, met;
    int retreats = 0, is_pair = 0;
    for (; retreats < MAX_RETREATS &&
           is_obstructed(s, direction, curvature_at(first, direction), &met);
         retreats++)
        first = met;
    if (retreats == MAX_RETREATS) return 0.0f;
    second = first;
    for (int circles = 0;
         circles < MAX_CIRCLES && curvature_at(first, direction) > 1.0001f * s->limit.base;
         circles++) {
        const circle c = circle_about(is_pair ? triple_sub(first.slope, second.slope)
                                              : triple_cross(direction, first.slope),
                                      direction, first);
        const float level = triple_dot(first.slope, c.outward),
                    fall = -triple_dot(first.slope, c.onward);
        /* Toward the lowest point of the circle, but by a quarter of a turn at most. */
        const int is_far = level >= 0.0f;
        float t = is_far ? 1.0f : fall / (sqrt(level * level + fall * fall) - level);
        obstacle found;
        triple next = on_circle(c, t);
        for (retreats = 0;
             retreats < MAX_RETREATS && is_obstructed(s, next, curvature_at(first, next), &found);
             retreats++) {
            met = found;
            next = on_circle(c, t = first_tie(c, first, met, t));
        }
        if (retreats == MAX_RETREATS) break;
        direction = triple_unit(next);
        if (!retreats) {
            if (is_far) continue;
            /* At the lowest point, the ball is held fast unless both atoms push it the same way. */
            const triple one = slope_across(first, direction),
                         other = slope_across(second, direction);
            if (!is_pair || triple_dot(one, other) <= 0.0f) break;
            if (triple_square(other) < triple_square(one)) first = second;
            is_pair = 0;
            continue;
        }
        if (is_pair && !leads_away(met, first, second, direction)) {
            if (!leads_away(met, second, first, direction)) break;
            first = second;
        }
        second = met;
        is_pair = 1;
    }
    *way = direction;
    return 1.0f / curvature_at(first, direction);
}

/* `atom` is the nearest to the point, and `least` a radius that is known to fit. A ball that is
 * larger than any around the point lies on the way to a wider vertex, so the search starts toward
 * the nearest few of those. */
FUNCTION float pore_radius(const field *f, GLOBAL const ball_block *vertices, uint blocks,
                           float widest, triple point, near_ball atom, float least) {
    const ball_search s = {f, point, {{0.0f, 0.0f, 0.0f}, 1.0f / widest}};
    float best = max(least, atom.gap), beyond = -NOWHERE;
    /* The directions of the largest ball so far, and of the latest. */
    triple of_best = triple_of(0.0f, 0.0f, 0.0f), latest = of_best;
    /* `tried` is negative until a ball is known that holds the point. */
    for (int tried = -1; tried < VERTICES_TRIED && best < widest - TOUCHING;) {
        const near_ball vertex =
            nearest_ball(vertices, blocks, point, best + TOUCHING, beyond, widest + 1.0f);
        if (vertex.gap <= 0.0f) {
            best = vertex.radius;
            tried = max(tried, 0);
            continue;
        }
        /* Unless a vertex holds the point, the first search starts away from the nearest atom. */
        triple direction = triple_unit(atom.away);
        if (tried >= 0) {
            if (vertex.gap > 0.5f * NOWHERE) break;
            tried++;
            beyond = vertex.gap + TOUCHING;
            direction = triple_scale(vertex.away, -1.0f / (vertex.gap + vertex.radius));
            if (max(triple_dot(direction, of_best), triple_dot(direction, latest)) > SAME_WAY)
                continue;
        }
        const float radius = widen_ball(&s, &direction);
        if (radius > 0.0f) latest = direction;
        if (radius > best) of_best = direction;
        best = max(best, radius);
        tried = max(tried, 0);
    }
    return best;
}

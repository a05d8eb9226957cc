#include "pores/candidates.h"

#include "math/lanes.h"

static void pad(vs_table balls) {
    for (int column = 0; column < VS_GAP; column++)
        lanes_store(vs_column(balls, column) + balls.count,
                    lanes_of(column ? 0 : VS_PADDING_PLACE));
}

bool vs_tabulate(vs_candidates candidates, vs_table *table) {
    if (!vs_table_reserve(table, candidates.count, VS_BALL_COLUMNS)) return false;
    table->count = candidates.count;
    vs_table balls = *table;
    for (size_t row = 0; row < candidates.count; row += LANES) {
        const double *records[LANES];
        for (size_t i = 0; i < LANES; i++)
            records[i] =
                candidates.balls[candidates.which[VS_MIN(row + i, candidates.count - 1)]].centre.at;
        lanes columns[VS_GAP] = {[VS_INDEX] = lanes_rows(row)};
        lanes_transpose(records, columns);
        const lane_mask is_ball = columns[VS_INDEX] < (double)(int64_t)candidates.count;
        for (int column = 0; column < VS_GAP; column++)
            lanes_store(
                vs_column(balls, column) + row,
                lanes_where(is_ball, columns[column], lanes_of(column ? 0 : VS_PADDING_PLACE)));
    }
    return true;
}

double vs_least_gap(vs_table balls, vec3 point) {
    lanes least = lanes_of(INFINITY);
    for (size_t i = 0; i < balls.count; i += LANES) {
        lanes3 away = lanes3_sub(lanes3_of(point), lanes3_at(balls, VS_CENTRE, i));
        lanes gap = lanes_sqrt(lanes3_dot(away, away)) - lanes_at(balls, VS_RADIUS, i);
        lanes_store(vs_column(balls, VS_GAP) + i, gap);
        least = lanes_min(least, gap);
    }
    return lanes_least(least);
}

/* A ball with which others are compared. Over the box, the distance to its centre lies between two
 * linear functions of the same slope, which are `low` and `high` at the box's centre. */
typedef struct {
    lanes3 away, slope; /* to the box's centre */
    lanes radius, low, high, allowed;
    lanes never_nearer; /* in the box, a ball with a smaller radius is never nearer */
} reference;

static inline reference references_of(lanes3 centre, lanes radius, vs_box box) {
    lanes3 away = lanes3_sub(lanes3_of(box.centre), centre);
    lanes square = lanes3_dot(away, away), spread = lanes_of(vec_square(box.half));
    lanes touch = lanes_sqrt(lanes_max(square, spread)), inverse = 1 / touch;
    return (reference){.away = away,
                       .slope = lanes3_scale(away, inverse),
                       .radius = radius,
                       .never_nearer = radius - (touch + vec_length(box.half)),
                       .low = square * inverse,
                       .high = ((square + spread) * inverse + touch) * 0.5,
                       .allowed = square + 8 * VS_TIE * (touch + 1)};
}

/* A lane's bit is 0 only if the reference is nearer than the other ball throughout the box. With d
 * and e the distances to their centres, this bounds e² - (d + extra)² from below. */
static inline unsigned may_be_nearer(lanes3 away, lanes radius, const reference *c, vs_box box) {
    lanes extra = radius - c->radius;
    lanes3 slope = lanes3_step(lanes3_sub(c->away, away), c->slope, extra);
    lanes gain = lanes_max(extra * c->low, extra * c->high) +
                 lanes3_dot(lanes3_of(box.half), lanes3_abs(slope));
    return lanes_below(lanes3_dot(away, away) - extra * extra, c->allowed + (gain + gain)) &
           lanes_below(c->never_nearer, radius);
}

bool vs_cull(vs_table balls, vs_box box, vs_table *kept) {
    if (!vs_table_reserve(kept, balls.count, VS_BALL_COLUMNS)) return false;
    double least = vs_least_gap(balls, box.centre);
    vs_ball nearest = vs_ball_in(balls, lanes_find(vs_column(balls, VS_GAP), balls.count, least));
    reference c = references_of(lanes3_of(nearest.centre), lanes_of(nearest.radius), box);
    vs_table out = {kept->at, 0, kept->stride};
    for (size_t i = 0; i < balls.count; i += LANES) {
        lanes3 away = lanes3_sub(lanes3_of(box.centre), lanes3_at(balls, VS_CENTRE, i));
        out.count += lanes_copy_rows(out, out.count, balls, i, VS_GAP,
                                     may_be_nearer(away, lanes_at(balls, VS_RADIUS, i), &c, box));
    }
    pad(*kept = out);
    return true;
}

void vs_cull_thoroughly(vs_table *table, vs_box box) {
    vs_table balls = *table;
    uint64_t culled = 0;
    for (size_t i = 0; i < balls.count; i += LANES) {
        reference c =
            references_of(lanes3_at(balls, VS_CENTRE, i), lanes_at(balls, VS_RADIUS, i), box);
        unsigned all = lanes_before(i, balls.count);
        for (size_t each = 0; each < balls.count; each++) {
            vs_ball ball = vs_ball_in(balls, each);
            unsigned nearer = may_be_nearer(lanes3_of(vec_sub(box.centre, ball.centre)),
                                            lanes_of(ball.radius), &c, box);
            culled |= (uint64_t)((nearer & all) != all) << each;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < balls.count; i += LANES)
        count += lanes_copy_rows(balls, count, balls, i, VS_GAP,
                                 ~culled >> i & lanes_before(i, balls.count));
    table->count = count;
    pad(*table);
}

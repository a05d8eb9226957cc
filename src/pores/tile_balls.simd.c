#include "pores/tile_balls.h"

#include "math/lanes.h"

#define WIDTH (2 * (size_t)LANES)
#define FAR_AWAY 1e15f
#define WIDEST 16 /* rows past the last that may be read and written */
/* Of the farthest ball's distance. This bounds what rounding does to a comparison. */
#define ROUNDING_SHARE 6e-7

static float *column_of(const vs_tile_balls *balls, int column) {
    return balls->at + (size_t)column * balls->stride;
}

static void pad(const vs_tile_balls *balls) {
    for (int column = 0; column < VS_FLOAT_COLUMNS; column++)
        floats_store(column_of(balls, column) + balls->count, floats_of(column ? 0 : FAR_AWAY));
}

bool vs_tile_balls_init(vs_tile_balls *balls, const vs_framework *framework,
                        const vs_images *images, vs_box box) {
    const size_t count = images->count, stride = (vs_ceil_div(count, WIDEST) + 1) * WIDEST;
    const vs_tile_balls made = {vs_room_for_tables(stride, 1),
                                count,
                                stride,
                                box.centre,
                                (float)(VS_TIE + ROUNDING_SHARE * vec_length(box.half)),
                                .largest_radius = (float)framework->largest};
    *balls = made;
    if (!made.at || count > INT32_MAX) return false;
    for (uint32_t i = 0; i < count; i++) {
        const vs_image *image = &images->at[i];
        for (int k = 0; k < 3; k++)
            column_of(&made, k)[i] = (float)(image->centre.at[k] - box.centre.at[k]);
        column_of(&made, VS_BALL_RADIUS)[i] = (float)framework->atoms[image->ball].radius;
        memcpy(&column_of(&made, VS_BALL_NUMBER)[i], &i, sizeof i);
    }
    pad(&made);
    return true;
}

/* Some balls as seen from a point. */
typedef struct {
    floats away[3], square, radius;
} ball_lanes;

static inline ball_lanes balls_at(const vs_tile_balls *balls, size_t row, const float point[3]) {
    ball_lanes found = {.radius = floats_load(column_of(balls, VS_BALL_RADIUS) + row)};
    for (int k = 0; k < 3; k++) {
        found.away[k] = point[k] - floats_load(column_of(balls, k) + row);
        found.square += found.away[k] * found.away[k];
    }
    return found;
}

/* Of those whose surface is nearest, the first, whatever the vectors' width. */
static inline size_t nearest_row(const vs_tile_balls *balls, const float point[3]) {
    floats least = floats_of(INFINITY);
    float_mask firsts = {0}; /* the row at which each lane's best vector begins */
    for (size_t row = 0; row < balls->count; row += WIDTH) {
        const ball_lanes next = balls_at(balls, row, point);
        const floats gaps = floats_sqrt(next.square) - next.radius;
        const float_mask is_less = gaps < least;
        firsts = (is_less & (int32_t)row) | (~is_less & firsts);
        least = floats_min(gaps, least);
    }
    size_t nearest = SIZE_MAX;
    for (unsigned tied = floats_equal(least, floats_of(floats_least(least))); tied;
         tied &= tied - 1) {
        const int lane = __builtin_ctz(tied);
        nearest = VS_MIN(nearest, (size_t)firsts[lane] + (size_t)lane);
    }
    return nearest;
}

/* The ball with which the others are compared, as in candidates.simd.c. */
typedef struct {
    float centre[3], half[3]; /* of the box */
    float away[3], slope[3];
    float radius, low, high, square_blur, allowed, never_nearer;
} reference;

static inline reference reference_in(const vs_tile_balls *balls, vs_box box) {
    reference r;
    float square = 0, spread = 0;
    for (int k = 0; k < 3; k++) {
        r.centre[k] = (float)(box.centre.at[k] - balls->origin.at[k]);
        r.half[k] = (float)box.half.at[k] + balls->tie;
        spread += r.half[k] * r.half[k];
    }
    const size_t row = nearest_row(balls, r.centre);
    for (int k = 0; k < 3; k++) {
        r.away[k] = r.centre[k] - column_of(balls, k)[row];
        square += r.away[k] * r.away[k];
    }
    const float touch = sqrtf(VS_MAX(square, spread)), inverse = 1 / touch;
    for (int k = 0; k < 3; k++) r.slope[k] = r.away[k] * inverse;
    r.radius = column_of(balls, VS_BALL_RADIUS)[row];
    r.low = square * inverse;
    r.high = ((square + spread) * inverse + touch) * 0.5f;
    r.square_blur = 8 * balls->tie * (touch + balls->largest_radius + 1);
    r.allowed = square + r.square_blur;
    r.never_nearer = r.radius - (touch + sqrtf(spread) + balls->tie);
    return r;
}

static inline unsigned may_be_nearer(ball_lanes balls, const reference *r) {
    const floats extra = balls.radius - r->radius;
    floats gain = floats_max(extra * r->low, extra * r->high);
    for (int k = 0; k < 3; k++) {
        const floats slope = r->away[k] - balls.away[k] + r->slope[k] * extra;
        gain += r->half[k] * floats_max(slope, -slope);
    }
    return floats_below(balls.square - extra * extra, r->allowed + (gain + gain)) &
           floats_below(floats_of(r->never_nearer), balls.radius);
}

vs_tile_balls vs_cull_tile_balls(const vs_tile_balls *balls, vs_box box, float *into) {
    const vs_tile_balls all = *balls;
    const reference r = reference_in(&all, box);
    vs_tile_balls kept = all;
    kept.at = into;
    kept.count = 0;
    kept.square_blur = r.square_blur;
    for (size_t row = 0; row < all.count; row += WIDTH) {
        const unsigned staying = may_be_nearer(balls_at(&all, row, r.centre), &r);
        for (int column = 0; column < VS_FLOAT_COLUMNS; column++)
            floats_pack(column_of(&kept, column) + kept.count,
                        floats_load(column_of(&all, column) + row), staying);
        kept.count += (size_t)__builtin_popcount(staying);
    }
    pad(&kept);
    return kept;
}

size_t vs_list_tile_balls(const vs_tile_balls *balls, vs_box box, uint32_t *numbers) {
    const vs_tile_balls all = *balls;
    const reference r = reference_in(&all, box);
    size_t count = 0;
    for (size_t row = 0; row < all.count; row += WIDTH) {
        const unsigned staying = may_be_nearer(balls_at(&all, row, r.centre), &r);
        float packed[WIDTH] = {0};
        floats_pack(packed, floats_load(column_of(&all, VS_BALL_NUMBER) + row), staying);
        memcpy(numbers + count, packed, sizeof packed);
        count += (size_t)__builtin_popcount(staying);
    }
    return count;
}

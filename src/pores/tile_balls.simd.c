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

/* Each lane's nearest surface so far, and the row at which that ball's vector begins. */
typedef struct {
    floats least;
    float_mask firsts;
} nearest_lanes;

static inline void take_nearer(nearest_lanes *so_far, ball_lanes next, size_t row) {
    const floats gaps = floats_sqrt(next.square) - next.radius;
    const float_mask is_less = gaps < so_far->least;
    so_far->firsts = (is_less & (int32_t)row) | (~is_less & so_far->firsts);
    so_far->least = floats_min(gaps, so_far->least);
}

/* Of those whose surface is nearest, the first, whatever the vectors' width. */
static inline size_t nearest_row(nearest_lanes found) {
    size_t nearest = SIZE_MAX;
    for (unsigned tied = floats_equal(found.least, floats_of(floats_least(found.least))); tied;
         tied &= tied - 1) {
        const int lane = __builtin_ctz(tied);
        nearest = VS_MIN(nearest, (size_t)found.firsts[lane] + (size_t)lane);
    }
    return nearest;
}

/* The ball with which the others are compared, as in candidates.simd.c. */
typedef struct {
    float centre[3], half[3]; /* of the box */
    float away[3], slope[3];
    float radius, low, high, square_blur, allowed, never_nearer;
} reference;

static inline void compare_with(reference *r, const vs_tile_balls *balls, size_t row) {
    float square = 0, spread = 0;
    for (int k = 0; k < 3; k++) {
        r->away[k] = r->centre[k] - column_of(balls, k)[row];
        square += r->away[k] * r->away[k];
        spread += r->half[k] * r->half[k];
    }
    const float touch = sqrtf(VS_MAX(square, spread)), inverse = 1 / touch;
    for (int k = 0; k < 3; k++) r->slope[k] = r->away[k] * inverse;
    r->radius = column_of(balls, VS_BALL_RADIUS)[row];
    r->low = square * inverse;
    r->high = ((square + spread) * inverse + touch) * 0.5f;
    r->square_blur = 8 * balls->tie * (touch + balls->largest_radius + 1);
    r->allowed = square + r->square_blur;
    r->never_nearer = r->radius - (touch + sqrtf(spread) + balls->tie);
}

/* For one box or two. Each is a long chain of steps that wait for each other, so the processor
 * does two in little more time than one. */
static inline __attribute__((always_inline)) void
find_references(const vs_tile_balls *balls, const vs_box *boxes, int count, reference *r) {
    nearest_lanes nearest[2];
    for (int i = 0; i < count; i++) {
        nearest[i] = (nearest_lanes){.least = floats_of(INFINITY)};
        for (int k = 0; k < 3; k++) {
            r[i].centre[k] = (float)(boxes[i].centre.at[k] - balls->origin.at[k]);
            r[i].half[k] = (float)boxes->half.at[k] + balls->tie;
        }
    }
    for (size_t row = 0; row < balls->count; row += WIDTH)
        for (int i = 0; i < count; i++)
            take_nearer(&nearest[i], balls_at(balls, row, r[i].centre), row);
    for (int i = 0; i < count; i++) compare_with(&r[i], balls, nearest_row(nearest[i]));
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

static inline __attribute__((always_inline)) void
cull(vs_tile_balls all, const vs_box *boxes, int count, float *into, vs_tile_balls *kept) {
    reference r[2];
    size_t counts[2] = {0};
    find_references(&all, boxes, count, r);
    for (size_t row = 0; row < all.count; row += WIDTH)
        for (int i = 0; i < count; i++) {
            const unsigned staying = may_be_nearer(balls_at(&all, row, r[i].centre), &r[i]);
            for (int column = 0; column < VS_FLOAT_COLUMNS; column++)
                floats_pack(into + (size_t)(i * VS_FLOAT_COLUMNS + column) * all.stride + counts[i],
                            floats_load(column_of(&all, column) + row), staying);
            counts[i] += (size_t)__builtin_popcount(staying);
        }
    for (int i = 0; i < count; i++) {
        kept[i] = all;
        kept[i].at = into + (size_t)i * VS_FLOAT_COLUMNS * all.stride;
        kept[i].count = counts[i];
        kept[i].square_blur = r[i].square_blur;
        pad(&kept[i]);
    }
}

void vs_cull_tile_balls(vs_tile_balls *balls, vs_box box) {
    cull(*balls, &box, 1, balls->at, balls);
}

void vs_cull_for_halves(const vs_tile_balls *balls, const vs_box halves[2], float *into,
                        vs_tile_balls kept[2]) {
    cull(*balls, halves, 2, into, kept);
}

void vs_list_for_halves(const vs_tile_balls *balls, const vs_box halves[2], uint32_t *numbers,
                        size_t counts[2]) {
    const vs_tile_balls all = *balls;
    reference r[2];
    find_references(&all, halves, 2, r);
    for (int i = 0; i < 2; i++) {
        const uint32_t *first = numbers;
        for (size_t row = 0; row < all.count; row += WIDTH) {
            const unsigned staying = may_be_nearer(balls_at(&all, row, r[i].centre), &r[i]);
            float packed[WIDTH] = {0};
            floats_pack(packed, floats_load(column_of(&all, VS_BALL_NUMBER) + row), staying);
            memcpy(numbers, packed, sizeof packed);
            numbers += __builtin_popcount(staying);
        }
        counts[i] = (size_t)(numbers - first);
    }
}

/* The culling of pores/candidates.h in single precision, which does twice as many balls at a time.
 * The k-d trees are built with it. Rounding can only keep a ball too many. */
#ifndef VS_PORES_TILE_BALLS_H
#define VS_PORES_TILE_BALLS_H

#include "pores/framework.h"

/* The numbers are rows among a tile's images, and have the bits of a uint32_t. */
enum { VS_BALL_RADIUS = 3, VS_BALL_NUMBER, VS_FLOAT_COLUMNS };

/* A table of balls, column by column. The first three hold their centres. */
typedef struct {
    float *at;
    size_t count, stride;
    vec3 origin; /* from which they count */
    float tie;   /* Å; distances this close count as equal, which allows for the rounding too */
    float largest_radius;
    /* From far away, balls tie that lie side by side within the root of this, so that no smaller
     * box can part them. */
    float square_blur;
} vs_tile_balls;

static inline uint32_t vs_image_in(const vs_tile_balls *balls, size_t row) {
    uint32_t number;
    memcpy(&number, balls->at + VS_BALL_NUMBER * balls->stride + row, sizeof number);
    return number;
}

/* For free(); NULL without memory. A stride is a whole number of cache lines. */
static inline float *vs_room_for_tables(size_t stride, size_t count) {
    return aligned_alloc(64, VS_MAX(count, 1) * VS_FLOAT_COLUMNS * stride * sizeof(float));
}

/* Makes a table of images, all of which lie in `box`. Release with free(balls->at). False without
 * memory. */
bool VS_FOR_EACH_SIMD(vs_tile_balls_init, vs_tile_balls *balls, const vs_framework *framework,
                      const vs_images *images, vs_box box);
#define vs_tile_balls_init VS_BY_SIMD(vs_tile_balls_init)

/* Keeps the balls that may, somewhere in the box, be nearer than its centre's nearest. */
void VS_FOR_EACH_SIMD(vs_cull_tile_balls, vs_tile_balls *balls, vs_box box);
#define vs_cull_tile_balls VS_BY_SIMD(vs_cull_tile_balls)

/* The same for each of two boxes of one size. `into` has room for two tables of this stride. */
void VS_FOR_EACH_SIMD(vs_cull_for_halves, const vs_tile_balls *balls, const vs_box halves[2],
                      float *into, vs_tile_balls kept[2]);
#define vs_cull_for_halves VS_BY_SIMD(vs_cull_for_halves)

/* The same, but gives only their numbers, one list after the other. `numbers` has room for twice
 * the table's stride. */
void VS_FOR_EACH_SIMD(vs_list_for_halves, const vs_tile_balls *balls, const vs_box halves[2],
                      uint32_t *numbers, size_t counts[2]);
#define vs_list_for_halves VS_BY_SIMD(vs_list_for_halves)

#endif

/* The fast marching method (Sethian, PNAS 93, 1591, 1996) solves |grad T| = 1 outward from some
 * source nodes, and settles the others in the order of their times T, which are distances in Å. A
 * front records which image of the cell it is in, so one that collides with its own image has found
 * a path through the crystal. */
#ifndef VS_ROUTE_FAST_MARCHING_H
#define VS_ROUTE_FAST_MARCHING_H

#include "base/heap.h"
#include "base/work.h"
#include "route/corridor.h"
#include "route/line.h"
#include "route/marching_grid.h"

typedef enum { VS_UNREACHED, VS_ON_FRONT, VS_SETTLED } vs_march_state;

typedef struct {
    float time;
    uint32_t parent; /* itself for a source */
    /* Of the settled neighbours' times: the sum of their weights, their mean, and the weighted sum
     * of squares about it. */
    float weight, mean, scatter;
    int16_t image[3];
    uint16_t pairs : 9; /* a bit for each pair of opposite moves that is in those sums */
    uint16_t front : 1, state : 2, off_grid : 1;
} vs_arrival;

/* The flags and arrival of a node, and its share of the lists. */
#define VS_MARCH_BYTES_PER_NODE (1 + sizeof(vs_arrival) + 11)

/* Two settled neighbours that different fronts reached, or different images of one. */
typedef struct {
    uint32_t first;
    vs_periodic_node second; /* `image` moves its front to where that touches the first */
    float time;              /* from source to source */
    bool off_grid;
} vs_front_collision;

typedef struct {
    const vs_marching_grid *grid;
    /* Called at each collision, unless it is NULL. False means that memory has run out. */
    bool (*on_collision)(void *context, const vs_front_collision *collision);
    void *context;
    float horizon; /* later nodes are not settled; `on_collision` may lower it */

    const vs_corridor *corridor; /* nodes outside it pass no front on; may be NULL */
    bool has_left_corridor;      /* since the last vs_march_forget() */

    vs_arrival *arrivals;
    vs_heap front;
    VS_LIST(uint32_t) reached;
} vs_march;

/* Release with vs_march_free(), after a failure too. */
vs_status vs_march_init(vs_march *march, const vs_marching_grid *grid, vs_error *err);
void vs_march_free(vs_march *march);

/* Adds a source to front 0 or 1. */
vs_status vs_march_from(vs_march *march, uint32_t source, int front, vs_error *err);
/* Marches to the horizon, or as far as the grid allows. Uses `work` only to ask whether to stop. */
vs_status vs_march_run(vs_march *march, vs_work work, vs_error *err);
/* Makes every node in `reached` unreached again. */
void vs_march_forget(vs_march *march);

/* Sets the line to a free path from the first node's source, through the collision, to the
 * second's. False without memory. */
bool vs_backtrace(const vs_march *march, const vs_front_collision *collision, vs_line *line);

/* A node in the image of the cell where the front reached it. */
static inline vs_periodic_node vs_reached_image(const vs_march *march, uint32_t node) {
    const int16_t *image = march->arrivals[node].image;
    return (vs_periodic_node){node, {{image[0], image[1], image[2]}}};
}

#endif

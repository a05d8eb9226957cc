#include "geometry/ascent.h"

#define MAX_PIVOTS 100
#define LEAST_PIVOT 1e-10
#define ALLOWED_EXCESS 1e-11

/* A faint, skew slope added to the height. It breaks the ties that symmetry causes, and rolls a
 * climb off a saddle. */
static const double tilt[3] = {1.3713e-8, 2.2417e-8, 1.7931e-8};

/* Four limits that hold with equality. */
typedef struct {
    double corner[4];
    double edges[4][4]; /* how the corner moves as each limit is eased */
    double prices[4];   /* what that gains; never negative */
} basis;

static double dot4(const double a[4], const double b[4]) {
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]);
}

/* The box's best corner under one plane. */
static basis first_basis(const vs_limit *plane, vs_box box) {
    basis b = {.corner[3] = plane->bound, .edges[3][3] = 1, .prices[3] = 1};
    for (int k = 0; k < 3; k++) {
        double gain = tilt[k] - plane->terms[k], sign = copysign(1, gain);
        b.corner[k] = box.centre.at[k] + sign * box.half.at[k];
        b.corner[3] -= plane->terms[k] * b.corner[k];
        b.edges[k][k] = sign;
        b.edges[k][3] = -plane->terms[k] * sign;
        b.prices[k] = fabs(gain);
    }
    return b;
}

static bool pivot(basis *b, const vs_limit *entering, double excess) {
    double rates[4], price = INFINITY;
    int leaving = -1;
    for (int i = 0; i < 4; i++) {
        rates[i] = dot4(entering->terms, b->edges[i]);
        double ratio = rates[i] > LEAST_PIVOT ? b->prices[i] / rates[i] : INFINITY;
        leaving = ratio < price ? i : leaving;
        price = VS_MIN(price, ratio);
    }
    if (leaving < 0) return false;
    double edge[4], scale = 1 / rates[leaving];
    for (int k = 0; k < 4; k++) edge[k] = b->edges[leaving][k] * scale;
    for (int i = 0; i < 4; i++) {
        for (int k = 0; k < 4; k++) b->edges[i][k] -= rates[i] * edge[k];
        b->prices[i] -= price * rates[i];
        b->corner[i] -= excess * edge[i];
    }
    memcpy(b->edges[leaving], edge, sizeof edge);
    b->prices[leaving] = price;
    return true;
}

bool vs_best_step(vs_limit *limits, size_t count, size_t first, vs_box box, vec3 *step) {
    for (int k = 0; k < 3; k++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            limits[count] = (vs_limit){.bound = sign * box.centre.at[k] + box.half.at[k]};
            limits[count++].terms[k] = sign;
        }
    }
    basis b = first_basis(&limits[first], box);
    for (int pivots = 0; pivots < MAX_PIVOTS; pivots++) {
        size_t worst = 0;
        double most = 0;
        for (size_t i = 0; i < count; i++) {
            double excess = dot4(limits[i].terms, b.corner) - limits[i].bound;
            worst = excess > most ? i : worst;
            most = VS_MAX(most, excess);
        }
        *step = vec(b.corner[0], b.corner[1], b.corner[2]);
        /* Rounding grows with the pivots, and so does what is put down to it. */
        if (most <= ALLOWED_EXCESS * (1 + pivots * pivots)) return true;
        if (!pivot(&b, &limits[worst], most)) return false;
    }
    return false;
}

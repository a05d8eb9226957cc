/* atan2() for the arcs of the accessible surface, of which a crystal has thousands. The C library's
 * takes several times as long, to get the last bit right. */
#ifndef VS_MATH_ARCTANGENT_H
#define VS_MATH_ARCTANGENT_H

#include <math.h>

#include "base/list.h"

/* Good to 1e-15, for finite arguments. The angle is brought within π/8 of zero, where a polynomial
 * serves: the Taylor series, economised by Chebyshev's polynomials. */
static inline double vs_atan2(double y, double x) {
    const double across = fabs(y), along = fabs(x);
    const double less = VS_MIN(across, along), more = VS_MAX(across, along);
    const double is_turned = less > (M_SQRT2 - 1) * more;
    const double t = (less - is_turned * more) / (more + is_turned * less + 0x1p-1000);
    const double s = t * t, s2 = s * s, s4 = s2 * s2;
    const double series = (-0.3333333333333325 + 0.19999999999901147 * s) +
                          (-0.1428571426651742 + 0.11111109661458775 * s) * s2 +
                          ((-0.09090853297323934 + 0.07691067512757296 * s) +
                           (-0.0664973488981505 + 0.05737025341424579 * s) * s2 +
                           (-0.044854732576603294 + 0.022778026709638625 * s) * s4) *
                              s4;
    const double in_octant = is_turned * M_PI_4 + (t + t * s * series);
    const double in_quadrant = (across > along) * M_PI_2 + copysign(in_octant, along - across);
    return copysign((signbit(x) != 0) * M_PI + copysign(in_quadrant, x), y);
}

#endif

#ifndef VS_BLOCKING_ENCLOSING_BALL_H
#define VS_BLOCKING_ENCLOSING_BALL_H

#include "geometry/frame.h"

/* A ball that holds all the points, of which there is at least one. It is the smallest but for
 * rounding. */
vs_ball vs_enclosing_ball(const vec3 *points, size_t count);

#endif

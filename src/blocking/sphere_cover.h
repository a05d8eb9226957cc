/* A greedy set cover: spheres over the sites of trapped molecules that avoid those of free ones.
 * The smallest ball around the points is tried first. Failing that, points too near a free site are
 * given up, and the ball that covers most of the rest is added until none is left. */
#ifndef VS_BLOCKING_SPHERE_COVER_H
#define VS_BLOCKING_SPHERE_COVER_H

#include "configspace/site_map.h"
#include "pores/hull_points.h"

typedef VS_LIST(vs_ball) vs_balls;

typedef struct {
    const vs_layout *layout;
    const vs_site_map *free_sites; /* NULL where there is no channel */
    double mark_error;             /* how far a site can be from the point that marks it */
    double guard;                  /* how far a free site off the grid can be from a mark */
    vec3 farthest;                 /* that a ball reaches along each axis, as a share of the cell */
} vs_cover_rules;

vs_cover_rules vs_cover_rules_for(const vs_layout *layout, const vs_site_map *free_sites);

/* Whether RASPA finds the site that a point marks within the ball. */
bool vs_ball_covers(const vs_cover_rules *rules, vs_ball ball, vec3 point);

/* Adds balls for as many points as is safe, and says whether that is all. Uses up the list. */
vs_status vs_cover_points(const vs_cover_rules *rules, vs_points *points, vs_balls *balls,
                          bool *all, vs_error *err);

#endif

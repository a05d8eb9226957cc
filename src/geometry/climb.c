#include "geometry/climb.h"

#define ARRIVED 1e-6 /* Å */
#define MAX_STEPS 100000

static vs_status move_to(vs_climber *climber, vec3 point, vs_error *err) {
    vs_nearby near = vs_look_around(climber->field, point);
    if (!vs_list_reserve(&climber->limits, near.rivals.count + 1 + VS_BOX_LIMITS))
        return vs_no_memory(err);
    double least = INFINITY;
    size_t nearest = 0;
    for (size_t i = 0; i < near.rivals.count; i++) {
        const vs_ball *atom = vs_rival(near.rivals, i);
        vec3 away = vec_sub(near.point, atom->centre);
        double distance = sqrt(vec_square(away) + 1e-30), gap = distance - atom->radius;
        climber->limits.at[i] = vs_under_plane(gap, vec_scale(away, 1 / distance));
        nearest = gap < least ? i : nearest;
        least = VS_MIN(least, gap);
    }
    climber->limits.count = near.rivals.count;
    climber->nearest = nearest;
    climber->at = (vs_ball){point, least};
    climber->room = (vs_box){vec_sub(near.valid.centre, near.point), near.valid.half};
    return VS_OK;
}

vs_status vs_climb_from(vs_climber *climber, vec3 start, vs_error *err) {
    climber->on_peak = false;
    climber->steps = 0;
    return move_to(climber, start, err);
}

vs_status vs_climb_step(vs_climber *climber, vs_error *err) {
    vec3 step;
    if (++climber->steps > MAX_STEPS)
        return vs_fail(err, VS_ERR_INTERNAL, "a search for the widest point of a pore did not end");
    if (!vs_best_step(climber->limits.at, climber->limits.count, climber->nearest, climber->room,
                      &step)) {
        /* Only an exact tie does this, and a nudge breaks it. */
        double turn = climber->steps;
        step = vec_scale(vec(sin(turn), sin(2.3 * turn), cos(turn)), 2 * ARRIVED);
    }
    climber->on_peak = vec_square(step) < ARRIVED * ARRIVED;
    return climber->on_peak ? VS_OK : move_to(climber, vec_add(climber->at.centre, step), err);
}

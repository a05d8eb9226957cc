/* Diffusion by dynamically corrected transition-state theory. Shots count the paths between sites,
 * and the master equation gives the sites' harmonic positions. The tensor is the slope of the mean
 * squared displacement in those, between half of the longest path and the whole. Each round of
 * shots goes to the windows that matter most by the rounds before. */
#ifndef VS_DIFFUSION_TRANSITION_STATES_H
#define VS_DIFFUSION_TRANSITION_STATES_H

#include "diffusion/shots.h"

typedef struct {
    int known; /* so many of the fastest directions do not count toward the precision */
    double precision, most_steps;
} vs_shooting_goal;

/* The shots are ready, and none has been made. */
vs_status vs_measure_transitions(vs_shots *shots, vs_shooting_goal goal,
                                 vs_diffusion_estimate *estimate, vs_error *err);

#endif

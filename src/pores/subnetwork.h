/* A part of the Voronoi network, with its vertices numbered from 0. Its edges have no shifts. */
#ifndef VS_PORES_SUBNETWORK_H
#define VS_PORES_SUBNETWORK_H

#include <stdint.h>

#include "math/solids.h"

typedef struct {
    double radius; /* a smaller probe gets through */
    uint32_t from, to;
    int3 shift;                /* of the image of `to` that it reaches */
    float place[3], normal[3]; /* of its window, seen from `from`; zero between duplicates */
} vs_voronoi_edge;

typedef VS_LIST(vs_voronoi_edge) vs_voronoi_edges;

typedef struct {
    VS_LIST(vs_ball) vertices;
    vs_voronoi_edges edges;
} vs_subnetwork;

static inline vec3 vs_normal_of(const vs_voronoi_edge *edge) {
    return vec(edge->normal[0], edge->normal[1], edge->normal[2]);
}

static inline vec3 vs_place_of(const vs_voronoi_edge *edge) {
    return vec(edge->place[0], edge->place[1], edge->place[2]);
}

static inline void vs_set_window(vs_voronoi_edge *edge, vec3 place, vec3 normal) {
    for (int k = 0; k < 3; k++) {
        edge->place[k] = (float)place.at[k];
        edge->normal[k] = (float)normal.at[k];
    }
}

#endif

/* The shortest route of a probe through a crystal. The conventions are those of voidscope.h. */
#ifndef VOIDSCOPE_PATH_H
#define VOIDSCOPE_PATH_H

#include "voidscope.h"

#ifdef __cplusplus
extern "C" {
#endif
#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* ---- Routes ---- */

typedef struct vs_route vs_route;

/** ALONG: from any place to a periodic image of it, by a lattice step whose part along that axis is
 *  positive. BETWEEN: from `from` to whichever image of `to` has the shortest route. */
typedef enum { VS_ALONG_A, VS_ALONG_B, VS_ALONG_C, VS_BETWEEN } vs_route_kind;

typedef struct {
    size_t size;
    vs_route_kind kind;
    double from[3], to[3];
} vs_route_options;
#define VS_ROUTE_OPTIONS_INIT                                                                      \
    {                                                                                              \
        sizeof(vs_route_options), VS_ALONG_A, {0, 0, 0}, { 0, 0, 0 }                               \
    }

typedef enum { VS_ROUTE_FOUND, VS_START_CLOSED, VS_END_CLOSED, VS_WAY_CLOSED } vs_route_outcome;

typedef struct {
    vs_route_outcome outcome;
    const char *reason; /* why there is no route, as a sentence; NULL if there is one */
    double widest;      /* diameter of the largest sphere that has a route */
    double time;        /* seconds, beyond the analysis */

    /* The rest is 0 without a route. Positions run on past the cell's faces. */
    double length, distance; /* that the probe's centre travels, and straight from end to end */
    double tortuosity;       /* their ratio */
    double start[3], end[3];
    int step[3]; /* the end is the start, or `to`, moved by this many cells */
    /* The passage's narrowest cross-section: its largest sphere, and how far along the route. */
    double narrowest_diameter, narrowest_centre[3], narrowest_after;
    size_t frame_count, atom_count; /* of the probe; 1 for a sphere */
} vs_route_summary;

/** Having no route is an outcome, not a failure. Of `options`, `measures` is not used. */
vs_status vs_find_route(vs_engine *engine, const vs_structure *structure, const vs_options *options,
                        const vs_route_options *where, vs_route **out, vs_error *err);
void vs_route_free(vs_route *route);

const vs_route_summary *vs_route_describe(const vs_route *route);
/** The settings, devices and warnings; for a sphere, its regions and diameters too. */
const vs_result *vs_route_analysis(const vs_route *route);
/** Three numbers for each of the probe's atoms, or NULL past the last frame. */
const double *vs_route_frame(const vs_route *route, size_t index);

/** Release *out with free(). */
vs_status vs_route_json(const vs_route *route, int indent, char **out, vs_error *err);
/** Writes the frames as extended XYZ, as vs_result_write_block() writes. If `framework` is not
 *  NULL, each frame has its atoms after the probe's, and the probe is wrapped into the cell. */
vs_status vs_route_write_xyz(const vs_route *route, const vs_structure *framework, const char *path,
                             vs_error *err);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}
#endif
#endif

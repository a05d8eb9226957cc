/* What an analysis leaves. */
#ifndef VS_ANALYSIS_RESULT_H
#define VS_ANALYSIS_RESULT_H

#include "blocking/blocking.h"

struct vs_result {
    vs_summary summary;
    vs_structure *structure; /* without its atoms */
    vs_region *regions;      /* channels, then pockets */
    vs_spheres spheres;
    VS_LIST(vs_device_use) devices;
    double *pore_sizes;
    vs_warnings warnings;

    /* The settings that the summary lacks. */
    vs_radii radii;
    char *devices_asked;
    vs_jit jit;
    vs_kernel kernel;
    size_t threads;
};

#endif

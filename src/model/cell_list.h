/* A periodic cell list: balls sorted into bins, to find their images in any box. */
#ifndef VS_MODEL_CELL_LIST_H
#define VS_MODEL_CELL_LIST_H

#include "math/simd_dispatch.h"
#include "model/reduced_cell.h"

typedef struct {
    vec3 centre;
    uint32_t ball; /* its index among those given */
} vs_image;

typedef VS_LIST(vs_image) vs_images;

typedef struct {
    const vs_reduced_cell *reduced;
    vs_tiling tiling;
    uint32_t *starts;
    vs_image *sorted;
    double largest; /* radius */
} vs_cell_list;

/* Release with vs_cell_list_free(), after a failure too. */
vs_status vs_cell_list_init(vs_cell_list *bins, const vs_reduced_cell *reduced,
                            const vs_ball *balls, size_t count, vs_error *err);
void vs_cell_list_free(vs_cell_list *bins);

/* Sets `found` to the images whose centres are in the box. */
vs_status VS_FOR_EACH_SIMD(vs_cell_list_gather, const vs_cell_list *bins, vs_box box,
                           vs_images *found, vs_error *err);
#define vs_cell_list_gather VS_BY_SIMD(vs_cell_list_gather)

#endif

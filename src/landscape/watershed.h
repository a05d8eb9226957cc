/* The host's side of cl/basins.cl, which segments a landscape into basins on a device. The grid
 * goes through it a slab at a time, and only the basins, their saddles and a bit for each open
 * configuration come back. */
#ifndef VS_LANDSCAPE_WATERSHED_H
#define VS_LANDSCAPE_WATERSHED_H

#include "base/work.h"
#include "landscape/landscape.h"

typedef struct {
    const vs_landscape *land;
    vs_queue *queue;  /* that has the landscape's potentials */
    vs_level ceiling; /* what is higher counts as closed, if this is under the landscape's */
    bool with_masks, with_lowest, with_fluxes;
    bool pins_ahead; /* which saves a single structure some time, but costs a batch memory */
    uint64_t memory; /* that the lists may take */
    double room;     /* in the lists at the first try, as a multiple of what is usual; 0 for 1 */
} vs_watershed_plan;

/* Downloads of the plan's queue. Each basin's saddles lie together, but neither are in any set
 * order. A pair of basins has several saddles where its lowest steps tie. */
typedef struct {
    const basin_record *basins;
    const saddle_record *saddles;
    size_t basin_count, saddle_count;
    const uint64_t *masks;  /* of the open points of each brick, pose by pose */
    const vs_level *lowest; /* at each point, and after those the free energy at each */
} vs_watershed;

/* The lattice image of a saddle's other end, seen from its end 0 or 1. */
static inline int3 vs_image_beyond(int axis, uint32_t end) {
    const int step = end ? -1 : 1;
    return (int3){{step * (axis == 0), step * (axis == 1), step * (axis == 2)}};
}

vs_status vs_watershed_init(vs_watershed *watershed, const vs_watershed_plan *plan, vs_work work,
                            vs_error *err);
void vs_watershed_free(vs_watershed *watershed, vs_queue *queue);

/* The bytes that a grid needs on a device, in all and in its largest buffer; and its usual
 * basins. */
typedef struct {
    double bytes, largest_buffer, basins;
} vs_watershed_needs;

vs_watershed_needs vs_needs_of_watershed(slab_layout grid, bool on_gpu);

/* The kernels, as a queue takes them. */
typedef struct {
    vs_named_kernel pose_levels, descend, label_basins, mark_slopes, find_steps, keep_plane,
        find_face_steps, count_saddles, place_saddles, keep_saddles, mark_open, lowest_poses,
        sum_fluxes;
} vs_watershed_kernel_set;

const vs_watershed_kernel_set VS_FOR_EACH_SIMD(*vs_watershed_kernels, void);
#define vs_watershed_kernels VS_BY_SIMD(vs_watershed_kernels)

#endif

#include "geometry/clearance.h"

#define BLOCK_ATOMS 48.0
#define FEW_ATOMS 16
#define FINEST_EDGE 2.6 /* Å, unless atoms are packed closer */

/* Sets `found` to all atoms that can be the nearest in the box, and some more. */
static vs_status gather(const vs_framework *framework, vs_box box, vs_images *found,
                        vs_error *err) {
    double radius = vec_length(box.half), spread = framework->largest - framework->smallest;
    double reach = VS_MIN(radius, 4);
    for (found->count = 0; !found->count; reach *= 2)
        VS_TRY(vs_gather_rivals(framework, vs_cube(box.centre, 0), reach, found, err));
    double least = INFINITY;
    for (size_t i = 0; i < found->count; i++) {
        double square = vec_square(vec_sub(found->at[i].centre, box.centre));
        least = VS_MIN(least, square);
    }
    return vs_gather_rivals(framework, box, sqrt(least) + radius + spread + 1e-3, found, err);
}

typedef struct {
    const vs_clearance *field;
    vs_block *block;
    VS_LIST(uint32_t) stack; /* the rivals of the boxes on the way down */
} builder;

static bool add_part(vs_block *block, vs_box box, vs_rivals rivals) {
    vs_part part = {box, (uint32_t)block->listed.count, (uint32_t)rivals.count};
    if (!vs_list_push(&block->forks, (vs_fork){.axis = -1, .to = (uint32_t)block->parts.count}) ||
        !vs_list_push(&block->parts, part) ||
        !vs_list_reserve(&block->listed, block->listed.count + rivals.count))
        return false;
    memcpy(block->listed.at + part.first, rivals.which, rivals.count * sizeof *rivals.which);
    block->listed.count += rivals.count;
    return true;
}

/* The box's rivals are the `count` from `first` on the stack. */
static bool divide(builder *b, vs_box box, size_t first, size_t count) {
    vs_block *block = b->block;
    int axis = vec_largest_axis(box.half);
    if (count <= FEW_ATOMS || box.half.at[axis] <= b->field->finest_half)
        return add_part(block, box, (vs_rivals){block->balls, b->stack.at + first, count});
    size_t fork = block->forks.count, next = first + count;
    if (!vs_list_push(&block->forks, (vs_fork){box.centre.at[axis], axis, 0}) ||
        !vs_list_reserve(&b->stack, next + count))
        return false;
    for (int side = 0; side < 2; side++) {
        vs_box half = vs_box_half(box, axis, side);
        vs_rivals all = {block->balls, b->stack.at + first, count};
        vs_rivals kept = vs_cull(all, vs_box_grown(half, b->field->margin), b->stack.at + next);
        block->forks.at[fork].to = (uint32_t)block->forks.count;
        if (!divide(b, half, next, kept.count)) return false;
    }
    return true;
}

/* Drops the balls that no part lists. */
static bool compact(vs_block *block, size_t count) {
    uint32_t *renamed = vs_new_array(uint32_t, count), kept = 0;
    if (!renamed) return false;
    for (size_t i = 0; i < block->listed.count; i++) renamed[block->listed.at[i]] = 1;
    for (size_t i = 0; i < count; i++) {
        block->balls[kept] = block->balls[i];
        uint32_t used = renamed[i];
        renamed[i] = kept;
        kept += used;
    }
    for (size_t i = 0; i < block->listed.count; i++)
        block->listed.at[i] = renamed[block->listed.at[i]];
    free(renamed);
    vs_ball *smaller = reallocarray(block->balls, kept + 1, sizeof *smaller);
    if (smaller) block->balls = smaller;
    return smaller != NULL;
}

static bool build_from(builder *b, vs_box box, const vs_images *images) {
    const vs_ball *atoms = b->field->framework->atoms;
    vs_ball *balls = b->block->balls = reallocarray(NULL, images->count + 1, sizeof *balls);
    if (!balls || !vs_list_reserve(&b->stack, 4 * images->count + 1)) return false;
    for (size_t i = 0; i < images->count; i++) {
        balls[i] = (vs_ball){images->at[i].centre, atoms[images->at[i].ball].radius};
        b->stack.at[i] = (uint32_t)i;
    }
    vs_rivals all = {balls, b->stack.at, images->count};
    vs_rivals kept = vs_cull(all, vs_box_grown(box, b->field->margin), b->stack.at);
    return divide(b, box, 0, kept.count) && compact(b->block, images->count);
}

static vs_status build_block(void *context, size_t index, vs_error *err) {
    const vs_clearance *field = context;
    builder b = {.field = field, .block = &field->blocks[index]};
    vs_box box = vs_tiling_box(&field->tiling, index);
    vs_images images = {0};
    vs_status status = gather(field->framework, vs_box_grown(box, field->margin), &images, err);
    if (!status && !build_from(&b, box, &images)) status = vs_no_memory(err);
    free(images.at);
    free(b.stack.at);
    return status;
}

vs_status vs_clearance_fill(vs_clearance *field, const vs_framework *framework, vs_work work,
                            vs_error *err) {
    double spacing = cbrt(framework->frame.volume / (double)framework->count);
    double finest = fmin(FINEST_EDGE, 1.2 * spacing);
    *field = (vs_clearance){.framework = framework,
                            .tiling = vs_tile_brick(&framework->frame, spacing * cbrt(BLOCK_ATOMS)),
                            .margin = 0.08 * finest,
                            .finest_half = finest / 2};
    if (!(field->blocks = vs_new_array(vs_block, field->tiling.total))) return vs_no_memory(err);
    return vs_work_run(work, field->tiling.total, build_block, field, err);
}

void vs_clearance_free(vs_clearance *field) {
    for (size_t i = 0; field->blocks && i < field->tiling.total; i++) {
        vs_block *block = &field->blocks[i];
        free(block->balls);
        free(block->forks.at);
        free(block->parts.at);
        free(block->listed.at);
    }
    free(field->blocks);
}

vs_nearby vs_look_around(const vs_clearance *field, vec3 point) {
    point = vs_into_brick(&field->framework->frame, point);
    const vs_block *block = &field->blocks[vs_tiling_index(&field->tiling, point)];
    const vs_fork *forks = block->forks.at;
    uint32_t at = 0;
    while (forks[at].axis >= 0)
        at = point.at[forks[at].axis] < forks[at].split ? at + 1 : forks[at].to;
    const vs_part *part = &block->parts.at[forks[at].to];
    return (vs_nearby){point, vs_part_rivals(block, part), vs_box_grown(part->box, field->margin)};
}

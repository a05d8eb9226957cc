#include "pores/faces.h"

#define OPERATIONS_PER_ATOM 5e5
#define USUAL_ARCS 6 /* of an atom */

static vs_status find_neighbourhood(void *context, size_t group, vs_error *err) {
    const vs_faces *faces = context;
    return vs_neighbourhood_init(&faces->neighbourhoods[group], &faces->groups, group, err);
}

/* The searches and the neighbours go in one upload, with the searches in the room of the first
 * blocks. */
typedef struct {
    const vs_faces *faces;
    vs_pool *pool;
    neighbour_block *blocks;
} face_inputs;

static vs_status write_group(void *context, size_t group, vs_error *err) {
    (void)err;
    const face_inputs *in = context;
    const vs_neighbourhood *around = &in->faces->neighbourhoods[group];
    memcpy((char *)in->blocks + in->faces->groups.starts.at[group] * sizeof(face_search),
           around->searches.at, around->searches.count * sizeof(face_search));
    memcpy(in->blocks + around->searches.at->first_block, around->blocks.at,
           around->blocks.count * sizeof *in->blocks);
    return VS_OK;
}

static void write_inputs(void *context, void *bytes) {
    face_inputs *in = context;
    in->blocks = bytes;
    vs_pool_run(in->pool, vs_group_count(&in->faces->groups), write_group, in, NULL);
}

static void order_candidates(vs_faces *faces, vs_queue *queue, vs_pool *pool) {
    const size_t atoms = faces->groups.framework->count;
    size_t blocks = vs_ceil_div(atoms * sizeof(face_search), sizeof(neighbour_block));
    for (size_t i = 0; i < vs_group_count(&faces->groups); i++) {
        const vs_neighbourhood *around = &faces->neighbourhoods[i];
        for (size_t atom = 0; atom < around->searches.count; atom++)
            around->searches.at[atom].first_block = (uint32_t)blocks;
        blocks += around->blocks.count;
    }
    vs_buffer *inputs = vs_buffer_new(queue, blocks * sizeof(neighbour_block)),
              *listed = vs_buffer_new(queue, atoms * sizeof(face_list));
    vs_buffer_write_with(queue, inputs, blocks * sizeof(neighbour_block), write_inputs,
                         &(face_inputs){faces, pool, NULL});
    vs_launch(queue, vs_geometry_kernels()->list_faces, atoms, OPERATIONS_PER_ATOM,
              VS_BUFFER(inputs), VS_BUFFER(inputs), VS_BUFFER(listed));
    faces->listed = vs_download(queue, listed, atoms * sizeof(face_list));
    faces->ready = vs_queue_mark(faces->queue = queue);
}

vs_status vs_faces_begin(vs_faces *faces, const vs_framework *framework, double probe,
                         vs_queue *queue, vs_pool *pool, vs_error *err) {
    VS_TRY(vs_atom_groups_init(&faces->groups, framework, probe, err));
    const size_t count = vs_group_count(&faces->groups);
    faces->clippers = vs_new_array(vs_clipper, count);
    faces->neighbourhoods = vs_new_array(vs_neighbourhood, count);
    faces->balls = vs_new_array(vs_cut_ball, framework->count);
    if (!faces->clippers || !faces->neighbourhoods || !faces->balls) return vs_no_memory(err);
    if (!queue || faces->groups.operators) return VS_OK;
    VS_TRY(vs_pool_run(pool, count, find_neighbourhood, faces, err));
    order_candidates(faces, queue, pool);
    return VS_OK;
}

static vs_arc moved_arc(const vs_isometry *by, const vs_arc *arc, vec3 centre, vec3 axis) {
    vs_arc moved = *arc;
    moved.axis = axis;
    moved.centre = vec_step(centre, axis, arc->heights[0]);
    /* A mirror image turns the other way. */
    moved.from = vs_turned_by(by, by->is_improper ? arc->to : arc->from);
    moved.to = vs_turned_by(by, by->is_improper ? arc->from : arc->to);
    return moved;
}

/* Gives an atom those of its original's faces that count with it. */
static vs_status copy_faces(const vs_clipper *original, const vs_isometry *by, uint32_t atom,
                            vs_clipper *copy, vs_error *err) {
    const vs_framework *framework = original->framework;
    const vec3 centre = framework->atoms[atom].centre;
    for (const vs_face *face = original->faces.at;
         face < original->faces.at + original->faces.count; face++) {
        const vec3 axis = vs_turned_by(by, face->axis);
        uint32_t other;
        VS_TRY(vs_atom_at(&framework->symmetry, &framework->reduced,
                          vec_step(centre, axis, face->distance), &other, err));
        if (!vs_owns_face(atom, other, axis)) continue;
        copy->flux_through_faces +=
            face->area * vs_flux_per_area(framework, atom, other, axis, face->distance);
        for (size_t i = face->first_arc; i < face->end_arc; i++) {
            vs_arc arc = moved_arc(by, &original->arcs.at[i], centre, axis);
            arc.atoms[0] = atom;
            arc.atoms[1] = other;
            if (!vs_list_push(&copy->arcs, arc)) return vs_no_memory(err);
        }
    }
    return VS_OK;
}

static vs_status copy_to_group(const vs_faces *faces, size_t group, const vs_clipper *original,
                               vs_error *err) {
    const vs_atom_groups *groups = &faces->groups;
    const vs_cut_ball ball = faces->balls[groups->atoms[groups->starts.at[group]]];
    for (size_t i = groups->starts.at[group]; i < groups->starts.at[group + 1]; i++) {
        const vs_isometry *by = &groups->framework->symmetry.group.at[groups->operators[i]];
        faces->balls[groups->atoms[i]] =
            (vs_cut_ball){vs_turned_by(by, ball.buried), .whole = ball.whole};
        VS_TRY(copy_faces(original, by, groups->atoms[i], &faces->clippers[group], err));
    }
    return VS_OK;
}

static vs_status cut_group(void *context, size_t group, vs_error *err) {
    const vs_faces *faces = context;
    const vs_atom_groups *groups = &faces->groups;
    vs_neighbourhood *around = &faces->neighbourhoods[group];
    vs_clipper clipper = {.framework = groups->framework,
                          .probe = groups->probe,
                          .with_flux = faces->with_flux,
                          .orbit_of = groups->orbit_of};
    vs_status status = faces->listed ? VS_OK : find_neighbourhood(context, group, err);
    const size_t first = groups->starts.at[group];
    free(faces->clippers[group].arcs.at); /* of an earlier cut */
    faces->clippers[group] = (vs_clipper){0};
    if (!status && !vs_list_reserve(&clipper.arcs, USUAL_ARCS * around->searches.count))
        status = vs_no_memory(err);
    for (size_t i = 0; !status && i < around->searches.count; i++) {
        face_list made;
        if (!faces->listed)
            vs_geometry_kernels()->list_faces_here(&around->searches.at[i], around->blocks.at,
                                                   &made);
        const uint32_t atom = groups->atoms[first + i];
        status = vs_cut_atom(&clipper, atom, &around->images,
                             faces->listed ? &faces->listed[first + i] : &made, &faces->balls[atom],
                             err);
    }
    if (!status && groups->operators) status = copy_to_group(faces, group, &clipper, err);
    vs_clipper_free_scratch(&clipper);
    if (groups->operators)
        free(clipper.arcs.at);
    else
        faces->clippers[group] = clipper;
    if (faces->kept && !faces->with_flux) return status;
    vs_neighbourhood_free(around);
    *around = (vs_neighbourhood){0};
    return status;
}

vs_status vs_faces_finish(vs_faces *faces, bool with_flux, vs_work work, vs_error *err) {
    faces->with_flux = with_flux;
    if (faces->queue) VS_TRY(vs_queue_wait(faces->queue, faces->ready, err));
    if (faces->queue && !with_flux) {
        const size_t bytes = faces->groups.framework->count * sizeof *faces->kept;
        if (!(faces->kept = malloc(bytes))) return vs_no_memory(err);
        faces->listed = memcpy(faces->kept, faces->listed, bytes);
    }
    faces->queue = NULL;
    return vs_work_run(work, vs_group_count(&faces->groups), cut_group, faces, err);
}

void vs_faces_free(vs_faces *faces) {
    for (size_t i = 0;
         faces->clippers && faces->neighbourhoods && i < vs_group_count(&faces->groups); i++) {
        free(faces->clippers[i].arcs.at);
        vs_neighbourhood_free(&faces->neighbourhoods[i]);
    }
    free(faces->clippers);
    free(faces->neighbourhoods);
    free(faces->balls);
    free(faces->kept);
    vs_atom_groups_free(&faces->groups);
    *faces = (vs_faces){0};
}

/* Reading a structure from a CIF that lists its operators. */
#include "base/system.h"
#include "crystal/structure.h"
#include "formats/gemmi.h"

typedef struct {
    vs_structure *structure;
    double cell[6];
    vs_error error;
} reading;

static bool add_orbit(void *user, int element, const double *positions, size_t count) {
    reading *r = user;
    vs_structure *s = r->structure;
    if (!s->atoms.count && vs_cell_from_parameters(r->cell, &s->cell, &r->error)) return false;
    size_t first = s->atoms.count;
    for (const double *p = positions; p < positions + 3 * count; p += 3) {
        vs_atom atom = {.position = vec(p[0], p[1], p[2]), .element = element};
        bool seen = false;
        for (size_t i = first; i < s->atoms.count && !seen; i++) {
            vec3 apart = vec_sub(s->atoms.at[i].position, atom.position);
            apart = vec_sub(apart, shift_vec(shift_nearest(apart)));
            seen = vec_length(vec_times(apart, &s->cell.vectors)) < 0.1;
        }
        if (!seen && !vs_list_push(&s->atoms, atom)) return !vs_no_memory(&r->error);
    }
    return true;
}

vs_status vs_structure_read(const char *path, const vs_read_options *options, vs_structure **out,
                            vs_error *err) {
    (void)options;
    double began = vs_now();
    VS_TRY(vs_structure_begin(basename(path), path, out, err));
    reading r = {.structure = *out};
    vs_status status =
        vs_gemmi_read_cif(path, r.cell, add_orbit, &r, r.error.message, sizeof r.error.message)
            ? vs_structure_finish(*out, err)
            : vs_fail(err, VS_ERR_INPUT, "%s", r.error.message);
    (*out)->read_time = vs_now() - began;
    if (status) vs_structure_free(*out), *out = NULL;
    return vs_in_context(status, path, err);
}

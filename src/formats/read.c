/* Reading structures from the blocks of a CIF. */
#include <stdio.h>

#include "base/file.h"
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

struct vs_reader {
    char *path, *text;
    VS_LIST(size_t) starts; /* of each block, and then the end */
};

int vs_is_structure_path(const char *path) { return vs_has_extension(path, ".cif"); }

/* Takes over the text. */
static vs_status open_text(const char *path, char *text, vs_reader **out, vs_error *err) {
    vs_reader *reader = *out = calloc(1, sizeof *reader);
    if (!reader) return free(text), vs_no_memory(err);
    reader->text = text;
    bool made = text && (reader->path = strdup(path)) && vs_list_push(&reader->starts, 0);
    const char *block = made ? strstr(text, "data_") : NULL;
    while (made && block && (block = strstr(block + 1, "\ndata_")))
        made = vs_list_push(&reader->starts, (size_t)(++block - text));
    if (made && vs_list_push(&reader->starts, strlen(text))) return VS_OK;
    vs_reader_free(reader), *out = NULL;
    return vs_no_memory(err);
}

vs_status vs_reader_open(const char *path, const vs_read_options *options, vs_reader **out,
                         vs_error *err) {
    (void)options;
    *out = NULL;
    FILE *file = fopen(path, "re");
    if (!file) return vs_fail(err, VS_ERR_INPUT, "%s: cannot read: %m", path);
    char *text = NULL;
    ssize_t length = getdelim(&text, &(size_t){0}, 0, file);
    fclose(file);
    if (length < 0) return free(text), vs_fail(err, VS_ERR_INPUT, "%s: the file is empty", path);
    return open_text(path, text, out, err);
}

void vs_reader_free(vs_reader *reader) {
    if (reader) free(reader->path), free(reader->text), free(reader->starts.at);
    free(reader);
}

size_t vs_reader_frame_count(const vs_reader *reader) { return reader->starts.count - 1; }

vs_status vs_reader_frame(const vs_reader *reader, size_t frame, vs_structure **out,
                          vs_error *err) {
    double began = vs_now();
    size_t count = vs_reader_frame_count(reader);
    *out = NULL;
    if (frame > count)
        return vs_fail(err, VS_ERR_INPUT, "%s: there is no frame %zu", reader->path, frame);
    VS_TRY(vs_structure_begin(basename(reader->path), reader->path, out, err));
    (*out)->frame = VS_MAX(frame, 1);
    (*out)->frame_count = count;
    const size_t *start = &reader->starts.at[(*out)->frame - 1];
    reading r = {.structure = *out};
    vs_status status = VS_OK;
    if (!frame && count > 1)
        status = vs_warn(&(*out)->warnings, err, "this is the first of %zu structures", count);
    if (!status)
        status = vs_gemmi_read_cif(reader->text + start[0], start[1] - start[0], r.cell, add_orbit,
                                   &r, r.error.message, sizeof r.error.message)
                     ? vs_structure_finish(*out, err)
                     : vs_fail(err, VS_ERR_INPUT, "%s", r.error.message);
    (*out)->read_time = vs_now() - began;
    if (status) vs_structure_free(*out), *out = NULL;
    return vs_in_context(status, reader->path, err);
}

static vs_status read_one(vs_reader *reader, const vs_read_options *options, vs_structure **out,
                          vs_error *err) {
    vs_status status = vs_reader_frame(reader, options ? options->frame : 0, out, err);
    vs_reader_free(reader);
    return status;
}

vs_status vs_structure_read(const char *path, const vs_read_options *options, vs_structure **out,
                            vs_error *err) {
    vs_reader *reader;
    *out = NULL;
    VS_TRY(vs_reader_open(path, options, &reader, err));
    return read_one(reader, options, out, err);
}

vs_status vs_structure_read_text(const char *name, const char *text, size_t size,
                                 const vs_read_options *options, vs_structure **out,
                                 vs_error *err) {
    vs_reader *reader;
    *out = NULL;
    VS_TRY(open_text(name, strndup(text, size), &reader, err));
    return read_one(reader, options, out, err);
}

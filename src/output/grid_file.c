#include "output/grid_file.h"

#include <endian.h>
#include <stdio.h>

#include "base/file.h"

#define PARTS 64 /* into which rows are shared out among the threads */
#define BYTES_AT_ONCE (1 << 18)
#define MAX_BYTES_PER_POINT 16 /* in any format */

vec3 vs_grid_position(const vs_grid_file *out, vec3 position) {
    const vs_structure *structure = out->structure;
    return vec_add(vec_times(position, &structure->cell.input_vectors), structure->origin);
}

vec3 vs_grid_step(const vs_grid_file *out, int axis) {
    return vec_scale(out->structure->cell.input_vectors.row[axis], 1.0 / out->grid.shape[axis]);
}

void vs_grid_add_binary(vs_grid_file *out, const void *values, size_t count, bool big_endian) {
    vs_text *bytes = &out->buffer;
    bytes->failed |= !vs_list_reserve(bytes, bytes->count + 4 * count);
    for (size_t i = 0; i < count && !bytes->failed; i++, bytes->count += 4) {
        uint32_t bits;
        memcpy(&bits, (const char *)values + 4 * i, 4);
        bits = big_endian ? htobe32(bits) : htole32(bits);
        memcpy(bytes->at + bytes->count, &bits, 4);
    }
}

static vs_status flush_text(const vs_grid_file *out, vs_text *text, vs_error *err) {
    if (text->failed) return vs_no_memory(err);
    int cause = vs_write_all(out->file, text->at, text->count);
    text->count = 0;
    return cause ? vs_cannot_write(out->path, cause, err) : VS_OK;
}

static vs_status flush(vs_grid_file *out, vs_error *err) {
    return flush_text(out, &out->buffer, err);
}

vs_status vs_grid_flush_if_full(vs_grid_file *out, vs_error *err) {
    return out->buffer.count < BYTES_AT_ONCE ? VS_OK : flush(out, err);
}

static void set_title(vs_grid_file *out, const vs_result *result) {
    static const char *const units[] = {"in angstrom", "in kJ/mol", "(channels > 0, pockets < 0)",
                                        "guests per cubic angstrom", "in kJ/mol"};
    snprintf(out->title, sizeof out->title, "voidscope %s%s %s of %s",
             out->grid.kind == VS_GRID_DENSITY && !result->density_converged ? "NOT CONVERGED "
                                                                             : "",
             vs_grid_kind_name(out->grid.kind), units[out->grid.kind], out->structure->name);
    for (char *c = out->title; *c; c++)
        if (*c < ' ' || *c > '~') *c = '?';
}

static void update_statistics(vs_grid_file *out, const float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        out->min = VS_MIN(out->min, values[i]);
        out->max = VS_MAX(out->max, values[i]);
        out->sum += values[i];
        out->sum_of_squares += (double)values[i] * values[i];
    }
}

typedef struct {
    vs_sampler *sampler;
    const vs_grid_format *format;
    vs_grid_file out;
    const float *values; /* of the rows that are being written */
    size_t rows;
    vs_text parts[PARTS];
} writing;

/* Turning numbers into text takes longer than finding them, so the threads share it. */
static vs_status format_rows(void *context, size_t task, vs_error *err) {
    writing *w = context;
    const size_t length = vs_row_length(&w->out.grid);
    vs_grid_file part = w->out;
    part.buffer = w->parts[task];
    for (size_t i = task * w->rows / PARTS; i < (task + 1) * w->rows / PARTS; i++)
        w->format->add_row(&part, w->values + i * length);
    w->parts[task] = part.buffer;
    return part.buffer.failed ? vs_no_memory(err) : VS_OK;
}

static vs_status write_rows(void *context, size_t first, size_t count, const float *values,
                            vs_error *err) {
    (void)first;
    writing *w = context;
    update_statistics(&w->out, values, count * vs_row_length(&w->out.grid));
    w->values = values;
    w->rows = count;
    VS_TRY(vs_pool_run(w->sampler->engine->pool, PARTS, format_rows, w, err));
    for (size_t i = 0; i < PARTS; i++) VS_TRY(flush_text(&w->out, &w->parts[i], err));
    return VS_OK;
}

static vs_status write_all(void *context, int file, vs_error *err) {
    writing *w = context;
    vs_grid_file *out = &w->out;
    out->file = file;
    VS_TRY(w->format->begin(out, err));
    VS_TRY(flush(out, err));
    VS_TRY(vs_sample_rows(w->sampler, &out->grid, write_rows, w, err));
    if (w->format->end) VS_TRY(w->format->end(out, err));
    return flush(out, err);
}

vs_status vs_write_grid_file(vs_sampler *sampler, vs_sampling grid, const vs_grid_format *format,
                             const char *path, vs_error *err) {
    const vs_result *result = sampler->result;
    VS_TRY(vs_result_check_output(result, path, err));
    grid.axis = format->axis;
    grid.far_faces = format->far_faces;
    if (format->standard_axes)
        memcpy(grid.reversed, vs_cell_standard_axes(&result->structure->cell).reversed,
               sizeof grid.reversed);
    writing w = {sampler,
                 format,
                 {result->structure, grid, .path = path, .min = INFINITY, .max = -INFINITY},
                 .rows = 0};
    set_title(&w.out, sampler->result);
    uint64_t buffers = 2 * (BYTES_AT_ONCE + MAX_BYTES_PER_POINT * vs_points_at_once(&grid));
    vs_status status = vs_sampler_open(sampler, buffers, err);
    if (!status) status = vs_write_file_by(path, write_all, &w, err);
    vs_sampler_close(sampler);
    for (size_t i = 0; i < PARTS; i++) free(w.parts[i].at);
    free(w.out.buffer.at);
    return status;
}

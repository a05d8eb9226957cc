#include "io/read.h"

#include "base/system.h"
#include "io/atom_arrays.h"
#include "io/doubtful_names.h"
#include "io/formats.h"
#include "io/site_weights.h"
#include "io/space_group.h"
#include "io/text_file.h"

#define SAME_PARAMETER 0.01 /* of two cells, in Å or degrees */
#define MAX_COORDINATE 1e6  /* in cells */

struct vs_reader {
    char *path, *name, *elements;
    const vs_format *format;
    vs_read_options options; /* with the reader's own copy of `elements` */
    vs_text_file file;
    vs_frame_texts frames;
    double open_time;
};

static bool is_standard_input(const char *path) { return strcmp(path, "-") == 0; }

static vs_status in_file(vs_status status, const char *path, vs_error *err) {
    return vs_in_context(status, is_standard_input(path) ? "standard input" : path, err);
}

vs_status vs_check_read_options(const vs_read_options *options, vs_error *err) {
    if (!(options->min_occupancy >= 0 && options->min_occupancy <= 1))
        return vs_fail(err, VS_ERR_ARGUMENT, "the least occupancy is %g, but must be from 0 to 1",
                       options->min_occupancy);
    if (options->format && !vs_format_named(options->format))
        return vs_fail(err, VS_ERR_ARGUMENT, "the format must be " VS_FORMAT_NAMES ", not '%s'",
                       options->format);
    if ((unsigned)options->disorder > VS_DISORDER_ALL ||
        (unsigned)options->solvent > VS_SOLVENT_ALL)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "an option has a value that this library does not know");
    vs_cell cell;
    if (vs_cell_option(options) && vs_cell_from_parameters(options->cell, &cell, err)) {
        if (err) err->status = VS_ERR_ARGUMENT;
        return vs_in_context(VS_ERR_ARGUMENT, "--cell", err);
    }
    return vs_check_element_option(options->elements, err);
}

static vs_status apply_options(vs_reader *reader, const vs_read_options *given, vs_error *err) {
    vs_read_options options = VS_READ_OPTIONS_INIT;
    VS_TRY(vs_take_options(given, &options, sizeof options, err));
    VS_TRY(vs_check_read_options(&options, err));
    reader->elements = options.elements ? strdup(options.elements) : NULL;
    if (options.elements && !reader->elements) return vs_no_memory(err);
    reader->options = options;
    reader->options.format = NULL;
    reader->options.elements = reader->elements;
    reader->format =
        options.format ? vs_format_named(options.format) : vs_format_of_path(reader->path);
    if (!reader->format && is_standard_input(reader->path))
        return vs_fail(err, VS_ERR_ARGUMENT, "name its format with --format: " VS_FORMAT_NAMES);
    return VS_OK;
}

/* Reads the file at `path`, unless its `text` is given. */
static vs_status load(vs_reader *reader, const char *path, const vs_span *text,
                      const vs_read_options *options, vs_error *err) {
    vs_span stem = vs_path_stem(is_standard_input(path) ? "stdin" : path);
    reader->path = strdup(path);
    reader->name = strndup(stem.at, vs_length(stem));
    if (!reader->path || !reader->name) return vs_no_memory(err);
    VS_TRY(apply_options(reader, options, err));
    VS_TRY(text ? vs_text_file_copy(text->at, vs_length(*text), &reader->file, err)
                : vs_text_file_load(path, &reader->file, err));
    if (!reader->format)
        return vs_bad_input(err,
                            "the name does not end in a known format; rename the file, or give "
                            "--format: " VS_FORMAT_NAMES);
    if (reader->format->index)
        VS_TRY(reader->format->index(reader->file.text, &reader->frames, err));
    if (reader->frames.count) return VS_OK;
    return vs_add_frame(&reader->frames, (vs_frame_text){.text = reader->file.text}, err);
}

vs_status vs_open_reader(const char *path, const vs_span *text, const vs_read_options *options,
                         vs_reader **out, vs_error *err) {
    double began = vs_now();
    vs_reader *reader = calloc(1, sizeof *reader);
    *out = NULL;
    if (!reader) return vs_no_memory(err);
    vs_status status = load(reader, path, text, options, err);
    if (status) {
        vs_reader_free(reader);
        in_file(status, path, err);
        return status;
    }
    reader->open_time = vs_now() - began;
    *out = reader;
    return VS_OK;
}

vs_status vs_reader_open(const char *path, const vs_read_options *options, vs_reader **out,
                         vs_error *err) {
    return vs_open_reader(path, NULL, options, out, err);
}

void vs_reader_free(vs_reader *reader) {
    if (!reader) return;
    free(reader->path);
    free(reader->name);
    free(reader->elements);
    free(reader->file.bytes);
    free(reader->frames.at);
    free(reader);
}

size_t vs_reader_frame_count(const vs_reader *reader) { return reader->frames.count; }

/* A file's own cell is never replaced, since its atoms may be meant to move with it or to stay. */
static vs_status check_cell_option(const vs_raw_structure *raw, vs_error *err) {
    const double *given = vs_cell_option(raw->options), *cell = raw->structure->cell.parameters;
    for (int k = 0; k < 6 && given; k++)
        if (fabs(given[k] - cell[k]) > SAME_PARAMETER)
            return vs_bad_input(
                err,
                "the file has its own cell, %g,%g,%g,%g,%g,%g, and --cell gives another; "
                "that option is for files that have none",
                cell[0], cell[1], cell[2], cell[3], cell[4], cell[5]);
    return VS_OK;
}

static vs_status check_sites(vs_listed_sites *sites, vs_error *err) {
    bool occupied = false;
    for (size_t i = 0; i < sites->count; i++) {
        const vs_listed_site *site = &sites->at[i];
        if (!(vec_length(site->atom.position) <= MAX_COORDINATE))
            return vs_bad_input(err,
                                "%s %zu: the atom lies further off than the limit of %.0f cells",
                                VS_PLACE_OF(site), MAX_COORDINATE);
        occupied |= site->atom.occupancy > 0;
    }
    /* Simulation programs fill the column with zeros. */
    for (size_t i = 0; i < sites->count && !occupied; i++) sites->at[i].atom.occupancy = 1;
    return sites->count ? VS_OK : vs_bad_input(err, "there are no atoms");
}

static vs_status warn_of_guess(vs_raw_structure *raw, vs_error *err) {
    vs_span name = raw->guessed;
    if (vs_is_empty(name)) return VS_OK;
    return vs_warn(&raw->structure->warnings, "element_guessed", err,
                   "line %zu: the atom '%.*s' is taken as %s, and others like it likewise; if that "
                   "is wrong, give --elements",
                   name.line, VS_SHOWN(name), vs_element_symbol(vs_read_label(name).element));
}

/* Doubtful names are settled by the atoms' neighbours, which takes the full cell. Sites merge and
 * overlap by their elements, so the cell is expanded again if any of those has changed, or an
 * occupancy. */
static vs_status expand(vs_raw_structure *raw, vs_expanded_cell *expanded, vs_error *err) {
    VS_TRY(vs_apply_symmetry(raw, &raw->structure->warnings, expanded, err));
    bool changed;
    VS_TRY(vs_settle_doubtful_names(raw, &expanded->atoms, &changed, err));
    VS_TRY(vs_undo_site_weights(raw, &expanded->atoms, &changed, err));
    if (!changed) return VS_OK;
    free(expanded->atoms.at);
    *expanded = (vs_expanded_cell){0};
    vs_warnings repeated = {0};
    vs_status status = vs_apply_symmetry(raw, &repeated, expanded, err);
    vs_warnings_free(&repeated);
    return status;
}

static vs_status keep_listed_positions(vs_raw_structure *raw, vs_error *err) {
    vs_structure *structure = raw->structure;
    for (size_t i = 0; i < raw->sites.count && structure->operators.count > 1; i++)
        if (!vs_list_push(&structure->listed_positions, raw->sites.at[i].atom.position))
            return vs_no_memory(err);
    return VS_OK;
}

/* Makes the full cell from what a reader found. */
static vs_status build(vs_raw_structure *raw, vs_error *err) {
    vs_structure *structure = raw->structure;
    VS_TRY(check_cell_option(raw, err));
    VS_TRY(check_sites(&raw->sites, err));
    VS_TRY(warn_of_guess(raw, err));
    vs_expanded_cell expanded = {0};
    vs_status status = expand(raw, &expanded, err);
    structure->atoms = expanded.atoms;
    for (int element = 1; element < VS_ELEMENT_COUNT; element++)
        structure->hidden_elements[element] =
            expanded.minor_elements[element] ||
            (raw->stated.has[element] && vs_element_suits_t_site(element));
    VS_TRY(status);
    if (structure->disorder == VS_DISORDER_MAJOR) {
        expanded.partial.count = 0; /* the ordering has a warning of its own */
        VS_TRY(keep_listed_positions(raw, err));
    }
    return vs_warn_of_diagnostics(&expanded, &structure->warnings, err);
}

static vs_raw_structure begin_reading(vs_structure *structure, const vs_read_options *options) {
    structure->min_occupancy = options->min_occupancy;
    structure->disorder = options->disorder;
    structure->solvent = options->solvent;
    return (vs_raw_structure){.structure = structure, .options = options};
}

/* `status` is the reader's. */
static vs_status end_reading(vs_status status, vs_raw_structure *raw, vs_error *err) {
    if (!status) status = build(raw, err);
    vs_raw_free(raw);
    return status;
}

static vs_status read_frame(const vs_reader *reader, size_t frame, vs_structure *structure,
                            vs_error *err) {
    size_t count = structure->frame_count = reader->frames.count;
    if (frame > count)
        return vs_bad_input(err, "there is no frame %zu; the file holds %zu structure%s", frame,
                            count, count == 1 ? "" : "s");
    if (!frame && count > 1)
        VS_TRY(vs_warn(&structure->warnings, "several_frames", err,
                       "the file holds %zu structures, and this is the first; --frame picks "
                       "another, and `voidscope batch` takes them all",
                       count));
    structure->frame = VS_MAX(frame, 1);
    structure->format = *reader->format->names;
    const vs_frame_text *text = &reader->frames.at[structure->frame - 1];
    vs_raw_structure raw = begin_reading(structure, &reader->options);
    return end_reading(reader->format->read(text, &raw, err), &raw, err);
}

vs_status vs_read_frame(const vs_reader *reader, size_t frame, vs_structure **out, vs_error *err) {
    VS_TRY(vs_structure_init(reader->name, reader->path, out, err));
    (*out)->read_time = reader->open_time / (double)reader->frames.count;
    return read_frame(reader, frame, *out, err);
}

vs_status vs_read_arrays(const vs_atom_arrays *atoms, const vs_read_options *options,
                         vs_structure **out, vs_error *err) {
    VS_TRY(vs_structure_init(atoms->name ? atoms->name : "", "", out, err));
    VS_TRY(vs_check_read_options(options, err));
    if (options->frame > 1)
        return vs_bad_input(err, "there is no frame %zu; arrays hold 1 structure", options->frame);
    (*out)->frame = (*out)->frame_count = 1;
    vs_raw_structure raw = begin_reading(*out, options);
    return end_reading(vs_read_atom_arrays(atoms, &raw, err), &raw, err);
}

vs_status vs_in_frame(vs_status status, const vs_reader *reader, size_t frame, vs_error *err) {
    if (reader->frames.count > 1 && frame <= reader->frames.count)
        vs_in_numbered(status, "frame", VS_MAX(frame, 1), err);
    return in_file(status, reader->path, err);
}

#include "batch/resume.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "base/hash.h"

#define ROUNDED (1 + 1e-8) /* a stored number has nine digits */

static void block_path(const vs_batch_options *options, const vs_row_info *info,
                       char path[PATH_MAX]) {
    snprintf(path, PATH_MAX, "%s/%s", options->block_dir, basename(info->block));
}

/* Whether the folder holds the block file that was written with this row. */
static bool has_recorded_block(const vs_batch_options *options, const vs_row_info *info) {
    if (!info->block) return false;
    char path[PATH_MAX];
    struct stat stats;
    block_path(options, info, path);
    return info->block_content ? vs_hash_file(path) == info->block_content
                               : stat(path, &stats) == 0 && stats.st_size > 0;
}

static bool lacks_block(const vs_batch_options *options, const vs_row_info *info) {
    return options->block_dir && !(has_recorded_block(options, info) &&
                                   vs_has_extension(info->block, options->block_extension));
}

/* For a row that lacks its block file: whether another file has taken that name. */
static bool block_differs(const vs_batch_options *options, const vs_row_info *info) {
    if (!info->block || !vs_has_extension(info->block, options->block_extension)) return false;
    char path[PATH_MAX];
    struct stat stats;
    block_path(options, info, path);
    return stat(path, &stats) == 0 && stats.st_size > 0;
}

/* Matches a row with an input: by id, else by place, else by path and content. Returns NULL if the
 * row is of a file that is not in this batch. */
static const vs_known_input *input_of(vs_resume_state *state, const vs_row_info *info,
                                      const char *path) {
    const vs_known_inputs *known = &state->inputs->known;
    const vs_known_input *input = vs_known_input_at(known, info->file);
    if (!input) input = vs_known_input_at(known, info->place);
    if (input) return input;
    /* The inputs have moved without the results, or a run in another folder gave the same path. */
    input = vs_known_input_at(known, vs_file_id(&state->inputs->locator, path));
    if (!input || (info->content ? vs_hash_file(path) == info->content : !info->place))
        return input;
    state->same_path_rows++;
    return NULL;
}

static bool matches_hard_spheres(const vs_settings *settings, const char *text) {
    vs_options analysis = settings->analysis;
    vs_batch_options options = settings->options;
    analysis.cost = VS_COST_HARD;
    options.analysis = &analysis;
    vs_settings hard;
    bool matches = !vs_settings_init(&hard, &options, NULL) && strcmp(hard.text, text) == 0;
    free(hard.text);
    return matches;
}

/* For a row whose settings text is not this run's. Succeeds if release 1.0.0 wrote that text for
 * the same command, and otherwise says what differs. */
static vs_status check_settings(vs_resume_state *state, const vs_row_info *info, vs_error *err) {
    if (!state->old_text && !(state->old_text = vs_settings_text_in_1_0(*state->settings)))
        return vs_no_memory(err);
    if (!info->version && strcmp(info->settings, state->old_text) == 0) return VS_OK;
    if (matches_hard_spheres(state->settings, info->settings))
        return vs_fail(err, VS_ERR_OUTPUT,
                       "%s: holds results made with other settings: hard spheres, where this run "
                       "goes by energy, as a named gas's block files do by default; to continue "
                       "it, give --cost hard, or else give the output another name",
                       state->results->path);
    return vs_fail(err, VS_ERR_OUTPUT,
                   "%s: holds results made with other settings (%s) than these (%s); use those, or "
                   "give the output another name",
                   state->results->path, info->settings, state->settings->text);
}

static vs_status add_row(vs_resume_state *state, json_t *document, size_t line, vs_error *err) {
    const vs_settings *settings = state->settings;
    const char *path, *error;
    vs_row_info info;
    if (!vs_row_parse(document, &info, &path, &error))
        return vs_fail(err, VS_ERR_OUTPUT,
                       "%s: line %zu is not a row of a batch that this version knows, so the file "
                       "cannot be resumed; give the output another name",
                       state->results->path, line + 1);
    if (strcmp(info.settings, settings->text) != 0) VS_TRY(check_settings(state, &info, err));
    const vs_known_input *input = input_of(state, &info, path);
    /* A folder that was missing got the error row of a missing file. */
    bool is_folder = input && input->file == VS_FOLDER;
    bool moved = input && input->file != info.file;
    if (input && !is_folder) info.file = input->file;
    vs_stored_row row = {.file = info.file,
                         .content = info.content,
                         .line = line,
                         .frame = (uint32_t)info.frame,
                         .frame_count = (uint32_t)info.frame_count,
                         .old = vs_old_row_of(document, &info),
                         .probe = (uint8_t)vs_probe_of_row(settings, &info),
                         .skipped = info.skipped != NULL,
                         .has_block = info.block != NULL,
                         .moved = moved,
                         .dropped = is_folder && !info.content};
    if (error) {
        row.cause =
            (uint8_t)(1 + vs_tally_kind_of(state->failures, vs_cause_of(error, path), error));
        row.redo =
            info.status == VS_ERR_MEMORY || info.status == VS_ERR_INTERNAL ||
            (info.status == VS_ERR_CANCELLED && settings->options.timeout > ROUNDED * info.timeout);
    } else if (info.skipped) {
        row.redo = !settings->options.where || strcmp(settings->options.where, info.skipped) != 0;
    } else {
        row.redo = lacks_block(&settings->options, &info);
        row.block_differs = row.redo && block_differs(&settings->options, &info);
    }
    if (info.block && settings->options.block_dir)
        VS_TRY(vs_names_add_block(&state->inputs->names, info.block, info.file, err));
    return vs_list_push(&state->rows, row) ? VS_OK : vs_no_memory(err);
}

/* A torn line is what a crash left of a row. It is removed, but any other text stops the run. */
static vs_status take_line(void *context, size_t index, const char *line, size_t length,
                           vs_error *err) {
    vs_resume_state *state = context;
    VS_TRY(vs_check_cancelled(state->settings, err));
    bool ended = line[length - 1] == '\n';
    json_error_t why;
    json_t *document = json_loadb(line, length, 0, &why);
    if (!document && json_error_code(&why) == json_error_out_of_memory) return vs_no_memory(err);
    vs_status status = VS_OK;
    if (document || !(vs_is_torn_row(line) || (!ended && state->rows.count))) {
        status = add_row(state, document, index, err);
        if (!status && !ended) state->rows.count--;
    } else if (ended && !vs_list_push(&state->dropped_lines, index)) {
        status = vs_no_memory(err);
    }
    if (!ended) state->torn_size = length;
    json_decref(document);
    return status;
}

static int by_job(const void *first, const void *second) {
    const vs_stored_row *a = first, *b = second;
    if (a->file != b->file) return VS_COMPARE(a->file, b->file);
    return a->frame != b->frame ? VS_COMPARE(a->frame, b->frame) : VS_COMPARE(a->probe, b->probe);
}

vs_status vs_resume_load(vs_resume_state *state, vs_error *err) {
    VS_TRY(vs_line_file_read(state->results, take_line, state, err));
    vs_list_sort(&state->rows, by_job);
    return VS_OK;
}

void vs_resume_free(vs_resume_state *state) {
    free(state->rows.at);
    free(state->dropped_lines.at);
    free(state->old_text);
}

/* The index of the first row that does not sort before `key`, by binary search. */
static size_t first_from(const vs_resume_state *state, const vs_stored_row *key) {
    size_t low = 0, high = state->rows.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (by_job(&state->rows.at[middle], key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

vs_stored_row *vs_resume_rows_of(const vs_resume_state *state, uint64_t file, size_t *count) {
    size_t first = first_from(state, &(vs_stored_row){.file = file});
    *count = 0;
    while (first + *count < state->rows.count && state->rows.at[first + *count].file == file)
        ++*count;
    return *count ? &state->rows.at[first] : NULL;
}

/* The hash of the file's bytes when it was last analysed at its present path, or 0 if never. */
static uint64_t content_in_place(const vs_resume_state *state, size_t first) {
    const vs_stored_row *rows = state->rows.at;
    for (size_t at = first; at < state->rows.count && rows[at].file == rows[first].file; at++)
        if (!rows[at].moved && rows[at].content) return rows[at].content;
    return 0;
}

vs_status vs_resume_review(vs_resume_state *state, const vs_job *job, size_t *frame_count,
                           vs_error *err) {
    size_t at = first_from(state, &(vs_stored_row){.file = job->file});
    *frame_count = 0;
    if (at == state->rows.count || state->rows.at[at].file != job->file) return VS_OK;
    vs_stored_row *first = &state->rows.at[at];
    if (first->reviewed) {
        *frame_count = first->frame_count;
        return VS_OK;
    }
    /* A file that cannot be read now, as on a disk that is not mounted, keeps its results. */
    uint64_t content = vs_hash_file(job->path), in_place = content_in_place(state, at);
    for (; at < state->rows.count && state->rows.at[at].file == job->file; at++) {
        vs_stored_row *row = &state->rows.at[at];
        row->other_project = row->moved && in_place && row->content && row->content != in_place;
        if (row->other_project) continue;
        row->outdated = content && (row->content != content || row->superseded);
        if (row->outdated || (content && row->redo)) row->dropped = true;
        if (!row->dropped) *frame_count = VS_MAX(*frame_count, row->frame_count);
        /* An input whose stem is shared gets a new name for its block file, and so replaces
         * none. */
        if (content && row->block_differs && !row->outdated && !job->name_is_shared)
            return vs_fail(err, VS_ERR_OUTPUT,
                           "%s: the block file of %s is not the one that %s records, so it was "
                           "edited or is another batch's; delete it to have it made again, or give "
                           "another --block-dir",
                           state->settings->options.block_dir, job->path, state->results->path);
    }
    first->reviewed = true;
    first->frame_count = (uint32_t)*frame_count;
    return VS_OK;
}

const vs_stored_row *vs_resume_take_row(vs_resume_state *state, uint64_t file, size_t frame,
                                        size_t probe) {
    vs_stored_row key = {.file = file, .frame = (uint32_t)frame, .probe = (uint8_t)probe};
    size_t first = first_from(state, &key);
    if (first == state->rows.count) return NULL;
    uint32_t *examined = &state->rows.at[first].examined;
    while (first + *examined < state->rows.count &&
           by_job(&state->rows.at[first + *examined], &key) == 0) {
        const vs_stored_row *row = &state->rows.at[first + (*examined)++];
        if (!row->dropped && !row->other_project) return row;
    }
    return NULL;
}

static int by_index(const void *a, const void *b) {
    return VS_COMPARE(*(const size_t *)a, *(const size_t *)b);
}

typedef struct {
    const vs_batch_options *options;
    VS_LIST(size_t) lines;
} outdated_rows;

static vs_status remove_block(void *context, size_t index, const char *line, size_t length,
                              vs_error *err) {
    const outdated_rows *outdated = context;
    if (!bsearch(&index, outdated->lines.at, outdated->lines.count, sizeof index, by_index))
        return VS_OK;
    json_t *document = json_loadb(line, length, 0, NULL);
    const char *input, *error;
    char path[PATH_MAX] = "";
    vs_row_info info;
    bool parsed = vs_row_parse(document, &info, &input, &error);
    if (parsed && has_recorded_block(outdated->options, &info))
        block_path(outdated->options, &info, path);
    json_decref(document);
    if (!parsed) return vs_no_memory(err);
    return *path && unlink(path) != 0 && errno != ENOENT ? vs_cannot_write(path, errno, err)
                                                         : VS_OK;
}

/* A job writes a block file only where there is none, so outdated ones must be removed first. */
static vs_status remove_outdated_blocks(vs_resume_state *state, vs_error *err) {
    outdated_rows outdated = {.options = &state->settings->options};
    vs_status status = VS_OK;
    for (size_t i = 0; i < state->rows.count && outdated.options->block_dir && !status; i++)
        if (state->rows.at[i].outdated && !vs_list_push(&outdated.lines, state->rows.at[i].line))
            status = vs_no_memory(err);
    vs_list_sort(&outdated.lines, by_index);
    if (!status && outdated.lines.count)
        status = vs_line_file_read(state->results, remove_block, &outdated, err);
    free(outdated.lines.at);
    return status;
}

vs_status vs_resume_repair(vs_resume_state *state, vs_error *err) {
    vs_line_file *file = state->results;
    size_t torn = state->dropped_lines.count + (state->torn_size > 0), stale = 0, superseded = 0,
           blocks = 0;
    /* This comes first, since only the rows tell which block files are this batch's. */
    VS_TRY(remove_outdated_blocks(state, err));
    if (state->torn_size) VS_TRY(vs_line_file_cut(file, file->size - (off_t)state->torn_size, err));
    for (size_t i = 0; i < state->rows.count; i++) {
        if (state->rows.at[i].dropped) ++*(state->rows.at[i].superseded ? &superseded : &stale);
        blocks += state->rows.at[i].outdated && state->rows.at[i].has_block;
        if (state->rows.at[i].dropped &&
            !vs_list_push(&state->dropped_lines, state->rows.at[i].line))
            return vs_no_memory(err);
    }
    vs_list_sort(&state->dropped_lines, by_index);
    if (state->dropped_lines.count)
        VS_TRY(vs_line_file_drop(file, state->dropped_lines.at, state->dropped_lines.count, err));
    if (torn)
        vs_settings_warn(state->settings, "%s: removed %zu torn line%s", file->path, torn,
                         torn == 1 ? "" : "s");
    if (stale)
        vs_settings_warn(
            state->settings,
            "%s: redoing %zu row%s whose input has changed, whose block file is "
            "missing, whose failure was not the input's, or that another condition skipped",
            file->path, stale, stale == 1 ? "" : "s");
    if (superseded)
        vs_settings_warn(state->settings,
                         "%s: redoing %zu row%s of release 1.0.0, which read the structure or the "
                         "force field's pairs otherwise than this one",
                         file->path, superseded, superseded == 1 ? "" : "s");
    if (blocks && !state->settings->options.block_dir)
        vs_settings_warn(
            state->settings,
            "%s: %zu block file%s out of date; delete the old ones, and run again with --block-dir",
            file->path, blocks, blocks == 1 ? " is" : "s are");
    if (state->same_path_rows)
        vs_settings_warn(state->settings,
                         "%s: keeping %zu row%s with the path of an input, but from another folder "
                         "and other content; if the input was moved and then changed, remove the "
                         "older rows with its path",
                         file->path, state->same_path_rows, state->same_path_rows == 1 ? "" : "s");
    return VS_OK;
}

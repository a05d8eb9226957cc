#include "batch/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/radii.h"

typedef struct {
    const vs_settings *settings;
    vs_inputs *inputs;
    struct stat out, csv, block_dir; /* zeroed where there is none yet */
    vs_job job;
} search;

/* The folders above the current one, innermost first. They reveal a loop of symbolic links. */
typedef struct ancestor {
    const struct ancestor *outer;
    struct stat stats;
} ancestor;

static struct stat stat_or_zero(const char *path) {
    struct stat stats;
    return path && stat(path, &stats) == 0 ? stats : (struct stat){0};
}

static vs_status check_against_blocks(const search *s, const char *path, vs_error *err) {
    const vs_batch_options *options = &s->settings->options;
    if (!path || !options->block_dir || !vs_has_extension(path, options->block_extension))
        return VS_OK;
    char folder[PATH_MAX];
    vs_folder_of(path, folder);
    struct stat stats = stat_or_zero(folder);
    return vs_same_file(&stats, &s->block_dir)
               ? vs_fail(err, VS_ERR_OUTPUT,
                         "%s: a block file could replace it; give them another folder", path)
               : VS_OK;
}

static vs_status check_not_output(const search *s, const char *path, const struct stat *stats,
                                  vs_error *err) {
    if (S_ISREG(stats->st_mode) && (vs_same_file(stats, &s->out) || vs_same_file(stats, &s->csv)))
        return vs_fail(err, VS_ERR_OUTPUT, "%s: is an input; give the output another name", path);
    return check_against_blocks(s, path, err);
}

/* Notes an id or a place by which a stored row may refer to an input. A new run needs none. */
static vs_status make_known(search *s, uint64_t key, uint64_t file, vs_error *err) {
    return !s->out.st_size || vs_list_push(&s->inputs->known, (vs_known_input){key, file})
               ? VS_OK
               : vs_no_memory(err);
}

static vs_status add_file(search *s, const char *path, const struct stat *stats, vs_error *err) {
    VS_TRY(check_not_output(s, path, stats, err));
    if (snprintf(s->job.path, PATH_MAX, "%s", path) >= PATH_MAX)
        return vs_fail(err, VS_ERR_INPUT, "%.200s...: the path is too long", path);
    s->job.file = vs_file_id(&s->inputs->locator, path);
    s->job.place = vs_file_place(&s->inputs->locator, path);
    VS_TRY(make_known(s, s->job.file, s->job.file, err));
    VS_TRY(make_known(s, s->job.place, s->job.file, err));
    s->job.size = S_ISREG(stats->st_mode) ? (uint64_t)stats->st_size : 0;
    s->inputs->count++;
    s->inputs->bytes += s->job.size;
    if (s->settings->options.block_dir)
        VS_TRY(vs_names_add(&s->inputs->names, path, s->job.file, err));
    return vs_spool_add(s->inputs->spool, &s->job, err);
}

/* NULL when memory has run out. */
static char *joined(const char *folder, const char *name) {
    char *path;
    return asprintf(&path, "%s%s%s", folder, vs_has_extension(folder, "/") ? "" : "/", name) < 0
               ? NULL
               : path;
}

static int is_visible(const struct dirent *entry) { return entry->d_name[0] != '.'; }

/* The order does not depend on the locale, since shards on different machines must agree on it. */
static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static vs_status add_path(search *s, const char *path, const ancestor *within, vs_error *err);

static vs_status add_folder(search *s, const char *folder, const ancestor *here, vs_error *err) {
    for (const ancestor *outer = here->outer; outer; outer = outer->outer)
        if (vs_same_file(&outer->stats, &here->stats)) return VS_OK;
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, by_bytes);
    if (count < 0) return vs_cannot_read(folder, errno, err);
    vs_status status = VS_OK;
    for (int i = 0; i < count; i++) {
        char *path = joined(folder, entries[i]->d_name);
        if (!status) status = path ? add_path(s, path, here, err) : vs_no_memory(err);
        free(path);
        free(entries[i]);
    }
    free(entries);
    return status;
}

/* A file that is named but missing is a job all the same, and gets an error row. */
static vs_status add_path(search *s, const char *path, const ancestor *within, vs_error *err) {
    VS_TRY(vs_check_cancelled(s->settings, err));
    ancestor here = {within, stat_or_zero(path)};
    if (!S_ISDIR(here.stats.st_mode))
        return !within || vs_is_structure_path(path) ? add_file(s, path, &here.stats, err) : VS_OK;
    if (within && vs_same_file(&here.stats, &s->block_dir)) return VS_OK;
    VS_TRY(make_known(s, vs_file_id(&s->inputs->locator, path), VS_FOLDER, err));
    VS_TRY(make_known(s, vs_file_place(&s->inputs->locator, path), VS_FOLDER, err));
    return add_folder(s, path, &here, err);
}

/* A relative path is taken from the list's folder or, if it exists only there, from the current
 * one. People keep lists beside their files, and also make them with `find` from elsewhere. */
static vs_status add_listed(search *s, const char *folder, const char *entry, vs_error *err) {
    if (*entry == '/' || strcmp(folder, ".") == 0) return add_path(s, entry, NULL, err);
    char *beside = joined(folder, entry);
    if (!beside) return vs_no_memory(err);
    bool missing = access(beside, F_OK) != 0, from_here = missing && access(entry, F_OK) == 0;
    const char *path = from_here ? entry : beside;
    vs_status status = add_path(s, path, NULL, err);
    /* An earlier run may have chosen the other path, if the file was missing then. */
    if (!status && missing)
        status = make_known(s, vs_file_place(&s->inputs->locator, from_here ? beside : entry),
                            S_ISDIR(stat_or_zero(path).st_mode) ? VS_FOLDER : s->job.file, err);
    free(beside);
    return status;
}

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void cut_end(char *text, const char *unwanted) {
    size_t length = strlen(text);
    while (length && strchr(unwanted, text[length - 1])) text[--length] = '\0';
}

/* Cuts off a byte order mark and the spaces around a line, in place. */
static char *trim_line(char *line) {
    if (strncmp(line, BYTE_ORDER_MARK, 3) == 0) line += 3;
    line += strspn(line, " \t");
    cut_end(line, " \t\r\n");
    return line;
}

/* Removes, in place, the quotes around a path and the empty cells after it. They come from a file
 * manager's "Copy as path", from a shell, or from a spreadsheet. */
static void unquote(char *entry) {
    cut_end(entry, ",; \t");
    size_t length = strlen(entry);
    char quote = *entry;
    if (length < 2 || (quote != '"' && quote != '\'') || entry[length - 1] != quote) return;
    entry[length - 1] = '\0';
    /* A spreadsheet doubles a quote within quotes, and a shell steps outside them for it. */
    const char *inner_quote = quote == '"' ? "\"\"" : "'\\''";
    char *to = entry;
    for (const char *from = entry + 1; *from;) {
        size_t step = strncmp(from, inner_quote, strlen(inner_quote)) ? 1 : strlen(inner_quote);
        *to++ = *from;
        from += step;
    }
    *to = '\0';
}

static bool is_present(const char *folder, const char *entry) {
    char beside[2 * PATH_MAX];
    snprintf(beside, sizeof beside, "%s/%s", *entry == '/' ? "" : folder, entry);
    return access(beside, F_OK) == 0 || access(entry, F_OK) == 0;
}

/* A line is unquoted unless a file has that very name, quotes included. */
static vs_status add_line(search *s, const char *folder, char *line, vs_error *err) {
    char *entry = trim_line(line), plain[2 * PATH_MAX];
    if (!*entry || *entry == '#') return VS_OK;
    snprintf(plain, sizeof plain, "%s", entry);
    unquote(plain);
    if (strcmp(plain, entry) == 0 || is_present(folder, entry))
        return add_listed(s, folder, entry, err);
    /* Release 1.0.0 stored an error row for the quoted path. Marking that path as a folder has the
     * row removed, as for a folder that was once missing. */
    char *beside = joined(folder, entry);
    if (!beside) return vs_no_memory(err);
    uint64_t place = vs_file_place(&s->inputs->locator, *entry == '/' ? entry : beside);
    free(beside);
    VS_TRY(make_known(s, place, VS_FOLDER, err));
    return *plain && *plain != '#' ? add_listed(s, folder, plain, err) : VS_OK;
}

static vs_status add_lines(search *s, const char *list, FILE *file, vs_error *err) {
    struct stat stats = {0};
    fstat(fileno(file), &stats);
    vs_status status = check_not_output(s, list, &stats, err);
    char folder[PATH_MAX] = ".", *line = NULL;
    if (S_ISREG(stats.st_mode)) vs_folder_of(list, folder);
    size_t capacity = 0;
    for (ssize_t length; !status && (length = getline(&line, &capacity, file)) > 0;) {
        if (memchr(line, 0, (size_t)length))
            status = vs_fail(
                err, VS_ERR_INPUT,
                "%s: is binary or UTF-16; save it as UTF-8 text with a path on each line", list);
        for (char *rest = line; rest && !status;)
            status = add_line(s, folder, strsep(&rest, "\r"), err);
    }
    if (!status && !feof(file)) status = vs_cannot_read(list, errno, err);
    free(line);
    return status;
}

static vs_status add_list(search *s, const char *list, vs_error *err) {
    if (strcmp(list, "-") == 0) return add_lines(s, list, stdin, err);
    FILE *file = fopen(list, "re");
    if (!file) return vs_cannot_read(list, errno, err);
    vs_status status = add_lines(s, list, file, err);
    fclose(file);
    return status;
}

vs_status vs_inputs_find(vs_inputs *inputs, const vs_settings *settings, vs_error *err) {
    const vs_batch_options *options = &settings->options;
    search s = {.settings = settings,
                .inputs = inputs,
                .out = stat_or_zero(options->out),
                .csv = stat_or_zero(options->csv),
                .block_dir = stat_or_zero(options->block_dir)};
    *inputs = (vs_inputs){0};
    VS_TRY(vs_file_locator_init(&inputs->locator, options->out, err));
    VS_TRY(check_against_blocks(&s, options->out, err));
    VS_TRY(check_against_blocks(&s, options->csv, err));
    VS_TRY(check_against_blocks(&s, options->table, err));
    if (settings->analysis.radii) {
        struct stat stats = stat_or_zero(settings->analysis.radii->source);
        VS_TRY(check_not_output(&s, settings->analysis.radii->source, &stats, err));
    }
    VS_TRY(vs_spool_new(&inputs->spool, err));
    for (size_t i = 0; i < options->path_count; i++)
        VS_TRY(add_path(&s, options->paths[i], NULL, err));
    for (size_t i = 0; i < options->list_count; i++) VS_TRY(add_list(&s, options->lists[i], err));
    if (!inputs->count)
        return vs_fail(err, VS_ERR_INPUT,
                       "%s: no structure files found; a folder is searched by file extension, so "
                       "name other files or list them",
                       options->path_count   ? options->paths[0]
                       : options->list_count ? options->lists[0]
                                             : "the batch");
    vs_known_inputs_sort(&inputs->known);
    return vs_spool_rewind(inputs->spool, err);
}

void vs_inputs_free(vs_inputs *inputs) {
    if (inputs->spool) fclose(inputs->spool);
    free(inputs->names.at);
    free(inputs->known.at);
}

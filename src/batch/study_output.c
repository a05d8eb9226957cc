#include "batch/study_output.h"

#include <math.h>

#include "base/file.h"
#include "batch/study_cells.h"
#include "embedded.h"
#include "output/csv.h"
#include "output/page.h"

vs_status vs_check_study_outputs(const vs_batch_options *options, const vs_line_file *results,
                                 vs_error *err) {
    if (!options->table && !options->report)
        return options->rank ? vs_fail(err, VS_ERR_ARGUMENT, "a ranking needs a table or a report")
                             : VS_OK;
    if (!S_ISREG(results->stats.st_mode))
        return vs_fail(
            err, VS_ERR_ARGUMENT,
            "the table and the report are made from the results, so those must go to a file");
    if (options->table && options->csv && strcmp(options->table, options->csv) == 0)
        return vs_fail(err, VS_ERR_ARGUMENT, "the two tables need two names");
    const char *const others[] = {options->out, options->csv};
    for (size_t i = 0; i < VS_COUNT(others); i++) {
        if (options->table) VS_TRY(vs_check_output(options->table, others[i], err));
        if (options->report) VS_TRY(vs_check_report_output(options->report, others[i], err));
    }
    if (options->table && options->report && strcmp(options->table, options->report) == 0)
        return vs_fail(err, VS_ERR_ARGUMENT, "the table and the report need two names");
    return options->table ? vs_check_output_kind(options->table, VS_OUTPUT_STUDY_TABLE, err)
                          : VS_OK;
}

typedef struct {
    const vs_settings *settings;
    vs_study_table table;
    size_t *order;
} study;

static vs_status add_line(void *context, size_t index, const char *line, size_t length,
                          vs_error *err) {
    (void)index;
    study *s = context;
    VS_TRY(vs_check_cancelled(s->settings, err));
    json_t *row = json_loadb(line, length, 0, NULL);
    if (row) vs_add_row_to_study(&s->table, s->settings, row);
    json_decref(row);
    return row && !s->table.failed ? VS_OK : vs_no_memory(err);
}

static bool has_numbers(const vs_study_table *t, size_t column) {
    for (size_t i = 0; i < t->lines.count; i++)
        if (!isnan(vs_number_in(&t->lines.at[i], column))) return true;
    return false;
}

/* Several columns are multiplied, which only ranks what is not negative. */
static vs_status score_by(vs_study_table *t, char *name, size_t place, bool is_alone,
                          vs_error *err) {
    name += strspn(name, " ");
    const bool divides = *name == '-';
    name += divides;
    name[strcspn(name, " ")] = '\0';
    const size_t column = vs_column_named(t, name);
    if (!has_numbers(t, column))
        return vs_fail(
            err, VS_ERR_ARGUMENT,
            "the table has no column '%.100s' with numbers to rank by, and so is not ranked; "
            "take one from its first line, and run the same command again",
            name);
    t->columns.at[column].place = (vs_column_place){VS_RANKED_COLUMNS, 0, (double)place};
    for (vs_study_line *line = t->lines.at; line < t->lines.at + t->lines.count; line++) {
        const double value = vs_number_in(line, column), before = place ? line->score : 1;
        line->score = is_alone    ? (divides ? -value : value)
                      : value < 0 ? 0 * before
                      : divides   ? before / value
                                  : before * value;
    }
    return VS_OK;
}

static vs_status rank_lines(vs_study_table *t, const char *rank, vs_error *err) {
    char *list = strdup(rank ? rank : ""), *rest = rank ? list : NULL;
    vs_status status = list ? VS_OK : vs_no_memory(err);
    size_t place = 0;
    for (char *name; !status && (name = strsep(&rest, ","));)
        status = score_by(t, name, place++, !strchr(rank, ','), err);
    free(list);
    for (size_t i = 0; status && i < t->lines.count; i++) t->lines.at[i].score = NAN;
    vs_sort_lines(t);
    for (size_t i = 0; rank && !status && i < t->lines.count; i++) {
        vs_study_line *line = &t->lines.at[i];
        json_t *number = isnan(line->score) ? json_null() : json_integer((json_int_t)i + 1);
        t->failed |= !number;
        vs_set_cell(t, line, "rank", (vs_column_place){VS_HEAD_COLUMNS, 0, 2}, number);
        json_decref(number);
        if (place > 1)
            vs_set_number(t, line, "score", (vs_column_place){VS_HEAD_COLUMNS, 0, 3}, line->score);
    }
    return status;
}

static vs_status save(const char *path, vs_text text, vs_error *err) {
    const vs_status status = text.failed
                                 ? vs_no_memory(err)
                                 : vs_write_file(vs_output_path(path), text.at, text.count, err);
    free(text.at);
    return status;
}

static vs_text table_text(const study *s) {
    const vs_study_table *t = &s->table;
    vs_csv csv = {.digits = 9, .marks_reals = true};
    for (size_t k = 0; k < t->columns.count; k++)
        vs_csv_add_heading(&csv, t->columns.at[s->order[k]].name);
    if (!t->columns.count) vs_csv_add_heading(&csv, "name,status,path");
    vs_csv_end_line(&csv);
    for (size_t i = 0; i < t->lines.count; i++) {
        for (size_t k = 0; k < t->columns.count; k++) {
            json_t *cell = vs_cell_of(t, &t->lines.at[i], s->order[k]);
            csv.text.failed |= !cell;
            vs_csv_add_cell(&csv, cell);
            json_decref(cell);
        }
        vs_csv_end_line(&csv);
    }
    return csv.text;
}

/* The descriptors would double the page, and nobody reads them. */
static vs_text report_text(const study *s) {
    const vs_study_table *t = &s->table;
    json_t *columns = json_array();
    for (size_t k = 0; k < t->columns.count; k++) {
        const vs_study_column *column = &t->columns.at[s->order[k]];
        if (column->place.group >= VS_DESCRIPTOR_COLUMNS) break;
        json_t *values = json_array();
        for (size_t i = 0; i < t->lines.count; i++)
            vs_json_append(&values, vs_cell_of(t, &t->lines.at[i], s->order[k]));
        vs_json_append(&columns, json_pack("{ss so}", "name", column->name, "values", values));
    }
    const vs_batch_options *options = &s->settings->options;
    vs_text page = vs_page_begin(vs_embedded_study_body);
    vs_page_add_json(&page, "study",
                     json_pack("{so so so ss so}", "results", vs_json_text(basename(options->out)),
                               "settings", vs_json_text(s->settings->text), "where",
                               vs_json_text(options->where ? options->where : ""), "version",
                               VS_VERSION, "columns", columns));
    vs_page_add_script(&page, vs_embedded_study_script);
    vs_page_end(&page);
    return page;
}

/* A ranking that cannot be made is reported last, since the unranked table shows the columns. */
static vs_status write_all(study *s, vs_line_file *results, vs_error *err) {
    const vs_batch_options *options = &s->settings->options;
    VS_TRY(vs_line_file_read(results, add_line, s, err));
    vs_complete_study(&s->table, s->settings);
    if (s->table.failed) return vs_no_memory(err);
    const vs_status ranking = rank_lines(&s->table, options->rank, err);
    if (s->table.failed || !(s->order = vs_column_order(&s->table))) return vs_no_memory(err);
    if (options->table) VS_TRY(save(options->table, table_text(s), err));
    if (options->report) VS_TRY(save(options->report, report_text(s), err));
    return ranking;
}

vs_status vs_write_study(const vs_settings *settings, vs_line_file *results, vs_error *err) {
    if (!settings->options.table && !settings->options.report) return VS_OK;
    study s = {.settings = settings};
    const vs_status status = write_all(&s, results, err);
    vs_study_table_free(&s.table);
    free(s.order);
    return status;
}

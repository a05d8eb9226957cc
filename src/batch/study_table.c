#include "batch/study_table.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/hash.h"

void vs_study_table_free(vs_study_table *t) {
    for (size_t i = 0; i < t->columns.count; i++) free(t->columns.at[i].name);
    for (size_t i = 0; i < t->lines.count; i++) {
        free(t->lines.at[i].numbers.at);
        json_decref(t->lines.at[i].texts);
    }
    free(t->columns.at);
    free(t->lines.at);
    json_decref(t->column_indices);
    json_decref(t->line_indices);
}

static size_t index_in(const json_t *indices, const char *key) {
    const json_t *found = json_object_get(indices, key);
    return found ? (size_t)json_integer_value(found) : SIZE_MAX;
}

static bool add_index(json_t **indices, const char *key, size_t index) {
    if (!*indices) *indices = json_object();
    return json_object_set_new(*indices, key, json_integer((json_int_t)index)) == 0;
}

/* Rows from before and after a move differ in their file's id, so like resuming this also goes by
 * the file's place or path, with its content. */
vs_study_line *vs_line_of(vs_study_table *t, const vs_row_info *row, const char *path) {
    const uint64_t of_path = vs_hash_text(path, row->content);
    const uint64_t ids[] = {row->file, row->place ? row->place ^ row->content : of_path, of_path};
    char keys[VS_COUNT(ids)][48];
    size_t index = t->lines.count;
    for (size_t k = 0; k < VS_COUNT(ids); k++) {
        snprintf(keys[k], sizeof keys[k], "%" PRIx64 " %zu", ids[k], row->frame);
        index = VS_MIN(index, index_in(t->line_indices, keys[k]));
    }
    if (index == t->lines.count)
        t->failed |= !vs_list_push(&t->lines, (vs_study_line){.frame = row->frame, .score = NAN}) ||
                     !(t->lines.at[index].texts = json_object());
    for (size_t k = 0; k < VS_COUNT(ids); k++)
        t->failed |= !add_index(&t->line_indices, keys[k], index);
    return t->failed ? NULL : &t->lines.at[index];
}

size_t vs_column_named(const vs_study_table *t, const char *name) {
    return index_in(t->column_indices, name);
}

/* SIZE_MAX without memory. */
static size_t make_column(vs_study_table *t, const char *name, vs_column_place place) {
    const size_t index = vs_column_named(t, name);
    if (index != SIZE_MAX) return index;
    if (vs_list_push(&t->columns, (vs_study_column){.place = place}) &&
        (t->columns.at[t->columns.count - 1].name = strdup(name)) &&
        add_index(&t->column_indices, name, t->columns.count - 1))
        return t->columns.count - 1;
    t->failed = true;
    return SIZE_MAX;
}

void vs_set_number(vs_study_table *t, vs_study_line *line, const char *name, vs_column_place place,
                   double number) {
    const size_t column = make_column(t, name, place);
    if (t->failed || isnan(number)) return;
    t->columns.at[column].has_fractions |= number != rint(number);
    while (line->numbers.count <= column && !t->failed)
        t->failed = !vs_list_push(&line->numbers, NAN);
    if (!t->failed) line->numbers.at[column] = number;
}

void vs_set_cell(vs_study_table *t, vs_study_line *line, const char *name, vs_column_place place,
                 json_t *value) {
    vs_set_number(t, line, name, place, json_is_number(value) ? json_number_value(value) : NAN);
    if (json_is_string(value)) t->failed |= json_object_set(line->texts, name, value) != 0;
    if (json_is_integer(value) && !t->failed)
        t->columns.at[vs_column_named(t, name)].has_counts = true;
}

double vs_number_in(const vs_study_line *line, size_t column) {
    return column < line->numbers.count ? line->numbers.at[column] : NAN;
}

json_t *vs_cell_of(const vs_study_table *t, const vs_study_line *line, size_t column) {
    const double number = vs_number_in(line, column);
    const vs_study_column *of = &t->columns.at[column];
    if (isinf(number)) return json_string(number > 0 ? "inf" : "-inf");
    if (!isnan(number))
        return of->has_counts && !of->has_fractions ? json_integer((json_int_t)number)
                                                    : json_real(number);
    json_t *text = json_object_get(line->texts, of->name);
    return text ? json_incref(text) : json_null();
}

static int compare_lines(const void *first, const void *second) {
    const vs_study_line *a = first, *b = second;
    if (!isnan(a->score) != !isnan(b->score)) return isnan(a->score) ? 1 : -1;
    int order = VS_COMPARE(b->score, a->score);
    if (!order)
        order = strcmp(json_string_value(json_object_get(a->texts, "path")),
                       json_string_value(json_object_get(b->texts, "path")));
    return order ? order : VS_COMPARE(a->frame, b->frame);
}

void vs_sort_lines(vs_study_table *t) { vs_list_sort(&t->lines, compare_lines); }

static bool comes_before(const vs_study_column *a, const vs_study_column *b) {
    int order = VS_COMPARE(a->place.group, b->place.group);
    if (!order) order = VS_COMPARE(a->place.pressure, b->place.pressure);
    if (!order) order = VS_COMPARE(a->place.item, b->place.item);
    return (order ? order : strcmp(a->name, b->name)) < 0;
}

size_t *vs_column_order(const vs_study_table *t) {
    size_t *order = vs_new_array(size_t, t->columns.count);
    for (size_t i = 0; order && i < t->columns.count; i++) {
        size_t place = 0;
        for (size_t k = 0; k < t->columns.count; k++)
            place += comes_before(&t->columns.at[k], &t->columns.at[i]);
        order[place] = i;
    }
    return order;
}

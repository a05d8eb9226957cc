#include "output/csv.h"

void vs_csv_add_heading(vs_csv *csv, const char *heading) {
    vs_text_add(&csv->text, "%s%s", csv->within_line ? "," : "", heading);
    csv->within_line = true;
}

static void add_string(vs_csv *csv, const char *value) {
    /* A spreadsheet runs a cell that starts like a formula, even between quotes. An apostrophe
     * prevents that. Text that looks guarded already gets one too, so a reader can take it off. */
    const char *bare = value + strspn(value, "'");
    char first = bare[strspn(bare, csv->flat_quoted ? " \t\r\n" : " \n")];
    bool is_formula = first && strchr("=+-@\t\r", first);
    const char *quote = csv->flat_quoted || strpbrk(value, "\",;\t\r\n") ? "\"" : "";
    vs_text_add(&csv->text, "%s%s", quote, is_formula ? "'" : "");
    size_t at = csv->text.count;
    for (const char *inner; (inner = strchr(value, '"')); value = inner + 1)
        vs_text_add(&csv->text, "%.*s\"\"", (int)(inner - value), value);
    vs_text_add(&csv->text, "%s%s", value, quote);
    for (; csv->flat_quoted && at < csv->text.count; at++)
        if ((unsigned char)csv->text.at[at] < ' ') csv->text.at[at] = ' ';
}

static void add_real(vs_csv *csv, double value) {
    const size_t at = csv->text.count;
    vs_text_add(&csv->text, "%.*g", csv->digits, value);
    if (csv->marks_reals && !csv->text.failed && !strpbrk(csv->text.at + at, ".e"))
        vs_text_add(&csv->text, ".0");
}

void vs_csv_add_cell(vs_csv *csv, const json_t *value) {
    vs_csv_add_heading(csv, "");
    if (json_is_integer(value))
        vs_text_add(&csv->text, "%lld", (long long)json_integer_value(value));
    if (json_is_real(value)) add_real(csv, json_real_value(value));
    if (json_is_boolean(value)) vs_text_add(&csv->text, json_is_true(value) ? "true" : "false");
    if (json_is_string(value)) add_string(csv, json_string_value(value));
}

void vs_csv_end_line(vs_csv *csv) {
    vs_text_add(&csv->text, "\n");
    csv->within_line = false;
}

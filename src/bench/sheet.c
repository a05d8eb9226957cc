#include "bench/sheet.h"

static void add_line(vs_text *text, const char *format, va_list arguments) {
    size_t at = text->count;
    vs_text_vadd(text, format, arguments);
    for (; at < text->count; at++)
        if ((unsigned char)text->at[at] < ' ' || text->at[at] == 0x7f) text->at[at] = '?';
    vs_text_add(text, "\n");
}

void vs_add_line(vs_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(text, format, arguments);
    va_end(arguments);
}

void vs_sheet_cell(vs_sheet *sheet, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_line(&sheet->cells, format, arguments);
    va_end(arguments);
}

/* In characters of UTF-8. */
static int width_of(const char *cell) {
    int width = 0;
    for (; *cell != '\n'; cell++) width += (*cell & 0xc0) != 0x80;
    return width;
}

static void add_rows(const vs_sheet *sheet, int *widths, vs_text *text) {
    size_t count = 0;
    for (const char *cell = sheet->cells.at; *cell; cell = strchr(cell, '\n') + 1, count++)
        widths[count % sheet->columns] = VS_MAX(widths[count % sheet->columns], width_of(cell));
    if (count <= sheet->columns) return;
    vs_text_add(text, "\n");
    size_t column = 0;
    for (const char *cell = sheet->cells.at; *cell; cell = strchr(cell, '\n') + 1) {
        int gap = widths[column] - width_of(cell), before = column < sheet->labels ? 0 : gap;
        column = (column + 1) % sheet->columns;
        vs_text_add(text, "  %*s%.*s%*s%s", before, "", (int)strcspn(cell, "\n"), cell,
                    gap - before, "", column ? "" : "\n");
    }
}

void vs_sheet_finish(vs_sheet *sheet, vs_text *text) {
    int *widths = vs_new_array(int, sheet->columns);
    if (widths && !sheet->cells.failed)
        add_rows(sheet, widths, text);
    else
        text->failed = true;
    free(widths);
    free(sheet->cells.at);
}

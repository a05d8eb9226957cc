#include "io/scan.h"

#include <stdio.h>

#include "io/gemmi.h"

vs_status vs_in_numbered(vs_status status, const char *kind, size_t number, vs_error *err) {
    if (!status) return VS_OK;
    char context[32];
    snprintf(context, sizeof context, "%s %zu", kind, number);
    return vs_in_context(status, context, err);
}

vs_span vs_trimmed(vs_span text) {
    while (text.at < text.end && vs_is_blank(*text.at)) text.line += *text.at++ == '\n';
    while (text.at < text.end && vs_is_blank(text.end[-1])) text.end--;
    return text;
}

bool vs_next_line(vs_span *rest, vs_span *line) {
    const char *start = rest->at;
    for (; rest->at < rest->end && vs_is_blank(*rest->at); rest->at++)
        if (*rest->at == '\n') {
            start = rest->at + 1;
            rest->line++;
        }
    *line = *rest;
    if (vs_is_empty(*rest)) return false;
    const char *end = memchr(rest->at, '\n', vs_length(*rest));
    line->at = start;
    line->end = rest->at = end ? end : rest->end;
    return true;
}

bool vs_next_row(vs_span *rest, vs_span *row) {
    while (vs_next_line(rest, row)) {
        for (const char *mark = "#!"; *mark; mark++) {
            const char *comment = memchr(row->at, *mark, vs_length(*row));
            if (comment) row->end = comment;
        }
        *row = vs_trimmed(*row);
        if (!vs_is_empty(*row)) return true;
    }
    return false;
}

bool vs_next_word(vs_span *rest, vs_span *word) {
    const char *at = rest->at;
    while (at < rest->end && vs_is_blank(*at)) rest->line += *at++ == '\n';
    *word = (vs_span){at, at, rest->line};
    while (at < rest->end && !vs_is_blank(*at)) at++;
    word->end = rest->at = at;
    return !vs_is_empty(*word);
}

bool vs_next_field(vs_span *rest, const char *separators, vs_span *field) {
    const char *at = rest->at;
    while (at < rest->end && (vs_is_blank(*at) || strchr(separators, *at))) at++;
    *field = (vs_span){at, at, rest->line};
    while (at < rest->end && !vs_is_blank(*at) && !strchr(separators, *at)) at++;
    field->end = rest->at = at;
    return !vs_is_empty(*field);
}

size_t vs_count_words(vs_span text) {
    size_t count = 0;
    for (vs_span word; vs_next_word(&text, &word);) count++;
    return count;
}

int vs_compare_texts(const void *span, const void *other_span) {
    const vs_span *a = span, *b = other_span;
    if (vs_length(*a) != vs_length(*b)) return vs_length(*a) < vs_length(*b) ? -1 : 1;
    return vs_is_empty(*a) ? 0 : memcmp(a->at, b->at, vs_length(*a));
}

bool vs_split_at(vs_span text, const char *mark, vs_span *before, vs_span *after) {
    for (vs_span rest = text; !vs_is_empty(rest); rest.at++) {
        if (!vs_starts_with(rest, mark)) continue;
        if (before) *before = (vs_span){text.at, rest.at, text.line};
        if (after) *after = vs_after(rest, strlen(mark));
        return true;
    }
    return false;
}

bool vs_is_count(vs_span word, size_t *count) {
    *count = 0;
    if (vs_is_empty(word) || vs_length(word) > 18) return false;
    for (const char *c = word.at; c < word.end; c++) {
        if (!vs_is_digit(*c)) return false;
        *count = 10 * *count + (size_t)(*c - '0');
    }
    return true;
}

/* What may follow the digits: an uncertainty, a denominator, or Fortran's exponent. */
static bool apply_tail(vs_span tail, double *number) {
    char mark = vs_lower(*tail.at++);
    bool bracketed = mark == '(' && !vs_is_empty(tail) && *--tail.end == ')';
    double second;
    if (vs_is_empty(tail) || vs_parse_double(tail.at, tail.end, &second) != tail.end) return false;
    bool is_exponent = mark == 'd' && second == rint(second);
    if (mark == '/') *number /= second;
    if (is_exponent) *number *= pow(10, second);
    return bracketed || is_exponent || mark == '/';
}

bool vs_is_number(vs_span word, double *number) {
    if (vs_is_empty(word) || !(word.at = vs_parse_double(word.at, word.end, number))) return false;
    return (vs_is_empty(word) || apply_tail(word, number)) && isfinite(*number);
}

vs_status vs_read_number(vs_span word, const char *what, double *number, vs_error *err) {
    if (vs_is_number(word, number)) return VS_OK;
    if (vs_is_empty(word)) return vs_fail_at(word, err, "%s is missing", what);
    return vs_fail_at(word, err, "%s is '%.*s', which is not a number%s", what, VS_SHOWN(word),
                      memchr(word.at, ',', vs_length(word))
                          ? "; write decimals with a point, and put blanks between numbers"
                          : "");
}

vs_status vs_take_vector(vs_span *rest, const char *what, vec3 *vector, vs_error *err) {
    for (int k = 0; k < 3; k++) {
        vs_span word;
        vs_next_word(rest, &word);
        VS_TRY(vs_read_number(word, what, &vector->at[k], err));
    }
    return VS_OK;
}

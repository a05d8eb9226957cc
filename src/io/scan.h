/* Lines, words and numbers of a text file. Nothing is copied, and no locale matters. */
#ifndef VS_IO_SCAN_H
#define VS_IO_SCAN_H

#include "base/error.h"
#include "math/vec.h"

/* A stretch of text, and the number of the line on which it begins. Zeroed is empty. */
typedef struct {
    const char *at, *end;
    size_t line;
} vs_span;

static inline vs_span vs_span_of(const char *text) { return (vs_span){text, strchr(text, 0), 0}; }
static inline size_t vs_length(vs_span text) { return (size_t)(text.end - text.at); }
static inline bool vs_is_empty(vs_span text) { return text.at == text.end; }

static inline bool vs_is_blank(char c) { return (unsigned char)c <= ' '; }
static inline bool vs_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool vs_is_lower(char c) { return c >= 'a' && c <= 'z'; }
static inline bool vs_is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static inline bool vs_is_letter(char c) { return vs_is_lower(c) || vs_is_upper(c); }
static inline char vs_lower(char c) { return vs_is_upper(c) ? (char)(c - 'A' + 'a') : c; }

/* The character at an offset, or 0 past the end. */
static inline char vs_char_at(vs_span text, size_t offset) {
    return offset < vs_length(text) ? text.at[offset] : '\0';
}

/* The arguments of "%.*s", cut to a length that suits a message. */
#define VS_SHOWN(text) (int)VS_MIN(vs_length(text), 60), (text).at ? (text).at : ""

#define vs_fail_at(where, err, format, ...)                                                        \
    vs_fail(err, VS_ERR_INPUT, "line %zu: " format, (where).line, ##__VA_ARGS__)

#define vs_bad_input(err, ...) vs_fail(err, VS_ERR_INPUT, __VA_ARGS__)

/* Puts a place such as "line 3" or "atom 2" before the message of a failure. */
vs_status vs_in_numbered(vs_status status, const char *kind, size_t number, vs_error *err);

/* These take a piece off the front of `rest`, and are false when there is none. Lines that are
 * blank are passed over. A row is a line, trimmed, without the comment that # or ! begins. */
bool vs_next_line(vs_span *rest, vs_span *line);
bool vs_next_row(vs_span *rest, vs_span *row);
bool vs_next_word(vs_span *rest, vs_span *word);
/* Like a word, but also ended by any of `separators`. */
bool vs_next_field(vs_span *rest, const char *separators, vs_span *field);

size_t vs_count_words(vs_span text);
vs_span vs_trimmed(vs_span text);
/* `count` characters from `first`, or as many as there are. */
static inline vs_span vs_slice(vs_span text, size_t first, size_t count) {
    text.at = first < vs_length(text) ? text.at + first : text.end;
    if (count < vs_length(text)) text.end = text.at + count;
    return text;
}

static inline vs_span vs_after(vs_span text, size_t count) {
    return vs_slice(text, count, SIZE_MAX);
}

/* Orders two spans by their bytes, for qsort() and bsearch(). */
int vs_compare_texts(const void *span, const void *other_span);
static inline bool vs_same_text(vs_span a, vs_span b) { return vs_compare_texts(&a, &b) == 0; }

/* These ignore the letter case of `text`; the string to look for is in lower case. */
static inline bool vs_starts_with(vs_span text, const char *start) {
    for (size_t i = 0; start[i]; i++)
        if (vs_lower(vs_char_at(text, i)) != start[i]) return false;
    return true;
}

static inline bool vs_equals(vs_span text, const char *word) {
    return vs_length(text) == strlen(word) && vs_starts_with(text, word);
}

/* The parts before and after the first `mark`, if there is one. Either may be NULL. */
bool vs_split_at(vs_span text, const char *mark, vs_span *before, vs_span *after);

/* A whole word that is a finite number: 0.5, 5e-1, 5d-1, 1/2, or 0.500(3) with an uncertainty. */
bool vs_is_number(vs_span word, double *number);
bool vs_is_count(vs_span word, size_t *count);

/* These fail with the line, the word and `what` it stands for. The last takes three words. */
vs_status vs_read_number(vs_span word, const char *what, double *number, vs_error *err);
vs_status vs_take_vector(vs_span *rest, const char *what, vec3 *vector, vs_error *err);

#endif

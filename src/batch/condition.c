/* By recursive descent, which checks and judges in one pass. */
#include "batch/condition.h"

#include <math.h>
#include <strings.h>

#include "batch/columns.h"
#include "io/scan.h"

#define MAX_DEPTH 50
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

typedef struct {
    const char *whole, *at;
    json_t *geometry; /* NULL for a check */
    uint64_t measures;
    int depth;
    vs_status status;
    vs_error *err;
} parser;

static void refuse(parser *p, const char *expected) {
    if (p->status) return;
    p->status =
        vs_fail(p->err, VS_ERR_ARGUMENT, "the condition '%.200s' needs %s %s%.40s%s", p->whole,
                expected, *p->at ? "at '" : "at its end", p->at, *p->at ? "'" : "");
}

/* A word must end where the name does. */
static bool take(parser *p, const char *token) {
    p->at += strspn(p->at, " \t\r\n");
    const size_t length = strlen(token);
    if (p->status || strncasecmp(p->at, token, length) != 0 ||
        (vs_is_letter(*token) && strspn(p->at, NAME_LETTERS) != length))
        return false;
    p->at += length;
    return true;
}

static bool is_known(const vs_csv_column *c) { return vs_is_of_crystal(c) || vs_is_of_regions(c); }

static void refuse_name(parser *p, int length) {
    vs_text names = {0};
    for (const vs_csv_column *c = vs_columns; c->name; c++)
        if (is_known(c) && !(c->measure & ~p->measures)) vs_text_add(&names, " %s", c->name);
    p->status = names.failed ? vs_no_memory(p->err)
                             : vs_fail(p->err, VS_ERR_ARGUMENT,
                                       "the condition names '%.*s', but the geometry, with these "
                                       "measures, has only:%s",
                                       VS_MIN(length, 60), p->at, names.at);
    free(names.at);
}

static double take_value(parser *p) {
    if (!take(p, "")) return NAN;
    if (!vs_is_letter(*p->at)) {
        char *end;
        const double number = strtod_l(p->at, &end, vs_c_locale());
        if (end == p->at || !isfinite(number)) refuse(p, "a name or a number");
        p->at = end;
        return number;
    }
    for (const vs_csv_column *c = vs_columns; c->name; c++) {
        if (!is_known(c) || c->measure & ~p->measures || !take(p, c->name)) continue;
        json_t *value = vs_column_value(c, p->geometry);
        if (!value) p->status = vs_no_memory(p->err);
        const double number = json_is_number(value) ? json_number_value(value) : NAN;
        json_decref(value);
        return number;
    }
    refuse_name(p, (int)strspn(p->at, NAME_LETTERS));
    return NAN;
}

enum { UNDER = 1, EQUAL = 2, OVER = 4 };

/* The orders that the sign allows, or 0 if none comes next. */
static int take_sign(parser *p) {
    static const struct {
        const char *sign;
        int orders;
    } signs[] = {{"<=", UNDER | EQUAL}, {"≤", UNDER | EQUAL}, {">=", OVER | EQUAL},
                 {"≥", OVER | EQUAL},   {"!=", UNDER | OVER}, {"==", EQUAL},
                 {"=", EQUAL},          {"<", UNDER},         {">", OVER}};
    for (size_t i = 0; i < VS_COUNT(signs); i++)
        if (take(p, signs[i].sign)) return signs[i].orders;
    return 0;
}

static bool take_comparisons(parser *p) {
    double left = take_value(p);
    int orders = take_sign(p);
    bool holds = true;
    if (!orders) refuse(p, "one of < <= > >= == !=");
    for (; orders; orders = take_sign(p)) {
        const double right = take_value(p);
        holds &= (orders &
                  (UNDER * (left < right) | EQUAL * (left == right) | OVER * (left > right))) != 0;
        left = right;
    }
    return holds;
}

static bool take_alternatives(parser *p);

static bool take_term(parser *p) {
    bool is_denied = false;
    while (take(p, "not")) is_denied = !is_denied;
    if (!take(p, "(")) return take_comparisons(p) != is_denied;
    if (++p->depth > MAX_DEPTH) refuse(p, "fewer brackets");
    const bool holds = take_alternatives(p);
    p->depth--;
    if (!take(p, ")")) refuse(p, "a closing bracket");
    return holds != is_denied;
}

static bool take_alternatives(parser *p) {
    bool any = false;
    do {
        bool all = take_term(p);
        while (take(p, "and") || take(p, "&&") || take(p, "&")) all &= take_term(p);
        any |= all;
    } while (take(p, "or") || take(p, "||") || take(p, "|"));
    return any;
}

static vs_status judge(parser p, bool *holds) {
    *holds = take_alternatives(&p);
    if (*p.at) refuse(&p, "'and' or 'or'");
    return p.status;
}

vs_status vs_check_condition(const char *condition, uint64_t measures, vs_error *err) {
    bool unused;
    return judge((parser){condition, condition, .measures = measures, .err = err}, &unused);
}

vs_status vs_judge_condition(const char *condition, json_t *geometry, bool *holds, vs_error *err) {
    return judge((parser){condition, condition, geometry, VS_MEASURE_ALL, .err = err}, holds);
}

#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char *vs_version(void) { return VS_VERSION; }

void vs_set_error(vs_error *err, vs_status status, const char *format, ...) {
    if (!err) return;
    va_list arguments;
    va_start(arguments, format);
    locale_t callers = uselocale(vs_c_locale());
    vsnprintf(err->message, sizeof err->message, format, arguments);
    uselocale(callers);
    va_end(arguments);
    err->status = status;
}

vs_status vs_in_context(vs_status status, const char *context, vs_error *err) {
    if (status == VS_OK || !err || !*context) return status;
    vs_error inner = *err;
    return vs_fail(err, status, "%s: %s", context, inner.message);
}

static vs_status add_message(vs_messages *messages, const char *format, va_list arguments,
                             vs_error *err) {
    vs_text text = {0};
    vs_text_vadd(&text, format, arguments);
    if (!text.failed && vs_list_push(messages, text.at)) return VS_OK;
    free(text.at);
    return vs_no_memory(err);
}

vs_status vs_add_message(vs_messages *messages, vs_error *err, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vs_status status = add_message(messages, format, arguments, err);
    va_end(arguments);
    return status;
}

void vs_messages_free(vs_messages *messages) {
    for (size_t i = 0; i < messages->count; i++) free(messages->at[i]);
    free(messages->at);
    *messages = (vs_messages){0};
}

vs_status vs_warn(vs_warnings *warnings, const char *code, vs_error *err, const char *format, ...) {
    if (!vs_list_push(&warnings->codes, code)) return vs_no_memory(err);
    va_list arguments;
    va_start(arguments, format);
    vs_status status = add_message(&warnings->texts, format, arguments, err);
    va_end(arguments);
    warnings->codes.count = warnings->texts.count;
    return status;
}

vs_status vs_warnings_append(vs_warnings *warnings, const vs_warnings *more, vs_error *err) {
    for (size_t i = 0; i < more->texts.count; i++)
        VS_TRY(vs_warn(warnings, more->codes.at[i], err, "%s", more->texts.at[i]));
    return VS_OK;
}

vs_status vs_warnings_merge(vs_warnings *warnings, const vs_warnings *more, vs_error *err) {
    for (size_t i = 0; i < more->texts.count; i++) {
        size_t known = 0;
        while (known < warnings->texts.count &&
               strcmp(warnings->texts.at[known], more->texts.at[i]) != 0)
            known++;
        if (known == warnings->texts.count)
            VS_TRY(vs_warn(warnings, more->codes.at[i], err, "%s", more->texts.at[i]));
    }
    return VS_OK;
}

void vs_warnings_truncate(vs_warnings *warnings, size_t count) {
    while (warnings->texts.count > count) free(warnings->texts.at[--warnings->texts.count]);
    warnings->codes.count = warnings->texts.count;
}

void vs_warnings_free(vs_warnings *warnings) {
    vs_messages_free(&warnings->texts);
    free(warnings->codes.at);
    *warnings = (vs_warnings){0};
}

vs_status vs_take_options(const void *given, void *defaults, size_t size, vs_error *err) {
    if (!given) return VS_OK;
    size_t given_size = *(const size_t *)given;
    if (given_size < sizeof given_size || given_size > size)
        return vs_fail(err, VS_ERR_ARGUMENT,
                       "the options lack their _INIT macro, or need a newer library");
    memcpy(defaults, given, given_size);
    return VS_OK;
}

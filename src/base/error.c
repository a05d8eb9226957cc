#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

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

vs_status vs_warn(vs_warnings *warnings, vs_error *err, const char *format, ...) {
    vs_text text = {0};
    va_list arguments;
    va_start(arguments, format);
    vs_text_vadd(&text, format, arguments);
    va_end(arguments);
    if (!text.failed && vs_list_push(warnings, text.at)) return VS_OK;
    free(text.at);
    return vs_no_memory(err);
}

void vs_warnings_free(vs_warnings *warnings) {
    for (size_t i = 0; i < warnings->count; i++) free(warnings->at[i]);
    free(warnings->at);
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

/* Failing with a code and a sentence, and collecting warnings. */
#ifndef VS_BASE_ERROR_H
#define VS_BASE_ERROR_H

#include "base/text.h"
#include "voidscope.h"

void vs_set_error(vs_error *err, vs_status status, const char *format, ...) VS_PRINTF(3);

/* A macro, so that static analysis sees which status comes back. */
#define vs_fail(err, status, ...) (vs_set_error(err, status, __VA_ARGS__), (status))
#define vs_no_memory(err) vs_fail(err, VS_ERR_MEMORY, "out of memory")
#define vs_self_check_failed(err, format, ...)                                                     \
    vs_fail(err, VS_ERR_INTERNAL,                                                                  \
            format "; the fault is voidscope's, so please report it with the file", ##__VA_ARGS__)

/* Passes a failure on to the caller. Only for where nothing needs releasing. */
#define VS_TRY(call)                                                                               \
    do {                                                                                           \
        vs_status tried = (call);                                                                  \
        if (tried != VS_OK) return tried;                                                          \
    } while (0)

/* Puts "context: " before the message of a failure. Returns status. */
vs_status vs_in_context(vs_status status, const char *context, vs_error *err);

/* Sentences for a person to read. A zeroed list is empty. */
typedef VS_LIST(char *) vs_messages;

vs_status vs_add_message(vs_messages *messages, vs_error *err, const char *format, ...)
    VS_PRINTF(3);
void vs_messages_free(vs_messages *messages);

/* Messages about a result, each with a code by which a script can tell its kind. */
typedef struct {
    vs_messages texts;
    VS_LIST(const char *) codes;
} vs_warnings;

/* `code` is a string literal, listed in docs/warnings.md. Once released, it never changes. */
vs_status vs_warn(vs_warnings *warnings, const char *code, vs_error *err, const char *format, ...)
    VS_PRINTF(4);
vs_status vs_warnings_append(vs_warnings *warnings, const vs_warnings *more, vs_error *err);
/* The same, but for those that are there already. */
vs_status vs_warnings_merge(vs_warnings *warnings, const vs_warnings *more, vs_error *err);
/* Drops all but the first `count`. */
void vs_warnings_truncate(vs_warnings *warnings, size_t count);
void vs_warnings_free(vs_warnings *warnings);

/* Lays a caller's options, which may be NULL or from an older header, over the defaults. */
vs_status vs_take_options(const void *given, void *defaults, size_t size, vs_error *err);

#endif

#include "base/text.h"

#include <stdio.h>

/* The C library hands out its built-in object for "C", without allocating. */
locale_t vs_c_locale(void) { return newlocale(LC_ALL_MASK, "C", (locale_t)0); }

void vs_text_vadd(vs_text *text, const char *format, va_list arguments) {
    locale_t callers = uselocale(vs_c_locale());
    va_list again;
    va_copy(again, arguments);
    /* Without room, the C library takes far longer over a text, and then it is formatted again. */
    size_t room = vs_list_reserve(text, text->count + 128) ? text->capacity - text->count : 0;
    int length = vsnprintf(room ? text->at + text->count : NULL, room, format, arguments);
    if (length < 0 || !vs_list_reserve(text, text->count + (size_t)length + 1)) {
        text->failed = true;
    } else {
        if ((size_t)length >= room)
            vsnprintf(text->at + text->count, (size_t)length + 1, format, again);
        text->count += (size_t)length;
    }
    va_end(again);
    uselocale(callers);
}

void vs_text_add(vs_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vs_text_vadd(text, format, arguments);
    va_end(arguments);
}

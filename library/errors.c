/* Turns the runtime's errors into those of abg.h. */
#include <stdio.h>

#include "compiler/syntax/character.h"
#include "library/handles.h"

/* The interface promises UTF-8, but a message may quote any bytes, or have been cut within a character. */
static void mend_encoding(char *message) {
    const Source source = {.text = message, .length = strlen(message)};
    for (Span rest = {&source, 0, (uint32_t)source.length}; rest.start < rest.end;) {
        const Character character = character_at(rest);
        if (!character.is_valid)
            message[rest.start] = '?';
        rest.start += character.length;
    }
}

bool library_refuse(AbgError *error, ErrorKind kind, const char *format, ...) {
    if (!error)
        return false;
    error->kind = kind == ERROR_INPUT   ? ABG_ERROR_INPUT
                  : kind == ERROR_USAGE ? ABG_ERROR_USAGE
                                        : ABG_ERROR_SYSTEM;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    mend_encoding(error->message);
    return false;
}

bool library_report(const Error *cause, AbgError *error) {
    return library_refuse(error, cause->kind, "%s", cause->message);
}

bool library_lack_memory(AbgError *error) {
    Error cause;
    error_out_of_memory(&cause);
    return library_report(&cause, error);
}

bool library_check_side(int side, AbgError *error) {
    return (side >= 0 && side < SIDE_COUNT) ||
           library_refuse(error, ERROR_USAGE, "a side is 0 or 1, not %d", side);
}

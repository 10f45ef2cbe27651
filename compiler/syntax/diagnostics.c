#include "compiler/syntax/diagnostics.h"

#include <string.h>

static bool is_kept(const Diagnostics *diagnostics, const Diagnostic *added) {
    const uint32_t warning_count = diagnostics->count - diagnostics->error_count;
    if ((added->severity == SEVERITY_ERROR ? diagnostics->error_count : warning_count) >= MAX_DIAGNOSTICS)
        return false;
    for (uint32_t i = 0; i < diagnostics->count; i++) {
        const Diagnostic *earlier = diagnostics->items[i];
        if (earlier->code == added->code && earlier->span.source == added->span.source &&
            earlier->span.start == added->span.start && earlier->span.end == added->span.end)
            return false;
    }
    return true;
}

Diagnostic *diagnose(Diagnostics *diagnostics, Severity severity, int code, Span span, const char *format,
                     ...) {
    Diagnostic *diagnostic = ARENA_NEW(diagnostics->arena, Diagnostic);
    *diagnostic = (Diagnostic){.severity = severity, .code = code, .span = span};
    va_list arguments;
    va_start(arguments, format);
    diagnostic->message = arena_format_list(diagnostics->arena, format, arguments);
    va_end(arguments);
    if (is_kept(diagnostics, diagnostic)) {
        ARENA_APPEND(diagnostics->arena, diagnostics->items, diagnostics->count, diagnostic);
        diagnostics->error_count += severity == SEVERITY_ERROR;
    }
    return diagnostic;
}

void diagnostic_relate(Diagnostics *diagnostics, Diagnostic *diagnostic, Span span, const char *text) {
    ARENA_APPEND(diagnostics->arena, diagnostic->related, diagnostic->related_count, (Label){span, text});
}

void diagnostic_fix(Diagnostic *diagnostic, Span span, const char *fix) {
    diagnostic->fix_span = span;
    diagnostic->fix = fix;
}

static bool comes_before(Span left, Span right) {
    if (left.source == right.source)
        return left.start < right.start;
    if (!left.source || !right.source)
        return !left.source;
    if (left.source->is_library != right.source->is_library)
        return right.source->is_library;
    return strcmp(left.source->path, right.source->path) < 0;
}

uint32_t diagnostics_sort(const Diagnostics *diagnostics, bool has_warnings, const Diagnostic **sorted) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < diagnostics->count; i++) {
        const Diagnostic *diagnostic = diagnostics->items[i];
        if (diagnostic->severity == SEVERITY_WARNING && !has_warnings)
            continue;
        uint32_t place = count++;
        for (; place > 0 && comes_before(diagnostic->span, sorted[place - 1]->span); place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = diagnostic;
    }
    return count;
}

void diagnostics_write(const Diagnostics *diagnostics, bool has_warnings, bool has_colour, Text *text) {
    const Diagnostic *sorted[2 * MAX_DIAGNOSTICS];
    const uint32_t count = diagnostics_sort(diagnostics, has_warnings, sorted);
    for (uint32_t i = 0; i < count; i++) {
        diagnostic_write(sorted[i], has_colour, text);
        text_add_char(text, '\n');
    }
}

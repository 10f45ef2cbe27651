#include "compiler/lower/lowering.h"

#include <ctype.h>
#include <inttypes.h>

/* Blocks that one term may open by itself. */
enum { RESERVED_DEPTH = 16 };

enum { MOST_REHEARSED_BYTES = 64 << 20 };

void bind_value(Lowering *lowering, const Local *local, Value value) {
    Binding *binding = ARENA_NEW(lowering->arena, Binding);
    *binding = (Binding){local, value, lowering->view.bindings};
    lowering->view.bindings = binding;
}

View view_of_side(Lowering *lowering, int side) {
    return (View){.me = side,
                  .mover = side,
                  .guard = constant(lowering->code, 1),
                  .obstacles = constant_set(lowering->code, lowering->program->board.obstacles),
                  .copies = 1};
}

static Span blamed_span(const Lowering *lowering, Span span) {
    const bool is_in_library = span.source && span.source->is_library && lowering->view.user_call.source;
    return is_in_library ? lowering->view.user_call : span;
}

Diagnostic *complain(Lowering *lowering, int code, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(lowering->arena, format, arguments);
    va_end(arguments);

    /* Once lowering has given up, every value is a stand-in, and a complaint about one would mislead. */
    if (lowering->is_exhausted && (lowering->diagnostics->error_count || lowering->error->kind != ERROR_NONE))
        return ARENA_NEW(lowering->arena, Diagnostic);

    const Span blamed = blamed_span(lowering, span);
    Diagnostic *diagnostic = diagnose(lowering->diagnostics, SEVERITY_ERROR, code, blamed, "%s", message);
    if (blamed.source != span.source)
        diagnostic_relate(lowering->diagnostics, diagnostic, span, "the library needs it here");
    return diagnostic;
}

int64_t known_number(Lowering *lowering, Int value, Span span, const char *what) {
    if (operand_is_constant(value.operand))
        return bounds_of(lowering->code, value).low;
    Diagnostic *diagnostic = complain(lowering, CODE_NOT_CONSTANT, span, "%s must be constant", what);
    diagnostic->label = "this can change during play";
    diagnostic->help = "use numbers, params and `const` values here, or choose between constants with `if`";
    return 1;
}

int64_t known_number_in(Lowering *lowering, Int value, Bounds allowed, Span span, const char *what) {
    const int64_t number = known_number(lowering, value, span, what);
    if (number >= allowed.low && number <= allowed.high)
        return number;
    if (operand_is_constant(value.operand))
        complain(lowering, CODE_OUT_OF_RANGE, span, "%s must be in %" PRId64 "..%" PRId64 ", but is %" PRId64,
                 what, allowed.low, allowed.high, number);
    return allowed.low;
}

const char *keep_text(Lowering *lowering, const char *text) {
    return arena_string(&lowering->program->arena, text, strlen(text));
}

const char *quotation(Lowering *lowering, Span span) {
    const char *text = arena_string(lowering->arena, span.source->text + span.start, span.end - span.start);
    const int length = (int)strcspn(text, "\r\n");
    return text[length] ? arena_format(lowering->arena, "%.*s ...", length, text) : text;
}

static Note placed_note(Lowering *lowering, Span span, const char *text) {
    Note note = {keep_text(lowering, text), "", "", 0};
    if (!span.source)
        return note;
    const char *slash = strrchr(span.source->path, '/');
    const char *bytes = span.source->text;
    Span line = span_line(span);
    while (line.start < line.end && isspace((unsigned char)bytes[line.start]))
        line.start++;
    while (line.start < line.end && isspace((unsigned char)bytes[line.end - 1]))
        line.end--;
    note.file = keep_text(lowering, slash ? slash + 1 : span.source->path);
    note.source = arena_string(&lowering->program->arena, bytes + line.start, line.end - line.start);
    note.line = span_line_number(span);
    return note;
}

uint32_t note_at(Lowering *lowering, Span span, const char *text) {
    span = blamed_span(lowering, span);
    Program *program = lowering->program;
    const char *key =
        arena_format(lowering->arena, "%p %" PRIu32 " %s", (const void *)span.source, span.start, text);
    uint64_t *entry = index_entry(&lowering->note_index, lowering->arena, key, strlen(key));
    if (!*entry) {
        ARENA_APPEND(&program->arena, program->notes, program->note_count, placed_note(lowering, span, text));
        *entry = program->note_count;
    }
    return (uint32_t)*entry - 1;
}

static void report_certain_fault(Lowering *lowering, int64_t value, Span span, const char *text) {
    const char *gap = strstr(text, "{}");
    if (gap)
        complain(lowering, CODE_OUT_OF_RANGE, span, "%.*s%" PRId64 "%s", (int)(gap - text), text, value,
                 gap + 2);
    else
        complain(lowering, CODE_OUT_OF_RANGE, span, "%s", text);
}

Int faults_count(Lowering *lowering) {
    const View *view = &lowering->view;
    if (!view->is_legal)
        return view->guard;
    return both(lowering->code, view->guard, read_int(lowering->code, *view->is_legal, (Bounds){0, 1}));
}

void fault_unless(Lowering *lowering, Int holds, Int value, Span span, const char *text) {
    Builder *code = lowering->code;
    if (is_always(code, holds, 1))
        return;
    const Int is_broken = negation(code, holds);
    const Int fails = both(code, faults_count(lowering), is_broken);
    lowering->fault_count++;
    if (is_always(code, fails, 1) && block_depth(code) == 0 && operand_is_constant(value.operand)) {
        report_certain_fault(lowering, bounds_of(code, value).low, span, text);
        return;
    }
    begin_if(code, fails);
    emit(code, OP_FAULT, note_at(lowering, span, text), value.operand, 0);
    end_block(code);
}

Rehearsal begin_rehearsal(Lowering *lowering) {
    begin_if(lowering->code, constant(lowering->code, 0));
    return (Rehearsal){lowering->fault_count, lowering->code->set_count};
}

void end_rehearsal(Lowering *lowering) {
    end_block(lowering->code);
}

bool is_faultless(const Lowering *lowering, Rehearsal rehearsal) {
    return lowering->fault_count == rehearsal.fault_count;
}

bool is_affordable(const Lowering *lowering, Rehearsal rehearsal) {
    const uint64_t sets = lowering->code->set_count - rehearsal.set_count;
    return sets * lowering->program->board.words * sizeof(Word) <= MOST_REHEARSED_BYTES;
}

void refuse_size(Lowering *lowering, const char *what, int limit, const char *parts) {
    if (!lowering->is_exhausted)
        complain(lowering, CODE_TOO_LARGE,
                 lowering->view.user_call.source ? lowering->view.user_call : lowering->span,
                 "%s has more than %d %s", what, limit, parts);
    lowering->is_exhausted = true;
}

bool lowering_may_go_on(Lowering *lowering) {
    const Builder *code = lowering->code;
    const uint64_t most_work = MAX_WORK + (uint64_t)MAX_WORK_A_SLOT * lowering->program->board.slots;
    const bool is_too_large = ++lowering->work > most_work || code->instruction_count > MAX_INSTRUCTIONS;
    const bool is_too_deep = block_depth(code) > MAX_BLOCK_DEPTH - RESERVED_DEPTH;
    if (!lowering->is_exhausted && (is_too_large || is_too_deep)) {
        lowering->is_exhausted = true;
        complain(lowering, CODE_TOO_LARGE, lowering->span,
                 "the rules are %s once their functions are written out",
                 is_too_large ? "too large" : "nested too deeply")
            ->help = "give a value that is used several times a name with `let`, inside the rule or function";
    }
    return !lowering->is_exhausted;
}

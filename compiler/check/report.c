/* Reports errors, and keeps each place to what it allows. */
#include "compiler/check/checker.h"

enum { LONGEST_QUOTE = 40, MAX_TERM_DEPTH = 2 * MAX_TREE_HEIGHT, MAX_WRITTEN_OUT = 5000000 };

/* A mistake in a function may lie in its arguments, so the call is shown as well. */
static void relate_call(Checker *checker, Diagnostic *diagnostic, const Frame *frame) {
    if (!frame->symbol || !frame->symbol->instance_count || frame->symbol->declaration->kind != NODE_FUNCTION)
        return;
    const Definition *called = &frame->symbol->instances[frame->symbol->instance_count - 1]->definition;
    const char *text = arena_format(checker->arena, "`%s` is called here", called->name);
    for (uint32_t i = 0; i < called->parameter_count; i++) {
        const Local *parameter = called->parameters[i];
        if (parameter->type->tag == TYPE_ERROR)
            return;
        text = arena_format(checker->arena, "%s%s `%s` %s", text, i ? "," : " with", parameter->name,
                            type_describe(checker->arena, parameter->type));
    }
    if (called->parameter_count)
        diagnostic_relate(checker->diagnostics, diagnostic, frame->call, text);
}

Diagnostic *checker_report(Checker *checker, CheckCode code, Span span, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_format_list(checker->arena, format, arguments);
    va_end(arguments);
    checker->failure_count++;

    const Frame *frame = checker->frame;
    while (frame->caller && frame->call.source->is_library)
        frame = frame->caller;
    if (span.source->is_library && frame->caller) {
        Diagnostic *diagnostic = diagnose(checker->diagnostics, SEVERITY_ERROR, code, frame->call,
                                          "in the library's `%s`, %s", frame->symbol->name->text, message);
        diagnostic_relate(checker->diagnostics, diagnostic, span, "this is the library's line");
        return diagnostic;
    }
    Diagnostic *diagnostic = diagnose(checker->diagnostics, SEVERITY_ERROR, code, span, "%s", message);
    if (code >= CODE_WRONG_TYPE)
        relate_call(checker, diagnostic, checker->frame);
    return diagnostic;
}

void checker_report_twice(Checker *checker, Span span, Span first, const char *what) {
    Diagnostic *diagnostic = checker_report(checker, CODE_DECLARED_TWICE, span, "%s is given twice", what);
    diagnostic_relate(checker->diagnostics, diagnostic, first, "first given here");
}

void checker_report_unfit_name(Checker *checker, const Node *name) {
    checker_report(checker, CODE_UNFIT_NAME, name->span,
                   "`%s` has a meaning of its own, so it cannot name this", name->text)
        ->help = "choose another name";
}

void checker_offer_fix(Diagnostic *diagnostic, Span span, const char *text) {
    if (!span.source->is_library)
        diagnostic_fix(diagnostic, span, text);
}

bool checker_suggest(Checker *checker, Diagnostic *diagnostic, Span span, const char *meant) {
    if (!meant)
        return false;
    diagnostic->help = arena_format(checker->arena, "did you mean `%s`?", meant);
    checker_offer_fix(diagnostic, span, meant);
    return true;
}

const char *checker_source(Checker *checker, Span span) {
    return arena_string(checker->arena, span_bytes(span), span_length(span));
}

const char *checker_quote(Checker *checker, Span span) {
    const char *text = span.source->text + span.start;
    const size_t length = span.end - span.start;
    if (length > LONGEST_QUOTE || memchr(text, '\n', length) || memchr(text, '\r', length))
        return "this";
    return arena_format(checker->arena, "`%.*s`", (int)length, text);
}

void checker_enter(Checker *checker, Uses allowed, const char *place) {
    checker->frame->bindings = NULL;
    checker->frame->allowed = allowed;
    checker->frame->place = place;
}

static Diagnostic *report_dependence(Checker *checker, Use use, Span span) {
    const Frame *frame = checker->frame;
    Diagnostic *diagnostic =
        checker_report(checker, CODE_NOT_CONSTANT, span, "%s cannot depend on %s, but %s does", frame->place,
                       use == USE_STATE ? "the position" : "the side", checker_quote(checker, span));
    if (use == USE_SIDE) {
        diagnostic->help = "say which side is meant, with `as(SIDE, ...)`";
    } else if (frame->symbol && frame->symbol->declaration->kind == NODE_CONST) {
        Span keyword = frame->symbol->declaration->span;
        keyword.end = keyword.start + (uint32_t)strlen("const");
        diagnostic->help = "declare it with `let`, which is worked out afresh at each use";
        checker_offer_fix(diagnostic, keyword, "let");
    }
    return diagnostic;
}

static Diagnostic *report_forgotten(Checker *checker, Use use, Span span) {
    static const char *const words[] = {[USE_TOUCHED] = "touched",
                                        [USE_CAPTURED] = "captured",
                                        [USE_MOVED] = "moved",
                                        [USE_VICTIM] = "victim"};
    Diagnostic *diagnostic = checker_report(checker, CODE_NOT_ALLOWED_HERE, span,
                                            "%s cannot use `%s`, which is forgotten when the turn ends",
                                            checker->frame->place, words[use]);
    diagnostic->help = "keep what matters in a variable, which `after move` sets";
    return diagnostic;
}

static Diagnostic *report_use(Checker *checker, Use use, Span span) {
    static const struct {
        const char *what, *help;
    } refusals[] = {
        [USE_EFFECT] = {"change the position", "a function without `return` is a procedure, and may"},
        [USE_THEN] = {"use `then`", "`then` belongs in a rule, a `do` block or `after move`, in turns of "
                                    "one piece at a time"},
        [USE_FORBID] = {"use `forbid`",
                        "`forbid` belongs in a rule or a `do` block, or stands by itself as a "
                        "declaration"},
        [USE_OLD] = {"use `old`", "`old` reads the state before a concurrent turn, and belongs in `resolve`"},
    };
    if (use == USE_STATE || use == USE_SIDE)
        return report_dependence(checker, use, span);
    if (use >= USE_TOUCHED)
        return report_forgotten(checker, use, span);
    Diagnostic *diagnostic = checker_report(checker, CODE_NOT_ALLOWED_HERE, span, "%s cannot %s",
                                            checker->frame->place, refusals[use].what);
    diagnostic->help = refusals[use].help;
    return diagnostic;
}

static bool span_within(Span inner, Span outer) {
    return inner.source == outer.source && inner.start >= outer.start && inner.end <= outer.end;
}

void checker_use_all(Checker *checker, const Usage *usage, Span span) {
    Frame *frame = checker->frame;
    bool is_refused = false;
    for (Use use = 0; use < USE_COUNT; use++) {
        if (!(usage->uses & USES(use)))
            continue;
        if (frame->allowed & USES(use)) {
            if (!(frame->usage.uses & USES(use)))
                frame->usage.origins[use] = usage->origins[use];
            frame->usage.uses |= USES(use);
        } else if (!is_refused) {
            is_refused = true;
            Diagnostic *diagnostic = report_use(checker, use, span);
            if (!span_within(usage->origins[use], span))
                diagnostic_relate(checker->diagnostics, diagnostic, usage->origins[use], "because of this");
        }
    }
}

void checker_use(Checker *checker, Uses uses, Span span) {
    Usage usage = {.uses = uses};
    for (Use use = 0; use < USE_COUNT; use++)
        usage.origins[use] = span;
    checker_use_all(checker, &usage, span);
}

bool checker_reach(Checker *checker, Depth height, Span span) {
    const Depth reached = {checker->depth.calls + height.calls, checker->depth.terms + height.terms};
    if (reached.calls > MAX_NESTING) {
        checker_report(checker, CODE_BEYOND_LIMIT, span, "definitions use each other more than %d deep here",
                       MAX_NESTING);
        return false;
    }
    if (reached.terms > MAX_TERM_DEPTH) {
        checker_report(checker, CODE_BEYOND_LIMIT, span,
                       "this is nested too deeply, counting the definitions that lead to it");
        return false;
    }
    checker->frame->size += checker->frame->size < MAX_WRITTEN_OUT;
    Depth *deepest = &checker->frame->deepest;
    deepest->calls = reached.calls > deepest->calls ? reached.calls : deepest->calls;
    deepest->terms = reached.terms > deepest->terms ? reached.terms : deepest->terms;
    return true;
}

/* Later stages walk through calls, so this is what keeps a few lines from costing them years. */
bool checker_grow(Checker *checker, uint32_t size, Span span) {
    Frame *frame = checker->frame;
    if (frame->size > MAX_WRITTEN_OUT)
        return false;
    frame->size += size;
    if (frame->size <= MAX_WRITTEN_OUT)
        return true;
    checker_report(checker, CODE_BEYOND_LIMIT, span,
                   "the rules have more than %d terms here, once their definitions are written out",
                   MAX_WRITTEN_OUT)
        ->help = "give a value that is used several times a name with `let`, inside the rule or function";
    return false;
}

void checker_limit_count(Checker *checker, uint32_t count, const char *what, Span span) {
    if (count == MAX_RULES + 1)
        checker_report(checker, CODE_BEYOND_LIMIT, span, "there may be at most %d %s", MAX_RULES, what);
}

bool checker_need(Checker *checker, Need need, Span span) {
    if (need == NEED_NOTHING)
        return true;
    const char *quote = NULL;
    if (!checker->board_declaration) {
        quote = checker_quote(checker, span);
        checker_report(checker, CODE_NEEDS_BOARD, span, "%s needs a board, and this game has none", quote)
            ->help = "declare one, such as `board lattice(8, 8)`";
    } else if (checker->is_board_stage) {
        quote = checker_quote(checker, span);
        checker_report(checker, CODE_NEEDS_BOARD, span, "%s needs the board, so it cannot help to define it",
                       quote)
            ->help = "to leave points out, write `holes SET` in braces after the board";
    } else if (need == NEED_LATTICE && checker->board && checker->board->shape == BOARD_GRAPH) {
        quote = checker_quote(checker, span);
        Diagnostic *diagnostic = checker_report(checker, CODE_NEEDS_BOARD, span,
                                                "%s needs coordinates, and a graph has none", quote);
        diagnostic->help = "a graph's edges are relations, such as `join(a1, d1)` or `path([a1, d1, g1])` "
                           "after `import graphs`";
    }
    return !quote;
}

#include "compiler/lower/routine.h"

enum { DEEPEST_CALLS = 200 };

struct Routine {
    bool is_open, is_recursive;
    Span look_ahead; /* of the call that began it */
    Routine *caller;
    uint32_t depth;
};

static void close_circle(Lowering *lowering, Routine *callee, Span look_ahead) {
    for (const Routine *each = lowering->open_routine; each != callee && !look_ahead.source;
         each = each->caller)
        look_ahead = each->look_ahead;
    callee->is_recursive = true;
    if (!look_ahead.source)
        return;
    Diagnostic *diagnostic =
        complain(lowering, CODE_LOOKS_IN_A_CIRCLE, look_ahead, "the rules look ahead in a circle");
    diagnostic->label = "to find those moves, this very condition is needed again";
    diagnostic->help = "name in `can(...)` only rules whose own `require` and `forbid` do not lead back here";
    lowering->is_exhausted = true;
}

static void write_routine(Lowering *lowering, const Request *request, uint32_t index, const char *name) {
    Routine *routine = lowering->routines[index];
    const View outer = lowering->view;
    *routine =
        (Routine){.is_open = true, .look_ahead = request->look_ahead, .caller = lowering->open_routine};
    routine->depth = routine->caller ? routine->caller->depth + 1 : 0;
    if (routine->depth > DEEPEST_CALLS && !lowering->is_exhausted) {
        complain(lowering, CODE_TOO_LARGE, lowering->span,
                 "the rules look ahead through too many other rules");
        lowering->is_exhausted = true;
    }

    lowering->open_routine = routine;
    lowering->view = view_of_side(lowering, request->side == NO_INDEX ? 0 : request->side);
    builder_open(lowering->code);
    emit_return(lowering->code,
                lowering->is_exhausted ? argument(0) : request->write(lowering, request->subject));
    Function function = builder_close(lowering->code);
    function.name = keep_text(lowering, name);
    function.is_recursive = routine->is_recursive;
    lowering->program->functions[index] = function;

    routine->is_open = false;
    lowering->open_routine = routine->caller;
    lowering->view = outer;
}

uint32_t routine_index(Lowering *lowering, const Request *request) {
    Program *program = lowering->program;
    const char *name = request->side == NO_INDEX ? request->name
                                                 : arena_format(lowering->arena, "%s.%s",
                                                                program->sides[request->side], request->name);
    uint64_t *entry = index_entry(&lowering->routine_index, lowering->arena, name, strlen(name));
    if (*entry) {
        if (lowering->routines[*entry - 1]->is_open)
            close_circle(lowering, lowering->routines[*entry - 1], request->look_ahead);
        return (uint32_t)*entry - 1;
    }

    const uint32_t index = program->function_count;
    uint32_t count = index;
    *entry = index + 1;
    ARENA_APPEND(lowering->arena, lowering->routines, count, ARENA_NEW(lowering->arena, Routine));
    ARENA_APPEND(&program->arena, program->functions, program->function_count, (Function){0});
    write_routine(lowering, request, index, name);
    return index;
}

Int call_routine(Lowering *lowering, const Request *request, Int first) {
    Builder *code = lowering->code;
    if (lowering->is_surveying || is_unreachable(code))
        return unknown_int(code, UNBOUNDED);
    return emit_call(code, routine_index(lowering, request), first, constant(code, 0), request->effect);
}

Int call_condition(Lowering *lowering, const Request *request, Int first) {
    return with_bounds(lowering->code, call_routine(lowering, request, first), (Bounds){0, 1});
}

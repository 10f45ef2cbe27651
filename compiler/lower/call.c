#include "compiler/lower/call.h"

#include <inttypes.h>

#include "compiler/lower/expression.h"
#include "compiler/lower/statement.h"
#include "compiler/lower/value.h"

enum { MOST_REMEMBERED_ARGUMENTS = 6, MOST_LISTED_VALUES = 20 };

/* Constants are interned, so equal keys are equal calls. The obstacles differ only in reach. */
typedef struct {
    uint64_t definition, side, obstacles;
    uint64_t arguments[MOST_REMEMBERED_ARGUMENTS];
} CallKey;

static bool key_of_call(const Lowering *lowering, const Definition *definition, const Value *arguments,
                        CallKey *key) {
    const Operand obstacles = lowering->view.obstacles.operand;
    if (definition->reads_state || !definition->result || !operand_is_constant(obstacles) ||
        definition->parameter_count > MOST_REMEMBERED_ARGUMENTS)
        return false;
    *key = (CallKey){definition->number, (uint64_t)lowering->view.me, obstacles, {0}};
    for (uint32_t i = 0; i < definition->parameter_count; i++) {
        const Value value = arguments[i];
        if (!value_is_constant(value))
            return false;
        switch (value.tag) {
        case VALUE_SCALAR:
        case VALUE_SET: key->arguments[i] = value_operand(value); break;
        case VALUE_RELATION: key->arguments[i] = (uintptr_t)value.relation; break;
        case VALUE_LIST: key->arguments[i] = value.list.count ? (uintptr_t)value.list.members : 0; break;
        default: return false;
        }
    }
    return true;
}

const char *constant_text(Lowering *lowering, const Type *type, Value value) {
    if (value.tag == VALUE_STRING)
        return value.text;
    const int64_t number = bounds_of(lowering->code, value.scalar).low;
    switch (type->tag) {
    case TYPE_BOOL: return number ? "true" : "false";
    case TYPE_ENUM: return type->enumeration->members[number];
    default: return arena_format(lowering->arena, "%" PRId64, number);
    }
}

static const char *allowed_text(Lowering *lowering, const Type *type, Value allowed) {
    if (allowed.tag == VALUE_RANGE)
        return arena_format(lowering->arena, "%s..%s",
                            constant_text(lowering, type, scalar_value(allowed.range.low)),
                            constant_text(lowering, type, scalar_value(allowed.range.high)));
    const char *members = "";
    for (uint32_t i = 0; i < allowed.list.count && i < MOST_LISTED_VALUES; i++)
        members = arena_format(lowering->arena, "%s%s%s", members, i ? ", " : "",
                               constant_text(lowering, type, allowed.list.members[i]));
    return arena_format(lowering->arena, "[%s%s]", members,
                        allowed.list.count > MOST_LISTED_VALUES ? ", ..." : "");
}

static bool is_allowed(Lowering *lowering, Value value, Value allowed) {
    if (value.tag != VALUE_STRING)
        return !is_always(lowering->code, is_in_domain(lowering, value, allowed), 0);
    for (uint32_t i = 0; i < allowed.list.count; i++)
        if (strcmp(value.text, allowed.list.members[i].text) == 0)
            return true;
    return false;
}

Value lower_param(Lowering *lowering, const Definition *param) {
    const Value value = lower_term(lowering, param->result);
    if (!param->allowed)
        return value;
    const Value allowed = lower_term(lowering, param->allowed);
    if (lowering->is_exhausted || is_allowed(lowering, value, allowed))
        return value;

    const Type *type = param->result->type;
    const char *message =
        arena_format(lowering->arena, "`%s` must be in %s, but is %s", param->name,
                     allowed_text(lowering, type, allowed), constant_text(lowering, type, value));
    if (param->is_set)
        error_set(lowering->error, ERROR_USAGE, "%s", message);
    else
        complain(lowering, CODE_OUT_OF_RANGE, param->result->span, "%s", message);

    /* Whatever else went wrong would follow from this. */
    lowering->is_exhausted = true;
    return value;
}

static Value write_out(Lowering *lowering, const Term *call, const Value *arguments) {
    const Definition *definition = call->definition;
    const View outer = lowering->view;
    if (call->span.source && !call->span.source->is_library)
        lowering->view.user_call = call->span;
    lowering->view.bindings = NULL;
    for (uint32_t i = 0; i < definition->parameter_count; i++)
        bind_value(lowering, definition->parameters[i], arguments[i]);
    lower_statements(lowering, definition->block);
    Value result = {0};
    if (lowering->is_exhausted)
        result = definition->result ? placeholder(lowering, definition->result->type) : result;
    else if (definition->result)
        result = definition->allowed ? lower_param(lowering, definition)
                                     : lower_term(lowering, definition->result);
    lowering->view = outer;
    return result;
}

Value lower_call(Lowering *lowering, const Term *term) {
    Value *arguments = ARENA_ARRAY(lowering->arena, Value, term->operands.count);
    for (uint32_t i = 0; i < term->operands.count; i++)
        arguments[i] = lower_term(lowering, term->operands.items[i]);
    CallKey key;
    if (!key_of_call(lowering, term->definition, arguments, &key))
        return write_out(lowering, term, arguments);

    const uint64_t known = *index_entry(&lowering->memo_index, lowering->arena, &key, sizeof key);
    if (known)
        return lowering->memos[known - 1];
    const uint64_t faults = lowering->fault_count;
    const Value result = write_out(lowering, term, arguments);
    if (value_is_constant(result) && lowering->fault_count == faults) {
        ARENA_APPEND(lowering->arena, lowering->memos, lowering->memo_count, result);
        *index_entry(&lowering->memo_index, lowering->arena, &key, sizeof key) = lowering->memo_count;
    }
    return result;
}

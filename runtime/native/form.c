#include "runtime/native/form.h"

#include "runtime/base/random.h"

enum { FIRST_CAPACITY = 256, DEEPEST = 100 };

static Step *place_of(const Forms *forms, Value word) {
    size_t index = random_from_seed((uintptr_t)word) % forms->capacity;
    while (forms->places[index].value && forms->places[index].value != word)
        index = (index + 1) % forms->capacity;
    return &forms->places[index];
}

static void make_room(Forms *forms) {
    if (2 * forms->count < forms->capacity)
        return;
    const Forms old = *forms;
    forms->capacity = old.capacity ? 4 * old.capacity : FIRST_CAPACITY;
    forms->places = ARENA_ARRAY(forms->arena, Step, forms->capacity);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.places[i].value)
            *place_of(forms, old.places[i].value) = old.places[i];
}

static Step read_binary(Value word, LLVMOpcode opcode) {
    const bool is_reversed = LLVMIsAConstantInt(LLVMGetOperand(word, 0));
    Value left = LLVMGetOperand(word, is_reversed);
    Value right = LLVMGetOperand(word, !is_reversed);
    if (opcode == LLVMAnd && LLVMIsAConstantInt(right))
        return (Step){word, STEP_MASK, .operands = {left}, .number = LLVMConstIntGetSExtValue(right)};
    return (Step){word, STEP_BINARY, opcode, .operands = {left, right}};
}

static Step read_shift(Value word, int direction) {
    Value distance = LLVMGetOperand(word, 1);
    if (!LLVMIsAConstantInt(distance) || LLVMConstIntGetZExtValue(distance) >= WORD_BITS)
        return (Step){.value = word};
    return (Step){word, STEP_SHIFT, .operands = {LLVMGetOperand(word, 0)},
                  .number = direction * LLVMConstIntGetSExtValue(distance)};
}

static Step read_choice(Value word) {
    Value test = LLVMGetOperand(word, 0);
    const LLVMIntPredicate predicate = LLVMIsAICmpInst(test) ? LLVMGetICmpPredicate(test) : LLVMIntULT;
    if ((predicate != LLVMIntEQ && predicate != LLVMIntNE) ||
        LLVMGetOperand(test, 1) != LLVMConstNull(LLVMTypeOf(word)))
        return (Step){.value = word};
    const unsigned chosen = predicate == LLVMIntNE ? 1 : 2;
    return (Step){word, STEP_CHOICE,
                  .operands = {LLVMGetOperand(test, 0), LLVMGetOperand(word, chosen),
                               LLVMGetOperand(word, 3 - chosen)}};
}

static Step read_step(Value word) {
    if (LLVMIsAConstantInt(word))
        return (Step){word, STEP_CONSTANT, .number = LLVMConstIntGetSExtValue(word)};
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(word);
    switch (opcode) {
    case LLVMAnd:
    case LLVMOr:
    case LLVMXor:
    case LLVMAdd: return read_binary(word, opcode);
    case LLVMShl: return read_shift(word, 1);
    case LLVMLShr: return read_shift(word, -1);
    case LLVMSelect: return read_choice(word);
    default: return (Step){.value = word};
    }
}

static Step step_at(Forms *forms, Value word, int depth);

static uint64_t blend(uint64_t hash, uint64_t more) {
    return random_from_seed(random_from_seed(hash) + more);
}

/* An input is known by the order in which it was met, so that the code does not depend on addresses. */
static void find_form(Forms *forms, Step *step, int depth) {
    Step parts[3] = {{0}};
    for (int i = 0; i < 3 && step->operands[i]; i++)
        parts[i] = step_at(forms, step->operands[i], depth + 1);
    if (step->kind == STEP_MASK) {
        step->form = parts[0].form;
        step->bearing = parts[0].bearing;
        return;
    }
    const bool is_swapped = step->kind == STEP_BINARY && parts[0].form > parts[1].form;
    step->form = blend(step->kind, step->kind == STEP_OPAQUE ? forms->count : step->opcode);
    step->bearing = step->kind == STEP_SHIFT && step->number < 0;
    for (int i = 0; i < 3 && parts[i].value; i++) {
        const Step *part = &parts[i ^ is_swapped];
        step->operands[i] = part->value;
        step->form = blend(step->form, part->form);
        step->bearing = blend(step->bearing, part->bearing);
    }
}

static Step step_at(Forms *forms, Value word, int depth) {
    make_room(forms);
    if (place_of(forms, word)->value)
        return *place_of(forms, word);
    Step step = depth < DEEPEST ? read_step(word) : (Step){.value = word};
    find_form(forms, &step, depth);
    make_room(forms);
    forms->count++;
    return *place_of(forms, word) = step;
}

Step form_step(Forms *forms, Value word) {
    return step_at(forms, word, 0);
}

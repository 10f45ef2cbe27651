/* The code of each action in actions.def, as a statement in the loop of dispatch.h. Single steps and
 * sequences are both made from these, so they cannot disagree. */
#ifndef ABG_INTERPRETER_LOOPS_MEANINGS_H
#define ABG_INTERPRETER_LOOPS_MEANINGS_H

#include "runtime/interpreter/loops/bits.h"
#include "runtime/ir/toll.h"

/* A word or a vector of the wide accumulator, after an action that works bit by bit. */
#define COMBINED(action, held, given)                                                                        \
    ((action) == ACTION_WIDE_AND       ? (held) & (given)                                                    \
     : (action) == ACTION_WIDE_OR      ? (held) | (given)                                                    \
     : (action) == ACTION_WIDE_XOR     ? (held) ^ (given)                                                    \
     : (action) == ACTION_WIDE_WITHOUT ? (held) & ~(given)                                                   \
                                       : (given) & ~(held))

#if defined(WIDTH) && WIDTH > 1
#include "runtime/interpreter/loops/in_register.h"
#else
#include "runtime/interpreter/loops/in_memory.h"
#endif

typedef int16_t Element16 __attribute__((may_alias));
typedef int32_t Element32 __attribute__((may_alias));

#define A cells[step->a]
#define B cells[step->b]
#define TABLE (&program->tables[step->a])
#define STATE ((const State *)cells)
#define AT(Type, address) (*(Type *)((char *)cells + (address)))
#define ZERO (&cells[interpreter->cells.zero])
#define ARITHMETIC(opcode, left, right)                                                                      \
    word = (Word)meaning_of_arithmetic(opcode, (int64_t)(left), (int64_t)(right), 0)
#define JUMP_WHEN(condition)                                                                                 \
    if (condition) {                                                                                         \
        step = (const Step *)((const char *)step + (int32_t)step->b);                                        \
        DISPATCH();                                                                                          \
    }

#define MEANING_LOAD word = A
#define MEANING_STORE A = word
#define MEANING_COPY A = B

#define MEANING_ADD word += A
#define MEANING_SUBTRACT word -= A
#define MEANING_MULTIPLY word *= A
#define MEANING_DIVIDE ARITHMETIC(OP_DIVIDE, word, A)
#define MEANING_REMAINDER ARITHMETIC(OP_REMAINDER, word, A)
#define MEANING_MINIMUM ARITHMETIC(OP_MINIMUM, word, A)
#define MEANING_MAXIMUM ARITHMETIC(OP_MAXIMUM, word, A)
#define MEANING_AND word &= A
#define MEANING_OR word |= A
#define MEANING_XOR word ^= A
#define MEANING_WITHOUT word &= ~A
#define MEANING_REVERSE_WITHOUT word = A & ~word
#define MEANING_SHIFT_RIGHT ARITHMETIC(OP_SHIFT_RIGHT, word, A)
#define MEANING_EQUAL word = word == A
#define MEANING_LESS word = (int64_t)word < (int64_t)A
#define MEANING_REVERSE_LESS word = (int64_t)A < (int64_t)word
#define MEANING_BELOW word = word < A
#define MEANING_HAS word = word_has(word, A)
#define MEANING_REVERSE_HAS word = word_has(A, word)
#define MEANING_NTH word = word_nth(word, A)
#define MEANING_REVERSE_NTH word = word_nth(A, word)
#define MEANING_PICK word = word_pick(word, A)
#define MEANING_REVERSE_PICK word = word_pick(A, word)
#define MEANING_EXTRACT word = word_extract(word, A)

#define MEANING_SHIFT word = word << step->a >> step->b
#define MEANING_SELECT word = choose(word, A, B)
#define MEANING_ANY word = word != 0
#define MEANING_NOT word = word == 0
#define MEANING_SINGLE word = (Word)(word < WORD_BITS) << word % WORD_BITS
#define MEANING_COUNT word = member_count(word)
#define MEANING_FIRST word = word_first(word)
#define MEANING_TAKE_FIRST A = word & (word - 1), word = lowest_member(word)
#define MEANING_LOOKUP word = lookup(TABLE, word)
#define MEANING_IMAGE word = word_image(TABLE, word)

#define MEANING_WIDE_LOAD WIDE_LOAD(&A)
#define MEANING_WIDE_STORE WIDE_STORE(&A)
#define MEANING_WIDE_COPY WIDE_COPY(&A, &B)
#define MEANING_WIDE_AND WIDE_COMBINE(ACTION_WIDE_AND, &A)
#define MEANING_WIDE_OR WIDE_COMBINE(ACTION_WIDE_OR, &A)
#define MEANING_WIDE_XOR WIDE_COMBINE(ACTION_WIDE_XOR, &A)
#define MEANING_WIDE_WITHOUT WIDE_COMBINE(ACTION_WIDE_WITHOUT, &A)
#define MEANING_WIDE_REVERSE_WITHOUT WIDE_COMBINE(ACTION_WIDE_REVERSE_WITHOUT, &A)
#define MEANING_WIDE_SHIFT WIDE_SHIFT(step->a, step->b)
#define MEANING_WIDE_SLIDE WIDE_SLIDE(step->a, step->b)
#define MEANING_WIDE_SELECT WIDE_LOAD(&cells[choose(word, step->a, step->b)])
#define MEANING_WIDE_SINGLE WIDE_SINGLE(word)
#define MEANING_WIDE_ROW WIDE_LOAD(word < TABLE->length ? TABLE->entries + word * words : ZERO)
#define MEANING_WIDE_IMAGE                                                                                   \
    WIDE_LOAD(ZERO);                                                                                         \
    for (Word point = wide_next(&B, 0, words); point < TABLE->length;                                        \
         point = wide_next(&B, point + 1, words))                                                            \
    WIDE_COMBINE(ACTION_WIDE_OR, TABLE->entries + point * words)
#define MEANING_WIDE_ANY word = WIDE_ANY()
#define MEANING_WIDE_COUNT word = wide_count(&A, words)
#define MEANING_WIDE_FIRST word = wide_next(&A, 0, words)
#define MEANING_WIDE_EXTRACT word = wide_extract(&A, &B, words)
#define MEANING_WIDE_HAS word = set_has(&A, (int64_t)word, words)
#define MEANING_WIDE_NTH word = wide_nth(&A, word, words)

#define MEANING_LOAD_BYTE word = (Word)(int64_t)AT(int8_t, step->a)
#define MEANING_STORE_BYTE AT(int8_t, step->a) = (int8_t)word
#define MEANING_ELEMENT word = element_address(&program->fields[step->a], word, step->b)
#define MEANING_GET_8 word = (Word)(int64_t)AT(int8_t, word)
#define MEANING_GET_16 word = (Word)(int64_t)AT(Element16, word)
#define MEANING_GET_32 word = (Word)(int64_t)AT(Element32, word)
#define MEANING_GET_64 word = AT(Word, word)
#define MEANING_WIDE_GET WIDE_LOAD(&AT(Word, word))
#define MEANING_PUT_8 AT(int8_t, word) = (int8_t)A
#define MEANING_PUT_16 AT(Element16, word) = (int16_t)A
#define MEANING_PUT_32 AT(Element32, word) = (int32_t)A
#define MEANING_PUT_64 AT(Word, word) = A
#define MEANING_WIDE_PUT WIDE_COPY(&AT(Word, word), &A)
#define MEANING_SAVE                                                                                         \
    memcpy(&A, cells, program->state_size);                                                                  \
    WIDE_GIVE_UP()
#define MEANING_RESTORE                                                                                      \
    memcpy(cells, &A, program->state_size);                                                                  \
    WIDE_GIVE_UP()

#define MEANING_JUMP JUMP_WHEN(true)
#define MEANING_JUMP_IF JUMP_WHEN(word)
#define MEANING_JUMP_UNLESS JUMP_WHEN(!word)
#define MEANING_JUMP_ABOVE JUMP_WHEN((int64_t)word > (int64_t)A)
#define MEANING_NEXT                                                                                         \
    word++;                                                                                                  \
    JUMP_WHEN(word != A + 1)
#define MEANING_WIDE_NEXT                                                                                    \
    word = wide_next(&A, word + 1, words);                                                                   \
    JUMP_WHEN(word != (Word)NOWHERE)
#define MEANING_CALL                                                                                         \
    {                                                                                                        \
        const Step *first = call_open(interpreter, machine, step->a, step, word, B);                         \
        cells = interpreter->cells.array.words;                                                              \
        word = 0;                                                                                            \
        WIDE_GIVE_UP();                                                                                      \
        step = first ? first : step + 1;                                                                     \
        DISPATCH();                                                                                          \
    }
#define MEANING_RETURN                                                                                       \
    step = call_close(interpreter, machine, step->a);                                                        \
    WIDE_GIVE_UP();                                                                                          \
    if (!step)                                                                                               \
    return word

#define MEANING_EMIT host_emit(machine, (Move)word)
#define MEANING_EMIT_GROUP emit_group(machine, word, A, B)
#define MEANING_WIDE_EMIT_GROUP emit_wide_group(machine, &A, word, B, words)
#define MEANING_RANDOM word = random_below(&machine->random, (uint32_t)word)
#define MEANING_DRAW word = (Word)(int64_t)host_draw(machine, (int64_t)word)
#define MEANING_LISTED word = (Word)host_listed(machine, (int64_t)word)
#define MEANING_FAULTED word = machine->fault != FAULT_NONE
#define MEANING_SEEN                                                                                         \
    word = machine->seen ? (Word)machine->seen(machine, STATE) : 0;                                          \
    WIDE_GIVE_UP()
#define MEANING_REMEMBER                                                                                     \
    if (machine->remember)                                                                                   \
        machine->remember(machine, STATE);                                                                   \
    WIDE_GIVE_UP()
#define MEANING_PAY                                                                                          \
    {                                                                                                        \
        const bool is_paid = toll_pay(machine, step->a);                                                     \
        WIDE_GIVE_UP();                                                                                      \
        JUMP_WHEN(!is_paid);                                                                                 \
    }

#define MEANING_OPERAND
#define MEANING_INDEX
#define MEANING_PERFORM                                                                                      \
    perform_by_definition(interpreter, machine, step);                                                       \
    WIDE_GIVE_UP()
#define MEANING_LABEL

#endif

/* Reads a goal's text, and binds its arguments in a state. It needs the program alone, and no compiler. */
#include <stdio.h>

#include "runtime/base/spelling.h"
#include "runtime/game/state.h"
#include "runtime/game/value.h"
#include "runtime/goals/goal.h"

enum { DEEPEST_NESTING = 200 };

static const char SPACES[] = " \t\r\n";

typedef struct {
    Goal *goal;
    Referee *referee;
    const State *state;
    const char *rest;
    char word[MAX_GOAL_TEXT]; /* the last that was taken */
    uint32_t depth;
    Error *error;
} Reader;

/* Under an odd number of `not`s a goal is the other side's. */
typedef struct {
    int owner;
    bool is_negated;
} Stance;

static Stance negated(Stance stance) {
    return (Stance){!stance.owner, !stance.is_negated};
}

static bool take_mark(Reader *reader, char mark) {
    reader->rest += strspn(reader->rest, SPACES);
    const bool is_there = *reader->rest == mark;
    reader->rest += is_there && mark;
    return is_there;
}

static bool take_word(Reader *reader) {
    reader->rest += strspn(reader->rest, SPACES);
    const size_t length = strcspn(reader->rest, " \t\r\n(),");
    snprintf(reader->word, sizeof reader->word, "%.*s", (int)length, reader->rest);
    reader->rest += length;
    return length > 0;
}

static bool take_keyword(Reader *reader, const char *keyword) {
    const char *start = reader->rest;
    if (take_word(reader) && strcmp(reader->word, keyword) == 0)
        return true;
    reader->rest = start;
    return false;
}

static bool expected(const Reader *reader, const char *what) {
    if (!*reader->rest)
        return error_set(reader->error, ERROR_INPUT, "it ends where %s should be", what);
    return error_set(reader->error, ERROR_INPUT, "expected %s before `%s`", what, reader->rest);
}

static void add_operator(Goal *goal, GoalOperator operation, Stance stance) {
    const bool is_and = (operation == GOAL_AND) != stance.is_negated;
    goal->steps[goal->step_count++] = (GoalStep){is_and ? GOAL_AND : GOAL_OR, 0};
}

static bool descend(Reader *reader) {
    return ++reader->depth < DEEPEST_NESTING ||
           error_set(reader->error, ERROR_INPUT, "it is nested too deeply");
}

static int64_t ask(const Reader *reader, Move instance, int owner, int question, uint32_t index) {
    return referee_ask_goal(reader->referee, ENTRY_GOAL_BIND, reader->state, instance, owner,
                            question + (int64_t)BIND_TOTAL * index);
}

/* Returns the first argument that is not in its domain, or the number of them. */
static uint32_t first_misfit(const Reader *reader, const Rule *signature, Move instance, int owner) {
    uint32_t index = 0;
    while (index < signature->parameter_count && ask(reader, instance, owner, BIND_FITS, index))
        index++;
    return index;
}

static Move with_argument(Move instance, const RuleParameter *parameter, int64_t value) {
    return instance | (value - parameter->domain.low) << parameter->shift;
}

static bool report_misfit(const Reader *reader, const Rule *signature, Move instance, int owner) {
    enum { MOST_LISTED = 8, MOST_TRIED = 1 << 16 };
    const Program *program = reader->referee->program;
    const uint32_t index = first_misfit(reader, signature, instance, owner);
    const RuleParameter *parameter = &signature->parameters[index];
    const Move earlier = instance & ((INT64_C(1) << parameter->shift) - 1);
    Text text = {0};
    value_write(program, &parameter->domain, move_argument(instance, parameter), &text);
    text_format(&text, " cannot be the `%s` of %s's goal `%s` in this position", parameter->name,
                program->sides[owner], signature->name);
    int count = 0;
    for (int64_t i = 0;
         i < MOST_TRIED && i <= parameter->domain.high - parameter->domain.low && count <= MOST_LISTED; i++) {
        const int64_t value = parameter->domain.low + i;
        if (!ask(reader, with_argument(earlier, parameter, value), owner, BIND_FITS, index))
            continue;
        text_add(&text, count ? ", " : "; it can be ");
        if (count++ < MOST_LISTED)
            value_write(program, &parameter->domain, value, &text);
        else
            text_add(&text, "...");
    }
    if (first_misfit(reader, signature, instance, !owner) == signature->parameter_count)
        text_format(&text, "\n  it would suit %s: is the right side to move?", program->sides[!owner]);
    error_set(reader->error, ERROR_INPUT, "%s", text_string(&text));
    text_free(&text);
    return false;
}

static bool add_instance(Reader *reader, Move instance, Stance stance);

/* Adds the operand that ends just before step `*end` of a goal that combines others. */
static bool add_steps(Reader *reader, const GoalRule *rule, Move instance, int owner, uint32_t *end,
                      Stance stance) {
    const GoalOperator operation = rule->steps[--*end].operation;
    if (!descend(reader))
        return false;
    bool is_added;
    if (operation == GOAL_PART) {
        const Move part = ask(reader, instance, owner, BIND_PART, *end);
        is_added = part >= 0 && move_rule(part) == rule->steps[*end].goal
                       ? add_instance(reader, part, stance)
                       : error_set(reader->error, ERROR_INPUT,
                                   "`%s` gives `%s` an argument that is out of range", rule->signature.name,
                                   reader->referee->program->goals[rule->steps[*end].goal].signature.name);
    } else if (operation == GOAL_NOT) {
        is_added = add_steps(reader, rule, instance, owner, end, negated(stance));
    } else {
        is_added = true;
        for (int operand = 0; operand < 2 && is_added; operand++)
            is_added = add_steps(reader, rule, instance, owner, end, stance);
        if (is_added)
            add_operator(reader->goal, operation, stance);
    }
    reader->depth--;
    return is_added;
}

static bool add_instance(Reader *reader, Move instance, Stance stance) {
    Goal *goal = reader->goal;
    const GoalRule *rule = &reader->referee->program->goals[move_rule(instance)];
    const Rule *signature = &rule->signature;
    if (first_misfit(reader, signature, instance, stance.owner) < signature->parameter_count) {
        /* In `g and not h`, h may be something that the attacker must not do. */
        if (!stance.is_negated ||
            first_misfit(reader, signature, instance, !stance.owner) < signature->parameter_count)
            return report_misfit(reader, signature, instance, stance.owner);
        stance.owner = !stance.owner;
    }
    uint32_t end = rule->step_count;
    if (end)
        return add_steps(reader, rule, instance, stance.owner, &end, stance);
    if (goal->atom_count == MAX_ATOMS)
        return error_set(reader->error, ERROR_INPUT, "it has more than %d parts", MAX_ATOMS);
    goal->steps[goal->step_count++] = (GoalStep){GOAL_PART, goal->atom_count};
    goal->atoms[goal->atom_count++] =
        (Atom){rule, instance, stance.owner, strcmp(signature->name, "win") == 0, stance.is_negated};
    return true;
}

/* A unit is named by the point on which it stands. */
static bool read_unit(Reader *reader, const Rule *signature, uint32_t index, int owner, Move *instance) {
    const Program *program = reader->referee->program;
    const RuleParameter *parameter = &signature->parameters[index];
    Point point;
    if (!value_read_point(program, reader->word, &point, reader->error))
        return false;
    for (int64_t unit = parameter->domain.low; unit <= parameter->domain.high && unit < MAX_STATE_SIZE;
         unit++) {
        const Move candidate = with_argument(*instance, parameter, unit);
        if (ask(reader, candidate, owner, BIND_FITS, index) &&
            ask(reader, candidate, owner, BIND_PLACE, index) == point) {
            *instance = candidate;
            return true;
        }
    }
    return error_set(reader->error, ERROR_INPUT, "no unit on %s can be the `%s` of %s's goal `%s`",
                     reader->word, parameter->name, program->sides[owner], signature->name);
}

static void append_usage(const Rule *signature, Error *error) {
    error_append(error, "%s", signature->name);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        error_append(error, "%s%s", i ? ", " : "(", signature->parameters[i].name);
    error_append(error, "%s", signature->parameter_count ? ")" : "");
}

static bool read_arguments(Reader *reader, const GoalRule *rule, int owner, Move *instance) {
    const Rule *signature = &rule->signature;
    const bool has_brackets = take_mark(reader, '(');
    uint32_t count = 0;
    for (; has_brackets && count < signature->parameter_count; count++) {
        const RuleParameter *parameter = &signature->parameters[count];
        int64_t value;
        if ((count && !take_mark(reader, ',')) || !take_word(reader))
            break;
        if (rule->unit_parameters >> count & 1) {
            if (!read_unit(reader, signature, count, owner, instance))
                return false;
        } else if (value_read(reader->referee->program, &parameter->domain, reader->word, &value,
                              reader->error)) {
            *instance = with_argument(*instance, parameter, value);
        } else {
            return false;
        }
    }
    if (count == signature->parameter_count && (!has_brackets || take_mark(reader, ')')))
        return true;
    error_set(reader->error, ERROR_INPUT, "write it as ");
    append_usage(signature, reader->error);
    return false;
}

static bool read_call(Reader *reader, Stance stance) {
    const Program *program = reader->referee->program;
    if (!take_word(reader))
        return expected(reader, "a goal");
    Spelling spelling = {.written = reader->word};
    for (uint32_t i = 0; i < program->goal_count; i++) {
        Move instance = i;
        if (strcmp(program->goals[i].signature.name, reader->word) == 0)
            return read_arguments(reader, &program->goals[i], stance.owner, &instance) &&
                   add_instance(reader, instance, stance);
        spelling_offer(&spelling, program->goals[i].signature.name);
    }
    error_set(reader->error, ERROR_INPUT, "the game has no goal named `%s`", reader->word);
    if (spelling.best)
        return error_append(reader->error, "; did you mean `%s`?", spelling.best);
    for (uint32_t i = 0; i < program->goal_count; i++) {
        error_append(reader->error, "%s", i ? ", " : "; it has ");
        append_usage(&program->goals[i].signature, reader->error);
    }
    return false;
}

static bool read_chain(Reader *reader, GoalOperator operation, Stance stance);

static bool read_operand(Reader *reader, Stance stance) {
    while (take_keyword(reader, "not"))
        stance = negated(stance);
    if (!take_mark(reader, '('))
        return read_call(reader, stance);
    const bool is_read = descend(reader) && read_chain(reader, GOAL_OR, stance) &&
                         (take_mark(reader, ')') || expected(reader, "`)`"));
    reader->depth--;
    return is_read;
}

static bool read_chain(Reader *reader, GoalOperator operation, Stance stance) {
    for (bool is_first = true; is_first || take_keyword(reader, operation == GOAL_OR ? "or" : "and");
         is_first = false) {
        if (!(operation == GOAL_OR ? read_chain(reader, GOAL_AND, stance) : read_operand(reader, stance)))
            return false;
        if (!is_first)
            add_operator(reader->goal, operation, stance);
    }
    return true;
}

/* Returns whether it holds while no part has been achieved. */
static bool holds_untouched(const Goal *goal) {
    bool stack[MAX_ATOMS] = {false};
    uint32_t depth = 0;
    for (const GoalStep *step = goal->steps; step < goal->steps + goal->step_count; step++) {
        if (step->operation == GOAL_PART) {
            stack[depth++] = goal->atoms[step->goal].is_negated;
            continue;
        }
        const bool right = stack[--depth];
        bool *left = &stack[depth - 1];
        *left = step->operation == GOAL_AND ? *left && right : *left || right;
    }
    return stack[0];
}

static void reverse(Goal *goal) {
    goal->is_reversed = true;
    goal->attacker = !goal->attacker;
    for (GoalStep *step = goal->steps; step < goal->steps + goal->step_count; step++) {
        if (step->operation == GOAL_PART)
            goal->atoms[step->goal].is_negated = !goal->atoms[step->goal].is_negated;
        else
            step->operation = step->operation == GOAL_AND ? GOAL_OR : GOAL_AND;
    }
}

bool goal_read(Goal *goal, Referee *referee, const State *state, int side, const char *text, Error *error) {
    *goal = (Goal){.attacker = side, .has_tries = true, .has_matters = true};
    if (referee->program->turn_order == TURNS_TOGETHER)
        return error_set(error, ERROR_INPUT,
                         "goals need the sides to take turns, and here they move together");
    if (strlen(text) >= sizeof goal->text)
        return error_set(error, ERROR_INPUT, "the goal is longer than %d characters", MAX_GOAL_TEXT - 1);
    for (size_t i = 0; text[i]; i++)
        goal->text[i] = (char)(strchr(SPACES, text[i]) ? ' ' : text[i]);
    Reader reader = {.goal = goal, .referee = referee, .state = state, .rest = goal->text, .error = error};
    const bool is_read = read_chain(&reader, GOAL_OR, (Stance){side, false}) &&
                         (take_mark(&reader, '\0') || expected(&reader, "`and` or `or`"));
    if (referee_has_fault(referee))
        return referee_take_fault(referee, error);
    if (!is_read)
        return error_prefix(error, "in the goal `%s`: ", goal->text);
    if (holds_untouched(goal))
        reverse(goal);
    for (const Atom *atom = goal->atoms; atom < goal->atoms + goal->atom_count; atom++) {
        goal->has_tries &= atom->is_negated || (atom->rule->has_tries && atom->owner == goal->attacker);
        goal->has_matters &= atom->is_negated || (atom->rule->has_matters && atom->owner == goal->attacker);
    }
    return true;
}

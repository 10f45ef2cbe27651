#include "runtime/goals/strategic/learned_source.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Returns whether a feature is a name or a call, which no operator can split. */
static bool is_atom(const char *feature) {
    int depth = 0;
    for (const char *letter = feature; *letter; letter++) {
        depth += (*letter == '(' || *letter == '[') - (*letter == ')' || *letter == ']');
        if (!depth && strchr(" \t\r\n+-*/%", *letter))
            return false;
    }
    return true;
}

static void write_feature(const ModelRule *pattern, uint32_t index, Text *text) {
    const char *feature = index < pattern->feature_count ? pattern->features[index] : "change";
    text_format(text, is_atom(feature) ? "%s" : "(%s)", feature);
}

void learned_write_condition(const ModelRule *pattern, const Conjunction *condition, Text *text) {
    text_add(text, condition->count ? "" : "true");
    for (uint32_t i = 0; i < condition->count; i++) {
        const FeatureTest test = condition->tests[i];
        text_add(text, i ? " and " : "");
        write_feature(pattern, test.feature, text);
        text_format(text, " %s %" PRId32, test.is_upper ? "<=" : ">=", test.bound);
    }
}

/* Returns the power of ten that brings a number to at least `least`, for want of fractions. */
static long long divisor_for(double number, double least) {
    enum { LARGEST_DIVISOR = 1000 };
    long long divisor = 1;
    while (fabs(number) * (double)divisor < least && divisor < LARGEST_DIVISOR)
        divisor *= 10;
    return divisor;
}

static void write_term(const ModelRule *pattern, const ValueTerm *term, double scale, Text *text) {
    static const double LEAST_FACTOR = 4;
    const double size = fabs(term->weight) * scale;
    text_add(text, term->weight < 0 ? " -\n        " : " +\n        ");
    if (term->condition.count) {
        text_add(text, "(if ");
        learned_write_condition(pattern, &term->condition, text);
        text_format(text, " then %lld else 0)", llround(size));
        return;
    }
    const long long divisor = divisor_for(size, LEAST_FACTOR);
    text_format(text, "%lld * ", llround(size * (double)divisor));
    write_feature(pattern, term->feature, text);
    if (divisor > 1)
        text_format(text, " / %lld", divisor);
}

/* The fit is of gains, so the value makes up for the risk. */
static double scale_of(const Valuation *valuation, const LearnedRule *rule) {
    return valuation->unit / (double)(HIGHEST_RISK - rule->risk);
}

int64_t learned_base(const Valuation *valuation, const LearnedRule *rule) {
    return llround(rule->base * scale_of(valuation, rule));
}

void learned_write_value(const Program *program, const Valuation *valuation, const LearnedRule *rule,
                         Text *text) {
    static const double LEAST_SCALE = 20;
    const double scale = scale_of(valuation, rule);
    uint32_t count = 0;
    for (uint32_t i = 0; i < valuation->term_count; i++)
        count += valuation->terms[i].family == rule->family;
    const long long divisor = count ? divisor_for(scale, LEAST_SCALE) : 1;
    text_format(text, "%s%lld", divisor > 1 ? "(" : "", llround(rule->base * scale * (double)divisor));
    for (const ValueTerm *term = valuation->terms; term < valuation->terms + valuation->term_count; term++)
        if (term->family == rule->family)
            write_term(&program->models[rule->pattern], term, scale * (double)divisor, text);
    if (divisor > 1)
        text_format(text, ") / %lld", divisor);
}

enum { TURNINGS = 8 };

/* Returns whether the rules hold in all eight ways to turn the board. */
static bool is_eightfold(const Program *program) {
    uint32_t count = 1;
    for (uint32_t i = 0; i < program->symmetry_count; i++)
        count += !program->symmetries[i].swaps_sides && !program->symmetries[i].conditions;
    return count == TURNINGS;
}

typedef struct {
    int dx, dy;
    double count;
} FirstMove;

/* On such a board (dx, dy) stands for all its images, and has their mean count for both sides. */
static double count_of(const LearnedRule *rule, int side, bool is_turned, int dx, int dy) {
    if (!is_turned)
        return rule->first_moves[side][dx + FARTHEST_MOVE][dy + FARTHEST_MOVE];
    double total = 0;
    for (int way = 0; dx >= dy && dy >= 0 && way < TURNINGS; way++) {
        /* Its bits say whether to swap the axes, and whether to reverse each. */
        const int x = (way & 1 ? dx : dy) * (way & 2 ? 1 : -1);
        const int y = (way & 1 ? dy : dx) * (way & 4 ? 1 : -1);
        for (int mover = 0; mover < SIDE_COUNT; mover++)
            total += rule->first_moves[mover][x + FARTHEST_MOVE][y + FARTHEST_MOVE];
    }
    return total;
}

static void find_first_moves(const LearnedRule *rule, int side, bool is_turned,
                             FirstMove best[MOST_FIRST_MOVES]) {
    for (int dx = -FARTHEST_MOVE; dx <= FARTHEST_MOVE; dx++) {
        for (int dy = -FARTHEST_MOVE; dy <= FARTHEST_MOVE; dy++) {
            FirstMove move = {dx, dy, count_of(rule, side, is_turned, dx, dy)};
            for (int i = 0; i < MOST_FIRST_MOVES; i++) {
                const FirstMove kept = best[i];
                if (move.count > kept.count) {
                    best[i] = move;
                    move = kept;
                }
            }
        }
    }
}

static void write_first_moves(const Program *program, const char *anchor, const LearnedRule *rule,
                              Text *text) {
    const bool is_turned = is_eightfold(program);
    FirstMove best[SIDE_COUNT][MOST_FIRST_MOVES] = {0};
    for (int side = 0; side < SIDE_COUNT; side++)
        find_first_moves(rule, side, is_turned, best[side]);
    for (int i = 0; i < MOST_FIRST_MOVES && best[0][i].count + best[1][i].count > 0; i++) {
        const FirstMove one = best[best[0][i].count == 0][i];
        const FirstMove other = best[best[1][i].count > 0][i];
        if (one.dx != other.dx || one.dy != other.dy)
            text_format(text, "    try by_side(offset(%d, %d), offset(%d, %d))(%s)\n", one.dx, one.dy,
                        other.dx, other.dy, anchor);
        else if (!one.dx && !one.dy)
            text_format(text, "    try %s\n", anchor);
        else if (is_turned)
            text_format(text, "    try leap(%d, %d)(%s)\n", one.dx, one.dy, anchor);
        else
            text_format(text, "    try offset(%d, %d)(%s)\n", one.dx, one.dy, anchor);
    }
}

static bool is_name_letter(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter & 0x80;
}

static bool mentions(const char *text, const char *name, size_t length) {
    for (const char *place = text; *place; place++)
        if (strncmp(place, name, length) == 0 && !is_name_letter(place[length]) &&
            (place == text || !is_name_letter(place[-1])))
            return true;
    return false;
}

static bool begins_clause(const char *line) {
    static const char *const openings[] = {"    let ", "    when ", "    try ", "    budget ", "    serves "};
    for (size_t i = 0; i < sizeof openings / sizeof *openings; i++)
        if (strncmp(line, openings[i], strlen(openings[i])) == 0)
            return true;
    return false;
}

/* Puts the pattern's clauses before those of `body`, from the last back, less each `let` that nothing uses.
 */
static void add_inherited(const char *clauses, Text *body) {
    static const char LET[] = "    let ";
    size_t end = strlen(clauses);
    for (size_t start = end; start-- > 0;) {
        const char *clause = clauses + start;
        if (start && (clause[-1] != '\n' || !begins_clause(clause)))
            continue;
        const char *name = strncmp(clause, LET, strlen(LET)) == 0 ? clause + strlen(LET) : "";
        size_t length = 0;
        while (is_name_letter(name[length]))
            length++;
        if (!length || mentions(text_string(body), name, length)) {
            Text longer = {.failed = body->failed};
            text_format(&longer, "%.*s%s", (int)(end - start), clause, text_string(body));
            text_free(body);
            *body = longer;
        }
        end = start;
    }
}

static void write_learned_clauses(const Program *program, const Valuation *valuation, const LearnedRule *rule,
                                  Text *text) {
    const ModelRule *pattern = &program->models[rule->pattern];
    const Rule *signature = &pattern->signature;
    if (rule->condition.count) {
        text_add(text, "    when ");
        learned_write_condition(pattern, &rule->condition, text);
        text_add_char(text, '\n');
    }
    text_add(text, "    value ");
    learned_write_value(program, valuation, rule, text);
    text_format(text, "\n    risk %" PRId64 "\n", rule->risk);
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        if (signature->parameters[i].domain.type == DOMAIN_POINT) {
            write_first_moves(program, signature->parameters[i].name, rule, text);
            break;
        }
    }
    text_add(text, pattern->effect);
}

void learned_write_model(const Program *program, const Valuation *valuation, const LearnedRule *rule,
                         Text *text) {
    const ModelRule *pattern = &program->models[rule->pattern];
    Text body = {0};
    write_learned_clauses(program, valuation, rule, &body);
    add_inherited(pattern->conditions, &body);
    text_add_char(text, '\n');
    if (pattern->goal != NO_INDEX)
        text_format(
            text,
            "# It succeeded in %zu of %zu attempts, and in %zu of %zu in the games that were held out.\n",
            rule->trained.successes, rule->trained.attempts, rule->held_out.successes,
            rule->held_out.attempts);
    text_format(text, "model %s_%" PRIu32 "%s {\n%s}\n", pattern->signature.name, rule->number,
                pattern->heading, text_string(&body));
    text->failed |= body.failed;
    text_free(&body);
}

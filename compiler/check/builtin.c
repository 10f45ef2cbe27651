#include "compiler/check/builtin.h"

#include "compiler/check/declaration.h"
#include "compiler/check/expression.h"

enum { MOST_PARAMETERS = 2 };

typedef Term *Handler(Checker *checker, const Builtin *builtin, const Node *node);

/* A function has a `usage`. It is called with its `parameters`, or as `call` says, or with a `binder`. */
struct Builtin {
    const char *name;
    TermTag tag;
    TypeTag result;
    Need need;
    Uses uses;
    const char *usage;
    TypeTag parameters[MOST_PARAMETERS]; /* up to the first TYPE_ERROR */
    Handler *call;
    TermTag binder; /* TERM_SCALAR if it takes none */
    Handler *value; /* for a name alone, where `tag` and `result` do not say it all */
};

static const char *usage_of(Checker *checker, const Builtin *builtin) {
    return arena_format(checker->arena, "write %s", builtin->usage);
}

static bool has_arguments(Checker *checker, const Builtin *builtin, const Node *call, uint32_t count) {
    return call->items.count == count ||
           check_argument_count(checker, call, count, usage_of(checker, builtin));
}

static Term *refuse_call(Checker *checker, const Builtin *builtin, const Node *call, const char *wanted) {
    checker_report(checker, CODE_WRONG_ARGUMENTS, call->span, "`%s` takes %s", builtin->name, wanted)->help =
        usage_of(checker, builtin);
    return term_failure(checker, call->span);
}

static Term *plain_call(Checker *checker, const Builtin *builtin, const Node *call) {
    uint32_t count = 0;
    while (count < MOST_PARAMETERS && builtin->parameters[count] != TYPE_ERROR)
        count++;
    if (!count)
        return refuse_call(checker, builtin, call, "a name with its domain, a colon and an expression");
    if (!has_arguments(checker, builtin, call, count))
        return term_failure(checker, call->span);
    Terms operands = {0};
    for (uint32_t i = 0; i < count; i++)
        terms_add(checker, &operands, check_as(checker, call->items.items[i], builtin->parameters[i]));
    return term_of(checker, builtin->tag, call->span, type_plain(builtin->result), operands);
}

static Term *axes_call(Checker *checker, const Builtin *builtin, const Node *call) {
    if (call->items.count < 1 || call->items.count > MAX_DIMENSIONS)
        return refuse_call(checker, builtin, call, "one to four numbers");
    Terms operands = {0};
    for (uint32_t i = 0; i < call->items.count; i++)
        terms_add(checker, &operands, check_as(checker, call->items.items[i], TYPE_INT));
    return term_of(checker, builtin->tag, call->span, type_plain(builtin->result), operands);
}

static Term *point_call(Checker *checker, const Builtin *builtin, const Node *call) {
    if (!checker_need(checker, NEED_LATTICE, call->span))
        return term_failure(checker, call->span);
    if (checker->board && !check_argument_count(checker, call, checker->board->dimensions,
                                                "give one coordinate for each dimension of the board"))
        return term_failure(checker, call->span);
    return axes_call(checker, builtin, call);
}

static Term *count_call(Checker *checker, const Builtin *builtin, const Node *call) {
    if (!has_arguments(checker, builtin, call, 1))
        return term_failure(checker, call->span);
    Term *counted = check_expression(checker, call->items.items[0]);
    if (counted->type->tag == TYPE_BOOL)
        return refuse_call(checker, builtin, call, "a set, a list or a binder, and this is a condition");
    if (counted->type->tag != TYPE_RANGE && counted->type->tag != TYPE_LIST &&
        counted->type->tag != TYPE_UNITS)
        counted = convert_to(checker, counted, TYPE_SET);
    return term_new(checker, TERM_COUNT, call->span, type_plain(TYPE_INT), counted, NULL);
}

static Term *by_side_call(Checker *checker, const Builtin *builtin, const Node *call) {
    if (!has_arguments(checker, builtin, call, SIDE_COUNT))
        return term_failure(checker, call->span);
    const Terms choices = check_expressions(checker, call->items);
    const Type *type = convert_alike(checker, choices, "the choices of `by_side`");
    return term_of(checker, TERM_BY_SIDE, call->span, type, choices);
}

static Term *as_call(Checker *checker, const Builtin *builtin, const Node *call) {
    if (!has_arguments(checker, builtin, call, 2))
        return term_failure(checker, call->span);
    Term *side = check_as(checker, call->items.items[0], TYPE_SIDE);

    /* Within, `me` is that side, so using it makes the whole depend on nothing more. */
    Frame *frame = checker->frame;
    const Uses allowed = frame->allowed;
    const Uses kept = frame->usage.uses | ~USES(USE_SIDE);
    frame->allowed |= USES(USE_SIDE);
    Term *value = check_expression(checker, call->items.items[1]);
    frame->allowed = allowed;
    frame->usage.uses &= kept;
    return term_new(checker, TERM_AS, call->span, value->type, side, value);
}

static Term *old_call(Checker *checker, const Builtin *builtin, const Node *call) {
    if (!has_arguments(checker, builtin, call, 1))
        return term_failure(checker, call->span);
    Term *value = check_expression(checker, call->items.items[0]);
    /* A piece would otherwise be looked for later, in the new state. */
    const bool is_neutral = value->type == type_neutral_kind();
    value = is_neutral ? convert_to(checker, value, TYPE_SET) : locate_pieces(checker, value);
    return term_new(checker, TERM_OLD, call->span, value->type, value, NULL);
}

static Term *can_call(Checker *checker, const Builtin *builtin, const Node *call) {
    if (!call->items.count)
        return refuse_call(checker, builtin, call, "at least one rule");
    if (!checker_reach(checker, (Depth){.terms = call->items.count}, call->span))
        return term_failure(checker, call->span);
    const Type *condition = type_plain(TYPE_BOOL);
    Term *result = NULL;
    for (uint32_t i = 0; i < call->items.count; i++) {
        Term *term = term_new(checker, TERM_CAN, call->span, condition, NULL, NULL);
        if (!check_choice(checker, call->items.items[i], CHOOSER_CAN, &term->choice))
            term = term_failure(checker, call->span);
        result = result ? term_new(checker, TERM_OR, call->span, condition, result, term) : term;
    }
    return result;
}

static Term *terrain_call(Checker *checker, const Builtin *builtin, const Node *call) {
    const bool has_size = call->items.count == 3;
    if (!has_size && !has_arguments(checker, builtin, call, 1))
        return term_failure(checker, call->span);
    Term *map = check_expression(checker, call->items.items[0]);
    const Type *wanted = type_plain(TYPE_STRING);
    if (map->type->tag == TYPE_LIST)
        wanted = type_of_many(checker->arena, TYPE_LIST, wanted);
    Terms operands = {0};
    ARENA_APPEND(checker->arena, operands.items, operands.count, convert(checker, map, wanted));
    for (uint32_t i = 1; i < call->items.count; i++)
        ARENA_APPEND(checker->arena, operands.items, operands.count,
                     convert(checker, check_expression(checker, call->items.items[i]), type_plain(TYPE_INT)));
    return term_of(checker, TERM_TERRAIN, call->span, type_plain(TYPE_BOARD), operands);
}

static Term *graph_call(Checker *checker, const Builtin *builtin, const Node *call) {
    checker_report(checker, CODE_NOT_ALLOWED_HERE, call->span, "`%s` stands only directly after `board`",
                   builtin->name);
    return term_failure(checker, call->span);
}

static Term *domain_value(Checker *checker, const Builtin *builtin, const Node *name) {
    const uint32_t count = builtin->result == TYPE_KIND ? checker->game.kind_count : 2;
    return term_all_of(checker, name->span, type_plain(builtin->result), count);
}

static Term *points_value(Checker *checker, const Builtin *builtin, const Node *name) {
    (void)builtin;
    return term_new(checker, TERM_POINTS, name->span, type_plain(TYPE_SET), NULL, NULL);
}

static Term *none_value(Checker *checker, const Builtin *builtin, const Node *name) {
    return term_scalar(checker, name->span, type_plain(builtin->result),
                       builtin->result == TYPE_POINT ? NOWHERE : NO_INDEX);
}

static Term *dimensions_value(Checker *checker, const Builtin *builtin, const Node *name) {
    return term_scalar(checker, name->span, type_plain(builtin->result),
                       checker->board ? checker->board->dimensions : 0);
}

#define STATE USES(USE_STATE)
#define SIDE USES(USE_SIDE)

/* clang-format off */
static const Builtin builtins[] = {
    {"points",     TERM_POINTS,    TYPE_SET,   NEED_BOARD,   .uses = 0},
    {"obstacles",  TERM_OBSTACLES, TYPE_SET,   NEED_BOARD,   .uses = 0},
    {"pieces",     TERM_PIECES,    TYPE_SET,   NEED_BOARD,   .uses = STATE},
    {"empty",      TERM_EMPTY,     TYPE_SET,   NEED_BOARD,   .uses = STATE},
    {"me",         TERM_ME,        TYPE_SIDE,  NEED_NOTHING, .uses = SIDE},
    {"they",       TERM_THEY,      TYPE_SIDE,  NEED_NOTHING, .uses = SIDE},
    {"mover",      TERM_MOVER,     TYPE_SIDE,  NEED_NOTHING, .uses = STATE},
    {"stuck",      TERM_STUCK,     TYPE_BOOL,  NEED_NOTHING, .uses = STATE | SIDE},
    {"touched",    TERM_TOUCHED,   TYPE_SET,   NEED_BOARD,   .uses = STATE | USES(USE_TOUCHED)},
    {"captured",   TERM_CAPTURED,  TYPE_SET,   NEED_BOARD,   .uses = STATE | USES(USE_CAPTURED)},
    {"moved",      TERM_MOVED,     TYPE_KIND,  NEED_BOARD,   .uses = STATE | USES(USE_MOVED)},
    {"victim",     TERM_VICTIM,    TYPE_KIND,  NEED_BOARD,   .uses = STATE | USES(USE_VICTIM)},
    {"nowhere",    TERM_SCALAR,    TYPE_POINT, NEED_BOARD,   .value = none_value},
    {"nothing",    TERM_SCALAR,    TYPE_KIND,  NEED_NOTHING, .value = none_value},
    {"dimensions", TERM_SCALAR,    TYPE_INT,   NEED_BOARD,   .value = dimensions_value},
    {"side",       TERM_RANGE,     TYPE_SIDE,  NEED_NOTHING, .value = domain_value},
    {"kind",       TERM_RANGE,     TYPE_KIND,  NEED_NOTHING, .value = domain_value},
    {"bool",       TERM_RANGE,     TYPE_BOOL,  NEED_NOTHING, .value = domain_value},

    {"abs",     TERM_ABSOLUTE, TYPE_INT, .usage = "`abs(n)`", {TYPE_INT}},
    {"min",     TERM_MINIMUM,  TYPE_INT, .usage = "`min(a, b)` or `min(x in DOMAIN: NUMBER)`",
                {TYPE_INT, TYPE_INT}, .binder = TERM_MINIMUM_OF},
    {"max",     TERM_MAXIMUM,  TYPE_INT, .usage = "`max(a, b)` or `max(x in DOMAIN: NUMBER)`",
                {TYPE_INT, TYPE_INT}, .binder = TERM_MAXIMUM_OF},
    {"xor",     TERM_XOR,      TYPE_INT, .usage = "`xor(a, b)` or `xor(x in DOMAIN: NUMBER)`",
                {TYPE_INT, TYPE_INT}, .binder = TERM_XOR_OF},
    {"count",   .usage = "`count(SET)` or `count(x in DOMAIN: CONDITION)`", .call = count_call,
                .binder = TERM_COUNT_OF},
    {"all",     .usage = "`all(x in DOMAIN: CONDITION)`", .binder = TERM_ALL},
    {"any",     .usage = "`any(x in DOMAIN: CONDITION)`", .binder = TERM_ANY},
    {"sum",     .usage = "`sum(x in DOMAIN: NUMBER)`", .binder = TERM_SUM_OF},
    {"union",   .need = NEED_BOARD, .usage = "`union(x in DOMAIN: SET)`", .binder = TERM_UNION_OF},
    {"by_side", .uses = SIDE, .usage = "`by_side(FOR_FIRST, FOR_SECOND)`", .call = by_side_call},
    {"as",      .usage = "`as(SIDE, VALUE)`", .call = as_call},
    {"old",     .uses = STATE | USES(USE_OLD), .usage = "`old(VALUE)`", .call = old_call},
    {"can",     .uses = STATE | SIDE, .usage = "`can(RULE, ...)`", .call = can_call},

    {"first",     TERM_FIRST,      TYPE_POINT,    NEED_BOARD,   .usage = "`first(SET)`", {TYPE_SET}},
    {"only",      TERM_ONLY,       TYPE_POINT,    NEED_BOARD,   .usage = "`only(SET)`", {TYPE_SET}},
    {"point",     TERM_POINT,      TYPE_POINT,    NEED_BOARD,   .usage = "`point(x, y, ...)`",
                  .call = point_call, .value = points_value},
    {"coord",     TERM_COORDINATE, TYPE_INT,      NEED_LATTICE, .usage = "`coord(POINT, AXIS)`",
                  {TYPE_POINT, TYPE_INT}},
    {"plane",     TERM_PLANE,      TYPE_SET,      NEED_LATTICE, .usage = "`plane(AXIS, NUMBER)`",
                  {TYPE_INT, TYPE_INT}},
    {"extent",    TERM_EXTENT,     TYPE_INT,      NEED_LATTICE, .usage = "`extent(AXIS)`", {TYPE_INT}},
    {"offset",    TERM_OFFSET,     TYPE_RELATION, NEED_LATTICE, .usage = "`offset(dx, dy, ...)`",
                  .call = axes_call},
    {"repeat",    TERM_REPEAT,     TYPE_RELATION, NEED_BOARD,   .usage = "`repeat(RELATION)`", {TYPE_RELATION}},
    {"reverse",   TERM_REVERSE,    TYPE_RELATION, NEED_BOARD,   .usage = "`reverse(RELATION)`", {TYPE_RELATION}},
    {"relation",  .need = NEED_BOARD, .usage = "`relation(p in SET: SET)`", .binder = TERM_RELATION_OF},
    {"value_of",  TERM_VALUE_OF,   TYPE_INT,      NEED_BOARD,   .usage = "`value_of(KIND)`", {TYPE_KIND}},
    {"kind_at",   TERM_KIND_AT,    TYPE_KIND,     NEED_BOARD,   STATE, .usage = "`kind_at(POINT)`", {TYPE_POINT}},
    {"units",     TERM_UNITS,      TYPE_UNITS,    NEED_BOARD,   STATE, .usage = "`units(my.KIND)`", {TYPE_PIECE}},
    {"at",        TERM_AT,         TYPE_POINT,    NEED_BOARD,   STATE, .usage = "`at(UNIT)`", {TYPE_UNIT}},
    {"attacks",   TERM_ATTACKS,    TYPE_SET,      NEED_BOARD,   STATE, .usage = "`attacks(SIDE)`", {TYPE_SIDE}},
    {"attackers", TERM_ATTACKERS,  TYPE_SET,      NEED_BOARD,   STATE, .usage = "`attackers(SET, SIDE)`",
                  {TYPE_SET, TYPE_SIDE}},

    {"lattice", TERM_LATTICE, TYPE_BOARD, .usage = "`lattice(8, 8)` or `lattice(x in 1..9, y in 1..9: CONDITION)`",
                .call = axes_call, .binder = TERM_LATTICE_OF},
    {"skewed",  TERM_SKEWED,  TYPE_BOARD, .usage = "`skewed(BOARD)`", {TYPE_BOARD}},
    {"terrain", .usage = "`terrain(\"FILE\")`, `terrain(\"FILE\", WIDTH, HEIGHT)` or `terrain([\"ROW\", ...])`", .call = terrain_call},
    {"graph",   .usage = "`board graph(NAME, ...)`", .call = graph_call},
};
/* clang-format on */

enum { BUILTIN_COUNT = sizeof builtins / sizeof *builtins };

const Builtin *builtin_find(const char *name) {
    for (size_t i = 0; i < BUILTIN_COUNT; i++)
        if (strcmp(builtins[i].name, name) == 0)
            return &builtins[i];
    return NULL;
}

void builtin_offer(Spelling *spelling) {
    for (size_t i = 0; i < BUILTIN_COUNT; i++)
        spelling_offer(spelling, builtins[i].name);
}

Term *check_builtin_value(Checker *checker, const Builtin *builtin, const Node *name) {
    if (builtin->usage && !builtin->value) {
        checker_report(checker, CODE_NOT_A_VALUE, name->span, "`%s` is a function, and needs its arguments",
                       builtin->name)
            ->help = usage_of(checker, builtin);
        return term_failure(checker, name->span);
    }
    if (!checker_need(checker, builtin->need, name->span))
        return term_failure(checker, name->span);
    checker_use(checker, builtin->uses, name->span);
    if (builtin->value)
        return builtin->value(checker, builtin, name);
    return term_new(checker, builtin->tag, name->span, type_plain(builtin->result), NULL, NULL);
}

Term *check_builtin_call(Checker *checker, const Builtin *builtin, const Node *call) {
    if (!builtin->usage) {
        Diagnostic *diagnostic = checker_report(checker, CODE_WRONG_ARGUMENTS, call->span,
                                                "`%s` is a value, and takes no arguments", builtin->name);
        if (!call->items.count)
            checker_suggest(checker, diagnostic, call->span, builtin->name);
        else if (builtin->result == TYPE_SET)
            diagnostic->help =
                arena_format(checker->arena, "to test a point, write `p in %s`", builtin->name);
        return term_failure(checker, call->span);
    }
    if (!checker_need(checker, builtin->need, call->span))
        return term_failure(checker, call->span);
    checker_use(checker, builtin->uses, call->span);
    if (!has_binder(call))
        return (builtin->call ? builtin->call : plain_call)(checker, builtin, call);
    if (builtin->binder == TERM_SCALAR)
        return refuse_call(checker, builtin, call, "no binder");
    return check_binder(checker, call, builtin->binder);
}

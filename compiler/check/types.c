#include "compiler/check/types.h"

typedef struct {
    Type type;
    const char *one, *many;
} PlainType;

#define PLAIN(type_tag, one, many) [type_tag] = {{.tag = (type_tag)}, one, many}

static const PlainType plain_types[] = {
    PLAIN(TYPE_ERROR, "a value", "values"),
    PLAIN(TYPE_INT, "a number", "numbers"),
    PLAIN(TYPE_BOOL, "a condition", "conditions"),
    PLAIN(TYPE_POINT, "a point", "points"),
    PLAIN(TYPE_SIDE, "a side", "sides"),
    PLAIN(TYPE_KIND, "a kind of piece", "kinds of piece"),
    PLAIN(TYPE_UNIT, "a unit", "units"),
    PLAIN(TYPE_SET, "a set of points", "sets"),
    PLAIN(TYPE_RELATION, "a relation", "relations"),
    PLAIN(TYPE_PIECE, "a side's piece", "pieces"),
    PLAIN(TYPE_RANGE, "a range", "ranges"),
    PLAIN(TYPE_UNITS, "a domain of units", "domains of units"),
    PLAIN(TYPE_LIST, "a list", "lists"),
    PLAIN(TYPE_ARRAY, "an array", "arrays"),
    PLAIN(TYPE_STRING, "a string", "strings"),
    PLAIN(TYPE_BOARD, "a board", "boards"),
};

/* These differ from plain types by their addresses alone, so later stages need not know of them. */
static const Type neutral_kind = {.tag = TYPE_KIND};
static const Type no_member = {.tag = TYPE_SET};
static const Type empty_list = {.tag = TYPE_LIST, .element = &no_member};

const Type *type_plain(TypeTag tag) {
    return &plain_types[tag].type;
}

const Type *type_neutral_kind(void) {
    return &neutral_kind;
}

const Type *type_empty_list(void) {
    return &empty_list;
}

const Type *type_of_many(Arena *arena, TypeTag tag, const Type *element) {
    if (element->tag == TYPE_ERROR)
        return element;
    Type *type = ARENA_NEW(arena, Type);
    *type = (Type){.tag = tag, .element = element};
    return type;
}

bool type_equal(const Type *left, const Type *right) {
    if (left == right)
        return true;
    if (left->tag != right->tag || !left->element || !right->element)
        return false;
    return type_equal(left->element, right->element) &&
           (left->tag != TYPE_ARRAY || type_equal(left->index, right->index));
}

bool type_fits(const Type *from, const Type *to) {
    if (from->tag == TYPE_LIST && to->tag == TYPE_LIST)
        return type_fits(from->element, to->element);
    return type_equal(from, to) || to == type_plain(from->tag);
}

bool type_is_scalar(const Type *type) {
    return type->tag >= TYPE_INT && type->tag <= TYPE_UNIT;
}

static const Type *innermost(const Type *type) {
    while (type->tag == TYPE_LIST)
        type = type->element;
    return type;
}

bool type_is_like_set(const Type *type) {
    const Type *inner = innermost(type);
    return inner->tag == TYPE_POINT || inner->tag == TYPE_SET || inner->tag == TYPE_PIECE ||
           inner == &neutral_kind;
}

bool type_holds_relations(const Type *type) {
    return innermost(type)->tag == TYPE_RELATION;
}

uint32_t type_list_depth(const Type *type) {
    uint32_t depth = 0;
    for (; type->tag == TYPE_LIST; type = type->element)
        depth++;
    return depth;
}

bool type_converts(const Type *from, const Type *to) {
    if (type_fits(from, to))
        return true;
    switch (to->tag) {
    case TYPE_BOOL:
    case TYPE_SET: return type_is_like_set(from);
    case TYPE_RELATION: return type_holds_relations(from) || innermost(from) == &no_member;
    case TYPE_PIECE: return from == &neutral_kind;
    case TYPE_LIST:
        return from->tag == TYPE_LIST &&
               (from->element == &no_member || type_converts(from->element, to->element));
    default: return false;
    }
}

const Type *type_join(Arena *arena, const Type *left, const Type *right) {
    if (left->tag == TYPE_ERROR || right->tag == TYPE_ERROR)
        return type_plain(TYPE_ERROR);
    if (type_equal(left, right))
        return left;
    if (left->tag == TYPE_LIST && right->tag == TYPE_LIST) {
        if (left->element == &no_member || right->element == &no_member)
            return left->element == &no_member ? right : left;
        const Type *element = type_join(arena, left->element, right->element);
        return element ? type_of_many(arena, TYPE_LIST, element) : NULL;
    }
    static const TypeTag candidates[] = {TYPE_KIND, TYPE_PIECE, TYPE_SET, TYPE_RELATION, TYPE_BOOL};
    for (size_t i = 0; i < sizeof candidates / sizeof *candidates; i++) {
        const Type *candidate = type_plain(candidates[i]);
        if (type_converts(left, candidate) && type_converts(right, candidate))
            return candidate;
    }
    return NULL;
}

static const char *describe_many(Arena *arena, const Type *type) {
    if (type->tag == TYPE_ENUM)
        return arena_format(arena, "members of `%s`", type->enumeration->name);
    if (type->tag == TYPE_LIST)
        return arena_format(arena, "lists of %s", describe_many(arena, type->element));
    return plain_types[type->tag].many;
}

const char *type_describe(Arena *arena, const Type *type) {
    if (type->tag == TYPE_ENUM)
        return arena_format(arena, "a member of `%s`", type->enumeration->name);
    if (type->element == &no_member)
        return "an empty list";
    if (type->element)
        return arena_format(arena, "%s of %s", plain_types[type->tag].one,
                            describe_many(arena, type->element));
    return plain_types[type->tag].one;
}

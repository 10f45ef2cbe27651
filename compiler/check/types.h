/* Types: how they are made, compared, joined and named. */
#ifndef ABG_CHECK_TYPES_H
#define ABG_CHECK_TYPES_H

#include "compiler/check/typed.h"

/* Returns the type that has this tag and no parts. */
const Type *type_plain(TypeTag tag);

/* Returns the type of a neutral kind's name: a kind that also serves as a piece. */
const Type *type_neutral_kind(void);

/* Returns the type of `[]`, which serves as any list and as an empty union. */
const Type *type_empty_list(void);

/* Returns a list or range of `element`; or the error type, if `element` is that. */
const Type *type_of_many(Arena *arena, TypeTag tag, const Type *element);

/* Returns whether they are one type. */
bool type_equal(const Type *left, const Type *right);

/* Returns whether a value of type `from` is one of type `to` as it stands. */
bool type_fits(const Type *from, const Type *to);

/* Returns whether it fits, or can be converted to fit. */
bool type_converts(const Type *from, const Type *to);

/* Return whether it is a scalar; converts to a set; is a relation or a list of them, at any depth. */
bool type_is_scalar(const Type *type);
bool type_is_like_set(const Type *type);
bool type_holds_relations(const Type *type);

/* Returns how many lists lie within each other in it. */
uint32_t type_list_depth(const Type *type);

/* Returns the narrowest type to which both convert, or NULL. */
const Type *type_join(Arena *arena, const Type *left, const Type *right);

/* Returns its name with an article, such as "a list of numbers". */
const char *type_describe(Arena *arena, const Type *type);

#endif

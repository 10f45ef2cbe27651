/* Checks what a file claims about its game: `positional`, `reducible`, `strategy` and `mapping`. */
#ifndef ABG_CHECK_CLAIMS_H
#define ABG_CHECK_CLAIMS_H

#include "compiler/check/checker.h"
#include "compiler/check/typed_claims.h"

/* Returns whether the declaration is one of those. */
bool node_is_claim(const Node *node);

/* Adds the definitions of the mapping that is being read, if any, to the game's declarations. */
void declare_mapping(Checker *checker);

/* Checks the claims among the declarations; or instead, the image's half of the mapping being read. */
void check_claims(Checker *checker);

/* Check the source's half of a NODE_MAPPING, and the image's. */
TypedMapping check_mapping_source(Checker *checker, const Node *node);
void check_mapping_image(Checker *checker, TypedMapping *mapping);

/* Checks a NODE_MEMBER in the image if it is `source.NAME`, and otherwise returns NULL. */
Term *check_export_use(Checker *checker, const Node *node);

#endif

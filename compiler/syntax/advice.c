#include "compiler/syntax/advice.h"

#include <string.h>

#include "runtime/base/spelling.h"

static const char *const declaration_examples[TOKEN_WITH + 1] = {
    [TOKEN_ABG] = "abg 1",
    [TOKEN_GAME] = "game \"My game\"",
    [TOKEN_IMPORT] = "import grid",
    [TOKEN_WITHOUT] = "without NAME",
    [TOKEN_PARAM] = "param size in 5..26 = 8",
    [TOKEN_CONST] = "const NAME = VALUE",
    [TOKEN_LET] = "let NAME = VALUE",
    [TOKEN_FN] = "fn NAME(a, b) = VALUE",
    [TOKEN_ENUM] = "enum phase { placing, moving }",
    [TOKEN_MAPPING] = "mapping NAME to GAME { relate when CONDITION }",
    [TOKEN_POSITIONAL] = "positional [{a1, a2}, {a1, b1}]",
    [TOKEN_REDUCIBLE] = "reducible { properties LIST; sets LIST }",
    [TOKEN_STRATEGY] = "strategy loses when CONDITION",
    [TOKEN_BOARD] = "board lattice(8, 8)",
    [TOKEN_SIDES] = "sides white, black",
    [TOKEN_TURNS] = "turns alternate",
    [TOKEN_NEUTRAL] = "neutral piece wall \"#\"",
    [TOKEN_PIECE] = "piece pawn \"P\" value 1 { moves RELATION }",
    [TOKEN_VAR] = "var passes: 0..2 = 0",
    [TOKEN_MOVE] = "move drop(p in empty) { put my.stone on p }",
    [TOKEN_STEP] = "step shoot(origin: point, p in empty) { ... }",
    [TOKEN_COMPULSORY] = "compulsory captures",
    [TOKEN_START] = "start { put my.pawn on SET }",
    [TOKEN_EACH] = "each move { ... }",
    [TOKEN_AFTER] = "after move { ... }",
    [TOKEN_RESOLVE] = "resolve { ... }",
    [TOKEN_SETTLE] = "settle { ... }",
    [TOKEN_FORBID] = "forbid CONDITION",
    [TOKEN_TARGET] = "target win when CONDITION",
    [TOKEN_REPETITION] = "repetition draw at 3",
    [TOKEN_DRAW] = "draw after 100 turns without CONDITION",
    [TOKEN_EVALUATE] = "evaluate count(my.pieces) - count(their.pieces)",
    [TOKEN_GOAL] = "goal take(p in their.pieces) { achieved when CONDITION }",
    [TOKEN_MODEL] = "model kill(p in their.pieces) for take(p) { when CONDITION; assume { remove p } }",
    [TOKEN_PLAN] = "plan chase for take(p) { when CONDITION; try SET }",
    [TOKEN_DISPLAY] = "display { style intersections }",
    [TOKEN_TEST] = "test \"what it shows\" { perft 20, 400 }",
};

static const char *const block_examples[TOKEN_WITH + 1] = {
    [TOKEN_LET] = "let NAME = VALUE",
    [TOKEN_VAR] = "var total = 0",
    [TOKEN_PUT] = "put my.pawn on e2",
    [TOKEN_REMOVE] = "remove SET",
    [TOKEN_SHIFT] = "shift e2 to e4",
    [TOKEN_REQUIRE] = "require CONDITION",
    [TOKEN_FORBID] = "forbid CONDITION",
    [TOKEN_WRITTEN] = "written \"O-O\"",
    [TOKEN_THEN] = "then RULE(ARGUMENTS)",
    [TOKEN_IF] = "if CONDITION { ... } else { ... }",
    [TOKEN_FOR] = "for p in SET { ... }",
    [TOKEN_RETURN] = "return VALUE",
    [TOKEN_ACHIEVED] = "achieved when CONDITION",
    [TOKEN_FAILED] = "failed when CONDITION",
    [TOKEN_RELATE] = "relate when CONDITION",
    [TOKEN_IMAGE] = "image { ... }",
    [TOKEN_REVERSIBLE] = "reversible rank NUMBER",
    [TOKEN_ASSUME] = "assume { remove p }",
    [TOKEN_WITH] = "with size = 5",
    [TOKEN_COMPULSORY] = "compulsory captures RELATION",
    [TOKEN_MOVES] = "moves RELATION do { ... }",
    [TOKEN_CAPTURES] = "captures RELATION",
    [TOKEN_REACHES] = "reaches RELATION",
    [TOKEN_STRIKES] = "strikes RELATION",
    [TOKEN_ON] = "on SET becomes queen, rook",
    [TOKEN_AIMS] = "aims at SET",
};

typedef struct {
    const char *word;
    TokenKind meant;
} Synonym;

static const Synonym synonyms[] = {
    {"def", TOKEN_FN},         {"func", TOKEN_FN},         {"function", TOKEN_FN},
    {"fun", TOKEN_FN},         {"players", TOKEN_SIDES},   {"include", TOKEN_IMPORT},
    {"use", TOKEN_IMPORT},     {"rule", TOKEN_MOVE},       {"action", TOKEN_MOVE},
    {"setup", TOKEN_START},    {"init", TOKEN_START},      {"constant", TOKEN_CONST},
    {"variable", TOKEN_VAR},   {"parameter", TOKEN_PARAM}, {"place", TOKEN_PUT},
    {"add", TOKEN_PUT},        {"move", TOKEN_SHIFT},      {"delete", TOKEN_REMOVE},
    {"capture", TOKEN_REMOVE}, {"const", TOKEN_LET},       {"int", TOKEN_VAR},
    {"foreach", TOKEN_FOR},    {"assert", TOKEN_REQUIRE},  {"if", TOKEN_WHEN},
    {"lose", TOKEN_LOSS},      {"loses", TOKEN_LOSS},      {"tie", TOKEN_DRAW},
    {"at", TOKEN_ON},          {"to", TOKEN_ON},           {"onto", TOKEN_ON},
    {"takes", TOKEN_CAPTURES}, {"worth", TOKEN_VALUE},     {"promotes", TOKEN_BECOMES},
    {"of", TOKEN_IN},          {"on", TOKEN_IN},
};

const char *advice_example(TokenKind first, bool is_in_block) {
    if (first > TOKEN_WITH)
        return NULL;
    return is_in_block ? block_examples[first] : declaration_examples[first];
}

const char *advice_keyword(const char *word, const bool *candidates) {
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++) {
        if (candidates[synonyms[i].meant] && strcmp(synonyms[i].word, word) == 0)
            return token_text(synonyms[i].meant);
    }
    Spelling spelling = {.written = word};
    for (TokenKind kind = TOKEN_TRUE; kind <= TOKEN_WITH; kind++) {
        if (candidates[kind])
            spelling_offer(&spelling, token_text(kind));
    }
    return spelling.best;
}

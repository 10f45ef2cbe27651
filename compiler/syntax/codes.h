/* The codes of the diagnostics that reading a file can give. They are stable: add, never renumber. */
#ifndef ABG_SYNTAX_CODES_H
#define ABG_SYNTAX_CODES_H

enum {
    SYNTAX_CHARACTER = 101,
    SYNTAX_STRING = 102,
    SYNTAX_NUMBER = 103,
    SYNTAX_FOREIGN = 104, /* the spelling of another language, or of a word processor */
    SYNTAX_ENCODING = 105,
    SYNTAX_SIZE = 106,

    SYNTAX_UNCLOSED = 110,
    SYNTAX_UNOPENED = 111,
    SYNTAX_NESTING = 112,

    SYNTAX_UNEXPECTED = 120,
    SYNTAX_UNKNOWN_WORD = 121,
    SYNTAX_MISPLACED = 122,
    SYNTAX_MISSING = 123,
    SYNTAX_EQUALS = 124,
    SYNTAX_CHAIN = 125,
    SYNTAX_RESERVED = 126,
    SYNTAX_BINDER = 127,
};

#endif

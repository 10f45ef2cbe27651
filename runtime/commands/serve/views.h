/* The verbs that only the page asks for. docs/serve.md gives their answers. */
#ifndef ABG_SERVE_VIEWS_H
#define ABG_SERVE_VIEWS_H

#include "runtime/commands/command.h"

/* A position in parts, with its line and its legal moves; where a piece can go; a position's image. */
extern const Verb verb_view, verb_reach, verb_image;

#endif

/* The grammar of one declaration. compiler/syntax/layout.c cuts a file into declarations and decides
 * which line ends count. A soft keyword is a token of its own, which `name` takes as well. */
%require "3.6"
%define api.prefix {grammar_}
%define api.pure full
%define api.token.raw
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%expect 0
%param {Parser *parser}

%code requires {
#include "compiler/syntax/tree.h"
typedef struct Parser Parser;
}

%code {
#include "compiler/syntax/build.h"
#include "compiler/syntax/explain.h"

/* The stack never grows, so there is nothing to leak if the arena gives up. */
#define YYINITDEPTH (6 * MAX_TREE_HEIGHT)
#define YYMAXDEPTH YYINITDEPTH

#define YYLLOC_DEFAULT(whole, parts, count)                                                  \
    do {                                                                                     \
        (whole) = YYRHSLOC(parts, count);                                                    \
        (whole).start = (count) ? YYRHSLOC(parts, 1).start : (whole).end;                    \
    } while (0)

#define NODE(which, place, ...) build(parser, (Node){.kind = NODE_##which, .span = (place), __VA_ARGS__})
#define BINARY(place, one, which, other) build_binary(parser, place, one, OPERATION_##which, other)
#define NONE ((Nodes){0})
#define ADD(list, node) build_append(parser, list, node)
#define RECOVER(place) (yyclearin, yyerrok, parser_skip_statement(parser, place), NULL)

static int grammar_lex(GRAMMAR_STYPE *value, Span *place, Parser *parser);
static void grammar_error(const Span *place, Parser *parser, const char *message);
}

/* token.h relies on the order of these groups, and on the first and last of each. */
%token EOF 0
%token END NAME NUMBER STRING COMMENT

%token TRUE "true" FALSE "false" AND "and" OR "or" NOT "not" IN "in" ELSE "else"
%token IF "if" THEN "then" FOR "for" PUT "put" REMOVE "remove" SHIFT "shift" REQUIRE "require"
%token RETURN "return" WRITTEN "written" LET "let" VAR "var" FORBID "forbid"

%token ABG "abg" GAME "game" IMPORT "import" WITHOUT "without" PARAM "param" CONST "const" FN "fn"
%token ENUM "enum" BOARD "board" SIDES "sides" TURNS "turns" NEUTRAL "neutral" PIECE "piece" MOVE "move"
%token STEP "step" COMPULSORY "compulsory" START "start" EACH "each" AFTER "after" RESOLVE "resolve"
%token MAPPING "mapping" POSITIONAL "positional" REDUCIBLE "reducible" STRATEGY "strategy"
%token SETTLE "settle" TARGET "target" REPETITION "repetition" DRAW "draw" EVALUATE "evaluate" GOAL "goal"
%token MODEL "model" PLAN "plan" DISPLAY "display" TEST "test"

%token MOVES "moves" CAPTURES "captures" REACHES "reaches" STRIKES "strikes" ON "on" AIMS "aims"

%token EXTENDS "extends" ALTERNATE "alternate" TOGETHER "together" VALUE "value" UNITS "units" WIN "win"
%token LOSS "loss" SCORE "score" WHEN "when" AT "at" FORBIDDEN "forbidden" OF "of" DO "do"
%token LOSES "loses" RELATE "relate" IMAGE "image" REVERSIBLE "reversible" RANK "rank" AS "as"
%token BECOMES "becomes" FROM "from" TO "to" ACHIEVED "achieved" FAILED "failed" AVOIDS "avoids"
%token ASSUME "assume" SERVES "serves" WITH "with"

%token NOT_IN "not in" EQUAL "==" NOT_EQUAL "!=" LESS "<" LESS_EQUAL "<=" GREATER ">" GREATER_EQUAL ">="
%token RANGE ".." BAR "|" AMPERSAND "&" PLUS "+" MINUS "-" STAR "*" SLASH "/" PERCENT "%" ARROW "->"
%token ASSIGN "=" PLUS_ASSIGN "+=" MINUS_ASSIGN "-=" BAR_ASSIGN "|=" AMPERSAND_ASSIGN "&="
%token DOT "." COMMA "," COLON ":" SEMICOLON ";"
%token OPEN_ROUND "(" OPEN_SQUARE "[" OPEN_CURLY "{" CLOSE_ROUND ")" CLOSE_SQUARE "]" CLOSE_CURLY "}"
%token OPEN_INDEX /* a `[` that begins an index of a variable's type */

%precedence "else"
%left "or"
%left "and"
%precedence "not"
%left "==" "!=" "<" "<=" ">" ">=" "in" "not in"
%left ".."
%left "|"
%left "&"
%left "+" "-"
%left "*" "/" "%"
%left "->"
%precedence NEGATE
%precedence "(" "[" "."

%type <Node *> declaration parent module dropped domain letter worth units initial target ending side condition
%type <Node *> clause piece_clause line action parameter block statement place if expr name number string
%type <Nodes> modules dropped_list names optional_names indexes compared clause_block clauses
%type <Nodes> piece_block piece_clauses parameters parameter_list statements exprs optional_exprs contents
%type <Node *> next_step goal_clause
%type <Nodes> next_steps goal_clauses
%type <Node *> definition origin mapping_clause
%type <Nodes> mapping_clauses
%type <Node *> event purpose model_clause
%type <Nodes> model_clauses
%type <Form> order hook outcome mode
%type <Operation> assignment
%type <bool> piece_word move_word

%%

whole: declaration { parser->result = $1; }

declaration:
  "abg" number                      { $$ = NODE(VERSION, @$, .value = $2); }
| "game" string parent              { $$ = NODE(GAME, @$, .value = $2, .right = $3); }
| "import" modules                  { $$ = NODE(IMPORT, @$, .items = $2); }
| "without" dropped_list            { $$ = NODE(WITHOUT, @$, .items = $2); }
| "param" name domain "=" expr      { $$ = NODE(PARAM, @$, .name = $2, .domain = $3, .value = $5); }
| definition
| "mapping" name origin "to" module "{" mapping_clauses "}"
                                    { $$ = NODE(MAPPING, @$, .name = $2, .left = $3, .right = $5, .items = $7); }
| "positional" expr                 { $$ = NODE(POSITIONAL, @$, .value = $2); }
| "reducible" clause_block          { $$ = NODE(REDUCIBLE, @$, .items = $2); }
| "strategy" "loses" "when" expr    { $$ = NODE(STRATEGY, @$, .condition = $4); }
| "enum" name "{" names "}"         { $$ = NODE(ENUM, @$, .name = $2, .items = $4); }
| "board" expr                      { $$ = NODE(BOARD, @$, .value = $2); }
| "board" expr clause_block         { $$ = NODE(BOARD, @$, .value = $2, .items = $3); }
| "sides" names                     { $$ = NODE(SIDES, @$, .items = $2); }
| "turns" order                     { $$ = NODE(TURNS, @$, .form = $2); }
| piece_word name letter worth units piece_block
                                    { $$ = NODE(PIECE, @$, .is_neutral = $1, .name = $2, .left = $3,
                                                .value = $4, .right = $5, .items = $6); }
| "var" name ":" indexes expr initial
                                    { $$ = NODE(VARIABLE, @$, .name = $2, .items = $4, .domain = $5,
                                                .value = $6); }
| move_word name parameters block   { $$ = NODE(MOVE, @$, .is_compulsory = $1, .name = $2, .items = $3,
                                                .body = $4); }
| "step" name parameters block      { $$ = NODE(STEP, @$, .name = $2, .items = $3, .body = $4); }
| "compulsory" names                { $$ = NODE(COMPULSORY, @$, .items = $2); }
| hook block                        { $$ = NODE(HOOK, @$, .form = $1, .body = $2); }
| "forbid" expr                     { $$ = NODE(FORBID, @$, .condition = $2); }
| "forbid" name ":" expr            { $$ = NODE(FORBID, @$, .label = $2, .condition = $4); }
| "target" target                   { $$ = build_extended(parser, $2, @$, NULL, false); }
| "target" name ":" target          { $$ = build_extended(parser, $4, @$, $2, false); }
| "repetition" ending "at" expr compared condition
                                    { $$ = NODE(REPETITION, @$, .form = $2->form, .body = $2, .value = $4,
                                                .items = $5, .condition = $6); }
| "repetition" "forbidden" compared condition
                                    { $$ = NODE(REPETITION, @$, .form = FORM_FORBIDDEN, .items = $3,
                                                .condition = $4); }
| "draw" "after" expr "turns" event { $$ = NODE(DRAW_AFTER, @$, .value = $3, .condition = $5); }
| "evaluate" expr                   { $$ = NODE(EVALUATE, @$, .value = $2); }
| "goal" name parameters "{" goal_clauses "}"
                                    { $$ = NODE(GOAL, @$, .name = $2, .items = $3,
                                                .body = NODE(BLOCK, @5, .items = $5)); }
| "goal" name parameters "=" expr   { $$ = NODE(GOAL, @$, .name = $2, .items = $3, .value = $5); }
| "goal" name parameters "avoids" expr
                                    { $$ = NODE(GOAL, @$, .name = $2, .items = $3,
                                                .value = NODE(UNARY, @5, .operation = OPERATION_NOT,
                                                              .value = $5)); }
| "goal" name parameters "serves" expr
                                    { $$ = NODE(SERVES, @$, .left = $2, .items = $3, .value = $5); }
| "model" name parameters purpose "{" model_clauses "}"
                                    { $$ = NODE(MODEL, @$, .name = $2, .items = $3, .value = $4,
                                                .body = NODE(BLOCK, @6, .items = $6)); }
| "plan" name "for" expr "{" model_clauses "}"
                                    { $$ = NODE(PLAN, @$, .name = $2, .value = $4,
                                                .body = NODE(BLOCK, @6, .items = $6)); }
| "evaluate" expr "for" name        { $$ = NODE(APPRAISAL, @$, .value = $2, .right = $4); }
| "display" clause_block            { $$ = NODE(DISPLAY, @$, .items = $2); }
| "test" string clause_block        { $$ = NODE(TEST, @$, .value = $2, .items = $3); }

definition:
  "const" name "=" expr             { $$ = NODE(CONST, @$, .name = $2, .value = $4); }
| "let" name "=" expr               { $$ = NODE(LET, @$, .name = $2, .value = $4); }
| "fn" name "(" optional_names ")" "=" expr
                                    { $$ = NODE(FUNCTION, @$, .name = $2, .items = $4, .value = $7); }
| "fn" name "(" optional_names ")" block
                                    { $$ = NODE(FUNCTION, @$, .name = $2, .items = $4, .body = $6); }

mapping_clause:
  definition
| "with" name "=" expr            { $$ = NODE(WITH, @$, .name = $2, .value = $4); }
| "relate" "when" expr            { $$ = NODE(RELATE, @$, .condition = $3); }
| "image" block                   { $$ = NODE(IMAGE, @$, .body = $2); }
| "move" next_step "as" next_step { $$ = NODE(MOVE_AS, @$, .left = $2, .right = $4); }
| "reversible"                    { $$ = NODE(REVERSIBLE, @$, .value = NULL); }
| "reversible" "rank" expr        { $$ = NODE(REVERSIBLE, @$, .value = $3); }
| error                           { $$ = RECOVER(@1); }

mapping_clauses:
  mapping_clause                     { $$ = ADD(NONE, $1); }
| mapping_clauses END mapping_clause { $$ = ADD($1, $3); }

origin:    %empty { $$ = NULL; } | "from" module    { $$ = $2; }
parent:    %empty { $$ = NULL; } | "extends" module { $$ = $2; }
domain:    %empty { $$ = NULL; } | "in" expr        { $$ = $2; }
letter:    %empty { $$ = NULL; } | string
worth:     %empty { $$ = NULL; } | "value" expr     { $$ = $2; }
units:     %empty { $$ = NULL; } | "units" expr     { $$ = $2; }
initial:   %empty { $$ = NULL; } | "=" expr         { $$ = $2; }
side:      %empty { $$ = NULL; } | "for" name       { $$ = $2; }
purpose:   %empty { $$ = NULL; } | "for" expr       { $$ = $2; }
condition: %empty { $$ = NULL; } | "when" expr      { $$ = $2; }
event:     %empty { $$ = NULL; } | "without" expr   { $$ = $2; }
action:    %empty { $$ = NULL; } | "do" block       { $$ = $2; }
compared:  %empty { $$ = NONE; } | "of" names       { $$ = $2; }
indexes:   %empty { $$ = NONE; } | indexes OPEN_INDEX expr "]" { $$ = ADD($1, $3); }

piece_word: "piece" { $$ = false; } | "neutral" "piece"   { $$ = true; }
move_word:  "move"  { $$ = false; } | "compulsory" "move" { $$ = true; }

module:  name | string
dropped: name | "forbid" { $$ = build_name(parser, @1); }

order:
  "alternate"            { $$ = FORM_ALTERNATE; }
| "alternate" "together" { $$ = FORM_ALTERNATE_TOGETHER; }
| "together"             { $$ = FORM_TOGETHER; }

hook:
  "start"        { $$ = FORM_START; }
| "each" "move"  { $$ = FORM_EACH_MOVE; }
| "after" "move" { $$ = FORM_AFTER_MOVE; }
| "resolve"      { $$ = FORM_RESOLVE; }
| "settle"       { $$ = FORM_SETTLE; }

target: ending "when" expr { $$ = NODE(TARGET, @$, .form = $1->form, .value = $1->value, .name = $1->name,
                                       .condition = $3); }

ending:
  outcome side      { $$ = NODE(TARGET, @$, .form = $1, .name = $2); }
| "score" expr side { $$ = NODE(TARGET, @$, .form = FORM_SCORE, .value = $2, .name = $3); }

outcome: "win" { $$ = FORM_WIN; } | "loss" { $$ = FORM_LOSS; } | "draw" { $$ = FORM_DRAW; }

clause_block: "{" "}" { $$ = NONE; } | "{" clauses "}" { $$ = $2; }

clause:
  clause_word optional_exprs { $$ = NODE(CLAUSE, @$, .name = build_name(parser, @1), .items = $2); }
| "with" name "=" expr       { $$ = NODE(WITH, @$, .name = $2, .value = $4); }
| error                      { $$ = RECOVER(@1); }

goal_clause:
  "achieved" "when" expr { $$ = NODE(CLAUSE, @$, .name = build_name(parser, @1), .items = ADD(NONE, $3)); }
| "failed" "when" expr   { $$ = NODE(CLAUSE, @$, .name = build_name(parser, @1), .items = ADD(NONE, $3)); }
| NAME expr              { $$ = NODE(CLAUSE, @$, .name = build_name(parser, @1), .items = ADD(NONE, $2)); }
| error                  { $$ = RECOVER(@1); }

model_clause:
  model_word exprs    { $$ = NODE(CLAUSE, @$, .name = build_name(parser, @1), .items = $2); }
| "assume" block      { $$ = NODE(CLAUSE, @$, .name = build_name(parser, @1), .body = $2); }
| "let" name "=" expr { $$ = NODE(LET, @$, .name = $2, .value = $4); }
| error               { $$ = RECOVER(@1); }

model_word: NAME | "when" | "value" | "serves"

piece_block: %empty { $$ = NONE; } | "{" "}" { $$ = NONE; } | "{" piece_clauses "}" { $$ = $2; }

piece_clause:
  line
| "compulsory" line         { $$ = build_extended(parser, $2, @$, $2->label, true); }
| "on" expr "becomes" names { $$ = NODE(PROMOTION, @$, .value = $2, .items = $4); }
| "aims" "at" expr          { $$ = NODE(AIMS, @$, .value = $3); }
| error                     { $$ = RECOVER(@1); }

line:
  mode expr action          { $$ = NODE(LINE, @$, .form = $1, .value = $2, .body = $3); }
| mode name ":" expr action { $$ = NODE(LINE, @$, .form = $1, .label = $2, .value = $4, .body = $5); }

mode:
  "moves"    { $$ = FORM_MOVES; }
| "captures" { $$ = FORM_CAPTURES; }
| "reaches"  { $$ = FORM_REACHES; }
| "strikes"  { $$ = FORM_STRIKES; }

parameters: %empty { $$ = NONE; } | "(" ")" { $$ = NONE; } | "(" parameter_list ")" { $$ = $2; }

parameter:
  name "in" expr { $$ = NODE(BINDING, @$, .name = $1, .domain = $3); }
| name ":" expr  { $$ = NODE(GIVEN, @$, .name = $1, .domain = $3); }

block:
  "{" "}"            { $$ = NODE(BLOCK, @$, .items = NONE); }
| "{" statements "}" { $$ = NODE(BLOCK, @$, .items = $2); }

statement:
  "let" name "=" expr                { $$ = NODE(LET, @$, .name = $2, .value = $4); }
| "var" name "=" expr                { $$ = NODE(LOCAL, @$, .name = $2, .value = $4); }
| place assignment expr              { $$ = NODE(ASSIGN, @$, .left = $1, .operation = $2, .value = $3); }
| "put" expr "on" expr               { $$ = NODE(PUT, @$, .left = $2, .right = $4); }
| "remove" expr                      { $$ = NODE(REMOVE, @$, .left = $2); }
| "remove" expr "from" expr          { $$ = NODE(REMOVE, @$, .left = $2, .right = $4); }
| "shift" expr "to" expr             { $$ = NODE(SHIFT, @$, .left = $2, .right = $4); }
| "require" expr                     { $$ = NODE(REQUIRE, @$, .condition = $2); }
| "forbid" expr                      { $$ = NODE(FORBID, @$, .condition = $2); }
| "written" exprs                    { $$ = NODE(WRITTEN, @$, .items = $2); }
| "then" next_steps                  { $$ = NODE(THEN, @$, .items = $2); }
| if
| "for" name "in" expr block         { $$ = NODE(FOR, @$, .name = $2, .domain = $4, .body = $5); }
| name "(" optional_exprs ")"        { $$ = NODE(CALL, @$, .left = $1, .items = $3); }
| "return" expr                      { $$ = NODE(RETURN, @$, .value = $2); }
| error                              { $$ = RECOVER(@1); }

if:
  "if" expr block              { $$ = NODE(IF, @$, .condition = $2, .body = $3); }
| "if" expr block "else" block { $$ = NODE(IF, @$, .condition = $2, .body = $3, .right = $5); }
| "if" expr block "else" if    { $$ = NODE(IF, @$, .condition = $2, .body = $3, .right = $5); }

next_steps:
  next_step                 { $$ = ADD(NONE, $1); }
| next_steps "or" next_step { $$ = ADD($1, $3); }

next_step:
  name                        { $$ = NODE(NEXT_STEP, @$, .name = $1); }
| name "(" optional_exprs ")" { $$ = NODE(NEXT_STEP, @$, .name = $1, .items = $3); }

place: name | place "[" expr "]" { $$ = NODE(INDEX, @$, .left = $1, .right = $3); }

assignment:
  "="  { $$ = OPERATION_NONE; }
| "+=" { $$ = OPERATION_ADD; }
| "-=" { $$ = OPERATION_SUBTRACT; }
| "|=" { $$ = OPERATION_UNION; }
| "&=" { $$ = OPERATION_INTERSECT; }

expr:
  "if" expr "then" expr "else" expr { $$ = NODE(CONDITIONAL, @$, .condition = $2, .left = $4, .right = $6); }
| expr "or" expr                    { $$ = BINARY(@$, $1, OR, $3); }
| expr "and" expr                   { $$ = BINARY(@$, $1, AND, $3); }
| "not" expr                        { $$ = NODE(UNARY, @$, .operation = OPERATION_NOT, .value = $2); }
| expr "==" expr                    { $$ = BINARY(@$, $1, EQUAL, $3); }
| expr "!=" expr                    { $$ = BINARY(@$, $1, NOT_EQUAL, $3); }
| expr "<" expr                     { $$ = BINARY(@$, $1, LESS, $3); }
| expr "<=" expr                    { $$ = BINARY(@$, $1, LESS_EQUAL, $3); }
| expr ">" expr                     { $$ = BINARY(@$, $1, GREATER, $3); }
| expr ">=" expr                    { $$ = BINARY(@$, $1, GREATER_EQUAL, $3); }
| expr "in" expr                    { $$ = BINARY(@$, $1, IN, $3); }
| expr "not in" expr                { $$ = BINARY(@$, $1, NOT_IN, $3); }
| expr ".." expr                    { $$ = BINARY(@$, $1, RANGE, $3); }
| expr "|" expr                     { $$ = BINARY(@$, $1, UNION, $3); }
| expr "&" expr                     { $$ = BINARY(@$, $1, INTERSECT, $3); }
| expr "+" expr                     { $$ = BINARY(@$, $1, ADD, $3); }
| expr "-" expr                     { $$ = BINARY(@$, $1, SUBTRACT, $3); }
| expr "*" expr                     { $$ = BINARY(@$, $1, MULTIPLY, $3); }
| expr "/" expr                     { $$ = BINARY(@$, $1, DIVIDE, $3); }
| expr "%" expr                     { $$ = BINARY(@$, $1, REMAINDER, $3); }
| expr "->" expr                    { $$ = BINARY(@$, $1, SEQUENCE, $3); }
| "-" expr %prec NEGATE             { $$ = NODE(UNARY, @$, .operation = OPERATION_NEGATE, .value = $2); }
| expr "(" contents ")"             { $$ = NODE(CALL, @$, .left = $1, .items = $3); }
| expr "[" expr "]"                 { $$ = NODE(INDEX, @$, .left = $1, .right = $3); }
| expr "." name                     { $$ = NODE(MEMBER, @$, .left = $1, .name = $3); }
| "[" contents "]"                  { $$ = NODE(LIST, @$, .items = $2); }
| "{" contents "}"                  { $$ = NODE(SET, @$, .items = $2); }
| "(" expr ")"                      { $$ = build_parenthesised($2, @$); }
| "true"                            { $$ = NODE(TRUTH, @$, .number = 1); }
| "false"                           { $$ = NODE(TRUTH, @$, .number = 0); }
| name
| number
| string

/* Until its colon, a binder reads as a list of `in` comparisons. */
contents: optional_exprs | exprs ":" expr { $$ = ADD(NONE, build_binder(parser, @$, $1, $3)); }

optional_exprs: %empty { $$ = NONE; } | exprs
optional_names: %empty { $$ = NONE; } | names

exprs:          expr         { $$ = ADD(NONE, $1); } | exprs "," expr                 { $$ = ADD($1, $3); }
names:          name         { $$ = ADD(NONE, $1); } | names "," name                 { $$ = ADD($1, $3); }
modules:        module       { $$ = ADD(NONE, $1); } | modules "," module             { $$ = ADD($1, $3); }
dropped_list:   dropped      { $$ = ADD(NONE, $1); } | dropped_list "," dropped       { $$ = ADD($1, $3); }
parameter_list: parameter    { $$ = ADD(NONE, $1); } | parameter_list "," parameter   { $$ = ADD($1, $3); }
statements:     statement    { $$ = ADD(NONE, $1); } | statements END statement       { $$ = ADD($1, $3); }
clauses:        clause       { $$ = ADD(NONE, $1); } | clauses END clause             { $$ = ADD($1, $3); }
goal_clauses:   goal_clause  { $$ = ADD(NONE, $1); } | goal_clauses END goal_clause   { $$ = ADD($1, $3); }
model_clauses:  model_clause { $$ = ADD(NONE, $1); } | model_clauses END model_clause { $$ = ADD($1, $3); }
piece_clauses:  piece_clause { $$ = ADD(NONE, $1); } | piece_clauses END piece_clause { $$ = ADD($1, $3); }

number: NUMBER               { $$ = build_number(parser, @1); }
string: STRING               { $$ = build_string(parser, @1); }
name:   clause_word          { $$ = build_name(parser, @1); }
|       "with"               { $$ = build_name(parser, @1); }

clause_word:
  NAME | "abg" | "game" | "import" | "without" | "param" | "const" | "fn" | "enum" | "board" | "sides"
| "turns" | "neutral" | "piece" | "move" | "step" | "compulsory" | "start" | "each" | "after" | "resolve"
| "mapping" | "positional" | "reducible" | "strategy" | "loses" | "relate" | "image" | "reversible" | "rank" | "as"
| "settle" | "target" | "repetition" | "draw" | "test" | "moves" | "captures" | "reaches" | "strikes" | "on"
| "aims" | "extends" | "alternate" | "together" | "value" | "units" | "win" | "loss" | "score" | "when"
| "at" | "forbidden" | "of" | "do" | "becomes" | "from" | "to" | "evaluate" | "goal" | "achieved" | "failed"
| "avoids" | "model" | "plan" | "assume" | "serves" | "display"

%%

static int grammar_lex(GRAMMAR_STYPE *value, Span *place, Parser *parser) {
    (void)value;
    const Token *token = &parser->tokens.items[parser->next++];
    *place = token->span;
    return token->kind;
}

/* Mistakes go to yyreport_syntax_error, so this is called only when the stack is full. */
static void grammar_error(const Span *place, Parser *parser, const char *message) {
    (void)message;
    parser_report_height(parser, *place);
}

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
    yysymbol_kind_t symbols[YYNTOKENS];
    bool expected[YYNTOKENS] = {0};
    const int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    for (int i = 0; i < count; i++)
        expected[symbols[i]] = true;
    explain_mistake(parser, expected);
    return 0;
}

const char *token_text(TokenKind kind) {
    return kind == TOKEN_OPEN_INDEX ? "[" : yysymbol_name((yysymbol_kind_t)kind);
}

/* The tokens of a file, and the characters that people type in place of them. */
%option reentrant prefix="scanner_" extra-type="Scan *"
%option noyywrap nounput noinput nodefault never-interactive 8bit warn
%option noyyalloc noyyrealloc noyyfree

%{
#include "compiler/syntax/scan.h"

#define YY_USER_ACTION if (!scan_advance(yyextra, (uint32_t)yyleng)) return 0;
%}

TAIL       [\x80-\xBF]
WIDE2      [\xC2-\xDF]{TAIL}
WIDE3      \xE0[\xA0-\xBF]{TAIL}|[\xE1-\xEC\xEE\xEF]{TAIL}{TAIL}|\xED[\x80-\x9F]{TAIL}
WIDE4      \xF0[\x90-\xBF]{TAIL}{TAIL}|[\xF1-\xF3]{TAIL}{3}|\xF4[\x80-\x8F]{TAIL}{TAIL}

/* Outside ASCII, a letter is whatever lies outside the blocks of punctuation, symbols and pictures. */
LETTER2    \xC2[\xAA\xB5\xBA]|\xC3[\x80-\x96\x98-\xB6\xB8-\xBF]|[\xC4-\xDF]{TAIL}
LETTER3    \xE0[\xA0-\xBF]{TAIL}|[\xE1\xE4-\xEC]{TAIL}{TAIL}|\xE3[\x81-\xBF]{TAIL}|\xED[\x80-\x9F]{TAIL}
LETTER4    \xF0[\x90-\x9E\xA0-\xBF]{TAIL}{TAIL}
LETTER     [A-Za-z_]|{LETTER2}|{LETTER3}|{LETTER4}

MARK       \xEF\xBB\xBF
ODD_SPACE  \xC2\xA0|\xE2\x80[\x80-\x8D\xAF]|\xE2\x81[\x9F\xA0]|\xE3\x80\x80
CURLY      \xE2\x80[\x98-\x9F]
/* Any byte of a line but a straight double quote, or the start of a curly one. */
UNQUOTED   [^"\r\n\xE2]|\xE2[^\x80\r\n]|\xE2\x80[^\x98-\x9F\r\n]
IN_STRING  [^"\\\r\n]|\\[^\r\n]

OPERATOR   [-+*/%&|<>=.,:;()\[\]{}]|[-+|&=!<>]=|"->"|".."
FOREIGN    "&&"|"||"|"!"|"~"|"<>"|"=<"|"=>"|"==="|"!=="|"~="|":="|"..."

%%

[ \t\f]+|{MARK}                      { scan_space(yyextra); }
\r\n|\r|\n                           { scan_line_end(yyextra); }
#[^\r\n]*                            { scan_comment(yyextra); }
{LETTER}({LETTER}|[0-9])*            { scan_word(yyextra); }
[0-9]+                               { scan_number(yyextra); }
\"{IN_STRING}*\"                     { scan_string(yyextra); }
{OPERATOR}                           { scan_operator(yyextra); }

[0-9]+"."[0-9]+                      { scan_fraction(yyextra); }
[0-9]+{LETTER}({LETTER}|[0-9])*      { scan_numbered_word(yyextra); }
(\"|{CURLY}){UNQUOTED}*{CURLY}       { scan_misquoted(yyextra); }
{CURLY}{UNQUOTED}*\"                 { scan_misquoted(yyextra); }
'[^'"\r\n]*'                         { scan_misquoted(yyextra); }
\"{IN_STRING}*                       { scan_unclosed_string(yyextra); }
"//"[^\r\n]*                         { scan_foreign_comment(yyextra); }
"/*"([^*]|"*"+[^*/])*("*"+"/")?      { scan_foreign_comment(yyextra); }
{ODD_SPACE}(" "*{ODD_SPACE})*        { scan_odd_space(yyextra); }
{FOREIGN}|{WIDE2}|{WIDE3}|{WIDE4}|.  { scan_stray(yyextra); }

%%

/* The scanner's memory is the arena's, so that none is lost if the arena gives up. */
void *yyalloc(yy_size_t size, yyscan_t scanner) {
    return arena_allocate(yyget_extra(scanner)->diagnostics->arena, size, 1);
}

/* Only a scanner with several buffers, or one that reads a stream, ever grows an allocation. */
void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner) {
    (void)memory, (void)size, (void)scanner;
    return NULL;
}

void yyfree(void *memory, yyscan_t scanner) {
    (void)memory, (void)scanner;
}

void scan_run(Scan *scan) {
    yyscan_t scanner = NULL;
    yylex_init_extra(scan, &scanner);
    yy_scan_bytes(scan->match.source->text, (int)scan->match.source->length, scanner);
    yylex(scanner);
}

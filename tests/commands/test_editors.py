"""The editors' files name the words that the compiler knows, and no others."""

import json
import re
import shutil
import subprocess
import unittest

from harness import ROOT, CommandTest


def found(pattern, path):
    return re.findall(pattern, (ROOT / path).read_text(), re.MULTILINE)


TOKENS = "".join(found(r"^%token .*", "grammar/parser.y"))
KEYWORDS = set(re.findall(r'"([a-z]+)"', TOKENS))
DECLARATION_WORDS = set(re.findall(r'"([a-z]+)"', TOKENS[TOKENS.index(" LET "): TOKENS.index(" MOVES ")]))
BUILTINS = set(found(r'^    \{"(\w+)",', "compiler/check/builtin.c")) | {"my", "their"}
CHECKER_STRINGS = {word for path in ROOT.glob("compiler/check/*.c") for word in found(r'"([a-z_]+)"', path)}


class Words(CommandTest):
    def check(self, words):
        self.assertEqual((KEYWORDS | BUILTINS) - words, set(), "these are missing")
        self.assertEqual(words - KEYWORDS - BUILTINS - CHECKER_STRINGS, set(), "these are no words of the language")

    def test_vim(self):
        lists = found(r"^(?:syntax keyword \w+ |call s:\w+\('\w+', ')([\w ]+)", "editors/vim/syntax/abg.vim")
        self.check(set(" ".join(lists).split()))

    def test_textmate(self):
        grammar = json.loads((ROOT / "editors/vscode/syntaxes/abg.tmLanguage.json").read_text())
        lists = re.findall(r"\(([\w|]+)\)", " ".join(pattern.get("match", "") for pattern in grammar["patterns"]))
        self.check(set("|".join(lists).split("|")))

    def test_the_language_server(self):
        table = "compiler/driver/lsp/words.def"
        described = set(found(r'^BUILTIN\("(\w+)"', table))
        self.assertEqual(BUILTINS - described, set())
        self.assertEqual(set(found(r'^\w+\((?:\w+, )?"(\w+)"', table)) - KEYWORDS - CHECKER_STRINGS, set())
        self.assertEqual(set(found(r'^OPENER\(EOF, "(\w+)"', table)), DECLARATION_WORDS - {"abg"})

    @unittest.skipUnless(shutil.which("vim"), "the package vim is not installed")
    def test_colours_in_vim(self):
        lines = {
            'neutral piece step "\\"#" value 12 # if':
                "Declaration Declaration - String Keyword Number Comment Comment",
            "move go(p in at(u)) { plan = true; put my.émoves on p }":
                "Declaration - WordOperator Builtin - - Operator Boolean Statement Builtin Keyword - -",
            "    moves forward -> empty": "Clause - Operator Builtin",
        }
        game = self.write("g.abg", "\n".join(lines))
        script = self.write("groups.vim", r"""
            set encoding=utf-8
            syntax on
            edit g.abg
            function Groups(number)
              let l:starts = filter(range(1, col([a:number, '$']) - 1), {_, column ->
                  \ getline(a:number)[column - 1] != ' ' && (column == 1 || getline(a:number)[column - 2] == ' ')})
              return join(map(l:starts, {_, column -> synIDattr(synID(a:number, column, 1), 'name')[3:] ?? '-'}))
            endfunction
            call writefile(map(range(1, line('$')), {_, number -> Groups(number)}), 'groups')
            quit
        """)
        call = ["vim", "-Nes", "-u", "NONE", "-i", "NONE", "--cmd", f"let &rtp .= ',{ROOT}/editors/vim'", "-S", script]
        subprocess.run(call, cwd=game.parent, stdin=subprocess.DEVNULL, check=True, timeout=60)
        self.assertEqual((self.folder / "groups").read_text().splitlines(), list(lines.values()))

"""The verbs that read source: check, fmt and test."""

import re
import stat

from harness import ROOT, CommandTest, abg

EXAMPLES = sorted((ROOT / "examples").rglob("*.abg"))
LIBRARIES = sorted((ROOT / "stdlib").glob("*.abg"))

GAME = """\
# Drei gewinnt, für zwei
game "Three in a row"
param size in 3..4 = 3
board lattice(size, size)
sides white, black
piece stone
move drop(p in empty) {
    put my.stone on p
}
target win when count(my.stone & plane(2, 1)) == 3
target draw when stuck
"""

NIM = """\
game "Take"
sides first, second
var heap: 0..5 = 5
move take(n in 1..2) { require n <= heap; heap -= n }
move all_of_it { require heap == 3; written "sweep"; heap = 0 }
target loss when stuck
"""


class Check(CommandTest):
    def test_a_sound_game(self):
        path = self.write("game.abg", GAME)
        self.assertEqual(self.output("check", path), "no errors\n")
        self.assertEqual(self.answer("check", path)["diagnostics"], [])

    def test_an_error_as_data(self):
        path = self.write("game.abg", GAME.replace("== 3", "= 3"))
        (error,) = self.answer("check", path, status=1)["diagnostics"]
        place = {"file": str(path), "line": 10, "column": 47, "end_line": 10, "end_column": 48}
        self.assertEqual({key: error[key] for key in place}, place)
        self.assertEqual((error["code"], error["severity"]), ("E0124", "error"))
        self.assertEqual(error["fix"], {"text": "==", **place})
        self.assertEqual(self.answer("moves", path, status=1)["diagnostics"], [error])

    def test_a_warning_is_shown_and_is_no_failure(self):
        path = self.write("game.abg", GAME + "const spare = 1\n")
        done = abg("check", path)
        self.assertEqual((done.returncode, done.stdout), (0, "no errors, 1 warning\n"))
        self.assertRegex(done.stderr, r"^warning\[W09\d\d\]: .*`spare`")
        self.assertEqual(abg("moves", path).stderr, "")

    def test_both_sides_starting_on_the_same_points_is_warned_of(self):
        head = 'game "G"\nimport grid\nboard square(3)\nsides a, b\npiece man { moves adjacent }\n'
        for start, codes in [("put my.man on rank(1)", ["W0954"]), ("put my.man on my_rank(1)", []),
                             ("put my.man on my_ranks(1..2)", ["W0954"]),
                             ("put my.man on by_side(a1, b1); put my.man on by_side(c1, a1)", ["W0954"]),
                             ("put a.man on a1", []), ("put my.man on first(empty)", []),
                             ("if me == a { put my.man on a1 }", []), ("let s = last_rank; put my.man on s", [])]:
            with self.subTest(start):
                path = self.write("game.abg", head + "target loss when stuck\nstart { " + start + " }\n")
                self.assertEqual([each["code"] for each in self.answer("check", path)["diagnostics"]], codes)

    def test_what_is_not_source(self):
        for contents, cause in [(GAME.encode("utf-16"), "UTF-16"), (b"\x7fELF\x02\x00\x00", "not a text file")]:
            with self.subTest(cause):
                (error,) = self.answer("check", self.write("game.abg", contents), status=1)["diagnostics"]
                self.assertIn(cause, error["message"])
        self.assertIn("absent.abg", self.refusal("check", self.folder / "absent.abg"))

    def test_files_as_people_save_them(self):
        expected = self.output("ir", self.write("game.abg", GAME))
        forms = {
            "CRLF": GAME.replace("\n", "\r\n").encode(),
            "CR": GAME.replace("\n", "\r").encode(),
            "byte-order mark": GAME.encode("utf-8-sig"),
            "tabs": GAME.replace("    ", "\t").encode(),
            "no final newline": GAME.rstrip().encode(),
            "trailing spaces": GAME.replace("\n", " \t\n").encode(),
            "Latin-1 in a comment": GAME.encode("latin-1"),
        }
        for name, contents in forms.items():
            with self.subTest(name):
                self.assertEqual(self.output("ir", self.write("game.abg", contents)), expected)


UNTIDY = """\


  game    "G"
const table=[ 1,20 ,
             30, 4 ]
const  long = a|
  b
fn f( a,b )=- a*( b-1 )+{ p in a :g (p) [ 1 ] }   # why
var v :[side] [2] (-1) .. 1



piece p{
\tmoves    forward
\tcaptures -x do{let y=my . p}
        # last
  }
move m(p in empty)
  {
if p{put a on(b)}
else{
remove p;then n( )
}
}
test "t"{expect(a)}"""

TIDY = """\
game "G"
const table = [1, 20,
    30, 4]
const long = a |
    b
fn f(a, b) = -a * (b - 1) + {p in a: g(p)[1]}     # why
var v: [side][2] (-1)..1


piece p {
    moves    forward
    captures -x do { let y = my.p }
    # last
}
move m(p in empty)
{
    if p { put a on (b) }
    else {
        remove p; then n()
    }
}
test "t" { expect (a) }
"""

LINED_UP = """\
const weights = [[ 1, -2],
                 [10,  3]]
let safe = first_condition  # one
       and second           # two
                            # and more
piece king   "K" value 200
piece knight "N" value   3
"""


class Format(CommandTest):
    def test_spacing_and_indentation_are_mended(self):
        path = self.write("game.abg", UNTIDY)
        self.assertEqual(self.output("fmt", path), TIDY)
        self.assertEqual(path.read_text(), UNTIDY)

    def test_no_file_needs_its_indentation(self):
        flat = [self.write(path.name, re.sub(r"(?m)^ +", "", path.read_text())) for path in EXAMPLES + LIBRARIES]
        self.assertEqual(self.answer("fmt", *flat, "--write")["diagnostics"], [])

    def test_columns_that_line_up_are_kept(self):
        self.assertEqual(self.output("fmt", self.write("game.abg", LINED_UP)), LINED_UP)

    def test_check_and_write(self):
        path, tidy = self.write("game.abg", UNTIDY), self.write("tidy.abg", TIDY)
        self.assertEqual(self.answer("fmt", tidy, path, "--check", status=1)["changed"], [str(path)])
        self.assertEqual(path.read_text(), UNTIDY)
        self.refusal("fmt", path, "--check", "--write", status=2)
        self.assertEqual(self.output("fmt", path, "--write"), "")
        self.assertEqual(path.read_text(), TIDY)
        self.assertEqual(self.output("fmt", path, "--check"), "")

    def test_writing_keeps_line_ends_permissions_and_links(self):
        path = self.write("game.abg", UNTIDY.replace("\n", "\r\n").encode("utf-8-sig"))
        path.chmod(0o600)
        link = self.folder / "link.abg"
        link.symlink_to(path)
        self.output("fmt", link, "--write")
        self.assertEqual(path.read_bytes(), TIDY.replace("\n", "\r\n").encode("utf-8-sig"))
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o600)
        self.assertTrue(link.is_symlink())

    def test_a_file_with_a_mistake_is_left_alone(self):
        path = self.write("game.abg", UNTIDY + "}")
        self.assertIn("closes nothing", self.refusal("fmt", path, "--write"))
        self.assertEqual(path.read_text(), UNTIDY + "}")

    def test_bundled_files_are_laid_out(self):
        self.output("fmt", "--check", *EXAMPLES, *LIBRARIES)

    def test_bundled_files_come_back_from_disorder(self):
        """Since the text comes back whole, so do the comments and the program."""
        for original in EXAMPLES + LIBRARIES:
            with self.subTest(original.name):
                text = original.read_text("utf-8")
                shifted = "".join(f"   {line} \n" for line in text.splitlines())
                self.assertEqual(self.output("fmt", self.write("shifted.abg", shifted)), text)


class Tests(CommandTest):
    def failure(self, clauses, game=GAME):
        """Returns the message and the marked source of a test that must fail."""
        text = game + 'test "t" { ' + clauses + " }\n"
        answer = self.answer("test", self.write("game.abg", text), status=1)
        self.assertEqual((answer["passed"], answer["failed"]), (0, 1))
        (error,) = answer["diagnostics"]
        start, end = error["column"] - 1, error["end_column"] - 1
        return error["message"], text.splitlines()[error["line"] - 1][start:end]

    def test_clauses_that_hold(self):
        tests = """
            test "counts" { perft 9, 72; legal "a1", "c3"; outcome none; expect me == white }
            test "a win" { play "a1 a2 b1 b2"; illegal "a1"; play "c1"; outcome white; moves; expect c1 in their.stone }
            test "a larger board" { with size = 4; perft 16; expect count(empty) == 16 }
            test "a position" {
                position "white: stone a1 b2 c2 b3; black: stone b1 a2 c3; turn black"
                moves "a3", "c1"
                play "c1 a3"
                outcome draw
            }
        """
        path = self.write("game.abg", GAME + tests)
        self.assertTrue(self.output("test", path).endswith("ok      a position\n4 passed, 0 failed\n"))

    def test_each_clause_can_fail_and_says_what_was_found(self):
        for clauses, found, place in [
            ("perft 9, 73", "is 72, not 73", "73"),
            ('play "a1 a1"', "`a1` is illegal", '"a1 a1"'),
            ('play "a1"; legal "b1", "a1"', "`a1` is illegal", '"a1"'),
            ('illegal "b2"', "`b2` is legal", '"b2"'),
            ('moves "a1", "a2", "a3", "b1", "b2", "b3", "c1", "c3"', "lacks 1 legal move: c2", "moves"),
            ('moves "a1", "a1"', "listed twice", '"a1"'),
            ("outcome white", "`none`", "white"),
            ("expect true; expect me == black", "turn white", "me == black"),
            ('position "white: stone z9"', "z9", '"white: stone z9"'),
            ("with size = 9", "size", "with size = 9"),
        ]:
            with self.subTest(clauses):
                message, marked = self.failure(clauses)
                self.assertIn(found, message)
                self.assertTrue(marked.startswith(place), marked)

    def test_a_slip_of_the_pen_is_not_an_illegal_move(self):
        for game, move in [(GAME, "d4"), (GAME, "drop(z1)"), (NIM, "tkae(1)"), (NIM, "take(1,1)"), (NIM, "swep")]:
            with self.subTest(move):
                self.assertIn("could never be a move", self.failure(f'illegal "{move}"', game)[0])
        self.output("test", self.write("nim.abg", NIM + 'test "t" { illegal "take(3)", "sweep" }'))

    def test_a_failure_does_not_stop_or_disturb_later_tests(self):
        tests = 'test "a" { perft 1; expect false }\ntest "b" { expect true }\n'
        answer = self.answer("test", self.write("game.abg", GAME + tests), status=1)
        self.assertEqual([(test["name"], test["passed"]) for test in answer["tests"]], [("a", False), ("b", True)])

    def test_a_game_without_tests_says_so(self):
        self.assertEqual(self.output("test", self.write("game.abg", GAME)), "the game has no `test` blocks\n")


class Bundled(CommandTest):
    def test_every_example_has_no_warnings(self):
        for path in EXAMPLES:
            with self.subTest(path.name):
                self.assertEqual(self.answer("check", path)["diagnostics"], [])


class BundledTests(CommandTest):
    def test_every_example_passes_its_tests(self):
        for path in EXAMPLES:
            with self.subTest(path.name):
                self.assertGreater(self.answer("test", path)["passed"], 0)

    def test_every_game_in_the_manual_compiles_and_passes_its_tests(self):
        pages = [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]
        fenced = re.compile(r"(?ms)^```abg\n(.*?)^```")
        blocks = [(page, block) for page in pages for block in fenced.findall(page.read_text("utf-8"))]
        self.assertTrue(blocks)
        game = ""
        for page, block in blocks:
            # A block that declares no game adds to the one before it.
            game = block if re.search(r'(?m)^game "', block) else game + block
            with self.subTest(f"{page.name}: {block.splitlines()[0]}"):
                self.output("test", self.write("block.abg", game))

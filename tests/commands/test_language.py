"""The language, as SPEC.md defines it. The games in tests/data/language carry their own expectations."""

from harness import ROOT, CommandTest, abg

FOLDER = ROOT / "tests" / "data" / "language"
COUNTERS = 'game "Counters"\nsides one, two\nmove wait { }\ntarget draw when stuck\n'
STONES = COUNTERS + "board lattice(3, 3)\n"


class LanguageTest(CommandTest):
    def passes(self, path, *options):
        answer = self.answer("test", path, *options)
        self.assertGreater(answer["passed"], 0)
        self.assertEqual(answer["failed"], 0)

    def holds(self, declarations, condition, *options):
        self.passes(self.write("game.abg", f'{declarations}\ntest "it" {{ expect {condition} }}\n'), *options)

    def diagnostics(self, source, status=1):
        return self.answer("check", self.write("game.abg", source), status=status)["diagnostics"]

    def refused(self, source, *words):
        message = self.refusal("check", self.write("game.abg", source))
        for word in words:
            self.assertIn(word, message)
        return message


class Constructs(LanguageTest):
    def test_each_game_passes_with_and_without_optimisation(self):
        paths = sorted(FOLDER.glob("*.abg"))
        self.assertGreaterEqual(len(paths), 25)
        for path in paths:
            for options in ([], ["--unoptimised"]):
                with self.subTest(path.name, options=options):
                    self.passes(path, *options)

    def test_values_from_the_state_behave_as_constants_do(self):
        for name, *settings in (
            ["numbers.abg"],
            ["sets.abg"],
            ["sets.abg", "-D", "width=13"],
            ["sets.abg", "-D", "width=70"],
        ):
            for options in ([], ["--unoptimised"]):
                with self.subTest(name, settings=settings, options=options):
                    self.passes(FOLDER / name, "-D", "live=true", *settings, *options)

    def test_a_draw_after_so_many_turns_needs_no_condition(self):
        test = 'test "it" { play "wait wait"; outcome none; play "wait"; outcome draw }'
        self.passes(self.write("game.abg", f"{COUNTERS}draw after 3 turns\n{test}"))

    def test_pieces_are_sought_in_a_list_as_their_set_is(self):
        game = STONES + "piece man\nneutral piece wall\nstart { put one.man on a1; put two.man on b1; put wall on c1 }"
        self.holds(game, "one.man not in [{a1, b1}] and one.man in [{b1}, {a1}] and wall not in [points]")
        self.holds(game, "{a1, b1} not in [one.man, two.man] and {b1} in [one.man, two.man] and {c1} in [wall]")
        self.holds(game, "a1 in [{a1, b1}] and one.man in [a1, b1] and wall in [wall] and one.man not in []")

    def test_an_expectation_about_a_point_off_the_board_fails(self):
        source = COUNTERS + 'param size = 3\nboard lattice(size, size)\ntest "it" { with size = 2; expect not c3 }'
        self.assertEqual(self.answer("test", self.write("game.abg", source), status=1)["failed"], 1)


class Faults(LanguageTest):
    def fault(self, declarations, effect):
        path = self.write("game.abg", f"{STONES}{declarations}\nmove go {{\n{effect}\n}}\n")
        message = self.refusal("perft", path, "--depth", 4)
        self.assertIn(effect, message)
        self.assertIn("go", message)

    def test_a_value_that_leaves_its_range_stops_play(self):
        self.fault("var n: 0..1", "n += 1")

    def test_an_index_that_leaves_its_range_stops_play(self):
        self.fault("var n: 0..9\nvar row: [2] bool", "n += 1; row[2 * n] = true")

    def test_a_divisor_that_is_not_positive_stops_play(self):
        self.fault("var n: 0..9 = 2\nvar m: 0..9", "n -= 1; m = 2 / n")

    def test_running_out_of_units_stops_play(self):
        self.fault("piece ship units 1", "put my.ship on first(empty) | first(empty - first(empty))")


class Settings(LanguageTest):
    GAME = FOLDER / "names.abg"

    def wrong(self, setting):
        return self.refusal("check", self.GAME, "-D", setting, status=2)

    def test_an_unknown_param_is_answered_with_those_there_are(self):
        self.assertIn("sky, switch, shift_by, word", self.wrong("skye=wet"))
        self.assertIn("no params", self.refusal("check", self.write("game.abg", COUNTERS), "-D", "n=1", status=2))

    def test_a_wrong_value_is_answered_with_those_there_are(self):
        self.assertIn("dry, wet", self.wrong("sky=damp"))
        self.assertIn("false, true", self.wrong("switch=1"))
        self.assertIn("-3..3", self.wrong("shift_by=4"))
        for text in ("two", "1.5", "-", " 1"):
            self.assertIn("whole number", self.wrong(f"shift_by={text}"))
        self.assertIn("too large", self.wrong("shift_by=99999999999999999999"))

    def test_the_last_setting_counts_and_other_params_follow_it(self):
        self.holds(COUNTERS + "param a = 1\nparam b = a + 1", "b == 6", "-D", "a=3", "-D", "a=5")


class Files(LanguageTest):
    def test_a_neighbour_comes_before_the_standard_library(self):
        self.write("grid.abg", "const north = 7\n")
        self.holds(COUNTERS + "import grid", "north == 7")

    def test_a_game_may_have_the_name_of_a_library_that_it_imports(self):
        source = STONES + 'import grid\ntest "it" { expect north(a1) == a2 }\n'
        self.passes(self.write("grid.abg", source))
        self.passes(self.write("neighbour.abg", source))

    def test_a_variant_may_have_the_name_of_the_example_that_it_extends(self):
        self.passes(self.write("chess.abg", 'game "Mine" extends chess\ntest "it" { perft 20, 400 }\n'))

    def test_bundled_files_do_not_see_the_users(self):
        self.write("grid.abg", "const north = 7\n")
        self.assertEqual(abg("check", "chess", cwd=self.folder).returncode, 0)

    def test_a_name_of_two_libraries_is_an_error_only_when_used(self):
        self.write("red.abg", "const same = 1\nconst only_red = 3\n")
        self.write("blue.abg", "const same = 2\n")
        self.holds(COUNTERS + "import red, blue", "only_red == 3")
        self.refused(COUNTERS + "import red, blue\nforbid same == 1", "E0203", "red.abg", "blue.abg")

    def test_the_points_of_a_graph_hide_imported_and_built_in_names(self):
        game = COUNTERS + "import grid\nboard graph(north, first, victim)"
        self.holds(game, "first(points) == north and points - north == {first, victim}")

    def test_a_library_reached_by_two_paths_is_one_library(self):
        self.write("red.abg", "enum colour { red, blue }\n")
        self.holds(COUNTERS + 'import red, "./red.abg"', "red != blue")

    def test_a_library_does_not_see_the_game(self):
        self.write("red.abg", "fn peek() = secret\n")
        self.refused(COUNTERS + "import red\nconst secret = 1\nforbid peek() == 1", "does not see the game's names")

    def test_a_library_holds_no_rules(self):
        self.write("red.abg", "move pass { }\n")
        self.refused(COUNTERS + "import red", "E0209")

    def test_a_circle_of_imports_is_shown(self):
        self.write("red.abg", "import blue\n")
        self.write("blue.abg", "import red\n")
        self.assertRegex(self.refused(COUNTERS + "import red"), r"red.abg needs \S*blue.abg needs \S*red.abg")

    def test_a_syntax_error_in_a_library_has_no_consequences(self):
        self.write("red.abg", "const a = (1 +\n")
        self.assertEqual(len(self.diagnostics(COUNTERS + "import red\nforbid a == 1")), 1)

    def test_a_missing_game_gets_a_suggestion(self):
        self.assertIn("`chess`", self.refusal("check", "chss"))
        path = self.write("mine.abg", COUNTERS)
        self.assertIn(f"did you mean {path}", self.refusal("check", path.with_suffix("")))


class Reports(LanguageTest):
    def test_independent_errors_come_in_one_run(self):
        source = STONES + "forbid missing_one\nforbid 3\nfn _unused(x) = x + missing_two\n"
        self.assertEqual(len(self.diagnostics(source)), 3)

    def test_a_failed_definition_causes_no_more_errors(self):
        source = STONES + "const a = missing\nlet b = a | a1\nforbid b > 3 and a(b)\nvar c: 0..a = a\n"
        self.assertEqual(len(self.diagnostics(source)), 1)

    def test_a_failed_board_causes_no_more_errors(self):
        self.assertEqual(len(self.diagnostics(COUNTERS + "board lattice(missing, 3)\nforbid point(1, 1) == b2")), 1)

    def test_unused_names_are_warned_of(self):
        source = COUNTERS + "const a = 1\nconst _b = 2\nvar c: bool\nstep d { let e = 1; c = true }\n"
        messages = sorted(each["message"] for each in self.diagnostics(source, status=0))
        self.assertEqual([each for each in messages if "never used" in each], [f"`{x}` is never used" for x in "ade"])

    def test_names_that_could_not_be_read_back_are_refused(self):
        for source in (STONES + "piece nothing", STONES + "piece pieces", STONES + "var my: [kind] bool",
                       COUNTERS.replace("two", "draw"), COUNTERS.replace("one", "me")):
            with self.subTest(source):
                self.refused(source, "E0217")
        self.refused(COUNTERS + 'board graph(a, "b c")', "not a name for a point")
        self.refused(COUNTERS + "var quiet_turns: 0..9\ndraw after 9 turns", "E0407")
        self.refused(STONES + "piece stone\nmove go { then turn(1) }\nstep turn(moved: 0..1) {}\nforbid moved == stone",
                     "E0407", "`turn.moved`")

    def test_a_let_cannot_keep_units_that_effects_may_withdraw(self):
        fleet = STONES + "piece ship units 2\nmove sink { let ships = units(my.ship); for u in ships { remove u } }"
        self.refused(fleet, "cannot keep a domain of units")

    def test_a_move_is_written_without_spaces(self):
        for text in '"go on"', "phrase":
            with self.subTest(text):
                self.refused(COUNTERS + f'param phrase = "go on"\nmove go {{ written {text} }}', "E0408")

    def test_letters_that_clash_by_default_are_warned_of(self):
        for pieces, count in [("piece king\npiece knight", 1), ('piece king\npiece knight "N"', 0),
                              ('piece king\npiece rook "K"', 1), ('piece rook "O/k"\npiece king', 1)]:
            with self.subTest(pieces):
                self.assertEqual([each["code"] for each in self.diagnostics(STONES + pieces, 0)].count("W0902"), count)
        self.refused(STONES + 'piece king "A/B/C"', "E0214")

    def test_a_dropped_goal_leaves_the_goal_tree(self):
        self.write("base.abg", COUNTERS + "goal rest { achieved when true }\ngoal rest serves win\n")
        for word in ("goal", "rest"):
            self.assertEqual(self.diagnostics(f'game "Variant" extends base\nwithout {word}\n', status=0), [])

    def test_a_dropped_evaluation_for_models_is_gone(self):
        self.write("base.abg", COUNTERS + "const a = 1\nevaluate a for models\n")
        self.assertEqual(self.diagnostics('game "Variant" extends base\nwithout evaluate, a\n', status=0), [])

    def test_inherited_names_are_not(self):
        self.write("base.abg", COUNTERS + "const a = 1\n")
        self.assertEqual(self.diagnostics('game "Variant" extends base\n', status=0), [])


class Limits(LanguageTest):
    def at_most(self, most, source, words):
        self.output("check", self.write("game.abg", source(most)))
        self.refused(source(most + 1), words)

    def test_size_of_a_file(self):
        self.at_most(4 << 20, lambda size: (COUNTERS + "#").ljust(size, "x"), "limit")

    def test_nesting_of_calls(self):
        def chain(depth):
            return COUNTERS + "".join(f"fn f{i}(x) = f{i + 1}(x)\n" for i in range(1, depth)) + f"fn f{depth}(x) = x\n"

        self.at_most(200, lambda depth: chain(depth) + "forbid f1(false)", "200")
        self.refused(chain(201) + "forbid f100(false)\nforbid f1(false)", "200")

    def test_kinds(self):
        self.at_most(120, lambda count: STONES + "".join(f"piece kind{i}\n" for i in range(count)), "120")

    def test_units(self):
        self.at_most(10000, lambda count: f"{STONES}piece ship units {count}", "units")

    def test_rules(self):
        self.at_most(1024, lambda count: COUNTERS + "".join(f"move m{i} {{ }}\n" for i in range(1, count)), "rules")

    def test_members_of_a_list(self):
        self.at_most(65536, lambda count: f"{COUNTERS}forbid count([{'0,' * (count - 1)}0]) == 0", "members")
        self.at_most(65536, lambda count: f"{COUNTERS}forbid count([i in 1..{count}: i]) == 0", "members")

    def test_indexes_of_an_array(self):
        self.at_most(3, lambda rank: f"{COUNTERS}var table: {'[2]' * rank} bool", "indexes")

    def test_dimensions(self):
        self.at_most(4, lambda count: f"{COUNTERS}board lattice({', '.join('2' * count)})", "one to four")

    def test_size_of_a_repeated_map(self):
        for width in -1, 2**32:
            self.refused(f'{COUNTERS}board terrain(["."], {width}, 1)', "a board's size must be in 0..")

    def test_range_of_a_variable(self):
        self.at_most(2**31 - 1, lambda most: f"{COUNTERS}var n: 0..{most}", "range")

    def test_constants_that_would_wrap_round(self):
        self.at_most(1, lambda times: f"{COUNTERS}forbid {2**62} * {times**2} == 0", "2^62")
        self.refused(f"{COUNTERS}forbid sum(i in 1..4: {2**62}) == 0", "2^62")

    def test_many_sets_on_a_large_board(self):
        effects = "a = a - b; b = b - a\n" * 1200
        source = f"{COUNTERS}board lattice(1000, 1000)\nvar a: set\nvar b: set\nmove go {{ {effects} }}\n"
        path = self.write("game.abg", source + 'test "it" { perft 2 }')
        self.passes(path)
        self.assertIn("too large to run", abg("test", path, "--unoptimised").stderr)

    def test_a_repetition_switch_that_is_not_worked_out_before_play(self):
        switch = "fn applies() { var b = true; for i in 1..100 { b = false }; return b }\n"
        for ending in "draw", "loss":
            self.refused(f"{COUNTERS}{switch}repetition {ending} at 2 when applies()", "must be constant")

    def test_bits_of_a_move(self):
        self.at_most(22, lambda bits: f"{COUNTERS}move m(a in 1..{2**30}, b in 1..{2**bits}) {{ }}", "52")

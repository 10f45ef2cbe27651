"""`obtain` and `avoid`. The worked examples' answers come from exhaustive programs outside this project."""

import collections
import itertools
import os
import pty
import random
import subprocess

from harness import ABG, CommandTest, abg

GO_COLUMNS = "abcdefghjklmnopqrst"


def diagram(rows, turn="black", piece="stone", sides=("black", "white"), columns="abcdefghijklmno"):
    """Returns the position text of rows from the top, in which X is the first side's and other letters the second's."""
    rows = rows.split()
    cells = [(f"{columns[x]}{len(rows) - y}", cell) for y, row in enumerate(rows) for x, cell in enumerate(row)]
    groups = [[point for point, cell in cells if cell == "X"], [point for point, cell in cells if cell not in "X."]]
    return (
        "".join(f"{side}: {piece} {', '.join(points)}; " for side, points in zip(sides, groups) if points)
        + f"turn {turn}"
    )


def go(rows, turn="black", *more):
    lines = rows.split()
    return [
        "go",
        "-D",
        f"width={len(lines[0])}",
        "-D",
        f"height={len(lines)}",
        "--position",
        diagram(rows, turn, columns=GO_COLUMNS),
        *more,
    ]


def gomoku(rows):
    return ["gomoku", "-D", f"size={len(rows.split())}", "--position", diagram(rows)]


def noughts(rows, turn):
    return diagram(rows, turn, "mark", ("x", "o"))


def names(moves):
    return " ".join(sorted(move.lower() for move in moves))


FOUR_THREE = "O.....O ....... ....X.. ....X.. OXXX... ....... O.....O"
LADDER = "....... ..X.... .Xa.... .X..... ....... ....... ......."
NET = "....... .XXX... .Xa..O. .X..... ....O.. ..O.... ......."
LOOSE = "...... .XXX.. Xaa... X...O. ......"
EITHER = "....... .O...O. ..X.X.. .Xa.bX. ....... .O.O.O. ......."
KO = "XXX.. OOX.. .OX.. OOX.. O.OX."  # White has one eye, and a second if it wins the ko at b1


class WorkedExamples(CommandTest):
    def check(self, game, goal, order, moves, plies=None):
        for zones in ("auto", "off") if order < 2 else ("auto",):
            answer = self.answer("obtain", *game, "--goal", goal, "--all", "--zones", zones, "--nodes", 10**7)
            self.assertEqual((answer["result"], answer["order"], names(answer["moves"])), ("obtained", order, moves))
            self.assertTrue(answer["proved"] and answer["exact"] and answer["complete"], answer)
            if plies:
                self.assertEqual((answer["plies"], len(answer["line"])), (plies, plies))

    def test_three_in_a_row(self):
        self.check(["tic_tac_toe", "--position", noughts("XO. ... ...", "x")], "win", 1, "a1 a2 b2", 5)

    def test_a_four_and_a_three(self):
        self.check(gomoku(FOUR_THREE), "win", 1, "e3", 5)

    def test_two_open_threes(self):
        self.check(gomoku("...... ...X.. ...X.. .XX... ....O. O.O..O"), "win", 2, "d3")

    def test_a_ladder(self):
        self.check(go(LADDER), "capture(c5)", 1, "d5", 15)

    def test_a_ladder_breaker(self):
        broken = go("....... ..X.... .Xa.... .X..... ....... .....O. .......")
        answer = self.answer("obtain", *broken, "--goal", "capture(c5)", "--order", 1)
        self.assertEqual(
            (answer["result"], answer["order"], answer["proved"], answer["exact"]), ("failed", 1, False, True)
        )

    def test_a_net(self):
        self.check(go(NET), "capture(c5)", 2, "d4")

    def test_a_loose_ladder(self):
        self.check(go(LOOSE), "capture(b3)", 2, "d3")

    def test_one_of_two(self):
        self.check(go(EITHER), "capture(c4) or capture(e4)", 1, "d4", 3)
        for goal in ("capture(c4)", "capture(e4)", "capture(c4) and capture(e4)"):
            self.assertEqual(self.answer("obtain", *go(EITHER), "--goal", goal, "--order", 1)["result"], "failed")

    def test_the_survivors_of_a_loose_ladder(self):
        call = ["avoid", *go(LOOSE, "white"), "--goal", "capture(b3)", "--order"]
        self.assertEqual(len(self.answer(*call, 1)["moves"]), 23)
        answer = self.answer(*call, 2)
        self.assertEqual((answer["result"], answer["order"], answer["proved"]), ("survives", 2, False))
        self.assertEqual(names(answer["moves"]), "a4 b1 b2 c1 c2 d1 d2 d3 e1")

    def test_the_most_resistant_defence(self):
        call = ["avoid", *go(LOOSE), "--moves", "d3", "--goal", "capture(b3)"]
        answer = self.answer(*call, "--order", 1)
        self.assertEqual((answer["result"], answer["moves"], len(answer["candidates"])), ("survives", ["C2"], 22))
        answer = self.answer(*call, "--nodes", 10**7)
        self.assertEqual(
            [answer[key] for key in ("result", "order", "resistant", "moves", "proved")], ["lost", 2, "C2", [], True]
        )

    def test_the_only_answer_to_a_corner(self):
        answer = self.answer("avoid", "tic_tac_toe", "--moves", "a3")
        self.assertEqual((answer["result"], answer["moves"]), ("safe", ["b2"]))
        self.assertEqual([(each["order"], each["plies"]) for each in answer["candidates"][1:]], [(1, 5)] * 7)

    def test_a_lost_game_of_noughts(self):
        answer = self.answer("avoid", "tic_tac_toe", "--moves", "a3 b3 b2")
        self.assertEqual((answer["result"], answer["resistant"]), ("lost", "c1"))
        self.assertEqual([(each["order"], each["plies"]) for each in answer["candidates"]], [(1, 3)] + [(0, 1)] * 5)

    def test_every_state_of_tic_tac_toe(self):
        lines = ["012", "345", "678", "036", "147", "258", "048", "246"]
        positions = [
            noughts(f"{cells[:3]} {cells[3:6]} {cells[6:]}", "xo"[cells.count("X") - cells.count("O")])
            for cells in map("".join, itertools.product("XO.", repeat=9))
            if cells.count("X") - cells.count("O") in (0, 1)
            and "." in cells
            and not any({cells[int(i)] for i in line} in ({"X"}, {"O"}) for line in lines)
        ]
        answers = self.answers("obtain", "tic_tac_toe", "--each", self.write("all.txt", "\n".join(positions)))
        split = collections.Counter(
            each["order"] if each["result"] == "obtained" else each["result"] for each in answers
        )
        self.assertEqual(split, {0: 2358, 1: 470, 2: 8, "failed": 1684})
        self.assertTrue(all(each["proved"] for each in answers))


class Soundness(CommandTest):
    def compare(self, game, goal, positions, order, bare_goal=""):
        """The search without zones is of a variant whose goal has no hints either."""
        bare = [self.write("bare.abg", f'game "Bare" extends {game[0]}\n{bare_goal}\n'), *game[1:]]
        path = self.write("positions.txt", "\n".join(positions))
        found = {}
        for zones, rules in (("off", bare), ("auto", game)):
            answers = self.answers(
                "obtain", *rules, "--goal", goal, "--each", path, "--order", order, "--all", "--zones", zones
            )
            found[zones] = [(each["result"], each["order"], names(each["moves"])) for each in answers]
        for position, with_zones, without in zip(positions, found["auto"], found["off"], strict=True):
            self.assertEqual(with_zones, without, position)
        self.assertGreater(len({each[:2] for each in found["off"]}), 2)

    def test_zones_change_nothing_in_go(self):
        chance = random.Random(1)
        positions = []
        for _ in range(25):
            cells = chance.choices("XO.", (3, 2, 4), k=16)
            cells[5], cells[6] = "O", "."
            positions.append(diagram(" ".join("".join(cells[i:i + 4]) for i in range(0, 16, 4))))
        self.compare(
            ["go", "-D", "size=4"],
            "capture(b3)",
            positions,
            2,
            "goal capture(p in points) { achieved when p not in their.stone }",
        )

    def test_zones_change_nothing_in_connecting(self):
        chance = random.Random(3)
        positions = []
        for _ in range(20):
            cells = chance.choices("XO.", (2, 3, 5), k=16)
            cells[4], cells[11], cells[0], cells[15] = "XX.."
            positions.append(diagram(" ".join("".join(cells[i:i + 4]) for i in range(0, 16, 4))))
        bare = "goal connect(a in points, b in points) { achieved when b in chain(a); failed when {a, b} - my.stone }"
        self.compare(
            ["go", "-D", "size=4"],
            "connect(a3, d2)",
            positions,
            2,
            bare + "\nfn chain(p) = flood(p, orthogonal, my.stone)",
        )

    def test_zones_change_nothing_in_games_of_rows_and_of_pieces(self):
        chance = random.Random(2)
        rows = [" ".join("".join(chance.choices("XO.", (2, 2, 5), k=6)) for _ in range(6)) for _ in range(25)]
        self.compare(["gomoku", "-D", "size=6"], "win", [diagram(each) for each in rows], 2, "without win")
        rows = [
            " ".join("".join(chance.choices(cells, k=5)) for cells in ("O..", "XO....", "XO...", "XO....", "X.."))
            for _ in range(15)
        ]
        self.compare(
            ["breakthrough", "-D", "size=5"],
            "win",
            [diagram(each, "white", "pawn", ("white", "black")) for each in rows],
            2,
        )

    def test_a_win_by_zugzwang_has_no_order_and_is_never_called_impossible(self):
        call = ["obtain", "nim", "--position", "heap = [0, 1, 2]; turn first"]
        answer = self.answer(*call, "--order", 6)
        self.assertEqual((answer["result"], answer["proved"]), ("failed", False))
        answer = self.answer(*call)
        self.assertEqual(
            [answer[key] for key in ("result", "order", "moves", "proved")], ["obtained", None, ["take(3,1)"], True]
        )

    def test_stalemate_is_no_win_and_check_is_a_threat(self):
        answer = self.answer("obtain", "chess", "--position", "7k/5K2/8/6Q1/8/8/8/8 w - - 0 1", "--all")
        self.assertNotIn("g5-g6", answer["moves"])
        answer = self.answer("obtain", "chess", "--position", "4r2k/6pp/7N/3Q4/8/8/8/6K1 w - - 0 1")
        self.assertEqual((answer["order"], answer["line"]), (1, ["d5-g8", "e8-g8", "h6-f7"]))

    def test_a_result_that_depends_on_a_ko_says_so(self):
        for rule in ("simple", "positional"):
            game = [*go(KO), "-D", f"ko={rule}"]
            answer = self.answer("obtain", *game, "--goal", "capture(b2)", "--order", 2)
            self.assertEqual([answer[key] for key in ("order", "moves", "proved", "ko")], [1, ["B1"], True, True])
            answer = self.answer("avoid", *game, "--moves", "b1", "--goal", "capture(b2)")
            self.assertEqual((answer["result"], answer["ko"]), ("lost", True))
            self.assertFalse(self.answer("obtain", *go(LADDER), *game[-2:], "--goal", "capture(c5)")["ko"])

    def test_a_capture_that_takes_a_ko_says_so(self):
        stones = "black: stone b1; white: stone b2, c1; turn white"
        call = ["obtain", "go", "-D", "size=5", "--goal", "capture(b1)", "--position"]
        self.assertFalse(self.answer(*call, stones)["ko"])
        answer = self.answer(*call, "black: stone a2, b1; white: stone b2, c1; turn white")
        self.assertEqual((answer["moves"], answer["ko"]), (["A1"], True))

    def test_the_history_is_followed_under_superko(self):
        game = [
            "go",
            "-D",
            "size=5",
            "--position",
            "black: stone a2, b2; white: stone b1, c2, d1; turn white",
            "--moves",
            "a1 c1",
        ]
        call = ["obtain", *game, "--goal", "capture(c1)", "--order", 0, "-D"]
        self.assertEqual(self.answer(*call, "ko=simple")["moves"], ["B1"])
        answer = self.answer(*call, "ko=positional")
        self.assertEqual((answer["result"], answer["ko"]), ("failed", True))
        call = ["obtain", *game[:-1], "a1", "--goal", "capture(b1)", "--order", 0, "-D"]
        self.assertEqual([self.answer(*call, rule)["ko"] for rule in ("ko=simple", "ko=positional")], [False, True])

    def test_a_wrong_hint_makes_no_false_proof(self):
        game = self.write(
            "blind.abg", 'game "Blind" extends gomoku\ngoal win { tries row_tries(5, order); matters {} }\n'
        )
        # The open three would win, but that White's three makes an open four first.
        call = [
            "obtain",
            game,
            "-D",
            "size=7",
            "--order",
            2,
            "--position",
            diagram("....... ..XX... ....X.. ....X.. ....... ..OOO.. ......."),
        ]
        trusting = self.answer(*call, "--zones", "trusted")
        self.assertEqual((trusting["result"], trusting["proved"]), ("obtained", False))
        self.assertEqual(self.answer(*call)["result"], "failed")


class Goals(CommandTest):
    def test_not_swaps_the_roles_and_gives_only_survival(self):
        answer = self.answer("obtain", *go(LOOSE, "white"), "--goal", "escape(b3)", "--order", 2)
        self.assertEqual((answer["result"], answer["survives"], len(answer["moves"])), ("unknown", True, 9))
        answer = self.answer("avoid", *go(LADDER), "--goal", "escape(c5)")
        self.assertEqual((answer["result"], answer["moves"]), ("safe", ["D5"]))

    def test_and_not_keeps_the_other_side_from_its_goal(self):
        call = ["obtain", *go(KO), "--order", 2, "--goal"]
        self.assertEqual(self.answer(*call, "capture(b2) and not capture(d1)")["result"], "obtained")
        self.assertEqual(self.answer(*call, "capture(b2) and not capture(c1)")["result"], "failed")

    def test_connecting_cutting_and_making_an_eye(self):
        joint = "..... ..... .X.X. ..... ....."
        self.assertEqual(self.answer("obtain", *go(joint), "--goal", "connect(b3, d3)", "--all")["moves"], ["C3"])
        answer = self.answer("avoid", *go(joint, "white"), "--goal", "connect(b3, d3)", "--order", 0)
        self.assertEqual(answer["moves"], ["C3"])
        bamboo = go("..... .XX.. ..... .XX.. .....", "white")
        self.assertEqual(self.answer("obtain", *bamboo, "--goal", "disconnect(b2, b4)")["result"], "failed")
        self.assertEqual(
            self.answer("obtain", *go("..... ..... ..... XX... ....."), "--goal", "eye(a1)")["moves"], ["B1"]
        )

    def test_a_bridge_in_hex_cannot_be_cut(self):
        answer = self.answer(
            "avoid", "hex", "-D", "size=5", "--position", "black: stone b2, c3; turn white", "--goal", "connect(b2, c3)"
        )
        self.assertEqual((answer["result"], answer["order"], answer["proved"]), ("lost", 0, True))

    def test_a_fork_wins_a_rook_and_a_pawn_outruns_the_king(self):
        answer = self.answer(
            "obtain", "chess", "--position", "r3k3/8/8/3N4/8/8/8/4K3 w - - 0 1", "--goal", "win_piece(rook)"
        )
        self.assertEqual(answer["moves"], ["d5-c7"])
        answer = self.answer("obtain", "chess", "--position", "7k/8/P7/8/8/8/8/K7 w - - 0 1", "--goal", "promote")
        self.assertEqual(answer["moves"], ["a6-a7"])

    def test_a_goal_follows_a_unit(self):
        game = self.write(
            "hunt.abg",
            """game "Hunt"
            import grid
            board rectangle(5, 2)
            sides white, black
            piece hound "H" units 1 { reaches slide(orthogonal) }
            piece hare "R" units 2 { compulsory moves west }
            start { if me == white { put my.hound on a1 } else { put my.hare on d1 | e2 } }
            target draw when stuck
            goal catch(u in units(their.hare)) { achieved when at(u) == nowhere }
            """,
        )
        self.assertEqual(self.answer("obtain", game, "--goal", "catch(d1)")["line"], ["a1-d1"])
        answer = self.answer("obtain", game, "--goal", "catch(e2)")
        self.assertEqual((answer["result"], answer["order"]), ("obtained", 1))
        self.assertIn("no unit on b1", self.refusal("obtain", game, "--goal", "catch(b1)"))

    def test_files_combine_goals_and_compiled_games_keep_them(self):
        game = self.write(
            "fork.abg",
            'game "Fork" extends go\ngoal fork(a in their.stone, b in their.stone - a) = capture(a) or capture(b)\n',
        )
        self.output("compile", game, "-D", "size=7", "-o", self.folder / "fork.abgc")
        call = ["obtain", self.folder / "fork.abgc", "--position", diagram(EITHER), "--goal"]
        self.assertEqual(self.answer(*call, "fork(c4, e4)")["moves"], ["D4"])
        self.assertIn("C4 cannot be the `b`", self.refusal(*call, "fork(c4, c4)"))

    def test_a_wrong_goal_is_explained(self):
        for goal, words in {
            "captur(c5)": "did you mean `capture`",
            "fly": "connect(a, b)",
            "capture": "write it as capture(p)",
            "capture(c5, c6)": "write it as capture(p)",
            "capture(z9)": "z9",
            "capture(c6)": "it would suit white",
            "capture(c5) or": "it ends where a goal should be",
            "(capture(c5)": "`)`",
            "capture(c5) capture(c5)": "`and` or `or`",
            "(" * 300: "nested too deeply",
            " or ".join(["win"] * 17): "more than 16 parts",
        }.items():
            self.assertIn(words, self.refusal("obtain", *go(LADDER), "--goal", goal))

    def test_a_wrong_declaration_is_explained(self):
        for text, words in {
            "goal a { needs 1 }": "does not say when it is achieved",
            "goal a { achieved when true; neds 1 }": "did you mean `needs`",
            "goal a = b\ngoal b = not a": "a part of itself",
            "goal a = count(empty) > 2": "is not a goal",
            "goal a = win(1)": "takes 0 arguments",
            "goal win { achieved when true }": "the targets say",
            "goal a(d in orthogonal) { achieved when true }": "can be written in a call",
            "goal a = win\ngoal a = win": "the goal `a`",
        }.items():
            done = abg("check", self.write("wrong.abg", f'game "Wrong" extends tic_tac_toe\n{text}\n'))
            self.assertEqual(done.returncode, 1, text)
            self.assertIn(words, done.stdout + done.stderr)

    def test_a_budget_that_runs_out_leaves_what_is_known(self):
        lone = [
            "go",
            "-D",
            "size=9",
            "--position",
            "white: stone e5; turn black",
            "--goal",
            "capture(e5)",
            "--nodes",
            20000,
        ]
        answer = self.answer("obtain", *lone, status=3)
        self.assertEqual((answer["result"], answer["proved"]), ("unknown", False))
        answer = self.answer("avoid", *lone, "--turn", "white", status=3)
        self.assertEqual((answer["result"], answer["proved"]), ("survives", False))

    def test_a_terminal_shows_the_statuses_as_they_change(self):
        reader, writer = pty.openpty()
        call = [ABG, "avoid", *go(NET, "white"), "--goal", "capture(c5)", "--time", "0.4"]
        with subprocess.Popen(call, stdout=subprocess.DEVNULL, stderr=writer, env=os.environ | {"TERM": "xterm"}):
            os.close(writer)
            shown = b""
            with open(reader, "rb", buffering=0) as terminal, self.assertRaises(OSError):
                while True:
                    shown += terminal.read(4096)
        self.assertIn(b"in analysis", shown)
        self.assertRegex(shown, rb"\x1b\[\d+A")


class Uses(CommandTest):
    def test_a_certificate_is_checked_and_a_spoilt_one_is_rejected(self):
        path = self.folder / "net.cert"
        for board, goal in ((EITHER, "capture(c4) or capture(e4)"), (LOOSE, "capture(b3)"), (LADDER, "capture(c5)")):
            self.output("obtain", *go(board), "--goal", goal, "--certificate", path)
            self.assertTrue(self.answer("verify", *go(board), "--certificate", path)["holds"])
        path.write_text(path.read_text().replace("capture(c5)", "capture(c5) and not capture(c5)"))
        answer = self.answer("verify", *go(LADDER), "--certificate", path, status=1)
        self.assertEqual(answer["counterexample"]["reason"], "the goal has failed")

    def test_the_length_counts_replies_outside_the_zone(self):
        # At the end White has no legal move near the gap, and Black must still fill it.
        call = ["obtain", *go("........ ...XX... .X.OXOXO ....OOO. ...O...."), "--goal", "connect(g3, e3)"]
        self.assertGreaterEqual(self.answer(*call, "--order", 2)["plies"], 11)

    def test_solve_proves_wins_and_losses_by_threats(self):
        game = ["gomoku", "--moves", "h8 a1 h9 a3 i10 a15 j10 o1"]
        answer = self.answer("solve", *game)
        self.assertEqual((answer["method"], answer["value"], answer["proved"]), ("lambda", "win", True))
        line = " ".join([game[2], *answer["line"]])
        self.assertEqual(self.answer("show", "gomoku", "--moves", line)["outcome"], "black")
        path = self.folder / "loss.cert"
        game = [*gomoku(FOUR_THREE), "--moves", "e3"]
        self.assertEqual(self.answer("solve", *game, "--method", "lambda", "--certificate", path)["value"], "loss")
        self.assertTrue(self.answer("verify", *game, "--certificate", path)["holds"])

    def test_the_agents_see_a_forced_win(self):
        for agent in ("mcts", "alphabeta"):
            position = diagram(FOUR_THREE)
            answer = self.answer("best", "gomoku", "--position", position, "--agent", agent, "--nodes", 20000)
            self.assertEqual(answer["move"], "e3")
            self.assertIn("by threats", answer["reason"])

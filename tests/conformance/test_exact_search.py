"""solve on Pons's Connect Four positions, on mates, and on the small boards of shared/data/counts.md."""

import unittest

from corpus import DATA, QUICK, LongTest
from exact_answers import as_file, chess_mates, connect_four

# By rows and then columns, from 2: who wins whoever starts (V, H), or whether the first or the second to move does.
DOMINEERING = ["11HV1", "11HHH", "VV1V1", "HVH2H", "1V1V1"]


class Exact(LongTest):
    def solve(self, game, *arguments, **params):
        settings = [word for name, value in params.items() for word in ("-D", f"{name}={value}")]
        read = self.answers if "--each" in arguments else self.answer
        return read("solve", game, *settings, *arguments)

    def check(self, game, problems, *arguments):
        problems = problems[::20] if QUICK else problems
        answers = self.solve(game, "--shortest", "--each", self.write("positions", as_file(problems)), *arguments)
        pairs = zip(problems, answers, strict=True)
        self.assertEqual([problem for problem, answer in pairs if not problem.is_answered_by(answer)], [])


class Positions(Exact):
    def test_connect_four(self):
        for name in ["L3_R1", "L2_R1", "L1_R1", "L2_R2"]:
            with self.subTest(name):
                self.check("connect_four", connect_four(DATA, name))

    def test_mates(self):
        for moves in [2, 3, 4] if QUICK else [2, 3, 4, 5]:
            with self.subTest(moves):
                self.check("chess", chess_mates(DATA, moves))

    def test_proof_numbers_alone(self):
        self.check("connect_four", connect_four(DATA, "L3_R1") + connect_four(DATA, "L2_R1"), "--method", "pns")
        self.check("chess", chess_mates(DATA, 2) + chess_mates(DATA, 3), "--method", "pns")


class Agreement(Exact):
    def test_every_method_rates_each_move_alike_where_states_recur(self):
        lines = ["88-77", "88-78", "36-37", "88-77 85-84 77-66 16-26", "88-77 85-84 77-66 16-26 66-55 84-83"]
        positions = self.write("lines", "\n".join(lines[-2:] if QUICK else lines))

        def ratings(method):
            answers = self.solve("air_combat_2d", "--all", "--shortest", "--method", method, "--each", positions)
            return [{move["move"]: (move["value"], move["plies"]) for move in answer["moves"]} for answer in answers]

        expected = ratings("retrograde")
        for method in ["alphabeta", "pns", "tables"]:
            with self.subTest(method):
                self.assertEqual(ratings(method), expected)


class SmallBoards(Exact):
    def test_domineering(self):
        sides = {"V": ["win", "loss"], "H": ["loss", "win"], "1": ["win", "win"], "2": ["loss", "loss"]}
        for rows, results in enumerate(DOMINEERING[:3] if QUICK else DOMINEERING, 2):
            for columns, result in enumerate(results, 2):
                with self.subTest(rows=rows, columns=columns):
                    size = {"width": columns, "height": rows}
                    answers = [self.solve("domineering", "--turn", side, **size) for side in ["vertical", "horizontal"]]
                    self.assertEqual([answer["value"] for answer in answers], sides[result])

    def test_connect_four(self):
        for width, height in [(4, 4), (5, 4), (6, 4), (4, 5), (5, 5), *([] if QUICK else [(6, 5)])]:
            with self.subTest(width=width, height=height):
                answer = self.solve("connect_four", "--shortest", width=width, height=height)
                expected = ("loss", 24) if (width, height) == (6, 4) else ("draw", None)
                self.assertEqual((answer["value"], answer["plies"]), expected)

    def test_mnk(self):
        for (width, height, k), value in {(3, 3, 3): "draw", (4, 3, 3): "win", (4, 4, 4): "draw"}.items():
            with self.subTest(width=width, height=height, k=k):
                self.assertEqual(self.solve("mnk", width=width, height=height, k=k)["value"], value)

    def test_the_winning_openings_of_hex(self):
        for size, best in {2: "b1 a2", 3: "c1 a2 b2 c2 a3", 4: "d1 c2 b3 a4"}.items():
            for method in ["auto", "alphabeta", "pns"]:
                with self.subTest(size=size, method=method):
                    answer = self.solve("hex", "--all", "--method", method, size=size)
                    self.assertCountEqual(answer["best"], best.split())

    @unittest.skipIf(QUICK, "too slow for --quick")
    def test_the_final_positions_of_four_in_a_row(self):
        finished = self.solve("mnk", "--method", "retrograde", width=4, height=4, k=4)["finished"]
        self.assertEqual([*finished["wins"].values(), finished["draws"]], [401096, 252940, 5356])

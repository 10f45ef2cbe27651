"""Stilman's totally concurrent problem, against the table in theory/lg-problems.md."""

from corpus import QUICK
from harness import CommandTest

# White's fighter and bomber, Black's fighter and bomber, and White's conclusive parts under the committed rules.
TABLE = [
    ("11 63 83 12", ["22 63", "22 62", "12 63"]),
    ("22 63 73 13", ["33 63", "33 62", "23 63"]),
    ("33 63 73 14", ["44 63", "44 62", "34 63"]),
    ("44 63 73 15", ["53 62", "53 63", "54 63", "45 63"]),
    ("33 - 63 13", ["24", "34"]),
    ("44 - 63 14", ["35"]),
]
STATES = {(8, False): 122485, (8, True): 101416, (9, False): 223033, (9, True): 186220}


class ConcurrentAirCombat(CommandTest):
    def solve(self, size, committed, *options):
        rules = ("-D", f"size={size}", "-D", f"committed={str(committed).lower()}")
        return self.answer("solve", "air_combat_concurrent", *rules, "--all", *options)

    def check_row(self, size, cells, parts):
        fighter, bomber, their_fighter, their_bomber = cells.split()
        white = f"fighter {fighter}" + ("" if bomber == "-" else f", bomber {bomber}")
        answer = self.solve(
            size, True, "--position", f"white: {white}; black: fighter {their_fighter}, bomber {their_bomber}"
        )
        self.assertEqual((answer["value"], answer["conclusive"]), ("draw", True), cells)
        ends = [" ".join(step.split("-")[1] for step in part.split(",")) for part in answer["best"]]
        self.assertCountEqual(ends, parts, cells)
        return answer

    def test_the_committed_rules_give_exactly_the_listed_parts(self):
        answers = [self.check_row(8, cells, parts) for cells, parts in TABLE[: 1 if QUICK else None]]
        self.assertEqual(answers[0]["states"], STATES[8, True])
        self.assertTrue(all(answer["proved"] for answer in answers))

    def test_a_larger_board_gives_one_more(self):
        if QUICK:
            self.skipTest("slow")
        self.assertEqual(self.check_row(9, *TABLE[0])["states"], STATES[9, True])
        self.check_row(9, TABLE[3][0], [*TABLE[3][1], "55 63"])

    def test_the_plain_rules_give_none(self):
        for size in (8,) if QUICK else (8, 9):
            answer = self.solve(size, False)
            self.assertEqual((answer["guarantees"]["white"], answer["best"]), ("none", []))
            self.assertEqual(answer["states"], STATES[size, False])

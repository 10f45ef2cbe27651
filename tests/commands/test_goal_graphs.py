"""Lambda search on small graphs with cycles, long lines and misleading zones."""

import random

from harness import CommandTest

# Each attack threatens to take the prize, and the defender stops that only by a reply through a door.
CHASE = """game "Chase"
sides hunter, quarry
var room: 1..{rooms}
var is_open: bool
var is_taken: bool
const attacks = {attacks}
const replies = {replies}
move go(door in 1..3) {{
    let next = by_side(attacks[room][door], replies[room][door])
    require next > 0
    room = next
    is_open = me == hunter
}}
move wait {{ require me == quarry }}
move take {{ require me == hunter and is_open; is_taken = true }}
target win for hunter when is_taken
target draw when stuck
"""

# Each room's doors. From room 10 the search meets a cycle, and then leaves its first node open.
ATTACKS = (
    "15,23 24,9 19 - 21 29,4,29 27,28,10 4,28,4 11,4,21 12,9 14 - 1 23,16 22,4,21 28 28 5,18 6 6 26 28,19 4,10 - "
    "21,9 30,21,14 13,2 5,26,25 19 24,22 "
)
REPLIES = (
    "- 13,17 29,17 20 23,20 30,21 2 14 26,20 30,18 16 1 14 12 7,2 3 14,24 27,14 8 17 7 21 30 15 27,28 2 15,15 26 "
    "20,18 13 "
)

LADDER = """game "Ladder"
param rungs in 1..1000 = 1
sides hunter, quarry
var rung: 0..1001
var is_open: bool
var is_taken: bool
move push { require me == hunter and not is_open; is_open = true; rung += 1 }
move block { require me == quarry and is_open and rung < rungs; is_open = false }
move wait { require me == quarry }
move take { require me == hunter and is_open; is_taken = true }
target win for hunter when is_taken
"""

# The block lies outside the zone, so every order has a proof that its replay withdraws.
FEINT = """game "Feint"
board lattice(4, 1)
sides blue, red
var is_open: bool
var is_taken: bool
move threaten(p in {a1}) { require me == red; is_open = true }
move take(p in {b1}) { require me == red and is_open; is_taken = true }
move wait(p in {c1}) { require me == blue }
move block(p in {d1}) { require me == blue and is_open; is_open = false }
target draw when stuck
goal seize { achieved when is_taken; matters {a1} }
goal steal { achieved when is_taken; matters {a1}; tries {b1} }
"""


def doors_of(text):
    return [[int(door) for door in room.split(",") if door != "-"] for room in text.split()]


def won_rooms(attacks, replies):
    won = set()
    for _ in attacks:
        won = {room for room, doors in enumerate(attacks, 1) if any(set(replies[door - 1]) <= won for door in doors)}
    return won


class Exactness(CommandTest):
    def check_chase(self, attacks, replies):
        """Compares every room with a fixed point, and returns how many are won."""
        rooms = range(1, len(attacks) + 1)
        padded = [[(doors + [0] * 3)[:3] for doors in side] for side in (attacks, replies)]
        game = self.write("chase.abg", CHASE.format(rooms=len(rooms), attacks=padded[0], replies=padded[1]))
        each = self.write("rooms.txt", "".join(f"room = {room}\n" for room in rooms))
        answers = self.answers("obtain", game, "--each", each, "--order", 1, "--engine", "interp")
        won = won_rooms(attacks, replies)
        self.assertEqual([(answer["result"], answer["exact"]) for answer in answers],
                         [("obtained" if room in won else "failed", True) for room in rooms], (attacks, replies))
        return len(won)

    def test_a_disproof_does_not_rest_on_a_node_that_was_left_open(self):
        self.assertGreater(self.check_chase(doors_of(ATTACKS), doors_of(REPLIES)), 0)

    def test_random_chases(self):
        chance = random.Random(1)
        won = 0
        for _ in range(10):
            attacks = [chance.sample(range(1, 31), chance.randint(0, 3)) for _ in range(30)]
            replies = [[]] + [chance.sample(range(1, 31), chance.randint(1, 2)) for _ in range(29)]
            won += self.check_chase(attacks, replies)
        self.assertIn(won, range(10, 290))

    def test_a_line_too_long_to_follow_is_no_exact_failure(self):
        call = ["obtain", self.write("ladder.abg", LADDER), "--order", 1, "-D"]
        self.assertEqual(self.answer(*call, "rungs=400")["plies"], 801)
        answer = self.answer(*call, "rungs=600")
        self.assertEqual((answer["result"], answer["exact"], answer["proved"]), ("failed", False, False))
        self.assertIn("that the search could follow", self.output(*call, "rungs=600"))


class Replays(CommandTest):
    def test_withdrawn_proofs_do_not_keep_the_search_from_its_end(self):
        game = self.write("feint.abg", FEINT)
        for options in ["--goal", "seize", "--order", 2], ["--goal", "steal"]:
            self.assertEqual(self.answer("avoid", game, *options)["result"], "survives")

    def test_a_reply_that_loses_at_once_counts_in_the_length(self):
        # After the first step come the end of that turn, the threat, a wait and the taking.
        source = FEINT.replace("move block", "# ").replace("blue }", "blue; if not is_open { then rest } }")
        answer = self.answer("avoid", self.write("slow.abg", source + "step rest(p in {d1}) {}\n"), "--goal", "seize")
        self.assertEqual([(each["proved"], each["plies"]) for each in answer["candidates"]], [(True, 4)])

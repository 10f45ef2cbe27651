"""`abg zones`: Stilman's examples, and random positions against the procedure written out plainly."""

import functools
import random

from harness import CommandTest


def rows(zone):
    return sorted((each["level"], "-".join(each["path"]), each["time"]) for each in zone["trajectories"])


def expected(*levels):
    """Each level is a dictionary from a time to its paths."""
    return sorted((level, path, time) for level, times in enumerate(levels)
                  for time, paths in times.items() for path in paths.split())


class Examples(CommandTest):
    def zone(self, game, main, *options):
        zones = self.answer("zones", game, "--main", main, *options)["zones"]
        self.assertEqual(zones[0]["trajectories"][0]["level"], 0)
        return zones[0]

    def test_the_white_bomber(self):
        zone = self.zone("air_combat_2d", "36", "--turn", "black")
        self.assertEqual(rows(zone), expected({3: "36-37-38"}, {2: "16-26-37 16-27-37", 3: "16-27-38"}))
        self.assertEqual([zone[key] for key in ("kind", "side", "status")], ["attack", "white", "intercept"])
        self.assertEqual([each["piece"] for each in zone["trajectories"]], ["bomber"] + 3 * ["fighter"])

    def test_the_white_bomber_with_white_to_move(self):
        self.assertEqual(rows(self.zone("air_combat_2d", "36")), expected({2: "36-37-38"}, {2: "16-27-38"}))

    def test_the_black_bomber(self):
        zone = self.zone("air_combat_2d", "85")
        self.assertEqual((rows(zone), zone["status"]), (expected({5: "85-84-83-82-81"}), "protect"))

    def test_the_black_bomber_with_the_fighter_on_66(self):
        position = "white: fighter 66, bomber 36; black: fighter 16, bomber 85; turn white"
        to_82 = " ".join(f"66-{way}-73-82" for way in "55-64 65-64 65-74 75-64 75-74".split())
        to_81 = " ".join(f"66-{way}-72-81" for way in """55-54-63 55-64-63 55-64-73 65-54-63 65-64-63 65-64-73
                         65-74-63 65-74-73 75-64-63 75-64-73 75-74-63 75-74-73""".split())
        self.assertEqual(
            rows(self.zone("air_combat_2d", "85", "--position", position)),
            expected({5: "85-84-83-82-81"}, {2: "66-75-84", 3: "66-65-74-83 66-75-74-83", 4: to_82, 5: to_81}))

    def test_three_negations(self):
        knight = "b7-c5-d3-f2-h1 b7-c5-e4-f2-h1 b7-c5-e4-g3-h1 b7-d6-e4-f2-h1 b7-d6-e4-g3-h1 b7-d6-f5-g3-h1"
        self.assertEqual(
            rows(self.zone("chess", "h5", "--position", "4K3/1N6/5k2/7p/8/4p3/8/8 w")),
            expected({5: "h5-h4-h3-h2-h1"}, {5: knight}, {2: "e3-f2 f6-f5 e8-d7-d6 e8-e7-d6"}, {1: "f6-e7"}))

    def test_order_and_horizon(self):
        def ends(*options):
            zones = self.answer("zones", "air_combat_2d", "--kind", "attack", *options)["zones"]
            paths = (zone["trajectories"][0]["path"] for zone in zones)
            return [f"{path[0]} {path[-1]}" for path in paths]

        self.assertEqual(ends(), ["36 38", "85 81"] + 2 * ["16 36"] + 4 * ["88 85"] + ["16 36"])
        self.assertEqual(ends("--horizon", 2), ["36 38"] + 3 * ["16 36"])
        self.assertEqual(ends("--horizon", 1), [])
        self.assertEqual(ends("--limit", 1), ["36 38"])

    def test_an_enemy_blocks_the_path_and_a_friend_makes_way(self):
        for position, status in (("white: bomber 83; black: bomber 85; turn black", "intercept"),
                                 ("white: bomber 32; black: fighter 83, bomber 85; turn white", "protect")):
            self.assertEqual(self.zone("air_combat_2d", "85", "--position", position)["status"], status)

    def test_picture(self):
        self.assertEqual(self.output("zones", "air_combat_2d", "--main", "36", "--turn", "black", "--kind", "attack"), """\
1 attack zone within a horizon of 4, with black to move
situational values: bomber 36 3.25, fighter 16 2

zone 1: the white bomber on 36 heads for 38, with 3 negations; status intercept
quality 8: open, and its target is vulnerable
8 .  .  *3 .  .  .  .  F
7 .  +2 *2 .  .  .  .  .
6 f  +1 B  .  .  .  .  .
5 .  .  .  .  .  .  .  b
4 .  .  .  .  .  .  .  .
3 .  .  .  .  .  .  .  .
2 .  .  .  .  .  .  .  .
1 .  .  .  .  .  .  .  .
  1  2  3  4  5  6  7  8
  main     time 3  white bomber 36-37-38
  level 1  time 2  black fighter 16-26-37
  level 1  time 2  black fighter 16-27-37
  level 1  time 3  black fighter 16-27-38

* a stop of the main trajectory, + a stop of a negation; each with its time
""")

    def test_refusals(self):
        self.assertIn("`board`", self.refusal("zones", "nim"))
        self.assertIn("`moves`", self.refusal("zones", "tic_tac_toe"))
        self.assertIn("neither side has a piece on 44", self.refusal("zones", "air_combat_2d", "--main", "44"))


LEAPERS = """
game "Leapers"
import grid
board square(6)
sides white, black
piece king "K" { reaches adjacent }
piece knight "N" { reaches leap(1, 2) }
piece guard "G" { moves orthogonal; captures diagonal }
target draw when stuck
"""

# For each kind, the squared lengths of its moves and of its captures.
LEAPS = {"king": ({1, 2}, {1, 2}), "knight": ({5}, {5}), "guard": ({1}, {2})}
POINTS = [column + row for column in "abcdef" for row in "123456"]


@functools.cache
def steps(kind, point, captures):
    return [other for other in POINTS
            if sum((ord(a) - ord(b)) ** 2 for a, b in zip(point, other)) in LEAPS[kind][captures]]


@functools.cache
def shortest_attacks(kind, start, end):
    paths, seen = [(start,)], {start}
    while paths:
        attacks = [path + (end,) for path in paths if end in steps(kind, path[-1], True)]
        if attacks:
            return attacks
        paths = [path + (step,) for path in paths for step in steps(kind, path[-1], False) if step not in seen]
        seen |= {path[-1] for path in paths}
    return []


def plain_zone(pieces, mover, main):
    """`pieces` gives a side and a kind for each point."""
    side = pieces[main[0]][0]
    bonus = side != mover
    zone = {main: (0, len(main) - 1 + bonus)}
    marks = {(main[0], point, index + bonus) for index, point in enumerate(main) if index}
    for level in range(1, len(main) + 2):
        new = {}
        for start in pieces.keys() - {main[0], main[-1]}:
            for end in {point for _, point, _ in marks} - {start}:
                time = max((time for owner, point, time in marks if point == end and owner != start), default=0)
                limit = min(time, 1) if pieces[start][0] == side else time
                new |= {path: time for path in shortest_attacks(pieces[start][1], start, end) if len(path) - 1 <= limit}
        kept = {path: time for path, time in new.items()
                if path not in zone and not any(path[:count] in new for count in range(2, len(path)))}
        zone |= {path: (level, time) for path, time in kept.items()}
        marks = {(path[0], point, time - len(path) + 2) for path, time in kept.items() for point in path[1:-1]}
    return sorted((level, "-".join(path), time) for path, (level, time) in zone.items())


class RandomPositions(CommandTest):
    def test_zones_follow_the_procedure(self):
        game = self.write("leapers.abg", LEAPERS)
        generator = random.Random(2)
        deepest = 0
        for _ in range(10):
            pieces = {point: (("white", "black")[index % 2], generator.choice(sorted(LEAPS)))
                      for index, point in enumerate(generator.sample(POINTS, 6))}
            mover = generator.choice(["white", "black"])
            position = "".join(f"{side}: {kind} {point}; " for point, (side, kind) in pieces.items()) + f"turn {mover}"
            zones = self.answer("zones", game, "--position", position, "--limit", 1000, "--kind", "attack")["zones"]
            mains = [tuple(zone["trajectories"][0]["path"]) for zone in zones]
            with self.subTest(position):
                self.assertCountEqual(mains, [
                    path for start, (side, kind) in pieces.items() for end in pieces if pieces[end][0] != side
                    for path in shortest_attacks(kind, start, end) if len(path) <= 5])
                for main, zone in zip(mains, zones):
                    self.assertEqual(rows(zone), plain_zone(pieces, mover, main))
                    deepest = max(deepest, rows(zone)[-1][0])
        self.assertGreaterEqual(deepest, 3)

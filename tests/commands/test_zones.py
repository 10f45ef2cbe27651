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

    def test_detours(self):
        # Of the ways to 38 in three steps, those by 37 begin with a shorter negation.
        detours = "16-17-27-38 16-17-28-38 16-26-27-38 16-27-28-38"
        self.assertEqual(rows(self.zone("air_combat_2d", "36", "--turn", "black", "--detours")),
                         expected({3: "36-37-38"}, {2: "16-26-37 16-27-37", 3: "16-27-38 " + detours}))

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
        text = self.output("zones", "air_combat_2d", "--main", "36", "--turn", "black", "--kind", "attack")
        self.assertEqual(text, """\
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


KNIGHT_AND_PAWN = "4K3/1N6/5k2/7p/8/4p3/8/8 w"


class Translations(CommandTest):
    def zone(self, moves):
        return self.answer("zones", "chess", "--position", KNIGHT_AND_PAWN, "--main", "h5", "--along",
                           moves)["zones"][0]

    def test_a_knight_chases_a_pawn(self):
        knight = "d6-e4-f2-h1 d6-e4-g3-h1 d6-f5-g3-h1"
        for moves, levels in {
            "b7-d6": ({5: "h5-h4-h3-h2-h1"}, {5: knight}, {3: "e3-f2 f6-f5"}),
            "b7-d6 h5-h4": ({4: "h4-h3-h2-h1"}, {4: knight}, {2: "e3-f2 f6-f5"}),
            "b7-d6 h5-h4 d6-f5": ({4: "h4-h3-h2-h1"}, {4: "f5-g3-h1"}),
            "b7-d6 h5-h4 d6-f5 h4-h3": ({3: "h3-h2-h1"}, {3: "f5-g3-h1"}),
        }.items():
            with self.subTest(moves):
                self.assertEqual(rows(self.zone(moves)), expected(*levels))

    def test_the_pawn_moves_first(self):
        zone = self.answer("zones", "chess", "--position", KNIGHT_AND_PAWN, "--turn", "black", "--main", "h5",
                           "--along", "h5-h4")["zones"][0]
        knight = "b7-c5-d3-f2-h1 b7-c5-e4-f2-h1 b7-c5-e4-g3-h1 b7-d6-e4-f2-h1 b7-d6-e4-g3-h1 b7-d6-f5-g3-h1"
        self.assertEqual(rows(zone), expected({4: "h4-h3-h2-h1"}, {4: knight}, {1: "e3-f2 f6-f5"}))
        self.assertCountEqual(("-".join(each["path"]) for each in zone["frozen"]), ["e8-d7-d6", "e8-e7-d6", "f6-e7"])

    def test_a_step_of_the_interceptor_thaws_those_who_follow_it_up(self):
        def state_of_king(moves):
            zone = self.answer("zones", "chess", "--position", "8/1N5K/8/7p/8/8/8/k7 b",
                               "--main", "h5", "--along", moves)["zones"][0]
            return [key for key in ("trajectories", "frozen") for each in zone[key]
                    if each["path"] == ["h7", "g6", "f5"]]

        self.assertEqual(state_of_king("h5-h4"), ["frozen"])
        self.assertEqual(state_of_king("h5-h4 b7-d6"), ["trajectories"])

    def test_a_zone_goes_with_its_main_trajectory(self):
        zone = self.answer("zones", "air_combat_2d", "--main", "36", "--along", "88-77 16-26 77-66 26-36")["zones"][0]
        self.assertEqual(zone["trajectories"], [])

    def test_a_concurrent_turn_is_one_move(self):
        zone = self.answer("zones", "air_combat_concurrent", "--main", "63", "--along",
                           "11-22 63-62 83-72 12-13")["zones"][0]
        self.assertEqual(rows(zone), expected({1: "62-61"}, {1: "72-61"}))


class Regions(CommandTest):
    def region(self, main, piece, *options):
        return self.answer("zones", "air_combat_2d", "--main", main, "--region", piece, *options)["zones"][0]["region"]

    def test_the_regions_at_the_start(self):
        self.assertCountEqual(self.region("36", "88")["points"], "28 35 37 38 45 46 47 48 55 56 57 58".split())
        self.assertCountEqual(self.region("85", "88")["points"],
                              {f"{x}{y}" for x in range(3, 9) for y in range(1, 7)} - {"85"})

    def test_gateways(self):
        for moves, bomber, protect, intercept in [
            ("", "85", "3: 55 56 57 58", "2: 66 76 86"),
            ("88-78 16-26", "85", "3: 46 47", "2: 56 66 76 86"),
            ("88-87 85-84", "84", "3: 55 56 57 58", "2: 65 75 85"),
            ("88-77 16-26", "85", "3: 46 47", "1: 66 76 86"),
            ("88-77 85-84", "84", "2: 55 56 57 58", "2: 55 65 75 85"),
        ]:
            with self.subTest(moves):
                regions = [self.region(main, moves[3:5] or "88", "--moves", moves) for main in ("36", bomber)]
                self.assertEqual([f"{each['distance']}: {' '.join(sorted(each['gateways']))}" for each in regions],
                                 [protect, intercept])

    def test_the_rule_of_the_square(self):
        zone = self.answer("zones", "chess", "--position", "k7/8/8/8/7P/8/8/K7 b", "--main", "h4", "--region",
                           "a8")["zones"][0]
        # The king is to move, so one step outside the square is enough. It may not stand where the pawn attacks.
        self.assertCountEqual(zone["region"]["points"], {x + y for x in "cdefgh" for y in "345678"} - {"h4", "g5"})


class Kinds(CommandTest):
    def mains(self, kind, position, *options):
        zones = self.answer("zones", "chess", "--position", position, "--kind", kind, *options)["zones"]
        self.assertEqual({zone["kind"] for zone in zones}, {kind})
        return {(zone["trajectories"][0]["path"][0], zone["trajectories"][0]["path"][-1], zone["focus"])
                for zone in zones}

    def test_retreat(self):
        self.assertEqual(self.mains("retreat", "n3R3/8/8/8/8/8/7k/K7 w", "--horizon", 1),
                         {("a8", "b6", "a8"), ("a8", "c7", "a8")})

    def test_block_on_a_point_slid_over(self):
        self.assertEqual(self.mains("block", "r7/8/8/8/8/1N6/P6K/5k2 w", "--horizon", 1),
                         {("b3", "a5", "a5")})

    def test_unblock(self):
        self.assertEqual(self.mains("unblock", "N7/P7/8/8/8/8/7k/K7 w", "--horizon", 1),
                         {("a8", "b6", "a8"), ("a8", "c7", "a8")})

    def test_domination(self):
        zones = self.answer("zones", "air_combat_2d", "--kind", "domination")["zones"]
        # The black fighter is in time for 38 alone; the white one is least late for 84.
        self.assertEqual({(zone["trajectories"][0]["path"][-1], zone["focus"], zone["serves"][0]) for zone in zones},
                         {("47", "38", "36"), ("48", "38", "36"), ("75", "84", "85")})

    def test_gateways_are_relocations(self):
        zones = self.answer("zones", "air_combat_2d", "--kind", "block", "--region", "88")["zones"]
        self.assertLessEqual(set("55 56 57 58 66 76 86".split()), {zone["focus"] for zone in zones})

    def test_a_piece_attacks_only_what_it_can_take(self):
        zones = self.answer("zones", "air_combat_2d", "--kind", "attack", "--horizon", 8, "--bundles")["zones"]
        self.assertEqual({zone["target"] for zone in zones}, {None, "bomber"})

    def test_a_hop_ends_where_it_lands(self):
        call = ("zones", "english_draughts", "--position", "black: man a1; white: man b4; turn black", "--main", "a1")
        mains = [zone["trajectories"][0] for zone in self.answer(*call, "--kind", "attack")["zones"]]
        self.assertEqual([("-".join(each["path"]), each["end"]) for each in mains],
                         [("a1-b2-a3-c5", "b4"), ("a1-b2-c3-a5", "b4")])
        self.assertIn("a1-b2-a3-c5 taking b4", self.output(*call))


GUARDS = """
game "Guards"
import grid
board square(9) { shared }
sides white, black
turns %s
piece runner units 1 { moves north; aims at rank(9) }
piece guard units 1 { moves orthogonal }
resolve { remove their.runner from my.guard | orthogonal(my.guard) }
target win when my.runner & rank(9)
"""


class Concurrent(CommandTest):
    def test_both_sides_move_at_once(self):
        zone = self.answer("zones", "air_combat_concurrent", "--main", "63")["zones"][0]
        self.assertEqual((rows(zone), zone["status"]), (expected({2: "63-62-61"}, {2: "83-72-61"}), "intercept"))
        zone = self.answer("zones", "air_combat_concurrent", "--main", "12", "--horizon", 6)["zones"][0]
        self.assertEqual((zone["negations"], zone["status"]), (0, "protect"))

    def test_resolve_may_take_from_a_distance(self):
        # A guard takes from the next point, so it attacks the runner's last stop, e9, in one step less than it walks.
        for order, turn, last in ("together", "white", "b9"), ("alternate together", "white",
                                                               "b9"), ("alternate together", "black", "a9"):
            game = self.write("guards.abg", GUARDS % order)
            for guard, status in (last, "intercept"), ("a8" if last == "a9" else "a9", "protect"):
                with self.subTest(order=order, turn=turn, guard=guard):
                    position = f"white: runner e7; black: guard {guard}; turn {turn}"
                    zone = self.answer("zones", game, "--position", position, "--main", "e7")["zones"][0]
                    self.assertEqual(zone["status"], status)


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


def plain_translation(zone, start, end):
    """`zone` lists levels and paths, frozen or not. Returns the same after a move, and the unfrozen rows."""
    images = [(level, path[1:] if path[0] == start else path) for level, path in zone
              if path[0] != end and (path[0] != start or (path[1] == end and len(path) > 2))]
    if not images or images[0][0] != 0 or start == images[0][1][-1]:
        return [], []
    main = images[0][1]
    live = [(0, "-".join(main), len(main))]
    marks = {(main[0], point, index + 1) for index, point in enumerate(main)}
    for level in range(1, images[-1][0] + 1):
        times = {path: max((time for owner, point, time in marks if point == path[-1] and owner != path[0]), default=0)
                 for each, path in images if each == level}
        times = {path: time for path, time in times.items() if len(path) - 1 <= time}
        live += [(level, "-".join(path), time) for path, time in times.items()]
        marks = {(path[0], point, time - len(path) + 2) for path, time in times.items() for point in path[1:-1]}
    return images, sorted(live)


def random_position(generator):
    pieces = {point: (("white", "black")[index % 2], generator.choice(sorted(LEAPS)))
              for index, point in enumerate(generator.sample(POINTS, 6))}
    mover = generator.choice(["white", "black"])
    return pieces, mover, "".join(f"{side}: {kind} {point}; "
                                  for point, (side, kind) in pieces.items()) + f"turn {mover}"


def other(side):
    return "white" if side == "black" else "black"


class RandomPositions(CommandTest):
    def test_translation_agrees_with_the_procedure_and_with_fresh_zones(self):
        game = self.write("leapers.abg", LEAPERS)
        generator = random.Random(3)
        compared = 0
        for _ in range(12):
            pieces, mover, position = random_position(generator)
            call = ("zones", game, "--position", position, "--limit", 1000, "--kind", "attack")
            mains = [tuple(zone["trajectories"][0]["path"]) for zone in self.answer(*call)["zones"]]
            zones = [[(level, tuple(path.split("-"))) for level, path,
                      _ in plain_zone(pieces, other(pieces[main[0]][0]), main)]
                     for main in mains]
            moves = []
            for _ in range(2):
                start, end = generator.choice([
                    path[:2] for zone in zones for _, path in zone
                    if pieces[path[0]][0] == mover and path[1] not in pieces
                    and path[1] in steps(pieces[path[0]][1], path[0], False)])
                pieces[end] = pieces.pop(start)
                mover = other(mover)
                moves.append(f"{start}-{end}")
                zones, lives = zip(*(plain_translation(zone, start, end) for zone in zones))
            translated = [rows(zone) for zone in self.answer(*call, "--along", " ".join(moves))["zones"]]
            with self.subTest(position=position, moves=moves):
                self.assertCountEqual(translated, lives)
                for live in filter(None, translated):
                    main = tuple(live[0][1].split("-"))
                    fresh = {path: time for level, path, time in plain_zone(pieces, other(pieces[main[0]][0]), main)
                             if level == 1}
                    # A fresh zone has each first negation too, unless it ends on the main piece or contains another.
                    for _, path, time in (row for row in live if row[0] == 1 and not row[1].endswith(main[0])):
                        self.assertTrue(fresh.get(path) == time or any(path.startswith(each + "-") for each in fresh),
                                        path)
                        compared += 1
        self.assertGreater(compared, 100)

    def test_an_outline_counts_what_a_full_zone_lists(self):
        game = self.write("leapers.abg", LEAPERS)
        generator = random.Random(4)
        compared = 0
        for _ in range(6):
            pieces, mover, position = random_position(generator)
            for zone in self.answer("zones", game, "--position", position, "--bundles")["zones"]:
                if zone["mains"] == 1:
                    self.assertEqual(zone["negations"],
                                     len(plain_zone(pieces, mover, tuple(zone["trajectories"][0]["path"]))) - 1)
                    compared += 1
        self.assertGreater(compared, 10)

    def test_zones_follow_the_procedure(self):
        game = self.write("leapers.abg", LEAPERS)
        generator = random.Random(2)
        deepest = 0
        for _ in range(10):
            pieces, mover, position = random_position(generator)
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

"""`pursuit`: its maps and starts, distances on wide boards, and the `lg` agent in concurrent turns."""

import random
from collections import Counter

from harness import CommandTest, abg


def map_text(rows):
    return f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n" + "\n".join(rows) + "\n"


def name(x, y):
    return f"{x}_{y}" if max(x, y) > 9 else f"{x}{y}"


class Maps(CommandTest):
    def test_seeds_give_different_full_starts(self):
        positions = [self.answer("show", "pursuit", "-D", f"seed={seed}", "-D", "agents=5")["position"]
                     for seed in (1, 2, 1)]
        self.assertEqual(len(set(positions)), 2)
        groups = [part.split()[2:] for part in positions[0].split("; ")[:3]]
        self.assertEqual(([len(group) for group in groups], len(set(sum(groups, [])))), ([5, 5, 5], 15))

    def test_a_map_of_ones_own_is_repeated(self):
        self.write("room.map", map_text(["..@", "...", "T.."]))
        picture = abg("show", "pursuit", "-D", "map=room.map", "-D", "size=4", "-D", "agents=1", cwd=self.folder).stdout
        walls = ["".join("#" if cell == "#" else "." for cell in line.split()[1:]) for line in picture.splitlines()[:4]]
        self.assertEqual(walls, ["..#.", "....", "#..#", "..#."])

    def test_a_variant_finds_its_map_beside_it(self):
        self.write("room.map", map_text(["." * 5] * 4))
        game = self.write("mine.abg", 'game "Mine" extends pursuit\nparam map = "room.map"\n')
        self.assertIn("1 2 3 4 5\n", self.output("show", game, "-D", "agents=1"))

    def test_a_missing_map_is_named(self):
        self.assertIn("none.map", self.refusal("show", "pursuit", "-D", "map=none.map"))

    def test_distances_on_a_wide_board(self):
        generator = random.Random(7)
        size = 60
        rows = ["".join("@" if generator.random() < 0.25 and 0 < x + y < 2 * size - 2 else "." for x in range(size))
                for y in range(size)]
        ring, seen, length = Counter({(0, 0): 1}), {(0, 0)}, 0
        while (size - 1, size - 1) not in ring:
            further = Counter()
            for (x, y), ways in ring.items():
                for step in ((x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)):
                    if step not in seen and min(step) >= 0 and max(step) < size and rows[step[1]][step[0]] == ".":
                        further[step] += ways
            ring, length = further, length + 1
            seen |= set(ring)
            self.assertTrue(ring)
        bundle = self.answer("trajectories", "pursuit", "-D", f"map={self.write('wild.map', map_text(rows))}",
                             "--piece", "evader",
                             "--from", name(1, size), "--to", name(size, 1), "--limit", 1)
        self.assertEqual((bundle["length"], bundle["count"]), (length, ring[size - 1, size - 1]))


class Play(CommandTest):
    def best(self, game, position, *options):
        return self.answer("best", game, "--agent", "lg", "--position", position, *options)["move"]

    def test_an_evader_runs_for_the_exit_that_is_not_guarded(self):
        position = "neutral: exit 11 91; blue: evader 41; red: pursuer 13; turn blue"
        self.assertIn(self.best("pursuit", position, "-D", "agents=1"), ("41-51", "41-52"))

    def test_a_pursuer_makes_for_the_exit_and_not_for_the_evader(self):
        position = "neutral: exit 51; blue: evader 21; red: pursuer 45; turn red"
        self.assertIn(self.best("pursuit", position, "-D", "agents=1"), ("45-34", "45-44", "45-54"))

    def test_the_diagonal_when_both_move_at_once(self):
        self.assertEqual(self.answer("best", "air_combat_concurrent", "--agent", "lg")["move"], "11-22")

    def test_it_beats_chance_from_both_sides(self):
        starts = "\n".join(self.answer("show", "pursuit", "-D", f"seed={seed}")["position"] for seed in range(3))
        answer = self.answer("match", "pursuit", "--agents", "lg,random", "--games", 6, "--starts",
                             self.write("starts.txt", starts))
        self.assertEqual(answer["wins"], {"lg": 6, "random": 0})

"""Random sets and relations on random boards, against their plain meaning as sets of points and of pairs."""

import os
import random
from itertools import product

from harness import CommandTest

GAMES = int(os.environ.get("ABG_RANDOM_GAMES", "25"))


def compose(first, second):
    onward = {}
    for start, end in second:
        onward.setdefault(start, []).append(end)
    return {(start, end) for start, middle in first for end in onward.get(middle, ())}


def image(pairs, points):
    return {end for start, end in pairs if start in points}


def name(point):
    return "".join(map(str, point))


def literal(points):
    return "{" + ", ".join(f"point({', '.join(map(str, point))})" for point in sorted(points)) + "}"


class World:
    """A board with pieces on it. Each expression comes as its source and its value."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.size = self.random.choice([(7,), (3, 3), (4, 5), (8, 8), (9, 8), (2, 9), (3, 2, 4), (2, 2, 2, 3)])
        self.wraps = [axis for axis in range(len(self.size)) if self.random.random() < 0.25]
        slots = set(product(*(range(1, extent + 1) for extent in self.size)))
        self.holes = self.some(slots - {min(slots)}, self.random.choice([0, 0.15]))
        self.points = slots - self.holes
        self.obstacles = self.some(self.points - {min(slots)}, self.random.choice([0, 0.1]))
        self.white = self.some(self.points - self.obstacles, 0.2) | {min(slots)}
        self.black = self.some(self.points - self.obstacles - self.white, 0.25)
        self.empty = self.points - self.obstacles - self.white - self.black

    def some(self, points, share):
        return {point for point in sorted(points) if self.random.random() < share}

    def offset(self):
        steps = [self.random.choice([-2, -1, -1, 0, 0, 1, 1, 3]) for _ in self.size]

        def moved(point):
            return tuple(
                (place + step - 1) % extent + 1 if axis in self.wraps else place + step
                for axis, (place, step, extent) in enumerate(zip(point, steps, self.size))
            )

        pairs = {(point, moved(point)) for point in self.points if moved(point) in self.points}
        return f"offset({', '.join(map(str, steps))})", pairs

    def set(self, depth):
        form = self.random.randrange(5) if depth else None
        if form is None:
            fixed = self.some(self.points, 0.5)
            named = [("empty", self.empty), ("white.man", self.white), ("black.pieces", self.black)]
            return self.random.choice([*named, ("points", self.points), (literal(fixed), fixed)])
        text, points = self.set(depth - 1)
        if form < 2:
            relation, pairs = self.relation(depth - 1)
            return f"({relation})({text})", image(pairs, points)
        other_text, other = self.set(depth - 1)
        sign, value = [("|", points | other), ("&", points & other), ("-", points - other)][form - 2]
        return f"({text} {sign} {other_text})", value

    def closure(self, pairs):
        reached = frontier = {(point, point) for point in self.points}
        while frontier:
            frontier = compose(frontier, pairs) - reached
            reached = reached | frontier
        return reached

    def relation(self, depth):
        if not depth:
            return self.offset()
        text, pairs = self.relation(depth - 1)
        other_text, other = self.relation(self.random.randrange(depth))
        test, points = self.set(self.random.randrange(depth))
        ending = {pair for pair in pairs if pair[1] in points}
        starting = {pair for pair in pairs if pair[0] in points}
        forms = [
            lambda: (f"({text} | {other_text})", pairs | other),
            lambda: (f"[{text}, {other_text}]", pairs | other),
            lambda: (f"({text} -> {other_text})", compose(pairs, other)),
            lambda: (f"({text} -> {test})", ending),
            lambda: (f"({test} -> {text})", starting),
            lambda: (f"repeat({text})", self.closure(pairs)),
            lambda: (f"(repeat({text} -> {test}) -> {text})", compose(self.closure(ending), pairs)),
            lambda: (f"reverse({text})", {(end, start) for start, end in pairs}),
            lambda: (f"relation(p in {test}: ({text})(p))", starting),
            lambda: (f"(if {test} then {text} else {other_text})", pairs if points else other),
        ]
        return self.random.choice(forms)()

    def game(self):
        lines = [self.relation(self.random.randrange(4)) for _ in range(3)]
        walks, takes, both = (pairs for _, pairs in lines)
        moves = {pair for pair in walks | both if pair[0] in self.white and pair[1] in self.empty}
        moves |= {pair for pair in takes | both if pair[0] in self.white and pair[1] in self.black}
        attackers = {start for start, end in takes | both if start in self.white and end in self.black}
        expectations = [self.set(3) for _ in range(6)]
        expectations += [("attacks(white)", image(takes | both, self.white))]
        expectations += [("attackers(black.man, white)", attackers)]
        wrap = f"; wrap {', '.join(str(axis + 1) for axis in self.wraps)}" if self.wraps else ""
        return "\n".join(
            [
                'game "Random"',
                f"board lattice({', '.join(map(str, self.size))}) {{",
                f"names digits; holes {literal(self.holes)}; obstacles {literal(self.obstacles)}{wrap} }}",
                "sides white, black",
                f"piece man {{ moves {lines[0][0]}; captures {lines[1][0]}; reaches {lines[2][0]} }}",
                f"start {{ put my.man on by_side({literal(self.white)}, {literal(self.black)}) }}",
                "target draw when stuck",
                'test "it" {',
                "moves " + ", ".join(f'"{name(start)}-{name(end)}"' for start, end in sorted(moves)),
                f"perft {len(moves)}",
                *(f"expect {text} == {literal(points)}" for text, points in expectations),
                "}",
            ]
        )


class Algebra(CommandTest):
    def test_compiled_relations_mean_what_they_say(self):
        for seed in range(GAMES):
            with self.subTest(seed=seed):
                self.assertEqual(self.answer("test", self.write("random.abg", World(seed).game()))["passed"], 1)

"""The bundled games against known counts: those of shared/data/counts.md and of the pages in shared/theory.

Every perft figure up to twenty million and every count of positions up to ten million is here.
"""

from collections import Counter
from functools import cache
from itertools import accumulate

from corpus import QUICK, LongTest

MOST_NODES = 100_000 if QUICK else 20_000_000
MOST_STATES = 50_000 if QUICK else 10_000_000

DISGUISES = ["tic_tac_toe", "number_scrabble", "jam", "hot", "race"]
TIC_TAC_TOE = [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]

# A game is written with its options, and its figures start at depth 1.
PERFT = dict.fromkeys(DISGUISES, TIC_TAC_TOE) | {
    "reversi": [4, 12, 56, 244, 1396, 8200, 55092, 390216, 3005288],
    "english_draughts": [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564],
    "breakthrough": [22, 484, 11132, 256036, 6182818],
    "amazons": [2176, 4307152],
    "connect_four": [7, 49, 343, 2401, 16807, 117649, 823536, 5673234],
    "hex -D size=2 -D swap=false": [4, 12, 24, 12, 0],
    "air_combat_2d": [4, 24, 153, 1128, 7425, 54518, 376466, 2819526, 19720036],
    "air_combat_3d": [8, 96, 1514, 28139, 494631, 9561979],
}

# The only depth that is published, and its figure.
ONE_PERFT = {
    "los_alamos": (5, 191846),
    "capablanca": (4, 805128),
    "antichess": (4, 153299),
    "atomic": (4, 197326),
    "xiangqi": (4, 3290240),
    "minishogi": (5, 533203),
    "ataxx": (4, 155888),
}

# The perft figures, and then the number of states.
PERFT_AND_STATES = {
    "air_combat_concurrent -D size=8 -D committed=false": ([96, 16380, 2638480], 122485),
    "air_combat_concurrent -D size=9 -D committed=false": ([144, 26208, 4544176], 223033),
    "air_combat_concurrent -D size=10 -D committed=false": ([144, 29484, 5391152], 380721),
    "air_combat_concurrent -D size=12 -D committed=false": ([144, 29484, 5602896], 957997),
    "air_combat_concurrent -D size=8 -D committed=true": ([96, 16110, 2557840], 101416),
    "air_combat_concurrent -D size=9 -D committed=true": ([144, 25776, 4418608], 186220),
    "air_combat_concurrent -D size=10 -D committed=true": ([144, 28998, 5245616], 319344),
    "air_combat_concurrent -D size=12 -D committed=true": ([144, 28998, 5452368], 806744),
    "staircase_nim -D steps=3": ([6, 35, 193, 930], 132),
    "staircase_nim -D steps=4 --position coins=[2,2,2,2]": ([8, 61, 440, 2971], 530),
    "staircase_nim -D steps=5 --position coins=[1,2,3,2,1]": ([9, 80, 697, 5865], 1670),
    "northcott -D height=2 -D width=5": ([6, 24, 100, 402], 198),
    "northcott -D height=3 -D width=5": ([9, 63, 447, 2790], 1998),
    "northcott -D height=3 -D width=8": ([18, 261, 3837, 49599], 43902),
}

STATES = {
    "mnk -D width=3 -D height=3 -D k=3": 5478,
    "mnk -D width=4 -D height=3 -D k=3": 111973,
    "mnk -D width=4 -D height=4 -D k=4": 9722011,
    "hex -D size=3 -D swap=false": 5514,
    "air_combat_2d": 167089,
}

# By height; the widths start at 3.
CONNECT_FOUR_BOARDS = {
    3: [869, 12031, 158911, 2087325],
    4: [6000, 161029, 3945711],
    5: [38310, 1706255],
    6: [235781],
}

# The positions of the usual board after 0, 1, 2 and more plies.
CONNECT_FOUR_PLIES = [1, 7, 49, 238, 1120, 4263, 16422, 54859, 184275, 558186, 1662623, 4568683]

CUT_SHORT = """game "Connect Four, cut short" extends connect_four
param plies = 0
target draw when count(pieces) == plies
"""


class Counting(LongTest):
    def check_perft(self, game, figures, first_depth=1):
        for depth, nodes in enumerate(figures, first_depth):
            if nodes <= MOST_NODES:
                with self.subTest(game=game, depth=depth):
                    self.assertEqual(self.answers("perft", *game.split(), "--depth", depth)[0]["nodes"], nodes)

    def check_states(self, arguments, states):
        if states <= MOST_STATES:
            with self.subTest(game=arguments):
                self.assertEqual(self.answers("count", *arguments)[0]["states"], states)


class Perft(Counting):
    def test_every_depth(self):
        for game, figures in PERFT.items():
            self.check_perft(game, figures)

    def test_relatives_of_chess(self):
        for game, (depth, nodes) in ONE_PERFT.items():
            self.check_perft(game, [nodes], depth)


class States(Counting):
    def test_whole_games(self):
        for game, states in STATES.items():
            self.check_states(game.split(), states)

    def test_concurrent_air_combat_and_the_nim_games(self):
        for game, (figures, states) in PERFT_AND_STATES.items():
            self.check_perft(game, figures)
            self.check_states(game.split(), states)

    def test_connect_four_on_small_boards(self):
        for height, row in CONNECT_FOUR_BOARDS.items():
            for width, states in enumerate(row, 3):
                self.check_states(["connect_four", "-D", f"width={width}", "-D", f"height={height}"], states)

    def test_connect_four_ply_by_ply(self):
        game = self.write("cut_short.abg", CUT_SHORT)
        for plies, states in enumerate(accumulate(CONNECT_FOUR_PLIES)):
            self.check_states([game, "-D", f"plies={plies}"], states)


class WholeGraphs(Counting):
    """Walks small games through `moves` and `show` alone. Values are the first side's."""

    def each(self, verb, game, lines):
        return self.answers(verb, *game.split(), "--each", self.write("lines", "\n".join(lines) + "\n"))

    def explore(self, game):
        """Returns the positions by depth, the successors of each, and the value of each finished one."""
        start = self.answers("show", *game.split())[0]
        values = {start["turn"]: 1, "draw": 0}
        layers, successors, finished = [], {}, {}
        layer = {start["position"]: ""}
        while layer:
            layers.append(list(layer))
            successors |= {position: [] for position in layer}
            steps = [
                (position, f"{layer[position]} {move}")
                for position, answer in zip(layer, self.each("moves", game, layer), strict=True)
                for move in answer["moves"]
            ]
            reached = self.each("show", game, [line for _, line in steps]) if steps else []
            layer = {}
            for (position, line), answer in zip(steps, reached, strict=True):
                successors[position].append(answer["position"])
                layer[answer["position"]] = line
                if answer["outcome"]:
                    finished[answer["position"]] = values.get(answer["outcome"], -1)
        return layers, successors, finished

    def survey(self, game):
        layers, successors, finished = self.explore(game)

        @cache
        def value(position, sign):
            if position in finished:
                return finished[position]
            return sign * max(sign * value(after, -sign) for after in successors[position])

        @cache
        def games(position, result):
            if position in finished:
                return int(finished[position] == result)
            return sum(games(after, result) for after in successors[position])

        endings = Counter(finished.values())
        values = Counter(value(position, (-1) ** depth) for depth, layer in enumerate(layers) for position in layer)
        return {
            "states": len(successors),
            "moves": sum(map(len, successors.values())),
            "ended": [endings[1], endings[-1], endings[0]],
            "values": [values[1], values[0], values[-1]],
            "from depth 5": [len(layer) for layer in layers[5:]],
            "games": [games(layers[0][0], result) for result in (1, -1, 0)],
        }

    def test_the_five_disguises(self):
        positional = {
            "states": 5478,
            "moves": 16167,
            "ended": [626, 316, 16],
            "values": [2936, 1068, 1474],
            "from depth 5": [1260, 1520, 1140, 390, 78],
            "games": [131184, 77904, 46080],
        }
        race = positional | {
            "states": 5222,
            "moves": 15950,
            "ended": [574, 280, 1],
            "values": [2822, 982, 1418],
            "from depth 5": [1260, 1508, 1080, 253, 31],
        }
        for game in ["tic_tac_toe", "race"] if QUICK else DISGUISES:
            with self.subTest(game=game):
                self.assertEqual(self.survey(game), race if game == "race" else positional)

    def test_the_final_positions_of_4_3_3(self):
        if QUICK:
            self.skipTest("too slow for --quick")
        self.assertEqual(self.survey("mnk -D width=4 -D height=3 -D k=3")["ended"], [20312, 12070, 28])

"""Each place that asks for memory is refused it. The answer is then right, or the lack of memory is reported."""

import shlex
import shutil
import subprocess

import sabotage
from harness import CommandTest

FOUR = "connect_four -D width=3 -D height=3"
ENDING = "los_alamos --position 'white: king a1, rook c3; black: king e5'"
FILES = {
    "game.pgn": '[White "A"]\n\n1. e4 e5 {a note} (1... c5) 2. Nf3 Nc6 *\n',
    "game.sgf": "(;GM[1]SZ[5]AB[aa];W[ba];B[cc]C[a note](;W[ab])(;W[dd]))",
    "lines.txt": "a1\nb2 a1\n",
}

# Without memory these may be answered another way, so only the value must be the same.
WAY = ["method", "states", "in_play", "finished", "line", "best", "plies", "moves"]
# A claim that cannot be checked in every state is sampled, and the answer says so.
SAMPLING = ["proved", "pairs", "checked", "sampled", "states", "losses", "with_several_images", "most_images",
            "failing_pairs"]

# A call, and the keys of its answer that may differ. Those before the blank line are always tried.
CALLS = [
    (f"count {FOUR} --threads 2", []),
    (f"solve {FOUR} --method retrograde --all --checkpoint saved --tree", []),
    (f"solve {FOUR} --method retrograde --all --checkpoint resumed", []),
    (f"solve {FOUR} --method pns --checkpoint resumed", WAY),
    ("solve tic_tac_toe --moves 'a1 b1' --certificate new.txt", [*WAY, "strategies", "certificate"]),
    ("verify tic_tac_toe --moves 'a1 b1' --certificate win.txt", []),
    ("perft tic_tac_toe --depth 4 --divide --hash --memory 8 --threads 2", []),
    ("match tic_tac_toe --agents random,alphabeta --games 2 --nodes 50 --threads 2", []),
    ("moves tic_tac_toe --each lines.txt", []),
    ("show four.abgc --moves 1 --svg board.svg", []),

    ("solve connect_four -D width=4 -D height=4 --method retrograde --memory 1 --spill .", []),
    ("solve connect_four -D width=4 -D height=4 --all", WAY),
    (f"solve {ENDING} --method tables", []),
    ("solve reversi -D size=4 --moves 'b1 a1'", WAY),
    ("solve air_combat_2d --method lg", []),
    ("solve air_combat_2d --method construct", ["line"]),
    ("solve air_combat_concurrent --nodes 20000 --threads 1", []),
    ("solve jam --via as_tic_tac_toe", WAY + SAMPLING),
    ("verify jam", SAMPLING),
    ("discover jam", []),
    ("check chess", []),
    ("fmt chess", []),
    ("test tic_tac_toe", []),
    ("compile go -D size=5 -o go.abgc", []),
    ("ir tic_tac_toe", []),
    ("why chess e1-e2", []),
    ("replay chess game.pgn", []),
    ("show chess --record game.pgn --save copy.pgn", []),
    ("show go -D size=5 --record game.sgf --save copy.sgf", []),
    ("best tic_tac_toe --moves 'a1 b1 a2 b2' --agent mcts --nodes 300 --threads 1", ["line", "share", "value"]),
    ("bench hex -D size=4 --nodes 500", []),
    ("stats tic_tac_toe --agent random --games 4 --threads 1", []),
    ("trajectories chess --piece knight --from b1 --to c6 --svg paths.svg", []),
    ("zones air_combat_2d --svg zones.svg", []),
    ("best air_combat_2d --agent lg --nodes 200", []),
    ("best tic_tac_toe --agent positional --nodes 200", []),
    ("obtain go -D size=5 --moves 'b1 a1' --goal 'capture(a1)' --nodes 2000", []),
    ("avoid go -D size=5 --moves 'c3 a1 b1' --goal 'capture(a1)' --nodes 2000", []),
    ("goals go -D size=5", []),
    ("plan go -D size=5 --moves 'b1 a1' --nodes 2000", ["footprint", "ranking"]),
    ("help solve", []),
]
ALWAYS_TRIED = 10
SAMPLED_PLACES = 25


class Memory(CommandTest):
    def prepare(self):
        """Makes the folder of which each run has a copy."""
        model = self.folder / "model"
        model.mkdir()
        for name, contents in FILES.items():
            (model / name).write_text(contents)
        for call in ("solve tic_tac_toe --moves 'a1 b1' --certificate win.txt", f"compile {FOUR} -o four.abgc",
                     f"solve {FOUR} --method retrograde --checkpoint resumed --nodes 300",
                     f"solve {FOUR} --method pns --checkpoint resumed --nodes 100"):
            self.assertIn(sabotage.run(shlex.split(call), model).returncode, [0, 3], call)

    def fresh(self):
        shutil.rmtree(self.folder / "copy", ignore_errors=True)
        return shutil.copytree(self.folder / "model", self.folder / "copy")

    def complaint(self, call, way, expected, **orders):
        """Returns what is wrong with a sabotaged run, or None."""
        try:
            done = sabotage.run(call, self.fresh(), **orders)
        except subprocess.TimeoutExpired:
            return "it hangs"
        if done.returncode in [1, 3] and "memory" in done.stderr:
            return None
        if "Dynamic allocation failed" in done.stderr:  # nauty ends the process itself
            return None
        if done.returncode != expected.returncode:
            return f"status {done.returncode}: {done.stderr[:200]}"
        if sabotage.substance(done.stdout, way) != sabotage.substance(expected.stdout, way):
            return "the answer differs"
        return None

    def test_every_place(self):
        self.prepare()
        tried = set()
        complaints = []
        for text, way in CALLS if sabotage.IS_THOROUGH else CALLS[:ALWAYS_TRIED]:
            call = shlex.split(text)
            call += ["--engine", "interp"] * ("--engine" in self.output(call[0], "--help"))
            expected, places = sabotage.survey(call, self.fresh(), "place")
            self.assertIn(expected.returncode, [0, 3], f"{text}\n{expected.stderr}")
            for place in sabotage.some([place for place in places if place not in tried], SAMPLED_PLACES):
                tried.add(place)
                for orders in [{}, {"lasts": 1}]:
                    if complaint := self.complaint(call, way, expected, place=place, **orders):
                        complaints.append(f"{text}: {place} {orders} {sabotage.name_place(place)}: {complaint}")
                        break
        print(f"{len(tried)} places were refused memory")
        self.assertGreater(len(tried), 100)
        self.assertEqual(len(complaints), 0, "\n" + "\n".join(complaints))

"""Each published chess position, at its deepest count up to ten million, or else at its shallowest."""

import re
from collections import defaultdict

from corpus import DATA, QUICK, LongTest

MOST_NODES = 1_000_000 if QUICK else 10_000_000
QUICK_DEPTH = 4  # each depth takes a run of its own, and so compiles the game again


def cases():
    """Returns the lines, as their files have them, with their counts, by depth."""
    by_depth = defaultdict(list)
    for path in sorted((DATA / "chess-perft").glob("*.epd")):
        for line in path.read_bytes().split(b"\n"):
            counts = sorted((int(depth), int(count)) for depth, count in re.findall(rb"D(\d+) +(\d+)", line))
            small = [each for each in counts if each[1] <= MOST_NODES and (not QUICK or each[0] == QUICK_DEPTH)]
            if small or (counts and not QUICK):
                depth, count = small[-1] if small else counts[0]
                by_depth[depth].append((line, count))
    return by_depth


class ChessPerft(LongTest):
    def test_every_line(self):
        by_depth = cases()
        self.assertGreaterEqual(sum(map(len, by_depth.values())), 100 if QUICK else 308)
        for depth, lines in sorted(by_depth.items()):
            with self.subTest(depth=depth):
                path = self.write("lines.epd", b"".join(line + b"\n" for line, _ in lines))
                answers = self.answers("perft", "chess", "--depth", depth, "--each", path, "--engine", "jit")
                found = [answer["nodes"] for answer in answers]
                self.assertEqual(len(found), len(lines))
                wrong = [(line, count, nodes) for (line, count), nodes in zip(lines, found) if nodes != count]
                self.assertEqual(wrong, [])

"""Chess endings against shared/data/chess-endings, whose values and moves were read from Syzygy tables."""

import re

from corpus import DATA, QUICK, LongTest

EXACT_FILES = ["classics.epd", "pawns-3-4.epd", "pieces-4.epd"]
EXACT_COUNT = 91


def piece_count(record):
    return sum(letter.isalpha() for letter in record.split()[0])


def plain(move):
    """From e7-e8=Q to e7e8q."""
    return re.sub("[-=]", "", move).lower()


class ChessEndings(LongTest):
    def test_the_value_and_every_move_that_keeps_it(self):
        records = [line for name in EXACT_FILES for line in (DATA / "chess-endings" / name).read_text().splitlines()]
        self.assertEqual(len(records), EXACT_COUNT)
        if QUICK:
            records = [record for record in records if piece_count(record) == 3]
        positions = self.write("endings.epd", "\n".join(records))
        answers = self.answers("solve", "chess", "--all", "--each", positions, "--memory", 3800)
        for record, answer in zip(records, answers, strict=True):
            with self.subTest(record):
                listed = dict(re.findall(r'(\w+) "([^"]*)";', record))
                self.assertEqual((answer["value"], answer["proved"]), (listed["c0"], True))
                self.assertCountEqual(map(plain, answer["best"]), listed["c1"].split())

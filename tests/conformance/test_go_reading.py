"""Lambda search on Pachi's ladders and GNU Go's reading problems."""

import sys

import go_reading
from corpus import DATA, QUICK
from harness import CommandTest

FOLDER = DATA / "go-reading"
SECONDS = 5
SAMPLE = ("--nodes", 300000)


class GoReading(CommandTest):
    def test_ladders(self):
        ladders = go_reading.ladders(FOLDER)
        self.assertEqual(len(ladders), 16)
        for ladder in ladders:
            answer = go_reading.ask("avoid", ladder.size, ladder.position, f"capture({ladder.point})", "--order", 1)
            self.assertEqual(
                (answer["result"], answer["proved"]), ("lost", True) if ladder.works else ("survives", False)
            )

    def score(self, questions, least):
        cases = [case for case in go_reading.cases(FOLDER) if case.question in questions]
        cases = cases[::8] if QUICK else cases
        answers = [case.ask(*(SAMPLE if QUICK else ("--time", SECONDS))) for case in cases]
        rows = [f"\n{'Go reading':24}cases  result  and move"]
        right = 0
        for is_ko in (False, True):
            for question in questions:
                own = [pair for pair in zip(cases, answers) if pair[0].question == question and pair[0].is_ko == is_ko]
                results = sum(case.says_yes(answer) == (case.results != ["0"]) for case, answer in own)
                both = sum(case.is_right(answer) for case, answer in own)
                right += 0 if is_ko else both
                rows.append(f"  {question + (', by a ko' if is_ko else ''):22}{len(own):5}{results:8}{both:10}")
        for case, answer in zip(cases, answers):
            if not case.is_ko and case.is_contradicted(answer):
                rows.append(
                    f"  {case.name}: listed {case.results[0]} {' '.join(case.moves)}; found {answer['result']}"
                    f" {' '.join(answer['moves'][:1])} at order {answer['order']}"
                    f"{', proved' if answer['proved'] else ''}"
                )
        print("\n".join(rows), file=sys.stderr, flush=True)
        plain = sum(not case.is_ko for case in cases)
        self.assertGreaterEqual(right, plain // 2 if QUICK else least)

    def test_attack_and_defend(self):
        self.score(("attack", "defend"), 86)

    def test_connect_and_disconnect(self):
        self.score(("connect", "disconnect"), 60)

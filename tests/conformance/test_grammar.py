"""The grammar of translations on many positions. Each test prints the figures that docs/grammar.md gives."""

import random
import re
import sys
import unittest
from statistics import mean

import aircraft
from corpus import DATA, QUICK, LongTest

SEED = 2026
VALUES = {1: "win", 0: "draw", -1: "loss"}


def report(text):
    print(f"  {text}", file=sys.stderr)


def work(answer):
    return answer["nodes"] + answer["local_nodes"]


class Estimates(LongTest):
    def each(self, positions, *call):
        answers = self.answers(*call, "--each", self.write("positions", "\n".join(positions)), "--threads", 1)
        self.assertEqual(len(answers), len(positions))
        return answers


class FourAircraft(Estimates):
    def check(self, title, states, values, compared):
        positions = [aircraft.position_text(state) for state in states]
        answers = self.each(positions, "solve", "air_combat_2d", "--method", "lg")
        exact = mean(answer["value"] == VALUES[values[state]] for state, answer in zip(states, answers))
        kept = mean(
            -values[aircraft.successors(state)[answer["best"][0]]] == values[state]
            for state, answer in zip(states, answers)
        )
        ours = mean(map(work, answers[:compared]))
        theirs = mean(map(work, self.each(positions[:compared], "solve", "air_combat_2d", "--method", "alphabeta")))
        report(
            f"{len(states)} {title}: value exact {exact:.1%}, move keeps it {kept:.1%}, {mean(map(work, answers)):.0f} "
            f"nodes; on {compared} of them {ours:.0f} against alpha-beta's {theirs:.0f}"
        )
        self.assertGreaterEqual(exact, 0.95)
        self.assertGreaterEqual(kept, 0.97)
        self.assertLessEqual(ours, theirs / 10)

    def test_states_that_play_reaches(self):
        values = aircraft.solve([aircraft.START])
        unfinished = sorted(state for state in values if aircraft.result(state) is None)
        self.assertEqual((len(values), len(unfinished)), (167089, 132163))
        self.check("reachable states", random.Random(SEED).sample(unfinished, 1000), values, 100 if QUICK else 1000)

    @unittest.skipIf(QUICK, "too slow for --quick")
    def test_all_four_placed_at_random(self):
        draw = random.Random(SEED)
        states = []
        while len(states) < 1000:
            state = (*draw.sample(aircraft.CELLS, 2), draw.randint(31, 37), draw.randint(82, 88), draw.randint(0, 1))
            if len(set(state[:4])) == 4 and state[0] not in aircraft.AROUND[state[1]]:
                states.append(state)
        self.check("placements", states, aircraft.solve(states), 25)

    def test_the_tree_grows_no_faster_than_the_board(self):
        sizes = [8, 9, 10, 11, 12, 16, 24, 32, 48, 63, 64]
        answers = [self.answer("solve", "air_combat_2d", "-D", f"size={size}", "--method", "lg") for size in sizes]
        report(f"n x n, nodes: {dict(zip(sizes, (answer['nodes'] for answer in answers)))}")
        for size, answer in zip(sizes, answers):
            diagonal = "-".join(f"{n}_{n}" if n > 9 else f"{n}{n}" for n in (size, size - 1))
            self.assertEqual((answer["value"], answer["best"]), ("draw", [diagonal]))
            self.assertLessEqual(work(answer), work(answers[0]) * (size / 8) ** 2)

    def test_only_the_diagonal_step_draws(self):
        for size in range(8, 10 if QUICK else 13):
            with self.subTest(size):
                call = ["solve", "air_combat_2d", "-D", f"size={size}", "--all", "--method"]
                estimate, exact = self.answer(*call, "lg"), self.answer(*call, "retrograde")
                self.assertEqual((exact["value"], len(exact["best"])), ("draw", 1))
                self.assertEqual(estimate["best"], exact["best"])
                report(f"every first move on {size} x {size}: {estimate['nodes']} nodes")


class Chess(Estimates):
    def records(self, name):
        return (DATA / name).read_text(encoding="utf-8").splitlines()

    def field(self, record, name):
        return re.search(rf'\b{name} "?([^";]*)', record)[1]

    def test_pawn_endings(self):
        records = [line for line in self.records("chess-endings/pawns-3-4.epd") if self.field(line, "c0") != "loss"]
        answers = self.each(records, "solve", "chess", "--method", "lg")
        kept = sum(
            re.sub("[-=]", "", answer["best"][0]).lower() in self.field(record, "c1").split()
            for record, answer in zip(records, answers)
        )
        exact = sum(answer["value"] == self.field(record, "c0") for record, answer in zip(records, answers))
        report(
            f"{len(records)} pawn endings: value exact {exact}, move keeps it {kept}, "
            f"{mean(map(work, answers)):.0f} nodes"
        )
        self.assertGreaterEqual(kept, 0.8 * len(records))

    @unittest.skipIf(QUICK, "too slow for --quick")
    def test_botvinnik_and_nadareishvili(self):
        studies = {
            "8/p3q1kp/1p2Pnp1/3pQ3/2pP4/1nP3N1/1B4PP/6K1 w - - 0 30": "b2-a3",
            "7K/2p5/4p3/2p2kPP/8/4P3/2b5/4n3 w - - 0 1": "g5-g6",
        }
        answers = self.each(list(studies), "solve", "chess", "--method", "lg", "--nodes", 100000)
        for move, answer in zip(studies.values(), answers):
            report(f"{move} wins; lg gives {answer['estimate']}, with the line {' '.join(answer['line'])}")
            self.assertLessEqual(work(answer), 100000)
        self.assertEqual([answer["best"][0] for answer in answers], list(studies.values()))

    def test_tactics_at_equal_nodes(self):
        records = self.records("chess-tactics/wacnew.epd")[: 20 if QUICK else None]
        right = [{self.after(record, move) for move in self.field(record, "bm").split()} for record in records]
        solved = {}
        for agent in ["lg", "alphabeta"]:
            answers = self.each(records, "best", "chess", "--agent", agent, "--nodes", 10000)
            solved[agent] = [
                self.after(record, answer["move"]) in positions
                for record, answer, positions in zip(records, answers, right)
            ]
        for agent, marks in solved.items():
            report(
                f"{agent} solves {sum(marks)} of {len(records)} at 10,000 nodes, "
                f"{sum(marks[1::2])} of them even-numbered"
            )
        self.assertGreater(sum(solved["lg"]), sum(solved["alphabeta"]))

    def after(self, record, move):
        return self.answer("show", "chess", "--position", " ".join(record.split()[:4]), "--moves", move)["position"]

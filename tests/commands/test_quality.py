"""Exchanges and the quality of zones. The figures expected were worked out from the definitions."""

from harness import CommandTest

REVERSAL = "white: knight d4, pawn e2; black: pawn d3, rook g7, pawn g4; turn white"

# Each of the eight lines to d4 is filled by one side's sliders, which can capture there in 10^11 orders.
BATTERIES = """game "Batteries"
import grid
board square(7)
sides white, black
piece heavy "H" value 9 { reaches slide(adjacent) }
piece middle "M" value 5 { reaches slide(adjacent) }
piece light "L" value 2 { reaches slide(adjacent) }
start {
    put my.heavy on by_side({c3, d3, e3, c4}, {e5, d5, c5, e4})
    put my.middle on by_side({b2, d2, f2, b4}, {f6, d6, b6, f4})
    put my.light on by_side({a1, d1, g1, a4}, {g7, d7, a7, g4})
}
target loss when stuck
"""

# Every stone attacks every point.
CROWD = """game "Crowd"
import grid
import graphs
board square(7)
sides white, black
piece stone { reaches arc(points, points) }
start { put my.stone on my_rank(1) | my_rank(2) | my_rank(3) }
target loss when stuck
"""


class Quality(CommandTest):
    def zones(self, position, *options, horizon=2):
        self.whole = self.answer("zones", "chess", "--position", position, "--kind", "attack", "--horizon", horizon,
                                 *options)
        return {"-".join(zone["trajectories"][0]["path"]): zone for zone in self.whole["zones"]}

    def test_a_slider_behind_another_joins_the_exchange(self):
        for behind, exchange, opt in [("", -4, ["d8"]), (" d1", 1, ["d1"])]:
            zones = self.zones(f"white: rook d2{behind}; black: pawn d5, rook d8", "--quality", "constant", horizon=1)
            self.assertEqual(zones["d2-d5"]["stops"],
                             [{"point": "d5", "open": exchange >= 0, "exchange": exchange, "opt": opt}])

    def test_a_side_may_stop_capturing(self):
        zones = self.zones("white: knight c3, pawn e4; black: pawn d5, queen d8", "--quality", "constant", horizon=1)
        self.assertEqual(zones["e4-d5"]["stops"][0]["exchange"], 1)

    def test_a_friend_closes_a_stop(self):
        zones = self.zones("white: rook a1, pawn a4; black: knight d4", "--quality", "constant")
        self.assertEqual((zones["a1-a4-d4"]["quality"], zones["a1-d1-d4"]["quality"]), (2, 4))
        self.assertIsNone(zones["a1-a4-d4"]["stops"][0]["exchange"])

    def test_a_target_without_an_open_retreat_is_vulnerable(self):
        for bishop, quality in [("", 4), (", bishop a5", 8)]:
            zone = self.zones(f"white: rook h1{bishop}; black: knight a8", "--quality", "constant")["h1-h8-a8"]
            self.assertEqual(zone["quality"], quality)
            self.assertEqual({cell["point"]: cell["open"] for cell in zone["retreats"]},
                             dict.fromkeys(["b6", "c7"], not bishop))

    def test_situational_quality_reverses_the_constant_order(self):
        constant = list(self.zones(REVERSAL, "--quality", "constant"))
        self.assertLess(constant.index("d3-e2"), constant.index("g7-e7-e2"))
        zones = self.zones(REVERSAL)
        self.assertGreater(list(zones).index("d3-e2"), list(zones).index("g7-e7-e2"))
        values = {piece["point"]: piece["situational_value"] for piece in self.whole["pieces"]}
        pawn, rook = zones["d3-e2"], zones["g7-e7-e2"]
        self.assertEqual([(zone["constant_quality"], zone["quality"]) for zone in (pawn, rook)], [(4, 2), (2, 4)])
        self.assertEqual(pawn["stops"][-1]["exchange"], values["e2"] - values["d3"])
        self.assertEqual(rook["stops"][-1]["exchange"], values["e2"] - values["g7"] + values["d4"])

    def test_a_spot_raises_a_value_by_an_eighth_of_its_quality(self):
        # The bishop alone closes the rook's one stop, and the rook alone the pawn's one retreat: a spot of 2 each.
        self.zones("white: rook d1; black: pawn d5, bishop g8", horizon=1)
        self.assertEqual({piece["point"]: piece["situational_value"] for piece in self.whole["pieces"]},
                         {"d1": 5.25, "d5": 1, "g8": 3.25})

    def test_quality_by_search_follows_the_rule_of_the_square(self):
        for king, turn, wins in [("e6", "white", True), ("d6", "white", False), ("e6", "black", False)]:
            with self.subTest(king=king, turn=turn):
                zones = self.zones(f"white: pawn b6; black: king {king}; turn {turn}", "--quality", "search")
                # A promotion gains 8.
                self.assertEqual(zones["b6-b7-b8"]["quality"], 8 if wins else 0)
                self.assertGreater(self.whole["local_nodes"], 0)

    def test_search_gives_a_spot_to_the_piece_that_holds_a_zone(self):
        self.zones("white: pawn b6; black: knight e6; turn white", "--quality", "search")
        self.assertEqual({piece["point"]: piece["situational_value"] for piece in self.whole["pieces"]},
                         {"b6": 2, "e6": 3})
        self.zones("white: pawn b6; black: knight e5; turn white", "--quality", "search")
        self.assertEqual({piece["point"]: piece["situational_value"] for piece in self.whole["pieces"]},
                         {"b6": 1, "e5": 4})

    def test_an_exchange_with_too_many_orders_ends(self):
        answer = self.answer("best", self.write("batteries.abg", BATTERIES), "--agent", "lg", "--nodes", 1)
        self.assertIn("takes the heavy", answer["reason"])

    def test_a_search_with_too_many_orders_ends(self):
        self.assertIn("nodes ran out", self.refusal("zones", self.write("crowd.abg", CROWD), "--horizon", 1, "--main",
                                                    "a1", "--quality", "search", "--nodes", 20000, status=3))

    def test_a_lame_leaper_on_a_large_board(self):
        game = self.write("lame.abg", """game "Lame"
import grid
import fairy
board square(200)
sides white, black
piece horse { reaches horse_move }
start { put my.horse on by_side({e5, e6}, {f7, g6}) }
target loss when stuck
""")
        zones = self.answer("zones", game, "--horizon", 1, "--main", "e5", "--kind", "attack")["zones"]
        self.assertEqual({zone["focus"]: zone["stops"][0]["open"] for zone in zones}, {"f7": False, "g6": True})

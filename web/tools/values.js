// An agent's advice, exact values, and a game's balance.

import { button, counted, html } from "../dom.js";
import { marksOfMove } from "../marks.js";
import { listing, note, Setting, TIME_LIMITS, variation, verdict } from "./parts.js";

/**
 * @typedef {import("../analysis.js").Analysis} Analysis
 * @typedef {import("../analysis.js").Tool} Tool
 * @typedef {{move: string, value: string, plies?: number | null}} Rated
 * @typedef {{value?: string, proved: boolean, plies: number | null, line: string[], moves?: Rated[]}} Solution
 */

/** @type {Record<string, import("../marks.js").Tone>} */
const TONES = { win: "good", draw: "even", loss: "bad" };
const MOST_ARROWS = 12;
const MOST_ROWS = 400;

/**
 * @param {Analysis} analysis
 * @returns {Tool}
 */
export function hintTool(analysis) {
    const { session } = analysis;
    const agent = new Setting(analysis, "Agent", session.site.play?.agent ?? "");
    const time = new Setting(analysis, "Time", "1");
    return {
        title: "Hint",
        about: "The move that an agent would choose.",
        suits: true,
        controls: () => [agent.control(session.site.play?.agents ?? []), time.control(TIME_LIMITS)],
        async run(view) {
            if (view.outcome) return;
            /** @type {import("../api.js").Reply<{move?: string, reason: string, line: string[]}>} */
            const { answer } = await analysis.ask("best", { agent: agent.value, time: time.value });
            const { move = "" } = answer;
            const line = session.game.turns !== "together" && variation(answer.line);
            const shown = move ? [analysis.moveButton(move), note(answer.reason), line] : [note(answer.stopped)];
            analysis.show(shown, marksOfMove(view, move, "main"));
        },
    };
}

/**
 * Where pieces move, an arrow for each move would hide the board, so only the best have one.
 * @param {import("../types.js").View} view
 * @param {Rated[]} moves Best first.
 */
function marksOfValues(view, moves) {
    const marks = moves.map(({ move, value, plies }) => {
        const label = value in TONES ? value[0].toUpperCase() + (plies ?? "") : "?";
        return marksOfMove(view, move, TONES[value] ?? "faint", label);
    });
    const isCrowded = moves.length > MOST_ARROWS;
    return marks
        .filter((own, index) => !isCrowded || own[0]?.shape !== "arrow" || moves[index].value === moves[0].value)
        .reverse()
        .flat();
}

/**
 * @param {Analysis} analysis
 * @returns {Tool}
 */
export function solveTool(analysis) {
    const time = new Setting(analysis, "At most", "10");
    const lengths = new Setting(analysis, "Find", "");
    return {
        title: "Solve",
        about: "The value of each move under best play.",
        suits: true,
        controls: () => [
            lengths.control([
                ["", "values"],
                ["shortest", "values and lengths"],
            ]),
            time.control(TIME_LIMITS),
        ],
        async run(view) {
            if (view.outcome) return;
            /** @type {import("../api.js").Reply<Solution>} */
            const { answer } = await analysis.ask("solve", {
                all: true,
                shortest: Boolean(lengths.value),
                time: time.value,
            });
            const { value = "unknown", moves = [] } = answer;
            const length = answer.plies ? ` in ${counted(answer.plies, "turn")}` : "";
            const summary = value === "draw" ? "a draw" : `a ${value} for ${view.turn}${length}`;
            const rows = moves
                .slice(0, MOST_ROWS)
                .map((rated) => [
                    analysis.moveButton(rated.move),
                    html("span", { class: `pill ${TONES[rated.value] ?? "faint"}` }, rated.value),
                    rated.plies ? `in ${rated.plies}` : "",
                ]);
            const heading =
                value in TONES
                    ? verdict(TONES[value], summary, answer.proved ? "proved" : "not proved")
                    : verdict("faint", "not solved");
            analysis.show(
                [heading, note(answer.stopped), variation(answer.line), listing(rows)],
                marksOfValues(view, moves),
            );
        },
    };
}

/**
 * @param {Analysis} analysis
 * @returns {Tool}
 */
export function balanceTool(analysis) {
    let isWanted = false;
    const start = () => {
        isWanted = true;
        analysis.rerun();
    };
    return {
        title: "Balance",
        about: "Plays many games from here, to see whether they are fair.",
        suits: true,
        controls: () => [button("Play the games", start, { "data-key": "balance" })],
        async run() {
            if (!isWanted) return;
            isWanted = false;
            const { answer, text } = await analysis.ask("stats", {});
            analysis.show([html("pre", {}, text), note(answer.stopped)]);
        },
    };
}

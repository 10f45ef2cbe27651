// Goals that a side can obtain or avoid, and the strategic theme.

import { button, counted, field, html, menu } from "../dom.js";
import { marksOfMove } from "../marks.js";
import { legend, note, Setting, TIME_LIMITS, variation, verdict } from "./parts.js";

/**
 * @typedef {import("../analysis.js").Analysis} Analysis
 * @typedef {import("../analysis.js").Tool} Tool
 * @typedef {import("../marks.js").Tone} Tone
 * @typedef {import("../types.js").View} View
 * @typedef {{move: string, status: string, proved: boolean}} Defence
 * @typedef {object} Reading
 * @property {string} [result]
 * @property {number | null} order
 * @property {boolean} [proved]
 * @property {string[]} [moves]
 * @property {string[]} [line]
 * @property {Defence[]} [candidates]
 * @property {string | null} [resistant]
 * @property {string} [stopped]
 * @typedef {{model: string, value: number, footprint: string[]}} Theme
 * @typedef {{theme?: string | null, move?: string, verified: string | null, ranking?: Theme[]}} Plan
 */

/** @type {Record<string, [Tone, string]>} A refuted move has no mark. */
const DEFENCES = {
    untried: ["faint", "–"],
    "in analysis": ["enemy", "∗"],
    undecided: ["even", "?"],
    survives: ["friend", "+"],
    safe: ["good", "!"],
};

/** @type {Record<string, Tone>} */
const RESULTS = { obtained: "good", safe: "good", survives: "friend", failed: "bad", lost: "bad" };
const MOST_LISTED = 24;
const MOST_THEMES = 10;

/**
 * @param {Analysis} analysis
 * @param {View} view
 * @param {Reading} reading
 */
function showReading(analysis, view, { result, order, proved, moves = [], line, candidates, resistant, stopped }) {
    const marks = (candidates ?? []).flatMap(({ move, status, proved: isProved }) => {
        const look = DEFENCES[isProved && status !== "refuted" ? "safe" : status];
        return look ? marksOfMove(view, move, ...look) : [];
    });
    if (!candidates) marks.push(...moves.flatMap((move) => marksOfMove(view, move, "good", "!")));
    const standing = candidates?.filter((each) => each.status !== "refuted").length;
    const grounds = [
        typeof order === "number" && `order ${order}`,
        result && (proved ? "proved" : "not proved"),
        candidates && `${standing} of ${counted(candidates.length, "move")} not refuted`,
    ];
    /** @type {[Tone, string][]} */
    const key = Object.entries(DEFENCES).map(([word, [tone, sign]]) => [tone, `${sign} ${word}`]);
    const listed = (resistant ? [resistant] : moves.slice(0, MOST_LISTED)).map((move) => analysis.moveButton(move));
    const shown = [
        verdict(RESULTS[result ?? ""] ?? "faint", result ?? "reading…", grounds.filter(Boolean).join(", ")),
        note(stopped),
        resistant && note("the most resistant move:"),
        html("div", { class: "chips" }, listed),
        variation(line),
        candidates && legend(...key),
    ];
    analysis.show(shown, marks.reverse());
}

/**
 * The goal stays with its owner, so after a move `obtain` gives way to `avoid`.
 * @param {Analysis} analysis
 * @returns {Tool}
 */
export function goalTool(analysis) {
    const { game } = analysis.session;
    const goals = [{ name: "win", parameters: [] }, ...game.goals.filter((goal) => goal.name !== "win")];
    const owner = new Setting(analysis, "Goal of", "");
    const time = new Setting(analysis, "At most", "10");
    let [name, text] = ["win", "win"];
    const blank = /<\w+>/;
    const blankPoint = /<point>/;

    /** @param {string} written */
    const write = (written) => {
        text = written;
        analysis.rerun();
    };

    /** @param {string} chosen */
    const choose = (chosen) => {
        const blanks = goals.find((goal) => goal.name === chosen)?.parameters.map(({ type }) => `<${type}>`) ?? [];
        name = chosen;
        write(blanks.length ? `${name}(${blanks.join(", ")})` : name);
    };
    return {
        title: "Goal",
        about: "How a side forces a goal by threats, or which moves hold out against it.",
        suits: game.turns !== "together",
        controls(view) {
            owner.value ||= view.turn;
            const input = html("input", { value: text, spellcheck: "false", "data-key": "goal text" });
            input.addEventListener("change", () => write(input.value));
            return [
                owner.control(
                    game.sides.map((side) => [side, `${side}, to ${side === view.turn ? "obtain" : "avoid"}`]),
                ),
                goals.length > 1 &&
                    field(
                        "Goal",
                        menu(
                            goals.map((goal) => goal.name),
                            name,
                            choose,
                            { "data-key": "goal" },
                        ),
                    ),
                goals.length > 1 && field("In full", input),
                time.control(TIME_LIMITS),
            ];
        },
        pick(point) {
            if (!blankPoint.test(text)) return false;
            write(text.replace(blankPoint, () => point));
            return true;
        },
        async run(view) {
            if (blankPoint.test(text)) return analysis.show([note("click a point for the goal")]);
            if (blank.test(text)) return analysis.show([note("type the goal's other arguments, and press Enter")]);
            if (view.outcome) return;
            /** @param {Reading} reading */
            const show = (reading) => showReading(analysis, view, reading);
            const verb = owner.value === view.turn ? "obtain" : "avoid";
            show((await analysis.ask(verb, { goal: text, time: time.value }, show)).answer);
        },
    };
}

/**
 * @param {Analysis} analysis
 * @param {View} view
 * @param {Plan} plan
 * @param {Theme | undefined} shown
 */
function showTheme(analysis, view, plan, shown) {
    const { theme, move = "", verified, ranking = [] } = plan;
    const choices = ranking.slice(0, MOST_THEMES).map((each) => {
        const label = [html("span", {}, each.model), html("small", {}, `worth ${each.value}`)];
        const traits = { "aria-pressed": String(each === shown), "data-key": each.model };
        return button(label, () => showTheme(analysis, view, plan, each), traits);
    });
    const heading = html(
        "p",
        { class: "verdict main" },
        html("strong", {}, theme ?? "No theme"),
        html("small", {}, verified),
    );
    analysis.show(
        [heading, move && analysis.moveButton(move), html("div", { class: "options" }, choices)],
        [
            { shape: "tint", at: shown?.footprint ?? [], tone: "main" },
            ...(shown?.model === theme || !shown ? marksOfMove(view, move, "main", "★") : []),
        ],
    );
}

/**
 * @param {Analysis} analysis
 * @returns {Tool}
 */
export function planTool(analysis) {
    const time = new Setting(analysis, "At most", "10");
    return {
        title: "Plan",
        about: "The strategic theme, the points that it concerns, and its rivals.",
        suits: analysis.session.game.models,
        controls: () => [time.control(TIME_LIMITS)],
        async run(view) {
            if (view.outcome) return;
            /** @type {import("../api.js").Reply<Plan>} */
            const { answer } = await analysis.ask("plan", { time: time.value });
            if (!answer.move) analysis.show([note(answer.stopped)]);
            else
                showTheme(
                    analysis,
                    view,
                    answer,
                    answer.ranking?.find((each) => each.model === answer.theme),
                );
        },
    };
}

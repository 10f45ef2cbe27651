// A piece's reach, its trajectories, and zones.

import { button, counted, html, sentence } from "../dom.js";
import { legend, listing, note, Setting, verdict } from "./parts.js";

/**
 * @typedef {import("../analysis.js").Analysis} Analysis
 * @typedef {import("../analysis.js").Tool} Tool
 * @typedef {import("../marks.js").Mark} Mark
 * @typedef {import("../types.js").View} View
 * @typedef {{piece: string, side: string, path: string[], time: number, level: number}} Trajectory
 * @typedef {{length: number | null, count: number, cells: string[], paths: string[][]}} Bundle
 * @typedef {object} Zone
 * @property {string} kind
 * @property {string} side
 * @property {string | null} status
 * @property {Trajectory[]} trajectories
 * @property {{points: string[], gateways: string[]} | null} [region]
 */

const MOST_PATHS = 300;
const MOST_ZONES = 20;
const MOST_NUMBERED = 1500;

/** @param {Analysis} analysis */
function hasReach({ session: { game } }) {
    return game.board !== null && game.kinds.some((kind) => kind.reach);
}

/**
 * @param {Analysis} analysis
 * @param {View} view
 */
function movers({ session: { game } }, view) {
    return view.pieces.filter((piece) => game.kinds.some((kind) => kind.name === piece.kind && kind.reach));
}

/**
 * @param {Analysis} analysis
 * @returns {Tool}
 */
export function reachTool(analysis) {
    let from = "";
    return {
        title: "Reach",
        about: "How many steps a piece needs to each point, with the other pieces off the board.",
        suits: hasReach(analysis),
        pick(point, view) {
            if (!movers(analysis, view).some((piece) => piece.point === point)) return false;
            from = point;
            analysis.rerun();
            return false;
        },
        async run(view) {
            const last = view.line.at(-1)?.points;
            if (last?.[0] === from && !view.pieces.some((piece) => piece.point === from)) from = last[1];
            const piece = movers(analysis, view).find((each) => each.point === from);
            if (!piece) return analysis.show([note("click a piece")]);
            /** @type {import("../api.js").Reply<{steps: string[][], captures: string[]}>} */
            const {
                answer: { steps, captures },
            } = await analysis.ask("reach", { from });
            const count = steps.flat().length;
            /** @type {Mark[]} */
            const marks = [
                { shape: "ring", at: [from], tone: "main" },
                { shape: "ring", at: captures, tone: "bad", strength: 0.7 },
            ];
            for (const [index, at] of steps.entries()) {
                const look = { at, text: String(index + 1), strength: 1 - (0.6 * index) / steps.length };
                marks.push({ ...look, shape: count > MOST_NUMBERED ? "tint" : "tag", tone: "friend" });
            }
            const summary = `${counted(count, "point")} within ${counted(steps.length, "step")}`;
            const heading = verdict("friend", `${piece.side} ${piece.kind} on ${from}`, summary);
            analysis.show(
                [heading, legend(["friend", "steps to get there"], ["bad", "captures from where it is"])],
                marks,
            );
        },
    };
}

/**
 * @param {Analysis} analysis
 * @returns {Tool}
 */
export function pathsTool(analysis) {
    let [from, to] = ["", ""];
    const slack = new Setting(analysis, "Length", "0");
    return {
        title: "Paths",
        about: "A piece's trajectories to a point. While this is open, clicks make no moves.",
        suits: hasReach(analysis),
        controls: () => [
            slack.control([
                ["0", "shortest"],
                ["1", "one step more"],
                ["2", "two steps more"],
            ]),
        ],
        pick(point, view) {
            const isPiece = movers(analysis, view).some((piece) => piece.point === point);
            [from, to] = isPiece && (!from || to) ? [point, ""] : [from, from && point];
            analysis.rerun();
            return true;
        },
        async run(view) {
            const piece = movers(analysis, view).find((each) => each.point === from);
            if (!piece) [from, to] = ["", ""];
            /** @type {Mark[]} */
            const marks = [{ shape: "ring", at: [from, to], tone: "main" }];
            if (!piece || !to)
                return analysis.show([note(piece ? "now click where it should go" : "click a piece")], marks);

            const turn = analysis.session.game.turns === "together" ? null : piece.side;
            const question = { piece: piece.kind, from, to, turn, limit: MOST_PATHS };
            /** @type {import("../api.js").Reply<Bundle>} */
            let reply = await analysis.ask("trajectories", question);
            if (reply.answer.length && slack.value !== "0") {
                reply = await analysis.ask("trajectories", {
                    ...question,
                    length: reply.answer.length + Number(slack.value),
                });
            }
            const { length, count, cells, paths } = reply.answer;
            const steps = new Set(paths.flatMap((path) => path.slice(1).map((end, index) => `${path[index]}\n${end}`)));
            marks.push({ shape: "tint", at: cells, tone: "main" });
            for (const step of steps) marks.push({ shape: "line", at: step.split("\n"), tone: "main" });
            const summary = count ? `${counted(count, "path")} of ${counted(length ?? 0, "step")}` : "no path";
            const shortfall = count > paths.length && note(`the lines show the first ${paths.length}`);
            analysis.show([verdict("main", summary, `${piece.kind} from ${from} to ${to}`), shortfall], marks);
        },
    };
}

/**
 * @param {Zone} zone
 * @param {Trajectory} trajectory
 * @returns {import("../marks.js").Tone}
 */
function toneOf(zone, trajectory) {
    return trajectory.level === 0 ? "main" : trajectory.side === zone.side ? "friend" : "enemy";
}

/** @param {Zone} zone */
function marksOfZone(zone) {
    const { points = [], gateways = [] } = zone.region ?? {};
    /** @type {Mark[]} */
    const marks = [
        { shape: "tint", at: points, tone: "even", strength: 0.7 },
        { shape: "badge", at: gateways, tone: "even", text: "G" },
    ];
    for (const trajectory of [...zone.trajectories].reverse()) {
        const tone = toneOf(zone, trajectory);
        marks.push({ shape: "arrow", at: trajectory.path, tone, strength: trajectory.level > 1 ? 0.6 : 1 });
        marks.push({ shape: "tag", at: trajectory.path.slice(0, 1), tone, text: String(trajectory.time) });
    }
    return marks;
}

/**
 * @param {Analysis} analysis
 * @param {Zone[]} zones
 * @param {Zone} shown
 */
function showZone(analysis, zones, shown) {
    const choices = zones.map((zone, index) => {
        const [{ piece, path }] = zone.trajectories;
        const label = [
            analysis.session.look.swatch(zone.side),
            html("span", {}, `${piece} ${path.length > 6 ? `${path[0]} → ${path.at(-1)}` : path.join("-")}`),
            html("small", {}, [zone.kind, zone.status].filter(Boolean).join(", ")),
        ];
        const traits = { "aria-pressed": String(zone === shown), "data-key": `zone ${index}` };
        return button(label, () => showZone(analysis, zones, zone), traits);
    });
    const rows = shown.trajectories.map((trajectory) => [
        html("span", { class: `pill ${toneOf(shown, trajectory)}` }, `time ${trajectory.time}`),
        `${sentence(trajectory.piece)} ${trajectory.path.join("-")}`,
    ]);
    const key = legend(["main", "main"], ["enemy", "against"], ["friend", "in support"], ["even", "gateways"]);
    analysis.show([listing(rows), key, html("div", { class: "options" }, choices)], marksOfZone(shown));
}

/**
 * @param {Analysis} analysis
 * @returns {Tool}
 */
export function zonesTool(analysis) {
    const horizon = new Setting(analysis, "Horizon", "4");
    const region = new Setting(analysis, "Gateways for", "");
    return {
        title: "Zones",
        about: "Each attack, with all that can interfere in time. A number is the time that a piece has.",
        suits: hasReach(analysis),
        controls(view) {
            /** @type {[string, string][]} */
            const pieces = movers(analysis, view).map(({ side, kind, point }) => [point, `${side} ${kind} ${point}`]);
            if (!pieces.some(([point]) => point === region.value)) region.value = "";
            return [
                horizon.control(["2", "3", "4", "6", "8", "16", "32"]),
                region.control([["", "no piece"], ...pieces]),
            ];
        },
        async run() {
            const options = { horizon: horizon.value, region: region.value || null, limit: MOST_ZONES };
            /** @type {import("../api.js").Reply<{zones?: Zone[]}>} */
            const { answer } = await analysis.ask("zones", options);
            const zones = answer.zones ?? [];
            if (zones.length) showZone(analysis, zones, zones[0]);
            else analysis.show([note(answer.stopped ?? "there are no zones within this horizon")]);
        },
    };
}

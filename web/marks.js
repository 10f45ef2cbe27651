// What is drawn over a position: the last move, the choices, and the results of analyses.

import { polyline, shift } from "./board.js";
import { counterKey } from "./counters.js";
import { inscribe, ORIGIN, svg } from "./dom.js";

/**
 * @typedef {"good" | "bad" | "even" | "main" | "friend" | "enemy" | "last" | "choice" | "faint"} Tone
 * @typedef {object} Mark
 * @property {"tint" | "ring" | "halo" | "dot" | "badge" | "tag" | "arrow" | "line"} shape A halo is a wide
 *     ring, and a tag is a badge in a corner.
 * @property {string[]} at The spots: one after another for an arrow or a line, and otherwise each for itself.
 * @property {Tone} tone
 * @property {string} [text]
 * @property {number} [strength] From 0 to 1.
 * @typedef {import("./types.js").Place & {radius?: number}} Site
 */

/**
 * Returns the marks that show a move, wherever it is made.
 * @param {import("./types.js").View} view
 * @param {string} text The move's.
 * @param {Tone} tone
 * @param {string} [label]
 * @returns {Mark[]}
 */
export function marksOfMove(view, text, tone, label) {
    const move = view.moves.find((each) => each.move === text);
    if (!move) return [];
    const { points, counter } = move;
    const spots = counter
        ? [counterKey(counter.variable, counter.element, counter.value), counterKey(counter.variable, counter.element)]
        : points.slice(-1);
    /** @type {Mark} */
    const end = { shape: label ? "badge" : "ring", at: [spots.join("\t")], tone, text: label };
    if (new Set(points).size < 2) return [end];
    return [{ shape: "arrow", at: points, tone }, ...(label ? [end] : [])];
}

/**
 * Returns the place that lies some way from one towards another, but never beyond two fifths of it.
 * @param {Site} from
 * @param {Site} to
 * @param {number} distance
 */
function along(from, to, distance) {
    const share = Math.min(0.4, distance / Math.hypot(to.x - from.x, to.y - from.y));
    return { x: from.x + share * (to.x - from.x), y: from.y + share * (to.y - from.y) };
}

/**
 * It starts clear of the piece that it belongs to.
 * @param {Site[]} places
 * @param {number} boost
 */
function drawArrow(places, boost) {
    const [before, end] = places.slice(-2);
    const [tail, base] = [along(places[0], places[1], 0.34 * boost), along(end, before, 0.34 * boost)];
    const back = Math.hypot(end.x - base.x, end.y - base.y);
    const angle = (Math.atan2(end.y - before.y, end.x - before.x) * 180) / Math.PI;
    const head = { class: "head", d: "M-.02 -.19l.3 .19l-.3 .19z" };
    return [
        svg("path", { class: "shaft", d: polyline([tail, ...places.slice(1, -1), base]) }),
        svg("path", { ...head, transform: `${shift(base)} rotate(${angle}) scale(${back / 0.34})` }),
    ];
}

/**
 * @param {Mark} mark
 * @param {Site} site
 */
function drawSpot({ shape, text = "" }, site) {
    const transform = shift(site);
    const radius = site.radius ?? 0.44;
    if (shape === "dot") return svg("circle", { class: "dot", r: 0.13, transform });
    if (shape === "ring") return svg("g", { transform }, svg("circle", { class: "ring boosted", r: radius }));
    if (shape === "halo") return svg("g", { transform }, svg("circle", { class: "halo boosted", r: 2.1 }));
    const half = 0.11 + 0.09 * Math.max([...text].length, 1.3);
    const badge = svg(
        "g",
        { class: "badge boosted" },
        svg("rect", { x: -half, y: -0.227, width: 2 * half, height: 0.454, rx: 0.227 }),
        inscribe(text, ORIGIN, 0.26),
    );
    const size = shape === "tag" ? "translate(.3 -.3) scale(.8)" : `scale(${Math.min(1, radius / 0.38)})`;
    return svg("g", { transform: `${transform} ${size}` }, badge);
}

/**
 * @param {Mark} mark
 * @param {(key: string) => Site | null} find
 * @param {string} outline Of a cell.
 * @param {number} boost
 */
export function drawMark(mark, find, outline, boost) {
    const sites = mark.at.flatMap((keys) => keys.split("\t").map(find).find(Boolean) ?? []);
    const group = { class: `mark ${mark.tone}`, opacity: mark.strength };
    if (mark.shape === "tint") {
        const cells = sites.filter((site) => !site.radius).map((site) => polyline([site]) + outline);
        return svg("g", group, svg("path", { class: "tint", d: cells.join("") }));
    }
    if (mark.shape !== "arrow" && mark.shape !== "line") {
        return svg(
            "g",
            group,
            sites.map((site) => drawSpot(mark, site)),
        );
    }
    if (sites.length < 2) return null;
    const line = mark.shape === "line" && svg("path", { class: "shaft thin", d: polyline(sites) });
    return svg("g", group, line || drawArrow(sites, boost));
}

// How a game's sides and pieces look: by its display hints, or else by their names and letters.

import { html, inscribe, ORIGIN, svg } from "./dom.js";

/** @typedef {import("./types.js").Piece} Piece */

/** Softer than the CSS colours of these names. */
const PAINTS = new Map([
    ["white", "#fbf8f1"],
    ["black", "#22252b"],
    ["red", "#d6453d"],
    ["blue", "#2f6fdb"],
    ["green", "#2f9461"],
    ["yellow", "#f2c230"],
]);
const USUAL_PAINTS = ["#2f6fdb", "#e8793a"];

/** The variation selector keeps a symbol from being drawn as an emoji, which would ignore its colour. */
const AS_TEXT = "\ufe0e";

/**
 * Returns a colour as `#rrggbb`, or null if the text names none.
 * @param {string | undefined} name
 */
export function paintOf(name) {
    const pen = document.createElement("canvas").getContext("2d");
    if (!name || !pen) return null;
    pen.fillStyle = "transparent";
    pen.fillStyle = PAINTS.get(name) ?? name;
    return /^#[0-9a-f]{6}$/.test(pen.fillStyle) ? pen.fillStyle : null;
}

/** @param {string} paint */
function isLight(paint) {
    const [red, green, blue] = [1, 3, 5].map((at) => parseInt(paint.slice(at, at + 2), 16));
    return 0.3 * red + 0.59 * green + 0.11 * blue > 160;
}

/**
 * @param {string} text
 * @param {string} fill
 */
function lettering(text, fill) {
    const size = Math.min(0.46, 0.95 / [...text].length);
    return inscribe(text, ORIGIN, size, { class: "letter", fill });
}

export class Look {
    /** @param {import("./types.js").Game} game */
    constructor(game) {
        this.game = game;
        const given = this.hint("colours")?.texts ?? game.sides;
        const paints = game.sides.map((_, side) => paintOf(given[side]));
        this.hasOwnPaints = paints.every(Boolean);
        this.paints = USUAL_PAINTS.map((usual, side) => (this.hasOwnPaints && paints[side]) || usual);
    }

    /** @param {string} word */
    hints(word) {
        return this.game.display.filter((hint) => hint.hint === word);
    }

    /**
     * Returns the last such hint, or the last whose first text is `subject`.
     * @param {string} word
     * @param {string} [subject]
     */
    hint(word, subject) {
        return this.hints(word).findLast((hint) => subject === undefined || hint.texts[0] === subject);
    }

    /** @param {string} side */
    paint(side) {
        return this.paints[Math.max(this.game.sides.indexOf(side), 0)];
    }

    /**
     * Returns the shapes of a piece, one cell wide and centred on the origin.
     * @param {Pick<Piece, "kind" | "side">} piece
     * @returns {SVGElement[]}
     */
    piece({ kind, side }) {
        const index = side === null ? 0 : this.game.sides.indexOf(side);
        const letters = this.game.kinds.find((each) => each.name === kind)?.letters ?? ["?", "?"];
        const fill = side === null ? "#7b8190" : this.paint(side);
        const shade = isLight(fill) ? "light" : "dark";
        const symbols = this.hint("symbol", kind)?.texts.slice(1);
        if (symbols) {
            const symbol = symbols[index] ?? symbols[0];
            const size = Math.min(0.92, 1.3 / [...symbol].length);
            return [inscribe(symbol + AS_TEXT, ORIGIN, size, { class: `symbol ${shade}`, fill })];
        }
        if (side === null) {
            const tile = { class: "tile", x: -0.36, y: -0.36, width: 0.72, height: 0.72, rx: 0.12, fill };
            return [svg("rect", tile), lettering(/^[\p{L}\p{N}]/u.test(letters[0]) ? letters[0] : " ", "#fff")];
        }
        const isAlone = this.game.kinds.filter((each) => !each.neutral).length === 1;
        if (isAlone && !this.hasOwnPaints && letters.join("/") === "X/O") {
            const cross = svg("path", { class: "stroke", stroke: fill, d: "M-.24 -.24l.48 .48m0 -.48l-.48 .48" });
            return [index ? svg("circle", { class: "stroke", stroke: fill, r: 0.27 }) : cross];
        }
        const disc = svg("circle", { class: `disc ${shade}`, r: 0.41, fill });
        const isCased = letters[1].replace(/'$/, "").toUpperCase() === letters[0];
        return isAlone ? [disc] : [disc, lettering(letters[isCased ? 0 : index], isLight(fill) ? "#22252b" : "#fff")];
    }

    /**
     * Returns a piece for use among text.
     * @param {Pick<Piece, "kind" | "side">} piece
     */
    icon(piece) {
        return svg("svg", { class: "icon", viewBox: "-.5 -.5 1 1", "aria-hidden": "true" }, this.piece(piece));
    }

    /** @param {string} side */
    swatch(side) {
        const swatch = html("span", { class: "swatch" });
        swatch.style.background = this.paint(side);
        return swatch;
    }
}

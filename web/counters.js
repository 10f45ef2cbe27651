// Draws the variables that are not on the board, as heaps, pits and tiles that can be clicked.

import { shift } from "./board.js";
import { inscribe, svg } from "./dom.js";

/**
 * @typedef {import("./types.js").Variable} Variable
 * @typedef {import("./types.js").Value} Value
 * @typedef {import("./types.js").Place} Place
 * @typedef {import("./look.js").Look} Look
 * @typedef {Place & {key: string, radius: number, label: string}} Spot
 */

const MOST_ELEMENTS = 256;
const TALLEST_HEAP = 20;
const MOST_SEEDS = 24;
const TOKEN_PITCH = 0.56;
const PITCH = 1.25;
const TILES_ACROSS = 10;
const GOLDEN_ANGLE = 2.39996;

/**
 * Returns the key of an element's spot; or, with `left`, of the token whose taking leaves so many.
 * No point has such a name, since a string of the language lies on one line.
 * @param {string} variable
 * @param {number} element
 * @param {number} [left]
 */
export function counterKey(variable, element, left) {
    return [variable, element, ...(left === undefined ? [] : [left])].join("\n");
}

/**
 * Returns the variables that are drawn as counters. Beside a board, single numbers are only listed.
 * @param {Look} look
 */
export function countedVariables(look) {
    const stores = look.hints("pits").map((hint) => hint.texts[1]);
    return look.game.variables.filter(({ name, type, indexes }) => {
        const size = indexes.reduce((product, index) => product * index.labels.length, 1);
        const isSingle = indexes.every((index) => index.type === "side");
        return (
            (type === "number" || type === "bool") &&
            size > 0 &&
            size <= MOST_ELEMENTS &&
            !indexes.some((index) => index.type === "point") &&
            !(isSingle && look.game.board) &&
            !look.hint("hide", name) &&
            !stores.includes(name)
        );
    });
}

export class Counters {
    /** @type {Spot[]} */
    spots = [];

    /** @type {SVGElement[]} */
    shapes = [];

    /**
     * @param {Look} look
     * @param {import("./types.js").Contents[]} contents
     * @param {import("./types.js").Box} board They go below it.
     * @param {Map<string, number>} heights The tallest that each variable's heaps have been, so that the
     *     picture does not jump as they shrink.
     */
    constructor(look, contents, board, heights) {
        this.look = look;
        this.middle = board.x + board.width / 2;
        this.bottom = board.y + board.height;
        this.tilesAcross = board.width ? Math.max(5, Math.floor(board.width / PITCH)) : TILES_ACROSS;
        /** @param {string | undefined} name */
        const valuesOf = (name) => contents.find((each) => each.name === name)?.values.map(Number) ?? [];
        for (const variable of countedVariables(look)) {
            const values = valuesOf(variable.name);
            const pits = look.hint("pits", variable.name);
            const shape = [variable, ...variable.indexes].map(({ type }) => type).join(" ");
            const height = Math.max(heights.get(variable.name) ?? 1, ...values);
            heights.set(variable.name, height);
            if (pits) this.#drawPits(variable, values, valuesOf(pits.texts[1]));
            else if (shape === "number side kind" && look.game.board) this.#drawHands(variable, values);
            else if (/^number( \w+)?$/.test(shape) && !look.game.board) this.#drawHeaps(variable, values, height);
            else this.#drawTiles(variable, values);
        }
    }

    /**
     * @param {number} index
     * @param {number} count
     */
    #across(index, count) {
        return this.middle + (index - (count - 1) / 2) * PITCH;
    }

    /**
     * @param {string} kind
     * @param {Place} place
     * @param {string} text
     */
    #write(kind, place, text) {
        const size = kind.startsWith("caption") ? 0.17 : kind.endsWith("small") ? 0.28 : 0.38;
        this.shapes.push(inscribe(text, place, Math.min(size, 2 / text.length), { class: kind }));
    }

    /**
     * @param {Variable} variable
     * @param {number} element
     * @param {number} value
     * @param {Place} place
     * @param {number} radius
     */
    #addSpot({ name, indexes }, element, value, place, radius) {
        const label = `${name}${indexes.length ? ` ${element + 1}` : ""}: ${value}`;
        this.spots.push({ key: counterKey(name, element), radius, label, ...place });
    }

    /**
     * @param {Variable} variable
     * @param {number[]} values
     * @param {number} height
     */
    #drawHeaps(variable, values, height) {
        const slots = height > TALLEST_HEAP ? 0 : height;
        const floor = this.bottom + slots * TOKEN_PITCH + 0.9;
        for (const [element, value] of values.entries()) {
            const x = this.#across(element, values.length);
            const tray = { x: x - 0.5, y: this.bottom + 0.25, width: 1, height: floor + 0.25 - this.bottom };
            this.shapes.push(svg("rect", { class: "tray", rx: 0.3, ...tray }));
            for (let left = 0; left < Math.min(value, slots); left++) {
                const y = floor - 0.2 - (left + 0.75) * TOKEN_PITCH;
                const label = `${variable.name}: take ${value - left}`;
                this.shapes.push(svg("circle", { class: "token", cx: x, cy: y, r: 0.24 }));
                this.spots.push({ key: counterKey(variable.name, element, left), radius: 0.28, label, x, y });
            }
            const index = variable.indexes[0]?.labels[element] ?? "";
            this.#write("count", { x, y: floor + 0.06 }, String(value));
            this.#write("caption", { x, y: floor + 0.76 }, `${variable.name} ${index}`);
            this.#addSpot(variable, element, value, { x, y: floor + 0.04 }, 0.36);
        }
        this.bottom = floor + 1.1;
    }

    /**
     * @param {Variable} variable
     * @param {number[]} values
     */
    #drawTiles(variable, values) {
        const last = variable.indexes.at(-1)?.labels ?? [""];
        const across = variable.indexes.length > 1 ? last.length : Math.min(last.length, this.tilesAcross);
        const rowLabels = variable.indexes.length === 2 ? variable.indexes[0].labels : [];
        this.#write("caption strong", { x: this.middle, y: this.bottom + 0.25 }, variable.name);
        for (const [element, value] of values.entries()) {
            const row = Math.floor(element / across);
            const place = { x: this.#across(element % across, across), y: this.bottom + 1 + row * PITCH };
            const tile = { x: -0.56, y: -0.5, width: 1.12, height: 1.08, rx: 0.16, transform: shift(place) };
            const text = variable.type === "bool" ? (value ? "✓" : "·") : String(value);
            this.shapes.push(svg("rect", { class: value ? "tray full" : "tray", ...tile }));
            this.#write(value ? "count" : "count none", { x: place.x, y: place.y - 0.08 }, text);
            this.#write("caption inside", { x: place.x, y: place.y + 0.36 }, last[element % last.length]);
            if (element % across === 0 && rowLabels[row]) {
                this.#write("caption before", { x: place.x - 0.7, y: place.y }, rowLabels[row]);
            }
            this.#addSpot(variable, element, value, place, 0.5);
        }
        this.bottom += 0.5 + Math.ceil(values.length / across) * PITCH;
    }

    /**
     * Draws each side's number of each kind as pieces in hand.
     * @param {Variable} variable
     * @param {number[]} values
     */
    #drawHands({ name, indexes: [sides, kinds] }, values) {
        const width = this.tilesAcross * PITCH - 1;
        const left = this.middle - width / 2;
        for (const [row, side] of sides.labels.entries()) {
            const counts = values.slice(row * kinds.labels.length);
            const held = kinds.labels
                .map((kind, index) => ({ kind, count: counts[index] }))
                .filter(({ count }) => count);
            const y = this.bottom + 0.35;
            this.shapes.push(svg("rect", { class: "tray", x: left, y: y - 0.35, width, height: 0.7, rx: 0.16 }));
            if (!held.length) this.#write("caption inside", { x: this.middle, y }, `${name}[${side}]`);
            for (const [index, { kind, count }] of held.entries()) {
                const x = left + 0.42 + index * Math.min(1, (width - 0.5) / held.length);
                this.shapes.push(
                    svg("g", { transform: `${shift({ x, y })} scale(.7)` }, this.look.piece({ kind, side })),
                );
                if (count !== 1) this.#write("count small", { x: x + 0.42, y: y + 0.1 }, String(count));
            }
            this.bottom += 0.8;
        }
    }

    /**
     * @param {Place} place
     * @param {number} count
     * @param {number} stretch Of the height.
     */
    #drawSeeds({ x, y }, count, stretch) {
        const shown = Math.min(count, MOST_SEEDS * stretch);
        const spread = Math.min(0.125, 0.4 / Math.sqrt(shown)) * (stretch > 1 ? 0.9 : 1);
        for (let seed = 0; seed < shown; seed++) {
            const [radius, angle] = [spread * Math.sqrt(seed + (shown > 1 ? 0.5 : 0)), seed * GOLDEN_ANGLE + x];
            const centre = { cx: x + radius * Math.cos(angle), cy: y + stretch * radius * Math.sin(angle) };
            this.shapes.push(svg("circle", { class: "seed", r: 0.085, ...centre }));
        }
    }

    /**
     * @param {Variable} variable
     * @param {number[]} values
     * @param {number[]} stores
     */
    #drawPits(variable, values, stores) {
        const across = Math.ceil(values.length / 2);
        const centre = this.bottom + 2.1;
        const width = (across + (stores.length ? 2 : 0)) * PITCH + 0.35;
        const ground = { x: this.middle - width / 2, y: centre - 1.7, width, height: 3.4 };
        const labels = variable.indexes.at(-1)?.labels ?? [];
        this.shapes.push(svg("rect", { class: "ground", rx: 0.6, ...ground }));
        for (const [element, value] of values.entries()) {
            const side = element < across ? 1 : -1;
            const x = this.#across(side > 0 ? element : 2 * across - 1 - element, across);
            const place = { x, y: centre + side * 0.62 };
            this.shapes.push(svg("circle", { class: "pit", cx: x, cy: place.y, r: 0.53 }));
            this.#drawSeeds(place, value, 1);
            this.#write("count small", { x, y: centre + side * 1.42 }, String(value));
            this.#write("caption", { x, y: centre + side * 1.92 }, labels[element % labels.length]);
            this.#addSpot(variable, element, value, place, 0.53);
        }
        for (const [index, value] of stores.slice(0, 2).entries()) {
            const [x, side] = [this.#across(index ? -1 : across, across), index ? -1 : 1];
            const store = { x: x - 0.53, y: centre - 1.15, width: 1.06, height: 2.3, rx: 0.53 };
            this.shapes.push(svg("rect", { class: "pit", ...store }));
            this.#drawSeeds({ x, y: centre }, value, 2);
            this.#write("count small", { x, y: centre + side * 1.42 }, String(value));
            this.#write("caption strong", { x, y: centre + side * 1.92 }, this.look.game.sides[index]);
        }
        this.bottom = centre + 2.2;
    }

    /** Returns places that the drawing lies between. */
    corners() {
        const margin = this.look.hints("pits").some((hint) => hint.texts[1]) ? 2.3 : 1.3;
        return [this.middle, ...this.spots.flatMap(({ x }) => [x - margin, x + margin])].map((x) => ({
            x,
            y: this.bottom,
        }));
    }
}

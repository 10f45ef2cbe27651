// Draws the part of a board that never changes.

import { inscribe, svg } from "./dom.js";
import { Graph } from "./graph.js";
import { Lattice } from "./lattice.js";
import { paintOf } from "./look.js";

/**
 * @typedef {import("./types.js").Place} Place
 * @typedef {import("./types.js").Box} Box
 * @typedef {import("./look.js").Look} Look
 */

const HEXAGON_RADIUS = 1 / Math.sqrt(3);

/** @type {Record<string, string>} Each is a path that starts from a cell's centre. */
const OUTLINES = {
    square: "m-.5 -.5h1v1h-1z",
    hexagon: "m0 -.5774l.5 .2887v.5774l-.5 .2887l-.5 -.2887v-.5774z",
    round: "m-.48 0a.48 .48 0 1 0 .96 0a.48 .48 0 1 0 -.96 0z",
};

/** @param {Place} place */
export function shift({ x, y }) {
    return `translate(${x} ${y})`;
}

/** @param {Place[]} places */
export function polyline(places) {
    return `M${places.map(({ x, y }) => `${x} ${y}`).join("L")}`;
}

/**
 * @param {Place[]} places
 * @param {number} margin
 * @returns {Box}
 */
export function boxRound(places, margin) {
    const x = places.reduce((least, place) => Math.min(least, place.x), Infinity) - margin;
    const y = places.reduce((least, place) => Math.min(least, place.y), Infinity) - margin;
    const right = places.reduce((most, place) => Math.max(most, place.x), -Infinity) + margin;
    const bottom = places.reduce((most, place) => Math.max(most, place.y), -Infinity) + margin;
    return { x, y, width: right - x, height: bottom - y };
}

/**
 * @param {Look} look
 * @returns {string[][]}
 */
function edgesOf(look) {
    const hints = look.hints("edges");
    const ends = hints.length ? hints.flatMap((hint) => hint.points) : (look.game.board?.links ?? []);
    return ends.flatMap((end, index) => (index % 2 && end !== ends[index - 1] ? [[ends[index - 1], end]] : []));
}

export class Board {
    /**
     * @param {import("./types.js").Board} board
     * @param {Look} look
     * @param {boolean} isFlipped
     */
    constructor(board, look, isFlipped) {
        this.look = look;
        this.cells = board.cells;
        this.isFlipped = isFlipped;
        this.edges = edgesOf(look);
        this.layout = board.names ? new Graph(board.names, this.edges, look, isFlipped) : new Lattice(board, isFlipped);
        const wanted = look.hint("style")?.texts[0] ?? "squares";
        this.style = board.names ? "nodes" : this.layout.isLarge ? "squares" : wanted;
        this.hasCells = this.style === "squares" || this.style === "checkered";
        this.outline = OUTLINES[!this.hasCells ? "round" : board.skewed ? "hexagon" : "square"];
        this.points = this.layout.points();
        this.box = this.#measure();
    }

    #measure() {
        const { layout } = this;
        if (layout instanceof Lattice && layout.isLarge) {
            const last = layout.corner(layout.layers - 1);
            const right = layout.corner(layout.layersAcross - 1).x + layout.layerWidth;
            return boxRound(
                [
                    { x: 0, y: 0 },
                    { x: right, y: last.y + layout.layerHeight },
                ],
                1,
            );
        }
        const margin = layout instanceof Graph || layout.board.skewed || layout.layers > 1 ? 1.25 : 1;
        return boxRound(this.#places(this.points), margin + Math.sqrt(this.points.length) / 100);
    }

    /** @param {string[]} names */
    #places(names) {
        return names.flatMap((name) => this.layout.at(name) ?? []);
    }

    /**
     * @param {Place} place
     * @param {import("./dom.js").Traits} traits
     */
    #cell(place, traits) {
        return svg("path", { d: polyline([place]) + this.outline, ...traits });
    }

    draw() {
        const { layout } = this;
        const ground = layout instanceof Graph ? this.#ground(this.box) : this.#drawLattice(layout);
        const lines = this.edges.map((edge) => polyline(this.#places(edge))).join("");
        const shades = this.look.hints("shade").flatMap((hint) => {
            const fill = paintOf(hint.texts[0]) ?? "grey";
            return this.#places(hint.points).map((place) => this.#cell(place, { class: "shade", fill }));
        });
        return svg(
            "g",
            { class: `board ${this.style}` },
            ground,
            svg("path", { class: "edge", d: lines }),
            this.style === "nodes" && this.#drawNodes(),
            shades,
            layout instanceof Lattice && !layout.isLarge && [...this.#drawBorders(layout), ...this.#drawNames(layout)],
        );
    }

    /** @param {Box} box */
    #ground({ x, y, width, height }) {
        const inset = { x: x + 0.08, y: y + 0.08, width: width - 0.16, height: height - 0.16 };
        return [svg("rect", { class: "ground", rx: 0.22, ...inset })];
    }

    #drawNodes() {
        const isGraph = this.layout instanceof Graph;
        const radius = isGraph ? 0.46 : 0.13;
        const marks = this.cells.replaceAll(" ", "");
        return this.#places(this.points).flatMap(({ x, y }, index) => [
            svg("circle", { class: marks[index] === "#" ? "obstacle" : "node", cx: x, cy: y, r: radius }),
            isGraph && inscribe(this.points[index], { x, y: y + 0.66 }, 0.2, { class: "name of-node" }),
        ]);
    }

    /** @param {Lattice} lattice */
    #drawLattice(lattice) {
        if (lattice.isLarge) return Array.from({ length: lattice.layers }, (_, layer) => drawTerrain(lattice, layer));
        const cells = [...lattice.cells()];
        const obstacles = cells
            .filter((cell) => lattice.cell(...cell) === "#")
            .map((cell) => this.#cell(lattice.centre(...cell), { class: "obstacle" }));
        if (this.style === "nodes") return this.#ground(this.box);
        if (this.style === "intersections") return [...this.#ground(this.box), drawGrid(lattice), ...obstacles];
        const open = cells.map(([column, row, layer]) => {
            const isDark = (lattice.board.skewed ? (column + 2 * row) % 3 : (column + row + layer) % 2) === 0;
            return this.#cell(lattice.centre(column, row, layer), { class: isDark ? "cell dark" : "cell" });
        });
        return [...open, ...obstacles];
    }

    /**
     * A piece of the outline belongs to the border that has most points beside the missing cell beyond it.
     * @param {Lattice} lattice
     */
    #drawBorders(lattice) {
        const borders = this.look.hints("border").map((hint) => ({ side: hint.texts[0], set: new Set(hint.points) }));
        const half = lattice.board.skewed ? HEXAGON_RADIUS / 2 : 0.5;
        const pieces = [];
        for (const [column, row, layer] of borders.length ? lattice.cells() : []) {
            const own = borders.filter(({ set }) => set.has(lattice.name(column, row, layer)));
            for (const [dx, dy] of own.length ? lattice.neighbours() : []) {
                if (lattice.cell(column + dx, row + dy, layer) !== " ") continue;
                /** @param {Set<string>} set */
                const claim = (set) =>
                    lattice.neighbours().filter(([ex, ey]) => {
                        const [x, y] = [column + dx + ex, row + dy + ey];
                        return lattice.cell(x, y, layer) !== " " && set.has(lattice.name(x, y, layer));
                    }).length - (set.has(lattice.name(column - dx, row - dy, layer)) ? 0.5 : 0);
                const { side } = own.reduce((best, each) => (claim(each.set) > claim(best.set) ? each : best));
                const inner = lattice.centre(column, row, layer);
                const outer = lattice.centre(column + dx, row + dy, layer);
                const ends = [half, -half].map((along) => ({
                    x: (inner.x + outer.x) / 2 + along * (outer.y - inner.y),
                    y: (inner.y + outer.y) / 2 - along * (outer.x - inner.x),
                }));
                pieces.push({ d: polyline(ends), stroke: this.look.paint(side) });
            }
        }
        const casing = svg("path", { class: "border casing", d: pieces.map(({ d }) => d).join("") });
        return [casing, ...pieces.map((piece) => svg("path", { class: "border", ...piece }))];
    }

    /** @param {Lattice} lattice */
    #drawNames(lattice) {
        const size = Math.min(0.5, Math.max(0.17, Math.max(this.box.width, this.box.height) / 52));
        const reach = (lattice.board.skewed ? 0.8 : 0.56) + size;
        const cells = [...lattice.cells()];
        const letters = this.look.hint("columns") ? null : lattice.board.columns;
        const names = [];
        /**
         * @param {Place} place
         * @param {string} text
         */
        const name = (place, text) => inscribe(text, place, size, { class: "name" });
        for (let layer = 0; layer < lattice.layers; layer++) {
            for (let column = 0; column < lattice.columns; column++) {
                const row = lattice.board.skewed ? cells.find((cell) => cell[0] === column)?.[1] : 0;
                const text = letters?.[column] ?? String(column + 1);
                if (row !== undefined) names.push(name(lattice.centre(column, row - reach, layer), text));
            }
            for (let row = 0; row < lattice.rows && lattice.board.extent.length > 1; row++) {
                const column = lattice.board.skewed ? cells.find((cell) => cell[1] === row)?.[0] : 0;
                if (column !== undefined) names.push(name(lattice.centre(column - reach, row, layer), String(row + 1)));
            }
            const { x, y } = lattice.corner(layer);
            const above = { x: x + lattice.layerWidth / 2, y: y - (lattice.isFlipped ? 0.6 : 0.3) };
            if (lattice.layers > 1) names.push(svg("g", { class: "title" }, name(above, lattice.layerTitle(layer))));
        }
        return names;
    }
}

/** @param {Lattice} lattice */
function drawGrid(lattice) {
    const lines = [...lattice.cells()].flatMap(([column, row, layer]) =>
        lattice
            .neighbours()
            .filter(([dx, dy]) => (dy || dx) > 0 && lattice.cell(column + dx, row + dy, layer) !== " ")
            .map(([dx, dy]) => [lattice.centre(column, row, layer), lattice.centre(column + dx, row + dy, layer)]),
    );
    return svg("path", { class: "edge", d: lines.map(polyline).join("") });
}

/**
 * A large board is a picture with a pixel for each cell, which the browser zooms quickly.
 * @param {Lattice} lattice
 * @param {number} layer
 */
function drawTerrain(lattice, layer) {
    const { columns, rows } = lattice;
    const picture = new ImageData(columns, rows);
    /** @type {Record<string, number[]>} */
    const pixels = { "#": [52, 58, 70, 235], " ": [128, 128, 128, 150] };
    for (let row = 0; row < rows; row++) {
        for (let column = 0; column < columns; column++) {
            const pixel = pixels[lattice.cell(column, row, layer)];
            if (pixel) picture.data.set(pixel, 4 * (row * columns + column));
        }
    }
    const canvas = Object.assign(document.createElement("canvas"), { width: columns, height: rows });
    canvas.getContext("2d")?.putImageData(picture, 0, 0);

    const origin = lattice.centre(-0.5, -0.5, layer);
    const axes = [lattice.centre(0.5, -0.5, layer), lattice.centre(-0.5, 0.5, layer)];
    const matrix = [...axes.flatMap(({ x, y }) => [x - origin.x, y - origin.y]), origin.x, origin.y];
    const lines = [
        ...Array.from({ length: columns }, (_, column) => `M${column} 0v${rows}`),
        ...Array.from({ length: rows }, (_, row) => `M0 ${row}h${columns}`),
    ];
    const size = { width: columns, height: rows };
    return svg(
        "g",
        { transform: `matrix(${matrix.join(" ")})` },
        svg("rect", { class: "cell", ...size }),
        svg("path", { class: "mesh", d: lines.join("") }),
        svg("image", { class: "terrain", href: canvas.toDataURL(), preserveAspectRatio: "none", ...size }),
    );
}

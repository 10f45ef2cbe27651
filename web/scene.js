// A picture of a position: the board, its pieces and variables, the counters, and marks over them.

import { Board, boxRound, polyline, shift } from "./board.js";
import { Camera } from "./camera.js";
import { Counters } from "./counters.js";
import { fill, inscribe, ORIGIN, svg } from "./dom.js";
import { recentSteps } from "./history.js";
import { drawMark } from "./marks.js";

/**
 * @typedef {import("./types.js").Place} Place
 * @typedef {import("./types.js").Piece} Piece
 * @typedef {import("./marks.js").Mark} Mark
 * @typedef {Pick<import("./types.js").View, "pieces" | "variables">} Position
 */

const MOST_STACKED = 4;
const SLIDE_MILLISECONDS = 170;

export class Scene {
    /** @type {Board | null} */
    board = null;

    /** @type {import("./look.js").Look | null} */
    look = null;

    /** @type {Map<string, import("./counters.js").Spot>} */
    spots = new Map();

    /** @type {Map<string, SVGGElement>} What stands on each point. */
    stacks = new Map();

    /** @type {Map<string, {marks: Mark[], under: SVGGElement, over: SVGGElement}>} By who put them there. */
    #marks = new Map();

    /** @type {Map<string, number>} */
    #heights = new Map();
    #layers = { board: svg("g"), contents: svg("g"), under: svg("g"), pieces: svg("g"), over: svg("g") };

    constructor() {
        this.element = svg("svg", { class: "scene blank" }, Object.values(this.#layers));
        this.camera = new Camera(this.element, () => this.#resizeArrows());
    }

    #resizeArrows() {
        for (const [owner, { marks }] of this.#marks) {
            if (marks.some((mark) => mark.shape === "arrow")) this.mark(owner, marks);
        }
    }

    /**
     * @param {import("./look.js").Look} look
     * @param {boolean} isFlipped
     */
    setGame(look, isFlipped) {
        this.look = look;
        this.board = look.game.board && new Board(look.game.board, look, isFlipped);
        this.#heights.clear();
        fill(this.#layers.board, this.board?.draw());
    }

    /** @param {Position} position */
    show(position) {
        if (!this.look) return;
        const box = this.board?.box ?? { x: 0, y: 0, width: 0, height: 0 };
        const corner = { x: box.x + box.width, y: box.y + box.height };
        const counters = new Counters(this.look, position.variables, box, this.#heights);
        this.spots = new Map(counters.spots.map((spot) => [spot.key, spot]));
        this.camera.frame(boxRound([box, corner, ...counters.corners()], 0.01));
        fill(this.#layers.contents, counters.shapes, this.#drawVariables(this.look, position));
        this.#drawPieces(this.look, position.pieces);
        this.element.classList.remove("blank");
        for (const [owner, { marks }] of this.#marks) this.mark(owner, marks);
    }

    /**
     * @param {string} owner
     * @param {Mark[]} marks They replace that owner's others.
     */
    mark(owner, marks) {
        const { under, over } = this.#marks.get(owner) ?? {
            under: this.#layers.under.appendChild(svg("g")),
            over: this.#layers.over.appendChild(svg("g")),
        };
        this.#marks.set(owner, { marks, under, over });
        /** @param {Mark} mark */
        const draw = (mark) => drawMark(mark, (key) => this.at(key), this.board?.outline ?? "", this.camera.boost);
        /** @param {string[]} shapes */
        const drawn = (...shapes) => marks.filter((mark) => shapes.includes(mark.shape)).map(draw);
        fill(under, drawn("tint"), drawn("line"));
        fill(over, drawn("arrow", "ring", "halo", "dot"), drawn("badge", "tag"));
    }

    /**
     * Marks the last turn, and what the side to move has chosen so far in this one.
     * @param {import("./types.js").View} view
     */
    markTurn(view) {
        const { finished, pending } = recentSteps(view.line);
        const isConcurrent = this.look?.game.turns !== "alternate";
        const shown = pending.length && !isConcurrent ? pending : finished;
        const last = shown.flatMap((step) => step.points);
        const chosen = isConcurrent ? pending.filter((step) => step.side === view.turn) : [];
        /** @type {Mark[]} */
        const marks = [{ shape: this.board?.hasCells ? "tint" : "ring", at: [...new Set(last)], tone: "last" }];
        for (const { points } of chosen) {
            marks.push({ shape: points[0] === points[1] ? "ring" : "arrow", at: points, tone: "friend" });
        }
        this.mark("turn", marks);
    }

    /**
     * Slides the pieces of these steps to where they now stand.
     * @param {import("./types.js").Step[]} steps
     */
    slide(steps) {
        if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
        for (const { points } of steps) {
            const [from, to] = points.map((point) => this.at(point));
            if (!from || !to || this.stacks.has(points[0])) continue;
            const frames = [{ translate: `${from.x - to.x}px ${from.y - to.y}px` }, { translate: "0 0" }];
            this.stacks.get(points[1])?.animate(frames, { duration: SLIDE_MILLISECONDS, easing: "ease-out" });
        }
    }

    /**
     * @param {string} key A point or a counter.
     * @returns {import("./marks.js").Site | null}
     */
    at(key) {
        return this.spots.get(key) ?? this.board?.layout.at(key) ?? null;
    }

    /**
     * Returns the key of what lies at a place. From afar, a piece covers more than its own cell.
     * @param {Place} place
     */
    hit(place) {
        /**
         * @param {Place | null} centre
         * @param {number} radius
         */
        const isNear = (centre, radius) => centre && Math.hypot(centre.x - place.x, centre.y - place.y) < radius;
        const { boost } = this.camera;
        const piece = boost > 2 ? [...this.stacks.keys()].find((key) => isNear(this.at(key), boost / 2)) : null;
        const spot = [...this.spots.values()].find((each) => isNear(each, each.radius * 1.1));
        return spot?.key ?? piece ?? this.board?.layout.hit(place) ?? null;
    }

    /**
     * @param {import("./look.js").Look} look
     * @param {Piece[]} pieces
     */
    #drawPieces(look, pieces) {
        /** @type {Map<string, Piece[]>} */
        const byPoint = new Map();
        for (const piece of pieces) byPoint.set(piece.point, [...(byPoint.get(piece.point) ?? []), piece]);
        this.stacks = new Map();
        for (const [point, stack] of byPoint) {
            const place = this.at(point);
            const shown = stack.slice(0, MOST_STACKED);
            const shapes = shown.map((piece, index) => {
                const angle = 2 * Math.PI * (index / shown.length + 0.625);
                const aside = `${shift({ x: 0.25 * Math.cos(angle), y: 0.25 * Math.sin(angle) })} scale(.62)`;
                return svg("g", { transform: shown.length > 1 && aside }, look.piece(piece));
            });
            const count =
                stack.length > MOST_STACKED && inscribe(String(stack.length), ORIGIN, 0.4, { class: "crowd" });
            const figure = svg("g", { class: "boosted" }, shapes, count);
            if (place) this.stacks.set(point, svg("g", { transform: shift(place), "data-point": point }, figure));
        }
        fill(this.#layers.pieces, [...this.stacks.values()]);
    }

    /**
     * Draws the variables that are about points: a set as small marks, an array as its values.
     * @param {import("./look.js").Look} look
     * @param {Position} position
     */
    #drawVariables(look, position) {
        let corner = 0;
        return look.game.variables.flatMap((variable, index) => {
            const values = position.variables[index]?.values ?? [];
            if (look.hint("hide", variable.name)) return [];
            if (variable.indexes.at(-1)?.type === "point") return this.#drawArray(look, variable, values);
            if (variable.type !== "set" && variable.type !== "point") return [];
            const places = values.flat().flatMap((point) => this.at(String(point)) ?? []);
            const bar = look.hint("bar", variable.name)?.numbers;
            if (bar) return places.map((place) => this.#drawBar(place, bar));
            const [dx, dy] = [corner % 2 ? 0.36 : -0.36, corner++ % 4 < 2 ? -0.36 : 0.36];
            return places.map(({ x, y }) =>
                svg("circle", { class: "member", cx: x + dx, cy: y + dy, r: 0.075 }, svg("title", {}, variable.name)),
            );
        });
    }

    /**
     * @param {Place} place
     * @param {number[]} ends In half cells.
     */
    #drawBar({ x, y }, [x1, y1, x2, y2]) {
        const half = this.board?.isFlipped ? -0.5 : 0.5;
        const [one, other] = [
            [x1, y1],
            [x2, y2],
        ].map(([dx, dy]) => ({ x: x + half * dx, y: y - half * dy }));
        return svg("path", { class: "bar", d: polyline([one, other]) });
    }

    /**
     * @param {import("./look.js").Look} look
     * @param {import("./types.js").Variable} variable
     * @param {import("./types.js").Value[]} values
     * @returns {SVGElement[]}
     */
    #drawArray(look, { indexes }, values) {
        const points = indexes[indexes.length - 1].labels;
        const rows = values.length / points.length;
        const isAside = look.game.kinds.length > 0;
        return (rows > 2 ? [] : values).flatMap((value, element) => {
            const row = Math.floor(element / points.length);
            const place = this.at(points[element % points.length]);
            if (!place || value === false || (value === 0 && isAside) || Array.isArray(value)) return [];
            const centre = {
                x: place.x + (rows > 1 ? 0.4 * row - 0.2 : isAside ? 0.34 : 0),
                y: place.y + (isAside ? 0.36 : 0),
            };
            const size = isAside || rows > 1 ? 0.28 : 0.38;
            const text = inscribe(value === true ? "•" : String(value), centre, size, { class: "count" });
            if (rows > 1 && indexes[0].type === "side") text.style.fill = look.paints[row];
            return [text];
        });
    }
}

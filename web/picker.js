// Finds the move that a series of clicks means. It knows nothing of the page.

import { counterKey } from "./counters.js";

/**
 * @typedef {import("./types.js").Move} Move
 * @typedef {object} Meaning
 * @property {Move} [move] The one move that is meant.
 * @property {Move[]} [choices] Several that the user must choose among.
 * @property {string} [attempt] The text of a move that is not legal.
 */

/**
 * Returns what is clicked for a move, in order.
 * @param {Move} move
 */
export function clicksOf({ points, counter }) {
    return counter ? [counterKey(counter.variable, counter.element)] : points;
}

export class Picker {
    /**
     * @param {import("./types.js").View} view
     * @param {(key: string) => import("./types.js").Place | null} at
     */
    constructor(view, at) {
        this.view = view;
        this.at = at;
        this.moves = view.moves.filter((move) => clicksOf(move).length && clicksOf(move).every(at));

        /** The moves that no click reaches, such as a pass. */
        const reached = new Set(this.moves);
        this.others = view.moves.filter((move) => !reached.has(move));

        /** Where one piece must move, as in a concurrent turn, it is picked already. */
        const first = this.moves[0]?.points[0];
        const isForced = first && this.moves.every(({ points }) => points.length > 1 && points[0] === first);
        this.given = isForced ? [first] : [];

        /** @type {string[]} The clicks so far. */
        this.path = this.given;
    }

    /** @param {string[]} path */
    #movesAlong(path) {
        return this.moves.filter((move) => path.every((key, index) => clicksOf(move)[index] === key));
    }

    /** Returns what can be clicked next. */
    targets() {
        return [...new Set(this.#movesAlong(this.path).flatMap((move) => clicksOf(move)[this.path.length] ?? []))];
    }

    /** @param {string} key */
    canLift(key) {
        return this.moves.some(({ points }) => points.length > 1 && points[0] === key);
    }

    /**
     * Returns the moves that a click would finish.
     * @param {string} key
     */
    finishedBy(key) {
        const path = [...this.path, key];
        const moves = this.#movesAlong(path).filter((move) => clicksOf(move).length === path.length);
        if (moves.length || this.path.length) return moves;
        return [...this.#byToken(key), ...this.#byColumn(key)];
    }

    /**
     * A token stands for the move that takes it and those above it.
     * @param {string} key
     */
    #byToken(key) {
        return this.moves.filter(({ counter }) => {
            return counter && counterKey(counter.variable, counter.element, counter.value) === key;
        });
    }

    /**
     * Where moves are written by their columns, as when pieces are dropped, the whole column will do.
     * @param {string} key
     */
    #byColumn(key) {
        if (!this.moves.every(({ move, points }) => points.length === 1 && !move.includes(points[0]))) return [];
        const columns = this.moves.map(({ points }) => this.at(points[0])?.x);
        const index = columns.indexOf(this.at(key)?.x);
        return index >= 0 && new Set(columns).size === columns.length ? [this.moves[index]] : [];
    }

    /**
     * @param {string | null} key
     * @returns {Meaning}
     */
    click(key) {
        const before = this.path;
        const finished = key ? this.finishedBy(key) : [];
        const goesOn =
            key && this.#movesAlong([...before, key]).some((move) => clicksOf(move).length > before.length + 1);
        this.path = goesOn ? [...before, key] : this.given;
        if (finished.length === 1 && !goesOn) return { move: finished[0] };
        if (finished.length) return { choices: finished };
        if (!key || goesOn || before.includes(key)) return {};
        if (before.length && this.#movesAlong([key]).length && this.#isOwn(key)) {
            this.path = [];
            return this.click(key);
        }
        if (!before.length && this.#isOwn(key) && this.moves.some(({ points }) => points.length > 1)) {
            this.path = [key]; // It cannot move, and the next click finds out why.
            return {};
        }
        const isPlacing = this.moves.some(({ points }) => points.length === 1);
        return !key.includes("\n") && (before.length || isPlacing) ? { attempt: [...before, key].join("-") } : {};
    }

    /** @param {string} point */
    #isOwn(point) {
        return this.view.pieces.some((piece) => piece.point === point && piece.side === this.view.turn);
    }
}

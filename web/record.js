// The list of moves, with its branches, and the ways of stepping through it.

import { button, byId, counted, html, refill } from "./dom.js";
import { turnsOf } from "./history.js";

/** @typedef {import("./history.js").Branch} Branch */

const MOST_LISTED_STEPS = 4;

export class Record {
    /** @param {import("./session.js").Session} session */
    constructor(session) {
        this.session = session;
        session.on("view", () => this.#draw());
    }

    back() {
        const { parent } = this.session.current;
        if (parent) this.session.goTo(parent);
    }

    forward() {
        const [child] = this.session.current.children;
        if (child) this.session.goTo(child);
    }

    toStart() {
        this.session.goTo(this.session.root);
    }

    toEnd() {
        this.session.goTo(this.session.current.end());
    }

    /** Changes to another branch, at the last place where there is one. */
    nextBranch() {
        const forks = this.session.current.path().map((node) => node.parent?.children.filter((each) => !each.isSpoilt));
        const other = forks.findLast((siblings) => siblings && siblings.length > 1)?.at(-1);
        if (other) this.session.goTo(other);
    }

    /** Deletes the present move and all that follow it. */
    prune() {
        const { current } = this.session;
        current.remove();
        if (current.parent) this.session.goTo(current.parent);
    }

    /**
     * @param {Branch} node
     * @param {string} text
     * @param {boolean} isCurrent
     */
    #link(node, text, isCurrent = node === this.session.current) {
        return button(text, () => this.session.goTo(node), {
            class: node.isSpoilt ? "step spoilt" : "step",
            title: node.isSpoilt && "No longer legal",
            "aria-current": isCurrent && "step",
            "data-key": isCurrent && "current",
        });
    }

    /**
     * @param {Branch[]} steps
     * @param {boolean} isSecret
     */
    #drawTurn(steps, isSecret) {
        const last = steps[steps.length - 1];
        const hasCurrent = steps.includes(this.session.current);
        const links =
            isSecret || steps.length > MOST_LISTED_STEPS
                ? [this.#link(last, isSecret ? "hidden" : counted(steps.length, "step"), hasCurrent)]
                : steps.map((node) => this.#link(node, node.step.move));
        const others = isSecret
            ? []
            : steps.flatMap((node) => node.parent?.children.filter((each) => each !== node) ?? []);
        const branches = others.map((node) => this.#link(node, node.step.move));
        return html("td", {}, links, others.length > 0 && html("div", { class: "branches" }, branches));
    }

    #draw() {
        const { root, game, view } = this.session;
        const line = root.end(true).path();
        const unfinished = new Set(line.slice(line.findLastIndex((node) => node.step.ends_turn) + 1));

        /** @type {HTMLElement[][]} */
        const rows = [];
        for (const steps of turnsOf(line, (node) => node.step)) {
            const { side } = steps[0].step;
            const isSecond = side ? side === game.sides[1] : rows.at(-1)?.length === 1;
            if (!isSecond) rows.push([]);
            else if (rows.at(-1)?.length !== 1) rows.push([html("td", { class: "quiet" }, "…")]);
            const isSecret = game.turns === "together" && unfinished.has(steps[0]) && side !== view?.turn;
            rows[rows.length - 1].push(this.#drawTurn(steps, isSecret));
        }
        const drawn = rows.map((cells, index) =>
            html("tr", {}, html("th", {}, String(index + 1)), cells, cells.length < 2 && html("td")),
        );
        const list = byId("record");
        refill(list, rows.length ? html("table", {}, drawn) : html("p", { class: "quiet" }, "No moves yet."));
        const current = list.querySelector("[aria-current]");
        if (current instanceof HTMLElement) list.scrollTop += offsetWithin(current, list);
    }
}

/**
 * Returns how far a list must scroll to show an item. scrollIntoView() would move the page as well.
 * @param {HTMLElement} item
 * @param {HTMLElement} list
 */
function offsetWithin(item, list) {
    const [inner, outer] = [item.getBoundingClientRect(), list.getBoundingClientRect()];
    return Math.min(inner.top - outer.top - 8, 0) + Math.max(inner.bottom - outer.bottom + 8, 0);
}

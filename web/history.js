// The tree of the moves that have been tried. Each step of a turn is a node.

/** @typedef {import("./types.js").Step} Step */

export class Branch {
    /** @type {Branch[]} The one last visited comes first. */
    children = [];

    /** An edit to the rules has made it illegal. It is kept, since the next edit may mend that. */
    isSpoilt = false;

    /**
     * @param {Branch | null} parent
     * @param {Step} step
     */
    constructor(parent = null, step = { move: "", side: "", points: [], ends_turn: true }) {
        this.parent = parent;
        this.step = step;
    }

    /** Returns the nodes from the first move to this one. */
    path() {
        const nodes = [];
        for (let node = /** @type {Branch} */ (this); node.parent; node = node.parent) nodes.push(node);
        return nodes.reverse();
    }

    moves() {
        return this.path().map((node) => node.step.move);
    }

    /**
     * Returns the node that these steps lead to, and makes what is missing.
     * @param {Step[]} steps
     */
    grow(steps) {
        let node = /** @type {Branch} */ (this);
        for (const step of steps) {
            let child = node.children.find((each) => each.step.move === step.move);
            if (!child) node.children.push((child = new Branch(node, step)));
            child.isSpoilt = false;
            node = child;
        }
        return node;
    }

    /** Makes this the line that is shown, and that stepping forward follows. */
    prefer() {
        for (const node of this.path()) {
            const siblings = node.parent?.children ?? [];
            siblings.unshift(...siblings.splice(siblings.indexOf(node), 1));
        }
    }

    /**
     * Returns the last node of the preferred line.
     * @param {boolean} mayBeSpoilt
     */
    end(mayBeSpoilt = false) {
        let node = /** @type {Branch} */ (this);
        while (node.children.length && (mayBeSpoilt || !node.children[0].isSpoilt)) node = node.children[0];
        return node;
    }

    leaves() {
        const leaves = [];
        /** @type {Branch[]} */
        const waiting = [this];
        for (let node = waiting.pop(); node; node = waiting.pop()) {
            if (node.children.length) waiting.push(...node.children);
            else leaves.push(node);
        }
        return leaves;
    }

    /**
     * Takes in how much of its path is legal, and returns the last node that is.
     * @param {Step[]} line
     */
    settle(line) {
        const path = this.path();
        for (const [index, node] of path.entries()) {
            node.isSpoilt = index >= line.length;
            node.step = line[index] ?? node.step;
        }
        return path.findLast((node) => !node.isSpoilt) ?? path[0]?.parent ?? this;
    }

    remove() {
        if (this.parent) this.parent.children = this.parent.children.filter((child) => child !== this);
    }
}

/**
 * Parts a line into runs of steps that one side makes in one turn.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => Step} stepOf
 */
export function turnsOf(items, stepOf) {
    /** @type {T[][]} */
    const turns = [];
    for (const [index, item] of items.entries()) {
        const before = index ? stepOf(items[index - 1]) : null;
        if (!before || before.ends_turn || before.side !== stepOf(item).side) turns.push([]);
        turns[turns.length - 1].push(item);
    }
    return turns;
}

/**
 * Returns the steps of the last finished turn, and those of the turn under way.
 * @param {Step[]} line
 */
export function recentSteps(line) {
    const end = line.findLastIndex((step) => step.ends_turn) + 1;
    const start = line.findLastIndex((step, index) => step.ends_turn && index < end - 1) + 1;
    return { finished: line.slice(start, end), pending: line.slice(end) };
}

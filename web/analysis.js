// The panel of analyses. It runs the chosen tool on each position, and shows its progress.

import { ask, isAbort, Latest, messageOf } from "./api.js";
import { button, byId, counted, fill, html, prose, refill, sentence } from "./dom.js";
import { marksOfMove } from "./marks.js";
import { pathsTool, reachTool, zonesTool } from "./tools/geometry.js";
import { goalTool, planTool } from "./tools/goals.js";
import { mappingTool } from "./tools/mapping.js";
import { balanceTool, hintTool, solveTool } from "./tools/values.js";

/**
 * @typedef {import("./types.js").View} View
 * @typedef {import("./dom.js").Child} Child
 *
 * @typedef {object} Tool
 * @property {string} title
 * @property {string} about
 * @property {boolean} suits Whether the game has any use for it.
 * @property {(view: View) => Child[]} [controls]
 * @property {(point: string, view: View) => boolean} [pick] Sees each click, and returns true to keep it.
 * @property {(view: View) => Promise<void>} run
 * @property {() => void} [close]
 */

const MAKERS = [hintTool, solveTool, reachTool, pathsTool, zonesTool, goalTool, planTool, mappingTool, balanceTool];

export class Analysis {
    /** @type {Tool[]} */
    tools = [];

    /** @type {Tool | null} */
    tool = null;

    /** @type {(() => void) | null} Ends the search, with what it knows. */
    stop = null;
    #latest = new Latest();
    #signal = this.#latest.next();
    #outline = "";

    /**
     * @param {import("./session.js").Session} session
     * @param {import("./table.js").Table} table
     */
    constructor(session, table) {
        this.session = session;
        this.table = table;
        table.interceptors.push((key) => {
            const isPoint = !table.scene.spots.has(key);
            return Boolean(isPoint && session.view && this.tool?.pick?.(key, session.view));
        });
        session.on("game", () => this.#makeTools());
        session.on("view", () => this.rerun());
    }

    /** The tools keep their settings through an edit, unless it changes what they refer to. */
    #makeTools() {
        const { board, kinds, goals, models, mappings, sides, turns } = this.session.game;
        const outline = JSON.stringify([board, kinds, goals, models, mappings, sides, turns]);
        if (outline === this.#outline) return;
        const title = this.tool?.title;
        this.#outline = outline;
        this.tools = MAKERS.map((make) => make(this)).filter((tool) => tool.suits);
        this.choose(this.tools.find((tool) => tool.title === title) ?? null);
    }

    /** @param {Tool | null} tool Choosing the present one again closes it. */
    choose(tool) {
        this.tool?.close?.();
        this.tool = tool === this.tool ? null : tool;
        const tabs = this.tools.map((each, index) =>
            button([html("kbd", {}, String(index + 1)), each.title], () => this.choose(each), {
                "aria-pressed": String(each === this.tool),
                "data-key": each.title,
                title: each.about,
            }),
        );
        refill(byId("tools"), tabs);
        fill(
            byId("tool-about"),
            this.tool?.about ?? "Choose an analysis. It is drawn on the board, and follows the game.",
        );
        this.rerun();
    }

    async rerun() {
        const { view } = this.session;
        const signal = (this.#signal = this.#latest.next());
        this.#showProgress(null);
        this.show([], []);
        refill(byId("tool-controls"), view && this.tool?.controls?.(view));
        try {
            if (view) await this.tool?.run(view);
        } catch (failure) {
            if (!isAbort(failure) && !signal.aborted)
                this.show([html("p", { class: "problem" }, prose(messageOf(failure)))]);
        }
        if (!signal.aborted) this.#showProgress(null);
    }

    /**
     * Asks about the present position. It fails with an AbortError once that, or the tool, has changed.
     * @template T
     * @param {string} verb
     * @param {object} options
     * @param {(answer: T) => void} [partial]
     * @returns {Promise<import("./api.js").Reply<T>>}
     */
    ask(verb, options, partial) {
        return ask(
            verb,
            { ...this.session.question(), ...options },
            {
                signal: this.#signal,
                partial,
                start: (stop) => {
                    this.stop = stop;
                    this.#showProgress("working");
                },
                progress: ({ activity, nodes, seconds }) =>
                    this.#showProgress(`${activity}: ${counted(nodes, "position")}, ${seconds.toFixed(0)} s`),
            },
        );
    }

    /**
     * @param {Child[]} children For the panel.
     * @param {import("./marks.js").Mark[]} [marks] For the board.
     */
    show(children, marks = []) {
        refill(byId("tool-output"), children);
        this.table.scene.mark("analysis", marks);
    }

    /**
     * Returns a button that points out a legal move, and plays it when it is pressed.
     * @param {string} move
     */
    moveButton(move) {
        const { session, table } = this;
        const point = () => session.view && table.scene.mark("hover", marksOfMove(session.view, move, "choice"));
        const leave = () => table.scene.mark("hover", []);
        const traits = { class: "move", pointerenter: point, focus: point, pointerleave: leave, blur: leave };
        return button(move, () => session.play(move), traits);
    }

    /** @param {string | null} text */
    #showProgress(text) {
        byId("progress").hidden = !text;
        fill(byId("progress-text"), text && sentence(text));
        if (!text) this.stop = null;
    }
}

// What the tools share.

import { field, html, menu, prose, sentence } from "../dom.js";

/** @typedef {import("../dom.js").Child} Child */

const LONGEST_VARIATION = 16;

/**
 * @param {import("../marks.js").Tone} tone
 * @param {string} text
 * @param {string} [grounds]
 */
export function verdict(tone, text, grounds) {
    return html(
        "p",
        { class: `verdict ${tone}` },
        html("strong", {}, sentence(text)),
        grounds && html("small", {}, grounds),
    );
}

/** @param {string | undefined} text */
export function note(text) {
    return text && html("p", { class: "quiet" }, prose(text.replace(/ \(see --\w+\)/, "")));
}

/** @param {string[] | undefined} moves */
export function variation(moves) {
    const shown = (moves ?? []).slice(0, LONGEST_VARIATION).map((move) => html("span", {}, move));
    const rest = (moves?.length ?? 0) > shown.length && "…";
    return shown.length > 0 && html("p", { class: "variation" }, html("span", { class: "quiet" }, "Line"), shown, rest);
}

/** @param {[import("../marks.js").Tone, string][]} entries */
export function legend(...entries) {
    return html(
        "ul",
        { class: "legend" },
        entries.map(([tone, text]) => html("li", { class: tone }, text)),
    );
}

/** @param {Child[][]} rows */
export function listing(rows) {
    const drawn = rows.map((cells) =>
        html(
            "tr",
            {},
            cells.map((cell) => html("td", {}, cell)),
        ),
    );
    return html("table", { class: "listing" }, drawn);
}

/** A choice among a few values, which runs the analysis again when it changes. */
export class Setting {
    /**
     * @param {import("../analysis.js").Analysis} analysis
     * @param {string} label
     * @param {string} value
     */
    constructor(analysis, label, value) {
        this.analysis = analysis;
        this.label = label;
        this.value = value;
    }

    /** @param {(string | [string, string])[]} choices */
    control(choices) {
        /** @param {string} value */
        const change = (value) => {
            this.value = value;
            this.analysis.rerun();
        };
        return field(this.label, menu(choices, this.value, change, { "data-key": this.label }));
    }
}

/** @type {[string, string][]} */
export const TIME_LIMITS = [
    ["1", "1 s"],
    ["10", "10 s"],
    ["60", "1 min"],
    ["600", "10 min"],
    ["86400", "a day"],
];

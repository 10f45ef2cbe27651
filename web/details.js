// The panels of params and of variables, and the compiler's messages.

import { messageOf, setParams } from "./api.js";
import { button, byId, counted, field, fill, html, menu, prose, refill } from "./dom.js";

/**
 * @typedef {import("./types.js").Site} Site
 * @typedef {import("./types.js").Param} Param
 */

/**
 * @param {Param} param
 * @param {boolean} isFixed
 * @param {(value: string) => unknown} set
 */
function controlOf({ name, value, type, choices, range, settable }, isFixed, set) {
    const reason = isFixed ? "Fixed when the game was compiled" : !settable && "Set it with -D";
    const traits = { "data-key": name, name, disabled: Boolean(reason), title: reason };
    if (choices.length) return menu(choices, value, set, traits);
    const input = html("input", { ...traits, value });
    if (type === "switch") Object.assign(input, { type: "checkbox", checked: value === "true" });
    if (type === "number") Object.assign(input, { type: "number", min: range?.[0] ?? "", max: range?.[1] ?? "" });
    input.addEventListener("change", () => set(type === "switch" ? String(input.checked) : input.value));
    return input;
}

/**
 * @param {Site} site
 * @param {(site: Site) => unknown} adopt
 * @param {string} problem
 */
export function drawParams(site, adopt, problem = "") {
    const params = site.game?.params ?? [];
    /** @param {Param} param */
    const setter = (param) => (/** @type {string} */ value) =>
        setParams({ [param.name]: value }).then(adopt, (failure) => drawParams(site, adopt, messageOf(failure)));
    byId("params-panel").hidden = !params.length;
    refill(
        byId("params"),
        params.map((param) => field(param.name, controlOf(param, !site.source, setter(param)))),
        problem && html("p", { class: "problem", role: "alert" }, prose(problem)),
    );
}

/**
 * Returns the text of each member of a list such as `[[1, 2], [3, 4]]`.
 * @param {string} list
 */
function membersOf(list) {
    const members = [""];
    let depth = 0;
    for (const character of list.slice(1, -1)) {
        if ("[{(".includes(character)) depth++;
        if ("]})".includes(character)) depth--;
        if (character === "," && depth === 0) members.push("");
        else members[members.length - 1] += character;
    }
    return members.map((member) => member.trim());
}

/**
 * Returns the variables as they are listed. One that each side has takes a line for each.
 * @param {import("./types.js").Game} game
 * @param {import("./types.js").View} view
 */
function listVariables({ variables, sides }, view) {
    return view.variables.flatMap(({ name, text }, index) => {
        const members = variables[index]?.indexes[0]?.type === "side" ? membersOf(text) : [];
        if (members.length !== sides.length) return [{ name, text }];
        return sides.map((side, number) => ({ name: `${name}[${side}]`, text: members[number] }));
    });
}

/** @param {import("./session.js").Session} session */
export function drawState(session) {
    const { view } = session;
    if (!view) return;
    /**
     * @param {string} label
     * @param {string} text
     */
    const copier = (label, text) => {
        const copy = () => navigator.clipboard.writeText(text).then(() => session.say("copied"));
        return button(label, () => copy().catch(() => session.say(text)), { disabled: session.hasSecret() });
    };
    const rows = listVariables(session.game, view).map(({ name, text }) => [
        html("dt", {}, name),
        html("dd", { title: text.slice(0, 2000) }, text.slice(0, 200)),
    ]);
    const moves = view.line.map((step) => step.move).join(" ");
    fill(
        byId("state"),
        rows.length > 0 && html("dl", {}, rows.flat()),
        html("div", { class: "row" }, copier("Copy position", view.position), copier("Copy moves", moves)),
    );
}

/**
 * Colours a line of the compiler's report, as a terminal would.
 * @param {string} line
 * @param {string} severity Of the diagnostic that it belongs to.
 */
function drawReportLine(line, severity) {
    const [, gutter = "", rest] = /^(\s*\d* \||\s*-->|\s*=)?(.*)$/s.exec(line) ?? [];
    const isPointer = /^\s*\|$/.test(gutter) && /^\s*\^/.test(rest);
    const kind = /^(error|warning)/.test(line) ? `${severity} strong` : isPointer && severity;
    return [html("span", { class: "quiet" }, gutter), html("span", { class: kind }, `${rest}\n`)];
}

/** @param {Site} site */
export function drawProblems({ error, diagnostics, report, game }) {
    const panel = byId("problems");
    const errors = diagnostics.filter((each) => each.severity === "error").length;
    let severity = "error";
    const lines = report
        .trimEnd()
        .split("\n")
        .flatMap((line) => {
            severity = /^(error|warning)/.exec(line)?.[1] ?? severity;
            return drawReportLine(line, severity);
        });
    const title = !error ? counted(diagnostics.length, "warning") : errors ? counted(errors, "error") : error;
    const advice = game ? "The board keeps the last rules that compiled." : "The game appears once it compiles.";
    panel.hidden = !error && !diagnostics.length;
    panel.classList.toggle("fault", Boolean(error));
    panel.toggleAttribute("open", Boolean(error));
    fill(
        panel,
        html("summary", {}, html("strong", {}, prose(title)), error && html("span", { class: "quiet" }, advice)),
        report && html("pre", {}, lines),
    );
}

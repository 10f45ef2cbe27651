// Each thing that a button or a key does.

import { Analysis } from "./analysis.js";
import { drawState } from "./details.js";
import { byId, fill, html } from "./dom.js";
import { Players } from "./players.js";
import { Record } from "./record.js";
import { Setup } from "./setup.js";
import { Table } from "./table.js";

/** @typedef {{id: string, keys: string[], does: string, act: () => unknown}} Action */

const ZOOM_STEP = 1.5;

/** @type {Map<string, string>} */
const KEY_NAMES = new Map([
    ["ArrowLeft", "←"],
    ["ArrowRight", "→"],
    ["ArrowDown", "↓"],
    ["Escape", "Esc"],
    ["N", "Shift N"],
]);

export function restoreTheme() {
    const theme = localStorage.getItem("theme");
    if (theme) document.documentElement.dataset.theme = theme;
}

function toggleTheme() {
    const isSystemDark = matchMedia("(prefers-color-scheme: dark)").matches;
    const isDark = (document.documentElement.dataset.theme ?? (isSystemDark ? "dark" : "light")) === "dark";
    localStorage.setItem("theme", isDark ? "light" : "dark");
    restoreTheme();
}

function showHelp() {
    const dialog = byId("help");
    if (dialog instanceof HTMLDialogElement) dialog.showModal();
}

/** @param {Table} table */
function acceptTypedMoves(table) {
    const input = byId("typed");
    if (!(input instanceof HTMLInputElement)) return;
    input.addEventListener("keydown", async (event) => {
        if (event.key === "Enter" && input.value.trim() && (await table.enter(input.value.trim()))) input.value = "";
    });
    table.session.on("view", () => {
        const moves = table.session.view?.moves.slice(0, 500) ?? [];
        fill(
            byId("legal-moves"),
            moves.map(({ move }) => html("option", { value: move })),
        );
    });
}

/**
 * @param {Action[]} actions
 * @param {Analysis} analysis
 */
function bind(actions, analysis) {
    for (const { id, keys, does, act } of actions) {
        const control = document.getElementById(id);
        control?.addEventListener("click", act);
        control?.setAttribute("title", `${does} (${KEY_NAMES.get(keys[0]) ?? keys[0]})`);
        if (!control?.textContent?.trim()) control?.setAttribute("aria-label", does);
        const shown = keys.map((key) => html("kbd", {}, KEY_NAMES.get(key) ?? key));
        byId("keys").append(html("dt", {}, shown), html("dd", {}, does));
    }
    document.addEventListener("keydown", (event) => {
        const isTyping = event.target instanceof Element && event.target.closest("input, select, textarea");
        if (event.ctrlKey || event.metaKey || event.altKey || byId("help").hasAttribute("open")) return;
        if (isTyping && event.key !== "Escape") return;
        const tool = analysis.tools[Number(event.key) - 1];
        const action = actions.find(({ keys }) => keys.includes(event.key));
        if (tool) analysis.choose(tool);
        action?.act();
        if (action) event.preventDefault();
    });
}

/**
 * Makes the panels, and ties the buttons and the keys to them.
 * @param {import("./session.js").Session} session
 */
export function assemble(session) {
    const table = new Table(session);
    const players = new Players(session, table);
    const record = new Record(session);
    const setup = new Setup(session, table, players);
    const analysis = new Analysis(session, table);
    const { camera, element } = table.scene;
    session.on("view", () => drawState(session));
    acceptTypedMoves(table);

    const escape = () => {
        const isChoosing = byId("chooser").contains(document.activeElement);
        if (isChoosing) element.focus();
        else if (document.activeElement instanceof HTMLElement || document.activeElement === element) {
            /** @type {HTMLElement} */ (document.activeElement).blur();
        }
        analysis.stop?.();
        setup.close();
        table.cancel();
        session.say(null);
    };
    const restart = () => session.restart(session.start).catch((failure) => session.complain(failure));
    byId("stop").addEventListener("click", () => analysis.stop?.());
    bind(
        [
            { id: "", keys: ["b"], does: "Go to the board, where arrows and Enter pick", act: () => element.focus() },
            { id: "", keys: ["m", "/"], does: "Type a move", act: () => byId("typed").focus() },
            { id: "back", keys: ["ArrowLeft", ","], does: "Step back", act: () => record.back() },
            { id: "forward", keys: ["ArrowRight", "."], does: "Step forward", act: () => record.forward() },
            { id: "to-start", keys: ["Home"], does: "Go to the start", act: () => record.toStart() },
            { id: "to-end", keys: ["End"], does: "Go to the end", act: () => record.toEnd() },
            { id: "", keys: ["v"], does: "Change to another branch", act: () => record.nextBranch() },
            { id: "take-back", keys: ["u"], does: "Take back your turn", act: () => players.takeBack() },
            { id: "prune", keys: ["Delete"], does: "Delete this move and what follows", act: () => record.prune() },
            { id: "", keys: ["g"], does: "Let an agent move now", act: () => players.moveNow() },
            { id: "", keys: ["p"], does: "Pause or resume the agents", act: () => players.togglePause() },
            { id: "restart", keys: ["N"], does: "Start a new game", act: restart },
            { id: "set-up", keys: ["s"], does: "Set up a position", act: () => setup.toggle() },
            { id: "flip", keys: ["f"], does: "Turn the board round", act: () => table.flip() },
            { id: "zoom-in", keys: ["+", "="], does: "Zoom in", act: () => camera.zoomBy(ZOOM_STEP) },
            { id: "zoom-out", keys: ["-"], does: "Zoom out", act: () => camera.zoomBy(1 / ZOOM_STEP) },
            { id: "fit", keys: ["0"], does: "Show the whole board", act: () => camera.fit() },
            { id: "theme", keys: ["t"], does: "Change between light and dark", act: toggleTheme },
            { id: "", keys: ["Escape"], does: "Stop an analysis, or cancel", act: escape },
            { id: "show-help", keys: ["?"], does: "Show the keys", act: showHelp },
        ],
        analysis,
    );
}

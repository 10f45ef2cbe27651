// Sets up a position, by clicks or as text.

import { messageOf } from "./api.js";
import { button, byId, field, fill, html, menu, prose, refill } from "./dom.js";

/**
 * @typedef {import("./types.js").Piece} Piece
 * @typedef {{pieces: Piece[], variables: import("./types.js").Contents[], turn: string}} Draft
 */

/** @param {Draft} draft */
function textOf({ pieces, variables, turn }) {
    /** @type {Map<string, Map<string, string[]>>} */
    const sides = new Map();
    for (const { side, kind, point } of pieces) {
        const kinds = sides.get(side ?? "neutral") ?? new Map();
        sides.set(side ?? "neutral", kinds.set(kind, [...(kinds.get(kind) ?? []), point]));
    }
    const clauses = [...sides].map(([side, kinds]) => {
        return `${side}: ${[...kinds].map(([kind, points]) => `${kind} ${points.join(" ")}`).join(", ")}`;
    });
    return [...clauses, ...variables.map(({ name, text }) => `${name} = ${text}`), `turn ${turn}`].join("; ");
}

export class Setup {
    /** @type {Draft | null} */
    draft = null;

    /** @type {Pick<Piece, "kind" | "side"> | null} What a click puts; null erases. */
    #brush = null;
    #text = html("textarea", { rows: 5, spellcheck: "false", "aria-label": "Position text or FEN" });
    #problem = html("p", { class: "problem", role: "alert" });

    /**
     * @param {import("./session.js").Session} session
     * @param {import("./table.js").Table} table
     * @param {import("./players.js").Players} players
     */
    constructor(session, table, players) {
        this.session = session;
        this.table = table;
        this.players = players;
        table.interceptors.unshift((key) => this.#put(key));
        session.on("view", () => this.close());
    }

    toggle() {
        const { view } = this.session;
        if (this.draft || !view) {
            this.close();
            return;
        }
        this.draft = structuredClone({ pieces: view.pieces, variables: view.variables, turn: view.turn });
        this.#brush = this.#brushes()[0] ?? null;
        this.#setOpen(true);
        this.table.scene.mark("turn", []);
        this.#update();
        this.#draw(this.draft);
    }

    close() {
        if (!this.draft) return;
        this.draft = null;
        this.table.show();
        this.#setOpen(false);
    }

    /** @param {boolean} isOpen */
    #setOpen(isOpen) {
        document.body.classList.toggle("setting-up", isOpen);
        this.players.isHeld = isOpen;
        this.players.consider();
    }

    #brushes() {
        const { kinds, sides } = this.session.game;
        return [...sides, null].flatMap((side) =>
            kinds.filter((kind) => kind.neutral === (side === null)).map((kind) => ({ kind: kind.name, side })),
        );
    }

    /**
     * A second click with the same piece takes it off again.
     * @param {string} point
     */
    #put(point) {
        const { draft } = this;
        const brush = this.#brush;
        if (!draft || this.table.scene.spots.has(point)) return Boolean(draft);
        const isThere = draft.pieces.some((each) => {
            return each.point === point && each.kind === brush?.kind && each.side === brush.side;
        });
        draft.pieces = draft.pieces.filter((piece) => piece.point !== point);
        if (brush && !isThere) draft.pieces.push({ ...brush, point });
        this.#update();
        return true;
    }

    #update() {
        if (!this.draft) return;
        this.table.scene.show(this.draft);
        this.#text.value = textOf(this.draft);
        fill(this.#problem);
    }

    /** @param {string | null} position */
    async #apply(position) {
        try {
            await this.session.restart(position);
        } catch (failure) {
            fill(this.#problem, prose(messageOf(failure)));
        }
    }

    /** @param {Draft} draft */
    #drawPalette(draft) {
        return [...this.#brushes(), null].map((brush) => {
            const name = brush ? `${brush.side ?? ""} ${brush.kind}`.trim() : "Erase";
            const choose = () => {
                this.#brush = brush;
                this.#draw(draft);
            };
            return button(brush ? this.session.look.icon(brush) : "✕", choose, {
                title: name,
                "aria-label": name,
                "aria-pressed": String(JSON.stringify(brush) === JSON.stringify(this.#brush)),
                "data-key": name,
            });
        });
    }

    /** @param {import("./types.js").Contents} variable */
    #drawVariable(variable) {
        const input = html("input", { value: variable.text, spellcheck: "false" });
        input.addEventListener("input", () => {
            variable.text = input.value;
            if (/^[\s\d,[\]]+$/.test(input.value)) variable.values = input.value.match(/\d+/g)?.map(Number) ?? [];
            this.#update();
        });
        return field(variable.name, input);
    }

    /** @param {Draft} draft */
    #draw(draft) {
        const { kinds, sides } = this.session.game;
        /** @param {Partial<Draft>} change */
        const edit = (change) => {
            Object.assign(draft, change);
            this.#update();
        };
        refill(
            byId("setup"),
            kinds.length > 0 && [
                html("p", { class: "quiet" }, "Choose a piece, then click the board."),
                html("div", { class: "palette" }, this.#drawPalette(draft)),
                button("Clear the board", () => edit({ pieces: [] })),
            ],
            field(
                "To move",
                menu(sides, draft.turn, (turn) => edit({ turn })),
            ),
            draft.variables.map((variable) => this.#drawVariable(variable)),
            html("h3", {}, "As text, or paste a FEN"),
            this.#text,
            this.#problem,
            html(
                "div",
                { class: "row" },
                button("Play from here", () => this.#apply(this.#text.value), { class: "primary", id: "apply-setup" }),
                button("Cancel", () => this.close()),
            ),
            button("Use the game's own start", () => this.#apply(null)),
        );
    }
}

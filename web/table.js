// The middle of the page: the position, the making of moves on it, and what is said beneath it.

import { ask, Latest } from "./api.js";
import { counterKey } from "./counters.js";
import { button, byId, counted, fill, html, prose, refill, sentence } from "./dom.js";
import { Hand } from "./hand.js";
import { recentSteps } from "./history.js";
import { marksOfMove } from "./marks.js";
import { Picker } from "./picker.js";
import { Scene } from "./scene.js";

/**
 * @typedef {import("./types.js").Move} Move
 * @typedef {import("./types.js").View} View
 * @typedef {import("./marks.js").Mark} Mark
 * @typedef {{text: string, file: string, line: number, source: string, points: string[]}} Reason
 */

const MOST_BUTTONS = 40;
const MOST_DOTS = 32;

/** In pixels. On a smaller cell a click zooms in, since it could not be meant exactly. */
const SMALLEST_CLICKED_CELL = 10;
const WIDEST_WITHOUT_HALO = 24;

export class Table {
    scene = new Scene();
    isFlipped = false;

    /** @type {((key: string) => boolean)[]} Each may take a click for itself, by returning true. */
    interceptors = [];

    /** Whether the user's clicks make moves just now. */
    mayMove = () => true;

    /** @type {Picker | null} */
    #picker = null;

    /** @type {View | null} */
    #shown = null;
    #why = new Latest();

    /** @param {import("./session.js").Session} session */
    constructor(session) {
        this.session = session;
        this.hand = new Hand(this.scene, {
            pick: (key) => this.#pick(key),
            hover: (key) => this.#hover(key),
            lift: (key) => this.#lift(key),
        });
        byId("scenes").prepend(this.scene.element);
        session.on("game", () => this.scene.setGame(session.look, this.isFlipped));
        session.on("view", () => this.show());
        session.on("notice", () => this.#showNotice());
    }

    flip() {
        this.isFlipped = !this.isFlipped;
        this.scene.setGame(this.session.look, this.isFlipped);
        if (this.session.view) this.scene.show(this.session.view);
    }

    show() {
        const { view, game } = this.session;
        if (!view) return;
        this.scene.show(view);
        this.scene.markTurn(view);
        if (view.line.length === (this.#shown?.line.length ?? NaN) + 1) {
            const { finished, pending } = recentSteps(view.line);
            this.scene.slide(game.turns === "alternate" ? view.line.slice(-1) : pending.length ? [] : finished);
        }
        this.#shown = view;
        this.#picker = new Picker(view, (key) => this.scene.at(key));
        this.#showStatus(view);
        this.cancel();
    }

    /** Forgets the clicks so far. */
    cancel() {
        if (this.#picker) this.#picker.path = this.#picker.given;
        this.#offer([], null);
        this.showChoices();
    }

    /**
     * Plays the moves that were typed, or explains the one that is illegal. Returns whether all were played.
     * @param {string} text
     */
    async enter(text) {
        const before = this.session.current;
        const refusal = await this.session.play(text);
        if (refusal && this.session.current === before) await this.#explain(text);
        return !refusal;
    }

    /** Marks what may be clicked, and lists the moves that cannot be. */
    showChoices() {
        const picker = this.mayMove() ? this.#picker : null;
        const targets = picker?.targets() ?? [];
        const isWorthMarking = picker?.path.length || targets.length <= MOST_DOTS;
        const isTaken = (/** @type {string} */ key) => this.scene.stacks.has(key) || this.scene.spots.has(key);
        const free = targets.filter((key) => !isTaken(key));
        const { board, stacks } = this.scene;
        const isEverywhere = !picker?.path.length && free.length + stacks.size === board?.points.length;
        const isWide = (board?.box.width ?? 0) > WIDEST_WITHOUT_HALO;
        const taken = targets.filter((key) => isTaken(key) && (picker?.path.length || !picker?.canLift(key)));
        this.scene.mark("choices", [
            { shape: "tint", at: picker?.path ?? [], tone: "choice" },
            { shape: "dot", at: isWorthMarking && !isEverywhere ? free : [], tone: "choice" },
            { shape: "ring", at: taken, tone: "choice" },
            { shape: "halo", at: isWide ? (picker?.path ?? []) : [], tone: "choice" },
        ]);
        const given = picker?.given[0] && this.scene.at(picker.given[0]);
        if (given) this.scene.camera.reveal(given);
        this.scene.mark("hover", []);
        const stay = picker?.given.length ? picker.finishedBy(picker.given[0]) : [];
        const others = (picker?.others ?? []).slice(0, MOST_BUTTONS);
        const unlisted = picker ? picker.view.move_count - picker.moves.length - others.length : 0;
        refill(
            byId("other-moves"),
            stay.map((move) => button("Stay", () => this.#play(move), { "data-key": "stay" })),
            others.map((move) => this.#buttonFor(move)),
            unlisted > 0 && html("span", { class: "quiet" }, `and ${counted(unlisted, "more move")} that can be typed`),
        );
    }

    /** @param {Move} move */
    #buttonFor(move) {
        const { look, view } = this.session;
        const icon = move.kind && view && look.icon({ kind: move.kind, side: view.turn });
        return button([icon, move.move], () => this.#play(move), { class: "move", "data-key": move.move });
    }

    /** @param {Move} move */
    #play(move) {
        if (byId("chooser").contains(document.activeElement)) this.scene.element.focus();
        this.#offer([], null);
        if (this.session.isSettled) this.session.play(move.move);
    }

    /** @param {string} key */
    #lift(key) {
        if (!this.mayMove() || !this.#picker?.canLift(key)) return false;
        this.#picker.path = [key];
        this.showChoices();
        return true;
    }

    /** @param {string | null} key */
    #pick(key) {
        if (key && this.interceptors.some((intercept) => intercept(key))) return;
        const { camera } = this.scene;
        const place = key && this.scene.at(key);
        if (place && camera.scale < SMALLEST_CLICKED_CELL) {
            camera.zoomBy((3 * SMALLEST_CLICKED_CELL) / camera.scale, place);
            return;
        }
        if (!this.#picker || !this.session.isSettled || !this.mayMove() || this.session.view?.outcome) return;
        const { move, choices, attempt } = this.#picker.click(key);
        this.session.say(null);
        this.#offer(choices ?? [], key);
        this.showChoices();
        if (move) this.#play(move);
        if (attempt) this.#explain(attempt);
    }

    /** @param {string | null} key */
    #hover(key) {
        const { view } = this.session;
        const picker = this.mayMove() ? this.#picker : null;
        const moves = (key && picker?.finishedBy(key)) || [];
        const counter = moves.length === 1 && moves[0].counter;
        /** @type {Mark[]} */
        const marks = view && moves.length ? marksOfMove(view, moves[0].move, "choice") : [];
        if (counter) {
            const taken = Array.from({ length: 32 }, (_, above) => counter.value + above);
            const at = taken.map((left) => counterKey(counter.variable, counter.element, left));
            marks.push({ shape: "ring", at, tone: "choice" });
        }
        this.scene.mark(
            "hover",
            marks.filter((mark) => mark.shape === "ring"),
        );
        this.scene.element.classList.toggle("pointing", moves.length > 0 || Boolean(key && picker?.canLift(key)));
        const pieces = view?.pieces.filter((piece) => piece.point === key) ?? [];
        const names = pieces.map(({ side, kind }) => `${side ?? ""} ${kind}`.trim());
        const spot = key && (this.scene.spots.get(key)?.label ?? key);
        fill(byId("pointed"), spot && [spot, ...names].join(" · "));
    }

    /**
     * Shows a menu of moves beside a spot, or hides it if there are none.
     * @param {Move[]} moves
     * @param {string | null} key
     */
    #offer(moves, key) {
        const chooser = byId("chooser");
        const place = key && this.scene.at(key);
        const buttons = moves.slice(0, 10 * MOST_BUTTONS).map((move) => this.#buttonFor(move));
        chooser.hidden = !moves.length;
        fill(chooser, buttons);
        if (!place || !moves.length) return;
        const { x, y } = this.scene.camera.pixelOf({ x: place.x, y: place.y + 0.45 });
        const { width, height } = chooser.getBoundingClientRect();
        chooser.style.left = `${Math.max(8, Math.min(x - width / 2, innerWidth - width - 8))}px`;
        chooser.style.top = `${Math.max(8, Math.min(y, innerHeight - height - 8))}px`;
        buttons[0].focus();
    }

    /** @param {string} move */
    async #explain(move) {
        try {
            /** @type {import("./api.js").Reply<{legal: boolean, reasons: Reason[]}>} */
            const { answer } = await ask("why", { ...this.session.question(), move }, { signal: this.#why.next() });
            if (answer.legal) return;
            this.session.say(`\`${move}\` is illegal`, true);
            byId("notice").append(...answer.reasons.map(describeReason));
            this.scene.mark("why", [{ shape: "tint", at: answer.reasons.flatMap((each) => each.points), tone: "bad" }]);
        } catch (failure) {
            if (!this.session.notice) this.session.complain(failure);
        }
    }

    #showNotice() {
        const { notice } = this.session;
        const element = byId("notice");
        this.#why.next();
        this.scene.mark("why", []);
        element.hidden = !notice;
        element.classList.toggle("fault", notice?.isFault ?? false);
        const close = button("×", () => this.session.say(null), { class: "close", "aria-label": "Dismiss" });
        fill(element, notice && [close, html("p", {}, prose(notice.text))]);
    }

    /** @param {View} view */
    #showStatus({ outcome, margin, turn, line }) {
        const { look, game } = this.session;
        const isUnderWay = line.at(-1)?.ends_turn === false && line.at(-1)?.side === turn;
        const verb = game.turns !== "alternate" ? "to choose" : isUnderWay ? "to go on" : "to move";
        const won = `${outcome} wins${margin ? ` by ${margin}` : ""}`;
        const text = !outcome ? `${turn} ${verb}` : outcome === "draw" ? "drawn" : won;
        byId("status").classList.toggle("over", Boolean(outcome));
        fill(byId("status"), outcome !== "draw" && look.swatch(outcome ?? turn), sentence(text));
    }
}

/** @param {Reason} reason */
function describeReason({ text, file, line, source }) {
    const place = html("span", { class: "quiet" }, `${file}:${line}\n`);
    return html("div", { class: "reason" }, prose(text), Boolean(source) && html("pre", {}, place, source));
}

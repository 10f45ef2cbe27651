// Who plays each side, and the agents' moves.

import { ask, isAbort, Latest } from "./api.js";
import { button, byId, field, html, menu, refill, sentence } from "./dom.js";

/** @typedef {{move: string, reason: string}} Choice */

const HUMAN = "";
const TIMES = [0.1, 0.3, 1, 3, 10, 30];
const SHORTEST_STEP = 0.05;

/** A quick agent's game is slowed to this many milliseconds a turn, so that it can be followed. */
const SHORTEST_TURN = 250;

export class Players {
    /** @type {string[]} An agent for each side, or HUMAN. */
    seats = [HUMAN, HUMAN];
    isThinking = false;

    /** While a position is being set up. */
    isHeld = false;

    /** @type {string[]} The grounds for each side's last move. */
    #reasons = ["", ""];

    /** @type {(() => void) | null} */
    #hurry = null;
    #latest = new Latest();

    /**
     * @param {import("./session.js").Session} session
     * @param {import("./table.js").Table} table
     */
    constructor(session, table) {
        this.session = session;
        this.table = table;
        this.seconds = session.site.play?.time ?? 1;
        const human = session.site.play?.as ?? "both";
        if (human !== "both")
            this.seats = session.game.sides.map((side) => (side === human ? HUMAN : this.usualAgent()));
        table.mayMove = () => !this.isThinking && !this.isHeld;
        session.on("game", () => {
            this.seats = this.seats.map((seat) => (session.site.play?.agents.includes(seat) ? seat : HUMAN));
            this.#stop();
        });
        session.on("view", () => this.consider());
    }

    usualAgent() {
        return this.session.site.play?.agent ?? "random";
    }

    #mover() {
        return this.session.game.sides.indexOf(this.session.view?.turn ?? "");
    }

    /** Starts the agent whose turn it is, unless the game is waiting. */
    consider() {
        const { session } = this;
        const agent = this.seats[this.#mover()];
        if (agent && session.isLive && !this.isHeld && !session.view?.outcome) this.#think(agent);
        else this.#stop();
    }

    /** Makes an agent move now, for whichever side; or hurries the one that is thinking. */
    moveNow() {
        if (this.isThinking) this.#hurry?.();
        else if (!this.isHeld && !this.session.view?.outcome)
            this.#think(this.seats[this.#mover()] || this.usualAgent());
    }

    togglePause() {
        this.session.isLive = !this.isThinking;
        this.consider();
    }

    /** Goes back to where a person last began a turn. */
    takeBack() {
        const { session } = this;
        const isHuman = (/** @type {string} */ side) => !this.seats[session.game.sides.indexOf(side)];
        const own = session.current.path().findLast(({ step, parent }) => {
            return isHuman(step.side) && (parent?.step.ends_turn || parent?.step.side !== step.side);
        });
        session.goTo((own ?? session.current).parent ?? session.root);
    }

    #stop() {
        this.#latest.next();
        this.#setThinking(false);
    }

    /** @param {boolean} isThinking */
    #setThinking(isThinking) {
        this.isThinking = isThinking;
        this.#hurry = null;
        this.table.showChoices();
        this.#draw();
    }

    /** Each unit's step of a concurrent turn is a question of its own, so they share the time. */
    #stepsInTurn() {
        const { game, view } = this.session;
        return game.turns === "alternate" ? 1 : view?.pieces.filter((piece) => piece.side === view.turn).length || 1;
    }

    /** @param {string} agent */
    async #think(agent) {
        const { session } = this;
        const [signal, side, node] = [this.#latest.next(), this.#mover(), session.current];
        const time = Math.max(SHORTEST_STEP, this.seconds / this.#stepsInTurn());
        const question = { ...session.question(), agent, time, seed: Math.floor(Math.random() * 2 ** 31) };
        const pause = new Promise((resume) => setTimeout(resume, SHORTEST_TURN / this.#stepsInTurn()));
        this.#setThinking(true);
        try {
            /** @type {import("./api.js").Reply<Partial<Choice>>} */
            const { answer } = await ask("best", question, { signal, start: (stop) => (this.#hurry = stop) });
            await pause;
            if (signal.aborted || session.current !== node) return;
            if (!answer.move) throw new Error(answer.stopped);
            this.#reasons[side] = session.game.turns === "together" ? "" : `${answer.move}: ${answer.reason}`;
            const refusal = await session.play(answer.move);
            if (refusal || session.current === node) this.#stop();
        } catch (failure) {
            if (isAbort(failure)) return;
            session.isLive = false;
            this.#stop();
            session.complain(failure);
        }
    }

    /**
     * @param {string} side
     * @param {number} index
     */
    #drawSeat(side, index) {
        const { session } = this;
        const isToMove = this.#mover() === index && !session.view?.outcome;
        /** @param {string} agent */
        const seat = (agent) => {
            this.seats[index] = agent;
            this.#reasons[index] = "";
            session.isLive = true;
            this.consider();
        };
        const agents = session.site.play?.agents ?? [];
        const traits = { "data-key": `seat ${index}`, "aria-label": `Who plays ${side}` };
        const note = isToMove && this.isThinking ? "thinking…" : this.seats[index] && this.#reasons[index];
        return html(
            "div",
            { class: isToMove ? "seat to-move" : "seat" },
            session.look.swatch(side),
            html("strong", {}, sentence(side)),
            menu([[HUMAN, "You"], ...agents], this.seats[index], seat, traits),
            note && html("small", { title: note }, note),
        );
    }

    #draw() {
        const isOver = Boolean(this.session.view?.outcome);
        const isWaiting = !this.isThinking && this.seats[this.#mover()] && !isOver;
        const times = [...new Set([...TIMES, this.seconds])].sort((one, other) => one - other);
        const timeMenu = menu(
            times.map((time) => [String(time), `${time} s`]),
            String(this.seconds),
            (time) => (this.seconds = Number(time)),
            { "data-key": "time" },
        );
        const act = { "data-key": "act", disabled: isOver, title: "Key: g" };
        const pause = { "data-key": "pause", disabled: !this.isThinking && !isWaiting, title: "Key: p" };
        refill(
            byId("players"),
            this.session.game.sides.map((side, index) => this.#drawSeat(side, index)),
            field("Time for a move", timeMenu),
            html(
                "div",
                { class: "row" },
                button(this.isThinking ? "Move now" : "Agent's move", () => this.moveNow(), act),
                button(isWaiting ? "Resume" : "Pause", () => this.togglePause(), pause),
            ),
        );
    }
}

// What the page is showing: the game, the tree of moves and the position. The panels listen to it.

import { ask, isAbort, Latest, messageOf } from "./api.js";
import { Branch } from "./history.js";
import { Look } from "./look.js";

/**
 * @typedef {import("./types.js").Site} Site
 * @typedef {import("./types.js").View} View
 * @typedef {"game" | "view" | "notice"} News
 * @typedef {{position: string | null, moves: string[], others: string[][]}} Saved
 */

export class Session {
    /** @type {string | null} The position at the root; null for the game's own start. */
    start = null;
    root = new Branch();
    current = this.root;

    /** @type {View | null} */
    view = null;

    /** The view is that of `current`, and no other has been asked for. */
    isSettled = false;

    /** Agents may move. They wait while the user looks through the history. */
    isLive = true;

    /** @type {{text: string, isFault: boolean} | null} */
    notice = null;

    /** @type {Branch | null} Where the user was before an edit spoilt the line. */
    #wanted = null;
    #latest = new Latest();

    /** @type {Record<News, (() => void)[]>} */
    #listeners = { game: [], view: [], notice: [] };

    /**
     * @param {Site} site
     * @param {import("./types.js").Game} game
     */
    constructor(site, game) {
        this.site = site;
        this.game = game;
        this.look = new Look(game);
    }

    /**
     * @param {News} news
     * @param {() => void} listener
     */
    on(news, listener) {
        this.#listeners[news].push(listener);
    }

    /** @param {News} news */
    tell(news) {
        for (const listener of this.#listeners[news]) listener();
    }

    /**
     * @param {string | null} text
     * @param {boolean} isFault
     */
    say(text, isFault = false) {
        this.notice = text ? { text, isFault } : null;
        this.tell("notice");
    }

    /** @param {unknown} failure */
    complain(failure) {
        if (!isAbort(failure)) this.say(messageOf(failure), true);
    }

    /** Returns the part of a question that names the position. */
    question() {
        return { position: this.start, moves: this.current.moves() };
    }

    /** The other side has chosen, and the side to move may not see what. */
    hasSecret() {
        const last = this.view?.line.at(-1);
        return this.game.turns === "together" && last !== undefined && !last.ends_turn;
    }

    /** Opens the line that this tab had before it was refreshed, or else the one that `serve` was given. */
    async open() {
        this.tell("game");
        /** @type {Saved} */
        const saved = JSON.parse(sessionStorage.getItem(this.#storageKey()) ?? "null") ?? {
            ...this.site.start,
            others: [],
        };
        /** @param {string[]} moves */
        const grow = (moves) => this.root.grow(moves.map((move) => ({ move, side: "", points: [], ends_turn: true })));
        this.start = saved.position;
        saved.others.forEach(grow);
        this.current = grow(saved.moves);
        await this.#replay();
    }

    /**
     * Takes up a new compilation of the game, and keeps the moves that are still legal.
     * @param {Site} site
     * @param {import("./types.js").Game} game
     */
    async reload(site, game) {
        this.site = site;
        this.game = game;
        this.look = new Look(game);
        this.view = null;
        this.isSettled = false;
        this.say(null);
        this.tell("game");
        await this.#replay();
    }

    /**
     * Begins a new tree, and fails if the position cannot be read.
     * @param {string | null} position
     */
    async restart(position) {
        const view = await this.#look(position, []);
        this.start = position;
        this.root = new Branch();
        this.#arrive(this.root, view, true);
    }

    /** @param {Branch} node */
    async goTo(node) {
        this.current = node;
        try {
            const view = await this.#look(this.start, node.moves());
            const reached = node.settle(view.line);
            this.#arrive(reached, view, !reached.children.length);
            if (view.refusal) this.say(view.refusal, true);
        } catch (failure) {
            this.complain(failure);
        }
    }

    /**
     * Plays one move or several. Returns why it could not, or null.
     * @param {string} text
     */
    async play(text) {
        const from = this.current;
        const moves = from.moves();
        try {
            const view = await this.#look(this.start, [...moves, text]);
            const steps = view.line.slice(moves.length);
            if (steps.length) this.#arrive(from.grow(steps), view, true);
            else this.isSettled = true;
            if (view.refusal) this.say(view.refusal, true);
            return view.refusal ?? null;
        } catch (failure) {
            this.complain(failure);
            return null;
        }
    }

    /**
     * @param {string | null} position
     * @param {string[]} moves
     * @returns {Promise<View>}
     */
    async #look(position, moves) {
        this.isSettled = false;
        try {
            return (await ask("view", { position, moves }, { signal: this.#latest.next() })).answer;
        } catch (failure) {
            if (!isAbort(failure)) this.isSettled = this.view?.line.length === this.current.path().length;
            throw failure;
        }
    }

    /**
     * @param {Branch} node
     * @param {View} view
     * @param {boolean} isLive
     */
    #arrive(node, view, isLive) {
        this.current = node;
        this.view = view;
        this.isSettled = true;
        this.isLive = isLive;
        this.#wanted = null;
        node.prefer();
        this.say(null);
        this.tell("view");
        this.#save();
    }

    async #replay() {
        const wanted = (this.#wanted ??= this.current);
        try {
            const lostStart = await this.#checkStart();
            for (const leaf of this.root.leaves().filter((each) => each !== wanted)) {
                const view = await this.#look(this.start, leaf.moves()).catch((failure) => {
                    if (isAbort(failure)) throw failure;
                });
                if (view) leaf.settle(view.line);
            }
            const view = await this.#look(this.start, wanted.moves());
            const reached = wanted.settle(view.line);
            wanted.prefer();
            this.#arrive(reached, view, !reached.children.length);
            if (view.refusal) this.#wanted = wanted;
            const kept = `kept ${view.line.length} of ${wanted.path().length} moves: ${view.refusal}`;
            this.say(view.refusal ? kept : lostStart);
        } catch (failure) {
            this.complain(failure);
        }
    }

    /** Falls back on the game's own start if the set-up position no longer fits, and returns why. */
    async #checkStart() {
        try {
            if (this.start !== null) await this.#look(this.start, []);
            return null;
        } catch (failure) {
            if (isAbort(failure)) throw failure;
            this.start = null;
            return `the position that was set up no longer fits: ${messageOf(failure)}`;
        }
    }

    #storageKey() {
        return JSON.stringify([this.site.file ?? this.game.title, this.site.start]);
    }

    #save() {
        /** @type {Saved} */
        const saved = { ...this.question(), others: this.root.leaves().map((leaf) => leaf.moves()) };
        try {
            sessionStorage.setItem(this.#storageKey(), JSON.stringify(saved));
        } catch {
            sessionStorage.clear(); // It is full, and an older line would mislead.
        }
    }
}

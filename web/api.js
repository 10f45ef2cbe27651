// Calls the server.

/**
 * @typedef {{activity: string, nodes: number, seconds: number}} Progress
 * @typedef {{error?: string, stopped?: string}} Ending
 */

/**
 * @template T
 * @typedef {{answer: T & Ending, text: string}} Reply
 */

/**
 * @template T
 * @typedef {object} Listeners
 * @property {AbortSignal} [signal] Drops the question, which then fails with an AbortError.
 * @property {(stop: () => void) => void} [start] Is given a way to end it early with what is known.
 * @property {(progress: Progress) => void} [progress]
 * @property {(answer: T) => void} [partial]
 */

/**
 * @param {string} route
 * @param {object} [body]
 * @param {AbortSignal} [signal]
 */
async function send(route, body, signal) {
    const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
    const response = await fetch(`api/${route}`, { ...(body ? post : {}), signal }).catch((failure) => {
        throw isAbort(failure) ? failure : new Error("the server does not answer");
    });
    if (!response.ok) throw new Error((await response.json()).error);
    return response;
}

/** @returns {Promise<number>} */
export async function fetchRevision() {
    return (await (await send("revision")).json()).revision;
}

/** @returns {Promise<import("./types.js").Site>} */
export async function fetchSite() {
    return (await send("game")).json();
}

/**
 * @param {Record<string, string>} params
 * @returns {Promise<import("./types.js").Site>}
 */
export async function setParams(params) {
    return (await send("params", params)).json();
}

/** @param {Response} response */
async function* linesOf(response) {
    const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    let rest = "";
    for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
        const lines = (rest + part.value).split("\n");
        rest = lines.pop() ?? "";
        yield* lines.filter(Boolean);
    }
}

/**
 * Runs a verb. It fails with the verb's error, but not when a budget runs out.
 * @template T
 * @param {string} verb
 * @param {object} question
 * @param {Listeners<T>} listeners
 * @returns {Promise<Reply<T>>}
 */
export async function ask(verb, question, listeners = {}) {
    /** @type {Reply<T> | null} */
    let reply = null;
    for await (const line of linesOf(await send(`ask/${verb}`, question, listeners.signal))) {
        listeners.signal?.throwIfAborted();
        const event = JSON.parse(line);
        if (event.event === "start") listeners.start?.(() => send("cancel", { task: event.task }).catch(() => {}));
        else if (event.event === "progress") listeners.progress?.(event);
        else if (event.event === "partial") listeners.partial?.(event.answer);
        else reply = event;
    }
    listeners.signal?.throwIfAborted();
    if (!reply || reply.answer.error) throw new Error(reply?.answer.error ?? "the server stopped before it answered");
    return reply;
}

/** @param {unknown} failure */
export function isAbort(failure) {
    return failure instanceof DOMException && failure.name === "AbortError";
}

/** @param {unknown} failure */
export function messageOf(failure) {
    return failure instanceof Error ? failure.message : String(failure);
}

/** Keeps only the newest of a series of questions alive. */
export class Latest {
    #controller = new AbortController();

    /** Drops the question under way, and returns the signal for the next. */
    next() {
        this.#controller.abort();
        this.#controller = new AbortController();
        return this.#controller.signal;
    }
}

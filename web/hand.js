// Turns the pointer and the keyboard into picks of a scene's points and counters.

/**
 * @typedef {import("./types.js").Place} Place
 * @typedef {object} Handlers
 * @property {(key: string | null) => void} pick
 * @property {(key: string | null) => void} hover
 * @property {(key: string) => boolean} lift Begins to drag the piece on a point, if it can move.
 */

const DRAG_PIXELS = 5;

/** @type {Record<string, Place>} */
const ARROWS = {
    ArrowLeft: { x: -1, y: 0 },
    ArrowRight: { x: 1, y: 0 },
    ArrowUp: { x: 0, y: -1 },
    ArrowDown: { x: 0, y: 1 },
};

export class Hand {
    /** @type {string | null} Where the keyboard is. */
    cursor = null;

    /** @type {string | null} */
    #hovered = null;

    /** @type {{start: PointerEvent, last: PointerEvent, key: string | null, use: "" | "pan" | "carry"} | null} */
    #press = null;

    /**
     * @param {import("./scene.js").Scene} scene
     * @param {Handlers} handlers
     */
    constructor(scene, handlers) {
        this.scene = scene;
        this.handlers = handlers;
        const { element, camera } = scene;
        element.setAttribute("tabindex", "0");
        element.setAttribute("role", "application");
        element.setAttribute("aria-label", "The board. Arrow keys move the cursor, and Enter picks.");
        element.addEventListener("pointerdown", (event) => this.#begin(event));
        element.addEventListener("pointermove", (event) => this.#move(event));
        element.addEventListener("pointerup", (event) => this.#end(event));
        element.addEventListener("pointercancel", () => this.#release());
        element.addEventListener("pointerleave", () => this.#hover(null));
        element.addEventListener("keydown", (event) => this.#type(event));
        element.addEventListener("focus", () => element.matches(":focus-visible") && this.#step({ x: 0, y: 0 }));
        element.addEventListener("blur", () => scene.mark("cursor", []));
        element.addEventListener(
            "wheel",
            (event) => {
                event.preventDefault();
                camera.zoomBy(Math.exp(-event.deltaY / (event.deltaMode ? 15 : 400)), camera.placeOf(event));
            },
            { passive: false },
        );
    }

    /** @param {PointerEvent} event */
    #keyAt(event) {
        return this.scene.hit(this.scene.camera.placeOf(event));
    }

    /** @param {string | null} key */
    #hover(key) {
        if (key !== this.#hovered) this.handlers.hover(key);
        this.#hovered = key;
    }

    /** @param {PointerEvent} event */
    #begin(event) {
        if (event.button !== 0) return;
        this.#press = { start: event, last: event, key: this.#keyAt(event), use: "" };
        this.scene.element.setPointerCapture(event.pointerId);
    }

    /** @param {PointerEvent} event */
    #move(event) {
        const press = this.#press;
        this.#hover(this.#keyAt(event));
        if (!press) return;
        const [right, down] = [event.clientX - press.start.clientX, event.clientY - press.start.clientY];
        const { camera, stacks } = this.scene;
        if (!press.use && Math.hypot(right, down) > DRAG_PIXELS) {
            const isLifted = press.key && stacks.has(press.key) && this.handlers.lift(press.key);
            press.use = isLifted ? "carry" : camera.zoom > 1 ? "pan" : "";
        }
        const carried = press.use === "carry" && stacks.get(press.key ?? "");
        if (carried) {
            if (carried.nextSibling) carried.parentNode?.append(carried);
            carried.style.translate = `${right / camera.scale}px ${down / camera.scale}px`;
        }
        if (press.use === "pan") camera.drag(event.clientX - press.last.clientX, event.clientY - press.last.clientY);
        press.last = event;
    }

    #release() {
        const press = this.#press;
        this.scene.stacks.get(press?.key ?? "")?.style.removeProperty("translate");
        this.#press = null;
        return press;
    }

    /** @param {PointerEvent} event */
    #end(event) {
        const press = this.#release();
        const key = this.#keyAt(event);
        const isClick = press?.use === "" && key === press.key;
        const isDrop = press?.use === "carry" && key !== press.key;
        if (!isClick && !isDrop) return;
        this.cursor = key ?? this.cursor;
        this.scene.mark("cursor", []);
        this.handlers.pick(key);
    }

    /** @param {KeyboardEvent} event */
    #type(event) {
        if (event.altKey || event.ctrlKey || event.metaKey) return;
        if (event.key in ARROWS) this.#step(ARROWS[event.key], event.shiftKey ? 8 : 1);
        else if (event.key === "Enter" || event.key === " ") this.handlers.pick(this.cursor);
        else return;
        event.preventDefault();
        event.stopPropagation();
    }

    /**
     * @param {Place} direction
     * @param {number} times
     */
    #step(direction, times = 1) {
        const { scene } = this;
        const from = this.cursor && scene.at(this.cursor);
        if (!from) this.cursor = scene.hit(scene.camera.centre) ?? this.#keys()[0] ?? null;
        for (let step = 0; from && step < times; step++) this.cursor = this.#neighbour(direction) ?? this.cursor;
        const place = this.cursor && scene.at(this.cursor);
        if (place) scene.camera.reveal(place);
        scene.mark("cursor", [{ shape: "ring", at: this.cursor ? [this.cursor] : [], tone: "enemy" }]);
        this.#hover(this.cursor);
    }

    #keys() {
        return [...(this.scene.board?.points ?? []), ...this.scene.spots.keys()];
    }

    /**
     * Returns the nearest spot that way, where straying to the side counts double.
     * @param {Place} direction
     */
    #neighbour({ x, y }) {
        const { scene } = this;
        const from = scene.at(this.cursor ?? "") ?? scene.camera.centre;
        if (scene.board?.layout.isLarge) return scene.board.layout.hit({ x: from.x + x, y: from.y + y });
        let best = { key: /** @type {string | null} */ (null), cost: Infinity };
        for (const key of this.#keys()) {
            const to = scene.at(key) ?? from;
            const ahead = (to.x - from.x) * x + (to.y - from.y) * y;
            const cost = ahead + 2 * Math.abs((to.x - from.x) * y - (to.y - from.y) * x);
            if (ahead > 0.05 && cost < best.cost) best = { key, cost };
        }
        return best.key;
    }
}

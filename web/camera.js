// Pans and zooms a drawing.

/**
 * @typedef {import("./types.js").Box} Box
 * @typedef {import("./types.js").Place} Place
 */

/** In pixels. A small game is not blown up beyond the first, and pieces never shrink below the second. */
const LARGEST_FITTED_CELL = 120;
const SMALLEST_PIECE = 20;
const LARGEST_CELL = 200;

export class Camera {
    /** @type {Box} */
    box = { x: 0, y: 0, width: 1, height: 1 };
    zoom = 1;
    centre = { x: 0, y: 0 };

    /** Pixels to a cell. */
    scale = 1;

    /** How much larger than life a piece is drawn. */
    boost = 1;

    /**
     * @param {SVGSVGElement} element
     * @param {() => void} onBoost Is called when the boost changes.
     */
    constructor(element, onBoost) {
        this.element = element;
        this.onBoost = onBoost;
        new ResizeObserver(() => this.#apply()).observe(element);
    }

    /** @param {Box} box */
    frame(box) {
        if (JSON.stringify(box) === JSON.stringify(this.box)) return;
        this.box = box;
        this.fit();
    }

    fit() {
        this.zoom = 1;
        this.#apply();
    }

    /**
     * @param {number} factor
     * @param {Place} anchor It stays where it is on the screen.
     */
    zoomBy(factor, anchor = this.centre) {
        const ratio = Math.max(1 / this.zoom, Math.min(factor, LARGEST_CELL / this.scale));
        this.zoom *= ratio;
        this.centre = {
            x: anchor.x + (this.centre.x - anchor.x) / ratio,
            y: anchor.y + (this.centre.y - anchor.y) / ratio,
        };
        this.#apply();
    }

    /**
     * @param {number} right In pixels.
     * @param {number} down
     */
    drag(right, down) {
        this.centre = { x: this.centre.x - right / this.scale, y: this.centre.y - down / this.scale };
        this.#apply();
    }

    /**
     * Brings a place into sight.
     * @param {Place} place
     */
    reveal(place) {
        const { width, height } = this.element.viewBox.baseVal;
        if (Math.abs(place.x - this.centre.x) < width / 2 - 1 && Math.abs(place.y - this.centre.y) < height / 2 - 1)
            return;
        this.centre = { x: place.x, y: place.y };
        this.#apply();
    }

    /** @param {MouseEvent} event */
    placeOf(event) {
        return new DOMPoint(event.clientX, event.clientY).matrixTransform(this.element.getScreenCTM()?.inverse());
    }

    /**
     * Returns where a place is in the window.
     * @param {Place} place
     */
    pixelOf({ x, y }) {
        return new DOMPoint(x, y).matrixTransform(this.element.getScreenCTM() ?? undefined);
    }

    #apply() {
        const { box } = this;
        const screen = this.element.getBoundingClientRect();
        if (!screen.width || !screen.height) return;
        this.scale = this.zoom * Math.min(screen.width / box.width, screen.height / box.height, LARGEST_FITTED_CELL);
        const { boost } = this;
        this.boost = Math.max(1, SMALLEST_PIECE / this.scale);
        if (this.boost !== boost) this.onBoost();
        const [width, height] = [screen.width / this.scale, screen.height / this.scale];
        this.centre = {
            x: confine(this.centre.x, box.x + box.width / 2, (box.width - width) / 2),
            y: confine(this.centre.y, box.y + box.height / 2, (box.height - height) / 2),
        };
        const corner = [this.centre.x - width / 2, this.centre.y - height / 2];
        this.element.setAttribute("viewBox", [...corner, width, height].join(" "));
        this.element.style.setProperty("--boost", String(this.boost));
        this.element.classList.toggle("distant", this.scale < 7);
    }
}

/**
 * @param {number} value
 * @param {number} middle
 * @param {number} slack
 */
function confine(value, middle, slack) {
    return slack > 0 ? Math.max(middle - slack, Math.min(middle + slack, value)) : middle;
}

// Where the points of a lattice are drawn. Nothing is kept for each point, since there may be millions.

/** @typedef {import("./types.js").Place} Place */

const HEXAGON_ROW = Math.sqrt(3) / 2;
const LAYER_GAP = 1.3;
const MOST_DRAWN_CELLS = 2600;

export class Lattice {
    /**
     * @param {import("./types.js").Board} board
     * @param {boolean} isFlipped
     */
    constructor(board, isFlipped) {
        this.board = board;
        this.isFlipped = isFlipped;
        this.columns = board.extent[0];
        this.rows = board.extent[1] ?? 1;
        this.layers = board.cells.length / this.columns / this.rows;
        this.isLarge = board.cells.length > MOST_DRAWN_CELLS;
        this.lean = board.skewed ? 0.5 : 0;
        this.rowHeight = board.skewed ? HEXAGON_ROW : 1;
        this.layerWidth = this.columns + this.lean * (this.rows - 1);
        this.layerHeight = (this.rows - 1) * this.rowHeight + 1;
        this.layersAcross = board.extent.length > 3 ? board.extent[2] : Math.ceil(Math.sqrt(this.layers));
        this.columnNumbers = new Map(board.columns?.map((name, column) => [name, column]));
    }

    /**
     * Returns the top left corner of a layer.
     * @param {number} layer
     */
    corner(layer) {
        return {
            x: (layer % this.layersAcross) * (this.layerWidth + LAYER_GAP),
            y: Math.floor(layer / this.layersAcross) * (this.layerHeight + LAYER_GAP),
        };
    }

    /**
     * Returns the centre of a cell, which may lie outside the board. Each number counts from 0.
     * @param {number} column
     * @param {number} row
     * @param {number} layer
     */
    centre(column, row, layer) {
        const x = this.isFlipped ? this.columns - 1 - column : column;
        const y = this.isFlipped ? this.rows - 1 - row : row;
        const corner = this.corner(layer);
        return { x: corner.x + x + this.lean * y + 0.5, y: corner.y + (this.rows - 1 - y) * this.rowHeight + 0.5 };
    }

    /**
     * Returns "." for a point, "#" for an obstacle and " " for neither.
     * @param {number} column
     * @param {number} row
     * @param {number} layer
     */
    cell(column, row, layer) {
        const isInside = column >= 0 && column < this.columns && row >= 0 && row < this.rows;
        return (isInside && this.board.cells[(layer * this.rows + row) * this.columns + column]) || " ";
    }

    /**
     * @param {number} column
     * @param {number} row
     * @param {number} layer
     */
    name(column, row, layer) {
        if (this.board.columns) return this.board.columns[column] + (row + 1);
        const depth = this.board.extent[2] ?? 1;
        const numbers = [column + 1, row + 1, (layer % depth) + 1, Math.floor(layer / depth) + 1];
        numbers.length = this.board.extent.length;
        return numbers.join(numbers.some((number) => number > 9) ? "_" : "");
    }

    /**
     * Returns the column, row and layer of a point, or null if the name is none.
     * @param {string} name
     * @returns {[number, number, number] | null}
     */
    find(name) {
        const [, letters, digits] = /^([A-Za-z]*)([\d_]+)$/.exec(name) ?? [];
        if (!digits) return null;
        const isJoined = digits.includes("_") || this.board.extent.length === 1 || letters !== "";
        const numbers = digits.split(isJoined ? "_" : "").map((number) => Number(number) - 1);
        if (letters) numbers.unshift(this.columnNumbers.get(letters) ?? -1);
        const [column, row = 0, z = 0, w = 0] = numbers;
        const layer = w * (this.board.extent[2] ?? 1) + z;
        return this.cell(column, row, layer) === " " ? null : [column, row, layer];
    }

    /** @param {string} name */
    at(name) {
        const found = this.find(name);
        return found && this.centre(...found);
    }

    /** @param {Place} place */
    hit(place) {
        const across = Math.floor((place.x + LAYER_GAP / 2) / (this.layerWidth + LAYER_GAP));
        const down = Math.floor((place.y + LAYER_GAP / 2) / (this.layerHeight + LAYER_GAP));
        if (across < 0 || across >= this.layersAcross || down < 0) return null;
        const layer = down * this.layersAcross + across;
        const corner = this.corner(layer);
        const y = this.rows - 1 - Math.round((place.y - corner.y - 0.5) / this.rowHeight);
        const x = Math.round(place.x - corner.x - 0.5 - this.lean * y);
        const [column, row] = this.isFlipped ? [this.columns - 1 - x, this.rows - 1 - y] : [x, y];
        return this.cell(column, row, layer) === " " ? null : this.name(column, row, layer);
    }

    /**
     * Goes through the points in the server's order.
     * @returns {Generator<[number, number, number]>}
     */
    *cells() {
        for (let index = 0; index < this.board.cells.length; index++) {
            if (this.board.cells[index] === " ") continue;
            const line = Math.floor(index / this.columns);
            yield [index % this.columns, line % this.rows, Math.floor(line / this.rows)];
        }
    }

    /** Returns the names of the points, unless the board is large. */
    points() {
        return this.isLarge ? [] : [...this.cells()].map((cell) => this.name(...cell));
    }

    /** Returns the steps to the cells that share an edge with a cell. */
    neighbours() {
        const steps = [
            [1, 0],
            [0, 1],
            [-1, 0],
            [0, -1],
        ];
        return this.board.skewed ? [...steps, [-1, 1], [1, -1]] : steps;
    }

    /** @param {number} layer */
    layerTitle(layer) {
        const depth = this.board.extent[2];
        const title = `z = ${(layer % depth) + 1}`;
        return this.board.extent.length > 3 ? `${title}, w = ${Math.floor(layer / depth) + 1}` : title;
    }
}

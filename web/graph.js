// Where the points of a graph are drawn: by `place` hints, by names such as `d7`, or else by its edges.

/** @typedef {import("./types.js").Place} Place */

const SPACING = 1.7;
const MOST_RELAXED = 300;
const ROUNDS = 200;

/**
 * Returns the number of edges between each two points, or one more than the greatest where there is no way.
 * @param {number[][]} neighbours
 */
function distances(neighbours) {
    const table = neighbours.map((_, origin) => {
        const row = neighbours.map(() => Infinity);
        row[origin] = 0;
        const queue = [origin];
        for (const point of queue) {
            for (const next of neighbours[point].filter((each) => row[each] === Infinity)) {
                row[next] = row[point] + 1;
                queue.push(next);
            }
        }
        return row;
    });
    const apart = 1 + Math.max(...table.map((row) => Math.max(...row.filter(Number.isFinite))));
    return table.map((row) => row.map((distance) => Math.min(distance, apart)));
}

/**
 * Moves each point, again and again, to where its distances from the others best match those in the graph.
 * @param {Place[]} places
 * @param {number[][]} wanted
 */
function relax(places, wanted) {
    for (let round = 0; round < ROUNDS; round++) {
        for (const [index, place] of places.entries()) {
            const sum = { x: 0, y: 0, weight: 0 };
            for (const [other, { x, y }] of places.entries()) {
                if (other === index) continue;
                const stretch = wanted[index][other] / (Math.hypot(place.x - x, place.y - y) || 1);
                const weight = wanted[index][other] ** -2;
                sum.x += weight * (x + (place.x - x) * stretch);
                sum.y += weight * (y + (place.y - y) * stretch);
                sum.weight += weight;
            }
            places[index] = { x: sum.x / sum.weight, y: sum.y / sum.weight };
        }
    }
    return places;
}

/**
 * Turns the picture until its first point is above its centre.
 * @param {Place[]} places
 */
function upright(places) {
    const [across, down] = [places.map(({ x }) => places[0].x - x), places.map(({ y }) => y - places[0].y)];
    const angle = Math.atan2(
        across.reduce((sum, x) => sum + x),
        down.reduce((sum, y) => sum + y),
    );
    const [sine, cosine] = [Math.sin(angle), Math.cos(angle)];
    return places.map(({ x, y }) => ({ x: x * cosine + y * sine, y: y * cosine - x * sine }));
}

/**
 * @param {string[]} names
 * @param {string[][]} edges
 */
function arrange(names, edges) {
    const parts = names.map((name) => /^([a-z])(\d\d?)$/.exec(name));
    if (parts.every(Boolean) && new Set(parts.map((part) => part?.[1])).size > 1) {
        return names.map((name) => ({ x: name.charCodeAt(0), y: -Number(name.slice(1)) }));
    }
    const across = Math.ceil(Math.sqrt(names.length));
    if (!edges.length || names.length > MOST_RELAXED) {
        return names.map((_, index) => ({ x: index % across, y: Math.floor(index / across) }));
    }
    const neighbours = names.map((name) =>
        edges.filter((edge) => edge.includes(name)).map(([one, other]) => names.indexOf(one === name ? other : one)),
    );
    const ring = names.map((_, index) => {
        const angle = (2 * Math.PI * index) / names.length;
        return { x: across * Math.sin(angle), y: -across * Math.cos(angle) };
    });
    return upright(relax(ring, distances(neighbours)));
}

/**
 * Scales the places so that the nearest two are a fair way apart, without letting one close pair shrink all.
 * @param {Place[]} places
 */
function spread(places) {
    const nearest = places.slice(0, MOST_RELAXED).map((one) => {
        const gaps = places.map((other) => Math.hypot(one.x - other.x, one.y - other.y));
        return gaps.reduce((least, gap) => (gap > 0 && gap < least ? gap : least), Infinity);
    });
    nearest.sort((one, other) => one - other);
    const unit = Math.max(nearest[0], nearest[nearest.length >> 1] / 2);
    const scale = Number.isFinite(unit) ? SPACING / unit : 1;
    return places.map(({ x, y }) => ({ x: x * scale, y: y * scale }));
}

export class Graph {
    isLarge = false;

    /**
     * @param {string[]} names
     * @param {string[][]} edges
     * @param {import("./look.js").Look} look
     * @param {boolean} isFlipped
     */
    constructor(names, edges, look, isFlipped) {
        const given = new Map(look.hints("place").map(({ points, numbers: [x, y] }) => [points[0], { x, y: -y }]));
        const placed = names.flatMap((name) => given.get(name) ?? []);
        const places = spread(placed.length === names.length ? placed : arrange(names, edges));
        const sign = isFlipped ? -1 : 1;
        this.places = new Map(places.map(({ x, y }, index) => [names[index], { x: sign * x, y: sign * y }]));
    }

    /** @param {string} name */
    at(name) {
        return this.places.get(name) ?? null;
    }

    /** @param {Place} place */
    hit(place) {
        return [...this.places].find(([, { x, y }]) => Math.hypot(x - place.x, y - place.y) < 0.6)?.[0] ?? null;
    }

    points() {
        return [...this.places.keys()];
    }
}

// Paths and batches, which are plain data, and fields, which stay in the library's memory.
import { flat, OUTCOMES, type Point, type Points, point, type Rect } from "./arguments.js";
import {
    allocate,
    c,
    check,
    filled,
    Handle,
    make,
    put,
    read,
    scope,
    take,
    text,
    type Values,
    view,
} from "./native.js";

export type Outcome = (typeof OUTCOMES)[number];
export type Cell = [x: number, y: number];

export interface Path {
    outcome: Outcome;
    /** Whether it reaches a goal. A partial path does not. */
    found: boolean;
    /** Infinity without a path. */
    cost: number;
    /** Every cell, with both ends. Empty without a path. */
    cells: Cell[];
    /** Both ends and each turn. With `smooth` or `anyAngle`, lines of sight join them. */
    waypoints: Cell[];
    /** For each waypoint, whether a link or a step that wraps leads to it. */
    jumps: boolean[];
    /** Which of several goals was reached. */
    goalIndex: number;
    /** The strategy that answered. */
    strategy: string;
}

/** Points are in the order x, y, x, y. With `costsOnly`, only the first two arrays are filled. */
export interface Paths {
    outcomes: Outcome[];
    costs: Float64Array;
    /** Path i is `cells.subarray(2 * offsets[i], 2 * offsets[i + 1])`. Smoothed paths have none. */
    cells: Int32Array;
    offsets: Uint32Array;
    /** The same for their ends and turns. */
    waypoints: Int32Array;
    waypointOffsets: Uint32Array;
    /** For each waypoint, 1 if a link or a step that wraps leads to it. */
    jumps: Uint8Array;
    /** Each path's second cell, or second waypoint if it is smoothed. Its start if it has none. */
    next: Int32Array;
}

/** @internal */
export function cellsAt(address: number, count: number): Cell[] {
    const values = view(Int32Array, address, 2 * count);
    const cells: Cell[] = new Array(count);
    for (let i = 0; i < count; i++) cells[i] = [values[2 * i], values[2 * i + 1]];
    return cells;
}

/** @internal Copies a gw_path, and frees it. */
export function takePath(address: number): Path {
    try {
        const path = read("gw_path", address);
        const waypoints = cellsAt(path.waypoints, path.waypointCount);
        const jumps = take(Uint8Array, path.jumps, path.waypointCount);
        return {
            outcome: OUTCOMES[path.outcome],
            found: path.outcome === 0,
            cost: path.cost,
            cells: cellsAt(path.cells, path.cellCount),
            waypoints,
            jumps: waypoints.map((_, i) => jumps[i] === 1),
            goalIndex: path.goalIndex,
            strategy: text(view(Uint32Array, path.report, 1)[0]),
        };
    } finally {
        c.gw_path_free(address);
    }
}

function expand({ waypoints, jumps, offsets, count }: Values): [Int32Array, Uint32Array] {
    const call = (out: number, cells: number, room: number) =>
        c.gw_expand_waypoints(waypoints, jumps, offsets, count, out, cells, room);
    const starts = filled(Uint32Array, count + 1, (out) => call(out, 0, 0));
    const total = starts[count];
    return [
        filled(Int32Array, 2 * total, (out) => call(allocate(starts.byteLength), out, total)),
        starts,
    ];
}

/** @internal Copies a gw_batch, and frees it. `pairs` holds its starts and goals by turns. */
export function takePaths(address: number, pairs: Int32Array, smoothed: boolean): Paths {
    try {
        const batch = read("gw_batch", address);
        const { count } = batch;
        const waypointOffsets = take(Uint32Array, batch.offsets, count + 1);
        const total = waypointOffsets[count] ?? 0;
        const waypoints = take(Int32Array, batch.waypoints, 2 * total);
        const [cells, offsets] =
            batch.offsets && !smoothed
                ? expand(batch)
                : [new Int32Array(), new Uint32Array(waypointOffsets.length)];
        const [points, firsts] = smoothed ? [waypoints, waypointOffsets] : [cells, offsets];
        const next = new Int32Array(batch.offsets ? 2 * count : 0).map((_, at) => {
            const [i, axis] = [at >> 1, at & 1];
            const second = Math.min(firsts[i] + 1, firsts[i + 1] - 1);
            return second < firsts[i] ? pairs[4 * i + axis] : points[2 * second + axis];
        });
        return {
            outcomes: Array.from(view(Uint8Array, batch.outcomes, count), (code) => OUTCOMES[code]),
            costs: take(Float64Array, batch.costs, count),
            cells,
            offsets,
            waypoints,
            waypointOffsets,
            jumps: batch.jumps ? take(Uint8Array, batch.jumps, total) : new Uint8Array(total),
            next,
        };
    } finally {
        c.gw_batch_free(address);
    }
}

/**
 * The way from every cell to the nearest goal. Its arrays hold the cells of `window`, row by row,
 * and are empty if the options leave them out. Each is a copy, which is made when it is first read.
 */
export class Field extends Handle {
    #map: Handle;
    #struct: Values;
    #copies: {
        costs?: Float32Array | Float64Array;
        directions?: Uint8Array;
        nearest?: Int32Array;
        cells?: Int32Array;
    } = {};

    /** @internal */
    constructor(address: number, map: Handle) {
        const struct = read("gw_field", address);
        super(address, c.gw_field_free, 8 * struct["window.width"] * struct["window.height"]);
        this.#map = map;
        this.#struct = struct;
    }

    get #live(): Values {
        return (this.address && this.#struct) as Values;
    }

    /** The whole map, unless `cropField` is set. No cell outside it has a way. */
    get window(): Rect {
        const [x, y, width, height] = ["x", "y", "width", "height"].map(
            (key) => this.#live[`window.${key}`],
        );
        return { x, y, width, height };
    }

    get #count(): number {
        return this.#live["window.width"] * this.#live["window.height"];
    }

    #costs(): Float32Array | Float64Array {
        const { costs, floatCosts } = this.#live;
        return floatCosts
            ? view(Float32Array, floatCosts, this.#count)
            : view(Float64Array, costs, costs && this.#count);
    }

    /** Infinity where there is no way. */
    get costs(): Float32Array | Float64Array {
        this.#copies.costs ??= this.#costs().slice();
        return this.#copies.costs;
    }

    /** Indexes of `STEPS`, or `LINK_DIRECTION`, or `NO_DIRECTION`. */
    get directions(): Uint8Array {
        this.#copies.directions ??= take(Uint8Array, this.#live.directions, this.#count);
        return this.#copies.directions;
    }

    /** With `nearestGoals`: the goal that each cell's way ends at, or -1. */
    get nearest(): Int32Array {
        this.#copies.nearest ??= take(Int32Array, this.#live.nearest, this.#count);
        return this.#copies.nearest;
    }

    /** With `listCells`: the cells that have a way, as x, y, x, y. */
    get cells(): Int32Array {
        this.#copies.cells ??= take(Int32Array, this.#live.cells, 2 * this.#live.cellCount);
        return this.#copies.cells;
    }

    /** One cell's cost. Infinity if it has no way, or is outside the map. */
    cost(cell: Point): number {
        const [x, y] = point(cell, "the cell");
        const {
            "window.x": left,
            "window.y": top,
            "window.width": width,
            "window.height": height,
        } = this.#live;
        if (x < left || y < top || x >= left + width || y >= top + height) return Infinity;
        const costs = this.#costs();
        if (!costs.length) throw new TypeError("this field was built with noCosts");
        return costs[(y - top) * width + x - left];
    }

    /** The cell to step to. It is `cell` itself where the way ends, or there is none. */
    next(cell: Point): Cell {
        return scope(() => {
            const out = allocate(8);
            c.gw_field_next(out, this.address, put(Int32Array, point(cell, "the cell")));
            return cellsAt(out, 1)[0];
        });
    }

    /** The whole way from a cell to its goal or, in an outward field, from the goal to the cell. */
    path(cell: Point): Path {
        return takePath(
            make((out) =>
                c.gw_field_path(this.address, put(Int32Array, point(cell, "the cell")), out),
            ),
        );
    }

    /** Unit vectors down the field at fractional points, as x, y, x, y. Zero where a way ends. */
    headings(points: Points): Float32Array {
        const values = flat(points, "the points", "Float64");
        return filled(Float32Array, values.length, (out) =>
            c.gw_field_headings(this.address, put(Float32Array, values), values.length / 2, out),
        );
    }

    /** Brings the field up to date with its map, in time for what has changed. */
    update(): void {
        const { address } = this;
        try {
            scope(() => check(c.gw_update_field(this.#map.address, put(Uint32Array, [address]))));
        } finally {
            this.#struct = read("gw_field", address);
            this.#copies = {};
        }
    }
}

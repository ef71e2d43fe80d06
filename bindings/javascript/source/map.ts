// A map: making it, editing it and searching it.
import {
    asBytes,
    EDGE_KINDS,
    FLAGS,
    flat,
    type Goals,
    goalFields,
    indexIn,
    numbers,
    type Options,
    type Point,
    type Points,
    point,
    putPoints,
    putQuery,
    putRects,
    type Rect,
    repeated,
} from "./arguments.js";
import { promised } from "./jobs.js";
import {
    allocate,
    c,
    check,
    engine,
    filled,
    fit,
    Handle,
    LAYOUTS,
    make,
    put,
    read,
    scope,
    type Values,
    write,
} from "./native.js";
import { type Picture, type PictureOptions, weigh } from "./picture.js";
import {
    type Cell,
    cellsAt,
    Field,
    type Path,
    type Paths,
    takePath,
    takePaths,
} from "./results.js";

/** A link is a one-way jump, for `cost` in all. The cells of the other two kinds must touch. */
export interface Edge {
    kind: (typeof EDGE_KINDS)[number];
    from: Point;
    to: Point;
    cost?: number;
}

export interface MapOptions extends Options {
    /** Keep the weights as floats even if bytes hold them now, so that edits may be fractions. */
    real?: boolean;
}

function create(width: number, height: number, given: unknown, real?: boolean): number {
    const count = fit(width, "Int32", "the width") * fit(height, "Int32", "the height");
    const weights =
        given === undefined ? undefined : numbers(given, "Float32", "the weights", count);
    const floats = real ?? (given instanceof Float32Array || given instanceof Float64Array);
    const bytes = weights && !floats ? asBytes(weights) : undefined;
    if (bytes || (!weights && !floats))
        return make((out) =>
            c.gw_map_create(engine, width, height, bytes ? put(Uint8Array, bytes) : 0, out),
        );
    if (real === false) throw new RangeError("real is false, but bytes cannot hold these weights");
    return make((out) =>
        c.gw_map_create_real(engine, width, height, weights ? put(Float32Array, weights) : 0, out),
    );
}

/** Gives starts and goals by turns, as gw_pair has them. One of either serves for all. */
function pairsOf(starts: Points, goals: Points): Int32Array {
    const ends = [flat(starts, "the starts"), flat(goals, "the goals")];
    const count = (ends[0].length === 2 ? ends[1] : ends[0]).length / 2;
    const [from, to] = ends.map((values) => repeated(values, 2, count, "the goals"));
    return new Int32Array(4 * count).map((_, i) => (i & 2 ? to : from)[2 * (i >> 2) + (i & 1)]);
}

/** A grid of weights. Each is the cost of entering its cell, and 0 and Infinity are walls. */
export class GridMap extends Handle {
    readonly width: number;
    readonly height: number;
    /** Whether the weights are floats. If not they are bytes, which `costs` needs. */
    readonly real: boolean;
    /** The defaults for this map's queries. */
    options: Options;

    /** Copies the weights, row by row. Without them every cell weighs 1. */
    constructor(
        width: number,
        height: number,
        weights?: ArrayLike<number>,
        options: MapOptions = {},
    ) {
        const { real, ...defaults } = options;
        scope(() => putQuery(defaults));
        super(create(width, height, weights, real), c.gw_map_destroy, 8 * width * height);
        [this.width, this.height, this.options] = [width, height, defaults];
        this.real = c.gw_map_is_real(this.address) !== 0;
    }

    /** From weights that are indexed `rows[y][x]`. */
    static fromRows(rows: readonly ArrayLike<number>[], options?: MapOptions): GridMap {
        const width = rows[0]?.length ?? 0;
        const weights = rows.flatMap((row, y) =>
            Array.from(numbers(row, "Float32", `row ${y}`, width)),
        );
        return new GridMap(width, rows.length, weights, options);
    }

    /** From a picture, with a cell for each pixel. */
    static fromImage(picture: Picture, options: PictureOptions & MapOptions = {}): GridMap {
        const { threshold, maxWeight, legend, invert, ...rest } = options;
        return new GridMap(...weigh(picture, { threshold, maxWeight, legend, invert }), rest);
    }

    // ---- Reading and editing

    /** Grows by 1 with each edit that changes something. */
    get version(): number {
        return Number(c.gw_map_version(this.address));
    }

    /** A cell's weight. A wall's is 0. */
    get(cell: Point): number {
        return filled(Float32Array, 1, (out) =>
            c.gw_map_read_cells(this.address, put(Int32Array, point(cell, "the cell")), 1, out),
        )[0];
    }

    /** Gives one weight to the cells, or one to each. */
    set(cells: Points, weights: number | ArrayLike<number>): void {
        scope(() => {
            const [points, count] = putPoints(cells, "the cells");
            const values = numbers(
                typeof weights === "number" ? [weights] : weights,
                "Float32",
                "the weights",
            );
            check(
                c.gw_map_edit_cells(
                    this.address,
                    points,
                    count,
                    put(Float32Array, repeated(values, 1, count, "the weights")),
                ),
            );
        });
    }

    /** How many cells a rectangle has, and the rectangle. By default it is the whole map. */
    #area(rect: Rect = { x: 0, y: 0, width: this.width, height: this.height }): [number, Rect] {
        const [x, y, width, height] = (["x", "y", "width", "height"] as const).map((key) =>
            fit(rect[key], "Uint32", `the rectangle's ${key}`),
        );
        if (x + width > this.width || y + height > this.height)
            throw new RangeError(`the rectangle of ${width}x${height} at ${x},${y} leaves the map`);
        return [width * height, rect];
    }

    /** The weights of a rectangle, row by row. */
    read(rect?: Rect): Uint8Array | Float32Array {
        const [count, area] = this.#area(rect);
        return this.real
            ? filled(Float32Array, count, (out) =>
                  c.gw_map_read_real(this.address, putRects([area]), out, 0),
              )
            : filled(Uint8Array, count, (out) =>
                  c.gw_map_read(this.address, putRects([area]), out, 0),
              );
    }

    /** Gives one weight to a whole rectangle, or one to each of its cells, row by row. */
    write(weights: number | ArrayLike<number>, rect?: Rect): void {
        const [count, area] = this.#area(rect);
        const single = typeof weights === "number";
        const values = numbers(
            single ? [weights] : weights,
            "Float32",
            "the weights",
            single ? 1 : count,
        );
        const bytes = asBytes(values);
        if (!bytes && !this.real)
            throw new RangeError(
                "this map holds whole weights from 0 to 255: make it with real: true",
            );
        scope(() => {
            const where = putRects([area]);
            if (!bytes)
                check(
                    c.gw_map_edit_real(
                        this.address,
                        where,
                        put(Float32Array, repeated(values, 1, count, "")),
                        0,
                    ),
                );
            else if (single) check(c.gw_map_fill(this.address, where, bytes[0]));
            else check(c.gw_map_edit(this.address, where, put(Uint8Array, bytes), 0));
        });
    }

    /** The step costs of a rectangle, as `writeSteps` takes them. */
    readSteps(rect?: Rect): Float32Array {
        const [count, area] = this.#area(rect);
        return filled(Float32Array, 8 * count, (out) =>
            c.gw_map_read_steps(this.address, putRects([area]), out),
        );
    }

    /**
     * `costs[(d * height + y) * width + x]` is the whole cost of the step from that cell of the
     * rectangle by `STEPS[d]`, and Infinity forbids it. Weights then say only what is wall.
     */
    writeSteps(costs: ArrayLike<number>, rect?: Rect): void {
        const [count, area] = this.#area(rect);
        const values = numbers(costs, "Float32", "the step costs", 8 * count);
        scope(() =>
            check(c.gw_map_edit_steps(this.address, putRects([area]), put(Float32Array, values))),
        );
    }

    #editEdges(call: (...values: number[]) => number, edges: readonly Edge[]): void {
        const structs = edges.map(({ kind, from, to, cost = 0 }) => {
            const [[x, y], [toX, toY]] = [point(from, "from"), point(to, "to")];
            return {
                "from.x": x,
                "from.y": y,
                "to.x": toX,
                "to.y": toY,
                kind: indexIn(EDGE_KINDS, kind, "kind"),
                cost,
            };
        });
        scope(() => check(call(this.address, write("gw_edge", structs), structs.length)));
    }

    addEdges(edges: readonly Edge[]): void {
        this.#editEdges(c.gw_map_add_edges, edges);
    }

    removeEdges(edges: readonly Edge[]): void {
        this.#editEdges(c.gw_map_remove_edges, edges);
    }

    edges(): Edge[] {
        return scope(() => {
            const count = make((out) => c.gw_map_read_edges(this.address, 0, 0, out));
            const edges = allocate(count * LAYOUTS.gw_edge.size);
            make((out) => c.gw_map_read_edges(this.address, edges, count, out));
            return Array.from({ length: count }, (_, i): Edge => {
                const edge = read("gw_edge", edges, i);
                const ends = {
                    from: [edge["from.x"], edge["from.y"]],
                    to: [edge["to.x"], edge["to.y"]],
                } as const;
                return {
                    kind: EDGE_KINDS[edge.kind],
                    ...ends,
                    ...(edge.kind ? {} : { cost: edge.cost }),
                };
            });
        });
    }

    // ---- Searching. Each call that returns a promise sees the map as it was when it was called.

    /** @internal */
    query(options?: Options, fields?: Values): number {
        return putQuery({ ...this.options, ...options }, fields);
    }

    #pathQuery(start: Point, goals: Goals, options?: Options): number {
        const [x, y] = point(start, "the start");
        return this.query(
            { ...options, goalCosts: undefined },
            { "start.x": x, "start.y": y, ...goalFields(goals) },
        );
    }

    #batch(call: (...values: number[]) => number, pairs: Int32Array, options?: Options): number {
        return make((out) =>
            call(
                this.address,
                this.query(options, { flags: FLAGS.waypoints }),
                put(Int32Array, pairs),
                pairs.length / 4,
                out,
            ),
        );
    }

    #isSmooth(options?: Options): boolean {
        const { smooth, anyAngle } = { ...this.options, ...options };
        return Boolean(smooth || anyAngle);
    }

    #promised<T>(
        job: number,
        options: Options | undefined,
        result: (job: number) => T,
    ): Promise<T> {
        return promised(job, options?.signal ?? this.options.signal, result);
    }

    /** Builds the indexes that make many queries quicker, which otherwise come little by little. */
    prepare(options?: Options): void {
        scope(() => check(c.gw_map_prepare(this.address, this.query(options), 0)));
    }

    async prepareAsync(options?: Options): Promise<void> {
        const job = make((out) => c.gw_submit_prepare(this.address, this.query(options), out));
        return this.#promised(job, options, () => check(c.gw_job_wait(job)));
    }

    /** The cheapest path. */
    path(start: Point, goals: Goals, options?: Options): Path {
        return takePath(
            make((out) =>
                c.gw_find_path(this.address, this.#pathQuery(start, goals, options), out),
            ),
        );
    }

    async pathAsync(start: Point, goals: Goals, options?: Options): Promise<Path> {
        const job = make((out) =>
            c.gw_submit_path(this.address, this.#pathQuery(start, goals, options), out),
        );
        return this.#promised(job, options, () =>
            takePath(make((out) => c.gw_job_take_path(job, out))),
        );
    }

    /** A path from each start to its goal. One start, or one goal, serves for all. */
    paths(starts: Points, goals: Points, options?: Options): Paths {
        const pairs = pairsOf(starts, goals);
        return takePaths(
            this.#batch(c.gw_find_paths, pairs, options),
            pairs,
            this.#isSmooth(options),
        );
    }

    async pathsAsync(starts: Points, goals: Points, options?: Options): Promise<Paths> {
        const [pairs, smooth] = [pairsOf(starts, goals), this.#isSmooth(options)];
        const job = this.#batch(c.gw_submit_batch, pairs, options);
        return this.#promised(job, options, () =>
            takePaths(
                make((out) => c.gw_job_take_batch(job, out)),
                pairs,
                smooth,
            ),
        );
    }

    /** The way from every cell to the nearest goal. */
    field(goals: Goals, options?: Options): Field {
        return new Field(
            make((out) =>
                c.gw_build_field(this.address, this.query(options, goalFields(goals)), out),
            ),
            this,
        );
    }

    async fieldAsync(goals: Goals, options?: Options): Promise<Field> {
        const job = make((out) =>
            c.gw_submit_field(this.address, this.query(options, goalFields(goals)), out),
        );
        return this.#promised(
            job,
            options,
            () =>
                new Field(
                    make((out) => c.gw_job_take_field(job, out)),
                    this,
                ),
        );
    }

    // ---- Questions that need no search

    #ask(
        call: (...values: number[]) => number,
        from: Point,
        to: Point,
        options?: Options,
    ): boolean {
        const ends = [point(from, "from"), point(to, "to")];
        return (
            make((out) =>
                call(
                    this.address,
                    this.query(options),
                    ...ends.map((end) => put(Int32Array, end)),
                    out,
                ),
            ) !== 0
        );
    }

    reachable(from: Point, to: Point, options?: Options): boolean {
        return this.#ask(c.gw_map_reachable, from, to, options);
    }

    lineOfSight(from: Point, to: Point, options?: Options): boolean {
        return this.#ask(c.gw_map_line_of_sight, from, to, options);
    }

    /** How many of a path's cells or waypoints, from the first, can still be walked. */
    walkable(points: Points, options?: Options): number {
        return make((out) =>
            c.gw_map_check_path(
                this.address,
                this.query(options),
                ...putPoints(points, "the points"),
                out,
            ),
        );
    }

    /** The open cell that is nearest in a straight line, which may be `cell` itself. */
    nearestOpen(cell: Point, options?: Options): Cell {
        return scope(() => {
            const moved = put(Int32Array, point(cell, "the cell"));
            check(c.gw_map_move_to_open(this.address, this.query(options), moved, 1));
            return cellsAt(moved, 1)[0];
        });
    }

    /** A number for each cell, which is shared by those that can all reach each other. Walls have -1. */
    regions(options?: Options): Int32Array {
        const [count] = this.#area();
        return filled(Int32Array, count, (out) =>
            c.gw_map_regions(this.address, this.query(options), 0, count, out),
        );
    }

    /** The distance from the centre of each cell to the nearest wall, row by row. */
    wallDistances(options?: Options): Float32Array {
        const [count, area] = this.#area();
        return filled(Float32Array, count, (out) =>
            c.gw_map_wall_distances(this.address, this.query(options), putRects([area]), out),
        );
    }
}

// What callers pass: points, weights and options, and how each is checked and handed to the library.
import { fit, type Kind, put, putText, unknown, type Values, write } from "./native.js";

/** A cell or a place. (0, 0) is the top left cell, and its centre. */
export type Point = readonly [x: number, y: number] | { readonly x: number; readonly y: number };
/** One point, a list of points, or numbers in the order x, y, x, y. */
export type Points = Point | readonly Point[] | ArrayLike<number>;
/** Of several goals the cheapest wins. Each of the `areas` counts as one goal. */
export type Goals = Points | { readonly areas: readonly Rect[] };
export interface Rect {
    x: number;
    y: number;
    width: number;
    height: number;
}

/** A call ignores the options that it has no use for, so one object can serve them all. */
export interface Options {
    /** By default "no-corners": a diagonal step needs both cells beside it open. */
    moves?: (typeof MOVES)[number];
    /** The side of a square unit, which is named by its top left cell. */
    agentSize?: number;
    /** The radius of a round unit, in cells. Its lines keep that far from walls too. */
    radius?: number;
    /** What each byte weighs, such as `{ 0: 1, 7: Infinity }`. Others weigh themselves. */
    costs?: Readonly<Record<number, number>>;
    /** Which opposite sides of the map join. */
    wrap?: (typeof WRAPS)[number];
    /** Walls for this query alone. Those under the unit at its start are exempt. */
    occupied?: Points;
    /** A step costs its length times the mean of its two cells' weights. */
    meanStep?: boolean;
    /** A diagonal step has length 1. */
    equalDiagonals?: boolean;
    /** Go by the weights, as if the map had no step costs. */
    ignoreStepCosts?: boolean;
    /** Travel in any direction. Paths are smoothed, and costs approximate continuous ground's. */
    anyAngle?: boolean;
    strategy?: "auto" | "sequential" | "tiles-cpu" | "corners-cpu";
    /** A cell whose centre is this near to a goal counts as that goal. */
    within?: number;
    /** Go no further than this cost. */
    maxCost?: number;

    /** Paths: if no goal can be reached, end as near to one as possible. */
    allowPartial?: boolean;
    /** Paths: give waypoints that are joined by lines of sight. */
    smooth?: boolean;
    /** Paths: give the same one of several equal paths on every machine, for lockstep games. */
    reproducible?: boolean;
    /** Paths: move a blocked start to the nearest open cell. */
    moveBlockedStart?: boolean;
    /** Paths: a unit that does not fit at its start first walks to where it does. */
    walkOut?: boolean;
    /** Batches: give the costs alone, which is quicker. */
    costsOnly?: boolean;

    /** Fields: cost the way out from the goals. With `maxCost`, that is a unit's range. */
    outward?: boolean;
    /** Fields: the cost at which each goal starts. */
    goalCosts?: ArrayLike<number>;
    /** Fields: stop once these cells have their ways. */
    stops?: Points;
    /** Fields: keep costs as floats of 32 bits, which is quicker. */
    floatCosts?: boolean;
    /** Fields: give the directions alone. */
    noCosts?: boolean;
    /** Fields: give the costs alone. */
    noDirections?: boolean;
    /** Fields: give `nearest` too. */
    nearestGoals?: boolean;
    /** Fields: give `cells` too. */
    listCells?: boolean;
    /** Fields: let the arrays cover only the `window` that the field reaches. */
    cropField?: boolean;

    /** Calls that return a promise: which goes first. */
    priority?: (typeof PRIORITIES)[number];
    /** Calls that return a promise: cancels the call, which rejects with the signal's reason. */
    signal?: { readonly aborted: boolean; readonly reason: unknown };
}

// These have the order, or the bits, of their C names. tests/javascript/header.js checks that.
// biome-ignore-start format: short words need not have a line each
export const MOVES = [
    "no-corners",
    "one-corner",
    "all",
    "four",
    "hex-odd-rows",
    "hex-even-rows",
    "hex-odd-columns",
    "hex-even-columns",
] as const;
export const WRAPS = ["none", "x", "y", "xy"] as const;
export const PRIORITIES = ["low", "normal", "high"] as const;
export const EDGE_KINDS = ["link", "blocked-step", "thin-wall"] as const;
export const OUTCOMES = [
    "found",
    "partial",
    "no-path",
    "start-blocked",
    "goal-blocked",
    "outside-map",
] as const;
export const UNIT_STATES = [
    "moving",
    "waiting",
    "arrived",
    "gathered",
    "held",
    "planning",
    "cut-off",
    "walled-in",
    "removed",
] as const;
/** @internal */
export const FLAGS: Values = {
    allowPartial: 1 << 0,
    smooth: 1 << 1,
    reproducible: 1 << 2,
    limitCost: 1 << 3,
    moveBlockedStart: 1 << 4,
    waypoints: 1 << 5,
    outward: 1 << 6,
    floatCosts: 1 << 7,
    noCosts: 1 << 8,
    noDirections: 1 << 9,
    meanStep: 1 << 10,
    equalDiagonals: 1 << 11,
    walkOut: 1 << 12,
    nearestGoals: 1 << 13,
    listCells: 1 << 14,
    cropField: 1 << 15,
    anyAngle: 1 << 16,
    ignoreStepCosts: 1 << 18,
};
// biome-ignore-end format: as above

/** @internal The C names in the library's messages, each followed by its name here. */
export const WORDS = [
    ...["GW_LIMIT_COST", "maxCost", "max_cost", "maxCost", "agent_size", "agentSize"],
    ...Object.keys(FLAGS).flatMap((flag) => [`GW_${shouted(flag)}`, flag]),
];

/** @internal */
export function shouted(name: string): string {
    return name.replace(/[A-Z]/g, "_$&").replaceAll("-", "_").toUpperCase();
}

/** @internal */
export function indexIn(names: readonly string[], value: unknown, option: string): number {
    const index = names.indexOf(value as string);
    if (index < 0)
        throw new TypeError(`${option} must be one of ${names.join(", ")}; not ${value}`);
    return index;
}

/** @internal */
export function isOn(value: unknown, option: string): boolean {
    if (typeof value !== "boolean")
        throw new TypeError(`${option} must be true or false, not ${value}`);
    return value;
}

function hasLength(value: unknown): value is ArrayLike<unknown> {
    return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

/** @internal Checks a list of numbers. With a `count`, it must have that many. */
export function numbers(
    values: unknown,
    kind: Kind,
    name: string,
    count?: number,
): ArrayLike<number> {
    if (!hasLength(values)) throw new TypeError(`${name} must be an array, not ${values}`);
    if (count !== undefined && values.length !== count)
        throw new RangeError(`${name} must have ${count} values, not ${values.length}`);
    const each = `a value of ${name}`;
    if (!(values instanceof Uint8Array || values.constructor.name === `${kind}Array`))
        for (let i = 0; i < values.length; i++) fit(values[i], kind, each);
    return values as ArrayLike<number>;
}

/** @internal Gives weights as bytes, if bytes hold them all. */
export function asBytes(weights: ArrayLike<number>): Uint8Array | undefined {
    if (weights instanceof Uint8Array) return weights;
    const bytes = new Uint8Array(weights); // Infinity becomes 0, which is a wall too.
    return bytes.every((byte, i) => byte === weights[i] || weights[i] === Infinity)
        ? bytes
        : undefined;
}

/** @internal */
export function point(given: unknown, name: string, kind: Kind = "Int32"): [number, number] {
    const { x, y } =
        hasLength(given) && given.length === 2 ? { x: given[0], y: given[1] } : Object(given);
    if (x === undefined) throw new TypeError(`${name} must be [x, y] or { x, y }, not ${given}`);
    return [fit(x, kind, `the x of ${name}`), fit(y, kind, `the y of ${name}`)];
}

/** @internal Gives points as x, y, x, y. */
export function flat(given: unknown, name: string, kind: Kind = "Int32"): ArrayLike<number> {
    if (!hasLength(given)) return point(given, name, kind);
    if (typeof given[0] === "object")
        return Array.from(given).flatMap((one) => point(one, name, kind));
    if (given.length % 2) throw new RangeError(`${name} has an x with no y`);
    return numbers(given, kind, name);
}

/** @internal Gives `count` items of `size` numbers each. A single item serves for all. */
export function repeated(
    values: ArrayLike<number>,
    size: number,
    count: number,
    name: string,
): ArrayLike<number> {
    if (values.length === size * count) return values;
    if (values.length !== size)
        throw new RangeError(
            `${name} must have ${count} items or one, not ${values.length / size}`,
        );
    return new Float64Array(size * count).map((_, i) => values[i % size]);
}

/** @internal The address of some points, and their count. */
export function putPoints(given: unknown, name: string): [address: number, count: number] {
    const values = flat(given, name);
    return [put(Int32Array, values), values.length / 2];
}

/** @internal */
export function putRects(rects: readonly Rect[]): number {
    return write(
        "gw_rect",
        rects.map(({ x = NaN, y = NaN, width = NaN, height = NaN }) => ({ x, y, width, height })),
    );
}

/** @internal The fields of a gw_query that say where it ends. */
export function goalFields(given: Goals): Values {
    const { areas } = Object(given);
    if (areas !== undefined && !Array.isArray(areas)) throw new TypeError("areas must be an array");
    const [goals, count] = areas ? [putRects(areas), areas.length] : putPoints(given, "the goal");
    if (!count) throw new RangeError("there must be a goal");
    return areas ? { areas: goals, areaCount: count } : { goals, goalCount: count };
}

/** @internal */
export function entriesOf(table: unknown, name: string): [string, unknown][] {
    if (typeof table !== "object" || !table || table instanceof Map)
        throw new TypeError(`${name} must be a plain object, not ${table}`);
    return Object.entries(table);
}

/** @internal Makes a gw_query. `fields` are those that the call itself sets. */
export function putQuery(options: Options, fields: Values = {}): number {
    const query: Record<string, unknown> = { ...fields };
    let flags = fields.flags ?? 0;
    for (const [name, value] of Object.entries(options)) {
        if (value === undefined) continue;
        if (name === "moves") query.moves = indexIn(MOVES, value, name);
        else if (name === "wrap") query.wrap = indexIn(WRAPS, value, name);
        else if (name === "priority") query.priority = indexIn(PRIORITIES, value, name) - 1;
        else if (name === "strategy") query.strategy = putText(String(value));
        else if (name === "occupied")
            [query.occupied, query.occupiedCount] = putPoints(value, name);
        else if (name === "stops") [query.stops, query.stopCount] = putPoints(value, name);
        else if (name === "costs") {
            const table = entriesOf(value, name).map(([byte, weight]) => ({
                byte: Number(byte),
                weight: fit(weight, "Float32", `the cost of ${byte}`),
            }));
            [query.costs, query.costCount] = [write("gw_cost", table), table.length];
        } else if (name === "goalCosts") {
            const count = fields.goalCount ?? fields.areaCount;
            query.goalCosts = put(Float64Array, numbers(value, "Float64", name, count));
        } else if (["agentSize", "radius", "within", "maxCost"].includes(name)) query[name] = value;
        else if (name === "costsOnly") flags &= isOn(value, name) ? ~FLAGS.waypoints : ~0;
        else if (Object.hasOwn(FLAGS, name) && name !== "limitCost" && name !== "waypoints")
            flags |= isOn(value, name) ? FLAGS[name] : 0;
        else if (name !== "signal") unknown(name);
    }
    query.flags = flags | (options.maxCost === undefined ? 0 : FLAGS.limitCost);
    return write("gw_query", query);
}

/// <reference lib="esnext.disposable" preserve="true" />
// Gridwave for JavaScript: exact paths, batches, fields and crowds on grids.
import { numbers, WORDS } from "./arguments.js";
import { c, check, engine, filled, fit, put, read, scope, start, write } from "./native.js";

export type { Goals, Options, Point, Points, Rect } from "./arguments.js";
export { Crowd, type CrowdOptions, type UnitState, type Units } from "./crowd.js";
export { type Edge, GridMap, type MapOptions } from "./map.js";
export { GridwaveError } from "./native.js";
export type { Picture, PictureOptions } from "./picture.js";
export { type Cell, Field, type Outcome, type Path, type Paths } from "./results.js";

/** A weight that costs nothing, for real weights, cost tables and step costs. */
export const FREE: number = Math.fround(1e-36);
/** The [x, y] of each direction, clockwise from north. */
// biome-ignore format: a list of pairs
export const STEPS = [[0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]] as const;
/** In a field's directions: the way on is a link, which `next` follows. */
export const LINK_DIRECTION = 8;
/** In a field's directions: the way ends here, or there is none. */
export const NO_DIRECTION = 255;

export interface InitOptions {
    /** The address or the bytes of gridwave.wasm. By default it lies beside this module. */
    wasm?: string | { readonly href: string } | ArrayBuffer | Uint8Array;
    /** The bytes that one index may take. By default, 1 GiB. */
    indexBudget?: number;
}

async function load({
    wasm = new URL("gridwave.wasm", import.meta.url),
    indexBudget = 0,
}: InitOptions): Promise<void> {
    if (typeof wasm !== "string" && !("href" in wasm))
        return start(wasm as BufferSource, indexBudget, WORDS);
    const response = await fetch(wasm as URL);
    if (!response.ok) throw new Error(`${wasm} could not be fetched: ${response.status}`);
    return start(await response.arrayBuffer(), indexBudget, WORDS);
}

let started: Promise<void> | undefined;

/** Starts the library. Await it before any other call. Only the first that succeeds does anything. */
export function init(options: InitOptions = {}): Promise<void> {
    started ??= load(options).catch((error: unknown) => {
        started = undefined;
        throw error;
    });
    return started;
}

/** The bytes that the library holds now. `trim` first gives up the workspaces that it keeps. */
export function memoryUsed({ trim = false } = {}): number {
    return scope(() => {
        if (trim) c.gw_engine_trim(engine);
        const info = write("gw_engine_info", {});
        check(c.gw_engine_get_info(engine, info));
        return read("gw_engine_info", info).hostBytes;
    });
}

/** Real ground. Its arrays have a value for each cell, row by row. */
export interface Ground {
    /** In metres, or in any unit if there are no heights. By default 1, and then the width. */
    cellWidth?: number;
    cellHeight?: number;
    /** The latitude of the map's top edge. With it, the cells' sides are in degrees. */
    north?: number;
    /** In metres. A step then costs the seconds that it takes on foot. NaN is impassable. */
    heights?: ArrayLike<number>;
    /** The most that a step may rise or fall, over its length. By default, 3. */
    maxSlope?: number;
    /** A step's cost is multiplied by the mean of its two cells' weights. */
    weights?: ArrayLike<number>;
}

/** Works out the step costs of real ground, for `writeSteps`. */
export function groundSteps(width: number, height: number, ground: Ground): Float32Array {
    const count = fit(width, "Uint32", "the width") * fit(height, "Uint32", "the height");
    return filled(Float32Array, 8 * count, (out) => {
        const fields: Record<string, unknown> = { inDegrees: ground.north === undefined ? 0 : 1 };
        for (const [name, value] of Object.entries(ground))
            if (value !== undefined)
                fields[name] =
                    name === "heights" || name === "weights"
                        ? put(Float32Array, numbers(value, "Float32", name, count))
                        : value;
        return c.gw_ground_steps(write("gw_ground", fields), width, height, out);
    });
}

// Does in WebAssembly what native.c did, checks each answer against its cost, and compares the times.
import { GridMap, init } from "../source/gridwave.js";

/** @typedef {{ start: [number, number], goal: [number, number], cost: number, ms: number }} Pair */
/** @typedef {{ width: number, height: number, weights: number[], fieldMs: number, pairs: Pair[] }} Native */

const [FIELDS, ROUNDS] = [15, 3];
// A browser's clock ticks only every 0.1 ms, so paths are timed in groups that take this long.
const GROUP_MS = 1;

/** @param {() => void} work */
function time(work) {
    const began = performance.now();
    work();
    return performance.now() - began;
}

/** @param {number} found @param {number} cost */
function check(found, cost) {
    if (!(Math.abs(found - cost) <= 1e-5 * cost)) throw new Error(`found ${found}, not ${cost}`);
}

/** @param {GridMap} map @param {Pair} pair */
function timeField(map, { start, goal, cost }) {
    const began = performance.now();
    const field = map.field(goal);
    const ms = performance.now() - began;
    check(field.cost(start), cost);
    field.free();
    return ms;
}

/** @param {Native} native */
export function compare({ width, height, weights, fieldMs, pairs }) {
    const map = new GridMap(width, height, weights);
    const field = Math.min(...Array.from({ length: FIELDS }, () => timeField(map, pairs[0])));
    const prepare = time(() => map.prepare());
    const nativeMs = pairs.reduce((sum, { ms }) => sum + ms, 0) / pairs.length;
    const size = Math.ceil(GROUP_MS / nativeMs);
    const least = new Array(Math.ceil(pairs.length / size)).fill(Infinity);
    for (let round = 0; round < ROUNDS; round++)
        for (let i = 0; i < least.length; i++) {
            const group = pairs.slice(i * size, (i + 1) * size);
            const ms = time(() => {
                for (const { start, goal, cost } of group) check(map.path(start, goal).cost, cost);
            });
            least[i] = Math.min(least[i], ms);
        }
    map.free();
    /** @param {number} ours @param {number} theirs */
    const beside = (ours, theirs) =>
        `${ours.toPrecision(3)} ms, ${(ours / theirs).toFixed(2)} times native's ${theirs.toPrecision(3)}`;
    return [
        `A field: ${beside(field, fieldMs)}`,
        `A prepared path: ${beside(least.reduce((sum, ms) => sum + ms) / pairs.length, nativeMs)}`,
        `Preparing: ${prepare.toFixed(0)} ms`,
    ].join("\n");
}

export async function main() {
    // A browser that has only just started is busy with that.
    await new Promise((resolve) => setTimeout(resolve, 3000));
    await init();
    return compare(await (await fetch(new URL("native.json", import.meta.url))).json());
}

// The module's tests, which run wherever it does. They are given the module, since a page and node
// import it by different names.
import type * as Gridwave from "gridwave";

type Options = Gridwave.Options;
let gw: typeof Gridwave;
const tests: [string, () => void | Promise<void>][] = [];
const test = (name: string, body: () => void | Promise<void>) => tests.push([name, body]);

export async function run(module: typeof Gridwave, where: string): Promise<string> {
    gw = module;
    const failures: string[] = [];
    for (const [name, body] of tests)
        try {
            await body();
        } catch (error) {
            failures.push(`${name}: ${(error as Error).stack}`);
        }
    const summary = `${where}: ${tests.length - failures.length} passed, ${failures.length} failed`;
    if (failures.length) throw new Error([...failures, summary].join("\n"));
    return summary;
}

// ---- Tools

/** Numbers are compared to four places, and typed arrays as lists. */
function same(actual: unknown, expected: unknown): void {
    const plain = (_: string, value: unknown) => {
        if (ArrayBuffer.isView(value)) return Array.from(value as Uint8Array);
        return typeof value === "number" ? `${Number(value.toFixed(4))}` : value;
    };
    const [found, wanted] = [actual, expected].map((value) => JSON.stringify(value, plain));
    if (found !== wanted) throw new Error(`found ${found}, not ${wanted}`);
}

function near(actual: number, expected: number, share = 1e-4): void {
    if (actual !== expected && !(Math.abs(actual / expected - 1) <= share))
        throw new Error(`found ${actual}, not ${expected}`);
}

function refuses(call: () => unknown, words: RegExp): void {
    try {
        call();
    } catch (error) {
        if (words.test(String(error))) return;
        throw error;
    }
    throw new Error(`${call} was not refused`);
}

/** "#" is a wall, "." weighs 1, and a digit itself. */
function drawn(picture: string, options?: Gridwave.MapOptions): Gridwave.GridMap {
    const weight = (cell: string) => (cell === "#" ? 0 : cell === "." ? 1 : Number(cell));
    const rows = picture.split(" ").map((row) => Array.from(row, weight));
    return gw.GridMap.fromRows(rows, options);
}

const at = (x: number, y: number): [number, number] => [x, y];
const R2 = Math.SQRT2;

// ---- Seeded maps, against a plain reference

const SIDE = 19;
const ROWS = 14;

/** The cost from each cell to the goal, by relaxing every step until none falls. */
function reference(weights: ArrayLike<number>, goal: number, rules: Options, steps?: Float32Array) {
    const place = (value: number, size: number, axis: string) => {
        if (rules.wrap?.includes(axis)) return (value + size) % size;
        return value < 0 || value >= size ? Number.NaN : value;
    };
    const index = (x: number, y: number) => place(y, ROWS, "y") * SIDE + place(x, SIDE, "x");
    const weight = (cell: number) => rules.costs?.[weights[cell]] ?? weights[cell] ?? 0;
    const sidesNeeded = { "no-corners": 2, "one-corner": 1, all: 0 }[rules.moves as string] ?? 3;
    const costs = new Array<number>(SIDE * ROWS).fill(Infinity);
    if (weight(goal)) costs[goal] = 0;
    for (let fell = true; fell; ) {
        fell = false;
        for (let from = 0; from < costs.length; from++)
            for (const [d, [dx, dy]] of gw.STEPS.entries()) {
                const [x, y] = [from % SIDE, Math.floor(from / SIDE)];
                const to = index(x + dx, y + dy);
                const sides = +!!weight(index(x + dx, y)) + +!!weight(index(x, y + dy));
                if (!weight(from) || !weight(to) || (dx && dy && sides < sidesNeeded)) continue;
                const paid = rules.meanStep ? (weight(from) + weight(to)) / 2 : weight(to);
                const length = dx && dy && !rules.equalDiagonals ? R2 : 1;
                const cost = costs[to] + (steps?.[d * costs.length + from] ?? paid * length);
                if (cost < costs[from]) [costs[from], fell] = [cost, true];
            }
    }
    return costs;
}

test("paths, batches, fields and updates agree with the reference", () => {
    let seed = 1;
    const below = (count: number) => {
        seed = (seed * 48271) % 2147483647;
        return seed % count;
    };
    const cellOf = (i: number) => at(i % SIDE, Math.floor(i / SIDE));
    for (let world = 0; world < 32; world++) {
        const kind = ["bytes", "table", "real", "steps"][world % 4];
        const dice = () => (below(5) ? 1 + below(4) * (kind === "real" ? 0.375 : 1) : 0);
        const rolled = Array.from({ length: SIDE * ROWS }, dice);
        const weights = kind === "real" ? new Float32Array(rolled) : new Uint8Array(rolled);
        const rules: Options = {
            moves: (["no-corners", "one-corner", "all", "four"] as const)[below(4)],
            wrap: (["none", "x", "y", "xy"] as const)[below(4)],
            meanStep: kind !== "steps" && !below(3),
            equalDiagonals: kind !== "steps" && !below(3),
            costs: kind === "table" ? { 2: 0.5, 4: 0 } : undefined,
        };
        using map = new gw.GridMap(SIDE, ROWS, weights, rules);
        let steps: Float32Array | undefined;
        if (kind === "steps") {
            steps = Float32Array.from({ length: 8 * weights.length }, () => 1 + below(40) / 8);
            map.writeSteps(steps);
        }
        const goal = below(weights.length);
        using field = map.field(cellOf(goal));
        for (let round = 0; round < 2; round++) {
            const costs = reference(weights, goal, rules, steps);
            const starts = costs.map((_, i) => cellOf(i));
            const batch = map.paths(starts, cellOf(goal));
            for (const [i, cost] of costs.entries()) {
                near(field.costs[i], cost);
                near(batch.costs[i], cost);
            }
            const start = below(costs.length);
            near(map.path(starts[start], cellOf(goal)).cost, costs[start]);
            const edited = Array.from({ length: 9 }, () => below(costs.length));
            for (const cell of edited) weights[cell] = dice();
            map.set(
                edited.map(cellOf),
                edited.map((cell) => weights[cell]),
            );
            field.update();
        }
    }
});

// ---- Maps

test("weights are kept as bytes where those hold them", () => {
    const made = (weights: ArrayLike<number> | undefined, real?: boolean) => {
        using map = new gw.GridMap(2, 1, weights, { real });
        return [map.real, map.read()];
    };
    same(made(undefined), [false, [1, 1]]);
    same(made(undefined, true), [true, [1, 1]]);
    same(made([255, Infinity]), [false, [255, 0]]);
    same(made(new Uint8ClampedArray([3, 4])), [false, [3, 4]]);
    same(made(new Uint16Array([256, 1])), [true, [256, 1]]);
    same(made([0.5, 1]), [true, [0.5, 1]]);
    same(made(new Float64Array([2, 1])), [true, [2, 1]]);
    same(made(new Float64Array([2, 1]), false), [false, [2, 1]]);
    same(made(new Uint8Array([9, 8, 7, 6]).subarray(1, 3), true), [true, [8, 7]]);
});

test("pictures are read by the library's rules", () => {
    const pixels = ["000000ff", "00000000", "7f7f7fff", "808080ff", "0000ffff", "00000080"];
    const data = Uint8ClampedArray.from(pixels.join("").match(/../g) ?? [], (hex) => +`0x${hex}`);
    const read = (options?: Gridwave.PictureOptions) =>
        gw.GridMap.fromImage({ width: 3, height: 2, data }, options).read();
    same(read(), [0, 1, 0, 1, 0, 0]);
    same(read({ threshold: 29 }), [0, 1, 1, 1, 1, 1]);
    same(read({ invert: true }), [1, 0, 1, 0, 1, 1]);
    same(read({ maxWeight: 255 }), [0, 1, 129, 128, 227, 129]);
    same(
        read({ legend: { "#000000": 0, "#FFFFFF": 1, "#0000c0": 2.5 } }),
        [0, 1, 2.5, 2.5, 2.5, 2.5],
    );
    refuses(() => read({ threshold: 256 }), /threshold must be .* 0 to 255/);
    refuses(() => read({ threshold: 1, maxWeight: 2 }), /only one of/);
    refuses(() => read({ legend: { blue: 1 } }), /blue is not #rrggbb/);
    refuses(() => gw.GridMap.fromImage({ width: 3, height: 3, data }), /not 24 bytes/);
    refuses(() => gw.GridMap.fromImage({ width: 0, height: 0 }), /not loaded/);
});

test("edits", () => {
    const map = new gw.GridMap(3, 2);
    map.write(7, { x: 1, y: 0, width: 2, height: 2 });
    map.write([4, Infinity], { x: 0, y: 0, width: 1, height: 2 });
    map.set({ x: 2, y: 1 }, 9);
    same([map.read(), map.get([2, 1]), map.version], [[4, 7, 7, 0, 7, 9], 9, 4]);
    same(map.read({ x: 1, y: 1, width: 2, height: 1 }), [7, 9]);
    refuses(() => map.write(1.5), /real: true/);
    refuses(() => map.set([0, 0], 256), /cannot hold 256/);
    refuses(() => map.set([0, 0, 3, 0], 1), /3,0/);
    refuses(() => map.write([1, 2]), /must have 6 values, not 2/);
    refuses(() => map.read({ x: 2, y: 0, width: 2, height: 1 }), /leaves the map/);
    same(map.version, 4);
    const real = new gw.GridMap(2, 1, undefined, { real: true });
    real.write(1.5);
    real.set([1, 0], gw.FREE);
    same([real.get([0, 0]), real.get([1, 0]) === gw.FREE], [1.5, true]);
    same(real.path([0, 0], [1, 0]).cost, 0);
});

test("edges", () => {
    const map = drawn("..#..");
    const link: Gridwave.Edge = { kind: "link", from: at(1, 0), to: at(3, 0), cost: 2.5 };
    const step: Gridwave.Edge = { kind: "blocked-step", from: at(0, 0), to: at(1, 0) };
    const wall: Gridwave.Edge = { kind: "thin-wall", from: at(3, 0), to: at(4, 0) };
    map.addEdges([link]);
    const path = map.path([0, 0], [4, 0]);
    same([path.cost, path.jumps], [4.5, [false, false, true, false]]);
    same(map.paths([0, 0], [4, 0]).cells, [0, 0, 1, 0, 3, 0, 4, 0]);
    const field = map.field([4, 0]);
    same([field.directions[1], field.next([1, 0])], [gw.LINK_DIRECTION, [3, 0]]);
    map.addEdges([wall, step]);
    same(map.edges(), [step, link, wall]);
    same([map.reachable([0, 0], [1, 0]), map.reachable([1, 0], [0, 0])], [false, true]);
    same(map.lineOfSight([4, 0], [3, 0]), false);
    map.removeEdges([step, link, wall]);
    same(map.edges(), []);
});

test("step costs from real ground", () => {
    const map = new gw.GridMap(3, 1);
    const steps = gw.groundSteps(3, 1, { heights: [0, 1, 2], cellWidth: 10 });
    map.writeSteps(steps);
    const tobler = (slope: number) => 20 / ((6 / 3.6) * Math.exp(-3.5 * Math.abs(slope + 0.05)));
    near(map.path([0, 0], [2, 0]).cost, tobler(0.1));
    near(map.path([2, 0], [0, 0]).cost, tobler(-0.1));
    same(map.path([0, 0], [2, 0], { ignoreStepCosts: true }).cost, 2);
    same(map.readSteps({ x: 1, y: 0, width: 1, height: 1 })[2], steps[2 * 3 + 1]);
    near(gw.groundSteps(3, 1, { cellWidth: 1, north: 0.5 })[2 * 3], 111319.5);
    same(gw.groundSteps(2, 1, { weights: [1, 2] })[2 * 2], 1.5);
    refuses(() => map.path([0, 0], [2, 0], { smooth: true }), /rules out smoothing/);
});

test("questions", () => {
    const map = drawn(".#... .#...");
    same(map.regions(), [0, -1, 2, 2, 2, 0, -1, 2, 2, 2]);
    same(map.wallDistances().subarray(0, 5), [0.5, 0, 0.5, 1.5, 2.5]);
    same([map.lineOfSight([2, 0], [4, 1]), map.lineOfSight([0, 0], [2, 0])], [true, false]);
    same(map.nearestOpen([1, 1]), [0, 1]);
    same(map.walkable([4, 0, 2, 0, 0, 0]), 2);
});

// ---- Options

test("a path is plain data", () => {
    const path = drawn("... ##.").path({ x: 0, y: 0 }, [2, 1], { strategy: "sequential" });
    same(structuredClone(path), {
        outcome: "found",
        found: true,
        cost: 3,
        cells: [at(0, 0), at(1, 0), at(2, 0), at(2, 1)],
        waypoints: [at(0, 0), at(2, 0), at(2, 1)],
        jumps: [false, false, false],
        goalIndex: 0,
        strategy: "sequential",
    });
});

test("each option for paths has its effect", () => {
    const open = new gw.GridMap(9, 5);
    const gap = drawn("..#.. ..... ..#..");
    const cost = (map: Gridwave.GridMap, options: Options, to = at(4, 1)) =>
        map.path([0, 0], to, options).cost;
    same(cost(open, {}), 3 + R2);
    same(cost(open, { smooth: true }), Math.hypot(4, 1));
    same(cost(open, { anyAngle: true }), Math.hypot(4, 1));
    same(cost(open, { moves: "hex-odd-rows" }, [1, 2]), 2);
    same(cost(open, { within: 2 }, [4, 0]), 2);
    same(cost(open, { maxCost: 4 }), Infinity);
    same(cost(open, { maxCost: Infinity }), 3 + R2);
    same(cost(gap, { agentSize: 2 }, [3, 1]), Infinity);
    same(cost(gap, { radius: 0.4 }), 3 + R2);
    same(cost(gap, { radius: 0.6 }), Infinity);
    same(cost(gap, { occupied: [{ x: 2, y: 1 }] }), Infinity);
    same(cost(gap, { costs: { 0: 1, 1: 2 } }, [2, 0]), 3);
    const partial = gap.path([0, 1], [4, 1], { occupied: [2, 1], allowPartial: true });
    same([partial.outcome, partial.found, partial.cells.at(-1)], ["partial", false, [1, 1]]);
    same(gap.path([2, 0], [0, 0]).outcome, "start-blocked");
    same(gap.path([2, 0], [0, 0], { moveBlockedStart: true }).cells[0], [1, 0]);
    same(gap.path([1, 0], [0, 1], { agentSize: 2, walkOut: true }).found, true);
    same(open.path([0, 0], [5, 2], { reproducible: true }).waypoints[1], [2, 2]);
    same(open.path([0, 0], [at(8, 4), at(1, 0)]).goalIndex, 1);
    same(open.path([0, 0], { areas: [{ x: 3, y: 0, width: 6, height: 5 }] }).cost, 3);
    const sprite = { x: 4, y: 1, width: 32, height: 32 };
    same(open.path([0, 0], sprite).cost, 3 + R2);
    open.options = { moves: "four" };
    same([cost(open, {}), cost(open, { moves: undefined })], [5, 3 + R2]);
    open.prepare();
    same(open.path([0, 0], [4, 1]).cost, 5);
});

test("batches", () => {
    const map = drawn("...#.");
    const starts = new Int32Array([0, 0, 0, 0, 1, 0, 9, 0]);
    const goals = [2, 0, 4, 0, 1, 0, 0, 0];
    same(map.paths(starts, goals), {
        outcomes: ["found", "no-path", "found", "outside-map"],
        costs: [2, Infinity, 0, Infinity],
        cells: [0, 0, 1, 0, 2, 0, 1, 0],
        offsets: [0, 3, 3, 4, 4],
        waypoints: [0, 0, 2, 0, 1, 0],
        waypointOffsets: [0, 2, 2, 3, 3],
        jumps: [0, 0, 0],
        next: [1, 0, 0, 0, 1, 0, 9, 0],
    });
    for (const options of [{ smooth: true }, { anyAngle: true }]) {
        const { cells, next } = map.paths(starts, goals, options);
        same([cells, next], [[], [2, 0, 0, 0, 1, 0, 9, 0]]);
    }
    const { costs, cells, next } = map.paths([0, 0], goals, { costsOnly: true });
    same([costs, cells, next], [[2, Infinity, 1, 0], [], []]);
    same([map.paths([], []).costs, map.paths([0, 0], []).offsets], [[], [0]]);
    refuses(() => map.paths(starts, [0, 0, 1, 0]), /4 items or one, not 2/);
});

test("each option for fields has its effect", () => {
    const map = drawn(".2..#.");
    const ends = [at(0, 0), at(3, 0)];
    const field = map.field([0, 0]);
    same(field.costs, [0, 1, 3, 4, Infinity, Infinity]);
    same(field.directions, [gw.NO_DIRECTION, 6, 6, 6, gw.NO_DIRECTION, gw.NO_DIRECTION]);
    same([field.cost([2, 0]), field.cost([-1, 0]), field.next([2, 0])], [3, Infinity, [1, 0]]);
    same(
        [field.path([3, 0]).waypoints, field.nearest, field.cells],
        [[at(3, 0), at(0, 0)], [], []],
    );
    same(map.field([0, 0], { outward: true }).cost([1, 0]), 2);
    same(map.field(ends, { nearestGoals: true }).nearest, [0, 0, 1, 1, -1, -1]);
    same(map.field(ends, { goalCosts: [5, -1] }).costs.subarray(0, 4), [3, 1, 0, -1]);
    same(map.field([0, 0], { stops: [1, 0], listCells: true }).cells, [0, 0, 1, 0]);
    same(map.field([0, 0], { floatCosts: true }).costs instanceof Float32Array, true);
    same(map.field([0, 0], { noCosts: true }).costs, []);
    same(map.field([0, 0], { noDirections: true }).directions, []);
    refuses(() => map.field([0, 0], { noCosts: true }).cost([0, 0]), /noCosts/);
    refuses(() => map.field(ends, { goalCosts: [1] }), /must have 2 values/);
    const range = new gw.GridMap(300, 300).field([200, 150], { maxCost: 2, cropField: true });
    const { x, y, width, height } = range.window;
    same([range.costs.length, width < 100], [width * height, true]);
    same([range.costs[(150 - y) * width + 202 - x], range.cost([202, 150])], [2, 2]);
});

test("headings point at the goal, at any angle", () => {
    const field = new gw.GridMap(64, 64).field([2, 2], { anyAngle: true });
    near(field.cost([62, 27]), 65, 0.01);
    const [x, y, ...atGoal] = field.headings([{ x: 50.5, y: 22.25 }, at(2, 2)]);
    near(Math.atan2(-y, -x), Math.atan2(20.25, 48.5), 0.1);
    same(field.headings([2, 1e-60]), [0, 1]);
    same([Math.hypot(x, y), atGoal], [1, [0, 0]]);
});

test("a crowd passes itself in a corridor", () => {
    const map = drawn("....... ###.###");
    using crowd = new gw.Crowd(map, { moves: "four", maxPaths: 1, ignoreCongestion: true });
    same(crowd.add([0, 0, 6, 0], [6, 0, 0, 0]), [0, 1]);
    same([crowd.goals, crowd.unitAt([6, 0]), crowd.unitAt([5, 0])], [[6, 0, 0, 0], 1, undefined]);
    for (let steps = 0; crowd.underWay && steps < 50; steps++) {
        const [x0, y0, x1, y1] = crowd.step();
        same([x0 === x1 && y0 === y1, crowd.counts.pathsFound <= 1], [false, true]);
    }
    same(crowd.cells, [6, 0, 0, 0]);
    same(crowd.states, ["arrived", "arrived"]);
    crowd.send([0, 1], [3, 1]);
    crowd.hold(0);
    map.set([1, 0], 0);
    for (let steps = 0; steps < 3; steps++) crowd.step();
    same(crowd.states, ["held", "cut-off"]);
    crowd.hold([0], [0]);
    crowd.remove(1);
    same([crowd.step(), crowd.states[1]], [[5, 0, -1, -1], "removed"]);
    refuses(() => crowd.add([5, 0]), /5,0/);
    refuses(() => crowd.remove(-1), /whole number from 0/);
    refuses(() => new gw.Crowd(map, { agentSize: 2 }), /GridwaveError/);
});

// ---- Promises

test("promises give the same answers, on the map as it was", async () => {
    const map = drawn(".... .#2.");
    const now = [map.path([0, 1], [2, 1]).cost, map.paths([0, 1], [2, 1]).costs];
    const costs = map.field([0, 0]).costs;
    const later = [
        map.pathAsync([0, 1], [2, 1]),
        map.pathsAsync([0, 1], [2, 1]),
        map.fieldAsync([0, 0]),
        map.prepareAsync(),
    ] as const;
    map.set([1, 0], 0);
    const [path, paths, field] = await Promise.all(later);
    same([[path.cost, paths.costs], field.costs], [now, costs]);
    field.update();
    same(field.cost([3, 0]), Infinity);
    same(await map.pathAsync([0, 0], [9, 9]).catch((error) => error.code), "bad-argument");
});

test("long work lets timers run, makes way for urgent work, and can be cancelled", async () => {
    using map = new gw.GridMap(1024, 1024);
    const stop = new AbortController();
    const slow = map.fieldAsync([0, 0], { strategy: "sequential", signal: stop.signal });
    await new Promise((resolve) => setTimeout(resolve, 5));
    same((await map.pathAsync([0, 0], [3, 0], { priority: "high" })).cost, 3);
    stop.abort("enough");
    same(await slow.catch((reason) => reason), "enough");
    same((await map.pathAsync([0, 0], [2, 0], { priority: "low" })).cost, 2);
});

// ---- Mistakes and memory

test("mistakes are refused, with their cause", () => {
    const map = new gw.GridMap(4, 4);
    const path = (options: Options) => () => map.path([0, 0], [1, 1], options);
    refuses(() => map.path([0.5, 0], [1, 1]), /RangeError: the x of the start must be a whole/);
    refuses(() => map.path([0, 0], [2 ** 32 + 1, 1]), /whole number of 32 bits/);
    refuses(() => map.path([0, 0], [1, 4]), /GridwaveError: .*1,4 is outside/);
    refuses(() => map.path([0, 0], []), /there must be a goal/);
    refuses(() => map.path([0, 0], [1, 1, 1]), /an x with no y/);
    refuses(() => new gw.GridMap(2, 2, [1, 1, 1]), /must have 4 values, not 3/);
    refuses(() => new gw.GridMap(1, 1, [-1]), /GridwaveError: the weight at 0,0 is -1/);
    refuses(() => new gw.GridMap(1, 1, [1e-60]), /cannot hold/);
    refuses(() => new gw.GridMap(20000, 20000), /16384/);
    refuses(() => gw.GridMap.fromRows([[1, 1], [1]]), /row 1 must have 2 values/);
    refuses(path({ agentSize: 1.5 }), /agentSize must be a whole number/);
    refuses(path({ radius: Number.NaN }), /radius/);
    refuses(path({ costs: { 256: 1 } }), /256/);
    refuses(path({ moves: "four", anyAngle: true }), /GridwaveError/);
    // @ts-expect-error
    refuses(path({ allowDiagonal: true }), /TypeError: there is no option "allowDiagonal"/);
    // @ts-expect-error
    refuses(path({ moves: "eight" }), /moves must be one of no-corners, /);
    // @ts-expect-error
    refuses(path({ smooth: "false" }), /smooth must be true or false/);
    // @ts-expect-error
    refuses(path({ strategy: "tiles" }), /GridwaveError: .*tiles/);
    // @ts-expect-error
    refuses(() => map.path(0, 0, 1, 1), /the start must be \[x, y\] or/);
    // @ts-expect-error
    refuses(() => new gw.GridMap(1, 1, [null]), /must be a number, not null/);
    same(map.path([0, 0], [3, 0]).cost, 3);
});

test("what has been freed refuses calls, and what was made from it lives on", () => {
    const map = new gw.GridMap(4, 1);
    const [field, crowd] = [map.field([0, 0]), new gw.Crowd(map)];
    const { costs } = field;
    map.free();
    map.free();
    refuses(() => map.get([0, 0]), /this GridMap has been freed/);
    refuses(() => field.update(), /this GridMap has been freed/);
    crowd.add([3, 0], [0, 0]);
    same([field.cost([3, 0]), crowd.step()], [3, [2, 0]]);
    field.free();
    refuses(() => field.cost([0, 0]), /this Field has been freed/);
    new gw.GridMap(4096, 4096).free(); // The memory grows, and so moves.
    same(costs, [0, 1, 2, 3]);
});

test("calls keep no memory, even if they fail", () => {
    const work = () => {
        using map = drawn(".... .#2.", { strategy: "sequential" });
        using field = map.field([0, 0]);
        using crowd = new gw.Crowd(map);
        crowd.add([0, 0], [3, 1]);
        crowd.step();
        field.path([3, 1]);
        map.path([0, 0], [3, 1]);
        map.paths([0, 0], [3, 1]);
        refuses(() => map.paths([0, 0], [3, 1], { radius: -1 }), /radius/);
        return gw.memoryUsed({ trim: true });
    };
    const first = work();
    for (let i = 0; i < 20; i++) same(work(), first);
});

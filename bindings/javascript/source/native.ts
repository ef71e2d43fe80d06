// The library's WebAssembly: starting it, and passing values through its memory.

/** A failure that the library reported. `code` is its status, such as "bad-argument". */
export class GridwaveError extends Error {
    override name = "GridwaveError";
    constructor(
        readonly code: string,
        message: string,
    ) {
        super(message);
    }
}

// The build exports each function that these files call as `c.gw_...`. WebAssembly passes a struct
// by its address, and returns one at an address that comes before the other arguments.
type Functions = Record<`gw_${string}` | "calloc" | "free", (...values: number[]) => number>;
type Library = Functions & { memory: WebAssembly.Memory; _initialize(): void };

/** @internal */
export let c: Library;
export let engine = 0;
let memory: DataView<ArrayBuffer>;

/** @internal `words` pairs C names with what the library's messages say in their place. */
export async function start(
    code: BufferSource,
    indexBudget: number,
    words: string[],
): Promise<void> {
    const watchMemory = () => {
        memory = new DataView(c.memory.buffer);
    };
    const { instance } = await WebAssembly.instantiate(code, {
        env: { emscripten_notify_memory_growth: watchMemory },
        wasi_snapshot_preview1: {
            clock_time_get(_clock: number, _precision: bigint, nanoseconds: number): number {
                memory.setBigUint64(nanoseconds, BigInt(Math.round(performance.now() * 1e6)), true);
                return 0;
            },
        },
    });
    c = instance.exports as unknown as Library;
    watchMemory();
    c._initialize();
    c.gw_set_wording(0, put(Uint32Array, [...words.map(putText), 0]));
    borrowed.length = 0; // The library keeps that list.
    engine = make((out) => c.gw_engine_create(write("gw_engine_options", { indexBudget }), out));
}

export function check(status: number): void {
    if (!status) return;
    const code = text(c.gw_status_name(status));
    const hint = code === "out-of-memory" ? ": free() the maps and fields that are done with" : "";
    throw new GridwaveError(code, text(c.gw_error_message()) + hint);
}

// ---- Memory that lasts for one call

const borrowed: number[] = [];

/** Runs `work`, and then frees what it has allocated. */
export function scope<T>(work: () => T): T {
    if (!c) throw new Error("Gridwave has not started: await init() first");
    const kept = borrowed.length;
    try {
        return work();
    } finally {
        for (const address of borrowed.splice(kept)) c.free(address);
    }
}

/** Zeroed bytes. This may move the memory, and so empty any earlier `view`. */
export function allocate(bytes: number): number {
    const address = bytes < 2 ** 31 ? c.calloc(bytes || 1, 1) : 0;
    if (!address) throw new GridwaveError("out-of-memory", `there is no room for ${bytes} bytes`);
    borrowed.push(address);
    return address;
}

export interface ArrayKind<T> {
    BYTES_PER_ELEMENT: number;
    new (buffer: ArrayBuffer, address: number, count: number): T;
}
type Numbers = Uint8Array | Int32Array | Uint32Array | Float32Array | Float64Array;

export function view<T extends Numbers>(kind: ArrayKind<T>, address: number, count: number): T {
    return new kind(memory.buffer, address, count);
}

/** Copies an array out of the library's memory. A null one is empty. */
export function take<T extends Numbers>(kind: ArrayKind<T>, address: number, count: number): T {
    return view(kind, address, address ? count : 0).slice() as T;
}

export function put(kind: ArrayKind<Numbers>, values: ArrayLike<number>): number {
    const address = allocate(values.length * kind.BYTES_PER_ELEMENT);
    view(kind, address, values.length).set(values);
    return address;
}

/** Has `call` fill an array, and gives a copy of it. */
export function filled<T extends Numbers>(
    kind: ArrayKind<T>,
    count: number,
    call: (out: number) => number,
): T {
    return scope(() => {
        const out = allocate(count * kind.BYTES_PER_ELEMENT);
        check(call(out));
        return take(kind, out, count);
    });
}

/** The address, count or bool that `call` gives through its last argument. */
export function make(call: (out: number) => number): number {
    return filled(Uint32Array, 1, call)[0];
}

export function putText(value: string): number {
    return put(Uint8Array, new TextEncoder().encode(`${value}\0`));
}

const decoder = new TextDecoder();

export function text(address: number): string {
    const rest = new Uint8Array(memory.buffer, address);
    return decoder.decode(rest.subarray(0, rest.indexOf(0)));
}

// ---- Structs

// Each field has its C name in camel case, and is of 32 bits and unsigned unless it says otherwise.
// tests/javascript/header.js holds them to the C headers.
const FIELDS = {
    gw_engine_options: `size device gpuIndex:Int32 memoryBudget indexBudget maxLaunchMs:Float64
        allocate release log context threads maxMultiprocessors`,
    gw_engine_info: `size device noGpuReason gpuIndex:Int32 driverVersion:Int32 threads memoryBudget
        hostBytes pinnedBytes deviceBytes deviceAllocations:Uint64 multiprocessors`,
    gw_rect: "x:Int32 y:Int32 width:Int32 height:Int32",
    gw_cost: "byte:Int32 weight:Float32",
    gw_edge: "from.x:Int32 from.y:Int32 to.x:Int32 to.y:Int32 kind cost:Float32",
    gw_query: `size start.x:Int32 start.y:Int32 goal.x:Int32 goal.y:Int32 goals goalCount strategy
        moves agentSize:Int32 flags:Uint64 maxCost:Float64 waveDelta:Float64 costs costCount wrap
        priority:Int32 occupied occupiedCount areas areaCount within:Float64 goalCosts stops
        stopCount radius:Float64`,
    gw_ground: `size cellWidth:Float64 cellHeight:Float64 inDegrees north:Float64 heights
        maxSlope:Float64 weights`,
    gw_path: "outcome cost:Float64 cells cellCount waypoints waypointCount goalIndex report jumps",
    gw_batch: "count outcomes costs offsets waypoints report jumps",
    gw_field: `width height costs directions report floatCosts nearest cells cellCount
        window.x window.y window.width window.height`,
    gw_crowd_options: "size maxPaths maxFields maxSharedGoals ignoreCongestion",
    gw_crowd_view: `count cells goals states steps:Uint64 moved underWay pathsFound fieldsBuilt
        sharedGoals`,
};

type Struct = keyof typeof FIELDS;
export type Kind = "Int32" | "Uint32" | "Uint64" | "Float32" | "Float64";
export type Values = Record<string, number>;

function layOut(list: string) {
    const fields = new Map<string, { kind: Kind; offset: number }>();
    let end = 0;
    for (const field of list.split(/\s+/)) {
        const [name, kind = "Uint32"] = field.split(":") as [string, Kind?];
        const bytes = kind.endsWith("64") ? 8 : 4;
        const offset = Math.ceil(end / bytes) * bytes;
        fields.set(name, { kind, offset });
        end = offset + bytes;
    }
    return { fields, size: list.includes("64") ? Math.ceil(end / 8) * 8 : end };
}

export const LAYOUTS = Object.fromEntries(
    Object.entries(FIELDS).map(([name, list]) => [name, layOut(list)]),
) as Record<Struct, ReturnType<typeof layOut>>;

/** Item `index` of an array of structs. */
export function read(struct: Struct, address: number, index = 0): Values {
    const { fields, size } = LAYOUTS[struct];
    const values: Values = {};
    for (const [name, { kind, offset }] of fields) {
        const at = address + index * size + offset;
        values[name] =
            kind === "Uint64"
                ? Number(memory.getBigUint64(at, true))
                : memory[`get${kind}`](at, true);
    }
    return values;
}

/** Makes one struct or an array of them. The fields that are not given keep their defaults. */
export function write(struct: Struct, given: object | readonly object[]): number {
    const { fields, size } = LAYOUTS[struct];
    const items: readonly object[] = Array.isArray(given) ? given : [given];
    const address = allocate(items.length * size);
    items.forEach((item, index) => {
        const start = address + index * size;
        if (fields.has("size")) memory.setUint32(start, size, true);
        for (const [name, value] of Object.entries(item)) {
            if (value === undefined) continue;
            const { kind, offset } = fields.get(name) ?? unknown(name);
            const held = fit(value, kind, name);
            if (kind === "Uint64") memory.setBigUint64(start + offset, BigInt(held), true);
            else memory[`set${kind}`](start + offset, held, true);
        }
    });
    return address;
}

export function unknown(name: string): never {
    throw new TypeError(`there is no option "${name}"`);
}

/** Refuses what a number of this kind cannot hold, which JavaScript would change silently. */
export function fit(value: unknown, kind: Kind, name: string): number {
    if (typeof value !== "number") throw new TypeError(`${name} must be a number, not ${value}`);
    if (kind === "Int32" && value !== (value | 0))
        throw new RangeError(`${name} must be a whole number of 32 bits, not ${value}`);
    if (kind === "Uint32" && value !== value >>> 0)
        throw new RangeError(`${name} must be a whole number from 0 to 2^32 - 1, not ${value}`);
    const held = kind === "Float32" ? Math.abs(Math.fround(value)) : 1;
    if ((held === 0 || held === Infinity) && held !== Math.abs(value))
        throw new RangeError(`${name} is ${value}, which a float of 32 bits cannot hold`);
    return value;
}

// ---- Handles

const abandoned = new FinalizationRegistry((release: () => void) => release());

/** Something in the library's memory, which is freed when it is garbage or by `free()`. */
export class Handle {
    #address: number;
    #release: (address: number) => void;
    #ballast?: ArrayBuffer;

    /** @internal */
    constructor(address: number, release: (address: number) => void, bytes: number) {
        this.#address = address;
        this.#release = release;
        abandoned.register(this, release.bind(null, address), this);
        // The collector cannot see the library's memory, so a buffer tells it how much there is to
        // gain. One that can be resized is not cleared, and takes up no memory while it is untouched.
        const size = Math.min(bytes, 2 ** 28);
        this.#ballast = new ArrayBuffer(size, size > 2 ** 16 ? { maxByteLength: size } : {});
    }

    /** @internal */
    get address(): number {
        if (!this.#ballast) throw new TypeError(`this ${this.constructor.name} has been freed`);
        return this.#address;
    }

    /** Frees it now. To free it again does nothing. */
    free(): void {
        if (!this.#ballast) return;
        this.#ballast = undefined;
        abandoned.unregister(this);
        this.#release(this.#address);
    }

    [Symbol.dispose](): void {
        this.free();
    }
}

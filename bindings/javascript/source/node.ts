// The module as node imports it. There, fetch() reads no files.
// @ts-expect-error: node's own types are not needed for this one call.
import { readFile } from "node:fs/promises";
import { type InitOptions, init as initWith } from "./gridwave.js";

export * from "./gridwave.js";

export async function init(options: InitOptions = {}): Promise<void> {
    const { wasm = new URL("gridwave.wasm", import.meta.url) } = options;
    const isFile = typeof wasm === "string" || "href" in wasm;
    return initWith({ ...options, wasm: isFile ? await readFile(wasm) : wasm });
}

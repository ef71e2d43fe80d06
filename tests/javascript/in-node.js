// The suite in node's main thread and in one of its workers, and what only node can test.
import assert from "node:assert";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { isMainThread, Worker } from "node:worker_threads";
import * as gw from "gridwave";
import { run } from "./suite.js";

assert.throws(() => new gw.GridMap(2, 2), /await init\(\) first/);
await assert.rejects(gw.init({ wasm: "missing.wasm" }), /ENOENT/);
await assert.rejects(gw.init({ wasm: new Uint8Array(8) }), WebAssembly.CompileError);
await gw.init();
console.log(await run(gw, isMainThread ? "node" : "worker"));

function abandonThings() {
    const map = new gw.GridMap(256, 256);
    for (let i = 0; i < 20; i++) map.field([i, i]);
    const crowd = new gw.Crowd(map);
    crowd.add([0, 0], [9, 9]);
    crowd.step();
}

if (isMainThread) {
    const collectTo = async (bytes) => {
        for (let tries = 0; tries < 100 && gw.memoryUsed({ trim: true }) > bytes; tries++) {
            globalThis.gc();
            await setTimeout(1);
        }
        return gw.memoryUsed({ trim: true });
    };
    const idle = 100_000;
    assert.ok((await collectTo(idle)) <= idle, "the suite's maps were not collected");
    abandonThings();
    assert.ok(gw.memoryUsed() > 20 * 256 * 256 * 8);
    assert.ok((await collectTo(idle)) <= idle, "garbage was not freed");

    // With no call to the collector, it is their size alone that prompts it.
    const map = new gw.GridMap(512, 512);
    let most = 0;
    for (let i = 0; i < 200; i++) {
        map.field([0, 0], { maxCost: 1 });
        most = Math.max(most, gw.memoryUsed());
        await setTimeout(0);
    }
    assert.ok(most < 100 * 512 * 512 * 9, `abandoned fields came to ${most} bytes`);

    assert.deepStrictEqual(await once(new Worker(new URL(import.meta.url)), "exit"), [0]);
}

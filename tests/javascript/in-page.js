// The suite in a page and in its worker, and pictures as a browser has them.
import * as gw from "./node_modules/gridwave/gridwave.js";
import { run } from "./suite.js";

async function checkPictures() {
    const canvas = Object.assign(document.createElement("canvas"), { width: 3, height: 2 });
    canvas.getContext("2d").fillRect(1, 0, 1, 1);
    const image = Object.assign(new Image(30, 20), { src: canvas.toDataURL() });
    await image.decode();
    const pixels = canvas.getContext("2d").getImageData(0, 0, 3, 2);
    for (const picture of [canvas, image, pixels, await createImageBitmap(image)]) {
        const weights = gw.GridMap.fromImage(picture).read().join("");
        if (weights !== "101111") throw new Error(`${picture} gave the weights ${weights}`);
    }
}

if (typeof document === "undefined") {
    gw.init()
        .then(() => run(gw, "worker"))
        .then(postMessage, reportError);
}

export async function main() {
    const failure = await gw.init({ wasm: "missing.wasm" }).catch(String);
    if (!failure.includes("missing.wasm could not be fetched: 404")) throw new Error(failure);
    await gw.init();
    await checkPictures();
    const inPage = await run(gw, "page");
    const worker = new Worker(import.meta.url, { type: "module" });
    const inWorker = await new Promise((resolve, reject) => {
        worker.onmessage = (event) => resolve(event.data);
        worker.onerror = (event) => reject(new Error(event.message));
    });
    return `${inPage}\n${inWorker}`;
}

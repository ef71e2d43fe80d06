// Joins the viewer to a browser: it turns events into the calls of page.h, and shows the frames.
// Text from the address or a file's name reaches the page only as text, never as markup.
// biome-ignore lint/suspicious/noRedundantUseStrict: This is a classic script, and no module.
"use strict";

/**
 * What the build exports of Emscripten's module, which viewer.js makes.
 * @typedef {object} Viewer
 * @property {(name: string, returns: string | null, types: string[], values: Value[]) => unknown} ccall
 * @property {Uint8Array<ArrayBuffer>} HEAPU8
 * @property {Files} FS
 *
 * @typedef {object} Files
 * @property {(name: string) => Uint8Array<ArrayBuffer>} readFile
 * @property {(name: string, bytes: Uint8Array) => void} writeFile
 * @property {(name: string) => void} unlink
 * @property {(name: string) => void} mkdir
 * @property {(name: string) => void} chdir
 *
 * @typedef {string | number | boolean} Value
 */

const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
const statusLine = /** @type {HTMLElement} */ (document.querySelector("#status"));
const chooser = /** @type {HTMLInputElement} */ (document.querySelector("input"));

// Frames are drawn on the CPU, and a finer screen than this gains little for its time.
const MOST_DENSITY = 2;
// Browsers limit how often a page may change its address.
const ADDRESS_DELAY_MS = 400;

/** @type {Viewer} */
let viewer;
let lastError = "";

/** @type {(name: string, returns: string | null, ...values: Value[]) => unknown} */
function call(name, returns, ...values) {
    return viewer.ccall(
        `page_${name}`,
        returns,
        values.map((value) => typeof value),
        values,
    );
}

// ---- Frames

let frameIsDue = false;
let hadInput = false;
let lastFrameMs = 0;
let address = "";
let addressTimer = 0;

/** @type {(pixels: number, width: number, height: number) => void} */
function showPixels(pixels, width, height) {
    const bytes = new Uint8ClampedArray(viewer.HEAPU8.buffer, pixels, 4 * width * height);
    if (canvas.width !== width || canvas.height !== height)
        Object.assign(canvas, { width, height });
    canvas.getContext("2d")?.putImageData(new ImageData(bytes, width, height), 0, 0);
}

// The address stays as it was typed until the question changes.
function followQuestion() {
    const latest = String(call("address", "string"));
    if (latest === address) return;
    address = latest;
    clearTimeout(addressTimer);
    addressTimer = setTimeout(
        () => history.replaceState(null, "", `#${address}`),
        ADDRESS_DELAY_MS,
    );
}

/** @type {(nowMs: number) => void} */
function frame(nowMs) {
    frameIsDue = Boolean(call("frame", "boolean", Math.max(nowMs - lastFrameMs, 0), hadInput));
    hadInput = false;
    lastFrameMs = nowMs;
    const [title, notice] = [String(call("title", "string")), String(call("notice", "string"))];
    if (document.title !== title) document.title = title;
    if (statusLine.textContent !== notice) statusLine.textContent = notice;
    followQuestion();
    if (frameIsDue) requestAnimationFrame(frame);
}

// Passes input on, and wakes the page, which asks for no frames while nothing moves.
/** @type {(name: string, ...values: Value[]) => void} */
function send(name, ...values) {
    call(name, null, ...values);
    hadInput = true;
    if (frameIsDue) return;
    frameIsDue = true;
    lastFrameMs = performance.now();
    requestAnimationFrame(frame);
}

function density() {
    return Math.min(devicePixelRatio, MOST_DENSITY);
}

function resize() {
    const sides = [canvas.clientWidth, canvas.clientHeight];
    send("resize", ...sides.map((side) => Math.max(Math.round(side * density()), 1)), density());
}

// ---- Files, which the viewer reads and writes in Emscripten's memory

/** @type {(name: string) => void} */
function download(name) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([viewer.FS.readFile(name)]));
    link.download = name;
    link.click();
    viewer.FS.unlink(name);
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// A robot's map is two files, of which the .yaml is the one to open.
/** @type {(files: File[]) => Promise<void>} */
async function openFiles(files) {
    if (files.length === 0) return;
    for (const file of files) {
        try {
            viewer.FS.writeFile(file.name, new Uint8Array(await file.arrayBuffer()));
        } catch (error) {
            const reason = error instanceof Error ? error.message : "it is not a plain file";
            send("complain", `cannot read ${file.name}: ${reason}`);
            return;
        }
    }
    send("open", (files.find((file) => /\.ya?ml$/i.test(file.name)) ?? files[0]).name);
}

function listenForFiles() {
    addEventListener("dragover", (event) => event.preventDefault());
    addEventListener("drop", (event) => {
        event.preventDefault();
        openFiles([...(event.dataTransfer?.files ?? [])]);
    });
    chooser.addEventListener("change", () => {
        openFiles([...(chooser.files ?? [])]);
        chooser.value = ""; // Or choosing the same file again would be no change.
    });
    addEventListener("beforeunload", (event) => {
        if (call("has_edits", "boolean")) event.preventDefault();
    });
}

// ---- The pointer, fingers and keys

/** @type {Map<number, number[]>} */
const fingers = new Map(); // In the order in which they came down.

/** @type {(event: MouseEvent) => number[]} */
function placeOf(event) {
    return [event.clientX * density(), event.clientY * density()];
}

/** @type {(event: PointerEvent) => void} */
function takeTouch(event) {
    if (event.type === "pointerdown") fingers.set(event.pointerId, placeOf(event));
    if (!fingers.has(event.pointerId) || event.type === "pointerleave") return;
    if (event.type === "pointermove") fingers.set(event.pointerId, placeOf(event));
    if (event.type === "pointerup") fingers.delete(event.pointerId);
    send("touch", fingers.size, ...[...fingers.values(), [0, 0], [0, 0]].flat().slice(0, 4));
}

/** @type {(event: PointerEvent) => void} */
function takePointer(event) {
    if (event.type === "pointercancel") {
        fingers.clear();
        send("leave");
    } else if (event.pointerType === "touch") {
        takeTouch(event);
    } else if (event.type === "pointerdown") {
        canvas.setPointerCapture(event.pointerId);
        send("press", event.button, ...placeOf(event));
    } else if (event.type === "pointermove") {
        send("move", ...placeOf(event));
    } else {
        send(event.type === "pointerup" ? "release" : "leave");
    }
}

// A pinch on a touchpad comes as the wheel with Ctrl, in small amounts.
/** @type {(event: WheelEvent) => void} */
function takeWheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 33);
    send("move", ...placeOf(event));
    send("wheel", Math.max(Math.min(-pixels / (event.ctrlKey ? 25 : 100), 2), -2));
}

const NAMED_KEYS = new Map([
    ["Enter", "Return"],
    ["Escape", "Escape"],
    ["Backspace", "Backspace"],
    ["F1", "F1"],
    ["ArrowRight", "Right"],
    ["ArrowUp", "Up"],
    ["ArrowDown", "Down"],
]);
/** @type {Record<string, string>} */
const PUNCTUATION = { BracketLeft: "[", BracketRight: "]", Comma: ",", Period: "." };

// Under a layout such as Russian or Greek, a shortcut goes by the place of its key.
/** @type {(event: KeyboardEvent) => string} */
function shortcutOf(event) {
    if (event.key < "\x80") return event.key;
    const letter =
        /^(?:Key|Digit)(.)$/.exec(event.code)?.[1] ?? PUNCTUATION[event.code] ?? event.key;
    return event.shiftKey ? letter : letter.toLowerCase();
}

// The browser keeps every key that the viewer has no use for.
/** @type {(event: KeyboardEvent) => void} */
function takeKey(event) {
    const shortcut = shortcutOf(event);
    const named = NAMED_KEYS.get(event.key);
    if ((event.ctrlKey || event.metaKey) && !event.altKey) {
        if (!/^[osuyz]$/i.test(shortcut)) return;
        send("key", `Ctrl+${event.shiftKey ? "Shift+" : ""}${shortcut.toUpperCase()}`);
    } else if (named && !event.altKey) {
        send("key", named);
    } else if ([...event.key].length === 1) {
        send("text", call("is_typing", "boolean") ? event.key : shortcut);
    } else {
        return;
    }
    event.preventDefault();
}

function listenForInput() {
    for (const type of /** @type {const} */ (["down", "move", "up", "cancel", "leave"])) {
        canvas.addEventListener(`pointer${type}`, takePointer);
    }
    canvas.addEventListener("wheel", takeWheel, { passive: false });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("keydown", takeKey);
    addEventListener("resize", resize);
    addEventListener("hashchange", () => location.reload());
}

// ---- Starting

async function start() {
    /** @type {(hooks: object) => Promise<Viewer>} */
    const createViewer = Reflect.get(window, "createViewer");
    viewer = await createViewer({
        showPixels,
        download,
        chooseFile: () => chooser.click(),
        stdin: () => null,
        printErr: (/** @type {string} */ line) => {
            lastError = line.replace(/^gridwave: /, "");
        },
    });
    viewer.FS.mkdir("/maps");
    viewer.FS.chdir("/maps");
    // The address goes by way of the stack, so one that is far too long is cut short first.
    if (!call("start", "boolean", location.hash.slice(1, 10000))) {
        const complaint = `This link cannot be opened, so here is the sample: ${lastError}`;
        if (!call("start", "boolean", "")) throw new Error(lastError);
        send("complain", complaint);
    }
    address = String(call("address", "string"));
    listenForInput();
    listenForFiles();
    resize();
}

/** @type {(error: {message: string}) => void} */
function giveUp(error) {
    canvas.hidden = true;
    statusLine.textContent =
        location.protocol === "file:"
            ? "A browser runs WebAssembly only from a server. In this folder, run: python3 -m http.server"
            : `Gridwave has stopped: ${error.message}`;
}

addEventListener("error", giveUp);
start().catch(giveUp);

// Serves a folder on loopback, with no special headers, and calls the main() of one of its modules
// in headless Chromium. It prints what that gives, and fails if it throws.
//   node in-chromium.js FOLDER MODULE
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";

const [folder, module] = process.argv.slice(2);
const MOST_MINUTES = 20;
const PAGE = `<script type="module">
    const report = (address) => (body) => fetch(address, { method: "POST", body: body.stack ?? body });
    import("/main").then(({ main }) => main()).then(report("/passed"), report("/failed"));
</script>`;

const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    if (request.method === "POST") {
        server.emit("outcome", pathname === "/passed", await text(request));
        response.end();
    } else if (pathname === "/") {
        response.setHeader("Content-Type", "text/html").end(PAGE);
    } else if (pathname === "/main") {
        response.writeHead(302, { Location: `/${module}` }).end();
    } else {
        if (pathname.endsWith(".js")) response.setHeader("Content-Type", "text/javascript");
        const body = await readFile(join(folder, pathname)).catch(() => undefined);
        response.writeHead(body ? 200 : 404).end(body);
    }
});
await once(server.listen(0, "127.0.0.1"), "listening");

const profile = await mkdtemp(join(tmpdir(), "gridwave-"));
const flags = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-pipe", // It then stays open, until the pipe closes.
    `--user-data-dir=${profile}`,
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []), // Its sandbox does not run as root.
];
const browser = spawn("chromium", [...flags, `http://127.0.0.1:${server.address().port}/`], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    timeout: MOST_MINUTES * 60_000,
});
const exit = once(browser, "exit");
const [passed, output] = await Promise.race([
    once(server, "outcome"),
    exit.then(() => [false, "Chromium ended with no outcome"]),
]);
console.log(output);
browser.stdio[3].end();
await exit;
await rm(profile, { recursive: true, maxRetries: 5 });
process.exit(passed ? 0 : 1);

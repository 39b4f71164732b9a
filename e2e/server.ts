import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

/** A sub-path, because the site must not assume the root. */
const PREFIX = "/tools/kdscope/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

export const DIST = process.env.KDSCOPE_SITE ?? join(import.meta.dirname, "../dist");

export type Fault = "answers 503" | "hangs" | "stalls";
export type Site = Awaited<ReturnType<typeof serve>>;

/** A plain static server on loopback. Setting `folder` publishes another release. */
export async function serve(folder = DIST) {
  const server = createServer(async (request, response) => {
    if (site.fault === "hangs") return;
    if (site.fault === "stalls") return response.writeHead(200, { "content-type": "text/html" }).write("<!doctype");
    if (site.fault === "answers 503") return response.writeHead(503).end("Service Unavailable");
    const path = new URL(request.url ?? "", "http://localhost").pathname;
    const file = path.startsWith(PREFIX) ? path.slice(PREFIX.length) || "index.html" : "missing";
    const body = await readFile(join(site.folder, file)).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" });
    response.end(body);
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const site = {
    folder,
    fault: undefined as Fault | undefined,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${PREFIX}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return site;
}

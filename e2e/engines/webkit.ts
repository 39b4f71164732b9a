// WebKitGTK's own browser, on a virtual display, over plain WebDriver.
import { spawn } from "node:child_process";
import { expect } from "@playwright/test";
import { WEBKIT_DRIVER } from "../browsers";
import { serve } from "../server";
import { type Driver, WINDOW } from "./driver";

const CONTROL = "\uE009";

/** Under automation this browser writes no download to disk, so each is taken as the page hands it over. */
function keepDownloads() {
  const blobs = new Map<string, Blob | MediaSource>();
  const [createObjectURL, click] = [URL.createObjectURL, HTMLElement.prototype.click];
  const kept: unknown[] = [];
  Object.assign(window, { kept });
  URL.createObjectURL = (blob) => {
    const url = createObjectURL(blob);
    blobs.set(url, blob);
    return url;
  };
  HTMLElement.prototype.click = function () {
    if (this instanceof HTMLAnchorElement && this.download) kept.push(blobs.get(this.href));
    else click.call(this);
  };
}

function keptDownloads() {
  const kept: Blob[] = Reflect.get(window, "kept");
  return Promise.all(kept.map(async (blob) => [...new Uint8Array(await blob.arrayBuffer())]));
}

async function freePort() {
  const placeholder = await serve();
  placeholder.close();
  return new URL(placeholder.url).port;
}

/** `folder` takes whatever the browser stores. */
export async function launch(folder: string): Promise<Driver> {
  const port = await freePort();
  const server = spawn("xvfb-run", ["--auto-servernum", WEBKIT_DRIVER ?? "WebKitWebDriver", `--port=${port}`], {
    detached: true,
    stdio: "ignore",
    env: { ...process.env, HOME: folder },
  });
  const stop = () => server.pid && process.kill(-server.pid);

  async function send(method: string, path: string, body?: object) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error} ${value.message}`);
    return value;
  }

  try {
    await expect(() => send("GET", "/status")).toPass({ timeout: 60_000 });
    const session = `/session/${(await send("POST", "/session", { capabilities: {} })).sessionId}`;
    const post = (path: string, body = {}) => send("POST", session + path, body);
    const run: Driver["run"] = (script, ...args) =>
      post("/execute/sync", { script: `return (${script})(...arguments)`, args });
    const act = (type: string, actions: object[]) => post("/actions", { actions: [{ type, id: type, actions }] });
    const stroke = (value: string, within: object[] = []) => [
      { type: "keyDown", value },
      ...within,
      { type: "keyUp", value },
    ];
    await post("/window/rect", WINDOW);
    return {
      goto: (url) => post("/url", { url }).then(() => run(keepDownloads)),
      reload: () => post("/refresh").then(() => run(keepDownloads)),
      run,
      clickAt: (x, y) =>
        act("pointer", [
          { type: "pointerMove", x, y },
          { type: "pointerDown", button: 0 },
          { type: "pointerUp", button: 0 },
        ]),
      type: (text) =>
        act(
          "key",
          [...text].flatMap((letter) => stroke(letter)),
        ),
      control: (letter) => act("key", stroke(CONTROL, stroke(letter))),
      async choose(label, path) {
        const selector = `input[aria-label="${label}"]`;
        const [input] = Object.values(await post("/element", { using: "css selector", value: selector }));
        await post(`/element/${input}/value`, { text: path });
      },
      downloads: async () => (await run(keptDownloads)).map((bytes) => Buffer.from(bytes)),
      close: () => send("DELETE", session).finally(stop),
    };
  } catch (error) {
    stop();
    throw error;
  }
}

// Prints the page's speed beside the peer's, which scripts/bench-cli has just measured. It asserts no time.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { choose, editor, expect, kernels, released, test } from "../support";

const RUNS = 5;
const made = (name: string) => join(import.meta.dirname, "../../target/bench", name);
const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
const mebibytes = (bytes: number) => Math.round(bytes / 2 ** 20);

/** Milliseconds from choosing the file to each stage, and the wasm memory of the page and its worker. */
async function list(page: Page, url: string, path: string) {
  await page.goto("about:blank");
  await page.goto(url);
  await editor(page, "Open file").waitFor({ state: "attached" });
  await page.waitForTimeout(500);
  const watcher = await page.evaluateHandle(() => ({
    result: new Promise<{ first: number; all: number; checked: number }>((done) => {
      const times = { first: 0, all: 0 };
      let start = 0;
      addEventListener("change", () => (start = performance.now()), true);
      new MutationObserver(() => {
        const list = document.querySelector<HTMLElement>("[data-testid=kernels]");
        const now = performance.now() - start;
        if (list?.querySelector("[role=option]")) times.first ||= now;
        if (list?.ariaBusy === "false") times.all ||= now;
        if (list?.dataset.checking === "false") done({ ...times, checked: now });
      }).observe(document.body, { subtree: true, childList: true, attributes: true });
    }),
  }));
  await choose(page, path);
  const times = await watcher.evaluate(({ result }) => result);
  const memory = await page.evaluate(async () => {
    const { assets, workerMemory } = document.documentElement.dataset;
    const wasm = await (await import(`${assets}page.js`)).default();
    return wasm.memory.buffer.byteLength + Number(workerMemory);
  });
  return { ...times, memory, count: Number(await kernels(page).getAttribute("data-count")) };
}

/** Milliseconds from each key going down until the DOM is updated and laid out. */
async function keystrokes(input: Locator, keys: string[]) {
  await input.focus();
  const times = await input.evaluateHandle((element) => {
    const times: number[] = [];
    let start = 0;
    element.addEventListener("keydown", () => (start = performance.now()));
    // Yew draws in a microtask, which has run by the time the event reaches the window.
    addEventListener("input", () => {
      document.body.getBoundingClientRect();
      times.push(performance.now() - start);
    });
    return times;
  });
  for (const key of keys) await input.page().keyboard.press(key, { delay: 30 });
  return times.jsonValue();
}

async function typing(page: Page) {
  const lines: string[] = [];
  const retyping = (text: string, times: number) =>
    Array.from({ length: times }, () => [...text, ...Array(text.length).fill("Backspace")]).flat();
  await editor(page, "group_segment_fixed_size").fill("1");
  const edits = await keystrokes(editor(page, "group_segment_fixed_size"), retyping("0245", 25));
  const filters = await keystrokes(editor(page, "Filter kernels"), retyping("csrmv<float", 3));
  expect(edits.length).toBeGreaterThanOrEqual(200);
  lines.push(`edit: ${percentile(edits.slice(0, 200), 0.95).toFixed(1)} ms at the 95th percentile of 200 keystrokes`);
  lines.push(`filter: ${Math.max(...filters).toFixed(1)} ms at worst of ${filters.length} keystrokes`);
  return lines;
}

test("the page beside the peer", async ({ page, site }) => {
  const peer = Number(readFileSync(made("peer-seconds"), "utf8")) * 1000;
  const lines = [`peer on librocsparse: ${Math.round(peer)} ms; medians of ${RUNS} runs, but one of tenfold.bin`];
  for (const path of [released("librocsparse.so"), released("bnb-rocm714.so"), made("tenfold.bin")]) {
    const runs: Awaited<ReturnType<typeof list>>[] = [];
    for (let run = 0; run < (path.endsWith("tenfold.bin") ? 1 : RUNS); run++)
      runs.push(await list(page, site.url, path));
    const median = (key: keyof (typeof runs)[0]) =>
      percentile(
        runs.map((run) => run[key]),
        0.5,
      );
    const time = (key: "first" | "all" | "checked") =>
      `${key} ${Math.round(median(key))} ms (${(median(key) / peer).toFixed(2)} of the peer)`;
    lines.push(
      `${path.split("/").pop()}: ${median("count")} kernels; ${time("first")}; ${time("all")}; ${time("checked")}; ${mebibytes(median("memory"))} MiB of wasm memory`,
    );
    if (path.endsWith("librocsparse.so")) lines.push(...(await typing(page)));
  }
  console.log(lines.join("\n"));
});

// Prints the page's speed beside the peer's. It needs what scripts/bench-cli builds, and asserts no time.
import { execFileSync } from "node:child_process";
import { basename } from "node:path";
import type { Locator, Page } from "@playwright/test";
import { choose, editor, expect, kernels, released, showView, test } from "../support";
import { keystrokes, percentile, retyping, root } from "./timing";

const ROUNDS = 5;
const mebibytes = (bytes: number) => Math.round(bytes / 2 ** 20);

type Listed = Awaited<ReturnType<typeof list>>;

/** Milliseconds from choosing the file to each stage, and the wasm memory of the page and its worker. */
async function list(page: Page, url: string, path: string, toTheEnd = true) {
  await page.goto("about:blank");
  await page.goto(url);
  await editor(page, "Open file").waitFor({ state: "attached" });
  await page.waitForTimeout(500);
  const watcher = await page.evaluateHandle(
    (toTheEnd) => ({
      result: new Promise<{ first: number; all: number; metadata: number; checked: number }>((done) => {
        const times = { first: 0, all: 0, metadata: 0 };
        let start = 0;
        addEventListener("change", () => (start = performance.now()), true);
        new MutationObserver(() => {
          const list = document.querySelector<HTMLElement>("[data-testid=kernels]");
          const now = performance.now() - start;
          if (list?.querySelector(".row-window > *")) times.first ||= now;
          if (list?.ariaBusy === "false") times.all ||= now;
          const isReading = document.querySelector("[data-pass=Descriptors], [data-pass=Metadata]");
          if (times.all && !isReading) times.metadata ||= now;
          if (times.metadata && !toTheEnd) done({ ...times, checked: Number.NaN });
          if (list?.dataset.checking === "false") done({ ...times, checked: now });
        }).observe(document.body, { subtree: true, childList: true, attributes: true });
      }),
    }),
    toTheEnd,
  );
  await choose(page, path);
  const times = await watcher.evaluate(({ result }) => result);
  const memory = await page.evaluate(async () => {
    const { assets, workerMemory } = document.documentElement.dataset;
    const wasm = await (await import(`${assets}page.js`)).default();
    return wasm.memory.buffer.byteLength + Number(workerMemory);
  });
  return { ...times, memory, count: Number(await kernels(page).getAttribute("data-count")) };
}

/** Milliseconds from a click on a kernel's row until it is on screen, with its code checked. */
const opening = (row: Locator) =>
  row.evaluate(async (row: HTMLElement) => {
    const isRead = () => document.querySelector(".descriptor")?.textContent.includes("Checking against") === false;
    const read = new Promise((done) => {
      new MutationObserver((_, observer) => isRead() && done(observer.disconnect())).observe(document.body, {
        subtree: true,
        childList: true,
        characterData: true,
      });
    });
    const start = performance.now();
    row.click();
    await read;
    return Math.round(performance.now() - start);
  });

/** Opens kernels of code objects that have not been open, and types in the last. */
async function editing(page: Page, when: string, share: number) {
  const scrollOn = async () => {
    share += 0.04;
    await kernels(page).evaluate((list, share) => list.scrollTo(0, share * list.scrollHeight), share);
    await page.waitForTimeout(200);
    return page.locator(".row-window > *").nth(5);
  };
  const [fromLibrary, fromList]: number[][] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    await showView(page, "Library");
    fromLibrary.push(await opening(await scrollOn()));
    fromList.push(await opening(await scrollOn()));
  }
  await editor(page, "group_segment_fixed_size").fill("1");
  const edits = await keystrokes(editor(page, "group_segment_fixed_size"), retyping("0245", 25));
  expect(edits.length).toBeGreaterThanOrEqual(200);
  return `${when}: a kernel opens with its code in ${percentile(fromList, 0.5)} ms, or ${percentile(fromLibrary, 0.5)} ms from the Library view; an edit takes ${percentile(edits.slice(0, 200), 0.95).toFixed(1)} ms at the 95th percentile of 200 keystrokes`;
}

/** Milliseconds from a click on each button until the DOM is updated and laid out. */
const clicks = (buttons: Locator) =>
  buttons.evaluateAll(async (all: HTMLElement[]) => {
    const times: number[] = [];
    for (const button of all) {
      await new Promise((rested) => setTimeout(rested, 100));
      const start = performance.now();
      const drawn = new Promise((done) =>
        new MutationObserver(done).observe(button, { subtree: true, characterData: true, childList: true }),
      );
      button.click();
      await drawn;
      document.body.getBoundingClientRect();
      times.push(performance.now() - start);
    }
    return times;
  });

/** Milliseconds that LLVM's tools take to list the file. */
const peer = (path: string) =>
  1000 * Number.parseFloat(execFileSync(root("scripts/bench-run"), ["llvm", path]).toString());

test("the page beside the peer", async ({ page, site }) => {
  const [plain, tenfold] = [released("librocsparse.so"), root("target/bench/tenfold.bin")];
  const files = [plain, released("bnb-rocm714.so"), tenfold];
  const runs: Listed[][] = files.map(() => []);
  const peers: number[] = [];
  // The cases take turns, so that a slow spell of the machine falls on all alike.
  for (let round = 0; round < ROUNDS; round++) {
    await page.goto("about:blank");
    peers.push(peer(plain));
    for (const [index, path] of files.entries()) {
      // The tenfold file's metadata takes most of a minute, and it has holes for code.
      const toTheEnd = path !== tenfold && (path !== plain || round === 0);
      if (path !== tenfold || round % 2 === 0) runs[index].push(await list(page, site.url, path, toTheEnd));
    }
  }
  const median = (index: number, key: keyof Listed) =>
    percentile(runs[index].map((run) => run[key]).filter(Number.isFinite), 0.5);
  const peerTime = percentile(peers, 0.5);
  const lines = [`peer on librocsparse.so: ${Math.round(peerTime)} ms`];
  for (const [index, path] of files.entries()) {
    const time = (key: keyof Listed) =>
      `${key} ${Math.round(median(index, key))} ms${path === plain ? ` (${(median(index, key) / peerTime).toFixed(2)} of the peer)` : ""}`;
    lines.push(
      `${basename(path)}: ${median(index, "count")} kernels; ${time("first")}; ${time("all")}; ${time("metadata")};${path === tenfold ? "" : ` ${time("checked")};`} ${mebibytes(median(index, "memory"))} MiB of wasm memory`,
    );
  }
  const growth = (key: keyof Listed) => (median(2, key) / median(0, key)).toFixed(1);
  lines.push(
    `ten times the kernels: ${growth("all")} times the time to list, ${growth("metadata")} for the metadata, ${growth("memory")} times the memory`,
  );
  console.log(lines.join("\n"));
});

test("typing, sorting and opening with librocsparse open", async ({ page, site }) => {
  await list(page, site.url, released("librocsparse.so"), false);
  const lines = [await editing(page, "while the code is read", 0)];
  await expect(kernels(page)).toHaveAttribute("data-checking", "true");
  await expect(kernels(page)).toHaveAttribute("data-checking", "false", { timeout: 900_000 });
  lines.push(await editing(page, "afterwards", 0.5));
  await showView(page, "Library");
  const typed = [...retyping("csrmv<float", 2), ...retyping("vgprs>64", 2)];
  const filters = await keystrokes(editor(page, "Filter kernels"), typed);
  lines.push(`filter: ${Math.max(...filters).toFixed(1)} ms at worst of ${filters.length} keystrokes`);
  const sorts = await clicks(page.getByRole("columnheader").getByRole("button"));
  lines.push(`sort: ${Math.max(...sorts).toFixed(1)} ms at worst of ${sorts.length} columns`);
  console.log(lines.join("\n"));
});

test("a folder of thousands of files", async ({ page }) => {
  const longest = await page.evaluateHandle(() => {
    const longest = { task: 0, before: 0, start: Number.POSITIVE_INFINITY };
    addEventListener("change", () => (longest.start = performance.now()), true);
    new PerformanceObserver((tasks) => {
      for (const { startTime, duration } of tasks.getEntries()) {
        // The browser makes its list of the files in the task that then tells the page.
        const before = Math.min(duration, Math.max(0, longest.start - startTime));
        longest.before = Math.max(longest.before, before);
        longest.task = Math.max(longest.task, duration - before);
      }
    }).observe({ type: "longtask" });
    return longest;
  });
  await editor(page, "Open folder").setInputFiles(released("aiter"), { timeout: 300_000 });
  await expect(kernels(page)).toHaveAttribute("data-checking", "false", { timeout: 900_000 });
  const [task, before, all] = await longest.evaluate(({ task, before, start }) =>
    [task, before, performance.now() - start].map(Math.round),
  );
  const count = await kernels(page).getAttribute("data-count");
  console.log(
    `aiter: handed over by the browser in ${before} ms; ${count} kernels read and checked in ${all} ms; the longest task took ${task || "under 50"} ms`,
  );
});

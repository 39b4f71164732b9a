// A file that is rebuilt on disk while it is open. Chromium refuses to read it, but Firefox reads the new bytes.
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import puppeteer, { type ElementHandle, type Page } from "puppeteer-core";
import { PUPPETEER_BROWSERS } from "../browsers";
import { serve } from "../server";
import { bundleOf, fixture, withScratch } from "../support";

const BUNDLE = 2 ** 20;
const WHOLE_FILE = "The file with all edits";
const CODE_OBJECT = "This code object with its edits";

const object = await readFile(fixture("binaries/k.co"));
/** Three bundles. The kernel that the tests edit ends the first, far from both ends of the file. */
const library = Buffer.concat(Array(3).fill(bundleOf(object, BUNDLE)));

/** The library with another letter in the linker's name, which no descriptor or offset depends on. */
function recompiled(bundle: number) {
  const rebuilt = Buffer.from(library);
  rebuilt[rebuilt.indexOf("Linker:", bundle * BUNDLE)] ^= 0x20;
  return rebuilt;
}

const REBUILDS = {
  grown: Buffer.concat([library.subarray(0, 2 * BUNDLE), bundleOf(object, 2 * BUNDLE)]),
  shrunk: library.subarray(0, 2 * BUNDLE),
  "the same size": recompiled(0),
};

const hex = (page: Page) => page.$eval("[data-testid=bytes]", (bytes) => bytes.getAttribute("data-hex") ?? "");
const textOf = (page: Page, selector: string) => page.$eval(selector, (element) => element.textContent);
const alerts = (page: Page) => page.$$eval("[role=alert]", (all) => all.map((alert) => alert.textContent).join());

async function exportAs(page: Page, name: string) {
  await page.locator("summary::-p-text(Export)").click();
  await page.locator(`button::-p-text(${name})`).click();
  await page.locator(".save-buttons > .primary").click();
}

type Session = { page: Page; path: string; edited: Buffer; downloads: () => Promise<Buffer[]> };

for (const [name, options] of Object.entries(PUPPETEER_BROWSERS)) {
  /** Opens the library and edits its first kernel. */
  const test = base.extend<{ session: Session }>({
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    session: async ({}, use, info) => {
      const [path, folder] = [info.outputPath("library.hipfb"), info.outputPath("downloads")];
      await mkdir(folder);
      await writeFile(path, library);
      const site = await serve();
      const browser = await puppeteer.launch({ ...options(folder), timeout: 120_000 });
      try {
        const page = await browser.newPage();
        await page.setViewport({ width: 1440, height: 900 });
        await page.goto(site.url);
        const input = await page.waitForSelector("input[type=file]");
        await (input as ElementHandle<HTMLInputElement>).uploadFile(path);
        await page.waitForSelector("[data-idle=true] [data-checking=false]");
        await page.locator("[role=row][aria-rowindex='2']").click();
        await page.waitForSelector("[data-idle=true] [data-testid=bytes]");
        const before = Buffer.from(await hex(page), "hex");
        await page.locator("[aria-label=private_segment_fixed_size]").fill("16");
        const edited = withScratch(library, before);
        // A download that is still being written may be renamed at any moment.
        const read = (file: string) => readFile(join(folder, file)).catch(() => Buffer.alloc(0));
        await use({ page, path, edited, downloads: async () => Promise.all((await readdir(folder)).map(read)) });
      } finally {
        await browser.close();
        site.close();
      }
    },
  });

  test(`${name} refuses to save from a rebuilt file, and keeps the edit`, async ({ session }) => {
    const { page, path, downloads } = session;
    const edit = await hex(page);
    for (const [change, rebuilt] of Object.entries(REBUILDS)) {
      await writeFile(path, rebuilt);
      for (const item of [WHOLE_FILE, CODE_OBJECT]) {
        await exportAs(page, item);
        await expect.poll(() => alerts(page), `${item}, ${change}`).toContain("Nothing was saved: the file changed");
        await page.locator(".save-buttons > button::-p-text(Cancel)").click();
      }
    }
    expect(await downloads()).toEqual([]);
    expect(await hex(page)).toBe(edit);
    expect(await textOf(page, ".library")).toContain("1 edited");
  });

  test(`${name} does not give a kernel the metadata of a rebuilt file`, async ({ session: { page, path } }) => {
    await writeFile(path, recompiled(1));
    await page.locator("[role=option][aria-posinset='2']").click();
    await expect.poll(() => alerts(page)).toContain("the file changed on disk");
  });

  for (const [item, start, end] of [
    [WHOLE_FILE, 0, library.length],
    [CODE_OBJECT, BUNDLE - object.length, BUNDLE],
  ] as const) {
    test(`${name} saves "${item}" right though the file changes as the download starts`, async ({ session }) => {
      const { page, path, edited, downloads } = session;
      await page.evaluate(() => {
        HTMLAnchorElement.prototype.click = function () {
          this.id = "held";
          document.body.append(this);
        };
      });
      await exportAs(page, item);
      const held = await page.waitForSelector("#held");
      await writeFile(path, Buffer.alloc(library.length, 0xee));
      await held?.evaluate((anchor) => HTMLElement.prototype.click.call(anchor));
      const isRight = (file: Buffer) => file.equals(edited.subarray(start, end));
      await expect.poll(async () => (await downloads()).map(isRight)).toEqual([true]);
    });
  }
}

// kdscope.html and saved pages, opened from disk with the network off.
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import {
  test as base,
  bundleOf,
  button,
  cli,
  clipboard,
  editor,
  example,
  expect,
  expectBytes,
  exportAs,
  fixture,
  hex,
  kernels,
  listing,
  open,
  SGPRS,
  saveAs,
  saved,
  showView,
  upload,
} from "../support";

const BUILT = join(import.meta.dirname, "../../kdscope.html");
const LIBRARY = fixture("binaries/host.so");

/** `fromDisk` opens a file in an offline tab, and fails the test if that asks for anything else. */
const test = base.extend<{ fromDisk: (file: Buffer) => Promise<Page> }>({
  fromDisk: async ({ context, errors }, use, info) => {
    await use(async (file) => {
      const path = info.outputPath(`page-${context.pages().length}.html`);
      await writeFile(path, file);
      const { href } = pathToFileURL(path);
      await context.setOffline(true);
      const page = await context.newPage();
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      page.on("request", (it) => it.url() === href || it.url().startsWith("blob:") || errors.push(it.url()));
      await page.goto(href);
      return page;
    });
  },
});

/** Edits the kernel in the library's compressed bundle. */
async function patchesALibrary(page: Page) {
  await open(page, LIBRARY, 3);
  await kernels(page).press("End");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("b");
  await editor(page, "private_segment_fixed_size").fill("16");
  const expected = cli("set", LIBRARY, "--nth", "3", "private_segment_fixed_size=16", "-o", "-");
  expect(await saved(page, () => saveAs(page, "The file with all edits"))).toEqual(expected);
}

test("kdscope.html opens a library, edits it and downloads it", async ({ fromDisk }) => {
  const page = await fromDisk(await readFile(BUILT));
  await patchesALibrary(page);
  await button(page, "Copy link").click();
  await expect(page.getByRole("status")).toContainText("can be pasted into any copy of kdscope");
  expect(await clipboard(page)).toMatch(/^file:\/\/\/kdscope\.html#v1\//);
  expect(cli("show", "--hex", await clipboard(page)).toString()).toBe(`${await hex(page)}\n`);
});

test("kdscope.html has the examples, and opens a large file", async ({ fromDisk }, info) => {
  const page = await fromDisk(await readFile(BUILT));
  await page.getByRole("button", { name: "A HIP library" }).click();
  await expect(kernels(page)).toHaveAttribute("data-count", "18");
  const bundle = bundleOf(await readFile(fixture("binaries/k.co")), 2 ** 25);
  await writeFile(info.outputPath("large.so"), Array(4).fill(bundle));
  await open(page, info.outputPath("large.so"), 4);
});

test("a saved page opens on its view, is the whole app, and can be saved again", async ({ page, fromDisk }) => {
  await open(page, example("xnack-bad.o"), 1);
  await editor(page, SGPRS).fill("0");
  await expect(page.locator("[data-idle=true]")).toBeVisible();
  const [bytes, findings] = [await hex(page), await page.locator(".findings").innerText()];
  const first = await fromDisk(await saved(page, () => exportAs(page, "Save as a page")));
  await expectBytes(first, bytes);
  await expect(first.locator(".findings")).toHaveText(findings, { useInnerText: true });
  await patchesALibrary(first);
  const second = await fromDisk(await saved(first, () => exportAs(first, "Save as a page")));
  await expectBytes(second, await hex(first));
  await open(second, example("library.so"), 18);
});

test("a kernel's name is nowhere in a saved page's markup", async ({ page, fromDisk }) => {
  // As long as the name that it replaces, vector_add.
  const name = "</script>!";
  const file = (await readFile(example("kaveri-v2.o"), "latin1")).replaceAll("vector_add", name);
  await open(page, upload("k.o", Buffer.from(file, "latin1")), 1);
  const html = await saved(page, () => exportAs(page, "Save as a page"));
  expect(html.includes(name)).toBe(false);
  await expect((await fromDisk(html)).getByRole("heading", { level: 1 })).toHaveText(name);
});

test("a saved page holds all of a kernel's code only if that is asked for", async ({ page, fromDisk }) => {
  await open(page, fixture("binaries/loops.co"), 2);
  await showView(page, "Code");
  await expect(page.getByTestId("live")).toBeVisible();
  const count = (await listing(page).getAttribute("data-count")) ?? "";
  const part = await saved(page, () => exportAs(page, "Save as a page"));
  const whole = await saved(page, () => exportAs(page, "Save as a page, with all of the kernel's code"));
  await expect(listing(await fromDisk(part))).toHaveAttribute("data-count", "41");
  const opened = await fromDisk(whole);
  await expect(listing(opened)).toHaveAttribute("data-count", count);
  await expect(opened.getByTestId("live")).toContainText("loops.cl:14");
});

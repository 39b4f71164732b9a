import { createHash, randomBytes } from "node:crypto";
import { copyFile, mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import type { Page } from "@playwright/test";
import {
  bundleOf,
  button,
  choose,
  cli,
  editor,
  expect,
  exportAs,
  fixture,
  kernels,
  open,
  rows,
  saveAs,
  saved,
  showView,
  test,
  upload,
  VGPRS,
} from "../support";

const LDS = "group_segment_fixed_size";
const WHOLE_FILE = "The file with all edits";
const binary = (name: string) => fixture(`binaries/${name}`);
const dialog = (page: Page) => page.getByRole("dialog", { name: /^Save / });
const set = (name: string, ...words: string[]) => cli("set", binary(name), "--nth", "1", ...words, "-o", "-");

/** A compressed bundle of version 3 around a zlib stream. */
function compressed(bundle: Buffer) {
  const stream = deflateSync(bundle);
  const sizes = new BigUint64Array([32 + stream.length, bundle.length].map(BigInt));
  const hash = createHash("md5").update(bundle).digest().subarray(0, 8);
  return Buffer.concat([Buffer.from("CCOB\x03\0\0\0"), Buffer.from(sizes.buffer), hash, stream]);
}

test("the dialog lists an edit, and keeps the metadata in step", async ({ page }) => {
  await open(page, binary("v5.hsaco"), 2);
  await editor(page, LDS).fill("4096");
  await exportAs(page, WHOLE_FILE);
  await expect(dialog(page).getByRole("row", { name: LDS })).toContainText(/256.*4096/);
  await expect(page.getByLabel("Keep the metadata in step")).toBeChecked();
  await expect(dialog(page)).not.toContainText("metadata-mismatch");
  const file = await saved(page, () => button(page, "Save").click());
  expect(file).toEqual(set("v5.hsaco", `${LDS}=4096`));
  await expect(dialog(page)).toHaveCount(0);
  await expect(page.getByText("Export ▾")).toBeFocused();
});

test("the descriptor alone is saved on request, with its finding", async ({ page }) => {
  await open(page, binary("k.co"), 1);
  await editor(page, LDS).fill("1024");
  await exportAs(page, WHOLE_FILE);
  await page.getByLabel("Keep the metadata in step").uncheck();
  await expect(dialog(page)).toContainText("new error metadata-mismatch");
  const file = await saved(page, () => button(page, "Save").click());
  expect(file).toEqual(set("k.co", `${LDS}=1024`, "--descriptor-only"));
});

test("an LDS size of 0 becomes 4096, and the copy opens with no error", async ({ page }) => {
  await open(page, binary("k.co"), 1);
  await editor(page, LDS).fill("4096");
  await open(page, upload("copy.co", await saved(page, () => saveAs(page, WHOLE_FILE))), 1);
  await page.getByRole("tab", { name: "Metadata" }).click();
  await expect(page.getByRole("row", { name: "LDS bytes" })).toContainText(/4096.*4096/);
  await expect(page.getByText("metadata-mismatch")).toHaveCount(0);
});

test("a kernel with no room is refused in the review, and the other is saved", async ({ page }) => {
  // Fills the gaps before the code and behind the note.
  const full = (file: Buffer) => file.fill(0xff, 0x40, 0x100).fill(0xff, 0xf6c, 0xf70);
  await open(page, upload("full.o", full(await readFile(binary("v5.o")))), 2);
  await editor(page, LDS).fill("4096");
  await kernels(page).press("End");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("local");
  await editor(page, LDS).fill("65536");
  await exportAs(page, WHOLE_FILE);
  await expect(dialog(page).getByRole("alert")).toContainText("no room to store the LDS size of 65536");
  await expect(dialog(page)).toContainText("1 kernel left out");
  expect(await saved(page, () => button(page, "Save").click())).toEqual(full(set("v5.o", `${LDS}=4096`)));
});

test("the processor menu says that it does not retarget the file", async ({ page }) => {
  await open(page, binary("k.co"), 1);
  await expect(page.getByText("retarget the file")).toHaveCount(0);
  await editor(page, "Processor").selectOption("gfx1100");
  await expect(page.getByText("do not retarget the file, which stays built for gfx90a")).toBeVisible();
  await editor(page, VGPRS).fill("3");
  await exportAs(page, WHOLE_FILE);
  await expect(dialog(page)).toContainText("this is read for gfx90a");
  await page.keyboard.press("Escape");
  await expect(dialog(page)).toHaveCount(0);
});

test("downloads are named after their kernel and target", async ({ page }) => {
  await open(page, binary("plain.hipfb"), 2);
  const names: string[] = [];
  page.on("download", (download) => names.push(download.suggestedFilename()));
  await saved(page, () => exportAs(page, "The raw descriptor"));
  await kernels(page).press("End");
  await saved(page, () => exportAs(page, "This code object with its edits"));
  expect(names).toEqual(["k-gfx1100.bin", "plain.hipfb-k-gfx90a.hsaco"]);
});

test("a compressed bundle is repacked offline, by a compressor that nothing else loads", async ({ page, site }) => {
  const started: string[] = [];
  page.on("worker", (worker) => started.push(worker.url()));
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  site.close();
  await page.reload();
  await open(page, binary("ccob3.hipfb"), 2);
  await editor(page, LDS).fill("64");
  await saved(page, () => saveAs(page, "This code object with its edits"));
  expect(started.join()).not.toContain("packer");
  expect(await saved(page, () => saveAs(page, WHOLE_FILE))).toEqual(set("ccob3.hipfb", `${LDS}=64`));
  expect(started.join()).toContain("packer");
});

test("repacking shows its progress, and Cancel ends it with nothing saved", async ({ page }) => {
  // The compressor's messages stop arriving once it has said that it is at work.
  await page.evaluate(() => {
    const listen = Worker.prototype.addEventListener;
    Worker.prototype.addEventListener = function (name: string, handle: EventListener) {
      const isHeld = () => document.querySelector("dialog.save")?.textContent?.includes("Compressing");
      listen.call(this, name, (event: Event) => isHeld() || handle(event));
    };
  });
  let downloads = 0;
  page.on("download", () => downloads++);
  await open(page, binary("ccob3.hipfb"), 2);
  await editor(page, LDS).fill("64");
  const starting = page.waitForEvent("worker", (worker) => worker.url().includes("packer"));
  await saveAs(page, WHOLE_FILE);
  await expect(page.getByRole("progressbar", { name: "Compressing the bundle…" })).toBeVisible();
  await Promise.all([(await starting).waitForEvent("close"), button(page, "Cancel").click()]);
  await expect(page.locator("[data-idle=true]")).toBeVisible();
  await expect(editor(page, LDS)).toHaveValue("64");
  expect(downloads).toBe(0);
});

test("a kernel of a large compressed bundle opens without the bundle being read again", async ({ page }) => {
  const bundle = bundleOf(await readFile(binary("v5.hsaco")), 5 * 2 ** 20);
  randomBytes(2 ** 20).copy(bundle, 4096);
  await open(page, upload("large.hipfb", compressed(bundle)), 2);
  await expect(page.locator("[data-idle=true] [data-checking=false]")).toBeVisible();
  // From here on, workers get the file with a hole in its compressed data.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (request: [Uint8Array, [Blob, unknown]]) {
      const [file] = request[1];
      request[1][0] = new Blob([file.slice(0, 500_000), new Uint8Array(1000), file.slice(501_000)]);
      post.call(this, request);
    };
  });
  await kernels(page).press("End");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("local");
  await page.getByRole("tab", { name: "Metadata" }).click();
  await expect(page.getByRole("tabpanel")).toContainText("Kernarg bytes");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

for (const member of ["host.so", "ccob3.hipfb"]) {
  test(`an edit in a wheel is saved in its member ${member}`, async ({ page }) => {
    await choose(page, binary("wheel.whl"));
    await editor(page, "Filter kernels").fill(`file=${member}`);
    await rows(page).first().click();
    await editor(page, LDS).fill("64");
    await exportAs(page, `pkg/lib/${member} with all edits, out of its archive`);
    await expect(dialog(page)).toContainText("wheel.whl itself cannot be saved");
    await expect(dialog(page).getByRole("heading", { level: 2 })).toHaveText(`Save patched-${member}`);
    expect(await saved(page, () => button(page, "Save").click())).toEqual(set(member, `${LDS}=64`));
  });
}

test("each edited file of a folder is offered, from the Library view too", async ({ page }) => {
  const folder = test.info().outputPath("build");
  await mkdir(folder, { recursive: true });
  const names = ["k.co", "v5.hsaco"];
  for (const name of names) await copyFile(binary(name), join(folder, name));
  await editor(page, "Open folder").setInputFiles(folder);
  for (const name of names) {
    await rows(page)
      .filter({ has: page.getByTitle(`build/${name}`) })
      .first()
      .click();
    await editor(page, LDS).fill("1024");
    await showView(page, "Library");
  }
  await page.getByText("Save edits ▾").click();
  await expect(button(page, "build/v5.hsaco with its edits")).toBeVisible();
  await button(page, "build/k.co with its edits").click();
  await expect(dialog(page).getByRole("group", { name: "Other edited files" })).toContainText("build/v5.hsaco");
  for (const name of names) {
    await expect(dialog(page)).toContainText(`Save patched-${name}`);
    expect(await saved(page, () => button(page, "Save").click())).toEqual(set(name, `${LDS}=1024`));
  }
  await expect(dialog(page)).toHaveCount(0);
});

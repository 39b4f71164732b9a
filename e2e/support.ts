import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { type Site, serve } from "./server";

export { expect };

/** Opens the start screen, and fails a test whose page throws or asks another origin for anything. */
export const test = base.extend<{ site: Site; errors: string[] }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = await serve();
    await use(site);
    site.close();
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above.
  errors: async ({}, use) => {
    const errors: string[] = [];
    await use(errors);
    expect(errors).toEqual([]);
  },
  page: async ({ page, site, errors }, use) => {
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && errors.push(message.text()));
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(site.url).origin) errors.push(`asked for ${request.url()}`);
    });
    await page.goto(site.url);
    await use(page);
  },
});

export const SGPRS = "compute_pgm_rsrc1.granulated_wavefront_sgpr_count";
export const VGPRS = "compute_pgm_rsrc1.granulated_workitem_vgpr_count";

/** A descriptor that is zero up to its last row. */
export const endingIn = (row: string) => "00".repeat(48) + row.replaceAll(" ", "");
/** What llvm-mc writes for a gfx90a kernel with five SGPRs and xnack any. */
export const EDGE = endingIn("4000af00 88000000 01000000 00000000");

export const example = (name: string) => join(import.meta.dirname, "../static/examples", name);
export const fixture = (name: string) => join(import.meta.dirname, "../core/tests/fixtures", name);
export const released = (name: string) => join(process.env.KDSCOPE_CORPUS ?? "", name);

export const bytes = (page: Page) => page.getByTestId("bytes");
export const kernels = (page: Page) => page.getByTestId("kernels");
export const editor = (page: Page, id: string) => page.getByLabel(id, { exact: true });
export const row = (page: Page, id: string) => page.locator(`[data-field="${id}"]`);
export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
export const pasteBox = (page: Page) => page.getByRole("textbox", { name: "Paste" });
export const hex = async (page: Page) => (await bytes(page).getAttribute("data-hex")) ?? "";
export const expectBytes = (page: Page, value: string | RegExp) =>
  expect(bytes(page)).toHaveAttribute("data-hex", value);
export const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());

export async function paste(page: Page, text: string) {
  await expect(button(page, "Paste…")).toBeVisible();
  if (!(await pasteBox(page).isVisible())) await button(page, "Paste…").click();
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await pasteBox(page).press("ControlOrMeta+a");
  await pasteBox(page).press("ControlOrMeta+v");
  // The worker reads the text; the box then closes, or says why it could not.
  await expect(page.locator(".paste:not(:has([role=alert]))")).toHaveCount(0);
}

export const choose = (page: Page, files: Parameters<Page["setInputFiles"]>[1]) =>
  page.getByLabel("Open file").setInputFiles(files);

export const upload = (name: string, buffer: Buffer) => ({ name, mimeType: "application/octet-stream", buffer });

/** An offload bundle of `size` bytes that ends in this gfx90a code object. */
export function bundleOf(object: Buffer, size: number) {
  const id = Buffer.from("hipv4-amdgcn-amd-amdhsa--gfx90a");
  const bundle = Buffer.alloc(size);
  const offset = size - object.length;
  const numbers = new BigUint64Array([1, offset, object.length, id.length].map(BigInt));
  Buffer.concat([Buffer.from("__CLANG_OFFLOAD_BUNDLE__"), Buffer.from(numbers.buffer), id]).copy(bundle);
  object.copy(bundle, offset);
  return bundle;
}

/** Opens files, and stays in the view that they open in. */
export async function list(page: Page, files: Parameters<typeof choose>[1], count: number) {
  await choose(page, files);
  await expect(kernels(page)).toHaveAttribute("data-count", `${count}`, { timeout: 60_000 });
  await expect(kernels(page)).toHaveAttribute("aria-busy", "false", { timeout: 60_000 });
}

/** Opens files, and goes on to the first descriptor. */
export async function open(page: Page, files: Parameters<typeof choose>[1], count: number) {
  await list(page, files, count);
  await showView(page, "Descriptor");
  // A phone leaves the list of kernels out.
  await expect(page.getByRole("listbox", { name: "Kernels", includeHidden: true })).toBeAttached();
}

export const showView = (page: Page, name: "Library" | "Descriptor" | "Code" | "Changes") =>
  page.getByRole("navigation", { name: "Views" }).getByRole("button", { name }).click();

export const listing = (page: Page) => page.getByTestId("code");
export const chosenLine = (page: Page) => listing(page).locator("[aria-current]");

export const LAPTOP_AND_WIDE = [
  { width: 1440, height: 900 },
  { width: 2560, height: 1440 },
];

export async function drop(page: Page, files: ReturnType<typeof upload>[]) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const data = new DataTransfer();
      for (const { name, bytes } of files) data.items.add(new File([new Uint8Array(bytes)], name));
      return data;
    },
    files.map(({ name, buffer }) => ({ name, bytes: [...buffer] })),
  );
  await page.getByRole("heading", { level: 1 }).dispatchEvent("drop", { dataTransfer });
}

/** The rows that a table has drawn, below its headings. */
export const rows = (page: Page) => page.locator(".row-window > [role=row]");
/** The button of a count above a table. */
export const count = (page: Page, label: string) => page.locator(".count", { hasText: label });

/** The cells under a heading, in the rows that are drawn. */
export async function cells(page: Page, heading: string) {
  const headings = await page.getByRole("columnheader").allTextContents();
  const place = headings.findIndex((text) => text.replace(/[↑↓]/, "") === heading);
  return rows(page)
    .locator(`> :nth-child(${place + 1})`)
    .allTextContents();
}

export async function exportAs(page: Page, name: string | RegExp) {
  await page.getByText("Export", { exact: false }).first().click();
  await button(page, name).click();
}

/** Saves a patched file or code object, past the review of its edits. */
export async function saveAs(page: Page, name: string) {
  await exportAs(page, name);
  await button(page, "Save").click();
}

/** What the CLI prints, which `make test` and `make conformance` have built. */
export const cli = (...words: string[]) =>
  execFileSync(join(import.meta.dirname, "../target/debug/kdscope"), words, { maxBuffer: 2 ** 30, stdio: "pipe" });

export async function saved(page: Page, action: () => Promise<void>) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return readFile(await download.path());
}

/** A file in which one kernel's scratch size has gone from 0 to 16, in its descriptor and in the metadata before that. */
export function withScratch(file: Buffer, descriptor: Buffer) {
  const [edited, at, key] = [Buffer.from(file), file.indexOf(descriptor), ".private_segment_fixed_size"];
  edited[at + 4] = 16;
  edited[file.lastIndexOf(key, at) + key.length] = 16;
  return edited;
}

/** Follows a link or presses a button of the Learn menu. */
export async function learn(page: Page, name: string) {
  await page.getByText("Learn ▾").click();
  await page.locator(".learn").getByText(name, { exact: true }).click();
}

import { copyFile, mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import {
  bundleOf,
  button,
  cells,
  clipboard,
  count,
  editor,
  example,
  expect,
  exportAs,
  fixture,
  kernels,
  list,
  rows,
  saved,
  showView,
  test,
  upload,
} from "../support";

async function openLibrary(page: Page) {
  await list(page, example("library.so"), 18);
  await expect(kernels(page)).toHaveAttribute("data-checking", "false");
}

const heading = (page: Page, name: string) => page.getByRole("columnheader", { name, exact: true });

test("the table filters, sorts, groups and takes other columns", async ({ page }) => {
  await openLibrary(page);
  await editor(page, "Filter kernels").fill("library.so lds>0 ocupancy<2");
  await expect(page.getByText("did you mean occupancy?")).toBeVisible();
  expect(await cells(page, "LDS")).not.toContain("0");

  await editor(page, "Filter kernels").fill("");
  await heading(page, "LDS").click();
  await expect(heading(page, "LDS")).toHaveAttribute("aria-sort", "descending");
  await expect(rows(page).first()).toContainText("linalg::transpose<double, 64>");

  await page.getByLabel("Group by template").check();
  await expect(rows(page).first()).toHaveAttribute("aria-expanded", "false");
  await kernels(page).press("ArrowRight");
  await expect(rows(page).nth(1)).toHaveAttribute("aria-level", "2");

  await page.getByText("Columns ▾").click();
  await page.getByLabel("wave_size").check();
  await page.getByLabel("code_bytes").uncheck();
  await expect(heading(page, "Wave")).toBeVisible();
  await expect(heading(page, "Code")).toHaveCount(0);
});

test("each count and bar finds as many rows as it says", async ({ page }) => {
  await openLibrary(page);
  for (const part of await page.locator(".count, .bar:enabled").all()) {
    const text = (await part.getAttribute("aria-label"))?.split(": ")[1] ?? (await part.locator("strong").innerText());
    await part.click();
    await expect(part).toHaveAttribute("aria-pressed", "true");
    await expect(rows(page)).toHaveCount(Number.parseInt(text, 10));
  }
});

test("a row opens its descriptor, and Back returns to the same place, with the edit", async ({ page }) => {
  const bundle = bundleOf(await readFile(fixture("binaries/k.co")), 2 ** 13);
  await list(page, upload("long.hipfb", Buffer.concat(Array(200).fill(bundle))), 200);
  await expect(kernels(page)).toBeFocused();
  for (const key of ["End", "PageUp", "ArrowUp"]) await page.keyboard.press(key);
  await expect(page.locator("#cursor-row")).toHaveAttribute("aria-rowindex", "190");
  const place = await page.locator("#cursor-row").boundingBox();
  await page.keyboard.press("Enter");
  await editor(page, "group_segment_fixed_size").fill("70000");
  await page.goBack();
  await expect(page.locator("#cursor-row")).toContainText(/edited.*70,000 B/);
  expect(await page.locator("#cursor-row").boundingBox()).toEqual(place);

  await expect(count(page, "Errors and warnings")).toContainText("1 kernel with errors");
  await count(page, "Edited").click();
  await rows(page).click();
  await button(page, "Undo").click();
  await showView(page, "Library");
  await expect(page.getByText("No kernel matches")).toBeVisible();
});

test("the rows that match are exported", async ({ page }) => {
  await openLibrary(page);
  await editor(page, "Filter kernels").fill("axpy<float");
  const csv = (await saved(page, () => exportAs(page, "Download as CSV"))).toString().trim().split("\n");
  expect(csv).toHaveLength(4);
  expect(csv[0]).toMatch(/^demangled,target,.*vgpr_spills/);
  await exportAs(page, "Copy as Markdown");
  await expect.poll(() => clipboard(page)).toMatch(/^\| Kernel \| Target .*\n.*\n(\| `.*axpy<float.*\n){3}$/);
});

async function makeFolder() {
  const folder = test.info().outputPath("build");
  await mkdir(join(folder, "lib"), { recursive: true });
  await copyFile(example("library.so"), join(folder, "lib/library.so"));
  await copyFile(example("xnack-bad.o"), join(folder, "bad.o"));
  await copyFile(fixture("binaries/empty.o"), join(folder, "host.o"));
  await writeFile(join(folder, "cut.o"), (await readFile(fixture("binaries/v4.o"))).subarray(0, 900));
  await writeFile(join(folder, "stray.bin"), Buffer.alloc(64));
  // More than a browser lists in one go.
  for (let number = 0; number < 120; number++) await writeFile(join(folder, `${number}.log`), "rsrc1=0x00af0040");
  return folder;
}

const WAYS: Record<string, (page: Page, folder: string) => Promise<void>> = {
  picked: (page, folder) => editor(page, "Open folder").setInputFiles(folder),
  dropped: async (page, folder) => {
    await expect(button(page, "Paste…")).toBeVisible();
    const session = await page.context().newCDPSession(page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const) {
      await session.send("Input.dispatchDragEvent", { type, x: 700, y: 150, data });
    }
  },
};

test("an empty folder that is dropped gets a message", async ({ page }) => {
  const folder = test.info().outputPath("empty");
  await mkdir(folder, { recursive: true });
  await WAYS.dropped(page, folder);
  await expect(page.getByRole("alert")).toContainText("the folder holds no files");
});

for (const [way, open] of Object.entries(WAYS)) {
  test(`a folder that is ${way} counts files with no GPU code and names damaged ones`, async ({ page }) => {
    await open(page, await makeFolder());
    await expect(kernels(page)).toHaveAttribute("data-checking", "false");
    await expect(page.locator(".facts")).toContainText(/19 kernels.*2 files with kernels · 122 of 125 files hold no/);
    await expect(page.locator(".notices li")).toHaveText([/^build\/cut\.o: /]);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await editor(page, "Filter kernels").fill("errors>0");
    await expect.poll(() => cells(page, "File")).toEqual(["build/bad.o"]);
  });
}

test("a wheel's kernels are listed under their members' names, and open", async ({ page }) => {
  await editor(page, "Open file").setInputFiles(fixture("binaries/wheel.whl"));
  await expect(kernels(page)).toHaveAttribute("data-checking", "false");
  for (const file of await cells(page, "File")) expect(file).toMatch(/^wheel\.whl\/./);
  await rows(page).last().click();
  await page.getByRole("tab", { name: "Metadata" }).click();
  await expect(page.getByRole("tabpanel")).toContainText("global_buffer");
});

test("a target that is only assumed is said to be", async ({ page }) => {
  const block = (name: string) =>
    `.amdhsa_kernel ${name}\n.amdhsa_next_free_vgpr 8\n.amdhsa_next_free_sgpr 8\n.end_amdhsa_kernel\n`;
  await list(page, upload("two.s", Buffer.from(block("a") + block("b"))), 2);
  await expect(page.getByText("two.s names no processor")).toBeVisible();
});

test("at 390 px only the table scrolls sideways", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 844 });
  await openLibrary(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

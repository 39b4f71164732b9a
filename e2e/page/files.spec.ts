import { mkdtemp, open as openFile, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  button,
  choose,
  drop,
  EDGE,
  editor,
  example,
  expect,
  expectBytes,
  exportAs,
  fixture,
  hex,
  kernels,
  open,
  paste,
  saveAs,
  saved,
  test,
  upload,
  withScratch,
} from "../support";

const binary = (name: string) => fixture(`binaries/${name}`);

test("the list demangles, filters, sorts and steps between targets", async ({ page }) => {
  await open(page, example("library.so"), 18);
  const rows = kernels(page).getByRole("option");
  await expect(kernels(page)).toHaveAttribute("data-checking", "false");
  await editor(page, "Filter kernels").fill("AXPY<float");
  await expect(rows).toHaveCount(3);
  await editor(page, "Show target").selectOption("gfx942");
  await expect(rows).toHaveCount(1);
  await editor(page, "Filter kernels").fill("");
  await button(page, "LDS").click();
  await rows.first().click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("linalg::transpose<double, 64>");
  await page.keyboard.press("]");
  await expect(editor(page, "Processor")).not.toHaveValue("gfx942");
  await expect(page.getByRole("heading", { level: 1 })).toContainText("linalg::transpose<double, 64>");
});

test("several files can be dropped at once", async ({ page }) => {
  const files = ["pe.dll", "zstd.kpack"].map(async (name) => upload(name, await readFile(binary(name))));
  await drop(page, await Promise.all(files));
  await expect(kernels(page)).toHaveAttribute("data-count", "4");
  await expect(kernels(page)).toContainText("zstd.kpack");
});

test("bad input names its cause and leaves the screen as it was", async ({ page }) => {
  await paste(page, EDGE);
  const whole = await readFile(binary("v4.o"));
  const cases = [
    [binary("empty.o"), /no .*GPU code/i],
    [binary("rdc.o"), /bitcode/],
    [binary("thin.a"), /thin archive/],
    [upload("cut.o", whole.subarray(0, 900)), /cut off|truncated/],
    [upload("nothing.o", Buffer.alloc(0)), /empty/],
  ] as const;
  for (const [file, cause] of cases) {
    await choose(page, file);
    await expect(page.getByRole("alert")).toContainText(cause);
    await expectBytes(page, EDGE);
  }
  await paste(page, EDGE.slice(2));
  await expect(page.getByRole("alert").last()).toContainText("63 bytes");
  await expectBytes(page, EDGE);
});

test("a file for an unknown processor asks which one to read it as", async ({ page }) => {
  const file = await readFile(example("xnack-bad.o"));
  file[48] = 0x7e;
  await open(page, upload("future.o", file), 1);
  await expect(page.getByText("mach 0x7e")).toBeVisible();
  await expect(page.locator(".word")).toHaveCount(0);
  await editor(page, "Processor").selectOption("gfx90a");
  await expect(page.locator(".word").first()).toBeVisible();
});

test("the download differs from the file in the edited byte and its metadata alone", async ({ page }) => {
  await open(page, binary("plain.hipfb"), 2);
  const before = Buffer.from(await hex(page), "hex");
  await editor(page, "private_segment_fixed_size").fill("16");
  const expected = withScratch(await readFile(binary("plain.hipfb")), before);
  expect(await saved(page, () => saveAs(page, "The file with all edits"))).toEqual(expected);
  const raw = await saved(page, () => exportAs(page, "The raw descriptor"));
  expect(raw.toString("hex")).toBe(await hex(page));
  // Saved edits need no warning: a dialog here would be dismissed, and the file not opened.
  await open(page, example("kaveri-v2.o"), 1);
});

test("a compressed bundle gives its patched code object", async ({ page }) => {
  await open(page, binary("ccob3.hipfb"), 2);
  await editor(page, "private_segment_fixed_size").fill("16");
  const edited = await hex(page);
  const object = await saved(page, () => saveAs(page, "This code object with its edits"));
  expect(object.subarray(0, 4).toString()).toBe("\x7fELF");
  expect(object.includes(Buffer.from(edited, "hex"))).toBe(true);
});

test("unsaved edits are dropped only after a warning", async ({ page }) => {
  await open(page, example("xnack-bad.o"), 1);
  await editor(page, "kernel_code_entry_byte_offset").fill("256");
  await expect(page.getByText(/no effect/).first()).toBeVisible();
  const edited = await hex(page);
  const [dialog] = await Promise.all([
    page.waitForEvent("dialog").then(async (dialog) => {
      await dialog.dismiss();
      return dialog;
    }),
    choose(page, example("kaveri-v2.o")),
  ]);
  expect(dialog.message()).toContain("edits");
  await expectBytes(page, edited);
});

test.describe("on disk", () => {
  let folder: string;
  test.beforeEach(async () => {
    folder = await mkdtemp(join(tmpdir(), "kdscope-"));
  });
  test.afterEach(() => rm(folder, { recursive: true }));

  test("a code object beyond 4 GiB is found", async ({ page }) => {
    const object = await readFile(binary("k.co"));
    const id = "hipv4-amdgcn-amd-amdhsa--gfx90a";
    const offset = 5 * 2 ** 30;
    const numbers = new BigUint64Array([1, offset, object.length, id.length].map(BigInt));
    const file = await openFile(join(folder, "sparse.hipfb"), "w");
    await file.write(
      Buffer.concat([Buffer.from("__CLANG_OFFLOAD_BUNDLE__"), Buffer.from(numbers.buffer), Buffer.from(id)]),
    );
    await file.write(object, 0, object.length, offset);
    await file.close();
    await open(page, join(folder, "sparse.hipfb"), 1);
    expect(object.includes(Buffer.from(await hex(page), "hex"))).toBe(true);
  });

  test("a file that changes while it is open gets a message", async ({ page }) => {
    const path = join(folder, "build.hipfb");
    await writeFile(path, await readFile(binary("plain.hipfb")));
    await open(page, path, 2);
    await expect(kernels(page)).toHaveAttribute("data-checking", "false");
    await editor(page, "kernarg_size").fill("4");
    await writeFile(path, await readFile(binary("spirv.hipfb")));
    await saveAs(page, "The file with all edits");
    await expect(page.getByRole("alert")).toContainText("changed");
  });
});

test.describe("with a broken worker", () => {
  test.use({ serviceWorkers: "block" });

  test("one that dies gives a message", async ({ page, context, errors }) => {
    await context.route("**/worker_loader.js", (route) =>
      route.fulfill({ contentType: "text/javascript", body: "throw new Error('gone')" }),
    );
    await page.reload();
    await choose(page, example("library.so"));
    await expect(page.getByRole("alert")).toContainText("library.so");
    await page.close();
    errors.length = 0;
  });

  test("one that never answers can be cancelled", async ({ page, context }) => {
    await context.route("**/worker_loader.js", (route) => route.fulfill({ contentType: "text/javascript", body: "" }));
    await page.reload();
    await choose(page, example("library.so"));
    await button(page, "Cancel").click();
    await expect(page.getByText("Reading library.so")).toBeHidden();
  });
});

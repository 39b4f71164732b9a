import { readFile } from "node:fs/promises";
import {
  button,
  bytes,
  cells,
  choose,
  cli,
  count,
  editor,
  example,
  expect,
  exportAs,
  list,
  rows,
  saved,
  showView,
  test,
  upload,
} from "../support";

test("two files are picked, judged, opened side by side, swapped and exported", async ({ page }) => {
  await showView(page, "Changes");
  await editor(page, "After: file").setInputFiles(example("xnack-bad.o"));
  await editor(page, "Before: file").setInputFiles(example("xnack-good.o"));
  await expect(rows(page)).toHaveText([/worse.*new errors/]);
  await count(page, "Better").click();
  await expect(rows(page)).toHaveCount(0);
  await count(page, "Worse").click();

  await rows(page).click();
  await expect(bytes(page)).toBeVisible();
  await expect(page.locator(".compare")).toContainText(/1 field differs.*xnack-good\.o.*xnack-bad\.o/s);
  await expect(page.locator(".pair-bar")).toContainText("worse: new errors");
  await page.goBack();
  await expect(editor(page, "Filter kernels")).toHaveValue("verdict=worse");
  await expect(button(page, "Stop comparing")).toHaveCount(0);

  await button(page, "Swap").click();
  await expect(editor(page, "Filter kernels")).toHaveValue("verdict=worse");
  await count(page, "Better").click();
  await expect(rows(page)).toHaveText([/better.*no errors left/]);
  const csv = (await saved(page, () => exportAs(page, "Download as CSV"))).toString();
  expect(csv).toMatch(/^verdict,demangled,.*errors_before,errors_after,occupancy_is_upper_bound_before,.*,why\n/);
  expect(csv).toMatch(/\nbetter,.*,1,0,false,false,no errors left\n$/);
});

test("the totals are those of the chosen target", async ({ page }) => {
  await list(page, example("library.so"), 18);
  await showView(page, "Changes");
  const edit = ["--kernel", "reduce_sum", "--all", "private_segment_fixed_size=4096", "-o", "-"];
  await choose(page, upload("edited.so", cli("set", example("library.so"), ...edit)));
  await expect(page.getByText("18 kernels compared: 3 worse")).toBeVisible();
  await editor(page, "Show target").selectOption({ index: 1 });
  await expect(page.getByText("6 kernels compared: 1 worse, 0 better, 5 the same.")).toBeVisible();
});

test("one target of a file is matched with another", async ({ page }) => {
  await list(page, example("library.so"), 18);
  await showView(page, "Changes");
  await editor(page, "After: choose").selectOption({ label: "library.so" });
  await expect(page.getByText("18 kernels compared: 0 worse, 0 better, 18 the same.")).toBeVisible();
  await editor(page, "Before: target").selectOption({ index: 1 });
  await editor(page, "After: target").selectOption("gfx942");
  await expect(page.getByText("6 kernels compared")).toBeVisible();
  await expect(page.getByText("Compared across targets")).toBeVisible();
  expect((await cells(page, "Target"))[0]).toMatch(/→ gfx942$/);
});

test("a refused or truncated file is named with its cause, and the filter and the sides stay", async ({ page }) => {
  await showView(page, "Changes");
  await choose(page, [example("xnack-good.o"), example("xnack-bad.o")]);
  await editor(page, "Filter kernels").fill("verdict=worse");
  const whole = await readFile(example("library.so"));
  const refused = { "cut.so": [whole.subarray(0, 3000), "truncated"], "none.so": [Buffer.alloc(0), "empty"] } as const;
  for (const [name, [bytes, cause]] of Object.entries(refused)) {
    await editor(page, "After: file").setInputFiles(upload(name, bytes));
    await expect(page.getByRole("alert")).toContainText(new RegExp(`${name}: .*${cause}`));
    await expect(rows(page)).toHaveText([/worse.*new errors/]);
    await expect(editor(page, "Filter kernels")).toHaveValue("verdict=worse");
  }
});

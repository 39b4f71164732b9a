// The questions that a kernel engineer comes with. The figures are llvm-readelf's, as conformance/tests/columns.rs shows.
import { existsSync } from "node:fs";
import {
  button,
  cells,
  choose,
  count,
  editor,
  expect,
  kernels,
  LAPTOP_AND_WIDE,
  listing,
  released,
  rows,
  showView,
  test,
} from "../support";

test("which of librocsparse's kernels spill takes one click", async ({ page }) => {
  test.skip(!existsSync(released("librocsparse.so")), "only `make bench` fetches this 1.3 GB file");
  await choose(page, released("librocsparse.so"));
  await count(page, "Spill VGPRs").click();
  await expect(count(page, "Spill VGPRs").locator("strong")).toHaveText("6", { timeout: 150_000 });
  await expect(page.locator(".tally")).toHaveText("6 of 88,137");
  expect(await cells(page, "VGPR spills")).not.toContain("0");
});

for (const viewport of LAPTOP_AND_WIDE) {
  test(`where librocsparse's worst spiller spills, and what is live there, at ${viewport.width} px`, async ({
    page,
  }) => {
    test.skip(!existsSync(released("librocsparse.so")), "only `make bench` fetches this 1.3 GB file");
    await page.setViewportSize(viewport);
    await choose(page, released("librocsparse.so"));
    await count(page, "Spill VGPRs").click();
    await expect(page.locator(".tally")).toHaveText("6 of 88,137", { timeout: 150_000 });
    await rows(page).first().click();
    await showView(page, "Code");
    await expect(page.getByTestId("why")).toContainText(
      /cap them at 64, and the loop at line 157 needs more, so it has .*8 reloads/,
    );
    await expect(page.getByTestId("live").getByRole("row").first()).toBeInViewport();
  });

  test(`why a kernel gained scratch takes four clicks at ${viewport.width} px`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await choose(page, [released("bnb-rocm64.so"), released("bnb-rocm714.so")]);
    await button(page, "Compare the two").click();
    await expect(page.getByRole("group", { name: "Causes" })).toContainText("from LDS to scratch", {
      timeout: 120_000,
    });
    await editor(page, "Filter kernels").fill('"kOptimizerStatic8bit1StateBlockwise<float, 5, 256, 1>" worse=scratch');
    await rows(page).first().click();
    await button(page, "Compare the code").click();
    await expect(page.getByTestId("cause")).toContainText(
      "Scratch is new and nothing spills, while LDS fell by 12 B a work-item",
    );
    await expect(listing(page).locator(".added").first()).toBeInViewport();
  });

  test(`what a new compiler made worse takes two clicks at ${viewport.width} px`, async ({ page }) => {
    await page.setViewportSize(viewport);
    await choose(page, [released("bnb-rocm64.so"), released("bnb-rocm714.so")]);
    await button(page, "Compare the two").click();
    const scratch = page.getByText("Scratch grows in 242 kernels, 234 of them from zero, and shrinks in none.");
    await expect(scratch).toBeInViewport({ timeout: 120_000 });
    const occupancy = page.getByText(/^Occupancy falls in/);
    await expect(occupancy).toBeInViewport();
    const [losses, gains] = ((await occupancy.innerText()).match(/\d+/g) ?? []).map(Number);
    expect(losses).toBeGreaterThan(0);
    expect(gains).toBeGreaterThan(losses);
    await expect(page.getByText("Only the newer build has")).toHaveCount(1);

    await button(page, "Scratch worse in 242").click();
    await page.getByTestId("changes").press("End");
    await expect(rows(page).last()).toHaveAttribute("aria-rowindex", "243");
    await expect(rows(page).last()).toBeInViewport();
  });
}

test("aiter's folder opens, and its files with no GPU code are counted", async ({ page }) => {
  test.setTimeout(900_000);
  await editor(page, "Open folder").setInputFiles(released("aiter"), { timeout: 300_000 });
  await expect(kernels(page)).toHaveAttribute("data-checking", "false", { timeout: 600_000 });
  await expect(page.locator(".facts")).toContainText("2,613 files with kernels");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

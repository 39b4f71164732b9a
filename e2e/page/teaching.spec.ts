import { button, bytes, EDGE, editor, example, expect, learn, open, paste, row, SGPRS, saved, test } from "../support";

test("the reference finds a field by another name and opens it live", async ({ page }) => {
  await learn(page, "Reference");
  await editor(page, "Search the reference").fill("SGPRBlocks");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/#reference\/field\/compute_pgm_rsrc1.granulated_wavefront_sgpr_count$/);
  await page.reload();
  await page.getByRole("article").getByRole("button").first().click();
  await expect(row(page, SGPRS)).toHaveClass(/selected/);
});

test("every lesson can be played to its end", async ({ page, site }) => {
  await page.goto(`${site.url}#lessons`);
  const lessons = page.locator("a.choice");
  await expect(lessons).toHaveCount(10);
  await lessons.first().click();
  for (let finished = 0; finished < 10; ) {
    await expect(bytes(page)).toBeVisible();
    const lesson = page.locator(".lesson");
    if (await button(page, "Do it for me").isVisible()) {
      await button(page, "Do it for me").click();
      await expect(lesson).toContainText("✓");
    }
    const onward = lesson.locator(".primary");
    if ((await onward.textContent()) !== "Next step") finished++;
    await onward.click();
  }
  await expect(lessons).toHaveCount(10);
});

test("a bit diagram is saved as SVG", async ({ page }) => {
  await paste(page, EDGE);
  const svg = (await saved(page, () => button(page, "SVG").first().click())).toString();
  expect(svg).toContain("<svg");
  expect(svg).toContain("compute_pgm_rsrc1");
});

test("the reference finds terms, and fields by their names in LLVM's header", async ({ page }) => {
  await learn(page, "Reference");
  for (const [search, address] of [
    ["wave32", "term/wave32"],
    ["occupancy", "term/occupancy"],
    ["COMPUTE_PGM_RSRC3_GFX90A_ACCUM_OFFSET", "field/compute_pgm_rsrc3.accum_offset"],
  ]) {
    await editor(page, "Search the reference").fill(search);
    await page.keyboard.press("Enter");
    await expect(page).toHaveURL(new RegExp(`#reference/${address}$`));
  }
});

test("a lesson, a finding and a tile each lead to the glossary, once for a term", async ({ page, site }) => {
  await open(page, example("xnack-bad.o"), 1);
  for (const part of [".tiles", ".findings"]) {
    await page
      .locator(part)
      .getByRole("link", { name: /^SGPRs?$/ })
      .click();
    await expect(page.getByRole("article")).toContainText("A scalar register");
    await page.goBack();
  }
  await page.goto(`${site.url}#lessons`);
  await page.locator("a.choice").first().click();
  const term = page.locator(".lesson .term").first();
  const definition = (await term.getAttribute("title")) ?? "none";
  await term.click();
  await expect(page.getByRole("article")).toContainText(definition);
  await button(page, "Back to the descriptor").click();
  await expect(page.locator(".lesson")).toContainText("step 1");
});

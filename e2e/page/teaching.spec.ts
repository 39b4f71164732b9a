import { button, bytes, EDGE, editor, expect, learn, paste, row, SGPRS, saved, test } from "../support";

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

import type { Page } from "@playwright/test";
import { EDGE, editor, expect, paste, test } from "../support";

const heading = (page: Page) => page.getByRole("heading", { level: 1 });
const skip = (page: Page, to: string) => page.getByRole("link", { name: `Skip to ${to}` });

test("each change of view puts the focus on its heading", async ({ page }) => {
  await expect(heading(page)).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(skip(page, "content")).toBeFocused();
  await page.getByRole("button", { name: "Two words from a log" }).press("Enter");
  await expect(page.locator(".title h1")).toBeFocused();
  for (const name of ["Reference", "Lessons"]) {
    await page.getByRole("link", { name, exact: true }).press("Enter");
    await expect(heading(page)).toHaveText(name);
    await expect(heading(page)).toBeFocused();
  }
  await page.goBack();
  await expect(heading(page)).toHaveText("Reference");
  await expect(heading(page)).toBeFocused();
});

test("the fields and the panels are a key or a skip link away", async ({ page }) => {
  await paste(page, EDGE);
  await expect(heading(page)).toBeFocused();
  const [link, tab] = [page.url(), page.getByRole("tab", { name: "Registers" })];
  await page.keyboard.press("Tab");
  await expect(skip(page, "the panels")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(tab).toBeFocused();
  expect(page.url()).toBe(link);
  await page.keyboard.press("f");
  await expect(page.getByRole("region", { name: "Fields" })).toBeFocused();
  await page.keyboard.press("d");
  await expect(tab).toBeFocused();
});

test("a bit strip is one tab stop, from any of its bits", async ({ page }) => {
  await paste(page, EDGE);
  const strip = page.getByRole("group", { name: "Bits of rsrc1" });
  await editor(page, "rsrc1 in hex").press("Tab");
  await expect(strip.getByLabel("bit 31")).toBeFocused();
  for (const key of ["Tab", "Shift+Tab"]) {
    await strip.getByLabel("bit 5", { exact: true }).press("ArrowRight");
    await expect(strip.getByLabel("bit 4", { exact: true })).toBeFocused();
    await page.keyboard.press(key);
    await expect(strip.locator(":focus")).toHaveCount(0);
  }
});

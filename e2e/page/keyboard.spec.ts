import type { Page } from "@playwright/test";
import { button, EDGE, editor, example, expect, expectBytes, open, paste, pasteBox, SGPRS, test } from "../support";

const heading = (page: Page) => page.getByRole("heading", { level: 1 });
const skip = (page: Page, to: string) => page.getByRole("link", { name: `Skip to ${to}` });

test("each change of view puts the focus on its heading", async ({ page }) => {
  await expect(heading(page)).toBeVisible();
  await page.keyboard.press("Tab");
  await expect(skip(page, "content")).toBeFocused();
  await page.getByRole("button", { name: "Two words from a log" }).press("Enter");
  await expect(page.locator(".title h1")).toBeFocused();
  for (const name of ["Reference", "Lessons"]) {
    await page.getByText("Learn ▾").press("Enter");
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

test("a button that its own use removes leaves the focus near", async ({ page, site }) => {
  await open(page, example("xnack-bad.o"), 1);
  await page.locator(".finding .primary").press("Enter");
  await expect(page.getByText("cleared xnack-sgpr-margin")).toBeVisible();
  await expect(page.locator(".findings:focus-within")).toBeVisible();

  await page.goto(`${site.url}#lessons/launch`);
  while (!(await button(page, "Do it for me").isVisible())) await button(page, "Next step").click();
  await button(page, "Do it for me").press("Enter");
  await expect(page.locator(".lesson")).toContainText("✓");
  await expect(page.locator(".lesson:focus-within")).toBeVisible();
});

test("Ctrl Z undoes the typing in a box that does not edit the descriptor", async ({ page }) => {
  const calculator = page.getByLabel("Occupancy calculator");
  await calculator.pressSequentially("gfx9");
  await calculator.press("ControlOrMeta+z");
  await expect(calculator).not.toHaveValue("gfx9");

  await paste(page, EDGE);
  await editor(page, SGPRS).fill("0");
  const byName = page.getByLabel("Find a chip");
  await byName.pressSequentially("Navi");
  await byName.press("ControlOrMeta+z");
  await expect(byName).not.toHaveValue("Navi");
  await expectBytes(page, /0000af00/);
  await editor(page, SGPRS).press("ControlOrMeta+z");
  await expectBytes(page, EDGE);
});

test("typing goes on from the calculator's text", async ({ page }) => {
  await page.getByLabel("Occupancy calculator").fill("gfx942 140 vgprs");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("region", { name: "Occupancy" })).toContainText("3 of 8 waves");
  await page.keyboard.type(" 64 KiB lds");
  await expect(pasteBox(page)).toHaveValue("gfx942 140 vgprs 64 KiB lds");
});

import type { Page } from "@playwright/test";
import { button, editor, expect, expectBytes, hex, paste, test, VGPRS } from "../support";

const SOURCE = `.amdgcn_target "amdgcn-amd-amdhsa--gfx900"
.amdhsa_kernel k
.amdhsa_next_free_vgpr 16
.amdhsa_next_free_sgpr 8
.end_amdhsa_kernel`;

const assembly = (page: Page) => page.getByRole("textbox", { name: "Assembly" });

/** Selects the last word of a line, and types over it key by key. */
async function typeOver(page: Page, line: string, text: string) {
  await assembly(page).evaluate((area: HTMLTextAreaElement, line) => {
    const start = area.value.indexOf(line);
    area.focus();
    area.setSelectionRange(start + line.lastIndexOf(" ") + 1, start + line.length);
  }, line);
  for (const key of text) {
    await page.keyboard.type(key);
    await expect(page.locator("[data-idle=true]")).toBeVisible();
  }
}

test.beforeEach(async ({ page }) => {
  await paste(page, SOURCE);
  await page.getByRole("tab", { name: "Assembly" }).click();
});

test("a count that is too large leaves the bytes as the other lines made them", async ({ page }) => {
  await typeOver(page, "group_segment_fixed_size 0", "64");
  await expectBytes(page, /^40/);
  const before = await hex(page);
  await typeOver(page, "next_free_vgpr 16", "600");
  await expect(page.getByText("This text is not applied")).toBeVisible();
  await expectBytes(page, before);
});

test("the line of a mistake is numbered and marked", async ({ page }) => {
  await typeOver(page, "next_free_vgpr 16", "x");
  const lines = (await assembly(page).inputValue()).split("\n");
  const number = lines.findIndex((line) => line.endsWith("next_free_vgpr x")) + 1;
  await expect(page.getByRole("alert")).toContainText(`line ${number}:`);
  const faulty = page.locator(".assembly .faulty");
  await expect(faulty).toHaveText(/next_free_vgpr x/);
  expect(await faulty.evaluate((it) => getComputedStyle(it, "::before").content)).toBe(`"${number}"`);
});

test("text with a mistake waits through Esc, a bit and Undo, until it is mended or discarded", async ({ page }) => {
  await typeOver(page, "next_free_vgpr 16", "x");
  await page.getByText("Export ▾").click();
  await page.keyboard.press("Escape");
  await page.getByRole("group", { name: "Bits of rsrc1" }).getByLabel("bit 2", { exact: true }).click();
  await expect(editor(page, VGPRS)).toHaveValue("7");
  await button(page, "Undo").click();
  await expect(assembly(page)).toHaveValue(/next_free_vgpr x/);
  await typeOver(page, "next_free_vgpr x", "8");
  await expect(editor(page, VGPRS)).toHaveValue("1");

  await typeOver(page, "dx10_clamp 1", "y");
  await button(page, "Discard it").click();
  await expect(page.getByText("Assembles to the same bytes")).toBeVisible();
  await expect(editor(page, VGPRS)).toHaveValue("1");
});

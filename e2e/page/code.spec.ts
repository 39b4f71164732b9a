import type { Page } from "@playwright/test";
import { button, EDGE, editor, example, expect, fixture, open, paste, SGPRS, test } from "../support";

const KERNARG_POINTER = "kernel_code_properties.enable_sgpr_kernarg_segment_ptr";

const instructions = (page: Page) => page.getByRole("list", { name: "Instructions" });
const current = (page: Page) => instructions(page).locator("[aria-current]");
const findings = (page: Page) => page.locator(".findings");
const showCode = (page: Page) => page.getByRole("tab", { name: "Code" }).click();

test("the XNACK collision is proved, drawn, and gone after the fix", async ({ page }) => {
  await open(page, example("xnack-bad.o"), 1);
  await expect(page.locator(".finding.error")).toContainText('"s_mov_b32 s12, 1" at +0x0');
  await expect(page.locator(".witnesses").getByRole("row", { name: /^SGPRs/ })).toHaveText(
    /13 \+ 4 reserved\s*15\s*16/,
  );
  await expect(page.locator(".allocation-key")).toContainText("XNACK mask at 12–13");
  await expect(page.locator(".allocation-strip .collision")).toHaveCount(1);
  await button(page, "Show the instruction").click();
  await expect(current(page)).toContainText("s_mov_b32 s12, 1");
  await expect(current(page)).toContainText("BE8C0081");
  await editor(page, SGPRS).fill("2");
  await expect(page.locator(".allocation-strip .collision")).toHaveCount(0);
  await expect(findings(page)).toContainText("Checked against all of the code");
});

test("turning the kernarg pointer off points out the load, for a link's recipient too", async ({ page, context }) => {
  await open(page, fixture("binaries/faults.co"), 8);
  await page
    .getByRole("row", { name: /kernarg segment/ })
    .getByRole("button", { name: "first use" })
    .click();
  await expect(current(page)).toContainText("s_load_dwordx2");
  await editor(page, KERNARG_POINTER).uncheck();
  await expect(page.locator(".finding.warning")).toContainText("s_load_dwordx2");
  await expect(current(page)).toContainText("warning: unset-input");
  await button(page, "highest VGPR, v1").click();
  await expect(current(page)).toContainText("v_mov_b32_e32 v1, s2");

  const recipient = await context.newPage();
  await expect(async () => {
    await recipient.goto(page.url());
    await expect(recipient.locator(".finding.warning")).toContainText("s_load_dwordx2", { timeout: 3000 });
  }).toPass();
  await showCode(recipient);
  await expect(recipient.getByRole("tabpanel")).toContainText("only the instructions that bear on the descriptor");
  await expect(instructions(recipient)).not.toContainText("s_endpgm");
});

test("the tick never claims code that was not read", async ({ page }) => {
  await paste(page, EDGE);
  await expect(findings(page)).toContainText("but not against the code");
  await showCode(page);
  await expect(page.getByRole("tabpanel")).toContainText("This input has no code");
});

test("100,000 instructions scroll, with the end of the prefetch marked", async ({ page }) => {
  await open(page, fixture("binaries/long.hipfb"), 1);
  await expect(findings(page)).toContainText("Checked against part of the code");
  await expect(findings(page)).toContainText("reaches VGPRs by an index");
  await showCode(page);
  await expect(instructions(page).getByRole("listitem").first()).toHaveAttribute("aria-setsize", "100003");
  expect(await instructions(page).getByRole("listitem").count()).toBeLessThan(40);
  await button(page, "end of the instruction prefetch").click();
  await expect(current(page)).toContainText("+0x200");
  await button(page, "highest VGPR, v9").click();
  await expect(current(page)).toContainText("+0x61a80");
  await expect(current(page)).toBeInViewport();
});

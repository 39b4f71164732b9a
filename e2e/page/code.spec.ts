// What ties the descriptor to the code.
import type { Page } from "@playwright/test";
import {
  button,
  chosenLine,
  EDGE,
  editor,
  example,
  expect,
  fixture,
  listing,
  open,
  paste,
  row,
  SGPRS,
  showView,
  test,
} from "../support";

const KERNARG_POINTER = "kernel_code_properties.enable_sgpr_kernarg_segment_ptr";

const findings = (page: Page) => page.locator(".findings");
const verdict = (page: Page, promise: string) => page.locator(`[data-promise=${promise}]`);

test("the XNACK collision is proved, drawn, and gone after the fix", async ({ page }) => {
  await open(page, example("xnack-bad.o"), 1);
  await expect(page.locator(".finding.error")).toContainText('"s_mov_b32 s12, 1" at +0x0');
  await expect(page.locator(".witnesses").getByRole("row", { name: /^SGPRs/ })).toHaveText(
    /13 \+ 4 reserved\s*15\s*16/,
  );
  await expect(page.locator(".allocation-key")).toContainText("XNACK mask at 12–13");
  await expect(page.locator(".allocation-strip .collision")).toHaveCount(1);
  await expect(verdict(page, "sgprs")).toHaveAttribute("data-answer", "short");
  await button(page, "Show the instruction").click();
  await expect(chosenLine(page)).toContainText("s_mov_b32 s12, 1");
  await button(page, "Bytes").click();
  await expect(chosenLine(page)).toContainText("BE8C0081");
  await page.goBack();
  await editor(page, SGPRS).fill("2");
  await expect(page.locator(".allocation-strip .collision")).toHaveCount(0);
  await expect(verdict(page, "sgprs")).toHaveAttribute("data-answer", "fits");
});

test("a size that is too small is short, leads to its load and back, and is mended by a click", async ({ page }) => {
  await open(page, fixture("binaries/loops.co"), 2);
  await editor(page, "kernarg_size").fill("16");
  await expect(verdict(page, "kernarg")).toHaveAttribute("data-answer", "short");
  await verdict(page, "kernarg").getByRole("button", { name: "28 B", exact: true }).click();
  await expect(chosenLine(page)).toContainText(/s_load_dword .*0x18.*steps.*error: kernarg-overrun/);
  await button(page, "Show the field").first().click();
  await expect(row(page, "kernarg_size")).toBeInViewport();
  await verdict(page, "kernarg").getByRole("button").last().click();
  await expect(editor(page, "kernarg_size")).toHaveValue("28");
  await expect(verdict(page, "kernarg")).toHaveAttribute("data-answer", "fits");
});

test("turning the kernarg pointer off points out the load, for a link's recipient too", async ({ page, context }) => {
  await open(page, fixture("binaries/faults.co"), 8);
  await page
    .getByRole("row", { name: /kernarg segment/ })
    .getByRole("button", { name: "first use" })
    .click();
  await expect(chosenLine(page)).toContainText("s_load_dwordx2");
  await showView(page, "Descriptor");
  await editor(page, KERNARG_POINTER).uncheck();
  await expect(findings(page)).toContainText("s_load_dwordx2");
  await expect(verdict(page, "inputs")).toHaveAttribute("data-answer", "short");

  const recipient = await context.newPage();
  await expect(async () => {
    await recipient.goto(page.url());
    await expect(verdict(recipient, "inputs")).toHaveAttribute("data-answer", "short", { timeout: 3000 });
  }).toPass();
  await showView(recipient, "Code");
  await expect(recipient.getByRole("main")).toContainText("only the instructions that bear on the descriptor");
  await expect(listing(recipient)).toContainText(/s_load_dwordx2.*error: /);
  await expect(listing(recipient)).not.toContainText("s_endpgm");
});

test("nothing is claimed of code that was not read", async ({ page }) => {
  await paste(page, EDGE);
  await expect(findings(page)).toContainText("but not against the code");
  await expect(page.getByTestId("verdicts")).toHaveCount(0);
  await showView(page, "Code");
  await expect(page.getByRole("main")).toContainText("This input has no code");
});

test("100,000 instructions scroll, with the end of the prefetch marked", async ({ page }) => {
  await open(page, fixture("binaries/long.hipfb"), 1);
  await expect(verdict(page, "vgprs")).toHaveAttribute("data-answer", "unknown");
  await expect(findings(page)).toContainText("reaches VGPRs by an index");
  await showView(page, "Code");
  await expect(listing(page)).toHaveAttribute("data-count", "100003");
  expect(await listing(page).getByRole("option").count()).toBeLessThan(50);
  await editor(page, "Find in the code").fill("+0x200");
  await expect(chosenLine(page)).toContainText("end of the instruction prefetch");
  await button(page, /10 VGPRs$/).click();
  await expect(chosenLine(page)).toContainText("+0x61a80");
  await expect(chosenLine(page)).toBeInViewport();
});

import {
  button,
  bytes,
  EDGE,
  editor,
  endingIn,
  example,
  expect,
  expectBytes,
  open,
  paste,
  row,
  SGPRS,
  test,
  VGPRS,
} from "../support";

test.describe("a pasted gfx90a descriptor", () => {
  test.beforeEach(async ({ page }) => {
    await paste(page, EDGE);
    await expectBytes(page, EDGE);
  });

  test("says which processor it assumed, and re-reads the same bytes for another", async ({ page }) => {
    await expect(page.getByText("Assumed gfx90a")).toBeVisible();
    await expect(editor(page, SGPRS)).toHaveValue("1");
    await expect(row(page, "compute_pgm_rsrc2.user_sgpr_count")).toContainText("4 user SGPRs");
    await editor(page, "Processor").selectOption("gfx1030");
    await expect(row(page, SGPRS)).toContainText("not used");
    await expect(page.getByText("Assumed gfx")).toBeHidden();
    await expectBytes(page, EDGE);
  });

  test("every kind of editor changes its own bits", async ({ page }) => {
    await editor(page, SGPRS).fill("0x0");
    await expectBytes(page, endingIn("0000af00 88000000 01000000 00000000"));
    await expect(row(page, SGPRS)).toContainText("was 1");
    await editor(page, VGPRS).fill("40 VGPRs");
    await expectBytes(page, endingIn("0400af00 88000000 01000000 00000000"));
    await editor(page, "compute_pgm_rsrc1.enable_ieee_mode").uncheck();
    await expectBytes(page, endingIn("04002f00 88000000 01000000 00000000"));
    await editor(page, "compute_pgm_rsrc1.float_round_mode_32").selectOption("3");
    await expectBytes(page, endingIn("04302f00 88000000 01000000 00000000"));
    await page.getByRole("group", { name: "Bits of rsrc2" }).getByLabel("bit 8", { exact: true }).click();
    await expectBytes(page, endingIn("04302f00 88010000 01000000 00000000"));
    await editor(page, "byte 0x38").fill("9");
    await expectBytes(page, endingIn("04302f00 88010000 09000000 00000000"));
    await editor(page, "rsrc1 in hex").fill("0x00af0084");
    await expectBytes(page, endingIn("8400af00 88010000 09000000 00000000"));
    await row(page, VGPRS).getByRole("button", { name: "40 VGPRs" }).click();
    await page.keyboard.type("128");
    await expectBytes(page, endingIn("8f00af00 88010000 09000000 00000000"));
  });

  test("typing keeps the caret and updates on each key", async ({ page }) => {
    const size = editor(page, "kernarg_size");
    await size.fill("0x18");
    await size.press("ArrowLeft");
    await page.keyboard.type("0");
    await expectBytes(page, /^0{16}0801/);
    await page.keyboard.type("2");
    await expect(size).toHaveValue("0x1028");
    await expectBytes(page, /^0{16}2810/);
  });

  test("a value that does not fit is refused beside its input, with the range", async ({ page }) => {
    await editor(page, SGPRS).selectText();
    await page.keyboard.type("99");
    await expect(row(page, SGPRS)).toContainText("must be 0 to 15");
    await expectBytes(page, EDGE);
    await page.keyboard.press("Escape");
    await expect(editor(page, SGPRS)).toHaveValue("1");
  });

  test("every number input takes an amount as it is shown, and refuses one half understood", async ({ page }) => {
    const size = editor(page, "group_segment_fixed_size");
    await size.selectText();
    await page.keyboard.type("65,536");
    await expectBytes(page, /^00000100/);
    await size.fill("24.5 KiB");
    await expectBytes(page, /^00620000/);
    await size.fill("12 or so");
    await expect(size).toHaveAttribute("aria-invalid", "true");
    await expectBytes(page, /^00620000/);

    await row(page, "group_segment_fixed_size").getByRole("button").click();
    await page.keyboard.type("16 KiB");
    await expectBytes(page, /^00400000/);
    await size.fill("0");

    await page.getByRole("tab", { name: "Occupancy" }).click();
    const panel = page.getByRole("tabpanel");
    await editor(page, "Work-group size").fill("1,024");
    // 16 waves, over the 4 SIMDs that share 64 KiB.
    for (const text of ["65,536", "64 KiB"]) {
      await editor(page, "Dynamic LDS bytes").fill("0");
      await expect(panel).toContainText("8 of 8");
      await editor(page, "Dynamic LDS bytes").fill(text);
      await expect(panel).toContainText("4 of 8");
    }
    for (const label of ["Work-group size", "Dynamic LDS bytes"]) {
      await editor(page, label).fill("6,4");
      await expect(editor(page, label)).toHaveAttribute("aria-invalid", "true");
      await expect(panel).toContainText("4 of 8");
    }
  });

  test("a count's input has focus before the next key, however slow the render", async ({ page }) => {
    const count = row(page, VGPRS).getByRole("button");
    const focused = await count.evaluate(async (button: HTMLElement) => {
      await new Promise((idle) => setTimeout(idle));
      // Yew's default scheduler leaves the rest for a later task once a render has taken 16 ms.
      let now = Date.now();
      Date.now = () => (now += 20);
      button.click();
      for (let microtask = 0; microtask < 100; microtask++) await Promise.resolve();
      return document.activeElement?.ariaLabel;
    });
    expect(focused).toBe("Number of VGPRs");
  });

  test("undo, redo and revert", async ({ page }) => {
    await editor(page, SGPRS).fill("0");
    await editor(page, "compute_pgm_rsrc1.float_round_mode_32").selectOption("1");
    await button(page, "Undo").click();
    await expect(editor(page, "compute_pgm_rsrc1.float_round_mode_32")).toHaveValue("0");
    await page.keyboard.press("ControlOrMeta+z");
    await expectBytes(page, EDGE);
    await button(page, "Redo").click();
    await expect(editor(page, SGPRS)).toHaveValue("0");
    await button(page, "Revert").click();
    await expectBytes(page, EDGE);
  });

  test("hovering in one view marks the same bits in the others and explains them", async ({ page }) => {
    await row(page, SGPRS).hover();
    await expect(bytes(page).locator(".hovered")).toHaveCount(2);
    await expect(page.locator(".bit.hovered")).toHaveCount(4);
    await expect(page.locator(".field-help")).toContainText("(1 + 1) × 8 = 16 SGPRs");
    await editor(page, "byte 0x08").hover();
    await expect(row(page, "kernarg_size")).toHaveClass(/hovered/);
  });

  test("the keyboard moves among bytes and flips bits", async ({ page }) => {
    await editor(page, "byte 0x00").focus();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowRight");
    await page.keyboard.type("1f");
    await expectBytes(page, /^0{34}1f/);
    await page.getByRole("group", { name: "Bits of rsrc1" }).getByLabel("bit 31").focus();
    await page.keyboard.press("ArrowRight");
    await page.keyboard.press("Space");
    await expect(editor(page, "rsrc1 in hex")).toHaveValue("0x40af0040");
    await page.keyboard.press("?");
    await expect(page.getByRole("dialog")).toContainText("Copy the link");
  });
});

test("a code object v2 kernel opens straight away", async ({ page }) => {
  await open(page, example("kaveri-v2.o"), 1);
  await expect(editor(page, "wavefront_size")).toHaveValue("6");
  await expect(row(page, "wavefront_size")).toContainText("64 lanes");
  await expect(editor(page, "call_convention")).toHaveValue("-1");
  expect(new URL(page.url()).hash).toMatch(/^#v1\//);
});

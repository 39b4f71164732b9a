import { writeFile } from "node:fs/promises";
import {
  button,
  clipboard,
  EDGE,
  editor,
  endingIn,
  expect,
  expectBytes,
  exportAs,
  kernels,
  open,
  paste,
  pasteBox,
  row,
  SGPRS,
  test,
  upload,
  VGPRS,
} from "../support";

const block = (name: string) => `.amdhsa_kernel ${name}
  .amdhsa_next_free_vgpr 40
  .amdhsa_next_free_sgpr 18
  .amdhsa_accum_offset 24
.end_amdhsa_kernel
`;
const TARGET = '.amdgcn_target "amdgcn-amd-amdhsa--gfx942:xnack-"\n';

test("directives take their processor from the text and mark their defaults", async ({ page }) => {
  await paste(page, TARGET + block("demo"));
  await expect(editor(page, "Processor")).toHaveValue("gfx942");
  await expect(row(page, VGPRS)).toContainText("40 VGPRs");
  await expect(row(page, "compute_pgm_rsrc1.float_denorm_mode_32")).toContainText("default");
});

test("naming the processor assembles directives again for it", async ({ page }) => {
  await paste(page, ".amdhsa_next_free_vgpr 40\n.amdhsa_next_free_sgpr 18");
  await editor(page, "Processor").selectOption("gfx900");
  await expect(editor(page, VGPRS)).toHaveValue("9");
  await editor(page, "Processor").selectOption("gfx1250");
  await expect(editor(page, VGPRS)).toHaveValue("2");
});

test("several descriptors become a list, also from a UTF-16 file", async ({ page }) => {
  await paste(page, TARGET + block("one") + block("two"));
  await expect(kernels(page)).toHaveAttribute("data-count", "2");
  const text = `\ufeff${TARGET}${["a", "b", "c"].map(block).join("")}`.replaceAll("\n", "\r\n");
  await open(page, upload("kernels.s", Buffer.from(text, "utf16le")), 3);
});

test("a fragment leaves the rest unknown, in its link too", async ({ page }) => {
  await paste(page, "gfx942 rsrc1=0x00af0084");
  await expect(row(page, "kernarg_size")).toContainText("unknown");
  await page.reload();
  await expectBytes(page, `${"?".repeat(96)}8400af00${"?".repeat(24)}`);
});

test("a byte order that the text does not settle can be switched in one click", async ({ page }) => {
  await paste(page, "00000001 00000002 00000000 00000000 ".repeat(4));
  const other = page.getByRole("button", { name: /^Read as (memory order|little-endian values)/ });
  const toMemory = (await other.textContent())?.includes("memory");
  await other.click();
  await expectBytes(page, toMemory ? /^0000000100000002/ : /^0100000002000000/);
});

test("text with no descriptor stays in the box with a hint, and typing keeps the box", async ({ page }) => {
  await pasteBox(page).fill("why does my kernel hang?");
  await expect(page.getByRole("alert")).toBeVisible();
  await expect(pasteBox(page)).toHaveValue("why does my kernel hang?");
  await pasteBox(page).fill("");
  await pasteBox(page).pressSequentially("rsrc1=0x00af0084");
  await expectBytes(page, /8400af00/);
  await expect(pasteBox(page)).toBeFocused();
});

test("a bare number asks which register it is", async ({ page }) => {
  await paste(page, "0x400");
  await editor(page, "Read for").selectOption("gfx1100");
  await editor(page, "Register").selectOption({ label: "SPI_SHADER_PGM_RSRC2_PS" });
  await expect(row(page, "spi_shader_pgm_rsrc2_ps.extra_lds_size")).toContainText("4096 bytes");
});

test("the assembly panel and the fields follow each other", async ({ page }) => {
  await paste(page, EDGE);
  await page.getByRole("tab", { name: "Assembly" }).click();
  await editor(page, VGPRS).fill("4");
  await expect(page.locator(".assembly mark")).toContainText(".amdhsa_next_free_vgpr 40");
  const assembly = page.getByRole("textbox", { name: "Assembly" });
  const text = await assembly.inputValue();
  await assembly.fill(text.replace("next_free_vgpr 40", "next_free_vgpr 64"));
  await expectBytes(page, endingIn("4700af00 88000000 01000000 00000000"));
  await assembly.fill(text.replace("next_free_vgpr", "next_free_vgrp"));
  await expect(page.getByRole("alert")).toContainText(/line \d+.*amdhsa_next_free_vgpr/);
  await expect(page.getByRole("tabpanel")).not.toContainText("✓");
  await expect(button(page, "Copy")).toBeDisabled();
  await button(page, "Discard it").click();
  await editor(page, "compute_pgm_rsrc1.priority").fill("1");
  await expect(page.getByText("This text is not exact")).toBeVisible();
  await expect(button(page, "Copy exact data directives")).toBeVisible();
});

test("exports paste back to the same bytes", async ({ page }) => {
  await paste(page, EDGE);
  await editor(page, SGPRS).fill("3");
  for (const format of ["Hex", "llvm-objdump -s rows", "FileCheck lines", "C array", "Assembly"]) {
    await exportAs(page, format);
    const text = await clipboard(page);
    await editor(page, SGPRS).fill("0");
    await paste(page, text);
    await expectBytes(page, endingIn("c000af00 88000000 01000000 00000000"));
  }
  await editor(page, SGPRS).fill("0");
  await exportAs(page, "Bug report");
  expect(await clipboard(page)).toContain(page.url());
});

test("a 30 MB assembly file opens", async ({ page }) => {
  const text = TARGET + "\tv_add_f32_e32 v0, v1, v2\n".repeat(1_200_000) + block("one") + block("two");
  const path = test.info().outputPath("large.s");
  await writeFile(path, text);
  await open(page, path, 2);
  await expect(row(page, VGPRS)).toContainText("40 VGPRs");
});

test("a processor chosen for one paste does not steer the next", async ({ page }) => {
  await editor(page, "Read for").selectOption("gfx900");
  await paste(page, EDGE);
  await expect(editor(page, "Processor")).toHaveValue("gfx900");
  await paste(page, "gfx1030: rsrc1=0x60af0142");
  await expect(editor(page, "Processor")).toHaveValue("gfx1030");
});

test("a processor chosen for a text lasts while it is typed on, and ends with it", async ({ page }) => {
  await pasteBox(page).fill("96 vgprs");
  await editor(page, "Processor").selectOption("gfx1100");
  await expect(editor(page, "Read for")).toHaveValue("gfx1100");
  await pasteBox(page).press("End");
  await pasteBox(page).pressSequentially(" 8 KiB lds");
  await expect(editor(page, "Processor")).toHaveValue("gfx1100");
  await paste(page, "gfx942 140 vgprs");
  await expect(editor(page, "Processor")).toHaveValue("gfx942");
});

test("a dump keeps its bytes on another processor, and Back reaches edits that a new reading replaced", async ({
  page,
}) => {
  await paste(page, "00500000 00007f00 00001000 31004000");
  await expectBytes(page, "00005000007f00000010000000400031");
  await editor(page, "Processor").selectOption("gfx90a");
  await expect(page.getByText("Assumed gfx")).toBeHidden();
  await expectBytes(page, "00005000007f00000010000000400031");
  await editor(page, "byte 0x00").fill("10");
  await button(page, "Read as memory order").click();
  await expectBytes(page, "0050000000007f000000100031004000");
  await page.goBack();
  await expectBytes(page, "10005000007f00000010000000400031");
});

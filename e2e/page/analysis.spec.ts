import { readFile } from "node:fs/promises";
import {
  button,
  choose,
  EDGE,
  editor,
  endingIn,
  example,
  expect,
  expectBytes,
  fixture,
  hex,
  kernels,
  open,
  paste,
  row,
  SGPRS,
  test,
  upload,
} from "../support";

test("the D145401 example is an error, differs in one field, and is fixed in one click", async ({ page, context }) => {
  await page.getByRole("button", { name: "One wrong bit" }).click();
  await expect(page.locator(".findings")).toContainText("xnack-sgpr-margin");
  await expect(page.locator(".compare")).toContainText("1 field differs");
  await expect(page.locator(".compare tr[data-bits]").first()).toContainText("granulated_wavefront_sgpr_count");

  const recipient = await context.newPage();
  await recipient.goto(page.url());
  await expect(recipient.locator(".compare")).toContainText("1 field differs");

  await button(page, "Swap").click();
  await expect(editor(page, SGPRS)).toHaveValue("2");
  await expect(page.locator(".findings")).not.toContainText("xnack-sgpr-margin");
  await button(page, "Swap").click();
  await page.locator(".finding .primary").click();
  await expect(editor(page, SGPRS)).toHaveValue("2");
  await expect(page.locator(".findings")).toContainText("cleared xnack-sgpr-margin");
});

test("two pasted dumps are compared", async ({ page }) => {
  await paste(page, EDGE);
  await button(page, "Compare…").click();
  await paste(page, endingIn("0000af00 88000000 01000000 00000000"));
  await expect(page.locator(".compare")).toContainText("1 field differs");
});

test("two whole files are matched by kernel and target", async ({ page }) => {
  await open(page, example("xnack-good.o"), 1);
  await button(page, "Compare…").click();
  await choose(page, [example("xnack-bad.o")]);
  await expect(page.locator(".compare")).toContainText("1 field differs");
  await expect(kernels(page)).toHaveAttribute("data-checking", "false");
  await editor(page, "Show findings").selectOption({ label: "Errors and warnings" });
  await expect(kernels(page).getByRole("option")).toHaveText([/xnack-bad/]);
  await button(page, "All changes between the two files").click();
  await expect(page.getByText("1 kernel compared: 1 worse")).toBeVisible();
});

test("enabling an input moves the registers after it", async ({ page }) => {
  await paste(page, EDGE);
  const line = (holds: RegExp) => page.getByRole("tabpanel").getByRole("row", { name: holds });
  await expect(line(/work-group id X/)).toContainText("s4");
  await editor(page, "kernel_code_properties.enable_sgpr_dispatch_ptr").check();
  await page.locator(".finding", { hasText: "user-sgpr-count" }).locator(".primary").click();
  await expect(line(/work-group id X/)).toContainText("s6");
});

test("a runtime log fills in the launch and has its error explained", async ({ page }) => {
  await paste(page, EDGE);
  await paste(
    page,
    `Callback: Queue 0x7f0000100000 aborting with error : HSA_STATUS_ERROR_INVALID_ALLOCATION code: 0x1003
     grid=[4096, 1, 1], workgroup=[256, 1, 1]
     private_seg_size=0, group_seg_size=70000`,
  );
  await expectBytes(page, EDGE);
  await expect(page.getByRole("region", { name: "Crash" })).toContainText("70,000 B of LDS, past the 65,536 B");
  await expect(page.locator(".findings")).toContainText("resource-limit");
  await page.getByRole("tab", { name: "Occupancy" }).click();
  await expect(editor(page, "Work-group size")).toHaveAttribute("placeholder", "256");
  await editor(page, "Dynamic LDS bytes").fill("32768");
  await expect(page.getByRole("tabpanel")).toContainText("2 of 8");
});

test("a log for another kernel is not applied unasked", async ({ page }) => {
  await open(page, example("xnack-good.o"), 1);
  await paste(page, "Kernel Name: other\ngrid=[64, 1, 1], workgroup=[64, 1, 1]\ngroup_seg_size=70000");
  await expect(page.getByText("No kernel in the open files fits")).toBeVisible();
  await page.goBack();
  await expect(page.getByText("The log of other is not in use here")).toBeVisible();
  await expect(page.locator(".findings")).not.toContainText("resource-limit");
  await button(page, "Use its launch anyway").click();
  await expect(page.locator(".findings")).toContainText("resource-limit");
});

test("a comparison tells files of one name apart, and says when one is damaged", async ({ page }) => {
  const whole = await readFile(fixture("binaries/plain.hipfb"));
  await open(page, upload("build.hipfb", whole), 2);
  await button(page, "Compare…").click();
  await choose(page, upload("build.hipfb", whole.subarray(0, -100)));
  await button(page, "All changes between the two files").click();
  await expect(editor(page, "After: choose").locator(":checked")).toHaveText("build.hipfb (2)");
  await expect(page.getByText("Only the older build has")).toBeVisible();
  await expect(page.getByText("Part of a build could not be read")).toBeVisible();
});

test("a row keeps its figures while its kernel is read as another processor's", async ({ page }) => {
  await open(page, example("library.so"), 18);
  await expect(kernels(page)).toHaveAttribute("data-checking", "false");
  const row = kernels(page).getByRole("option", { selected: true });
  const before = await row.innerText();
  await editor(page, "Processor").selectOption("gfx803");
  await expect(page.getByText("The same bytes, read as gfx803")).toBeVisible();
  expect(await row.innerText()).toBe(before);
});

test("the metadata, the arguments and the ELF header are shown", async ({ page }) => {
  await open(page, example("library.so"), 18);
  await page.getByRole("tab", { name: "Metadata" }).click();
  await expect(page.getByRole("tabpanel")).toContainText("global_buffer");
  await page.getByRole("tab", { name: "File" }).click();
  await expect(page.getByRole("tabpanel")).toContainText("64: HSA");
});

for (const driver of ["PAL", "Mesa"]) {
  test(`the ${driver} pixel shader has 4096 bytes of LDS on both generations`, async ({ page }) => {
    await page.getByRole("button", { name: `A pixel shader for ${driver}` }).click();
    await expect(kernels(page)).toHaveAttribute("data-count", "2");
    for (const [processor, raw] of [
      ["gfx1010", "8"],
      ["gfx1100", "4"],
    ]) {
      await kernels(page).getByRole("option", { name: processor }).click();
      await expect(editor(page, "spi_shader_pgm_rsrc2_ps.extra_lds_size")).toHaveValue(raw);
      await expect(row(page, "spi_shader_pgm_rsrc2_ps.extra_lds_size")).toContainText("4096 bytes");
    }
    await expect(button(page, "Read as wave64")).toHaveCount(driver === "Mesa" ? 1 : 0);
  });
}

test("word 3 alone is read under every generation", async ({ page }) => {
  await page.getByRole("button", { name: "A magic constant" }).click();
  await expect(editor(page, "sq_buf_rsrc_word3.atc")).toBeChecked();
  await expect(page.locator(".word details[open]")).toContainText("resource_level");
});

test("swapping keeps the edits of a pasted descriptor", async ({ page }) => {
  await paste(page, EDGE);
  await editor(page, SGPRS).fill("0");
  await button(page, "Compare…").click();
  await button(page, "Itself before the edits").click();
  await button(page, "Swap").click();
  await expectBytes(page, EDGE);
  await button(page, "Swap").click();
  await expect(row(page, SGPRS)).toContainText("was 1");
});

test("a register cannot be added in the assembly panel", async ({ page }) => {
  await open(page, example("pixel-mesa-gfx1100.o"), 1);
  await page.getByRole("tab", { name: "Assembly" }).click();
  const assembly = page.getByRole("textbox", { name: "Assembly" });
  await assembly.fill(`${await assembly.inputValue()}.long 0xb030, 0\n`);
  await expect(page.getByRole("alert")).toContainText("only values can change");
});

test("a comparison of files finds an entry offset that is broken", async ({ page }) => {
  const file = await readFile(fixture("binaries/k.co"));
  await open(page, upload("sound.co", file), 1);
  const broken = Buffer.from(file);
  // The entry offset is at byte 16, and the entry must be 256-byte aligned.
  broken[file.indexOf(Buffer.from(await hex(page), "hex")) + 16] ^= 4;
  await button(page, "Compare…").click();
  await choose(page, upload("broken.co", broken));
  await button(page, "All changes between the two files").click();
  await expect(page.getByText("1 kernel compared: 1 worse")).toBeVisible();
});

const gfx942 = (vgprs: number, sgprs: number, metadata = "") => `.amdgcn_target "amdgcn-amd-amdhsa--gfx942"
.amdhsa_kernel k
  .amdhsa_next_free_vgpr ${vgprs}
  .amdhsa_next_free_sgpr ${sgprs}
  .amdhsa_accum_offset 4
.end_amdhsa_kernel
${metadata}`;

test("the occupancy says how many waves are resident, and what older compilers print", async ({ page }) => {
  await paste(page, gfx942(128, 8));
  await page.getByRole("tab", { name: "Occupancy" }).click();
  await editor(page, "Work-group size").fill("384");
  await expect(page.getByRole("tabpanel")).toContainText(/4 of 8.*Resident waves: 3/);
  await paste(page, gfx942(8, 86));
  await expect(page.getByRole("tabpanel")).toContainText(/7 of 8.*LLVM 22 gives 8/);
});

test("occupancy is an upper bound until the dynamic LDS is given", async ({ page }) => {
  const metadata = `.amdgpu_metadata
amdhsa.kernels:
  - .name: k
    .symbol: k.kd
    .args:
      - .offset: 0
        .size: 4
        .value_kind: hidden_dynamic_lds_size
.end_amdgpu_metadata
`;
  await open(page, upload("k.s", Buffer.from(gfx942(8, 8, metadata))), 1);
  await page.getByRole("tab", { name: "Occupancy" }).click();
  await expect(page.getByRole("tabpanel")).toContainText(/At most 8 of 8.*upper bound/);
  await expect(kernels(page)).toContainText("≤8");
  await editor(page, "Dynamic LDS bytes").fill("0");
  await expect(page.getByRole("tabpanel")).not.toContainText("upper bound");
  await expect(kernels(page)).not.toContainText("≤");
});

test("an assumed wave size is marked in the list, until it is chosen", async ({ page }) => {
  const source = `.amdgcn_target "amdgcn-mesa-mesa3d--gfx1100"
.section .AMDGPU.config
.long 0xb128, 5
.text
main:
`;
  await open(page, upload("shader.s", Buffer.from(source)), 1);
  await expect(kernels(page).getByTitle("The wave size is assumed").first()).toHaveText("48?");
  await button(page, "Read as wave64").click();
  await expect(kernels(page)).toContainText("24");
  await expect(kernels(page)).not.toContainText("?");
});

import { button, bytes, editor, expect, paste, pasteBox, row, test, VGPRS } from "../support";

test("the calculator answers each keystroke, shows no bits, and can build a descriptor", async ({ page }) => {
  await page.getByLabel("Occupancy calculator").fill("gfx942 140 vgprs 8 KiB lds 256 threads");
  await page.keyboard.press("Enter");
  // 512 VGPRs hold three waves of 144, and four of 128.
  const answer = page.getByRole("region", { name: "Occupancy" });
  await expect(answer).toContainText("3 of 8 waves");
  await expect(bytes(page)).toHaveCount(0);
  await pasteBox(page).fill("MI300X 128 vgprs 8 KiB lds 256 threads");
  await expect(answer).toContainText("4 of 8 waves");
  await page.reload();
  await expect(answer).toContainText("4 of 8 waves");
  await expect(page.locator(".bit")).toHaveCount(0);

  await button(page, "Build a descriptor from these counts").click();
  await expect(row(page, VGPRS)).toContainText("128 VGPRs");
  await expect(page.getByText("This is a new descriptor")).toBeVisible();
  await page.goBack();
  await expect(answer).toBeVisible();
});

test("a processor is found by its product, and a name that covers several is a question", async ({ page }) => {
  await paste(page, "gfx900 rsrc1=0x00af0040");
  const search = page.getByLabel("Find a chip");
  await search.fill("Radeon RX 7900 XTX");
  await search.press("Enter");
  await expect(editor(page, "Processor")).toHaveValue("gfx1100");
  await search.fill("Vega 8");
  await search.press("Enter");
  await expect(page.getByText("covers several chips")).toBeVisible();
  await button(page, "gfx90c").click();
  await expect(editor(page, "Processor")).toHaveValue("gfx90c");
});

test("a text whose name covers several chips asks which", async ({ page }) => {
  await paste(page, "RDNA3 96 vgprs");
  await button(page, "gfx1102").click();
  await expect(editor(page, "Processor")).toHaveValue("gfx1102");
});

test("a text that names two processors offers both", async ({ page }) => {
  await paste(page, "It works on gfx906 and hangs on gfx1030.\nrsrc1=0x00af0040");
  await expect(page.getByRole("button", { name: /^It is/ })).toHaveCount(2);
  await button(page, "It is gfx1030").click();
  await expect(editor(page, "Processor")).toHaveValue("gfx1030");
  await expect(page.getByText("Assumed gfx")).toBeHidden();
});

test("a guessed radix is marked, with the other on offer", async ({ page }) => {
  await paste(page, "gfx900 rsrc1=11468864");
  await expect(page.getByText("radix is a guess")).toBeVisible();
  const word = editor(page, "rsrc1 in hex");
  const other = (await word.inputValue()) === "0x11468864" ? "0x00af0040" : "0x11468864";
  await button(page, /^Read as (hex|decimal)$/).click();
  await expect(word).toHaveValue(other);
});

test("a link opens from a sentence, from Markdown and from wrapped mail", async ({ page }) => {
  await paste(page, "gfx900 rsrc1=0x00af0040");
  const link = page.url();
  const wrapped = link.match(/.{1,30}/g)?.join("\n> ");
  for (const text of [`See "${link}", please.`, `[this one](<${link}>)`, `> ${wrapped}\n\nThanks`]) {
    await paste(page, "gfx942 rsrc1=0x00af0084");
    await paste(page, text);
    await expect(editor(page, "Processor")).toHaveValue("gfx900");
  }
});

test("the calculator reads registers and dynamic LDS, and gives no wave to a kernel that cannot start", async ({
  page,
}) => {
  await page.getByLabel("Occupancy calculator").fill("gfx942 140 registers");
  await page.keyboard.press("Enter");
  const answer = page.getByRole("region", { name: "Occupancy" });
  await expect(answer).toContainText("3 of 8 waves");
  // A CU's 64 KiB hold two work-groups of four waves, which is two for each SIMD.
  await pasteBox(page).fill("gfx942 32 vgprs 32 KiB dynamic LDS 256 threads");
  await expect(answer).toContainText("2 of 8 waves");
  await pasteBox(page).fill("gfx942 32 vgprs 128 KiB LDS");
  await expect(page.locator(".tile", { hasText: "Occupancy" })).toContainText("0 / 8");
});

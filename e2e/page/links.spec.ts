import { writeFile } from "node:fs/promises";
import {
  button,
  bytes,
  clipboard,
  EDGE,
  editor,
  endingIn,
  example,
  expect,
  expectBytes,
  exportAs,
  hex,
  kernels,
  learn,
  open,
  paste,
  row,
  SGPRS,
  saved,
  test,
} from "../support";

const EDITED = endingIn("0000af00 88000000 01000000 00000000");

test("a link shows the edit in a fresh profile, even with a full stop after it", async ({ page, browser }) => {
  await paste(page, EDGE);
  await editor(page, "Processor").selectOption("gfx90a");
  expect(new URL(page.url()).hash.length).toBeLessThanOrEqual(160);
  await editor(page, SGPRS).fill("0");
  await button(page, "Copy link").click();
  await expect(page.getByRole("status")).toHaveText(/^Link copied\. .* can be pasted into any copy of kdscope\.$/);
  expect(await clipboard(page)).toBe(page.url());

  const fresh = await (await browser.newContext()).newPage();
  await fresh.goto(`${page.url()}).`);
  await expectBytes(fresh, EDITED);
  await expect(row(fresh, SGPRS)).toContainText("was 1");
  await expect(row(fresh, SGPRS)).toHaveClass(/selected/);
  await button(fresh, "Revert").click();
  await expectBytes(fresh, EDGE);
});

test("a cut-off link says so and shows no bytes", async ({ page }) => {
  await paste(page, EDGE);
  await expectBytes(page, EDGE);
  await page.goto(page.url().slice(0, -6));
  await expect(page.getByRole("alert")).toContainText("cut off");
  await expect(bytes(page)).toHaveCount(0);
  await page.goBack();
  await expectBytes(page, EDGE);
});

test("Back and Forward move between kernels and keep their edits", async ({ page }) => {
  await open(page, example("library.so"), 18);
  await editor(page, "kernarg_size").fill("4");
  const first = await hex(page);
  await kernels(page).getByRole("option").nth(2).click();
  await expect(bytes(page)).not.toHaveAttribute("data-hex", first);
  const third = await hex(page);
  await page.goBack();
  await expectBytes(page, first);
  await expect(kernels(page).getByRole("option").first()).toHaveAttribute("aria-selected", "true");
  await page.goForward();
  await expectBytes(page, third);
  await learn(page, "Reference");
  await expect(bytes(page)).toHaveCount(0);
  await page.goBack();
  await expectBytes(page, third);
});

test("the address bar catches up after a burst of edits", async ({ page }) => {
  await paste(page, EDGE);
  for (let size = 1; size <= 60; size++) await editor(page, "kernarg_size").fill(`${size}`);
  await button(page, "Copy link").click();
  await expect.poll(async () => page.url() === (await clipboard(page))).toBe(true);
});

test("a link carries the findings without the file", async ({ page, context }) => {
  await open(page, example("xnack-bad.o"), 1);
  await expect(page.locator(".findings")).toContainText("xnack-sgpr-margin");
  const recipient = await context.newPage();
  await recipient.goto(page.url());
  await expect(recipient.locator(".findings")).toContainText("xnack-sgpr-margin");
});

test("an embedded word is live in an iframe", async ({ page }) => {
  await paste(page, EDGE);
  await editor(page, SGPRS).click();
  await exportAs(page, "Embed: the selected word");
  const iframe = await clipboard(page);
  await page.route("**/host.html", (route) => route.fulfill({ contentType: "text/html", body: iframe }));
  await page.goto(new URL("../host.html", iframe.match(/src="([^"#]*)/)?.[1]).href);
  const frame = page.frameLocator("iframe");
  await frame.getByLabel(SGPRS).fill("2");
  await expect(frame.getByLabel("rsrc1 in hex")).toHaveValue("0x00af0080");
  await expect(frame.locator(".word")).toHaveCount(1);
});

test("Back returns to a pasted descriptor with its history", async ({ page }) => {
  await paste(page, EDGE);
  await editor(page, SGPRS).fill("2");
  await editor(page, SGPRS).fill("3");
  await open(page, example("kaveri-v2.o"), 1);
  await page.goBack();
  await button(page, "Undo").click();
  await expect(editor(page, SGPRS)).toHaveValue("2");
});

test("a reload has every digit even while the address bar is being held back", async ({ page }) => {
  await paste(page, EDGE);
  // With time stopped, every write counts against the limit and the delayed one never comes.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await editor(page, "kernarg_size").evaluate((input: HTMLInputElement) => {
    for (let size = 1; size <= 60; size++) {
      input.value = `${size}`;
      input.dispatchEvent(new InputEvent("input", { bubbles: true }));
    }
  });
  expect(page.url()).not.toBe(await page.locator("html").getAttribute("data-permalink"));
  await page.reload();
  await expect(editor(page, "kernarg_size")).toHaveValue("60");
});

test("work that Back cannot reach is in a menu", async ({ page }) => {
  await paste(page, EDGE);
  await editor(page, SGPRS).fill("0");
  await page.goBack();
  await paste(page, "gfx942 rsrc1=0x00af0084");
  await page.getByText("Earlier edits (1)").click();
  await page.locator(".aside button").click();
  await expectBytes(page, EDITED);
});

test("a link marks the pinned side's edits and a changed processor", async ({ page, context }) => {
  await paste(page, "gfx900 rsrc1=0x00af0040");
  await editor(page, SGPRS).fill("7");
  await button(page, "Compare…").click();
  await paste(page, "gfx900 rsrc1=0x00af0080");
  await editor(page, "Processor").selectOption("gfx906");
  const recipient = await context.newPage();
  await recipient.goto(page.url());
  await expect(recipient.locator(".compare")).toContainText("● was 1");
  await button(recipient, /^Read as gfx900/).click();
  await expect(editor(recipient, "Processor")).toHaveValue("gfx900");
});

test("a reload straight after typing has every digit", async ({ page }) => {
  await paste(page, EDGE);
  await editor(page, SGPRS).selectText();
  await page.keyboard.type("12");
  await page.reload();
  await expect(editor(page, SGPRS)).toHaveValue("12");
});

test("a link and a saved page open on the panel that they were made from", async ({ page, context }) => {
  await paste(page, EDGE);
  await page.getByRole("tab", { name: "Occupancy" }).click();
  await button(page, "Copy link").click();
  const path = test.info().outputPath("saved.html");
  await writeFile(path, await saved(page, () => exportAs(page, "Save as a page")));
  for (const url of [await clipboard(page), `file://${path}`]) {
    const other = await context.newPage();
    await other.goto(url);
    await expect(other.getByRole("tab", { selected: true })).toHaveText("Occupancy");
  }
});

test("a reload asks first while edits are out of sight", async ({ page }) => {
  const questions: string[] = [];
  page.on("dialog", (dialog) => questions.push(dialog.type()) && dialog.accept());
  await page.getByRole("button", { name: /^Two words from a log/ }).click();
  await editor(page, SGPRS).fill("0");
  await page.reload();
  await expect(editor(page, SGPRS)).toHaveValue("0");
  expect(questions).toEqual([]);
  await page.getByText("Examples ▾").click();
  await button(page, "Assembler directives").click();
  await expect(page.getByText("Earlier edits (1)")).toBeVisible();
  await page.reload();
  expect(questions).toEqual(["beforeunload"]);
});

// Takes the manual's pictures. Each waits for what its caption says.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import {
  choose,
  chosenLine,
  count,
  editor,
  example,
  expect,
  fixture,
  listing,
  open,
  paste,
  row,
  rows,
  showView,
  test,
} from "../support";

const start = (page: Page, title: string) => page.locator(".choice", { hasText: title }).first().click();

async function take(page: Page, name: string, height = 900) {
  await page.mouse.move(0, 0);
  const path = join(import.meta.dirname, "../../docs", name);
  await page.screenshot({ path, clip: { x: 0, y: 0, width: 1440, height } });
}

test("the README's", async ({ page }) => {
  await open(page, example("library.so"), 18);
  await expect(page.getByRole("main")).toContainText("fits");
  await take(page, "screenshot.png");
});

test("a paste", async ({ page }) => {
  const dump = await readFile(fixture("text/objdump.txt"), "utf8");
  await paste(page, dump.slice(dump.indexOf(" 0000 ")));
  await expect(page.getByRole("main")).toContainText("40 VGPRs");
  await take(page, "guide/paste.png");
});

test("spills", async ({ page }) => {
  await start(page, "A loop that spills");
  await count(page, "Spill VGPRs").click();
  await rows(page).filter({ hasText: "spilling" }).click();
  await showView(page, "Code");
  await expect(chosenLine(page)).toBeVisible();
  await choose(page, fixture("sources/loops.cl"));
  await expect(listing(page)).toContainText("sums[i] = add_product");
  await take(page, "guide/spills.png");
});

test("a hand-written kernel", async ({ page }) => {
  await start(page, "Just enough room");
  await row(page, "private_segment_fixed_size").getByRole("textbox").fill("32");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main")).toContainText("scratch_store_dword");
  await page.getByRole("main").getByRole("heading").first().scrollIntoViewIfNeeded();
  await take(page, "guide/hand-written.png");
});

test("a crash", async ({ page }) => {
  await start(page, "A crash");
  await page.getByTestId("suspects").getByRole("button", { name: "gfx942" }).click();
  await expect(chosenLine(page)).toContainText("s_waitcnt");
  await take(page, "guide/crash.png");
});

test("a gate", async ({ page }) => {
  await showView(page, "Changes");
  await editor(page, "Before: file").setInputFiles(fixture("builds/old.whl"));
  await editor(page, "After: file").setInputFiles(fixture("builds/new.whl"));
  await expect(rows(page).first()).toContainText("worse");
  await take(page, "guide/gate.png", 350);
});

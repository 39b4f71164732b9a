import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { DIST } from "../server";
import { button, cli, clipboard, editor, example, expect, exportAs, open, SGPRS, test } from "../support";

async function openBadKernel(page: Page) {
  await open(page, example("xnack-bad.o"), 1);
  await expect(page.locator(".finding")).not.toHaveCount(0);
}

/** Shows the iframe on the clipboard far down a page whose text box has the focus. */
async function embedded(page: Page) {
  const iframe = await clipboard(page);
  const body = `<input autofocus><div style="height:3000px"></div>${iframe}`;
  const host = await page.context().newPage();
  await host.route("**/host.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await host.goto(new URL("../host.html", page.url()).href);
  const frame = host.frameLocator("iframe");
  await expect(frame.getByRole("link", { name: "Open in kdscope" })).toBeVisible();
  const expectUnmoved = async () => {
    await host.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    expect(await host.evaluate(() => [scrollY, document.activeElement?.tagName])).toEqual([0, "INPUT"]);
  };
  return { host, frame, expectUnmoved };
}

test("the bug report is the one that the CLI prints for the link", async ({ page, site }) => {
  await openBadKernel(page);
  await editor(page, SGPRS).fill("2");
  await exportAs(page, "Bug report");
  await expect(page.getByRole("status")).toContainText("Bug report copied. The address opens on this computer only");
  const report = await clipboard(page);
  expect(report).toContain(`| \`${SGPRS}\` | 1 (16 SGPRs) | 2 (24 SGPRs) |`);
  expect(report).toBe(cli("show", page.url(), "--report", "--base-url", site.url).toString());
});

test("a site that was built for a public address links there, with no warning", async ({ page, site }, info) => {
  site.folder = info.outputPath("site");
  await cp(DIST, site.folder, { recursive: true });
  const index = await readFile(join(DIST, "index.html"), "utf8");
  const setting = /(?<=name="kdscope-url" content=")[^"]*/;
  await writeFile(join(site.folder, "index.html"), index.replace(setting, "https://example.org/kd/"));
  await page.reload();
  await openBadKernel(page);
  await button(page, "Copy link").click();
  await expect(page.getByRole("status")).toHaveText("Link copied");
  expect(await clipboard(page)).toBe(`https://example.org/kd/${new URL(page.url()).hash}`);
});

test("an embed scrolls to its selected field, and leaves its host's place and focus alone", async ({ page }) => {
  await openBadKernel(page);
  await editor(page, "kernarg_size").click();
  await exportAs(page, "Embed: the descriptor");
  const { frame, expectUnmoved } = await embedded(page);
  const isInFrame = (input: Element) => input.getBoundingClientRect().bottom <= innerHeight && scrollY > 0;
  await expect.poll(() => frame.getByLabel("kernarg_size", { exact: true }).evaluate(isInFrame)).toBe(true);
  await expectUnmoved();
});

test("each part of the page can be embedded", async ({ page }) => {
  await openBadKernel(page);
  await button(page, "Compare…").click();
  await editor(page, SGPRS).fill("0");
  for (const [part, text] of [
    ["the findings", "About sgpr-shortfall"],
    ["the occupancy", "8 of 8 waves per SIMD"],
    ["the starting registers", "When the wave starts"],
    ["the code", "s_"],
    ["the comparison", "1 field differs"],
  ]) {
    await exportAs(page, `Embed: ${part}`);
    const { host, frame, expectUnmoved } = await embedded(page);
    await expect(frame.getByRole("main")).toContainText(text);
    await expect(frame.locator(".word")).toHaveCount(0);
    await expectUnmoved();
    await host.close();
  }
});

test("an embed shows a cited instruction in place, and opens a link in a tab of its own", async ({ page, context }) => {
  await openBadKernel(page);
  await exportAs(page, "Embed: the findings");
  const { frame } = await embedded(page);
  await frame.getByRole("button", { name: "Show the instruction" }).first().click();
  await expect(frame.locator(".instructions")).toContainText("s_mov_b32 s12");
  const [tab] = await Promise.all([context.waitForEvent("page"), frame.locator(".finding a").first().click()]);
  await expect(tab).toHaveURL(/#reference\/check\//);
  await expect(frame.locator(".finding")).not.toHaveCount(0);
});

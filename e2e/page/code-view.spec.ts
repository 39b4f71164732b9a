// The Code view. The compiler's comments in loops.s give the figures of loops.co.
import { readFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import {
  button,
  choose,
  chosenLine,
  clipboard,
  editor,
  expect,
  exportAs,
  fixture,
  LAPTOP_AND_WIDE,
  list,
  listing,
  open,
  paste,
  rows,
  showView,
  test,
} from "../support";

const ASSEMBLY = readFileSync(fixture("binaries/loops.s"), "utf8");
const LOOP = ASSEMBLY.split("\n.LBB0_2:")[1].split(" .LBB0_2")[0];
const [SPILLS, RELOADS] = [/Spill/g, /Reload/g].map((word) => LOOP.match(word)?.length);
const IN_LOOP = `it has ${SPILLS} spills and ${RELOADS} reloads`;

const why = (page: Page) => page.getByTestId("why");
const outline = (page: Page) => page.getByRole("region", { name: "Outline" });
const chart = (page: Page) => page.getByRole("slider", { name: "Place in the code" });
const offset = (page: Page) => chosenLine(page).locator(".place");

async function openCode(page: Page) {
  await open(page, fixture("binaries/loops.co"), 2);
  await showView(page, "Code");
  await expect(chosenLine(page)).toBeInViewport();
}

for (const viewport of LAPTOP_AND_WIDE) {
  test(`two clicks tell the cap, the loop's spills and the heaviest source line at ${viewport.width} px`, async ({
    page,
  }) => {
    await page.setViewportSize(viewport);
    await list(page, fixture("binaries/loops.co"), 2);
    await rows(page).first().click();
    await expect(page.getByRole("main")).not.toContainText("Cut ");
    await showView(page, "Code");
    await expect(why(page)).toContainText("work-groups of 1024 cap them at 128");
    await expect(why(page)).toContainText(IN_LOOP);
    const heaviest = page.getByTestId("live").getByRole("row").first();
    await expect(heaviest).toContainText("loops.cl:14");
    await expect(heaviest).toBeInViewport();
  });
}

test("the keyboard searches, takes a branch, comes back, follows a register and copies", async ({ page }) => {
  await openCode(page);
  await page.keyboard.press("/");
  await page.keyboard.type("s_cbranch_scc");
  await expect(chosenLine(page)).toContainText("s_cbranch_scc");
  const branch = await offset(page).innerText();
  await listing(page).press("Enter");
  await expect(offset(page)).not.toHaveText(branch);
  await listing(page).press("Backspace");
  await expect(offset(page)).toHaveText(branch);
  await listing(page).press("Home");
  await listing(page).press("ArrowRight");
  await expect(page.getByTestId("trace")).toContainText(/Written .*at \+0x0 /);
  await listing(page).press("Shift+ArrowDown");
  await listing(page).press("ControlOrMeta+c");
  await expect.poll(() => clipboard(page)).toMatch(/^\ts_load_dword s8.*\n\ts_load_dwordx4 .*\n$/);
});

test("the chart and the outline move the listing", async ({ page }) => {
  await openCode(page);
  await chart(page).click({ position: { x: 0, y: 20 } });
  await expect(offset(page)).toHaveText("+0x0");
  await chart(page).press("End");
  await expect(chosenLine(page)).toContainText("s_endpgm");
  await outline(page)
    .getByRole("button", { name: /loop at loops.cl:11/ })
    .click();
  await expect(chosenLine(page)).toHaveClass(/in-loop/);
  await button(page, "Next spill").click();
  await expect(chosenLine(page)).toContainText(/spill|reload/);
  await page.keyboard.press("j");
  await expect(outline(page)).toContainText("called: twice");
});

test("a source file shows between the instructions, and no link holds it", async ({ page, context }) => {
  await openCode(page);
  await choose(page, fixture("sources/loops.cl"));
  await expect(listing(page)).toContainText("sums[i] = add_product");
  await expect(page.getByText("A link from this view holds code")).toBeVisible();
  await chosenLine(page).locator(".place").click();
  await listing(page).press("Shift+PageDown");
  await button(page, "Copy link").click();
  await expect(page.getByText("Link copied, with 11 instructions")).toBeVisible();

  const recipient = await context.newPage();
  await recipient.goto(await clipboard(page));
  await expect(why(recipient)).toHaveText(await why(page).innerText());
  await expect(listing(recipient)).toHaveAttribute("data-count", "11");
  await expect(listing(recipient)).not.toContainText("sums[i]");
  await expect(recipient.getByText(/^Left out: /)).toBeVisible();
  await expect(chart(recipient)).toBeVisible();
  await expect(outline(recipient)).toContainText(`${SPILLS} spills · ${RELOADS} reloads`);
  await recipient.reload();
  await expect(listing(recipient)).toHaveAttribute("data-count", "11");

  await page.bringToFront();
  await exportAs(page, "Embed: the code");
  await expect.poll(() => clipboard(page)).toContain("<iframe");
  await recipient.goto("about:blank");
  await recipient.goto((await clipboard(page)).split('"')[1].replaceAll("&amp;", "&"));
  await expect(recipient.getByText("Open in kdscope")).toBeVisible();
  await expect(chart(recipient)).toBeVisible();
});

test("pasted assembly and a shader have the view too", async ({ page }) => {
  await paste(page, ASSEMBLY);
  await showView(page, "Code");
  await expect(why(page)).toContainText(IN_LOOP);
  await expect(page.getByTestId("live")).toContainText("fma");
  await choose(page, fixture("binaries/mesa.o"));
  await expect(why(page)).toHaveCount(0);
  await showView(page, "Code");
  await expect(listing(page)).toContainText("ds_load_b32");
  await expect(chart(page)).toBeVisible();
});

test("a row of Changes leads to both builds' code, with the cause", async ({ page }) => {
  await showView(page, "Changes");
  await choose(page, [fixture("builds/gemm.co"), fixture("builds/gemm-stack.co")]);
  await page
    .getByRole("group", { name: "Causes" })
    .getByRole("button", { name: /more stack/ })
    .click();
  await rows(page).click();
  await button(page, "Compare the code").click();
  await expect(page.getByTestId("cause")).toContainText("Scratch is new and nothing spills");
  await expect(listing(page).locator(".added").first()).toBeInViewport();
  await button(page, "The shown build").click();
  await expect(editor(page, "Find in the code")).toBeVisible();
});

test("on a phone it opens at the peak, and nothing is wider than the screen", async ({ page }) => {
  await openCode(page);
  await showView(page, "Descriptor");
  await page.setViewportSize({ width: 390, height: 844 });
  await showView(page, "Code");
  await expect(chosenLine(page)).toBeInViewport();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

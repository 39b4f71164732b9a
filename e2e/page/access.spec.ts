import AxeBuilder from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import {
  button,
  choose,
  chosenLine,
  EDGE,
  editor,
  example,
  expect,
  expectBytes,
  exportAs,
  fixture,
  learn,
  list,
  listing,
  open,
  paste,
  rows,
  SGPRS,
  showView,
  test,
} from "../support";

async function expectNoViolations(page: Page) {
  const { violations } = await new AxeBuilder({ page }).analyze();
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
}

const SCREENS: Record<string, (page: Page) => Promise<void>> = {
  start: (page) => expect(page.getByRole("heading", { level: 1 })).toBeVisible(),
  "a library and its panels": async (page) => {
    await open(page, example("library.so"), 18);
    await editor(page, SGPRS).fill("0");
    for (const name of ["Occupancy", "Assembly", "Metadata", "File"]) {
      await page.getByRole("tab", { name }).click();
      const { violations } = await new AxeBuilder({ page }).include(".inspector").analyze();
      expect(violations).toEqual([]);
    }
    await page.getByRole("tab", { name: "Registers" }).click();
  },
  "the Library view": async (page) => {
    await list(page, example("library.so"), 18);
    await expectNoViolations(page);
    await page.getByLabel("Group by template").check();
    await rows(page).first().click();
    await editor(page, "Filter kernels").fill("vgprs>");
    await page.getByText("Columns ▾").click();
  },
  "the Code view": async (page) => {
    await open(page, fixture("binaries/loops.co"), 2);
    await showView(page, "Code");
    await page.getByLabel("Add source").setInputFiles(fixture("sources/loops.cl"));
    await chosenLine(page).locator(".operand").first().click();
    await expect(page.getByTestId("trace")).toBeVisible();
  },
  "the code of two builds": async (page) => {
    await showView(page, "Changes");
    await choose(page, [fixture("builds/gemm.co"), fixture("builds/gemm-stack.co")]);
    await rows(page).click();
    await button(page, "Compare the code").click();
    await expect(listing(page).locator(".added")).not.toHaveCount(0);
  },
  "the Changes view": async (page) => {
    await showView(page, "Changes");
    await expectNoViolations(page);
    await choose(page, [example("xnack-good.o"), example("xnack-bad.o")]);
    await expect(rows(page)).toContainText("worse");
  },
  "a comparison": async (page) => {
    await page.getByRole("button", { name: "One wrong bit" }).click();
    await expect(page.locator(".compare")).toContainText("differs");
  },
  "the review before saving": async (page) => {
    await open(page, example("xnack-bad.o"), 1);
    await editor(page, SGPRS).fill("2");
    await exportAs(page, "The file with all edits");
    await expect(page.getByRole("dialog")).toBeVisible();
  },
  "counts, earlier edits and a question of which chip": async (page) => {
    await paste(page, EDGE);
    await editor(page, SGPRS).fill("0");
    await paste(page, "gfx942 140 vgprs 8 KiB lds");
    await page.getByLabel("Find a chip").fill("Vega");
    await expect(page.getByText("covers several chips")).toBeVisible();
  },
  "the reference": async (page) => {
    await learn(page, "Reference");
    await expectNoViolations(page);
    await page.goto(`${page.url()}/field/${SGPRS}`);
    await expect(page.getByRole("article")).toBeVisible();
  },
  "the glossary and the menus": async (page) => {
    await learn(page, "Glossary");
    await page.getByText("Open ▾").click();
    await expectNoViolations(page);
    await page.getByText("Learn ▾").click();
  },
  "a crash and its launch": async (page) => {
    await page.getByRole("button", { name: /^A crash/ }).click();
    await page.getByTestId("suspects").getByRole("button", { name: "gfx942" }).click();
    await expect(chosenLine(page)).toBeVisible();
    await expectNoViolations(page);
    await showView(page, "Descriptor");
  },
  "refused assembly": async (page) => {
    await paste(page, EDGE);
    await page.getByRole("tab", { name: "Assembly" }).click();
    const text = page.getByRole("textbox", { name: "Assembly" });
    await text.fill((await text.inputValue()).replace("dx10_clamp 1", "dx10_clamp ?"));
    await expect(page.locator(".assembly .faulty")).toBeVisible();
  },
  "a lesson": async (page) => {
    await page.goto(`${page.url()}#lessons`);
    await expect(page.locator("a.choice").first()).toBeVisible();
    await expectNoViolations(page);
    await page.locator("a.choice").first().click();
    await expect(page.locator(".lesson")).toBeVisible();
  },
  "an embedded descriptor": async (page) => {
    await paste(page, EDGE);
    await expectBytes(page, EDGE);
    await page.goto(`${page.url()}&embed`);
    await expect(page.getByText("Open in kdscope")).toBeVisible();
  },
};

for (const [name, show] of Object.entries(SCREENS)) {
  test(`axe finds nothing in ${name}: light, dark, and on a phone`, async ({ page }) => {
    await show(page);
    await expectNoViolations(page);
    await page.emulateMedia({ colorScheme: "dark" });
    await expectNoViolations(page);
    await page.setViewportSize({ width: 390, height: 844 });
    await expectNoViolations(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  });
}

test("the chosen theme is remembered", async ({ page }) => {
  await learn(page, "Switch between light and dark");
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("a link is readable and editable at 390 px", async ({ page }) => {
  await paste(page, EDGE);
  await page.setViewportSize({ width: 390, height: 844 });
  await page.reload();
  await editor(page, SGPRS).fill("0");
  await expectBytes(page, /0000af00/);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});

import type { Page } from "@playwright/test";
import {
  button,
  choose,
  chosenLine,
  EDGE,
  editor,
  example,
  expect,
  list,
  open,
  paste,
  row,
  rows,
  SGPRS,
  showView,
  test,
  upload,
} from "../support";

const SIZES = {
  "a small laptop": { width: 1280, height: 720 },
  "a laptop": { width: 1440, height: 900 },
  "a wide screen": { width: 2560, height: 1440 },
  "a phone": { width: 390, height: 844 },
};

/** The elements whose text is cut off, or that stick out of their column. */
const clipped = (page: Page) =>
  page
    .locator(":is(.top, .descriptor, .inspector, .tabs, .panel, .tile, .byte-row, .strip-label, .grid-row > *, html)")
    .evaluateAll((all) =>
      all
        .filter((it) => it.scrollWidth > it.clientWidth + 1 || (it.matches(".prose") && it.scrollHeight > 31))
        .map((it) => `${it.className}: ${it.textContent.slice(0, 40)}`),
    );

for (const [name, viewport] of Object.entries(SIZES)) {
  test.describe(`on ${name}`, () => {
    test.use({ viewport });

    test("nothing is clipped, and the fields begin on the first screen", async ({ page }) => {
      await open(page, example("xnack-bad.o"), 1);
      await expect(page.locator(".finding.error")).toBeVisible();
      await expect(page.locator(".fields tr").first()).toBeInViewport({ ratio: 1 });
      if (viewport.width > 1000) {
        await expect(page.locator(".fields tr").nth(2)).toBeInViewport({ ratio: 1 });
        await expect(page.getByRole("tab", { name: "File" })).toBeInViewport({ ratio: 1 });
      }
      for (const tab of await page.getByRole("tab").all()) {
        await tab.click();
        expect(await clipped(page)).toEqual([]);
      }
    });

    test("the longest kind of target is not clipped", async ({ page }) => {
      await paste(page, "gfx90a:sramecc+:xnack- rsrc1=0x00af0040");
      await expect(page.locator(".descriptor")).toContainText("xnack");
      expect(await clipped(page)).toEqual([]);
    });

    test("a refusal and a new view are in sight from far down the page", async ({ page }) => {
      await paste(page, EDGE);
      await row(page, "kernarg_size").scrollIntoViewIfNeeded();
      await choose(page, upload("cut.o", Buffer.from("\x7fELF\x02\x01")));
      await expect(page.getByRole("alert")).toBeInViewport({ ratio: 1 });
      await row(page, "kernarg_size").scrollIntoViewIfNeeded();
      await choose(page, example("kaveri-v2.o"));
      await expect(page.getByRole("heading", { level: 1, name: "vector_add" })).toBeInViewport();
    });
  });
}

test("on a small laptop the table shows its targets and its advice whole", async ({ page }) => {
  await page.setViewportSize(SIZES["a small laptop"]);
  const remarks = (name: string) => `remark: Function Name: ${name}\nremark: VGPRs: 68\nremark: TotalSGPRs: 20\n`;
  await paste(page, `--offload-arch=gfx90a:sramecc+:xnack-\n${remarks("a")}${remarks("b")}`);
  await expect(rows(page).first()).toContainText(/gfx90a:sramecc\+:xnack-.*4 fewer give/);
  expect(await clipped(page)).toEqual([]);
});

test("on a small phone the first screen has a row of a library, and a field of its kernel", async ({ page }) => {
  await page.setViewportSize({ width: 390, height: 664 });
  await list(page, example("library.so"), 18);
  await expect(rows(page).nth(2)).toBeInViewport({ ratio: 0.3 });
  await rows(page).first().click();
  await expect(page.locator(".verdicts")).toBeVisible();
  await expect(page.locator(".fields tr").first()).toBeInViewport({ ratio: 1 });
});

test("the top bar has three groups, in one row on a laptop and two on a phone", async ({ page }) => {
  await paste(page, EDGE);
  const controls = page.locator(".top :is(button, summary):visible");
  const views = ["Library", "Descriptor", "Code", "Changes"];
  await expect(controls).toHaveText(["Open ▾", "Paste…", "Examples ▾", ...views, "Learn ▾", "Export ▾", "Copy link"]);
  await editor(page, SGPRS).fill("0");
  await expect(button(page, "Undo")).toBeVisible();
  const lines = () =>
    controls.evaluateAll((all) => new Set(all.map((it) => Math.round(it.getBoundingClientRect().top / 20))).size);
  await page.setViewportSize(SIZES["a small laptop"]);
  expect(await lines()).toBe(1);
  await page.setViewportSize(SIZES["a phone"]);
  expect(await lines()).toBe(2);
});

test("a listing's rows have room for descenders", async ({ page }) => {
  await open(page, example("xnack-bad.o"), 1);
  await showView(page, "Code");
  await expect(chosenLine(page)).toBeVisible();
  const overhangs = await page
    .locator(".instruction .mnemonic")
    .evaluateAll((all) =>
      all.map((it) => it.getBoundingClientRect().bottom - (it.parentElement?.getBoundingClientRect().bottom ?? 0)),
    );
  expect(Math.max(...overhangs)).toBeLessThanOrEqual(0);
  expect(overhangs.length).toBeGreaterThan(0);
});

test("the pinned finding leads to the finding", async ({ page }) => {
  await page.setViewportSize(SIZES["a small laptop"]);
  await open(page, example("library.so"), 18);
  await editor(page, "kernel_code_properties.enable_sgpr_kernarg_segment_ptr").uncheck();
  await expect(page.locator(".finding.error").first()).toBeAttached();
  await expect(page.locator(".finding.error").first()).not.toBeInViewport();
  await page.locator(".status-line .error").click();
  await expect(page.locator(".finding.error").first()).toBeInViewport({ ratio: 0.99 });
});

test("a bit stays under the pointer when a finding goes, even at the top of the page", async ({ page }) => {
  await paste(page, "gfx900 rsrc1=0x80bf0040");
  const bit = page.getByRole("group", { name: "Bits of rsrc1" }).getByLabel("bit 31");
  const place = async () => Math.round((await bit.boundingBox())?.y ?? 0);
  const [top, findings] = [await place(), await page.locator(".finding").count()];
  for (const count of [findings - 1, findings]) {
    await bit.click();
    await expect(page.locator(".finding")).toHaveCount(count);
    await expect.poll(place).toBeCloseTo(top, -0.5);
  }
});

test("a panel starts at its top", async ({ page }) => {
  await page.setViewportSize(SIZES["a small laptop"]);
  await open(page, example("xnack-bad.o"), 1);
  const panel = page.getByRole("tabpanel");
  await panel.evaluate((it) => it.scrollTo(0, 100));
  expect(await panel.evaluate((it) => it.scrollTop)).toBeGreaterThan(0);
  await page.getByRole("tab", { name: "Assembly" }).click();
  await expect.poll(() => panel.evaluate((it) => it.scrollTop)).toBe(0);
});

test("a note's fix is not the primary button", async ({ page }) => {
  await paste(page, "gfx1030: rsrc1=0x60af0142");
  await expect(page.locator(".finding.note > button").first()).not.toHaveClass(/primary/);
});

for (const viewport of [SIZES["a phone"], { width: 1000, height: 700 }]) {
  test(`at ${viewport.width} px each step's card and its subject are in sight together`, async ({ page, site }) => {
    await page.setViewportSize(viewport);
    await page.goto(`${site.url}#lessons`);
    await page.locator("a.choice").first().click();
    const card = page.locator(".lesson");
    let steps = 0;
    for (let onward = ""; onward !== "All lessons"; steps++) {
      await expect(card).toBeInViewport({ ratio: 0.99 });
      const text = await card.innerText();
      const field = text.includes("Your turn: Switch to")
        ? editor(page, "Processor")
        : page.locator(".fields .selected");
      await expect(field).toBeInViewport({ ratio: 0.99 });
      const [below, above] = [await card.boundingBox(), await field.boundingBox()];
      expect((above?.y ?? 0) + (above?.height ?? 0)).toBeLessThanOrEqual(below?.y ?? 0);
      const next = card.getByText(/^(Next step|Next lesson|All lessons)$/);
      onward = await next.innerText();
      await next.click();
      await expect(page.locator("#work")).not.toContainText(text, { useInnerText: true });
    }
    expect(steps).toBeGreaterThan(30);
  });
}

test("a tick goes when the lesson's processor is changed", async ({ page, site }) => {
  await page.goto(`${site.url}#lessons`);
  await page.locator("a.choice").first().click();
  await editor(page, "Processor").selectOption("gfx601");
  await expect(page.locator(".lesson")).not.toContainText("✓");
  await button(page, "Start the step again").click();
  await expect(editor(page, "Processor")).not.toHaveValue("gfx601");
});

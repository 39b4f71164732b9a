// A component is redrawn only when its props differ, so state of its own, or of the browser's, could leave old values on show.
import type { Page } from "@playwright/test";
import { EDGE, editor, expect, paste, test } from "../support";

/** Every element of the bytes, the words and the export menu, with all that it shows. */
const drawn = (page: Page) =>
  page.locator(":is(.bytes, .word, .drop-menu.right) *").evaluateAll((elements) =>
    elements.map((element) => {
      // A text box that became a checkbox, or the reverse, keeps state that it does not show.
      const { type, value, checked, indeterminate } = element as HTMLInputElement;
      const state = type === "checkbox" ? [checked, indeterminate] : value;
      const attributes = [...element.attributes]
        .flatMap(({ name, value }) => (name === "value" ? [] : `${name}=${value}`))
        .sort();
      return `${element.tagName} ${attributes} ${state} ${element.children.length || element.textContent}`;
    }),
  );

const STARTS = {
  "a descriptor": EDGE,
  "a fragment": "compute_pgm_rsrc1 = 0x00af0040",
  "shader registers": "SPI_SHADER_PGM_RSRC1_PS = 0x002c0041\nSPI_SHADER_PGM_RSRC2_PS = 0x00000400",
};

for (const [name, text] of Object.entries(STARTS)) {
  test(`after seeded edits to ${name}, the screen is what its link shows on a fresh page`, async ({
    page,
    context,
  }) => {
    let seed = 7;
    const below = (limit: number) => {
      seed = (seed * 48271) % 0x7fffffff;
      return seed % limit;
    };
    const anyOf = async (selector: string) => page.locator(selector).nth(below(await page.locator(selector).count()));
    await paste(page, text);
    const fresh = await context.newPage();
    for (const processor of ["gfx1100", "gfx803", "gfx942"]) {
      for (let step = 0; step < 2; step++) {
        await (await anyOf(".bit")).click();
        // In a list of registers the other bytes are keys.
        const byte = page.locator(".byte").nth(8 * below((await page.locator(".byte").count()) / 8) + 4 + below(4));
        await byte.fill(below(256).toString(16).padStart(2, "0"));
        await byte.press("Enter");
        await byte.blur();
        await page.mouse.move(0, 0);
        await fresh.goto("about:blank");
        await fresh.goto((await page.locator("html").getAttribute("data-permalink")) ?? "");
        await expect(fresh.locator(".word").first()).toBeVisible();
        expect(await drawn(page)).toEqual(await drawn(fresh));
      }
      await editor(page, "Processor").selectOption(processor);
      await expect(page.getByText("Reading the text…")).toBeHidden();
    }
  });
}

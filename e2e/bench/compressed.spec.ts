// Prints what compressed bundles cost in the page. It needs what scripts/bench-repack builds, and asserts no time.
import { join } from "node:path";
import { button, editor, expect, exportAs, kernels, open, test } from "../support";

const ROUNDS = 5;
/** Of the 19 MB bundle. */
const KERNELS = 3775;
const made = (name: string) => join(import.meta.dirname, "../../target/bench", name);
const median = (values: number[]) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);
const SETTLED = "[data-idle=true] [data-checking=false]";

test("repacking a bundle of 19 MB", async ({ page }) => {
  await open(page, made("bundle.hipfb"), KERNELS);
  await page.locator(SETTLED).waitFor();
  const times: number[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    await editor(page, "private_segment_fixed_size").fill(`${16 * round}`);
    await exportAs(page, "The file with all edits");
    const start = performance.now();
    await Promise.all([page.waitForEvent("download"), button(page, "Save").click()]);
    times.push(performance.now() - start);
  }
  console.log(`repacking a bundle of 19 MB in the page: ${median(times)} ms`);
});

test("opening kernels of a bundle of 400 MB", async ({ page }) => {
  await open(page, made("huge.hipfb"), 21 * KERNELS);
  await expect(page.locator(SETTLED)).toBeVisible({ timeout: 600_000 });
  const times: number[] = [];
  for (let round = 1; round <= ROUNDS; round++) {
    // Far enough to be in another code object.
    await kernels(page).evaluate((list, share) => list.scrollTo(0, list.scrollHeight * share), round / (ROUNDS + 1));
    await page.waitForTimeout(500);
    const click = async (row: HTMLElement) => {
      const start = performance.now();
      row.click();
      do await new Promise((done) => setTimeout(done));
      while (!document.querySelector("[data-idle=true]"));
      return performance.now() - start;
    };
    times.push(await kernels(page).getByRole("option").last().evaluate(click));
  }
  console.log(`a click on a kernel of a 400 MB compressed bundle: ${median(times)} ms`);
});

// What happens while a large file is still being listed.
import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import {
  bundleOf,
  button,
  choose,
  editor,
  expect,
  expectBytes,
  fixture,
  hex,
  kernels,
  showView,
  test,
  upload,
} from "../support";

test.use({ serviceWorkers: "block" });

const BUNDLES = 40;
const chosenRow = (page: Page) => kernels(page).getByRole("option", { selected: true });

/** Bundles of one kernel each, so far apart that each takes a read of its own. */
async function longFile() {
  const object = await readFile(fixture("binaries/k.co"));
  return upload("long.hipfb", Buffer.concat(Array(BUNDLES).fill(bundleOf(object, 2 ** 19))));
}

/** Opens the long file with workers whose reads, from the tenth on, wait for `resume`. */
async function listPartly(page: Page) {
  const holdReads = `
    let reads = 0;
    const channel = new BroadcastChannel("reads");
    const resumed = new Promise((resume) => {
      channel.onmessage = ({ data }) => {
        // The listing asks the time from inside wasm, so this unwinds it as a panic does.
        if (data === "trap") Date.now = () => { throw new WebAssembly.RuntimeError("unreachable"); };
        resume();
      };
    });
    const read = Blob.prototype.arrayBuffer;
    Blob.prototype.arrayBuffer = async function () {
      if (++reads >= 10) await resumed;
      return read.call(this);
    };`;
  await page.context().route("**/worker_loader.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: holdReads + (await response.text()) });
  });
  await page.reload();
  await choose(page, await longFile());
  await expect(page.getByText("Finding kernels…")).toBeVisible();
  await editor(page, "Filter kernels").fill("vgpr_spills>0");
  await expect(page.getByText("None so far")).toBeVisible();
  await expect(page.getByText("No kernel matches")).toBeHidden();
  await editor(page, "Filter kernels").fill("");
  await showView(page, "Descriptor");
  const count = Number(await kernels(page).getAttribute("data-count"));
  expect(count).toBeGreaterThan(0);
  expect(count).toBeLessThan(BUNDLES);
  return count;
}

const resume = (page: Page, then: "read" | "trap") =>
  page.evaluate((then) => new BroadcastChannel("reads").postMessage(then), then);

test("Cancel keeps the kernels found so far, and they can still be edited", async ({ page }) => {
  const count = await listPartly(page);
  const workers = page.workers().length;
  await button(page, "Cancel").click();
  await expect(page.getByText("this list is not complete or checked")).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(workers - 1);
  await resume(page, "read");
  await editor(page, "group_segment_fixed_size").fill("256");
  await expectBytes(page, /^00010000/);
  await expect(kernels(page)).toHaveAttribute("aria-busy", "false");
  await expect(kernels(page)).toHaveAttribute("data-count", `${count}`);
});

test("an edit made during the listing keeps its bytes and its row's findings", async ({ page }) => {
  await listPartly(page);
  await editor(page, "group_segment_fixed_size").fill("70000");
  await expect(chosenRow(page).locator(".error")).toBeVisible();
  const [edited, row] = [await hex(page), await chosenRow(page).innerText()];
  await resume(page, "read");
  await expect(kernels(page)).toHaveAttribute("data-count", `${BUNDLES}`);
  await expect(kernels(page)).toHaveAttribute("data-checking", "false");
  await expectBytes(page, edited);
  expect(await chosenRow(page).innerText()).toBe(row);
});

test("a worker that traps part-way gives a message, and its kernels stay", async ({ page, errors }) => {
  const count = await listPartly(page);
  await resume(page, "trap");
  await expect(page.getByText("the worker that reads files stopped")).toBeVisible();
  await expect(kernels(page)).toHaveAttribute("aria-busy", "false");
  await expect(kernels(page)).toHaveAttribute("data-count", `${count}`);
  errors.length = 0;
});

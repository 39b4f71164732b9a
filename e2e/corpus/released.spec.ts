import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, kernels, open, released, test } from "../support";

const table = readFileSync(join(import.meta.dirname, "../../conformance/corpus.tsv"), "utf8");
const rows = table.split("\n").map((line) => line.split("\t"));

for (const [name, , , count] of rows.filter((cells) => /^\d+$/.test(cells[3]))) {
  test(`${name} lists its ${count} kernels`, async ({ page }) => {
    test.skip(name === "librocsparse.so" && !existsSync(released(name)), "only `make bench` fetches this 1.3 GB file");
    test.setTimeout(660_000);
    await open(page, released(name), Number(count));
    await kernels(page).press("End");
    await expect(kernels(page).getByRole("option", { selected: true })).toHaveAttribute("aria-posinset", count);
    await expect(kernels(page)).toHaveAttribute("data-checking", "false", { timeout: 600_000 });
    await expect(page.locator(".notices .error, [role=alert]")).toHaveCount(0);
  });
}

import { button, cli, editor, expect, exportAs, kernels, open, released, saved, test } from "../support";

for (const [name, count] of Object.entries({
  "bnb-rocm64.so": 2450,
  "bnb-rocm714.so": 4375,
  "bnb-rocm714.dll": 3850,
})) {
  test(`the page patches ${name} as the CLI does`, async ({ page }) => {
    await open(page, released(name), count);
    await editor(page, "private_segment_fixed_size").fill("1120");
    await expect(kernels(page)).toHaveAttribute("data-checking", "false", { timeout: 60_000 });
    await exportAs(page, "The file with all edits");
    const file = await saved(page, () => button(page, "Save").click());
    const edit = ["--nth", "1", "private_segment_fixed_size=1120"];
    expect(file.equals(cli("set", released(name), ...edit, "-o", "-"))).toBe(true);
  });
}
